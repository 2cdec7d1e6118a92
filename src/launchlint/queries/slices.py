"""Accesses that run from one slice of a buffer into the next.

No declaration says where a slice ends. It is taken to end where the program starts another array
in the same buffer, and only a small step into an array that is in use counts as a fault.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple

from launchlint.facts.findings import Reason
from launchlint.facts.trace import Access, Allocation, Launch, Slice, Trace
from launchlint.ir.types import Type
from launchlint.queries.bounds import thread_order, thread_question, weigh_callers
from launchlint.queries.examples import UNDECIDED, Example, Finder, Outcome
from launchlint.queries.severity import Evidence
from launchlint.queries.spills import Spill, excess, narrowed
from launchlint.solver.intervals import Bounds
from launchlint.solver.terms import ZERO, Term

LEAST_ELEMENTS = 4  # a pointer that is nearer than this to another is a shifted view of it
_UNSTEADY = ("counter", "opaque", "data", "lost")
_Step = Literal["small", "large", "flat", "unclear"]  # how an access goes over a border


class _Use(NamedTuple):
    order: int
    write: bool
    name: str = ""  # "" for a copy
    kernel: str = ""
    element: Type | None = None
    as_array: bool = True  # and not as a pointer to one place


class _Neighbour(NamedTuple):
    ahead: bool
    distance: Term  # between the two starts
    uses: list[_Use]
    size: Term | None

    @property
    def name(self) -> str:
        return next((f"`{use.name}`" for use in self.uses if use.name), "the next slice")


def _slice_of(access: Access) -> Slice | None:
    if access.slice is None and access.buffer.space == "shared":
        return Slice(access.buffer.name, ZERO)
    return access.slice


class Arenas:
    def __init__(self, finder: Finder, trace: Trace):
        self._finder, self._launches = finder, trace.launches
        self._uses: dict[Allocation, dict[Term, list[_Use]]] = {}
        for buffer, start, use in dict.fromkeys(sorted(_uses(trace), key=lambda u: u[2].order)):
            self._uses.setdefault(buffer, {}).setdefault(start, []).append(use)
        # To copy a part of a result back is not to start another array there.
        for buffer, starts in self._uses.items():
            self._uses[buffer] = {
                start: uses
                for start, uses in starts.items()
                if any(u.kernel or u.write for u in uses)
            }

    def spill(self, launch: Launch, access: Access, quick: bool) -> Spill | Reason | None:
        own = _slice_of(access)
        if own is None or len(self._uses.get(access.buffer, ())) < 2 or access.members:
            return None
        if quick:
            return UNDECIDED
        starts = self._uses[access.buffer]
        sizes = sum(starts, ZERO)
        bounds = self._finder.solver.bounds(self._finder.ordinary(launch.guard, sizes >= 0))
        before, after = (_nearest(bounds, access, starts, own.start, side) for side in (-1, 1))
        rest = None if access.extent is None else access.extent - own.start
        size = rest if after is None else after - own.start
        if after is not None:
            end = _nearest(bounds, access, starts, after, 1)
            end = access.extent if end is None else end
            room = None if end is None else end - after
            following = _Neighbour(True, after - own.start, starts[after], room)
            if outcome := self._check(launch, access, own, following.distance, following):
                return outcome
        if before is None or size is None:
            return None
        previous = _Neighbour(False, own.start - before, starts[before], own.start - before)
        outcome = self._check(launch, access, own, size, previous)
        # Unless the earlier array ends here, it is the whole, and this one is its interior.
        return outcome if outcome and self._stays_before(access.buffer, before, own.start) else None

    def _check(
        self, launch: Launch, access: Access, own: Slice, size: Term, other: _Neighbour
    ) -> Spill | Reason | None:
        mine = self._uses[access.buffer][own.start]
        together = [use for use in other.uses if use.order == launch.order]
        # Chunks of one array go to the same parameter in turn, and may well read their borders.
        chunks = not together and any(
            (use.kernel, use.name) == (launch.kernel, own.name) for use in other.uses
        )
        if (chunks and not access.write) or not (together or _in_use(launch, access, mine, other)):
            return None
        inner = narrowed(access, own.name, own.start, size, access.type)
        message = f"it may run from `{own.name}` into {other.name}, in the same allocation"
        doubt = Reason("slice", message)
        example = self._crossing(launch, inner, other)
        if example is UNDECIDED:
            return UNDECIDED._replace(message=message)
        if not isinstance(example, Example):
            return doubt if example is not None and access.write else None
        step = self._step(launch, inner, example, other)
        if step == "flat":
            return None
        # Several arrays at one start are overlays, each for its own phase of the kernel.
        overlaid = len({use.name for use in mine if use.order == launch.order}) > 1
        if step == "small":
            certain = access.write or (other.ahead and (bool(together) or _differs(access, other)))
        else:
            writers = access.write + any(use.write for use in together)
            certain = step == "large" and bool(together) and writers + _differs(access, other) >= 2
        arrays = own.firm and any(use.as_array for use in other.uses)
        if chunks or overlaid or not (certain and arrays):
            return doubt if access.write or step == "small" else None
        example = weigh_callers(self._finder, example, size, launch)
        return Spill(inner, example.resting_on(Evidence.IMPLIED_EXTENT), None, other.name)

    def _crossing(self, launch: Launch, inner: Access, other: _Neighbour) -> Outcome:
        """The access that is nearest to the border, on its far side."""
        assert inner.extent is not None
        leaves = inner.offset + inner.size > inner.extent if other.ahead else inner.offset < 0
        question = thread_question(launch, inner, leaves)
        if self._finder.impossible((*question.host, *question.kernel), leaves):
            return None
        roomy = other.distance >= 2 * LEAST_ELEMENTS * max(inner.type.size, 1)
        nearest = inner.offset if other.ahead else -inner.offset
        least = (nearest, *thread_order(launch), inner.extent)
        host = (*question.host, roomy) if roomy.variables else question.host
        return self._finder.examine(question._replace(host=host, least=least))

    def _stays_before(self, buffer: Allocation, start: Term, border: Term) -> bool:
        return all(
            self._finder.impossible(
                (*launch.guard, *launch.running, *access.guard),
                access.offset + access.size > border,
            )
            for launch in self._launches
            for access in launch.accesses
            if access.buffer is buffer and (own := _slice_of(access)) and own.start is start
        )

    def _step(self, launch: Launch, inner: Access, example: Example, other: _Neighbour) -> _Step:
        assert inner.extent is not None
        beyond = excess(self._finder, launch, inner, example)
        if beyond is None:
            return "unclear"
        size, single = example(inner.extent), beyond <= example(inner.size)
        theirs = size if other.size is None else example(other.size)
        if other.size is not None and beyond >= theirs:
            return "unclear" if single else "flat"  # a lone scalar, or all of the neighbour
        inside = (inner.offset >= 0) & (inner.offset < inner.extent)
        threads = (*launch.guard, *launch.running, *inner.guard, *example.fixed())
        if not single and self._finder.impossible(threads, inside):
            return "flat"  # it is aimed at the neighbour, and only counted from here
        if 2 * beyond <= min(size, theirs):
            return "small"
        # Interleaved views, such as the column blocks of a matrix, step over each other.
        at_border = -example(inner.size) <= example(inner.offset) <= size
        return "large" if at_border else "flat"


def _differs(access: Access, other: _Neighbour) -> bool:
    """Whether the neighbour is used as another type. Bytes may stand for any."""
    types = {use.element for use in other.uses if use.element and use.element.size > 1}
    return bool(types) and access.type not in types and access.type.size > 1


def _uses(trace: Trace) -> Iterator[tuple[Allocation, Term, _Use]]:
    for launch in trace.launches:
        for access in launch.accesses:
            if (own := _slice_of(access)) is not None:
                as_array = own.firm and bool((access.offset - own.start).parts)
                for write in {access.write, access.write and not access.updates}:
                    use = _Use(launch.order, write, own.name, launch.kernel, access.type, as_array)
                    yield access.buffer, own.start, use
    for copy in trace.transfers:
        for side, write in ((copy.source, False), (copy.target, True)):
            if side is not None:
                yield side.buffer, side.offset, _Use(copy.order, write)


def _nearest(
    bounds: Bounds, access: Access, starts: dict[Term, list[_Use]], start: Term, side: int
) -> Term | None:
    """The start of the next array on that side, among those that are sure to lie there."""
    best = None
    for other in starts:
        distance = (other - start) * side
        if distance.mentions(*_UNSTEADY):
            continue
        low, high = bounds.range(distance)
        apart = low >= 1 and high >= LEAST_ELEMENTS * access.type.size
        if apart and (best is None or bounds.range((best - other) * side)[0] >= 1):
            best = other
    return best


def _in_use(launch: Launch, access: Access, mine: list[_Use], other: _Neighbour) -> bool:
    """False if the two take turns with the same bytes, as users of a scratch buffer do."""
    earlier = [use for use in other.uses if use.order < launch.order]
    later = [use for use in other.uses if use.order > launch.order]
    if earlier and any(use.write for use in earlier if use.order == earlier[-1].order):
        return True
    if not later:
        return False
    if not all(use.write for use in later if use.order == later[0].order):
        return True
    afterwards = [use for use in mine if use.order > later[0].order]
    read_again = any(not use.write for use in afterwards if use.order == afterwards[0].order)
    return access.write and read_again
