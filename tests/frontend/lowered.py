"""Lowers a snippet and prints it, for the front end's tests."""

from contextlib import contextmanager
from unittest import mock

from launchlint.frontend.clang.request import ParseRequest
from launchlint.frontend.unit import lower
from launchlint.ir.printer import show
from launchlint.ir.walk import walk
from launchlint.source.files import Files

LANGUAGES = {".cu": "cuda", ".cpp": "c++", ".c": "c", ".cl": "opencl"}
ONE = "dim3::dim3(1, 1, 1)"


def lower_text(folder, source, name="main.cu", **request):
    path = folder / name
    path.write_bytes(source if isinstance(source, bytes) else source.encode())
    return lower(ParseRequest(str(path), LANGUAGES[path.suffix], **request), Files())


def function(unit, name="f"):
    [found] = [each for each in unit.functions.values() if name in (each.name, each.display)]
    return found


def body(unit, name="f"):
    """The printed body on one line: `|` parts the lines, and a `.` is one level of nesting."""
    lines = [line[2:] for line in show(function(unit, name)).splitlines()[1:]]
    text = " | ".join("." * ((len(s) - len(s.lstrip())) // 2) + s.lstrip() for s in lines)
    return text.replace(f"<<<{ONE}, {ONE}, 0, NULL>>>", "<<<1, 1>>>")


def nodes(unit, kind, name="f"):
    return [node for node in walk(function(unit, name).body) if isinstance(node, kind)]


@contextmanager
def without_completion():
    """Undeclared names then stand for the errors that completion cannot answer."""
    with mock.patch("launchlint.frontend.completion.completing.MOST_ROUNDS", 0):
        yield
