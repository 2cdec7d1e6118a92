import pytest
from frontend.lowered import body, function, lower_text, nodes

from launchlint.frontend.clang.request import opencl_request
from launchlint.frontend.unit import lower
from launchlint.ir import nodes as ir
from launchlint.ir.source import Text
from launchlint.repairs.syntax import Document
from launchlint.source.files import Files

SOURCE = "// первая\nvoid f(int *p) {\n\t/* вторая */ p[1] = 0;\n}"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1251"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_columns_count_characters_in_any_encoding(tmp_path, encoding, newline):
    header = tmp_path / "a b.h"
    header.write_bytes(SOURCE.replace("\n", newline).encode(encoding))
    assert Files().read(str(header)) == SOURCE
    for source in (header.read_bytes(), '#include "a b.h"'):
        [store] = nodes(lower_text(tmp_path, source, "main.c"), ir.Assign)
        assert store.span[1:] == (3, 15, 3, 19)


def test_latin_1(tmp_path):
    (tmp_path / "a.c").write_bytes("// größe".encode("latin-1"))
    assert Files().read(str(tmp_path / "a.c")) == "// größe"


@pytest.mark.parametrize(
    "literal",
    [
        '"__kernel void f(__global int *p) {\\n"\n  "\\t/* é */ p[N] = 0; }"',
        'R"(__kernel void f(__global int *p) {\n    p[N] = 0; })"',
        "TEXT(__kernel void f(__global int *p) {\n  /* why */   p[N] = 0; })",
        'HEAD\n"(__global int *p) { p[N] = 0; }"',
    ],
)
def test_embedded_opencl_is_reported_where_it_is_written(tmp_path, literal):
    source = '#define TEXT(...) #__VA_ARGS__\n#define HEAD "__kernel void f"\n'
    source += f"const char *f() {{ return {literal}; }}"
    [string] = nodes(lower_text(tmp_path, source, "main.cpp"), ir.String)
    unit = lower(opencl_request(string.text, "-D N=3", str(tmp_path), ()), Files())
    assert body(unit) == "p[3] = 0"
    span = nodes(unit, ir.Assign)[0].span
    assert span.path == str(tmp_path / "main.cpp")
    assert source.splitlines()[span.line - 1][span.column - 1 : span.end_column - 1] == "p[N]"


def test_opencl_build_options(tmp_path):
    options = '-DA=1 -D B -I "some where" -UC -cl-std=CL2.0 -cl-fast-relaxed-math'
    request = opencl_request(Text(""), options, str(tmp_path), ("/more",))
    assert request.defines == ("A=1", "B")
    assert request.include_paths == (str(tmp_path / "some where"), "/more")
    assert request.flags == ("-cl-std=CL2.0", "-UC")


def test_annotations(tmp_path):
    source = """#define TILE 16
    struct Shape { int rows; }; const int MOST = 9;
    // launchlint: assume n % TILE == 0
    void f(double *out, int n, Shape *s) {
        int m = n;  /* launchlint: extent(out) = s->rows * m */
        if (n)  // launchlint: assume n < MOST
            m++;
        // launchlint: ignore grid-overrun
    }"""
    unit = lower_text(tmp_path, source)
    assert body(unit) == (
        "assume n % 16 == 0 | int m = n | extent(out) = s->rows * m"
        " | if (bool)n | .assume n < 9 | .m++"
    )
    assert nodes(unit, ir.Assume)[1].element_size == 8
    assert unit.errors == ()


@pytest.mark.parametrize(
    ("comment", "problem"),
    [
        ("assume later > 0", "`later` is not a variable in scope"),
        ("assume n >", "`n >` is not a C expression"),
        ("assume n = 1", "without effects"),
        ("extent(n) = 1", "`n` is not a pointer"),
        ("asume n", "expected `assume CONDITION`"),
    ],
)
def test_a_bad_annotation_is_reported_at_the_comment(tmp_path, comment, problem):
    unit = lower_text(tmp_path, f"void f(int n) {{\n  // launchlint: {comment}\n  int later; }}")
    [error] = unit.errors
    assert (error.annotation, error.span[1:3]) == (True, (2, 3))
    assert problem in error.message
    assert len(function(unit).body.statements) == 1


def test_an_annotation_outside_any_function_is_reported(tmp_path):
    [error] = lower_text(tmp_path, "// launchlint: assume n > 0\nint n;").errors
    assert "or just above a function" in error.message


CONTINUED = {
    "directive": """void f(float *p, int n) {
#pragma omp \\
parallel for
for (int i = 0; i < n; i++) p[i] = 0; }""",
    "guessed name in a macro": """#define CLEAR(p) p[outer::\\
first] = 0
void f(int *p) { CLEAR(p); }""",
    "notebook line in a macro": """#define OFF(on) \\
!on
void f(int *p, int on) { p[OFF(on)] = unknown; }""",
    "string": """const char *f() { return "one /* \\
two"; }
void g(int *p) { f<<<1, 1>>>(); }""",
}


@pytest.mark.parametrize("source", CONTINUED.values(), ids=CONTINUED)
def test_spaces_after_a_backslash_change_nothing(tmp_path, source):
    assert lower_text(tmp_path, source.replace("\\\n", "\\ \t\n")) == lower_text(tmp_path, source)


def test_a_statement_is_added_inside_a_continued_line():
    text = "void f() {\n  g(); \\  \n  h();\n}\n"
    edit = Document("/a.cu", text).between(13, 17).followed_by_line("wait();")
    assert edit.text == " wait();"
