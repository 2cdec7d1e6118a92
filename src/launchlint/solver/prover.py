"""A quick, incomplete refuter for polynomial inequalities.

It eliminates one atom at a time against the facts that bound it, as Fourier-Motzkin does, but with
polynomial multipliers. That settles `y * w + x < w * h` in a few steps, where z3 needs a search.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain

from launchlint.solver.intervals import Bounds
from launchlint.solver.operators import div, exact_quotient
from launchlint.solver.rewriting import Substitution
from launchlint.solver.terms import (
    INPUT_KINDS,
    Term,
    conjuncts,
    factors,
    polynomial,
    product,
    tightened,
)

STEP_LIMIT = 80
FEW_STEPS = 16  # nine in ten proofs need fewer, and a failure always takes all that it may
MAX_MONOMIALS = 24
MAX_USEFUL_BOUND = 2**24


def refutes(
    conditions: Sequence[Term], goal: Term, bounds: Bounds, steps: int = STEP_LIMIT
) -> bool:
    """Whether `goal >= 0` is impossible under `conditions`, whose bounds are `bounds`."""
    return _Search(bounds, steps).refute(goal, _inequalities(conditions))


def upper_bound(term: Term, conditions: Sequence[Term], bounds: Bounds) -> Term | None:
    """A bound in terms of inputs alone. It takes the first fact that fits, so it may be loose."""
    search, facts = _Search(bounds), _inequalities(conditions)
    for _ in range(MAX_MONOMIALS):
        atoms = [factor for monomial in term.parts for factor in factors(monomial)]
        atoms = [a for a in atoms if any(v.kind not in INPUT_KINDS for v in a.variables)]
        if not atoms:
            return term
        atom = max(atoms, key=lambda candidate: candidate.id)
        weight = coefficient_of(term, atom)
        low, high = (-1, 1) if weight is None else bounds.range(weight)
        if weight is None or low < 0 < high:
            return None
        sign = 1 if low >= 0 else -1
        for fact, opposing in search.opposing(atom, sign, facts):
            multiplier = exact_quotient(-weight, opposing)
            if multiplier is not None and bounds.range(multiplier)[0] >= 0:
                term += fact * multiplier
                facts = tuple(other for other in facts if other is not fact)
                break
        else:
            extreme = bounds.range(atom)[sign > 0]
            if abs(extreme) > MAX_USEFUL_BOUND:
                return None
            term += (extreme - atom) * weight
    return None


def _inequalities(conditions: Sequence[Term]) -> tuple[Term, ...]:
    found: list[Term] = []
    for condition in reversed(conditions):
        for part in conjuncts(condition):
            if part.op == "ge":
                found.append(part.args[0])
            elif part.op == "eq":
                found += (part.args[0], -part.args[0])
    return tuple(found)


def coefficient_of(term: Term, atom: Term) -> Term | None:
    """`a` where `term == a * atom + b`; None if it is not linear in `atom`."""
    parts: dict[Term, int] = {}
    for monomial, coefficient in term.parts.items():
        if monomial.op == "product" and atom in monomial.args:
            rest = [factor for factor in monomial.args if factor is not atom]
            if len(rest) != len(monomial.args) - 1:
                return None
            parts[product(rest)] = coefficient
    return polynomial(parts, term.parts.get(atom, 0))


def slope(term: Term, k: Term) -> Term | None:
    """`a`, if `term` is `a * k + b` and neither `a` nor `b` mentions `k`."""
    weight = coefficient_of(term, k)
    if weight is None or not k.variables.isdisjoint(
        weight.variables | (term - weight * k).variables
    ):
        return None
    return weight


class _Search:
    def __init__(self, bounds: Bounds, steps: int = STEP_LIMIT):
        self.bounds = bounds
        self.steps_left = steps
        self._known_atoms: dict[Term, set[Term]] = {}

    def _atoms(self, term: Term) -> set[Term]:
        if term not in self._known_atoms:
            self._known_atoms[term] = set(chain.from_iterable(map(factors, term.parts)))
        return self._known_atoms[term]

    def refute(self, goal: Term, facts: tuple[Term, ...]) -> bool:
        goal = tightened(goal)
        if self.bounds.range(goal)[1] < 0:
            return True
        self.steps_left -= 1
        if self.steps_left < 0 or not 0 < len(goal.parts) <= MAX_MONOMIALS:
            return False
        for atom in sorted(self._atoms(goal), key=lambda term: -term.id):
            weight = coefficient_of(goal, atom)
            if weight is not None:
                low, high = self.bounds.range(weight)
                if low >= 0 or high <= 0:
                    return self._eliminate(goal, atom, weight, 1 if low >= 0 else -1, facts)
            if atom.op in ("ite", "min", "max"):
                return self._split(goal, atom, facts)
        return False

    def _eliminate(
        self, goal: Term, atom: Term, weight: Term, sign: int, facts: tuple[Term, ...]
    ) -> bool:
        for fact, opposing in self.opposing(atom, sign, facts):
            multiplier = exact_quotient(-weight, opposing)
            if multiplier is not None and self.bounds.range(multiplier)[0] >= 0:
                reduced = goal + fact * multiplier
            else:
                reduced = goal * (opposing * -sign) + fact * (weight * sign)
            if self.refute(reduced, tuple(other for other in facts if other is not fact)):
                return True
            if self.steps_left < 0:
                return False
        extreme = self.bounds.range(atom)[sign > 0]
        return self.refute(goal + (extreme - atom) * weight, facts) or self._split(
            goal, atom, facts
        )

    def opposing(
        self, atom: Term, sign: int, facts: tuple[Term, ...]
    ) -> Iterator[tuple[Term, Term]]:
        """The facts that bound `sign * atom` from above, each with the atom's coefficient."""
        for fact in chain(facts, self._definition(atom, facts)):
            if atom in self._atoms(fact) and (weight := coefficient_of(fact, atom)) is not None:
                low, high = self.bounds.range(weight)
                if (high if sign > 0 else -low) <= -1:
                    yield fact, weight

    def _definition(self, atom: Term, facts: tuple[Term, ...]) -> Iterator[Term]:
        """Inequalities that say what an atom means."""
        if atom.op == "min":
            yield from (argument - atom for argument in atom.args)
        elif atom.op == "max":
            yield from (atom - argument for argument in atom.args)
        elif atom.op == "group":
            yield from (atom - atom.args[0], atom.args[0] - atom)
        elif atom.op == "wrap" and self.bounds.range(atom.args[0] - atom.args[1])[0] >= 0:
            yield atom.args[0] - atom
        elif atom.op == "bitand":
            yield from (a - atom for a in atom.args if self.bounds.range(a)[0] >= 0)
        elif atom.op in ("div", "mod") and self.bounds.range(atom.args[1])[0] >= 1:
            dividend, divisor = atom.args
            if atom.op == "div":
                yield from (limit - 1 - atom for limit in self._limits(atom, facts))
                yield dividend - atom * divisor
                yield atom * divisor + divisor - 1 - dividend
            else:
                yield divisor - 1 - atom
                difference = dividend - div(dividend, divisor) * divisor - atom
                yield from (difference, -difference)

    def _limits(self, term: Term, facts: tuple[Term, ...]) -> Iterator[Term]:
        """Strict upper bounds. `i < w * h` gives `i / w < h`, which elimination alone misses."""
        if term.op == "div" and self.bounds.range(term.args[1])[0] >= 1:
            for limit in self._limits(term.args[0], facts):
                quotient = exact_quotient(limit, term.args[1])
                if quotient is not None:
                    yield quotient
        elif term.op == "mod" and self.bounds.range(term.args[1])[0] >= 1:
            yield term.args[1]
        else:
            for fact in facts:
                if all(fact.parts.get(m) == -c for m, c in term.parts.items()):
                    yield fact + term + 1

    def _split(self, goal: Term, atom: Term, facts: tuple[Term, ...]) -> bool:
        """Refute each case of an atom that chooses between values."""
        if atom.op == "ite":
            cases = [(atom.args[0], atom.args[1]), (~atom.args[0], atom.args[2])]
        elif atom.op in ("min", "max"):
            first, second = atom.args
            chosen = first <= second if atom.op == "min" else first >= second
            cases = [(chosen, first), (~chosen, second)]
        elif atom.op == "wrap":
            raw, low, modulus = atom.args
            if not (self.refute(low - 1 - raw, facts) and self.refute(raw - low - modulus, facts)):
                return False
            cases = [(raw >= low, raw)]
        else:
            return False
        return all(self._refute_case(goal, atom, *case, facts) for case in cases)

    def _refute_case(
        self, goal: Term, atom: Term, condition: Term, value: Term, facts: tuple[Term, ...]
    ) -> bool:
        replace = Substitution({atom: value})
        low, high = self.bounds.range(atom)
        known = (condition, value >= low, value <= high)
        outer, self.bounds = self.bounds, self.bounds.given(known)
        try:
            return self.bounds.contradictory or self.refute(
                self.bounds.simplify(replace(goal)),
                _inequalities([condition]) + tuple(map(replace, facts)),
            )
        finally:
            self.bounds = outer
