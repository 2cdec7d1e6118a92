"""Runs trials on an NVIDIA GPU."""

from __future__ import annotations

import ctypes
from collections.abc import Mapping
from contextlib import ExitStack
from typing import Any

import cupy
import numpy as np
from cuda.bindings import driver
from cupy.cuda import runtime

from launchlint.facts.scenario import Address
from launchlint.verify.devices import ptx
from launchlint.verify.devices.cuda_memory import DeviceBlock, DriverError, allocate, checked
from launchlint.verify.devices.memory import (
    Block,
    Contents,
    argument_bytes,
    check_budget,
    check_size,
)
from launchlint.verify.devices.nvrtc import build
from launchlint.verify.devices.selection import choose
from launchlint.verify.trial import Copy, DeviceFacts, Launch, Stop, Trial, TrialResult

_CUPY_ERRORS = (runtime.CUDARuntimeError, cupy.cuda.driver.CUDADriverError)
_UNSIGNED = 1 << 32


class CudaDevice:
    def __init__(self, selector: str) -> None:
        try:
            count = runtime.getDeviceCount()
            devices = [runtime.getDeviceProperties(ordinal) for ordinal in range(count)]
            self._ordinal = choose("cuda", [d["name"].decode() for d in devices], selector)
            device = cupy.cuda.Device(self._ordinal)
            device.use()
            self._budget = device.mem_info[0] // 2
        except _CUPY_ERRORS as error:
            raise Stop("skipped", f"no device: {error}") from None
        chosen = devices[self._ordinal]
        self._architecture = 10 * chosen["major"] + chosen["minor"]
        virtual = driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED
        self.facts = DeviceFacts(
            "cuda",
            chosen["name"].decode(),
            reads_host_memory=bool(chosen["pageableMemoryAccess"]),
            guard_pages=bool(checked(driver.cuDeviceGetAttribute(virtual, self._ordinal))),
            threads=chosen["maxThreadsPerBlock"],
            block=tuple(chosen["maxThreadsDim"]),
            grid=tuple(chosen["maxGridSize"]),
            shared=chosen["sharedMemPerBlockOptin"],
        )

    def launch(self, trial: Trial) -> TrialResult:
        check_budget(trial, self._budget, self.facts.name)
        try:
            with ExitStack() as cleanup:
                return self._launch(trial, cleanup)
        except (DriverError, *_CUPY_ERRORS) as error:
            raise self._stop(str(error)) from None

    def copy(self, copy: Copy) -> TrialResult:
        check_size(max(copy.capacity, copy.size), self._budget, self.facts.name)
        host = np.zeros(copy.size, np.uint8).ctypes
        address = 0 if copy.state == "null" else runtime.malloc(copy.capacity)
        if copy.state == "freed":
            runtime.free(address)
        start = (address + copy.offset) % (1 << 64)
        try:
            if copy.to_device:
                runtime.memcpy(start, host.data, copy.size, runtime.memcpyHostToDevice)
            else:
                runtime.memcpy(host.data, start, copy.size, runtime.memcpyDeviceToHost)
        except runtime.CUDARuntimeError as error:
            return TrialResult("refused", str(error).partition(":")[0])
        finally:
            if copy.state == "live":
                driver.cuMemFree(address)
        return TrialResult("clean")

    def _stop(self, error: str) -> Stop:
        if "OUT_OF_MEMORY" in error or "MemoryAllocation" in error:
            return Stop("skipped", f"too large for the device: {error} on {self.facts.name}")
        return Stop("inconclusive", f"the run could not be set up on {self.facts.name}: {error}")

    def _launch(self, trial: Trial, cleanup: ExitStack) -> TrialResult:
        entry, cubin, moved = build(trial, self._architecture)
        _require_target(trial, moved)
        module = cupy.cuda.Module()
        module.load(cubin)
        function = module.get_function(entry)
        blocks = {
            index: allocate(region, self._ordinal, cleanup)
            for index, region in enumerate(trial.regions)
            if region.place != "native"
        }
        initial = _bind_variables(module, moved, blocks) if moved else {}
        contents = Contents(trial, blocks, initial)
        arguments = _arguments(function.ptr, trial, blocks)
        runtime.deviceSynchronize()
        try:
            _enqueue(function.ptr, trial.launch, arguments)
        except DriverError as error:
            return TrialResult("refused", str(error))
        (status,) = driver.cuCtxSynchronize()
        if status == driver.CUresult.CUDA_SUCCESS:
            return contents.inspect()
        if status == driver.CUresult.CUDA_ERROR_ILLEGAL_ADDRESS:
            return TrialResult("fault", status.name)
        if status == driver.CUresult.CUDA_ERROR_MISALIGNED_ADDRESS:
            return TrialResult("misaligned", status.name)
        return TrialResult("failed", status.name)


def _require_target(trial: Trial, moved: ptx.Redirected | None) -> None:
    """A variable that was not found cannot be said to have run clean."""
    data = [datum for argument in trial.arguments for datum in argument.data]
    data += [datum for region in trial.regions for datum in region.data]
    pointed = {datum.value.buffer for datum in data if isinstance(datum.value, Address)}
    for index, region in enumerate(trial.regions):
        found = index in pointed or (moved is not None and index in moved.variables)
        if region.variable and (region.guard or region.watch) and not found:
            raise Stop("inconclusive", f"the compiled kernel has no variable `{region.name}`")


def _bind_variables(
    module: Any, moved: ptx.Redirected, blocks: Mapping[int, Block]
) -> dict[int, bytes]:
    """Give the moved variables their addresses, and return their initialisers."""
    slots = DeviceBlock(int(module.get_global_var(ptx.SLOTS)))
    initial = {}
    for index, variable in moved.variables.items():
        slots.write(8 * index, blocks[index].address.to_bytes(8, "little"))
        if variable.initialised:
            original = DeviceBlock(int(module.get_global_var(variable.name)))
            initial[index] = original.read(0, variable.size).tobytes()
    return initial


def _arguments(function: int, trial: Trial, blocks: Mapping[int, Block]) -> list[bytes]:
    """The arguments' bytes, once the compiled kernel is seen to expect just these."""
    sizes: list[int] = []
    while True:
        status, _, size = driver.cuFuncGetParamInfo(function, len(sizes))
        if status != driver.CUresult.CUDA_SUCCESS:
            break
        sizes.append(size)
    planned = [argument.size for argument in trial.arguments]
    if sizes != planned:
        raise Stop(
            "inconclusive",
            f"the compiled kernel's parameters have {sizes} bytes, but the plan's have {planned}",
        )
    return [argument_bytes(argument.data, argument.size, blocks) for argument in trial.arguments]


def _enqueue(function: int, launch: Launch, arguments: list[bytes]) -> None:
    """CuPy's own launch would round an empty grid up, and so hide what is being tested."""
    if launch.shared_opt_in:
        attribute = driver.CUfunction_attribute.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
        checked(driver.cuFuncSetAttribute(function, attribute, min(launch.shared_opt_in, 1 << 30)))
    values = [ctypes.create_string_buffer(content) for content in arguments]
    pointers = (ctypes.c_void_p * len(values))(*map(ctypes.addressof, values))
    shape = [n % _UNSIGNED for axes in (launch.grid, launch.block) for n in (*axes, 1, 1, 1)[:3]]
    shared = min(launch.shared_bytes % (1 << 64), _UNSIGNED - 1)
    table = ctypes.addressof(pointers) if values else 0
    checked(driver.cuLaunchKernel(function, *shape, shared, 0, table, 0))
