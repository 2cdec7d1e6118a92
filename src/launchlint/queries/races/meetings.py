"""What follows from two threads having equal addresses, or equal counts of barriers.

An address is mostly a number in a mixed radix. `y * w + x == y' * w + x'` with `0 <= x < w` gives
`y == y'` and `x == x'`, which z3 has to search for. Such steps either show that the threads are
one, or leave simple equations.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from math import gcd
from typing import NamedTuple

from launchlint.facts.trace import Guard
from launchlint.queries.races.threads import Threads, Variables
from launchlint.solver.intervals import Bounds
from launchlint.solver.operators import div, split_multiple
from launchlint.solver.prover import FEW_STEPS, STEP_LIMIT, coefficient_of, refutes
from launchlint.solver.rewriting import Substitution
from launchlint.solver.solving import Solver
from launchlint.solver.terms import (
    FALSE,
    OPAQUE_KINDS,
    TRUE,
    ZERO,
    Term,
    Variable,
    all_of,
    const,
    factors,
    in_order,
    polynomial,
    variables_of,
)

MAX_ROUNDS = 8
MAX_STRIDES = 8


class Near(NamedTuple):
    """`low <= difference <= high`."""

    difference: Term
    low: int = 0
    high: int = 0

    @property
    def holds(self) -> Term:
        if self.low == self.high:
            return self.difference.equals(self.low)
        return (self.difference >= self.low) & (self.difference <= self.high)

    def tightened(self) -> Near:
        term = self.difference
        unit = gcd(*term.parts.values()) or 1
        plain = polynomial({m: c // unit for m, c in term.parts.items()}, 0)
        return Near(plain, -((term.value - self.low) // unit), (self.high - term.value) // unit)

    @property
    def is_empty(self) -> bool:
        term, low, high = self.tightened()
        return max(low, term.low) > min(high, term.high)


class Meeting:
    """Two threads, each under its own facts."""

    def __init__(
        self,
        threads: Threads,
        solver: Solver,
        host: Guard,
        sides: tuple[Sequence[Term], Sequence[Term]],
        kept: Variables,
    ):
        self.threads, self._solver, self._host, self._sides = threads, solver, host, sides
        self.kept = threads.agreed(kept)
        self.open: list[Near] = []
        self.coinciding: Variables = frozenset()  # unknown values that have to be equal
        self._alike: tuple[Term, ...] = ()  # atoms that are equal in both
        self._unsplit: frozenset[Near] = frozenset()
        self._facts: list[Term] | None = None

    @property
    def other(self) -> Substitution:
        return self.threads.other(self.kept)

    @property
    def facts(self) -> list[Term]:
        if self._facts is None:
            running, (first, second) = self.threads.launch.running, self._sides
            both = (*self._host, *running, *map(self.other, running), *first)
            self._facts = list(dict.fromkeys((*both, *map(self.other, second))))
        return self._facts

    @property
    def bounds(self) -> Bounds:
        return self._solver.bounds(self.facts)

    @property
    def equations(self) -> list[Term]:
        """Under the facts and with the kept variables, they say all that was assumed."""
        return [
            *(near.holds for near in self.open),
            *(atom.equals(self.other(atom)) for atom in self._alike),
        ]

    @property
    def on_data(self) -> bool:
        """Whether loaded values decide if the threads meet."""
        return any(v.kind == "data" for v in self.coinciding | variables_of(self.equations))

    def given(self, assumed: Iterable[Near], kept: Variables = frozenset()) -> Meeting | None:
        """None also if the two threads turn out to be one."""
        meeting = copy(self)
        meeting._keep(kept)
        return meeting if meeting._settle([*self.open, *assumed]) else None

    def _keep(self, variables: Variables) -> None:
        if not variables <= self.kept:
            self.kept, self._facts = self.threads.agreed(self.kept | variables), None

    def _settle(self, pending: list[Near]) -> bool:
        for _ in range(MAX_ROUNDS):
            if self.threads.ids <= self.kept:
                return False
            if FALSE in self.facts or self.bounds.contradictory:
                return False
            known = self.kept, self._alike
            equal = self._take_apart(pending)
            if equal is None:
                return False
            pinned = (v for v in self.threads.ids - self.kept if self._is_pinned(v))
            self._keep(frozenset((*pinned, *(a for a in equal if isinstance(a, Variable)))))
            unknown = (a for a in equal if isinstance(a, Variable) and a.kind in OPAQUE_KINDS)
            self.coinciding = self.coinciding.union(unknown)
            self._alike += tuple(atom for atom in equal if not isinstance(atom, Variable))
            if self.threads.ids <= self.kept:
                return False
            pending = [*self.open, *self._consequences()]
            if known == (self.kept, self._alike):
                break
        self.open = [near._replace(difference=self._renamed(near.difference)) for near in pending]
        return not any(map(self._is_refuted, self.open))

    def _is_pinned(self, variable: Variable) -> bool:
        low, high = self.bounds.range(variable)
        return low == high and self.bounds.range(self.threads.twin(variable)) == (low, high)

    def _renamed(self, term: Term) -> Term:
        twins = self.threads.twins_among(term.variables)
        agreed = {twin: own for twin, own in twins.items() if own in self.kept}
        return Substitution(agreed)(term) if agreed else term

    def _current(self, term: Term) -> Term:
        term = self.bounds.simplify(self._renamed(term))
        alike = {self.other(atom): atom for atom in self._alike if self.other(atom).args}
        return Substitution(alike)(term) if alike else term

    def _take_apart(self, pending: list[Near]) -> list[Term] | None:
        """The atoms that turn out to be equal. What resists is left open."""
        equal: list[Term] = []
        self.open = []
        while pending:
            near = pending.pop()
            near = near._replace(difference=self._current(near.difference)).tightened()
            least, most = self.bounds.range(near.difference)
            if max(near.low, least) > min(near.high, most):
                return None
            if near.low <= least and most <= near.high:
                continue
            if (atom := self._equal_atom(near)) is not None:
                equal.append(atom)
            elif near not in self._unsplit and (parts := self._split(near)):
                pending += parts
            elif near not in self.open:
                self._unsplit |= {near}
                self.open.append(near)
        return equal

    def _equal_atom(self, near: Near) -> Term | None:
        if near.low or near.high or len(near.difference.parts) != 2:
            return None
        atom = min(near.difference.parts, key=lambda part: part.id)
        mirrored = atom - self.other(atom)
        plain = atom.op != "product" and near.difference in (mirrored, -mirrored)
        return atom if plain else None

    def _strides(self, difference: Term) -> list[Term]:
        moving = self.threads.own - self.kept
        moving = moving.union(self.threads.twins_among(difference.variables))
        atoms = dict.fromkeys(atom for part in difference.parts for atom in factors(part))
        strides: dict[Term, None] = {}
        for atom in atoms:
            weight = None if moving.isdisjoint(atom.variables) else coefficient_of(difference, atom)
            if weight is None or not moving.isdisjoint(weight.variables):
                continue
            if weight.parts:
                core, factor = weight.core
                weight = weight if factor > 0 else -weight
                strides[core if not weight.value else weight] = None
            strides[weight if weight.parts else const(abs(weight.value))] = None
        strides.pop(const(1), None)
        # The simplest first: they leave the least to prove.
        return sorted(
            strides, key=lambda s: (max(map(len, map(factors, s.parts)), default=0), s.low)
        )

    def _split(self, near: Near) -> list[Near]:
        """`stride * quotient + rest`, where the rest cannot make up for one whole stride."""
        for stride in self._strides(near.difference)[:MAX_STRIDES]:
            quotient, rest = split_multiple(near.difference, stride)
            if quotient is ZERO:
                continue
            if not stride.parts:
                middle = (near.low + near.high - sum(self.bounds.range(rest))) // 2
                carried = (middle + stride.value // 2) // stride.value
                quotient, rest = quotient - carried, rest + stride * carried
            if self._never(near.high - stride - rest) and self._never(rest - stride - near.low):
                return [Near(quotient), Near(rest, near.low, near.high)]
        return []

    def _never(self, goal: Term, steps: int = STEP_LIMIT) -> bool:
        """Whether `goal >= 0` is impossible."""
        return self.bounds.range(goal)[1] < 0 or refutes(self.facts, goal, self.bounds, steps)

    def _is_refuted(self, near: Near) -> bool:
        sides = near.difference - near.low, near.high - near.difference
        return near.holds is FALSE or any(self._never(side, FEW_STEPS) for side in sides)

    def _is_same(self, term: Term) -> bool:
        return self._current(term - self.other(term)) is ZERO

    def _consequences(self) -> Iterator[Near]:
        """Equal quotients and remainders have equal dividends, and so on."""
        for atom in self._alike:
            if atom.op not in ("mod", "wrap", "group", "bitxor"):
                continue
            operand, last = atom.args[0], atom.args[-1]
            if atom.op == "bitxor" and self._is_same(operand):
                operand, last = last, operand
            apart = self._current(operand - self.other(operand))
            if apart is ZERO or (atom.op != "group" and not self._is_same(last)):
                continue
            if atom.op in ("group", "bitxor") or self._same_quotient(atom, apart):
                yield Near(apart)
        for value in in_order(self.threads.own - self.kept) if self._alike else ():
            source = self.threads.source_of.get(value)
            if source is not None and all(map(self._is_same, source.keys)):
                self._keep(value.variables)

    def _same_quotient(self, remainder: Term, apart: Term) -> bool:
        dividend, divisor = remainder.args[0], remainder.args[-1]
        quotients = [div(dividend, divisor)] if remainder.op == "mod" else []
        if quotients and dividend.op == "div":
            positive = min(self.bounds.range(d)[0] for d in (divisor, dividend.args[1])) >= 1
            quotients += [div(dividend.args[0], dividend.args[1] * divisor)] * positive
        if any(map(self._is_same, quotients)):
            return True
        return self._never(apart - divisor) and self._never(-apart - divisor)

    def is_impossible(self, conditions: Sequence[Term]) -> bool:
        """Whether the meeting cannot also have these."""
        claims = [self.bounds.simplify(c) for c in (*self.equations, *conditions)]
        if FALSE in claims:
            return True
        claims = [claim for claim in claims if claim is not TRUE]
        given = [*self.facts, *self.threads.equal_loads(self.kept, (*self.facts, *claims))]
        return self._solver.impossible(given, all_of(claims))
