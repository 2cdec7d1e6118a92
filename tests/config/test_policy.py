import pytest
from report.examples import PROGRAM, overrun, report_of

from launchlint.config.settings import Configs
from launchlint.facts.findings import Problem, Report
from launchlint.ir.source import Span
from launchlint.policy.selection import Selection, apply_policy, exit_code
from launchlint.report.closing import Withheld
from launchlint.run.config_scope import merged
from launchlint.source.files import Files

ACCESS, LAUNCH = "out[i] = 1.0f;", "fill<<<2, 512>>>(d_out);"


def rule_names():
    return ["grid-overrun", "size-mismatch"]


def applied(report, notes=False, audited=(), **flags):
    selection = Selection(Configs(None, rule_names), **flags)
    return apply_policy(
        report, selection, Files(), notes=notes, audited=audited, rule_names=rule_names
    )


@pytest.mark.parametrize("place", [ACCESS, LAUNCH])
@pytest.mark.parametrize(
    ("comment", "silenced"),
    [
        ("// launchlint: ignore[grid-overrun]", True),
        ("/* launchlint: ignore[size-mismatch, grid-overrun] padded */", True),
        ("// NOLINT(launchlint-grid-overrun)", True),
        ("// NOLINT(bugprone-x, launchlint-*)", True),
        ("// launchlint: ignore[size-mismatch]", False),
        ("// launchlint: ignore[grid]", False),
        ("// NOLINT", False),
        ("// NOLINT(grid-overrun) launchlint", False),
        ("// NOLINTNEXTLINE(launchlint-grid-overrun)", False),
        ('puts("// launchlint: ignore[grid-overrun]");', False),
        ("""putchar('"'); // launchlint: ignore[grid-overrun] "x" """, True),
    ],
)
def test_a_comment_at_the_access_or_the_launch(write, place, comment, silenced):
    before = report_of(overrun(write("k.cu", PROGRAM.replace(place, f"{place} {comment}"))))
    after, withheld = applied(before)
    assert (len(after.findings), withheld.suppressed) == (not silenced, silenced)
    assert after.launches == before.launches


@pytest.mark.parametrize(
    ("above", "silenced"),
    [
        ("// launchlint: ignore[grid-overrun]\n", True),
        ("/* launchlint: ignore[grid-overrun]\n   as it is padded */\n", True),
        ("int j; // NOLINTNEXTLINE(launchlint-grid-overrun)\n", True),
        ("int j; // launchlint: ignore[grid-overrun]\n", False),
        ("// launchlint: ignore[grid-overrun]\nint j;\n", False),
    ],
)
def test_a_comment_above(write, above, silenced):
    path = write("k.cu", PROGRAM.replace(ACCESS, above + ACCESS))
    assert applied(report_of(overrun(path, above.count("\n"))))[1].suppressed == silenced


def test_a_comment_inside_an_embedded_kernel(write):
    path = write("k.cpp", 'auto s = R"(\n\nout[i] = 1; // launchlint: ignore[grid-overrun]\n)";')
    assert applied(report_of(overrun(path)))[1].suppressed == 1


def test_excusing_one_launch_leaves_the_other(write):
    marked = f"{LAUNCH} // launchlint: ignore[grid-overrun]"
    path = write("k.cu", PROGRAM.replace(LAUNCH, f"{marked}\n{LAUNCH}"))
    report = report_of(overrun(path, sites=(Span(path, 9, 5), Span(path, 10, 1))))
    assert applied(report, audited=[path])[0].findings == report.findings
    write("k.cu", PROGRAM.replace(LAUNCH, f"{marked}\n{marked}"))
    assert applied(report, audited=[path])[0].findings == ()


def test_unused_ignores(write):
    comment = "// launchlint: ignore[grid-overrun, size-mismatch, grid-overun]"
    path = write("k.cu", PROGRAM.replace(ACCESS, f"{ACCESS} {comment}"))
    report = report_of(overrun(path, severity="note"))
    found = applied(report, audited=[path], ignore=("grid-overrun",))[0].findings
    assert [(each.rule, each.span.line, each.message, each.help) for each in found] == [
        ("unused-ignore", 3, "no `size-mismatch` finding is ignored here", "remove the comment"),
        ("unused-ignore", 3, "unknown rule `grid-overun`", "did you mean `grid-overrun`?"),
    ]
    unanalysed = report._replace(problems=(Problem(path, "timed out"),))
    assert applied(unanalysed, audited=[path])[0].findings == ()


def test_an_ignore_without_a_rule_is_named_and_silences_nothing(write):
    path = write("k.cu", PROGRAM.replace(ACCESS, f"{ACCESS} // launchlint: ignore"))
    report, _ = applied(report_of(overrun(path)))
    assert len(report.findings) == 1
    assert [(problem.path, problem.line) for problem in report.problems] == [(path, 3)]


@pytest.mark.parametrize(
    ("config", "flags", "severities"),
    [
        ("", {}, ["error"]),
        ("select = ['size-mismatch']", {}, []),
        ("select = []", {}, []),
        ("ignore = ['grid-overrun']", {}, []),
        ("ignore = ['grid-overrun']", {"select": ("grid-overrun",)}, ["error"]),
        ("select = ['grid-overrun']", {"ignore": ("grid-overrun",)}, []),
        ("per-file-ignores = { 'old/' = ['grid-overrun'] }", {}, []),
        ("per-file-ignores = { '*.cl' = ['grid-overrun'] }", {}, ["error"]),
        ("severities = { grid-overrun = 'warning' }", {}, ["warning"]),
        ("severities = { grid-overrun = 'note' }", {}, []),
    ],
)
def test_selection(write, config, flags, severities):
    write("launchlint.toml", config)
    before = report_of(overrun(write("old/k.cu", PROGRAM)))
    after, _ = applied(before, **flags)
    assert [finding.severity for finding in after.findings] == severities
    assert after.launches == before.launches


def test_each_file_has_its_own_config(write):
    write("launchlint.toml", "ignore = ['grid-overrun']")
    write("a/launchlint.toml", "severities = { grid-overrun = 'warning' }")
    write("b/launchlint.toml", "")
    findings = [overrun(write(f"{folder}/k.cu", PROGRAM)) for folder in "abc"]
    report, withheld = applied(report_of(*findings))
    assert report.findings == (findings[0]._replace(severity="warning"), findings[1])
    assert withheld == Withheld(deselected=1)


def test_raising_a_rule_leaves_its_notes_hidden(write):
    write("launchlint.toml", "severities = { grid-overrun = 'error' }")
    report = report_of(overrun(write("k.cu", PROGRAM), severity="note"))
    assert applied(report)[1] == Withheld(notes=1)
    assert applied(report, notes=True)[0] == report


WARNED = report_of(overrun("k.cu", severity="warning"))


@pytest.mark.parametrize(
    ("report", "fail_on", "strict", "code"),
    [
        (WARNED, "warning", False, 1),
        (WARNED, "note", False, 1),
        (WARNED, "error", False, 0),
        (WARNED, "never", False, 0),
        (WARNED._replace(problems=(Problem("a.cu", "timed out"),)), "error", False, 0),
        (WARNED._replace(problems=(Problem("a.cu", "timed out"),)), "error", True, 2),
        (WARNED._replace(problems=(Problem("a.cu", "bad", fatal=True),)), "never", False, 2),
        (Report(files_given=2), "warning", False, 2),
        (Report(), "warning", True, 0),
    ],
)
def test_exit_codes(report, fail_on, strict, code):
    assert exit_code(report, fail_on, strict) == code


def test_merging_keeps_the_worse_result_once():
    faulty = report_of(overrun("k.cu"))
    milder = report_of(overrun("k.cu", severity="warning"))
    safe = Report(launches=(faulty.launches[0]._replace(verdict="safe"),))
    assert merged([safe, milder, faulty]) == faulty._replace(files_given=2, files_analysed=2)
