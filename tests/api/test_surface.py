"""What a released plugin uses is still there, and the manual lists what a new one may use."""

import json
import re
from pathlib import Path

from api.surface import surface
from linting import ROOT

from launchlint import api

RELEASED = json.loads(Path(__file__).with_name("released.json").read_text())


def test_each_released_name_field_order_and_signature_stands():
    """A field or a parameter may be added, at the end and with a default."""
    now = surface()
    assert {
        name: now[name][: len(old)] for name, old in RELEASED.items() if name in now
    } == RELEASED
    added = [(name, new) for name, old in RELEASED.items() for new in now[name][len(old) :]]
    assert [(name, new) for name, new in added if "=" not in new] == []


def table_under(heading):
    section = (ROOT / "docs/plugins.md").read_text().partition(heading)[2]
    return re.search(r"\n\|-.*?\n\n", section, re.S)[0]


def test_the_manual_recommends_twelve_names_and_lists_the_rest_as_advanced():
    recommended, advanced = (
        re.findall(r"`(\w+)`", table_under(heading))
        for heading in ("## The API", "### Advanced names")
    )
    assert len(recommended) == 12
    assert sorted(recommended + advanced) == sorted(api.__all__)
