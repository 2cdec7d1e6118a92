"""OpenCL's reads, writes, copies, fills and maps."""

from __future__ import annotations

from typing import NamedTuple

from launchlint.engine.memory.contents import filler
from launchlint.engine.model import CallSite, Model
from launchlint.engine.values import NULL_REGION, Int, Pointer, Value, moved, number
from launchlint.facts.trace import Pending
from launchlint.ir.types import SIZE, Type
from launchlint.models.buffers import Shape, Side, allocate, defer, side, transfer
from launchlint.models.opencl import layouts as opencl_layouts
from launchlint.models.opencl.buffers import (
    HOST_NO_ACCESS,
    HOST_READ_ONLY,
    HOST_WRITE_ONLY,
    as_buffer,
    forget_relatives,
    object_of,
)
from launchlint.models.opencl.queues import (
    MAPPINGS,
    change_count,
    finish_command,
    queue_of,
    succeed,
)
from launchlint.solver.operators import ite, mod
from launchlint.solver.terms import ZERO, Term

MAP_READ = 1  # cl_map_flags


class Mapping(NamedTuple):
    """The part of a buffer that a mapped range stands for."""

    buffer: Side
    size: Value
    writable: bool


def _buffer(call: CallSite, position: int, offset: Value | None = None) -> Side:
    address = as_buffer(call, call.arguments[position])
    if isinstance(offset, Int):
        address = moved(address, number(offset), offset.marks)
    return Side(address, None, call.written(position))


def _move(
    call: CallSite, target: Side, source: Side | None, shape: Shape, zeros: bool = False
) -> None:
    transfer(call, target, source, shape, zeros=zeros, api="opencl")
    for _, pointer in call.memory.live_targets(target.address):
        forget_relatives(call, pointer.region)


def _refresh(call: CallSite, host: Value, size: Term, blocking: int) -> None:
    """These host bytes are current once the command has completed."""
    regions = [pointer.region for _, pointer in call.memory.live_targets(host)]
    call.path.pending = tuple(
        w for w in call.path.pending if not (w.needs_map and w.buffer in regions)
    )
    if call.term(blocking) is ZERO:
        remedy = "pass CL_TRUE to block, or call clFinish or clWaitForEvents first"
        cause = f"the non-blocking `{call.name}`"
        work = Pending(NULL_REGION, ZERO, ZERO, call.span, cause, remedy, queue_of(call))
        defer(call, host, size, work)


def _unless_forbidden(call: CallSite, target: Side, flag: int) -> None:
    """The buffer's flags may forbid the host this transfer, and then nothing arrives."""
    objects = (object_of(p.region) for _, p in call.memory.live_targets(call.arguments[1]))
    if any(made is not None and made.flags & (flag | HOST_NO_ACCESS) for made in objects):
        call.memory.fill_bytes(target.address, call.term(4), filler("opaque"))


def _read(call: CallSite) -> None:
    buffer, host = _buffer(call, 1, call.arguments[3]), side(call, 5)
    opencl_layouts.note_download(call, buffer.address, host)
    _move(call, host, buffer, Shape(call.arguments[4]))
    _unless_forbidden(call, host, HOST_WRITE_ONLY)
    _refresh(call, host.address, call.term(4), 2)
    finish_command(call, 6, 2)


def _write(call: CallSite) -> None:
    buffer, host = _buffer(call, 1, call.arguments[3]), side(call, 5)
    _move(call, buffer, host, Shape(call.arguments[4]))
    _unless_forbidden(call, buffer, HOST_READ_ONLY)
    opencl_layouts.note_upload(call, buffer.address, host)
    finish_command(call, 6, 2)


def _copy(call: CallSite) -> None:
    source, target = _buffer(call, 1, call.arguments[3]), _buffer(call, 2, call.arguments[4])
    _move(call, target, source, Shape(call.arguments[5]))
    opencl_layouts.note_upload(call, target.address, None)
    finish_command(call, 6)


def _is_zero_pattern(call: CallSite, position: int, *edges: Term) -> bool:
    """A fill is refused unless its range is made of whole patterns."""
    size = call.constant(position + 1)
    if size not in (1, 2, 4, 8):
        return False
    if not all(call.path.bounds.decide(mod(each, size).equals(0)) for each in edges):
        return False
    pattern = call.memory.peek(call.arguments[position], Type("int", "", size))
    return number(pattern) is ZERO


def _fill(call: CallSite) -> None:
    target = _buffer(call, 1, call.arguments[4])
    zeros = _is_zero_pattern(call, 2, call.term(4), call.term(5))
    _move(call, target, None, Shape(call.arguments[5]), zeros)
    opencl_layouts.note_upload(call, target.address, None)
    finish_command(call, 6)


def _rectangle(call: CallSite, first: Side, second: Side) -> tuple[Side, Side, Shape]:
    """Both sides of a rectangular command. A pitch of 0 means that the rows are packed."""
    width, height, depth = (call.read(5, SIZE, 8 * axis) for axis in range(3))
    sides = []
    for given, origin, pitches in ((first, 3, 6), (second, 4, 8)):
        x, y, z = (number(call.read(origin, SIZE, 8 * axis)) for axis in range(3))
        row, plane = call.term(pitches), call.term(pitches + 1)
        row = ite(row.equals(0), number(width), row)
        plane = ite(plane.equals(0), row * number(height), plane)
        address = moved(given.address, x + y * row + z * plane)
        sides.append(given._replace(address=address, row_pitch=row, slice_pitch=plane))
    return sides[0], sides[1], Shape(width, number(height), number(depth))


def _read_rectangle(call: CallSite) -> None:
    buffer, host, shape = _rectangle(call, _buffer(call, 1), side(call, 10))
    _move(call, host, buffer, shape)
    _refresh(call, host.address, number(shape.width), 2)
    finish_command(call, 11, 2)


def _write_rectangle(call: CallSite) -> None:
    buffer, host, shape = _rectangle(call, _buffer(call, 1), side(call, 10))
    _move(call, buffer, host, shape)
    opencl_layouts.note_upload(call, buffer.address, host)
    finish_command(call, 11, 2)


def _copy_rectangle(call: CallSite) -> None:
    source, target, shape = _rectangle(call, _buffer(call, 1), _buffer(call, 2))
    _move(call, target, source, shape)
    opencl_layouts.note_upload(call, target.address, None)
    finish_command(call, 10)


def _map(call: CallSite) -> Value:
    size = call.arguments[5]
    buffer, made = _buffer(call, 1, call.arguments[4]), object_of(call.region(1))
    writable = call.constant(3) != MAP_READ
    mapped: Value
    if made is not None and made.host is not None:
        mapped = moved(made.host, call.term(4))
    else:
        mapped = allocate(call, "pinned", size)
        mapped.region.payload = Mapping(buffer, size, writable)
    transfer(call, Side(mapped), buffer, Shape(size), api="opencl")
    # What the host writes may reach the buffer at any time from now on.
    for _, pointer in call.memory.live_targets(buffer.address) if writable else ():
        call.memory.forget(pointer.region)
        forget_relatives(call, pointer.region)
    change_count(call, 1, MAPPINGS, 1, start=0)
    if made is None:
        call.path.pending = tuple(work for work in call.path.pending if not work.needs_map)
    _refresh(call, mapped, number(size), 2)
    finish_command(call, 6, 2)
    succeed(call)
    return mapped


def _unmap(call: CallSite) -> None:
    change_count(call, 1, MAPPINGS, -1, start=0)
    region = call.region(2)
    mapping = None if region is None else region.payload
    if region is not None and isinstance(mapping, Mapping) and mapping.writable:
        call.memory.copy_bytes(mapping.buffer.address, Pointer(region), number(mapping.size))
        opencl_layouts.note_upload(call, mapping.buffer.address, Side(Pointer(region)))
    finish_command(call, 3)


def _svm_copy(call: CallSite) -> None:
    _move(call, side(call, 2), side(call, 3), Shape(call.arguments[4]))
    _refresh(call, call.arguments[2], call.term(4), 1)
    finish_command(call, 5, 1)


def _svm_fill(call: CallSite) -> None:
    _move(
        call, side(call, 1), None, Shape(call.arguments[4]), _is_zero_pattern(call, 2, call.term(4))
    )
    finish_command(call, 5)


def _svm_map(call: CallSite) -> None:
    transfer(call, None, side(call, 3), Shape(call.arguments[4]), api="opencl")
    _refresh(call, call.arguments[3], call.term(4), 1)
    finish_command(call, 5, 1)


MODELS: dict[str, Model] = {
    "clEnqueueReadBuffer": _read,
    "clEnqueueWriteBuffer": _write,
    "clEnqueueCopyBuffer": _copy,
    "clEnqueueFillBuffer": _fill,
    "clEnqueueReadBufferRect": _read_rectangle,
    "clEnqueueWriteBufferRect": _write_rectangle,
    "clEnqueueCopyBufferRect": _copy_rectangle,
    "clEnqueueMapBuffer": _map,
    "clEnqueueUnmapMemObject": _unmap,
    "clEnqueueSVMMemcpy": _svm_copy,
    "clEnqueueSVMMemFill": _svm_fill,
    "clEnqueueSVMMap": _svm_map,
    "clEnqueueSVMUnmap": lambda call: finish_command(call, 2),
}
