"""Makes a solution smaller by evaluation alone, which spares z3 a bisection."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from functools import partial

from launchlint.solver.intervals import Bounds
from launchlint.solver.rewriting import Evaluation, Substitution, Values
from launchlint.solver.terms import Term, Variable, all_of, in_order

LONGEST_DESCENT = 2**62  # a range has to know its length


def lowered(
    conditions: Sequence[Term], goal: Term, solution: Values, bounds: Bounds
) -> dict[Variable, int]:
    """A solution whose `goal` is no larger. Each variable of the goal goes down in turn."""
    values = dict(solution)
    for variable in in_order(goal.variables & values.keys()):
        least = max(bounds.range(variable)[0], values[variable] - LONGEST_DESCENT)
        if values[variable] <= least:
            continue
        kept = all_of(c for c in conditions if variable in c.variables)
        kept &= goal <= Evaluation(values)(goal)
        others = {v: values[v] for v in kept.variables if v is not variable and v in values}
        holds = partial(_holds, Substitution(others)(kept), variable)
        candidates = range(least, values[variable])
        found = least + (0 if holds(least) else bisect_left(candidates, True, key=holds))
        if holds(found):
            values[variable] = found
    return values


def _holds(condition: Term, variable: Variable, value: int) -> bool:
    return bool(Evaluation({variable: value})(condition))
