"""Arrays, textures and surfaces.

An array is a buffer, and so is a texture or surface object, so each has a lifetime. A fetch clamps
its coordinates, and so reads only the memory that the texture's descriptor names.
"""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

from launchlint.engine.memory.contents import invented
from launchlint.engine.model import CallSite, Model, Unmodelled
from launchlint.engine.values import (
    NULL,
    Int,
    Pointer,
    Region,
    Value,
    handle,
    integer,
    marks_of,
    moved,
    new_opaque,
    number,
)
from launchlint.facts.findings import Reason
from launchlint.ir.source import Span
from launchlint.ir.types import INT, LONG, POINTER, SIZE
from launchlint.models.buffers import allocate, release
from launchlint.models.cuda import placement
from launchlint.models.cuda.memory import sizes_in
from launchlint.solver.operators import div, ite, maximum, minimum, mod
from launchlint.solver.terms import ONE, ZERO, Term, Variable, all_of

ARRAY, MIPMAPPED, LINEAR, PITCHED = range(4)  # cudaResourceType
CLAMP, TRAP = 1, 2  # cudaSurfaceBoundaryMode
# Offsets in cudaResourceDesc.
_MEMORY, _FORMAT, _SIZES = 8, 16, 40


class _Array(NamedTuple):
    row: Term  # bytes
    rows: Term
    layers: Term


class _Binding(NamedTuple):
    memory: Value
    size: Term = ZERO  # the bytes that a fetch may read; 0 for an array, which is read whole
    element: Term = ZERO  # bytes, if it is linear memory


class _References(dict[tuple[str, Span | None], Region]):
    """The host and the device each have a copy of the variable. Its binding is kept here."""

    def of(self, variable: Region) -> Region:
        state = self.setdefault((variable.name, variable.span), handle(variable.name).region)
        state.id = 0  # it was always there
        return state


def _element_size(call: CallSite, position: int, offset: int = 0) -> Term:
    bits = (number(call.read(position, INT, offset + 4 * channel)) for channel in range(4))
    return div(sum(bits, ZERO), 8)


def _make(call: CallSite, size: Term, payload: _Array | _Binding) -> None:
    made = allocate(call, "device", Int(size))
    made.region.payload = payload
    placement.place(call, made.region)
    call.write(0, POINTER, made)


def _allocate_array(call: CallSite) -> None:
    if call.name == "cudaMallocArray":
        width, height, depth = call.term(2), call.term(3), ZERO
    else:
        width, height, depth = sizes_in(call.arguments[2], 3)
    height, depth = (call.path.bounds.simplify(maximum(size, 1)) for size in (height, depth))
    array = _Array(width * _element_size(call, 1), height, depth)
    _make(call, array.row * height * depth, array)


def _pitched(memory: Value, element: Term, width: Term, height: Term, pitch: Term) -> _Binding:
    return _Binding(memory, maximum((height - 1) * pitch + width * element, 1))


def _create(call: CallSite) -> None:
    kind, memory = number(call.read(1, INT)).constant, call.read(1, POINTER, _MEMORY)
    if kind in (ARRAY, MIPMAPPED):
        binding = _Binding(memory)
    elif kind in (LINEAR, PITCHED):
        element = _element_size(call, 1, _FORMAT)
        width, height, pitch = (number(call.read(1, SIZE, _SIZES + 8 * n)) for n in range(3))
        linear = _Binding(memory, width, element)
        binding = linear if kind == LINEAR else _pitched(memory, element, width, height, pitch)
    else:
        raise Unmodelled
    _make(call, ONE, binding)


def _bind(call: CallSite, position: int, binding: _Binding) -> None:
    variable = call.region(position)
    if variable is None or variable.origin not in ("variable", "symbol"):
        message = f"it is not known which texture `{call.name}` changes on line {call.span.line}"
        call.path.caveat(Reason("texture", message, "", call.span))
        return
    state = call.kept(_References).of(variable)
    call.memory.set_attribute(state, "memory", binding.memory, NULL)
    call.memory.set_attribute(state, "size", Int(binding.size), integer(0))
    call.memory.set_attribute(state, "element", Int(binding.element), integer(0))


def _bind_memory(call: CallSite) -> None:
    """The texture starts at an aligned address, and the program is told how far before its own."""
    memory, element = call.arguments[2], _element_size(call, 3)
    starts = all(pointer.offset is ZERO for _, pointer in call.memory.live_targets(memory))
    call.write(0, SIZE, integer(0) if starts else invented(SIZE, "opaque"))
    if call.name.endswith("2D"):
        _bind(call, 1, _pitched(memory, element, call.term(4), call.term(5), call.term(6)))
    else:
        _bind(call, 1, _Binding(memory, call.term(4), element if starts else ZERO))


def _binding(call: CallSite, texture: Region) -> _Binding | None:
    if isinstance(texture.payload, _Binding):
        call.memory.note_access(Pointer(texture), ONE, False, call.node.span)
        return texture.payload
    state = call.kept(_References).get((texture.name, texture.span))
    memory = None if state is None else call.memory.attribute(state, "memory")
    if state is None or memory is None:
        return None
    size, element = (call.memory.attribute(state, name) for name in ("size", "element"))
    assert size is not None and element is not None
    return _Binding(memory, *(call.path.bounds.simplify(number(v)) for v in (size, element)))


def _not_followed(call: CallSite, *when: Term) -> None:
    message = "what a texture or surface is bound to is not followed"
    call.path.caveat(Reason("texture", message, "", call.span), *when)


def _access_if(call: CallSite, condition: Term, address: Value, size: Term, write: bool) -> None:
    access = partial(call.memory.note_access, address, size, write, call.node.span)
    call.path.each([(condition, access), (~condition, lambda: None)])


def _fetch_from(call: CallSite, texture: Region) -> None:
    binding = _binding(call, texture)
    if binding is None:
        _not_followed(call)
        return
    for when, memory in call.memory.live_targets(binding.memory):
        size, element, array = binding.size, binding.element, memory.region.payload
        if isinstance(array, _Array):
            size = array.row * array.rows * array.layers
        elif size is ZERO or memory.region.origin == "null":
            _not_followed(call, when)
            continue
        elif size.low <= 0:
            _not_followed(call, when, size <= 0)
        _access_if(call, when, memory, ZERO, False)  # any fetch needs it to be alive
        if call.name == "tex1Dfetch" and element.constant:
            offset, width = call.term(1) * element, element
        else:
            offset, width = _anywhere(call), ONE
        address = moved(memory, offset, marks_of(call.arguments[1]))
        _access_if(call, when & (offset >= 0) & (offset + width <= size), address, width, False)


def _anywhere(call: CallSite) -> Variable:
    """An offset that differs between threads, and that no witness may choose."""
    assert call.thread is not None
    indices = (index.variables for axes in call.thread.coordinates[:2] for index in axes)
    return new_opaque(LONG, "opaque", frozenset().union(*indices))


def _each_texture(call: CallSite, position: int, use: partial[None]) -> None:
    if call.thread is None:
        raise Unmodelled
    options = call.memory.live_targets(call.arguments[position])
    call.path.each([(when, partial(use, pointer.region)) for when, pointer in options])


def _fetch(call: CallSite) -> Value:
    _each_texture(call, 0, partial(_fetch_from, call))
    return invented(call.node.type, "data")


def _use_surface(call: CallSite, surface: Region) -> None:
    """`__ll_surface(surface, x, y, z, bytes, mode, write)`, where x counts bytes."""
    binding, size, mode = _binding(call, surface), call.term(4), call.constant(5)
    for when, memory in call.memory.live_targets(binding.memory if binding else NULL):
        array = memory.region.payload
        if not isinstance(array, _Array) or mode is None:
            _not_followed(call, when)
            continue
        given = [call.term(position) for position in (1, 2, 3)]
        lasts = (array.row - size, array.rows - 1, array.layers - 1)
        ranges = [(at >= 0) & (at <= last) for at, last in zip(given, lasts, strict=True)]
        message = f"the surface access on line {call.span.line} may be misaligned or out of range"
        trap = partial(call.path.caveat, Reason("texture", message, "", call.span), when)
        trap(mod(given[0], size) >= 1)
        for inside in ranges if mode == TRAP else ():
            trap(~inside)
        if mode == CLAMP:
            nearest = (maximum(minimum(at, end), 0) for at, end in zip(given, lasts, strict=True))
            given = [ite(*arms) for arms in zip(ranges, given, nearest, strict=True)]
        x, y, z = given
        address = moved(memory, (z * array.rows + y) * array.row + x)
        happens = when if mode in (CLAMP, TRAP) else when & all_of(ranges)
        _access_if(call, happens, address, size, bool(call.constant(6)))


def _free(call: CallSite) -> None:
    release(call, call.arguments[0], ("device",))


_SHAPES = ("1D", "2D", "3D", "1DLayered", "2DLayered", "Cubemap", "CubemapLayered")
_ARRAYS = "cudaMallocArray cudaMalloc3DArray cudaMallocMipmappedArray"
_FREES = """cudaFreeArray cudaFreeMipmappedArray cudaDestroyTextureObject cudaDestroySurfaceObject
    cuArrayDestroy cuTexObjectDestroy cuSurfObjectDestroy"""
MODELS: dict[str, Model] = {
    **dict.fromkeys(_ARRAYS.split(), _allocate_array),
    **dict.fromkeys(_FREES.split(), _free),
    **dict.fromkeys(("cudaCreateTextureObject", "cudaCreateSurfaceObject"), _create),
    **dict.fromkeys(("cudaBindTexture", "cudaBindTexture2D"), _bind_memory),
    **dict.fromkeys(
        ("cudaBindTextureToArray", "cudaBindSurfaceToArray"),
        lambda call: _bind(call, 0, _Binding(call.arguments[1])),
    ),
    "cudaUnbindTexture": lambda call: _bind(call, 0, _Binding(NULL)),
    **{f"tex{shape}{form}": _fetch for shape in _SHAPES for form in ("", "Lod", "Grad")},
    **dict.fromkeys(("tex1Dfetch", "tex2Dgather"), _fetch),
    "__ll_texel_value": lambda call: invented(call.node.type, "data"),
    "__ll_surface": lambda call: _each_texture(call, 0, partial(_use_surface, call)),
}
