"""Notes on arithmetic that only extreme inputs wrap."""

import pytest
from linting import check_programs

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


def test_a_line_gets_one_note_for_the_product_that_wraps_first(findings):
    (note,) = findings["narrow"]
    assert note["message"].startswith("`l * batch * heads * length * length` reaches 2")
    assert set(note["witness"]["inputs"].values()) == {128}


def test_64_bit_products_get_no_note(findings):
    assert findings["wide"] == []


def test_a_grid_is_not_over_its_limit_by_a_product_that_wraps_before(findings):
    assert [found["rule"] for found in findings["grid"]] == ["index-overflow"]
