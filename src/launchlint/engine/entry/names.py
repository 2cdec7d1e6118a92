"""Names for what a helper reads from a caller's struct, in the words of the entry point."""

from __future__ import annotations

from launchlint.engine.entry.slots import leaves
from launchlint.engine.machine import Machine
from launchlint.engine.values import Pointer, Value
from launchlint.ir.types import Type


def member_name(m: Machine, place: Value, type: Type) -> str:
    """`size(t)` may read `t->ne[i]` of each argument, and for each `i`. "" if it has no name."""
    if not isinstance(place, Pointer) or place.offset.parts or place.region.origin != "caller":
        return ""
    holder, element = place.region.name, place.region.element
    if holder in ("", "this") or element is None or element.kind != "record":
        return ""
    if any(each.name == holder and each.type.reference for each in m.setup.entry.parameters):
        prefix = holder
    else:
        prefix = f"{holder}->"
    members = leaves(m, prefix, element, m.unit)
    wanted = place.offset.value, type.size
    return next((each.name for each in members if (each.offset, each.type.size) == wanted), "")
