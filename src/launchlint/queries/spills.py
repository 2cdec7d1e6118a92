"""Accesses that stay in their buffer, but leave the member array that they start from."""

from __future__ import annotations

from typing import NamedTuple

from launchlint.facts.findings import Reason
from launchlint.facts.trace import Access, Allocation, Launch, MemberArray
from launchlint.ir.types import Type
from launchlint.queries.bounds import check_bounds
from launchlint.queries.contracts import furthest
from launchlint.queries.examples import UNDECIDED, Example, Finder
from launchlint.solver.terms import TRUE, Term, const


class Spill(NamedTuple):
    """An access that leaves one part of a buffer for another."""

    access: Access  # with that part as its buffer, and its offset counted from there
    example: Example
    holder: Type | None = None  # of a member array
    neighbour: str = ""  # of a slice


def narrowed(access: Access, name: str, start: Term, size: Term, element: Type) -> Access:
    part = Allocation(name, access.buffer.space, "variable", None)
    part.element = element
    return access._replace(buffer=part, offset=access.offset - start, extent=size, at_least=None)


def excess(finder: Finder, launch: Launch, inner: Access, example: Example) -> int | None:
    """How many bytes the threads go beyond the end that the example's thread passes."""
    assert inner.extent is not None
    conditions = [*launch.guard, *launch.running, *inner.guard, *example.fixed()]
    before = example(inner.offset) < 0
    beyond = -inner.offset if before else inner.offset + inner.size - inner.extent
    return furthest(finder, conditions, beyond)


def member_spill(
    finder: Finder, launch: Launch, access: Access, quick: bool
) -> Spill | Reason | None:
    if quick and access.members:
        return UNDECIDED
    doubt = None
    for member in reversed(access.members):
        outcome = _check(finder, launch, access, member)
        if isinstance(outcome, Spill):
            return outcome
        doubt = doubt or outcome
    return doubt


def _check(
    finder: Finder, launch: Launch, access: Access, member: MemberArray
) -> Spill | Reason | None:
    element = member.type
    while element.kind == "array" and element.element is not None:
        element = element.element
    inner = narrowed(access, member.name, member.start, const(member.type.size), element)
    if member.when is not TRUE:
        inner = inner._replace(guard=(*inner.guard, member.when))
    outcome = check_bounds(finder, launch, inner)
    if member.alone and outcome is not None:
        message = "it steps from an accessor's element to the next, but the tensor may be strided"
        return Reason("unchecked-layout", message, "call `contiguous()`, or use the accessor")
    if isinstance(outcome, Reason):
        message = f"it may leave the member `{member.name}`: {outcome.message}"
        return outcome._replace(message=message)
    if outcome is None:
        return None
    beyond = excess(finder, launch, inner, outcome)
    far = beyond is None or beyond >= member.type.size
    if not member.start.mentions("thread", "block", "counter"):
        if member.type.size == member.holder.size and far and beyond is not None:
            return None  # the structs are rows, and the first one's array stands for them all
        if _has_room_after(access, member, outcome):
            return None
    bulk = access.size is not const(access.type.size)
    if bulk or (far and not member.subscripted):
        message = f"it goes on beyond the member `{member.name}`, perhaps on purpose"
        return Reason("member-array", message, "take the pointer from the whole struct")
    return Spill(inner, outcome, member.holder)


def _has_room_after(access: Access, member: MemberArray, example: Example) -> bool:
    """Whether the buffer is one struct, with extra room for the array that ends it."""
    holder = member.holder
    last = member.position + member.type.size + (holder.alignment or 1) > holder.size
    if not last or access.extent is None or example(access.offset - member.start) < 0:
        return False
    sizes = (access.extent.value, *access.extent.parts.values())
    whole_structs = all(size % holder.size == 0 for size in sizes)
    return (
        member.start.constant == member.position
        and not whole_structs
        and (access.buffer.origin in ("heap", "dynamic"))
    )
