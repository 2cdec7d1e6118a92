"""A file that the program names may hold round sizes only. One that the user names holds any."""

import pytest
from linting import check_programs

PROGRAM = """#include <cstdio>
#include <cstring>
__global__ void plain(int *out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 0; }
__global__ void guarded(int *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = 0;
}
__global__ void wide(int *out, int n) { *(int4 *)(out + blockIdx.x * n) = int4(); }
__global__ void mirror(int *out, int n) {
    __shared__ int tile[64];
    int i = blockIdx.x * 64 + threadIdx.x;
    if (i < n) { tile[threadIdx.x] = i; __syncthreads(); out[i] = tile[63 - threadIdx.x]; }
}
int *make(int n) { int *p; cudaMalloc(&p, n * sizeof(int)); return p; }
int main(int argc, char **argv) {
    int n;
    char line[80];
    FILE *file = fopen(%s, "rb");
    %s;
    int *out = make(n);
    %s;
    int *host = new int[n];
    cudaMemcpy(host, out, n * sizeof(int), cudaMemcpyDeviceToHost);
    return host[n - 1];
}"""
OWN, USERS = '"data/image.bin"', "argv[1]"
BINARY, TEXT = "fread(&n, 4, 1, file)", 'fscanf(file, "%d", &n)'
LINES = 'do { fgets(line, 80, file); sscanf(line, "%d", &n); } while (line[0] == 35)'
VECTORS = "wide<<<2, 1>>>(make(2 * n + 4), n)"
BARRIER = "mirror<<<(n + 63) / 64, 64>>>(out, n)"
FLOORED = "if (n >= 64) plain<<<n / 64, 64>>>(out)"
ROWS = {
    "vectors": (OWN, BINARY, VECTORS, "misaligned-access", "note"),
    "scanned": (OWN, TEXT, VECTORS, "misaligned-access", "note"),
    "lines": (OWN, LINES, VECTORS, "misaligned-access", "note"),
    "users-vectors": (USERS, BINARY, VECTORS, "misaligned-access", "warning"),
    "barrier": (OWN, BINARY, BARRIER, "divergent-barrier", "note"),
    "users-barrier": (USERS, BINARY, BARRIER, "divergent-barrier", "warning"),
    "floored": (OWN, BINARY, FLOORED, "grid-underrun", "note"),
    "users-floored": (USERS, BINARY, FLOORED, "grid-underrun", "warning"),
    "floored-guard": (OWN, BINARY, "guarded<<<n / 64, 64>>>(out, n)", "grid-underrun", "warning"),
    "rounded-up": (OWN, BINARY, "plain<<<(n + 63) / 64, 64>>>(out)", "grid-overrun", "warning"),
    "one-block": (OWN, BINARY, "plain<<<1, n>>>(out)", "launch-limits", "warning"),
    "round-too": (OWN, BINARY, "guarded<<<n, 64>>>(out, n + 1)", "grid-overrun", "warning"),
}
WORDS = (
    """if (strcmp(argv[1], "small") == 0 && strcmp(argv[1], "%s") == 0) plain<<<1, 9>>>(make(8))"""
)


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    texts = {name: PROGRAM % row[:3] for name, row in ROWS.items()}
    texts |= {word: PROGRAM % (OWN, "n = 1", WORDS % word) for word in ("small", "smaller")}
    programs = {name: {"main.cu": text} for name, text in texts.items()}
    return check_programs(tmp_path_factory.mktemp("stored"), programs, "--notes", "--no-repairs")


@pytest.mark.parametrize("name", ROWS)
def test_severity(reports, name):
    rule, severity = ROWS[name][3:]
    assert [f["severity"] for f in reports[name]["findings"] if f["rule"] == rule] == [severity]


@pytest.mark.parametrize(("name", "need"), [("vectors", "n % 4 == 0"), ("floored", "n % 64 == 0")])
def test_the_launch_is_unknown_and_says_what_it_needs(reports, name, need):
    [launch] = reports[name]["launches"]
    assert (launch["verdict"], launch["requirements"]) == ("unknown", [need])


def test_a_barrier_that_needs_round_sizes_is_not_proved(reports):
    [launch] = reports["barrier"]["launches"]
    assert (launch["verdict"], launch["races"]["verdict"]) == ("safe", "unknown")


def test_one_string_is_not_two_words(reports):
    assert [len(reports[word]["findings"]) for word in ("small", "smaller")] == [1, 0]
