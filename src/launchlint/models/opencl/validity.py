"""What OpenCL demands of the objects that an enqueue uses, beyond their sizes."""

from __future__ import annotations

from collections.abc import Iterator

from launchlint.engine.model import CallSite
from launchlint.engine.values import Region, number
from launchlint.facts.findings import Reason
from launchlint.facts.trace import Caveat, Launch
from launchlint.models.opencl.buffers import object_of
from launchlint.models.opencl.queues import MAPPINGS, REFERENCES, Contexts, queue_of
from launchlint.solver.terms import FALSE, TRUE, Term

LEAST_CONSTANT_BUFFER = 65536  # bytes; a device need not take more


def caveats(call: CallSite, kernel: Region, launch: Launch) -> Iterator[Caveat]:
    for message, when in _obstacles(call, kernel, launch):
        if when is not FALSE:
            yield Caveat(Reason("lifetime", message, "", launch.span), (when,))
    for argument in launch.arguments:
        for buffer, _ in argument.targets if argument.type.space == "constant" else ():
            assert isinstance(buffer, Region)
            if (extent := call.memory.extent_of(buffer)) is not None:
                message = f"`{argument.name}` is `__constant`, and may be over a device's 64 KiB"
                reason = Reason("attribute", message, "make it `__global const`", launch.span)
                yield Caveat(reason, (extent > LEAST_CONSTANT_BUFFER,))


def _obstacles(call: CallSite, kernel: Region, launch: Launch) -> Iterator[tuple[str, Term]]:
    queue, contexts = queue_of(call), call.kept(Contexts)
    for what, held in (("kernel", kernel), ("queue", queue)):
        if held is not None and (count := call.memory.attribute(held, REFERENCES)) is not None:
            yield f"its {what} may have been released", number(count) <= 0
    for buffer in dict.fromkeys(access.buffer for access in launch.accesses):
        assert isinstance(buffer, Region)
        name = f"`{buffer.name}`" if buffer.name else "a buffer"
        if (count := call.memory.attribute(buffer, MAPPINGS)) is not None:
            yield f"{name} may still be mapped", number(count) >= 1
        if queue in contexts and buffer in contexts and contexts[queue] is not contexts[buffer]:
            yield f"{name} belongs to another context", TRUE
        if (made := object_of(buffer)) is not None and made.host is not None:
            for when, behind in call.memory.live_targets(made.host):
                gone = TRUE if call.memory.has_ended(behind.region) else FALSE
                gone |= ~call.memory.alive(behind.region)
                yield f"the host memory behind {name} may have been freed", when & gone
