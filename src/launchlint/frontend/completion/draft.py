"""A file's text as it is edited, which remembers where each character was written."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from launchlint.ir.source import Origin, Text
from launchlint.source.tokens import (
    CONTINUATION,
    DIRECTIVE,
    OPENERS,
    blank,
    blank_keeping_continuations,
    tokens,
)

_TOKEN_JOINS = re.compile(r"\.{2,}|[-+*/%&|^!=<>]=|\+\+|--|&&|\|\|")
_JOINING = frozenset(".-+*/%&|^!=<>")
_CLOSER_OF = {"(": ")", "[": "]", "{": "}"}


class Token(NamedTuple):
    start: int
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Change(NamedTuple):
    start: int
    end: int
    text: str  # padded with spaces if it is shorter, so that lines and columns stay


class Tokens:
    """Indexed by position. Beyond either end there are empty tokens."""

    def __init__(self, text: str) -> None:
        self.all: list[Token] = []
        end = 0
        for start, token in tokens(text):
            if start >= end:
                joined = _TOKEN_JOINS.match(text, start) if token in _JOINING else None
                token = joined[0] if joined else token
                self.all.append(Token(start, token))
                end = start + len(token)
        self.source = text
        self._nowhere = Token(len(text), "")

    def __getitem__(self, position: int) -> Token:
        return self.all[position] if 0 <= position < len(self.all) else self._nowhere

    def text(self, position: int) -> str:
        return self[position].text

    @cached_property
    def positions(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for position, token in enumerate(self.all):
            found.setdefault(token.text, []).append(position)
        return found

    def ends_line(self, position: int) -> bool:
        return "\n" in self.source[self[position].end : self[position + 1].start]

    def at(self, offset: int) -> int:
        """The first token from this offset on."""
        return bisect_left(self.all, (offset,))

    def closer(self, opener: int) -> int:
        depth = 0
        for position in range(opener, len(self.all)):
            text = self.all[position].text
            depth += (text in OPENERS) - (text in _CLOSER_OF.values())
            if depth == 0:
                return position
        return len(self.all)

    def enclosing(self, position: int) -> tuple[int, int]:
        """The bracket or `<<<` that is open there, or -1; and the commas since."""
        depth = commas = 0
        for earlier in range(position - 1, -1, -1):
            text = self.all[earlier].text
            depth += (text in _CLOSER_OF.values()) - (text in OPENERS)
            if depth < 0 or (depth == 0 and text == "<<<"):
                return earlier, commas
            if depth == 0 and text == ";":
                break
            commas += depth == 0 and text == ","
        return -1, 0

    def depth(self, position: int) -> int:
        return sum((token.text == "{") - (token.text == "}") for token in self.all[:position])

    def after_template_arguments(self, position: int) -> int:
        """The position after `<...>`, if that starts here and is no comparison."""
        depth, at = 0, position
        while self.text(position) == "<" and self.text(at) not in ("", ";", "{", ")", "&&", "||"):
            text = self.text(at)
            depth += (text == "<") - (len(text) if text in (">", ">>>") else 0)
            at = self.closer(at) + 1 if text in OPENERS else at + 1
            if depth <= 0:
                return at if depth == 0 else position
        return position


class Draft:
    """`text` has one character for each byte, as clang's offsets do."""

    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        self.text = self._original = data.decode("latin-1")
        self._written_at: list[int] | None = None  # None while nothing has moved
        self._tokens: Tokens | None = None

    @property
    def tokens(self) -> Tokens:
        if self._tokens is None or self._tokens.source != self.text:
            self._tokens = Tokens(self.text)
        return self._tokens

    def without_directives(self) -> Tokens:
        return Tokens(DIRECTIVE.sub(lambda line: blank(line[0]), self.text))

    def change(self, changes: Iterable[Change]) -> bool:
        """Of changes that overlap, the later one in the text is made."""
        limit, before = len(self.text), self.text
        for start, end, text in sorted(set(changes), reverse=True):
            if end > limit:
                continue
            limit, old = start, self.text[start:end]
            continued = CONTINUATION.search(old)
            room = len(old[: continued.start() if continued else None].partition("\n")[0])
            kept = blank_keeping_continuations(old[len(text[:room]) :])
            if len(text) > room:
                self._places()[start:start] = [self._places()[start]] * (len(text) - room)
            self.text = self.text[:start] + text + kept + self.text[end:]
        return self.text != before

    def append_copy(self, head: str, copy: str, tail: str, first: int) -> None:
        """Adds `copy`, an edited copy of the text, between lines that count as at `first`."""
        places = self._places()
        places[-1:] = [*[places[first]] * len(head), *places, *places[-1:] * len(tail)]
        self.text += head + copy + tail

    def written_as(self, start: int, end: int) -> str:
        """What stood there before any edit."""
        places = self._written_at
        return self._original[places[start] : places[end]] if places else self._original[start:end]

    def _places(self) -> list[int]:
        if self._written_at is None:
            self._written_at = list(range(len(self.text) + 1))
        return self._written_at

    def source_map(self) -> Text | None:
        if self._written_at is None:
            return None
        starts = [0, *(match.end() for match in re.finditer("\n", self._original))]
        origins, index, previous = [], 0, -2
        for character, place in zip(self.text, self._written_at, strict=False):
            if place != previous + 1 or self._original[place - 1] == "\n":
                line = bisect_left(starts, place + 1)
                column = len(_decoded(self._original[starts[line - 1] : place])) + 1
                origins.append(Origin(index, self.path, line, column, False))
            previous = place
            index += not "\x80" <= character < "\xc0"
        return Text(_decoded(self.text), tuple(origins))


def _decoded(text: str) -> str:
    return text.encode("latin-1").decode("utf-8", "replace")
