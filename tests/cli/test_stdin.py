"""`check -`: text from standard input stands in for a file."""

import io
import json
import sys
from pathlib import Path

import pytest
from linting import write
from report.examples import FIXED, PROGRAM

KERNEL, MAIN = PROGRAM.split("int main")


@pytest.fixture
def piped(launchlint, monkeypatch):
    def invoke(text, *arguments):
        data = text if isinstance(text, bytes) else text.encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        return launchlint(*arguments, "-j1", "-")

    return invoke


def test_it_replaces_the_file_in_results_excerpts_and_comments(piped, launchlint):
    check = ("check", "--stdin-filename", "fill.cu")
    assert launchlint("check").code == 1
    assert piped(FIXED, *check).code == 0
    assert " 3 |     out[i] = 7.0f;\n" in piped(PROGRAM.replace("1.0f", "7.0f"), *check).out
    assert piped(PROGRAM.replace("1.0f;", "1.0f; // launchlint: ignore[*]"), *check).code == 0
    assert launchlint("check").code == 1


def test_a_file_that_does_not_exist_has_the_project_around_it(piped, project):
    write(project, {"fill.cu": "", "inc/fill.cuh": KERNEL, "launchlint.toml": "defines = ['N=9']"})
    main = '#include "fill.cuh"\nint main' + MAIN.replace("1000", "N")
    check = ("check", "--stdin-filename", "new/main.cu")
    assert "--> inc/fill.cuh:3:5" in piped(main, *check).out
    piped(main, *check, "--write-baseline", "base.json")
    assert piped(main, *check, "--baseline", "base.json").code == 0
    assert not Path("new").exists()


def test_a_header_is_read_through_its_includers(piped, project):
    main = '#include "../n.h"\n' + PROGRAM.replace("1000", "N")
    write(project, {"fill.cu": "", "n.h": "#define N 1024\n", "app/main.cu": main})
    assert piped("#define N 1024\n", "check", "--stdin-filename", "n.h").code == 0
    assert piped("#define N 1000\n", "check", "--stdin-filename", "n.h").code == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_it_is_decoded_as_a_file_is(piped, launchlint, encoding):
    text = PROGRAM.replace("1.0f;", "1.0f; // déjà").replace("\n", "\r\n")
    result = piped(text.encode(encoding), "check", "--stdin-filename", "fill.cu")
    Path("fill.cu").write_bytes(text.encode(encoding))
    assert (result.code, result.out) == (1, launchlint("check").out)


@pytest.mark.parametrize(
    ("text", "path"),
    [
        (PROGRAM, "<stdin>.cu"),
        ("kernel void k(global int *p) { int a[2]; a[2] = *p; p[ = 1; }", "<stdin>.cl"),
        (
            '#include <CL/cl.h>\nconst char *s = "__kernel void k() {}";\n'
            "void f(cl_command_queue q, cl_kernel k) { clEnqueueTask(q, k, 0, 0, 0); }",
            "<stdin>.cpp",
        ),
    ],
)
def test_nameless_text_shows_its_language(piped, text, path):
    report = json.loads(piped(text, "launches", "--format", "json").out)
    assert [each["path"] for each in report["launches"] + report["problems"]] == [path]


def test_nameless_text_is_not_linked_with_the_folder(piped, project):
    write(project, {"fill.cu": "__global__ void fill(float *);\nint main" + MAIN})
    assert piped(KERNEL, "check").out.startswith("No launch was checked")


@pytest.mark.parametrize(
    ("data", "flags", "message"),
    [
        (bytes(range(256)) * 8, [], "standard input cannot be read: not a text file"),
        (b"", ["--stdin-filename", "."], "--stdin-filename needs a file"),
        (b"", ["--verify"], "need the code in a file"),
    ],
    ids=["binary", "folder", "verify"],
)
def test_bad_usage(piped, data, flags, message):
    result = piped(data, "check", *flags)
    assert (result.code, result.out, message in result.err) == (2, "", True)
