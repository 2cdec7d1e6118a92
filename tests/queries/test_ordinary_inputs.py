"""Which inputs make a fault worth a warning, and which witness is shown for it."""

import pytest
from linting import alarms, check_programs, verdicts

SHARED = """
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#define ID (int)(blockIdx.x * blockDim.x + threadIdx.x)
#define GRID(n) ((n) + 255) / 256, 256
#define CHECK(call) if ((call) != cudaSuccess) exit(1)
static float *make(size_t n) { float *p; CHECK(cudaMalloc(&p, n * sizeof(float))); return p; }
"""
MAIN = """
__global__ void k(float *a, int n, int m) { int i = ID; %s }
int main(int argc, char **argv) {
    if (argc != 4) return 2;
    int n = atoi(argv[1]), m = atoi(argv[2]), t = atoi(argv[3]);
    %s
}
"""
GUARDED, UNGUARDED = "if (i < n) a[i] = 0;", "a[i] = 0;"
WHOLE = "k<<<GRID(n)>>>(make(n), n, m);"
UPLOAD = "float *a = make(5000), *h = new float[n];"
COPY = "cudaMemcpy(a, h, n * sizeof(float), cudaMemcpyHostToDevice)"
MIXED_UP = "size_t j = blockIdx.x * gridDim.x + threadIdx.x; if (j < n) a[j] = 0;"

PRECONDITIONS = {
    "stencil": (('if (i < n) printf("%f", i < 3 ? a[i + 3] : a[i - 3]);', WHOLE), ["n >= 6"]),
    "interior": ((GUARDED, "k<<<GRID(n - 2)>>>(make(n), n - 2, 0);"), ["n >= 3"]),
    "layers": (
        (
            'printf("%f", a[i] + a[i + 256 * (n / 256)]);',
            "k<<<n / 256 + 1, 256>>>(make((n + 256) * m), n, m);",
        ),
        ["m >= 2"],
    ),
    "whole-blocks": ((UNGUARDED, "k<<<n / 256, 256>>>(make(n), n, m);"), ["n >= 256"]),
    "part": (("if (i < m) a[i] = 0;", "k<<<GRID(m)>>>(make(n), n, m);"), ["m <= n"]),
    "query": (("if (i < m) a[i] = 0;", "make(m); k<<<GRID(m)>>>(make(n), n, m);"), ["m <= n"]),
    "window": ((GUARDED, "k<<<GRID(m)>>>(make(n) + t, m, 0);"), ["m + t <= n"]),
}
# Each with the inputs of its witness.
WARNINGS = {
    "no-guard": ((UNGUARDED, WHOLE), "grid-overrun", {"n": 1000}),
    "fixed-block": ((UNGUARDED, "k<<<1, 8>>>(make(n), 0, 0);"), "grid-overrun", {"n": 1}),
    "own-minimum": (
        (GUARDED, "int least = n < 4 ? 4 : n; k<<<GRID(least)>>>(make(n), least, 0);"),
        "grid-overrun",
        {"n": 1},
    ),
    "equal-fails": (
        ("if (i <= m) a[i] = 0;", "k<<<GRID(m + 1)>>>(make(n), n, m);"),
        "grid-overrun",
        {"n": 1000, "m": 1000},
    ),
    "axes-mixed-up": (
        ("if (i < m) a[i] = 0;", "make(n * m); k<<<GRID(m)>>>(make(n), n, m);"),
        "grid-overrun",
        {"n": 1000, "m": 1001},
    ),
    "unchecked-copy": (
        (GUARDED, f"{UPLOAD} {COPY}; k<<<GRID(n)>>>(a, n, 0);"),
        "grid-overrun",
        {"n": 5001},
    ),
    "copy-checked-too-late": (
        (GUARDED, f"{UPLOAD} k<<<GRID(n)>>>(a, n, 0); CHECK({COPY});"),
        "grid-overrun",
        {"n": 5001},
    ),
    "refused-in-part": (
        (UNGUARDED, f"{WHOLE} assert(n % 16 == 0 && n < 32);"),
        "grid-overrun",
        {"n": 16},
    ),
    "problem-size-as-block": (
        (GUARDED, "k<<<1, n>>>(make(n), n, 0);"),
        "launch-limits",
        {"n": 1025},
    ),
    "guarded-and-floored": (
        (GUARDED, "k<<<n / 256, 256>>>(make(n), n, m);"),
        "launch-limits",
        {"n": 100},
    ),
    "wrap-in-64-megabytes": ((MIXED_UP, WHOLE), "index-overflow", {"n": 2**24 + 1}),
}
QUIET = {
    "checked-copy": (GUARDED, f"{UPLOAD} CHECK({COPY}); k<<<GRID(n)>>>(a, n, 0);"),
    "asserted-later": (UNGUARDED, f"{WHOLE} assert(n % 256 == 0);"),
    "exits-later": (UNGUARDED, f'{WHOLE} if (getenv("A")) exit(2); if (n % 256) exit(1);'),
    "tuned-block": (GUARDED, "k<<<(n + t - 1) / t, t>>>(make(n), n, 0);"),
    "tuned-padding": (UNGUARDED, "int b = (n + t - 1) / t; k<<<b, t>>>(make(b * t), n, 0);"),
    "tuned-whole-blocks": (
        UNGUARDED,
        "float *a = make(n), last; k<<<n / t, t>>>(a, n, 0);"
        "cudaMemcpy(&last, a + n - 1, 4, cudaMemcpyDeviceToHost); return last > 0;",
    ),
    "tuned-grid": (GUARDED, "k<<<t, 256>>>(make(n), n, 0);"),
    "cube-of-4-gigabytes": (GUARDED, "k<<<1, n>>>(make((size_t)n * n * n), n, 0);"),
    "wrap-in-negative-grid": (GUARDED, "k<<<(short)(40 - t) * 9u / 9u, 256>>>(make(n), n, 0);"),
    "wrap-in-16-gigabytes": (MIXED_UP, f"make((size_t)n * 256); {WHOLE}"),
}
LAUNCHERS = {
    "one-block-for-all": "void run(float *a, int n) { k<<<1, n>>>(a, n, 0); }",
    "one-axis-checked": """void run(float *a, int n, int m) {
    if (m <= 65535) k<<<dim3(1, n, m), 1>>>(a, 1, 0); }""",
    "no-axis-checked": "void run(float *a, int n, int m) { k<<<dim3(1, n, m), 1>>>(a, 1, 0); }",
    "grid-by-device": """int model(); __global__ void pairs(float *a, int n) {
    if (threadIdx.x < 2) a[2 * blockIdx.x + threadIdx.x] = 0; }
void run(float *a, int n) { int c = model() < 9 ? 2 : 1; pairs<<<(n + c - 1) / c, 32>>>(a, n); }""",
    "callers-size-as-block": "void run(int n) { k<<<1, n>>>(make(n), n, 0); }",
    "callers-block": "void run(float *a, int n, int t) { k<<<(n + t - 1) / t, t>>>(a, n, 0); }",
}
NAMED = {
    "member": "Options opts; opts.width = atoi(argv[1]); run(opts);",
    "streamed-member": "Options opts; std::cin >> opts.width; run(opts);",
    "scanned-member": 'Options opts; scanf("%d", &opts.width); run(opts);',
    "braced-member": "Options opts = {atoi(argv[1])}; run(opts);",
    "returned-member": "Options opts = parse(argv); run(opts);",
    "temporary": "run(Options{atoi(argv[2])});",
}
OPTIONS = """
struct Options { int width; };
__global__ void k(float *a) { a[ID] = 0; }
static Options parse(char **argv) { Options opts; opts.width = atoi(argv[1]); return opts; }
static void run(Options given) { k<<<GRID(given.width)>>>(make(given.width)); }
int main(int argc, char **argv) { %s }
"""


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    texts = {name: MAIN % parts for name, (parts, *_) in (PRECONDITIONS | WARNINGS).items()}
    texts |= {name: MAIN % parts for name, parts in QUIET.items()}
    texts |= {name: OPTIONS % text for name, text in NAMED.items()}
    kernel = MAIN.splitlines()[1] % GUARDED
    texts |= {name: f"{kernel}\n{text}" for name, text in LAUNCHERS.items()}
    programs = {name: {"main.cu": SHARED + text} for name, text in texts.items()}
    flags = ("--ignore", "size-mismatch", "--jobs", "1")
    return check_programs(tmp_path_factory.mktemp("policy"), programs, *flags)


@pytest.mark.parametrize("name", PRECONDITIONS)
def test_a_precondition_is_no_alarm_and_its_launch_says_what_it_requires(reports, name):
    (launch,) = reports[name]["launches"]
    assert alarms(reports[name]) == []
    assert (launch["verdict"], launch["requirements"]) == ("unknown", PRECONDITIONS[name][1])


@pytest.mark.parametrize("name", WARNINGS)
def test_a_fault_that_ordinary_inputs_meet_is_a_warning_with_a_usual_witness(reports, name):
    _, rule, inputs = WARNINGS[name]
    (found,) = (found for found in alarms(reports[name]) if found["rule"] == rule)
    assert (found["severity"], found["witness"]["inputs"]) == ("warning", inputs)


@pytest.mark.parametrize("name", [*QUIET, "callers-block"])
def test_an_input_that_is_not_ordinary_draws_no_alarm(reports, name):
    assert reports[name]["launches"]
    assert alarms(reports[name]) == []


@pytest.mark.parametrize("name", ["checked-copy", "asserted-later", "exits-later"])
def test_a_refusal_elsewhere_proves_nothing(reports, name):
    assert [launch["verdict"] for launch in reports[name]["launches"]] == ["unknown"]


def test_a_callers_size_that_also_sizes_a_buffer_is_no_tuning_value(reports):
    (found,) = alarms(reports["callers-size-as-block"])
    assert (found["rule"], found["witness"]["inputs"]) == ("launch-limits", {"n": 1025})


@pytest.mark.parametrize("name", NAMED)
def test_a_witness_names_what_the_user_can_set(reports, name):
    (found,) = alarms(reports[name])
    wanted = {"temporary": "argv[2]", "braced-member": "argv[1]"}.get(name, "opts.width")
    assert found["witness"]["inputs"] == {wanted: 1000}


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("one-block-for-all", ["launch-limits"]),
        ("one-axis-checked", ["launch-limits"]),
        ("no-axis-checked", []),
        ("grid-by-device", ["grid-overrun"]),
    ],
)
def test_a_launcher_is_warned_where_it_contradicts_itself(reports, name, rules):
    assert [found["rule"] for found in alarms(reports[name])] == rules


SHARED_BYTES = """__global__ void k() { extern __shared__ float part[]; part[threadIdx.x] = 0; }
void run(int blocks, int size) { k<<<blocks, 256, size>>>(); }
"""


def test_bytes_of_shared_memory_that_a_caller_chooses_are_a_precondition(tmp_path):
    reports = check_programs(tmp_path, {"apart": {"a.cu": SHARED_BYTES}}, "--notes")
    overruns = [f for f in reports["apart"]["findings"] if f["rule"] == "shared-overrun"]
    assert [found["severity"] for found in overruns] == ["note"]
    assert verdicts(reports["apart"]) == ["unknown"]


MATRIX = """#include <vector>
__global__ void k(const float *matrix, float *out, int n) {
    if (threadIdx.x < n) out[threadIdx.x] = matrix[8];
}
void run(const std::vector<float> &matrix, int n) {
    float *d_matrix, *out;
    cudaMalloc(&d_matrix, matrix.size() * sizeof(float));
    cudaMalloc(&out, n * sizeof(float));
    k<<<1, 256>>>(d_matrix, out, n);
}
"""


def test_a_fixed_index_into_a_callers_vector_is_a_precondition(tmp_path):
    report = check_programs(tmp_path, {"fixed": {"a.cu": MATRIX}}, "--notes")["fixed"]
    overruns = [found for found in report["findings"] if found["rule"] == "grid-overrun"]
    assert [found["severity"] for found in overruns] == ["note"]


def test_no_gap_needs_an_unusual_answer_from_the_device(tmp_path):
    source = """#include <cstdio>
    __global__ void k(int *p, int side) { if (side == 16) p[threadIdx.x] = 0; else p[0] = 0; }
    int main() {
        int *p, host[16], blocks, threads;
        cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, k);
        int side = threads >= %d ? 16 : 8;
        cudaMalloc(&p, side * sizeof(int));
        k<<<1, side>>>(p, side);
        cudaMemcpy(host, p, side * sizeof(int), cudaMemcpyDeviceToHost);
        for (int i = 0; i < side; i++) printf("%%d", host[i]);
    }"""
    programs = {f"n{n}": {"a.cu": source % n} for n in (128, 1024)}
    reports = check_programs(tmp_path, programs)
    assert alarms(reports["n128"]) == []
    assert [found["rule"] for found in alarms(reports["n1024"])] == ["grid-underrun"]
