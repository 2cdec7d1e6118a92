"""Streams and events, as far as they decide when the host may read a result."""

from __future__ import annotations

from collections.abc import Iterable

from launchlint.engine.model import CallSite, Model
from launchlint.engine.values import Int, Region, Value, handle, integer
from launchlint.facts.trace import Access, Launch, StatusCheck
from launchlint.ir.types import POINTER
from launchlint.models.buffers import Waits, wait
from launchlint.solver.operators import indicator
from launchlint.solver.terms import serial


def known_stream(region: Region | None) -> Region | None:
    """None for an unknown stream, and for the default one, which orders with all others."""
    return region if region is not None and region.origin == "handle" else None


def stream_of(call: CallSite, position: int) -> Region | None:
    return known_stream(call.region(position))


class _Fills(dict[tuple[Region, Region | None], int]):
    """When each stream was last told to write each buffer."""


class _Blocking(set[Region]):
    """The streams that take turns with the default one."""


def _unless_default(stream: Region | None) -> Region | None:
    return None if stream is None or stream.origin == "null" else stream


def note_writes(call: CallSite, buffers: Iterable[object], stream: Region | None) -> None:
    for buffer in buffers:
        if isinstance(buffer, Region):
            call.kept(_Fills)[buffer, _unless_default(stream)] = serial(advance=True)


def distrust_other_streams(
    call: CallSite, arguments: list[Value], stream: Region | None, early: bool = False
) -> None:
    """A launch may overtake the work of another stream that nothing has waited for.

    One that starts `early` may overtake that of its own too.
    """
    own, blocking = _unless_default(stream), call.kept(_Blocking)

    def follows(writer: Region | None) -> bool:
        return writer is own or (None in (writer, own) and (writer or own) in blocking)

    unordered = {
        buffer
        for (buffer, writer), time in call.kept(_Fills).items()
        if (early or not follows(writer)) and not call.kept(Waits).cover(writer, time)
    }
    for region in call.memory.reachable(arguments) if unordered else ():
        if region in unordered:
            call.memory.forget_formulas(region)


def overtake_readers(call: CallSite, early: Launch) -> None:
    """The kernels before it may load the integers that it stores."""
    stored = {access.buffer for access in early.accesses if access.write}
    launches = [fact for fact in call.facts if isinstance(fact, Launch) and fact is not early]
    # Either of two stores may come last, and a loop's next trip may overtake what follows it.
    twice = {a.buffer for launch in launches for a in launch.accesses if a.write} & stored
    for buffer in sorted((b for b in stored if isinstance(b, Region)), key=lambda b: b.id):
        if call.path.looped or buffer in twice:
            call.memory.forget_formulas(buffer)
    sites = (
        launch.site
        for launch in launches
        if any(a.buffer in stored and _may_decide(a) for a in launch.accesses)
    )
    why = f"the launch on line {early.span.line} may start early, and change what it reads"
    call.path.withdraw_proofs(sites, why)


def _may_decide(access: Access) -> bool:
    return (access.updates or not access.write) and access.type.kind != "float"


def _create(call: CallSite) -> None:
    made = handle(call.name)
    if len(call.arguments) < 2 or call.constant(1) == 0:
        call.kept(_Blocking).add(made.region)
    call.write(0, POINTER, made)


def _destroy(call: CallSite) -> None:
    for when, pointer in call.memory.live_targets(call.arguments[0]):
        if known_stream(pointer.region) is not None and call.thread is None:
            still = indicator(call.memory.alive(pointer.region) & ~when)
            call.memory.set_attribute(pointer.region, "alive", Int(still), integer(1))
    call.path.pending = ()


def _record(call: CallSite) -> None:
    event = known_stream(call.region(0))
    stream = stream_of(call, 1) if len(call.arguments) > 1 else None
    call.path.pending = tuple(
        work._replace(events=(*work.events, event))
        if stream is None or work.queue in (None, stream)
        else work
        for work in call.path.pending
    )


def order_streams(call: CallSite) -> None:
    call.kept(Waits).note(None)
    call.path.pending = tuple(work._replace(queue=None) for work in call.path.pending)


_CREATORS = (
    "StreamCreate StreamCreateWithFlags StreamCreateWithPriority EventCreate EventCreateWithFlags"
)
_WAITS = "cudaDeviceSynchronize cudaThreadSynchronize cuCtxSynchronize"


def _last_error(call: CallSite) -> None:
    if call.thread is None:
        call.record(StatusCheck(serial()))


MODELS: dict[str, Model] = {
    **dict.fromkeys(_WAITS.split(), wait),
    **{
        prefix + name: model
        for prefix in ("cuda", "cu")
        for name, model in {
            **dict.fromkeys(_CREATORS.split(), _create),
            "StreamSynchronize": lambda call: wait(call, stream_of(call, 0)),
            "EventSynchronize": lambda call: wait(call, event=stream_of(call, 0)),
            "StreamDestroy": _destroy,
            "EventRecord": _record,
            "EventRecordWithFlags": _record,
            "StreamWaitEvent": order_streams,
        }.items()
    },
    **dict.fromkeys(("cudaGetLastError", "cudaPeekAtLastError"), _last_error),
}
