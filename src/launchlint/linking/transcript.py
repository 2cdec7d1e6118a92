"""All that one analysis asked of its program, with a digest of each answer.

The analysis sees nothing else. So its result holds for an edited program that answers the same.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from launchlint.cache import digest
from launchlint.ir.program import Function, GlobalVariable, Keepers, Program, Unit
from launchlint.linking.linked import LinkedProgram

_METHODS = frozenset(name for name in vars(Program) if not name.startswith("_"))


class Defined(NamedTuple):
    """Stands for a function or a variable of a unit, as an argument."""

    unit: str
    key: str


class Question(NamedTuple):
    method: str
    arguments: tuple[Any, ...]
    keywords: tuple[tuple[str, Any], ...]


class Transcript:
    """Has the methods of `Program`."""

    def __init__(self, program: LinkedProgram) -> None:
        self._program = program
        self.answers: dict[Question, str] = {}

    def __getattr__(self, name: str) -> Callable[..., Any]:
        method, answers, short = getattr(self._program, name), self.answers, self._shortened

        def noted(*arguments: Any, **keywords: Any) -> Any:
            answer = method(*arguments, **keywords)
            question = Question(name, tuple(map(short, arguments)), tuple(keywords.items()))
            if question not in answers:
                answers[question] = digest(essence(self._program, answer))
            return answer

        setattr(self, name, noted)
        return noted

    def _shortened(self, argument: Any) -> Any:
        if argument.__class__ in (Function, GlobalVariable) and self._program.digest_of(argument):
            return Defined(argument.unit, argument.key)
        return argument


def answers_the_same(program: LinkedProgram, answers: Iterable[tuple[Question, str]]) -> bool:
    """It stops at the first difference, so it asks only what a new analysis would ask too."""

    def whole(argument: Any) -> Any:
        if not isinstance(argument, Defined):
            return argument
        unit = program.unit(argument.unit)
        return unit and (unit.functions.get(argument.key) or unit.variables.get(argument.key))

    def holds(question: Question, known: str) -> bool:
        method = getattr(program, question.method)
        answer = method(*map(whole, question.arguments), **dict(question.keywords))
        return digest(essence(program, answer)) == known

    return all(each.method in _METHODS and holds(each, known) for each, known in answers)


def essence(program: LinkedProgram, answer: Any) -> Any:
    """A smaller value that differs whenever the answer does."""
    if isinstance(answer, Function | GlobalVariable):
        return answer.unit, program.digest_of(answer) or answer
    if isinstance(answer, Unit):
        return answer.path, program.version_of(answer.path)
    if isinstance(answer, frozenset):
        return sorted(answer)
    if answer.__class__ in (tuple, Keepers):
        return [essence(program, part) for part in answer]
    return answer
