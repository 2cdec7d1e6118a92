import os

import pytest
from report.examples import PROGRAM, overrun

from launchlint.cli.files import write_atomically
from launchlint.config.errors import UsageError
from launchlint.facts.findings import Report
from launchlint.policy.acceptance import new_findings
from launchlint.policy.baseline import read_baseline
from launchlint.source.files import Files


def recorded(*findings, was_checked=lambda path, rule: True, name="base.json"):
    baseline = read_baseline(name, may_be_new=True).updated(Report(findings), Files(), was_checked)
    write_atomically(name, baseline.text())
    return read_baseline(name)


def new_among(baseline, *findings):
    return new_findings(findings, [baseline], Files())[0]


def test_a_finding_stays_known_when_its_line_moves(write):
    baseline = recorded(overrun(write("k.cu", PROGRAM)))
    path = write("k.cu", "// new\r\n\r\n" + PROGRAM.replace("    out[i] = ", "\tout[i]="))
    assert new_among(baseline, overrun(path, 2, message="other numbers")) == ()


def test_it_does_not_depend_on_the_working_directory(write, monkeypatch):
    finding = overrun(write("src/k.cu", PROGRAM))
    recorded(finding)
    monkeypatch.chdir("src")
    assert new_among(read_baseline("../base.json"), finding) == ()


def test_what_is_new(write):
    path = write("k.cu", PROGRAM * 2)
    known = overrun(path, severity="warning")
    baseline = recorded(known)
    for fresh in (
        known._replace(severity="error"),
        known._replace(rule="grid-underrun"),
        known._replace(buffer="other"),
        overrun(path, 1, severity="warning"),
        overrun(write("copy.cu", PROGRAM), severity="warning"),
    ):
        assert new_among(baseline, fresh, known) == (fresh,)
    twin = overrun(path, 10, severity="warning")
    assert new_among(baseline, known, twin) == (twin,)


def test_rewriting_keeps_only_what_was_not_checked_and_still_exists(write):
    fixed, unchecked, deleted = (write(name, PROGRAM) for name in ("a.cu", "b.cu", "c.cu"))
    recorded(*map(overrun, (fixed, unchecked, deleted)))
    os.unlink(deleted)
    baseline = recorded(was_checked=lambda path, rule: path == fixed)
    assert [entry.identity.path for entry in baseline.entries.elements()] == ["b.cu"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PROGRAM, "not a launchlint baseline"),
        ('{"schema": 1, "findings": []}', "not a launchlint baseline"),
        ('{"format": "launchlint-baseline", "version": 3}', "the baseline has version 3"),
        (
            '{"format": "launchlint-baseline", "version": 2, "findings": [], "unknown": [{}]}',
            "the baseline's list of unknown launches is malformed",
        ),
        ('{"format": "launchlint-baseline", "version": 1}', "the baseline has no list"),
        ('{"format": "launchlint-baseline", "version": 1, "findings": [3]}', "finding 1 of"),
    ],
)
def test_another_file_is_never_taken_for_a_baseline(write, text, message):
    with pytest.raises(UsageError, match=f"^base.json: {message}"):
        read_baseline(write("base.json", text), may_be_new=True)


def test_a_failed_write_leaves_the_old_file_and_no_other(write, tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    path = write("out/base.json", "old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(UsageError, match="cannot be written: No space left"):
        write_atomically(path, "new")
    assert {file.name: file.read_text() for file in (tmp_path / "out").iterdir()} == {
        "base.json": "old"
    }


def test_writing_keeps_links_and_permissions(write, tmp_path):
    os.chmod(write("real.json", "old"), 0o640)
    os.symlink("real.json", "link.json")
    write_atomically("link.json", "new")
    real = tmp_path / "real.json"
    assert (real.read_text(), real.stat().st_mode & 0o777) == ("new", 0o640)
