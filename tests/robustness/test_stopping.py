"""A run that is told to stop leaves nothing behind."""

import os
import signal
import subprocess
import sys
import time

import pytest
from linting import write
from report.examples import PROGRAM

from launchlint.cache import Cache
from launchlint.source.writing import replace_file

WAITING_RULE = '''\
"""Waits to be released."""
import os, pathlib, time
from launchlint.api import rule

@rule("waiting")
def waiting(analysis):
    pathlib.Path("pid").write_text(str(os.getpid()))
    os.rename("pid", "started")
    while os.path.exists("started"):
        time.sleep(0.02)
    yield from ()
'''


def start(tmp_path, stop, inherited):
    """A check, once its worker is inside the rule, and that worker's id."""
    project = tmp_path / "project"
    write(project, {"fill.cu": PROGRAM, "rules/waiting.py": WAITING_RULE})
    (tmp_path / "temporary").mkdir()
    process = subprocess.Popen(
        [sys.executable, "-m", "launchlint", "check", "--no-cache", "--plugin", "rules"],
        cwd=project,
        env=os.environ | {"TMPDIR": str(tmp_path / "temporary")},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(stop, inherited),
    )
    while not (project / "started").exists():
        assert process.poll() is None
        time.sleep(0.02)
    return process, int((project / "started").read_text())


@pytest.mark.parametrize("send", [os.kill, os.killpg])
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_no_folder_or_worker(tmp_path, stop, send):
    process, worker = start(tmp_path, stop, signal.SIG_DFL)
    assert os.listdir(tmp_path / "temporary")
    send(process.pid, stop)
    send(process.pid, stop)
    assert (*process.communicate(), process.returncode) == (b"", b"", 128 + stop)
    assert os.listdir(tmp_path / "temporary") == []
    with pytest.raises(ProcessLookupError):
        os.kill(worker, 0)


def test_nohup_still_protects_a_run(tmp_path):
    process, _ = start(tmp_path, signal.SIGHUP, signal.SIG_IGN)
    os.killpg(process.pid, signal.SIGHUP)
    (tmp_path / "project/started").unlink()
    assert b"error[grid-overrun]" in process.communicate()[0]


def test_an_interrupted_write_leaves_no_draft(tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    (tmp_path / "report").write_text("old")
    monkeypatch.setattr(os, "replace", interrupt)
    with pytest.raises(KeyboardInterrupt):
        replace_file(str(tmp_path / "report"), b"new")
    with pytest.raises(KeyboardInterrupt):
        Cache(str(tmp_path)).write("ab" * 16, b"new")
    assert [path.read_text() for path in tmp_path.rglob("*") if path.is_file()] == ["old"]
