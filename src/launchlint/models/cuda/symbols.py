"""The calls that lead from the host's placeholder for a device variable to the variable itself."""

from __future__ import annotations

from launchlint.engine.model import CallSite, Model, Unmodelled
from launchlint.engine.values import Int, Value, one_of, opaque_pointer
from launchlint.ir.types import POINTER, SIZE
from launchlint.solver.terms import ZERO


def variable_named(call: CallSite, position: int) -> Value:
    found = []
    for when, pointer in call.memory.live_targets(call.arguments[position]):
        region = pointer.region
        if region.origin != "symbol" or pointer.offset is not ZERO:
            # Old code names the symbol in a string, so any may be meant. A part of one is refused.
            call.memory.forget_symbols()
            return opaque_pointer()
        found.append((when, pointer._replace(region=(*region.aliases, region)[0])))
    return one_of(found)


def _size(call: CallSite) -> None:
    region = call.region(1)
    if region is None or region.origin != "symbol" or region.extent is None:
        raise Unmodelled
    call.write(0, SIZE, Int(region.extent))


MODELS: dict[str, Model] = {
    "cudaGetSymbolAddress": lambda call: call.write(0, POINTER, variable_named(call, 1)),
    "cudaGetSymbolSize": _size,
}
