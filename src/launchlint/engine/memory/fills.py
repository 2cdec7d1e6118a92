"""Finds the formula of an array that the trips of a loop, or the threads of a launch, fill."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from math import gcd
from typing import NamedTuple

from launchlint.engine.memory.elements import copy_of, holds, is_exact
from launchlint.engine.memory.indexing import may_overlap, stride_of
from launchlint.engine.state import Path
from launchlint.engine.values import (
    POSITION,
    Filler,
    Formula,
    Int,
    Pointer,
    Store,
    Struct,
    joined,
    number,
    type_range,
)
from launchlint.ir.types import Type
from launchlint.solver.operators import div, ite, minimum, mod
from launchlint.solver.prover import slope
from launchlint.solver.rewriting import Substitution
from launchlint.solver.terms import (
    ONE,
    TRUE,
    ZERO,
    Term,
    Variable,
    VariableKind,
    all_of,
    conjuncts,
    const,
    in_order,
    variables_of,
)

IsOwn = Callable[[Variable], bool]  # whether each trip or thread has its own value of it


class Tiling(NamedTuple):
    """The offsets of a store are `start + stride * i`, for each `i` below `length`."""

    start: Term
    stride: int
    length: Term
    writer: Substitution  # the trip or thread that stores at `POSITION`
    given: tuple[Term, ...]  # conditions that are the same for all of them
    once: bool  # no two of them store at one offset


def formulas_of(stores: Sequence[Store], path: Path, is_own: IsOwn) -> Iterator[Formula]:
    """`stores` are all that were made to the array. `path` is what held before them."""
    by_offset: dict[Term, list[Store]] = {}
    for store in stores:
        for part in _scalars(store):
            by_offset.setdefault(part.offset, []).append(part)
    for same in by_offset.values():
        others = (each for group in by_offset.values() if group is not same for each in group)
        one = _combined(same)
        if one is None or any(_may_meet(one, other) for other in others):
            continue
        if (formula := _formula(one, path, is_own)) is not None:
            yield formula


def _scalars(store: Store) -> Iterator[Store]:
    cells = store.value.contents.cells if isinstance(store.value, Struct) else {}
    known = [(at, c) for at, c in cells.items() if not isinstance(c.value, Filler)]
    if not known:
        yield store
    position = 0
    for at, cell in sorted(known, key=lambda item: item[0]):
        assert not isinstance(cell.value, Filler)
        if at > position:
            yield store._replace(offset=store.offset + position, type=_bytes(store, at - position))
        yield store._replace(offset=store.offset + at, type=cell.type, value=cell.value)
        position = at + cell.size
    if known and position < store.type.size:
        rest = _bytes(store, store.type.size - position)
        yield store._replace(offset=store.offset + position, type=rest)


def _bytes(store: Store, size: int) -> Type:
    return store.type._replace(size=size)


def _may_meet(first: Store, second: Store) -> bool:
    period = gcd(stride_of(first.offset), stride_of(second.offset)) or POSITION.high
    return may_overlap(
        period, first.offset.value, first.type.size, second.offset.value, second.type.size
    )


def _combined(stores: list[Store]) -> Store | None:
    """Stores to one offset, in their order, as one: the arms of a branch, or a correction."""
    result = stores[0]
    if len(stores) > 1 and not all(is_exact(store.value) for store in stores):
        return None
    for store in stores[1:]:
        if store.type != result.type or store.ranges != result.ranges:
            return None
        common = tuple(c for c in result.guard if c in store.guard)
        mine, theirs = (all_of(c for c in s.guard if c not in common) for s in (result, store))
        assert isinstance(result.value, Int) and isinstance(store.value, Int)
        value = ite(theirs, number(store.value), number(result.value))
        marks = joined(result.value.marks, store.value.marks)
        guard = (*common, *conjuncts(mine | theirs if mine is not ~theirs else TRUE))
        result = result._replace(value=Int(value, marks), guard=guard)
    return result


def _formula(store: Store, path: Path, is_own: IsOwn) -> Formula | None:
    value, buffer = store.value, None
    if isinstance(value, Pointer) and value.offset is ZERO and value.region.origin == "heap":
        buffer, term = value.region, value.region.extent
    else:
        term = number(value) if is_exact(value) and store.type.kind == "int" else None
    if term is None or (isinstance(term, Variable) and _says_nothing(term, store, is_own)):
        return None
    tiling = tiling_of(store, path, is_own)
    if tiling is None or tiling.stride < store.type.size:
        return None
    term = tiling.writer(term)
    varying = (v for v in in_order(term.variables) if v is not POSITION and is_own(v))
    own = {variable: copy_of(variable, _kind_of_own(variable)) for variable in varying}
    end = tiling.start + tiling.length * tiling.stride
    term = Substitution(own)(term)
    described = tiling.start, end, tiling.stride, store.type, term
    return Formula(*described, frozenset(own.values()), {}, tiling.given, buffer)


def _says_nothing(variable: Variable, store: Store, is_own: IsOwn) -> bool:
    unknown = is_own(variable) and variable not in dict(store.ranges)
    return unknown and variable.high >= type_range(store.type)[1] and not variable.arbitrary


def _kind_of_own(variable: Variable) -> VariableKind:
    """A witness may choose data, so only what nothing else restricts stays data."""
    free = variable.kind in ("data", "input") and not variable.depends and not variable.produced
    return "data" if free and variable.axiom is TRUE else "opaque"


def tiling_of(store: Store, path: Path, is_own: IsOwn) -> Tiling | None:
    """Reads the offset as a number whose digits are the ranges, lowest first."""
    sizes = dict(store.ranges)
    inside = path.bounds.given(store.guard)
    pinned = {v: ends[0] for v in sizes if (ends := inside.range(v))[0] == ends[1]}
    offset = Substitution(pinned)(store.offset)
    chosen: dict[Term, Term] = {v: const(n) for v, n in pinned.items()}
    weights: dict[Variable, Term] = {}
    for variable in in_order(offset.variables & sizes.keys()):
        weight, size = slope(offset, variable), sizes[variable]
        if weight is None or any(map(is_own, weight.variables)):
            return None
        if weight.high < 0 and size is not None:  # it counts down
            chosen[variable], weight = size - 1 - variable, -weight
        weights[variable] = weight
    turned = Substitution(chosen)
    start = turned(store.offset) - sum((v * weight for v, weight in weights.items()), ZERO)
    stride = min((w.value for w in weights.values() if not w.parts), default=store.type.size)
    if stride <= 0 or any(map(is_own, start.variables)):
        return None
    # Where many store at one offset, it is enough that the first of them does.
    spare = [v for v in sizes if v not in weights and v not in pinned]
    mixed = (c.variables for c in store.guard if not c.variables.isdisjoint(spare))
    if any(not used.isdisjoint(weights) for used in mixed):
        return None
    first = Substitution(dict.fromkeys(spare, 0))
    guard = [first(turned(condition)) for condition in store.guard]
    guard += [size > pinned.get(v, 0) for v, size in sizes.items() if size is not None]
    digits = _Digits(path, sizes, guard, div(POSITION - start, stride))
    while weights:
        if not digits.take(weights, stride):
            return None
    given = digits.remaining(is_own)
    if given is None:
        return None
    written = Substitution(digits.values)
    writer = Substitution({v: written(turned(v)) for v in (*chosen, *digits.values)})
    once = all(holds(path, size <= 1) if (size := sizes[v]) is not None else False for v in spare)
    return Tiling(start, stride, digits.count, writer, given, once)


class _Digits:
    def __init__(self, path: Path, sizes: dict[Variable, Term | None], guard: list[Term], i: Term):
        self._path, self._sizes, self._guard, self._index = path, sizes, guard, i
        self._inside: list[Term] = []  # what holds of every digit
        self.count = ONE
        self.values: dict[Term, Term] = {}

    def take(self, weights: dict[Variable, Term], stride: int) -> bool:
        """Joins ranges into one digit, as thread and block make an index, until a guard ends it."""
        digit, count = ZERO, ONE
        members: list[tuple[Variable, Term]] = []
        while next_ones := [v for v, w in weights.items() if w is self.count * count * stride]:
            variable, size = next_ones[0], self._sizes[next_ones[0]]
            del weights[variable]
            members.append((variable, count))
            digit += variable * count
            self._inside += [] if size is None else [variable < size]
            if (limit := self._limit(digit)) is not None:
                enough = size is None or holds(self._path, limit <= count * size)
                count = limit if enough or size is None else minimum(limit, count * size)
                break
            if size is None:
                return False
            count *= size
        value = div(self._index, self.count)
        value = mod(value, count) if weights else value
        # Each is what the higher ones leave, so that their sum cancels to the digit.
        for variable, unit in reversed(members):
            self.values[variable] = div(value, unit)
            value -= self.values[variable] * unit
        self.count *= count
        return bool(members)

    def _limit(self, digit: Term) -> Term | None:
        """The tightest bound that the guard puts on the digit."""
        limits = [
            limit
            for c in self._guard
            if c.op == "ge"
            and (limit := c.args[0] + digit + 1).variables.isdisjoint(self._sizes.keys())
        ]
        if not limits:
            return None
        tightest = min(
            limits, key=lambda limit: self._path.bounds.range(limit)[1] + (not limit.parts)
        )
        self._inside.append(digit < tightest)
        return tightest

    def remaining(self, is_own: IsOwn) -> tuple[Term, ...] | None:
        """The rest of the guard; None if it may skip some element."""
        inside = self._path.then(all_of(self._inside))
        rest = tuple(dict.fromkeys(c for c in self._guard if not holds(inside, c)))
        return None if any(map(is_own, variables_of(rest))) else rest
