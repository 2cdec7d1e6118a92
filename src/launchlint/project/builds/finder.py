"""Which build file compiles a source, and every way in which it may."""

from __future__ import annotations

import os
import re
from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from launchlint.project.builds.evaluation import (
    SOME_MACRO,
    BuildFiles,
    Compilation,
    Compilations,
    Evaluation,
    Refused,
    TooLong,
)
from launchlint.project.discovery import Tree
from launchlint.project.flags import Command, Word, command_of, macro_name, read_flags
from launchlint.source.files import Files
from launchlint.source.paths import kind_of, upwards

MAX_PASSES = 48  # over one build, for one source
MAX_SEARCH_PASSES = 12  # for a source that the usual build leaves out
_CMAKE, _SETUP, _MAKE = "CMakeLists.txt", "setup.py", ("GNUmakefile", "makefile", "Makefile")
_FORCED_INCLUDE = re.compile(r"\S.*-include\b")  # at the start of a line it is make's directive
_DEFINING_LINE = re.compile(r"(?i)^.*(?:-D|defin).*", re.MULTILINE)
_COMMENT_LINE = re.compile(r"^[ \t]*#(?!\s*(?:cmake)?define\b).*", re.MULTILINE)
_NAME = re.compile(r"(?:-D)?([A-Za-z_]\w*)")

Flipped = frozenset[str]


class Way(NamedTuple):
    command: Command = Command()
    conditions: tuple[str, ...] = ()  # that differ from the usual build, in words


class Ways(NamedTuple):
    found: tuple[Way, ...] = (Way(),)  # the usual one first
    undecided: tuple[str, ...] = ()  # macros that the ways which were not tried may define
    files: tuple[str, ...] = ()  # that all this was read from


class _Pass(NamedTuple):
    evaluation: Evaluation
    compilations: Compilations | None  # None if the build stops


class Builds:
    def __init__(self, tree: Tree, files: Files, is_gpu_code: Callable[[str], bool]) -> None:
        self._is_gpu_code = is_gpu_code
        self._files = BuildFiles(tree, files)
        self._in_folder: dict[str, list[str]] = {}
        for name in (*_MAKE, _CMAKE, _SETUP):
            for path in tree.by_name.get(name, ()):
                self._in_folder.setdefault(os.path.dirname(path), []).append(path)
        self._passes: dict[tuple[str, str, Flipped], _Pass] = {}
        self._ways: dict[tuple[str, str, Flipped], list[Way]] = {}
        self._usual: dict[str, tuple[str, Flipped] | None] = {}
        self._abandoned: set[str] = set()
        self._forcing: dict[str, bool] = {}
        self._with_nameless_macro: set[tuple[str, str]] = set()  # sources, each with its build

    def usual(self, source: str) -> Command:
        build = self._build_of(source)
        return self._ways_in(source, *build)[0].command if build else Command()

    def ways(self, source: str, essence: Callable[[Command], object]) -> Ways:
        """One way for each essence that the open conditions and the targets lead to."""
        build = self._build_of(source)
        if build is None:
            abandoned = self._abandoned.intersection(self.candidates(source))
            return Ways(undecided=self._macros_in(abandoned), files=tuple(self.candidates(source)))
        found = {essence(way.command): way for way in self._ways_in(source, *build)[:1]}

        def is_new(flipped: Flipped) -> bool:
            known = len(found)
            for way in self._ways_in(source, build[0], flipped):
                found.setdefault(essence(way.command), way)
            return len(found) > known

        tried = list(self._explore(source, build[0], build[1], is_new))
        read = {
            path for each in tried for path in self._pass(source, build[0], each).evaluation.read
        }
        cut = len(tried) == MAX_PASSES or build[0] in self._abandoned
        undecided = set(self._macros_in(read) if cut else ())
        if (source, build[0]) in self._with_nameless_macro:
            named = {macro_name(each) for way in found.values() for each in way.command.defines}
            words = _NAME.findall(" ".join(map(self._code, read)))
            undecided |= set(words) - named
        return Ways(
            tuple(found.values()),
            tuple(sorted(undecided)),
            tuple(sorted(read.union(self.candidates(source)))),
        )

    def _code(self, path: str) -> str:
        return _COMMENT_LINE.sub("", self._files.text(path))

    def _macros_in(self, paths: set[str]) -> tuple[str, ...]:
        lines = (line for path in paths for line in _DEFINING_LINE.findall(self._code(path)))
        return tuple(sorted(set(_NAME.findall(" ".join(lines)))))

    def _build_of(self, source: str) -> tuple[str, Flipped] | None:
        """The nearest build that compiles it, with the fewest unusual conditions."""
        if source not in self._usual:
            compiling = (each for each in self._attempts(source) if self._ways_in(source, *each))
            self._usual[source] = next(compiling, None)
        return self._usual[source]

    def _attempts(self, source: str) -> Iterator[tuple[str, Flipped]]:
        stem = os.path.splitext(os.path.basename(source))[0]
        paths = list(self.candidates(source))
        named = any(stem in text or "*" in text for text in map(self._files.text, paths))
        for path in paths:
            refused = self._pass(source, path, frozenset()).compilations is None
            most = MAX_SEARCH_PASSES if refused or (named and self._is_gpu_code(source)) else 1
            flips = self._explore(source, path, frozenset(), lambda _: False)
            yield from ((path, flipped) for flipped in islice(flips, most))

    def may_force_includes(self, source: str) -> bool:
        return any(map(self._forces_includes, self.candidates(source)))

    def _forces_includes(self, path: str) -> bool:
        if path not in self._forcing:
            text = self._files.text(path)
            self._forcing[path] = "-include" in text and bool(_FORCED_INCLUDE.search(text))
        return self._forcing[path]

    def candidates(self, source: str) -> Iterator[str]:
        if kind_of(source) not in ("cuda", "c", "c++"):
            return
        folders = upwards(os.path.dirname(source), self._files.root)
        paths = [path for folder in folders for path in self._in_folder.get(folder, ())]
        # A CMakeLists.txt gets its settings from those above it, so the topmost is tried first.
        lists = [path for path in paths if path.endswith(_CMAKE)]
        for path in paths:
            if path not in lists:
                yield path
            elif path == lists[0]:
                yield from reversed(lists)

    def _explore(
        self, source: str, path: str, start: Flipped, matters: Callable[[Flipped], bool]
    ) -> Iterator[Flipped]:
        """Flips each condition, and goes on from a flip only if it matters or reveals others."""
        pending: deque[tuple[Flipped, set[str]]] = deque([(start, set())])
        queued = {start}
        for _ in range(MAX_PASSES):
            if not pending:
                return
            flipped, known = pending.popleft()
            yield flipped
            met = self._pass(source, path, flipped).evaluation.conditions
            known = set() if matters(flipped) else known
            for other in (flipped ^ {each} for each in reversed(met) if each not in known):
                if other not in queued and path not in self._abandoned:
                    queued.add(other)
                    pending.append((other, set(met)))

    def _ways_in(self, source: str, path: str, flipped: Flipped) -> list[Way]:
        if (source, path, flipped) not in self._ways:
            evaluation, compilations = self._pass(source, path, flipped)
            try:
                found = compilations(source) if compilations else []
                commands = [self._command(each, evaluation) for each in dict.fromkeys(found)]
                if any(word.startswith(SOME_MACRO) for each in found for word in each.words):
                    self._with_nameless_macro.add((source, path))
            except (Refused, ValueError):  # quotes that do not close would stop the build too
                commands = []
            except (TooLong, RecursionError):
                self._abandoned.add(path)
                commands = []
            conditions = tuple(words for c, words in evaluation.conditions.items() if c in flipped)
            self._ways[source, path, flipped] = [Way(command, conditions) for command in commands]
        return self._ways[source, path, flipped]

    def _command(self, compilation: Compilation, evaluation: Evaluation) -> Command:
        words, folder, nvcc = compilation
        command = command_of(read_flags(map(Word, words), folder, nvcc, self._files.text))
        origins = ((macro_name(d), evaluation.origin(macro_name(d), d)) for d in command.defines)
        return command._replace(origins=tuple(origins))

    def _pass(self, source: str, path: str, flipped: Flipped) -> _Pass:
        towards = os.path.dirname(source) if path.endswith(_CMAKE) else ""
        if (path, towards, flipped) not in self._passes:
            evaluation, compilations = Evaluation(self._files, flipped), None
            try:
                compilations = _read(path, evaluation, towards)
            except (Refused, ValueError):
                pass
            except (TooLong, RecursionError):
                self._abandoned.add(path)
            self._passes[path, towards, flipped] = _Pass(evaluation, compilations)
        return self._passes[path, towards, flipped]


def _read(path: str, evaluation: Evaluation, towards: str) -> Compilations:
    """A run pays for a parser only if it meets that kind of build."""
    if path.endswith(_CMAKE):
        from launchlint.project.builds import cmake

        return cmake.read(path, evaluation, towards)
    if path.endswith(_SETUP):
        from launchlint.project.builds import setup_script

        return setup_script.read(path, evaluation)
    from launchlint.project.builds import make_goals

    return make_goals.read(path, evaluation)
