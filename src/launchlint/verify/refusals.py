"""Shows that the API itself refuses a launch or a copy, and accepts the corrected one."""

from __future__ import annotations

from math import prod

from launchlint.facts.findings import Verification
from launchlint.facts.scenario import Scenario
from launchlint.verify.control import round_up, sound_trial
from launchlint.verify.evidence import Bench, spoiled
from launchlint.verify.plan import Plan
from launchlint.verify.trial import Copy, DeviceFacts, Launch, Stop, Trial

_AXES = 3


def show_rejected(plan: Plan, bench: Bench) -> Verification:
    scenario = plan.scenario
    trial = sound_trial(plan, 0)
    if scenario.api == "cuda" and any(a.given_size is not None for a in trial.arguments):
        raise Stop("skipped", "nothing to run: CUDA does not check the size of an untyped argument")
    return _compare(trial, _within_limits(trial, scenario, bench.device), "launch", bench)


def show_refused_copy(plan: Plan, bench: Bench) -> Verification:
    scenario, fault = plan.scenario, plan.scenario.fault
    offset = max(fault.offset, 0)
    control = Copy(offset + fault.size, offset, fault.size, fault.write)
    if fault.buffer is None:
        return _compare(control._replace(state="null"), control, "copy", bench)
    buffer = scenario.buffers[fault.buffer]
    if buffer.space in ("host", "private"):
        raise Stop("skipped", "nothing to run: the API cannot see the size of a host buffer")
    if buffer.freed and scenario.api == "opencl":
        raise Stop("skipped", "nothing to run: a released cl_mem is undefined on the host already")
    copy = Copy(
        buffer.size, fault.offset, fault.size, fault.write, "freed" if buffer.freed else "live"
    )
    return _compare(copy, control, "copy", bench)


def _compare(bad: Trial | Copy, control: Trial | Copy, what: str, bench: Bench) -> Verification:
    name = bench.device.name
    outcome = bench.run(bad)
    if outcome.result == "clean":
        return Verification("not-reproduced", f"{name} accepted the {what} and ran it clean")
    evidence = f"{name} refused the {what} with {outcome.error}"
    if outcome.error == "SIGFPE" and isinstance(bad, Trial) and 0 in bad.launch.block:
        # NVIDIA's OpenCL divides by the local size before it checks it.
        evidence = f"the driver of {name} crashed with SIGFPE on the local size of 0"
    elif outcome.result != "refused":
        return spoiled(bench, f"{what}, which was not refused,", outcome)
    corrected = bench.run(control)
    if corrected.result != "clean":
        return spoiled(bench, f"control run with the {what} corrected", corrected)
    return Verification(
        "confirmed", f"{evidence}; the control run with the {what} corrected was clean"
    )


def _within_limits(trial: Trial, scenario: Scenario, device: DeviceFacts) -> Trial:
    launch = trial.launch
    block = _legal_block(scenario, device)
    if scenario.api == "cuda":
        grid = tuple(max(1, min(pair)) for pair in zip(launch.grid, device.grid, strict=False))
        launch = launch._replace(grid=grid, block=block)
    else:
        launch = _legal_range(launch, block)
    arguments = tuple(argument._replace(given_size=None) for argument in trial.arguments)
    trial = trial._replace(launch=launch, arguments=arguments, witness_block=())
    return _with_legal_shared_memory(trial, device)


def _legal_block(scenario: Scenario, device: DeviceFacts) -> tuple[int, ...]:
    if scenario.required_block:
        return scenario.required_block
    block = [max(1, min(pair)) for pair in zip(scenario.block, device.block, strict=False)]
    while prod(block) > min(device.threads, scenario.max_threads or device.threads):
        block[block.index(max(block))] //= 2
    return tuple(block)


def _legal_range(launch: Launch, block: tuple[int, ...]) -> Launch:
    sizes = tuple(max(1, size) for size in launch.grid[:_AXES]) or (1,)
    axes = launch.work_dim if 1 <= launch.work_dim <= _AXES else len(sizes)
    axes = max([axes, *(axis + 1 for axis, size in enumerate(block) if size > 1)])
    sizes = (*sizes, 1, 1)[:axes]
    if block:
        block = (*block, 1, 1)[:axes]
        # Rounding down keeps the work-items inside the buffers that the larger launch had.
        sizes = tuple(
            size // local * local or round_up(size, local)
            for size, local in zip(sizes, block, strict=True)
        )
    return launch._replace(grid=sizes, block=block, work_dim=axes)


def _with_legal_shared_memory(trial: Trial, device: DeviceFacts) -> Trial:
    """Opt in to the shared memory asked for or, if the device has not that much, move it out."""
    launch = trial.launch
    shared = [r for r in trial.regions if r.variable in ("shared", "dynamic")]
    static = sum(region.size for region in shared if region.variable == "shared")
    dynamic = [region.size for region in shared if region.variable == "dynamic"]
    if static + max(sum(dynamic), launch.shared_bytes) <= device.shared and all(dynamic):
        return trial._replace(launch=launch._replace(shared_opt_in=launch.shared_bytes))
    regions = tuple(r._replace(place="device") if r in shared else r for r in trial.regions)
    return trial._replace(regions=regions, launch=launch._replace(shared_bytes=0, shared_opt_in=0))
