"""Each side of a CUDA file lowers only its own code, and must lose nothing by that."""

from unittest import mock

import pytest
from frontend.lowered import body, function, lower_text

from launchlint.frontend import device, unit
from launchlint.frontend.lowering import Lowering

WIDTH = """#ifdef __CUDA_ARCH__
#define WIDTH 64
#else
#define WIDTH 1
#endif
"""
APPLY = "template <class F> __global__ void apply(F f, int *p) { f(p); }\n"
FILL = "template <int N> __global__ void fill(int *p) { p[N] = WIDTH; }\n"
# Each with whether both sides have to be lowered in full.
PROGRAMS = {
    "templates behind host functions": (
        FILL
        + """template <int N> void start(int *p) { fill<N><<<1, 1>>>(p); }
        void other(int *p) { *p = WIDTH; }
        int main() { other(0); start<1>(0); start<2>(0); }""",
        False,
    ),
    "a function without marks on both sides": (
        """constexpr int width() { return WIDTH; }
        __global__ void k(int *p) { p[width()] = 0; }
        int main() { k<<<1, width()>>>(0); }""",
        False,
    ),
    "a table of kernels": (
        FILL
        + "void (*table[])(int *) = {fill<1>, fill<2>};\nint main() { table[0]<<<1, 1>>>(0); }",
        False,
    ),
    "globals that only a kernel names": (
        """struct S { int n; constexpr S(int n) : n(n) {} };
        static const __device__ S s(3);
        static const __device__ int table[] = {1, 2};
        __global__ void k(int *p) { static int calls; p[s.n + table[calls++]] = WIDTH; }""",
        False,
    ),
    "an object that only a kernel makes": (
        """template <class T> struct A { __device__ virtual T at() { return WIDTH; }
            virtual ~A() = default; };
        __global__ void k(int *p) { A<int> a; A<int> *q = &a; p[q->at()] = 0; }""",
        False,
    ),
    "a lambda for the device": (
        APPLY + "void f(int n) { apply<<<1, 1>>>([=] __device__(int *p) { p[n] = WIDTH; }, 0); }",
        False,
    ),
    "lambdas of one macro": (
        APPLY
        + """#define BOTH(n) apply<<<1, 1>>>([=] __device__(int *p) { p[n] = WIDTH; }, 0); \\
            apply<<<1, 1>>>([=] __device__(int *p) { p[WIDTH] = n; }, 0);
        void f(int n) { BOTH(n) }""",
        True,
    ),
    "an instantiation that only the host has": (
        FILL + "void f() { fill<WIDTH><<<1, 1>>>(0); }",
        True,
    ),
    "a launch in a kernel's macro": (
        FILL + "#define START fill<1><<<1, 1>>>(p)\n__global__ void k(int *p) { START; }",
        True,
    ),
}


def in_full(folder, source):
    with mock.patch.multiple(
        device,
        host_code=Lowering,
        device_code=lambda context, _: Lowering(context),
        without_device_side=lambda _: None,
    ):
        return lower_text(folder, source)


def as_run(function):
    if not function.device_only:
        return function
    return function._replace(body=function.device_body or function.body, device_body=None)


@pytest.mark.parametrize(("source", "again"), PROGRAMS.values(), ids=PROGRAMS)
def test_it_gives_what_lowering_everything_twice_would(tmp_path, source, again):
    with mock.patch.object(unit, "Lowering", wraps=Lowering) as redone:
        found = lower_text(tmp_path, WIDTH + source)
    assert redone.called == again
    full = in_full(tmp_path, WIDTH + source)
    assert (found.sites, found.variables) == (full.sites, full.variables)
    assert found.records == full.records
    assert found.functions.keys() == full.functions.keys()
    for key, expected in full.functions.items():
        made = as_run(found.functions[key])
        assert as_run(expected) in (made, made._replace(body=expected.body, device_body=made.body))


def test_closures_of_one_spelling_keep_their_own_records(tmp_path):
    source = """template <class T> __host__ __device__ T twice(T n) { return [=] { return n; }(); }
    __global__ void k(int *p) { p[twice(WIDTH)] = 0; }
    int main() { k<<<1, twice('a') + twice(1L)>>>(0); }"""
    found = lower_text(tmp_path, WIDTH + source)
    lambdas = [each for each in found.functions.values() if each.name.endswith("operator()")]
    closures = [each.parameters[0].type.element for each in lambdas]
    assert sorted(found.records[closure.name].size for closure in closures) == [1, 4, 8]


def test_a_kernel_has_only_the_body_that_runs(tmp_path):
    found = lower_text(tmp_path, WIDTH + "__global__ void f(int *p) { p[WIDTH] = 0; }")
    assert body(found) == "p[64] = 0"
    assert function(found).device_body is None


@pytest.mark.parametrize(
    ("header", "parses", "names"),
    [
        ("static __device__ int f() { return WIDTH; }", 1, []),
        ("__device__ int f() { return WIDTH; }", 2, ["f"]),
        ("static __device__ int f() { return WIDTH; } __device__ int (*g)() = f;", 2, ["f"]),
        ("#define K __global__\n#if WIDTH > 1\nstatic K void f() {}\n#endif", 2, ["f"]),
    ],
)
def test_a_file_that_no_device_can_run_is_parsed_once(tmp_path, header, parses, names):
    (tmp_path / "helpers.h").write_text(WIDTH + header)
    with mock.patch.object(unit, "Parse", wraps=unit.Parse) as parse:
        found = lower_text(tmp_path, '#include "helpers.h"')
    assert parse.call_count == parses
    assert [each.name for each in found.functions.values()] == names


def test_a_table_of_numbers_is_lowered_only_where_it_is_used(tmp_path):
    source = """static const int used[] = {1}, unused[] = {2}; extern const int linked[] = {3};
    int f() { return used[0]; }
    static int (*const handlers[])() = {f};"""
    found = lower_text(tmp_path, source, "main.cpp")
    assert {each.name for each in found.variables.values()} == {"used", "linked", "handlers"}
