"""Notes on arithmetic that only extreme inputs wrap."""

import json

import pytest
from linting import check, check_programs, write

KERNEL = "__global__ void k(float *d) { d[threadIdx.x] = 0; }\n"
LAYERS = """\
void forward(float *d, {0} layers, {0} batch, {0} heads, {0} length) {{
    for (int l = 0; l < layers; l++)
        k<<<1, 1>>>(d + l * batch * heads * length * length);
}}
"""
PROGRAMS = {
    "narrow": LAYERS.format("int"),
    "wide": LAYERS.format("size_t"),
    "grid": "void fill(float *d, int a, int b, int c) { k<<<a * b * c / 256 + 1, 1>>>(d); }",
}


@pytest.fixture(scope="module")
def findings(tmp_path_factory):
    programs = {name: {"main.cu": KERNEL + text} for name, text in PROGRAMS.items()}
    reports = check_programs(tmp_path_factory.mktemp("notes"), programs, "--notes")
    return {name: report["findings"] for name, report in reports.items()}


def test_a_note_names_the_smallest_size_that_wraps(findings):
    (note,) = findings["narrow"]
    assert note["message"].startswith("`l * batch * heads * length * length` reaches 2")
    assert set(note["witness"]["inputs"].values()) == {74}


def test_64_bit_products_get_no_note(findings):
    assert findings["wide"] == []


def test_a_grid_is_not_over_its_limit_by_a_product_that_wraps_before(findings):
    assert [found["rule"] for found in findings["grid"]] == ["index-overflow"]


SEVERAL = """\
__global__ void k(float *d, int a, int b, int c) {
    d[a * b] = 0;%s
    d[a * b * c] = 0;%s
}
void first(float *d, int a, int b, int c) {
    cudaMemset(d, 0, a * b);
    cudaMemset(d, 0, a * b * c); k<<<1, 1>>>(d, 1, 1, 1);
}
void second(float *d, int a, int b, int c) { k<<<1, 1>>>(d, a, b, c); }
"""
IGNORE = " // launchlint: ignore[index-overflow]"


@pytest.mark.parametrize(
    ("comments", "lines"),
    [(("", ""), [3, 7]), ((IGNORE, ""), [3, 7]), (("", IGNORE), [2, 7]), ((IGNORE, IGNORE), [7])],
)
def test_a_kernel_and_a_host_function_get_one_note_each(tmp_path, comments, lines):
    """A comment on any wrap of the group still counts as used, and accepts only its own."""
    write(tmp_path, {"main.cu": SEVERAL % comments})
    findings = check(tmp_path, "--notes", "--report-unused-ignores")["findings"]
    assert [found["line"] for found in findings] == lines


def test_a_baseline_with_a_note_for_each_line_accepts_the_groups(tmp_path):
    lines = SEVERAL.replace("%s", "").replace(" ", "").splitlines()
    entry = {"path": "main.cu", "rule": "index-overflow", "severity": "note"}
    listed = [
        {**entry, "kernel": kernel, "buffer": f"line {n}", "code": lines[n - 1]}
        for n, kernel in {2: "k", 3: "k", 6: "", 7: ""}.items()
    ]
    baseline = {"format": "launchlint-baseline", "version": 1, "findings": listed}
    write(tmp_path, {"main.cu": SEVERAL % ("", ""), "old.json": json.dumps(baseline)})
    assert check(tmp_path, "--notes", "--baseline", "old.json")["findings"] == []
