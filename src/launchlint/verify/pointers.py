"""Shows that a kernel follows a host, freed or null pointer."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from launchlint.facts.findings import Verification
from launchlint.facts.scenario import Address, Datum, Scenario
from launchlint.verify.control import (
    POINTER_BYTES,
    add_spare,
    fills,
    is_pointer,
    point_at_spare,
    sound_trial,
)
from launchlint.verify.evidence import Bench, data_remark, first_confirmed, spoiled
from launchlint.verify.plan import Plan
from launchlint.verify.trial import Stop, Trial

_NULL_CANDIDATES = 6


def show_bad_pointer(plan: Plan, bench: Bench) -> Verification:
    scenario = plan.scenario
    target = scenario.fault.buffer
    if target is None:
        return first_confirmed(fills(scenario), lambda f: _null(plan, f, bench))
    buffer = scenario.buffers[target]
    if buffer.freed and scenario.api == "opencl":
        raise Stop("skipped", "nothing to run: a released cl_mem is undefined on the host already")
    show = _freed if buffer.freed else _host
    return first_confirmed(fills(scenario), lambda f: show(sound_trial(plan, f), target, bench))


def _host(control: Trial, target: int, bench: Bench) -> Verification:
    region, device = control.regions[target], bench.device
    cure = f"`{region.name}` in device memory"
    if not device.reads_host_memory:
        bad = control.with_region(target, region._replace(place="host"))
        return _compare(bad, control, f"the host address of `{region.name}`", cure, bench)
    # A real host address would just work here, but a dead one tells whether it is followed.
    bad = control.with_region(target, region._replace(place="nowhere"))
    probe = _compare(bad, control, f"an unmapped address for `{region.name}`", cure, bench)
    if probe.status != "confirmed":
        return probe
    return Verification(
        "inconclusive",
        f"the kernel does follow the pointer to `{region.name}`, but {device.name} can access "
        "pageable host memory, so a host address does not fault there",
    )


def _freed(control: Trial, target: int, bench: Bench) -> Verification:
    region = control.regions[target]
    bad = control.with_region(target, region._replace(place="nowhere"))
    return _compare(bad, control, f"`{region.name}` unmapped, as after a free", "it live", bench)


def _null(plan: Plan, fill: int, bench: Bench) -> Verification:
    bad = sound_trial(plan, fill)
    controls = list(islice(_without_nulls(bad, plan.scenario), _NULL_CANDIDATES)) or [bad]
    return first_confirmed(
        controls, lambda control: _compare(bad, control, "the null pointer", "a buffer", bench)
    )


def _without_nulls(trial: Trial, scenario: Scenario) -> Iterator[Trial]:
    """Trials in which what may be the null pointer points at a buffer.

    Inside a struct a null pointer looks like any zero of its width, so each is tried in turn.
    """
    cured = trial
    for position, argument in enumerate(trial.arguments):
        if is_pointer(argument) and all(map(_may_be_null, argument.data)):
            cured = point_at_spare(cured, scenario, position)
    if cured is not trial:
        yield cured
    cured, spare = add_spare(cured, scenario, "the null pointer's target")
    for position, argument in enumerate(cured.arguments):
        for data in _each_replaced(argument.data, spare):
            arguments = list(cured.arguments)
            arguments[position] = argument._replace(data=data)
            yield cured._replace(arguments=tuple(arguments))
    for index, region in enumerate(cured.regions):
        for data in _each_replaced(region.data, spare):
            yield cured.with_region(index, region._replace(data=data))


def _may_be_null(datum: Datum) -> bool:
    return datum.size == POINTER_BYTES and isinstance(datum.value, int) and datum.value == 0


def _each_replaced(data: tuple[Datum, ...], address: Address) -> Iterator[tuple[Datum, ...]]:
    """`data` with each possible null replaced, and with all of them, as in a pointer table."""
    nulls = [datum for datum in data if _may_be_null(datum)]
    if len(nulls) > 1:
        yield tuple(d._replace(value=address) if _may_be_null(d) else d for d in data)
    for null in nulls:
        yield tuple(d._replace(value=address) if d is null else d for d in data)


def _compare(bad: Trial, control: Trial, cause: str, cure: str, bench: Bench) -> Verification:
    outcome = bench.run(control)
    if outcome.result != "clean":
        return spoiled(bench, f"control run with {cure}", outcome)
    outcome = bench.run(bad)
    name = bench.device.name
    if outcome.result == "clean":
        return Verification("not-reproduced", f"ran clean on {name} with {cause}")
    if outcome.result not in ("fault", "refused"):
        return spoiled(bench, "run", outcome)
    what = "faulted" if outcome.result == "fault" else f"was refused ({outcome.error})"
    return Verification(
        "confirmed",
        f"{what} on {name} with {cause}{data_remark(bad.fill)}; "
        f"the control run with {cure} was clean",
    )
