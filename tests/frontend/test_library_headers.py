"""The OpenCL, PyTorch and StarPU stand-ins accept the code that the real headers do."""

from pathlib import Path

import pytest
from clang import cindex

import launchlint.frontend

INCLUDE = Path(launchlint.frontend.__file__).parent / "include"
FOLDERS = ["CL", "OpenCL", "torch", "ATen", "c10", "THC", "pybind11"]
PUBLIC_HEADERS = sorted(
    path.relative_to(INCLUDE).as_posix()
    for pattern in [*(f"{folder}/**/*.*" for folder in FOLDERS), "starpu*.h", "cl.hpp"]
    for path in INCLUDE.glob(pattern)
    if not path.name.startswith("launchlint_")
)
LANGUAGES = {
    "c": "-x c -include launchlint_host.h",
    "c++": "-x c++ -std=c++17 -include launchlint_host.h",
    "cuda": "-x cuda --cuda-host-only -nocudainc -nocudalib --cuda-path=/nonexistent -std=c++17 "
    "-include launchlint_cuda.h",
}


@pytest.fixture
def errors(monkeypatch):
    # Otherwise the bindings add clang's own headers, which the product never uses.
    monkeypatch.setattr(cindex.Config, "libcxx_dir", None)
    monkeypatch.setattr(cindex.Config, "resource_dir", None)

    def parse(language, text):
        flags = f"{LANGUAGES[language]} -nostdinc -nostdinc++ -w -target x86_64-unknown-linux-gnu"
        arguments = [*flags.split(), "-isystem", str(INCLUDE)]
        unit = cindex.Index.create().parse("user", arguments, [("user", text)])
        return [str(each) for each in unit.diagnostics if each.severity >= each.Error]

    return parse


def test_a_misuse_is_an_error(errors):
    [error] = errors("c", "#include <CL/cl.h>\nvoid f(void) { clFinish(0, 0); }")
    assert "too many arguments" in error


@pytest.mark.parametrize("header", PUBLIC_HEADERS)
def test_header_stands_alone(errors, header):
    assert errors("c++", f"#include <{header}>") == []


def test_opencl_layouts_and_constants(errors):
    text = """
    #include <CL/opencl.h>
    _Static_assert(sizeof(cl_float3) == 16 && _Alignof(cl_float3) == 16, "");
    _Static_assert(sizeof(cl_double16) == 128 && _Alignof(cl_char2) == 2, "");
    _Static_assert(__builtin_offsetof(cl_int8, s5) == 20 && sizeof(cl_bool) == 4, "");
    _Static_assert(CL_MEM_COPY_HOST_PTR == 32 && CL_INVALID_WORK_GROUP_SIZE == -54, "");
    _Static_assert(CL_KERNEL_WORK_GROUP_SIZE == 0x11B0, "");
    """
    assert errors("c", text) == []


BINDINGS = """
template <class Wanted, class T> void is(T) { static_assert(__is_same(Wanted, T)); }
static_assert(sizeof(cl::Buffer) == sizeof(cl_mem) && __is_trivially_copyable(cl::Buffer));
void run(std::string text, std::vector<float> &data, float *shared) {
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms);
    cl::Context context(CL_DEVICE_TYPE_GPU);
    cl::Device device = context.getInfo<CL_CONTEXT_DEVICES>()[0];
    cl::CommandQueue queue(context, device, CL_QUEUE_PROFILING_ENABLE);
    cl::Program::Sources sources;
    sources.push_back({text.c_str(), text.size()});
    cl::Program program(context, sources);
    program.build({device}, "-DN=4");
    is<std::string>(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device));
    is<cl_uint>(device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>());
    is<std::vector<size_t>>(device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>());
    cl::Buffer in(context, data.begin(), data.end(), true), out(context, CL_MEM_READ_WRITE, 64);
    cl::Kernel kernel(program, "k");
    is<size_t>(kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device));
    kernel.setArg(0, in), kernel.setArg(1, 4), kernel.setArg(2, cl::Local(16));
    kernel.setArg(3, shared), kernel.setArg(4, out());
    cl::Event done;
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(8, 2), cl::NullRange, 0, &done);
    is<cl_ulong>(done.getProfilingInfo<CL_PROFILING_COMMAND_END>());
    cl::KernelFunctor<cl::Buffer, int> first(program, "k");
    cl::compatibility::make_kernel<cl::Buffer, cl::LocalSpaceArg> second(kernel);
    first(cl::EnqueueArgs(queue, cl::NDRange(8)), in, 3).wait();
    second(cl::EnqueueArgs(queue, done, cl::NDRange(8), cl::NDRange(2)), out, cl::Local(8));
    queue.enqueueFillBuffer(out, 0.f, 0, 64);
    cl::enqueueUnmapMemObject(out, cl::enqueueMapBuffer(out, CL_TRUE, CL_MAP_READ, 0, 64));
    cl::copy(queue, out, data.begin(), data.end());
}
"""


@pytest.mark.parametrize("header", ["CL/cl.hpp", "CL/cl2.hpp"])
@pytest.mark.parametrize("define", ["", "#define CL_HPP_ENABLE_EXCEPTIONS"])
def test_opencl_bindings(errors, header, define):
    assert errors("c++", f"{define}\n#include <{header}>\n{BINDINGS}") == []


def test_torch_extension(errors):
    text = """
    #include <torch/extension.h>
    static_assert(sizeof(at::Tensor) == sizeof(void *));
    static_assert(sizeof(at::Half) == 2 && __is_same(at::acc_type<at::Half, true>, float));
    template <class T> __global__ void k(at::PackedTensorAccessor32<T, 2> a, T *sum) {
        if (a[0][1] == sum[1] || a[0][0] > 0) gpuAtomicAdd(sum, a[1][a.size(1) - 1] * 2);
        sum[0] += 1;
    }
    torch::Tensor run(const torch::Tensor &x, size_t n) {
        TORCH_CHECK(x.is_cuda() && x.dtype() == torch::kFloat32, never_evaluated);
        at::TensorArg x_arg{x, "x", 1};
        at::checkAllSameGPU("run", {x_arg, x_arg});
        const at::cuda::OptionalCUDAGuard guard(device_of(x));
        auto sum = torch::zeros({x.size(-1), n}, x.options().dtype(at::kLong)).view({-1, 2});
        auto more = at::full(x.sizes(), -1, x.options()) + at::arange(4, x.options()).sum({0});
        AT_DISPATCH_ALL_TYPES_AND2(at::kHalf, at::kBFloat16, x.scalar_type(), "run", [&] {
            k<scalar_t><<<1, 1, 0, at::cuda::getCurrentCUDAStream()>>>(
                x.packed_accessor32<scalar_t, 2>(), sum[0].data_ptr<scalar_t>());
        });
        C10_CUDA_KERNEL_LAUNCH_CHECK();
        return sum.permute({1, 0}).to(torch::kCPU);
    }
    PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("run", &run, py::arg("x"), py::arg("n") = 1); }
    TORCH_LIBRARY_IMPL(mine, CUDA, m) { m.impl("run", TORCH_FN(run)); }
    """
    assert errors("cuda", text) == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_starpu_codelet(errors, language):
    text = """
    #include <starpu.h>
    void codelet(void *buffers[], void *argument) {
        float *matrix = (float *)STARPU_MATRIX_GET_PTR(buffers[0]);
        const uint32_t *sizes = STARPU_NDIM_GET_NN(buffers[1]);
        uint32_t *rows = STARPU_CSR_GET_ROWPTR(buffers[2]);
        STARPU_ASSERT(STARPU_MATRIX_GET_LD(buffers[0]) >= STARPU_VECTOR_GET_NX(buffers[3]));
        cudaStreamSynchronize(starpu_cuda_get_local_stream());
    }
    """
    assert errors(language, text) == []
