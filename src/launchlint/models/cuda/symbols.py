"""In host code, the name of a `__device__` or `__constant__` variable means a placeholder.

Only the calls that take a symbol, and cudaGetSymbolAddress, lead to the variable itself.
"""

from __future__ import annotations

from launchlint.engine.memory.contents import overwritten
from launchlint.engine.model import CallSite
from launchlint.engine.values import Pointer, Region, Struct, Value, opaque_pointer
from launchlint.facts.trace import Transfer

_ON_DEVICE = ("device", "constant")


class _Revealed(set[Region]):
    """The device variables whose address the host has asked for."""


def reveal_address(call: CallSite, address: Value) -> None:
    for _, pointer in call.memory.live_targets(address):
        call.kept(_Revealed).add(pointer.region)


def as_the_host_sees(call: CallSite, value: Value) -> Value:
    """The value, with each device variable that the host knows only by name as its placeholder."""
    if isinstance(value, Struct):
        contents = value.contents
        for at, cell in value.contents.cells.items():
            if isinstance(cell.value, Pointer) and _only_named(call, cell.value.region):
                contents = overwritten(
                    contents, at, cell.size, _placeholder(call, cell.value), cell.type
                )
        return value if contents is value.contents else Struct(contents)
    if isinstance(value, Pointer) and _only_named(call, value.region):
        return _placeholder(call, value)
    return value


def _only_named(call: CallSite, region: Region) -> bool:
    symbol = region.origin == "symbol" and region.space in _ON_DEVICE
    return symbol and call.thread is None and region not in call.kept(_Revealed)


def _placeholder(call: CallSite, pointer: Pointer) -> Pointer:
    symbol = pointer.region
    if _fetched_pointers(call):
        return opaque_pointer(symbol.name)
    placeholder = Region(symbol.name, "host", "symbol", symbol.span, symbol.extent)
    placeholder.element, placeholder.initialised = symbol.element, True
    return pointer._replace(region=placeholder)


def _fetched_pointers(call: CallSite) -> bool:
    """Whether a copy from the device may have told the host a variable's real address."""
    sources = (fact.source for fact in call.facts if isinstance(fact, Transfer) and fact.source)
    return any(
        side.buffer.space in _ON_DEVICE
        and (side.element is None or side.element.kind not in ("int", "float"))
        for side in sources
    )
