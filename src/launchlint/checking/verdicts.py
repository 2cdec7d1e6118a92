"""Joins the results of all entry points: one finding per root cause, one verdict per launch."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from functools import reduce

from launchlint.checking.notes import by_scope, with_other_places
from launchlint.checking.races import combined, doubted
from launchlint.facts.findings import RACE_RULES, SEVERITIES, Finding, LaunchReport, Races, Reason
from launchlint.facts.outcomes import EntryResult
from launchlint.ir.program import Site
from launchlint.ir.source import Span
from launchlint.queries.severity import Evidence, severity_of

MAX_KERNELS_NAMED = 3
MAX_OTHER_LAUNCHES = 3
_WITHIN_BUFFERS = ("grid-underrun", "stale-host-read")
_NAMELESS = re.compile(r"\?(?!.* : )")
_MEMORY_FAULT = Reason("faulty", "it has a fault, so its threads may touch any memory")


def distinct(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """The most severe finding of each occurrence: an access, under a launch, under its callers."""
    first: dict[object, Finding] = {}
    for found in sorted(findings, key=lambda found: SEVERITIES.index(found.severity)):
        way = (found.route, found.sites, found.accesses)
        first.setdefault((found.rule, found.span, found.kernel, found.buffer, way), found)
    return tuple(first.values())


def by_root_cause(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """The most severe finding of each root cause, standing for all of them."""
    groups: list[list[Finding]] = []
    causes: dict[object, list[Finding]] = {}
    places: dict[object, list[Finding]] = {}
    for found in sorted(distinct(findings), key=lambda found: found.repeats is not None):
        group = _repeated(found, places)
        if group is None:
            keys = _cause_keys(found)
            group = next((causes[key] for key in keys if key in causes), [])
            if not group or _is_note(group[0]) > _is_note(found):
                groups.append(group := [])
            causes.update(dict.fromkeys(keys, group))
            for buffer in (found.buffer, None):
                places.setdefault((found.rule, found.span, found.kernel, buffer), group)
        group.append(found)
    joined = map(_joined, by_scope(groups))
    return tuple(sorted(joined, key=lambda found: (found.span, found.rule, found.message)))


def without(finding: Finding, accepted: Callable[[Finding], bool]) -> Finding | None:
    """The finding for those of its occurrences that are not accepted, if there are any."""
    occurrences = finding.occurrences or (finding,)
    left = [each for each in occurrences if not accepted(each)]
    if len(left) == len(occurrences):
        return finding
    return _joined(distinct(left)) if left else None


def _is_note(found: Finding) -> bool:
    return found.severity == "note"


def _repeated(found: Finding, places: dict[object, list[Finding]]) -> list[Finding] | None:
    keys = ((found.rule, found.repeats, found.kernel, buffer) for buffer in (found.buffer, None))
    group = next((places[key] for key in keys if key in places), None)
    return None if group is None or _is_note(group[0]) > _is_note(found) else group


def _cause_keys(found: Finding) -> list[object]:
    # The same buffer under another caller's name shows at the same access.
    at_launch = found.span.line in {site.line for site in found.sites}
    which = found.accesses[:1] or (found.buffer if at_launch else "")
    keys: list[object] = [(found.rule, found.span, found.kernel, which)]
    if found.kernel and found.buffer:
        keys.append((found.rule, found.span.path, found.kernel, found.buffer))
        if not at_launch:  # kernels may share the helper that is at fault
            keys.append((found.rule, found.span, found.buffer))
    if found.cause:
        keys.append((found.rule, found.cause))
    return keys


def _joined(group: Sequence[Finding]) -> Finding:
    """The first, which makes the launches of all of them faulty. Notes give way to faults."""
    alike = tuple(found for found in group if _is_note(found) == _is_note(group[0]))
    joined = with_other_places(reduce(_with_sites, alike), alike)
    return joined._replace(occurrences=alike) if len(alike) > 1 else joined


def _with_sites(first: Finding, other: Finding) -> Finding:
    new = tuple(site for site in other.sites if site not in first.sites)
    if not new:
        return first
    launches = [place for place in other.related if place.role == "launch"]
    shown = launches if len(first.sites) <= MAX_OTHER_LAUNCHES else []
    return first._replace(
        sites=first.sites + new,
        related=(*first.related, *(p._replace(role="other") for p in shown)),
    )


def combine(reports: Sequence[LaunchReport]) -> LaunchReport:
    """One site, from each way of reaching it. It is safe only if they all are."""
    reasons = {reason.message: reason for report in reports for reason in report.reasons}
    unproved = [report for report in reports if report.verdict != "safe"]
    settled = bool(unproved) and all(report.settled for report in unproved)
    needy = unproved if settled else [report for report in reports if report.requirements][:1]
    kernels = list(dict.fromkeys(name for report in reports for name in report.kernel.split(" | ")))
    return LaunchReport(
        reports[0].span,
        " | ".join(kernels[:MAX_KERNELS_NAMED]),
        "safe" if all(report.verdict == "safe" for report in reports) else "unknown",
        tuple(reasons.values()),
        reports[0].shape,
        tuple(dict.fromkeys(need for report in needy for need in report.requirements)),
        any(report.analysed for report in reports),
        tuple(sorted({path for report in reports for path in report.files})),
        tuple(dict.fromkeys(fact for report in reports for fact in report.given)),
        races=combined([report.races for report in reports]),
        settled=settled,
        checks=tuple(dict.fromkeys(check for report in needy for check in report.checks)),
    )


def conclude(
    sites: Iterable[Site], results: Sequence[EntryResult]
) -> tuple[tuple[Finding, ...], tuple[LaunchReport, ...]]:
    reached: dict[Span, list[LaunchReport]] = {}
    missed: dict[Span, str] = {}
    for result in results:
        for span, why in result.missed:
            missed.setdefault(span, why)
    called = {
        report.span for result in results if not result.fallback for report in result.launches
    }
    for result in results:
        for report in result.launches:
            # A fallback for one launch also passes its neighbours, whose callers were all followed.
            if not result.fallback or report.span in missed or report.span not in called:
                reached.setdefault(report.span, []).append(report)
    known = {site.span: site for site in sites}
    # A call of a wrapper is taken to be live code if any of that wrapper's calls is.
    used = {known[span].wrapper for span in called if span in known} - {None}
    live = called | {span for span, site in known.items() if site.wrapper in used}
    findings = by_root_cause(
        _as_written(_from_fallback(found, missed, live) if result.fallback else found, known)
        for result in results
        for found in result.findings
    )
    preconditions: dict[Span, list[Finding]] = {}
    for result in results:
        for found in (f for f in result.findings if f.requires and f.rule not in RACE_RULES):
            for span in found.sites:
                if not result.fallback or span in missed or span not in called:
                    preconditions.setdefault(span, []).append(found)
    faults: dict[Span, list[Reason]] = {}
    for found in findings:
        for span in found.sites if found.severity != "note" else ():
            faults.setdefault(span, []).append(
                Reason(found.rule, found.message, found.help, found.span)
            )
    for span, reports in reached.items():
        known.setdefault(span, Site(span, reports[0].kernel))
    launches = (
        _verdict(site, reached.get(span, []), missed.get(span), faults.get(span))
        for span, site in sorted(known.items())
        # A wrapper is listed only for the ways to it that its calls do not stand for.
        if not site.wrapped
        or span in reached
        or span in missed
        or (site.lost and not site.inactive)
    )
    return findings, tuple(_requiring(x, preconditions.get(x.span, [])) for x in launches)


def _as_written(found: Finding, known: dict[Span, Site]) -> Finding:
    written = tuple((span in known and known[span].wrapper) or span for span in found.sites)
    return found if written == found.sites else found._replace(written=written)


def _requiring(report: LaunchReport, notes: Sequence[Finding]) -> LaunchReport:
    """A launch that has an unchecked precondition is not safe, and says what it needs."""
    needs = dict.fromkeys(part for found in notes for part in found.requires.split(" and "))
    if report.settled:  # its contract has names for what a note leaves as `?`
        needs = {need: None for need in needs if not _NAMELESS.search(need)}
    report = report._replace(requirements=tuple(needs | dict.fromkeys(report.requirements)))
    if notes and report.verdict == "safe":
        reason = Reason("unchecked-input", notes[0].message, notes[0].help, notes[0].span)
        return report._replace(verdict="unknown", reasons=(reason,))
    return report


def _from_fallback(found: Finding, missed: dict[Span, str], called: set[Span]) -> Finding:
    """A function was analysed without its visible callers, which may rule the fault out."""
    unseen = any(site in missed for site in found.sites)
    runs = unseen or not called.isdisjoint(found.sites)
    witness = found.witness
    if found.severity == "error" and runs and not (witness and witness.inputs):
        return found
    # A value that breaks a limit, and not the function's own sizes, is for its callers to avoid.
    # So is one that does not divide into whole blocks.
    theirs = witness is not None and (witness.element is None or found.reach == "short")
    their_choice = theirs and witness is not None and witness.inputs
    stands = unseen and (found.expected or not their_choice)
    evidence = Evidence.CALLERS_NOT_FOLLOWED if stands else Evidence.CALLERS_MAY_PREVENT
    return found._replace(severity=severity_of([evidence], found.severity))


def _verdict(
    site: Site, reports: list[LaunchReport], missed: str | None, faults: list[Reason] | None
) -> LaunchReport:
    report = combine(reports) if reports else LaunchReport(site.span, site.kernel, "unknown")
    report = report._replace(wrapper=site.wrapper)
    races = [fault for fault in faults or () if fault.kind in RACE_RULES]
    faults = [fault for fault in faults or () if fault.kind not in RACE_RULES]
    reasons = _unseen_ways(site, reports, missed)
    strays = any(fault.kind not in _WITHIN_BUFFERS for fault in faults)
    verdict = Races("racy", tuple(races)) if races else report.races
    report = report._replace(races=doubted(verdict, [*[_MEMORY_FAULT] * strays, *reasons]))
    if faults:
        return report._replace(verdict="faulty", reasons=tuple(faults), settled=False)
    if not reasons:
        return report
    return report._replace(verdict="unknown", reasons=(*reasons, *report.reasons), settled=False)


def _unseen_ways(site: Site, reports: list[LaunchReport], missed: str | None) -> list[Reason]:
    reasons = []
    if site.lost and not (site.inactive and reports):
        kind, remedy = (
            ("inactive", "")
            if site.inactive
            else ("parse-error", "give its headers with -I, or its macros with -D")
        )
        reasons.append(Reason(kind, site.lost, remedy))
    if missed is not None:
        reasons.append(Reason("not-followed", f"not every way to it was followed: {missed}"))
    if not reports and not reasons:
        reasons.append(Reason("unreached", "no path that was executed reaches it"))
    return reasons
