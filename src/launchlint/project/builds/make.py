"""Reads a Makefile into its variables and rules."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from launchlint.project.builds.evaluation import GPU_SWITCH, Evaluation, absolute
from launchlint.project.builds.make_syntax import (
    Line,
    Statement,
    lines_of,
    split_outside,
    statement_of,
)
from launchlint.project.builds.make_variables import Variable, Variables
from launchlint.project.flags import UNKNOWN

_SUFFIX_RULE = re.compile(r"(\.(?:cu|c|cc|cpp|cxx|C))(\.\w+)?")
_QUOTED_PAIR = re.compile(r"""(["'])(.*?)\1\s+(["'])(.*)\3""")


class Rule(NamedTuple):
    prerequisites: tuple[str, ...]
    recipe: list[tuple[Line, str]]  # each line with its file
    stem: str = ""


class Makefile:
    def __init__(
        self,
        path: str,
        evaluation: Evaluation,
        environment: Mapping[str, str],
        arguments: Mapping[str, str],
    ) -> None:
        self.folder = os.path.dirname(path)
        self.evaluation = evaluation
        self.variables = Variables(evaluation, self.folder, self._evaluate)
        self.rules: dict[str, list[Rule]] = {}  # by target, which may be a pattern
        self.specific: dict[str, list[Statement]] = {}  # likewise
        self.searched: list[str] = []  # for prerequisites
        self._exported: set[str] = set()
        self._fixed = frozenset(arguments)
        self._path, self._line = path, 0
        for name, text in {**environment, **arguments}.items():
            self.variables.values[name] = Variable(text)
        self._include(path)
        self.searched += self.variables.value("VPATH").replace(":", " ").split()

    def exports(self) -> dict[str, str]:
        names = list(self.variables.values) if "" in self._exported else sorted(self._exported)
        return {name: self.variables.value(name) for name in names if name not in ("CURDIR", "PWD")}

    def _include(self, path: str) -> None:
        outer, self._path = self._path, path
        self.evaluation.read.add(path)  # also if it is missing, since it may appear
        self.variables.assign("MAKEFILE_LIST", "+=", path)
        self._run(self.evaluation.files.parsed(path, lines_of))
        self._path = outer

    def _evaluate(self, text: str) -> None:
        self._run([line._replace(number=self._line) for line in lines_of(text)])

    def _run(self, lines: Sequence[Line]) -> None:
        recipe: list[tuple[Line, str]] | None = None
        # For each open conditional: whether this arm is taken, and whether no later one can be.
        arms: list[tuple[bool, bool]] = []
        for position, line in enumerate(lines):
            active = not arms or arms[-1][0]
            if recipe is not None and line.text.startswith("\t"):
                recipe += [(line, self._path)] * active
                continue
            statement = statement_of(line.text)
            keyword = statement.left if statement.kind == "directive" else ""
            if not (statement.left or statement.modifiers):
                continue
            if active or keyword == "else":
                self._line = line.number
                self.evaluation.at(line.text, self._path, line.number)
            following = lines[position + 1 : position + 2]
            if keyword.startswith("if"):
                holds = active and self._holds(statement, following)
                arms.append((holds, holds or not active))
            elif keyword == "else" and arms:
                test = statement_of(statement.right)
                holds = not arms[-1][1] and (not test.left or self._holds(test, following))
                arms[-1] = holds, holds or arms[-1][1]
            elif keyword == "endif":
                del arms[-1:]
            elif active:
                recipe = self._carry_out(statement, line)

    def _carry_out(self, statement: Statement, line: Line) -> list[tuple[Line, str]] | None:
        """If it is a rule, the list that takes its recipe."""
        expand = self.variables.expand
        match statement.kind, statement.left:
            case "rule", _:
                return self._rule(statement, line)
            case "assign", _ if statement.targets:
                for target in expand(statement.targets).split():
                    self.specific.setdefault(os.path.normpath(target), []).append(statement)
            case "assign", name:
                name = expand(name)
                if name not in self._fixed or "override" in statement.modifiers:
                    self.variables.assign(name, statement.operator, statement.right)
                self._exported.update([name] * ("export" in statement.modifiers))
            case "directive", "define":
                name = statement.right.rstrip(":+?= ")
                self.variables.assign(name, statement.right[len(name) :].strip(), line.body.strip())
            case "directive", "vpath":
                self.searched += expand(statement.right).replace(":", " ").split()[1:]
            case "directive", _:
                for name in expand(statement.right).split():
                    self._include(absolute(self.folder, name))
            case "other", text:
                names = expand(text).split()
                self._exported.update((names or [""]) * ("export" in statement.modifiers))
        return None

    def _rule(self, statement: Statement, line: Line) -> list[tuple[Line, str]]:
        written, *inline = split_outside(statement.right, ";", 1)
        recipe = [(line._replace(text=text), self._path) for text in inline if text.strip()]
        pattern, static, needed = self.variables.expand(written).rpartition(":")
        words = needed.partition("|")[0].split()
        for target in self.variables.expand(statement.left).split():
            stem, own = "", words
            if suffixes := _SUFFIX_RULE.fullmatch(target):
                target, own = "%" + (suffixes[2] or ""), ["%" + suffixes[1]]
            elif static:
                before, _, after = pattern.strip().partition("%")
                stem = target.removeprefix(before).removesuffix(after)
                own = [word.replace("%", stem, 1) for word in words]
            self.evaluation.charge(steps=len(own))
            rule = Rule(tuple(map(os.path.normpath, own)), recipe, stem)
            self.rules.setdefault(os.path.normpath(target), []).append(rule)
        return recipe

    def _holds(self, test: Statement, following: Sequence[Line]) -> bool:
        written, wanted = f"{test.left} {test.right}", not test.left.startswith("ifn")
        # `ifndef N` over `N = 4` declares a default, as `?=` does.
        assigned = (statement_of(line.text) for line in following)
        defaults = {each.left for each in assigned if each.kind == "assign"}
        if test.left.endswith("def"):
            name = self.variables.expand(test.right)
            if variable := self.variables.values.get(name):
                return self.variables.is_filled(f"ifdef {name}", variable.text) == wanted
            if GPU_SWITCH.fullmatch(name) or (name in defaults and not wanted):
                return name in defaults or wanted
            return self.evaluation.decide(f"ifdef {name}", False) == wanted
        quoted = _QUOTED_PAIR.fullmatch(test.right)
        sides = [quoted[2], quoted[4]] if quoted else split_outside(test.right[1:-1], ",", 1)
        first, second = (self.variables.expand(side).strip() for side in (sides[0], sides[-1]))
        if UNKNOWN not in first + second:
            return (first == second) == wanted
        unset = sides[0].strip("$(){} ")
        if wanted and not second and unset in defaults and unset not in self.variables.values:
            return True
        equal = first.replace(UNKNOWN, "").strip() == second.replace(UNKNOWN, "").strip()
        return self.evaluation.decide(written, equal == wanted)
