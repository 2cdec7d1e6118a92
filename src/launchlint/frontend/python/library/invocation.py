"""What the model of a library function is given."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from launchlint.frontend.python.lowerer import Keywords, Lowerer
from launchlint.frontend.python.values import NONE, NotUnderstood, Value


class Call(NamedTuple):
    """A method's object is its first argument."""

    py: Lowerer
    path: str  # "numpy.zeros"; for a method, its name
    arguments: Sequence[Value]
    keywords: Keywords

    @property
    def name(self) -> str:
        return self.path.rpartition(".")[2]

    @property
    def library(self) -> str:
        return self.path.partition(".")[0]

    def take(self, parameters: str, ignoring: str = "") -> list[Value]:
        """The value of each parameter, or NONE. Any other argument is not understood."""
        names = parameters.split()
        if len(self.arguments) > len(names) or self.keywords.keys() - {*names, *ignoring.split()}:
            raise NotUnderstood
        later = (self.keywords.get(name, NONE) for name in names[len(self.arguments) :])
        return [*self.arguments, *later]

    def at(self, position: int, name: str = "") -> Value:
        """One argument, whatever others there are."""
        given = position < len(self.arguments)
        return self.arguments[position] if given else self.keywords.get(name, NONE)


Model = Callable[[Call], Value]
Table = dict[str, Model]


def under(prefixes: str, models: Table) -> Table:
    return {
        f"{prefix}.{name}": model for prefix in prefixes.split() for name, model in models.items()
    }


def alike(names: str, model: Model) -> Table:
    return dict.fromkeys(names.split(), model)


def first_argument(call: Call) -> Value:
    return call.at(0)


def nothing(call: Call) -> Value:
    return NONE
