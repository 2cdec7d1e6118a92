"""Each row of the severity table decides a finding, and nothing else in the core does."""

import ast

import pytest
from linting import ROOT, check_programs

from launchlint.checking.verdicts import conclude
from launchlint.facts.findings import SEVERITIES, Finding, Witness
from launchlint.facts.outcomes import EntryResult
from launchlint.ir.source import Span
from launchlint.queries.severity import Evidence

KERNELS = """
__global__ void fill(int *out) { out[threadIdx.x] = 0; }
__global__ void put(int *out, int at) { out[at] = 0; }
__global__ void all(int *out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 0; }
__global__ void gather(int *out, const unsigned *in) { out[in[0] & 127] = 0; }
__global__ void last(int *out, const int *in) { out[0] = in[63]; }
int *make(int n) { int *p; cudaMalloc(&p, n * sizeof(int)); return p; }
int unseen();
"""
MAIN = "int main(int argc, char **argv) { %s }"
BY_NAME = """
#include <cuda.h>
extern "C" __global__ void named(int *out) { out[64 + threadIdx.x] = 0; }
void run(CUmodule module, int n) {
    int *out = make(%s);
    void *arguments[] = {&out};
    CUfunction kernel;
    cuModuleGetFunction(&kernel, module, "named");
    cuLaunchKernel(kernel, 1, 1, 1, 32, 1, 1, 0, 0, arguments, 0);
}
"""
OVERRUN, LIMITS = "grid-overrun", "launch-limits"
PROGRAMS = {
    Evidence.ALWAYS: (MAIN % "fill<<<1, 65>>>(make(64));", OVERRUN, "error"),
    Evidence.ORDINARY_INPUT: (MAIN % "fill<<<1, 64>>>(make(atoi(argv[1])));", OVERRUN, "warning"),
    Evidence.EXTREME_INPUT: (
        MAIN % "put<<<1, 1>>>(make(1 << 28), abs(atoi(argv[1])));",
        OVERRUN,
        "note",
    ),
    Evidence.REFUSED_LATER: (
        MAIN % "int n = atoi(argv[1]); fill<<<1, 64>>>(make(n)); if (n < 64) return 1;",
        OVERRUN,
        "note",
    ),
    Evidence.STORED_SIZE: (
        "#include <cstdio>\n" + MAIN % 'int n; fread(&n, 4, 1, fopen("n.bin", "r")); '
        "put<<<1, 1>>>(make(n), n - 1 + n % 2);",
        OVERRUN,
        "note",
    ),
    Evidence.CHOSEN_SHAPE: (MAIN % "put<<<1, atoi(argv[1])>>>(make(1), 0);", LIMITS, "note"),
    Evidence.IDLE_TRIP: (
        MAIN % "for (int k = 0; k < 999; k++) put<<<(998 - k + 63) / 64, 1>>>(make(1), 0);",
        LIMITS,
        "note",
    ),
    Evidence.UNUSUAL_DEVICE: (
        MAIN % "cudaDeviceProp p; cudaGetDeviceProperties(&p, 0);"
        "put<<<1, 32 * p.multiProcessorCount>>>(make(1), 0);",
        LIMITS,
        "note",
    ),
    Evidence.TINY_SIZE: (MAIN % "put<<<1, 1>>>(make(atoi(argv[1])), 2);", OVERRUN, "note"),
    Evidence.INPUTS_DISAGREE: (
        MAIN % "put<<<1, 1>>>(make(atoi(argv[1])), max(atoi(argv[2]), 1) - 1);",
        OVERRUN,
        "note",
    ),
    Evidence.CALLER_SHAPE: ("void run(int n) { put<<<1, n>>>(make(1), 0); }", LIMITS, "note"),
    Evidence.LOADED_DATA: (
        "void run(unsigned *in) { gather<<<1, 1>>>(make(64), in); }",
        OVERRUN,
        "warning",
    ),
    Evidence.UNFOLLOWED_SIZE: (
        "int setting();" + MAIN % "int n = setting(); all<<<(n + 63) / 64, 64>>>(make(n));",
        OVERRUN,
        "warning",
    ),
    Evidence.UNFOLLOWED_CONDITION: (
        MAIN % "if (unseen()) fill<<<1, 65>>>(make(64));",
        OVERRUN,
        "warning",
    ),
    Evidence.OVERLOOKED_AXIS: (
        "void run(int *out, int y, int z) { if (unseen()) y *= z;"
        "if (z <= 65535) fill<<<dim3(1, y, z), 1>>>(out); }",
        LIMITS,
        "warning",
    ),
    Evidence.IMPLIED_EXTENT: (
        "void run(int *out, int n) { if (n * n < 10) all<<<(n + 63) / 64, 64>>>(out); }",
        OVERRUN,
        "warning",
    ),
    Evidence.READ_BY_KERNEL: (
        MAIN % "int *in = make(64); fill<<<1, 32>>>(in); last<<<1, 1>>>(make(1), in);",
        "grid-underrun",
        "warning",
    ),
    Evidence.OWN_BOUNDS: (
        "__global__ void alone(int *out) { __shared__ int s[16]; s[threadIdx.x % 32] = 0; }",
        "shared-overrun",
        "warning",
    ),
    Evidence.ANY_SHAPE: (
        "__global__ void alone(int *out) { out[0] += threadIdx.x; }",
        "data-race",
        "warning",
    ),
    Evidence.UNSEEN_LAUNCH: (  # the notes of a kernel without a launch are not shown
        "__global__ void alone(int *out) { __shared__ int s[16]; s[threadIdx.x] = 0; }",
        "shared-overrun",
        None,
    ),
    Evidence.STORED_VALUES: (
        "__global__ void mark(int *out) { out[0] = threadIdx.x; }"
        + MAIN % "mark<<<1, 64>>>(make(1));",
        "data-race",
        "warning",
    ),
    Evidence.TIMING: (
        "__global__ void shift(int *out) { int t = threadIdx.x; out[t] = out[t + 1] + t; }"
        + MAIN % "shift<<<1, 32>>>(make(33));",
        "data-race",
        "warning",
    ),
    Evidence.GUESSED_KERNEL: (BY_NAME % "64", OVERRUN, "warning"),
    Evidence.GUESSED_KERNEL_AND_VALUES: (BY_NAME % "64 + (n & 15)", OVERRUN, "note"),
    Evidence.GUESSED_CODE: (
        "int main() { int n = 64; ... put<<<1, 1>>>(make(n), n); }",
        OVERRUN,
        "warning",
    ),
    Evidence.CALLERS_AGREE: (
        "void run(int n, int m) { put<<<1, 1>>>(make(n + 2 * m), 3 * n); }",
        OVERRUN,
        "warning",
    ),
    Evidence.CALLERS_DISAGREE: (
        "void run(int n, int m) { put<<<1, 1>>>(make(n), m - 1); }",
        OVERRUN,
        "note",
    ),
    Evidence.CALLER_BLOCK_SIZE: (
        "void run(int threads) { fill<<<1, threads>>>(make(64)); }",
        OVERRUN,
        "note",
    ),
    Evidence.CALLER_VECTORS: (
        "__global__ void wide(int4 *p, int n) { if (blockIdx.x * 4 < n) p[blockIdx.x] = int4(); }"
        "void run(int n) { wide<<<n, 1>>>((int4 *)make(n), n); }",
        "grid-overrun",
        "note",
    ),
    Evidence.CALLER_STRIDE: (
        "__global__ void wide(int *p, int stride) { *(int4 *)(p + stride) = int4(); }"
        "void run(int stride) { wide<<<1, 1>>>(make(stride + 4), stride); }",
        "misaligned-access",
        "note",
    ),
    Evidence.COMPILER_CHOICE: (
        "__global__ void wide() { __shared__ int s[8]; *(int4 *)(s + 1) = int4(); }"
        + MAIN % "wide<<<1, 1>>>();",
        "misaligned-access",
        "warning",
    ),
    Evidence.GUESSED_BUILD: (
        "#if CUDART_VERSION >= 13000\n#define N 65\n#else\n#define N 64\n#endif\n"
        + MAIN % "fill<<<1, N>>>(make(64));",
        OVERRUN,
        "warning",
    ),
    Evidence.PROGRAM_STATE: (
        "int width; void on_frame(void (*)()); void draw() { fill<<<1, 64>>>(make(width)); }"
        + MAIN % "width = 64; on_frame(draw);",
        OVERRUN,
        "note",
    ),
    Evidence.CALLER_NULL: (
        "void run(int *given) { put<<<1, 1>>>(make(64), given ? 0 : 64); }",
        OVERRUN,
        "note",
    ),
}
SITE = Span("/launcher.cu", 1)
FALLBACKS = {
    Evidence.CALLERS_NOT_FOLLOWED: (((SITE, "a budget ran out"),), "warning"),
    Evidence.CALLERS_MAY_PREVENT: ((), "note"),
}


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    programs = {row.name: {"main.cu": KERNELS + text} for row, (text, *_) in PROGRAMS.items()}
    return check_programs(tmp_path_factory.mktemp("severity"), programs, "--notes")


def test_each_row_has_a_case():
    assert {*PROGRAMS, *FALLBACKS} == set(Evidence)


@pytest.mark.parametrize("row", PROGRAMS, ids=lambda row: row.name)
def test_a_program_with_this_evidence_draws_its_severity(reports, row):
    _, rule, severity = PROGRAMS[row]
    findings = reports[row.name]["findings"]
    expected = [severity] if severity else []
    assert [found["severity"] for found in findings if found["rule"] == rule] == expected


@pytest.mark.parametrize("row", FALLBACKS, ids=lambda row: row.name)
@pytest.mark.parametrize("given", SEVERITIES)
def test_visible_callers_that_never_get_there_leave_a_note(row, given):
    missed, severity = FALLBACKS[row]
    alone = EntryResult((Finding("rule", given, "", SITE, sites=(SITE,)),), fallback=True)
    [found], _ = conclude((), [EntryResult(missed=missed), alone])
    assert found.severity == (given if missed else severity)


@pytest.mark.parametrize(("index", "severity"), [(None, "note"), (7, "warning")])
def test_callers_that_were_not_followed_may_keep_a_value_within_a_limit(index, severity):
    found = Finding("rule", "warning", "", SITE, witness=Witness((("n", 7),), element=index))
    alone = EntryResult((found._replace(sites=(SITE,)),), fallback=True)
    [found], _ = conclude((), [EntryResult(missed=((SITE, "a budget ran out"),)), alone])
    assert found.severity == severity


def test_callers_that_were_not_followed_may_pass_whole_blocks():
    witness = Witness((("n", 7),), element=6)
    found = Finding(
        "grid-underrun", "warning", "", SITE, witness=witness, sites=(SITE,), reach="short"
    )
    alone = EntryResult((found,), fallback=True)
    [found], _ = conclude((), [EntryResult(missed=((SITE, "a budget ran out"),)), alone])
    assert found.severity == "note"


def test_a_count_that_sizes_nothing_need_not_equal_a_buffers_length(tmp_path):
    text = """#include <torch/extension.h>
    __global__ void k(int n, float *rows) {
        for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256)
            rows[i * 19 + 18] = 0;
    }
    void run(at::Tensor points, at::Tensor rows) {
        k<<<(rows.numel() + 255) / 256, 256>>>(points.size(0), rows.data_ptr<float>());
    }"""
    [report] = check_programs(tmp_path, {"rows": {"a.cu": text}}, "--notes").values()
    assert [f["severity"] for f in report["findings"] if f["rule"] == OVERRUN] == ["note"]


def test_less_than_one_block_is_a_precondition_whatever_option_sets_the_block(tmp_path):
    text = (
        KERNELS
        + "#include <cstdio>\n"
        + MAIN
        % (
            'int n, threads = argc > 1 ? atoi(argv[1]) : 64; scanf("%d", &n);'
            "all<<<n / threads, threads>>>(make(n));"
        )
    )
    [report] = check_programs(tmp_path, {"option": {"main.cu": text}}, "--notes").values()
    assert [f["severity"] for f in report["findings"] if f["rule"] == LIMITS] == ["note"]


def test_no_other_core_file_names_a_severity_except_to_compare_with_it():
    core = ("engine", "models", "queries", "api", "checking", "linking", "run")
    naming = set()
    for path in (p for folder in core for p in (ROOT / "src/launchlint" / folder).rglob("*.py")):
        nodes = list(ast.walk(ast.parse(path.read_text())))
        compared = {c for node in nodes if isinstance(node, ast.Compare) for c in node.comparators}
        if any(isinstance(n, ast.Constant) and n.value in SEVERITIES for n in {*nodes} - compared):
            naming.add(f"{path.parent.name}/{path.name}")
    assert naming == {"queries/severity.py"}


def test_callers_that_were_not_followed_do_not_excuse_a_value_that_the_function_expects():
    found = Finding(LIMITS, "warning", "", SITE, witness=Witness((("n", 7),)), sites=(SITE,))
    alone = EntryResult((found._replace(expected=True),), fallback=True)
    [found], _ = conclude((), [EntryResult(missed=((SITE, "a budget ran out"),)), alone])
    assert found.severity == "warning"
