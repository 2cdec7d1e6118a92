"""Whether a call leaves an object in its shape, and what remains of the shape if it does not.

The shape's variables stand for any values. So a call keeps the shape if the slots fit it for some
new values of them, and those are read off the integer slots and the extents.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import product
from typing import NamedTuple

from launchlint.engine.entry.slots import Key, Shape, Slot, terms_of
from launchlint.engine.machine import Machine
from launchlint.engine.memory import memory
from launchlint.engine.values import (
    Int,
    Pointer,
    Region,
    Value,
    new_input,
    number,
    targets,
    type_range,
)
from launchlint.facts.trace import Guard
from launchlint.solver.operators import exact_quotient, ite
from launchlint.solver.rewriting import Substitution
from launchlint.solver.solving import Solver
from launchlint.solver.terms import FALSE, TRUE, Term, Variable, const, variables_of

MAX_READINGS = 8
MAX_LIMITS = 6  # other slots that a changing integer is compared with
_INT_MAX = 2**31 - 1
_MEASURED = ("alive", "extent")

Traits = Mapping[Region, Mapping[str, Value | None]]


class Broken(NamedTuple):
    pointers: list[Key]
    integers: list[Key]
    conditions: list[Term]


def traits(m: Machine, region: Region) -> dict[str, Value | None]:
    """What the models have noted of a buffer or a handle, such as a kernel's arguments."""
    names = (name for name in region.attributes if name not in _MEASURED)
    return {name: memory.attribute(m, region, name) for name in names}


class Comparison:
    """The state after a call, where `given` holds, against the shape from before it."""

    def __init__(
        self, m: Machine, solver: Solver, shape: Shape, now: Mapping[Key, Value], given: Guard
    ):
        self._m, self._solver, self._shape, self._now, self._given = m, solver, shape, now, given

    def broken(self, before: Traits) -> Broken:
        """Under the reading that costs the fewest buffers, and says most exactly what they hold."""
        tried = []
        for reading in self._readings():
            found = self._broken(reading, before)
            if not any(found):
                return found
            cost = (
                len(found.pointers),
                self._slack(reading),
                len(found.integers),
                len(found.conditions),
            )
            tried.append((cost, found))
        return min(tried, key=lambda each: each[0])[1]

    def _slack(self, reading: dict[Variable, Term]) -> int:
        """How many buffers may be larger than the reading says."""
        anew, count = Substitution(reading), 0
        for key, slot in self._shape.slots.items():
            for when, pointer in targets(self._now[key]) if slot.extent is not None else ():
                extent = memory.extent_of(self._m, pointer.region)
                if extent is not None and slot.extent is not None:
                    count += not self._holds(extent <= anew(slot.extent), when)
        return count

    def _holds(self, claim: Term, when: Term = TRUE) -> bool:
        return claim is TRUE or self._solver.impossible((*self._given, when), ~claim)

    def _readings(self) -> Iterator[dict[Variable, Term]]:
        """New values for the variables. The first takes each from a slot, the last keeps all."""
        options: dict[Variable, dict[Term, None]] = {}
        for key, slot in self._shape.slots.items():
            pointer, now = slot.type.kind == "pointer", self._now[key]
            old, new = (
                (slot.extent, self._extent(now)) if pointer else (number(slot.value), number(now))
            )
            if old is None or new is None or new is old or not old.parts:
                continue
            variable, factor = old.core
            if isinstance(variable, Variable) and variable.axiom is TRUE:
                value = _quotient(new, old.value, factor)
                if value is not None and self._fits(variable, value):
                    options.setdefault(variable, {})[value] = None
        choices = product(*([*values, variable] for variable, values in options.items()))
        for chosen, _ in zip(choices, range(MAX_READINGS), strict=False):
            yield {v: new for v, new in zip(options, chosen, strict=True) if new is not v}

    def _extent(self, pointer: Value) -> Term | None:
        found = None
        for when, target in filter(_is_memory, targets(pointer)):
            extent = memory.extent_of(self._m, target.region)
            if extent is None:
                return None
            found = extent if found is None else ite(when, extent, found)
        return found

    def _fits(self, variable: Variable, value: Term) -> bool:
        """A limit that is only its type's is kept by all but extreme inputs."""
        return (variable.low <= -_INT_MAX or self._holds(value >= variable.low)) and (
            variable.high >= _INT_MAX or self._holds(value <= variable.high)
        )

    def _broken(self, reading: dict[Variable, Term], before: Traits) -> Broken:
        anew, slots = Substitution(reading), self._shape.slots
        found = Broken([], [], [c for c in self._shape.conditions if not self._holds(anew(c))])
        owners: dict[Region, Term] = {}
        for key, slot in slots.items():
            value = self._now[key]
            if slot.type.kind != "pointer":
                if not self._holds(number(value).equals(anew(number(slot.value)))):
                    found.integers.append(key)
            elif not self._points_alike(slot, value, anew, before) or (
                slot.same_as is None and not self._is_apart(value, owners)
            ):
                found.pointers.append(key)
        if any(self._now[key] != slot.value for key, slot in slots.items()):
            # A handle may still refer to a buffer or a size that has been replaced.
            handles = (k for k, s in slots.items() if s.target and _is_configured(s.target, before))
            found.pointers.extend(handles)
        return found

    def _is_apart(self, value: Value, owners: dict[Region, Term]) -> bool:
        heap = [(when, p.region) for when, p in targets(value) if p.region.origin == "heap"]
        apart = all(self._holds(~owners[region], when) for when, region in heap if region in owners)
        owners.update({region: when | owners.get(region, FALSE) for when, region in heap})
        return apart

    def _points_alike(self, slot: Slot, value: Value, anew: Substitution, before: Traits) -> bool:
        old = slot.target
        if old is None and any(map(_is_memory, targets(slot.value))):  # one of several buffers
            same = value == slot.value and all(anew(term) is term for term in terms_of(slot))
            return same and self._is_untouched(value, before)
        if old is None:
            return self._holds(~_presence(value))
        present = anew(_presence(slot.value))
        for when, new in targets(value):
            if new.region.origin in memory.NO_MEMORY:
                fits = ~present
            elif slot.same_as is not None:
                fits = present & self._in_step(slot, old, new, anew)
            else:
                fits = present & self._stands_for(slot, old, new, anew, before)
            if not self._holds(fits, when):
                return False
        return True

    def _is_untouched(self, value: Value, before: Traits) -> bool:
        m, regions = self._m, (pointer.region for _, pointer in targets(value))
        return all(
            "extent" not in region.attributes
            and self._holds(memory.alive(m, region))
            and traits(m, region) == before.get(region, {})
            for region in regions
        )

    def _in_step(self, slot: Slot, old: Pointer, new: Pointer, anew: Substitution) -> Term:
        """It lies in the buffer of another slot, at the same distance from that one."""
        assert slot.same_as is not None
        other = self._shape.slots.get(slot.same_as)
        start = other.target if other else self._shape.roots[slot.same_as[0]].address
        assert start is not None
        distance = anew(old.offset - start.offset)
        fits = FALSE
        for when, pointer in targets(self._now[slot.same_as]):
            if pointer.region is new.region:
                fits |= when & new.offset.equals(pointer.offset + distance)
        return fits

    def _stands_for(
        self, slot: Slot, old: Pointer, new: Pointer, anew: Substitution, before: Traits
    ) -> Term:
        m, region = self._m, new.region
        fits = memory.alive(m, region) & new.offset.equals(anew(old.offset))
        alike = traits(m, region) == before[old.region]
        if old.region.origin != "heap" or slot.extent is None:
            return fits if alike and region is old.region else FALSE
        extent = memory.extent_of(m, region)
        if extent is None or not alike or _kind(region) != _kind(old.region):
            return FALSE
        return fits & (extent >= anew(slot.extent))


def _quotient(term: Term, offset: int, factor: int) -> Term | None:
    """The `x` for which the term is `factor * x + offset`."""
    if term.op != "ite" or factor == 1:
        return exact_quotient(term - offset, const(factor))
    then, otherwise = (_quotient(arm, offset, factor) for arm in term.args[1:])
    return None if then is None or otherwise is None else ite(term.args[0], then, otherwise)


def _is_memory(option: tuple[Term, Pointer]) -> bool:
    return option[1].region.origin not in memory.NO_MEMORY


def _presence(value: Value) -> Term:
    present = FALSE
    for when, _ in filter(_is_memory, targets(value)):
        present |= when
    return present


def _kind(region: Region) -> tuple[object, ...]:
    return region.origin, region.space, region.kernels_may, region.dense, region.on_device


def _is_configured(pointer: Pointer, before: Traits) -> bool:
    return pointer.region.origin == "handle" and bool(before.get(pointer.region))


def weakened(solver: Solver, shape: Shape, broken: Broken) -> Shape:
    """A shape that the old one fits too. Integers go first, as buffers may fit once they have."""
    if broken.integers:
        for key in broken.integers:
            shape = loosened(solver, shape, key)
        return shape
    if broken.pointers:
        return without(shape, set(broken.pointers))
    for variable in variables_of(broken.conditions):
        variable.is_state = True  # its maker would refuse the values that are now possible
    return shape._replace(
        conditions=tuple(c for c in shape.conditions if c not in broken.conditions)
    )


def without(shape: Shape, keys: set[Key]) -> Shape:
    slots: dict[Key, Slot] = {}
    for key, slot in shape.slots.items():
        if key in keys or key[:-1] in keys or slot.same_as in keys:
            keys.add(key)
        else:
            slots[key] = slot
    return shape._replace(slots=slots)


def loosened(solver: Solver, shape: Shape, key: Key) -> Shape:
    """The slot gets a variable of its own, with each of the simple bounds that hold so far."""
    slot = shape.slots[key]
    old, free = number(slot.value), new_input(slot.name, "caller", *type_range(slot.type))
    free.fixed = True
    # Without a buffer that it could disagree with, it is as free as any member was before.
    free.is_state = next(shape.buffers(), None) is not None
    numbers = (s.value for k, s in shape.slots.items() if k != key and s.type.kind == "int")
    limits = list(dict.fromkeys(map(number, numbers)))[:MAX_LIMITS]
    wishes = [free >= 0, free >= 1, free <= 1, free >= old, free <= old]
    wishes += [wish for limit in limits for wish in (free <= limit, free < limit)]
    at_first = Substitution({free: old})
    kept = [
        w for w in wishes if w is not TRUE and solver.impossible(shape.conditions, ~at_first(w))
    ]
    slots = shape.slots | {key: slot._replace(value=Int(free))}
    return Shape(shape.roots, slots, tuple(dict.fromkeys((*shape.conditions, *kept))))
