"""Patterns in gitignore syntax."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

from launchlint.source.files import Files
from launchlint.source.paths import inside, upwards


class Patterns:
    """The patterns of one file or option, which apply below one folder."""

    def __init__(self, folder: str, lines: Iterable[str]) -> None:
        self._folder = folder
        self._lines = [line for line in lines if line.strip() and not line.startswith("#")]
        self._rules: list[tuple[re.Pattern[str], bool]] | None = None

    def ignores(self, path: str, is_folder: bool) -> bool | None:
        """What the last matching pattern says; None if none matches."""
        if not self._lines or path == self._folder or not inside(path, self._folder):
            return None
        relative = path[len(self._folder) :].replace(os.sep, "/").lstrip("/")
        as_folder = relative + "/" if is_folder else relative
        for pattern, ignored in self._compiled():
            if pattern.search(as_folder) and _about_itself(pattern, relative, as_folder):
                return ignored
        return None

    def ignores_with_parents(self, path: str, is_folder: bool) -> bool:
        if not self._lines:
            return False
        parents = upwards(os.path.dirname(path), self._folder)
        return bool(self.ignores(path, is_folder)) or any(self.ignores(p, True) for p in parents)

    def _compiled(self) -> list[tuple[re.Pattern[str], bool]]:
        if self._rules is None:
            from pathspec import GitIgnoreSpec

            self._rules = []
            for line in reversed(self._lines):
                with suppress(ValueError, re.error):  # git, too, passes over a malformed pattern
                    for pattern in GitIgnoreSpec.from_lines([line]).patterns:
                        if pattern.regex is not None:
                            self._rules.append((pattern.regex, bool(pattern.include)))
        return self._rules


def _about_itself(pattern: re.Pattern[str], name: str, as_folder: str) -> bool:
    """False if the pattern matches only a parent folder, which has been judged by itself.

    pathspec marks with a named group the slash that ends a matching folder's name.
    """
    return any(not match.lastgroup for match in pattern.finditer(name)) or any(
        match.lastgroup and match.end() == len(as_folder) for match in pattern.finditer(as_folder)
    )


def read_patterns(folder: str, path: str) -> tuple[Patterns, ...]:
    return (Patterns(folder, Files().text(path).split("\n")),)


def is_ignored(stack: Sequence[Patterns], path: str, is_folder: bool) -> bool:
    """The innermost .gitignore that has an opinion decides."""
    for patterns in reversed(stack):
        verdict = patterns.ignores(path, is_folder)
        if verdict is not None:
            return verdict
    return False
