"""Adds what a trusting run found. A guess supports a warning, and never an error or a proof."""

from __future__ import annotations

from launchlint.checking.verdicts import distinct
from launchlint.facts.findings import Finding, Related
from launchlint.facts.outcomes import EntryResult
from launchlint.ir.source import Span
from launchlint.queries.severity import Evidence, severity_of

Guesses = tuple[tuple[Span | None, str], ...]
MAX_GUESSES_SHOWN = 3


def with_guesses(plain: EntryResult, trusted: EntryResult, guesses: Guesses) -> EntryResult:
    """The verdicts stay those of the plain run, and so does each finding that it made."""
    own = plain.findings
    if any(place is None for place, _ in guesses):  # both runs rest on a variable's guessed type
        own = tuple(_resting_on(found, guesses) for found in own)
    known = {(found.rule, found.span) for found in plain.findings if found.severity != "note"}
    added = [
        _resting_on(found, guesses)
        for found in trusted.findings
        if (found.rule, found.span) not in known
    ]
    # What the code in sight does not keep is no contract for a caller.
    broken = {site for found in added if found.requires for site in found.sites}
    broken -= {report.span for report in trusted.launches if report.settled}
    launches = (r._replace(settled=False) if r.span in broken else r for r in plain.launches)
    return plain._replace(findings=distinct([*own, *added]), launches=tuple(launches))


def _resting_on(found: Finding, guesses: Guesses) -> Finding:
    """It names the guesses about its witness's inputs, then the last ones before its launch."""
    anchor = found.sites[0] if found.sites else found.span
    inputs = [f"`{name}`" for name, _ in found.witness.inputs] if found.witness else []

    def distance(guess: tuple[Span | None, str]) -> tuple[int, int]:
        place, text = guess
        if place is None:
            return (0 if text.startswith(tuple(inputs)) else 3), 0
        before = place.path == anchor.path and place.line <= anchor.line
        return (1 if before else 2), abs(anchor.line - place.line)

    shown = sorted(guesses, key=distance)[:MAX_GUESSES_SHOWN]
    return found._replace(
        severity=severity_of([Evidence.GUESSED_CODE], found.severity),
        related=(
            *found.related,
            *(Related(at or anchor, f"assumed: {text}") for at, text in shown),
        ),
    )
