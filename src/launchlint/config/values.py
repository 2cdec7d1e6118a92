"""Typed values out of a TOML table, with errors that name the file and the line."""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import NamedTuple, TypeVar

from launchlint.config.errors import UsageError
from launchlint.source.paths import relative

Choice = TypeVar("Choice", bound=str)
_COMMENT_LINE = re.compile(r"^[ \t]*#.*", re.MULTILINE)


def unknown(kind: str, name: str, known: Collection[str]) -> str:
    """Says that `name` is no `kind`, and which one may have been meant."""
    from difflib import get_close_matches

    close = get_close_matches(name.lower().replace("_", "-"), known, n=1)
    advice = f"did you mean `{close[0]}`?" if close else f"choose from {', '.join(known)}"
    return f"unknown {kind} `{name}`; {advice}"


class Table(NamedTuple):
    values: dict[str, object]
    path: str
    source: str
    start: int = 0  # where the table begins in `source`

    def offset_of(self, *words: str) -> int:
        """tomllib keeps no positions, so each word is looked for after the one before it."""
        text = _COMMENT_LINE.sub(lambda comment: " " * len(comment[0]), self.source)
        offset = self.start
        for word in words:
            found = re.compile(rf"(?<![\w-]){re.escape(word)}(?![\w-])").search(text, offset)
            offset = found.start() if found else offset
        return offset

    def error(self, message: str, *words: str) -> UsageError:
        line = self.source.count("\n", 0, self.offset_of(*words)) + 1
        return UsageError(f"{relative(self.path)}:{line}: {message}")

    def allow_only(self, keys: Collection[str]) -> None:
        for key in self.values:
            if key not in keys:
                raise self.error(unknown("key", key, keys), key)

    def text(self, key: str) -> str | None:
        value = self.values.get(key)
        if value is not None and not isinstance(value, str):
            raise self.error(f"`{key}` must be a string", key)
        return value

    def choice(self, key: str, choices: Collection[Choice], kind: str = "") -> Choice | None:
        value = self.text(key)
        for choice in choices:
            if choice == value:
                return choice
        if value is not None:
            raise self.error(unknown(kind or key, value, choices), key)
        return None

    def flag(self, key: str) -> bool:
        value = self.values.get(key, False)
        if not isinstance(value, bool):
            raise self.error(f"`{key}` must be true or false", key)
        return value

    def positive(self, key: str) -> int:
        value = self.values.get(key)
        if not isinstance(value, int) or isinstance(value, bool) or value <= 0:
            raise self.error(f"`{key}` must be a positive integer", key)
        return value

    def strings(self, key: str) -> tuple[str, ...]:
        value = self.values.get(key, [])
        if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
            raise self.error(f'`{key}` must be a list of strings, such as ["a", "b"]', key)
        return tuple(value)

    def table(self, key: str) -> Table:
        value = self.values.get(key, {})
        if not isinstance(value, dict):
            raise self.error(f"`{key}` must be a table", key)
        return self._replace(values=value, start=self.offset_of(key))

    def tables(self, key: str) -> list[Table]:
        values = self.values.get(key, [])
        if not isinstance(values, list) or not all(isinstance(item, dict) for item in values):
            raise self.error(f"`{key}` must be a list of tables, each headed [[{key}]]", key)
        header = re.compile(rf"^[ \t]*\[\[(?:.*\.)?\s*{key}\s*\]\]", re.MULTILINE)
        starts = [found.start() for found in header.finditer(self.source, self.start)]
        if len(starts) != len(values):  # inline tables
            first = self.offset_of(key)
            braces = re.compile("{").finditer(self.source, first)
            starts = [*(brace.start() for brace in braces), *[first] * len(values)]
        return [
            self._replace(values=value, start=start)
            for value, start in zip(values, starts, strict=False)
        ]
