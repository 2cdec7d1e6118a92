"""What the readers of build files share: the files, a budget, and conditions that stay open."""

from __future__ import annotations

import os
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from launchlint.project.discovery import Tree
from launchlint.project.flags import UNKNOWN
from launchlint.source.files import Files
from launchlint.source.paths import inside, relative

T = TypeVar("T")

MAX_STEPS = 300_000
SOME_MACRO = "-D" + UNKNOWN  # a definition whose very name could not be evaluated
_CHARACTERS_PER_STEP = 200
_WILDCARD = re.compile(r"[*?\[]")
# Whatever a project's default is, it is the build with GPU code that is being checked.
GPU_SWITCH = re.compile(r"(?i)(?:\w+_)?(?:CUDA|CUDAToolkit|GPU|OPENCL)(?:_FOUND|_ENABLED?)?")


class Compilation(NamedTuple):
    """One way in which a build compiles a source file."""

    words: tuple[str, ...]
    folder: str
    nvcc: bool = False


Compilations = Callable[[str], list[Compilation]]  # of a source file, by its absolute path


class Refused(Exception):
    """The build stops with an error of its own."""


class TooLong(Exception):
    pass


class BuildFiles:
    def __init__(self, tree: Tree, files: Files) -> None:
        self.root = tree.root
        self.files = files
        self._tree = tree
        self._texts: dict[str, str] = {}
        self._parsed: dict[str, Any] = {}

    def parsed(self, path: str, parse: Callable[[str], T]) -> T:
        if path not in self._parsed:
            self._parsed[path] = parse(self.text(path))
        result: T = self._parsed[path]
        return result

    def text(self, path: str) -> str:
        if path not in self._texts:
            self._texts[path] = "" if UNKNOWN in path or "\0" in path else self.files.text(path)
        return self._texts[path]

    def matching(self, pattern: str, deep: bool = False) -> list[str] | None:
        """The project's files and folders; None if the answer depends on the machine."""
        pattern = os.path.normpath(pattern)
        fixed = _WILDCARD.split(pattern[len(self.root) :])[0]
        if UNKNOWN in pattern or "\0" in pattern or not inside(pattern, self.root):
            return None
        if self.root + fixed == pattern:
            return [pattern] if self.files.on_disk(pattern) else []
        start = self.root + fixed
        first, last = (bisect_left(self._paths, start + end) for end in ("", "\U0010ffff"))
        wanted = pattern[len(start) :].replace("**" + os.sep, "*")
        return [
            path
            for path in self._paths[first:last]
            if (deep or path.count(os.sep) == pattern.count(os.sep))
            and fnmatchcase(path[len(start) :], wanted)
        ]

    @cached_property
    def _paths(self) -> list[str]:
        files = {path for paths in self._tree.by_name.values() for path in paths}
        return sorted(files.union(map(os.path.dirname, files)))


class Evaluation:
    """One pass over a build. It takes the usual side of each open condition, except the flipped."""

    def __init__(self, files: BuildFiles, flipped: Iterable[str] = ()) -> None:
        self.files = files
        self.conditions: dict[str, str] = {}  # each that was open, and the side taken, in words
        self.read: set[str] = set()
        self._flipped = frozenset(flipped)
        self._statements: list[tuple[str, str, int]] = []
        self._place = ("", 0)
        self._steps = 0
        self._origins: dict[str, str] = {}

    def at(self, text: str, path: str, line: int) -> None:
        """Called for each statement that is carried out."""
        self._place = path, line
        self._statements.append((text, path, line))
        self.read.add(path)
        self.charge(text)

    def charge(self, text: str = "", steps: int = 1) -> str:
        self._steps += steps + len(text) // _CHARACTERS_PER_STEP
        if self._steps > MAX_STEPS:
            raise TooLong
        return text

    def decide(self, condition: str, usual: bool) -> bool:
        condition = " ".join(condition.split())
        holds = usual != (condition in self._flipped)
        if condition not in self.conditions:
            side = "holds" if holds else "does not hold"
            self.conditions[condition] = f"`{condition}` ({self._shown(*self._place)}) {side}"
        return holds

    def origin(self, name: str, define: str) -> str:
        if define not in self._origins:
            self._origins[define] = self._last_mention(name, define)
        return self._origins[define]

    def _last_mention(self, name: str, define: str) -> str:
        statements = [each for each in reversed(self._statements) if name in each[0]]
        for wanted in (re.escape(define), re.escape(name) + "=", re.escape(name)):
            pattern = re.compile(rf"(?:-D|(?<![\w$({{])|(?<=[^$]\()){wanted}(?!(?<=\w)\w)")
            for text, path, line in statements:
                if found := pattern.search(text):
                    return self._shown(path, line + text.count("\n", 0, found.start()))
        return self._shown(*self._statements[0][1:]).rpartition(":")[0]

    def _shown(self, path: str, line: int) -> str:
        return f"{relative(path, self.files.root)}:{line}"


def absolute(folder: str, path: str) -> str:
    return path if path.startswith(UNKNOWN) else os.path.normpath(os.path.join(folder, path))
