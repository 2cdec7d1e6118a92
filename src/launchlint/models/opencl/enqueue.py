"""`clEnqueueNDRangeKernel` and `clEnqueueTask`."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

from launchlint.engine import kernels, variables
from launchlint.engine.model import CallSite, Model
from launchlint.engine.values import (
    NO_MARKS,
    NULL_REGION,
    Int,
    Marks,
    Pointer,
    Region,
    joined,
    marks_of,
    number,
)
from launchlint.facts.findings import Reason
from launchlint.facts.trace import NDRange, Triple
from launchlint.ir.types import SIZE
from launchlint.models.buffers import Shape, side, transfer
from launchlint.models.opencl import arguments as opencl_arguments
from launchlint.models.opencl import buffers as opencl_buffers
from launchlint.models.opencl import validity
from launchlint.models.opencl.device import WorkItems
from launchlint.models.opencl.handles import kernel_of
from launchlint.models.opencl.programs import KernelObject
from launchlint.models.opencl.queues import finish_command, queue_of
from launchlint.solver.operators import ceil_div, div, ite, mod
from launchlint.solver.terms import ONE, TRUE, ZERO, Term, Variable, all_of, const

ONES: Triple = (ONE, ONE, ONE)
ORIGIN: Triple = (ZERO, ZERO, ZERO)
LARGEST_CHOSEN_GROUP = 8192  # what CPU runtimes go up to


class Groups(NamedTuple):
    """A range, as the engine runs it."""

    counts: Triple
    sizes: Triple
    total: Triple | None
    accepted: Term
    items: WorkItems


class _ChosenSizes(dict[tuple[int, Term, bool | None], Term]):
    """The runtime's local sizes, by axis, global size and whether groups are uniform."""


def _triple(terms: list[Term]) -> Triple:
    return terms[0], terms[1], terms[2]


def _sizes(call: CallSite, position: int, array: Pointer, unused: Term) -> tuple[Triple, Marks]:
    """The first `work_dim` entries of an array."""
    rank = call.term(2)
    if (rank.constant or 0) > 3:
        rank = ONE  # the call is refused, and reads nothing
    extent = call.memory.extent_of(array.region)
    if extent is not None and (array.offset + rank * SIZE.size > extent) is TRUE:
        transfer(call, None, side(call, position), Shape(Int(rank * SIZE.size)), api="opencl")
    sizes, marks = [], NO_MARKS
    for axis in range(3):
        if call.path.bounds.decide(rank > axis) is False:
            sizes.append(unused)
            continue
        value = call.memory.peek(array._replace(offset=array.offset + SIZE.size * axis), SIZE)
        marks = joined(marks, marks_of(value))
        sizes.append(call.path.bounds.simplify(ite(rank > axis, number(value), unused)))
    return _triple(sizes), marks


def _enqueue(call: CallSite) -> None:
    arms = [
        (first & second & third, partial(_enqueue_range, call, offset, total, local))
        for first, offset in call.memory.live_targets(call.arguments[3])
        for second, total in call.memory.live_targets(call.arguments[4])
        for third, local in call.memory.live_targets(call.arguments[5])
    ]
    call.path.each(arms)
    finish_command(call, 6)


def _enqueue_range(call: CallSite, offset: Pointer, total: Pointer, local: Pointer) -> None:
    global_size, marks = (ORIGIN, NO_MARKS)
    if total.region is not NULL_REGION:
        global_size, marks = _sizes(call, 4, total, ONE)
    local_size = None
    if local.region is not NULL_REGION:
        local_size, local_marks = _sizes(call, 5, local, ONE)
        marks = joined(marks, local_marks)
    start = ORIGIN if offset.region is NULL_REGION else _sizes(call, 3, offset, ZERO)[0]
    _launch_each(call, NDRange(call.term(2), global_size, local_size, start), marks)


def _enqueue_task(call: CallSite) -> None:
    _launch_each(call, NDRange(ONE, ONES, ONES, ORIGIN), NO_MARKS)
    finish_command(call, 2)


def _launch_each(call: CallSite, given: NDRange, marks: Marks) -> None:
    for size in given.global_size:
        variables.mark_sizes(size)
    options = call.memory.live_targets(call.arguments[1])
    call.path.each([(when, partial(_launch, call, p.region, given, marks)) for when, p in options])


def _kernel_object(call: CallSite, region: Region) -> KernelObject:
    if (kernel := kernel_of(call, region)) is not None:
        return kernel
    name = call.written(1) or region.name or "kernel"
    missing = f"the `clCreateKernel` that made `{region.name or name}` was not found"
    return KernelObject(name, None, missing=missing)


def _launch(call: CallSite, region: Region, given: NDRange, marks: Marks) -> None:
    kernel = _kernel_object(call, region)
    if kernel.function is None:
        bound = opencl_arguments.without_signature(call, region)
    else:
        bound = opencl_arguments.bind(call, region, kernel.function)
    start(call, region, kernel, bound, given, marks, checked=not call.result_ignored())


def start(
    call: CallSite,
    region: Region,
    kernel: KernelObject,
    bound: opencl_arguments.Bound,
    given: NDRange,
    marks: Marks,
    checked: bool,
) -> None:
    function = kernel.function
    doubts: tuple[Reason, ...] = ()
    extra: dict[str, object] = {}
    if function is None:
        remedy = "check the folder that builds the program and holds its source too"
        doubts, extra["arguments"] = (Reason("no-kernel", kernel.missing, remedy),), bound.given
    given = given._replace(
        uniform=kernel.uniform, source=kernel.source, options=kernel.options, layouts=bound.layouts
    )
    groups = _groups(call, given, function.required_block if function is not None else ())
    extra |= {"ndrange": given, "surplus": bound.surplus, "guessed": kernel.guessed}
    extra["result_ignored"] = not checked
    request = kernels.Request(
        "opencl",
        call.site,
        call.span,
        function,
        kernel.name,
        groups.counts,
        groups.sizes,
        bound.local_bytes,
        bound.values,
        marks,
        groups.accepted & bound.accepted,
        groups.total,
        doubts,
        bound.given,
        groups.items,
        extra,
        partial(validity.caveats, call, region),
    )
    opencl_buffers.before_launch(call, bound.values)
    opencl_buffers.after_launch(call, call.launch(request), bound.values, queue_of(call))


def _groups(call: CallSite, given: NDRange, required: tuple[int, ...]) -> Groups:
    total, local = given.global_size, given.local_size
    accepted = (given.work_dim >= 1) & (given.work_dim <= 3)
    if local is None and required:
        local = _triple([const(size) for size in required])
    if local is None:
        # Groups of one give every global id. The runtime's own choice shows only if asked for.
        chosen = _triple([_chosen_size(call, given, axis) for axis in range(3)])
        items = WorkItems(given.work_dim, total, chosen, given.offset, bool(given.uniform), True)
        return Groups(total, ONES, None, accepted, items)
    axes = list(zip(total, local, strict=True))
    accepted &= all_of(size.equals(wanted) for size, wanted in zip(local, required, strict=False))
    divides = all_of(mod(count, size).equals(0) for count, size in axes)
    uniform = bool(given.uniform) or call.path.bounds.decide(divides) is True
    items = WorkItems(given.work_dim, total, local, given.offset, uniform)
    if not uniform:
        return Groups(_triple([ceil_div(*axis) for axis in axes]), local, total, accepted, items)
    # With a variable local size, the solver would have to multiply to see the last id.
    stated = total if any(size.parts for size in local) else None
    return Groups(_triple([div(*axis) for axis in axes]), local, stated, accepted & divides, items)


def _chosen_size(call: CallSite, given: NDRange, axis: int) -> Term:
    total = given.global_size[axis]
    if total.high <= 1:
        return ONE
    key = (axis, total, given.uniform)
    chosen = call.kept(_ChosenSizes)
    if key not in chosen:
        size = Variable("the local size", "opaque", 1, min(total.high, LARGEST_CHOSEN_GROUP))
        size.axiom = mod(total, size).equals(0) if given.uniform else TRUE
        chosen[key] = size
    return chosen[key]


MODELS: dict[str, Model] = {"clEnqueueNDRangeKernel": _enqueue, "clEnqueueTask": _enqueue_task}
