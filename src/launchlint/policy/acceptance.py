"""What is left of a report after its baselines. Each judges by itself, so none adds to another."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from launchlint.checking.verdicts import without
from launchlint.facts.findings import Finding, LaunchReport
from launchlint.policy.baseline import Baseline
from launchlint.source.files import Files


def new_findings(
    findings: Sequence[Finding], baselines: Iterable[Baseline], sources: Files
) -> tuple[tuple[Finding, ...], int]:
    """What no baseline accepts, and how many findings were accepted in whole or in part."""
    accepted = {each for baseline in baselines for each in baseline.accepted(findings, sources)}
    left = [without(finding, accepted.__contains__) for finding in findings]
    changed = sum(after is not before for before, after in zip(findings, left, strict=True))
    return tuple(filter(None, left)), changed


def new_unknown(
    launches: Sequence[LaunchReport], baselines: Iterable[Baseline], sources: Files
) -> list[LaunchReport]:
    unknown = [launch for launch in launches if launch.verdict == "unknown"]
    listed = {launch for baseline in baselines for launch in baseline.listed(unknown, sources)}
    return [launch for launch in unknown if launch not in listed]
