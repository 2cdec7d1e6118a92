"""Which integers the program itself stored in an array, so that no witness invents others.

This never supports a proof: stores are remembered without regard to the path that made them.
"""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

from launchlint.engine.machine import Machine
from launchlint.engine.memory.contents import overwritten, value_at
from launchlint.engine.memory.indexing import stride_of
from launchlint.engine.values import Base, Int, Pointer, Region, Struct, Value, depends_on, number
from launchlint.ir.types import Type
from launchlint.solver.operators import div
from launchlint.solver.prover import slope
from launchlint.solver.rewriting import Substitution
from launchlint.solver.terms import (
    FALSE,
    OPAQUE_KINDS,
    TRUE,
    ZERO,
    Term,
    Variable,
    all_of,
    in_order,
    variables_of,
)

MAX_STORES = 12  # in one array; beyond these its integers may be anything


class Store(NamedTuple):
    offset: Term
    type: Type
    value: Term
    guard: Term
    own: frozenset[Variable]  # they range over all the trips and threads that store


class Provenance(NamedTuple):
    zeroed: bool = False
    stores: tuple[Store, ...] = ()
    free: bool = False  # the array holds data that came from elsewhere


ZEROED, FREE = Provenance(zeroed=True), Provenance(free=True)


def of(region: Region) -> Provenance:
    if isinstance(region.provenance, Provenance):
        return region.provenance
    starts_empty = region.origin in ("heap", "variable") or region.space == "shared"
    return Provenance() if starts_empty else FREE


def note_store(m: Machine, pointer: Pointer, type: Type, value: Value) -> None:
    region = pointer.region
    if isinstance(value, Struct):
        for at, cell in value.contents.cells.items():
            if isinstance(cell.value, Int):
                note_store(m, Pointer(region, pointer.offset + at), cell.type, cell.value)
        return
    known = of(region)
    if not isinstance(value, Int) or known.free:
        return
    # A loop is executed again while its form is sought, and its last pass is the true one.
    earlier = [each for each in known.stores if not _is_repeated(each, pointer.offset, value)]
    if len(earlier) >= MAX_STORES:
        region.provenance = FREE
        return
    ranging = ("counter", "thread") if region.space == "shared" else ("counter", "thread", "block")
    tested = m.state.path.conditions
    used = variables_of((pointer.offset, value.term, *(m.guard if m.thread else ())))
    own = frozenset(variable for variable in used if variable.kind in ranging)
    guard = all_of(condition for condition in tested if not own.isdisjoint(condition.variables))
    store = Store(pointer.offset, type, number(value), guard, own)
    region.provenance = known._replace(stores=(*earlier, store))


def _is_repeated(store: Store, offset: Term, value: Int) -> bool:
    same_place = store.offset.value == offset.value and stride_of(store.offset) == stride_of(offset)
    another_pass = bool(offset.parts) and store.own.isdisjoint(offset.variables)
    return same_place and (not offset.parts or (another_pass and store.value.low == value.term.low))


def loaded(pointer: Pointer, type: Type, value: Value) -> Value:
    """A value that a thread has loaded, with the stores that it may come from."""
    known = of(pointer.region)
    if known.free or not (known.stores or known.zeroed):
        return value
    if isinstance(value, Struct):
        contents = value.contents
        for store in known.stores:
            at = (store.offset.value - pointer.offset.value) % max(type.size, 1)
            if at + store.type.size <= type.size and at not in contents.cells:
                member = value_at(contents, at, store.type)[0]
                member = loaded(Pointer(pointer.region, pointer.offset + at), store.type, member)
                if isinstance(member, Int):
                    contents = overwritten(contents, at, store.type.size, member, store.type)
        return Struct(contents)
    term = value.term if isinstance(value, Int) else None
    if isinstance(term, Variable) and term.kind == "data" and term.produced is None:
        term.produced = partial(_produces, known, pointer.offset, type, term)
    return value


def _produces(known: Provenance, offset: Term, type: Type, loaded: Variable) -> Term:
    """The condition under which the program can have left this value there."""
    if any(store.type.size != type.size and _may_meet(store, offset) for store in known.stores):
        return TRUE
    stores = [store for store in known.stores if _may_meet(store, offset)]
    result = loaded.equals(0) if known.zeroed else FALSE if stores else TRUE
    for store in stores:
        result = _hit(store, offset, loaded) | (_missed(store, offset) & result)
    return result


def _may_meet(store: Store, offset: Term) -> bool:
    apart = store.offset - offset
    return apart.value % stride_of(apart) == 0 if apart.parts else apart is ZERO


def _hit(store: Store, offset: Term, loaded: Variable) -> Term:
    opaque = (v for v in variables_of((store.value, store.guard)) if v.kind in OPAQUE_KINDS)
    renamed = in_order(store.own.union(opaque))
    some = Substitution({v: Variable("", "data", v.low, v.high) for v in renamed})
    return some(store.guard) & some(store.offset).equals(offset) & loaded.equals(some(store.value))


def _missed(store: Store, offset: Term) -> Term:
    """Where it is not known which elements a store skips, it counts as skipping none."""
    if store.guard.mentions(*OPAQUE_KINDS):
        return TRUE
    ranging = in_order(store.own & store.offset.variables)
    if not ranging:
        return ~store.offset.equals(offset)
    step = slope(store.offset, ranging[0]) if len(store.own) == 1 else None
    if step is None or not step.constant:
        return FALSE
    trip = div(offset - (store.offset - step * ranging[0]), step)
    at = Substitution({ranging[0]: trip})
    return ~((trip >= 0) & at(store.guard) & at(store.offset).equals(offset))


def cut_from(value: Value, type: Type) -> Region | None:
    """The region whose whole address was converted to this number, which cannot hold it."""
    sources = depends_on(value)
    base = next(iter(sources)) if len(sources) == 1 else None
    if not isinstance(base, Base) or type.kind not in ("int", "float") or type.size != 4:
        return None
    if not isinstance(value, Int):
        return base.region
    whole = value.term.op == "wrap" and value.term.args[0] is base.region.base
    return base.region if whole else None
