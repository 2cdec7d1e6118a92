"""Allocating, freeing and copying, for every API's models."""

from __future__ import annotations

from itertools import takewhile
from typing import NamedTuple

from launchlint.engine import variables
from launchlint.engine.memory.contents import ZEROS, filler
from launchlint.engine.model import CallSite
from launchlint.engine.parts import Recorded
from launchlint.engine.values import (
    NO_MARKS,
    NO_VARIABLES,
    Contents,
    Filler,
    Int,
    Marks,
    Pointer,
    Region,
    Value,
    integer,
    joined,
    marks_of,
    measures_in,
    number,
    unknown_condition,
    wraps_in,
)
from launchlint.facts.findings import Reason
from launchlint.facts.scenario import Space
from launchlint.facts.trace import Endpoint, Pending, Reservation, Transfer
from launchlint.ir.types import Type
from launchlint.models import in_flight
from launchlint.platforms import Api
from launchlint.solver.operators import indicator, unwrapped
from launchlint.solver.terms import FALSE, ONE, TRUE, ZERO, Term, serial


class Capture:
    def __init__(self) -> None:
        self.begun = False  # stream work may only be recorded, to run later or never
        self.open: dict[Region | None, int] = {}  # since when, by stream


class Waits(dict[object, int]):
    """When each queue was last waited for, on any path. None stands for all of them."""

    def note(self, queue: object) -> None:
        self[queue] = serial(advance=True)

    def cover(self, queue: object, since: int) -> bool:
        return max(self.get(None, 0), self.get(queue, 0)) > since


DEVICE_SPACES: tuple[Space, ...] = ("device", "managed", "pinned")


def allocate(call: CallSite, space: Space, size: Value, fill: Filler | None = None) -> Pointer:
    extent = number(size)
    exact = unwrapped(extent, 2**64)
    if exact is not extent and call.path.bounds.decide(exact >= 0) is not False:
        call.path.assume(exact >= 0)  # a negative size would have failed
        extent = exact
    variables.mark_sizes(extent)
    if call.thread is not None:
        space = "private"
        message = f"`{call.name}` in a kernel draws on a small heap or stack, and may fail"
        call.path.caveat(Reason("device-heap", message, "", call.span))
    region = call.memory.new_region("", space, "heap", call.span, extent, fill)
    if call.thread is None:
        if space != "host":
            call.memory.enrol(region)
        if space == "device" and call.path.bounds.decide(extent > call.profile.memory):
            call.memory.suspect([region], "no device has that much memory", call.span)
        marks = region.size_marks = marks_of(size)
        noted = measures_in(marks), wraps_in(marks)
        made = Reservation(serial(), region, extent, call.path.guard, call.span, *noted)
        call.record(made._replace(checked=space != "host" and not call.result_ignored()))
    return Pointer(region)


def release(call: CallSite, address: Value, spaces: tuple[Space, ...] = DEVICE_SPACES) -> None:
    """`spaces` are those whose buffers the call can free."""
    if call.thread is not None:
        call.path.caveat(Reason("device-heap", "a thread frees memory", "", call.span))
    for condition, pointer in call.memory.live_targets(address):
        if pointer.region.origin in ("opaque", "summary"):
            call.memory.lost_free(spaces, call.name, call.span)
        for region in (pointer.region, *pointer.region.aliases):
            if region.origin in ("heap", "caller", "opaque"):
                certain = region is pointer.region and not (
                    call.kept(Capture).begun
                    and (call.name.endswith("Async") or region.origin == "opaque")
                )
                meant = TRUE if certain else unknown_condition(NO_VARIABLES)
                still = call.memory.alive(region) & ~(condition & meant)
                call.memory.set_attribute(region, "alive", Int(indicator(still)), integer(1))
                region.freed_at = call.span
                if region.space == "host" and region.origin == "heap" and certain:
                    _lose_contents(call, region, condition)


def _lose_contents(call: CallSite, freed: Region, when: Term) -> None:
    before = call.memory.contents_of(freed)
    if any(True for _ in before.scalars()):
        call.memory.set_contents(freed, Contents(filler("opaque")))
        call.memory.restore_unless(freed, when, before)
    if call.memory.registered(freed) is not FALSE:
        why = f"nothing waits for it before its buffer is freed on line {call.span.line}"
        users = in_flight.users_of(freed, _since_last_wait(call))
        call.path.withdraw_proofs((launch.site for launch in users), why)


def _since_last_wait(call: CallSite) -> list[Recorded]:
    last = max(call.kept(Waits).values(), default=0)
    facts = takewhile(lambda fact: getattr(fact, "order", last + 1) >= last, reversed(call.facts))
    return list(facts)[::-1]


class Side(NamedTuple):
    """One side of a transfer, as a call gives it."""

    address: Value
    element: Type | None = None
    text: str = ""
    row_pitch: Term = ZERO
    slice_pitch: Term = ZERO


class Shape(NamedTuple):
    width: Value
    height: Term = ONE
    depth: Term = ONE


def side(call: CallSite, position: int, row_pitch: Term = ZERO) -> Side:
    return Side(call.arguments[position], call.pointee(position), call.written(position), row_pitch)


def transfer(
    call: CallSite,
    target: Side | None,
    source: Side | None,
    shape: Shape,
    stated: tuple[str, str] = ("", ""),
    *,
    zeros: bool = False,
    api: Api | None = None,
) -> None:
    """Records a copy or a fill, and moves the contents. `stated` is (target, source)."""
    width = number(shape.width)
    marks: Marks = marks_of(shape.width)
    offsets = NO_MARKS
    for given in (target, source):
        offsets = offsets if given is None else joined(offsets, marks_of(given.address))
    span = width
    arrives = not (call.kept(Capture).open and call.name.endswith("Async"))
    for when_target, to in _endpoints(call, target):
        for when_source, origin in _endpoints(call, source):
            when = when_target & when_source
            fact = Transfer(
                serial(advance=True),
                call.name,
                call.span,
                call.path.guard if when is TRUE else (*call.path.guard, when),
                to,
                origin,
                width,
                shape.height,
                shape.depth,
                *stated,
                measures_in(marks),
                wraps_in(joined(marks, offsets)),
                api or call.profile.api,
                call.path.calls,
                call.path.looped,
                when,
                call.thread is None and not call.result_ignored(),
            )
            span = width if to is None else fact.end(to) - to.offset
            if when is not FALSE and call.thread is None:
                call.record(fact)
                arrives &= not _refused(call, fact)
    if target is None:
        return
    if call.thread is not None:
        call.memory.note_access(target.address, span, True, call.node.span)
        if source is not None:
            call.memory.note_access(source.address, span, False, call.node.span)
    if source is not None and span is width and arrives:
        call.memory.copy_bytes(target.address, source.address, width)
    else:
        call.memory.fill_bytes(
            target.address, span, ZEROS if zeros and span is width and arrives else filler("data")
        )


def _refused(call: CallSite, copy: Transfer) -> bool:
    """Whether the API may turn it down, which leaves its target as it was."""
    for end, said in ((copy.target, copy.stated_target), (copy.source, copy.stated_source)):
        if end is None:
            continue
        if {end.buffer.space, said} == {"host", "device"} or end.alive is FALSE:
            return True
        if end.extent is not None and call.path.bounds.decide(copy.end(end) > end.extent):
            return True
    return False


def _endpoints(call: CallSite, given: Side | None) -> list[tuple[Term, Endpoint | None]]:
    if given is None:
        return [(TRUE, None)]
    found: list[tuple[Term, Endpoint | None]] = []
    for when, pointer in call.memory.live_targets(given.address):
        region = pointer.region
        element = (
            given.element if given.element is not None and given.element.size else region.element
        )
        endpoint = Endpoint(
            region,
            pointer.offset,
            call.memory.extent_of(region),
            call.memory.alive(region),
            region.freed_at,
            given.row_pitch,
            given.slice_pitch,
            element,
            given.text,
            tuple(work for work in call.path.pending if work.buffer is region),
        )
        found.append((when, endpoint))
    return found


def defer(call: CallSite, address: Value, size: Term, work: Pending) -> None:
    """The host may not read these bytes until it has waited. `work` gives the other fields."""
    options = call.memory.live_targets(address)
    if len(options) == 1:
        pointer = options[0][1]
        new = work._replace(buffer=pointer.region, offset=pointer.offset, size=size)
        call.path.pending = (*(old for old in call.path.pending if old[:3] != new[:3]), new)


def wait(call: CallSite, queue: object = None, event: object = None) -> None:
    """Waits for one queue or one event, or with neither, for everything."""

    for launch, write in in_flight.overtaken(_since_last_wait(call)):
        why = f"line {write.span.line} changes values that it may not have read yet"
        call.path.withdraw_proofs([launch.site], why)
    call.kept(Waits).note(queue)

    def covered(work: Pending) -> bool:
        if event is not None:
            return event in work.events or work.queue is None
        return queue is None or work.queue is None or work.queue is queue

    call.path.pending = tuple(
        work for work in call.path.pending if work.needs_map or not covered(work)
    )
