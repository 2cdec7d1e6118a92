import pytest
from project.scratch import CALLER, KERNEL, LAUNCHER, references

from launchlint.ir.nodes import Global
from launchlint.ir.source import Origin, Text

USES = "int size(int);\nint main() { return size(1); }\n"
DEFINES = "int size(int n) { return n; }\n"
MAIN = "int main() { return 0; }\n"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"app/s.cpp": DEFINES, "lib/s.cpp": DEFINES}, "app/s.cpp"),
        ({"app/util/s.cpp": DEFINES, "s.cpp": DEFINES}, "app/util/s.cpp"),
        ({"lib/s.cpp": DEFINES}, "lib/s.cpp"),
        ({"app/s.cpp": DEFINES, "app/t.cpp": DEFINES}, None),
        ({"app/s.cpp": "static " + DEFINES}, None),
        ({"app/s.cpp": "int size(long n) { return n; }"}, None),
        ({"app/other.cpp": DEFINES + MAIN}, None),
        ({"other/s.cpp": DEFINES, "other/main.cpp": MAIN}, None),
        ({"app/s.c": DEFINES}, "app/s.c"),
        ({"app/s.c": "int size(int n, int m) { return n; }"}, None),
        ({"app/s.c": DEFINES, "lib/s.cpp": DEFINES}, "lib/s.cpp"),
        ({"app/s.h": DEFINES, "app/a.cpp": '#include "s.h"'}, "app/a.cpp"),
    ],
)
def test_the_unique_nearest_definition_is_linked(scratch, files, expected):
    program = scratch.write({"app/main.cpp": USES, **files}).program("app/main.cpp")
    main = scratch.function(program, "app/main.cpp", "main")
    found = program.function(references(main)["size"], main.unit)
    assert (found and scratch.name(found.unit)) == expected


@pytest.mark.parametrize("header", ["src/s.h", "include/s.h"])
def test_a_shared_header_relates_two_program_folders(scratch, header):
    include = '#include "s.h"\n'
    scratch.write({"test/t.cpp": include + USES, header: "int size(int);"})
    scratch.write({"src/s.cpp": include + DEFINES, "src/main.cpp": MAIN})
    program = scratch.program("test/t.cpp")
    main = scratch.function(program, "test/t.cpp", "main")
    assert program.function(references(main)["size"], main.unit).unit == scratch.path("src/s.cpp")


def test_shared_code_sees_the_globals_of_the_running_program(scratch):
    scratch.write({"lib.cpp": "extern int n;\nint get() { return n; }"})
    scratch.write({"a.cpp": "int n = 1;\n" + MAIN, "b.cpp": "int n = 2;\n" + MAIN})
    program = scratch.program("b.cpp")
    get = scratch.function(program, "lib.cpp", "get")
    assert program.variable(references(get, Global)["n"], get.unit).unit == scratch.path("b.cpp")


def test_reach_crosses_files_and_lowers_only_what_it_needs(scratch):
    scratch.write({"main.cpp": CALLER + "int idle() { return 0; }", "k.cu": LAUNCHER})
    program = scratch.write({"unused.cpp": DEFINES}).program("main.cpp")
    main, idle = (scratch.function(program, "main.cpp", name) for name in ("main", "idle"))
    assert (program.uses_gpu(main), program.uses_gpu(idle)) == (True, False)
    assert [(scratch.name(s.path), s.line) for s in program.sites_below(main)] == [("k.cu", 2)]
    assert program.sites_named(("launch", "x"), main.unit) == program.sites_below(main)
    assert sorted(map(scratch.name, program.units)) == ["k.cu", "main.cpp"]


def test_a_virtual_call_reaches_overriders_in_other_files(scratch):
    base = "struct Base { virtual void run(int *) = 0; };\n"
    derived = "struct Gpu : Base { void run(int *p) override; };\n"
    body = "void Gpu::run(int *p) { fill<<<1, 8>>>(p); }"
    scratch.write({"a.cpp": base + "void go(Base *b) { b->run(0); }"})
    program = scratch.write({"k.cu": KERNEL + base + derived + body}).program("a.cpp")
    assert len(program.sites_below(scratch.function(program, "a.cpp", "go"))) == 1


def test_globals_changed_leaves_out_those_only_loaded(scratch):
    text = """int read, written, escaped, table[4], *pointer;
        void take(int *);
        void inner() { written = read + table[read]; *pointer = 1; }
        void outer() { inner(); take(&escaped); }"""
    program = scratch.write({"a.cpp": text}).program("a.cpp")
    changed = program.globals_changed(scratch.function(program, "a.cpp", "outer"))
    assert sorted(variable.name for variable, _ in changed) == ["escaped", "written"]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("k.cl", "app/k.cl"),
        ("./top.cl", "top.cl"),
        ("../../cl/deep.cl", "data/cl/deep.cl"),
        ("twice.cl", None),
        ("../../outside.cl", None),
        ("data", None),
    ],
)
def test_read_text(scratch, written, expected):
    names = ["app/k.cl", "k.cl", "top.cl", "data/cl/deep.cl", "x/twice.cl", "y/twice.cl"]
    scratch.write({name: f"// {name}" for name in [*names, "../outside.cl"]})
    program = scratch.write({"app/main.c": MAIN}).program("app/main.c")
    text = program.read_text(written, scratch.path("app/main.c"))
    origin = Origin(0, scratch.path(expected or "."), 1, 1, True)
    assert text == (expected and Text(f"// {expected}", (origin,)))


def test_one_opencl_file_can_be_built_with_two_sets_of_options(scratch):
    source = '#include "h.h"\n__kernel void k(__global int *p) { p[at(N)] = 1; }'
    scratch.write({"main.c": MAIN, "cl/k.cl": source, "inc/h.h": "int at(int n) { return n; }"})
    program, home = scratch.program("main.c"), scratch.path("main.c")
    (first,), (second,) = (program.kernels_named("k", home, f"-DN={n}") for n in (1, 2))
    assert first.body != second.body
    for kernel in (first, second):
        assert program.function(references(kernel)["at"], kernel.unit).unit == kernel.unit
    assert first.unit != second.unit


def test_cuda_kernels_are_found_by_name(scratch):
    scratch.write({"a/main.cpp": MAIN, "a/k.cu": 'extern "C" ' + KERNEL, "k.cu": KERNEL})
    kernels = scratch.program("a/main.cpp").kernels_named("fill", scratch.path("a/main.cpp"), None)
    assert [scratch.name(kernel.unit) for kernel in kernels] == ["a/k.cu"]


def test_a_library_parses_only_the_files_that_can_override_a_method(scratch):
    pool = "struct Pool { virtual int take() = 0; }; inline int take(int n) { return n; }"
    files = {f"lib/op{n}.cpp": '#include "pool.h"' for n in range(12)}
    files |= {
        "lib/pool.h": pool,
        "lib/use.cpp": '#include "pool.h"\nint use(Pool &pool) { return pool.take(); }',
        "lib/own.cpp": '#include "pool.h"\nint cudaFree(void *);\n'
        "struct Own : Pool { int take() { return cudaFree(0); } }; Own own;",
        "lib/stranger.cpp": "struct Queue { virtual int take() { return 1; } }; Queue queue;",
    }
    program = scratch.write(files).program("lib/use.cpp")
    program.sites_below(scratch.function(program, "lib/use.cpp", "use"))
    assert sorted(map(scratch.name, program.units)) == ["lib/own.cpp", "lib/use.cpp"]


@pytest.mark.parametrize(
    "definition",
    [
        '#define IMPLEMENTATION\n#include "box.h"',
        '#include "box.h"\nint Alias::size() { return 1; }',
    ],
)
def test_a_method_is_found_among_many_includers(scratch, definition):
    header = """struct Box { int size(); }; using Alias = Box;
#ifdef IMPLEMENTATION
int Box::size() { return 1; }
#endif
"""
    files = {f"lib/op{n}.cpp": '#include "box.h"' for n in range(12)}
    files |= {"lib/box.h": header, "lib/z.cpp": definition}
    files["lib/use.cpp"] = '#include "box.h"\nint use(Box &box) { return box.size(); }'
    program = scratch.write(files).program("lib/use.cpp")
    [size] = references(scratch.function(program, "lib/use.cpp", "use")).values()
    assert scratch.name(program.function(size, scratch.path("lib/use.cpp")).unit) == "lib/z.cpp"
