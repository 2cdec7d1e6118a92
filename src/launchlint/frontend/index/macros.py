"""The project's macros, read from its text: lost code may name more than it shows."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from operator import attrgetter
from typing import NamedTuple

from launchlint.frontend.clang.contents import Contents
from launchlint.frontend.clang.libclang import lazy
from launchlint.frontend.clang.parsing import Parse, SourceFile
from launchlint.source.tokens import CONTINUATION, REST_OF_LINE, group, identifiers, tokens

_DEFINE = re.compile(rf"^[ \t]*#[ \t]*define[ \t]+(\w+)(\([^)]*\))?({REST_OF_LINE})", re.MULTILINE)


class Macro(NamedTuple):
    name: str
    parameters: str  # with its parentheses; "" for an object-like macro
    body: str
    file: SourceFile
    start: int
    end: int


class Macros:
    def __init__(self, parse: Parse) -> None:
        self.parse = parse
        self._by_file: dict[SourceFile, list[Macro]] = {}

    @lazy
    def definitions(self) -> dict[str, list[Macro]]:
        """Inactive definitions too."""
        found: dict[str, list[Macro]] = {}
        for file in self.parse.project_files:
            for macro in self._in_file(file):
                found.setdefault(macro.name, []).append(macro)
        return found

    def _in_file(self, file: SourceFile) -> list[Macro]:
        if file not in self._by_file:
            written = () if file.library else file.contents.scanned(_definitions)
            self._by_file[file] = [Macro(m[1], m[2] or "", m[3], file, *m.span()) for m in written]
        return self._by_file[file]

    @lazy
    def may_make_pragmas(self) -> bool:
        texts = (file.text for file in self.parse.project_files)
        return any("_Pragma" in text or "__pragma" in text for text in texts)

    def reach(self, names: Iterable[str]) -> list[str]:
        """These identifiers, and all that the macros among them may expand to."""
        found = dict.fromkeys(names)
        pending = list(found)
        while pending:
            for macro in self.definitions.get(pending.pop(), ()):
                parameters = identifiers(macro.parameters)
                for name in identifiers(macro.body):
                    if name not in found and name not in parameters:
                        found[name] = None
                        pending.append(name)
        return list(found)

    def holding(self, file: SourceFile, offset: int) -> Macro | None:
        macros = self._in_file(file)
        later = bisect_right(macros, offset, key=attrgetter("start"))
        return macros[later - 1] if later and offset < macros[later - 1].end else None

    def active(self, name: str) -> list[Macro]:
        macros = self.definitions.get(name, [])
        if len(macros) < 2:
            return macros
        return [macro for macro in macros if not self.parse.is_skipped(macro.file, macro.end - 1)]

    def replacement(self, name: str) -> str | None:
        """The body of an object-like macro that has one meaning."""
        for define in reversed(self.parse.request.defines):
            if define.partition("=")[0] == name:
                return define.partition("=")[2] or "1"
        bodies = {macro.body.strip() for macro in self.active(name) if not macro.parameters}
        return CONTINUATION.sub(" ", bodies.pop()) if len(bodies) == 1 else None

    def is_empty(self, name: str, depth: int = 0) -> bool:
        """Whether it is a macro that leaves no code."""
        macros = self.active(name)
        return bool(macros) and depth < 8 and all(self.no_code(m.body, depth + 1) for m in macros)

    def no_code(self, code: str, depth: int = 0) -> bool:
        """Whether the text has only semicolons, pragmas and empty macros."""
        stream = tokens(code)
        after_macro = False
        for _, token in stream:
            if token == "(" and after_macro:
                group(stream)
            after_macro = token in ("_Pragma", "__pragma") or self.is_empty(token, depth)
            if not after_macro and token not in (";", "("):
                return False
        return True


def _definitions(contents: Contents) -> list[re.Match[str]]:
    return list(_DEFINE.finditer(contents.code))


def use_end(text: str, start: int) -> int:
    """The end of the token at `start`, with its arguments if it is called."""
    stream = tokens(text, start)
    offset, token = next(stream, (start, ""))
    if token.isidentifier() and next(stream, (0, ""))[1] == "(":
        arguments = group(stream)
        return arguments[-1][0] + 1 if arguments else len(text)
    return offset + len(token)
