"""Each program breaks something that a proof rests on, or is the correct twin of one that does."""

import pytest
from engine.outcomes import batch, device, host

STD = "".join(f"#include <{name}>\n" for name in ["map", "set", "list", "deque", "queue", "stack"])
STD += "".join(
    f"#include <{name}>\n" for name in ["unordered_map", "string", "memory", "vector", "new"]
)
ALGORITHMS = "#include <algorithm>\n#include <vector>"
FREED = "error invalid-buffer"
STREAMS = "cudaStream_t s, other; cudaStreamCreate(&s); cudaStreamCreate(&other);"
CAPTURE = f"""{STREAMS} cudaGraph_t g; cudaGraphExec_t e;
cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal); %s
cudaStreamEndCapture(s, &g); cudaGraphInstantiate(&e, g, 0);"""
INDIRECT = "__global__ void by(int *d, int *i) { d[*i] = 0; }"
OWNER = f"{STD}struct Owner {{ int *p = ints(8); ~Owner() {{ cudaFree(p); }} }};"
MANAGED = f"""{STD}template <class T> struct Managed {{ typedef T value_type;
T *allocate(size_t n) {{ T *p; cudaMallocManaged(&p, n * sizeof(T)); return p; }}
void deallocate(T *p, size_t) {{ cudaFree(p); }} }};"""
CLUSTERED = "__global__ void __cluster_dims__(%s) c(int *d) { d[0] = 0; }"
CONFIGURED = """cudaLaunchAttribute a[1]; %s cudaLaunchConfig_t c = {}; c.gridDim = 6;
c.blockDim = 1; c.attrs = a; c.numAttrs = 1; cudaLaunchKernelEx(&c, each, d);"""
EARLY = """cudaLaunchAttribute a; a.id = cudaLaunchAttributeProgrammaticStreamSerialization;
cudaLaunchConfig_t c = {}; c.gridDim = c.blockDim = 1; c.attrs = &a; c.numAttrs = 1;
cudaLaunchKernelEx(&c, %s);"""
CLUSTER = """a[0].id = cudaLaunchAttributeClusterDimension;
a[0].val.clusterDim.x = %d; a[0].val.clusterDim.y = a[0].val.clusterDim.z = 1;"""
PAIR = "std::map<int, int *> m; m[1] = ints(1); m[0] = d;"
USE = "at<<<1, 1>>>(d, 0);"
PEER = "cudaSetDevice(1); cudaDeviceEnablePeerAccess(0, 0);"
SHAPE = "struct S { __host__ __device__ virtual int f() { return 0; } };"

LIFETIMES = {
    "handed-to-unseen-code": ("unknown", host(f"keep(d); {USE}", "void keep(int *);")),
    "owner-handed-to-unseen-code": (
        "unknown",
        host(f"S s = {{d}}; keep(&s); {USE}", "struct S { int *p; }; void keep(const S *);"),
    ),
    "another-handed-to-unseen-code": ("safe", host(f"keep(ints(1)); {USE}", "void keep(int *);")),
    "handed-on-a-path-that-exits": (
        "safe",
        host(f"if (n > 9) {{ keep(d); exit(1); }} {USE}", "void keep(int *);"),
    ),
    "handed-in-an-earlier-trip": (
        "unknown",
        host(f"for (int i = 0; i < n; i++) {{ {USE} keep(d); }}", "void keep(int *);"),
    ),
    "unseen-call-kept-pointer": (
        "unknown",
        host(
            "int i; option(&i); i = 0; parse(); at<<<1, 1>>>(d, i);",
            "void option(int *); void parse();",
        ),
    ),
    "unseen-call-and-initialised-global": (
        "unknown",
        host("configure(); at<<<1, 1>>>(d, where);", "int where = 1; void configure();"),
    ),
    "unseen-call-and-static-global": (
        "safe",
        host("configure(); at<<<1, 1>>>(d, where);", "static int where = 1; void configure();"),
    ),
    "unseen-call-and-buffer-in-a-global": (
        "unknown",
        host(f"g = d; shut_down(); {USE}", "int *g; void shut_down();"),
    ),
    "lent-to-a-library": (
        "safe",
        host(
            f"cublasHandle_t h; float a = 2; cublasSscal(h, 9, &a, (float *)d, 1); {USE}",
            "#include <cublas_v2.h>",
        ),
    ),
    "context-destroyed": (
        "unknown",
        host(f"CUcontext c; cuCtxGetCurrent(&c); cuCtxDestroy(c); {USE}", "#include <cuda.h>"),
    ),
    "unknown-pointer-freed": ("unknown", host(f"cudaFree(some()); {USE}", "int *some();")),
    "unknown-host-pointer-freed": ("safe", host(f"free(some()); {USE}", "int *some();")),
    "allocated-after-an-unknown-free": (
        "safe",
        host(f"cudaFree(some()); d = ints(1); {USE}", "int *some();"),
    ),
    "unknown-function-called": ("unknown", host(f"hook()(); {USE}", "void (*hook())();")),
    "callback-frees": (
        "unknown",
        host(
            f"g = d; cudaLaunchHostFunc(0, drop, 0); {USE}",
            "int *g; void drop(void *) { cudaFree(g); }",
        ),
    ),
    "second-return": (
        "unknown",
        host(
            f"jmp_buf b; setjmp(b); {USE} cudaFree(d); if (n) longjmp(b, 1);", "#include <setjmp.h>"
        ),
    ),
    "long-loop-frees": (
        FREED,
        host(f"int *t[70] = {{}}; t[60] = d; for (int i = 0; i < 70; i++) cudaFree(t[i]); {USE}"),
    ),
    "loop-of-any-length-frees-the-first": (
        FREED,
        host(
            "std::vector<int *> t(n + 1); t[0] = d;"
            f"for (int i = 0; i <= n; i++) cudaFree(t[i]); {USE}",
            STD,
        ),
    ),
    "unregistered-between-launches": (
        "error host-pointer-argument",
        host(
            "int h[8]; cudaHostRegister(h, sizeof h, 0);"
            "for (int i = 0; i < 2; i++) { go(h); } cudaHostUnregister(h); go(h);",
            "void go(int *p) { at<<<1, 1>>>(p, 0); }",
        ),
    ),
    "registered-vector-grows": (
        "unknown",
        host(
            "std::vector<int> v(8); cudaHostRegister(v.data(), 32, 0); v.push_back(1);"
            "at<<<1, 1>>>(v.data(), 0);",
            STD,
        ),
    ),
    "managed-vector-grows": (
        "unknown",
        host(f"std::vector<int, Managed<int>> v(8); d = v.data(); v.resize(99); {USE}", MANAGED),
    ),
    "managed-vector-grew": (
        "safe",
        host(f"std::vector<int, Managed<int>> v(8); v.resize(99); d = v.data(); {USE}", MANAGED),
    ),
    "copied-from-a-pointer-that-any-trip-sets": (
        "safe",
        host(
            f"int h, *last; for (int i = 0; i < n; i++) last = d; {USE}"
            "cudaMemcpy(&h, last, 4, cudaMemcpyDeviceToHost);"
        ),
    ),
    "other-device": ("unknown", host(f"cudaSetDevice(1); {USE}")),
    "peer": ("safe", host(f"{PEER} {USE}")),
    "peer-in-the-other-direction": (
        "unknown",
        host(f"cudaDeviceEnablePeerAccess(1, 0); cudaSetDevice(1); {USE}"),
    ),
    "peer-on-one-path": (
        "unknown",
        host(f"cudaSetDevice(1); if (n > 5) cudaDeviceEnablePeerAccess(0, 0); {USE}"),
    ),
    "peer-no-more": ("unknown", host(f"{PEER} cudaDeviceDisablePeerAccess(0); {USE}")),
    "peer-no-more-in-the-next-trip": (
        "unknown",
        host(f"{PEER} for (int i = 0; i < n; i++) {{ {USE} cudaDeviceDisablePeerAccess(0); }}"),
    ),
    "peers-pool": (
        "unknown",
        host(f"cudaMallocAsync(&d, 4, 0); cudaDeviceSynchronize(); {PEER} {USE}"),
    ),
    "same-device": ("safe", host(f"cudaSetDevice(n); d = ints(1); cudaSetDevice(n); {USE}")),
}
CONTAINERS = {
    name: (outcome, host(f"{body} {USE}", OWNER))
    for name, (outcome, body) in {
        "map-freed-whole": (
            FREED,
            'std::unordered_map<std::string, int *> m; m["a"] = ints(1); m["b"] = d;'
            "for (auto &[name, p] : m) cudaFree(p);",
        ),
        "map-freed-by-key": (FREED, "std::map<int, int *> m; m[4] = d; cudaFree(m.at(4));"),
        "map-frees-another": (
            "safe",
            f"{PAIR} cudaFree(m[1]);",
        ),
        "map-frees-its-first": (
            "unknown",
            f"{PAIR} cudaFree(m.begin()->second);",
        ),
        "map-with-an-unknown-key": (
            "unknown",
            f"{PAIR} cudaFree(m[n]);",
        ),
        "map-keeps-the-first-value": (
            FREED,
            "std::map<int, int *> m; m.emplace(1, d); m.insert({1, ints(1)});"
            "auto it = m.find(1); if (it != m.end()) cudaFree(it->second);",
        ),
        "map-filled-in-a-loop": (
            "unknown",
            "std::map<int, int *> m; for (int i = 0; i < n; i++) m[i] = d;"
            "for (auto &e : m) cudaFree(e.second);",
        ),
        "map-of-owners-erased": (FREED, "std::map<int, Owner> m; d = m[1].p; m.erase(1);"),
        "map-of-owners-kept": ("safe", "std::map<int, Owner> m; d = m[1].p; m[2];"),
        "set-freed": (FREED, "std::set<int *> s; s.insert(d); for (int *p : s) cudaFree(p);"),
        "list-of-owners-ends": (FREED, "{ std::list<Owner> l; d = l.emplace_back().p; }"),
        "list-shares-an-owner": (
            "safe",
            "std::list<std::shared_ptr<Owner>> l;"
            "{ auto o = std::make_shared<Owner>(); d = o->p; l.push_back(o); }",
        ),
        "queue-frees-the-oldest": (
            FREED,
            "std::queue<int *> q; q.push(ints(1)); q.push(d); q.pop(); cudaFree(q.front());",
        ),
        "stack-frees-the-newest": (
            "safe",
            "std::stack<int *> s; s.push(d); s.push(ints(1)); cudaFree(s.top());",
        ),
        "deque-reordered": (
            "unknown",
            "std::deque<int *> q{ints(1)}; q.push_front(d); cudaFree(q.front());",
        ),
        "variable-changed-through-a-container": (
            "unknown",
            "std::multimap<int, int **> m; m.insert({1, &d}); *m.begin()->second = nullptr;",
        ),
    }.items()
}
STREAM_ORDER = {
    "graph-replayed": (
        "safe",
        host(CAPTURE % "at<<<1, 1, 0, s>>>(d, 0);" + "cudaGraphLaunch(e, s);"),
    ),
    "graph-frees-between-replays": (
        FREED,
        host(
            CAPTURE % "at<<<1, 1, 0, s>>>(d, 0);"
            + "cudaGraphLaunch(e, s); cudaFree(d); d = ints(1); cudaGraphLaunch(e, s);"
        ),
    ),
    "graph-sees-later-values": (
        "error grid-overrun",
        host(
            "int *i = ints(1), far = 100; cudaMemset(i, 0, 4);"
            + CAPTURE % "by<<<1, 1, 0, s>>>(d, i);"
            + "cudaMemcpy(i, &far, 4, cudaMemcpyDefault); cudaGraphLaunch(e, s);",
            INDIRECT,
        ),
    ),
    "captured-fill-has-not-run": (
        "unknown",
        host(
            "int *i = ints(1);"
            + CAPTURE % "cudaMemsetAsync(i, 0, 4, s);"
            + "by<<<1, 1, 0, s>>>(d, i);",
            INDIRECT,
        ),
    ),
    "graph-edited": (
        "safe",
        host(
            CAPTURE % "at<<<1, 1, 0, s>>>(d, 0);"
            + "cudaGraphExecUpdate(e, g); cudaGraphLaunch(e, s);"
        ),
    ),
    "allocated-in-another-stream": (
        "unknown",
        host(f"{STREAMS} cudaMallocAsync(&d, 4, other); at<<<1, 1, 0, s>>>(d, 0);"),
    ),
    "allocated-and-awaited": (
        "safe",
        host(
            f"{STREAMS} cudaMallocAsync(&d, 4, other); cudaStreamSynchronize(other);"
            "at<<<1, 1, 0, s>>>(d, 0); cudaFreeAsync(d, s);"
        ),
    ),
    "freed-in-another-stream": (
        "unknown",
        host(f"{STREAMS} at<<<1, 1, 0, s>>>(d, 0); cudaFreeAsync(d, other);"),
    ),
    "index-set-in-another-stream": (
        "unknown",
        host(
            f"{STREAMS} int *i = ints(1); cudaMemsetAsync(i, 0, 4, other);"
            "by<<<1, 1, 0, s>>>(d, i);",
            INDIRECT,
        ),
    ),
}
ATTRIBUTES = {
    "clusters-divide": ("safe", host("c<<<dim3(4, 6), 1>>>(d);", CLUSTERED % "2, 3")),
    "clusters-leave-a-row": (
        "error launch-limits",
        host("c<<<dim3(4, 7), 1>>>(d);", CLUSTERED % "2, 3"),
    ),
    "cluster-not-portable": ("unknown", host("c<<<16, 1>>>(d);", CLUSTERED % "16")),
    "cluster-does-not-fold": (
        "unknown",
        host(
            "c<<<4, 1>>>(d);",
            "constexpr int f() { int n = 1; return n += 2; }\n" + CLUSTERED % "f()",
        ),
    ),
    "launch-cluster-divides": ("safe", host(CONFIGURED % (CLUSTER % 3))),
    "launch-cluster-does-not-divide": ("error launch-limits", host(CONFIGURED % (CLUSTER % 4))),
    "launch-attribute-unknown": (
        "unknown",
        host(CONFIGURED % "a[0].id = (cudaLaunchAttributeID)7;"),
    ),
    "early-start": ("safe", host(EARLY % ("each, d"))),
    "early-start-overtakes-a-store": (
        "safe, unknown",
        host("int *i = ints(1); each<<<1, 1>>>(i);" + EARLY % "by, d, i", INDIRECT),
    ),
    "early-start-in-the-next-trip": (
        "safe, unknown",
        host(
            "int *i = ints(1); for (int k = 0; k < n; k++) {"
            + EARLY % "set, i, k"
            + "\nfrom<<<1, 1>>>(d, i, k); }",
            "__global__ void set(int *i, int k) { i[threadIdx.x] = k; }"
            "__global__ void from(int *d, int *i, int k) { d[*i - k] = 0; }",
        ),
    ),
    "early-start-overtakes-a-load": (
        "unknown, safe",
        host(
            "int *i = ints(1); cudaMemset(i, 0, 4); by<<<1, 1>>>(d, i);\n" + EARLY % "spoil, i",
            INDIRECT + "__global__ void spoil(int *i) { *i = 999; }",
        ),
    ),
    "cooperative-grid-too-large": (
        "unknown",
        host("long i = 0; void *a[] = {&d, &i}; cudaLaunchCooperativeKernel(at, 99999, 64, a);"),
    ),
}
DEVICE_CODE = {
    "assertion-holds": ("safe", device("assert(t < 64); d[t] = 0;")),
    "assertion-fails": ("error grid-overrun", device("assert(t < 50); d[t] = 0;")),
    "assertion-guards-nothing": ("unknown", device("d[t] = 0; assert(t < 50);")),
    "assertion-on-two-axes": (
        "error grid-overrun",
        device("assert(t % 8 < 7 && t / 8 < 7); d[t] = 0;"),
    ),
    "trap-as-guard": ("error grid-overrun", device("if (2 * t >= 100) __trap(); d[2 * t] = 0;")),
    "assertion-on-data": ("unknown", device("unsigned i = data[t]; assert(i < 100); d[i] = 0;")),
    "assertion-on-an-input": ("unknown", device("assert(n < 100); d[n] = 0;")),
    "assembly-on-registers": (
        "safe",
        device('int v; asm("{ .reg .pred p; mov.u32 %0, %%laneid; }" : "=r"(v)); d[t] = v;'),
    ),
    "assembly-on-memory": ("unknown", device('asm("st.shared.u32 [%0], %0;" :: "r"(t));')),
    "device-heap": ("unknown", device("int *p = new int[4]; p[0] = t; d[t] = p[0];")),
    "texture": ("unknown", device("d[t] = tex1Dfetch<int>(cudaTextureObject_t(n), t);")),
    "atomic-on-a-local": ("unknown", device("int own = 0; atomicAdd(&own, 1);")),
    "null-for-a-result": (FREED, device("float s; sincospif(t, &s, (float *)nullptr);")),
    "printed-string": ("unknown", device('printf("%s", (char *)d);')),
    "printed-pointer": ("safe", device('printf("%p %s", d, "text");')),
    "placement-past-the-end": ("error grid-overrun", device("new (d + 2 * t) int(1);", STD)),
    "constructors-not-followed": (
        "unknown",
        device("S many[20];", "__device__ int *p; struct S { __device__ S() { *p = 0; } };"),
    ),
    "divisor-may-be-zero": ("unknown", device("d[t % (n / 1000)] = 0;")),
    "divisor-is-positive": ("safe", device("d[t % n] = 0;")),
    "grid-synchronised-in-a-plain-launch": (
        "unknown",
        device("cooperative_groups::this_grid().sync();", "#include <cooperative_groups.h>"),
    ),
    "local-array-too-large": ("unknown", device("int big[200000]; big[t] = 1;")),
    "static-local": ("safe", device("static int calls; calls++;")),
    "constant-written": ("unknown", device("*(int *)&c = 1;", "__constant__ int c;")),
    "local-outlived": (
        "unknown",
        device("*gone() = 1;", "__device__ int *gone() { int own[2]; int *p = own; return p; }"),
    ),
}
HOST_ADDRESSES = {
    "function-in-a-struct": (
        "error host-pointer-in-device-struct",
        host(
            "c<<<1, 1>>>(Op{f});",
            "__host__ __device__ void f() {} struct Op { void (*run)(); };"
            "__global__ void c(Op op) { op.run(); }",
        ),
    ),
    "function-in-a-device-table": (
        "safe",
        device(
            "table[0]();", "__host__ __device__ void f() {} __device__ void (*table[])() = {f};"
        ),
    ),
    "vtable-in-managed-memory": (
        "error host-pointer-in-device-struct",
        host(
            "S *s; cudaMallocManaged(&s, sizeof(S)); new (s) S; c<<<1, 1>>>(s);",
            f"{STD}{SHAPE} __global__ void c(S *s) {{ s->f(); }}",
        ),
    ),
    "vtable-of-the-thread": ("safe", device("S s, *p = &s; d[p->f()] = 0;", SHAPE)),
    "symbol-named-after-its-address-was-asked": (
        "error host-pointer-argument",
        host("cudaGetSymbolAddress((void **)&d, g); at<<<1, 1>>>(g, 0);", "__device__ int g[4];"),
    ),
    "symbol-assigned-on-the-host": (
        "unknown",
        device("d[g] = 0;", "__device__ int g = 100;", "g = 0;"),
    ),
}
SHARED_INDEX = "int *i; cudaMallocManaged(&i, 4); *i = 0; by<<<1, 1>>>(d, i);"
WAIT = "cudaDeviceSynchronize();"
WITHOUT_CHECKS = "#define NDEBUG\n#include <cassert>"
HOST_CODE = {
    "predicate-frees": (
        "unknown",
        host(
            "std::vector<int *> v{d};"
            f"std::remove_if(v.begin(), v.end(), [](int *p) {{ return !cudaFree(p); }}); {USE}",
            ALGORITHMS,
        ),
    ),
    "transform-counts": (
        "unknown",
        host(
            "int i = 0, v[200] = {}; std::transform(v, v + 200, v, [&](int x) { return x + i++; });"
            "at<<<1, 1>>>(d, i);",
            ALGORITHMS,
        ),
    ),
    "comparison-changes-nothing": (
        "error grid-overrun",
        host(
            "int i = 100, v[9] = {}; std::sort(v, v + 9, [&](int a, int b) { return a < b + i; });"
            "at<<<1, 1>>>(d, i);",
            ALGORITHMS,
        ),
    ),
    "function-held-the-last-owner": (
        FREED,
        host(
            f"{{ std::function<void()> f = [o = std::shared_ptr<int>(d, cudaFree)] {{}}; }} {USE}",
            OWNER,
        ),
    ),
    "function-copy-holds-the-owner": (
        "safe",
        host(
            "std::function<void()> kept;"
            f"{{ std::shared_ptr<int> o(d, cudaFree); kept = [o] {{}}; }} {USE}",
            OWNER,
        ),
    ),
    "vector-of-owners-grows": (
        "unknown",
        host(f"std::vector<Owner> v; v.emplace_back(); v.emplace_back(); d = v[0].p; {USE}", OWNER),
    ),
    "vector-of-owners-reserved": (
        "safe",
        host(
            "std::vector<Owner> v; v.reserve(2); v.emplace_back(); v.emplace_back();"
            f"d = v[0].p; {USE}",
            OWNER,
        ),
    ),
    "library-throws": (
        "unknown",
        host("std::vector<int> v(100); try { v.at(n); } catch (...) {} at<<<1, 1>>>(d, n);", STD),
    ),
    "check-compiled-out": ("unknown", host("assert(n < 100); at<<<1, 1>>>(d, n);", WITHOUT_CHECKS)),
    "allocation-compiled-out": (
        "unknown",
        host(f"d = 0; assert(!cudaMalloc(&d, 4)); {USE}", WITHOUT_CHECKS),
    ),
    "true-check-compiled-out": (
        "safe",
        host(
            f"static_assert(half(4) == 2); assert(d); {USE}",
            f"{WITHOUT_CHECKS}\nconstexpr int half(int n) {{ assert(n); return n / 2; }}",
        ),
    ),
    "changed-before-the-wait": ("unknown", host(f"{SHARED_INDEX} *i = 500; {WAIT}", INDIRECT)),
    "changed-after-the-wait": ("safe", host(f"{SHARED_INDEX} {WAIT} *i = 500; {WAIT}", INDIRECT)),
    "source-changed-before-the-wait": (
        "unknown",
        host(
            "int *h, *i = ints(1); cudaMallocHost(&h, 4); *h = 0;"
            f"cudaMemcpyAsync(i, h, 4, cudaMemcpyDefault); *h = 500; by<<<1, 1>>>(d, i); {WAIT}",
            INDIRECT,
        ),
    ),
    "freed-before-the-wait": (
        "unknown",
        host(f"d = (int *)malloc(64); cudaHostRegister(d, 64, 0); {USE} free(d);"),
    ),
    "read-from-a-freed-object": (
        "unknown",
        host(f"int **held = new int *(d); delete held; d = *held; {USE}"),
    ),
    "changed-through-varargs": (
        "unknown",
        host(
            "int i = 0; set(1, &i); at<<<1, 1>>>(d, i);",
            "#include <cstdarg>\n"
            "void set(int c, ...) { va_list a; va_start(a, c); *va_arg(a, int *) = 500; }",
        ),
    ),
    "cleanup-attribute": (
        "unknown",
        host(
            f"{{ int *p __attribute__((cleanup(drop))) = d; }} {USE}",
            "void drop(int **p) { cudaFree(*p); }",
        ),
    ),
    "stream-destroyed": (
        "unknown",
        host(f"{STREAMS} cudaStreamDestroy(s); at<<<1, 1, 0, s>>>(d, 0);"),
    ),
    "block-size-not-followed": ("unknown", host("at<<<1, size()>>>(d, 0);", "int size();")),
    "more-than-any-device-has": ("unknown", host(f"d = ints(1ul << 40); {USE}")),
}
CASES = (
    HOST_CODE | LIFETIMES | CONTAINERS | STREAM_ORDER | ATTRIBUTES | DEVICE_CODE | HOST_ADDRESSES
)
outcomes = batch(CASES)


@pytest.mark.parametrize("name", CASES)
def test_outcome(outcomes, name):
    assert outcomes[name] == CASES[name][0]
