"""The baseline: the faults and the unknown launches that a project has accepted for now."""

from __future__ import annotations

import json
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from launchlint.config.errors import UsageError
from launchlint.facts.findings import SEVERITIES, Finding, LaunchReport, Report, Severity
from launchlint.report.identity import Identity, code_at, identify
from launchlint.source.files import Files
from launchlint.source.paths import relative

FORMAT = "launchlint-baseline"
VERSIONS = (1, 2)
_LINE_NUMBER = re.compile(r"^line \d+$")  # the "buffer" of a wrap, which feeds many


class Step(NamedTuple):
    path: str
    code: str


class Entry(NamedTuple):
    identity: Identity
    severity: Severity
    # The calls, launch and access that lead to one fault. None, as in version 1: every way there.
    via: tuple[Step, ...] | None = None


class Unknown(NamedTuple):
    path: str
    kernel: str
    code: str


class Baseline(NamedTuple):
    path: str  # absolute; the paths of the entries are relative to its folder
    entries: Counter[Entry]
    unknown: Counter[Unknown]

    def accepted(self, findings: Sequence[Finding], sources: Files) -> set[Finding]:
        """The occurrences that it lists. An entry excuses one, unless that became more severe."""
        left: dict[Identity, list[Entry]] = {}
        for entry in sorted(self.entries.elements(), key=lambda e: -SEVERITIES.index(e.severity)):
            left.setdefault(entry.identity, []).append(entry)

        def take(wanted: Entry, fits: Callable[[Any, Any], bool]) -> bool:
            listed = left.get(wanted.identity, [])
            for entry in listed:
                covers = SEVERITIES.index(entry.severity) <= SEVERITIES.index(wanted.severity)
                if covers and fits(entry.via, wanted.via):
                    listed.remove(entry)
                    return True
            return False

        accepted: set[Finding] = set()
        for finding in findings:
            whole = Entry(identify(finding, sources, self._root), finding.severity)
            if take(whole, _same_way):
                accepted.update(finding.occurrences or (finding,))
        for fits in (_same_way, _lost_its_callers):
            for each in _occurrences(findings):
                if each not in accepted and take(self._entry(each, sources), fits):
                    accepted.add(each)
        return accepted

    def listed(self, launches: Iterable[LaunchReport], sources: Files) -> set[LaunchReport]:
        """The unknown launches that it lists. An entry excuses one."""
        left = self.unknown.copy()
        listed = set()
        for launch in launches:
            wanted = self._unknown(launch, sources)
            if entry := next((e for e in left if left[e] and _same_launch(e, wanted)), None):
                left[entry] -= 1
                listed.add(launch)
            elif launch.wrapper is not None:  # an older file lists the wrapper for all its calls
                inner = self._unknown(launch._replace(span=launch.wrapper), sources)
                listed.update([launch] * any(_same_launch(e, inner) for e in self.unknown))
        return listed

    def updated(
        self, report: Report, sources: Files, was_checked: Callable[[str, str | None], bool]
    ) -> Baseline:
        """What the report has, and the old entries that the run did not check.

        `was_checked` is given a file and a rule, or None for the file's launches.
        """
        troubled = {problem.path for problem in report.problems}
        entries = Counter(self._entry(each, sources) for each in _occurrences(report.findings))
        for entry, count in self.entries.items():
            paths = (entry.identity.path, *(step.path for step in entry.via or ()))
            files = [self._file(path) for path in paths]
            checked = was_checked(files[0], entry.identity.rule) and troubled.isdisjoint(files)
            if not checked and all(map(sources.exists, files)):
                entries[entry] = max(entries[entry], count)
        unknown = Counter(
            self._unknown(launch, sources)
            for launch in report.launches
            if launch.verdict == "unknown"
        )
        for launch, count in self.unknown.items():
            file = self._file(launch.path)
            if sources.exists(file) and not was_checked(file, None):
                unknown[launch] = max(unknown[launch], count)
        return Baseline(self.path, entries, unknown)

    def text(self) -> str:
        """In version 1, if that can say it all."""
        findings = []
        for identity, severity, via in sorted(self.entries.elements(), key=_in_order):
            way = {} if via is None else {"via": [step._asdict() for step in via]}
            findings.append({**identity._asdict(), "severity": severity, **way})
        document = {"format": FORMAT, "version": 1, "findings": findings}
        if self.unknown or any(entry.via is not None for entry in self.entries):
            unknown = [launch._asdict() for launch in sorted(self.unknown.elements())]
            document |= {"version": 2, "unknown": unknown}
        return json.dumps(document, indent=2) + "\n"

    @property
    def _root(self) -> str:
        return os.path.dirname(self.path)

    def _file(self, path: str) -> str:
        return os.path.normpath(os.path.join(self._root, path))

    def _entry(self, occurrence: Finding, sources: Files) -> Entry:
        identity = identify(occurrence, sources, self._root)
        places = (
            *occurrence.route,
            *(occurrence.written or occurrence.sites),
            *occurrence.accesses,
        )
        lines = {(span.path, span.line): span for span in places}
        lines.pop((occurrence.span.path, occurrence.span.line), None)
        return Entry(
            identity._replace(buffer=_LINE_NUMBER.sub("", identity.buffer)),
            occurrence.severity,
            tuple(Step(relative(s.path, self._root), code_at(s, sources)) for s in lines.values()),
        )

    def _unknown(self, launch: LaunchReport, sources: Files) -> Unknown:
        path = relative(launch.span.path, self._root)
        return Unknown(path, launch.kernel, code_at(launch.span, sources))


def _occurrences(findings: Iterable[Finding]) -> list[Finding]:
    return [each for finding in findings for each in finding.occurrences or (finding,)]


def _in_order(entry: Entry) -> Entry:
    return entry._replace(via=entry.via or ())


def _same_way(listed: tuple[Step, ...] | None, found: tuple[Step, ...] | None) -> bool:
    return listed == found


def _lost_its_callers(listed: tuple[Step, ...] | None, found: tuple[Step, ...]) -> bool:
    """A fault that is left when its outer callers have gone is not a new one."""
    return listed is not None and listed[len(listed) - len(found) :] == found


def _same_launch(listed: Unknown, found: Unknown) -> bool:
    """A launch in a wrapper has whichever kernels the callers that were checked give it."""

    def kernels(launch: Unknown) -> set[str]:
        return {name.partition("<")[0] for name in launch.kernel.split(" | ")}

    same_line = (listed.path, listed.code) == (found.path, found.code)
    return same_line and not kernels(listed).isdisjoint(kernels(found))


def read_baseline(path: str, may_be_new: bool = False) -> Baseline:
    folder, file_name = os.path.split(path)
    path = os.path.join(os.path.realpath(folder), file_name)
    name = relative(path)
    if may_be_new and (not os.path.exists(path) or os.path.getsize(path) == 0):
        return Baseline(path, Counter(), Counter())
    try:
        document = json.loads(Files().read(path))
    except FileNotFoundError:
        raise UsageError(f"{name}: no such baseline; make it with `--write-baseline`") from None
    except OSError as error:
        raise UsageError(f"{name}: cannot be read: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{name}: not a launchlint baseline: {error}") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise UsageError(f"{name}: not a launchlint baseline")
    if document.get("version") not in VERSIONS:
        raise UsageError(
            f"{name}: the baseline has version {document.get('version')}, "
            f"and this launchlint reads versions {' and '.join(map(str, VERSIONS))}"
        )
    findings, unknown = document.get("findings"), document.get("unknown", [])
    if not isinstance(findings, list):
        raise UsageError(f"{name}: the baseline has no list of findings")
    if not _is_list_of(unknown, Unknown._fields):
        raise UsageError(f"{name}: the baseline's list of unknown launches is malformed")
    entries: Counter[Entry] = Counter()
    for number, entry in enumerate(findings, 1):
        if not _is_entry(entry):
            raise UsageError(f"{name}: finding {number} of the baseline is malformed")
        via = tuple(Step(s["path"], s["code"]) for s in entry["via"]) if "via" in entry else None
        entries[Entry(Identity(*map(entry.get, Identity._fields)), entry["severity"], via)] += 1
    launches = Counter(Unknown(*map(launch.get, Unknown._fields)) for launch in unknown)
    return Baseline(path, entries, launches)


def _is_entry(entry: Any) -> bool:
    return (
        _is_list_of([entry], Identity._fields)
        and entry.get("severity") in SEVERITIES
        and _is_list_of(entry.get("via", []), Step._fields)
    )


def _is_list_of(records: object, fields: tuple[str, ...]) -> bool:
    return isinstance(records, list) and all(
        isinstance(record, dict) and all(isinstance(record.get(field), str) for field in fields)
        for record in records
    )
