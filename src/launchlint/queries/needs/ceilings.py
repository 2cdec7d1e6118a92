"""Upper bounds on what a thread computes, in values that the host can name."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from itertools import islice

from launchlint.solver.intervals import Bounds
from launchlint.solver.operators import div, exact_quotient, ite, maximum, minimum, split_multiple
from launchlint.solver.prover import coefficient_of, refutes
from launchlint.solver.rewriting import Evaluation, Substitution
from launchlint.solver.terms import INPUT_KINDS, Term, Variable, const, factors, polynomial

MAX_STEPS = 120
MAX_CANDIDATES = 6
MAX_MONOMIALS = 32
LARGEST_CONSTANT = 2**15  # a larger limit is a type's or a device's, not the code's
SAMPLES = (7, 5000)

Facts = tuple[Term, ...]  # each is at least zero


def is_fixed(term: Term) -> bool:
    """Whether all threads of a launch see the same value, which the host could test."""
    return all(variable.kind in INPUT_KINDS for variable in term.variables)


class Ceilings:
    """Replaces one atom after another by a bound on it, on the side that raises the term."""

    def __init__(
        self, conditions: Sequence[Term], bounds: Bounds, largest: Mapping[Variable, Term]
    ):
        """`largest` names the greatest value that each piece of loaded data may have."""
        self._conditions, self._bounds, self._largest = conditions, bounds, largest
        self._steps = 0
        facts: list[Term] = []
        for condition in reversed(conditions):
            if condition.op in ("ge", "eq") and not is_fixed(condition):
                term = bounds.simplify(condition.args[0])
                if not _is_vast(term):
                    facts += (term, -term) if condition.op == "eq" else (term,)
            elif condition.op == "or" and condition.mentions("opaque"):
                facts += _either_bound(condition, bounds)
        self._facts = tuple(facts)

    def candidates(self, term: Term) -> list[Term]:
        self._steps = 0
        found = self._above(self._bounds.simplify(term), self._facts)
        return list(dict.fromkeys(islice(found, MAX_CANDIDATES)))

    def _above(self, term: Term, facts: Facts) -> Iterator[Term]:
        if is_fixed(term):
            yield from () if _is_vast(term) else (term,)
            return
        self._steps += 1
        if self._steps > MAX_STEPS or len(term.parts) > MAX_MONOMIALS:
            return
        atoms = {f for monomial in term.parts for f in factors(monomial) if not is_fixed(f)}
        # Later atoms are bounded by earlier ones. Data goes last, as two loads may cancel.
        for atom in sorted(atoms, key=lambda each: (each in self._largest, -each.id)):
            weight = coefficient_of(term, atom)
            low, high = (-1, 1) if weight is None else self._bounds.range(weight)
            if weight is not None and (low >= 0 or high <= 0):
                yield from self._without(term, atom, weight, 1 if low >= 0 else -1, facts)
                return

    def _without(
        self, term: Term, atom: Term, weight: Term, sign: int, facts: Facts
    ) -> Iterator[Term]:
        if atom.op == "div" and sign > 0 and not atom.args[1].parts and is_fixed(weight):
            # `16 * block + thread / 32` is `(512 * block + thread) / 32`, which a guard may bound.
            quotient, rest = split_multiple(term - atom * weight, weight)
            moving = polynomial({m: c for m, c in quotient.parts.items() if m.mentions("block")}, 0)
            joined = atom.args[0] + moving * atom.args[1]
            for top in islice(self._above(joined, facts), 1 if moving.parts else 0):
                left = rest + (quotient - moving) * weight
                yield from self._above(left + _divided(top, atom.args[1]) * weight, facts)
        for fact in facts:
            opposing = coefficient_of(fact, atom) if atom.variables <= fact.variables else None
            if opposing is None or self._bounds.range(opposing * -sign)[0] < 1:
                continue
            others = tuple(other for other in facts if other is not fact)
            multiplier = exact_quotient(-weight, opposing)
            if multiplier is not None and self._bounds.range(multiplier)[0] >= 0:
                yield from self._above(term + fact * multiplier, others)
            elif sign > 0 and is_fixed(opposing):
                limit = div(fact - opposing * atom, -opposing)
                yield from self._above(term + (limit - atom) * weight, others)
        if atom.op == "ite" or atom.op == ("max" if sign > 0 else "min"):
            yield from self._by_cases(term, atom, facts)
        for limit in self._limits(atom, sign, facts):
            yield from self._above(term + (limit - atom) * weight, facts)

    def _limits(self, atom: Term, sign: int, facts: Facts) -> Iterator[Term]:
        """Terms that are at least the atom, or with a negative sign at most."""
        op, args, bounds = atom.op, atom.args, self._bounds
        if op == ("min" if sign > 0 else "max") or op == "group":
            yield from sorted(args, key=lambda argument: not is_fixed(argument))
        elif op == "div" and is_fixed(args[1]) and self._is_positive(args[1]):
            for top in islice(self._above(args[0] * sign, facts), 2):
                yield _divided(top * sign, args[1])
        elif op == "mod" and sign > 0 and self._is_positive(args[1]):
            yield args[1] - 1
        elif op == "bitand" and sign > 0:
            yield from (argument for argument in args if bounds.range(argument)[0] >= 0)
        elif op == "wrap" and sign > 0 and self._never(args[1] - 1 - args[0]):
            yield args[0]
        elif sign > 0 and isinstance(atom, Variable) and atom in self._largest:
            yield self._largest[atom]
        extreme = bounds.range(atom)[sign > 0]
        if abs(extreme) <= LARGEST_CONSTANT:
            yield const(extreme)

    def _is_positive(self, divisor: Term) -> bool:
        """A branch that divides has assumed so, and has left that as one side of a condition."""
        low, assumed = self._bounds.range(divisor)[0], divisor >= 1
        either = (condition for condition in self._conditions if condition.op == "or")
        return low >= 1 or (
            low == 0 and is_fixed(divisor) and any(assumed in c.args for c in either)
        )

    def _never(self, term: Term) -> bool:
        """Whether the term is always negative."""
        return refutes(self._conditions, term, self._bounds)

    def _by_cases(self, term: Term, atom: Term, facts: Facts) -> Iterator[Term]:
        first, second = atom.args[-2:]
        test = atom.args[0] if atom.op == "ite" else first >= second
        test = first <= second if atom.op == "min" else test
        tops = []
        for condition, value in ((test, first), (~test, second)):
            replace, outer = Substitution({atom: value}), self._bounds
            self._bounds = outer.given([condition])
            either = (c for c in self._conditions if c.op == "or" and c.variables & test.variables)
            self._bounds = self._bounds.given([*map(self._bounds.simplify, either)])
            known = (condition.args[0],) if condition.op == "ge" else ()
            if not self._bounds.contradictory:
                case = self._bounds.simplify(replace(term))
                rest = map(self._bounds.simplify if is_fixed(test) else replace, facts)
                tops.append(least(list(islice(self._above(case, (*known, *rest)), 2))))
            self._bounds = outer
        found = [top for top in tops if top is not None]
        if len(found) == len(tops) == 1:
            yield found[0]
        elif len(found) == 2:
            yield ite(test, *found) if is_fixed(test) else self._bounds.simplify(maximum(*found))


def _either_bound(condition: Term, bounds: Bounds) -> Facts:
    """A loop has made no trip, or its last one was within its bound."""
    moving = [variable for variable in condition.variables if not is_fixed(variable)]
    if len(moving) != 1 or any(part.op != "ge" for part in condition.args):
        return ()
    tops = [part.args[0] + moving[0] for part in condition.args]
    if not all(is_fixed(top) and not _is_vast(top) for top in tops):
        return ()
    return (bounds.simplify(reduce(maximum, tops)) - moving[0],)


def _is_vast(term: Term) -> bool:
    """Whether the limit of a type went into it."""
    return any(abs(number) >= 2**30 for number in (term.value, *term.parts.values()))


def _divided(dividend: Term, divisor: Term) -> Term:
    """`(n * d - 1) / d` is `n - 1`."""
    whole = exact_quotient(dividend + 1, divisor)
    return div(dividend, divisor) if whole is None else whole - 1


def least(candidates: Sequence[Term]) -> Term | None:
    """Each is a bound, so the lowest is; which one that is may depend on the sizes."""
    if not candidates:
        return None

    def lowest(size: int) -> Iterator[Term]:
        values = [
            Evaluation({v: min(max(size, v.low), v.high) for v in term.variables})(term)
            for term in candidates
        ]
        first, *alike = (t for t, v in zip(candidates, values, strict=True) if v == min(values))
        yield first
        yield from (term for term in alike if term.variables.isdisjoint(first.variables))

    return reduce(minimum, dict.fromkeys(term for size in SAMPLES for term in lowest(size)))
