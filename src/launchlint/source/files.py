"""The text of users' files."""

from __future__ import annotations

from launchlint.ir.source import Span
from launchlint.source.decoding import read_source


class Sources:
    """Reads each file once. A file that cannot be read is empty."""

    def __init__(self) -> None:
        self._lines: dict[str, list[str]] = {}

    def lines(self, path: str) -> list[str]:
        if path not in self._lines:
            try:
                self._lines[path] = read_source(path).split("\n")
            except OSError:
                self._lines[path] = []
        return self._lines[path]

    def line(self, span: Span) -> str:
        lines = self.lines(span.path)
        return lines[span.line - 1] if 0 < span.line <= len(lines) else ""
