"""Index and size arithmetic that leaves its type."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, partial
from math import prod
from typing import NamedTuple

from launchlint.facts.findings import Reason
from launchlint.facts.trace import Access, Allocation, Guard, Launch, Trace, Wrap
from launchlint.queries.contracts import reach_of
from launchlint.queries.examples import UNDECIDED, Example, Finder, Outcome, Question, type_limits
from launchlint.queries.runs import ORDINARY_MEMORY, Run
from launchlint.queries.severity import Evidence
from launchlint.queries.undecided.patience import Patience
from launchlint.solver.rewriting import Evaluation
from launchlint.solver.solving import relevant
from launchlint.solver.terms import (
    FALSE,
    INPUT_KINDS,
    OPAQUE_KINDS,
    Term,
    Variable,
    in_order,
    subterms,
    variables_of,
    work,
)

Line = tuple[str, int]
SIZES = tuple(1 << bits for bits in range(1, 34))
SEARCHES_PER_LINE = 2
WORK_FOR_NOTES = 400_000
ORDINARY_INPUT = 64
LARGEST_MODEST_INPUT = 2**28  # one that is near its own type's limit is extreme in any case


class Use(NamedTuple):
    """Where arithmetic that may wrap ends up."""

    wraps: tuple[Wrap, ...]
    guard: Guard
    buffer: Allocation | None = None
    launch: Launch | None = None
    access: Access | None = None


class Overflow(NamedTuple):
    wrap: Wrap
    use: Use
    outcome: Example | Reason


def _uses(trace: Trace) -> Iterator[Use]:
    for reservation in trace.reservations:
        if reservation.buffer.space != "host":
            yield Use(reservation.wraps, reservation.guard, reservation.buffer)
    for transfer in trace.transfers:
        side = transfer.target or transfer.source
        yield Use(transfer.wraps, transfer.guard, side.buffer if side else None)
    for launch in trace.launches:
        for access in launch.accesses:
            if access.buffer.space != "private" or access.buffer.span is not None:
                yield Use(access.wraps, launch.guard, access.buffer, launch, access)
        yield Use(launch.wraps, launch.guard, None, launch)


def overflows(
    finder: Finder, extreme: Finder | None, trace: Trace, patience: Patience | None = None
) -> list[Overflow]:
    """`extreme` searches among extreme inputs. It is apart, so that verdicts never depend on it."""
    found: list[Overflow] = []
    patience = patience or Patience()
    outcomes: dict[object, Outcome] = {}
    remote: dict[object, tuple[Wrap, Use]] = {}
    modest = _Modest(finder, Run(finder, trace))
    for use in _uses(trace):
        for wrap in use.wraps:
            key = (wrap.order, use.guard)
            if key not in outcomes:
                free = _unchecked(finder, wrap, use)
                outcomes[key] = modest.example(wrap, use)
                if outcomes[key] is not None:
                    free = []
                elif not free:
                    outcomes[key] = _examine_within(patience, finder, modest, wrap, use)
                # Inputs that wrap 64 bits ask for more memory than there is.
                if free and wrap.type.size < 8 and all(v.kind in INPUT_KINDS for v in free):
                    remote[key] = wrap, use
            if (outcome := outcomes[key]) is not None:
                found.append(Overflow(wrap, use, outcome))
    if extreme is not None:
        before = work()
        shown = {_line(each.wrap) for each in found if isinstance(each.outcome, Example)}
        extreme = Finder(extreme.solver.spare(), trace.defaults)  # its budget starts only now
        found += _notes(extreme, Run(extreme, trace), remote.values(), shown)
        finder.solver.excuse(work() - before)
    return found


def _notes(
    finder: Finder, run: Run, candidates: Iterable[tuple[Wrap, Use]], shown: set[Line]
) -> Iterator[Overflow]:
    """One for each line. The budget goes first to what the least extreme inputs wrap."""
    searches = Counter[Line]()
    threshold = cache(_threshold)
    ordered = sorted(candidates, key=lambda c: threshold(c[0].value, type_limits(c[0])))
    limit = work() + WORK_FOR_NOTES
    for wrap, use in ordered:
        if work() > limit:
            return
        line = _line(wrap)
        if line in shown or searches[line] >= SEARCHES_PER_LINE:
            continue
        # A note is about the arithmetic, so checks that were not followed only have to be passable.
        question = _question(wrap, use)._replace(reachable=True, any_trip=True)
        if finder.impossible((*question.host, *question.kernel), question.fault, quick=True):
            continue
        searches[line] += 1
        size = threshold(wrap.value, type_limits(wrap))
        outcome = _smallest(finder, question, wrap, size) or finder.examine(question)
        if isinstance(outcome, Example):
            outcome = run.reached(outcome)
        if isinstance(outcome, Example):
            shown.add(line)
            yield Overflow(wrap, use, outcome.resting_on(Evidence.EXTREME_INPUT))


class _Modest:
    """Finds the wraps that happen while all buffers together are of an ordinary size."""

    def __init__(self, finder: Finder, run: Run):
        self._finder, self._run = finder, run
        self._threshold = cache(_threshold)
        self._reaches: dict[tuple[int, int], Term | None] = {}

    def example(self, wrap: Wrap, use: Use) -> Example | None:
        """Most wraps need more memory, which evaluation shows without a search."""
        limits = type_limits(wrap)
        if not wrap.needs_large or wrap.type.size >= 8 or self._finder.solver.exhausted:
            return None
        size = self._threshold(wrap.value, limits)
        if size > LARGEST_MODEST_INPUT or not self.fits(_all_sizes(wrap.value, size // 2), use):
            return None
        question = _question(wrap, use)
        example = _smallest(self._finder, question, wrap, size)
        if example is None or not example.inputs or not self.fits(example.values, use):
            return None
        reached = self._run.reached(_with_need(example, Evidence.ORDINARY_INPUT), _order(use))
        return reached if isinstance(reached, Example) and reached.severity != "note" else None

    def fits(self, values: dict[Variable, int], use: Use) -> bool:
        """False also where memory says nothing, as no buffer is known to grow with these inputs."""
        sizes = {v: n for v, n in values.items() if v.kind in ("input", "caller")}
        sizes = {v: n for v, n in sizes.items() if v not in self._finder.defaults}
        largest = max(sizes.values(), default=0)
        if not sizes or largest > LARGEST_MODEST_INPUT:
            return False
        if any(n == largest and self._run.only_shapes(v) for v, n in sizes.items()):
            return False  # nobody asks for that many blocks
        if use.access is not None and _overruns(use.access, values):
            return False  # its buffer is too small for these inputs, which is a fault of its own
        if use.launch is not None and _below_zero(use.launch.grid, values):
            return False  # the grid is vast only because these inputs make no sense
        total = self._run.memory(values)
        unseen = [a for a in use.launch.accesses if a.extent is None] if use.launch else []
        given = use.access is not None and use.access.buffer.origin == "caller"
        if (unseen or given) and prod(sizes.values()) > ORDINARY_MEMORY:
            return False
        needs: dict[Allocation, int] = {}
        for access in unseen:
            assert use.launch is not None
            reach = self._reach(use.launch, access)
            if total >= ORDINARY_MEMORY or reach is None or reach.mentions(*OPAQUE_KINDS):
                return False
            if not reach.variables.isdisjoint(sizes):
                # Nothing says how large the caller's other sizes are, so they are alike.
                need = Evaluation(_all_sizes(reach, largest) | values)(reach)
                total += max(need - needs.get(access.buffer, 0), 0)
                needs[access.buffer] = max(need, needs.get(access.buffer, 0))
        return 0 < total < ORDINARY_MEMORY

    def _reach(self, launch: Launch, access: Access) -> Term | None:
        key = (launch.order, access.order)
        if key not in self._reaches:
            self._reaches[key] = reach_of(self._finder, launch, access)
        return self._reaches[key]


def _overruns(access: Access, values: dict[Variable, int]) -> bool:
    """Whether the index leaves its buffer even if nothing wraps. Other sizes count as 1."""
    if access.extent is None:
        return False
    others = {v: max(v.low, 1) for v in variables_of((access.extent, *access.guard)) if v.is_size}
    evaluate = Evaluation(others | values)
    return all(map(evaluate, access.guard)) and evaluate(access.offset) > evaluate(access.extent)


def _below_zero(sizes: Iterable[Term], values: dict[Variable, int]) -> bool:
    """Whether a negative number becomes an unsigned one on the way to a size."""
    evaluate = Evaluation(values)
    return any(term.op == "wrap" and evaluate(term.args[0]) < 0 for term in subterms(sizes))


def _order(use: Use) -> int:
    return use.launch.order if use.launch else 0


def _smallest(finder: Finder, question: Question, wrap: Wrap, size: int) -> Example | None:
    """An example with all sizes alike, and as small as may be. It wraps at `size`."""
    if size == SIZES[-1]:
        return None
    between = range(size // 2 + 1, size)
    least = between.start + bisect_left(
        between, True, key=partial(_wraps_at, wrap.value, type_limits(wrap))
    )
    for each in dict.fromkeys((least, size)):
        if isinstance(outcome := finder.examine(_at_size(question, wrap, each)), Example):
            return outcome
    return None


def _at_size(question: Question, wrap: Wrap, size: int) -> Question:
    """With its sizes given, a question is no longer one of products, which are hard."""
    values = _all_sizes(wrap.value, size).items()
    given = (variable.equals(n) for variable, n in values if variable.kind in ("input", "caller"))
    return question._replace(host=(*question.host, *given))


def _line(wrap: Wrap) -> Line:
    return wrap.span.path, wrap.span.line


def _threshold(value: Term, limits: tuple[int, int]) -> int:
    """The least power of two at which `value` passes its limits, if every size is that large."""
    wraps = partial(_wraps_at, value, limits)
    return SIZES[bisect_left(SIZES, True, hi=len(SIZES) - 1, key=wraps)]


def _wraps_at(value: Term, limits: tuple[int, int], size: int) -> bool:
    return not limits[0] <= Evaluation(_all_sizes(value, size))(value) <= limits[1]


def _all_sizes(term: Term, size: int) -> dict[Variable, int]:
    """Values for its variables: `size` for each size, in the last block and the last trip."""
    values: dict[Variable, int] = {}
    for variable in in_order(term.variables):
        wanted = 0 if variable.kind == "thread" else size
        if variable.kind in ("block", "counter") and variable.ordinary is not None:
            values |= _all_sizes(variable.ordinary, size)
            wanted = Evaluation(values)(variable.ordinary) - 1
        values[variable] = max(variable.low, min(wanted, variable.high))
    return values


def _question(wrap: Wrap, use: Use) -> Question:
    low, high = type_limits(wrap)
    fault = (wrap.value > high) | (wrap.value < low if wrap.type.signed else FALSE)
    host = set(use.guard)
    # A loop that tests last ties its counter to the thread only through the counter's axiom.
    focus = variables_of([fault, *(v.axiom for v in fault.variables if v.kind == "counter")])
    kernel = relevant([c for c in wrap.guard if c not in host], focus)
    shape = use.launch.wraps if use.launch else ()
    # The kernel's tests of the inputs alone decide whether any thread gets there.
    rest = (c for c in wrap.guard if c not in host and c not in kernel)
    reached = (c for c in rest if all(v.kind in INPUT_KINDS for v in c.variables))
    return Question(
        fault,
        (*use.guard, *reached),
        tuple(kernel),
        tuple(w for w in (*shape, *use.wraps) if w.order < wrap.order),
    )


def _unchecked(finder: Finder, wrap: Wrap, use: Use) -> list[Variable]:
    """The unbounded values of which one has to be large for it to wrap; none if that is not so."""
    if not wrap.needs_large:
        return []
    moving = {v for v in wrap.value.variables if v.kind in ("thread", "block", "counter")}
    bounding = (c for c in wrap.guard if not moving.isdisjoint(c.variables))
    involved = in_order(variables_of([wrap.value, *bounding]))
    return [
        variable
        for variable in involved
        if variable.ordinary is not None
        and variable.high > ORDINARY_INPUT
        and variable not in finder.defaults
        and (
            variable.kind in OPAQUE_KINDS
            or (variable.kind in INPUT_KINDS and _unbounded(use.guard, variable))
        )
    ]


def _unbounded(guard: Guard, variable: Variable) -> bool:
    """Whether no condition of the host could be an upper bound on an input."""

    def harmless(condition: Term) -> bool:
        if condition.op in ("or", "and"):
            return all(harmless(part) for part in condition.args if variable in part.variables)
        if condition.op != "ge":
            return True
        parts = condition.args[0].parts.items()
        weights = [c for part, c in parts if variable in part.variables and part.op != "mod"]
        return all(weight > 0 for weight in weights)

    return all(harmless(condition) for condition in guard if variable in condition.variables)


def _examine_within(
    patience: Patience, finder: Finder, modest: _Modest, wrap: Wrap, use: Use
) -> Outcome:
    if use.launch is None:
        return _examine(finder, modest, wrap, use)
    if not patience.is_spent(use.launch):
        return patience.ask(use.launch, partial(_examine, finder, modest, wrap, use))
    question = _question(wrap, use)
    fits = finder.impossible((*question.host, *question.kernel), question.fault, quick=True)
    return None if fits else UNDECIDED


def _examine(finder: Finder, modest: _Modest, wrap: Wrap, use: Use) -> Outcome:
    if finder.solver.exhausted:
        return UNDECIDED
    outcome = finder.examine(_question(wrap, use))
    if isinstance(outcome, Example) and wrap.value.mentions("opaque"):
        return Reason("wrap", "it depends on a value that could not be followed")
    if not isinstance(outcome, Example) or outcome.severity == "error":
        return outcome
    # For a wrap, only the program's own checks or a modest need of memory make an input ordinary.
    positive = all(outcome(size) >= 1 for size in finder.sizes(outcome))
    ordinary = finder.admitted(outcome) or (positive and modest.fits(outcome.values, use))
    ordinary &= not (wrap.needs_large and wrap.type.size >= 8)  # no memory is that large
    return _with_need(outcome, Evidence.ORDINARY_INPUT if ordinary else Evidence.EXTREME_INPUT)


def _with_need(example: Example, needs: Evidence) -> Example:
    example.evidence -= {Evidence.ORDINARY_INPUT, Evidence.EXTREME_INPUT, Evidence.CALLER_NULL}
    return example.resting_on(needs)
