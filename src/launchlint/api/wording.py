"""Phrases that rules share, in each API's own words."""

from __future__ import annotations

from collections.abc import Iterable

from launchlint.facts.findings import Related, Witness
from launchlint.facts.trace import Access, Allocation, Launch
from launchlint.ir.types import Type
from launchlint.platforms import PLATFORMS
from launchlint.queries.examples import Example


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def thread_noun(launch: Launch) -> str:
    return PLATFORMS[launch.api].thread


def block_noun(launch: Launch) -> str:
    return PLATFORMS[launch.api].block


def shared_noun(launch: Launch) -> str:
    return PLATFORMS[launch.api].shared_memory


def name_of(buffer: Allocation, fallback: str = "") -> str:
    name = buffer.name or fallback
    return f"`{name}`" if name else "a buffer"


def with_inputs(example: Example) -> str:
    """ " when n = 5", or nothing if the fault needs no input."""
    listed = ", ".join(f"{name} = {value}" for name, value in example.named_inputs)
    return f" when {listed}" if listed else ""


def coordinates(values: Iterable[int]) -> str:
    return f"({','.join(map(str, values))})"


def dimensions(values: Iterable[int]) -> str:
    sizes = list(values)
    while len(sizes) > 1 and sizes[-1] == 1:
        sizes.pop()
    return "x".join(map(str, sizes))


def which_thread(launch: Launch, example: Example) -> str:
    thread, block = (list(map(example, ids)) for ids in (launch.thread_index, launch.block_index))
    if launch.ndrange is None:
        return f"thread {coordinates(thread)} of block {coordinates(block)}"
    axes = zip(block, launch.block, thread, launch.ndrange.offset, strict=True)
    ids = [group * example(size) + local + example(start) for group, size, local, start in axes]
    ids = ids[: min(max(example(launch.ndrange.work_dim), 1), 3)]
    return f"work-item {ids[0] if len(ids) == 1 else coordinates(ids)}"


def thread_witness(
    launch: Launch, example: Example, element: int | None = None, extent: int | None = None
) -> Witness:
    block, thread = (tuple(map(example, ids)) for ids in (launch.block_index, launch.thread_index))
    return Witness(example.named_inputs, block, thread, element, extent)


def launched_here(launch: Launch, example: Example) -> Related:
    grid, block = list(map(example, launch.grid)), list(map(example, launch.block))
    given = launch.ndrange
    if given is not None:
        local = "" if given.local_size is None else f" in groups of {dimensions(block)}"
        shape = f"{dimensions(map(example, given.global_size))} work-items{local}"
        return Related(launch.span, f"enqueued here: {shape}", "launch")
    blocks = grid[0] * grid[1] * grid[2]
    total = plural(blocks * example(launch.threads), "thread")
    shape = f"{dimensions(grid)} {'block' if blocks == 1 else 'blocks'} x {dimensions(block)}"
    return Related(launch.span, f"launched here: {shape} = {total}", "launch")


def amount(size: int, element: Type | None) -> str:
    """Counts elements where they divide evenly, and otherwise bytes."""
    if element is None or element.size <= 1 or size % element.size:
        return plural(size, "byte")
    return f"{plural(size // element.size, 'element')} of `{element.name}` ({size} bytes)"


def allocated_here(
    buffer: Allocation, size: int | None, element: Type | None = None
) -> Related | None:
    if buffer.span is None:
        return None
    verb = {"variable": "declared", "symbol": "declared", "dynamic": "sized"}.get(
        buffer.origin, "allocated"
    )
    verb = "taken from the caller" if buffer.origin == "caller" else verb
    detail = "" if size is None else f": {amount(size, element or buffer.element)}"
    return Related(buffer.span, f"{verb} here{detail}", "allocation")


def accessed_here(access: Access, who: str) -> Related:
    return Related(access.span, f"{who} {'writes' if access.write else 'reads'} it here", "access")


def never_runs(launch: Launch) -> str:
    """The end of a message about a launch that the API refuses."""
    result = PLATFORMS[launch.api].launch_result
    if result and launch.result_ignored:
        return f"; {result} is ignored, so the kernel silently never runs"
    return ", so the kernel never runs"
