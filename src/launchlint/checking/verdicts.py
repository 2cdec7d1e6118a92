"""Joins the results of all entry points: one finding per root cause, one verdict per launch."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from launchlint.facts.findings import SEVERITIES, Finding, LaunchReport, Reason
from launchlint.facts.outcomes import EntryResult
from launchlint.ir.program import Site
from launchlint.ir.source import Span
from launchlint.queries.severity import Evidence, severity_of

MAX_REASONS = 4
MAX_KERNELS_NAMED = 3
MAX_OTHER_LAUNCHES = 3


def distinct(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """The most severe finding of each root cause. It makes the launches of all of them faulty."""
    causes: dict[object, Finding] = {}
    for found in sorted(findings, key=lambda found: SEVERITIES.index(found.severity)):
        # The same buffer under another caller's name shows at the same access.
        access = next((place.span for place in found.related if place.role == "access"), None)
        keys: list[object] = [
            (
                found.rule,
                found.span,
                found.kernel,
                access
                or (found.buffer if found.span.line in {site.line for site in found.sites} else ""),
            )
        ]
        if found.kernel and found.buffer:
            keys.append((found.rule, found.span.path, found.kernel, found.buffer))
        first = next((causes[key] for key in keys if key in causes), None)
        merged = found if first is None else _with_sites(first, found)
        for key, known in list(causes.items()) if first is not None and merged is not first else ():
            if known is first:
                causes[key] = merged
        causes.update(dict.fromkeys(keys, merged))
    unique = {id(found): found for found in causes.values()}.values()
    return tuple(sorted(unique, key=lambda found: (found.span, found.rule, found.message)))


def _with_sites(first: Finding, other: Finding) -> Finding:
    new = tuple(site for site in other.sites if site not in first.sites)
    if not new or (other.severity == "note") != (first.severity == "note"):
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
    kernels = list(dict.fromkeys(name for report in reports for name in report.kernel.split(" | ")))
    return LaunchReport(
        reports[0].span,
        " | ".join(kernels[:MAX_KERNELS_NAMED]),
        "safe" if all(report.verdict == "safe" for report in reports) else "unknown",
        tuple(reasons.values())[:MAX_REASONS],
        reports[0].shape,
        reports[0].requirements,
        any(report.analysed for report in reports),
        tuple(sorted({path for report in reports for path in report.files})),
        tuple(dict.fromkeys(fact for report in reports for fact in report.given)),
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
    findings = distinct(
        _from_fallback(found, missed) if result.fallback else found
        for result in results
        for found in result.findings
    )
    faults: dict[Span, list[Reason]] = {}
    for found in findings:
        for span in found.sites if found.severity != "note" else ():
            faults.setdefault(span, []).append(
                Reason(found.rule, found.message, found.help, found.span)
            )
    known = {site.span: site for site in sites}
    for span, reports in reached.items():
        known.setdefault(span, Site(span, reports[0].kernel))
    launches = (
        _verdict(known[span], reached.get(span, []), missed.get(span), faults.get(span))
        for span in sorted(known)
    )
    return findings, tuple(launches)


def _from_fallback(found: Finding, missed: dict[Span, str]) -> Finding:
    """A function was analysed without its visible callers, which may rule the fault out."""
    if found.severity == "error" and found.sites:
        return found
    unseen = any(site in missed for site in found.sites)
    evidence = Evidence.CALLERS_NOT_FOLLOWED if unseen else Evidence.CALLERS_MAY_PREVENT
    return found._replace(severity=severity_of([evidence], found.severity))


def _verdict(
    site: Site, reports: list[LaunchReport], missed: str | None, faults: list[Reason] | None
) -> LaunchReport:
    report = combine(reports) if reports else LaunchReport(site.span, site.kernel, "unknown")
    if faults:
        return report._replace(verdict="faulty", reasons=tuple(faults[:MAX_REASONS]))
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
    if not reasons:
        return report
    return report._replace(verdict="unknown", reasons=(*reasons, *report.reasons)[:MAX_REASONS])
