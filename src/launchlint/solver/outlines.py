"""Cuts a question down to what a thread's own code says, which is mostly enough for a proof.

A width that came out of a file parser is a tree of cases, and each case multiplies the work. That
`y * w + x` stays below `w * h` holds for any `w`, so a plain variable in its place is enough.
"""

from __future__ import annotations

from collections.abc import Sequence

from launchlint.solver.intervals import Bounds
from launchlint.solver.rewriting import rebuild
from launchlint.solver.terms import Term, Variable, conjuncts, in_order, subterms, variables_of

SMALL_QUESTION = 60  # terms
_MOVING = ("thread", "block", "counter", "data")
_INTRICATE = ("ite", "bitand", "bitor", "bitxor")


def is_intricate(conditions: Sequence[Term]) -> bool:
    return len(subterms(conditions)) > SMALL_QUESTION


class Outlines:
    def __init__(self) -> None:
        self._plain: dict[Term, Term] = {}
        self._replaced: dict[Variable, Term] = {}

    def of(self, context: Sequence[Term], claim: Term, bounds: Bounds) -> tuple[list[Term], Term]:
        """A context and a claim that have a solution whenever these do."""
        claim, conditions = self._without_cases(claim), list(map(self._without_cases, context))
        used = claim.variables
        while True:
            moving = {variable for variable in used if variable.kind in _MOVING}
            near = variables_of(c for c in conditions if not moving.isdisjoint(c.variables))
            if near <= used:
                break
            used |= near
        kept = [condition for condition in conditions if condition.variables <= used]
        for variable in in_order(used):
            low, high = bounds.range(self._replaced.get(variable, variable))
            kept += (variable >= low, variable <= high)
        return list(dict.fromkeys(part for each in kept for part in conjuncts(each))), claim

    def _without_cases(self, term: Term) -> Term:
        if not term.args:
            return term
        result = self._plain.get(term)
        if result is None:
            if term.op in _INTRICATE and not term.mentions("thread", "block"):
                result = Variable("", "opaque", term.low, term.high)
                self._replaced[result] = term
            else:
                result = rebuild(term, [self._without_cases(arg) for arg in term.args])
            self._plain[term] = result
        return result
