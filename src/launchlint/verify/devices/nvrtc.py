"""Compiles a kernel with NVRTC, which needs no GPU."""

from __future__ import annotations

import os
from functools import cache
from typing import Any, NamedTuple

from cuda import pathfinder
from cuda.bindings import nvjitlink, nvrtc

from launchlint.verify.devices.ptx import Redirected, redirect, with_addresses_rounded
from launchlint.verify.trial import Stop, Trial

# Unoptimised code keeps every access of the source, and takes each variable's address
# in the one way that `ptx.redirect` rewrites.
_UNOPTIMISED = "--device-debug"
_OPTIONS = (
    "--std=c++20",
    "--device-as-default-execution-space",
    "--device-int128",
    "--maxrregcount=64",  # so that unoptimised code still launches with 1024 threads
    "-w",
)


class Compiled(NamedTuple):
    entry: str  # the kernel's name in the module
    ptx: str
    cubin: bytes


@cache
def compile_kernel(
    source: str, kernel: str, architecture: int, optimised: bool = False
) -> Compiled:
    try:
        _, program = nvrtc.nvrtcCreateProgram(source.encode(), b"kernel.cu", 0, [], [])
    except (RuntimeError, OSError):
        raise Stop.missing("NVRTC", "cuda") from None
    try:
        nvrtc.nvrtcAddNameExpression(program, kernel.encode())
        options = [*_OPTIONS, f"--gpu-architecture=sm_{architecture}"]
        options += [] if optimised else [_UNOPTIMISED]
        if "#include" in source:
            options += [f"-I{folder}" for folder in _header_folders()]
        (status,) = nvrtc.nvrtcCompileProgram(program, len(options), [o.encode() for o in options])
        if status != nvrtc.nvrtcResult.NVRTC_SUCCESS:
            log = _fetch(program, nvrtc.nvrtcGetProgramLogSize, nvrtc.nvrtcGetProgramLog)
            raise Stop.did_not_compile(log.decode(errors="replace"))
        _, entry = nvrtc.nvrtcGetLoweredName(program, kernel.encode())
        ptx = _fetch(program, nvrtc.nvrtcGetPTXSize, nvrtc.nvrtcGetPTX)
        cubin = _fetch(program, nvrtc.nvrtcGetCUBINSize, nvrtc.nvrtcGetCUBIN)
        return Compiled(entry.decode(), ptx.rstrip(b"\0").decode(errors="replace"), cubin)
    finally:
        nvrtc.nvrtcDestroyProgram(program)


class Module(NamedTuple):
    entry: str
    cubin: bytes
    moved: Redirected | None


def build(trial: Trial, architecture: int) -> Module:
    """The trial's kernel, with the changes to its PTX that the trial asks for."""
    compiled = compile_kernel(trial.source, trial.kernel, architecture, trial.optimised)
    moved = redirect(compiled.ptx, compiled.entry, trial)
    ptx = moved.ptx if moved else compiled.ptx
    ptx = with_addresses_rounded(ptx) if trial.rounds_addresses else ptx
    cubin = compiled.cubin if ptx is compiled.ptx else assemble(ptx, architecture, trial.optimised)
    return Module(compiled.entry, cubin, moved)


@cache
def assemble(ptx: str, architecture: int, optimised: bool = False) -> bytes:
    """The driver could do this too, but not for the PTX of an NVRTC that is newer than itself."""
    options = [
        f"-arch=sm_{architecture}",
        "-maxrregcount=64",
        *(() if optimised else ("-g", "-O0")),
    ]
    try:
        linker = nvjitlink.create(len(options), options)
    except (RuntimeError, OSError):
        raise Stop.missing("nvJitLink", "cuda") from None
    try:
        text = ptx.encode()
        nvjitlink.add_data(linker, nvjitlink.InputType.PTX, text, len(text), "kernel.ptx")
        nvjitlink.complete(linker)
        cubin = bytearray(nvjitlink.get_linked_cubin_size(linker))
        nvjitlink.get_linked_cubin(linker, cubin)
        return bytes(cubin)
    except nvjitlink.nvJitLinkError:
        log = bytearray(nvjitlink.get_error_log_size(linker))
        nvjitlink.get_error_log(linker, log)
        raise Stop.did_not_compile(log.decode(errors="replace")) from None
    finally:
        nvjitlink.destroy(linker)


def _fetch(program: Any, get_size: Any, get: Any) -> bytes:
    content = bytearray(get_size(program)[1])
    get(program, content)
    return bytes(content)


def _header_folders() -> list[str]:
    found = [pathfinder.find_nvidia_header_directory(name) for name in ("cudart", "cccl")]
    return [os.fspath(folder) for folder in found if folder]
