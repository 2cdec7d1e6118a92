"""Library calls against their documentation."""

import pytest
from engine.outcomes import batch, device, host

ACCESSOR = """#include <torch/extension.h>
__global__ void k(at::PackedTensorAccessor32<float, 2> a) { a[3][2] = 0; }
void run(at::Tensor x) {
    TORCH_CHECK(x.is_cuda() && x.size(0) == 4 && x.size(1) == 3);
    k<<<1, 1>>>(x.packed_accessor32<float, 2>());
}
"""
CASES = {
    "tensor-holds-the-product-of-its-sizes": ("safe", ACCESSOR),
    "strtol-base": ("error grid-overrun", host('at<<<1, 1>>>(d, strtol("70", 0, 16));')),
    "strtol-octal": ("safe", host('at<<<1, 1>>>(d, strtol("120", 0, 8));')),
    "occupancy-limit-off-warp": (
        "warning grid-overrun",
        host("""int grid, block; cudaOccupancyMaxPotentialBlockSize(&grid, &block, each, 0, 120);
each<<<1, block>>>(d);"""),
    ),
    "occupancy-limit-from-input": (
        "safe",
        host("""int grid, block; cudaOccupancyMaxPotentialBlockSize(&grid, &block, each, 0, n);
each<<<1, block>>>(ints(n));"""),
    ),
    "registered-in-part": (
        "unknown",
        host(
            "int *p = (int *)malloc(1 << 20); cudaHostRegister(p, 4096, 0); each<<<256, 1024>>>(p);"
        ),
    ),
    "registered-whole": (
        "safe",
        host(
            "int *p = (int *)malloc(1 << 20); cudaHostRegister(p, 1 << 20, 0); "
            "each<<<256, 1024>>>(p);"
        ),
    ),
    "reset-frees": ("error invalid-buffer", host("cudaDeviceReset(); each<<<1, 100>>>(d);")),
    "reset-frees-pinned": (
        "error invalid-buffer",
        host("int *p; cudaMallocHost(&p, 400); cudaDeviceReset(); each<<<1, 100>>>(p);"),
    ),
    "realloc-frees": (
        "error invalid-buffer",
        host("""int *p = (int *)malloc(400); cudaHostRegister(p, 400, 0); realloc(p, 1 << 20);
each<<<1, 100>>>(p);"""),
    ),
    "symbol-offset": (
        "error grid-overrun",
        host(
            "int i = 500; cudaMemcpyToSymbol(c, &i, 4, 4); k<<<1, 1>>>(d);",
            """__constant__ int c[2];
__global__ void k(int *d) { d[c[1]] = 0; }""",
        ),
    ),
    "memset-counts-bytes": (
        "unknown",
        device("d[data[0]] = 0;", "", "cudaMemset(data, 1, 4096 * 4);"),
    ),
    "pitched-rows": (
        "safe",
        host(
            "size_t pitch; cudaMallocPitch(&d, &pitch, 400, 10); "
            "at<<<1, 1>>>(d, 9 * pitch / 4 + 99);"
        ),
    ),
    "mul24-drops-high-bits": (
        "error grid-overrun",
        device("d[__umul24(t + (1 << 24), 1) - (1 << 24)] = 0;"),
    ),
    "unsigned-minimum": ("safe", device("d[min((unsigned)data[t], 99)] = 0;")),
    "signed-minimum": ("unknown", device("d[min(data[t], 99)] = 0;")),
}
outcomes = batch(CASES)


@pytest.mark.parametrize("name", CASES)
def test_outcome(outcomes, name):
    assert outcomes[name] == CASES[name][0]
