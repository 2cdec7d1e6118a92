"""The project's declarations outside functions."""

from __future__ import annotations

from collections.abc import Iterator

from launchlint.frontend.clang import kinds
from launchlint.frontend.clang.libclang import Cursor, api, lazy
from launchlint.frontend.clang.parsing import Parse, SourceFile

_CONTAINERS = kinds.RECORDS | {kinds.NAMESPACE, kinds.LINKAGE, kinds.FRIEND, kinds.ENUM}


class TopLevel:
    def __init__(self, parse: Parse) -> None:
        self.parse = parse

    @lazy
    def declarations(self) -> list[Cursor]:
        """In the order of the text, with the members of namespaces and plain classes."""
        found = []
        in_system_header, location = api.Location_isInSystemHeader, api.getCursorLocation
        pending = self.parse.outermost[::-1]
        while pending:
            cursor = pending.pop()
            if in_system_header(location(cursor)) and self.parse.in_library(cursor):
                continue
            found.append(cursor)
            if cursor.kind in _CONTAINERS:
                pending += cursor.children[::-1]
        return found

    def of_kind(self, wanted: frozenset[int]) -> Iterator[Cursor]:
        return (cursor for cursor in self.declarations if cursor.kind in wanted)

    @lazy
    def values(self) -> dict[str, list[Cursor]]:
        """Variables and enumerators by their unqualified name."""
        found: dict[str, list[Cursor]] = {}
        for cursor in self.of_kind(frozenset({kinds.VARIABLE, kinds.ENUMERATOR})):
            found.setdefault(cursor.spelling, []).append(cursor)
        return found

    def range_of(self, cursor: Cursor) -> tuple[SourceFile | None, int, int]:
        file, start = self.parse.expanded(cursor.start)
        return file, start, self.parse.written(cursor.end).offset

    @lazy
    def _bodies(self) -> list[tuple[SourceFile | None, int, int, Cursor]]:
        holders = self.of_kind(kinds.FUNCTIONS | kinds.TEMPLATES)
        return [(*self.range_of(cursor), cursor) for cursor in holders]

    def enclosing(self, file: SourceFile, offset: int) -> Cursor | None:
        """The function or template whose text holds `offset`."""
        for body_file, start, end, cursor in self._bodies:
            if body_file is file and start <= offset < end:
                return cursor
        return None


def is_template(cursor: Cursor) -> bool:
    """A template, or a member of one that is defined outside its class."""
    scope: Cursor | None = cursor
    while scope is not None and scope.kind not in kinds.TEMPLATES:
        scope = scope.parent
    return scope is not None
