"""The layouts, devices and types of PyTorch's tensors."""

import pytest
from engine.outcomes import batch

KERNELS = """#include <torch/extension.h>
#include <c10/cuda/CUDAGuard.h>
#define EACH(i, n) for (int64_t i = threadIdx.x; i < n; i += blockDim.x)
#define P(t) t.data_ptr<float>()
#define RAW(t) (float *)t.data_ptr()
__global__ void flat(float *p, int64_t n) { EACH(i, n) p[i] = 0; }
__global__ void add(float *o, float *a, float *b, int64_t n) { EACH(i, n) o[i] = a[i] + b[i]; }
__global__ void grid(float *p, int64_t rows, int64_t columns, int64_t down, int64_t across) {
    EACH(r, rows) for (int64_t c = 0; c < columns; c++) p[r * down + c * across] = 0;
}
__global__ void indexed(at::PackedTensorAccessor64<float, 1> a) { EACH(i, a.size(0)) a[i] = 0; }
template <int N> __global__ void row(at::PackedTensorAccessor64<float, 2> a) {
    EACH(r, a.size(0)) if (a.size(1) >= N) { float *p = &a[r][0]; p[N - 1] = 0; }
}
float *raw(const at::Tensor &t) { return t.contiguous().data_ptr<float>(); }
void unseen();
"""
ON_GPU = "TORCH_CHECK(x.is_cuda() && y.is_cuda() && x.numel() == y.numel());"
MATRIX = "TORCH_CHECK(x.is_cuda() && x.dim() == 2); auto rows = x.size(0), columns = x.size(1);"
EIGHT = "auto t = at::zeros({8}, at::device(at::kCUDA).dtype(at::%s));"
IMAGE = "auto t = at::empty({1, 3, 4, 5}, at::kCUDA, at::MemoryFormat::ChannelsLast);"
OVERRUN, WARNED = "error grid-overrun", "warning grid-overrun"


def op(body, checks=ON_GPU):
    return f"{KERNELS}void op(at::Tensor x, at::Tensor y) {{\n{checks}\n{body}\n}}\n"


def fill(tensor, checks=ON_GPU, count="t.numel()"):
    return op(f"auto t = {tensor}; flat<<<1, 64>>>(P(t), {count});", checks)


def floats(type, tensor, count):
    return op(f"auto u = {tensor}; flat<<<1, 64>>>(RAW(u), {count});", EIGHT % type)


def strided(tensor, strides, before=""):
    return op(f"{before} grid<<<1, 64>>>(P({tensor}), rows, columns, {strides});", MATRIX)


def summed(first, second):
    launch = f"add<<<1, 64>>>(P(out), P({first}), P({second}), x.numel());"
    return op("auto out = at::empty_like(x); " + launch)


def kept(before, pointer="p"):
    return op(f"{before}; flat<<<1, 64>>>({pointer}, x.numel());")


def by_rows(tensor, width, checks=ON_GPU):
    return op(
        f"auto t = {tensor}; row<{width}><<<1, 64>>>(t.packed_accessor64<float, 2>());", checks
    )


ORPHAN = "float *p = P(x.contiguous());"
OWNED = "auto t = at::empty_like(x); float *p = P(t);"
ALLOCATE = "auto other = at::empty_like(y);"
USE = "flat<<<1, 64>>>(p, x.numel());"
SIDE_STREAM = "flat<<<1, 64, 0, at::cuda::getStreamFromPool()>>>"
DENSE = "TORCH_CHECK(x.is_contiguous());"
CASES = {
    "layout-unchecked": ("unknown", fill("x")),
    "layout-checked": ("safe", fill("x", ON_GPU + DENSE)),
    "layout-made": ("safe", fill("x.contiguous()")),
    "layout-made-if-need-be": ("safe", fill("x.is_contiguous() ? x : x.contiguous()")),
    "layout-made-and-dropped": ("unknown", fill("x", ON_GPU + "x.contiguous();")),
    "layout-channels-last": (
        "safe",
        fill("x", ON_GPU + "TORCH_CHECK(x.is_contiguous(at::MemoryFormat::ChannelsLast));"),
    ),
    "one-element-needs-no-layout": ("safe", fill("x", count="1")),
    "reshape-may-be-a-view": ("unknown", fill("x.reshape({-1})")),
    "reshape-made-dense": ("safe", fill("x.reshape({-1}).contiguous()")),
    "cast-to-its-own-type": ("unknown", fill("x.to(at::kFloat)")),
    "cast-made-dense": ("safe", fill("x.to(at::kFloat).contiguous()")),
    "clone-has-no-gaps": ("safe", fill("x.clone()")),
    "accessor-takes-any-layout": (
        "safe",
        op("x.zero_(); indexed<<<1, 64>>>(x.packed_accessor64<float, 1>());"),
    ),
    "one-input-forgotten": (WARNED, summed("x.contiguous()", "y")),
    "no-input-made-dense": ("unknown", summed("x", "y")),
    "both-inputs-made-dense": ("safe", summed("x.contiguous()", "y.contiguous()")),
    "output-left-as-it-came": (
        "unknown",
        op("x = x.contiguous(); add<<<1, 64>>>(P(y), P(x), P(x), x.numel());"),
    ),
    "own-strides": ("safe", strided("x", "x.stride(0), x.stride(1)")),
    "own-strides-as-a-list": ("safe", strided("x", "s[0], s[1]", "auto s = x.strides();")),
    "last-stride-presumed": ("unknown", strided("x", "x.stride(0), 1")),
    "stride-read-before-the-copy": (
        WARNED,
        strided("x", "down, 1", "auto down = x.stride(0); x = x.contiguous();"),
    ),
    "stride-read-after-the-copy": ("safe", strided("x", "x.stride(0), 1", "x = x.contiguous();")),
    "strides-of-another-input": (
        "unknown",
        strided("y", "x.stride(0), x.stride(1)", "TORCH_CHECK(y.sizes() == x.sizes());"),
    ),
    "channels-last-strides": ("safe", op("flat<<<1, 64>>>(P(t), t.stride(2) * 4);", IMAGE)),
    "channels-last-step": (OVERRUN, op("flat<<<1, 64>>>(P(t), t.stride(3) * 21);", IMAGE)),
    "device-unchecked": ("unknown", fill("x.contiguous()", "")),
    "device-of-options-unchecked": ("unknown", fill("at::zeros({8}, x.options())", "")),
    "device-equal-to-a-checked-one": (
        "safe",
        fill("y.contiguous()", "TORCH_CHECK(x.device() == y.device() && x.is_cuda());"),
    ),
    "device-checked-by-a-guard": (
        "safe",
        fill("x.contiguous()", "at::cuda::OptionalCUDAGuard guard(device_of(x));"),
    ),
    "device-asked-by-name": (
        "safe",
        fill("x", "TORCH_CHECK(x.is_contiguous()); TORCH_CHECK(x.device().is_cuda());"),
    ),
    "device-asked-by-its-type": (
        "safe",
        fill("x.contiguous()", "TORCH_CHECK(x.device().type() == at::kCUDA);"),
    ),
    "device-moved-to": ("safe", fill("x.cuda().contiguous()", "")),
    "device-of-a-host-accessor": (
        "error host-pointer-argument",
        fill("at::zeros({8}, x.options())", "x.accessor<float, 1>();"),
    ),
    "device-of-a-concatenation": (
        "warning host-pointer-argument",
        fill("at::zeros({8}, at::cat({c, c}).options())", "auto c = at::ones({2});"),
    ),
    "randint-is-long-by-default": ("safe", floats("kInt", "at::randint(2, {8}).cuda()", 16)),
    "randint-with-options": (OVERRUN, floats("kInt", "at::randint(2, {8}, at::kCUDA)", 9)),
    "magnitude-is-real": (OVERRUN, floats("kComplexFloat", "t.abs()", 9)),
    "complex-half-has-four-bytes": ("safe", floats("kComplexHalf", "t", 8)),
    "real-bounds-make-floats": (OVERRUN, floats("kLong", "at::clamp(t, 0.5, 2)", 9)),
    "whole-bounds-keep-the-type": ("safe", floats("kLong", "t.clamp(0, 2)", 16)),
    "softmax-to-another-type": (OVERRUN, floats("kFloat", "t.softmax(0, at::kHalf)", 5)),
    "empty-result-is-sized-for-it": (
        "unknown",
        floats("kFloat", "t.new_empty({0}); at::cumsum_out(u, t, 0)", 8),
    ),
    "expanded-may-have-gaps": (
        "unknown",
        floats("kFloat", "t.clone()", "t.expand({2, 8}).is_contiguous() ? 8 : 16"),
    ),
    "mask-widens-the-result": (
        "unknown",
        floats("kFloat", "t.masked_fill(t.new_zeros({2, 8}, at::kBool), 0)", 16),
    ),
    "download-that-does-not-block-is-pinned": ("safe", floats("kFloat", "t.to(at::kCPU, true)", 8)),
    "number-on-the-cpu-times-a-tensor": (
        "safe",
        floats("kFloat", "at::zeros({8}, (at::ones({}) * t).options().dtype(at::kFloat))", 8),
    ),
    "resized-to-channels-last": (
        OVERRUN,
        floats(
            "kFloat", "t.resize_({1, 3, 4, 5}, at::MemoryFormat::ChannelsLast)", "u.stride(3) * 21"
        ),
    ),
    "rectangular-identity": (OVERRUN, floats("kFloat", "at::eye(4, 2, t.options())", 9)),
    "temporaries-of-the-launch": (
        "safe",
        op("add<<<1, 64>>>(P(x.clone()), P(x.contiguous()), P(y.contiguous()), x.numel());"),
    ),
    "orphan-used-at-once": ("safe", kept(ORPHAN)),
    "orphan-then-an-allocation": ("unknown", kept(ORPHAN + ALLOCATE)),
    "orphan-then-an-operation": ("unknown", kept(ORPHAN + "y + y")),
    "orphan-then-unseen-code": ("unknown", kept("float *p = P(x.clone()); unseen()")),
    "orphan-then-a-new-copy": ("unknown", kept(ORPHAN + ALLOCATE + "P(x.contiguous())")),
    "orphan-dropped": ("safe", kept("raw(x);" + ALLOCATE, "P(x.contiguous())")),
    "orphans-of-a-helper": ("unknown", op("add<<<1, 64>>>(raw(x), raw(y), raw(y), x.numel());")),
    "no-copy-so-no-orphan": ("safe", kept(DENSE + ORPHAN + ALLOCATE)),
    "owner-lives": ("safe", kept(OWNED + ALLOCATE)),
    "owner-replaced": ("unknown", kept(OWNED + "t = y;" + ALLOCATE)),
    "owner-may-be-replaced": ("unknown", kept(OWNED + "if (x.numel() > 9) t = y;" + ALLOCATE)),
    "owner-out-of-scope": (
        "unknown",
        kept("float *p; { auto t = x.clone(); p = P(t); } y.clone()"),
    ),
    "owner-is-a-view": ("safe", kept(OWNED + "t = t.view({-1});" + ALLOCATE)),
    "owner-is-a-reference": ("safe", kept("const auto &t = x.clone(); auto p = P(t); y.clone()")),
    "owner-in-a-vector": (
        "safe",
        kept("std::vector<at::Tensor> v; v.push_back(x.clone()); auto p = P(v[0]); y.clone()"),
    ),
    "owner-of-either-branch": (
        "safe",
        kept("auto t = x.numel() > 9 ? x.clone() : y.clone(); auto p = P(t);" + ALLOCATE),
    ),
    "owner-of-each-trip": (
        "safe",
        op("for (int k = 0; k < y.size(0); k++) {" + OWNED + ALLOCATE + USE + "}"),
    ),
    "owner-replaced-in-a-later-trip": (
        "unknown",
        op(OWNED + "for (int k = 0; k < y.size(0); k++) {" + ALLOCATE + USE + "t = other; }"),
    ),
    "owner-is-a-member": (
        "safe",
        kept("struct { at::Tensor t; } s{x.clone()}; auto p = P(s.t);" + ALLOCATE),
    ),
    "owner-in-a-tuple": (
        "safe",
        kept("auto s = std::make_tuple(x.clone(), 1); auto p = P(std::get<0>(s));" + ALLOCATE),
    ),
    "owners-in-a-braced-list": (
        "safe",
        kept("std::vector<at::Tensor> v = {x.clone(), y.clone()}; auto p = P(v[0]);" + ALLOCATE),
    ),
    "own-tensor-in-another-stream": ("unknown", op(OWNED + SIDE_STREAM + "(p, x.numel());")),
    "callers-tensor-in-another-stream": ("safe", op(DENSE + SIDE_STREAM + "(P(x), x.numel());")),
    "address-of-an-element": ("safe", by_rows("x", 1)),
    "steps-from-an-element": ("unknown", by_rows("x", 2)),
    "steps-in-a-checked-tensor": ("safe", by_rows("x", 2, ON_GPU + DENSE)),
    "steps-in-a-dense-copy": ("safe", by_rows("x.contiguous()", 2)),
    "pointer-from-before-it-grew": (
        "unknown",
        op("float *p = P(t); t.resize_({16}); flat<<<1, 64>>>(p, 8);", EIGHT % "kFloat"),
    ),
}
outcomes = batch(CASES)


@pytest.mark.parametrize("name", CASES)
def test_outcome(outcomes, name):
    assert outcomes[name] == CASES[name][0]
