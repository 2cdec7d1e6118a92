"""Kernel nodes of a graph. They are listed as launches, but when they run is not followed."""

from __future__ import annotations

from launchlint.engine import kernels
from launchlint.engine.model import CallSite, Model, Unmodelled
from launchlint.engine.values import Region, number, opaque_pointer
from launchlint.engine.variables import Code
from launchlint.facts.findings import Reason
from launchlint.ir.types import POINTER, UINT

# Offsets in cudaKernelNodeParams, which the driver's structure shares.
_SIZES, _ARGUMENTS, _EXTRA = 8, 40, 48
_ON_DEVICE = ("device", "managed", "pinned")
_NOT_FOLLOWED = Reason("unmodelled-call", "it is a node of a graph, and graphs are not followed")


class _Writable(dict[Region, None]):
    """The buffers that kernel nodes were given, in the order of first sight."""


def _kernel_node(call: CallSite) -> None:
    last = len(call.arguments) - 1
    sizes = [number(call.read(last, UINT, _SIZES + 4 * position)) for position in range(7)]
    given = [call.read(last, POINTER, offset) for offset in (_ARGUMENTS, _EXTRA)]
    buffers = [
        r for r in call.memory.reachable(given) if r.space in ("device", "managed", "pinned")
    ]
    call.kept(_Writable).update(dict.fromkeys(buffers))
    code = call.memory.live_targets(call.read(last, POINTER))[0][1].region.payload
    name = code.reference.name if isinstance(code, Code) else ""
    grid, block = (sizes[0], sizes[1], sizes[2]), (sizes[3], sizes[4], sizes[5])
    request = kernels.Request("cuda", call.site, call.span, None, name, grid, block, sizes[6], [])
    call.launch(request._replace(doubts=(_NOT_FOLLOWED,)))
    if "Add" in call.name:
        call.write(0, POINTER, opaque_pointer())


def _run(call: CallSite) -> None:
    for region in call.kept(_Writable):
        call.memory.forget(region, "data")
    raise Unmodelled


_NODES = ("GraphAddKernelNode", "GraphKernelNodeSetParams", "GraphExecKernelNodeSetParams")
MODELS: dict[str, Model] = {
    prefix + name: model
    for prefix in ("cuda", "cu")
    for name, model in {**dict.fromkeys(_NODES, _kernel_node), "GraphLaunch": _run}.items()
}
