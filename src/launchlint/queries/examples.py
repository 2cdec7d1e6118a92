"""Searches for concrete values under which a fault happens, and says how sure they are."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from launchlint.facts.findings import Reason
from launchlint.facts.trace import Wrap
from launchlint.queries.questions import (
    UNDECIDED,
    Example,
    Outcome,
    Question,
    own_copy,
    type_limits,
)
from launchlint.queries.severity import Evidence
from launchlint.solver.rewriting import Evaluation, Substitution
from launchlint.solver.solving import Solver, flatten, relevant
from launchlint.solver.terms import (
    FALSE,
    INPUT_KINDS,
    OPAQUE_KINDS,
    TRUE,
    ZERO,
    Term,
    Variable,
    all_of,
    in_order,
    subterms,
    variables_of,
)

__all__ = ["UNDECIDED", "Example", "Finder", "Outcome", "Question"]
__all__ += ["closure", "opaque_reason", "own_copy", "selectors", "type_limits"]

INPUT_LADDER = (4096, 2**26)  # beyond the last, an input is extreme unless the program admits it
NEAR_TYPE_LIMIT = 2**16
INT_LIMITS = (2**31, 2**32)
MAX_REPLAYED_TRIPS = 4096
MAX_RETRIES = 3
PRESENCE = " != NULL"  # for plugins: ends the name of each variable that `is_presence`


def _fits(wrap: Wrap) -> Term:
    low, high = type_limits(wrap)
    return (wrap.value >= low) & (wrap.value <= high) | ~all_of(
        condition for condition in wrap.guard if condition.variables & wrap.value.variables
    )


def selectors(terms: Sequence[Term]) -> set[Variable]:
    """The inputs that only choose between cases, and so may well be zero."""
    compared = set(subterms(terms, lambda term: term.op != "eq" or len(term.args[0].parts) > 1))
    every = (v for v in variables_of(terms) if v.kind in INPUT_KINDS)
    return {v for v in every if v.high <= 1 or (v not in compared and not v.is_size)}


def _reaching_trips(question: Question) -> list[Term]:
    """A fault in a late trip of a host loop depends on the inputs that let the loop get there."""
    trips = {v for v in variables_of((question.fault, *question.kernel)) if v.kind == "counter"}
    return [condition for condition in question.host if not trips.isdisjoint(condition.variables)]


def closure(variables: Iterable[Variable]) -> set[Variable]:
    """These variables, and those that their opaque values were computed from."""
    found: set[Variable] = set()
    waiting = list(variables)
    while waiting:
        variable = waiting.pop()
        if variable not in found:
            found.add(variable)
            waiting.extend(variable.depends)
    return found


class Finder:
    def __init__(self, solver: Solver, defaults: Sequence[tuple[Variable, int]]):
        self.solver = solver
        self.defaults = dict(defaults)
        self._outcomes: dict[object, Outcome] = {}

    def ordinary(self, conditions: Sequence[Term], fault: Term = TRUE) -> list[Term]:
        """The conditions, and that sizes are positive where the conditions let them be."""
        bounds = self.solver.bounds(conditions)
        sizes = (v for v in in_order(variables_of((*conditions, fault))) if v.is_size)
        return [*conditions, *(v >= 1 for v in sizes if bounds.decide(v >= 1) is None)]

    def impossible(self, conditions: Sequence[Term], fault: Term, *, quick: bool = False) -> bool:
        if fault is FALSE:
            return True
        if self.solver.exhausted:
            return False
        connected = relevant(conditions, fault.variables)
        return self.solver.impossible(self.ordinary(connected, fault), fault, quick=quick)

    def examine(self, question: Question) -> Outcome:
        if self.impossible((*question.host, *question.kernel), question.fault):
            return None
        if self.solver.exhausted:
            return UNDECIDED
        key = question._replace(wraps=())
        if key not in self._outcomes:
            self._outcomes[key] = self._search(question)
        return own_copy(self._outcomes[key])

    def narrowed(self, example: Example, conditions: Sequence[Term]) -> Outcome:
        """The same fault under further conditions, and no more severe for being narrower."""
        question = example.question
        outcome = self.examine(question._replace(host=(*question.host, *conditions)))
        if isinstance(outcome, Example):
            outcome.evidence |= example.evidence
            outcome.question = question
            outcome.capped(example.severity)
        return outcome

    def _search(self, question: Question) -> Outcome:
        everything = flatten(
            [*self.ordinary((*question.host, *question.kernel), question.fault), question.fault]
        )
        focus = variables_of((question.fault, *question.kernel, *question.least))
        context = relevant(everything, focus)
        apart = [condition for condition in everything if condition not in context]
        if self.solver.solve(context) == "unsat" or not self.solver.satisfiable(apart):
            return None
        if any(variable.compiled for variable in variables_of(everything)):
            return Reason("opaque-guard", "it stands behind a comparison of `typeid`s")
        data = [v for v in in_order(question.fault.variables - question.loaded) if v.kind == "data"]
        if data and not question.reachable and all(v.axiom is TRUE for v in data):
            return opaque_reason(data)
        demands, soft = self._split(question, context)
        doubt = self._hidden_check(question, context, apart)
        if doubt is not None:
            return doubt
        tested = [v for v in in_order(variables_of(soft) | question.loaded) if v.produced]
        produced = [v.produced() for v in tested if v.produced]
        if produced and not isinstance(self.solver.solve([*context, *produced]), dict):
            return opaque_reason(tested)
        extra: list[Term] = []
        reason = UNDECIDED
        for _ in range(2 if demands else MAX_RETRIES):
            found = self._ordinary_values(question, [*context, *produced, *extra])
            if found is None:
                # Unless something was added only to get a better example, there is none.
                return None if reason is UNDECIDED and self._only_wraps(context, extra) else reason
            values, conditions, needs = found
            objection = self._objection(question, values, demands)
            if objection is None:
                example = Example(
                    self._smallest(question, conditions, values, demands), question, context
                )
                example.loaded = bool(question.loaded) or any(c in question.kernel for c in soft)
                example.loaded |= any(v.on_data and n for v, n in example.values.items())
                self._record_evidence(
                    example,
                    needs,
                    lost=any(
                        c.mentions("lost") or (c.mentions("opaque") and c in question.host)
                        for c in everything
                    ),
                )
                return example
            extra.append(objection[0])
            reason = objection[1] or reason
        return reason

    def _only_wraps(self, context: list[Term], extra: list[Term]) -> bool:
        return bool(extra) and self.solver.solve([*context, *extra]) == "unsat"

    def _split(self, question: Question, context: list[Term]) -> tuple[list[Term], list[Term]]:
        """Conditions on opaque values that must hold whatever those are, and the others."""
        axioms = set(flatten(variable.axiom for variable in in_order(variables_of(context))))
        in_kernel = set(flatten(question.kernel))
        chosen = {v for v in variables_of(context) if v.kind not in OPAQUE_KINDS}
        demands: list[Term] = []
        soft: list[Term] = []
        for condition in context:
            opaque = {v for v in condition.variables if v.kind in OPAQUE_KINDS} - question.loaded
            if not opaque or (condition in axioms and condition is not question.fault):
                continue
            behind = closure(condition.variables)
            if not opaque.isdisjoint(question.fault.variables) and condition not in question.host:
                needed = True
            elif condition in in_kernel:
                per_thread = any(v.kind in ("thread", "block", "counter") for v in behind)
                on_data = all(v.kind == "data" for v in opaque) and not per_thread
                needed = condition.mentions("lost") or not (on_data or question.reachable)
            else:
                ways = condition.args if condition.op == "or" else (condition,)
                free = any(chosen.isdisjoint(closure(way.variables)) for way in ways)
                needed = not (question.reachable or free)
            (demands if needed else soft).append(condition)
        return demands, soft

    def _hidden_check(
        self, question: Question, context: list[Term], apart: list[Term]
    ) -> Reason | None:
        """An opaque test of the very inputs in question may be what rules them out."""
        chosen = {
            v
            for v in variables_of(context)
            if v.kind not in OPAQUE_KINDS and v not in self.defaults
        }
        if question.reachable or chosen.isdisjoint(closure(variables_of(apart))):
            return None
        message = "a check on the host that was not understood may rule it out"
        return Reason("opaque-guard", message, "state the condition with `// launchlint: assume`")

    def _ordinary_values(
        self, question: Question, conditions: list[Term]
    ) -> tuple[dict[Variable, int], list[Term], Evidence] | None:
        """A solution with the plainest possible inputs, and the conditions that keep them so."""
        inputs = [v for v in in_order(variables_of(conditions)) if v.kind in INPUT_KINDS]
        choosing = selectors(conditions)
        sizes = [v for v in inputs if v not in choosing and v not in self.defaults]
        present = [v for v in inputs if v.is_presence]
        positive = [v >= v.usual for v in (*sizes, *present)]
        ordinary, extreme = Evidence.ORDINARY_INPUT, Evidence.EXTREME_INPUT
        attempts = [
            ([*positive, *(v <= max(most, v.low) for v in sizes if v.kind != "device")], ordinary)
            for most in (INPUT_LADDER if sizes else INPUT_LADDER[:1])
        ]
        untouched = [v.equals(value) for v, value in self.defaults.items() if v in inputs]
        if untouched:
            attempts.insert(0, ([*attempts[0][0], *untouched], ordinary))
        attempts += [(positive, extreme), ([], extreme)] if sizes or present else []
        gave_up = 0
        for added, needs in attempts:
            # Where z3 gives up on small inputs, it does on larger ones too.
            answer = self.solver.solve([*conditions, *added], quick=gave_up >= 2)
            gave_up += answer == "unknown"
            if isinstance(answer, dict):
                for preference in question.prefer:
                    better = self.solver.solve([*conditions, *added, preference])
                    if isinstance(better, dict):
                        return better, [*conditions, *added, preference], needs
                return answer, [*conditions, *added], needs
        return None

    def _objection(
        self, question: Question, values: dict[Variable, int], demands: list[Term]
    ) -> tuple[Term, Reason | None] | None:
        """Why these values are no witness, as a condition for the next ones."""
        evaluate = Evaluation(values)
        for wrap in question.wraps:
            # A thread that the fault does not depend on is the first, as in the example.
            unset = wrap.value.variables - values.keys()
            if all(v.kind in ("thread", "block") for v in unset) and not evaluate(_fits(wrap)):
                if not wrap.modular:
                    return _fits(wrap), None
                if any(term.mentions(*INPUT_KINDS) for term in (wrap.value, *wrap.guard)):
                    return _fits(wrap), Reason("wrap", f"`{wrap.text}` may wrap")
        for counter in in_order(v for v in values if v.kind == "counter" and values[v]):
            passed = question.any_trip and counter in variables_of(question.host)
            if not passed and not self._replays(counter, values):
                message = "it is not known which trips of a loop are reached"
                return counter <= 0, Reason("loop", message, "")
        if not demands:
            return None
        chosen = {
            v: n for v, n in values.items() if v.kind not in OPAQUE_KINDS or v in question.loaded
        }
        fix = Substitution(chosen)
        opaque = in_order(variables_of(demands) - chosen.keys())
        axioms = flatten(variable.axiom for variable in opaque)
        # What the host has seen to of these values alone, such as that a count is not negative.
        seen = (c for c in flatten(question.host) if c.variables and c.variables <= {*opaque})
        axioms += [condition for condition in seen if condition not in demands]
        # Solving for copies keeps the axioms from coming back with their variables free.
        copies = {
            v: Variable("", v.kind, v.low, v.high)
            for v in in_order(variables_of([*axioms, *demands]) - chosen.keys())
        }
        rename = Substitution(copies)
        answer = self.solver.solve([rename(fix(c)) for c in (*axioms, ~all_of(demands))])
        if answer == "unsat":
            return None
        reason = opaque_reason(opaque)
        if isinstance(answer, str):
            return FALSE, reason
        against = Substitution({v: answer.get(copy, max(v.low, 0)) for v, copy in copies.items()})
        return against(all_of(demands) | ~all_of(axioms)), reason

    def _replays(self, counter: Variable, values: dict[Variable, int]) -> bool:
        if counter.replay is TRUE:
            return True
        trips = range(values[counter])
        if len(trips) > MAX_REPLAYED_TRIPS or not counter.replay.variables <= values.keys():
            return False
        return all(Evaluation(values | {counter: trip})(counter.replay) for trip in trips)

    def _smallest(
        self,
        question: Question,
        conditions: list[Term],
        values: dict[Variable, int],
        demands: list[Term],
    ) -> dict[Variable, int]:
        best = values
        held = [*conditions]
        inputs = [v for v in in_order(values) if v.kind in INPUT_KINDS]
        sizes = [v for v in inputs if v.high > 1 and v not in self.defaults]
        if sizes and question.least:
            best = self.solver.minimise(held, sum(sizes, ZERO), best)
        held += [v.equals(best[v]) for v in inputs]
        for goal in question.least:
            if goal.variables and goal.variables <= best.keys():
                best = self.solver.minimise(held, goal, best)
                held.append(goal.equals(Evaluation(best)(goal)))
        return (
            best if best is values or self._objection(question, best, demands) is None else values
        )

    def _record_evidence(self, example: Example, needs: Evidence, lost: bool) -> None:
        question, values = example.question, example.values
        choose = Substitution({v: values[v] for v in self.defaults if v in values})
        terms = (question.fault, *question.kernel)
        claims = [choose(term) for term in (*terms, *_reaching_trips(question))]
        example.inputs = self.deciding_inputs(values, claims)
        if example.needs_null:
            needs = Evidence.CALLER_NULL
        elif not example.inputs or self._always(example, claims, choose):
            needs = Evidence.ALWAYS
        elif (
            needs is Evidence.EXTREME_INPUT
            and all(values[v] >= 1 for v in example.inputs)
            and self.admitted(example)
        ):
            needs = Evidence.ORDINARY_INPUT
        example.evidence = frozenset({needs})
        if needs is not Evidence.ALWAYS and any(v.is_state for v in example.inputs):
            example.resting_on(Evidence.PROGRAM_STATE)
        if lost:
            example.resting_on(Evidence.UNFOLLOWED_CONDITION)
        if example.loaded:
            example.resting_on(Evidence.LOADED_DATA)

    def deciding_inputs(
        self, values: dict[Variable, int], terms: Sequence[Term]
    ) -> tuple[Variable, ...]:
        """The inputs that the terms depend on, given how many arguments the program has."""
        choose = Substitution({v: values[v] for v in self.defaults if v in values})
        chosen = [choose(term) for term in terms]
        # An opaque value is known by its axiom, such as the test that ended a loop.
        axioms = flatten(v.axiom for v in in_order(variables_of(chosen)) if v.kind in OPAQUE_KINDS)
        used = in_order(variables_of([*chosen, *map(choose, axioms)]))
        return tuple(v for v in used if v.kind in INPUT_KINDS and v in values)

    def _always(self, example: Example, claims: list[Term], choose: Substitution) -> bool:
        """Whether the same thread fails for every input that gets there."""
        values = example.values
        fix = Substitution(
            {v: n for v, n in values.items() if v.kind in ("thread", "block", "counter")}
        )
        reaching = _reaching_trips(example.question)
        host = [fix(choose(c)) for c in example.question.host if c not in reaching]
        return self.impossible(host, ~all_of(map(fix, claims)))

    def sizes(self, example: Example) -> list[Variable]:
        """The example's inputs that are amounts: they choose no case, and describe no device."""
        choosing = selectors(example.context) | self.defaults.keys()
        return [v for v in example.inputs if v not in choosing and v.kind != "device"]

    def admitted(self, example: Example) -> bool:
        """Whether the program's own checks put an upper bound on each input that matters."""
        choosing = selectors(example.context) | self.defaults.keys()
        choose = Substitution({v: example.values[v] for v in choosing if v in example.values})
        checks = flatten(map(choose, example.question.host))
        # Only a comparison with a constant counts: one with another value may hold for any size.
        bounds = self.solver.bounds(
            [c for c in checks if c.op == "ge" and len(c.args[0].parts) == 1]
        )
        sizes = self.sizes(example)
        if any(0 <= limit - example(v) < limit // 256 for v in sizes for limit in INT_LIMITS):
            return False  # a check that a size fits an `int` does not say that it may fill one
        return bool(sizes) and all(
            bounds.range(v)[1] < v.high - min(NEAR_TYPE_LIMIT, v.high // 256) for v in sizes
        )


def opaque_reason(variables: Sequence[Variable]) -> Reason:
    kinds = {variable.kind for variable in variables}
    if "lost" in kinds:
        remedy = "give the missing header's folder with -I, or its macros with -D"
        return Reason("parse-error", "it depends on code that did not parse", remedy)
    remedy = "state the bound with `// launchlint: assume`"
    if "data" in kinds:
        return Reason("data-dependent", "it depends on loaded data", remedy)
    named = next((variable.name for variable in variables if variable.name), "")
    source = f"`{named}`" if named else "a value"
    return Reason("opaque-value", f"it depends on {source}, which could not be followed", remedy)
