"""Removes the variables that equations define, so that no procedure has to search for them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from launchlint.solver.intervals import Bounds
from launchlint.solver.rewriting import Substitution
from launchlint.solver.terms import Term, Variable, conjuncts

MAX_ROUNDS = 4


class Reduced(NamedTuple):
    conditions: list[Term]
    definitions: dict[Variable, Term]  # in the variables that remain
    bounds: Bounds


def reduce(conditions: Sequence[Term], bounds_of: Callable[[list[Term]], Bounds]) -> Reduced:
    """Equivalent conditions, without decided alternatives and without defined variables."""
    current = list(conditions)
    definitions: dict[Variable, Term] = {}
    for _ in range(MAX_ROUNDS):
        plain = [condition for condition in current if condition.op != "or"]
        bounds = bounds_of(plain)
        if bounds.contradictory:
            break
        decided = (bounds.simplify(c) if c.op == "or" else c for c in current)
        changed = list(dict.fromkeys(part for c in decided for part in conjuncts(c)))
        found = _definitions(changed)
        if not found and changed == current:
            break
        replace = Substitution(found)
        definitions = {v: replace(term) for v, term in definitions.items()} | found
        ranges = [c for v, term in found.items() for c in (term >= v.low, term <= v.high)]
        parts = (part for c in (*map(replace, changed), *ranges) for part in conjuncts(c))
        current = list(dict.fromkeys(parts))
    else:
        bounds = bounds_of(current)
    return Reduced(current, definitions, bounds)


def _definitions(conditions: Sequence[Term]) -> dict[Variable, Term]:
    found: dict[Variable, Term] = {}
    for condition in conditions:
        if condition.op != "eq":
            continue
        difference = Substitution(found)(condition.args[0]) if found else condition.args[0]
        # What the user has a name for is kept.
        parts = sorted(
            difference.parts.items(), key=lambda p: (bool(getattr(p[0], "name", "")), -p[0].id)
        )
        for part, coefficient in parts:
            if isinstance(part, Variable) and abs(coefficient) == 1:
                value = part - difference * coefficient
                if part not in value.variables:
                    replace = Substitution({part: value})
                    found = {v: replace(term) for v, term in found.items()} | {part: value}
                    break
    return found
