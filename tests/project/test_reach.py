"""What lies outside a checked tree is not read, and includes written on Windows are."""

import json

import pytest

from launchlint.source.boundary import Boundary

SECRET = "text_from_outside"
PROGRAM = """
#ifndef COUNT
#define COUNT 1024
#endif
__global__ void fill(float *out) { out[threadIdx.x] = 1; }
int main() { float *out; cudaMalloc(&out, COUNT * sizeof(float)); fill<<<1, 1024>>>(out); }
"""


@pytest.fixture
def outside(scratch):
    scratch.write({"../beside/deep/empty.h": "", "../beside/n.h": "#define COUNT 1000\n"})
    scratch.write({"../beside/private.h": f"#define COUNT {SECRET}\n{SECRET} x;\n"})
    return scratch.root.parent / "beside"


@pytest.mark.parametrize(
    "files",
    [
        {"main.cu": '#include "../beside/private.h"'},
        {"main.cu": '#define NAME "../beside/private.h"\n#include NAME'},
        {"main.cu": '#import "../beside/private.h"'},
        {"main.cu": '#include "link.h"'},
        {"main.cu": '#include "deep/../private.h"'},
        {"main.cu": '#include ".git/config"', ".git/config": f"#define COUNT {SECRET}"},
        {"main.cu": "#include <private.h>", "Makefile": "a:\n\tnvcc -I../beside main.cu"},
        {"main.cu": "", "Makefile": "a:\n\tnvcc -include ../beside/private.h main.cu"},
    ],
    ids=range(8),
)
def test_an_outside_file_is_not_quoted_and_nothing_is_proved_without_it(scratch, outside, files):
    (scratch.root / "link.h").symlink_to(outside / "private.h")
    (scratch.root / "deep").symlink_to(outside / "deep")
    report = scratch.write({**files, "main.cu": files["main.cu"] + PROGRAM}).check("main.cu")
    assert SECRET not in str(report)
    assert scratch.verdicts(report) == [("main.cu", "unknown")]
    assert any("outside the project" in problem.message for problem in report.problems)


def test_a_source_that_links_out_is_a_problem(scratch, outside):
    (scratch.root / "link.cu").symlink_to(outside / "private.h")
    expected = [("link.cu", "cannot be read: it leads outside the project")]
    assert scratch.problems(scratch.check()) == expected


def test_a_program_does_not_open_the_repositorys_own_files(scratch):
    layout, unit = scratch.write({".git/config": "x"}).layout(), scratch.path("main.c")
    assert layout.find_text(".git/config", unit, unit) is None


def test_what_the_user_names_is_read(scratch, outside):
    entry = {"directory": ".", "file": "main.cu", "command": "nvcc -I../beside main.cu"}
    scratch.write({"main.cu": "#include <n.h>" + PROGRAM})
    scratch.write({"compile_commands.json": json.dumps([entry])})
    named = Boundary().with_named([str(outside)])
    runs = [{}, {"boundary": named}, {"compile_commands": str(scratch.root)}, {}]
    verdicts = [scratch.check(**run).launches[0].verdict for run in runs]
    assert verdicts == ["unknown", "faulty", "faulty", "unknown"]


def test_without_a_repository_only_source_files_are_read_from_beside(scratch, outside):
    (scratch.root / ".git").rmdir()
    scratch.write({"../beside/private.txt": f"#undef COUNT\n#define COUNT {SECRET}"})
    head = '#include "../beside/n.h"\n#include "../beside/private.txt"'
    report = scratch.write({"main.cu": head + PROGRAM}).check()
    assert SECRET not in str(report)
    assert scratch.verdicts(report) == [("main.cu", "faulty")]


@pytest.mark.parametrize("name", [r"..\inc\n.h", r"..\\Inc\\N.H", "N.h"])
def test_a_windows_include(scratch, name):
    source = f'#include <CUDA_Runtime.h>\n#include "{name}"' + PROGRAM
    report = scratch.write({"src/main.cu": source, "inc/n.h": "#define COUNT 1000"}).check()
    assert ([found.severity for found in report.findings], report.problems) == (["error"], ())


@pytest.mark.parametrize(
    ("comment", "encoding"), [("配列の表", "shift_jis"), ("顏色深淺", "gbk"), ("配置成功", "big5")]
)
def test_half_a_character_does_not_continue_a_comment(scratch, comment, encoding):
    source = f"// {comment}\n#define COUNT 1000{PROGRAM}".encode(encoding)
    assert scratch.verdicts(scratch.write({"main.cu": source}).check()) == [("main.cu", "faulty")]
