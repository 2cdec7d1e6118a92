"""What follows from a file's text alone. Many parses read the same headers, and share this."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, TypeVar

from launchlint.frontend.clang.libclang import lazy
from launchlint.source.tokens import DIRECTIVE, blank, blank_comments_and_strings

T = TypeVar("T")
_MOST_KEPT = 4 * 2**20  # characters
_KEPT: dict[str, Contents] = {}  # the most recently used last


class Contents:
    def __init__(self, text: str) -> None:
        self.text = text
        self._found: dict[Callable[[Contents], Any], Any] = {}

    @lazy
    def code(self) -> str:
        return blank_comments_and_strings(self.text)

    @lazy
    def line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def without_directives(self) -> str:
        return DIRECTIVE.sub(lambda line: blank(line[0]), self.code)

    def scanned(self, scan: Callable[[Contents], T]) -> T:
        """What `scan` gives, which the caller must not change."""
        if scan not in self._found:
            self._found[scan] = scan(self)
        found: T = self._found[scan]
        return found


def contents_of(text: str) -> Contents:
    found = _KEPT.pop(text, None)
    if found is None:
        found = Contents(text)
        excess = len(text) + sum(map(len, _KEPT)) - _MOST_KEPT
        while _KEPT and excess > 0:
            excess -= len(_KEPT.pop(next(iter(_KEPT))).text)
    _KEPT[found.text] = found
    return found
