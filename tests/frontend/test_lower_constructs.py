import pytest
from frontend.lowered import body, function, lower_text, nodes

from launchlint.ir import nodes as ir
from launchlint.ir.printer import describe

DECLARED = """
#include <memory>
#include <utility>
void use(...);
struct P { int x, y; };
struct Q { int q; };
struct R : P, Q { union { int u; float v; }; unsigned bits : 3; };
struct Buf { float *p = nullptr; Buf(int n = 4); Buf(const Buf &); ~Buf(); };
struct A { virtual int get(); virtual ~A(); };
struct It { int i; bool operator!=(const It &) const; It &operator++(); int operator*() const; };
struct Range { It begin(); It end(); };
Buf make(); void take(Buf); void look(const long &);
enum { THREE = 3 }; constexpr int FOUR = 4;
template <class T> constexpr int BYTES = sizeof(T);
"""

STATEMENTS = {
    # Expressions
    "p[n] = *(p + 2)": "p[n] = p[2]",
    "*p = n": "*p = (float)n",
    "n = THREE * FOUR": "n = 12",
    "n = BYTES<double>": "n = 8",
    "n = 7 / 2": "n = 7 / 2",
    "n = 65536 * 65536": "n = 65536 * 65536",
    "const int c = 5; use(c, &c)": "int c = 5 | use(5, &c)",
    "use(p + n - p)": "use((p + n - p) / 4)",
    "use(n * sizeof(p), sizeof(P *))": "use((unsigned long)n * sizeof(float *), sizeof(P *))",
    "(n ? p[0] : p[1]) = 1": "*((bool)n ? p + 0 : p + 1) = 1.0",
    "n = n ?: 3": "n = (int $2 = n; $2 ? $2 : 3)",
    "n = ({ int t = n; t + 1; })": "n = (int t = n; t + 1)",
    "reinterpret_cast<int &>(*p) = n": "*p = n",
    "look(std::move(n)); use(std::addressof(n))": "look(&temporary((long)n)) | use(&n)",
    "if constexpr (FOUR > 9) n++; else n--": "n--",
    "look(n)": "look(&temporary((long)n))",
    "if (__builtin_expect(n, 0)) n++": "if (bool)(long)n | .n++",
    # Members
    "R r; r.q = r.u": "R r | r.@8.q = r.u",
    "R r; r.bits = 1": "R r | opaque(r.bits = opaque(1))",
    "R *r = 0; Q *q = r; r = (R *)q": (
        "R * r = NULL | Q * q = (R * $4 = r; $4 ? &$4->@8 : NULL)"
        " | r = (Q * $5 = q; $5 ? $5 - 8 : NULL)"
    ),
    # Initialisers
    "P a = P(), b{}, c": "P a = {} | P b = {} | P c",
    "P a = {.y = n}": "P a = {@4: n}",
    "int m[2][2] = {1, 2, 3}": "int[2][2] m = {@0: {@0: 1, @4: 2}, @8: {@0: 3}}",
    "struct S { int a; dim3 g; } s = {1, {2, 3}}": "S s = {@0: 1, @4: dim3::dim3(2, 3, 1)}",
    'char s[] = "hi"': 'char[3] s = "hi"',
    "P a; auto &[x, y] = a; n = y": "P a | P & $3 = &a | n = $3->y",
    "float a[n]": "float[n] a of (unsigned long)n * 4 bytes",
    "static int once = n, fixed = 3": "static once = n",
    # Objects
    "Buf b; Buf c = b": "Buf b [Buf::~Buf] = Buf::Buf(4) | Buf c [Buf::~Buf] = Buf::Buf(&b)",
    "take(make())": "take(make())",
    "make()": "&temporary(make()) [Buf::~Buf]",
    "const Buf &b = make()": "const Buf & b = &extended(make()) [Buf::~Buf]",
    "use(new int[n], new int(n), new P, new P())": (
        "use(new int[(unsigned long)n], new int(n), new P, new P({}))"
    ),
    "new (p) P{1, 2}": "new (p) P({@0: 1, @4: 2})",
    "delete[] p": "free(p)",
    "A *a = 0; a->get(); a->A::get()": "A * a = NULL | virtual A::get(a) | A::get(a)",
    "delete (A *)p": "(A * $2 = p; if $2; virtual A::~A($2); free($2); opaque())",
    # Control
    "for (; n;) break": "while (bool)n | .break",
    "for (;; n++) continue": "while true step n++ | .continue",
    "for (n = 0;;) {}": "block | .n = 0 | .while true",
    "do n++; while (n < 3)": "do while n < 3 | .n++",
    "while (int w = n) n--": "while (int w = n; (bool)w) | .n--",
    "if (n++; n) use()": "block | .n++ | .if (bool)n | ..use()",
    "if (n) n++; else n--": "if (bool)n | .n++ | else | .n--",
    "switch (n) { case 1: case 2: n++; default: break; }": (
        "switch n | case 1, 2 | .n++ | case default | .break"
    ),
    "goto out; out: n++": "goto out | out: | n++",
    "try { throw; } catch (...) { n++; }": "try | .throw | catch | .n++",
    'asm("exit;" : "=r"(n) : "r"(p))': "asm(n : p) [jumps]",
    "\n#pragma omp atomic\nn++": "n++",
    "int a[2]; for (int x : a) use(x)": (
        "int[2] a | block | .int (&)[2] __range1 = a | .int * __begin1 = __range1"
        " | .int * $5 = __range1 + 2 | .while __begin1 != $5 step __begin1 += 1"
        " | ..int x = *__begin1 | ..use(x)"
    ),
    "Range r; for (int x : r) {}": (
        "Range r | block | .Range & __range1 = &r | .It __begin1 = Range::begin(__range1)"
        " | .It $5 = Range::end(__range1)"
        " | .while It::operator!=(&__begin1, &$5) step It::operator++(&__begin1)"
        " | ..int x = It::operator*(&__begin1) | ..block"
    ),
}


@pytest.fixture(scope="module")
def statements(tmp_path_factory):
    functions = (f"void f{i}(float *p, int n) {{ {s}; }}\n" for i, s in enumerate(STATEMENTS))
    unit = lower_text(tmp_path_factory.mktemp("statements"), DECLARED + "".join(functions))
    assert unit.errors == ()
    return {source: body(unit, f"f{index}") for index, source in enumerate(STATEMENTS)}


@pytest.mark.parametrize("source", STATEMENTS)
def test_statement(statements, source):
    assert statements[source] == STATEMENTS[source]


def test_generated_members_work_member_by_member(tmp_path):
    source = "struct Two { int tag = 7; Buf a; }; void f() { Two t; Two u = t; }"
    unit = lower_text(tmp_path, DECLARED + source)
    printed = {
        key.split()[0]: body(unit._replace(functions={key: found}), found.name)
        for key, found in unit.functions.items()
        if found.name.startswith("Two::")
    }
    assert printed == {
        "construct": "this->tag := 7 | this->a := Buf::Buf(4)",
        "copy": "this->tag := other->tag | this->a := Buf::Buf(&other->a)",
        "destroy": "Buf::~Buf(&this->a)",
    }


def test_a_destructor_destroys_members_on_every_path(tmp_path):
    unit = lower_text(tmp_path, DECLARED + "struct S { Buf b; int n; ~S() { if (n) return; } };")
    expected = "block | .if (bool)this->n | ..Buf::~Buf(&this->b) | ..return | Buf::~Buf(&this->b)"
    assert body(unit, "S::~S") == expected


def test_a_returned_local_is_elided(tmp_path):
    unit = lower_text(tmp_path, DECLARED + "Buf f() { Buf b(1); return b; }")
    assert body(unit) == "Buf b [Buf::~Buf] = Buf::Buf(1) | return b [elided]"


def test_an_inherited_constructor_keeps_its_default_arguments(tmp_path):
    source = "struct B { B(int, int = 9); }; struct D : B { using B::B; }; void f() { D d(1); }"
    unit = lower_text(tmp_path, source)
    assert body(unit) == "D d = D::B(1, 9)"
    assert body(unit, "D::B") == "this->@0 := B::B($1, $2)"


def test_records_list_their_final_overriders(tmp_path):
    source = "struct B : A { B() {} int get() override { return 1; } };"
    unit = lower_text(tmp_path, DECLARED + source)
    assert body(unit, "B::B") == "this->@0 := A::A() | *this := dynamic_type(B)"
    assert dict(unit.records["B"].overriders)["c:@S@A@F@get#"] == function(unit, "B::get").key


@pytest.mark.parametrize(
    ("closure", "captures", "result"),
    [
        ("[=] { return n; }", "{@0: n}", "this->n"),
        ("[&] { return n; }", "{@0: &n}", "*this->n"),
        ("[=] { return m; }", "{@0: this}", "this->this->m"),
        ("[*this] { return m; }", "{@0: *this}", "this->this.m"),
        ("[z = n + 1] { return z; }", "{@0: n + 1}", "this->z"),
        ("[=](auto... none) { return n; }", "{@0: n}", "this->n"),
    ],
)
def test_captures(tmp_path, closure, captures, result):
    unit = lower_text(
        tmp_path, f"struct S {{ int m; void f(int n) {{ auto l = {closure}; l(); }} }};"
    )
    assert f" l = {captures} |" in body(unit, "S::f")
    [operator] = [each for each in unit.functions.values() if each.name.endswith("operator()")]
    assert body(unit, operator.name) == f"return {result}"


def test_each_instantiation_has_its_own_lambda(tmp_path):
    source = "template <int N> int g() { return [] { return N; }(); } void f() { g<1>(); g<2>(); }"
    unit = lower_text(tmp_path, source)
    callees = [nodes(unit, ir.Call, name)[0].callee.key for name in ("g<1>", "g<2>")]
    assert [unit.functions[key].body.statements[0].value.value for key in callees] == [1, 2]


def test_a_shared_array_that_a_lambda_uses_is_a_global(tmp_path):
    source = "__global__ void f() { __shared__ int s[4], t[4]; [&] { s[0] = 1; }(); }"
    unit = lower_text(tmp_path, source)
    assert [(v.name, v.storage) for v in unit.variables.values()] == [("s", "shared")]
    assert body(unit).startswith("shared int[4] t |")


def test_globals(tmp_path):
    source = "__constant__ float c[4]; __device__ int d = 3; __managed__ int m; extern int e;"
    found = lower_text(tmp_path, source).variables.values()
    assert [(v.key, v.storage, v.value and describe(v.value)) for v in found] == [
        ("c", "constant", None),
        ("d", "device", "3"),
        ("m", "managed", None),
    ]


def test_launch_bounds_use_template_arguments(tmp_path):
    source = """template <int N> __global__ void __launch_bounds__(N * 32, 2) k() {}
    void f() { k<4><<<1, 1>>>(); }"""
    assert function(lower_text(tmp_path, source), "k<4>").max_threads == 128


def test_the_device_side_has_its_own_body(tmp_path):
    source = """__host__ __device__ int f(int n) {
    #ifdef __CUDA_ARCH__
        return n + __CUDA_ARCH__;
    #else
        return n;
    #endif
    }"""
    found = function(lower_text(tmp_path, source, cuda_arch=750))
    assert describe(found.body.statements[0].value) == "n"
    on_device = found.device_body.statements[0].value
    assert describe(on_device) == "n + 750"
    assert on_device.left.address.variable == found.parameters[0]


def test_old_c(tmp_path):
    source = """struct P { int x; struct { int y, z; } in; };
    f(a) char *a; { struct P p = {.in.y = 1, .in.z = 2}; register int n = a; undeclared(n); }"""
    unit = lower_text(tmp_path, source, "main.c")
    assert body(unit) == "P p = {@4: {@0: 1, @4: 2}} | int n = (int)a | undeclared(n)"
    assert function(unit).key == "f"


def test_a_c_file_that_is_really_cxx(tmp_path):
    unit = lower_text(tmp_path, "void f(int &n) { n = 1; }", "main.c")
    assert (unit.language, body(unit)) == ("c++", "*n = 1")


def test_opencl(tmp_path):
    source = """__kernel __attribute__((reqd_work_group_size(8 * 2, 4, 1)))
    void f(__global float4 *p, __local int *l, __constant int c[]) {
        __local int t[2]; int2 q = (int2)(get_global_id(0), 1); p[q.x].s1 = 0; p->xy = p->zw;
    }"""
    unit = lower_text(tmp_path, source, "main.cl")
    found = function(unit)
    assert (found.kernel, found.required_block) == (True, (16, 4, 1))
    assert [each.type.space for each in found.parameters] == ["device", "shared", "constant"]
    assert body(unit) == (
        "shared int[2] t | int2 q = {@0: (int)get_global_id(0), @4: 1} | p[q.x].s1 = 0.0"
        " | opaque(*p = opaque(opaque(*p)))"
    )
    assert nodes(unit, ir.FunctionRef) == [ir.FunctionRef("get_global_id", "get_global_id", True)]


def test_describe_reads_as_source(tmp_path):
    source = "struct S { int m; float *d; float f(int &r, S *s) { return d[(m + r) * s->m]; } };"
    [returned] = nodes(lower_text(tmp_path, source), ir.Return, "S::f")
    assert describe(returned.value) == "d[(m + r) * s->m]"
