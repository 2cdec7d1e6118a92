"""OpenCL's queries: inputs within real devices' ranges, and otherwise opaque values."""

from __future__ import annotations

from collections.abc import Callable

from launchlint.engine.memory.contents import filler
from launchlint.engine.model import CallSite, Model
from launchlint.engine.values import Int, Value, handle, integer, number
from launchlint.ir.types import POINTER, SIZE, UINT
from launchlint.models.buffers import wait
from launchlint.models.cuda.queries import device_input
from launchlint.models.opencl.buffers import object_of
from launchlint.models.opencl.programs import KernelObject
from launchlint.solver.operators import mod
from launchlint.solver.terms import Term, Variable, any_of

Answer = Callable[[CallSite, int | None], list[Value]]
MAX_DEVICES = 16
GROUP_STEP = 32  # limits on a work-group's size are multiples of this
SMALLEST_DEVICE_GROUP = 256
SMALLEST_KERNEL_GROUP = 64
SMALLEST_LOCAL_MEMORY = 32768  # the least that the full profile allows

MAX_WORK_ITEM_DIMENSIONS, MAX_WORK_GROUP_SIZE, MAX_WORK_ITEM_SIZES = 0x1003, 0x1004, 0x1005
MAX_COMPUTE_UNITS, LOCAL_MEM_SIZE = 0x1002, 0x1023
MEM_SIZE, MEM_HOST_PTR = 0x1102, 0x1103
KERNEL_NUM_ARGS = 0x1191
DEVICE_LISTS = (0x1081, 0x1163)  # of a context, and of a program
WORK_GROUP_SIZE, COMPILE_WORK_GROUP_SIZE, PREFERRED_MULTIPLE = 0x11B0, 0x11B1, 0x11B3
_UINT_ANSWERS = (MAX_COMPUTE_UNITS, MAX_WORK_ITEM_DIMENSIONS, KERNEL_NUM_ARGS)
_RANGES: dict[int | None, tuple[str, int, int]] = {
    MAX_COMPUTE_UNITS: ("CL_DEVICE_MAX_COMPUTE_UNITS", 1, 512),
    0x1010: ("CL_DEVICE_MAX_MEM_ALLOC_SIZE", 2**27, 2**38),
    0x101F: ("CL_DEVICE_GLOBAL_MEM_SIZE", 2**28, 2**40),
    0x1020: ("CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE", 2**16, 2**38),
}


def _limited(
    call: CallSite, name: str, low: int, high: int, axiom: Callable[[Term], Term]
) -> Value:
    if low >= high:
        return integer(high)
    value = device_input(call, name, low, high)
    variable = number(value)
    assert isinstance(variable, Variable)
    variable.axiom = axiom(variable)
    return value


def _power_of_two(call: CallSite, name: str, low: int, high: int) -> Value:
    powers = [1 << n for n in range(high.bit_length()) if 1 << n >= low]
    return _limited(call, name, low, high, lambda value: any_of(map(value.equals, (*powers, high))))


def _device_group(call: CallSite) -> Value:
    name = "CL_DEVICE_MAX_WORK_GROUP_SIZE"
    return _power_of_two(call, name, SMALLEST_DEVICE_GROUP, call.profile.threads)


def _device(call: CallSite, query: int | None) -> list[Value]:
    if query == MAX_WORK_GROUP_SIZE:
        return [_device_group(call)]
    if query == MAX_WORK_ITEM_DIMENSIONS:
        return [integer(3)]
    if query == MAX_WORK_ITEM_SIZES:
        depth = _power_of_two(call, "CL_DEVICE_MAX_WORK_ITEM_SIZES[2]", 64, call.profile.threads)
        return [_device_group(call), _device_group(call), depth]
    if query == LOCAL_MEM_SIZE:
        name, most = "CL_DEVICE_LOCAL_MEM_SIZE", call.profile.shared
        return [_limited(call, name, SMALLEST_LOCAL_MEMORY, most, lambda v: mod(v, 1024).equals(0))]
    return [device_input(call, *_RANGES[query])] if query in _RANGES else []


def _kernel(call: CallSite, query: int | None) -> list[Value]:
    region = call.region(0)
    kernel = region.payload if region is not None else None
    function = kernel.function if isinstance(kernel, KernelObject) else None
    if query == WORK_GROUP_SIZE:
        name = "CL_KERNEL_WORK_GROUP_SIZE" + (f" of {function.name}" if function else "")
        most = number(_device_group(call))

        def axiom(size: Term) -> Term:
            return mod(size, GROUP_STEP).equals(0) & (size <= most)

        return [_limited(call, name, SMALLEST_KERNEL_GROUP, call.profile.threads, axiom)]
    if query == PREFERRED_MULTIPLE:
        return [_power_of_two(call, "CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE", 1, 128)]
    if function is not None and query == COMPILE_WORK_GROUP_SIZE:
        return [integer(size) for size in function.required_block or (0, 0, 0)]
    if function is not None and query == KERNEL_NUM_ARGS:
        return [integer(len(function.parameters))]
    return []


def _memory_object(call: CallSite, query: int | None) -> list[Value]:
    region = call.region(0)
    made = object_of(region)
    if region is not None and region.extent is not None and query == MEM_SIZE:
        return [Int(region.extent)]
    return [made.host] if made and made.host is not None and query == MEM_HOST_PTR else []


def _unknown(call: CallSite, query: int | None) -> list[Value]:
    return []


def _event(call: CallSite, query: int | None) -> list[Value]:
    wait(call)  # polling is a way to wait
    return []


def _count(call: CallSite, name: str) -> Value:
    return device_input(call, f"OpenCL {name}s", 1, MAX_DEVICES)


def _query(answer: Answer) -> Model:
    def model(call: CallSite) -> None:
        query, room, result, needed = range(len(call.arguments) - 4, len(call.arguments))
        values = answer(call, call.constant(query))
        if not call.is_null(result):
            whole = UINT if call.constant(query) in _UINT_ANSWERS else SIZE
            # With too little room, the call fails and gives nothing.
            if not values or call.path.bounds.decide(call.term(room) < whole.size * len(values)):
                values = []
                call.memory.fill_bytes(call.arguments[result], call.term(room), filler("opaque"))
            for position, value in enumerate(values):
                type = whole if isinstance(value, Int) else POINTER
                call.write(result, type, value, position * type.size)
        if not call.is_null(needed):
            size: Term = Variable("", "opaque", 1, 2**30)
            if call.constant(query) in DEVICE_LISTS:
                size = number(_count(call, "device")) * POINTER.size
            call.write(needed, SIZE, Int(size))

    return model


def _enumerate(name: str) -> Model:
    def model(call: CallSite) -> None:
        room, found, count = range(len(call.arguments) - 3, len(call.arguments))
        if not call.is_null(found):
            call.memory.fill_bytes(call.arguments[found], call.term(room) * 8, filler("opaque"))
            call.memory.poke(call.arguments[found], POINTER, handle(name))
        call.write(count, UINT, _count(call, name))

    return model


_UNKNOWN = (
    "Platform Context CommandQueue Image Pipe Sampler Program ProgramBuild KernelArg "
    "KernelSubGroup EventProfiling"
)
MODELS: dict[str, Model] = {
    **{f"clGet{name}Info": _query(_unknown) for name in _UNKNOWN.split()},
    "clGetDeviceInfo": _query(_device),
    "clGetKernelInfo": _query(_kernel),
    "clGetKernelWorkGroupInfo": _query(_kernel),
    "clGetMemObjectInfo": _query(_memory_object),
    "clGetEventInfo": _query(_event),
    "clGetPlatformIDs": _enumerate("platform"),
    "clGetDeviceIDs": _enumerate("device"),
}
