"""The plugin API: all that a rule needs. docs/plugins.md shows how to use it."""

from __future__ import annotations

from launchlint.api import wording
from launchlint.api.analysis import Analysis, finding
from launchlint.api.overruns import overrun
from launchlint.api.rules import Rule, rule
from launchlint.facts.findings import Bar, Finding, Reason, Related, Severity, Witness
from launchlint.facts.profile import Profile
from launchlint.facts.scenario import Fault
from launchlint.facts.trace import (
    Access,
    Allocation,
    Argument,
    Endpoint,
    Guard,
    Launch,
    LayoutPair,
    Limit,
    NDRange,
    Pending,
    Reservation,
    Transfer,
    Wrap,
)
from launchlint.ir.source import Span
from launchlint.ir.types import Type
from launchlint.queries.contracts import Breach
from launchlint.queries.examples import Example, type_limits
from launchlint.queries.gaps import Gap, Unreached
from launchlint.queries.wraps import Overflow
from launchlint.solver.operators import div, mod
from launchlint.solver.printing import show
from launchlint.solver.rewriting import Substitution
from launchlint.solver.terms import FALSE, TRUE, Term, all_of, any_of, const

__all__ = [
    "FALSE",
    "TRUE",
    "Access",
    "Allocation",
    "Analysis",
    "Argument",
    "Bar",
    "Breach",
    "Endpoint",
    "Example",
    "Fault",
    "Finding",
    "Gap",
    "Guard",
    "Launch",
    "LayoutPair",
    "Limit",
    "NDRange",
    "Overflow",
    "Pending",
    "Profile",
    "Reason",
    "Related",
    "Reservation",
    "Rule",
    "Severity",
    "Span",
    "Substitution",
    "Term",
    "Transfer",
    "Type",
    "Unreached",
    "Witness",
    "Wrap",
    "all_of",
    "any_of",
    "const",
    "div",
    "finding",
    "mod",
    "overrun",
    "rule",
    "show",
    "type_limits",
    "wording",
]
