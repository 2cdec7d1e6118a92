"""Which device a buffer lies on, and which stream has to finish with it before another starts."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from launchlint.engine.model import CallSite
from launchlint.engine.values import Int, Region, Value, handle, integer, new_opaque, number, truth
from launchlint.facts.findings import Reason
from launchlint.facts.trace import Caveat, Launch
from launchlint.ir.types import INT, POINTER
from launchlint.models.buffers import Capture, Waits
from launchlint.models.cuda.streams import known_stream
from launchlint.solver.terms import FALSE, ZERO, Term, any_of, serial

_MAX_DEVICES = 1024
_POOL_DEVICE = 12  # the offset of `location.id` in cudaMemPoolProps


class Devices:
    def __init__(self) -> None:
        self.several = False  # one other than the first may have been selected
        self.runtime = handle("the runtime").region
        self.runtime.id = 0  # it was always there
        self.homes: dict[Region, Term] = {}
        self.shareable: set[Region] = set()  # a pool's buffers have access rights of their own
        self.peers: list[tuple[Term, Term]] = []  # a device, and one that it was given access to


class _Queued:
    def __init__(self) -> None:
        self.preparations: dict[Region, tuple[int, Region | None, str]] = {}
        self.launches: dict[int, Region | None] = {}  # their streams, by `order`


def current_device(call: CallSite) -> Term:
    chosen = call.memory.attribute(call.kept(Devices).runtime, "device")
    return ZERO if chosen is None else number(chosen)


def _resets(call: CallSite) -> Term:
    count = call.memory.attribute(call.kept(Devices).runtime, "resets")
    return ZERO if count is None else number(count)


def enable_peer(call: CallSite) -> None:
    devices, pair = call.kept(Devices), (current_device(call), call.term(0))
    if not call.path.looped:  # there its terms stand for another device in each trip
        call.memory.set_attribute(
            devices.runtime, f"peer {len(devices.peers)}", integer(1), integer(0)
        )
        devices.peers.append(pair)


def disable_peers(call: CallSite) -> None:
    devices = call.kept(Devices)
    if devices.peers and call.kept(Capture).begun:
        why = "a graph may run after the peer access that it was made with has ended"
        call.path.caveat(Reason("other-device", why, "", call.span))
    for position in range(len(devices.peers)):
        call.memory.set_attribute(devices.runtime, f"peer {position}", integer(0), integer(0))


def _within_reach(call: CallSite, buffer: Region) -> Term:
    devices, here = call.kept(Devices), current_device(call)
    home = devices.homes.get(buffer, here)
    ways = [home.equals(here)]
    for position, (device, peer) in enumerate(devices.peers if buffer in devices.shareable else ()):
        enabled = call.memory.attribute(devices.runtime, f"peer {position}") or integer(0)
        ways.append(truth(enabled) & device.equals(here) & peer.equals(home))
    return any_of(ways)


def count_reset(call: CallSite) -> None:
    disable_peers(call)
    runtime = call.kept(Devices).runtime
    call.memory.set_attribute(runtime, "resets", Int(_resets(call) + 1), integer(0))


def current_context(call: CallSite) -> Term:
    """A number that differs between devices, and after a reset."""
    return _resets(call) * _MAX_DEVICES + current_device(call)


def set_device(call: CallSite) -> None:
    devices = call.kept(Devices)
    devices.several |= call.constant(0) != 0
    if call.term(0) is not current_device(call):
        call.memory.forget_written_symbols()  # each device has its own
        call.memory.set_attribute(devices.runtime, "device", Int(call.term(0)), integer(0))


def place(call: CallSite, buffer: Region) -> None:
    if buffer.space == "device":
        call.kept(Devices).homes[buffer] = current_device(call)


class _Pool(NamedTuple):
    device: Term


def pool_of_device(call: CallSite) -> None:
    call.write(0, POINTER, handle("pool", _Pool(call.term(1))))


def create_pool(call: CallSite) -> None:
    call.write(0, POINTER, handle("pool", _Pool(number(call.read(1, INT, _POOL_DEVICE)))))


def place_in_pool(call: CallSite, buffer: Region, pool: Region | None) -> None:
    known = pool.payload if pool is not None else None
    home = known.device if isinstance(known, _Pool) else new_opaque(INT)
    call.kept(Devices).homes[buffer] = home


def prepared(call: CallSite, address: Value, stream: Region | None) -> None:
    """The call takes effect in a stream, so only that stream is sure to see it."""
    for _, pointer in call.memory.live_targets(address):
        call.kept(_Queued).preparations[pointer.region] = serial(advance=True), stream, call.name


def caveats(
    call: CallSite, launch: Launch, stream: Region | None, is_node: bool
) -> Iterator[Caveat]:
    """A graph's node has no stream yet, and rests on no stored value."""
    queued = call.kept(_Queued)
    queued.launches[launch.order] = stream
    if stream is not None and (destroyed := ~call.memory.alive(stream)) is not FALSE:
        yield Caveat(Reason("stream-order", "its stream may have been destroyed"), (destroyed,))
    for buffer in dict.fromkeys(access.buffer for access in launch.accesses):
        assert isinstance(buffer, Region)
        name = f"`{buffer.name}`" if buffer.name else "a buffer"
        elsewhere = ~_within_reach(call, buffer)
        if elsewhere is not FALSE:
            message = f"{name} may lie on another device, without peer access"
            yield Caveat(Reason("other-device", message, "", buffer.span), (elsewhere,))
        if known_stream(stream) is not None and call.memory.is_pooled(buffer):
            message = f"once its tensor dies, {name} may be reused without a wait for this stream"
            yield Caveat(Reason("stream-order", message, "launch in the current stream"))
        if buffer in queued.preparations and not is_node:
            since, its_stream, function = queued.preparations[buffer]
            if its_stream is not stream and not call.kept(Waits).cover(its_stream, since):
                message = f"nothing makes it wait for the `{function}` of {name} in another stream"
                yield Caveat(Reason("stream-order", message, "", launch.span))


def freed_unawaited(call: CallSite, address: Value, stream: Region | None) -> None:
    """A free that does not wait for the device may overtake the launches of other streams."""
    regions = {pointer.region for _, pointer in call.memory.live_targets(address)}
    streams, waits = call.kept(_Queued).launches, call.kept(Waits)
    for fact in call.facts:
        if (
            isinstance(fact, Launch)
            and (its_stream := streams.get(fact.order, stream)) is not stream
        ):
            uses = any(access.buffer in regions for access in fact.accesses)
            if uses and not waits.cover(its_stream, fact.order):
                why = f"`{call.name}` on line {call.span.line} does not wait for it"
                call.path.withdraw_proofs([fact.site], why)
