"""CMake's expressions: references, conditions and generator expressions."""

from __future__ import annotations

import operator
import re
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from launchlint.project.builds.cmake_syntax import Argument
from launchlint.project.builds.evaluation import GPU_SWITCH, Evaluation
from launchlint.project.flags import UNKNOWN

_REFERENCE = re.compile(r"(?<!\\)\$(ENV|CACHE)?\{([^${}]*)\}")
_SPECIAL = re.compile(r"[$;\\]")
_GENERATOR = re.compile(r"\$<([^<>]*)>")
_FALSE = re.compile(r"(?i)|0|OFF|NO|FALSE|N|IGNORE|(?:.*-)?NOTFOUND")
_TRUE = re.compile(r"(?i)ON|YES|TRUE|Y|[0-9.]+")
_ORDERS: dict[str, Callable[[Any, Any], bool]] = {
    "EQUAL": operator.eq,
    "LESS": operator.lt,
    "GREATER": operator.gt,
    "LESS_EQUAL": operator.le,
    "GREATER_EQUAL": operator.ge,
}
_BINARY = re.compile(rf"(STR|VERSION_)?({'|'.join(_ORDERS)})|MATCHES|IN_LIST|IS_NEWER_THAN")
_UNARY = ("DEFINED", "EXISTS", "IS_DIRECTORY", "IS_ABSOLUTE", "TARGET", "COMMAND", "POLICY", "TEST")


def expand(
    arguments: Iterable[Argument], variables: Mapping[str, str], evaluation: Evaluation
) -> list[Argument]:
    """A variable that is not set may come from the command line or a package."""

    def value(reference: re.Match[str]) -> str:
        text = UNKNOWN if reference[1] == "ENV" else variables.get(reference[2], UNKNOWN)
        return evaluation.charge(text)

    found: list[Argument] = []
    for argument in arguments:
        if not _SPECIAL.search(argument.text):
            found.append(argument)
            continue
        text, count = argument.text, int(not argument.literal)
        while count and "{" in text:
            text, count = _REFERENCE.subn(value, text)
        if "\\" in text and not argument.literal:
            text = re.sub(r"\\\n|\\([^\w;])", r"\1", text)
        if argument.quoted:
            found.append(Argument(text, quoted=True))
        else:
            found += map(Argument, items(text))
    return found


def items(listed: str) -> list[str]:
    return [item for item in listed.split(";") if item]


def generated(listed: Iterable[str], language: str, evaluation: Evaluation) -> list[str]:
    """The items, with their generator expressions worked out for a source in this language."""

    def value(expression: re.Match[str]) -> str:
        name, _, rest = expression[1].partition(":")
        parts = rest.split(",")
        match name:
            case "1" | "BUILD_INTERFACE":
                return rest
            case "0" | "INSTALL_INTERFACE":
                return ""
            case "IF" if len(parts) == 3:
                return parts[1 if parts[0] == "1" else 2] if UNKNOWN not in parts[0] else UNKNOWN
            case "COMPILE_LANGUAGE":
                holds = language in parts
            case "COMPILE_LANG_AND_ID":
                holds = language == parts[0] and not {"NVIDIA", "GNU"}.isdisjoint(parts)
            case "NOT" | "AND" | "OR" if UNKNOWN not in rest:
                holds = "1" in parts if name == "OR" else "01"[name == "NOT"] not in parts
            case "BOOL" if UNKNOWN not in rest:
                holds = not _FALSE.fullmatch(rest)
            case "STREQUAL" | "EQUAL" if UNKNOWN not in rest:
                holds = parts[0] == parts[-1]
            case _ if (
                re.search(r"^(?:CONFIG|BOOL)$|EQUAL|LESS|GREATER|_ID$|IN_LIST", name) and rest
            ):
                holds = evaluation.decide(expression[0].replace(UNKNOWN, "..."), False)
            case _:
                return UNKNOWN
        return str(int(holds))

    text, count = ";".join(listed), 1
    while count:
        text, count = _GENERATOR.subn(value, evaluation.charge(text))
    return items(text)


class Condition:
    """The arguments of an `if`. `facts` answers a unary test, or gives None."""

    def __init__(
        self,
        arguments: Iterable[Argument],
        variables: Mapping[str, str],
        facts: Callable[[str, str], bool | None],
    ) -> None:
        self._rest = deque(arguments)
        self._variables = variables
        self._facts = facts
        self.usual = False  # of an open condition: what it is if all that is unknown is unset

    def value(self) -> bool | None:
        """None if it is open."""
        known, self.usual = self._chain()
        return known

    def _chain(self) -> tuple[bool | None, bool]:
        known, usual = self._negation()
        while keyword := self._take("AND", "OR"):  # CMake gives them the same precedence
            other, other_usual = self._negation()
            decisive = keyword == "OR"
            if decisive in (known, other):
                known = decisive
            elif other is None:
                known = None
            usual = usual or other_usual if decisive else usual and other_usual
        return known, usual

    def _negation(self) -> tuple[bool | None, bool]:
        if self._take("NOT"):
            known, usual = self._negation()
            return None if known is None else not known, not usual
        if self._take("("):
            inner = self._chain()
            self._take(")")
            return inner
        if test := self._take(*_UNARY):
            known = self._facts(test, self._next().text)
            return known, bool(known)
        first = self._next()
        if self._rest and (relation := _BINARY.fullmatch(self._rest[0].text)):
            self._rest.popleft()
            known = self._compare(first, relation, self._next())
            return known, bool(known)
        return self._truth(first)

    def _truth(self, argument: Argument) -> tuple[bool | None, bool]:
        text = argument.text
        if _FALSE.fullmatch(text) or _TRUE.fullmatch(text) or argument.quoted:
            holds = bool(_TRUE.fullmatch(text)) and not _FALSE.fullmatch(text)
            return None if UNKNOWN in text else holds, holds
        value = self._variables.get(text, "ON" if GPU_SWITCH.fullmatch(text) else UNKNOWN)
        if UNKNOWN in value:
            return None, text.endswith("_FOUND") or text in self._variables
        return (not _FALSE.fullmatch(value),) * 2

    def _compare(self, first: Argument, relation: re.Match[str], second: Argument) -> bool | None:
        left = self._operand(first, UNKNOWN if first.text.isidentifier() else first.text)
        right = self._operand(second, UNKNOWN if relation[0] == "IN_LIST" else second.text)
        if UNKNOWN in left + right:
            return None
        if relation[0] == "IN_LIST":
            return left in items(right)
        if relation[0] == "MATCHES":  # a checked tree's own regular expression could take forever
            words = second.text.split("|")
            return any(w in left for w in words) if all(map(str.isalnum, words)) else None
        if relation[1] == "STR":
            return _ORDERS[relation[2]](left, right)
        if relation[2] and all(re.fullmatch(r"\d{1,9}(\.\d{1,9})*", t) for t in (left, right)):
            numbers = ([*map(int, text.split(".")), 0, 0, 0][:4] for text in (left, right))
            return _ORDERS[relation[2]](*numbers)
        return None

    def _operand(self, argument: Argument, unset: str) -> str:
        return argument.text if argument.quoted else self._variables.get(argument.text, unset)

    def _take(self, *keywords: str) -> str:
        wanted = self._rest and not self._rest[0].quoted and self._rest[0].text in keywords
        return self._rest.popleft().text if wanted else ""

    def _next(self) -> Argument:
        return self._rest.popleft() if self._rest else Argument("")
