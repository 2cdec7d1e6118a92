"""Device limits, by compute capability."""

from typing import NamedTuple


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
