"""Barriers, shuffles and votes that only some of their threads reach."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from launchlint.facts.findings import Reason
from launchlint.facts.ordering import Barrier
from launchlint.facts.trace import Guard
from launchlint.queries.own_bounds import is_type_limit
from launchlint.queries.races.absentees import missed_part
from launchlint.queries.races.hazards import Divergence
from launchlint.queries.races.inquiry import Inquiry
from launchlint.queries.races.meetings import Near
from launchlint.queries.races.threads import Variables
from launchlint.queries.races.witnesses import Pair, Scene
from launchlint.queries.severity import Evidence
from launchlint.solver.operators import mod
from launchlint.solver.rewriting import Substitution
from launchlint.solver.terms import (
    FALSE,
    TRUE,
    Term,
    all_of,
    any_of,
    conjuncts,
    in_order,
    variables_of,
)

MAX_FINDINGS = 2


class Parting(NamedTuple):
    """Two threads meet `both`. The first goes on to the barrier, and the second does not."""

    kept: Variables
    both: Guard
    ahead: Guard
    again: Guard = ()  # what a witness needs besides, to be sure of the barrier


class Divergences:
    def __init__(self, inquiry: Inquiry):
        self._inquiry, self._threads, self._launch = inquiry, inquiry.threads, inquiry.launch
        self._of_blocks = [
            b
            for b in self._launch.barriers
            if b.effect == "barrier" and _width(b, self._launch.warp) == 0
        ]
        self._partings: dict[object, list[Parting]] = {}
        self.uniform = True  # all threads of a block pass the same barriers
        self.found: list[Divergence] = []

    def examine(self) -> None:
        partial = [barrier for barrier in self._of_blocks if self._parts(barrier)]
        self.uniform = not partial
        for barrier in partial:
            self._keep(barrier, self._of_block)
            if self._may_strand_lanes(barrier):
                self._unproved(barrier)
        if partial and self._launch.api != "opencl" and not self.found:
            self.found += missed_part(self._inquiry, partial)
        # AMD's wavefronts run in step, and need no masks.
        for barrier in self._launch.barriers if not self._inquiry.profile.is_amd else ():
            if barrier.effect in ("barrier", "exchange") and _width(barrier, self._launch.warp):
                self._keep(barrier, self._of_lanes)

    def _keep(self, barrier: Barrier, examine: Callable[[Barrier], Iterator[Divergence]]) -> None:
        repeats = any(barrier.span == found.barrier.span for found in self.found)
        if not repeats and len(self.found) < MAX_FINDINGS and not self._inquiry.exhausted:
            self.found += examine(barrier)

    def _group(self, barrier: Barrier, kept: Variables) -> Term:
        """That the barrier waits for the second thread too."""
        width = _width(barrier, self._launch.warp)
        if not width:
            return TRUE
        whole = (1 << self._launch.warp) - 1
        mask = whole if barrier.mask is None else barrier.mask.value
        lane = self._threads.other(kept)(mod(self._threads.rank, self._launch.warp))
        named = any_of(lane.equals(n) for n in range(self._launch.warp) if mask >> n & 1)
        return self._threads.together(kept, width) & (TRUE if mask == whole else named)

    def _parts(self, barrier: Barrier) -> list[Parting]:
        """The ways to the barrier on which its threads may part."""
        loops = tuple(self._threads.rounds_around(barrier.order))
        key = (barrier.guard, barrier.scope, barrier.mask, barrier.width, loops)
        if key not in self._partings:
            self._partings[key] = [p for p in self._ways(barrier) if self._may_part(barrier, p)]
        return self._partings[key]

    def _ways(self, barrier: Barrier) -> Iterator[Parting]:
        threads, guard = self._threads, barrier.guard
        loops = threads.rounds_around(barrier.order)
        group = frozenset() if barrier.scope == "grid" else threads.blocks
        yield Parting(threads.agreed(group.union(each.trip for each in loops)), (), guard)
        for each in loops:
            if not set(each.goes_on) <= set(guard):
                trips = (outer.trip for outer in loops if outer.first <= each.first)
                before = tuple(c for c in guard if all(v.id < each.trip.id for v in c.variables))
                again = (*guard, *map(Substitution({each.trip: each.trip + 1}), guard))
                yield Parting(threads.agreed(group.union(trips)), before, each.goes_on, again)

    def _behind(self, parting: Parting) -> Term:
        moved = self._threads.own - parting.kept
        own = (c for c in parting.ahead if not moved.isdisjoint(c.variables))
        return ~self._threads.other(parting.kept)(all_of(own))

    def _may_part(self, barrier: Barrier, parting: Parting, *also: Term) -> bool:
        behind = self._behind(parting)
        if behind is FALSE:
            return False
        if self._inquiry.exhausted:
            return True
        terms = TRUE, all_of(parting.ahead)
        first = (*parting.both, *parting.ahead)
        meeting = self._inquiry.meeting(first, parting.both, parting.kept, terms)
        needs = [behind, self._group(barrier, parting.kept), *also]
        return not meeting.is_impossible(needs)

    def _witness(self, barrier: Barrier, parting: Parting, *also: Term) -> Pair | None:
        first = (*parting.both, *parting.ahead, *parting.again)
        # A thread whose counter leaves its type has another fault, and does not stay behind.
        fits = map(self._threads.other(parting.kept), filter(is_type_limit, parting.ahead))
        fault = all_of((self._behind(parting), self._group(barrier, parting.kept), *fits, *also))
        return self._certain(Scene(parting.kept, first, parting.both, fault))

    def _certain(self, scene: Scene) -> Pair | None:
        """Data may differ between threads only where they load it from different places."""
        threads = self._threads
        tested = variables_of((*scene.first, *scene.second)) - scene.kept
        other, fault = threads.other(scene.kept), scene.fault
        pooled = [b.order for b in self._launch.barriers if b.effect == "exchange"]
        for variable in (v for v in in_order(tested & threads.own) if v.kind == "data"):
            source = threads.source_of.get(variable)
            places = variable.sources if min(pooled, default=variable.id) >= variable.id else ()
            if source and source.load and source.load.buffer not in threads.written:
                places = source.keys
            if not places or _on_data(places):
                return None
            known = (
                term for term in places if term.variables & threads.own <= threads.ids | scene.kept
            )
            fault &= variable.equals(other(variable)) | any_of(~t.equals(other(t)) for t in known)
        return self._inquiry.witness(scene._replace(fault=fault))

    def _unproved(self, barrier: Barrier) -> None:
        message = (
            f"it is not proved that all threads reach `{barrier.name}` on line {barrier.span.line}"
        )
        self._inquiry.doubt(Reason("barrier", message, "", barrier.span))

    def _of_block(self, barrier: Barrier) -> Iterator[Divergence]:
        """CUDA's barrier of a block does not wait for threads that have exited. Others do."""
        if self._launch.api != "opencl" and barrier.scope == "block":
            yield from self._elsewhere(barrier)
            return
        self._unproved(barrier)
        for parting in self._parts(barrier):
            if pair := self._witness(barrier, parting):
                yield Divergence(barrier, pair.other, pair.example)
                return

    def _may_strand_lanes(self, barrier: Barrier) -> bool:
        """Lanes that pass a block's barrier by may go on to wait for those which stand at it."""
        threads, warp, start = self._threads, self._launch.warp, self._start(barrier)
        for call in self._launch.barriers:
            waits = call.effect in ("barrier", "exchange") and _width(call, warp) != 0
            if not waits or call.order < start:
                continue
            reached = all_of(c for c in call.guard if not c.mentions("counter"))
            for parting in self._parts(barrier):
                lanes = threads.together(parting.kept, warp)
                if self._may_part(barrier, parting, lanes, threads.other(parting.kept)(reached)):
                    return True
        return False

    def _start(self, call: Barrier) -> int:
        """Whatever comes later than this may follow the call, if only in another trip."""
        return min([call.order, *(each.first for each in self._threads.rounds_around(call.order))])

    def _elsewhere(self, barrier: Barrier) -> Iterator[Divergence]:
        threads, inquiry = self._threads, self._inquiry
        kept = threads.agreed(threads.blocks)
        for other in self._of_blocks:
            level = Near(barrier.clock.block - threads.other(kept)(other.clock.block))
            if level.is_empty or inquiry.exhausted:
                continue
            meeting = inquiry.meeting(barrier.guard, other.guard, kept).given([level])
            if meeting is None:
                continue
            trips = frozenset(each.trip for each in threads.rounds_around(barrier.order))
            apart = threads.differ(meeting.kept, trips if other is barrier else threads.ids)
            if meeting.is_impossible([apart]):
                continue
            self._unproved(barrier)
            fault = all_of((*meeting.equations, apart))
            scene = Scene(meeting.kept, barrier.guard, other.guard, fault)
            if other is not barrier and not meeting.coinciding and (pair := self._certain(scene)):
                pair.example.resting_on(Evidence.TIMING)
                yield Divergence(barrier, pair.other, pair.example, other)
                return

    def _of_lanes(self, call: Barrier) -> Iterator[Divergence]:
        """Lanes that have exited do no harm, unless a shuffle reads them."""
        threads = self._threads
        for parting in self._parts(call):
            tiled = call.width is not None and call.scope == "tile"
            if tiled or self._may_fall_out_of_step(call, parting):
                self._unproved(call)
            for elsewhere, needs in self._harms(call, parting):
                if not self._may_part(call, parting, needs):
                    continue
                self._unproved(call)
                if not self._has_partner(call) and (pair := self._witness(call, parting, needs)):
                    pair.example.resting_on(Evidence.TIMING)
                    yield Divergence(call, pair.other, pair.example, elsewhere)
                    return
        size = self._launch.threads.constant
        if call.source is not None and size and size % self._launch.warp and call.scope == "warp":
            beyond = threads.rank - mod(threads.rank, self._launch.warp) + call.source >= size
            if pair := self._certain(Scene(threads.own, call.guard, (), beyond)):
                self._unproved(call)
                evidence = Evidence.TINY_SIZE if size < self._launch.warp else Evidence.TIMING
                yield Divergence(call, None, pair.example.resting_on(evidence))

    def _may_fall_out_of_step(self, call: Barrier, parting: Parting) -> bool:
        """A lane that skips a call may reach a block's barrier while others wait in the next."""
        other = self._threads.other(parting.kept)
        for barrier in (each for each in self._of_blocks if each.order > self._start(call)):
            uneven = ~barrier.clock.warp.equals(other(barrier.clock.warp))
            if barrier.order < call.order or self._may_part(call, parting, uneven):
                return True
        return False

    def _harms(self, call: Barrier, parting: Parting) -> Iterator[tuple[Barrier | None, Term]]:
        """What makes a missing lane matter: it is read, or it waits for the others in turn."""
        other = self._threads.other(parting.kept)
        if call.source is not None:
            yield None, other(mod(self._threads.rank, self._launch.warp)).equals(call.source)
        start = self._start(call)
        for barrier in self._of_blocks:
            level = call.clock.block.equals(other(barrier.clock.block))
            if barrier.order > start and level is not FALSE:
                behind = other(barrier.clock.warp) <= call.clock.warp
                yield barrier, all_of((level, behind, *map(other, barrier.guard)))

    def _has_partner(self, call: Barrier) -> bool:
        """Lanes may meet in two calls of one function, on the two arms of a branch."""
        denials = [conjuncts(~condition) for condition in call.guard]
        return any(
            each.name == call.name and any(set(denial) <= set(each.guard) for denial in denials)
            for each in self._launch.barriers
        )


def _on_data(terms: tuple[Term, ...]) -> bool:
    return any(term.mentions("data") for term in terms)


def _width(barrier: Barrier, warp: int) -> int | None:
    """The threads of its group: 0 for a block or more, None if they are not followed."""
    if barrier.scope not in ("tile", "warp"):
        return 0
    if barrier.mask is not None:
        return warp if barrier.mask.constant else None
    return barrier.width.constant if barrier.width is not None else None
