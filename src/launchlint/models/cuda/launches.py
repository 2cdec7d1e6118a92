"""CUDA's launches: `<<<>>>`, cudaLaunchKernel and the driver's."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from launchlint.engine import kernels
from launchlint.engine.memory.contents import invented
from launchlint.engine.model import CallSite, Model, dim3
from launchlint.engine.values import (
    NULL,
    Int,
    Marks,
    Pointer,
    Region,
    Value,
    joined,
    marks_of,
    moved,
    number,
    truth,
)
from launchlint.engine.variables import Code
from launchlint.facts.findings import Reason
from launchlint.facts.trace import Argument, Launch, Pending
from launchlint.ir.nodes import Local, Variable
from launchlint.ir.printer import describe
from launchlint.ir.program import Function
from launchlint.ir.source import Span
from launchlint.ir.types import POINTER, SIZE, UINT, Type, alignment_of
from launchlint.ir.walk import walk
from launchlint.models.buffers import Capture
from launchlint.models.cuda import attributes, graphs, placement
from launchlint.models.cuda.modules import Compiled, Named, stem_of
from launchlint.models.cuda.streams import (
    distrust_other_streams,
    known_stream,
    note_writes,
    overtake_readers,
)
from launchlint.solver.operators import maximum
from launchlint.solver.terms import FALSE, ZERO, const

_BUFFER_POINTER, _BUFFER_SIZE = 1, 2  # CU_LAUNCH_PARAM_
_SCALARS = ("int", "float", "pointer")
Arguments = Callable[[Function | None], tuple[list[Value], tuple[Argument, ...]]]


class Configuration(NamedTuple):
    sizes: Sequence[Value]  # grid x, y, z, then block x, y, z
    shared: Value
    stream: Value
    given: attributes.Attributes = attributes.Attributes()
    is_node: bool = False  # it is added to a graph by hand, and runs when that is launched
    grid_span: Span | None = None


def chevrons(call: CallSite) -> None:
    configuration = Configuration(call.arguments[1:7], call.arguments[7], call.arguments[8])
    named = (part.variable for part in walk(call.expressions[1]) if isinstance(part, Local))
    grids = (
        variable.span for variable in named if variable.name and variable.type.kind == "record"
    )
    configuration = configuration._replace(grid_span=next(grids, None))
    kernel, written, values = call.arguments[0], describe(call.node.callee), call.arguments[9:]
    launch(call, call.site, kernel, written, configuration, lambda _: (values, ()))


def launch(
    call: CallSite,
    site: Span,
    kernel: Value,
    written: str,
    configuration: Configuration,
    arguments: Arguments,
) -> None:
    if call.thread is not None:
        call.path.miss(frozenset((site,)), "it is launched from a kernel")
        call.path.doubt(
            Reason("device-launch", "the kernel launches kernels itself", "", call.span)
        )
        return
    options = call.memory.live_targets(kernel)
    each = partial(_launch_one, call, site, written, configuration, arguments)
    call.path.each([(when, partial(each, pointer.region)) for when, pointer in options])


def _launch_one(
    call: CallSite,
    site: Span,
    written: str,
    configuration: Configuration,
    arguments: Arguments,
    target: Region,
) -> None:
    function, name, guessed = _resolve(call, target, written.removeprefix("&"))
    values, given = arguments(function)
    doubts: tuple[Reason, ...] = ()
    if function is None:
        message = f"the body of `{name}` was not found"
        message = target.payload.missing if isinstance(target.payload, Compiled) else message
        doubts = (Reason("no-kernel", message, "check the folder that defines it too"),)
    elif len(values) != len(function.parameters):
        function, doubts = None, (Reason("parse-error", "the launch's arguments did not parse"),)
    elif call.name == "<<<>>>" and not all(map(_passes_as, call.types, function.parameters)):
        message = f"it goes through a pointer with other parameter types than those of `{name}`"
        doubts = (Reason("indirect-call", message),)
    marks: Marks = marks_of(configuration.shared)
    for size in configuration.sizes:
        marks = joined(marks, marks_of(size))
    x, y, z, *block = map(number, configuration.sizes)
    opted = call.memory.attribute(target, "shared")
    if opted is None and not isinstance(target.payload, Code | Named | Compiled):
        opted = invented(SIZE, "opaque")  # it may have been opted in under another name
    queues = call.memory.live_targets(configuration.stream)
    stream = queues[0][1].region if len(queues) == 1 else None
    cluster = attributes.cluster_of(function, configuration.given)
    refusals = attributes.caveats(function, configuration.given, (x, y, z))
    refusals += tuple(attributes.kernel_caveats(call, target, number(configuration.shared)))
    request = kernels.Request(
        call.profile.api,
        site,
        call.span,
        function,
        name,
        (x, y, z),
        (block[0], block[1], block[2]),
        number(configuration.shared),
        values,
        marks,
        doubts=doubts,
        given=given,
        extra={
            "shared_opt_in": None if opted is None else number(opted),
            "guessed": guessed,
            "cluster": cluster,
            "grid_span": configuration.grid_span,
        },
        details=configuration.given.cooperative,
        caveats=lambda fact: (
            *refusals,
            *placement.caveats(call, fact, stream, configuration.is_node),
        ),
    )
    distrust_other_streams(call, values, stream, configuration.given.early)
    fact = call.launch(request)
    if configuration.given.early:
        overtake_readers(call, fact)
    note_writes(call, (a.buffer for a in fact.accesses if a.write), stream)
    if configuration.is_node:
        graphs.take_back(call, fact)
    if not configuration.is_node:
        _defer_results(call, fact, known_stream(stream))
    if configuration.is_node or call.kept(Capture).open:
        graphs.remember(call, fact, request, stream)
    if function is not None and not given:
        # The host destroys the objects that it passed by value, once the launch is queued.
        for parameter, value in zip(function.parameters, values, strict=True):
            if parameter.destructor is not None:
                call.memory.destroy_copy(parameter, value, call.span)


def _passes_as(type: Type, parameter: Variable) -> bool:
    return (type.kind, type.size) == (parameter.type.kind, parameter.type.size)


def _resolve(call: CallSite, target: Region, written: str) -> tuple[Function | None, str, str]:
    payload = target.payload
    if isinstance(payload, Code):
        return call.program.function(payload.reference, payload.unit), payload.reference.name, ""
    if isinstance(payload, Compiled):
        return payload.function, payload.name, payload.guessed if payload.function else ""
    if isinstance(payload, Named):
        found = call.program.kernels_named(payload.name, call.unit, None)
        guess = "the module's text was not followed; this is the project's only kernel of that name"
        built = [kernel for kernel in found if stem_of(kernel.unit) == payload.module]
        if len(built) == 1:
            return built[0], payload.name, ""
        return (found[0] if len(found) == 1 else None), payload.name, guess
    return None, written, ""


def _defer_results(call: CallSite, fact: Launch, queue: Region | None) -> None:
    cause, remedy = f"the launch of `{fact.kernel}`", "call cudaDeviceSynchronize first"
    for access in fact.accesses:
        shared = access.buffer.space in ("managed", "pinned") or access.registered is not FALSE
        if access.write and shared and access.extent is not None and access.when.op == "true":
            work = Pending(access.buffer, ZERO, access.extent, fact.span, cause, remedy, queue)
            others = (old for old in call.path.pending if old[:4] != work[:4])
            call.path.pending = (*others, work._replace(launch=fact.order))


def packed(call: CallSite, array: Value) -> Arguments:
    """Arguments that are passed as an array of their addresses."""

    def unpack(function: Function | None) -> tuple[list[Value], tuple[Argument, ...]]:
        if function is None:
            return [array], ()
        values, given = [], []
        holders = call.memory.live_targets(array)
        room = call.memory.extent_of(holders[0][1].region) if len(holders) == 1 else None
        for position, parameter in enumerate(function.parameters):
            argument = Argument(parameter.name, parameter.type)
            if room is not None and (holders[0][1].offset + 8 * position >= room).op == "true":
                argument = argument._replace(missing=True)
            address = call.memory.peek(moved(array, const(8 * position)), POINTER)
            values.append(call.memory.peek(address, parameter.type))
            passed = object_type(call, address) or _member_type(call, address, parameter.type)
            holder = call.memory.live_targets(address)
            if all(pointer.region.space == "device" for _, pointer in holder):
                argument = argument._replace(given_at="buffer")
            given.append(argument._replace(given_type=passed))
            if argument.missing:
                values[-1] = invented(parameter.type, "opaque")
        return values, tuple(given)

    return unpack


def in_buffer(call: CallSite, extra: Value) -> Arguments:
    """Arguments that lie side by side in one buffer, which a list of options names."""
    items = [call.memory.peek(moved(extra, const(8 * n)), POINTER) for n in range(4)]
    options = {number(items[n]).constant: items[n + 1] for n in (0, 2)}

    def unpack(function: Function | None) -> tuple[list[Value], tuple[Argument, ...]]:
        if function is None or options.keys() != {_BUFFER_POINTER, _BUFFER_SIZE}:
            parameters = function.parameters if function else ()
            return [invented(each.type, "opaque") for each in parameters] or [extra], ()
        room = number(call.memory.peek(options[_BUFFER_SIZE], SIZE))
        values, given, offset = [], [], 0
        for parameter in function.parameters:
            type = parameter.type
            offset += -offset % alignment_of(type)
            value = call.memory.peek(moved(options[_BUFFER_POINTER], const(offset)), type)
            offset += type.size
            fits = call.path.bounds.decide(room >= offset)
            values.append(value if fits else invented(type, "opaque"))
            given.append(Argument(parameter.name, type, missing=fits is False))
        return values, tuple(given)

    return unpack


def untyped(call: CallSite, array: Value, extra: Value) -> Arguments:
    """The driver takes arguments in either form."""
    if truth(array) is FALSE and truth(extra) is not FALSE:
        return in_buffer(call, extra)
    return packed(call, array)


def object_type(call: CallSite, address: Value) -> Type | None:
    """The type of the scalar variable that an address points at, if it points at one."""
    options = call.memory.live_targets(address)
    if len(options) != 1 or options[0][1].offset.parts:
        return None
    region, element = options[0][1].region, options[0][1].region.element
    if region.origin != "variable" or element is None or element.kind == "record":
        return None
    return element if region.extent is const(element.size) else None


def _member_type(call: CallSite, address: Value, wanted: Type) -> Type | None:
    """The type of the struct member that a scalar parameter is read from."""
    if not isinstance(address, Pointer) or address.offset.parts or wanted.kind not in _SCALARS:
        return None
    type, offset = address.region.element, address.offset.value
    if address.region.origin != "variable" or type is None or type.kind != "record":
        return None
    while type.kind == "record":
        record = call.program.record(type.name, call.unit)
        members = () if record is None or record.union else record.members
        holding = [each for each in members if 0 <= offset - each.offset < each.type.size]
        if len(holding) != 1:
            return None
        type, offset = holding[0].type, offset - holding[0].offset
    return type if type.kind in _SCALARS and not offset else None


def _start(call: CallSite, kernel: int, configuration: Configuration, arguments: Arguments) -> None:
    launch(call, call.site, call.arguments[kernel], call.written(kernel), configuration, arguments)


def _implied(call: CallSite) -> attributes.Attributes:
    return attributes.Attributes(cooperative="Cooperative" in call.name)


def _runtime(call: CallSite) -> None:
    sizes = [*dim3(call.arguments[1]), *dim3(call.arguments[2])]
    _start(
        call,
        0,
        Configuration(sizes, call.arguments[4], call.arguments[5], _implied(call)),
        packed(call, call.arguments[3]),
    )


def _runtime_configured(call: CallSite) -> None:
    config = call.read(0, Type("record", "", 40))
    configuration = Configuration(
        [*dim3(config), *dim3(config, 12)],
        call.read(0, SIZE, 24),
        call.read(0, POINTER, 32),
        attributes.listed_in(call, call.arguments[0]),
    )
    _start(call, 1, configuration, packed(call, call.arguments[2]))


def _driver(call: CallSite) -> None:
    configuration = Configuration(
        call.arguments[1:7], call.arguments[7], call.arguments[8], _implied(call)
    )
    extra = call.arguments[10] if len(call.arguments) > 10 else NULL
    _start(call, 0, configuration, untyped(call, call.arguments[9], extra))


def _driver_configured(call: CallSite) -> None:
    sizes = [call.read(0, UINT, 4 * position) for position in range(7)]
    configuration = Configuration(
        sizes[:6],
        sizes[6],
        call.read(0, POINTER, 32),
        attributes.listed_in(call, call.arguments[0]),
    )
    _start(call, 1, configuration, untyped(call, call.arguments[2], call.arguments[3]))


def _set_attribute(call: CallSite, kernel: int = 0, which: int = 1, value: int = 2) -> Value | None:
    for _, pointer in call.memory.live_targets(call.arguments[kernel]):
        attributes.set_on_kernel(call, pointer.region, call.constant(which), call.arguments[value])
    if call.constant(which) not in (attributes.MAX_DYNAMIC_SHARED, None):
        return None
    # Programs test this status to choose a kernel that fits. A constant that never fits is a fault.
    refused = call.term(value) > call.profile.shared_opt_in
    return Int(refused) if refused.variables else None


def _fits_shared(call: CallSite) -> None:
    """The occupancy calculator offers no block whose shared memory the kernel could not have."""
    most = const(call.profile.shared)
    for _, pointer in call.memory.live_targets(call.arguments[0]):
        if (opted := call.memory.attribute(pointer.region, "shared")) is not None:
            most = maximum(most, number(opted))
    call.path.assume(call.term(1) <= most)


def _spans_grid(call: CallSite) -> None:
    if call.thread is not None and not call.thread.details:
        message = "it synchronises the grid, which only a cooperative launch may"
        call.path.caveat(Reason("attribute", message, "", call.span))


MODELS: dict[str, Model] = {
    **dict.fromkeys(("cudaLaunchKernel", "cudaLaunchCooperativeKernel"), _runtime),
    **dict.fromkeys(("cuLaunchKernel", "cuLaunchCooperativeKernel"), _driver),
    **dict.fromkeys(("cudaFuncSetAttribute", "cuFuncSetAttribute"), _set_attribute),
    "cudaLaunchKernelExC": _runtime_configured,
    "__ll_spans_grid": _spans_grid,
    "cuLaunchKernelEx": _driver_configured,
    "cuKernelSetAttribute": partial(_set_attribute, kernel=2, which=0, value=1),
    "__ll_fits_shared": _fits_shared,
}
