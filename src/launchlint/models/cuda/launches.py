"""CUDA's launches: `<<<>>>`, cudaLaunchKernel and the driver's."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from launchlint.engine import kernels
from launchlint.engine.machine import Machine
from launchlint.engine.memory import memory
from launchlint.engine.memory.contents import invented, value_at
from launchlint.engine.model import CallSite, Model, Unmodelled
from launchlint.engine.values import (
    NOTHING,
    Int,
    Marks,
    Pointer,
    Region,
    Struct,
    Value,
    handle,
    integer,
    joined,
    marks_of,
    moved,
    number,
)
from launchlint.engine.variables import Code, declare, destroy
from launchlint.facts.findings import Reason
from launchlint.facts.trace import Argument, Launch, Pending
from launchlint.ir import nodes as ir
from launchlint.ir.printer import describe
from launchlint.ir.program import Function
from launchlint.ir.source import Span
from launchlint.ir.types import POINTER, SIZE, UINT, Type
from launchlint.models.cuda.streams import known_stream
from launchlint.models.cuda.symbols import as_the_host_sees
from launchlint.solver.terms import FALSE, ZERO, const

MAX_DYNAMIC_SHARED = 8  # cudaFuncAttribute and CUfunction_attribute
_SCALARS = ("int", "float", "pointer")
Arguments = Callable[[Function | None], tuple[list[Value], tuple[Argument, ...]]]


class Configuration(NamedTuple):
    sizes: Sequence[Value]  # grid x, y, z, then block x, y, z
    shared: Value
    stream: Value


class Named(NamedTuple):
    """A function that the driver looked up in a module."""

    name: str


def dim3(value: Value, start: int = 0) -> list[Value]:
    if not isinstance(value, Struct):
        return [value, integer(1), integer(1)]
    return [value_at(value.contents, start + 4 * axis, UINT)[0] for axis in range(3)]


def chevrons(m: Machine, node: ir.Launch) -> Value:
    kernel = m.evaluate(node.kernel)
    sizes = [*dim3(m.evaluate(node.grid)), *dim3(m.evaluate(node.block))]
    configuration = Configuration(sizes, m.evaluate(node.shared), m.evaluate(node.stream))
    values = [m.evaluate(argument) for argument in node.arguments]
    inside_stand_in = m.frame.function.span is None
    site = m.frame.site if inside_stand_in else node.site
    span = m.place(None if inside_stand_in else node.span)
    launch(
        m, site or span, span, kernel, describe(node.kernel), configuration, lambda _: (values, ())
    )
    return NOTHING


def launch(
    m: Machine,
    site: Span,
    span: Span,
    kernel: Value,
    written: str,
    configuration: Configuration,
    arguments: Arguments,
) -> None:
    if m.thread is not None:
        m.miss(frozenset((site,)), "it is launched from a kernel")
        m.doubt(Reason("device-launch", "the kernel launches kernels itself", "", span))
        return
    options = memory.live_targets(m, kernel)
    each = partial(_launch_one, m, site, span, written, configuration, arguments)
    m.each([(when, partial(each, pointer.region)) for when, pointer in options])


def _launch_one(
    m: Machine,
    site: Span,
    span: Span,
    written: str,
    configuration: Configuration,
    arguments: Arguments,
    target: Region,
) -> None:
    function, name, guessed = _resolve(m, target, written.removeprefix("&"))
    values, given = arguments(function)
    values = [as_the_host_sees(m, value) for value in values]
    doubts: tuple[Reason, ...] = ()
    if function is None:
        message = f"the body of `{name}` was not found"
        doubts = (Reason("no-kernel", message, "check the folder that defines it too"),)
    elif len(values) != len(function.parameters):
        function, doubts = None, (Reason("parse-error", "the launch's arguments did not parse"),)
    marks: Marks = marks_of(configuration.shared)
    for size in configuration.sizes:
        marks = joined(marks, marks_of(size))
    x, y, z, *block = map(number, configuration.sizes)
    opted = memory.attribute(m, target, "shared")
    request = kernels.Request(
        "cuda",
        site,
        span,
        function,
        name,
        (x, y, z),
        (block[0], block[1], block[2]),
        number(configuration.shared),
        values,
        marks,
        doubts=doubts,
        given=given,
        extra={"shared_opt_in": None if opted is None else number(opted), "guessed": guessed},
    )
    _defer_results(m, kernels.launch(m, request), configuration.stream)
    if function is not None and not given:
        _destroy_copies(m, function, values, span)


def _destroy_copies(m: Machine, kernel: Function, values: list[Value], span: Span) -> None:
    """The host destroys the objects that it passed by value, once the launch is queued."""
    for parameter, value in zip(kernel.parameters, values, strict=True):
        if parameter.destructor is not None:
            copy = parameter._replace(slot=-2, span=span)
            address = declare(m, copy)
            memory.poke(m, address, copy.type, value)
            destroy(m, address.region, copy)


def _resolve(m: Machine, target: Region, written: str) -> tuple[Function | None, str, str]:
    payload = target.payload
    if isinstance(payload, Code):
        return m.program.function(payload.reference, payload.unit), payload.reference.name, ""
    if isinstance(payload, Named):
        found = m.program.kernels_named(payload.name, m.unit, None)
        guess = "the module's text was not followed; this is the project's only kernel of that name"
        return (found[0] if len(found) == 1 else None), payload.name, guess
    return None, written, ""


def _defer_results(m: Machine, fact: Launch, stream: Value) -> None:
    options = memory.live_targets(m, stream)
    queue = known_stream(options[0][1].region) if len(options) == 1 else None
    cause, remedy = f"the launch of `{fact.kernel}`", "call cudaDeviceSynchronize first"
    for access in fact.accesses:
        shared = access.buffer.space in ("managed", "pinned") or access.registered is not FALSE
        if access.write and shared and access.extent is not None and access.when.op == "true":
            work = Pending(access.buffer, ZERO, access.extent, fact.span, cause, remedy, queue)
            others = (old for old in m.state.pending if old[:4] != work[:4])
            m.state.pending = (*others, work._replace(launch=fact.order))


def packed(call: CallSite, array: Value) -> Arguments:
    """Arguments that are passed as an array of their addresses."""
    m = call.machine

    def unpack(function: Function | None) -> tuple[list[Value], tuple[Argument, ...]]:
        if function is None:
            return [array], ()
        values, given = [], []
        holders = memory.live_targets(m, array)
        room = memory.extent_of(m, holders[0][1].region) if len(holders) == 1 else None
        for position, parameter in enumerate(function.parameters):
            argument = Argument(parameter.name, parameter.type)
            if room is not None and (holders[0][1].offset + 8 * position >= room).op == "true":
                argument = argument._replace(missing=True)
            address = memory.peek(m, moved(array, const(8 * position)), POINTER)
            values.append(memory.peek(m, address, parameter.type))
            passed = object_type(m, address) or _member_type(m, address, parameter.type)
            holder = memory.live_targets(m, address)
            if all(pointer.region.space == "device" for _, pointer in holder):
                argument = argument._replace(given_at="buffer")
            given.append(argument._replace(given_type=passed))
            if argument.missing:
                values[-1] = invented(parameter.type, "opaque")
        return values, tuple(given)

    return unpack


def object_type(m: Machine, address: Value) -> Type | None:
    """The type of the scalar variable that an address points at, if it points at one."""
    options = memory.live_targets(m, address)
    if len(options) != 1 or options[0][1].offset.parts:
        return None
    region, element = options[0][1].region, options[0][1].region.element
    if region.origin != "variable" or element is None or element.kind == "record":
        return None
    return element if region.extent is const(element.size) else None


def _member_type(m: Machine, address: Value, wanted: Type) -> Type | None:
    """The type of the struct member that a scalar parameter is read from."""
    if not isinstance(address, Pointer) or address.offset.parts or wanted.kind not in _SCALARS:
        return None
    type, offset = address.region.element, address.offset.value
    if address.region.origin != "variable" or type is None or type.kind != "record":
        return None
    while type.kind == "record":
        record = m.program.record(type.name, m.unit)
        members = () if record is None or record.union else record.members
        holding = [each for each in members if 0 <= offset - each.offset < each.type.size]
        if len(holding) != 1:
            return None
        type, offset = holding[0].type, offset - holding[0].offset
    return type if type.kind in _SCALARS and not offset else None


def _start(call: CallSite, kernel: int, configuration: Configuration, arguments: Arguments) -> None:
    m = call.machine
    site = call.node.site or m.frame.site or call.span
    launch(
        m, site, call.span, call.arguments[kernel], call.written(kernel), configuration, arguments
    )


def _runtime(call: CallSite) -> None:
    sizes = [*dim3(call.arguments[1]), *dim3(call.arguments[2])]
    _start(call, 0, Configuration(sizes, *call.arguments[4:6]), packed(call, call.arguments[3]))


def _runtime_configured(call: CallSite) -> None:
    config = call.read(0, Type("record", "", 40))
    configuration = Configuration(
        [*dim3(config), *dim3(config, 12)], call.read(0, SIZE, 24), call.read(0, POINTER, 32)
    )
    _start(call, 1, configuration, packed(call, call.arguments[2]))


def _driver(call: CallSite) -> None:
    configuration = Configuration(call.arguments[1:7], *call.arguments[7:9])
    _start(call, 0, configuration, packed(call, call.arguments[9]))


def _driver_configured(call: CallSite) -> None:
    sizes = [call.read(0, UINT, 4 * position) for position in range(7)]
    configuration = Configuration(sizes[:6], sizes[6], call.read(0, POINTER, 32))
    _start(call, 1, configuration, packed(call, call.arguments[2]))


def _set_attribute(call: CallSite) -> Value | None:
    m = call.machine
    if call.constant(1) not in (MAX_DYNAMIC_SHARED, None):
        return None
    for _, pointer in memory.live_targets(m, call.arguments[0]):
        memory.set_attribute(m, pointer.region, "shared", call.arguments[2], integer(0))
    # Programs test this status to choose a kernel that fits. A constant that never fits is a fault.
    refused = call.term(2) > m.profile.shared_opt_in
    return Int(refused) if refused.variables else None


def _get_function(call: CallSite) -> Value | None:
    name = call.text(2)
    if name is None:
        raise Unmodelled
    call.write(0, POINTER, handle(name.value, Named(name.value)))
    return None


MODELS: dict[str, Model] = {
    **dict.fromkeys(("cudaLaunchKernel", "cudaLaunchCooperativeKernel"), _runtime),
    **dict.fromkeys(("cuLaunchKernel", "cuLaunchCooperativeKernel"), _driver),
    **dict.fromkeys(("cudaFuncSetAttribute", "cuFuncSetAttribute"), _set_attribute),
    "cudaLaunchKernelExC": _runtime_configured,
    "cuLaunchKernelEx": _driver_configured,
    "cuModuleGetFunction": _get_function,
}
