"""OpenCL's memory objects. A `cl_mem` is a pointer to the start of a device region."""

from __future__ import annotations

from launchlint.engine.memory.contents import filler, select
from launchlint.engine.model import CallSite, Model
from launchlint.engine.values import (
    Contents,
    Int,
    Pointer,
    Region,
    Value,
    integer,
    moved,
    number,
    one_of,
    opaque_pointer,
)
from launchlint.facts.trace import Launch, Pending
from launchlint.ir.types import SIZE
from launchlint.models.buffers import Shape, Side, allocate, release, side, transfer
from launchlint.models.opencl import layouts as opencl_layouts
from launchlint.models.opencl.queues import note_context, succeed
from launchlint.solver.operators import mod
from launchlint.solver.terms import FALSE, TRUE, ZERO

# cl_mem_flags
READ_WRITE = 1
WRITE_ONLY = 2
READ_ONLY = 4
USE_HOST_PTR = 8
ALLOC_HOST_PTR = 16
COPY_HOST_PTR = 32
HOST_WRITE_ONLY, HOST_READ_ONLY, HOST_NO_ACCESS = 0x80, 0x100, 0x200
SVM_FINE_GRAIN_BUFFER = 0x400
KERNEL_ACCESS = READ_WRITE | WRITE_ONLY | READ_ONLY
HOST_ACCESS = HOST_WRITE_ONLY | HOST_READ_ONLY | HOST_NO_ACCESS
_AT_MOST_ONE_OF = (
    KERNEL_ACCESS,
    HOST_ACCESS,
    USE_HOST_PTR | ALLOC_HOST_PTR,
    USE_HOST_PTR | COPY_HOST_PTR,
)
LEAST_BASE_ALIGNMENT = 128  # the size of a long16, on any full-profile device


class MemoryObject:
    def __init__(self, family: list[Region] | None = None):
        self.family = family or []  # a buffer and its sub-buffers, which share their bytes
        self.host: Value | None = None  # the memory behind CL_MEM_USE_HOST_PTR
        self.first_contents: list[tuple[Region, Contents]] = []  # of that memory
        self.flags = 0  # those that it was made with or inherited, if they are known
        self.is_part = False  # a sub-buffer
        self.coarse = False  # shared virtual memory that the host has to map


def object_of(region: Region | None) -> MemoryObject | None:
    payload = None if region is None else region.payload
    return payload if isinstance(payload, MemoryObject) else None


def as_buffer(call: CallSite, value: Value) -> Value:
    """An object that was not made as a buffer is memory of unknown size."""
    options = call.memory.live_targets(value)
    if all(pointer.region.origin != "handle" for _, pointer in options):
        return value
    return one_of(
        (when, opaque_pointer() if p.region.origin == "handle" else p) for when, p in options
    )


def forget_relatives(call: CallSite, region: Region) -> None:
    """A write to a buffer also changes those that share its bytes."""
    made = object_of(region)
    for relative in made.family if made is not None else ():
        if relative is not region:
            call.memory.forget(relative)


def _new_buffer(call: CallSite, size: Value, family: list[Region] | None = None) -> Pointer:
    buffer = allocate(call, "device", size)
    made = buffer.region.payload = MemoryObject(family)
    made.family.append(buffer.region)
    succeed(call)
    return buffer


def _restrict(call: CallSite, buffer: Region, position: int) -> None:
    """The flags say what kernels may do, not what the host may."""
    flags = call.constant(position)
    if flags is None:
        why = "its flags are not known, and may forbid a kernel to read or to write it"
        call.memory.suspect([buffer], why, call.span)
        return
    if (made := object_of(buffer)) is not None:
        made.flags |= flags
    if any((flags & group).bit_count() > 1 for group in _AT_MOST_ONE_OF):
        call.memory.suspect([buffer], "its flags exclude each other, so it is refused", call.span)
    elif flags & (READ_ONLY | WRITE_ONLY):
        buffer.kernels_may = "read" if flags & READ_ONLY else "write"


def _part_refused(whole: MemoryObject, flags: int) -> bool:
    """A sub-buffer has no parts or host memory of its own, and allows no more than its parent."""
    limit = whole.flags & (READ_ONLY | WRITE_ONLY)
    wider = bool(limit and flags & KERNEL_ACCESS & ~limit)
    return whole.is_part or wider or bool(flags & (USE_HOST_PTR | ALLOC_HOST_PTR | COPY_HOST_PTR))


def _create(first: int) -> Model:
    def model(call: CallSite) -> Value:
        flags, host = call.constant(first), side(call, first + 2)
        size = call.arguments[first + 1]
        buffer = _new_buffer(call, size)
        made = object_of(buffer.region)
        assert made is not None
        _restrict(call, buffer.region, first)
        note_context(call, buffer.region)
        if flags is not None and call.is_null(first + 2) == bool(
            flags & (USE_HOST_PTR | COPY_HOST_PTR)
        ):
            why = "its flags and its host pointer disagree, so it is refused"
            call.memory.suspect([buffer.region], why, call.span)
        if flags is None and not call.is_null(first + 2):
            for region in (buffer.region, *call.memory.reachable([host.address])):
                call.memory.forget(region)
        elif flags is not None and flags & (USE_HOST_PTR | COPY_HOST_PTR):
            transfer(call, Side(buffer), host, Shape(size), api="opencl")
            opencl_layouts.note_upload(call, buffer, host)
            if flags & USE_HOST_PTR:
                made.host = host.address
                regions = (p.region for _, p in call.memory.live_targets(host.address))
                made.first_contents = [(r, call.memory.contents_of(r)) for r in regions]
        return buffer

    return model


def _create_sub_buffer(call: CallSite) -> Value:
    parent = as_buffer(call, call.arguments[0])
    origin, size = number(call.read(3, SIZE)), call.read(3, SIZE, 8)
    # It has to lie inside its parent, just as a read of those bytes would.
    transfer(
        call, None, Side(moved(parent, origin), None, call.written(0)), Shape(size), api="opencl"
    )
    whole = object_of(call.region(0))
    part = _new_buffer(call, size, whole.family if whole is not None else None)
    part.region.initialised = True
    if (inherited := call.region(0)) is not None:
        part.region.kernels_may = inherited.kernels_may
    _restrict(call, part.region, 1)
    if not call.path.bounds.decide(mod(origin, LEAST_BASE_ALIGNMENT).equals(0)):
        why = f"its origin may be no multiple of {LEAST_BASE_ALIGNMENT} bytes, which is refused"
        call.memory.suspect([part.region], why, call.span)
    call.memory.set_contents(part.region, Contents(filler("data")))
    made = object_of(part.region)
    if made is not None and whole is not None:
        made.is_part = True
        made.flags |= whole.flags & HOST_ACCESS
        made.host = None if whole.host is None else moved(whole.host, origin)
        if _part_refused(whole, call.constant(1) or 0):
            why = "its parent or its flags do not suit a sub-buffer, so it is refused"
            call.memory.suspect([part.region], why, call.span)
    if whole is None:
        for _, pointer in call.memory.live_targets(parent):
            call.memory.forget(pointer.region)
    return part


def _count_reference(change: int) -> Model:
    def model(call: CallSite) -> None:
        for when, pointer in call.memory.live_targets(call.arguments[0]):
            if change < 0 and pointer.region.origin in ("opaque", "summary"):
                call.memory.lost_free(("device",), call.name, call.span)
            if object_of(pointer.region) is None:
                continue  # others may hold references that were not seen
            old = call.memory.attribute(pointer.region, "references") or integer(1)
            new = select(when, Int(number(old) + change), old)
            call.memory.set_attribute(pointer.region, "references", new, integer(1))
            gone = (number(new) <= 0) & when
            if gone is not FALSE:
                alive = select(gone, integer(0), Int(call.memory.alive(pointer.region)))
                call.memory.set_attribute(pointer.region, "alive", Int(number(alive)), integer(1))
                pointer.region.freed_at = call.span

    return model


def _svm_allocate(call: CallSite) -> Value:
    address, flags = allocate(call, "managed", call.arguments[2]), call.constant(1)
    made = address.region.payload = MemoryObject()
    _restrict(call, address.region, 1)
    made.coarse = flags is not None and not flags & SVM_FINE_GRAIN_BUFFER
    return address


def before_launch(call: CallSite, arguments: list[Value]) -> None:
    """A device may or may not see what the host has since written behind a buffer."""
    for region in call.memory.reachable(arguments):
        made = object_of(region)
        for behind, first in made.first_contents if made is not None else ():
            if call.memory.contents_of(behind) is not first:
                call.memory.forget(region)


def after_launch(
    call: CallSite, launch: Launch, arguments: list[Value], queue: Region | None
) -> None:
    """Marks the host memory that the kernel's writes have made stale."""
    written = {access.buffer for access in launch.accesses if access.write and access.when is TRUE}
    changed = {access.buffer for access in launch.accesses if access.write}
    followed = launch.analysed and not launch.doubts
    for region in call.memory.reachable(arguments):
        made = object_of(region)
        if region in changed or not followed:
            forget_relatives(call, region)
            behind = made.host if made is not None else None
            for _, pointer in call.memory.live_targets(behind) if behind is not None else ():
                call.memory.forget(pointer.region)
        work = _staleness(call, launch, region, queue) if region in written else None
        if work is not None and not launch.guessed:
            call.path.pending = (*(old for old in call.path.pending if old[:4] != work[:4]), work)


def _staleness(
    call: CallSite, launch: Launch, region: Region, queue: Region | None
) -> Pending | None:
    made, extent = object_of(region), call.memory.extent_of(region)
    if made is None or extent is None:
        return None
    cause, remedy = f"the enqueue of `{launch.kernel}`", "call clFinish first"
    work = Pending(region, ZERO, extent, launch.span, cause, remedy, queue, launch=launch.order)
    if made.coarse:
        return work._replace(needs_map=True, remedy="call a blocking clEnqueueSVMMap first")
    if region.space == "managed":
        return work
    if not isinstance(made.host, Pointer):
        return None
    remedy = "a device may keep its own copy of a CL_MEM_USE_HOST_PTR buffer: map or read it first"
    return work._replace(
        buffer=made.host.region,
        offset=made.host.offset,
        remedy=remedy,
        needs_map=True,
        written_as=region,
    )


MODELS: dict[str, Model] = {
    "clCreateBuffer": _create(1),
    "clCreateBufferWithProperties": _create(2),
    "clCreateSubBuffer": _create_sub_buffer,
    "clRetainMemObject": _count_reference(1),
    "clReleaseMemObject": _count_reference(-1),
    "clSVMAlloc": _svm_allocate,
    "clSVMFree": lambda call: release(call, call.arguments[1]),
}
