"""Substitution and evaluation."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from math import prod
from operator import mul

from launchlint.solver import operators
from launchlint.solver.terms import (
    ONE,
    Term,
    Variable,
    all_of,
    any_of,
    is_zero,
    lift,
    nonnegative,
    variables_of,
    weighted_sum,
)

Values = Mapping[Variable, int]

_BUILDERS: dict[str, Callable[..., Term]] = {
    "div": operators.div,
    "mod": operators.mod,
    "min": operators.minimum,
    "max": operators.maximum,
    "ite": operators.ite,
    "pow2": operators.pow2,
    "wrap": lambda term, low, modulus: operators.wrap(term, low.value, modulus.value),
    "group": lambda term: term,
    "ge": nonnegative,
    "eq": is_zero,
    "not": lambda condition: ~condition,
    "and": lambda *parts: all_of(parts),
    "or": lambda *parts: any_of(parts),
}


def rebuild(term: Term, args: Sequence[Term]) -> Term:
    """`term` with other arguments."""
    if tuple(args) == term.args:
        return term
    if term.op == "sum":
        return weighted_sum(args, term.parts.values(), term.value)
    if term.op == "product":
        total = ONE
        for argument in args:
            total *= argument
        return total
    if term.op.startswith("bit"):
        return operators.bitwise(term.op, *args)
    return _BUILDERS[term.op](*args)


class Substitution:
    """Replaces variables or atoms, in any number of terms."""

    def __init__(self, replacements: Mapping[Term, Term | int] | Mapping[Variable, Term | int]):
        self._done: dict[Term, Term] = {old: lift(new) for old, new in replacements.items()}
        self._affected = variables_of(replacements)
        self._oldest = min((old.id for old in replacements), default=0)

    def __call__(self, term: Term) -> Term:
        result = self._done.get(term)
        if result is None:
            if term.id < self._oldest or self._affected.isdisjoint(term.variables):
                return term
            result = self._done[term] = rebuild(term, [*map(self, term.args)])
        return result


class Evaluation:
    """Gives terms their value; conditions give 0 or 1. Other variables are as near 0 as may be."""

    def __init__(self, values: Values):
        self._done: dict[Term, int] = dict(values.items())

    def __call__(self, term: Term) -> int:
        result = self._done.get(term)
        if result is None:
            result = self._done[term] = self._compute(term)
        return result

    def _compute(self, term: Term) -> int:
        op = term.op
        if op == "sum":
            return sum(map(mul, term.parts.values(), map(self, term.args)), term.value)
        if not term.args:
            return min(max(0, term.low), term.high)
        if op == "and":
            return int(all(map(self, term.args)))
        if op == "or":
            return int(any(map(self, term.args)))
        first = self(term.args[0])
        if op == "ge":
            return int(first >= 0)
        if op in ("eq", "not"):
            return int(first == 0)
        if op == "ite":
            return self(term.args[1 if first else 2])
        if op == "product":
            return prod(map(self, term.args))
        if op == "div":
            return first // max(self(term.args[1]), 1)
        return operators.range_of(op, [(value, value) for value in map(self, term.args)])[0]
