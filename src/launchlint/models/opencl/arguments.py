"""The arguments that a kernel object holds.

Each has a slot in the object's contents: how it was set, its byte count, and a copy of its bytes.
Joins, loops and unknown code then treat it like any other memory.
"""

from __future__ import annotations

from typing import NamedTuple

from launchlint.engine import variables
from launchlint.engine.memory.contents import invented
from launchlint.engine.model import CallSite, Model
from launchlint.engine.values import (
    NULL,
    NULL_REGION,
    Pointer,
    Region,
    Value,
    integer,
    number,
    opaque_pointer,
)
from launchlint.facts.trace import Argument, GivenAt, LayoutPair
from launchlint.ir import nodes as ir
from launchlint.ir.program import Function
from launchlint.ir.source import Span
from launchlint.ir.types import OPAQUE, POINTER, SIZE, Type, alignment_of
from launchlint.models.buffers import side
from launchlint.models.cuda.launches import object_type
from launchlint.models.opencl import layouts as opencl_layouts
from launchlint.models.opencl.buffers import as_buffer, object_of
from launchlint.models.opencl.handles import kernel_of
from launchlint.solver.operators import ite
from launchlint.solver.terms import OPAQUE_KINDS, TRUE, ZERO, Term, all_of, any_of, const

SLOT = 2**16
SIZE_AT, BYTES_AT = 8, 16
_MOST_ARGUMENTS = 4096  # more than a device takes; an index of -1 is far more
_SCALARS = ("int", "float", "pointer")


class Setting(NamedTuple):
    """How one call set an argument."""

    span: Span
    size: int | None
    at: GivenAt
    written: str = ""
    type: Type | None = None
    room: int | None = None
    record: opencl_layouts.HostType | None = None


class Bound(NamedTuple):
    """A kernel's arguments at an enqueue."""

    values: list[Value]
    given: tuple[Argument, ...]
    surplus: tuple[Argument, ...] = ()
    layouts: tuple[LayoutPair, ...] = ()
    accepted: Term = TRUE
    local_bytes: Term = ZERO


class _LocalMemory(dict[tuple[ir.Variable, Term, Span], Value]):
    """The same setting gives the same region, so that a run of the kernel can be used again."""


def _slot(kernel: Region, index: int, part: int = 0) -> Pointer:
    return Pointer(kernel, const(index * SLOT + part))


def _parameter(call: CallSite, kernel: Region, index: int) -> Type | None:
    made = kernel_of(call, kernel)
    function = made.function if made is not None else None
    known = function is not None and index < len(function.parameters)
    return function.parameters[index].type if function is not None and known else None


def _given_type(call: CallSite) -> Type | None:
    """The type of the scalar whose address is passed, if it is certain."""
    node = call.expressions[3]
    while isinstance(node, ir.Cast):
        node = node.operand
    type = object_type(call, call.arguments[3])
    if isinstance(node, ir.Field):
        type = node.type
    elif isinstance(node, ir.Call) and node.span is None:
        type = node.type.element  # the C++ bindings pass a typed reference on
    return type if type is not None and type.kind in _SCALARS else None


def _setting(call: CallSite) -> Setting:
    size, region = call.constant(2), call.region(3)
    if region is None or region.origin in ("opaque", "caller", "unset"):
        at: GivenAt = ""
    elif region is NULL_REGION or (object_of(region) and region.space == "device"):
        return Setting(call.span, size, "null" if region is NULL_REGION else "buffer")
    else:
        at = "host"
    extent = None if region is None else call.memory.extent_of(region)
    offset = call.memory.live_targets(call.arguments[3])[0][1].offset
    room = None if extent is None else (extent - offset).constant
    held = opencl_layouts.host_type(call, side(call, 3))
    record = held if held is not None and held.type.kind == "record" else None
    written = call.written(3).removeprefix("&")
    return Setting(call.span, size, at, written, _given_type(call), room, record)


def _store(call: CallSite, setting: Setting, size: Value, value: Value | None) -> None:
    index = call.constant(1)
    for when, kernel in call.memory.live_targets(call.arguments[0]):
        if index is None:
            call.memory.forget(kernel.region)
            continue
        before = call.memory.contents_of(kernel.region)
        call.memory.poke(
            _slot(kernel.region, index), POINTER, opencl_layouts.interned(call, setting)
        )
        if setting.size is None:
            call.memory.poke(_slot(kernel.region, index, SIZE_AT), SIZE, size)
        type = (
            POINTER
            if value is not None
            else _stored_as(setting, _parameter(call, kernel.region, index))
        )
        held = value or call.memory.peek(call.arguments[3], type)
        call.memory.poke(_slot(kernel.region, index, BYTES_AT), type, held)
        call.memory.restore_unless(kernel.region, when, before)


def _stored_as(setting: Setting, parameter: Type | None) -> Type:
    if (
        parameter is not None
        and parameter.kind != "opaque"
        and 0 < parameter.size < SLOT - BYTES_AT
    ):
        return parameter
    if setting.type is not None and setting.type.size == setting.size:
        return setting.type
    return Type("record", "", min(setting.size or 8, SLOT - BYTES_AT))


def _set(call: CallSite) -> None:
    setting = _setting(call)
    variables.mark_sizes(call.term(2))
    _store(call, setting, call.arguments[2], NULL if setting.at == "null" else None)


def _set_svm_pointer(call: CallSite) -> None:
    # With fine-grained system sharing, any host address may be given here.
    for region in call.memory.reachable([call.arguments[2]]):
        if region.space == "host":
            call.memory.set_attribute(region, "registered", integer(1), integer(0))
    _store(call, Setting(call.span, POINTER.size, ""), integer(POINTER.size), call.arguments[2])


def _settings(call: CallSite, kernel: Region, index: int) -> list[tuple[Term, Region]]:
    held = call.memory.peek(_slot(kernel, index), POINTER)
    return [(when, pointer.region) for when, pointer in call.memory.live_targets(held)]


def _size(call: CallSite, kernel: Region, index: int, setting: Setting) -> Term:
    if setting.size is not None:
        return const(setting.size)
    return number(call.memory.peek(_slot(kernel, index, SIZE_AT), SIZE))


def _set_indices(call: CallSite, kernel: Region) -> list[int]:
    return sorted(at // SLOT for at in call.memory.contents_of(kernel).cells if at % SLOT == 0)


def _only_setting(call: CallSite, kernel: Region, index: int) -> Setting | None:
    options = _settings(call, kernel, index)
    setting = options[0][1].payload
    return setting if len(options) == 1 and isinstance(setting, Setting) else None


def _as_given(name: str, type: Type, setting: Setting, size: Term) -> Argument:
    # A member or a scalar may be the first of several that make up a vector or a struct.
    scalar = type.kind in (*_SCALARS, "opaque") and not (type.kind == "float" and type.size == 2)
    return Argument(
        name,
        type,
        setting.span,
        given_size=size,
        given_type=setting.type if scalar else None,
        given_room=None if setting.room is None else const(setting.room),
        given_at=setting.at,
    )


def without_signature(call: CallSite, kernel: Region) -> Bound:
    """What was set on a kernel whose parameters are not known."""
    given = []
    indices = [index for index in _set_indices(call, kernel) if index < _MOST_ARGUMENTS]
    for index in range(indices[-1] + 1 if indices else 0):
        setting = _only_setting(call, kernel, index)
        if setting is None:
            given.append(Argument("", OPAQUE))
        else:
            size = _size(call, kernel, index, setting)
            given.append(_as_given(setting.written, OPAQUE, setting, size))
    return Bound([Pointer(kernel)], tuple(given))


def bind(call: CallSite, kernel: Region, function: Function) -> Bound:
    values, given, layouts, accepted, local_bytes = [], [], [], [], ZERO
    for index, parameter in enumerate(function.parameters):
        type = parameter.type
        options = _settings(call, kernel, index)
        unset = any_of(when for when, region in options if region is NULL_REGION)
        known = [(when, r.payload) for when, r in options if isinstance(r.payload, Setting)]
        followed = bool(known) and len(known) == sum(r is not NULL_REGION for _, r in options)
        argument = Argument(parameter.name, type, missing=unset is TRUE)
        value = (
            opaque_pointer(parameter.name) if type.kind == "pointer" else invented(type, "opaque")
        )
        accepted.append(~unset)
        if followed:
            size = _size(call, kernel, index, known[-1][1])
            for when, setting in known[:-1]:
                size = ite(when, _size(call, kernel, index, setting), size)
            setting = known[0][1] if len(known) == 1 else Setting(known[0][1].span, None, "")
            argument = _as_given(parameter.name, type, setting, size)
            if type.space == "shared":
                value = local_memory(call, parameter, size, setting.span)
                local_bytes += size
            elif type.kind == "opaque":
                argument = Argument(parameter.name, type, setting.span)  # an image or a sampler
            else:
                value = _value(call, kernel, index, type, setting) or value
                accepted.append(size.equals(type.size))
                host = (
                    opencl_layouts.uploaded(call, value)
                    if type.kind == "pointer"
                    else setting.record
                )
                seen_as = (type.element or type) if type.kind == "pointer" else type
                layouts.append(
                    opencl_layouts.pair(call, parameter.name, host, seen_as, function.unit)
                )
        if not unset.mentions(*OPAQUE_KINDS):
            argument = argument._replace(unset_when=unset)
        values.append(value)
        given.append(argument)
    extra = (index for index in _set_indices(call, kernel) if index >= len(function.parameters))
    surplus = tuple(
        Argument(str(index), OPAQUE, certain.span)
        for index in extra
        if (certain := _only_setting(call, kernel, index)) is not None
    )
    pairs = tuple(filter(None, layouts))
    return Bound(values, tuple(given), surplus, pairs, all_of(accepted), local_bytes)


def _value(
    call: CallSite, kernel: Region, index: int, type: Type, setting: Setting
) -> Value | None:
    if setting.at == "null" and type.kind != "pointer":
        return None
    value = call.memory.peek(_slot(kernel, index, BYTES_AT), type)
    if type.kind != "pointer":
        return value
    value = as_buffer(call, value)
    for _, pointer in call.memory.live_targets(value):
        region, element = pointer.region, type.element
        if object_of(region) and region.element is None and element is not None and element.size:
            region.element = variables.scalar_element(element)
    return value


def local_memory(call: CallSite, parameter: ir.Variable, size: Term, span: Span) -> Value:
    key = (parameter, size, span)
    made = call.kept(_LocalMemory)
    if key not in made:
        region = Region(parameter.name, "shared", "dynamic", span, size)
        region.element = parameter.type.element
        region.alignment = alignment_of(region.element) if region.element else 1
        made[key] = Pointer(region)
    return made[key]


MODELS: dict[str, Model] = {
    "clSetKernelArg": _set,
    "clSetKernelArgSVMPointer": _set_svm_pointer,
    "clSetKernelExecInfo": lambda call: None,
}
