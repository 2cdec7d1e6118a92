"""Slots: the integers and pointers of an object or of globals, which last from call to call."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from launchlint.engine.machine import Machine
from launchlint.engine.memory import memory
from launchlint.engine.memory.contents import filler, overwritten
from launchlint.engine.state import Path
from launchlint.engine.values import (
    Choice,
    Contents,
    Int,
    Pointer,
    Region,
    Value,
    moved,
    number,
    one_of,
    targets,
)
from launchlint.facts.trace import Guard
from launchlint.ir.types import Type
from launchlint.solver.rewriting import Substitution
from launchlint.solver.solving import relevant
from launchlint.solver.terms import (
    ZERO,
    Term,
    Variable,
    all_of,
    const,
    in_order,
    variables_of,
)

MAX_ARRAY = 8  # a longer member array has no slots
MAX_DEPTH = 3  # of pointers to further records

Key = tuple[int, ...]  # the root's position, then an offset for each pointer on the way


class Root(NamedTuple):
    prefix: str  # of its members' names: "plan->"
    address: Pointer
    type: Type
    unit: str
    whole: bool  # all of its members count, and not only the sealed ones


class Leaf(NamedTuple):
    name: str
    offset: int
    type: Type
    of_library: bool = False


class Slot(NamedTuple):
    name: str
    place: Pointer
    type: Type
    value: Value
    extent: Term | None = None  # of the one buffer or record that it may point to
    same_as: Key | None = None  # an earlier slot, or a root, that points into the same one
    leads_on: bool = False  # it points to a record with slots of its own
    of_library: bool = False  # a member of a library's class, such as a vector

    @property
    def target(self) -> Pointer | None:
        """Where it points unless it is null, if that is one place."""
        if self.type.kind != "pointer":
            return None
        found = [p for _, p in targets(self.value) if p.region.origin not in memory.NO_MEMORY]
        return found[0] if len(found) == 1 else None


class Shape(NamedTuple):
    """What is known between two calls. All other bytes are as an unseen caller leaves them."""

    roots: tuple[Root, ...]
    slots: dict[Key, Slot]
    conditions: Guard

    def buffers(self) -> Iterator[Region]:
        for slot in self.slots.values():
            for _, pointer in targets(slot.value) if slot.type.kind == "pointer" else ():
                if pointer.region.origin == "heap" and not slot.leads_on and not slot.same_as:
                    yield pointer.region

    def holders(self) -> list[Region]:
        inner = (slot.target for slot in self.slots.values() if slot.leads_on)
        return [p.region for p in (*(root.address for root in self.roots), *inner) if p]


def leaves(m: Machine, name: str, type: Type, unit: str, whole: bool = True) -> Iterator[Leaf]:
    """Each integer and pointer in a value of this type."""
    if type.kind in ("int", "bool", "pointer"):
        yield Leaf(name, 0, type)
    elif type.kind == "array" and type.element and 0 < type.size <= MAX_ARRAY * type.element.size:
        for at in range(0, type.size, type.element.size):
            inner = leaves(m, f"{name}[{at // type.element.size}]", type.element, unit)
            yield from (leaf._replace(offset=at + leaf.offset) for leaf in inner)
    elif type.kind == "record" and (record := m.setup.program.record(type.name, unit)):
        dot = "." * bool(name and not name.endswith(">"))
        for member in () if record.union else record.members:
            inside = member.name.startswith("_") or member.type.kind == "pointer"
            private = not member.name or (record.library and inside)
            text = name if private else name + dot + member.name
            for leaf in leaves(m, text, member.type, unit) if whole or member.sealed else ():
                library = record.library or leaf.of_library
                yield leaf._replace(offset=member.offset + leaf.offset, of_library=library)


def shape_of(m: Machine, roots: Sequence[Root], trusting: bool) -> Shape:
    """Reads the slots from the present state."""
    slots: dict[Key, Slot] = {}
    first: dict[Region, Key] = {root.address.region: (at,) for at, root in enumerate(roots)}

    def read(key: Key, root: Root) -> None:
        for name, offset, type, of_library in leaves(
            m, root.prefix, root.type, root.unit, root.whole
        ):
            place = root.address._replace(offset=root.address.offset + offset)
            slot = Slot(name, place, type, _simplified(m, memory.peek(m, place, type)))
            inner = None
            if type.kind == "pointer":
                if not all(_is_known(m, pointer.region) for _, pointer in targets(slot.value)):
                    continue
                if (target := slot.target) is not None:
                    extent = memory.extent_of(m, target.region)
                    slot = slot._replace(
                        extent=None if extent is None else m.bounds.simplify(extent),
                        same_as=first.get(target.region),
                    )
                    first.setdefault(target.region, (*key, offset))
                    inner = (
                        _record_behind(m, slot, root, trusting) if len(key) < MAX_DEPTH else None
                    )
            slots[*key, offset] = slot._replace(leads_on=inner is not None, of_library=of_library)
            if inner is not None:
                read((*key, offset), inner)

    for at, root in enumerate(roots):
        read((at,), root)
    used = variables_of(term for slot in slots.values() for term in terms_of(slot))
    return Shape(tuple(roots), slots, tuple(relevant(m.state.path.conditions, used)))


def terms_of(slot: Slot) -> list[Term]:
    if slot.type.kind != "pointer":
        return [number(slot.value)]
    placed = (term for when, pointer in targets(slot.value) for term in (when, pointer.offset))
    return [*placed, ZERO if slot.extent is None else slot.extent]


def _simplified(m: Machine, value: Value) -> Value:
    if isinstance(value, Int):
        return Int(m.bounds.simplify(number(value)), value.marks)
    return one_of(memory.live_targets(m, value)) if isinstance(value, Choice) else value


def _is_known(m: Machine, region: Region) -> bool:
    """What a caller gave, it may have changed or freed since."""
    if region.origin == "heap":
        return m.bounds.decide(memory.alive(m, region)) is not False
    return region.origin in ("handle", *memory.NO_MEMORY) or region in m.caches.of(Made)


class Made(set[Region]):
    """The objects that were made in memory of an unseen caller."""


def _record_behind(m: Machine, slot: Slot, root: Root, trusting: bool) -> Root | None:
    element, pointer = slot.type.element, slot.value
    if element is None or element.kind != "record" or not isinstance(pointer, Pointer):
        return None
    one = slot.extent is const(element.size) and pointer.offset is ZERO
    record = m.setup.program.record(element.name, root.unit)
    if not one or slot.same_as or pointer.region.space != "host" or record is None:
        return None
    if not (record.library or record.hidden or trusting):
        return None
    return Root(slot.name + "->" * (not record.library), pointer, element, root.unit, whole=True)


def values_at(m: Machine, shape: Shape, roots: Sequence[Value]) -> dict[Key, Value]:
    """What the slots hold now, when they are reached from these roots."""
    found: dict[Key, Value] = {(at,): root for at, root in enumerate(roots)}
    for key, slot in shape.slots.items():
        found[key] = memory.peek(m, moved(found[key[:-1]], const(key[-1])), slot.type)
    return found


def unknown_contents(is_state: bool) -> Contents:
    fill = filler("caller")
    fill.source.is_state = is_state
    return Contents(fill)


def install(m: Machine, shape: Shape) -> None:
    """Makes the state one in which no more than the shape is known of these regions."""
    m.state.path, m.state.pending = Path().then(all_of(shape.conditions)), ()
    for buffer in shape.buffers():
        memory.set_contents(m, buffer, unknown_contents(is_state=True))
        buffer.initialised = True
    for holder in shape.holders():
        memory.set_contents(m, holder, unknown_contents(m.setup.program.is_whole()))
    for slot in shape.slots.values():
        region, offset = slot.place.region, slot.place.offset.value
        old = m.state.store[region]
        m.state.store[region] = overwritten(old, offset, slot.type.size, slot.value, slot.type)


def twin(m: Machine, shape: Shape) -> Pointer:
    """Another object of the same shape, with sizes and buffers of its own."""
    terms = (term for slot in shape.slots.values() for term in terms_of(slot))
    own = in_order(variables_of((*terms, *shape.conditions)))
    renamed = Substitution({v: Variable(v.name, v.kind, v.low, v.high) for v in own})
    copies = {region: _copy(m, region, renamed) for region in (*shape.holders(), *shape.buffers())}
    for slot in shape.slots.values():
        place = Pointer(copies[slot.place.region], slot.place.offset)
        memory.poke(m, place, slot.type, _carried(slot, renamed, copies))
    m.state.path = m.state.path.then(all_of(map(renamed, shape.conditions)))
    return Pointer(copies[shape.roots[0].address.region])


def _copy(m: Machine, region: Region, renamed: Substitution) -> Region:
    extent = memory.extent_of(m, region)
    extent = None if extent is None else renamed(extent)
    copy = Region(region.name, region.space, region.origin, region.span, extent)
    copy.kernels_may, copy.dense, copy.on_device = (
        region.kernels_may,
        region.dense,
        region.on_device,
    )
    copy.make_present()
    m.state.store[copy] = unknown_contents(is_state=True)
    return copy


def _carried(slot: Slot, renamed: Substitution, copies: Mapping[Region, Region]) -> Value:
    if slot.type.kind != "pointer":
        return Int(renamed(number(slot.value)))
    return one_of(
        (renamed(when), Pointer(copies.get(p.region, p.region), renamed(p.offset)))
        for when, p in targets(slot.value)
    )
