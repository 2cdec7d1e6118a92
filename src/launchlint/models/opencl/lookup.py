"""Finds the model of an OpenCL call, on the host or in a kernel."""

from __future__ import annotations

from launchlint.engine.model import CallSite, Model, Unmodelled
from launchlint.engine.values import Value, handle, opaque_pointer
from launchlint.ir import nodes as ir
from launchlint.models.opencl import (
    arguments,
    buffers,
    device,
    enqueue,
    programs,
    queries,
    queues,
    transfers,
)

_TABLES = (queues, buffers, transfers, programs, arguments)
_HOST = {
    name: model for table in (*_TABLES, enqueue, queries) for name, model in table.MODELS.items()
}


def model_of(name: str, on_device: bool) -> Model | None:
    return device.model_of(name) if on_device else _HOST.get(name, _unmodelled)


def _unmodelled(call: CallSite) -> Value | None:
    """Any other call of the API may write what it is given, and succeeds."""
    callee, result = call.node.callee, call.node.type
    if not (isinstance(callee, ir.FunctionRef) and callee.library):
        raise Unmodelled
    call.escape()
    if result.kind != "pointer":
        return None
    queues.succeed(call)
    if result.element is not None and result.element.kind == "record":
        return handle(call.name)
    address = opaque_pointer()
    address.region.make_present()
    return address
