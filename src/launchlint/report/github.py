"""GitHub Actions: annotations as workflow commands, and a table for the step summary."""

from __future__ import annotations

import re

from launchlint.facts.findings import Finding, Problem, Report
from launchlint.report.closing import Withheld, closing_line, most_severe_first, problem_text
from launchlint.report.escape import printable
from launchlint.report.text import details
from launchlint.source.paths import relative

_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}
_MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})
_MARKDOWN_PUNCTUATION = re.compile(r"[\\`*_\[\]<>|&~$@#]|:(?=\S)|(?<=www)\.")
_MOST_ROWS = 500  # GitHub drops a step summary of more than 1 MiB


def workflow_commands(report: Report, root: str) -> str:
    """GitHub shows only the first few of each level, so findings come before problems."""
    commands = [_annotation(finding, root) for finding in most_severe_first(report.findings)]
    commands += [_problem(problem, root) for problem in report.problems]
    return "".join(commands)


def _annotation(finding: Finding, root: str) -> str:
    span = finding.span
    properties: dict[str, object] = {"file": relative(span.path, root), "line": span.line}
    if span.end_line > span.line:  # the runner refuses columns on a range of several lines
        properties["endLine"] = span.end_line
    else:
        properties["col"] = span.column
        if span.end_line:
            properties["endColumn"] = max(span.end_column - 1, span.column)
    properties["title"] = f"launchlint ({finding.rule})"
    lines = details(finding) + [
        printable(f"{relative(related.span.path, root)}:{related.span.line}: {related.message}")
        for related in finding.related
    ]
    return _command(_COMMANDS[finding.severity], properties, "\n".join(lines))


def _problem(problem: Problem, root: str) -> str:
    properties: dict[str, object] = {}
    if problem.path:
        properties = {"file": relative(problem.path, root), "line": problem.line or 1}
    properties["title"] = "launchlint"
    return _command("error" if problem.fatal else "warning", properties, printable(problem.message))


def _command(name: str, properties: dict[str, object], message: str) -> str:
    pairs = ",".join(f"{key}={_property(str(value))}" for key, value in properties.items())
    return f"::{name} {pairs}::{message.translate(_MESSAGE_ESCAPES)}\n"


def _property(value: str) -> str:
    # Line ends have escapes of their own here, which keep such a file's name exact.
    parts = re.split(r"([\r\n])", value)
    kept = "".join(part if part in ("\r", "\n") else printable(part) for part in parts)
    return kept.translate(_PROPERTY_ESCAPES)


def step_summary(report: Report, withheld: Withheld, root: str) -> str:
    lines = ["### launchlint", "", closing_line(report, withheld), ""]
    if report.findings:
        lines += ["| Severity | Rule | Place | Finding |", "|---|---|---|---|"]
        for finding in most_severe_first(report.findings)[:_MOST_ROWS]:
            where = f"{relative(finding.span.path, root)}:{finding.span.line}"
            row = (finding.severity, finding.rule, where, finding.message.replace("`", ""))
            lines.append(f"| {' | '.join(_literal(cell) for cell in row)} |")
        lines.append("")
    lines += [f"- {_literal(problem_text(problem))}" for problem in report.problems[:_MOST_ROWS]]
    left_out = sum(max(len(rows) - _MOST_ROWS, 0) for rows in (report.findings, report.problems))
    if left_out:
        lines += ["", f"The log has {left_out} more."]
    return "\n".join(lines) + "\n"


def _literal(text: str) -> str:
    return _MARKDOWN_PUNCTUATION.sub(r"\\\g<0>", printable(text))
