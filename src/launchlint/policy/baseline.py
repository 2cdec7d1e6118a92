"""The baseline: findings that a project has accepted for now."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from launchlint.config.errors import UsageError
from launchlint.facts.findings import SEVERITIES, Finding
from launchlint.report.identity import Identity, identify
from launchlint.source.files import Files
from launchlint.source.paths import relative

FORMAT = "launchlint-baseline"
VERSION = 1
Entries = Counter[tuple[Identity, str]]  # with the severity


class Baseline(NamedTuple):
    path: str  # absolute; the paths of the entries are relative to its folder
    entries: Entries

    def new_among(self, findings: tuple[Finding, ...], sources: Files) -> tuple[Finding, ...]:
        """Each entry excuses one finding, and only while that has not become more severe."""
        left = self.entries.copy()
        fresh = []
        for finding in findings:
            identity = identify(finding, sources, os.path.dirname(self.path))
            covering = SEVERITIES[SEVERITIES.index(finding.severity) :: -1]
            match = next((severity for severity in covering if left[identity, severity] > 0), None)
            if match is None:
                fresh.append(finding)
            else:
                left[identity, match] -= 1
        return tuple(fresh)

    def updated(
        self,
        findings: tuple[Finding, ...],
        sources: Files,
        was_checked: Callable[[str, str], bool],
    ) -> Baseline:
        """These findings, and the old entries whose file and rule the run did not check."""
        root = os.path.dirname(self.path)
        entries: Entries = Counter(
            (identify(finding, sources, root), finding.severity) for finding in findings
        )
        for (identity, severity), count in self.entries.items():
            file = os.path.normpath(os.path.join(root, identity.path))
            if os.path.exists(file) and not was_checked(file, identity.rule):
                entries[identity, severity] = max(entries[identity, severity], count)
        return Baseline(self.path, entries)

    def text(self) -> str:
        findings = [
            {**identity._asdict(), "severity": severity}
            for identity, severity in sorted(self.entries.elements())
        ]
        document = {"format": FORMAT, "version": VERSION, "findings": findings}
        return json.dumps(document, indent=2) + "\n"


def read_baseline(path: str, may_be_new: bool = False) -> Baseline:
    folder, file_name = os.path.split(path)
    path = os.path.join(os.path.realpath(folder), file_name)
    name = relative(path)
    if may_be_new and (not os.path.exists(path) or os.path.getsize(path) == 0):
        return Baseline(path, Counter())
    try:
        document = json.loads(Files().read(path))
    except FileNotFoundError:
        raise UsageError(f"{name}: no such baseline; make it with `--write-baseline`") from None
    except OSError as error:
        raise UsageError(f"{name}: cannot be read: {error.strerror}") from None
    except ValueError as error:
        raise UsageError(f"{name}: not a launchlint baseline: {error}") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise UsageError(f"{name}: not a launchlint baseline")
    if document.get("version") != VERSION:
        raise UsageError(
            f"{name}: the baseline has version {document.get('version')}, "
            f"and this launchlint reads version {VERSION}"
        )
    findings = document.get("findings")
    if not isinstance(findings, list):
        raise UsageError(f"{name}: the baseline has no list of findings")
    entries: Entries = Counter()
    for number, entry in enumerate(findings, 1):
        if not _is_entry(entry):
            raise UsageError(f"{name}: finding {number} of the baseline is malformed")
        entries[Identity(*(entry[field] for field in Identity._fields)), entry["severity"]] += 1
    return Baseline(path, entries)


def _is_entry(entry: object) -> bool:
    return (
        isinstance(entry, dict)
        and all(isinstance(entry.get(field), str) for field in Identity._fields)
        and entry.get("severity") in SEVERITIES
    )
