"""Launchers and lone kernels that contradict themselves, in the forms that libraries use."""

import pytest
from linting import alarms, check_programs

COLUMNS = """__global__ void k(const char *in, float *out, int columns, int bytes) {
    int first = blockIdx.x * 8, column = threadIdx.y;
    const float2 *own = (const float2 *)(in + bytes * first);
    float value = %s ? own[column * (bytes / sizeof(float2)) + threadIdx.x].x : 0;
    if (first + column < columns) out[(first + column) * 32 + threadIdx.x] = value;
}
void run(const char *in, float *out, int columns, int bytes) {
    k<<<(columns + 7) / 8, dim3(32, 8)>>>(in, out, columns, bytes);
}"""
PAIRS = """__global__ void k(float *out, int rows, int stride) {
    int row = 2 * blockIdx.x;
    for (int j = 0; j < 2; j++)
        if (threadIdx.x < 2 && %s) out[j * stride + row + threadIdx.x] = 0;
}
void run(float *out, long low, long high, long all, int home) {
    int device;
    cudaGetDevice(&device);
    k<<<(high - low + 1) / 2, 32>>>(out, high - low, device == home ? all : high - low);
}"""
AXES = """bool is_dense();
__global__ void k() {}
void run(long rows, long columns, long planes) {
    if (is_dense()) { rows *= columns; columns = 1; }
    dim3 grid(columns, (rows + 3) / 4, planes);
    if (%s) return;
    k<<<grid, dim3(32, 4)>>>();
}"""
TILES = """__kernel void k(__global const float *in, __global float *out, int n, int stride) {
    __local float tile[64];
    int at = get_global_id(2) * stride, t = get_local_id(0);
    for (int done = 0; done < n; done += 64, at += 64) {
        if (t < 64) tile[t] = in[at + t];
        barrier(CLK_LOCAL_MEM_FENCE);
        if (t == 0) out[at] = tile[1];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}"""
ARGUMENTS = """__global__ void k(long a, long b, long c) {}
int main() {
    %s a = 1; int b = 2, c = 3;
    void *arguments[] = {
        &a, &b, &c};
    cudaLaunchKernel((void *)k, 1, 1, arguments, 0, 0);
}"""
UNROLLED = """__global__ void k(int *out) {
    for (int step = 1; step < 16; step *= 2) out[step * 8 + threadIdx.x] = 0;
}
int main() { int *out; cudaMalloc(&out, 20 * sizeof(int)); k<<<1, 8>>>(out); }"""
TWO_INPUTS = """#include <torch/extension.h>
__global__ void k(const float *a, const float *b, float *out, int n) {
    int i = blockIdx.x * 256 + threadIdx.x;
    if (i < n) out[i] = a[2 * i] + a[2 * i + 1] * b[3 * i];
}
void run(at::Tensor a, at::Tensor b, at::Tensor out) {
    int n = out.numel(), unused = a.numel() + b.numel();
    k<<<(n + 255) / 256, 256>>>(a.data_ptr<float>(), b.data_ptr<float>(), out.data_ptr<float>(), n);
}"""
CHECKED = """__global__ void k(char *out, int n) { out[%s] = 0; }
void run(char *out, long n) { if (n <= 2147483647) k<<<1, 1>>>(out, n); }"""
TILE_GUARD = """int row_bytes(int);
__global__ void k(const float *in, float *out, int n) {
    int t = threadIdx.x, i = blockIdx.x * 64 + t;
    float value = %s < n ? in[blockIdx.x * 64 + t] : 0;
    if (i < n) out[i] = value;
}
void run(const float *in, float *out, int n, int bytes) {
    if (bytes == row_bytes(n)) k<<<(n + 63) / 64, 64>>>(in, out, n);
}"""
OVERRUN, ARGUMENT = "grid-overrun", "kernel-argument-mismatch"
CASES = {
    "stride-in-bytes": (COLUMNS % "true", [OVERRUN]),
    "stride-in-bytes-guarded": (COLUMNS % "first + column < columns", []),
    "unsigned-index": (PAIRS % "true", [OVERRUN]),
    "unsigned-index-guarded": (PAIRS % "row + threadIdx.x < stride", []),
    "one-axis-tested": (AXES % "grid.z > 65535", ["launch-limits"]),
    "grid-far-above": (AXES % ("grid.z > 65535" + "\n" * 10), ["launch-limits"]),
    "both-axes-tested": (AXES % "grid.z > 65535 || grid.y > 65535", []),
    "no-axis-tested": (AXES % "false", []),
    "size-that-fills-an-int": (CHECKED % "n + 255", []),
    "size-that-fits-an-int": (CHECKED % "n * 4", ["index-overflow"]),
    "guard-within-the-tile": (TILE_GUARD % "t", [OVERRUN]),
    "guard-of-the-whole-index": (TILE_GUARD % "i", []),
    "tiles": (TILES, []),
    "two-arguments": (ARGUMENTS % "long", [ARGUMENT] * 2),
    "three-arguments": (ARGUMENTS % "int", [ARGUMENT]),
}


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    texts = {name: text for name, (text, _) in CASES.items()} | {"unrolled": UNROLLED}
    programs = {n: {"a.cl" if "__kernel" in text else "a.cu": text} for n, text in texts.items()}
    return check_programs(tmp_path_factory.mktemp("launchers"), programs, "--repairs", "--jobs=1")


@pytest.mark.parametrize("name", CASES)
def test_alarms(reports, name):
    assert [found["rule"] for found in alarms(reports[name])] == CASES[name][1]
    assert not reports[name]["problems"]


def test_what_is_used_of_a_buffer_covers_each_trip_of_an_unrolled_loop(reports):
    [found] = alarms(reports["unrolled"])
    assert found["help"].startswith("elements 8 to 71 are used of 20: ")


def test_each_buffer_that_a_caller_may_make_too_short_has_one_note(tmp_path):
    [report] = check_programs(tmp_path, {"two": {"a.cu": TWO_INPUTS}}, "--notes").values()
    notes = [f["message"].split("`")[1] for f in report["findings"] if f["rule"] == OVERRUN]
    assert notes == ["a", "b"]


def test_a_grid_that_is_declared_far_from_its_launch_is_shown(reports):
    [near], [far] = (alarms(reports[name]) for name in ("one-axis-tested", "grid-far-above"))
    shown = [[p["line"] for p in f["related"] if "declared" in p["message"]] for f in (near, far)]
    assert shown == [[], [5]]


LAYERS = """int failed();
__global__ void k(float *out) { out[0] = 0; }
void run(float *out, int layers, int rows, int columns) {
    for (int layer = 0; layer < layers; layer++) {
        k<<<1, 1>>>(out + layer * rows * columns);
        if (failed()) exit(1);
    }
}"""


def test_an_offset_wraps_in_a_late_trip_of_a_loop_that_checks_for_errors(tmp_path):
    [report] = check_programs(tmp_path, {"layers": {"a.cu": LAYERS}}, "--notes").values()
    [note] = report["findings"]
    assert note["witness"]["inputs"] == {"layers": 1291, "rows": 1291, "columns": 1291}


FILL = """__global__ void k(int *p, int n) {
    int i = blockIdx.x * 256 + threadIdx.x; if (i < n) p[i] = 0;
}
static void fill(int has, int n) {
    int *p; cudaMalloc(&p, has * 4L); k<<<(n + 255) / 256, 256>>>(p, n);
}
"""
UNCHOSEN = {
    "ratio": ("void run(int n, int row, int item) { fill(row / item, n); }", []),
    "half": ("void run(int n) { fill(n / 2, n); }", ["grid-overrun"]),
    "static": ("int query(); void run() { static int n = query(); fill(100, n); }", []),
    "given": ("void run(int n) { fill(100, n); }", ["grid-overrun"]),
}


def test_no_warning_needs_a_ratio_of_one_or_a_chosen_static(tmp_path):
    programs = {name: {"a.cu": FILL + source} for name, (source, _) in UNCHOSEN.items()}
    reports = check_programs(tmp_path, programs)
    found = {name: [each["rule"] for each in alarms(report)] for name, report in reports.items()}
    assert found == {name: rules for name, (_, rules) in UNCHOSEN.items()}


def test_a_product_that_wraps_64_bits_is_no_warning(tmp_path):
    source = """__global__ void k(char *p, long n) { p[n - 1] = 0; }
    void run(char *p, long a, long b, long c) {
        if (a < 1 || b < 1 || c < 1 || a > 1 << 30 || b > 1 << 30 || c > 1 << 30) return;
        k<<<1, 1>>>(p, a * b * c);
    }"""
    [report] = check_programs(tmp_path, {"wide": {"a.cu": source}}, "--notes").values()
    assert [(f["severity"], f["rule"]) for f in report["findings"]] == [("note", "index-overflow")]


def test_a_threads_own_overrun_needs_no_agreement_among_the_callers_values(tmp_path):
    source = """__global__ void k(float *out) {
        extern __shared__ float sums[];
        if (threadIdx.x %s 32) return;
        out[0] = sums[threadIdx.x];
    }
    void run(float *out, int rows, int planes) {
        if (rows <= planes) return;
        k<<<dim3(rows, planes), 64, 32 * sizeof(float)>>>(out);
    }"""
    programs = {"over": {"a.cu": source % ">"}, "within": {"a.cu": source % ">="}}
    reports = check_programs(tmp_path, programs)
    found = {name: {each["rule"] for each in alarms(report)} for name, report in reports.items()}
    assert "shared-overrun" in found["over"] - found["within"]
