"""Tries to put a condition on the caller in the place of each obstacle to a launch's proof."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from launchlint.api import Analysis
from launchlint.facts.findings import Reason
from launchlint.facts.trace import Access, Caveat, Launch, Wrap
from launchlint.queries.examples import Finder
from launchlint.queries.needs.contract import Contract
from launchlint.queries.needs.origins import passed_on
from launchlint.queries.needs.wording import worded
from launchlint.solver.terms import variables_of

MAX_OBSTACLES = 400
_LAYOUT = ("unchecked-layout", "unchecked-device")
_SHOWN_TO_FAIL = ("unchecked-input", "private-array")


class Obstacle(NamedTuple):
    reason: Reason
    subject: Access | Caveat | Wrap | None = None  # None: nothing that a caller can see to


class Settlement(NamedTuple):
    complete: bool = False  # no obstacle is left; without requirements, that is a proof
    requirements: tuple[str, ...] = ()
    checks: tuple[str, ...] = ()


def may_settle(launch: Launch, obstacles: Sequence[Obstacle]) -> bool:
    """Without a caller, only the origins of an index may still give a proof."""
    if _has_caller(launch):
        return True
    known = set(passed_on(launch))

    def is_passed_on(subject: Access | Caveat | Wrap | None) -> bool:
        if subject is None or isinstance(subject, Caveat):
            return False
        term = subject.offset if isinstance(subject, Access) else subject.value
        return any(each in known or each.after in known for each in term.variables)

    return all(is_passed_on(subject) for _, subject in obstacles)


def _has_caller(launch: Launch) -> bool:
    terms = (t for a in launch.accesses for t in (a.offset, a.extent) if t is not None)
    return any(access.buffer.origin in ("caller", "opaque") for access in launch.accesses) or any(
        variable.kind == "caller" for variable in variables_of((*launch.running, *terms))
    )


def settle(
    analysis: Analysis,
    finder: Finder,
    launch: Launch,
    obstacles: Sequence[Obstacle],
    ways: Sequence[Launch],
) -> Settlement:
    """`finder` has a budget of its own, so that no verdict depends on this.

    `ways` are all launches at its site.
    """
    contract, complete, unbounded = Contract(finder, launch, ways), True, set()
    for position, (reason, subject) in enumerate(obstacles):
        if isinstance(subject, Access):
            tried = subject.buffer not in unbounded and position < MAX_OBSTACLES
            if not (tried and not finder.solver.exhausted and _keeps(contract, reason, subject)):
                unbounded.add(subject.buffer)
            complete = (
                complete
                and not unbounded
                and subject.buffer.origin != "opaque"
                and analysis.spill(launch, subject) is None
                and (analysis.alignment(launch, subject) is None or contract.aligns(subject))
            )
        elif isinstance(subject, Caveat):
            complete = complete and contract.prevents(subject.guard)
        else:
            complete = complete and subject is not None and contract.fits(subject)
    if not contract.is_possible():
        return Settlement()
    texts = list(worded(launch, contract, unbounded))
    always = {text.sentence for text in texts if text}
    needed = [text for text in texts if text and text.sentence.rpartition(", if ")[0] not in always]
    sentences = dict.fromkeys(text.sentence for text in needed)
    checks = dict.fromkeys(text.code for text in needed if text.code)
    return Settlement(complete and None not in texts, tuple(sentences), tuple(checks))


def _keeps(contract: Contract, reason: Reason, access: Access) -> bool:
    if any(variable.is_stride for variable in access.offset.variables) and reason.kind in _LAYOUT:
        return False
    inside = access.by_axes or reason.kind in _LAYOUT
    inside = inside or contract.keeps_inside(access, reason.kind in _SHOWN_TO_FAIL)
    return inside and contract.lays_out(access)
