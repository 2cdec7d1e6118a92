"""A run over folders with configs of their own: its files, and one report out of several."""

import os
import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from launchlint.checking.races import combined
from launchlint.checking.verdicts import by_root_cause
from launchlint.config.errors import UsageError
from launchlint.config.options import RunOptions
from launchlint.config.settings import Configs
from launchlint.facts.findings import Finding, LaunchReport, Report, Verdict
from launchlint.ir.source import Span
from launchlint.run.workspace import Workspace
from launchlint.source.files import Files
from launchlint.source.paths import relative

_WORST_FIRST: tuple[Verdict, ...] = ("faulty", "unknown", "safe")
_PATTERN_CHARACTER = re.compile(r"[\\*?\[\] ]")


class Scope(NamedTuple):
    files: tuple[str, ...]  # to report on
    exclude: tuple[str, ...] = ()  # every config's exclusions, as patterns from one root
    exclude_root: str = ""
    skipped: tuple[str, ...] = ()


def common_folder(paths: Sequence[str], files: Files) -> str:
    for path in paths:
        if path not in files.overlay and not os.path.lexists(path):
            raise UsageError(f"{path}: no such file or directory")
    real = map(os.path.realpath, paths)
    try:
        return os.path.commonpath([p if os.path.isdir(p) else os.path.dirname(p) for p in real])
    except ValueError:  # on several drives
        return os.getcwd()


def scope_of(
    paths: Sequence[str], configs: Configs, flags_exclude: bool, files: Files, workspace: Workspace
) -> Scope:
    named = sorted({os.path.realpath(path) for path in paths})
    # A hook's few files need no search of the project, unless something in it is excluded.
    if not flags_exclude and all(
        (path in files.overlay or os.path.isfile(path))
        and not configs.exclusion(path)
        and not configs.of_file(path).exclude
        for path in named
    ):
        return Scope(tuple(named))
    trees = workspace.trees(paths, RunOptions(overlay=tuple(files.overlay.items())))
    selected = {path for tree in trees for path in tree.selected}
    exclusions = {
        path: configs.exclusion(path)
        for path in selected.union(*((*tree.sources, *tree.scripts) for tree in trees))
    }
    root = os.path.abspath(os.sep)
    patterns = {
        "/" + _PATTERN_CHARACTER.sub(r"\\\g<0>", relative(entry, root))
        for entry in exclusions.values()
        if entry
    }
    kept = sorted(path for path in selected if not exclusions[path])
    skipped = {path for tree in trees for path in tree.skipped if not configs.exclusion(path)}
    return Scope(tuple(kept), tuple(sorted(patterns)), root, tuple(sorted(skipped)))


def homes(report: Report) -> set[str]:
    """The files whose configs decide how its launches and findings have to be read."""
    return {launch.span.path for launch in report.launches} | set(map(_home, report.findings))


def restricted(report: Report, files: Collection[str], at_home: Callable[[str], bool]) -> Report:
    """What has a place in one of the files, or a home that passes the test."""
    return report._replace(
        findings=tuple(
            found
            for found in report.findings
            if not found.files.isdisjoint(files) or at_home(_home(found))
        ),
        launches=tuple(
            launch
            for launch in report.launches
            if any(path in files for path in (launch.span.path, *launch.files))
            or at_home(launch.span.path)
        ),
    )


def _home(finding: Finding) -> str:
    return (*finding.sites, finding.span)[0].path


def merged(reports: list[Report]) -> Report:
    """A launch that joins two such folders is in both reports, and the worse result stands."""
    if len(reports) == 1:
        return reports[0]
    every_finding = (finding for report in reports for finding in report.findings)
    findings = by_root_cause(each for f in every_finding for each in f.occurrences or (f,))
    launches: dict[Span, LaunchReport] = {}
    every_launch = (launch for report in reports for launch in report.launches)
    for launch in sorted(every_launch, key=lambda each: _WORST_FIRST.index(each.verdict)):
        worst = launches.get(launch.span, launch)
        given = tuple(dict.fromkeys(worst.given + launch.given))
        launches[launch.span] = worst._replace(
            given=given, races=combined([worst.races, launch.races])
        )
    return Report(
        findings=findings,
        launches=tuple(launches[span] for span in sorted(launches)),
        problems=tuple(dict.fromkeys(each for report in reports for each in report.problems)),
        files_given=sum(report.files_given for report in reports),
        files_analysed=sum(report.files_analysed for report in reports),
        remarks=tuple(dict.fromkeys(each for report in reports for each in report.remarks)),
    )
