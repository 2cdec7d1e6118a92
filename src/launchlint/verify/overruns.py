"""Shows an access outside a buffer: by a guard page where there is one, else by a red zone."""

from __future__ import annotations

from launchlint.facts.findings import Verification
from launchlint.facts.scenario import Fault
from launchlint.verify.control import fills, round_up, sound_trial
from launchlint.verify.evidence import Bench, data_remark, first_confirmed, spoiled
from launchlint.verify.local_arrays import with_array_moved
from launchlint.verify.plan import Plan
from launchlint.verify.trial import Allotment, Range, Stop, Trial, TrialResult

_WIDEST_ACCESS = 16  # bytes, and so the most alignment that an instruction needs
_ZONE = 4096
# As floats these are NaN, which survives a product with zero, and an ordinary positive and
# negative number, one of which survives a minimum or a maximum.
_PAINTS = (0xFF, 0x4B, 0xC5)
_ORDINARY_DATA = 0x3F  # zero data can multiply a stray read away


def show_overrun(plan: Plan, bench: Bench) -> Verification:
    fault = plan.scenario.fault
    if fault.buffer is None:
        raise Stop("skipped", "nothing to run: the finding names no buffer")
    if plan.scenario.buffers[fault.buffer].space == "private":
        plan = with_array_moved(plan, fault.buffer)
    choices = fills(plan.scenario)
    method = _guarded
    if not bench.device.guard_pages:
        method = _red_zone
        choices += (_ORDINARY_DATA,)
    target = fault.buffer
    return first_confirmed(choices, lambda f: method(sound_trial(plan, f), target, fault, bench))


def _guarded(control: Trial, target: int, fault: Fault, bench: Bench) -> Verification:
    # The control goes first because a fault ends the process that has the device.
    outcome = bench.run(control)
    if outcome.result != "clean":
        return spoiled(bench, "control run with a larger buffer", outcome)
    region = control.regions[target]
    for guarded in _placements(region, fault):
        outcome = bench.run(control.with_region(target, guarded))
        if outcome.result != "misaligned":
            break
    if outcome.result == "fault":
        return Verification(
            "confirmed",
            f"faulted on {bench.device.name} with unmapped pages {_where(region, fault)}"
            f"{data_remark(control.fill)}; the control run with a larger buffer was clean",
        )
    if outcome.result != "clean":
        return spoiled(bench, "run", outcome)
    if 0 <= fault.offset < guarded.high and guarded.high > region.size:
        # Alignment kept the pages off the buffer's end, and the access may be in between.
        return _red_zone(control, target, fault, bench)
    return Verification(
        "not-reproduced",
        f"ran clean on {bench.device.name} with unmapped pages {_where(region, fault)}",
    )


def _placements(region: Allotment, fault: Fault) -> list[Allotment]:
    """The region against unmapped pages: as close as the access needs, then as wide loads allow."""
    unmapped = 2 * (region.high - region.low)
    if fault.offset < 0:
        return [region._replace(low=0, guard="low", unmapped=unmapped)]
    alignment = min(fault.size & -fault.size, _WIDEST_ACCESS) or 1
    while alignment < _WIDEST_ACCESS and round_up(region.size, 2 * alignment) <= fault.offset:
        alignment *= 2
    ends = sorted({round_up(region.size, alignment), round_up(region.size, _WIDEST_ACCESS)})
    return [region._replace(high=end, guard="high", unmapped=unmapped) for end in ends]


def _red_zone(control: Trial, target: int, fault: Fault, bench: Bench) -> Verification:
    region = control.regions[target]
    wide = region._replace(low=region.low - _ZONE, high=region.high + _ZONE)
    zone, beyond = (wide.low, 0), (wide.low, region.low)
    if fault.offset >= 0:
        zone, beyond = (region.size, wide.high), (region.high, wide.high)
    trial = control.with_region(target, wide)

    runs = _painted_runs(trial, target, zone, bench)
    if runs[-1].result != "clean":
        return spoiled(bench, "run", runs[-1])
    name, where = bench.device.name, _where(region, fault)
    seen = _trespass(runs, where)
    if seen is None:
        return Verification(
            "not-reproduced",
            f"on {name} the red zone {where} stayed intact and its contents changed no result",
        )
    # The control moves the zone to the end of the larger buffer.
    controls = _painted_runs(trial, target, beyond, bench)
    if controls[-1].result != "clean":
        return spoiled(bench, "control run with a larger buffer", controls[-1])
    if any(run.first_change is not None for run in controls):
        return Verification(
            "inconclusive", f"on {name} the control run also wrote outside its larger buffer"
        )
    if runs[-1].first_change is None and _trespass(controls, where) is not None:
        return Verification("inconclusive", f"on {name} the results also vary in the control runs")
    return Verification(
        "confirmed",
        f"{seen} on {name}{data_remark(control.fill)}; "
        "the control run with a larger buffer was clean",
    )


def _painted_runs(trial: Trial, target: int, zone: Range, bench: Bench) -> list[TrialResult]:
    """One run for each paint, stopping at an error or a broken canary."""
    runs = []
    for paint in _PAINTS:
        painted = trial.regions[target]._replace(watch=zone, paint=paint)
        runs.append(bench.run(trial.with_region(target, painted)))
        if runs[-1].result != "clean" or runs[-1].first_change is not None:
            break
    return runs


def _trespass(runs: list[TrialResult], where: str) -> str | None:
    if runs[-1].first_change is not None:
        return f"overwrote the canary {where} (byte {runs[-1].first_change})"
    if len({run.digest for run in runs}) > 1:
        return f"the results changed with the contents of the red zone {where}"
    return None


def _where(region: Allotment, fault: Fault) -> str:
    return f"{'before' if fault.offset < 0 else 'after'} `{region.name}`"
