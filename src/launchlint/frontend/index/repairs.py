"""Edits of the text that make clang keep more: one error can cost a whole launch or template.

An edit keeps every offset, and leaves an error at its place, so the code it removed is `Lost`.
Only one that removes nothing but literals has no message, and leaves none.
"""

import os
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from launchlint.frontend.clang import kinds
from launchlint.frontend.clang.libclang import Cursor, api
from launchlint.frontend.clang.parsing import Error, Parse, SourceFile
from launchlint.frontend.index.macros import use_end
from launchlint.frontend.index.sites import Sites
from launchlint.source.tokens import CONTINUATION, OPENERS, blank, group, statement_end, tokens

_BRANCHES = (kinds.IF, kinds.WHILE, kinds.SWITCH)
_NESTING = {*_BRANCHES, kinds.COMPOUND, kinds.FOR, kinds.DO, kinds.RANGE_FOR, kinds.CASE}
_NESTING |= {kinds.DEFAULT, kinds.LABEL, kinds.UNEXPOSED_STMT, kinds.TRY, kinds.CATCH}
_SIZED_AT_RUN_TIME = "variable-sized object may not be initialized"
_LITERALS = re.compile(r"[^;={]*((?:=\s*)?\{(?:[\s,.+-]|\d\w*+|false|NULL|nullptr)*\})")


class Edit(NamedTuple):
    name: str  # of the file, as clang knows it
    start: int
    end: int
    replacement: str
    message: str


class Repairs:
    def __init__(self, overrides: Mapping[str, bytes]) -> None:
        self._overrides = overrides
        self._originals: dict[str, str] = {}
        self._edits: dict[tuple[str, int], Edit] = {}
        self._appended: list[str] = []
        self._main = next(iter(overrides))

    def original(self, file: SourceFile) -> str:
        return self._originals.get(file.name) or file.text

    def end_of(self, error: Error) -> int:
        edit = self._edits.get((error.file.name, error.offset))
        return edit.end if edit else error.offset

    def errors(self, parse: Parse) -> list[Error]:
        found = []
        for edit in self._edits.values():
            handle = api.getFile(parse.unit, os.fsencode(edit.name))
            if handle and edit.message:
                location = api.getLocationForOffset(parse.unit, handle, edit.start)
                found.append(Error(location, parse.file(handle), edit.start, edit.message))
        return found

    def is_appended(self, error: Error) -> bool:
        if not self._appended or error.file.name != self._main:
            return False
        return error.offset > len(self._overrides[self._main])

    def applied(self) -> dict[str, bytes]:
        files = dict(self._overrides)
        for name, original in self._originals.items():
            data = bytearray(original, "latin-1")
            for edit in sorted(self._edits.values(), key=lambda edit: edit.end - edit.start):
                if edit.name == name:
                    spaces = blank(original[edit.start + len(edit.replacement) : edit.end])
                    if CONTINUATION.search(original, edit.start, edit.end):
                        spaces = spaces.replace(" \n", "\\\n")
                    data[edit.start : edit.end] = (edit.replacement + spaces).encode()
            files[name] = bytes(data)
        if self._appended:
            files[self._main] += "\n\n".join(["", *self._appended, ""]).encode("latin-1")
        return files

    def append(self, lines: list[str]) -> None:
        self._appended += lines

    def withdraw(self, lines: list[str]) -> None:
        self._appended = [line for line in self._appended if line not in lines]

    def plan(
        self, parse: Parse, sites: Sites, failed: Mapping[int, tuple[Cursor, list[Error]]]
    ) -> bool:
        """Looks at a finished lowering. True if there are new edits."""
        before = dict(self._edits)
        for pattern, errors in failed.values():
            self._mend_template(parse, pattern, errors)
        for file, anchor in sites.absent():
            if parse.errors:
                self._mend_launch(parse, file, anchor)
        for error in parse.errors:
            if error.message == _SIZED_AT_RUN_TIME:
                self._drop_literals(error.file, error.offset)
        return self._edits != before

    def _drop_literals(self, file: SourceFile, name: int) -> None:
        """GCC and nvcc accept `int a[n] = {0}`. Without its values, the array's are unknown."""
        if match := _LITERALS.match(file.code, name):
            self._replace(file, *match.span(1), "", "")

    def _replace(self, file: SourceFile, start: int, end: int, replacement: str, why: str) -> None:
        if file.library or "\n" in file.text[start : start + len(replacement)]:
            return
        known = self._edits.get((file.name, start))
        if end - start >= len(replacement) and (known is None or known.end < end):
            self._originals.setdefault(file.name, file.text)
            for inner in [
                key for key in self._edits if key[0] == file.name and start < key[1] < end
            ]:
                why = self._edits.pop(inner).message
            self._edits[file.name, start] = Edit(file.name, start, end, replacement, why)

    def _mend_launch(self, parse: Parse, file: SourceFile, anchor: int) -> None:
        """Puts a value that converts to any parameter in place of each argument with an error."""
        places = [(*parse.spelled(error.location), error.message) for error in parse.errors]
        places += [(error.file, error.offset, error.message) for error in parse.errors]
        for start, end, in_call in _launch_arguments(file.text, anchor):
            for place, offset, message in places:
                if place is file and start <= offset < end:
                    braces = in_call and end - start > 1 and parse.request.language != "c"
                    neutral = "{}" if braces else "0"
                    self._replace(file, start, end, neutral, message)

    def _mend_template(self, parse: Parse, pattern: Cursor, errors: list[Error]) -> None:
        """Empties each statement with an error, and each that uses what did not parse."""
        places = [(error.file, error.offset, error.message) for error in errors]
        places = [place for place in places if (place[0].name, place[1]) not in self._edits]
        cause = errors[0].message if errors else "it uses a declaration that did not parse"
        for child in pattern.descendants():
            named = child.referenced if child.kind in (kinds.NAME, kinds.TYPE_REF) else child
            if (
                named is not None
                and named.kind < kinds.TYPE_REF
                and api.isInvalidDeclaration(named)
            ):
                file, offset = parse.written(child.location)
                if file is not None:
                    places.append((file, offset, cause))
        body = next((child for child in pattern.children if child.kind == kinds.COMPOUND), None)
        for file, offset, message in places:
            if body is not None and (found := _smallest_part(parse, body, file, offset)):
                self._replace(file, *found, message)


def _launch_arguments(text: str, anchor: int) -> Iterator[tuple[int, int, bool]]:
    """The range of each argument of `<<<a, b>>>(c, d)` or `name(c, d)`, and if it is in `()`."""
    stream = tokens(text, anchor)
    in_call = next(stream)[1] != "<<<"
    if in_call and next(stream, (0, ""))[1] != "(":
        return
    start = end = angles = 0
    previous = ""
    for offset, token in stream:
        if (token == "," and not angles) or token in (">>>", ")", ";"):
            if start:
                yield start, end, in_call
            start = angles = 0
            if token == ">>>" and not in_call:
                in_call = next(stream, (0, ""))[1] == "("
            elif token != ",":
                return
            continue
        start, end = start or offset, offset + len(token)
        if token in OPENERS:
            inside = group(stream)
            end = inside[-1][0] + 1 if inside else end
        elif token == "<" and previous.isidentifier() and text[offset - 1] != " ":
            angles += 1
        elif token == ">" and angles:
            angles -= 1
        previous = token


def _smallest_part(
    parse: Parse, body: Cursor, file: SourceFile, offset: int
) -> tuple[int, int, str] | None:
    """The condition, initialiser or statement that holds `offset`, and what may replace it."""

    def extent(node: Cursor) -> tuple[int, int]:
        start, end = parse.written(node.start).offset, parse.written(node.end).offset
        return start, max(end, use_end(file.text, start)) if _is_macro(parse, node) else end

    def holds(node: Cursor) -> bool:
        start, end = extent(node)
        return parse.written(node.start).file is file and start <= offset < end

    if not holds(body) or _is_macro(parse, body):
        return None
    node, parent = body, body
    while not _is_macro(parse, node):
        if node.kind in _NESTING:
            inner = next(filter(holds, node.children), None)
        else:  # a statement: look only for a lambda's body
            blocks = (child for child in node.descendants() if child.kind == kinds.COMPOUND)
            inner = next((b for b in blocks if holds(b) and not _is_macro(parse, b)), None)
        if inner is None:
            break
        node, parent = inner, node
    if node.kind == kinds.COMPOUND and not _is_macro(parse, node):
        return None  # dropped when the template was parsed, so it does no more harm
    start, end = extent(node)
    if parent.kind in _BRANCHES:
        in_header = node is parent.children[0]
    elif parent.kind == kinds.DO:
        in_header = node is parent.children[-1]
    else:
        in_header = parent.kind == kinds.FOR and node is not parent.children[-1]
    if in_header and node.kind != kinds.DECLARATIONS:
        return start, end, "0"
    if node.kind == kinds.DECLARATIONS and len(node.children) == 1:
        variable = node.children[0]
        named = parse.written(variable.location).offset + len(variable.spelling)
        rest = file.code[named:end].lstrip()
        if offset > named and rest.startswith("=") and "auto" not in file.code[start:named].split():
            return end - len(rest[1:].lstrip()), end - 1, "{}"
    if file.code[end - 1] not in ";}" or node.kind in kinds.EXPRESSIONS:
        end = statement_end(file.text, end)
    return start, end, ";"


def _is_macro(parse: Parse, node: Cursor) -> bool:
    return parse.spelled(node.start) != parse.written(node.start)
