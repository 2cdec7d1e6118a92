"""The words that close a run."""

from collections import Counter
from typing import NamedTuple

from launchlint.facts.findings import SEVERITIES, Finding, Problem, Report
from launchlint.source.paths import relative, unread_form

_NAMED_FILES = 3


class Withheld(NamedTuple):
    """How many findings the user's policy kept out of a report."""

    notes: int = 0
    suppressed: int = 0
    baselined: int = 0
    deselected: int = 0


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


def most_severe_first(findings: tuple[Finding, ...]) -> list[Finding]:
    return sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity))


def problem_text(problem: Problem) -> str:
    line = f":{problem.line}" if problem.line else ""
    return f"{relative(problem.path)}{line}: {problem.message}" if problem.path else problem.message


def nothing_checked(report: Report) -> str:
    """Why the run says nothing about the code; empty if it does say something."""
    if report.findings or report.launches:
        return ""
    if not report.files_given:
        return "Nothing was checked: no CUDA, OpenCL, C, C++ or Python source file was selected."
    if not report.files_analysed:
        files = counted(report.files_given, "file")
        return f"Nothing was checked: {files} could not be analysed."
    return f"No launch was checked: none was found in {counted(report.files_analysed, 'file')}."


def launch_totals(report: Report, hint: str = "") -> str:
    verdicts = Counter(launch.verdict for launch in report.launches)
    settled = sum(launch.settled for launch in report.launches)
    contracts = f", {settled} of them settled by a contract" if settled else ""
    return (
        f"{counted(len(report.launches), 'launch', 'launches')}: {verdicts['safe']} proved safe, "
        f"{verdicts['faulty']} faulty, {verdicts['unknown']} unknown{contracts}"
        f"{hint if verdicts['unknown'] else ''}."
    )


def skipped_files(report: Report) -> list[str]:
    """One remark for each form of GPU file that was passed over."""
    by_form: dict[str, list[str]] = {}
    for path in report.skipped:
        by_form.setdefault(unread_form(path), []).append(relative(path))
    return [
        ", ".join(paths[:_NAMED_FILES])
        + f" and {len(paths) - _NAMED_FILES} more" * (len(paths) > _NAMED_FILES)
        + f": skipped, as launchlint does not read {form}"
        for form, paths in by_form.items()
    ]


def gaps(report: Report, with_unsettled: bool = True) -> str:
    """A clause on all that the run leaves open; empty if it leaves nothing."""
    open_ones = (each for each in report.launches if each.verdict == "unknown" and not each.settled)
    unknown = Counter(each.analysed for each in open_ones)
    clauses = [
        f"{counted(number, one, many)} {what}"
        for number, one, many, what in (
            (unknown[False], "launch was", "launches were", "not analysed"),
            (unknown[True] * with_unsettled, "launch was", "launches were", "not settled"),
            (len(report.skipped), "GPU file was", "GPU files were", "skipped"),
            (len(report.problems), "problem was", "problems were", "reported"),
        )
        if number
    ]
    missing = report.files_given - report.files_analysed
    if missing > 0 and (report.files_analysed or not nothing_checked(report)):
        clauses.append(f"{missing} of {counted(report.files_given, 'file')} could not be analysed")
    return " and ".join(filter(None, (", ".join(clauses[:-1]), *clauses[-1:])))


def finding_totals(findings: tuple[Finding, ...]) -> str:
    severities = Counter(finding.severity for finding in findings)
    return ", ".join(counted(severities[name], name) for name in SEVERITIES if severities[name])


def closing_line(report: Report, withheld: Withheld) -> str:
    aside = ", ".join(
        text
        for number, text in (
            (withheld.suppressed, f"{withheld.suppressed} suppressed"),
            (withheld.baselined, f"{withheld.baselined} in the baseline"),
            (withheld.deselected, f"{withheld.deselected} of rules that are off"),
            (withheld.notes, f"{counted(withheld.notes, 'note')} hidden without `--notes`"),
        )
        if number
    )
    nothing, left = nothing_checked(report), gaps(report)
    totals = finding_totals(report.findings) or "No findings"
    if aside:
        totals += f" ({aside})"
    launches = nothing or launch_totals(report, " (`launchlint launches` says why)")
    if nothing and not aside:
        return with_gaps(nothing, report)
    if left and not report.findings:
        return f"{totals}, but {left}. {launches}"
    return with_gaps(f"{totals}. {launches}", report)


def with_gaps(sentences: str, report: Report) -> str:
    left = gaps(report, with_unsettled=False)  # the totals have those
    return f"{sentences} {left}." if left else sentences
