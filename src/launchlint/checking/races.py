"""The second verdict of each launch: whether its threads are proved not to race."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from launchlint.facts.findings import Finding, LaunchReport, Races, Reason
from launchlint.ir.source import Span

if TYPE_CHECKING:
    from launchlint.api import Analysis

MAX_REASONS = 4
_NEVER_RUNS = ("zero-size", "never-runs", "undeclared")


def with_races(reports: Sequence[LaunchReport], analysis: Analysis) -> tuple[LaunchReport, ...]:
    doubts: dict[Span, list[Reason]] = {}
    for launch in analysis.launches:
        doubts.setdefault(launch.site, []).extend(analysis.hazards(launch).doubts)

    def verdict(report: LaunchReport) -> Races:
        unsound = [reason for reason in report.reasons if reason.kind in _NEVER_RUNS]
        found = Races("race-free") if report.span in doubts else Races()
        return doubted(found, (*doubts.get(report.span, ()), *unsound))

    return tuple(report._replace(races=verdict(report)) for report in reports)


def unexplained(races: Sequence[Finding], others: Sequence[Finding]) -> list[Finding]:
    """Indices that leave their buffer often collide too, and that is one cause."""
    faults = (f for f in others if f.severity != "note" and f.reach == "beyond")
    overrun = {(site, found.buffer) for found in faults for site in found.sites}
    return [race for race in races if overrun.isdisjoint((s, race.buffer) for s in race.sites)]


def doubted(races: Races, reasons: Iterable[Reason]) -> Races:
    """A race that was found stands, whatever else is not known."""
    every = {reason.message: reason for reason in (*races.reasons, *reasons)}
    if races.verdict == "racy" or not every:
        return races
    return Races("unknown", tuple(every.values())[:MAX_REASONS])


def combined(ways: Sequence[Races]) -> Races:
    """One site, from each way of reaching it."""
    racy = next((way for way in ways if way.verdict == "racy"), None)
    proved = all(way.verdict == "race-free" for way in ways)
    reasons = (reason for way in ways for reason in way.reasons)
    return racy or doubted(Races("race-free" if proved else "unknown"), reasons)
