"""Values that are not what one reading of the text gives, each with a twin that is proved."""

import pytest
from engine.outcomes import batch, device, host

OVERRUN = "error grid-overrun"
OMP = "\n#pragma omp parallel for\nfor (int i = 0; i < 100; i++) {}\nat<<<1, 1>>>(ints({}), 99);"
VECTOR = (
    "#include <functional>\n#include <vector>\nint g; void bump() { g++; } std::vector<float> v;"
)
BY_SIDE = "#ifdef __CUDA_ARCH__\n#define PAD {}\n#else\n#define PAD 0\n#endif\n"
UNION = """union {{ int low; long long all; int half[2]; }} u; u.all = 0; memset(&u, 0, 8);
if (n) u.low = 0; else u.all = {}; at<<<1, 1>>>(d, 99 + u.half[1]);"""
EARLY = """cudaLaunchAttribute early; early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
early.val.programmaticStreamSerializationAllowed = 1;
cudaLaunchConfig_t c = {{}}; c.gridDim = 1; c.blockDim = 1; c.attrs = &early; c.numAttrs = 1;
int *x = ints(1), *y = ints(1); set<<<1, 1>>>({}, 5000); cudaLaunchKernelEx(&c, set, x, 1);
use<<<1, 1>>>(x, d);"""
SET_AND_USE = """__global__ void set(int *x, int v) { *x = v; }
__global__ void use(int *x, int *d) { d[*x] = 0; }"""
GRAPH = """cudaSetDevice(1); cudaDeviceEnablePeerAccess(0, 0);
cudaStream_t s; cudaStreamCreate(&s); cudaGraph_t g; cudaGraphExec_t e;
cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal); at<<<1, 1, 0, s>>>(d, 0);
cudaStreamEndCapture(s, &g); cudaGraphInstantiate(&e, g, 0); {} cudaGraphLaunch(e, s);"""
SCALED = """for (unsigned v = t + 16; v >= 0; v -= 4) {
if (v - 1 >= 90) return; d[(int)(v / 3 * 3) * n / n] = 0; }"""
UP_TO = "if (n < 1 || n > {}) return 1;"
CASES = {
    "changed-by-an-initialiser": (OVERRUN, host("at<<<1, 1>>>(d, g);", "int g = 99, h = g++;")),
    "read-by-an-initialiser": ("safe", host("at<<<1, 1>>>(d, g);", "int g = 99, h = g + 1;")),
    "divisor-of-either-sign": ("unknown", device("d[t % (n - 5)] = 0;")),
    "divisor-that-is-checked": (
        "safe",
        device("d[t % (n - 5)] = 0;", setup="if (n == 5) exit(1);"),
    ),
    "scaled-by-a-large-input": ("unknown", device(SCALED, setup=UP_TO.format(29826162))),
    "scaled-by-a-small-input": ("safe", device(SCALED, setup=UP_TO.format(1000))),
    "index-that-wraps-back": (
        "unknown",
        device("d[50 - (((size_t)8 - t) ^ 3)] = 0;", setup="d = ints(200);"),
    ),
    "initialised-by-side": (
        OVERRUN,
        device("d[t + pad] = 0;", BY_SIDE.format(37) + "__constant__ int pad = PAD;"),
    ),
    "initialised-by-side-within": (
        "safe",
        device("d[t + pad] = 0;", BY_SIDE.format(36) + "__constant__ int pad = PAD;"),
    ),
    "threads-call-a-pointer": ("unknown", host("auto f = bump;" + OMP.format("f();", "g"), VECTOR)),
    "threads-call-a-wrapper": (
        "unknown",
        host("std::function<void()> f = bump;" + OMP.format("f();", "g"), VECTOR),
    ),
    "threads-append": ("unknown", host(OMP.format("v.push_back(i);", "v.size()"), VECTOR)),
    "threads-fill": ("safe", host("v.resize(100);" + OMP.format("v[i] = i;", "v.size()"), VECTOR)),
    "wider-on-one-path": ("unknown", host(UNION.format("1LL << 32"), "#include <cstring>")),
    "stored-in-either-order": ("safe, safe, unknown", host(EARLY.format("x"), SET_AND_USE)),
    "stored-once": ("safe, safe, safe", host(EARLY.format("y"), SET_AND_USE)),
    "peer-access-ended": ("unknown", host(GRAPH.format("cudaDeviceDisablePeerAccess(0);"))),
    "peer-access-kept": ("safe", host(GRAPH.format(""))),
}
outcomes = batch(CASES)


@pytest.mark.parametrize("name", CASES)
def test_outcome(outcomes, name):
    assert outcomes[name] == CASES[name][0]
