"""Executes all trips of a loop at once, as the one symbolic trip `k`."""

from __future__ import annotations

from contextlib import suppress

from launchlint.engine.loops.carried import Carried, begin_to_alternate, distance
from launchlint.engine.loops.filling import Filling
from launchlint.engine.loops.induction import GEOMETRIC, Changed, changed_locals
from launchlint.engine.loops.leaving import Trip, leave
from launchlint.engine.loops.recall import Recall
from launchlint.engine.loops.trips import history, ordered_form, trip_count
from launchlint.engine.machine import JumpTarget, Machine
from launchlint.engine.memory import memory
from launchlint.engine.memory.contents import filler, overwritten, value_at
from launchlint.engine.parts import OverBudget
from launchlint.engine.state import PathEnded, State
from launchlint.engine.threads.barriers import LoopClock
from launchlint.engine.values import (
    ENDLESS,
    Choice,
    Contents,
    Filler,
    Int,
    Pointer,
    Region,
    Value,
    marks_of,
    number,
    targets,
    truth,
    type_range,
    wraps_in,
)
from launchlint.engine.variables import full_expression
from launchlint.facts.findings import Reason
from launchlint.facts.trace import Access, Wrap
from launchlint.ir import nodes as ir
from launchlint.solver.intervals import SMALL_INPUT
from launchlint.solver.prover import refutes
from launchlint.solver.terms import FALSE, INPUT_KINDS, TRUE, Variable, const, serial, variables_of

PATIENT_PASSES = 4
MAX_PASSES = 9
MAX_CARRIED_CELLS = 16


class LoopSummary:
    """One attempt to summarise a loop from the machine's current state."""

    def __init__(self, m: Machine, loop: ir.Loop, target: JumpTarget):
        self.m, self.loop, self.target = m, loop, target
        self.entry = m.state.fork()
        self.born = serial()
        self.carried: dict[tuple[Region, int], Carried] = {}
        self.blurred: dict[Region, list[tuple[int, int]]] = {}
        self.patterns: dict[Region, dict[tuple[int, int], Region]] = {}
        for changed in m.caches.about(loop, changed_locals):
            self._seed(changed)
        self.recall = Recall(m, loop)
        for carried in self.recall.scalars():
            seeded = self.carried.get((carried.region, carried.offset))
            carried.tested = seeded is not None and seeded.tested
            if seeded is None or (seeded.form != carried.form and seeded.span is None):
                self.carried[carried.region, carried.offset] = carried
        for region, ranges in self.recall.blurred().items():
            self.blurred[region] = ranges
            self.patterns[region] = memory.contents_of(m, region).patterns

    def _seed(self, changed: Changed) -> None:
        m, type = self.m, changed.variable.type
        region = m.frame.locals.get(changed.variable.slot)
        if region not in m.state.store or region is None or type.kind not in _SCALARS:
            return
        first = memory.peek(m, Pointer(region), type)
        carried = Carried(region, 0, type, first)
        carried.tested = changed.tested
        if changed.op in ("+", "-") and type.kind != "float":
            assert changed.update is not None
            try:
                with m.trial():
                    m.evaluate(changed.update)
                    step = distance(first, memory.peek(m, Pointer(region), type), type)
            except PathEnded:
                step = None
            if step is None and isinstance(first, Choice):
                return
            if step is not None and not step.mentions("data"):
                carried.form, carried.step = "linear", step
        elif isinstance(first, Pointer | Choice):
            if not any(pointer.region.origin == "unset" for _, pointer in targets(first)):
                return
        elif changed.op in GEOMETRIC and isinstance(first, Int):
            low, high = m.bounds.range(number(first))
            if low >= 0:
                carried.span = (0, high if changed.op in ("/", ">>") else type_range(type)[1])
        self.carried[region, 0] = carried

    def _fresh(self, variable: Variable) -> bool:
        return variable.id > self.born and not variable.fixed

    def _varies(self, variables: frozenset[Variable]) -> bool:
        return any(map(self._fresh, variables))

    def run(self) -> Trip:
        """Runs symbolic trips until the description of the loop's head is confirmed."""
        m = self.m
        checkpoint = m.checkpoint()
        # The form of a loop seldom depends on its kernels, so it is sought without them.
        sketching = self.recall.is_empty and m.thread is None and not m.loops.sketching
        attempt = 0
        while attempt < MAX_PASSES:
            m.roll_back(checkpoint)
            reads, sketched = len(m.recorder.reads), m.recorder.sketched
            try:
                trip = self._one_trip(sketching)
            except OverBudget:
                m.recorder.keep_first(checkpoint.facts)  # the trip was never confirmed
                raise
            if trip.end is not None and not self._confirmed(
                trip, m.recorder.reads[reads:], attempt
            ):
                attempt += 1
            elif sketching and m.recorder.sketched > sketched:
                sketching = False
            else:
                self.recall.keep(list(self.carried.values()), self.blurred)
                self._finish(trip, checkpoint.facts)
                return trip
        m.recorder.keep_first(checkpoint.facts)
        raise OverBudget

    def _head(self, k: Variable) -> State:
        state = self.entry.fork()
        for region in self.blurred:
            before = memory.contents_of(self.m, region)
            state.store[region] = head = self.forgotten(region, before)
            # An element that no trip has stored yet still holds what it did before the loop.
            head.patterns = {
                key: kind
                for key, kind in head.patterns.items()
                if key in before.patterns and before.patterns[key].space == kind.space
            }
        self.m.state = state
        for carried in self.carried.values():
            contents = memory.contents_of(self.m, carried.region)
            value = carried.start(k, self.entry.path.bounds)
            size = carried.type.size
            state.store[carried.region] = overwritten(
                contents, carried.offset, size, value, carried.type
            )
            if carried.form == "linear" and isinstance(value, Int):
                # No earlier trip has wrapped; whether this one does is asked of its increment.
                least, most = type_range(carried.type)
                rising = state.path.bounds.range(carried.step)[0] >= 0
                fits = number(value) <= most if rising else number(value) >= least
                state.path = state.path.then(
                    fits if carried.type.signed else fits & (number(value) >= 0)
                )
        return state

    def forgotten(self, region: Region, contents: Contents) -> Contents:
        """The region's contents, without the bytes that trips change."""
        for start, end in self.blurred[region]:
            if (start, end) == (0, ENDLESS):
                contents = Contents(filler("data"))
            else:
                contents = overwritten(contents, start, end - start, filler("data"))
        return Contents(contents.fill, contents.cells, None, self.patterns[region])

    def _one_trip(self, sketching: bool) -> Trip:
        m, loop = self.m, self.loop
        k = Variable("trip", "counter", 0, ENDLESS)
        k.ordinary = const(SMALL_INPUT)
        m.state = self._head(k)
        clock = LoopClock(m, k) if m.thread is not None else None
        trip = Trip(k, m.state.fork(), clock)
        parked, stops = len(m.frame.parked), m.recorder.stops
        loops = m.loops._replace(
            summarising=m.loops.summarising or m.thread is None,
            sketching=m.loops.sketching or sketching,
            outermost=m.loops.outermost or self.born,
        )
        with m.within(loops), suppress(PathEnded):
            if loop.tests_first:
                self._test(trip)
            m.gather(self.target.continues, lambda: m.execute(loop.body))
            if loop.step is not None:
                full_expression(m, loop.step)
            if not loop.tests_first:
                self._test(trip)
            trip.end = m.state
        trip.stops = m.recorder.stops > stops
        jumps = m.frame.parked[parked:]
        trip.breaks = [jump.state for jump in jumps if jump.destination is self.target.breaks]
        trip.escapes = [jump for jump in jumps if jump.destination is not self.target.breaks]
        del m.frame.parked[parked:]
        return trip

    def _test(self, trip: Trip) -> None:
        m, k = self.m, trip.k
        value = (
            Int(TRUE) if self.loop.condition is None else full_expression(m, self.loop.condition)
        )
        trip.condition = condition = ordered_form(truth(value), k, m.bounds, self._varies)
        if condition is not TRUE:
            trip.exit = m.state.fork()
        if not self._varies(condition.variables - {k}):
            trip.count = trip_count(condition, k, m.bounds)
        if trip.count is not None:
            k.ordinary = trip.count
        elif not any(v.kind in INPUT_KINDS or v.kind == "opaque" for v in condition.variables):
            k.ordinary = None if k in condition.variables else k.ordinary
        if m.bounds.decide(condition) is False:
            raise PathEnded
        m.state.path = m.state.path.then(condition, marks_of(value))

    def _confirmed(self, trip: Trip, reads: list[tuple[Region, int]], attempt: int) -> bool:
        end = trip.end
        assert end is not None
        confirmed = set(end.doubts) <= set(self.entry.doubts)
        self.entry.doubts = end.doubts  # they hold for the launches of the next trip too
        for carried in self.carried.values():
            if not carried.holds(self.value_in(end, carried), end.path, self._varies, self.born):
                confirmed = False
                if attempt >= PATIENT_PASSES:
                    carried.form, carried.span = "unknown", None
        if attempt < PATIENT_PASSES:
            scalars = list(self.carried.values())
            confirmed &= not begin_to_alternate(scalars, [self.value_in(end, c) for c in scalars])
        stale = {region for region, since in reads if since <= self.born}
        for region, contents in end.store.items():
            before = trip.head.store.get(region, region.initial)
            if before is not None and contents is not before and not self._transient(region):
                confirmed &= self._note_changes(region, before, contents, region in stale, attempt)
        return confirmed

    def _transient(self, region: Region) -> bool:
        """Whether each trip has a region of its own."""
        return region.id > self.born and region.origin in ("opaque", "summary", "handle")

    def value_in(self, state: State, carried: Carried) -> Value:
        contents = state.store.get(carried.region) or carried.region.initial
        return (
            carried.head
            if contents is None
            else value_at(contents, carried.offset, carried.type)[0]
        )

    def _note_changes(
        self, region: Region, before: Contents, after: Contents, read: bool, attempt: int
    ) -> bool:
        """Widens the head to cover what a trip did. False if the trip may have relied on it."""
        changes = [(at, c) for at, c in after.cells.items() if before.cells.get(at) != c]
        changes = [(at, cell) for at, cell in changes if (region, at) not in self.carried]
        scalars = [(at, cell) for at, cell in changes if not isinstance(cell.value, Filler)]
        ranges = [(at, at + cell.size) for at, cell in changes if isinstance(cell.value, Filler)]
        ranges = [r for r in ranges if not _same_bytes(before, after, *r)]
        if (
            after.fill != before.fill
            or after.text != before.text
            or len(scalars) > MAX_CARRIED_CELLS
        ):
            ranges, scalars = [(0, ENDLESS)], []
        known = self.blurred.get(region, [])
        scalars = [(at, c) for at, c in scalars if not _covered(known, at, at + c.size)]
        ranges = [(start, end) for start, end in ranges if not _covered(known, start, end)]
        for at, cell in scalars:
            assert not isinstance(cell.value, Filler)
            carried = Carried(region, at, cell.type, value_at(before, at, cell.type)[0])
            if attempt < PATIENT_PASSES and isinstance(carried.first, Int | Pointer | Choice):
                carried.guess(cell.value, self._varies, self.born)
            self.carried[region, at] = carried
        if ranges:
            self.blurred[region] = known + (ranges if attempt < PATIENT_PASSES else [(0, ENDLESS)])
        if region in self.blurred:
            self.patterns[region] = after.patterns
        # Plain loads of a variable are not logged, so any change to one counts.
        relied = read or (region.origin == "variable" and 0 in before.cells and not region.is_array)
        return not scalars and not (ranges and relied)

    def _finish(self, trip: Trip, first_fact: int) -> None:
        m, k, end = self.m, trip.k, trip.end
        if end is None:
            k.axiom = k <= 0
        else:
            added = end.path.since(trip.head.path)
            trip.history = past = history(added, k, self._fresh)
            k.axiom = past.reached(k, k)
            k.replay = past.replay if past.exact else FALSE
            k.on_data = past.on_data and m.thread is not None
            control = variables_of(added) - {k}
            for carried in self.carried.values():
                carried.describe_unknown(self.value_in(end, carried), k, end.path, control)
            self._attach_wraps(trip, first_fact)
        if trip.clock is not None:
            trip.clock.close(trip.head, end, first_fact, self._varies)
        leave(m, trip, self.entry, list(self.carried.values()), self._after_blur())
        complete = end is not None and trip.count is not None and not trip.breaks
        if complete and self.blurred and self.loop.tests_first and trip.exit is not None:
            filling = Filling(m, trip, self.entry, self.carried.values(), self._fresh)
            for region in self.blurred:
                filling.describe(region)

    def _after_blur(self) -> dict[Region, Contents]:
        self.m.state = self.entry
        return {r: self.forgotten(r, memory.contents_of(self.m, r)) for r in self.blurred}

    def _attach_wraps(self, trip: Trip, first_fact: int) -> None:
        """An increment that wraps feeds the next trip's accesses."""
        assert trip.end is not None
        for carried in self.carried.values():
            value = self.value_in(trip.end, carried)
            wraps = tuple(w for w in wraps_in(marks_of(value)) if w.order > self.born)
            if carried.form != "linear" or not wraps:
                continue
            asked = False
            for position in range(first_fact, len(self.m.recorder.facts)):
                fact = self.m.recorder.facts[position]
                if isinstance(fact, Access) and trip.k in fact.offset.variables:
                    self.m.recorder.facts[position] = fact._replace(wraps=fact.wraps + wraps)
                    asked = True
            if not asked and carried.tested and self._may_wrap(carried, wraps, trip.end):
                # The trips after the wrap were not executed, and no access raises the question.
                self.m.state = self.entry
                self.m.doubt(Reason("wrap", "the counter of a loop may wrap"))

    def _may_wrap(self, carried: Carried, wraps: tuple[Wrap, ...], end: State) -> bool:
        modular = (wrap.value for wrap in wraps if wrap.modular and wrap.type == carried.type)
        most = type_range(carried.type)[1]
        return not all(refutes(end.path.conditions, v - most - 1, end.path.bounds) for v in modular)


_SCALARS = ("int", "bool", "float", "pointer")


def _covered(ranges: list[tuple[int, int]], start: int, end: int) -> bool:
    return any(low <= start and end <= high for low, high in ranges)


def _same_bytes(before: Contents, after: Contents, start: int, end: int) -> bool:
    """A store in the middle of a filled range splits it without changing the rest."""
    value = after.cells[start].value
    found = before.overlapping(start, end)
    return all(cell.value == value for _, cell in found) if found else before.fill == value
