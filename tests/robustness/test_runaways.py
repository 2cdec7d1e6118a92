"""Input that crashes or stalls a parser, an executor or a solver costs only itself."""

import os
import random
import re
import sys

import pytest
from linting import check, write

from launchlint.config.options import Options, RunOptions
from launchlint.processes import watchdog
from launchlint.run.check import check as check_here

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs pipes and a memory limit")

KERNEL = "__global__ void fill(int *p) { p[threadIdx.x] = 1; }\n"
MAIN = "int main(int argc, char **argv) { int *p; cudaMalloc(&p, 32); %s }\n"
HEALTHY = KERNEL + MAIN % "fill<<<1, 9>>>(p);"


def before_launch(text="", statement=""):
    return text + "\n" + KERNEL + MAIN % f"int n = argc; {statement} fill<<<1, n>>>(p);"


DOUBLING = "#define M0 1+\n" + "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(40))
BRANCHING = """template <int N, class T> struct A { static const int v =
    A<N - 1, T *>::v + A<N - 1, T[1]>::v; };
template <class T> struct A<0, T> { static const int v = 1; };
int x = A<40, int>::v;"""
CUBES = """__global__ void hard(int *p, long a, long b, long c) {
    if (a * a * a + b * b * b == c * c * c && a > 0 && b > 0) p[100] = 1;
}
"""
UNPARSED = "cannot be parsed|could not be parsed"

# Each program, and what its problem must say.
RUNAWAYS = {
    "negations": (before_launch(statement=f"n = {'!' * 100_000}n;"), "nested"),
    "long-sum": (before_launch(statement=f"n = n{' + n' * 100_000};"), "nested"),
    "sum-of-2000": (before_launch(statement=f"n = n{' + n' * 2000};"), "nested"),
    "else-ifs": (before_launch(statement="if (n) n++; else " * 20_000 + ";"), "nested"),
    "parentheses": (before_launch(statement=f"n = {'(' * 100_000}n{')' * 100_000};"), "nest"),
    "braces": (before_launch(statement="{" * 3000 + "}" * 3000), UNPARSED),
    "endless-template": (
        before_launch("template <int N> int f() { return f<N + 1>(); }", "n = f<0>();"),
        "exceeded maximum depth",
    ),
    "includes-itself": (before_launch('#include "main.cu"'), UNPARSED),
    "exponential-macro": (before_launch(DOUBLING + "int x = M40 1;"), "cannot be parsed"),
    "exponential-templates": (before_launch(BRANCHING), "CPU time|memory"),
    "device": (before_launch('#include "/dev/zero"'), "outside the project"),
    "device-by-macro": (before_launch('#define H "/dev/zero"\n#include H'), "memory|regular|CPU"),
    "pipe": (before_launch('#include "pipe"'), "not a regular file"),
    "pipe-by-macro": (before_launch('#define H "pipe"\n#include H'), "may name a pipe"),
    "recursion-on-host": (
        KERNEL + "void go(int *p) { fill<<<1, 8>>>(p); go(p); go(p); }\n" + MAIN % "go(p);",
        "a limit left 1 launch unknown: `go` recurses",
    ),
    "recursion-in-kernel": (
        "__device__ int up(int n) { return up(n + 1) + up(n + 2); }\n"
        "__global__ void walk(int *p) { p[up(0)] = 1; }\n" + MAIN % "walk<<<1, 1>>>(p);",
        "a limit left 1 launch unknown: `up` recurses",
    ),
    "hard-query": (
        CUBES + MAIN % "hard<<<1, 1>>>(p, atoi(argv[1]), atoi(argv[2]), atoi(argv[3]));",
        "a limit left 1 launch unknown: .*solver",
    ),
}
# Only a clock stops these. The others would race a short limit on a slow machine.
ENDLESS = ("exponential-macro", "exponential-templates", "device-by-macro", "pipe-by-macro")


@pytest.mark.parametrize("name", RUNAWAYS)
def test_a_runaway_is_named_and_other_files_are_checked(tmp_path, monkeypatch, name):
    if name in ENDLESS:
        monkeypatch.setattr(watchdog, "PARSER_CPU_SECONDS", 1.0)
        monkeypatch.setattr(watchdog, "STALL_SECONDS", 1.0)
    source, said = RUNAWAYS[name]
    write(tmp_path, {"bad/main.cu": source, "good/main.cu": HEALTHY})
    os.mkfifo(tmp_path / "bad" / "pipe")
    report = check_here([str(tmp_path)], Options(), RunOptions(jobs=1, use_cache=False))
    bad, good = (str(tmp_path / folder / "main.cu") for folder in ("bad", "good"))
    assert [launch.span.path for launch in report.launches] == [bad, good]
    assert [launch.verdict for launch in report.launches] in (["unknown", "faulty"], ["faulty"] * 2)
    [problem] = report.problems
    assert problem.path == bad
    assert re.search(said, problem.message)


@pytest.mark.parametrize("pragma", ["crash", "overflow_stack", "parser_crash", "llvm_fatal_error"])
def test_clangs_debugging_pragmas_do_nothing(tmp_path, pragma):
    write(tmp_path, {"main.cu": f"#pragma clang __debug {pragma}\n{HEALTHY}"})
    report = check_here([str(tmp_path)], Options(), RunOptions(jobs=1, use_cache=False))
    assert [launch.verdict for launch in report.launches] == ["faulty"]


def test_random_bytes_are_named(tmp_path):
    write(tmp_path, {"good.cu": HEALTHY})
    (tmp_path / "noise.cu").write_bytes(random.Random(1).randbytes(2**20))
    report = check(tmp_path)
    assert [problem["path"] for problem in report["problems"]] == ["noise.cu"]
    assert [found["path"] for found in report["findings"]] == ["good.cu"]
