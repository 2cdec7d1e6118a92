"""Accesses that run from one slice of a buffer into the next.

No declaration says where a slice ends. It is taken to end where the program starts another array
in the same buffer, and only a small step into an array that is in use counts as a fault.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from launchlint.facts.findings import Reason
from launchlint.facts.trace import Access, Allocation, Launch, Slice, Trace
from launchlint.queries.bounds import thread_order, thread_question, weigh_callers
from launchlint.queries.examples import Example, Finder
from launchlint.queries.severity import Evidence
from launchlint.queries.spills import Spill, excess, narrowed
from launchlint.solver.intervals import Bounds
from launchlint.solver.terms import ZERO, Term

LEAST_ELEMENTS = 8  # a pointer that is nearer than this to another is a shifted view of it
_UNSTEADY = ("counter", "opaque", "data", "lost")


class _Use(NamedTuple):
    order: int
    write: bool
    name: str = ""  # "" for a copy
    kernel: str = ""
    element: str = ""


class _Neighbour(NamedTuple):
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
        self._finder = finder
        self._uses: dict[Allocation, dict[Term, list[_Use]]] = {}
        for buffer, start, use in dict.fromkeys(sorted(_uses(trace), key=lambda u: u[2].order)):
            self._uses.setdefault(buffer, {}).setdefault(start, []).append(use)

    def spill(self, launch: Launch, access: Access) -> Spill | Reason | None:
        own = _slice_of(access)
        if own is None or len(self._uses.get(access.buffer, ())) < 2 or access.members:
            return None
        starts = self._uses[access.buffer]
        sizes = sum(starts, ZERO)
        bounds = self._finder.solver.bounds(self._finder.ordinary(launch.guard, sizes >= 0))
        before, after = (_nearest(bounds, access, starts, own.start, side) for side in (-1, 1))
        rest = None if access.extent is None else access.extent - own.start
        size = rest if after is None else after - own.start
        if after is not None:
            end = _nearest(bounds, access, starts, after, 1)
            end = access.extent if end is None else end
            following = _Neighbour(
                after - own.start, starts[after], None if end is None else end - after
            )
            if outcome := self._check(launch, access, own, following.distance, following, True):
                return outcome
        if before is not None and size is not None:
            previous = _Neighbour(own.start - before, starts[before], own.start - before)
            return self._check(launch, access, own, size, previous, False)
        return None

    def _check(
        self, launch: Launch, access: Access, own: Slice, size: Term, other: _Neighbour, ahead: bool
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
        leaves = inner.offset + inner.size > size if ahead else inner.offset < 0
        roomy = other.distance >= LEAST_ELEMENTS * max(access.type.size, 1)
        question = thread_question(launch, inner, leaves)
        if self._finder.impossible((*question.host, *question.kernel), leaves):
            return None
        nearest = inner.offset if ahead else -inner.offset
        example = self._finder.examine(
            question._replace(
                host=(*question.host, roomy), least=(nearest, *thread_order(launch), size)
            )
        )
        doubt = Reason(
            "slice", f"it may run from `{own.name}` into {other.name}, in the same allocation"
        )
        if not isinstance(example, Example):
            return doubt if example is not None and access.write else None
        beyond = excess(self._finder, launch, inner, example)
        if beyond is None:
            return doubt if access.write else None
        if other.size is not None and beyond >= example(other.size):
            # All of the neighbour is taken in: flat access, unless that is a lone scalar.
            return doubt if access.write and beyond <= access.type.size else None
        room = min(example(size), example(size if other.size is None else other.size))
        typed = {use.element for use in other.uses if use.element}
        clashes = (bool(typed) and access.type.name not in typed and access.type.size > 1) or (
            access.write and any(use.write for use in together)
        )
        if 2 * beyond > room and not (clashes and together):
            return doubt if access.write else None
        if chunks or not (
            access.write or (ahead and clashes) or _was_filled_apart(mine, other, ahead)
        ):
            return doubt
        example = weigh_callers(self._finder, example, size, launch)
        return Spill(inner, example.resting_on(Evidence.IMPLIED_EXTENT), None, other.name)


def _uses(trace: Trace) -> Iterator[tuple[Allocation, Term, _Use]]:
    for launch in trace.launches:
        for access in launch.accesses:
            if (own := _slice_of(access)) is not None:
                for write in {access.write, access.write and not access.updates}:
                    use = _Use(launch.order, write, own.name, launch.kernel, access.type.name)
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


def _was_filled_apart(mine: list[_Use], other: _Neighbour, ahead: bool) -> bool:
    """Whether each is an array with a writer of its own and a kernel that knows it by name."""
    named = any(use.name for use in other.uses)
    return ahead and named and all(any(use.write for use in uses) for uses in (mine, other.uses))
