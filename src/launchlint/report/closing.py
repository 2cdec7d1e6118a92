"""The words that close a run."""

from collections import Counter
from typing import NamedTuple

from launchlint.facts.findings import SEVERITIES, Finding, Problem, Report
from launchlint.source.paths import relative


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
        return "Nothing was checked: no CUDA, OpenCL, C or C++ source file was selected."
    if not report.files_analysed:
        files = counted(report.files_given, "file")
        return f"Nothing was checked: {files} could not be analysed."
    return f"No launch was checked: none was found in {counted(report.files_analysed, 'file')}."


def launch_totals(report: Report, hint: str = "") -> str:
    verdicts = Counter(launch.verdict for launch in report.launches)
    return (
        f"{counted(len(report.launches), 'launch', 'launches')}: {verdicts['safe']} proved safe, "
        f"{verdicts['faulty']} faulty, {verdicts['unknown']} unknown"
        f"{hint if verdicts['unknown'] else ''}."
    )


def unanalysed_files(report: Report) -> str:
    missing = report.files_given - report.files_analysed
    if missing <= 0 or (not report.files_analysed and nothing_checked(report)):
        return ""
    return f"{missing} of {counted(report.files_given, 'file')} could not be analysed."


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
    nothing = nothing_checked(report)
    sentences = []
    if aside or not nothing:
        totals = finding_totals(report.findings) or "No findings"
        sentences.append(f"{totals} ({aside})." if aside else f"{totals}.")
    sentences.append(nothing or launch_totals(report, " (`launchlint launches` says why)"))
    sentences.append(unanalysed_files(report))
    return " ".join(filter(None, sentences))
