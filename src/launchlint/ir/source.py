"""Places in source files, and text that remembers where it was written."""

from __future__ import annotations

from bisect import bisect_right
from typing import NamedTuple


class Span(NamedTuple):
    """Lines and columns count from 1; columns count characters. The end is exclusive."""

    path: str  # absolute
    line: int
    column: int = 1
    end_line: int = 0  # 0: only the start is known
    end_column: int = 0


class Origin(NamedTuple):
    """From `offset` on, a text was written at this place."""

    offset: int
    path: str
    line: int
    column: int
    verbatim: bool  # a newline in the text is a new line in the file (files, raw strings)


class Text(NamedTuple):
    """A string of the analysed program, with its source map."""

    value: str
    origins: tuple[Origin, ...] = ()

    def then(self, other: Text) -> Text:
        shift = len(self.value)
        moved = tuple(origin._replace(offset=origin.offset + shift) for origin in other.origins)
        return Text(self.value + other.value, self.origins + moved)

    def place(self, offset: int) -> Span | None:
        """Where the character at `offset` was written."""
        position = bisect_right(self.origins, offset, key=lambda origin: origin.offset)
        if position == 0:
            return None
        origin = self.origins[position - 1]
        newline = self.value.rfind("\n", origin.offset, offset) if origin.verbatim else -1
        if newline < 0:
            return Span(origin.path, origin.line, origin.column + offset - origin.offset)
        lines = self.value.count("\n", origin.offset, offset)
        return Span(origin.path, origin.line + lines, offset - newline)
