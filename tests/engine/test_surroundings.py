"""What goes on beside the path that is executed, and must not be taken as harmless."""

import pytest
from engine.outcomes import PRELUDE, batch, device, host, outcome
from linting import check_programs

USE = "at<<<1, 1>>>(d, 0);"
USE_I = "at<<<1, 1>>>(d, i);"
THREADS = "#include <future>\n#include <thread>\n#include <vector>"
VECTOR = "#include <vector>"
STORE = "void store(void *p) { *(int *)p = 100; }"
POOL = """cudaMemPool_t pool; cudaDeviceGetDefaultMemPool(&pool, %d);
cudaMallocFromPoolAsync(&d, 4, pool, 0);"""
MODULE = """CUmodule m; CUfunction f; cuModuleLoad(&m, "%s"); cuModuleGetFunction(&f, m, "each");
void *given[] = {&d}; cuLaunchKernel(f, 1, 1, 1, %d, 1, 1, 0, 0, given, 0);"""
CONSTANT = "__global__ void c(int *d, const __grid_constant__ int i) { %s; }"
PARSE = "int i = 100; try { i = std::stoi(%s) ? 0 : 1; } catch (...) { %s } " + USE_I


def openmp(clauses, statement, after=USE_I, before=""):
    variables = "int i = 0, j = 100; float h[9];"
    return host(f"{variables}\n#pragma omp {clauses}\n{statement}\n{after}", before)


def calling(call, callee):
    return openmp("parallel for", f"for (j = 0; j < 9; j++) h[j] = {call};", before=callee)


def length_after(statement):
    use = "at<<<1, 1>>>(ints(strlen(b)), 7);"
    return host(f'char b[16] = ""; {statement} {use}', "#include <cstring>")


CASES = {
    "parallel-block": ("unknown", openmp("parallel num_threads(4)", "{ i += 50; }")),
    "private-copy": (
        "unknown",
        openmp(
            "parallel for \\\n private(j)", "for (int k = 0; k < 9; k++) j = 0;", "i = j;" + USE_I
        ),
    ),
    "private-counter": (
        "unknown",
        openmp("parallel for", "for (j = 0; j < 9; j++) h[j] = 0;", "i = j;" + USE_I),
    ),
    "parallel-launches": (
        "unknown",
        openmp("parallel for", f"for (i = 0; i < 9; i++) {USE_I}", ""),
    ),
    "parallel-arithmetic": ("safe", openmp("parallel for", "for (j = 0; j < 9; j++) h[j] = j;")),
    "parallel-calls": ("safe", calling("f(h, j)", "float f(float *h, int j) { return h[j] * 2; }")),
    "parallel-call-gets-an-integer": (
        "unknown",
        calling("f(&i)", "int f(int *i) { return *i ^= 0; }"),
    ),
    "parallel-call-counts": ("unknown", calling("f()", "int count; int f() { return count++; }")),
    "parallel-call-is-not-seen": ("unknown", calling("f(j)", "float f(int);")),
    "private-temporary": (
        "safe",
        openmp("parallel for private(j)", "for (int k = 0; k < 9; k++) j = 2 * k, h[k] = j;"),
    ),
    "fault-under-a-directive": (
        "error grid-overrun",
        openmp("parallel", "at<<<1, 1>>>(d, j);", ""),
    ),
    "freed-before-the-join": (
        "unknown",
        host(f"std::thread t([&] {{ {USE} }}); cudaFree(d); t.join();", THREADS),
    ),
    "launched-before-the-join": (
        "unknown",
        host(f"int i = 100; std::thread t([&] {{ i = 0; }}); {USE_I} t.join();", THREADS),
    ),
    "launched-after-the-join": (
        "safe",
        host(f"int i = 100; std::thread t([&] {{ i = 0; }}); t.join(); {USE_I}", THREADS),
    ),
    "one-task-awaited-twice": (
        "unknown",
        host(
            "int i = 100; auto a = std::async([] {}), b = std::async([&] { i = 0; });"
            f"a.wait(); a.get(); {USE_I}",
            THREADS,
        ),
    ),
    "task-awaited": (
        "safe",
        host(f"int i = std::async([] {{ return 0; }}).get(); {USE_I}", THREADS),
    ),
    "callback-stores-later": (
        "unknown",
        host(f"int i; cudaLaunchHostFunc(0, store, &i); i = 0; {USE_I}", STORE),
    ),
    "callback-stores-elsewhere": (
        "safe",
        host(f"int i; cudaLaunchHostFunc(0, store, &i); {USE}", STORE),
    ),
    "pointer-into-grown-vector": (
        "unknown",
        host(
            f"std::vector<int> v(1, 100); int &r = v[0]; v.resize(99); r = 0;int i = v[0]; {USE_I}",
            VECTOR,
        ),
    ),
    "pointer-into-reserved-vector": (
        "safe",
        host(
            "std::vector<int> v(1, 100); v.reserve(9); int &r = v[0]; v.push_back(1); r = 0;"
            f"int i = v[0]; {USE_I}",
            VECTOR,
        ),
    ),
    "constructor-function": (
        "error grid-overrun",
        host(USE_I, "static int i; __attribute__((constructor)) static void f() { i = 100; }"),
    ),
    "word-sorts-earlier": (
        "warning grid-overrun",
        host(f'int i = strcmp(argv[2], "m") < 0 ? 100 : 0; {USE_I}', "#include <cstring>"),
    ),
    "no-number-caught": ("unknown", host(PARSE % ("argv[2]", ""), "#include <string>")),
    "no-hex-number-caught": ("unknown", host(PARSE % ("argv[2], 0, 16", ""), "#include <string>")),
    "no-number-refused": ("safe", host(PARSE % ("argv[2]", "return 1;"), "#include <string>")),
    "kernel-cast": ("unknown", host("auto f = (void (*)(int *, double))at; f<<<1, 1>>>(d, 1);")),
    "kernel-pointer": ("safe", host("auto f = at; f<<<1, 1>>>(d, 1);")),
    "pool-of-another-device": ("unknown", host(POOL % 1 + USE)),
    "pool-of-this-device": ("safe", host(POOL % 0 + USE)),
    "module-of-another-name": ("unknown", host(MODULE % ("other.ptx", 9), "#include <cuda.h>")),
    "module-of-this-file": (
        "safe",
        host(MODULE % ("out/main.sm_90.cubin", 9), "#include <cuda.h>"),
    ),
    "grid-constant-written": ("unknown", host("c<<<1, 1>>>(d, 0);", CONSTANT % "(int &)i = 1")),
    "grid-constant-read": ("safe", host("c<<<1, 1>>>(d, 0);", CONSTANT % "d[i] = 1")),
    "forked-child": ("unknown", host(f"if (!fork()) {USE}", "#include <unistd.h>")),
    "snprintf-cuts": ("error grid-overrun", length_after('snprintf(b, 4, "%s", "abcdefgh");')),
    "snprintf-fits": ("safe", length_after('snprintf(b, 9, "%s", "abcdefgh");')),
    "strncat-cuts": ("error grid-overrun", length_after('strncat(b, "abcdefgh", 7);')),
    "strncpy-cuts": ("unknown", length_after('strncpy(b, "abcdefgh", 3);')),
    "breakpoint": ("unknown", device("__brkpt();")),
    "no-such-barrier": ("unknown", device('asm volatile("bar.sync 16;");')),
    "named-barrier": ("safe", device('asm volatile("bar.sync 1, 64;");')),
    "discarded-volatile-read": ("error grid-overrun", device("(void)((volatile int *)d)[100];")),
}
outcomes = batch(CASES)


@pytest.mark.parametrize("name", CASES)
def test_outcome(outcomes, name):
    assert outcomes[name] == CASES[name][0]


def test_another_files_initialiser_runs_before_main(tmp_path):
    files = {
        "main.cu": PRELUDE + "int count();\nint main() { at<<<1, 1>>>(ints(1), count()); }",
        "registry.cpp": """static int layers;
struct Layer { Layer() { layers++; } };
static Layer first;
int count() { return layers; }""",
    }
    report = check_programs(tmp_path, {"registry": files}, "--jobs", "1")["registry"]
    assert outcome(report) == "error grid-overrun"
