"""Pairs the type that the host keeps in a buffer with the type that a kernel sees there."""

from __future__ import annotations

import re
from typing import NamedTuple

from launchlint.engine import variables
from launchlint.engine.model import CallSite
from launchlint.engine.values import NULL, Value, handle
from launchlint.facts.trace import Launch, LayoutPair, Transfer
from launchlint.ir.source import Span
from launchlint.ir.types import GUESSED_LAYOUT, Type
from launchlint.models.buffers import Side
from launchlint.solver.terms import ZERO

Fields = tuple[tuple[str, int, Type], ...]
MAX_LISTED_ELEMENTS = 16
_HOST_VECTOR = re.compile(r"\bcl_[a-z]+\d+$")


class HostType(NamedTuple):
    type: Type
    fields: Fields
    span: Span


class _Interned(dict[tuple[type, object], Value]):
    """Handles, by their payloads."""


def fields_of(
    call: CallSite, type: Type, unit: str, path: str = "", start: int = 0
) -> Fields | None:
    """The scalars of a type; None if its layout is not certain."""
    if type.kind in ("int", "float", "bool", "pointer"):
        return ((path, start, type),)
    found: list[Fields | None] = []
    if type.kind in ("array", "vector") and type.element is not None and type.element.size:
        step = type.element.size
        for n in range(min(type.size // step, MAX_LISTED_ELEMENTS)):
            found.append(fields_of(call, type.element, unit, f"{path}[{n}]", start + n * step))
    elif type.kind == "record" and not type.name.endswith(GUESSED_LAYOUT):
        record = call.program.record(type.name, unit)
        if record is None or record.size != type.size:
            return None
        if record.union:
            whole = max(record.members, key=lambda member: member.type.size, default=None)
            vector = whole is not None and _HOST_VECTOR.search(type.name)
            return fields_of(call, whole.type, unit, path, start) if whole and vector else None
        for member in record.members:
            name = ".".join(filter(None, (path, member.name)))
            found.append(fields_of(call, member.type, unit, name, start + member.offset))
    if not found or None in found:
        return None
    return tuple(field for part in found for field in part or ())


def host_type(call: CallSite, host: Side) -> HostType | None:
    """What the host's side of a call holds, unless it is plain bytes."""
    type = host.element
    options = call.memory.live_targets(host.address)
    if (type is None or not type.size) and len(options) == 1 and options[0][1].offset is ZERO:
        type = options[0][1].region.element
    if type is None or type.size <= 1:
        return None
    fields = fields_of(call, type, call.unit)
    return None if fields is None else HostType(type, fields, call.span)


def interned(call: CallSite, payload: object) -> Value:
    """The same handle for equal payloads, so that loops and joins see no change."""
    key = (type(payload), payload)
    handles = call.kept(_Interned)
    if key not in handles:
        handles[key] = handle("", payload)
    return handles[key]


def note_upload(call: CallSite, buffer: Value, host: Side | None) -> None:
    options = call.memory.live_targets(buffer)
    whole = host is not None and len(options) == 1 and options[0][1].offset is ZERO
    held = host_type(call, host) if host is not None and whole else None
    for _, pointer in options:
        value = NULL if held is None else interned(call, held)
        call.memory.set_attribute(pointer.region, "host type", value, NULL)


def uploaded(call: CallSite, buffer: Value) -> HostType | None:
    options = call.memory.live_targets(buffer)
    state = call.memory.attribute(options[0][1].region, "host type") if len(options) == 1 else None
    held = [p.region.payload for _, p in call.memory.live_targets(state or NULL)]
    return held[0] if len(held) == 1 and isinstance(held[0], HostType) else None


def pair(
    call: CallSite, name: str, host: HostType | None, device: Type, unit: str
) -> LayoutPair | None:
    device = variables.scalar_element(device)
    fields = None if host is None else fields_of(call, device, unit)
    if host is None or fields is None:
        return None
    return LayoutPair(name, host.type, device, host.fields, fields, host.span)


def note_download(call: CallSite, buffer: Value, host: Side) -> None:
    """Adds a pair to the launch whose results the host now reads."""
    held = host_type(call, host)
    options = call.memory.live_targets(buffer)
    if held is None or len(options) != 1 or options[0][1].offset is not ZERO:
        return
    region = options[0][1].region
    for position in reversed(range(len(call.facts))):
        fact = call.facts[position]
        if isinstance(fact, Transfer) and fact.target is not None and fact.target.buffer is region:
            return
        if isinstance(fact, Launch) and any(a.write and a.buffer is region for a in fact.accesses):
            if fact.ndrange is not None and set(fact.guard) <= {*call.path.guard, *fact.ordinary}:
                pairs = (
                    pair(call, argument.name, held, argument.type.element, fact.unit)
                    for argument in fact.arguments
                    if argument.type.element and argument.targets == ((region, ZERO),)
                )
                layouts = tuple(dict.fromkeys((*fact.ndrange.layouts, *filter(None, pairs))))
                call.amend(position, fact._replace(ndrange=fact.ndrange._replace(layouts=layouts)))
            return
