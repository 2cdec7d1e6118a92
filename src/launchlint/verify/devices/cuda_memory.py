"""CUDA memory for a trial's regions, against unmapped pages where a region asks for that."""

from __future__ import annotations

from contextlib import ExitStack
from typing import Any

import numpy as np
from cuda.bindings import driver
from cupy.cuda import runtime

from launchlint.verify.control import round_up
from launchlint.verify.devices.memory import Block, Bytes, HostBlock
from launchlint.verify.trial import Allotment

_LEAST_UNMAPPED = 1 << 34  # beyond what a 32-bit index of 4-byte elements reaches
_MOST_UNMAPPED = 1 << 38


class DriverError(Exception):
    """Its text is the name of the driver's error code."""


def checked(returned: tuple[Any, ...]) -> Any:
    """The value of a `cuda.bindings` call, which gives its status first."""
    status, *values = returned
    if status != driver.CUresult.CUDA_SUCCESS:
        raise DriverError(status.name)
    return values[0] if len(values) == 1 else values


class DeviceBlock:
    def __init__(self, address: int) -> None:
        self.address = address

    def fill(self, low: int, high: int, byte: int) -> None:
        if high > low:
            runtime.memset(self.address + low, byte, high - low)

    def write(self, offset: int, content: bytes) -> None:
        source = np.frombuffer(content, np.uint8)
        start = self.address + offset
        runtime.memcpy(start, source.ctypes.data, source.size, runtime.memcpyHostToDevice)

    def read(self, low: int, high: int) -> Bytes:
        content = np.empty(high - low, np.uint8)
        start = self.address + low
        runtime.memcpy(content.ctypes.data, start, content.size, runtime.memcpyDeviceToHost)
        return content


def allocate(region: Allotment, ordinal: int, cleanup: ExitStack) -> Block:
    if region.place == "host":
        return HostBlock(region)
    if region.guard is not None or region.place == "nowhere":
        return DeviceBlock(_between_unmapped_pages(region, ordinal, cleanup))
    start = runtime.malloc(region.high - region.low)
    cleanup.callback(driver.cuMemFree, start)
    return DeviceBlock(start - region.low)


def _between_unmapped_pages(region: Allotment, ordinal: int, cleanup: ExitStack) -> int:
    """Reserve a wide range of addresses and map only its middle. CuPy does not wrap these calls."""
    properties = driver.CUmemAllocationProp()
    properties.type = driver.CUmemAllocationType.CU_MEM_ALLOCATION_TYPE_PINNED
    properties.location.type = driver.CUmemLocationType.CU_MEM_LOCATION_TYPE_DEVICE
    properties.location.id = ordinal
    smallest = driver.CUmemAllocationGranularity_flags.CU_MEM_ALLOC_GRANULARITY_MINIMUM
    page = checked(driver.cuMemGetAllocationGranularity(properties, smallest))

    mapped = round_up(max(region.high - region.low, 1), page)
    unmapped = round_up(min(max(region.unmapped, _LEAST_UNMAPPED), _MOST_UNMAPPED), page)
    reserved = mapped + 2 * unmapped
    base = int(checked(driver.cuMemAddressReserve(reserved, 0, 0, 0)))
    cleanup.callback(driver.cuMemAddressFree, base, reserved)
    start = base + unmapped
    if region.place != "nowhere":
        handle = checked(driver.cuMemCreate(mapped, properties, 0))
        cleanup.callback(driver.cuMemRelease, handle)
        checked(driver.cuMemMap(start, mapped, 0, handle, 0))
        cleanup.callback(driver.cuMemUnmap, start, mapped)
        access = driver.CUmemAccessDesc()
        access.location = properties.location
        access.flags = driver.CUmemAccess_flags.CU_MEM_ACCESS_FLAGS_PROT_READWRITE
        checked(driver.cuMemSetAccess(start, mapped, [access], 1))
    return start + mapped - region.high if region.guard == "high" else start - region.low
