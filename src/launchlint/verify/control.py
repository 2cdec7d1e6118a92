"""Turns a scenario into the trial in which nothing is wrong with its memory."""

from __future__ import annotations

from math import prod

from launchlint.facts.scenario import Address, ArgumentImage, BufferImage, Datum, Scenario
from launchlint.verify.plan import Plan
from launchlint.verify.trial import Allotment, Launch, Range, Trial, Variable

POINTER_BYTES = 8
_MARGIN = 256
_BYTES_PER_THREAD = 64
_GENEROUS_TOTAL = 256 << 20  # shared among the buffers whose reach is not known


def round_up(value: int, multiple: int) -> int:
    return -(-value // multiple) * multiple


def fills(scenario: Scenario) -> tuple[int, ...]:
    """Bytes to make unknown data of, likeliest first.

    Zero keeps loaded indices in range. All ones is the largest value under any mask, 0x7F is
    large and positive as an integer and as a float, and 1 is true.
    """
    return (0xFF, 0x7F, 0x01, 0x00) if scenario.fault.loaded else (0x00, 0x01)


def is_pointer(argument: ArgumentImage) -> bool:
    last = argument.type_name.rpartition(">")[2]
    return argument.size == POINTER_BYTES and "*" in last


def sound_trial(plan: Plan, fill: int) -> Trial:
    """Every buffer is live, on the device, and as large as the launch needs it to be."""
    scenario = plan.scenario
    witness = plan.finding.witness
    launch = Launch(
        scenario.grid,
        scenario.block,
        scenario.global_offset,
        scenario.work_dim,
        scenario.shared_bytes,
        scenario.shared_opt_in,
    )
    regions = tuple(_region(scenario, index) for index in range(len(scenario.buffers)))
    # Where the runtime chooses the local size, only the first group is sure to exist.
    block = witness.block if witness and witness.block and scenario.block else ()
    trial = Trial(
        plan.source, scenario.kernel, plan.options, launch, scenario.arguments, regions, fill, block
    )
    for position, argument in enumerate(scenario.arguments):
        if is_pointer(argument) and not argument.data:
            trial = point_at_spare(trial, scenario, position)
    return trial


def add_spare(trial: Trial, scenario: Scenario, name: str) -> tuple[Trial, Address]:
    """Add a buffer for a pointer that the scenario leaves without one."""
    spare = Allotment(name, 0, *_generous(scenario, 0))
    return trial._replace(regions=(*trial.regions, spare)), Address(len(trial.regions), 0)


def point_at_spare(trial: Trial, scenario: Scenario, position: int) -> Trial:
    arguments = list(trial.arguments)
    trial, address = add_spare(trial, scenario, arguments[position].name)
    arguments[position] = arguments[position]._replace(data=(Datum(0, POINTER_BYTES, address),))
    return trial._replace(arguments=tuple(arguments))


def _region(scenario: Scenario, index: int) -> Allotment:
    buffer, fault = scenario.buffers[index], scenario.fault
    low, high = buffer.reach or _generous(scenario, buffer.size)
    overrun = buffer.reach is not None and (low < 0 or high > buffer.size)
    if index == fault.buffer and fault.kind in ("overrun", "bad-pointer"):
        # Other threads than the witness's may go further still.
        stretch = 1 if buffer.reach else 2
        low = min(low, fault.offset * stretch)
        high = max(high, (fault.offset + fault.size) * stretch)
        overrun = True
    variable = _variable(buffer)
    native = variable in ("shared", "dynamic") and not overrun
    return Allotment(
        buffer.name,
        buffer.size,
        -round_up(-min(low, 0), _MARGIN),
        round_up(max(high, buffer.size), _MARGIN) + _MARGIN,
        buffer.data,
        "native" if native else "device",
        variable,
        buffer.symbol,
    )


def _variable(buffer: BufferImage) -> Variable:
    if buffer.dynamic:
        return "dynamic"
    if buffer.symbol:
        return "shared" if buffer.space == "shared" else "global"
    return ""


def _generous(scenario: Scenario, size: int) -> Range:
    threads = prod(scenario.grid) * (prod(scenario.block) if scenario.api == "cuda" else 1)
    unknown = sum(buffer.reach is None for buffer in scenario.buffers)
    room = max(4 * size, _BYTES_PER_THREAD * threads, 1 << 20)
    room = min(room, _GENEROUS_TOTAL // max(unknown, 1))
    return -(room // 4), size + room
