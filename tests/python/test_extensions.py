"""Calls from Python into a torch extension."""

from textwrap import dedent

import pytest
from linting import check_programs
from python.hosts import MAY_OVERRUN, OVERRUN, outcomes

pytestmark = pytest.mark.xdist_group("python-extensions")
KERNEL = """#include <torch/extension.h>
template <class T> __global__ void k(T *out, long n) {
    long i = blockIdx.x * 64L + threadIdx.x;
    if (i < n) out[i] = 1;
}
void fill(const at::Tensor &out, int64_t n) {
    AT_DISPATCH_FLOATING_TYPES(out.scalar_type(), "fill", [&] {
        k<<<(n + 63) / 64, 64>>>(out.data_ptr<scalar_t>(), n);
    });
}
"""
PYBIND = """#include <torch/extension.h>
void fill(const at::Tensor &out, int64_t n);
PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("ones", &fill, py::arg("out"), py::arg("n")); }
"""
LIBRARY = """#include <torch/extension.h>
void fill(const at::Tensor &out, int64_t n);
TORCH_LIBRARY(ops, m) { m.def("ones(Tensor(a!) out, int n) -> ()"); }
TORCH_LIBRARY_IMPL(ops, CUDA, m) { m.impl("ones", &fill); }
"""


def caller(body, binding=PYBIND):
    python = "import torch\nimport native\n" + dedent(body)
    return {"main.py": python, "csrc/fill.cu": KERNEL, "csrc/bind.cpp": binding}


CASES = {
    "too-small": (OVERRUN, caller("native.ones(torch.empty(3, 33, device='cuda'), 100)")),
    "keywords": (OVERRUN, caller("native.ones(n=100, out=torch.zeros(99).double().cuda())")),
    "operator": (OVERRUN, caller("torch.ops.ops.ones(torch.empty(99).to('cuda'), 100)", LIBRARY)),
    "on-the-cpu": ("error host-pointer-argument", caller("native.ones(torch.empty(100), 100)")),
    "others-may-call-it": ("unknown", caller("native.ones(torch.empty(100, device='cuda'), 100)")),
    "keeps-its-own-proof": (
        "safe",
        {
            **caller("import other\nexec(other.x)\nnative.ones(torch.empty(9, device='cuda'), 9)"),
            "csrc/fill.cu": KERNEL.replace(
                "    AT_DISPATCH",
                "TORCH_CHECK(out.is_cuda() && out.is_contiguous()\n"
                "&& out.numel() == n); AT_DISPATCH",
            ),
        },
    ),
    "autograd": (
        MAY_OVERRUN,
        caller("""
        class Pool(torch.autograd.Function):
            @staticmethod
            def forward(ctx, x):
                rows, width = x.shape
                out = x.new_empty((rows, width // 2))
                native.ones(out, rows * ((width + 1) // 2))
                return out
        """),
    ),
    "module-that-fits": (
        "unknown",
        caller("""
        class Ones(torch.nn.Module):
            def __init__(self, width):
                super().__init__()
                self.width = width
            def forward(self, x):
                out = torch.empty(x.size(0), self.width, dtype=x.dtype, device=x.device)
                native.ones(out, out.numel())
                return out
        """),
    ),
}


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    return outcomes(tmp_path_factory.mktemp("extensions"), CASES)


@pytest.mark.parametrize("name", CASES)
def test_outcome(found, name):
    assert found[name] == CASES[name][0]


def test_a_python_caller_leaves_the_contract_of_the_bound_function_standing(tmp_path):
    body = "def ones(x, n=4):\n    native.ones(torch.empty(unknown(x), device='cuda'), n)"
    [launch] = check_programs(tmp_path, {"p": caller(body)})["p"]["launches"]
    assert (launch["verdict"], launch["settled"]) == ("unknown", True)


def test_a_binding_that_is_misread_as_a_variable_exports_nothing(tmp_path):
    binding = PYBIND + "int __ll_module_other;"
    files = caller("native.ones(torch.empty(99, device='cuda'), 100)", binding)
    assert outcomes(tmp_path, {"case": (OVERRUN, files)}) == {"case": OVERRUN}
