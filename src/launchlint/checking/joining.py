"""Joins one entry point's results in each variant of its program."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from launchlint.checking.races import doubted
from launchlint.checking.verdicts import combine, distinct
from launchlint.facts.findings import Finding, LaunchReport, Reason
from launchlint.facts.outcomes import EntryResult
from launchlint.ir.source import Span
from launchlint.queries.severity import Evidence, severity_of, weakest

_REMEDY = "pin the macro with -D, --arch or a compile database"


class Reading(NamedTuple):
    result: EntryResult
    name: str = ""  # "`CUDART_VERSION` is 13000"
    is_guess: bool = False
    given: tuple[str, ...] = ()


def joined(readings: Sequence[Reading], doubt: str, assumed: Sequence[str] = ()) -> EntryResult:
    """A launch is safe only if it is so in all of them. A guess supports no error.

    A contract takes in what is `assumed` of the build, which removes the `doubt`.
    """
    findings = [
        _qualified(f, each, readings, doubt) for each in readings for f in each.result.findings
    ]
    by_site: dict[Span, list[tuple[LaunchReport, Reading]]] = {}
    for reading in readings:
        for launch in reading.result.launches:
            by_site.setdefault(launch.span, []).append((launch, reading))
    results = [reading.result for reading in readings]
    return EntryResult(
        distinct(findings),
        tuple(_launch(reports, doubt, assumed) for reports in by_site.values()),
        tuple(dict.fromkeys(miss for result in results for miss in result.missed)),
        tuple(dict.fromkeys(problem for result in results for problem in result.problems)),
        results[0].fallback,
        tuple(dict.fromkeys(miss for result in results for miss in result.cut)),
    )


def _qualified(found: Finding, own: Reading, readings: Sequence[Reading], doubt: str) -> Finding:
    if doubt and found.severity == "error":
        found = found._replace(
            severity=severity_of([Evidence.GUESSED_BUILD]),
            message=f"{found.message}, as far as is known: {doubt}",
        )
    if not any(_contradicts(other.result, found) for other in readings):
        return found
    severity = severity_of([Evidence.GUESSED_BUILD] * own.is_guess, found.severity)
    # A device run would build the kernel in its own way, and so test another variant.
    scenario = None if own.is_guess else found.scenario
    message = f"{found.message}, when {own.name}"
    return found._replace(severity=severity, message=message, scenario=scenario)


def _contradicts(result: EntryResult, found: Finding) -> bool:
    """A variant that launches nothing, such as a build for the CPU, has no say."""
    if found.sites and not result.launches:
        return False
    return not any(
        (other.rule, other.span) == (found.rule, found.span)
        and weakest(other.severity, found.severity) == found.severity
        for other in result.findings
    )


def _launch(
    reports: list[tuple[LaunchReport, Reading]], doubt: str, assumed: Sequence[str]
) -> LaunchReport:
    def named(reason: Reason, reading: Reading) -> Reason:
        everywhere = all(reason in launch.reasons for launch, _ in reports)
        message = f"when {reading.name}: {reason.message}"
        return reason if everywhere else reason._replace(message=message)

    launch = combine(
        [
            each._replace(
                reasons=tuple(named(reason, reading) for reason in each.reasons),
                given=(*each.given, *reading.given),
            )
            for each, reading in reports
        ]
    )
    if not doubt:
        return launch
    why = Reason("configuration", doubt, _REMEDY)
    reasons = (*launch.reasons, why)
    settled = launch.settled and bool(assumed)
    return launch._replace(
        verdict="unknown",
        reasons=reasons,
        settled=settled,
        requirements=(*launch.requirements, *(assumed if settled else ())),
        races=doubted(launch.races, [why]),
    )
