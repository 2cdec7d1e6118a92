"""Questions about which bytes get written, answered for a few concrete inputs."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from launchlint.facts.trace import Access, Allocation, Endpoint, Guard, Launch, Trace, Transfer
from launchlint.queries.examples import Finder, selectors
from launchlint.solver.rewriting import Evaluation, Substitution
from launchlint.solver.solving import flatten, relevant
from launchlint.solver.terms import (
    INPUT_KINDS,
    ZERO,
    Term,
    Variable,
    in_order,
    subterms,
    variables_of,
)

# Primes, so that no block size divides them, and unequal, so that swapped axes show.
AWKWARD_SIZES = ((1237, 37, 11), (37, 1237, 11))
FALLBACK_SIZES = (37, 5)
USUAL_DIVISORS = (4, 32, 256)


class Write(NamedTuple):
    """Something that may store `size` bytes at `offset`."""

    order: int
    offset: Term
    size: Term
    guard: Guard
    author: Launch | Transfer | Access


def transfer_write(transfer: Transfer, side: Endpoint) -> Write:
    offset, guard = side.offset, transfer.guard
    for count, pitch in ((transfer.height, side.row_pitch), (transfer.depth, side.slice_pitch)):
        if count.constant != 1:
            row = Variable("row", "counter", 0, 2**40)
            offset, guard = offset + row * pitch, (*guard, row < count)
    return Write(transfer.order, offset, transfer.width, guard, transfer)


def launch_write(launch: Launch, access: Access) -> Write:
    guard = (*launch.guard, *launch.running, *access.guard)
    return Write(launch.order, access.offset, access.size, guard, launch)


class Writes:
    """Who writes each buffer."""

    def __init__(self, trace: Trace):
        self._by_buffer: dict[Allocation, list[Write]] = {}
        self.touched: dict[Allocation, int] = {}
        for touch in trace.touches:
            self.touched.setdefault(touch.buffer, touch.order)
        for launch in trace.launches:
            for access in launch.accesses:
                if access.write:
                    self._add(access.buffer, launch_write(launch, access))
        for transfer in trace.transfers:
            if transfer.target is not None:
                self._add(transfer.target.buffer, transfer_write(transfer, transfer.target))
        for access in trace.host_accesses:
            if access.write:
                self._add(
                    access.buffer,
                    Write(access.order, access.offset, access.size, access.guard, access),
                )
        # A write through a pointer that was not followed may be to any buffer.
        self.stray = min(
            (
                w.order
                for b, ws in self._by_buffer.items()
                if b.origin in ("opaque", "summary") and b.space != "host"
                for w in ws
                if not isinstance(w.author, Access)
            ),
            default=None,
        )

    def _add(self, buffer: Allocation, write: Write) -> None:
        self._by_buffer.setdefault(buffer, []).append(write)

    def to(self, buffer: Allocation) -> list[Write]:
        return self._by_buffer.get(buffer, [])


class Sample:
    """One choice of inputs."""

    def __init__(self, finder: Finder, values: dict[Variable, int]):
        self.finder = finder
        self.values = values
        self.fix = Substitution(values)
        self.guard: Guard = tuple(v.equals(values[v]) for v in in_order(values))

    def hits(self, write: Write, byte: int) -> bool:
        """Whether the write may cover the byte. When in doubt, it may."""
        offset, size = self.fix(write.offset), self.fix(write.size)
        covers = (offset <= byte) & (offset + size > byte)
        guard = [self.fix(condition) for condition in flatten(write.guard)]
        conditions = [*relevant(guard, covers.variables), covers]
        bounds = self.finder.solver.bounds(conditions[:-1])
        if bounds.contradictory or bounds.decide(covers) is False:
            return False
        # Most indices are mixed-radix numbers, whose digits can simply be read off.
        guess: dict[Variable, int] = {}
        rest = byte - offset.value
        digits = [(v, c) for v, c in offset.parts.items() if isinstance(v, Variable) and c > 0]
        for variable, weight in sorted(digits, key=lambda digit: (-digit[1], digit[0].id)):
            low, high = bounds.range(variable)
            guess[variable] = min(max(rest // weight, low), high)
            rest -= guess[variable] * weight
        if all(map(Evaluation(guess), conditions)):
            return True
        return self.finder.solver.solve([*conditions, *self._held(conditions)]) != "unsat"

    def _held(self, conditions: Sequence[Term]) -> list[Term]:
        """Axioms come back with their inputs free, so those are held again."""
        free = variables_of(flatten(conditions))
        return [v.equals(self.values[v]) for v in in_order(self.values) if v in free]

    def unwritten(self, writes: Sequence[Write], byte: int) -> bool:
        return not any(self.hits(write, byte) for write in writes)

    def start_of_gap(self, writes: Sequence[Write], low: int, byte: int, step: int) -> int:
        """An unwritten element at or before `byte` that follows a written one, or is at `low`."""
        written, gap = -1, (byte - low) // step
        probe = 0
        while probe < gap and not self.unwritten(writes, low + probe * step):
            written, probe = probe, 2 * probe + 1
        gap = min(gap, probe)
        while gap - written > 1:
            middle = (gap + written) // 2
            if self.unwritten(writes, low + middle * step):
                gap = middle
            else:
                written = middle
        return low + gap * step


def samples(finder: Finder, guard: Guard, terms: Sequence[Term]) -> Iterator[Sample]:
    """The run without arguments, and runs with awkward sizes, as far as the guard admits them."""
    focus = variables_of(terms)
    context = relevant(
        flatten([*finder.ordinary(guard, sum(terms, ZERO)), *(v.axiom for v in in_order(focus))]),
        focus,
    )
    inputs = [v for v in in_order(focus | variables_of(context)) if v.kind in INPUT_KINDS]
    if not inputs:
        yield Sample(finder, {})
        return
    context += (v >= v.usual for v in inputs if v.kind == "device" and v.usual > 1)
    choosing = selectors([*context, *terms])
    sizes = [
        v for v in inputs if v not in choosing and v not in finder.defaults and v.kind != "device"
    ]
    # What the work is divided by, such as a block's size or a number of slices, is mostly small.
    divisors = variables_of(term.args[1] for term in subterms(terms) if term.op == "div")
    tuning = [v for v in sizes if v in divisors and v.kind == "input"]
    sizes = [v for v in sizes if v not in tuning]
    counts = [v for v in inputs if v in finder.defaults]
    plans = [[(v.equals(finder.defaults[v]),) for v in counts]] if counts else []
    for targets in AWKWARD_SIZES[: max(len(sizes), 1)]:
        wishes: list[tuple[Term, ...]] = [(v >= 64, v >= 2) for v in counts]
        wishes += [tuple(map(variable.equals, USUAL_DIVISORS)) for variable in tuning]
        for position, variable in enumerate(sizes):
            target = targets[min(position, len(targets) - 1)]
            near = (variable > target) & (variable < 2 * target + 4096)
            wishes.append((variable.equals(target), near, *map(variable.equals, FALLBACK_SIZES)))
        plans.append(wishes)  # type: ignore[arg-type]
    seen = []
    for plan in plans:
        values = _grant(finder, context, plan, inputs)
        if values is not None and values not in seen:
            seen.append(values)
            yield Sample(finder, values)


def _grant(
    finder: Finder, context: list[Term], wishes: Sequence[Sequence[Term]], inputs: list[Variable]
) -> dict[Variable, int] | None:
    """Inputs that meet the first possible alternative of each wish."""
    answer = finder.solver.solve([*context, *(wish[0] for wish in wishes)])
    if isinstance(answer, str):
        held = list(context)
        for alternatives in wishes:
            held += next(
                ([w] for w in alternatives if isinstance(finder.solver.solve([*held, w]), dict)), []
            )
        answer = finder.solver.solve(held)
    return None if isinstance(answer, str) else {v: answer.get(v, max(v.low, 1)) for v in inputs}
