"""What the rest of a run says about an input: its memory, and whether the program gets by."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property

from launchlint.facts.findings import Reason
from launchlint.facts.trace import Guard, Reservation, Trace, Transfer
from launchlint.queries.examples import Example, Finder
from launchlint.queries.severity import Evidence
from launchlint.solver.rewriting import Evaluation, Substitution
from launchlint.solver.terms import (
    FALSE,
    INPUT_KINDS,
    ZERO,
    Term,
    Variable,
    all_of,
    any_of,
    subterms,
    variables_of,
)

ORDINARY_MEMORY = 1 << 30  # bytes, in all buffers together
MAX_OBSTACLES = 4  # that the search for one witness goes round


def _of_inputs(term: Term) -> bool:
    return all(variable.kind in INPUT_KINDS for variable in term.variables)


class Run:
    def __init__(self, finder: Finder, trace: Trace):
        self._finder, self._trace = finder, trace
        self.checks_status = trace.checks_status

    def sized_by(self, inputs: frozenset[Variable]) -> list[Reservation]:
        return [r for r in self._trace.reservations if not inputs.isdisjoint(r.size.variables)]

    def memory(self, values: Mapping[Variable, int]) -> int:
        """The bytes that these inputs ask for, without wrapping. Any other size counts as 1."""
        given = {v: n for v, n in values.items() if v.kind in INPUT_KINDS}
        fix = Substitution(given)
        total = 0
        for made in self.sized_by(frozenset(given)):
            if FALSE not in map(fix, made.guard):
                others = {v: max(v.low, 1) for v in made.size.variables}
                total += max(Evaluation(others | given)(made.size), 0)
        return total

    def multiplies(self, first: Variable, second: Variable) -> bool:
        """Whether they are two axes of one buffer."""
        sizes = [made.size for made in self.sized_by(frozenset((first,)))]
        return any(
            term.op == "product" and first in one.variables and second in other.variables
            for term in subterms(sizes)
            for position, one in enumerate(term.args)
            for other in (*term.args[:position], *term.args[position + 1 :])
        )

    def allocates_by(self, variable: Variable) -> bool:
        return bool(self.sized_by(frozenset((variable,))))

    def only_shapes(self, variable: Variable) -> bool:
        """Whether an input says how the work is divided, and not how much of it there is."""
        return variable not in self._problem_sizes

    @cached_property
    def _problem_sizes(self) -> frozenset[Variable]:
        """What buffers, copies and kernels are given, less what a grid is divided by."""
        trace, launches = self._trace, self._trace.launches
        given = [made.size for made in trace.reservations]
        given += [size for copy in trace.transfers for size in (copy.width, copy.height)]
        given += [a.value for x in launches for a in x.arguments if a.value is not None]
        grids = [size for launch in launches for size in launch.grid]
        grids += [size for x in launches if x.ndrange for size in x.ndrange.global_size]
        divisors = (term.args[1] for term in subterms(grids) if term.op == "div")
        return variables_of(given) - variables_of(divisors)

    def reached(self, example: Example, before: int = 0) -> Example | Reason:
        """An example of the same fault in a run that gets to it, and that is not extreme.

        `before` is the fault's `order`. Without one, no copy is taken to precede it.
        """
        avoided: list[Term] = []
        while example.inputs and len(avoided) < MAX_OBSTACLES:
            obstacle = next(self._obstacles(example, before), None)
            if obstacle is None:
                break
            avoided.append(obstacle[0])
            other = self._finder.narrowed(example, avoided)
            if not isinstance(other, Example):
                verdict = obstacle[1]
                if isinstance(verdict, Evidence):
                    return example.resting_on(verdict)
                return verdict
            example = other
        return example

    def _obstacles(self, example: Example, before: int) -> Iterator[tuple[Term, Evidence | Reason]]:
        """Conditions that a better witness meets, each with what follows if there is none."""
        inputs = frozenset(example.inputs)
        known = frozenset(example.values)
        host = set(example.question.host)

        def happens(guard: Guard, event: Term) -> Term | None:
            condition = all_of([*(c for c in guard if c not in host), event])
            certain = _of_inputs(condition) and condition.variables <= known
            decided = certain and not inputs.isdisjoint(condition.variables)
            return condition if decided and example(condition) else None

        for made in self.sized_by(inputs):
            too_large = made.size > self._trace.profile.memory
            if made.checked and (fails := happens(made.guard, too_large)) is not None:
                message = "it needs an input whose buffers no device can allocate"
                yield ~fails, Reason("refused-allocation", message, "", made.span)
        if example.severity != "warning":
            return
        for copy in self._trace.transfers:
            if copy.checked and copy.order < before:
                fails = happens(copy.guard, _leaves_device_buffer(copy))
                if fails is not None:
                    message = f"it needs an input for which `{copy.function}` fails before it"
                    yield ~fails, Reason("refused-copy", message, "", copy.span)
        for guard in self._refusals:
            if (refused := happens(guard, ~FALSE)) is not None:
                yield ~refused, Evidence.REFUSED_LATER
        if self.memory(example.values) > ORDINARY_MEMORY and not self._finder.admitted(example):
            sizes = (made.size for made in self.sized_by(inputs) if made.size.variables <= known)
            yield sum(filter(_of_inputs, sizes), ZERO) <= ORDINARY_MEMORY, Evidence.EXTREME_INPUT

    @cached_property
    def _refusals(self) -> list[Guard]:
        """The guards under which the program gives up, less the checks that they came through."""
        guards = [refusal.guard for refusal in self._trace.refusals if refusal.guard]
        passed = {~guard[-1] for guard in guards}
        return [
            (*(c for c in guard[:-1] if c not in passed), guard[-1])
            for guard in guards
            if _of_inputs(guard[-1])
        ]


def _leaves_device_buffer(copy: Transfer) -> Term:
    """The API knows the sizes of its own buffers, and refuses a copy that leaves one."""
    return any_of(
        copy.end(side) > side.extent
        for side in (copy.target, copy.source)
        if side is not None and side.extent is not None and side.buffer.space != "host"
    )
