"""OpenCL's contexts, queues and events, as far as they decide when the host may read a result."""

from __future__ import annotations

from functools import partial

from launchlint.engine.memory.contents import select
from launchlint.engine.model import CallSite, Model
from launchlint.engine.values import Int, Region, Value, handle, integer, moved, number
from launchlint.ir.types import INT, POINTER
from launchlint.models.buffers import wait
from launchlint.solver.terms import ZERO, const

MAX_EVENTS = 32
REFERENCES, MAPPINGS = "references", "mappings"


class Contexts(dict[Region | None, Region]):
    """Of the queues and buffers, where that is known."""


def note_context(call: CallSite, made: Region) -> None:
    if (context := _known(call.region(0))) is not None:
        call.kept(Contexts)[made] = context


def change_count(call: CallSite, position: int, name: str, change: int, start: int) -> None:
    """Changes a count of the object that an argument names."""
    for when, pointer in call.memory.live_targets(call.arguments[position]):
        if pointer.region.origin in ("handle", "heap"):
            old = call.memory.attribute(pointer.region, name) or integer(start)
            new = select(when, Int(number(old) + change), old)
            call.memory.set_attribute(pointer.region, name, new, integer(start))


def succeed(call: CallSite) -> None:
    """Sets `errcode_ret`, the last argument of a call that gives an object."""
    last = len(call.arguments) - 1
    if last >= 0 and call.types[last].element == INT:
        call.write(last, INT, integer(0))


def _known(region: Region | None) -> Region | None:
    return region if region is not None and region.origin == "handle" else None


def queue_of(call: CallSite) -> Region | None:
    """None for a queue that is not known, and so may be any."""
    return _known(call.region(0))


def _events(call: CallSite, position: int) -> list[Region | None]:
    """The list that is given as a count and an array; None for an event that is not known."""
    count = call.constant(position)
    if count is None or count > MAX_EVENTS:
        return [None]
    addresses = (moved(call.arguments[position + 1], const(8 * n)) for n in range(count))
    events = (call.memory.peek(address, POINTER) for address in addresses)
    return [_known(p.region) for event in events for _, p in call.memory.live_targets(event)]


def _order_after(call: CallSite, position: int) -> None:
    """Work that a command waits for may be covered by a wait on either queue."""
    events = _events(call, position) if call.path.pending else []
    call.path.pending = tuple(
        work._replace(queue=None)
        if not work.needs_map and any(event is None or event in work.events for event in events)
        else work
        for work in call.path.pending
    )


def _signal(call: CallSite, position: int) -> None:
    """Gives out an event. Every queue counts as in order, so it covers the earlier work too."""
    if call.is_null(position):
        return
    event, queue = handle("event"), queue_of(call)
    call.path.pending = tuple(
        work._replace(events=(*work.events, event.region))
        if not work.needs_map and (queue is None or work.queue is queue)
        else work
        for work in call.path.pending
    )
    call.write(position, POINTER, event)


def finish_command(call: CallSite, events: int, blocking: int | None = None) -> None:
    """What every command ends with. `events` is the position of its wait list's length."""
    _order_after(call, events)
    _signal(call, events + 2)
    if blocking is not None and call.term(blocking) is not ZERO:
        wait(call, queue_of(call))


def _wait_for_events(call: CallSite) -> None:
    for event in _events(call, 0):
        wait(call, event=event)


def create_object(call: CallSite) -> Value:
    succeed(call)
    made = handle(call.name)
    if "Queue" in call.name:
        note_context(call, made.region)
    return made


def _no_effect(call: CallSite) -> None:
    return None


_CREATORS = (
    "Context ContextFromType CommandQueue CommandQueueWithProperties UserEvent Sampler "
    "SamplerWithProperties"
)
_COUNTED = "Device Context Program Event Sampler"
MODELS: dict[str, Model] = {
    **{f"clCreate{name}": create_object for name in _CREATORS.split()},
    **{
        f"cl{verb}{name}": _no_effect for verb in ("Retain", "Release") for name in _COUNTED.split()
    },
    **dict.fromkeys(("clFlush", "clEnqueueBarrier"), _no_effect),
    **{
        f"cl{verb}{name}": partial(
            change_count, position=0, name=REFERENCES, change=change, start=1
        )
        for verb, change in (("Retain", 1), ("Release", -1))
        for name in ("Kernel", "CommandQueue")  # releasing a queue flushes it, which is no wait
    },
    "clFinish": lambda call: wait(call, queue_of(call)),
    "clWaitForEvents": _wait_for_events,
    "clEnqueueMarker": lambda call: _signal(call, 1),
    "clEnqueueWaitForEvents": lambda call: _order_after(call, 1),
    "clEnqueueMarkerWithWaitList": lambda call: finish_command(call, 1),
    "clEnqueueBarrierWithWaitList": lambda call: finish_command(call, 1),
    "clEnqueueMigrateMemObjects": lambda call: finish_command(call, 4),
}
