"""The shortcut reads a command line exactly as typer does, or not at all."""

import shlex
import subprocess
import sys

import pytest

from launchlint.cli import checking
from launchlint.cli.app import app
from launchlint.cli.shortcut import plain_check


@pytest.mark.parametrize(
    "line",
    [
        "check",
        "check a.cu 'b c=d.cl' ''",
        "check --format json .",
        "check a.cu --format=sarif --no-cache b.cu",
        "check --jobs 3 --jobs=0 --cache-dir=x=y",
        "check --cache-dir --no-cache",
    ],
)
def test_it_agrees_with_typer(monkeypatch, line):
    calls = []
    monkeypatch.setattr(checking, "run_check", lambda *arguments: calls.append(arguments))
    app(shlex.split(line), standalone_mode=False)
    assert calls == [plain_check(shlex.split(line))]


@pytest.mark.parametrize(
    "line",
    [
        *("", "launches", "--version check", "check --help", "check -- -a.cu", "check --notes"),
        *("check --format", "check --format xml", "check --jobs -1", "check --no-cache=1"),
    ],
)
def test_all_else_is_left_to_typer(line):
    assert plain_check(shlex.split(line)) is None


def test_a_plain_check_loads_neither_typer_nor_rich(tmp_path):
    script = "import sys; from launchlint.cli import run; run(['check']); print(*sys.modules)"
    run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    modules = set(run.stdout.decode().split())
    assert "launchlint.run.check" in modules
    assert not modules & {"typer", "rich"}
