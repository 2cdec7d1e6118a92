"""What C++ does without spelling it out, and the correct twin of each fault."""

import pytest
from engine.outcomes import batch, host

USE = "at<<<1, 1>>>(d, 0);"
FREED = "error invalid-buffer"
OWNER = """struct Owner { int *p = 0; Owner() {} Owner(int n) : p(ints(n)) {}
~Owner() { cudaFree(p); } }; Owner make() { return Owner(8); }"""
GUARD = "struct G { int *p; ~G() { cudaFree(p); } };"
DERIVED = "struct B { int *p; }; struct D : B { D() { p = ints(8); } ~D() { cudaFree(p); } };"
TEMPORARIES = {
    "assigned-temporary": (FREED, host(f"Owner o; o = Owner(8); d = o.p; {USE}", OWNER)),
    "assigned-result": (FREED, host(f"Owner o; o = make(); d = o.p; {USE}", OWNER)),
    "assigned-list": (FREED, host(f"Owner o; o = {{8}}; d = o.p; {USE}", OWNER)),
    "assigned-conversion": (FREED, host(f"Owner o; o = 8; d = o.p; {USE}", OWNER)),
    "assigned-choice": (
        "warning invalid-buffer",
        host(f"Owner o; o = n > 1 ? make() : Owner(4); d = o.p; {USE}", OWNER),
    ),
    "assigned-holder": (
        FREED,
        host(f"H h; h = H{{8}}; d = h.o.p; {USE}", f"{OWNER} struct H {{ Owner o; }};"),
    ),
    "sliced-temporary": (
        FREED,
        host(f"B b = D(); d = b.p; {USE}", DERIVED),
    ),
    "sliced-by-assignment": (FREED, host(f"B b; b = D(); d = b.p; {USE}", DERIVED)),
    "cast-to-void": (FREED, host(f"(void)G{{d}}; {USE}", GUARD)),
    "before-a-comma": (FREED, host(f"n = (G{{d}}, 1); {USE}", GUARD)),
    "stepping-a-loop": (FREED, host(f"for (int i = 0; i < 1; G{{d}}) i++; {USE}", GUARD)),
    "tested-by-an-if": (FREED, host(f"if (G{{d}}.p) {USE}", GUARD)),
    "tested-by-a-loop": (FREED, host(f"for (int i = 0; G{{d}}.p && i < 1; i++) {USE}", GUARD)),
    "switched-on": (FREED, host(f"switch (!G{{d}}.p) {{ default: {USE} }}", GUARD)),
    "declared-in-an-if": ("safe", host(f"if (G g{{d}}; g.p) {USE}", GUARD)),
    "ranged-over": (
        "safe",
        host("for (int i : std::vector<int>{1, 2}) at<<<1, 1>>>(d, i);", "#include <vector>"),
    ),
    "assigned-to-an-element": (
        FREED,
        host(f"std::vector<G> v(1); v[0] = G{{d}}; {USE}", f"#include <vector>\n{GUARD}"),
    ),
    "pushed-temporary": (
        FREED,
        host(f"std::vector<G> v; v.push_back(G{{d}}); {USE}", f"#include <vector>\n{GUARD}"),
    ),
    "member-of-a-temporary": (FREED, host(f"d = make().p; {USE}", OWNER)),
    "initialised-by-a-temporary": ("safe", host(f"Owner o = Owner(8); d = o.p; {USE}", OWNER)),
    "assigned-in-a-chain": ("safe", host(f"Owner a, b, c(8); a = b = c; d = a.p; {USE}", OWNER)),
}

FILL = """#include <cmath>
#include <thrust/device_vector.h>
__global__ void fill(int *d, int n) {
int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) d[i] = 0; }
__global__ void sums(int *d) { if (threadIdx.x == 0) d[blockIdx.x] = 0; }
__global__ void through(int *d, int n) {
int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) d[(int)(float)i] = 0; }"""
GRID = "<<<(n + 255) / 256, 256>>>"
BLOCKS = "int blocks = ceil(n / 256.0f);"


def sized(body, most="1 << 27"):
    return host(f"if (n < 1 || n > {most}) return 1; {body}", FILL)


FLOATS = {
    "size-through-a-float": ("unknown", sized(f"float f = n; fill{GRID}(ints(f), n);")),
    "size-through-a-double": ("safe", sized(f"double f = n; fill{GRID}(ints(f), n);")),
    "size-that-a-float-holds": (
        "safe",
        sized(f"float f = n; fill{GRID}(ints(f), n);", "1 << 24"),
    ),
    "padded-in-float": ("unknown", sized(f"{BLOCKS} fill{GRID}(ints(blocks * 256), n);")),
    "masked-after-a-float": (
        "unknown",
        sized(f"int m = (float)n; fill{GRID}(ints((m + 3) & ~3), n);"),
    ),
    "vector-sized-by-a-float": (
        "unknown",
        sized(f"thrust::device_vector<int> v(n * 1.0f); fill{GRID}(v.data().get(), n);"),
    ),
    "grown-in-float": ("unknown", sized(f"int m = n; m *= 1.0f; fill{GRID}(ints(m), n);")),
    "slice-placed-by-a-float": (
        "unknown",
        sized("int m = (float)n; at<<<1, 1>>>(ints(n + 1) + m, 0);"),
    ),
    "index-given-as-a-float": ("unknown", sized("at<<<1, 1>>>(ints(n + 1), (float)n);")),
    "bound-through-a-float": ("unknown", sized(f"float f = n; fill{GRID}(ints(n), f);")),
    "index-through-a-float": ("unknown", sized(f"through{GRID}(ints(n), n);")),
    "both-rounded-alike": ("safe", sized(f"int m = (float)n; fill{GRID}(ints(m), m);")),
    "grid-in-float": ("safe", sized(f"{BLOCKS} fill<<<blocks, 256>>>(ints(n), n);")),
    "padded-to-the-grid": (
        "safe",
        sized(f"{BLOCKS} fill<<<blocks, 256>>>(ints(blocks * 256), n);"),
    ),
    "one-for-each-block": ("safe", sized(f"{BLOCKS} sums<<<blocks, 256>>>(ints(blocks));")),
}

MACROS = """#define PARALLEL _Pragma("omp parallel")
#define PRAGMA(x) _Pragma(#x)
#define OMP(x) PRAGMA(omp x)
#define IN_PARALLEL(code) PARALLEL { code; }
#define SPREAD _Pragma("omp parallel for")
#define UNROLL _Pragma("unroll")"""
RACE = "int i = 98; %s at<<<1, 1>>>(d, i);"
PER_THREAD = "#include <thread>\n%s int i = 500; void reset() { i = 0; }"
IN_A_THREAD = "std::thread t(reset); t.join(); at<<<1, 1>>>(d, i);"
THREADS = {
    "pragma-operator": ("unknown", host(RACE % '_Pragma("omp parallel") { i++; }')),
    "pragma-in-a-macro": ("unknown", host(RACE % "PARALLEL { i++; }", MACROS)),
    "pragma-from-an-argument": ("unknown", host(RACE % "PRAGMA(omp parallel) { i++; }", MACROS)),
    "pragma-from-two-macros": ("unknown", host(RACE % "OMP(parallel) { i++; }", MACROS)),
    "pragma-with-its-code": ("unknown", host(RACE % "IN_PARALLEL(i++)", MACROS)),
    "pragma-on-a-plain-loop": (
        "safe",
        host(f"float h[9];\nSPREAD\nfor (int j = 0; j < 9; j++) h[j] = 0; {USE}", MACROS),
    ),
    "another-pragma": ("safe", host(RACE % "UNROLL for (int j = 0; j < 1; j++) i++;", MACROS)),
    "thread-local": ("unknown", host(IN_A_THREAD, PER_THREAD % "thread_local")),
    "gnu-thread-local": ("unknown", host(IN_A_THREAD, PER_THREAD % "__thread")),
    "shared-by-threads": ("safe", host(IN_A_THREAD, PER_THREAD % "static")),
    "thread-local-in-one-thread": (
        "safe",
        host("reset(); at<<<1, 1>>>(d, i);", PER_THREAD % "thread_local"),
    ),
}

LOG = """#include <memory>
struct Log { int *p; void flush() { at<<<1, 1>>>(p, 0); } ~Log() { %s } };"""
FLUSHING = LOG % "flush();"
FLUSH = "g.p = d; g.flush(); cudaFree(d);"
STATICS = {
    "global-destructor": ("unknown", host(FLUSH, f"{FLUSHING} Log g;")),
    "static-local-destructor": ("unknown", host(f"static Log g; {FLUSH}", FLUSHING)),
    "never-named": ("unknown", host("Log g; g.p = d;", f"{FLUSHING} Log unused;")),
    "owned-by-a-global": (
        "unknown",
        host(f"o.reset(new Log); Log &g = *o; {FLUSH}", f"{FLUSHING} std::unique_ptr<Log> o;"),
    ),
    "destructor-that-launches-nothing": ("safe", host(FLUSH, LOG % 'puts("");' + "Log g;")),
}

COUNTED = "int gone = 0; struct C { ~C() { gone++; } };"
POOLED = "int *pool, users = 3; struct C { ~C() { if (--users == 0) cudaFree(pool); } };"
COUNT = "C *c = new C[3]; delete[] c; at<<<1, 1>>>(d, 97 + gone);"
VECTORS = "thrust::device_vector<int> v(8), w(8); d = %s.data().get(); v = std::move(w);"
THRUST = "#include <thrust/device_vector.h>"
RELEASES = {
    "deleted-array-counts": ("unknown", host(COUNT, COUNTED)),
    "deleted-members-count": (
        "unknown",
        host(COUNT.replace("C", "H"), f"{COUNTED} struct H {{ C c; }};"),
    ),
    "deleted-array-frees-at-last": (
        "unknown",
        host(f"pool = d; C *c = new C[3]; delete[] c; {USE}", POOLED),
    ),
    "deleted-array-is-unrelated": ("safe", host(f"C *c = new C[3]; delete[] c; {USE}", COUNTED)),
    "deleted-strings": (
        "safe",
        host(f"auto *s = new std::string[3]; delete[] s; {USE}", "#include <string>"),
    ),
    "vector-moved-onto": (FREED, host(f"{VECTORS % 'v'} w.resize(8); {USE}", THRUST)),
    "vector-moved-from": ("safe", host(f"{VECTORS % 'w'} w.resize(8); {USE}", THRUST)),
}

LAST = "at<<<1, 1>>>(d, 99 + calls);"
METHOD = "int calls = 0; struct S { void step() { calls++; } };"
ALLOCATOR = "int calls = 0; void *operator new(size_t n, int, int) { calls++; return malloc(n); }"
UNNAMED = {
    "pointer-to-method": ("unknown", host(f"S s; auto f = &S::step; (s.*f)(); {LAST}", METHOD)),
    "pointer-to-method-afterwards": (
        "safe",
        host(f"S s; auto f = &S::step; {LAST} (s.*f)();", METHOD),
    ),
    "placement-allocator": ("unknown", host(f"int *p = new (1, 2) int; {LAST}", ALLOCATOR)),
}
CASES = TEMPORARIES | FLOATS | THREADS | STATICS | RELEASES | UNNAMED
outcomes = batch(CASES)


@pytest.mark.parametrize("name", CASES)
def test_outcome(outcomes, name):
    assert outcomes[name] == CASES[name][0]
