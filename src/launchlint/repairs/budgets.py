"""What the search for repairs may spend. All amounts are counted work, in the solver's units."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping

from launchlint.facts.findings import EntryPoint
from launchlint.linking.questions import Project

BUDGET = 500_000  # for one finding: about two seconds
SEARCHES_OF_AN_ENTRY = 2  # what all findings of one entry point may spend, in budgets
LEAST_ALLOWANCE = 10  # of a project, in budgets
SHARE = 0.15  # of the work of its check, if that is more
_UNPAID_TRIALS = 2  # the program as it is, and the edit during which the budget runs out


def parsing_cost(project: Project, unit: str) -> int:
    """Of parsing and lowering it. Most of a header is only declared."""
    layout = project.layout
    lengths = {path: layout.inventory[path].length for path in layout.contents(unit)}
    return 12_000 + lengths.pop(unit, 0) * 3 // 2 + sum(lengths.values()) // 12


def trial_cost(project: Project, entry: EntryPoint) -> int:
    return parsing_cost(project, entry.unit) + entry.work


def granted(
    findings: Mapping[EntryPoint, int],
    homes: Mapping[EntryPoint, Project],
    checked: Mapping[Project, int],
    effort: int,
) -> set[EntryPoint]:
    """Of entry points with so many findings, the cheapest that their project can afford."""
    budget = BUDGET * effort
    costs = {entry: trial_cost(homes[entry], entry) for entry in findings}
    promised: Counter[Project] = Counter()
    chosen = set()
    for entry in sorted(findings, key=lambda entry: (costs[entry], entry)):
        project = homes[entry]
        allowance = max(LEAST_ALLOWANCE * budget, SHARE * effort * checked.get(project, 0))
        most = budget * min(findings[entry], SEARCHES_OF_AN_ENTRY) + _UNPAID_TRIALS * costs[entry]
        if costs[entry] < budget and promised[project] + most <= allowance:
            promised[project] += most
            chosen.add(entry)
    return chosen
