"""Words an access that leaves its buffer, for the rules that report one."""

from __future__ import annotations

from collections.abc import Callable

from launchlint.api import wording
from launchlint.api.analysis import Analysis, finding
from launchlint.facts.findings import Bar, Finding, Related
from launchlint.facts.scenario import Fault
from launchlint.facts.trace import Access, Launch
from launchlint.ir.types import Type
from launchlint.queries.examples import Example
from launchlint.queries.spills import Spill
from launchlint.solver.prover import slope
from launchlint.solver.terms import Term, in_order

MAX_TRIPS_MEASURED = 64
_UNFOLLOWED = ("opaque", "lost")


def element_of(access: Access, extent: int, offset: int) -> Type | None:
    """The type to count in, or None for bytes."""
    candidates = (access.buffer.element, access.type)
    for type in (
        reversed(candidates)
        if access.type.kind != "void"
        and access.offset.parts
        and min(map(abs, access.offset.parts.values())) == access.type.size
        else candidates
    ):
        if type is not None and type.size and extent % type.size == 0:
            return type
    return None


def overrun(
    analysis: Analysis, launch: Launch, access: Access, example: Example, extent: int, help: str
) -> Finding:
    """`extent` is in bytes."""
    offset, size = example(access.offset), example(access.size)
    element = element_of(access, extent, offset)
    unit = element.size if element is not None else 1
    index = (offset if offset < 0 else max(offset, extent)) // unit
    trips = _trips(launch, access)
    end = _furthest(analysis, launch, trips, example, lambda each: each.offset + each.size)
    start = _furthest(analysis, launch, trips, example, lambda each: -each.offset)
    bar = None
    if end is not None and start is not None:
        noun = wording.thread_noun(launch) + "s"
        bar = Bar(extent // unit, -start // unit, (end - 1) // unit, noun)
    countable = offset >= 0 and len(trips) == 1
    count = _threads_outside(launch, access, example, offset, end) if countable else None
    verb = "write" if access.write else "read"
    noun = wording.thread_noun(launch)
    who = (
        f"a {noun} {verb}s"
        if count is None
        else f"{wording.plural(count, noun)} {verb}{'s' * (count == 1)}"
    )
    where = "before the start" if offset < 0 else "past the end"
    name = wording.name_of(access.buffer, access.pointer)
    what = "element" if element is not None else "byte"
    fault = Fault("overrun", None, offset, size, access.write, access.span)
    seen = access.extent is not None
    known = _offset_is_known(analysis, launch, access, example)
    place = f"{what} {index}" if known else f"{where}, at an index that could not be followed"
    return finding(
        example,
        f"{who} {where} of {name}{wording.with_inputs(example)}",
        access.span,
        launch=launch,
        buffer=access.buffer,
        label=f"{wording.which_thread(launch, example)} {verb}s {place}",
        related=(
            wording.allocated_here(access.buffer, extent, element) if seen else None,
            *(
                Related(call, "through this call")
                for call in access.calls[1:2] or access.calls[:1]
                if call != launch.span
            ),
            wording.launched_here(launch, example),
        ),
        help=help,
    )._replace(
        witness=wording.thread_witness(launch, example, index if known else None, extent // unit),
        bar=bar,
        reach="beyond",
        buffer=access.buffer.name or access.pointer,
        scenario=analysis.scenario(launch, example, fault, access.buffer, extent),
    )


def _trips(launch: Launch, access: Access) -> list[Access]:
    """The access, and what the same text does in the other trips of an unrolled loop."""

    def text(each: Access) -> tuple[object, ...]:
        return each.span, each.calls, each.buffer, each.write, each.extent

    alike = (each for each in launch.accesses if text(each) == text(access))
    return list({(each.offset, each.guard): each for each in (access, *alike)}.values())


def _furthest(
    analysis: Analysis,
    launch: Launch,
    trips: list[Access],
    example: Example,
    measure: Callable[[Access], Term],
) -> int | None:
    """Over all the trips that some thread makes; None if that is not known."""
    if len(trips) > MAX_TRIPS_MEASURED:
        return None
    given = (*launch.guard, *launch.running, *example.fixed())
    best = analysis.furthest(launch, trips[0], example, measure(trips[0]))
    for each in reversed(trips[1:]):
        if best is not None and not analysis.impossible(
            (*given, *each.guard), measure(each) > best
        ):
            best = analysis.furthest(launch, each, example, measure(each))
    return best


def spilled(analysis: Analysis, launch: Launch, access: Access) -> Finding | None:
    """An access that stays in its buffer, but leaves its member array or its slice."""
    spill = analysis.spill(launch, access)
    if not isinstance(spill, Spill):
        return None
    inner, example = spill.access, spill.example
    assert inner.extent is not None
    extent, name = example(inner.extent), f"`{inner.buffer.name}`"
    size = wording.amount(extent, inner.buffer.element)
    if spill.holder is not None:
        help = f"{name} in `{spill.holder.name}` has {size}: enlarge it, or bound the index"
        where = f"{name} is a member of this"
    else:
        help = f"{name} has room for {size} and borders on {spill.neighbour}: "
        help += "give it more, or bound the index"
        where = f"{name} is a slice of this"
    found = overrun(analysis, launch, inner, example, extent, help)
    home = [Related(access.buffer.span, where, "allocation")] if access.buffer.span else []
    # The bytes belong to the same allocation, so no device objects to it.
    return found._replace(related=(*home, *found.related), scenario=None)


def _offset_is_known(analysis: Analysis, launch: Launch, access: Access, example: Example) -> bool:
    """False if the fault holds whatever some value is, and the offset is only that for a guess."""
    sizing = access.extent.variables if access.extent is not None else frozenset()
    guessed = {v for v in access.offset.variables - sizing if v.kind in _UNFOLLOWED}
    if not guessed:
        return True
    chosen = (v for v in in_order(example.values) if v in sizing or v.kind not in _UNFOLLOWED)
    given = (*launch.guard, *access.guard, *(v.equals(example(v)) for v in chosen))
    return analysis.impossible(given, ~access.offset.equals(example(access.offset)))


def _threads_outside(
    launch: Launch, access: Access, example: Example, first: int, end: int | None
) -> int | None:
    """How many threads overrun, where each takes one element of a row and nothing skips any."""
    thread, block = launch.thread_index[0], launch.block_index[0]
    moving = {v for v in access.offset.variables if v.kind in ("thread", "block", "counter")}
    flat = all(example(size) == 1 for size in (*launch.grid[1:], *launch.block[1:]))
    if (
        end is None
        or not flat
        or not moving <= {thread, block}
        or (
            access.guard
            and not all(
                c.op == "ge"
                and c.args[0].op in ("sum", "var")
                and all(m.op == "var" for m in c.args[0].parts)
                and block in c.variables
                for c in access.guard
            )
        )
    ):
        return None
    per_block = slope(access.offset, block)
    step = 0 if per_block is None else example(per_block) // max(example(launch.block[0]), 1)
    per_thread = slope(access.offset, thread) if thread.variables else per_block
    if step <= 0 or per_thread is None or example(per_thread) != step:
        return None
    return (end - example(access.size) - first) // step + 1
