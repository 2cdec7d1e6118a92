"""Finds the kernel behind a handle that was made in a function which did not run.

Libraries keep kernels in globals or in a context struct. Where the file stores only kernels of
one name in that global or member, the handle is taken to be the project's kernel of that name.
"""

from __future__ import annotations

from launchlint.engine.model import CallSite, Given
from launchlint.engine.values import Region
from launchlint.ir import nodes as ir
from launchlint.ir.walk import walk
from launchlint.models.host.strings import UNKNOWN_PART
from launchlint.models.opencl.programs import KernelObject, guess_kernel

Holder = tuple[str, int]
CREATE = "clCreateKernel"


class _NamesByUnit(dict[str, dict[Holder, set[str | None]]]):
    """What each file stores in its globals and members."""


def kernel_of(call: CallSite, region: Region) -> KernelObject | None:
    if isinstance(region.payload, KernelObject):
        return region.payload
    holder = _holder(region.loaded_from)
    names = _names_by_holder(call).get(holder, ()) if holder is not None else ()
    name = next(iter(names)) if len(names) == 1 else None
    if name is None or region.payload is not None:
        return None
    kernel = guess_kernel(call, name, UNKNOWN_PART)
    if kernel.function is not None:
        why = "the handle was made in another function; this is the only kernel that fits its name"
        kernel = kernel._replace(guessed=why)
    region.payload = kernel
    return kernel


def _holder(address: ir.Expr | None) -> Holder | None:
    if isinstance(address, ir.Field) and address.name:
        return address.name, address.offset
    return (address.key, -1) if isinstance(address, ir.Global) else None


def _names_by_holder(call: CallSite) -> dict[Holder, set[str | None]]:
    """None stands for a value that is not a kernel of a literal name."""
    by_unit = call.kept(_NamesByUnit)
    if call.unit not in by_unit:
        found: dict[Holder, set[str | None]] = {}
        for function in call.program.callers(CREATE, call.unit):
            for node in walk(function.body):
                if isinstance(node, ir.Assign) and not isinstance(node.value, ir.Integer):
                    holder = _holder(node.address)
                    if holder is not None:
                        found.setdefault(holder, set()).add(_created_name(node.value))
        by_unit[call.unit] = found
    return by_unit[call.unit]


def _created_name(value: ir.Expr) -> str | None:
    if isinstance(value, ir.Call) and isinstance(value.callee, ir.FunctionRef):
        name = Given(value.arguments)[1] if value.callee.name == CREATE else None
        return name.text.value if isinstance(name, ir.String) else None
    return None
