"""The states that a subject can be in when it is used, found by calling its own functions.

A history starts with a maker, and goes on with each function that gives an empty slot a device
buffer. After every step, all setters are tried until the shape that is left is one they keep.
A setter whose new buffers break the shape starts a further history instead, but only once.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from launchlint.engine import variables
from launchlint.engine.bodies import invoke
from launchlint.engine.entry import relations, slots
from launchlint.engine.entry.arguments import free_argument
from launchlint.engine.entry.slots import Key, Root, Shape
from launchlint.engine.entry.subjects import Subject, hands_out, is_constructor, points_to
from launchlint.engine.machine import Machine
from launchlint.engine.memory import memory
from launchlint.engine.memory.contents import ZEROS, caller_pointer, filler
from launchlint.engine.state import PathEnded, State
from launchlint.engine.values import (
    NULL,
    Contents,
    Int,
    Pointer,
    Region,
    Value,
    number,
    targets,
    truth,
)
from launchlint.facts.trace import Reservation
from launchlint.ir import nodes as ir
from launchlint.ir.program import Function, GlobalVariable
from launchlint.ir.types import POINTER, Method
from launchlint.solver.solving import Solver
from launchlint.solver.terms import FALSE, TRUE, ZERO, Term, Variable, any_of, const

MAX_STARTS = 8
MAX_ROUNDS = 40


class Untraceable(Exception):
    """No proof can rest on what the subject's functions leave."""


class Start(NamedTuple):
    state: State
    shape: Shape
    empty: frozenset[Region]  # stands for the buffers that a later call would give
    givers: tuple[Function, ...]  # those calls


class _Tried(NamedTuple):
    broken: relations.Broken = relations.Broken([], [], [])
    gives: bool = False
    renews: bool = False


def first_values(m: Machine, definitions: Sequence[GlobalVariable]) -> list[Region]:
    """Makes these globals as they are before any code has run."""
    m.globals.whole_program = True
    try:
        return [
            variables.global_region(m, ir.Global(each.key, each.name, each.type), each.unit)
            for each in definitions
        ]
    finally:
        m.globals.whole_program = False


def let_time_pass(m: Machine, kept: Sequence[Region]) -> None:
    """Between two calls, other code may change every global that is not kept."""
    for region in m.globals.variables.values():
        if region not in kept and not region.read_only:
            unknown = slots.unknown_contents(m.setup.program.is_whole())
            contents = unknown if region.space == "host" else Contents(filler("data"))
            memory.set_contents(m, region, contents)


class Histories:
    def __init__(self, m: Machine, solver: Solver, subject: Subject, kept: Sequence[Region]):
        self._m, self._solver, self._subject, self._kept = m, solver, subject, kept
        self._type = subject.parameter.type.element if subject.parameter else None
        self._starts: list[Start] = []
        self._free: list[Value] = []  # the arguments of the history's last call

    def starts(self) -> list[Start]:
        m, subject = self._m, self._subject
        blank = m.state.fork()
        for maker in subject.makers or (None,):
            m.state = blank.fork()
            try:
                roots = self._globals() if subject.parameter is None else [self._made(maker)]
            except PathEnded:
                continue
            self._explore(roots)
        return self._starts

    def _globals(self) -> list[Root]:
        regions = first_values(self._m, self._subject.variables)
        return [
            Root(each.name, Pointer(region), each.type, each.unit, whole=True)
            for each, region in zip(self._subject.variables, regions, strict=True)
        ]

    def _made(self, maker: Function | None) -> Root:
        m, parameter, of = self._m, self._subject.parameter, self._type
        assert parameter is not None and of is not None
        address: Value = self._blank(parameter.name)
        if maker is None:  # its user fills it in, and leaves the buffers to the library
            memory.set_contents(m, targets(address)[0][1].region, slots.unknown_contents(False))
            for _, offset, type, _ in slots.leaves(m, "", of, m.setup.entry.unit):
                if type.kind == "pointer":
                    memory.poke(
                        m, targets(address)[0][1]._replace(offset=const(offset)), type, NULL
                    )
        elif is_constructor(maker):
            self._step(maker, {0: address})
        else:
            place = Pointer(memory.new_region(m, "", "host", "variable", None, const(8), ZEROS))
            out: dict[int, Value] = {
                at: place for at, p in enumerate(maker.parameters) if hands_out(p.type, of)
            }
            result = self._step(maker, out)
            address = memory.peek(m, place, POINTER) if out else result
            m.assume(truth(address))
        found = [p for _, p in memory.live_targets(m, address) if p.region.origin != "null"]
        if len(found) != 1 or found[0].region.origin not in ("heap", "caller"):
            raise Untraceable
        prefix = "" if parameter.name == "this" else parameter.name + "->"
        prefix = parameter.name if parameter.type.reference else prefix
        return Root(prefix, found[0], of, m.setup.entry.unit, self._subject.whole)

    def _blank(self, name: str) -> Pointer:
        """Memory for an object, in whichever space its user likes."""
        address = caller_pointer(name)
        address.region.element = self._type
        address.region.make_present()
        self._m.state.store[address.region] = Contents(filler("unset"))
        self._m.caches.of(slots.Made).add(address.region)
        return address

    def _call(self, function: Function, given: dict[int, Value]) -> tuple[Value, list[Value]]:
        """The result, and the arguments that were left free."""
        m = self._m
        free = {
            at: free_argument(m, p) for at, p in enumerate(function.parameters) if at not in given
        }
        hidden = any(each.key == function.key and each.private for each in self._methods())
        for value in free.values():
            if isinstance(value, Int) and isinstance(value.term, Variable):
                value.term.is_state = hidden or m.setup.program.is_whole()
        arguments = [value for _, value in sorted((free | given).items())]
        return invoke(m, function, arguments, None), list(free.values())

    def _methods(self) -> Sequence[Method]:
        record = self._type and self._m.setup.program.record(self._type.name, self._m.unit)
        return record.methods if record else ()

    def _step(self, function: Function, given: dict[int, Value]) -> Value:
        """A call that is part of the history. Of its facts, only the allocations matter later."""
        m = self._m
        before = len(m.recorder.facts)
        result, self._free = self._call(function, given)
        m.recorder.facts[before:] = [
            f for f in m.recorder.facts[before:] if isinstance(f, Reservation)
        ]
        if m.state.doubts and not m.setup.trusting:
            raise Untraceable
        return result

    def _explore(self, roots: Sequence[Root], depth: int = 0, renewed: bool = False) -> None:
        m, trusting = self._m, self._m.setup.trusting
        shape = self._tidied(slots.shape_of(m, roots, trusting))
        self._check_leaks(shape, self._free)
        shape, givers, renewers = self._stable(shape, renewed)
        if trusting and not givers:  # its user may be the one who sets them
            shape = relations.without(shape, set(_empty_slots(shape)))
        self._enter(shape)
        here = m.state.fork()
        if not (trusting and givers):
            empty = (targets(shape.slots[key].value)[0][1].region for key in _empty_slots(shape))
            self._starts.append(Start(here.fork(), shape, frozenset(empty), tuple(givers)))
        if len(self._starts) > MAX_STARTS or depth > MAX_STARTS:
            raise Untraceable
        steps = [(giver, False) for giver in (givers[:1] if trusting else givers)]
        for function, renews in (*steps, *((renewer, True) for renewer in renewers)):
            m.state = here.fork()
            self._step(function, self._given(function, shape, self._positions(function)[0]))
            now = slots.values_at(m, shape, [root.address for root in roots])
            m.assume(_renews(shape, now) if renews else self._gives(shape, now))
            self._explore(roots, depth + 1, renewed or renews)

    def _tidied(self, shape: Shape) -> Shape:
        """Integers that nothing has set are the user's; so are zeros that the user may set."""
        unset = {
            key
            for key, slot in shape.slots.items()
            if slot.type.kind != "pointer"
            and (_is_unset(slot.value) or (self._m.setup.trusting and number(slot.value) is ZERO))
        }
        return relations.without(shape, unset)

    def _enter(self, shape: Shape) -> None:
        let_time_pass(self._m, (*self._kept, *shape.holders()))
        slots.install(self._m, shape)

    def _stable(self, shape: Shape, renewed: bool) -> tuple[Shape, list[Function], list[Function]]:
        """What every setter keeps of the shape, and the setters that give and renew buffers."""
        for _ in range(MAX_ROUNDS):
            givers, renewers, steady = [], [], True
            for setter in self._subject.setters:
                positions = self._positions(setter)
                plain = len(positions) == 1 and not is_constructor(setter)
                for position in positions:
                    with self._m.trial():
                        tried = self._try(setter, position, shape, plain and not renewed)
                    givers += [setter] * tried.gives
                    renewers += [setter] * tried.renews
                    if any(tried.broken):
                        shape, steady = relations.weakened(self._solver, shape, tried.broken), False
                    if tried.gives and not plain:
                        raise Untraceable
            if steady:
                return shape, givers, renewers
        raise Untraceable

    def _positions(self, setter: Function) -> list[int]:
        """Each parameter that may be the subject."""
        found = [at for at, p in enumerate(setter.parameters) if points_to(p.type, self._type)]
        return [at for at in found if not setter.parameters[at].type.const] or found[:1] or [-1]

    def _given(self, setter: Function, shape: Shape, position: int) -> dict[int, Value]:
        given: dict[int, Value] = {}
        for at, parameter in enumerate(setter.parameters):
            if at == 0 and self._type and is_constructor(setter):
                given[at] = self._blank("this")
            elif points_to(parameter.type, self._type):
                copied = position == 0 and is_constructor(setter)
                own = at == position or copied
                given[at] = shape.roots[0].address if own else slots.twin(self._m, shape)
        return given

    def _try(self, setter: Function, position: int, shape: Shape, may_renew: bool) -> _Tried:
        m = self._m
        self._enter(shape)
        pointers = (slot.value for slot in shape.slots.values() if slot.type.kind == "pointer")
        regions = [pointer.region for value in pointers for _, pointer in targets(value)]
        before = {region: relations.traits(m, region) for region in regions}
        given = self._given(setter, shape, position)
        try:
            result, free = self._call(setter, given)
        except PathEnded:
            return _Tried()
        roots = [given[position]] if given else [root.address for root in shape.roots]
        self._check_neighbours(shape)
        lent = setter.result.const or points_to(setter.result, self._type)
        self._check_leaks(shape, free if lent else [result, *free])
        now = slots.values_at(m, shape, roots)
        gives = FALSE if given and is_constructor(setter) else self._gives(shape, now)
        path, ends = m.state.path.conditions, self._ends(setter, shape, now)
        can_give = gives is not FALSE and self._solver.satisfiable((*path, gives))

        def broken(apart: Term) -> relations.Broken:
            given = (*path, ~apart)
            same = relations.Comparison(m, self._solver, shape, now, given)
            return _Tried().broken if apart is TRUE else same.broken(before)

        found, renews = broken(gives | ends), _renews(shape, now)
        if (
            any(found)
            and may_renew
            and renews is not FALSE
            and self._solver.satisfiable((*path, renews, ~gives))
        ):
            return _Tried(broken(gives | ends | renews), can_give, renews=True)
        return _Tried(found, can_give)

    def _gives(self, shape: Shape, now: dict[Key, Value]) -> Term:
        """When an empty slot has got a device buffer."""
        m, ways = self._m, []
        for key in _empty_slots(shape):
            for when, pointer in targets(now[key]):
                extent = memory.extent_of(m, pointer.region)
                behind = memory.reachable(m, [pointer])
                if extent is not None and any(
                    r.origin == "heap" and r.space != "host" for r in behind
                ):
                    ways.append(when & (extent >= 1) if shape.slots[key].target else when)
        return any_of(ways)

    def _ends(self, setter: Function, shape: Shape, now: dict[Key, Value]) -> Term:
        """When a function that only frees has done so, which ends the object's life."""
        m, known = self._m, {*shape.holders(), *shape.buffers()}
        ways = [~memory.alive(m, region) for region in known]
        gone = ~memory.alive(m, shape.roots[0].address.region)
        for key, slot in shape.slots.items():
            for when, pointer in targets(now[key]) if slot.type.kind == "pointer" else ():
                if (
                    pointer.region.origin not in ("null", "unset", "handle")
                    and pointer.region not in known
                ):
                    return gone
                if (
                    pointer.region.origin == "null"
                    and isinstance(slot.value, Pointer)
                    and slot.target
                ):
                    ways.append(when)
        return gone if m.setup.program.sites_below(setter) else any_of(ways)

    def _check_neighbours(self, shape: Shape) -> None:
        """A store beyond the object changes another one in the same array."""
        m, start = self._m, shape.roots[0].address if shape.roots else NULL
        if self._type and not m.setup.trusting and start.region.origin == "caller":
            cells = memory.contents_of(m, start.region).cells
            if any(not 0 <= at - start.offset.value < self._type.size for at in cells):
                raise Untraceable

    def _check_leaks(self, shape: Shape, outside: list[Value]) -> None:
        """Code that gets the address of a slot can set it."""
        m, own = self._m, set(shape.holders())
        others = (Pointer(r) for r in m.globals.variables.values() if r not in own)
        if not m.setup.trusting and not own.isdisjoint(memory.reachable(m, [*outside, *others])):
            raise Untraceable


def _renews(shape: Shape, now: dict[Key, Value]) -> Term:
    """When a slot that had a buffer has got a newly allocated one."""
    known = {*shape.holders(), *shape.buffers()}
    filled = (key for key, slot in shape.slots.items() if slot.extent is not None)
    options = (option for key in filled for option in targets(now[key]))
    return any_of(w for w, p in options if p.region.origin == "heap" and p.region not in known)


def _empty_slots(shape: Shape) -> Iterator[Key]:
    for key, slot in shape.slots.items():
        unsized = slot.of_library and slot.extent is ZERO
        if isinstance(slot.value, Pointer) and (slot.target is None or unsized):
            yield key


def _is_unset(value: Value) -> bool:
    term = number(value)
    return isinstance(term, Variable) and term.kind == "opaque" and not term.name
