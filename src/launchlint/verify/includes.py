"""A kernel's includes: copied in from the project, and never followed by a device's compiler."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence

from launchlint.platforms import Api
from launchlint.source.boundary import Boundary
from launchlint.source.files import Files

_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)[">].*$', re.MULTILINE)
_ONCE = re.compile(r"^[ \t]*#[ \t]*pragma[ \t]+once\b.*$", re.MULTILINE)
_SPLICE = r"(?:\\|\?\?/)[ \t\f\v]*[\r\n]+"
_SPLICES = f"(?:{_SPLICE})*+"
_COMMENT = rf"/{_SPLICES}\*(?>.*?\*{_SPLICES}/)"
_READING_WORDS = "|".join(map(_SPLICES.join, ("include", "include_next", "import", "embed")))
# Every spelling of a directive that reads a file, whether or not it is in a comment.
_READS_A_FILE = re.compile(
    rf"(?:#|%{_SPLICES}:|\?\?=)(?=(?:[^!-~\r\n]|{_SPLICE}|{_COMMENT})*+(?:{_READING_WORDS})\b)",
    re.DOTALL | re.ASCII,
)
_TOOLKIT_HEADER = re.compile(r"include <\w+(/\w+)*(\.\w+)?>")
_FILE_OPTION = re.compile(r"""(?<!\S)["']?(--?(include|imacros)|-X|-Wp,|@)\S*""")


class Inliner:
    """Replaces each #include of an OpenCL program with the file's text."""

    def __init__(self, folders: Sequence[str], boundary: Boundary) -> None:
        self._folders = folders
        self._boundary = boundary
        self._once: set[str] = set()
        self.left_out: list[str] = []

    def expand(self, source: str, opened: tuple[str, ...] = ()) -> str:
        return _INCLUDE.sub(lambda directive: self._included(directive, opened), source)

    def _included(self, directive: re.Match[str], opened: tuple[str, ...]) -> str:
        folders = (*map(os.path.dirname, opened[-1:]), *self._folders)
        candidates = (os.path.join(folder, directive[1]) for folder in folders)
        path = next(map(os.path.realpath, filter(os.path.isfile, candidates)), None)
        if path is None:
            return directive[0]
        if not self._boundary.holds(path):
            self.left_out.append(path)
            return directive[0]
        if path in opened or path in self._once:
            return ""
        try:
            text, pragmas = _ONCE.subn("", Files().read(path))
        except OSError:
            return directive[0]
        if pragmas:
            self._once.add(path)
        return self.expand(text, (*opened, path))


def sealed_source(source: str, api: Api) -> str:
    """Each include that is left becomes an #error: a compiler's log would quote the file."""

    def seal(directive: re.Match[str]) -> str:
        if api == "cuda" and _TOOLKIT_HEADER.match(source, directive.end()):
            return directive[0]
        return "#error missing or outside the project: "

    return _READS_A_FILE.sub(seal, source)


def sealed_options(options: str) -> str:
    return _FILE_OPTION.sub("", options)
