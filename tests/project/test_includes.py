import json

import pytest
from project.scratch import KERNEL, LAUNCHER

from launchlint.config.errors import UsageError
from launchlint.config.options import Options
from launchlint.project.flags import Command, Word, command_of, read_flags
from launchlint.source.files import Files


def included(scratch, unit, **how):
    closure = scratch.layout(**how).recipe(scratch.path(unit)).closure
    return sorted(map(scratch.name, closure.files))


def test_include_paths_are_inferred_transitively_and_the_nearest_wins(scratch):
    scratch.write(
        {
            "app/src/k.cu": '#include <lib/a.h>\n#include "config.h"\n#include "../up/u.h"',
            "app/inc/config.h": "",
            "common/lib/a.h": '#include "b.h"',
            "common/config.h": "// another",
            "detail/b.h": "",
            "far/up/u.h": "",
        }
    )
    expected = ["app/inc/config.h", "common/lib/a.h", "detail/b.h", "far/up/u.h"]
    assert included(scratch, "app/src/k.cu") == expected
    assert scratch.program("app/src/k.cu").unit(scratch.path("app/src/k.cu")).missing == ()


@pytest.mark.parametrize(("other", "expected"), [("#define N 1", ["a/n.h"]), ("#define N 2", [])])
def test_a_tie_is_broken_only_between_equal_files(scratch, other, expected):
    scratch.write({"k/k.cu": '#include "n.h"', "a/n.h": "#define N 1", "b/n.h": other})
    assert included(scratch, "k/k.cu") == expected


def test_given_include_paths_come_first(scratch):
    scratch.write({"k/k.cu": "#include <n.h>", "k/inc/n.h": "", "b/n.h": "// chosen"})
    options = Options(include_paths=(scratch.path("b"),))
    assert included(scratch, "k/k.cu", options=options) == ["b/n.h"]


@pytest.mark.parametrize(
    "lines",
    [
        '#include "thrust/device_vector.h"',
        '#include "cl.hpp"',
        '#include "inc/CL/cl.h"',
        '#include "own.h"\n#include <stdint.h>\n#include <CL/cl.h>',
    ],
)
def test_stand_ins_win_over_copies(scratch, lines):
    copies = ["thrust/device_vector.h", "cl.hpp", "inc/CL/cl.h", "inc/stdint.h"]
    scratch.write(dict.fromkeys(copies, "#error the copy was read\n" + LAUNCHER))
    scratch.write({"k.cu": lines + "\n", "inc/own.h": ""})
    unit = scratch.program("k.cu").unit(scratch.path("k.cu"))
    assert (unit.errors, unit.missing, unit.sites) == ((), (), ())


def test_a_projects_own_header_may_have_a_libc_name(scratch):
    scratch.write({"k.cu": '#include "memory.h"\nint n = OWN;', "memory.h": "#define OWN 1"})
    assert scratch.program("k.cu").unit(scratch.path("k.cu")).errors == ()


def test_included_sources_are_not_units_unless_they_have_a_main(scratch):
    scratch.write(
        {
            "test.cu": '#include "train.cu"',
            "train.cu": '#include "part.cu"\n#ifndef TESTING\nint main() {}\n#endif',
            "part.cu": KERNEL,
            "lone.cuh": '#include "inner.cuh"',
            "inner.cuh": LAUNCHER,
            "plain.h": "int f();",
        }
    )
    assert list(map(scratch.name, scratch.layout().units)) == ["lone.cuh", "test.cu", "train.cu"]


@pytest.mark.parametrize(
    ("name", "text", "language"),
    [
        ("a.c", "int x; // k<<<1, 1>>>()", "c"),
        ("a.C", "int x;", "c++"),
        ("a.c", KERNEL, "cuda"),
        ("a.cpp", '#include "always.h"', "cuda"),
        ("a.cpp", '#include "optional.h"', "c++"),
    ],
)
def test_language(scratch, name, text, language):
    optional = f"#ifdef __CUDACC__\n{KERNEL}#endif"
    scratch.write({name: text, "always.h": KERNEL, "optional.h": optional})
    assert scratch.layout().recipe(scratch.path(name)).request.language == language


def test_nvcc_flags_are_translated(scratch):
    scratch.write({"more.rsp": '-I"a b" -DLATE=1'})
    words = """nvcc -x cu -I i,j -isystem=s -DA=1,B -D F(x,y)=x -DGONE -UGONE --std=c++20
        --pre-include p.h --options-file more.rsp -Xcompiler=-fPIC,-DHOST -Xclang -load -o k.o"""
    flags = read_flags(map(Word, words.split()[1:]), scratch.path("."), True, Files().text)
    assert command_of(flags)._replace(origins=()) == Command(
        tuple(map(scratch.path, ["i", "j", "s", "a b"])),
        ("A=1", "B", "F(x,y)=x", "LATE=1", "HOST"),
        ("GONE",),
        (scratch.path("p.h"),),
        "c++20",
        "cuda",
    )


def test_a_database_in_build_is_used_and_options_override_it(scratch):
    command = "g++ -DN=4 -DLIST=a,b -I../b -include ../pre.h -c ../k.cpp"
    entry = {"directory": scratch.path("build"), "file": "../k.cpp", "command": command}
    scratch.write({"build/compile_commands.json": json.dumps([entry]), "k.cpp": "#include <n.h>"})
    scratch.write({"a/n.h": "// a", "b/n.h": "// b", "pre.h": ""})
    recipe = scratch.layout(Options(defines=("N=8",))).recipe(scratch.path("k.cpp"))
    assert recipe.request.defines == ("N=8", "LIST=a,b")
    assert sorted(map(scratch.name, recipe.closure.files)) == ["b/n.h", "pre.h"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[{", "not valid JSON"),
        ("{}", "a list of commands"),
        ('[{"file": "k.cu"}]', "entry 1 needs"),
        ('[{"directory": ".", "file": "k.cu", "command": "nvcc \\"x"}]', "No closing quotation"),
        (None, "no compile database"),
    ],
)
def test_a_bad_database_is_a_usage_error(scratch, text, message):
    scratch.write({"k.cu": KERNEL} | ({"compile_commands.json": text} if text else {}))
    with pytest.raises(UsageError, match=message):
        scratch.check(compile_commands=scratch.path("."))
