"""Each rule's page is complete, current in docs/rules/, and true of its own examples."""

import re
import runpy

import pytest
from linting import ROOT, alarms, check_programs, files_in

from launchlint.checking.plugins import load_rules

RULES = {r.name: r for r in load_rules(())[0] if r.check.__module__.startswith("launchlint_rules.")}
EXTENSIONS = {"cuda": "cu", "c": "c", "cpp": "cpp"}


def example(rule, section):
    text = RULES[rule].page.partition(f"\n## {section}\n")[2].partition("\n## ")[0]
    blocks = re.findall(r"```(\w+)\n(.*?)```", text, re.S)
    return {f"example{n}.{EXTENSIONS[tag]}": code for n, (tag, code) in enumerate(blocks)}


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    programs = {f"{rule}-{s}": example(rule, s) for rule in RULES for s in ("Example", "Fix")}
    return check_programs(tmp_path_factory.mktemp("pages"), programs, "--notes")


def test_every_rule_file_is_registered():
    files = {path.stem.replace("_", "-") for path in (ROOT / "rules").glob("[a-z]*.py")}
    assert files == set(RULES)


@pytest.mark.parametrize("rule", RULES)
def test_a_page_has_its_sections(rule):
    assert RULES[rule].summary.endswith(".")
    assert re.findall(r"^## (.*)", RULES[rule].page, re.M) == ["Why it matters", "Example", "Fix"]


@pytest.mark.parametrize("rule", RULES)
def test_an_example_draws_exactly_its_rule(reports, rule):
    assert {found["rule"] for found in alarms(reports[f"{rule}-Example"])} == {rule}


@pytest.mark.parametrize("rule", RULES)
def test_a_fix_draws_nothing(reports, rule):
    report = reports[f"{rule}-Fix"]
    assert (report["findings"], report["problems"]) == ([], [])
    assert {launch["verdict"] for launch in report["launches"]} == {"safe"}


def test_the_generated_pages_are_current():
    pages = runpy.run_path(str(ROOT / "docs/generate_rules.py"))["pages"]()
    assert files_in(ROOT / "docs/rules") == pages, "run `python docs/generate_rules.py`"
