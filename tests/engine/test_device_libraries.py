"""CUB, cooperative groups, StarPU, occupancy and CUDA's builtins against their sources."""

import pytest
from engine.outcomes import batch, device, host
from frontend.lowered import lower_text

CUB = "#include <cub/cub.cuh>\n"
GROUPS = "#include <cooperative_groups.h>\nnamespace cg = cooperative_groups;\n"
WARP = "auto warp = cg::tiled_partition<32>(cg::this_thread_block());\n"


def collective(type, call, block=64):
    kernel = f"""__global__ void k(int *d) {{
using C = cub::{type}; __shared__ C::TempStorage room[2]; int items[2] = {{}}, x = 0;
{call};
}}"""
    return host(f"k<<<1, {block}>>>(d);", CUB + kernel)


def device_wide(body):
    start = "int *a = ints(100000), *b = ints(100000); size_t sum = 0, sort = 0; void *room;\n"
    queries = """cub::DeviceReduce::Sum(nullptr, sum, a, d, 100000);
cub::DeviceRadixSort::SortKeys(nullptr, sort, a, b, 100000);\n"""
    return host(f"{start}{queries}{body}\nat<<<1, 1>>>(d, 0);", CUB)


def codelet(type, count, check="", access="p[i] = {}"):
    return f"""#include <starpu.h>
struct Point {{ float x, y; }};
__global__ void k({type} *p, size_t n) {{ for (size_t i = threadIdx.x; i < n; i += 64) {access}; }}
void run(void *buffers[], void *) {{
    size_t nx = STARPU_VECTOR_GET_NX(buffers[0]), size = STARPU_VECTOR_GET_ELEMSIZE(buffers[0]);
    {check}
    k<<<1, 64>>>(({type} *)STARPU_VECTOR_GET_PTR(buffers[0]), {count});
}}"""


def resident(threads, slots):
    return host(f"""cudaDeviceProp p; cudaGetDeviceProperties(&p, 0); int blocks;
cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, each, {threads}, 0);
each<<<blocks, {threads}>>>(ints({slots}));""")


def tile(start, stride):
    body = f"""using namespace nvcuda::wmma; fragment<accumulator, 16, 16, 16, int> f;
load_matrix_sync(f, data + {start}, {stride}, mem_row_major);"""
    return device(body, "#include <mma.h>")


def staged(copy):
    body = f"__shared__ __align__(16) int s[4]; auto pipe = cuda::make_pipeline(); {copy};"
    return device(body, "#include <cuda_pipeline.h>")


def algorithm(call):
    headers = "#include <thrust/sort.h>\n#include <curand.h>\n"
    start = "int *a = ints(200), h[2] = {}; thrust::device_ptr<int> p(d); curandGenerator_t g;"
    return host(f"{start}\n{call};\nat<<<1, 1>>>(d, h[1]);", headers)


SHORT = "error size-mismatch"
LOOKUP = "[](int a, int b) { int table[4] = {}; return table[a] + b; }"
SORT = "cub::DeviceRadixSort::SortKeys(room, sort, a, b, 100000);"
FLOATS = "STARPU_ASSERT(size == sizeof(float));"
UNFIT = "error launch-limits"
CASES = {
    "reduce-fits": ("safe", collective("BlockReduce<int, 64>", "C(room[0]).Sum(x)")),
    "reduce-with-too-many": (UNFIT, collective("BlockReduce<int, 32>", "C(room[0]).Sum(x)")),
    "reduce-with-too-few": (UNFIT, collective("BlockReduce<int, 128>", "C(room[0]).Sum(x)")),
    "reduce-told-how-many": (
        "safe",
        collective("BlockReduce<int, 128>", "C(room[0]).Sum(x, blockDim.x)"),
    ),
    "reduce-in-each-row": (
        "safe",
        collective("BlockReduce<int, 64>", "C(room[threadIdx.y]).Sum(x)", "dim3(64, 2)"),
    ),
    "reduce-behind-a-test-of-the-size": (
        "safe",
        collective("BlockReduce<int, 32>", "if (blockDim.x == 32) C(room[0]).Sum(x)"),
    ),
    "scan-with-too-many": (UNFIT, collective("BlockScan<int, 32>", "C().ExclusiveSum(x, x)")),
    "scan-reads-its-input": (
        "error grid-overrun",
        collective("BlockScan<int, 64>", "C().ExclusiveSum(d[threadIdx.x + 50], x)"),
    ),
    "functor-is-run": (
        "unknown",
        collective("BlockReduce<int, 64>", f"C().Reduce(x, {LOOKUP})"),
    ),
    "functor-of-a-group-is-run": (
        "unknown",
        device(f"{WARP}cg::reduce(warp, t, {LOOKUP});", GROUPS),
    ),
    "harmless-functor": ("safe", collective("BlockReduce<int, 64>", "C().Reduce(x, cub::Max())")),
    "storage-for-too-few-warps": (
        "error shared-overrun",
        collective("WarpReduce<int>", "C(room[threadIdx.x / 32]).Sum(x)", 96),
    ),
    "load-of-a-whole-tile": (
        "error grid-overrun",
        collective("BlockLoad<int, 64, 2>", "C().Load(d, items)"),
    ),
    "load-of-a-part": ("safe", collective("BlockLoad<int, 64, 2>", "C().Load(d, items, 100)")),
    "direct-load-by-more-threads": (
        "error grid-overrun",
        collective("BlockLoad<int, 32, 2>", "C().Load(d, items)"),
    ),
    "striped-store-by-fewer-threads": (
        "error grid-overrun",
        collective("BlockStore<int, 128, 2, cub::BLOCK_STORE_STRIPED>", "C().Store(d, items)", 8),
    ),
    "scratch-of-another-call": (
        "error size-mismatch",
        device_wide("cudaMalloc(&room, sum);" + SORT),
    ),
    "scratch-of-its-own": ("safe", device_wide("cudaMalloc(&room, sort);" + SORT)),
    "scratch-of-a-larger-call": (
        "safe",
        device_wide("cudaMalloc(&room, sort); cub::DeviceReduce::Sum(room, sum, a, d, 100000);"),
    ),
    "scratch-freed": (
        "error invalid-buffer",
        device_wide("cudaMalloc(&room, sort); cudaFree(room);" + SORT),
    ),
    "scan-into-a-short-array": (
        "error size-mismatch",
        device_wide("cudaMalloc(&room, sum); cub::DeviceScan::InclusiveSum(room, sum, a, d, 101);"),
    ),
    "thrust-on-the-device": ("safe", algorithm("thrust::sort(thrust::device, d, d + 100)")),
    "thrust-on-raw-pointers": (
        "error device-pointer-on-host",
        algorithm("thrust::sort(d, d + 100)"),
    ),
    "thrust-past-the-end": (SHORT, algorithm("thrust::fill_n(p, 101, 0)")),
    "thrust-into-a-short-array": (
        SHORT,
        algorithm("thrust::inclusive_scan(thrust::cuda::par.on(0), a, a + 200, d)"),
    ),
    "thrust-keeps-only-some": (
        "safe",
        algorithm("thrust::unique_copy(thrust::device, a, a + 200, d)"),
    ),
    "thrust-scatters-on-the-host": (
        "unknown",
        algorithm("int v[] = {100}, to[] = {1}; thrust::scatter(v, v + 1, to, h)"),
    ),
    "thrust-in-a-kernel": (
        "unknown",
        device("thrust::reduce(thrust::device, d, d + 200);", "#include <thrust/reduce.h>"),
    ),
    "random-values-fit": ("safe", algorithm("curandGenerateUniformDouble(g, (double *)d, 50)")),
    "random-values-counted-in-bytes": (
        SHORT,
        algorithm("curandGenerateNormal(g, (float *)d, 400, 0, 1)"),
    ),
    "vote-is-the-rank": (
        "error grid-overrun",
        device(WARP + "d[99 + cg::binary_partition(warp, t % 2).meta_group_rank()] = 0;", GROUPS),
    ),
    "vote-of-loaded-data": (
        "unknown",
        device(WARP + "d[99 + cg::binary_partition(warp, data[t]).meta_group_rank()] = 0;", GROUPS),
    ),
    "two-parts-at-most": (
        "safe",
        device(WARP + "d[97 + cg::binary_partition(warp, data[t]).meta_group_size()] = 0;", GROUPS),
    ),
    "a-part-for-each-label": (
        "unknown",
        device(WARP + "d[98 + cg::labeled_partition(warp, t).meta_group_rank()] = 0;", GROUPS),
    ),
    "rank-in-a-part-is-below-its-size": (
        "safe",
        device("auto g = cg::coalesced_threads(); d[g.size() - 1 - g.thread_rank()] = 0;", GROUPS),
    ),
    "last-tile-is-short": (
        "safe",
        host(
            "k<<<1, 100>>>(d);",
            GROUPS
            + """__global__ void k(int *d) {
auto tile = cg::tiled_partition(cg::this_thread_block(), 32);
d[threadIdx.x - tile.thread_rank() + tile.size() - 1] = 0; }""",
        ),
    ),
    "floats-as-pairs": ("warning grid-overrun", codelet("float2", "nx", FLOATS)),
    "floats-as-half-as-many-pairs": ("safe", codelet("float2", "nx / 2", FLOATS)),
    "wide-type-unchecked": ("unknown", codelet("float4", "nx")),
    "wide-type-by-member": ("unknown", codelet("float3", "nx", "", "p[i].z = 0")),
    "wide-type-counted-in-lanes": ("safe", codelet("float4", "nx / 4")),
    "wide-type-checked": ("safe", codelet("float4", "nx", "STARPU_ASSERT(size == 16);")),
    "elements-as-bytes": ("safe", codelet("char", "nx * size")),
    "elements-of-the-pointers-type": ("safe", codelet("Point", "nx", "", "p[i].y = 0")),
    "resident-threads": ("safe", resident(256, "p.maxThreadsPerMultiProcessor")),
    "resident-blocks": ("safe", resident(32, "p.maxBlocksPerMultiProcessor * 32")),
    "resident-block-too-large": (UNFIT, resident(4096, 1 << 20)),
    "occupancy-within-launch-bounds": (
        "safe",
        host(
            "int g, b; cudaOccupancyMaxPotentialBlockSize(&g, &b, k); k<<<1, b>>>(d);",
            "__global__ void __launch_bounds__(96) k(int *d) { d[threadIdx.x] = 0; }",
        ),
    ),
    "sine-is-stored-too": (
        "error grid-overrun",
        device("double c; sincos(1.0, (double *)d + t, &c);"),
    ),
    "sine-and-cosine-inside": ("safe", device("float c; sincosf(1, (float *)d + t, &c);")),
    "magnitude-of-the-least-int": ("unknown", device("d[abs(data[t]) % 100] = 0;")),
    "magnitude-of-a-difference": ("safe", device("d[abs(t - 32)] = 0;")),
    "own-function-with-a-name-from-opencl": (
        "unknown",
        device("prefetch(d + 500, 1);", "__device__ void prefetch(int *, int);"),
    ),
    "surface-that-traps": ("unknown", device("surf1Dwrite(1, cudaSurfaceObject_t(n), t * 4);")),
    "surface-that-clamps": (
        "unknown",  # the array behind it may be gone
        device("surf1Dwrite(1, cudaSurfaceObject_t(n), t * 4, cudaBoundaryModeClamp);"),
    ),
    "barrier-past-its-array": (
        "error shared-overrun",
        device(
            "__shared__ cuda::barrier<cuda::thread_scope_block> b[1]; b[t / 32].arrive_and_wait();",
            "#include <cuda/barrier>",
        ),
    ),
    "tile-rows-aligned": ("safe", tile(0, 16)),
    "tile-start-misaligned": ("error misaligned-access", tile(1, 16)),
    "tile-stride-misaligned": ("error misaligned-access", tile(0, 17)),
    "tile-past-the-end": ("error grid-overrun", tile(3844, 16)),
    "async-copy-aligned": ("safe", staged("__pipeline_memcpy_async(s, d + 4, 16)")),
    "async-copy-misaligned": (
        "error misaligned-access",
        staged("__pipeline_memcpy_async(s, d + 2, 16)"),
    ),
    "async-copy-promises-alignment": (
        "error misaligned-access",
        staged("cuda::memcpy_async(s, d + 2, cuda::aligned_size_t<16>(16), pipe)"),
    ),
    "async-copy-of-bytes": ("safe", staged("cuda::memcpy_async(s, d + 2, 16, pipe)")),
    "host-shift-by-the-width": ("unknown", host("int by = 32; at<<<1, 1>>>(d, 500 >> by);")),
    "device-shift-by-the-width": ("safe", device("int by = 32; d[500u >> by] = 0;")),
}
outcomes = batch(CASES)


@pytest.mark.parametrize("name", CASES)
def test_outcome(outcomes, name):
    assert outcomes[name] == CASES[name][0]


# As nvcc 13.0 prints them.
STORAGE_BYTES = {
    "BlockReduce<float, 256>": 44,
    "BlockReduce<double, 100>": 48,
    "BlockReduce<double, 24>": 376,
    "BlockReduce<float, 256, BLOCK_REDUCE_RAKING>": 1152,
    "BlockScan<double, 100>": 1360,
    "BlockScan<double, 256, BLOCK_SCAN_WARP_SCANS>": 96,
    "BlockLoad<float, 256, 8, BLOCK_LOAD_TRANSPOSE>": 8448,
    "BlockStore<float, 256, 3>": 1,
    "BlockStore<float, 128, 4, BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED>": 528,
    "BlockRadixSort<float, 256, 4>": 9280,
    "BlockRadixSort<float, 128, 16, double>": 16896,
    "WarpReduce<double, 12>": 184,
    "WarpScan<float, 12>": 80,
}


def test_cub_storage_has_its_real_size(tmp_path):
    claims = (f"static_assert(sizeof({t}::TempStorage) == {n});" for t, n in STORAGE_BYTES.items())
    assert not lower_text(tmp_path, "\n".join((CUB, "using namespace cub;", *claims))).errors
