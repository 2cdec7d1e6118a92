"""Every folder of fixtures/ draws exactly what its `// expect:` comments say.

fixtures/README.md has the format.
"""

import re

import pytest
from linting import ROOT, check_programs, files_in

FIXTURES = ROOT / "fixtures"
NAMES = sorted(f"{p.parent.name}/{p.name}" for p in FIXTURES.glob("*-*/*/"))
EXPECT = re.compile(r"[ \t]*// expect: (.*)")
VERDICTS = ("safe", "unknown", "faulty")
OPENCL_ONLY = {"struct-layout-mismatch", "work-group-divisibility"}
CUDA_RULES = sorted(
    {path.stem.replace("_", "-") for path in (ROOT / "rules").glob("[a-z]*.py")} - OPENCL_ONLY
)


def expectations(name):
    return sorted(
        (path, number, each.strip())
        for path, text in files_in(FIXTURES / name).items()
        for number, line in enumerate(text.splitlines(), 1)
        if (comment := EXPECT.search(line))
        for each in comment[1].split(",")
    )


def with_known_miss(name):
    reason = FIXTURES / name / "known-miss.txt"
    marks = [pytest.mark.xfail(reason=reason.read_text().strip())] if reason.exists() else []
    return pytest.param(name, marks=marks)


@pytest.fixture(scope="module")
def reports(request, tmp_path_factory):
    """One run, over the fixtures that `-k` left selected."""
    items = (item for item in request.session.items if item.module is request.module)
    chosen = {
        getattr(item, "callspec", None) and item.callspec.params.get("name") for item in items
    }
    programs = {
        name.replace("/", "-"): {
            path: EXPECT.sub("", text) for path, text in files_in(FIXTURES / name).items()
        }
        for name in NAMES
        if name in chosen
    }
    return check_programs(tmp_path_factory.mktemp("fixtures"), programs, "--notes")


def observed(report, expected):
    """Every error and warning; notes, verdicts and problems only where a comment asks."""
    seen = []
    for found in report["findings"]:
        note = found["severity"] == "note"
        item = (found["path"], found["line"], "note " * note + found["rule"])
        seen += [item] if not note or item in expected else []
    asked = {(path, line) for path, line, what in expected if what in VERDICTS}
    places = ((x["path"], x["line"], x["verdict"]) for x in report["launches"])
    return sorted({*seen, *(place for place in places if place[:2] in asked)})


def described(report):
    lines = [
        f"{f['line']}: {f['severity']} {f['rule']}: {f['message']}" for f in report["findings"]
    ]
    lines += [f"{x['line']}: {x['verdict']} {x['reasons']}" for x in report["launches"]]
    return "\n".join(lines + [problem["message"] for problem in report["problems"]])


@pytest.mark.parametrize("name", [with_known_miss(name) for name in NAMES])
def test_fixture(reports, name):
    report, expected = reports[name.replace("/", "-")], expectations(name)
    assert observed(report, expected) == expected, described(report)
    assert report["launches"] or report["findings"], "nothing was analysed"
    assert not report["problems"] or "unknown" in {what for *_, what in expected}, described(report)


@pytest.mark.parametrize("rule", CUDA_RULES)
def test_a_rule_has_as_many_silent_fixtures_as_firing_ones(rule):
    silent = [name for name in NAMES if name.startswith(f"{rule}/ok-")]
    firing = [name for name in NAMES if re.match(f"{rule}/(?!ok-|opencl-)", name)]
    assert all(rule in {what for *_, what in expectations(name)} for name in firing)
    assert not {what for name in silent for *_, what in expectations(name)} & {*CUDA_RULES}
    caught = [name for name in firing if not (FIXTURES / name / "known-miss.txt").exists()]
    assert len(silent) >= len(firing) >= len(caught) >= 3
