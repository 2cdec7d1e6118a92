"""The attributes of a launch, and of its kernel, that may make the device refuse it."""

from __future__ import annotations

from typing import NamedTuple

from launchlint.engine.model import CallSite
from launchlint.engine.values import Value, moved, number
from launchlint.facts.findings import Reason
from launchlint.facts.trace import Caveat, Triple
from launchlint.ir.program import Function
from launchlint.ir.types import INT, POINTER, UINT
from launchlint.solver.terms import Term, const

# cudaLaunchAttributeID
COOPERATIVE, CLUSTER_DIMENSION = 2, 4
HINTS = (0, 1, 3, 5, 8, 9, 10, 14)  # of caching, scheduling and priority
ATTRIBUTE_BYTES, VALUE_OFFSET = 72, 8
PORTABLE_CLUSTER = 8
ALWAYS_RESIDENT = 16  # blocks, one on each multiprocessor of a small device
MAX_ATTRIBUTES = 16


class Attributes(NamedTuple):
    cluster: tuple[Term, ...] = ()
    cooperative: bool = False
    unknown: bool = False  # there are others, whose effect is not modelled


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
        elif kind not in HINTS:
            found = found._replace(unknown=True)
    return found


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
