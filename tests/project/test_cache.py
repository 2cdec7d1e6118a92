"""The cache never changes an answer. Most of these run the whole product."""

import os
import signal
import subprocess
import sys

import pytest

from launchlint import cache
from launchlint.cache import Cache
from launchlint.checking import entry as engine
from launchlint.config.options import Options
from launchlint.facts.profile import Profile
from launchlint.project import layout
from launchlint.run import scheduler

PROGRAM = """
__global__ void fill(int *p) { p[threadIdx.x] = 1; }
int main() {
    int *p;
    cudaMalloc(&p, 8 * sizeof(int));
    fill<<<1, THREADS>>>(p);
}
"""
HOST = """
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
int main(void) {
    FILE *file = fopen("k.cl", "r");
    fseek(file, 0, SEEK_END);
    size_t length = ftell(file), global = 8;
    rewind(file);
    char *text = calloc(length + 1, 1);
    fread(text, 1, length, file);
    cl_context context = clCreateContextFromType(0, CL_DEVICE_TYPE_GPU, 0, 0, 0);
    cl_command_queue queue = clCreateCommandQueue(context, 0, 0, 0);
    cl_program program = clCreateProgramWithSource(context, 1, (const char **)&text, 0, 0);
    clBuildProgram(program, 0, 0, "", 0, 0);
    cl_kernel kernel = clCreateKernel(program, "fill", 0);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_WRITE_ONLY, 8 * sizeof(int), 0, 0);
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    clEnqueueNDRangeKernel(queue, kernel, 1, 0, &global, 0, 0, 0, 0);
}
"""
OPENCL = "__kernel void fill(__global int *p) { p[get_global_id(0) + %s] = 1; }"
INCLUDING = '#include "n.h"\n' + PROGRAM
COMPUTED = '#define NAME "n.h"\n#include NAME\n' + PROGRAM
CALLING = "int threads();\n#define THREADS threads()\n" + PROGRAM
FAULTY = "#define THREADS 9\n" + PROGRAM


def define(count):
    return f"#define THREADS {count}\n"


def returns(count):
    return f"int threads() {{ return {count}; }}"


def verdict(report):
    (launch,) = report.launches
    return launch.verdict


@pytest.mark.parametrize(
    ("files", "before", "edit", "after"),
    [
        ({"k.cu": define(8) + PROGRAM}, "safe", {"k.cu": FAULTY}, "faulty"),
        ({"k.cu": INCLUDING, "n.h": define(8)}, "safe", {"n.h": define(9)}, "faulty"),
        ({"k.cu": INCLUDING}, "unknown", {"inc/n.h": define(9)}, "faulty"),
        ({"k.cu": INCLUDING, "inc/n.h": define(8)}, "safe", {"n.h": define(9)}, "faulty"),
        ({"k.cu": COMPUTED, "n.h": define(8)}, "safe", {"n.h": define(9)}, "faulty"),
        ({"k.cu": COMPUTED}, "unknown", {"n.h": define(9)}, "faulty"),
        ({"k.cu": CALLING, "t.cpp": returns(8)}, "safe", {"t.cpp": returns(9)}, "faulty"),
        ({"k.cu": CALLING}, "unknown", {"t.cpp": returns(9)}, "faulty"),
        ({"k.cu": CALLING, "t.cpp": returns(8)}, "safe", {"u.cpp": returns(9)}, "unknown"),
        ({"m.c": HOST, "k.cl": OPENCL % 0}, "safe", {"k.cl": OPENCL % 1}, "faulty"),
        ({"m.c": HOST}, "unknown", {"k.cl": OPENCL % 1}, "faulty"),
        (
            {"m.c": HOST, "k.cl": '#include "n.h"\n' + OPENCL % "THREADS", "n.h": define(0)},
            "safe",
            {"n.h": define(1)},
            "faulty",
        ),
    ],
)
def test_an_edit_is_seen(scratch, files, before, edit, after):
    cold = scratch.write(files).check()
    assert verdict(cold) == before
    assert scratch.check() == cold
    assert scratch.work == {}
    edited = scratch.write(edit).check()
    assert verdict(edited) == after
    assert edited == scratch.check(use_cache=False)


def test_a_result_depends_on_the_text_that_it_read_and_built(probed):
    probed.write({"m.cu": "__global__ void k() {}\nvoid builds() { k<<<1, 1>>>(); }"})
    source = '#include "n.h"\n__kernel void k(__global int *p) { *p = %s; }'
    for edit, seen in [
        ({}, ""),
        ({"k.cl": source % 1, "inc/n.h": define(2)}, " [1]"),
        ({"k.cl": source % "THREADS"}, " [2]"),
        ({"inc/n.h": define(3)}, " [3]"),
        ({"n.h": define(4)}, " [4]"),
    ]:
        assert probed.write(edit).entries("m.cu") == ["m.cu:builds" + seen]
    probed.check("m.cu")
    assert probed.work == {}


@pytest.mark.parametrize("given", ["k.cl", "m.c"])
def test_either_side_of_an_opencl_program_shows_its_fault(scratch, given):
    report = scratch.write({"m.c": HOST, "k.cl": OPENCL % 1}).check(given)
    assert [scratch.name(finding.span.path) for finding in report.findings] == ["k.cl"]
    assert (verdict(report), report.remarks) == ("faulty", ())


def test_findings_in_other_files_stay_out(scratch):
    report = scratch.write({"a.cu": FAULTY, "b.cu": FAULTY}).check("b.cu")
    assert [scratch.name(finding.span.path) for finding in report.findings] == ["b.cu"]


def test_only_the_edited_program_is_done_again(scratch):
    scratch.write({f"{name}/k.cu": FAULTY for name in "abc"}).check()
    scratch.write({"b/k.cu": define(8) + PROGRAM}).check()
    assert scratch.work == {"parsing": 1, "analysing": 1}


@pytest.fixture
def executed(tmp_path, monkeypatch):
    """Gives the entry points that the engine has run since it was last asked."""
    log, analyse = tmp_path / "log", engine.analyse_entry

    def logged(program, function, *rest):
        with log.open("a") as file:
            file.write(function.name + " ")
        return analyse(program, function, *rest)

    def since():
        names = log.read_text().split()
        log.write_text("")
        return names

    log.touch()
    monkeypatch.setattr(engine, "analyse_entry", logged)
    return since


LIBRARY = """__global__ void fill(int *p) { p[threadIdx.x] = 1; }
struct Pair { int first, second; };
static int width = 9;
static int *ints(int n) { int *p; cudaMalloc(&p, n * sizeof(int)); return p; }
int threads();
void own() { fill<<<1, width>>>(ints(sizeof(Pair))); }
void linked() { fill<<<1, threads()>>>(ints(8)); }
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="only a forked worker inherits the log")
def test_an_edit_costs_only_the_entry_points_that_it_can_affect(scratch, executed):
    scratch.write({"k.cu": LIBRARY, "t.cpp": returns(8)}).check()
    assert set(executed()) == {"own", "linked"}
    for edit, affected in [
        ({"k.cu": LIBRARY + "int unrelated;\nint twice(int n) { return 2 * n; }"}, set()),
        ({"t.cpp": returns(9)}, {"linked"}),
        ({"k.cu": LIBRARY + "void narrow() { width = 4; }"}, {"own"}),
        ({"k.cu": LIBRARY.replace("width = 9", "width = 7")}, {"own"}),
        ({"k.cu": LIBRARY.replace("first, second", "first")}, {"own"}),
        ({"k.cu": "\n" + LIBRARY}, {"own", "linked"}),
    ]:
        edited = scratch.write(edit).check()
        assert set(executed()) == affected, edit
        assert edited == scratch.check(use_cache=False)
        executed()


def test_changed_flags_and_limits_are_seen(scratch):
    scratch.write({"k.cu": PROGRAM})
    eight = Options(defines=("THREADS=8",))
    assert verdict(scratch.check(options=eight)) == "safe"
    assert verdict(scratch.check(options=Options(defines=("THREADS=9",)))) == "faulty"
    assert verdict(scratch.check(options=eight._replace(profile=Profile(threads=4)))) == "faulty"


def test_a_changed_plugin_is_seen(scratch):
    options = Options(plugins=(scratch.path("plugins"),))
    scratch.write({"k.cu": FAULTY, "plugins/mine.py": "A = 1"}).check(options=options)
    scratch.write({"plugins/mine.py": "A = 2"}).check(options=options)
    assert scratch.work == {"analysing": 1}


def test_another_version_shares_nothing(scratch, monkeypatch):
    scratch.write({"k.cu": FAULTY}).check()
    monkeypatch.setattr(scheduler, "analysis_fingerprint", lambda: "new")
    scratch.check()
    assert scratch.work == {"analysing": 1}
    monkeypatch.setattr(layout, "lowering_fingerprint", lambda: "new")
    scratch.check()
    assert scratch.work == {"parsing": 1, "analysing": 1}


def test_the_fingerprints_follow_the_packages_files(scratch, monkeypatch):
    monkeypatch.setattr(cache, "_PACKAGE", scratch.path("."))
    seen = []
    for name in ["frontend/include/a.h", "frontend/include/b.h", "engine/a.py"]:
        scratch.write({name: ""})
        seen.append((cache.lowering_fingerprint(), cache.analysis_fingerprint()))
    assert [len(set(column)) for column in zip(*seen, strict=True)] == [2, 2]
    assert len(set(seen)) == 3


def entries(folder):
    return sorted(folder.glob("??/*"))


def truncate(folder, entry):
    entry.write_bytes(entry.read_bytes()[:20])


def forge(folder, entry):
    Cache(str(folder)).write(entry.name, b'["cos\\nsystem",[0,0]]')


def remove(folder, entry):
    entry.unlink(missing_ok=True)


@pytest.mark.parametrize("spoil", [truncate, forge, remove])
def test_a_spoiled_entry_is_a_miss(scratch, spoil):
    cold = scratch.write({"k.cu": FAULTY}).check()
    stored = entries(scratch.cache)
    assert len(stored) == 4
    for spoiled in [*([entry] for entry in stored), stored]:
        for entry in spoiled:
            spoil(scratch.cache, entry)
        assert scratch.check() == cold


def test_a_folder_that_cannot_be_written_is_harmless(scratch):
    cold = scratch.write({"k.cu": FAULTY}).check()
    assert scratch.check(cache_dir=scratch.path("k.cu/cache")) == cold
    folders = [scratch.cache, *scratch.cache.glob("??")]
    for folder in folders:
        folder.chmod(0o500)
    try:
        assert scratch.check() == cold
        assert verdict(scratch.write({"k.cu": define(8) + PROGRAM}).check()) == "safe"
    finally:
        for folder in folders:
            folder.chmod(0o700)


RUN = """
import os, signal, sys
from launchlint.run.check import check
from launchlint.config.options import Options, RunOptions
def progress(stage, done, total):
    if done and len(sys.argv) > 3:
        os.kill(os.getpid(), int(sys.argv[3]))
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts without it
print(ascii(check([sys.argv[1]], Options(), RunOptions(jobs=2, cache_dir=sys.argv[2]), progress)))
"""


def start(scratch, *more):
    command = [sys.executable, "-c", RUN, scratch.path("."), str(scratch.cache), *more]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)


def test_two_runs_at_once_agree_with_one_job_and_no_cache(scratch):
    scratch.write({f"{n}/k.cu": define(n) + PROGRAM for n in range(7, 11)})
    runs = [start(scratch), start(scratch)]
    expected = ascii(scratch.check(use_cache=False)) + "\n"
    assert [run.communicate()[0] for run in runs] == [expected, expected]


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("name", ["SIGKILL", "SIGINT"])
def test_a_killed_run_leaves_a_sound_cache(scratch, name):
    scratch.write({f"{n}/k.cu": define(n) + PROGRAM for n in range(7, 11)})
    run = start(scratch, str(int(getattr(signal, name))))
    assert run.communicate()[0] == ""
    assert entries(scratch.cache)
    assert scratch.check() == scratch.check(use_cache=False)


def test_pruning_drops_the_oldest_entries_and_nothing_else(tmp_path):
    store = Cache(str(tmp_path))
    keys = [cache.digest(number) for number in range(3)]
    for age, key in enumerate(keys):
        store.write(key, b"x")
        os.utime(tmp_path / key[:2] / key, (1000 - age, 1000 - age))
    mine = tmp_path / keys[2][:2] / "notes.txt"
    mine.write_text("kept")
    store.prune(limit=2 * 4096)
    assert [store.read(key) for key in keys] == [b"x", b"x", None]
    assert mine.read_text() == "kept"
