"""Follows a Makefile's goals down to the commands that compile each source."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterator
from itertools import groupby

from launchlint.project.builds.evaluation import Compilation, Compilations, Evaluation, absolute
from launchlint.project.builds.make import Makefile, Rule
from launchlint.project.builds.make_syntax import Line, Statement, joined
from launchlint.project.builds.make_variables import stem_of
from launchlint.project.flags import UNKNOWN, is_nvcc
from launchlint.source.paths import kind_of, upwards

NAMES = ("GNUmakefile", "makefile", "Makefile")

_COMPILER = re.compile(rf"(?:nvcc|cc|CC|\+\+|cxx|clang|icp?[cx]|nvc)(?:-[\d.]+|\.exe)?$|{UNKNOWN}$")
_ONLY_PREPROCESSES = frozenset({"-M", "-MM", "-E"})
_SHELL_EXPANSION = re.compile(r"`[^`]*`|\$\([^)]*\)|\$\{[^}]*\}|\$\w+")
_HANDS_DOWN = re.compile(r"^\s*export\b|(?:make|MAKE[)}]).* \w+=", re.MULTILINE)
_BUILT_IN_RULES = [
    (target, Rule((f"%.{suffix}",), [(Line(0, f"{command} $(CPPFLAGS) $<"), "")]))
    for target in ("%.o", "%")
    for suffix, command in (
        ("c", "$(CC) $(CFLAGS)"),
        ("cc", "$(CXX) $(CXXFLAGS)"),
        ("cpp", "$(CXX) $(CXXFLAGS)"),
    )
]


def read(path: str, evaluation: Evaluation) -> Compilations:
    return _goals_of(path, evaluation).compilations


def _goals_of(path: str, evaluation: Evaluation) -> _Goals:
    """With the variables that the Makefile above it hands down."""
    folder, files = os.path.dirname(path), evaluation.files
    above = (os.path.join(f, n) for f in list(upwards(folder, files.root))[1:] for n in NAMES)
    parent = next(filter(files.files.is_file, above), None)
    evaluation.read.update([parent] if parent else [])
    if parent is None or not _HANDS_DOWN.search(files.text(parent)):
        return _Goals(Makefile(path, evaluation, {}, {}))
    outer = _goals_of(parent, evaluation)
    arguments = outer.arguments.get(folder, outer.arguments.get(UNKNOWN, {}))
    return _Goals(Makefile(path, evaluation, outer.makefile.exports(), arguments))


class _Goals:
    def __init__(self, makefile: Makefile) -> None:
        self.makefile = makefile
        self.arguments: dict[str, dict[str, str]] = {}  # of the first `make` in each other folder
        self._found: dict[str, list[Compilation]] = {}
        self._made: set[tuple[str, tuple[Statement, ...]]] = set()
        rules = makefile.rules
        self._patterns = [(t, r) for t in rules if "%" in t for r in rules[t] if r.recipe]
        self._patterns += _BUILT_IN_RULES
        targets = [t for t in rules if "%" not in t and not re.fullmatch(r"\.[A-Z_]+", t)]
        needed = {name for t in targets for rule in rules[t] for name in rule.prerequisites}
        for target in [*targets[:1], *(target for target in targets if target not in needed)]:
            self._make(target, ())

    def compilations(self, source: str) -> list[Compilation]:
        if source not in self._found:  # no goal names it, but `make NAME` would build it
            name = os.path.relpath(source, self.makefile.folder)
            for target, rule in self._patterns[: -len(_BUILT_IN_RULES)]:
                stem = stem_of(rule.prerequisites[0], name) if rule.prerequisites else None
                if stem and os.sep not in stem:
                    self._make(target.replace("%", stem), ())
        return self._found.get(source, [])

    def _make(self, target: str, inherited: tuple[Statement, ...]) -> None:
        makefile = self.makefile
        makefile.evaluation.charge(steps=1 + len(makefile.specific) // 8)
        for pattern, statements in makefile.specific.items():
            if stem_of(pattern, target) is not None:
                inherited = tuple(dict.fromkeys((*inherited, *statements)))
        if (target, inherited) in self._made:
            return
        self._made.add((target, inherited))
        rules = makefile.rules.get(target, [])
        rule = next((each for each in reversed(rules) if each.recipe), None)
        rule = rule or self._implicit(target)
        listed = (name for each in ([rule] if rule else []) + rules for name in each.prerequisites)
        needed = list(dict.fromkeys(listed))
        for name in needed:
            self._make(name, inherited)
        if rule:
            self._follow(rule, target, [self._located(name) or name for name in needed], inherited)

    def _implicit(self, target: str) -> Rule | None:
        if kind_of(target):
            return None
        folder, name = os.path.split(target)
        for pattern, rule in self._patterns:
            before = "" if "/" in pattern else folder
            if stem := stem_of(pattern, name if before else target):
                needed = tuple(
                    os.path.normpath(os.path.join(before, each.replace("%", stem, 1)))
                    if "%" in each
                    else each
                    for each in rule.prerequisites
                )
                if all(self._located(each) or each in self.makefile.rules for each in needed[:1]):
                    return Rule(needed, rule.recipe, os.path.join(before, stem))
        return None

    def _located(self, name: str) -> str | None:
        makefile = self.makefile
        names = (os.path.join(folder, name) for folder in ("", *makefile.searched))
        exists = makefile.evaluation.files.files.on_disk
        return next((n for n in names if exists(os.path.join(makefile.folder, n))), None)

    def _follow(
        self, rule: Rule, target: str, needed: list[str], specific: tuple[Statement, ...]
    ) -> None:
        variables = self.makefile.variables
        outer = dict(variables.values) if specific else variables.values
        for statement in specific:
            variables.assign(statement.left, statement.operator, statement.right)
        automatic = {"@": target, "<": "".join(needed[:1]), "*": rule.stem}
        automatic |= dict.fromkeys("^?+", " ".join(needed))
        for line, path in rule.recipe:
            if "$(error" in line.text:  # it stops only this goal
                break
            if path:
                self.makefile.evaluation.at(line.text, path, line.number)
            for script in variables.expand_with(automatic, joined(line.text)).split("\n"):
                self._run(script.lstrip("@+- \t"))
        variables.values = outer

    def _run(self, script: str) -> None:
        folder = self.makefile.folder
        for words in _commands(script):
            if words[0] == "cd" and words[1:]:
                folder = absolute(folder, words[1])
            elif words[0] == "make":
                place = absolute(folder, words[words.index("-C") + 1] if "-C" in words[:-1] else "")
                given = dict(w.split("=", 1) for w in words if re.match(r"\w+=", w))
                self.arguments.setdefault(UNKNOWN if UNKNOWN in place else place, given)
            elif any(map(_COMPILER.search, words[:2])) and _ONLY_PREPROCESSES.isdisjoint(words):
                self._compile(words, folder)

    def _compile(self, words: list[str], folder: str) -> None:
        for word in words:
            if kind_of(word) in ("cuda", "c", "c++") and not word.startswith("-"):
                for source in self.makefile.evaluation.files.matching(absolute(folder, word)) or ():
                    unnamed = words[0].endswith(UNKNOWN) and kind_of(source) == "cuda"
                    nvcc = unnamed or any(map(is_nvcc, words[:2]))
                    compilation = Compilation(tuple(words[1:]), folder, nvcc)
                    self._found.setdefault(os.path.realpath(source), []).append(compilation)


def _commands(script: str) -> Iterator[list[str]]:
    if not re.search(r"\.(?:c|C|hip)|make", script):
        return
    lexer = shlex.shlex(_SHELL_EXPANSION.sub(UNKNOWN, script), posix=True, punctuation_chars=";&|")
    lexer.whitespace_split = True
    try:
        words = list(lexer)
    except ValueError:  # the shell would refuse it too
        return
    for separates, command in groupby(words, lambda word: not word.strip(";&|")):
        if not separates and (own := [w for w in command if w not in ("do", "then", "else")]):
            yield own
