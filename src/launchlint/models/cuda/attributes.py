"""The attributes of a launch, and of its kernel, that may make the device refuse it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from launchlint.engine.model import CallSite
from launchlint.engine.values import Int, Region, Value, integer, moved, number
from launchlint.facts.findings import Reason
from launchlint.facts.trace import Caveat, Triple
from launchlint.ir.program import Function
from launchlint.ir.types import INT, POINTER, UINT
from launchlint.models.cuda.placement import current_context
from launchlint.solver.terms import Term, const

# cudaLaunchAttributeID
COOPERATIVE, CLUSTER_DIMENSION, PROGRAMMATIC_SERIALIZATION = 2, 4, 6
HINTS = (0, 1, 3, 5, 8, 9, 10, 14)  # of caching, scheduling and priority
ATTRIBUTE_BYTES, VALUE_OFFSET = 72, 8
PORTABLE_CLUSTER = 8
ALWAYS_RESIDENT = 16  # blocks, one on each multiprocessor of a small device
MAX_ATTRIBUTES = 16
# cudaFuncAttribute and CUfunction_attribute
MAX_DYNAMIC_SHARED = 8
KERNEL_HINTS = (9, 14, 15)  # the carveout, larger clusters and their scheduling
NEVER_SET = -1


class Attributes(NamedTuple):
    cluster: tuple[Term, ...] = ()
    cooperative: bool = False
    unknown: bool = False  # there are others, whose effect is not modelled
    early: bool = False  # it may start while the kernels before it in its stream still run


def listed_in(call: CallSite, configuration: Value) -> Attributes:
    """Both APIs keep the array and its length at the same place in their configuration."""
    array = call.memory.peek(moved(configuration, const(40)), POINTER)
    count = number(call.memory.peek(moved(configuration, const(48)), UINT)).constant
    if count is None or count > MAX_ATTRIBUTES:
        return Attributes(unknown=True)
    found = Attributes()
    for start in range(0, count * ATTRIBUTE_BYTES, ATTRIBUTE_BYTES):
        kind = number(call.memory.peek(moved(array, const(start)), INT)).constant
        if kind == CLUSTER_DIMENSION:
            axes = (moved(array, const(start + VALUE_OFFSET + 4 * axis)) for axis in range(3))
            found = found._replace(cluster=tuple(number(call.memory.peek(a, UINT)) for a in axes))
        elif kind == COOPERATIVE:
            found = found._replace(cooperative=True)
        elif kind == PROGRAMMATIC_SERIALIZATION:
            found = found._replace(early=True)
        elif kind not in HINTS:
            found = found._replace(unknown=True)
    return found


def set_on_kernel(call: CallSite, kernel: Region, which: int | None, value: Value) -> None:
    if which in (MAX_DYNAMIC_SHARED, None):
        call.memory.set_attribute(kernel, "shared", value, integer(0))
        context = Int(current_context(call))
        call.memory.set_attribute(kernel, "shared in", context, integer(NEVER_SET))
    if which not in (MAX_DYNAMIC_SHARED, *KERNEL_HINTS):
        call.memory.set_attribute(kernel, "unmodelled", integer(1), integer(0))


def kernel_caveats(call: CallSite, kernel: Region, shared: Term) -> Iterator[Caveat]:
    """A limit on shared memory binds below the default too, and only where it was set."""
    if (unmodelled := call.memory.attribute(kernel, "unmodelled")) is not None:
        message = "its kernel has an attribute that is not modelled"
        yield Caveat(Reason("attribute", message), (number(unmodelled) >= 1,))
    limit, context = (call.memory.attribute(kernel, name) for name in ("shared", "shared in"))
    if limit is None or context is None:
        return
    is_set = number(context) > NEVER_SET
    message = "its shared memory may be over the limit that was set for its kernel"
    yield Caveat(Reason("attribute", message), (is_set, shared > number(limit)))
    elsewhere = ~number(context).equals(current_context(call))
    message = "its kernel's limit on shared memory was last set on another device or before a reset"
    yield Caveat(Reason("attribute", message), (is_set, shared >= 1, elsewhere))


def cluster_of(kernel: Function | None, given: Attributes) -> tuple[Term, ...]:
    return tuple(map(const, kernel.cluster)) if kernel and kernel.cluster else given.cluster


def caveats(kernel: Function | None, given: Attributes, grid: Triple) -> tuple[Caveat, ...]:
    found = []

    def unless(message: str, *when: Term) -> None:
        found.append(Caveat(Reason("attribute", message), when))

    if given.unknown:
        unless("it has a launch attribute that is not modelled")
    if given.cooperative and not (blocks := grid[0] * grid[1] * grid[2]).mentions("device"):
        unless(
            "the device may not hold all blocks of a cooperative launch", blocks > ALWAYS_RESIDENT
        )
    if cluster := cluster_of(kernel, given):
        size = cluster[0] * cluster[1] * cluster[2]
        unless(
            f"a cluster of over {PORTABLE_CLUSTER} blocks may be refused", size > PORTABLE_CLUSTER
        )
    for size, required in zip(given.cluster, cluster, strict=False):
        unless("its cluster may differ from the kernel's", ~size.equals(required))
    return tuple(found)
