"""Text from users' files and paths stays text, in every format."""

import json
import re

import pytest
from report.examples import overrun, report_of

from launchlint.facts.findings import LaunchReport, Problem, Reason, Related, Verification, Witness
from launchlint.ir.source import Span
from launchlint.report.closing import Withheld
from launchlint.report.escape import inert_json, printable
from launchlint.report.github import step_summary, workflow_commands
from launchlint.report.gitlab import gitlab_report
from launchlint.report.json_report import json_report
from launchlint.report.launches import launch_table
from launchlint.report.sarif import sarif_report
from launchlint.report.styled import render
from launchlint.report.text import concise_report, text_report
from launchlint.source.files import Files

ODD = (
    "::error::x\n::error::y\r \x1b]0;t\x07 \x9b2J \u202e \u2028 ##[error]z ::error::w [red] \udcff"
)
FORMATS = {
    "text": lambda report, _: render(text_report(report, Withheld(), Files(), 200)),
    "colour": lambda report, _: render(text_report(report, Withheld(), Files(), 200), True),
    "wrapped": lambda report, _: render(text_report(report, Withheld(), Files(), 20)),
    "concise": lambda report, _: render(concise_report(report)),
    "launches": lambda report, _: render(launch_table(report, 20)),
    "json": lambda report, _: json_report(report, Withheld()),
    "sarif": lambda report, root: sarif_report(report, [], Files(), root, True),
    "gitlab": lambda report, root: gitlab_report(report, Files(), root),
    "github": workflow_commands,
    "summary": lambda report, root: step_summary(report, Withheld(), root),
}


@pytest.mark.parametrize("name", FORMATS)
def test_nothing_active_gets_through(program, name):
    path = program.with_name(ODD)
    program.write_text(ODD * 3, errors="surrogateescape")
    span = Span(str(path), 1)
    finding = overrun(
        path,
        message=ODD,
        label=ODD,
        help=ODD,
        related=(Related(span, ODD),),
        witness=Witness(((ODD, 1),)),
        verification=Verification("skipped", ODD),
    )
    report = report_of(
        finding,
        overrun(program, span=Span(str(program), 3)),
        launches=(LaunchReport(span, ODD, "unknown", (Reason("k", ODD, ODD, span),), ODD, (ODD,)),),
        problems=(Problem(str(path), ODD),),
        remarks=(ODD,),
    )
    output = FORMATS[name](report, str(program.parent))
    lines = (re.sub(r"\x1b\[[\d;]*m", "", output) if name == "colour" else output).split("\n")
    assert all(line.isprintable() for line in lines)
    assert "##[" not in output
    commands = [line for line in lines if re.match(r"\s*::\w", line)]
    assert len(commands) == (3 if name == "github" else 0)


def test_json_loses_nothing():
    assert json.loads(inert_json({"path": ODD})) == {"path": ODD}


def test_ordinary_text_is_left_alone():
    assert printable("ns::größe[i] ## 日本") == "ns::größe[i] ## 日本"
