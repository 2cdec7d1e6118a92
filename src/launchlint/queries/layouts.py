"""What a proof takes for granted about a caller's array: that it is dense, and on the device."""

from __future__ import annotations

from launchlint.facts.findings import Reason
from launchlint.facts.trace import Access, Launch
from launchlint.queries.examples import Finder
from launchlint.solver.terms import FALSE, TRUE, Term


def past_one_element(access: Access) -> Term:
    """When an access leaves an array that is one element, repeated, yet is taken as dense."""
    buffer = access.buffer
    if buffer.dense is TRUE or access.extent in buffer.strided_extents:
        return FALSE
    return ~buffer.dense & (access.offset + access.size > element_bytes(access))


def element_bytes(access: Access) -> int:
    return (access.buffer.element or access.type).size or 1


def borrowed_strides(access: Access) -> Reason | None:
    """Another array's strides may well be this one's too, so its dense extent says nothing."""
    if past_one_element(access) is FALSE or not any(v.is_stride for v in access.offset.variables):
        return None
    message = f"`{access.buffer.name or access.pointer}` is indexed with another tensor's strides"
    return Reason("unchecked-layout", message, "check that both are contiguous")


def unchecked(finder: Finder, launch: Launch, access: Access, name: str) -> Reason | None:
    guard = (*launch.guard, *launch.running, *access.guard)
    if not finder.impossible(guard, past_one_element(access)):
        message = f"{name} is taken as contiguous, but an expanded tensor has less memory"
        remedy = "call `contiguous()`, or check `is_contiguous()`"
        return Reason("unchecked-layout", message, remedy)
    if not finder.impossible(guard, ~access.buffer.on_device):
        message = f"nothing checks that {name} is on the GPU"
        return Reason("unchecked-device", message, "check `is_cuda()` of each tensor that comes in")
    return None
