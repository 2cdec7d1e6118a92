"""Turns an example into the concrete scenario that verification runs."""

from __future__ import annotations

from launchlint.facts.scenario import BufferImage, Fault, Scenario
from launchlint.facts.trace import Allocation, Launch, Transfer
from launchlint.queries.contracts import furthest
from launchlint.queries.examples import Example, Finder
from launchlint.solver.rewriting import Evaluation
from launchlint.solver.terms import INPUT_KINDS, Variable, in_order, variables_of

UNSEEN_BYTES = 1 << 20


def of_transfer(
    transfer: Transfer, fault: Fault, buffer: Allocation | None, extent: int | None
) -> Scenario | None:
    if buffer is None or extent is None or buffer.space not in ("device", "constant", "managed"):
        return None
    image = BufferImage(buffer.name, buffer.space, extent)
    return Scenario(transfer.api, fault._replace(buffer=0), (image,))


def _completed(finder: Finder, launch: Launch, example: Example) -> dict[Variable, int]:
    """Values for the inputs that the example did not need, such that the launch is reached."""
    held = [variable.equals(value) for variable, value in example.values.items()]
    mentioned = variables_of([*launch.guard, *launch.grid, *launch.block, launch.shared])
    mentioned |= variables_of(a.value for a in launch.arguments if a.value is not None)
    free = [v for v in in_order(mentioned) if v not in example.values and v.kind in INPUT_KINDS]
    for wishes in ([(v >= 1) & (v <= max(64, v.low)) for v in free], []):
        answer = finder.solver.solve([*launch.guard, *held, *wishes])
        if isinstance(answer, dict):
            return dict.fromkeys(free, 1) | answer | example.values
    return example.values


def of_launch(
    finder: Finder,
    launch: Launch,
    example: Example,
    fault: Fault,
    buffer: Allocation | None,
    extent: int | None,
) -> Scenario | None:
    if launch.snapshot is None or launch.kernel_span is None:
        return None
    values = _completed(finder, launch, example)
    evaluate = Evaluation(values)
    used = [
        a.buffer
        for a in launch.accesses
        if (a.buffer.space != "private" or a.buffer is buffer)
        and a.buffer.origin not in ("null", "unset")
    ]
    arguments, images = launch.snapshot.images(
        evaluate,
        used + ([buffer] if buffer in used or (fault.kind == "unwritten" and buffer) else []),
    )
    host = variables_of(launch.guard)
    held = [v.equals(n) for v, n in values.items() if v.kind in INPUT_KINDS or v in host]
    for region, image in images.items():
        ends = [
            (
                furthest(finder, conditions, -a.offset),
                furthest(finder, conditions, a.offset + a.size),
            )
            for a in launch.accesses
            if a.buffer is region
            for conditions in [[*held, *launch.running, *a.guard]]
            if finder.solver.satisfiable(conditions)
        ]
        lows, highs = ([end[side] for end in ends if end[side] is not None] for side in (0, 1))
        reach = (-max(lows), max(highs)) if ends and len(lows) == len(highs) == len(ends) else None  # type: ignore[type-var,operator]
        size = image.size
        if region is buffer and extent is not None:
            size = extent
        elif not size and region.origin in ("caller", "opaque"):
            size = reach[1] if reach else UNSEEN_BYTES  # type: ignore[assignment]
        images[region] = image._replace(size=size, reach=reach)  # type: ignore[arg-type]
    position = list(images).index(buffer) if buffer in images else None
    on_data = any(condition.mentions("data") for condition in example.question.kernel)
    scenario = Scenario(
        launch.api,
        fault._replace(buffer=position, loaded=example.loaded or on_data),
        tuple(images.values()),
        launch.display,
        launch.kernel_key,
        launch.kernel_span,
        launch.unit,
        arguments=arguments,
        grid=tuple(map(evaluate, launch.grid)),
        block=tuple(map(evaluate, launch.block)),
        shared_bytes=evaluate(launch.shared),
        shared_opt_in=0 if launch.shared_opt_in is None else evaluate(launch.shared_opt_in),
        max_threads=launch.max_threads,
        required_block=launch.required_block,
    )
    given = launch.ndrange
    if given is None:
        return scenario
    return scenario._replace(
        source=given.source,
        options=given.options,
        grid=tuple(map(evaluate, given.global_size)),
        block=tuple(map(evaluate, given.local_size or ())),
        global_offset=tuple(map(evaluate, given.offset)),
        work_dim=evaluate(given.work_dim),
    )
