"""A finding needs a run that really gets there. Each program has a faulty twin."""

import pytest
from linting import alarms, check_programs, verdicts

HEAD = """#include <cstdlib>
#include <vector>
__global__ void first(float *p) { p[threadIdx.x] = 0; }
__global__ void all(float *p) { p[blockIdx.x * blockDim.x + threadIdx.x] = 0; }
template <class T> T *upload(const std::vector<T> &v) {
    T *p; cudaMalloc(&p, v.size() * sizeof(T));
    cudaMemcpy(p, v.data(), v.size() * sizeof(T), cudaMemcpyHostToDevice);
    return p;
}
float *make(int n) { float *p; cudaMalloc(&p, n * sizeof(float)); return p; }
"""
SIZED = "int main(int, char **argv) { int n = atoi(argv[1]); float *p = make(n); %s }"
MASKED = """__global__ void k(float *p, const int *edge) {
    int i = threadIdx.x;
    if (!edge[i]) p[i + 1] = 0;
}
int main() { std::vector<int> edge(100); %s k<<<1, 100>>>(make(100), upload(edge)); }"""
ROUNDED = "void run(float *p, int n) { all<<<(n + 63) / 64, 64>>>(p); }\n"

# Each: the text, what makes it correct, and what makes it faulty.
PROGRAMS = {
    "step-of-zero": (
        SIZED % "for (int at = 0; at < n; at += n / @) rand(); first<<<1, 64>>>(p);",
        "64",
        "32",
    ),
    "step-over-the-end": (
        SIZED % "int i = 0; while (i != n) i += @; all<<<(n + 63) / 64, 64>>>(p);",
        "64",
        "32",
    ),
    "return-in-the-last-trip": (
        """__global__ void k(float *p, int n) {
            int at = threadIdx.x;
            do { if (at >= n - @) return; at += 2; } while (2 * at < n);
            p[at] = 0;
        }"""
        + SIZED % "k<<<1, 1024>>>(p, n);",
        "2",
        "1",
    ),
    "mask-by-cells": (MASKED % "edge[@] = 1;", "99", "0"),
    "mask-by-formula": (MASKED % "for (int i = 0; i < 100; i++) edge[i] = i % 3 == @;", "0", "1"),
    "mask-by-range": (MASKED % "for (int i = 50; i < @; i++) edge[i] = 1;", "100", "99"),
    "mask-by-chance": (
        MASKED % "for (int i = 0; i < 100; i++) edge[i] = rand(); @",
        "edge[99] = 1;",
        "",
    ),
    "shared-flag": (
        """__global__ void k(float *p, int rows) {
            __shared__ bool active;
            if (threadIdx.x == 0) active = blockIdx.x @ rows;
            __syncthreads();
            if (active) p[blockIdx.x * 32 + threadIdx.x] = 0;
        }
        int main() { k<<<16, 32>>>(make(320), 10); }""",
        "<",
        "<=",
    ),
    "flag-beside-a-host-pointer": (
        """struct Item { int used; float *data; };
        __global__ void k(Item *items) { Item it = items[threadIdx.x]; if (it.used) *it.data = 0; }
        int main() {
            std::vector<float> host(1);
            std::vector<Item> items(64);
            for (int i = 0; i < 64; i++) { items[i].used = @; items[i].data = host.data(); }
            k<<<1, 64>>>(upload(items));
        }""",
        "0",
        "1",
    ),
    "handed-to-a-template": (
        ROUNDED
        + """void (*kept)(float *, int);
        template <class F, class... A> void once(F &&f, A... given) { f(given...); @ }
        template <class F, class... A> void retry(F f, A... given) { once(f, given...); }
        int main() { retry(run, make(128), 128); }""",
        "",
        "kept = f;",
    ),
    "dead-branch": (
        """__global__ void k(char *p, unsigned depth) { p[(1u << (depth - 2)) * threadIdx.x] = 1; }
        static void go(char *p, unsigned depth) {
            if (depth <= 32) k<<<1, 4>>>(p, depth); else k<<<1, 4>>>(p, 40);
            if (depth > 32) first<<<1, depth>>>(make(32));
        }
        int main() { char *p; cudaMalloc(&p, 256); go(p, @); }""",
        "8",
        "33",
    ),
    "host-does-the-rest": (
        """__global__ void k(float *p, int n) {
            int i = blockIdx.x * 64 + threadIdx.x;
            if (i < n) p[i] = 1;
        }
        int main() {
            float *p; cudaMallocManaged(&p, 1000 * sizeof(float));
            k<<<1000 / 64, 64>>>(p, 1000);
            cudaDeviceSynchronize();
            for (int i = @; i < 1000; i++) p[i] = 1;
        }""",
        "960",
        "990",
    ),
    "read-where-flagged": (
        """__global__ void k(float *root, int *found) {
            found[threadIdx.x] = threadIdx.x >= 10;
            if (threadIdx.x >= 10) root[threadIdx.x] = 1;
        }
        int main() {
            std::vector<float> root(99); std::vector<int> found(99);
            float *r = make(99), sum = 0; int *f = upload(found);
            k<<<1, 99>>>(r, f);
            cudaMemcpy(found.data(), f, 396, cudaMemcpyDeviceToHost);
            cudaMemcpy(root.data(), r, 396, cudaMemcpyDeviceToHost);
            for (int i = 0; i < 99; i++) if (@) sum += root[i];
            return sum;
        }""",
        "found[i]",
        "true",
    ),
    "pitch-of-a-caller": (
        "void copy(void *a, void *b, size_t pitch, size_t w) {"
        "    cudaMemcpy2D(a, @, b, 12 * w, 12 * w, 8, cudaMemcpyDeviceToDevice); }",
        "pitch",
        "w",
    ),
    "allocated-if-an-unknown-says-so": (
        "bool ready(); int main() { float *p = 0; if (@) p = make(64); first<<<1, 64>>>(p); }",
        "ready()",
        "false",
    ),
    "opt-in-of-a-lost-kernel": (
        """template <class T> __global__ void k() {}
        int main() {
            auto entry = @;
            cudaFuncSetAttribute(entry, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536);
            cudaLaunchKernel((void *)entry, 1, 64, nullptr, 70000, 0);
        }""",
        "k<int[-1]>",
        "k<int>",
    ),
}
CAPPED = {
    "kernel.cu": HEAD
    + """template <class T> void run(T *, int n) { first<<<1, n>>>(make(8)); }
    template void run<float>(float *, int);""",
    "caller.cpp": """template <class T> void run(T *, int);
    namespace library {
    template <class T> void capped(T *p, int n) { run<T>(p, n < @ ? n : @); }
    #define ONE(T) \\
        template void capped<T>(T *, int);
    #define EACH(F) F(float)
    EACH(ONE)
    #undef ONE
    }""",
}


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    programs = {
        f"{name}-{side}": {"main.cu": HEAD + text.replace("@", part)}
        for name, (text, *parts) in PROGRAMS.items()
        for side, part in zip(("correct", "faulty"), parts, strict=True)
    }
    for most in "89":
        programs[most] = {name: text.replace("@", most) for name, text in CAPPED.items()}
    return check_programs(tmp_path_factory.mktemp("runs"), programs)


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_run_that_cannot_get_there_draws_no_alarm(reports, name):
    assert alarms(reports[f"{name}-correct"]) == []


@pytest.mark.parametrize("name", PROGRAMS)
def test_one_that_can_does(reports, name):
    assert alarms(reports[f"{name}-faulty"])


def test_a_caller_that_a_macro_instantiates_is_followed(reports):
    assert verdicts(reports["8"]) == ["safe"]
    assert verdicts(reports["9"]) != ["safe"]


@pytest.mark.parametrize(
    "body",
    [
        "int v = threadIdx.x + 17; out[v * s / s] = 0;",
        "for (short v = 0; v != 170; v += 5) out[(v + 33) % 34 * s / s] = 0;",
    ],
)
def test_an_index_that_has_wrapped_is_no_witness_of_an_overrun(tmp_path, body):
    text = (
        f"__global__ void k(char *out, int s) {{ {body} }}\n"
        "int main() { char *p; cudaMalloc(&p, 16); k<<<1, 2>>>(p, 138547334); }"
    )
    [report] = check_programs(tmp_path, {"wraps": {"main.cu": text}}).values()
    assert [found["rule"] for found in alarms(report)] == ["index-overflow"]


def test_a_call_that_did_not_parse_may_change_the_globals_of_its_function(tmp_path):
    text = "int n = 64; void shrink(int by) { n -= by; }\n"
    text += "int main() { shrink(1 +* 2); first<<<1, 64>>>(make(n)); }"
    [report] = check_programs(tmp_path, {"lost": {"main.cu": HEAD + text}}).values()
    assert verdicts(report) == ["unknown"]


WRAPS = {
    "irregular": "unsigned v = threadIdx.x; for (int i = 0; i < 40; i++) {"
    " out[v / 5 * 268435456u / 268435456u] = 0; if (i & 1) v += 4; }",
    "negative": "size_t t = threadIdx.x; int at = (size_t)n - (t + 22); out[at + 3] = 0;",
    "dead-trip": "unsigned v = threadIdx.x; for (int i = n; i > n - 9; i--) {"
    " out[v * 400000000u / 400000000u] = 0; if (i % 3 == 1) break; v += 3; }",
}


def test_only_a_wrap_that_happens_and_changes_an_index_counts(tmp_path):
    host = "int main(int, char **argv) { int n = atoi(argv[1]); if (n < 20 || n > 21) return 1;"
    host += " char *p; cudaMalloc(&p, 99); k<<<1, 2>>>(p, n); }"
    programs = {
        name: {"main.cu": f"__global__ void k(char *out, int n) {{ {body} }}\n{host}"}
        for name, body in WRAPS.items()
    }
    reports = check_programs(tmp_path, programs)
    assert verdicts(reports["irregular"]) != ["safe"]
    assert alarms(reports["negative"]) == alarms(reports["dead-trip"]) == []
