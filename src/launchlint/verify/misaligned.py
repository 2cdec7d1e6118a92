"""Shows a misaligned access by the device's own error for it."""

from __future__ import annotations

from itertools import product

from launchlint.facts.findings import Verification
from launchlint.verify.control import fills, sound_trial
from launchlint.verify.evidence import Bench, data_remark, first_confirmed, spoiled
from launchlint.verify.plan import Plan
from launchlint.verify.trial import Stop, Trial


def show_misaligned(plan: Plan, bench: Bench) -> Verification:
    if plan.scenario.api != "cuda":
        raise Stop("skipped", "nothing to run: OpenCL has no error for a misaligned access")
    # Only optimised code moves a struct's members at once, and only the other keeps every access.
    choices = product(fills(plan.scenario), (False, True))
    return first_confirmed(choices, lambda choice: _compare(_trial(plan, *choice), bench))


def _trial(plan: Plan, fill: int, optimised: bool) -> Trial:
    trial = sound_trial(plan, fill)
    if not optimised:
        return trial
    regions = (r._replace(place="native") if r.variable else r for r in trial.regions)
    return trial._replace(regions=tuple(regions), optimised=True)


def _compare(bad: Trial, bench: Bench) -> Verification:
    control = "control run with each address rounded down"
    outcome = bench.run(bad._replace(rounds_addresses=True))
    if outcome.result != "clean":
        return spoiled(bench, control, outcome)
    outcome = bench.run(bad)
    name = bench.device.name
    if outcome.result == "clean":
        return Verification("not-reproduced", f"ran clean on {name}")
    if outcome.result != "misaligned":
        return spoiled(bench, "run", outcome)
    build = ", once optimised" if bad.optimised else ""
    return Verification(
        "confirmed",
        f"faulted on {name} with a misaligned address{build}{data_remark(bad.fill)}; "
        f"the {control} was clean",
    )
