"""Runs trials on an OpenCL device: a GPU if there is one."""

from __future__ import annotations

import ctypes
import sys
import warnings
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
import pyopencl

from launchlint.facts.scenario import Address, ArgumentImage, Datum
from launchlint.verify.control import POINTER_BYTES, round_up
from launchlint.verify.devices.memory import (
    Block,
    Bytes,
    Contents,
    HostBlock,
    argument_bytes,
    check_budget,
    check_size,
)
from launchlint.verify.devices.opencl_source import Rewritten, local_to_global, surround_constant
from launchlint.verify.devices.selection import choose
from launchlint.verify.trial import Allotment, Copy, DeviceFacts, Launch, Stop, Trial, TrialResult

cl: Any = pyopencl  # much of it is attached at import time, where a type checker cannot see it

_CPU_BUDGET = 2 << 30
_ADDRESS_KERNEL = "kernel void address(global char *p, global ulong *out) { *out = (ulong)p; }"
# OpenCL has no code for an illegal address. These are what drivers give; -9999 is NVIDIA's.
_ADDRESS_ERRORS = (-5, -14, -36, -9999)


class _Buffer:
    """A region inside a larger buffer, so that what lies around it can be painted and read."""

    def __init__(self, device: OpenCLDevice, region: Allotment) -> None:
        self._device = device
        self._origin = round_up(-region.low, device.alignment)
        self._high = max(region.high, 1)
        self._whole = cl.Buffer(device.context, cl.mem_flags.READ_WRITE, self._origin + self._high)

    @cached_property
    def address(self) -> int:
        return self._device.address_of(self._whole) + self._origin

    def handle(self, offset: int, most: int) -> Any:
        """What a kernel is given for a pointer to `offset`."""
        return self._whole.get_sub_region(self._origin + offset, min(self._high - offset, most))

    def fill(self, low: int, high: int, byte: int) -> None:
        if high > low:
            queue, start = self._device.queue, self._origin + low
            cl.enqueue_fill_buffer(queue, self._whole, np.uint8(byte), start, high - low).wait()

    def write(self, offset: int, content: bytes) -> None:
        cl.enqueue_copy(self._device.queue, self._whole, content, dst_offset=self._origin + offset)

    def read(self, low: int, high: int) -> Bytes:
        content = np.empty(high - low, np.uint8)
        cl.enqueue_copy(self._device.queue, content, self._whole, src_offset=self._origin + low)
        return content


class OpenCLDevice:
    def __init__(self, selector: str) -> None:
        warnings.simplefilter("ignore")
        devices = sorted(_devices(), key=lambda device: not device.type & cl.device_type.GPU)
        names = [f"{device.name.strip()} ({device.platform.name})" for device in devices]
        position = choose("opencl", names, selector)
        device = self._device = devices[position]
        self.context = cl.Context([device])
        self.queue = cl.CommandQueue(self.context)
        self.alignment: int = device.mem_base_addr_align // 8
        cpu = bool(device.type & cl.device_type.CPU)
        self._budget = min(device.max_mem_alloc_size, _CPU_BUDGET if cpu else sys.maxsize)
        self._programs: dict[tuple[str, str], Any] = {}
        self.facts = DeviceFacts(
            "opencl",
            names[position],
            reads_host_memory=cpu or _shares_all_memory(device),
            guard_pages=False,
            threads=device.max_work_group_size,
            block=tuple(device.max_work_item_sizes),
            grid=(),
            shared=device.local_mem_size,
        )

    def launch(self, trial: Trial) -> TrialResult:
        check_budget(trial, self._budget, self.facts.name)
        try:
            return self._launch(trial)
        except cl.Error as error:
            cause = f"{self.facts.name}: {_error_name(error.code)}"
            if isinstance(error, cl.MemoryError):
                raise Stop("skipped", f"too large for the device: {cause}") from None
            raise Stop("inconclusive", f"the run could not be set up on {cause}") from None

    def copy(self, copy: Copy) -> TrialResult:
        check_size(max(copy.capacity, copy.size), self._budget, self.facts.name)
        if copy.state != "live" or copy.offset < 0:
            raise Stop("skipped", "nothing to run: PyOpenCL cannot express this copy")
        host = np.zeros(copy.size, np.uint8)
        try:
            buffer = cl.Buffer(self.context, cl.mem_flags.READ_WRITE, copy.capacity)
            if copy.to_device:
                cl.enqueue_copy(self.queue, buffer, host, dst_offset=copy.offset)
            else:
                cl.enqueue_copy(self.queue, host, buffer, src_offset=copy.offset)
        except cl.Error as error:
            return TrialResult("refused", _error_name(error.code))
        return TrialResult("clean")

    def address_of(self, buffer: Any) -> int:
        """Where a kernel sees a buffer, for the pointers inside structs."""
        kernel = cl.Kernel(self._program(_ADDRESS_KERNEL, ""), "address")
        address = np.zeros(1, np.uint64)
        out = cl.Buffer(self.context, cl.mem_flags.WRITE_ONLY, address.nbytes)
        kernel.set_arg(0, buffer)
        kernel.set_arg(1, out)
        cl.enqueue_nd_range_kernel(self.queue, kernel, (1,), None)
        cl.enqueue_copy(self.queue, address, out)
        return int(address[0])

    def _program(self, source: str, options: str) -> Any:
        if (source, options) not in self._programs:
            # The bare program: PyOpenCL's wrapper would cache it on disk and hide the build log.
            program = cl._Program(self.context, source)
            try:
                program._build(f"{options} -cl-kernel-arg-info".encode())
            except cl.Error as error:
                log = program.get_build_info(self._device, cl.program_build_info.LOG)
                raise Stop.did_not_compile(log.strip() or _error_name(error.code)) from None
            self._programs[source, options] = program
        return self._programs[source, options]

    def _launch(self, trial: Trial) -> TrialResult:
        trial = self._with_variables_moved(trial)
        kernel = cl.Kernel(self._program(trial.source, trial.options), trial.kernel)
        blocks: dict[int, Block] = {
            index: _Buffer(self, region) if region.place == "device" else HostBlock(region)
            for index, region in enumerate(trial.regions)
            if region.place != "native"
        }
        contents = Contents(trial, blocks, {})
        values = [
            self._value(kernel, position, argument, trial, blocks)
            for position, argument in enumerate(trial.arguments)
        ]
        try:
            for position, (argument, value) in enumerate(zip(trial.arguments, values, strict=True)):
                if argument.given_size != 0:
                    kernel.set_arg(position, value)
        except cl.Error as error:
            return TrialResult("refused", _error_name(error.code))
        if status := _enqueue(self.queue, kernel, trial.launch):
            return TrialResult("refused", _error_name(status))
        try:
            self.queue.finish()
            # Some drivers report a kernel's fault only to the next command.
            cl.enqueue_copy(self.queue, self._probe, bytes(1))
        except cl.Error as error:
            result = _error_name(error.code)
            return TrialResult("fault" if error.code in _ADDRESS_ERRORS else "failed", result)
        return contents.inspect()

    def _with_variables_moved(self, trial: Trial) -> Trial:
        rewritten = Rewritten(trial.source, ())
        if trial.only_block is not None:
            rewritten = local_to_global(trial.source, trial.kernel, trial.only_block)
            trial = _with_local_memory_moved(trial, rewritten.arrays, self.facts.shared)
        trial = trial._replace(source=rewritten.source)
        for region in (region for region in trial.regions if region.watch):
            source: str | None = trial.source
            if region.variable == "global":
                fits = region.high - region.low <= self._device.max_constant_buffer_size
                source = surround_constant(rewritten.source, region, trial.fill) if fits else None
            elif region.variable == "shared" and region.symbol not in rewritten.arrays:
                source = None
            if source is None:
                raise Stop("inconclusive", f"`{region.name}` cannot be given a red zone")
            trial = trial._replace(source=source)
        return trial

    @cached_property
    def _probe(self) -> Any:
        return cl.Buffer(self.context, cl.mem_flags.READ_WRITE, 1)

    def _value(
        self,
        kernel: Any,
        position: int,
        argument: ArgumentImage,
        trial: Trial,
        blocks: Mapping[int, Block],
    ) -> Any:
        spaces = cl.kernel_arg_address_qualifier
        space = spaces.PRIVATE
        if position < kernel.num_args:
            space = kernel.get_arg_info(position, cl.kernel_arg_info.ADDRESS_QUALIFIER)
        pointer = argument.data[0].value if argument.data else None
        if space == spaces.LOCAL and isinstance(pointer, Address):
            return cl.LocalMemory(trial.regions[pointer.buffer].size)
        if space != spaces.PRIVATE and argument.given_size in (None, POINTER_BYTES):
            if not isinstance(pointer, Address):
                return None
            block = blocks[pointer.buffer]
            if isinstance(block, _Buffer):
                constant = space == spaces.CONSTANT
                most = self._device.max_constant_buffer_size if constant else sys.maxsize
                return block.handle(pointer.offset, most)
        return argument_bytes(argument.data, argument.given_size or argument.size, blocks)


def _with_local_memory_moved(trial: Trial, arrays: tuple[str, ...], most: int) -> Trial:
    """Give all local memory a buffer, and pass those of the kernel's own arrays as arguments."""
    regions = [r._replace(place="device") if r.place == "native" else r for r in trial.regions]
    arguments = list(trial.arguments)
    for name in arrays:
        known = [i for i, r in enumerate(regions) if (r.variable, r.symbol) == ("shared", name)]
        if not known:
            known = [len(regions)]
            regions.append(Allotment(name, most, 0, most))
        pointer = Datum(0, POINTER_BYTES, Address(known[0], 0))
        arguments.append(ArgumentImage(name, "char *", POINTER_BYTES, (pointer,)))
    return trial._replace(regions=tuple(regions), arguments=tuple(arguments))


def _enqueue(queue: Any, kernel: Any, launch: Launch) -> int:
    """Call the API directly: PyOpenCL derives `work_dim`, and itself refuses some bad sizes."""
    library = ctypes.CDLL("OpenCL" if sys.platform == "win32" else cl._cl.__file__)
    length = min(max(launch.work_dim, 3), 1 << 16)

    def sizes(values: tuple[int, ...], rest: int) -> Any:
        return (ctypes.c_size_t * length)(*(*values, *[rest] * length)[:length]) if values else None

    status: int = library.clEnqueueNDRangeKernel(
        ctypes.c_void_p(queue.int_ptr),
        ctypes.c_void_p(kernel.int_ptr),
        ctypes.c_uint(launch.work_dim),
        sizes(launch.offset, 0),
        sizes(launch.grid, 1),
        sizes(launch.block, 1),
        0,
        None,
        None,
    )
    return status


def _devices() -> list[Any]:
    try:
        platforms = cl.get_platforms()
    except cl.Error:
        return []
    devices = []
    for platform in platforms:
        with suppress(cl.Error):
            devices += platform.get_devices()
    return devices


def _shares_all_memory(device: Any) -> bool:
    try:
        return bool(device.svm_capabilities & cl.device_svm_capabilities.FINE_GRAIN_SYSTEM)
    except (cl.Error, AttributeError):
        return False


def _error_name(code: int) -> str:
    name: str = cl.status_code.to_string(code, "ERROR_%d")
    return f"CL_{name}"
