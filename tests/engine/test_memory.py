"""Aliasing, punning, what threads and kernels leave for each other, and reused kernel runs."""

import pytest
from engine.outcomes import batch, device, host

CLEARED = "int a[9]; memset(a + 2, 0, 24);"
MEMSET = "#include <cstring>"
CASES = {
    "union-halves": (
        "unknown",
        device("union { long long w; int h[2]; } u; u.w = 0; u.h[1] = 1; d[u.w] = 0;"),
    ),
    "union-float": (
        "unknown",
        device("union { int i; float f; } u; u.i = 0; u.f = 1; d[u.i] = 0;"),
    ),
    "float-stored-over-index": (
        "unknown",
        device("((float *)data)[0] = 1; d[data[0]] = 0;", "", "cudaMemset(data, 0, 4096 * 4);"),
    ),
    "bit-field-wraps": (
        "unknown",
        device("struct { int a : 4; int b : 4; } s; s.b = 0; s.a = 15; d[s.a] = 0;"),
    ),
    "bit-field-neighbour": (
        "unknown",
        device("struct { unsigned a : 8, b : 8; } s; s.a = 200; s.b = 1; d[s.a] = 0;"),
    ),
    "one-path-splits-a-cleared-range": (
        "safe",
        host(CLEARED + "if (n) a[3] = 7; at<<<1, 1>>>(d, a[5] + a[3]);", MEMSET),
    ),
    "one-path-overwrites-part-of-a-cleared-range": (
        "unknown",
        host(CLEARED + "if (n) memcpy(a + 4, argv[2], 8); at<<<1, 1>>>(d, a[5]);", MEMSET),
    ),
    "symbolic-store": ("unknown", device("int a[4] = {}; a[t & 3] = 500; d[a[2]] = 0;")),
    "two-symbolic-stores": (
        "unknown",
        device("int a[64]; a[t] = 0; a[63 - t / 2] = 500; d[a[t]] = 0;"),
    ),
    "store-through-choice": (
        "error grid-overrun",
        device("int a = 0, b = 0; *(t ? &a : &b) = 500; d[a] = 0;"),
    ),
    "other-thread-writes": (
        "unknown",
        device("d[data[0]] = 0; if (t == 0) data[0] = 500;", "", "cudaMemset(data, 0, 4096 * 4);"),
    ),
    "other-thread-writes-beside-known": (
        "unknown",
        device(
            "d[data[0]] = 0; if (t == 0) data[0] = 500;",
            "",
            """int one = 1; cudaMemset(data, 0, 64);
cudaMemcpy(data + 100, &one, 4, cudaMemcpyHostToDevice);""",
        ),
    ),
    "chain-of-races": (
        "unknown",
        host(
            """int *f[5]; for (int i = 0; i < 5; i++) { f[i] = ints(1); cudaMemset(f[i], 0, 4); }
chain<<<64, 1>>>(d, f[0], f[1], f[2], f[3], f[4]);""",
            """__global__ void chain(int *d, int *a, int *b, int *c, int *e, int *f) {
    d[*f] = 0; if (*e) *f = 500; if (*c) *e = 1; if (*b) *c = 1; if (*a) *b = 1; *a = 1; }""",
        ),
    ),
    "shared-written-by-other": (
        "unknown",
        device("__shared__ int s; s = 0; if (t == 1) s = 500; __syncthreads(); if (!t) d[s] = 0;"),
    ),
    "released-by-host": (
        "unknown",
        host(
            "int *go; cudaMallocHost(&go, 4); *go = 0; spin<<<1, 1>>>(d, go); *go = 1;",
            "__global__ void spin(int *d, volatile int *go) { while (*go == 0) {} d[500] = 0; }",
        ),
    ),
    "earlier-kernel-writes": (
        "error grid-overrun",
        host(
            """int *c = ints(1); cudaMemset(c, 0, 4); put<<<1, 1>>>(c);
use<<<1, 1>>>(d, c);""",
            """__global__ void put(int *c) { *c = 500; }
__global__ void use(int *d, int *c) { d[*c] = 0; }""",
        ),
    ),
    "earlier-kernel-writes-symbol": (
        "unknown, unknown",
        host(
            """put<<<1, 1>>>();
use<<<1, 1>>>(d);""",
            """__device__ int where; __device__ void elsewhere();
__global__ void put() { elsewhere(); }
__global__ void use(int *d) { d[where] = 0; }""",
        ),
    ),
    "rerun-with-other-ratio": (
        "error grid-overrun",
        host(
            "if (n > 90) return 1; run(d, n); run(d, n + 200);",
            """__global__ void k(int *d, double x) { d[(int)x] = 0; }
void run(int *d, int n) { k<<<1, 1>>>(d, n); }""",
        ),
    ),
    "rerun-with-other-symbol": (
        "error grid-overrun",
        host(
            "run(d, 1); run(d, 500);",
            """__constant__ int where;
__global__ void k(int *d) { d[where] = 0; }
void run(int *d, int i) { cudaMemcpyToSymbol(where, &i, 4); k<<<1, 1>>>(d); }""",
        ),
    ),
    "rerun-after-unregistering": (
        "error host-pointer-argument",
        host(
            """int *p = (int *)malloc(400); cudaHostRegister(p, 400, 0); run(p);
cudaDeviceSynchronize(); cudaHostUnregister(p); run(p);""",
            "void run(int *p) { each<<<1, 100>>>(p); }",
        ),
    ),
    "rerun-after-free": (
        "error invalid-buffer",
        host("run(d); cudaFree(d); run(d);", "void run(int *p) { each<<<1, 100>>>(p); }"),
    ),
    "rerun-outside-check": (
        "warning grid-overrun",
        host(
            "if (n < 50) run(d, n); else run(d, n);",
            """__global__ void k(int *d, int n) { if (n > 99) d[n] = 0; }
void run(int *d, int n) { k<<<1, 1>>>(d, n); }""",
        ),
    ),
    "freed-among-many": (
        "unknown",
        host("""int *b[16]; for (int i = 0; i < 16; i++) b[i] = ints(100);
cudaFree(b[n % 16]); each<<<1, 100>>>(b[3]);"""),
    ),
    "stored-among-many": (
        "unknown",
        host("""int *b[16]; for (int i = 0; i < 16; i++) b[i] = new int(0);
*b[n % 16] = 500; at<<<1, 1>>>(d, *b[3]);"""),
    ),
    "grown-device-vector": (
        "error invalid-buffer",
        host(
            """thrust::device_vector<int> v(100); int *p = thrust::raw_pointer_cast(v.data());
v.resize(1000); each<<<1, 100>>>(p);""",
            "#include <thrust/device_vector.h>",
        ),
    ),
    "shrunk-device-vector": (
        "safe",
        host(
            """thrust::device_vector<int> v(200); int *p = thrust::raw_pointer_cast(v.data());
v.resize(100); each<<<1, 100>>>(p);""",
            "#include <thrust/device_vector.h>",
        ),
    ),
    "vector-grown-in-loop": (
        "error grid-overrun",
        host(
            """std::vector<int> v; for (int i = 0; i < 101; i++) v.push_back(i);
each<<<1, v.size()>>>(d);""",
            "#include <vector>",
        ),
    ),
    "vector-sorted": (
        "unknown",
        host(
            "std::vector<int> v = {500, 1}; std::sort(v.begin(), v.end()); at<<<1, 1>>>(d, v[1]);",
            """#include <algorithm>
#include <vector>""",
        ),
    ),
    "vector-erased": (
        "error grid-overrun",
        host(
            "std::vector<int> v = {1, 500}; v.erase(v.begin()); at<<<1, 1>>>(d, v[0]);",
            "#include <vector>",
        ),
    ),
    "map-overwritten": (
        "unknown",
        host(
            "std::map<int, int> m; m[1] = 500; m[2] = 0; at<<<1, 1>>>(d, m[1]);", "#include <map>"
        ),
    ),
    "unsigned-below-zero": ("error grid-overrun", device("unsigned i = t; d[i - 1] = 0;")),
    "unsigned-guard": ("safe", device("if ((unsigned)(t - 1) < 100) d[t - 1] = 0;")),
    "negative-remainder": ("error grid-overrun", device("d[(t - 1) % 100] = 0;")),
    "loaded-sum-wraps": ("unknown", device("unsigned j = data[t]; if (j + 10 < 100) d[j] = 0;")),
    "unknown-value-narrowed": (
        "unknown",
        host("int i = checksum(); if (i < 100) at<<<1, 1>>>(d, i);", "unsigned checksum();"),
    ),
    "float-rounds-up": (
        "unknown",
        host(
            "scale<<<1 << 15, 1024>>>(ints(1 << 25));",
            "__global__ void scale(int *d) { float x = blockIdx.x * 1024 + threadIdx.x; "
            "d[(int)x] = 0; }",
        ),
    ),
    "float-grid": (
        "warning grid-overrun",
        host("each<<<ceil(n / 96.0), 96>>>(ints(n));", "#include <cmath>"),
    ),
    "device-vector-sized-later": (
        "safe",
        host(
            """thrust::device_vector<int> v; v.resize(n);
each<<<n, 1>>>(thrust::raw_pointer_cast(v.data()));""",
            "#include <thrust/device_vector.h>",
        ),
    ),
    "device-vector-reserved": (
        "safe",
        host(
            """thrust::device_vector<int> v; v.reserve(1000); v.resize(10);
int *p = thrust::raw_pointer_cast(v.data()); v.resize(1000); each<<<1, 1000>>>(p);""",
            "#include <thrust/device_vector.h>",
        ),
    ),
    "device-vector-grown-by-input": (
        "safe",
        host(
            """thrust::device_vector<int> v(10); v.resize(n);
each<<<n, 1>>>(thrust::raw_pointer_cast(v.data()));""",
            "#include <thrust/device_vector.h>",
        ),
    ),
    "device-vector-assigned": (
        "error grid-overrun",
        host(
            """thrust::host_vector<int> u(99); thrust::device_vector<int> v; v = u;
each<<<1, 100>>>(thrust::raw_pointer_cast(v.data()));""",
            """#include <thrust/device_vector.h>
#include <thrust/host_vector.h>""",
        ),
    ),
    "freed-through-table": (
        "unknown",
        host("""int *b[100]; for (int i = 0; i < 100; i++) b[i] = i ? ints(1) : d;
for (int i = 0; i < 100; i++) cudaFree(b[i]);
each<<<1, 100>>>(d);"""),
    ),
    "freed-through-list": (
        "unknown",
        host(
            """Node *head = new Node{d, 0}; for (int i = 0; i < n;
i++) head = new Node{ints(1), head};
for (; head; head = head->next) cudaFree(head->p);
each<<<1, 100>>>(d);""",
            "struct Node { int *p; Node *next; };",
        ),
    ),
    "freed-through-vector": (
        "error invalid-buffer",
        host(
            """std::vector<int *> v; v.push_back(d); for (int *p : v) cudaFree(p);
each<<<1, 100>>>(d);""",
            "#include <vector>",
        ),
    ),
    "stored-through-shared-pointer": (
        "unknown",
        device(
            "__shared__ int *p; p = data; __syncthreads(); *p = 500; d[data[0]] = 0;",
            "",
            "cudaMemset(data, 0, 4096 * 4);",
        ),
    ),
    "aligned-by-mask": (
        "error grid-overrun",
        host("int *p = (int *)(((size_t)(d + 1) + 255) & ~(size_t)255); each<<<1, 100>>>(p);"),
    ),
    "address-difference": (
        "error grid-overrun",
        host("size_t a = (size_t)d; a += 8; each<<<1, 100>>>((int *)a);"),
    ),
    "same-buffer-twice": (
        "error grid-overrun",
        host(
            "two<<<1, 1>>>(d, d + 1);",
            "__global__ void two(int *a, int *b) { int x[2] = {}; int *p = x, *q = x; "
            "*q = 99; b[*p] = 0; }",
        ),
    ),
    "atomic-counter": (
        "warning grid-overrun",
        device("d[atomicAdd(data, 2)] = 0;", "", "cudaMemset(data, 0, 4);"),
    ),
    "managed-result-read": (
        "error grid-overrun",
        host(
            """int *c; cudaMallocManaged(&c, 4); *c = 0; put<<<1, 1>>>(c); cudaDeviceSynchronize();
at<<<1, 1>>>(d, *c);""",
            "__global__ void put(int *c) { *c = 500; }",
        ),
    ),
    "copied-back": (
        "error grid-overrun",
        host(
            """int *c = ints(1), i = 0; cudaMemset(c, 0, 4); put<<<1, 1>>>(c);
cudaMemcpy(&i, c, 4, cudaMemcpyDeviceToHost);
at<<<1, 1>>>(d, i);""",
            "__global__ void put(int *c) { *c = 500; }",
        ),
    ),
    "shift-out": (
        "error grid-overrun",
        device("unsigned m = 1u << (t & 31); d[(m << 1) ? 0 : 500] = 0;"),
    ),
    "negative-compared-unsigned": (
        "safe",
        device("int i = t - 10; if (i < sizeof(int) * 25) d[i] = 0;"),
    ),
    "large-sum-shifted": (
        "error grid-overrun",
        device("unsigned x = 0xffffffffu - t; x += 10; d[x >> 24] = 0;"),
    ),
}
outcomes = batch(CASES)


@pytest.mark.parametrize("name", CASES)
def test_outcome(outcomes, name):
    assert outcomes[name] == CASES[name][0]
