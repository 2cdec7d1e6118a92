import os

import pytest
from frontend.lowered import body, function, lower_text, nodes, without_completion

from launchlint.frontend.clang.request import ParseFailure, ParseRequest
from launchlint.frontend.unit import lower
from launchlint.ir import nodes as ir
from launchlint.source.files import Files

DECLARED = """
__global__ void k(float *p, int n) {}
template <class T> __global__ void generic(T *p, int n) {}
#define HIDDEN() do { if (n) { report(); i = UNKNOWN; } } while (0)
#define NOTHING(x)
"""
BROKEN = {
    "if (i >= n) UNKNOWN; p[i] = 0": "lost(i, n) | p[i] = 0.0",
    "if (i >= UNKNOWN) return": "if lost(i) | .return",
    "if (unknown(i) && n) return": "if lost(i) && (bool)n | .return",
    "if (i) n++; else n = ns::x": "if (bool)i | .n++ | else | .lost(n)",
    "n = UNKNOWN": "lost(n)",
    "n = unknown()": "n = lost()",
    "n = static_cast<Unknown>(i)": "lost(n, i) | lost()",
    "int w = UNKNOWN, v = 2": "int w = lost() | int v = 2",
    "Unknown u; n = u.i": "? u = lost() | n = lost(u)",
    "Unknown::g(i)": "? i = lost(i)",
    "CHECK(cudaMalloc(&p, 4))": "(cudaMalloc(&p, 4); lost())",
    "unknown(n + 1, i, p + 1)": "lost(i, p)",
    "for (; i < n; i += ns::step) p[i] = 0": "while lost(i, n) | .p[i] = 0.0",
    "switch (n) { case UNKNOWN: break; }": "block | .lost(n) | .switch opaque(n)",
    "NOTHING(n); i++": "i++",
    "\n#if 0\nn++;\n#endif\ni++": "i++",
    "k<<<1, 1>>>(p, UNKNOWN)": "k<<<1, 1>>>(p, lost())",
    "k<<<1, 1>>>(p, unknown(n))": "k<<<1, 1>>>(p, lost(n))",
    "generic<<<1, 1>>>(p, unknown())": "generic<<<1, 1>>>(p, lost())",
    "k<<<1, 1, 0, ns::stream()>>>(p, n)": (
        "k<<<dim3::dim3(1, 1, 1), dim3::dim3(1, 1, 1), 0, lost()>>>(p, n)"
    ),
}


@pytest.fixture(scope="module", autouse=True)
def errors_stay():
    with without_completion():
        yield


@pytest.fixture(scope="module")
def broken(tmp_path_factory):
    functions = (f"void f{i}(float *p, int n, int i) {{ {s}; }}\n" for i, s in enumerate(BROKEN))
    return lower_text(tmp_path_factory.mktemp("broken"), DECLARED + "".join(functions))


@pytest.mark.parametrize("source", BROKEN)
def test_broken_statement(broken, source):
    assert body(broken, f"f{list(BROKEN).index(source)}") == BROKEN[source]


def test_lost_code_names_the_variables_that_a_macro_hides(tmp_path):
    lost = nodes(lower_text(tmp_path, DECLARED + "void f(int n, int i) { HIDDEN(); }"), ir.Lost)
    assert "i" in {local.variable.name for each in lost for local in each.variables}


def test_launches_with_a_broken_argument_are_not_lost(broken):
    assert [site.lost for site in broken.sites] == [""] * 4


def test_an_unknown_parameter_type_is_opaque(tmp_path):
    unit = lower_text(tmp_path, "__global__ void f(Unknown u, float *p) { p[0] = u.x; p[1] = 0; }")
    assert function(unit).parameters[0].type.kind == "opaque"
    assert body(unit) == "p[0] = lost(u) | p[1] = 0.0"


def test_a_record_keeps_the_members_that_parse(tmp_path):
    unit = lower_text(tmp_path, "struct S { Unknown u; int n; }; void f(S *s) { s[1].n = s->n; }")
    assert body(unit) == "s[opaque(1)].n = s->n"


def test_one_error_does_not_cost_a_template_its_body(tmp_path):
    source = """template <class T> __global__ void k(T *p, int n) {
        typedef lib::Sum<T> Sum;
        float s = Sum(n).of(p[0]);
        p[n] = s;
    }
    void f(float *p) { k<<<1, 1>>>(p, 1); }"""
    assert body(lower_text(tmp_path, source), "k") == "lost() | float s = lost(n, p) | p[n] = s"


def test_a_discarded_branch_is_not_lost_code(tmp_path):
    source = """template <int N> void g(int n) { if constexpr (N) { n++; } else { n--; } }
    void f() { g<0>(1); UNKNOWN; }"""
    assert body(lower_text(tmp_path, source), "g") == "block | .n--"


def test_a_lambda_may_change_what_only_its_lost_code_names(tmp_path):
    unit = lower_text(tmp_path, "void f(int n) { auto l = [&] { n += ns::x; }; }")
    assert [local.variable.name for local in nodes(unit, ir.Lost)[0].variables] == ["n"]


def test_a_global_with_a_broken_value_is_not_zero(tmp_path):
    assert isinstance(lower_text(tmp_path, "int g = UNKNOWN;").variables["g"].value, ir.Lost)


def test_a_constant_with_a_guessed_value_is_not_folded(tmp_path):
    source = "const int c = static_cast<Unknown>(2.5); int f() { return c; }"
    assert body(lower_text(tmp_path, source)) == "return c"


def test_deep_nesting_is_lost(tmp_path):
    unit = lower_text(tmp_path, "int f(int n) { return " + " + ".join(["n"] * 2000) + "; }")
    assert {lost.reason for lost in nodes(unit, ir.Lost)} == {
        "it is nested more than 300 levels deep"
    }


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_an_included_pipe_is_not_read(tmp_path):
    os.mkfifo(tmp_path / "pipe.h")
    with pytest.raises(ParseFailure, match="not a regular file"):
        lower_text(tmp_path, '#include "pipe.h"\n')


def test_a_missing_file(tmp_path):
    with pytest.raises(ParseFailure, match="cannot read the file"):
        lower(ParseRequest(str(tmp_path / "absent.cu"), "cuda"), Files())
