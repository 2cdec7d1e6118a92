"""What each GPU API calls things, and which limits it sets."""

import re
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

Api = Literal["cuda", "opencl", "hip"]
USUAL_AMD_TARGET = "gfx942"  # what HIP code is read for, until something names another


class Platform(NamedTuple):
    # Prefixes of the calls that launch a kernel or handle device memory.
    gpu_calls: tuple[str, ...]
    # Prefixes of the other words that show a file to do so: C++ bindings, flags and keywords.
    gpu_words: tuple[str, ...]
    launch_calls: str  # a pattern, as the next three are
    configuration_first: str  # the launch calls whose kernel is the second argument
    library_calls: str  # the start of each function of its libraries, which may wait for a device
    never_waits: str  # those of them that are known not to
    thread: str
    block: str
    shared_memory: str
    launch_result: str  # the status that alone tells of a refused launch, if there is one
    profile_applies: bool  # whether the device profile bounds its blocks and grids
    most_blocks: int  # on one axis, on any device
    wraps_shift_counts: bool  # a kernel takes the count of a shift modulo the width


PLATFORMS: dict[Api, Platform] = {
    "cuda": Platform(
        gpu_calls=(
            *("cudaMalloc", "cudaMemcpy", "cudaMemset", "cudaFree", "cudaHostAlloc"),
            *("cudaHostRegister", "cudaLaunch", "cudaGraphAddKernelNode", "cudaGraphKernelNodeSet"),
            *("cudaGraphExecKernelNode", "cuMem", "cuLaunch", "cuGraphAddKernelNode"),
            *("cudaBind", "cudaUnbind", "cudaDestroyTexture", "cudaDestroySurface"),
            *("cudaGraphicsUn", "cudaGraphLaunch", "__ll_dispatch", "cudaDeviceDisablePeer"),
            *("nvrtcCreateProgram", "cuModuleLoad", "cuModuleGetFunction"),
        ),
        gpu_words=("device_vector", "device_malloc", "__global__"),
        launch_calls=r"(?:cuda|cu)(?:Launch(?:Cooperative)?Kernel\w*"
        r"|GraphAddKernelNode|Graph(?:Exec)?KernelNodeSetParams)",
        configuration_first=r"\w*KernelEx",
        library_calls=r"cu|thrust::|cub::|nccl|at::|c10::|torch::|starpu_|MPI_",
        never_waits=r"cudaGetError|cuda(?:Get|Set)Device|cudaEventElapsed|cuGetError",
        thread="thread",
        block="block",
        shared_memory="shared memory",
        launch_result="",
        profile_applies=True,
        most_blocks=2**31,
        wraps_shift_counts=False,
    ),
    "opencl": Platform(
        gpu_calls=(
            *("clCreateBuffer", "clCreateSubBuffer", "clEnqueue", "clSetKernelArg", "clSVM"),
            *("clCreateProgram", "clCreateKernel"),
        ),
        gpu_words=(
            *("enqueueND", "enqueueTask", "enqueueRead", "enqueueWrite", "enqueueCopy"),
            *("enqueueMap", "enqueueFill", "EnqueueArgs", "KernelFunctor", "make_kernel"),
            "CL_MEM_",
        ),
        launch_calls=r"(?:clE|e)nqueue(?:NDRangeKernel|Task)",
        configuration_first=r"cl",
        library_calls=r"cl[A-Z:]",
        never_waits="",
        thread="work-item",
        block="work-group",
        shared_memory="local memory",
        launch_result="the enqueue's result",
        profile_applies=False,
        most_blocks=2**44,
        wraps_shift_counts=True,
    ),
}
# HIP's names are macros for CUDA's, so only the text of a file has them.
PLATFORMS["hip"] = PLATFORMS["cuda"]._replace(
    gpu_calls=(),
    gpu_words=(
        *("hipMalloc", "hipMem", "hipFree", "hipHost", "hipLaunch", "hipModuleLaunch", "hipExt"),
        *("hipGraphAddKernelNode", "hipGraphKernelNodeSet", "hipGraphExecKernelNode"),
    ),
    launch_calls=r"hip(?:(?:Ext)?(?:Module)?Launch(?:Cooperative)?Kernel(?:GGL|ExC?)?"
    r"|GraphAddKernelNode|Graph(?:Exec)?KernelNodeSetParams)",
    library_calls=r"hip",
    never_waits="",
)


def _any_platform(pattern: Callable[[Platform], str]) -> re.Pattern[str]:
    return re.compile("|".join(filter(None, map(pattern, PLATFORMS.values()))))


def _every_platform(names: Callable[[Platform], Iterable[str]]) -> tuple[str, ...]:
    return tuple(name for platform in PLATFORMS.values() for name in names(platform))


GPU_CALLS = _every_platform(lambda platform: platform.gpu_calls)
GPU_WORDS = GPU_CALLS + _every_platform(lambda platform: platform.gpu_words)
LAUNCH_CALL = _any_platform(lambda platform: platform.launch_calls)
CONFIGURATION_FIRST = _any_platform(lambda platform: platform.configuration_first)
# They hand a function to a window system's event loop, which models/host/events.py runs.
REGISTERS_HANDLER = re.compile(r"glut(?:\w+Func|CreateMenu)")
_LIBRARY_CALL = _any_platform(lambda platform: platform.library_calls)
_NEVER_WAITS = _any_platform(lambda platform: platform.never_waits)


def may_wait(name: str) -> bool:
    """Whether a library call that has no model may wait for the device."""
    return bool(_LIBRARY_CALL.match(name)) and not _NEVER_WAITS.match(name)


def warp_size(target: str) -> int:
    """Of `sm_90` or `gfx942`. HIP runs AMD's RDNA devices, gfx10 and later, with warps of 32."""
    return 64 if re.fullmatch(r"gfx[0-9]\w\w", target) else 32
