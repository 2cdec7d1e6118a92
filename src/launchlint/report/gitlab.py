"""GitLab's Code Quality report."""

from __future__ import annotations

from launchlint.facts.findings import Report
from launchlint.report.escape import inert_json, printable
from launchlint.report.identity import fingerprints
from launchlint.source.files import Files
from launchlint.source.paths import relative

_SEVERITIES = {"error": "critical", "warning": "major", "note": "info"}


def gitlab_report(report: Report, sources: Files, root: str) -> str:
    prints = fingerprints(report.findings, sources, root)
    return inert_json(
        [
            {
                "description": printable("; ".join(filter(None, (finding.message, finding.label)))),
                "check_name": finding.rule,
                "fingerprint": fingerprint,
                "severity": _SEVERITIES[finding.severity],
                "location": {
                    "path": relative(finding.span.path, root),
                    "lines": {"begin": max(finding.span.line, 1)},
                },
            }
            for finding, fingerprint in zip(report.findings, prints, strict=True)
        ]
    )
