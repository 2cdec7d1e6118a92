"""The inputs for which a host loop never ends. No fault after the loop has them as its witness."""

from __future__ import annotations

from math import gcd

from launchlint.engine.loops.carried import Carried
from launchlint.engine.memory.contents import value_at
from launchlint.engine.state import State
from launchlint.engine.values import Int, number
from launchlint.solver.operators import mod
from launchlint.solver.prover import slope
from launchlint.solver.rewriting import Substitution
from launchlint.solver.terms import FALSE, INPUT_KINDS, TRUE, ZERO, Term, Variable, all_of, const

_NARROWEST_WRAP = 2**8


def never_ends(k: Variable, condition: Term, end: State | None, carried: list[Carried]) -> Term:
    """For a loop whose only way out is its `condition`. `end` is the state after trip `k`."""
    if end is None:
        return FALSE
    found = _stands_still(k, condition, end, carried) | _steps_over(k, condition)
    on_inputs = all(variable.kind in INPUT_KINDS for variable in found.variables)
    return found if on_inputs and found is not TRUE else FALSE


def _stands_still(k: Variable, condition: Term, end: State, carried: list[Carried]) -> Term:
    """The first trip leaves all that the condition reads as it was, so every trip does."""
    start: dict[Term, Term] = {k: ZERO}
    unchanged = []
    for scalar in carried:
        if not (isinstance(scalar.head, Int) and isinstance(scalar.first, Int)):
            continue
        head = number(scalar.head)
        if scalar.form == "unknown" and head in condition.variables and scalar.region in end.store:
            after = number(value_at(end.store[scalar.region], scalar.offset, scalar.type)[0])
            if k in after.variables:
                return FALSE
            start[head] = number(scalar.first)
            unchanged.append(after.equals(head))
    if k in condition.variables:
        weight = slope(condition.args[0], k) if condition.op == "ge" else None
        unchanged.append(FALSE if weight is None else weight.equals(0))
    return Substitution(start)(condition & all_of(unchanged))


def _steps_over(k: Variable, condition: Term) -> Term:
    """`i != n`, where `i` steps past `n`, and does so again each time that it wraps."""
    difference = condition.args[0].args[0] if condition.op == "not" else None
    weight = None if difference is None else slope(difference, k)
    if difference is None or weight is None or not weight.constant:
        return FALSE
    return ~mod(difference - weight * k, const(gcd(weight.value, _NARROWEST_WRAP))).equals(0)
