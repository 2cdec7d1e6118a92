"""Shows that no thread writes part of a buffer: poison put there survives the launch."""

from __future__ import annotations

from launchlint.facts.findings import Verification
from launchlint.verify.control import sound_trial
from launchlint.verify.evidence import Bench, spoiled
from launchlint.verify.plan import Plan
from launchlint.verify.trial import Stop, Trial, TrialResult

_POISONS = (0x4B, 0xC5)  # a kernel could write one of them by chance, but not both
# An update such as `y[i] += x[i]` leaves poison as it is unless the data is comparably large.
_FILLS = (0x00, 0x4A, 0x01)


def show_unwritten(plan: Plan, bench: Bench) -> Verification:
    fault = plan.scenario.fault
    if fault.buffer is None or fault.size <= 0:
        raise Stop("skipped", "nothing to run: the finding names no bytes")
    name = plan.scenario.buffers[fault.buffer].name
    where = f"bytes {fault.offset} to {fault.offset + fault.size - 1} of `{name}`"
    device = bench.device.name
    control = None
    failures = []
    for fill in _FILLS:
        trials = [_poisoned(plan, fault.buffer, fill, poison) for poison in _POISONS]
        runs = [bench.run(trial) for trial in trials]
        failure = next((run for run in runs if run.result != "clean"), None)
        if failure is not None:
            failures.append(failure)
        elif any(run.first_change is not None for run in runs):
            return Verification("not-reproduced", f"on {device} the kernel wrote to {where}")
        else:
            control = control or _control(trials[0], runs, bench)
    if control is not None:
        return Verification(
            "confirmed", f"two different poisons survived in {where} on {device}; {control}"
        )
    if failures:
        return spoiled(bench, "run", failures[0])
    return Verification(
        "inconclusive",
        f"poison survived in {where} on {device}, but no write to that buffer was seen at all",
    )


def _poisoned(plan: Plan, target: int, fill: int, poison: int) -> Trial:
    fault = plan.scenario.fault
    trial = sound_trial(plan, fill)
    region = trial.regions[target]
    end = fault.offset + fault.size
    region = region._replace(
        low=min(region.low, fault.offset),
        high=max(region.high, end),
        fill=poison,
        watch=(fault.offset, end),
        paint=poison,
    )
    return trial.with_region(target, region)


def _control(trial: Trial, runs: list[TrialResult], bench: Bench) -> str | None:
    """How it was seen that this kernel's writes do show in the poison."""
    if any(run.changed_elsewhere for run in runs):
        return "the same runs overwrote the poison in other parts of it"
    launch = trial.launch
    # A grid that was floored to nothing useful writes nowhere; a larger one should.
    larger = launch._replace(grid=tuple(2 * count for count in launch.grid))
    run = bench.run(trial._replace(launch=larger))
    if run.result == "clean" and run.first_change is not None:
        return "the control run with a larger grid overwrote it"
    return None
