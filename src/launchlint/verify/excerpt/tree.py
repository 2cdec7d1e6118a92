"""The parse that an excerpt is cut from, as nodes that know their place in the user's files."""

from __future__ import annotations

from collections.abc import Iterator

from launchlint.frontend.clang import inputs, kinds
from launchlint.frontend.clang.libclang import Cursor, Handle, api, lazy
from launchlint.frontend.clang.parsing import Parse, SourceFile
from launchlint.frontend.clang.request import ParseRequest
from launchlint.source.files import Files
from launchlint.verify.excerpt.request import Request


def parse_unit(request: Request) -> Parse:
    """The device side of the request's unit."""
    unit = ParseRequest(request.unit, "cuda", request.include_paths, request.defines)
    return Parse(unit, inputs.overrides(unit, Files()), True)


class Node:
    """A cursor. If a macro made it, its place is that macro's use."""

    def __init__(self, parse: Parse, cursor: Cursor) -> None:
        self._parse = parse
        self.cursor = cursor
        self.kind: int = cursor.kind
        file = parse.expanded(cursor.location).file
        self.path = file.path if file else ""
        self.library = file is None or file.library

    @property
    def name(self) -> str:
        return self.cursor.spelling

    @lazy
    def start(self) -> int:
        return self._parse.expanded(self.cursor.start).offset

    @lazy
    def end(self) -> int:
        return self._parse.expanded(self.cursor.end).offset

    @lazy
    def children(self) -> list[Node]:
        return [Node(self._parse, child) for child in self.cursor.children]

    def descendants(self) -> Iterator[Node]:
        return (Node(self._parse, cursor) for cursor in self.cursor.descendants())

    @property
    def parent(self) -> Node:
        return Node(self._parse, self.cursor.parent or self._parse.root)

    @property
    def type(self) -> str:
        return self.cursor.type.canonical.spelling

    @property
    def layout(self) -> tuple[int, int]:
        """Size and alignment; negative if they depend on a template's arguments."""
        return api.Type_getSizeOf(self.cursor.type), api.Type_getAlignOf(self.cursor.type)

    @property
    def is_constant(self) -> bool:
        """A const variable whose value the compiler knows, which device code may therefore use."""
        const = self.kind == kinds.VARIABLE and api.isConstQualifiedType(self.cursor.type.canonical)
        return bool(const) and self.cursor.evaluate() is not None

    @property
    def included(self) -> SourceFile | None:
        """The file of an #include, if it was found."""
        api.getIncludedFile.restype = Handle
        handle = api.getIncludedFile(self.cursor)
        return self._parse.file(handle) if handle else None
