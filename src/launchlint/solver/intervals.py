"""Intervals of terms under the conditions of a path."""

from __future__ import annotations

from collections.abc import Iterable

from launchlint.solver.operators import Range, range_of, split_multiple
from launchlint.solver.rewriting import rebuild
from launchlint.solver.terms import (
    CONDITION_OPS,
    FALSE,
    TRUE,
    Term,
    Variable,
    conjuncts,
    const,
    spend,
)

SMALL_INPUT = 64
MAX_COPIED = 48
_NEVER = 2**62


class Bounds:
    """What a set of conditions says about the range of atoms and of whole polynomials."""

    __slots__ = (
        "_earlier",
        "_known",
        "_narrowed",
        "_parent",
        "_ranges",
        "_shapes",
        "_simplified",
        "_small",
        "_unchanged_before",
        "contradictory",
    )

    def __init__(self, known: dict[Term, Range] | None = None, parent: Bounds | None = None):
        self._known = known or {}
        self._earlier: dict[Term, Range] = {}  # shared with relatives, so that copies stay small
        self._parent = parent  # it answers for terms without a variable in `_narrowed`
        # The monomials of each sum that any relative knows about. Other sums need no look-up.
        self._shapes: set[tuple[Term, ...]] = parent._shapes if parent else set()
        self._narrowed: frozenset[Variable] = frozenset()
        self._unchanged_before = _NEVER  # older terms cannot hold what was narrowed here
        self._ranges: dict[Term, Range] = {}
        self._simplified: dict[Term, Term] = {}
        self._small: Bounds | None = None
        self.contradictory = False

    def given(self, conditions: Iterable[Term]) -> Bounds:
        if len(self._known) > MAX_COPIED + len(self._earlier) // 32:
            self._earlier, self._known = self._earlier | self._known, {}
        refined = Bounds(self._known.copy(), self)
        refined._earlier = self._earlier
        refined.contradictory = self.contradictory
        for condition in conditions:
            for part in conjuncts(condition):
                refined._learn(part)
        return refined

    def _learn(self, condition: Term) -> None:
        self._narrow(condition, 1, 1)
        if condition.op == "ge":
            self._learn_nonnegative(condition.args[0])
        elif condition.op == "eq":
            self._learn_nonnegative(condition.args[0])
            self._learn_nonnegative(-condition.args[0])
        elif condition.op == "not":
            self._narrow(condition.args[0], 0, 0)
            difference = condition.args[0].args[0]
            low, high = self.range(difference)
            if low == 0 or high == 0:
                self._learn_nonnegative((difference if low == 0 else -difference) - 1)

    def _learn_nonnegative(self, term: Term) -> None:
        if not term.parts:
            return
        ranges = [self.range(monomial) for monomial in term.args] if term.op == "sum" else []
        if len(ranges) > 1:
            tops = [
                max(c * r[0], c * r[1]) for c, r in zip(term.parts.values(), ranges, strict=True)
            ]
            highest = sum(tops) + term.value
            for (monomial, coefficient), top in zip(term.parts.items(), tops, strict=True):
                self._at_least(monomial, coefficient, top - highest)
        core, factor = term.core
        self._at_least(core, factor, -term.value)

    def _at_least(self, term: Term, factor: int, least: int) -> None:
        """Learn `factor * term >= least`."""
        low, high = self.range(term)
        if factor > 0:
            self._narrow(term, -(-least // factor), high)
        else:
            self._narrow(term, low, least // factor)

    def _narrow(self, term: Term, low: int, high: int) -> None:
        old_low, old_high = self.range(term)
        low, high = max(low, old_low), min(high, old_high)
        if low > high:
            self.contradictory = True
        elif (low, high) != (old_low, old_high):
            self._known[term] = (low, high)
            self._shapes.add(term.args)
            # A sum also bounds its multiples, which may be older, but not than its monomials.
            changed, since = term.variables, (term.args[-1] if term.op == "sum" else term).id
            self._narrowed |= changed
            self._unchanged_before = min(self._unchanged_before, since)
            self._ranges = {
                t: r
                for t, r in self._ranges.items()
                if t.id < since or changed.isdisjoint(t.variables)
            }

    def range(self, term: Term) -> Range:
        if not term.parts:
            return term.value, term.value
        result = self._ranges.get(term)
        if result is not None:
            return result
        known = self._known.get(term) or self._earlier.get(term) or (term.low, term.high)
        if not term.args and self._parent is not None:
            return known
        owner, age, variables = self, term.id, term._variables or term.variables
        while (parent := owner._parent) is not None and (
            age < owner._unchanged_before or owner._narrowed.isdisjoint(variables)
        ):
            owner = parent
            if (result := owner._ranges.get(term)) is not None:
                break
        if result is None:
            spend(1)
            low, high = owner._compute(term)
            low, high = low if low > known[0] else known[0], high if high < known[1] else known[1]
            result = owner._ranges[term] = (low, high) if low <= high else known
        self._ranges[term] = result
        return result

    def _compute(self, term: Term) -> Range:
        op = term.op
        if op == "sum":
            low = high = term.value
            for monomial, coefficient in term.parts.items():
                least, most = self._ranges.get(monomial) or self.range(monomial)
                if coefficient < 0:
                    least, most = most, least
                low += coefficient * least
                high += coefficient * most
            if len(term.args) > 1 and term.args in self._shapes:
                core, factor = term.core
                if known := self._known.get(core) or self._earlier.get(core):
                    ends = [end * factor + term.value for end in known]
                    return max(low, min(ends)), min(high, max(ends))
            return low, high
        if not term.args:
            return term.low, term.high
        if op == "ite":
            low, high = self.range(term.args[0])
            if low == high:
                return self.range(term.args[2 - low])
        ranges = [*map(self.range, term.args)]
        if op not in CONDITION_OPS:
            return range_of(op, ranges)
        low, high = ranges[0]
        if op == "ge":
            return int(low >= 0), int(high >= 0)
        if op == "eq":
            return int(low == 0 == high), int(low <= 0 <= high)
        if op == "not":
            return 1 - high, 1 - low
        pick = min if op == "and" else max
        return pick(r[0] for r in ranges), pick(r[1] for r in ranges)

    def decide(self, condition: Term) -> bool | None:
        low, high = self.range(condition)
        return bool(low) if low == high else None

    def simplify(self, term: Term) -> Term:
        """An equal term, on this path, without the cases that the path rules out."""
        if not term.parts:
            return term
        result = self._simplified.get(term)
        if result is None:
            result = self._simplified[term] = self._simplify(term)
        return result

    def _simplify(self, term: Term) -> Term:
        low, high = self.range(term)
        if low == high:
            return (TRUE if low else FALSE) if term.op in CONDITION_OPS else const(low)
        if term.op == "group":
            return term
        if term.op == "ite" and (taken := self.decide(term.args[0])) is not None:
            return self.simplify(term.args[2 - taken])
        args = [*map(self.simplify, term.args)]
        if term.op == "wrap":
            low, high = self.range(args[0])
            if low >= args[1].value and high < args[1].value + args[2].value:
                return args[0]
        elif term.op in ("min", "max"):
            low, high = self.range(args[0] - args[1])
            if low >= 0 or high <= 0:
                return args[(low >= 0) == (term.op == "min")]
        elif term.op == "div" and args[1].low < 1 <= self.range(args[1])[0]:
            quotient, rest = split_multiple(args[0], args[1])
            return quotient + rebuild(term, (rest, args[1]))
        return rebuild(term, args)

    @property
    def small(self) -> Bounds:
        """These bounds while every input is small: what wraps even then is meant to wrap."""
        if self._small is None:
            self._small = _SmallBounds(self._known)
            self._small._earlier, self._small._shapes = self._earlier, self._shapes
        return self._small


class _SmallBounds(Bounds):
    __slots__ = ()

    def _compute(self, term: Term) -> Range:
        if not isinstance(term, Variable):
            return super()._compute(term)
        if term.ordinary is None:
            return term.low, term.high
        low = (self._known.get(term) or self._earlier.get(term) or (term.low,))[0]
        most = self.range(term.ordinary)[1]
        return max(low, -most), max(low, most)
