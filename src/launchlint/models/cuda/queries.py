"""Device queries: constants where every device agrees, otherwise inputs within real ranges."""

from __future__ import annotations

from launchlint.engine.memory.contents import filler
from launchlint.engine.model import CallSite, Model, Unmodelled
from launchlint.engine.values import Int, Value, integer, moved, new_input, number
from launchlint.ir.types import INT, SIZE
from launchlint.solver.operators import ite, minimum
from launchlint.solver.terms import Term, Variable, const

_RANGES = {
    "multiProcessorCount": (1, 256),
    "major": (5, 12),
    "minor": (0, 9),
    "maxThreadsPerMultiProcessor": (1024, 2048),
    "maxBlocksPerMultiProcessor": (16, 32),
    "deviceCount": (1, 16),
}
_AMD_RANGES = _RANGES | {
    "multiProcessorCount": (1, 512),
    "major": (8, 12),
    "maxThreadsPerMultiProcessor": (2048, 2560),
    "maxBlocksPerMultiProcessor": (1, 64),
}
# cudaDeviceAttr and CUdevice_attribute share these numbers.
_ATTRIBUTES = {
    1: "maxThreadsPerBlock",
    **{2 + axis: f"maxThreadsDim[{axis}]" for axis in range(3)},
    **{5 + axis: f"maxGridSize[{axis}]" for axis in range(3)},
    8: "sharedMemPerBlock",
    10: "warpSize",
    16: "multiProcessorCount",
    39: "maxThreadsPerMultiProcessor",
    75: "major",
    76: "minor",
    97: "sharedMemPerBlockOptin",
    106: "maxBlocksPerMultiProcessor",
}


class _DeviceInputs(dict[str, Value]):
    """They are the same whenever they are asked for."""


def device_input(call: CallSite, name: str, low: int, high: int) -> Value:
    inputs = call.kept(_DeviceInputs)
    if name not in inputs:
        variable = new_input(name, "device", low, high)
        variable.fixed, variable.ordinary = True, None
        inputs[name] = Int(variable)
    return inputs[name]


def _ranges(call: CallSite) -> dict[str, tuple[int, int]]:
    return _AMD_RANGES if call.profile.is_amd else _RANGES


def _property(call: CallSite, name: str) -> Value | None:
    profile = call.profile
    fixed = {
        "maxThreadsPerBlock": profile.threads,
        "sharedMemPerBlock": profile.shared,
        "warpSize": profile.warp,
        **{f"maxThreadsDim[{axis}]": size for axis, size in enumerate(profile.block)},
        **{f"maxGridSize[{axis}]": size for axis, size in enumerate(profile.grid)},
    }
    if name in fixed:
        return integer(fixed[name])
    ranges = _ranges(call) | {"sharedMemPerBlockOptin": (profile.shared, profile.shared_opt_in)}
    return device_input(call, name, *ranges[name]) if name in ranges else None


def _properties(call: CallSite) -> Value | None:
    type = call.types[0].element
    record = None if type is None else call.program.record(type.name, call.unit)
    if record is None:
        raise Unmodelled
    call.memory.fill_bytes(call.arguments[0], const(record.size), filler("opaque"))
    for member in record.members:
        element = member.type.element if member.type.kind == "array" else None
        parts = [(f"{member.name}[{n}]", n, element) for n in range(3)] if element else []
        for name, position, part in parts or [(member.name, 0, member.type)]:
            value = _property(call, name)
            if value is not None:
                address = moved(call.arguments[0], const(member.offset + position * part.size))
                call.memory.poke(address, part, value)
    return None


def _attribute(call: CallSite) -> Value | None:
    value = _property(call, _ATTRIBUTES.get(call.constant(1) or 0, ""))
    if value is None:
        raise Unmodelled
    call.write(0, INT, value)
    return None


def _count(call: CallSite) -> None:
    call.write(0, INT, device_input(call, "deviceCount", *_RANGES["deviceCount"]))


class _Occupancies(dict[object, tuple[Variable, ...]]):
    """The same question gets the same answer."""

    def answer(self, call: CallSite, kernel: int, *fresh: Variable) -> tuple[Variable, ...]:
        sizes = (value.term for value in call.arguments[kernel:] if isinstance(value, Int))
        region = call.region(kernel)
        return fresh if region is None else self.setdefault((kernel, region, *sizes), fresh)


def _active_blocks(call: CallSite) -> None:
    ranges = _ranges(call)
    fresh = new_input(
        "blocks per multiprocessor", "device", 1, ranges["maxBlocksPerMultiProcessor"][1]
    )
    [blocks], threads = call.kept(_Occupancies).answer(call, 1, fresh), call.term(2)
    most_threads, most_blocks = (
        number(device_input(call, name, *ranges[name]))
        for name in ("maxThreadsPerMultiProcessor", "maxBlocksPerMultiProcessor")
    )
    # A block that no device accepts must still get to its launch, to be reported there.
    fits = (blocks * threads <= most_threads) | (threads > call.profile.threads)
    # AMD's runtime reports a most that its own calculator exceeds.
    call.path.assume(fits if call.profile.is_amd else fits & (blocks <= most_blocks))
    call.write(0, INT, Int(blocks))


def _most_threads(call: CallSite, kernel: int) -> Term:
    """What the device and the kernel's `__launch_bounds__` allow in a block."""
    most = result = const(call.profile.threads)
    for when, pointer in call.memory.live_targets(call.arguments[kernel]):
        function = call.function_in(pointer.region)
        if function is not None and function.max_threads:
            result = ite(when, minimum(most, function.max_threads), result)
    return result


def _potential_block(call: CallSite) -> None:
    given, most = call.term(len(call.arguments) - 1), _most_threads(call, 2)
    limit = ite(given >= 1, minimum(given, most), most)
    warps = new_input("warps per block", "device", 1, max(-(-limit.high // call.profile.warp), 1))
    warps.usual = min(
        warps.high, 256 // call.profile.warp
    )  # only a kernel with unusual needs gets less
    blocks = new_input("minimum grid size", "device", 1, 32768 if call.profile.is_amd else 8192)
    blocks, warps = call.kept(_Occupancies).answer(call, 2, blocks, warps)
    call.write(0, INT, Int(blocks))
    call.write(1, INT, Int(minimum(warps * call.profile.warp, limit)))


def _memory_info(call: CallSite) -> None:
    for position, name in enumerate(("free memory", "total memory")):
        call.write(position, SIZE, device_input(call, name, 2**28, 2**39))


MODELS: dict[str, Model] = {
    "cudaGetDeviceProperties": _properties,
    **dict.fromkeys(("cudaDeviceGetAttribute", "cuDeviceGetAttribute"), _attribute),
    **dict.fromkeys(("cudaGetDeviceCount", "cuDeviceGetCount"), _count),
    **dict.fromkeys(("cudaMemGetInfo", "cuMemGetInfo"), _memory_info),
    **{
        f"{prefix}OccupancyMaxActiveBlocksPerMultiprocessor{form}": _active_blocks
        for prefix in ("cuda", "cu")
        for form in ("", "WithFlags")
    },
    **{f"{p}OccupancyMaxPotentialBlockSize": _potential_block for p in ("cuda", "cu")},
}
