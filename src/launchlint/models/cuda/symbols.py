"""In host code, the name of a `__device__` or `__constant__` variable means a placeholder.

Only the calls that take a symbol, and cudaGetSymbolAddress, lead to the variable itself.
"""

from __future__ import annotations

from launchlint.engine.machine import Machine
from launchlint.engine.memory import memory
from launchlint.engine.memory.contents import overwritten
from launchlint.engine.values import Pointer, Region, Struct, Value, opaque_pointer
from launchlint.facts.trace import Transfer

_ON_DEVICE = ("device", "constant")


def reveal_address(m: Machine, address: Value) -> None:
    for _, pointer in memory.live_targets(m, address):
        m.queries["address of", pointer.region] = pointer


def as_the_host_sees(m: Machine, value: Value) -> Value:
    """The value, with each device variable that the host knows only by name as its placeholder."""
    if isinstance(value, Struct):
        contents = value.contents
        for at, cell in value.contents.cells.items():
            if isinstance(cell.value, Pointer) and _only_named(m, cell.value.region):
                contents = overwritten(
                    contents, at, cell.size, _placeholder(m, cell.value), cell.type
                )
        return value if contents is value.contents else Struct(contents)
    if isinstance(value, Pointer) and _only_named(m, value.region):
        return _placeholder(m, value)
    return value


def _only_named(m: Machine, region: Region) -> bool:
    symbol = region.origin == "symbol" and region.space in _ON_DEVICE
    return symbol and m.thread is None and ("address of", region) not in m.queries


def _placeholder(m: Machine, pointer: Pointer) -> Pointer:
    symbol = pointer.region
    if _fetched_pointers(m):
        return opaque_pointer(symbol.name)
    placeholder = Region(symbol.name, "host", "symbol", symbol.span, symbol.extent)
    placeholder.element, placeholder.initialised = symbol.element, True
    return pointer._replace(region=placeholder)


def _fetched_pointers(m: Machine) -> bool:
    """Whether a copy from the device may have told the host a variable's real address."""
    sources = (fact.source for fact in m.facts if isinstance(fact, Transfer) and fact.source)
    return any(
        side.buffer.space in _ON_DEVICE
        and (side.element is None or side.element.kind not in ("int", "float"))
        for side in sources
    )
