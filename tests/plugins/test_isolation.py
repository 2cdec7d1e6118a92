"""No rule can change another's result."""

import textwrap

import pytest
from linting import check, verdicts, write

PROGRAM = """\
__global__ void fill(int *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = 0;
}
__global__ void clear(int *out) { out[threadIdx.x] = 0; }
__global__ void first(int *out) { out[threadIdx.x] = 1; }
int main(int argc, char **argv) {
    int n = atoi(argv[1]), *out, *few, *half, host[64];
    cudaMalloc(&out, n * sizeof(int));
    cudaMalloc(&few, 96 * sizeof(int));
    cudaMalloc(&half, 64 * sizeof(int));
    fill<<<(n + 255) / 256, 256>>>(out, n);
    clear<<<1, 100>>>(few);
    first<<<1, 32>>>(half);
    cudaMemcpy(host, half, sizeof(host), cudaMemcpyDeviceToHost);
    return host[63];
}
"""
RULE = """\
from launchlint.api import *
from launchlint.solver.terms import spend

@rule({name!r})
def check(analysis):
    launch, bad, _ = analysis.launches
    access = bad.accesses[0]
{body}
    yield from ()
"""
# Reports what it is told, so that any change to that shows.
OBSERVER = """
seen = [
    analysis.bounds(bad, access).severity,
    sorted(analysis.bounds(bad, access).values.values()),
    [gap.example.severity for gap in analysis.gaps],
    [overflow.outcome.severity for overflow in analysis.overflows],
    access.buffer.space,
    show(launch.grid[0]),
    analysis.impossible(launch.guard, launch.grid[0] > 2**30),
    analysis.example(launch.guard, launch.grid[0] > 3, least=[launch.grid[0]]).named_inputs,
]
yield finding(None, str(seen), launch.span)
"""


def run(folder, **bodies):
    files = {
        f"rules/{name}.py": RULE.format(name=name, body=textwrap.indent(body, "    "))
        for name, body in bodies.items()
    }
    write(folder, {"project/main.cu": PROGRAM, "rules/_none.py": "", **files})
    return check(folder / "project", "--notes", "--plugin", "../rules")


def results(report):
    return report["findings"], report["launches"], report["code"]


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    report = run(tmp_path_factory.mktemp("undisturbed"), zzz=OBSERVER)
    drawn = {found["rule"] for found in report["findings"]}
    assert drawn == {"grid-overrun", "grid-underrun", "index-overflow", "zzz"}, report["problems"]
    assert verdicts(report) == ["safe", "faulty", "faulty"]
    return report


@pytest.mark.parametrize(
    ("body", "failure"),
    [
        ("analysis.bounds(bad, access).capped('note')", ""),
        ("analysis.bounds(bad, access).severity = 'note'", ""),
        ("analysis.bounds(bad, access).values.clear()", ""),
        ("analysis.gaps[0].example.capped('note'); analysis.gaps.clear()", ""),
        ("analysis.overflows[0].outcome.severity = 'error'; analysis.overflows.clear()", ""),
        ("analysis.launches = ()", ""),
        ("spend(10**9); assert analysis.example(launch.guard, launch.grid[0] > 3) is None", ""),
        ("access.buffer.space = 'private'", "`space` is read-only"),
        ("del access.buffer.space", "`space` is read-only"),
        ("for v in launch.grid[0].variables: v.name = 'other'", "`name` is read-only"),
        ("launch.grid[0].parts.clear()", "AttributeError"),
        ("yield Finding('', 'fatal', 'x', bad.span)", "'fatal' is no severity"),
        ("yield finding(None, 'x', None)", "each of its places a Span"),
        ("yield finding(None, 'x', bad.span, label=access.offset)", "cannot encode"),
    ],
)
def test_a_plugin_changes_nothing_for_the_other_rules(tmp_path, undisturbed, body, failure):
    report = run(tmp_path, aaa=body, zzz=OBSERVER)
    assert results(report) == results(undisturbed)
    problems = [problem["message"] for problem in report["problems"]]
    assert [failure in problem for problem in problems] == [True] * bool(failure), problems


def test_capping_an_example_changes_that_one_and_no_other(tmp_path):
    body = """
for ask in (lambda: analysis.bounds(bad, access), lambda: analysis.example(bad.guard)):
    example = ask()
    example.capped("note")
    assert (example.severity, ask().severity) == ("note", "error")
yield finding(example, "capped", bad.span)
"""
    findings = run(tmp_path, aaa=body)["findings"]
    assert [found["severity"] for found in findings if found["rule"] == "aaa"] == ["note"]


@pytest.mark.parametrize(
    ("cap", "verdict"), [("error", "faulty"), ("warning", "faulty"), ("note", "safe")]
)
def test_a_plugins_own_finding_judges_its_launch(tmp_path, cap, verdict):
    example = f"analysis.example(launch.guard).capped({cap!r})"
    report = run(tmp_path, aaa=f"yield finding({example}, 'x', launch.span, launch=launch)")
    assert verdicts(report)[0] == verdict


def test_an_installed_plugin_cannot_take_a_built_in_rules_name(tmp_path, monkeypatch):
    site = {
        "aaa.py": RULE.format(name="grid-overrun", body=""),
        "aaa-1.dist-info/entry_points.txt": "[launchlint.rules]\naaa = aaa\n",
    }
    write(tmp_path / "site", site)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    report = run(tmp_path)
    assert "grid-overrun" in {found["rule"] for found in report["findings"]}
    assert [problem["path"] for problem in report["problems"]] == ["aaa"]


COPIES = """\
from launchlint.api import Rule
from launchlint.checking.plugins import load_rules

for each in load_rules(())[0]:
    globals()[each.name] = Rule(f"copy-of-{each.name}", "", lambda a, check=each.check: check(a))
del each
"""


def test_the_built_in_rules_give_the_same_findings_as_plugins(tmp_path):
    """So they too leave the facts as they are, and read-only facts still give scenarios."""
    write(tmp_path, {"project/main.cu": PROGRAM, "rules/copies.py": COPIES})
    options = ("--notes", "--plugin", "../rules", "--emit-repro", "../repro")
    report = check(tmp_path / "project", *options)
    assert report["problems"] == []
    drawn = {(f["rule"], f["severity"], f["message"]) for f in report["findings"]}
    built_in = {each for each in drawn if not each[0].startswith("copy-of-")}
    assert {(f"copy-of-{rule}", *rest) for rule, *rest in built_in} == drawn - built_in != set()
