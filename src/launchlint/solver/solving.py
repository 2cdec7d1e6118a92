"""Decides conjunctions: by intervals, then elimination, then a few guesses, then z3."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Sequence

from launchlint.solver.descent import lowered
from launchlint.solver.equations import Reduced, reduce
from launchlint.solver.intervals import Bounds
from launchlint.solver.outlines import Outlines, is_intricate
from launchlint.solver.prover import FEW_STEPS, refutes
from launchlint.solver.rewriting import Evaluation, Substitution, Values
from launchlint.solver.smt import Z3, Answer
from launchlint.solver.terms import (
    FALSE,
    INPUT_KINDS,
    OPAQUE_KINDS,
    Term,
    Variable,
    conjuncts,
    in_order,
    spend,
    subterms,
    variables_of,
    work,
)

# What one entry point may spend on z3. A question that hits its resource limit costs more.
RESOURCE_LIMIT = 50_000
WORK_LIMIT = 1_500_000  # arithmetic on terms, in elimination
TOTAL_WORK_LIMIT = 3_000_000
EFFORT_LIMIT = 2000
UNDECIDED_EFFORT = 80
RENEWED_EFFORT = 6 * UNDECIDED_EFFORT
RESOURCES_PER_EFFORT = 2000  # of a question that is decided
LATE_SHARE = 0.25
GUESSED_INPUTS = (1, 1024, 4)
LARGE_GUESS = 2**24
SOLUTIONS_KEPT = 4


def flatten(conditions: Iterable[Term]) -> list[Term]:
    """The distinct conjuncts, with the axioms of their variables."""
    found: dict[Term, None] = {}
    seen: frozenset[Variable] = frozenset()
    batch = list(conditions)
    while batch:
        found.update((part, None) for condition in batch for part in conjuncts(condition))
        fresh = variables_of(batch) - seen
        seen |= fresh
        batch = [variable.axiom for variable in in_order(fresh)]
    return list(found)


def relevant(conditions: Sequence[Term], focus: Iterable[Variable]) -> list[Term]:
    """The conditions that are connected to `focus` by shared variables."""
    reached = set(focus)
    spend(len(conditions) // 4)
    waiting = [condition for condition in conditions if condition.variables]
    while True:
        remaining = []
        for condition in waiting:
            if reached.isdisjoint(condition.variables):
                remaining.append(condition)
            else:
                reached |= condition.variables
        if len(remaining) == len(waiting):
            apart = set(remaining)
            return [condition for condition in conditions if condition not in apart]
        waiting = remaining


class Solver:
    """Answers are cached, and depend only on the questions asked of this solver so far."""

    def __init__(self, resource_limit: int = RESOURCE_LIMIT):
        self._z3 = Z3(resource_limit)
        self._work_allowed, self._work_before = WORK_LIMIT, work()
        self._answers: dict[frozenset[Term], Answer] = {}
        self._no_bounds = Bounds()
        self._bounds: dict[tuple[Bounds, Term], Bounds] = {}
        self._reduced: dict[tuple[Term, ...], Reduced] = {}
        self._unrefuted: set[frozenset[Term]] = set()
        self._spares: list[Solver] = []
        self._outlines = Outlines()
        self._solutions: deque[dict[Variable, int]] = deque(maxlen=SOLUTIONS_KEPT)
        self.effort = 0
        self._full_until, self._late_until = EFFORT_LIMIT, 2 * EFFORT_LIMIT

    @property
    def exhausted(self) -> bool:
        """Whether so much has been asked that no further question should be."""
        return work() - self._work_before > TOTAL_WORK_LIMIT

    def renew(self) -> None:
        """Questions of a new kind get some effort, whatever the earlier ones took."""
        self._full_until = max(self._full_until, self.effort + RENEWED_EFFORT)
        self._late_until = max(self._late_until, self.effort + 2 * RENEWED_EFFORT)

    def excuse(self, amount: int) -> None:
        """Work that was not done for this solver does not count against it."""
        self._work_before += amount

    def close(self) -> None:
        self._z3.close()
        for spare in self._spares:
            spare.close()

    def spare(self) -> Solver:
        """A solver with a budget of its own, which is closed with this one."""
        self._spares.append(Solver(RESOURCE_LIMIT // 2))
        return self._spares[-1]

    def bounds(self, conditions: Sequence[Term]) -> Bounds:
        """Lists that begin alike share the work for their beginning."""
        bounds = self._no_bounds
        for condition in conditions:
            longer = self._bounds.get((bounds, condition))
            if longer is None:
                longer = self._bounds[bounds, condition] = bounds.given((condition,))
            bounds = longer
        return bounds

    def reduced(self, conditions: Sequence[Term]) -> Reduced:
        key = tuple(conditions)
        if key not in self._reduced:
            self._reduced[key] = reduce(key, self.bounds)
        return self._reduced[key]

    def impossible(self, given: Sequence[Term], claim: Term, *, quick: bool = False) -> bool:
        """Whether `claim` is proved never to hold. `quick` leaves z3 out."""
        if claim is FALSE:
            return True
        if claim.op == "or":
            return all(self.impossible(given, part, quick=quick) for part in claim.args)
        context = relevant(
            flatten([*given, *(v.axiom for v in in_order(claim.variables))]), claim.variables
        )
        key = frozenset((*context, *conjuncts(claim)))
        if key in self._answers:
            return self._answers[key] == "unsat"
        if key not in self._unrefuted and self._refuted(context, claim):
            self._answers[key] = "unsat"
            return True
        self._unrefuted.add(key)
        if quick:
            return False
        if self._outline_is_unsat(context, claim):
            self._answers[key] = "unsat"
            return True
        return self.solve([*context, claim]) == "unsat"

    def _simplified(self, context: list[Term], claim: Term) -> tuple[list[Term], Term, Bounds]:
        context, definitions, bounds = self.reduced(context)
        claim = FALSE if bounds.contradictory else bounds.simplify(Substitution(definitions)(claim))
        return [_simplify_within(c, bounds) for c in context if claim is not FALSE], claim, bounds

    def _refuted(self, context: list[Term], claim: Term) -> bool:
        context, claim, bounds = self._simplified(context, claim)
        if claim.op != "ge" or self._work_allowed <= 0:
            return claim is FALSE
        before, proved = work(), False
        if is_intricate((claim, *context)):
            near, plain = self._outlines.of(context, claim, bounds)
            proved = plain.op == "ge" and refutes(near, plain.args[0], self.bounds(near), FEW_STEPS)
        proved = proved or refutes(context, claim.args[0], bounds, 3 * FEW_STEPS)
        self._work_allowed -= work() - before
        return proved

    def _outline_is_unsat(self, context: list[Term], claim: Term) -> bool:
        context, claim, bounds = self._simplified(context, claim)
        if not is_intricate((claim, *context)):
            return False
        near, plain = self._outlines.of(context, claim, bounds)
        return self._z3.check([*near, plain], LATE_SHARE) == "unsat"

    def solve(self, conditions: Sequence[Term], *, quick: bool = False) -> Answer:
        """Values that satisfy all conditions when evaluated exactly, or why there are none."""
        parts = flatten(conditions)
        key = frozenset(parts)
        if key not in self._answers:
            answer = self._solve(parts, quick)
            if quick and answer == "unknown":
                return answer
            self._answers[key] = answer
        return self._answers[key]

    def _solve(self, parts: list[Term], quick: bool) -> Answer:
        conditions, definitions, bounds = reduce(parts, self.bounds)
        if bounds.contradictory:
            return "unsat"
        answer = self._search(
            conditions, in_order(variables_of(parts) - definitions.keys()), bounds, quick
        )
        if isinstance(answer, str):
            return answer
        evaluate = Evaluation(answer)
        values = answer | {variable: evaluate(term) for variable, term in definitions.items()}
        return values if all(map(Evaluation(values), parts)) else self._refine(parts, values)

    def _search(
        self, parts: list[Term], variables: list[Variable], bounds: Bounds, quick: bool
    ) -> Answer:
        for size in GUESSED_INPUTS:
            guess = {
                v: _nearest(size if v.kind in INPUT_KINDS else 0, v, bounds) for v in variables
            }
            if all(map(Evaluation(guess), parts)):
                return guess
        # Questions come in runs that differ by a condition or two. For a small one, z3 is quick
        # and its values are plainer.
        for earlier in self._solutions if self._solutions and is_intricate(parts) else ():
            guess = {v: _nearest(earlier.get(v, 0), v, bounds) for v in variables}
            if all(map(Evaluation(guess), reversed(parts))):
                return guess
        if quick:
            return self._one_large_input(parts, variables, bounds)
        if self.effort >= self._late_until and (self.exhausted or is_intricate(parts)):
            return "unknown"
        ranges = [c for v in variables for c in _range_conditions(v, bounds)]
        pinned = Substitution({v: r[0] for v in variables if (r := bounds.range(v))[0] == r[1]})
        # Once hard questions have used the budget up, easy ones still get an answer.
        share = 1 if self.effort < self._full_until else LATE_SHARE
        question = [*ranges, *map(pinned, parts)]
        before = self._z3.used
        answer = self._z3.check(question, share)
        decided = 1 + (self._z3.used - before) // RESOURCES_PER_EFFORT
        self.effort += int(UNDECIDED_EFFORT * share) if answer == "unknown" else decided
        if answer == "unknown":
            answer = self._with_fixed_factors(question, bounds)
        if answer == "unknown":
            return self._one_large_input(parts, variables, bounds)
        if isinstance(answer, str):
            return answer
        self._solutions.appendleft(answer)
        return {v: answer.get(v, _nearest(0, v, bounds)) for v in variables}

    def _with_fixed_factors(self, parts: list[Term], bounds: Bounds) -> Answer:
        """An unknown element size makes every offset nonlinear, yet any one size shows a fault."""
        products = (term for term in subterms(parts) if term.op == "product")
        factors = [v for v in in_order(variables_of(products)) if v.kind in OPAQUE_KINDS]
        if not factors:
            return "unknown"
        fixed = {factor: _nearest(1, factor, bounds) for factor in factors}
        answer = self._z3.check([*map(Substitution(fixed), parts)], LATE_SHARE)
        return "unknown" if isinstance(answer, str) else answer | fixed

    def _one_large_input(
        self, parts: list[Term], variables: list[Variable], bounds: Bounds
    ) -> Answer:
        """Limits are mostly broken by a single size, which a nonlinear search is slow to try."""
        inputs = [variable for variable in variables if variable.kind in INPUT_KINDS]
        for others in GUESSED_INPUTS:
            small = {v: _nearest(others if v in inputs else 0, v, bounds) for v in variables}
            for variable in inputs:
                guess = small | {variable: _nearest(LARGE_GUESS, variable, bounds)}
                if all(map(Evaluation(guess), parts)):
                    return guess
        return "unknown"

    def _refine(self, parts: list[Term], values: dict[Variable, int]) -> Answer:
        """z3 only bounds bit operations: fix their operands and ask once more."""
        inexact = [term for term in subterms(parts) if term.op.startswith("bit")]
        held = [variable.equals(values[variable]) for variable in in_order(variables_of(inexact))]
        answer = "unknown" if all(c in parts for c in held) else self.solve([*parts, *held])
        return "unknown" if isinstance(answer, str) else answer

    def satisfiable(self, conditions: Sequence[Term]) -> bool:
        """False only if proved so. Independent groups are decided, and cached, apart."""
        remaining = flatten(conditions)
        while remaining:
            group = relevant(remaining, remaining[0].variables)
            if self.solve(group) == "unsat":
                return False
            solved = set(group)
            remaining = [condition for condition in remaining if condition not in solved]
        return True

    def minimise(
        self, conditions: Sequence[Term], goal: Term, start: Values
    ) -> dict[Variable, int]:
        """The solution with the least `goal` that can be found, from the solution `start`."""
        parts = flatten(conditions)
        bounds = self.bounds(parts)
        best, low = lowered(parts, goal, start, bounds), bounds.range(goal)[0]
        high = Evaluation(best)(goal)
        # The optimum is mostly at an end of the range: try both before bisecting.
        probes = [low, high - 1]
        while low < high:
            probe = probes.pop() if probes else (low + high - 1) // 2
            if not low <= probe < high:
                continue
            answer = self.solve([*conditions, goal <= probe])
            if answer == "unknown":
                break
            if isinstance(answer, str):
                low = probe + 1
            else:
                best = lowered(parts, goal, best | answer, bounds)
                high = Evaluation(best)(goal)
        return best


def _simplify_within(condition: Term, bounds: Bounds) -> Term:
    """Simplify a condition's operand but keep the condition, which `bounds` already believes."""
    return bounds.simplify(condition.args[0]) >= 0 if condition.op == "ge" else condition


def _nearest(value: int, variable: Variable, bounds: Bounds) -> int:
    low, high = bounds.range(variable)
    return min(max(value, low), high)


def _range_conditions(variable: Variable, bounds: Bounds) -> tuple[Term, ...]:
    low, high = bounds.range(variable)
    return conjuncts((variable >= low) & (variable <= high))
