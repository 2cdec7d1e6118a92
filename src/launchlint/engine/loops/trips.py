"""Which trips of a summarised loop happen, from the conditions that one trip needs to go on."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from launchlint.solver.intervals import Bounds
from launchlint.solver.operators import div, exact_quotient, maximum, minimum
from launchlint.solver.prover import slope
from launchlint.solver.rewriting import Substitution
from launchlint.solver.terms import OPAQUE_KINDS, TRUE, Term, Variable, all_of, conjuncts


def ordered_form(
    condition: Term, k: Variable, bounds: Bounds, varies: Callable[[frozenset[Variable]], bool]
) -> Term:
    """Turns each `i != n`, where `i` steps onto `n`, into what it means for a running loop."""
    parts = []
    for part in conjuncts(condition):
        difference = part.args[0].args[0] if part.op == "not" else None
        weight = None if difference is None else slope(difference, k)
        if difference is not None and weight is not None and weight.constant:
            meets = exact_quotient(weight * k - difference, weight)
            if meets is not None and not varies(meets.variables):
                ahead = bounds.range(meets)[0] >= 0
                part = k < meets if ahead else (k < meets) | (meets < 0)
        parts.append(part)
    return all_of(parts)


def is_convex(condition: Term, k: Variable) -> bool:
    """Whether holding at two trips implies holding at those between."""
    if k not in condition.variables:
        return True
    if condition.op == "or":
        varying = [part for part in condition.args if k in part.variables]
        return len(varying) == 1 and is_convex(varying[0], k)
    if condition.op == "and":
        return all(is_convex(part, k) for part in condition.args)
    if condition.op not in ("ge", "eq"):
        return False
    if slope(condition.args[0], k) is not None:
        return True
    # One monotone atom around a linear term, as in `i / 4 < n`.
    varying = [monomial for monomial in condition.args[0].parts if k in monomial.variables]
    if len(varying) != 1 or varying[0].op != "div":
        return False
    sides = [side for side in varying[0].args if k in side.variables]
    return len(sides) == 1 and slope(sides[0], k) is not None


def trip_count(condition: Term, k: Variable, bounds: Bounds) -> Term | None:
    """The first `k` at which the condition fails, if that has a closed form."""
    count: Term | None = None
    for part in conjuncts(condition):
        weight = slope(part.args[0], k) if part.op == "ge" else None
        if weight is None or bounds.range(weight)[1] >= 0:
            return None
        start = part.args[0] - weight * k
        trips = div(start, -weight) + 1
        if bounds.range(trips)[0] < 0:
            trips = maximum(trips, 0)
        count = trips if count is None else minimum(count, trips)
    return count


class History(NamedTuple):
    """What reaching trip `k` says about the trips before it."""

    convex: Term  # held at each earlier trip, which its two ends decide
    replay: Term  # held at each earlier trip, and has to be checked one by one
    exact: bool  # nothing else, except loaded data, decides whether a trip is reached
    on_data: bool = False  # loaded data may end the loop early

    def reached(self, k: Variable, trip: Term) -> Term:
        if self.convex is TRUE:
            return TRUE
        first, last = (Substitution({k: at})(self.convex) for at in (trip - trip, trip - 1))
        return all_of((trip <= 0) | part for part in conjuncts(first & last))


def _only_data(condition: Term) -> bool:
    """Whether suitable data, or an unrelated opaque result, can make it hold in every trip."""
    variables = condition.variables
    opaque = any(variable.kind in OPAQUE_KINDS for variable in variables)
    return opaque and not any(
        variable.depends or variable.kind == "counter" for variable in variables
    )


def history(conditions: Sequence[Term], k: Variable, fresh: Callable[[Variable], bool]) -> History:
    """`conditions` are what one whole trip adds to the path; `fresh` variables belong to a trip."""
    convex: list[Term] = []
    replay: list[Term] = []
    exact, on_data = True, False
    for condition in conditions:
        own = [
            variable for variable in condition.variables if fresh(variable) and variable is not k
        ]
        if not own:
            (convex if is_convex(condition, k) else replay).append(condition)
        elif not any(
            _only_data(way) for way in (condition.args if condition.op == "or" else (condition,))
        ):
            exact = False
        else:
            on_data = True
    # Where only data ends the loop, as a sentinel does, it is the bound.
    counted = any(k in condition.variables for condition in (*convex, *replay))
    return History(all_of(convex), all_of(replay), exact and (counted or not on_data), on_data)
