"""CUDA's allocation calls, runtime and driver."""

from __future__ import annotations

from launchlint.engine.memory.contents import value_at
from launchlint.engine.model import CallSite, Model
from launchlint.engine.values import (
    NO_VARIABLES,
    Int,
    Pointer,
    Region,
    Struct,
    Value,
    integer,
    marks_of,
    number,
    unknown_condition,
)
from launchlint.engine.variables import mark_sizes
from launchlint.facts.scenario import Space
from launchlint.facts.trace import Reservation
from launchlint.ir.types import POINTER, SIZE
from launchlint.models.buffers import allocate, release, wait
from launchlint.models.cuda import placement
from launchlint.models.cuda.queries import device_input
from launchlint.solver.operators import ceil_div, indicator
from launchlint.solver.terms import FALSE, Term

PITCH_ALIGNMENT = 512
READ_ONLY = 8  # cudaHostRegisterReadOnly
_POOLED = object()  # marks the buffers that outlive a reset


def _allocate(call: CallSite, space: Space, size: Value) -> Pointer:
    buffer = allocate(call, space, size)
    placement.place(call, buffer.region)
    return buffer


def _allocator(space: Space) -> Model:
    def model(call: CallSite) -> None:
        buffer = _allocate(call, space, call.arguments[1])
        if "FromPool" in call.name:
            placement.place_in_pool(call, buffer.region, call.region(2))
        if call.name.endswith("Async"):
            buffer.region.payload = _POOLED
            placement.prepared(call, buffer, call.region(len(call.arguments) - 1))
        elif call.name == "cudaMalloc":
            call.kept(placement.Devices).shareable.add(buffer.region)
        call.write(0, POINTER, buffer)

    return model


def _pitched(call: CallSite, width: Term) -> Term:
    """The pitch of rows of `width` bytes. The same width always gets the same pitch."""
    mark_sizes(width)
    padding = number(device_input(call, f"pitch padding / {PITCH_ALIGNMENT}", 0, 1))
    return (ceil_div(width, PITCH_ALIGNMENT) + padding) * PITCH_ALIGNMENT


def _malloc_pitch(call: CallSite) -> None:
    pitch = _pitched(call, call.term(2))
    call.write(
        0,
        POINTER,
        _allocate(call, "device", Int(pitch * call.term(3), marks_of(call.arguments[2]))),
    )
    call.write(1, SIZE, Int(pitch))


def sizes_in(value: Value, count: int, start: int = 0) -> list[Term]:
    """Consecutive `size_t` members of a struct value."""
    assert isinstance(value, Struct)
    return [number(value_at(value.contents, start + 8 * n, SIZE)[0]) for n in range(count)]


def _malloc_3d(call: CallSite) -> None:
    width, height, depth = sizes_in(call.arguments[1], 3)
    pitch = _pitched(call, width)
    call.write(0, POINTER, _allocate(call, "device", Int(pitch * height * depth)))
    for position, size in enumerate((pitch, width, height), 1):
        call.write(0, SIZE, Int(size), 8 * position)


def _free(call: CallSite) -> None:
    pinned = "Host" in call.name
    release(call, call.arguments[0], ("pinned",) if pinned else ("device", "managed"))
    if call.name.endswith("Async"):
        placement.freed_unawaited(call, call.arguments[0], call.region(1))
    region = call.region(0)
    pooled = region is not None and region.payload is _POOLED
    if not (call.name.endswith("Async") or pooled or call.is_null(0)):
        wait(call)


def _reset(call: CallSite) -> None:
    """Frees the current device's buffers. With several devices, it is not known which they are."""
    spared = unknown_condition(NO_VARIABLES) if call.kept(placement.Devices).several else FALSE
    for buffer in [fact.buffer for fact in call.facts if isinstance(fact, Reservation)]:
        if isinstance(buffer, Region) and buffer.space != "host" and buffer.payload is not _POOLED:
            still = indicator(call.memory.alive(buffer) & spared)
            call.memory.set_attribute(buffer, "alive", Int(still), integer(1))
            buffer.freed_at = call.span
    survivors = (b for b in call.memory.buffers() if b.space == "host" or b.payload is _POOLED)
    call.memory.suspect(survivors, f"the device is reset on line {call.span.line}", call.span)
    call.memory.forget_written_symbols()
    placement.count_reset(call)
    wait(call)


def _register(registered: bool) -> Model:
    def model(call: CallSite) -> None:
        for _, pointer in call.memory.live_targets(call.arguments[0]):
            region = pointer.region
            if registered:
                call.memory.enrol(region)
            elif region.origin in ("opaque", "summary"):
                call.memory.lost_free(("host",), call.name, call.span)
            if registered:
                region.kernels_may = "read" if (call.constant(2) or 0) & READ_ONLY else ""
            state, extent = integer(registered), call.memory.extent_of(region)
            if registered and extent is not None:
                # Which bytes are registered is not followed, unless they all are.
                whole = (pointer.offset <= 0) & (call.term(1) >= extent)
                if not call.path.bounds.decide(whole):
                    state = Int(indicator(whole | unknown_condition(NO_VARIABLES)))
            call.memory.set_attribute(region, "registered", state, integer(0))

    return model


def _same_address(call: CallSite) -> None:
    call.write(0, POINTER, call.arguments[1])


_DEVICE = "cudaMalloc cudaMallocAsync cudaMallocFromPoolAsync cuMemAlloc cuMemAllocAsync"
_PINNED = "cudaMallocHost cudaHostAlloc cuMemAllocHost cuMemHostAlloc"
_FREES = "cudaFree cudaFreeAsync cudaFreeHost cuMemFree cuMemFreeAsync cuMemFreeHost"
_ALIASES = "cudaHostGetDevicePointer cuMemHostGetDevicePointer cudaGetFuncBySymbol"
_HINTS = """cudaMemPrefetchAsync cudaMemAdvise cudaStreamAttachMemAsync cudaFuncSetCacheConfig
    cudaFuncSetSharedMemConfig cuMemPrefetchAsync cuMemAdvise cuFuncSetCacheConfig"""
MODELS: dict[str, Model] = {
    **dict.fromkeys(_DEVICE.split(), _allocator("device")),
    **dict.fromkeys(_PINNED.split(), _allocator("pinned")),
    **dict.fromkeys(("cudaMallocManaged", "cuMemAllocManaged"), _allocator("managed")),
    **dict.fromkeys(("cudaMallocPitch", "cuMemAllocPitch"), _malloc_pitch),
    **dict.fromkeys(_FREES.split(), _free),
    **dict.fromkeys(("cudaHostRegister", "cuMemHostRegister"), _register(True)),
    **dict.fromkeys(("cudaHostUnregister", "cuMemHostUnregister"), _register(False)),
    **dict.fromkeys(_ALIASES.split(), _same_address),
    **dict.fromkeys(_HINTS.split(), lambda call: None),
    "cudaDeviceGetDefaultMemPool": placement.pool_of_device,
    "cudaDeviceGetMemPool": placement.pool_of_device,
    "cudaMemPoolCreate": placement.create_pool,
    "cudaMalloc3D": _malloc_3d,
    "cudaDeviceEnablePeerAccess": placement.enable_peer,
    **dict.fromkeys(
        ("cudaDeviceDisablePeerAccess", "cuCtxDisablePeerAccess"), placement.disable_peers
    ),
    "cudaSetDevice": placement.set_device,
    **dict.fromkeys(("cudaDeviceReset", "cuDevicePrimaryCtxReset"), _reset),
    "cudaThreadExit": _reset,
}
