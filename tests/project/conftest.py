import os
import sys
from types import SimpleNamespace

import pytest
from project.scratch import Scratch, probe


@pytest.fixture
def scratch(tmp_path):
    return Scratch(tmp_path.resolve() / "project", tmp_path / "cache")


@pytest.fixture
def probed(scratch, monkeypatch):
    """A scratch project whose entry points go to the probe, not to the engine."""
    if not hasattr(os, "fork"):
        pytest.skip("only a forked worker inherits the probe")
    engine = SimpleNamespace(analyse_entry=probe)
    monkeypatch.setitem(sys.modules, "launchlint.checking.entry", engine)
    return scratch
