"""What stands in the way of a proof, for an access that is known to stay in its buffer."""

from __future__ import annotations

from launchlint.api import Analysis, Example, Spill, wording
from launchlint.facts.findings import Reason
from launchlint.facts.trace import Access, Launch

_REMEDY = "check that in the launcher, or state it with `// launchlint: assume`"


def obstacle_inside(
    analysis: Analysis, launch: Launch, access: Access, place: str
) -> Reason | None:
    """`place` names the access."""
    spill = analysis.spill(launch, access)
    if isinstance(spill, Spill):
        leaves = f"leaves `{spill.access.buffer.name}`{wording.with_inputs(spill.example)}"
        return Reason("unchecked-input", f"{place} {leaves}", _REMEDY)
    if spill is not None:
        return spill._replace(message=f"{place} was not proved: {spill.message}")
    outcome = analysis.alignment(launch, access)
    if isinstance(outcome, Example):
        return Reason("alignment", f"{place} is misaligned{wording.with_inputs(outcome)}", _REMEDY)
    if outcome is not None:
        return outcome._replace(message=f"{place} may be misaligned: {outcome.message}")
    return None
