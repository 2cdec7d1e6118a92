"""Device limits, by NVIDIA's compute capability or AMD's target."""

from typing import NamedTuple

from launchlint.platforms import Api, warp_size


class Profile(NamedTuple):
    name: str = "default"
    threads: int = 1024
    block: tuple[int, ...] = (1024, 1024, 64)
    grid: tuple[int, ...] = (2**31 - 1, 65535, 65535)
    shared: int = 48 * 1024
    shared_opt_in: int = 227 * 1024
    parameter_bytes: int = 32764
    cuda_arch: int = 800  # the value of __CUDA_ARCH__ in device code
    memory: int = 288 << 30  # bytes; no device of the profile has more
    warp: int = 32
    threads_per_axis: int = 0  # in the whole grid; 0 if only the block and the grid have limits
    api: Api = "cuda"  # in which the program is written

    @property
    def is_amd(self) -> bool:
        return self.name.startswith("gfx")


# KiB of shared memory that one block may opt in to. From the CUDA Programming Guide's table of
# technical specifications; it is the only limit in that table, of those above, that varies.
_OPT_IN_KIB = {
    **dict.fromkeys((50, 52, 53, 60, 61, 62), 48),
    **dict.fromkeys((70, 72), 96),
    75: 64,
    **dict.fromkeys((80, 87), 163),
    **dict.fromkeys((86, 88, 89, 120, 121), 99),
    **dict.fromkeys((90, 100, 101, 103, 110), 227),
}
_MEMORY_GIB = {5: 24, 6: 32, 7: 48, 8: 80, 9: 144}  # by major version, rounded up
_VOLTA = 70  # from here on, with CUDA 12.1 or later, parameters may exceed 4 KiB

PROFILES: dict[str, Profile] = {"default": Profile()} | {
    f"sm_{capability}": Profile(
        name=f"sm_{capability}",
        shared_opt_in=kib * 1024,
        parameter_bytes=32764 if capability >= _VOLTA else 4096,
        cuda_arch=capability * 10,
        memory=_MEMORY_GIB.get(capability // 10, 288) << 30,
    )
    for capability, kib in sorted(_OPT_IN_KIB.items())
}

# From ROCm's "GPU hardware specifications", HIP's reference for hipModuleLaunchKernel, and the
# limits that its runtime reports. A block may use all the LDS of one compute unit without opting
# in, which is half of what the table gives for RDNA's pairs of them.
_AMD_TARGETS = """gfx803 gfx900 gfx906 gfx908 gfx90a gfx940 gfx941 gfx942 gfx950 gfx1010 gfx1011
    gfx1012 gfx1030 gfx1031 gfx1032 gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1200
    gfx1201"""
_LDS_KIB = {"gfx950": 160}
PROFILES |= {
    target: Profile(
        name=target,
        block=(1024, 1024, 1024),
        grid=(2**31 - 1, 65536, 65536),
        shared=_LDS_KIB.get(target, 64) * 1024,
        shared_opt_in=_LDS_KIB.get(target, 64) * 1024,
        warp=warp_size(target),
        threads_per_axis=2**32 - 1,
    )
    for target in _AMD_TARGETS.split()
}


def profile_for(chosen: Profile, hip_target: str | None) -> Profile:
    """The limits of a CUDA or OpenCL program, or of one in HIP that is compiled for a target.

    An AMD target says nothing about CUDA code. HIP code may be compiled for either vendor.
    """
    if hip_target is None:
        return Profile() if chosen.is_amd else chosen
    if chosen.name != "default":
        return chosen._replace(api="hip")
    limits = zip(chosen, Profile(), PROFILES[hip_target], strict=True)
    configured = Profile._make(own if own != usual else its for own, usual, its in limits)
    return configured._replace(api="hip")
