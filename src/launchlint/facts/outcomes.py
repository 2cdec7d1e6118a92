"""What the analysis of one entry point hands back."""

from typing import NamedTuple

from launchlint.facts.findings import Finding, LaunchReport, Problem
from launchlint.ir.source import Span


class EntryResult(NamedTuple):
    findings: tuple[Finding, ...] = ()
    launches: tuple[LaunchReport, ...] = ()  # one for each site that it reached
    missed: tuple[tuple[Span, str], ...] = ()  # sites it may reach in ways not analysed, and why
    problems: tuple[Problem, ...] = ()
    fallback: bool = False  # the entry has callers, but they did not get this far
    cut: tuple[tuple[Span, str], ...] = ()  # those of `missed` that a budget is to blame for
    work: int = 0  # what it cost, in the solver's units
