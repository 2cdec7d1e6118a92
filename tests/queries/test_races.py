"""What is said of small kernels' threads: a rule that fires, or else the second verdict."""

import pytest
from linting import alarms, check_programs

RACE, BARRIER, FREE, UNKNOWN = "data-race", "divergent-barrier", "race-free", "unknown"
START = """#include <cstdio>
#include <cstdlib>
#include <cuda/atomic>
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__device__ void unseen();
__global__ void k(int *a, float *f, const int *in, const float *x, int n) {
    __shared__ int s[2048];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
"""


def cuda(body, shape="4, 128"):
    buffers = "".join(
        f"{type} *{name}; cudaMalloc(&{name}, 1 << 24);"
        f"cudaMemcpy({name}, given, 1 << 24, cudaMemcpyHostToDevice);\n"
        for type, name in (("int", "a"), ("float", "f"), ("int", "in"), ("float", "x"))
    )
    main = f"""int main(int, char **argv) {{
    int n = atoi(argv[1]); if (n < 1 || n > 1500) return 1;
    void *given = malloc(1 << 24); fread(given, 1, 1 << 24, stdin);
    {buffers} k<<<{shape}>>>(a, f, in, x, n); }}"""
    return {"main.cu": f"{START}{body}\n}}\n{main}"}


def launcher(body):
    return {
        "library.cu": f"""__global__ void k(float *out, const float *in, int n, int stride) {{
            int i = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y; {body} }}
        void launch(float *out, const float *in, int n, int rows, int stride) {{
            k<<<dim3((n + 127) / 128, rows), 128>>>(out, in, n, stride); }}"""
    }


def lone(body):
    return {"kernel.cl": f"__kernel void k(__global int *a, __local int *s, int n) {{ {body} }}"}


def older(files):
    return {**files, "launchlint.toml": 'arch = "sm_60"\n'}


IN_STEP = "s[t] = i; int v = s[t ^ 1]; a[i] = v;"
PLANE = "dim3(4, 4), dim3(16, 16)"
XY = "int c = blockIdx.x * 16 + t, r = blockIdx.y * 16 + threadIdx.y;"
CASES = {
    "lanes in step": (RACE, cuda(IN_STEP)),
    "lanes that wait between their steps": (
        UNKNOWN,
        cuda("s[t] = i; __syncwarp(); s[t] += s[t ^ 8]; __syncwarp(); a[i] = s[t ^ 4];"),
    ),
    "lanes that skip one wait between their steps": (
        RACE,
        cuda("s[t] = i; __syncwarp(); s[t] += s[t ^ 8]; a[i] = s[t ^ 4];"),
    ),
    "warps that wait as if they were lanes": (
        RACE,
        cuda("s[t] = i; __syncthreads(); s[t] += s[t ^ 32]; __syncwarp();"),
    ),
    "a clamped read of a value to discard": (
        UNKNOWN,
        cuda("float v = f[min(i, n - 1)]; if (i < n) f[i] = v / 2;", "16, 128"),
    ),
    "a clamped read of a neighbour": (
        RACE,
        cuda("float v = f[min(i + 1, n - 1)]; if (i < n) f[i] = v / 2;"),
    ),
    "lanes of a lone kernel that share their warp's row": (
        None,
        lone("int t = get_local_id(0); if (t % 32 == 0) a[t / 32] = t; s[t] = a[t / 32];"),
    ),
    "a field that all threads set alike, and then read": (
        UNKNOWN,
        cuda("s[5] = n; a[i] = s[t % 2 + 4];"),
    ),
    "lanes in step before Volta": (FREE, older(cuda(IN_STEP))),
    "warps in step before Volta": (RACE, older(cuda("s[t] = i; a[i] = s[127 - t];"))),
    "rows that overlap": (RACE, cuda(XY + "f[r * 60 + c] = x[r * 64 + c];", PLANE)),
    "rows that are guarded": (FREE, cuda(XY + "if (c < n) f[r * n + c] = x[c];", PLANE)),
    "an axis that is ignored, storing alike": (UNKNOWN, cuda(XY + "f[c] = x[c];", PLANE)),
    "blocks that meet only where an index wraps": (
        UNKNOWN,
        cuda("f[i] += 1;", "(size_t)((int *)given)[rand() % 4], 1024"),
    ),
    "rows of vectors, which overlap only if they are misaligned": (
        UNKNOWN,
        launcher(
            "__shared__ float4 s[2048]; int t = threadIdx.x, at = t / 32 * n;"
            "for (int c = t % 32 * 4; c < n; c += 128)"
            " s[at / 4 + c / 4] = *(const float4 *)(in + at + c);"
        ),
    ),
    "lanes at a barrier, and the others at a warp's": (
        UNKNOWN,
        cuda("if (t % 2) __syncthreads(); __syncwarp();"),
    ),
    "warps at a barrier, and the others at their own": (
        FREE,
        cuda("if (t < 64) __syncthreads(); __syncwarp();"),
    ),
    "lanes at a warp's barrier, and the others at the next trip's": (
        UNKNOWN,
        cuda("for (int k = 0; k < n; k++) { __syncthreads(); if (t % 2) __syncwarp(); }"),
    ),
    "lanes that pass a warp's barrier more often than the others": (
        UNKNOWN,
        cuda("if (t % 2) __syncwarp(); __syncwarp(); __syncthreads();"),
    ),
    "one constant": (FREE, cuda("if (x[i] > 0) f[0] = 1.5f;")),
    "one loaded value": (FREE, cuda("a[blockIdx.x] = in[blockIdx.x] + 1;")),
    "a flag that is tested first": (UNKNOWN, cuda("if (!a[0] && x[i] > 0) a[0] = 1;")),
    "a bit that is set": (UNKNOWN, cuda("a[0] |= 1;")),
    "the one that matches": (UNKNOWN, cuda("if (in[i] == n) a[0] = i;")),
    "a count of those that match": (RACE, cuda("if (x[i] > 0) a[0]++;")),
    "a maximum": (RACE, cuda("if (in[i] > a[0]) a[0] = in[i];")),
    "a maximum of floats": (RACE, cuda("if (x[i] > f[0]) f[0] = x[i];")),
    "a look before an atomic": (UNKNOWN, cuda("if (in[i] > a[0]) atomicMax(a, in[i]);")),
    "a permutation": (UNKNOWN, cuda("f[in[i] & 511] = x[i];")),
    "a permutation without a mask": (UNKNOWN, cuda("a[in[i]] = i;")),
    "a table that is not ready": (RACE, cuda("s[t] = in[t]; a[i] = s[in[i] & 127];")),
    "a scalar that is not ready": (RACE, cuda("if (t == 0) s[0] = in[0]; a[i] = s[0];")),
    "a counter that is not cleared yet": (RACE, cuda("if (t == 0) s[0] = 0; atomicAdd(s, 1);")),
    "a counter that is read early": (RACE, cuda("atomicAdd(s, 1); if (t == 0) a[i] = s[0];")),
    "atomics of a block": (RACE, cuda("atomicAdd_block(a, 1);")),
    "a library's atomic": (FREE, cuda("cuda::atomic_ref<int>(a[0]).fetch_add(1);")),
    "tickets in shared memory": (
        FREE,
        cuda("__shared__ int c; if (t == 0) c = 0; __syncthreads(); s[atomicAdd(&c, 1)] = t;"),
    ),
    "tickets that are given back": (UNKNOWN, cuda("a[1 + atomicAdd(a, 1)] = i; atomicSub(a, 1);")),
    "a call that may be a barrier": (UNKNOWN, cuda("s[t] = i; unseen(); a[i] = s[127 - t];")),
    "a barrier in assembly": (UNKNOWN, cuda('s[t] = i; asm("bar.sync 0;"); a[i] = s[127 - t];')),
    "a tile that is too narrow": (
        RACE,
        cuda("s[t] = i; cg::tiled_partition<4>(cg::this_thread_block()).sync(); a[i] = s[t ^ 4];"),
    ),
    "a mask from a vote": (
        UNKNOWN,
        cuda("s[t] = i; __syncwarp(__ballot_sync(~0u, t < n)); a[i] = s[t ^ 1];"),
    ),
    "two sides that swap": (
        FREE,
        cuda("""int side = 0; s[t] = i; __syncthreads();
        for (int k = 0; k < n; k++) {
            s[(1 - side) * 128 + t] = s[side * 128 + 127 - t];
            side = 1 - side; __syncthreads(); }"""),
    ),
    "a barrier in some trips": (
        FREE,
        cuda("""for (int k = 0; k < n; k++) {
            s[t] = k; __syncthreads(); a[i] += s[127 - t];
            for (int j = 0; j <= k; j++) __syncthreads(); }"""),
    ),
    "trips that a struct gives": (
        UNKNOWN,
        cuda("""int2 job = ((const int2 *)in)[blockIdx.x]; int seen = 0;
        for (int k = 0; k < 500; k++) {
            seen += s[0]; __syncthreads();
            for (int j = 0; j < job.x; j++) __syncthreads();
            if (t == 0) s[0] = k; __syncthreads(); }"""),
    ),
    "trips that the block loads": (
        RACE,
        cuda("""int trips = in[blockIdx.x];
        for (int k = 0; k < trips; k++) { s[t] = k; __syncthreads(); a[i] += s[127 - t]; }"""),
    ),
    "a stride that a call gives": (
        FREE,
        cuda("auto b = cg::this_thread_block(); for (int k = t; k < n; k += b.size()) s[k] = k;"),
    ),
    "a barrier under each thread's data": (
        BARRIER,
        cuda("if (in[i] > 0) __syncthreads(); a[i] = 0; __syncthreads();"),
    ),
    "a barrier under each thread's float": (
        BARRIER,
        cuda("if (x[i] > 0) __syncthreads(); a[i] = 0; __syncthreads();"),
    ),
    "a barrier under the block's float": (
        UNKNOWN,
        cuda("if (x[blockIdx.x] > 0) __syncthreads(); a[i] = 0; __syncthreads();"),
    ),
    "a barrier in a loop that threads leave apart": (
        BARRIER,
        cuda("for (int k = t; k < n; k += 128) { s[k] = k; __syncthreads(); } __syncthreads();"),
    ),
    "half a warp waits for the other": (
        BARRIER,
        cuda("if (t < 16) __syncwarp(); __syncthreads();"),
    ),
    "half a warp with its own mask": (
        FREE,
        cuda("if (t < 16) __syncwarp(0xffff); __syncthreads();"),
    ),
    "a block with half a warp": (BARRIER, cuda("f[i] = __shfl_down_sync(~0u, x[i], 16);", "1, 48")),
    "half a warp shuffles": (BARRIER, cuda("if (t < 16) f[i] = __shfl_down_sync(~0u, x[i], 16);")),
    "a shuffle on both arms": (
        UNKNOWN,
        cuda("f[i] = t % 2 ? __shfl_xor_sync(~0u, x[i], 1) : __shfl_xor_sync(~0u, 0.f, 1);"),
    ),
    "a caller's two buffers": (UNKNOWN, launcher("if (i < n) out[row * n + i] = in[i];")),
    "a caller's one buffer": (FREE, launcher("if (i < n) out[row * n + i] += 1;")),
    "a caller's stride": (UNKNOWN, launcher("if (i < n) out[row * stride + i] += 1;")),
    "a caller's rows, left out": (RACE, launcher("if (i < n) out[i] += in[row * n + i];")),
    "no launch, and a caller's width": (
        None,
        lone("a[get_global_id(1) * n + get_global_id(0)]++;"),
    ),
    "no launch, and perhaps one group": (None, lone("a[get_local_id(0)]++;")),
    "no launch, and whole groups leave": (
        None,
        lone("if (get_group_id(0) >= n) return; barrier(CLK_LOCAL_MEM_FENCE);"),
    ),
    "no launch, and no barrier": (
        RACE,
        lone("int t = get_local_id(0); s[t] = t; if (t) a[get_global_id(0)] = s[t - 1];"),
    ),
}


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    programs = {f"p{number}": files for number, (_, files) in enumerate(CASES.values())}
    checked = check_programs(tmp_path_factory.mktemp("races"), programs, "--jobs", "1")
    return dict(zip(CASES, checked.values(), strict=True))


@pytest.mark.parametrize("name", CASES)
def test_outcome(reports, name):
    report = reports[name]
    rules = [found["rule"] for found in alarms(report) if found["rule"] in (RACE, BARRIER)]
    verdicts = [launch["races"]["verdict"] for launch in report["launches"]]
    assert next(iter(rules + verdicts), None) == CASES[name][0], [
        *(found["message"] for found in alarms(report)),
        *(reason["message"] for x in report["launches"] for reason in x["races"]["reasons"]),
    ]
    assert not report["problems"]


def test_a_race_leaves_the_verdict_on_memory_alone(reports):
    [launch] = reports["lanes in step"]["launches"]
    assert (launch["verdict"], launch["races"]["verdict"]) == ("safe", "racy")
    assert [reason["kind"] for reason in launch["races"]["reasons"]] == [RACE]


def test_a_race_in_a_fixed_block_needs_no_witness_for_the_hosts_checks(tmp_path):
    source = """bool supported(int);
    __global__ void k(float *out, int n) {
        __shared__ float sums[32];
        if (threadIdx.x < 32) sums[threadIdx.x] = 0;
        %s
        if (blockIdx.x < n && threadIdx.x %% 32 == 0) sums[threadIdx.x / 32] = out[0];
        __syncthreads();
        if (threadIdx.x == 0) out[1 + blockIdx.x] = sums[1];
    }
    int main(int, char **argv) {
        int n = atoi(argv[1]); float *out; cudaMalloc(&out, (n + 1) * 4L);
        for (int step = 0; !supported(n + step); step++) if (step > n) return 1;
        k<<<n, 256>>>(out, n);
    }"""
    programs = {"racy": {"a.cu": source % ""}, "race-free": {"a.cu": source % "__syncthreads();"}}
    for verdict, report in check_programs(tmp_path, programs).items():
        assert [launch["races"]["verdict"] for launch in report["launches"]] == [verdict]
