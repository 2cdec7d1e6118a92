"""Conditions on a launch's caller under which each fault that it was asked about cannot happen."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from launchlint.facts.trace import Access, Allocation, Guard, Launch, Wrap
from launchlint.queries import layouts
from launchlint.queries.examples import Finder, type_limits
from launchlint.queries.needs.ceilings import Ceilings, is_fixed, least
from launchlint.queries.needs.multiples import multiples_for
from launchlint.queries.needs.origins import Origins
from launchlint.solver.intervals import Bounds
from launchlint.solver.operators import ceil_div, exact_quotient, maximum, minimum
from launchlint.solver.solving import flatten
from launchlint.solver.terms import (
    FALSE,
    TRUE,
    ZERO,
    Term,
    Variable,
    all_of,
    const,
    in_order,
    subterms,
    variables_of,
)

_LOWEST_DATA = (-1, 0, 1)  # tables of indices write "none" as -1, and some count from 1
_INT_MAX = 2**31 - 1


class Clause(NamedTuple):
    """`need <= have`, or for "holds" just `need`, unless the kind says it all."""

    kind: Literal["size", "at-most", "holds", "values", "contiguous", "on-device", "aligned"]
    buffer: Allocation | None = None
    need: Term = ZERO  # of a size, in units; of values, the lowest
    have: Term | None = None  # None for the size of a buffer that is not seen
    unit: int = 1
    when: Term = TRUE

    @property
    def condition(self) -> Term:
        if self.kind == "holds":
            return ~self.when | self.need
        return TRUE if self.have is None else ~self.when | (self.need <= self.have)


class Contract:
    """Each method adds the clauses that rule out one obstacle, and tells whether it found any."""

    def __init__(self, finder: Finder, launch: Launch, ways: Sequence[Launch] = ()):
        self._finder, self._launch = finder, launch
        self._retyped = _retyped(launch, ways)
        self.clauses: dict[Clause, None] = {}
        self.largest: dict[Allocation, Variable] = {}  # the greatest value in each table of indices
        fixed = filter(is_fixed, launch.running)
        self._host = finder.ordinary([*launch.guard, *fixed])
        other = {a.buffer for a in launch.accesses if a.write or not _is_whole_integer(a)}
        self._tables = {access.buffer for access in launch.accesses} - other
        self._once: dict[Term, set[Term]] = {}  # "it is the first trip", under these conditions
        self._origins = Origins(finder, launch)
        self._add_single_trips()

    def _add_single_trips(self) -> None:
        """That each loop over the grid whose later trips are irregular has only one.

        A pointer that is advanced inside such a loop is right in the first trip alone.
        """
        launch, tried = self._launch, set()
        for access in launch.accesses:
            tests = (t.args[0] for t in subterms([access.offset]) if t.op == "ite")
            tested = variables_of(test for test in tests if len(test.variables) == 1)
            for trip in in_order(v for v in tested if v.kind == "counter"):
                strides = any(trip in c.variables and c.mentions("block") for c in access.guard)
                if strides and access.offset.mentions("opaque") and trip not in tried:
                    tried.add(trip)
                    guard = _tests(launch, trip)
                    conditions = flatten([*launch.guard, *launch.running, *guard])
                    if (clauses := self._against(conditions, trip >= 1, True)) is not None:
                        self._once[trip <= 0] = set(guard)
                        self._add(clauses, ())

    def keeps_inside(self, access: Access, may_restrict: bool) -> bool:
        """Unless it `may_restrict`, sizes that are not the caller's have to suffice as they are."""
        end, buffer = access.offset + access.size, access.buffer
        readings = list(self._readings((*access.guard, access.size >= 1), end))
        # A table that holds no negative index is more natural than sizes that make up for one.
        for restrict in (False, True) if may_restrict or _is_given(buffer) else (False,):
            for conditions, assumed in readings:
                below = self._against(conditions, access.offset < 0, restrict)
                above = None if below is None else self._room(access, conditions, may_restrict)
                if below is not None and above is not None:
                    self._add([*assumed, *below, *above], access.guard)
                    return True
        return False

    def lays_out(self, access: Access) -> bool:
        """For a tensor that is taken to be dense and on the device."""
        guard, buffer = (*self._launch.guard, *self._launch.running, *access.guard), access.buffer
        wanted = {
            Clause("contiguous", buffer): layouts.past_one_element(access),
            Clause("on-device", buffer): ~buffer.on_device,
        }
        for clause, fault in wanted.items():
            if clause not in self.clauses and not self._finder.impossible(guard, fault, quick=True):
                if buffer.tensor is None:
                    return False
                self.clauses[clause] = None
        return True

    def aligns(self, access: Access) -> bool:
        """Strides in bytes have to be multiples of what the access needs."""
        need = access.alignment
        if need is None:
            return True
        if need.granted % need.bytes:
            if access.buffer.origin not in ("symbol", "variable"):
                return False
            self.clauses[Clause("aligned", access.buffer, const(need.bytes))] = None
        conditions, _ = next(self._readings(access.guard, need.offset))
        if not need.base.variables.isdisjoint(variables_of((need.offset, *conditions))):
            return False
        offset = self._finder.solver.bounds(conditions).simplify(need.offset)
        known = [*conditions, *(clause.condition for clause in self.clauses)]
        wanted = multiples_for(known, offset, need.bytes)
        self._add([Clause("holds", need=each) for each in wanted or ()], access.guard)
        return wanted is not None

    def prevents(self, guard: Guard) -> bool:
        """No thread meets all of these conditions."""
        if not guard:
            return False
        for conditions, assumed in self._readings(guard[:-1], guard[-1]):
            if (clauses := self._against(conditions, guard[-1], True)) is not None:
                self._add([*assumed, *clauses], guard[:-1])
                return True
        return False

    def fits(self, wrap: Wrap) -> bool:
        low, high = type_limits(wrap)
        below = wrap.value < low if wrap.type.signed else FALSE
        return self.prevents((*wrap.guard, (wrap.value > high) | below))

    def is_possible(self) -> bool:
        """A contract that only degenerate sizes can keep would hide a fault."""
        conditions = [clause.condition for clause in self.clauses]
        bounds, solver = self._finder.solver.bounds(self._host), self._finder.solver
        sizes = (v >= 2 for v in in_order(variables_of(conditions)) if v.is_size)
        wishes = [wish for wish in sizes if bounds.decide(wish) is None]
        return solver.satisfiable([*self._host, *conditions, *wishes])

    def pruned(self) -> list[Clause]:
        """Without the clauses that others imply."""
        bounds = self._finder.solver.bounds(self._host)

        def implies(other: Clause, clause: Clause) -> bool:
            if other.when not in (TRUE, clause.when) or other.kind != clause.kind:
                return False
            if (other.buffer, other.have, other.unit) != (clause.buffer, clause.have, clause.unit):
                return False
            if clause.kind == "holds":
                return other.need is clause.need
            if bounds.range(other.need - clause.need)[0] >= 0:
                return True
            return self._finder.impossible(self._host, clause.need > other.need, quick=True)

        kept: list[Clause] = []
        for clause in self.clauses:
            if not any(implies(other, clause) for other in kept):
                kept = [*(other for other in kept if not implies(clause, other)), clause]
        return kept

    def _add(self, clauses: Sequence[Clause], guard: Guard) -> None:
        """A mode or an optional buffer that decides whether the code runs is part of the clause."""
        switches = [c for c in guard if is_fixed(c) and c not in self._host and _is_switch(c)]
        for clause in clauses:
            own = variables_of((clause.need, ZERO if clause.have is None else clause.have))
            chosen = self._retyped.get(clause.buffer, ()) if clause.have is None else ()
            when = all_of(c for c in (*switches, *chosen) if own.isdisjoint(c.variables))
            self.clauses[clause if clause.kind == "values" else clause._replace(when=when)] = None

    def _readings(self, guard: Guard, term: Term) -> Iterator[tuple[list[Term], list[Clause]]]:
        """What holds in a thread, with more and more asked of the indices that it loads."""
        launch = self._launch
        known = [*launch.guard, *launch.running, *guard, *self._origins.facts([term])]
        once = [first for first, tests in self._once.items() if tests.issubset(guard)]
        known += (variable.axiom for variable in in_order(term.variables))
        conditions = [*once, *flatten(self._finder.ordinary(known, term))]
        yield conditions, []
        loaded = self._loaded(variables_of([term, *guard]))
        direct = {v: table for v, table in loaded.items() if v in term.variables}
        narrowed = {t.args[0] for t in subterms([term, *guard]) if t.op == "wrap"}
        for lowest in _LOWEST_DATA if loaded else ():
            for chosen in [direct, loaded] if 0 < len(direct) < len(loaded) else [loaded]:
                assumed = [Clause("values", table, const(lowest)) for table in chosen.values()]
                small = [v for v in chosen if v in narrowed and v.high > _INT_MAX]
                assumed += [Clause("at-most", None, self._top(v), const(_INT_MAX)) for v in small]
                # First, so that a test for the lowest value is seen to rule it out.
                ranges = [*(v >= lowest for v in chosen), *(v <= _INT_MAX for v in small)]
                yield [*ranges, *conditions], assumed

    def _top(self, data: Variable) -> Variable:
        """Where all values in its table are negative, zero stands in for the greatest."""
        table = data.found_in
        assert isinstance(table, Allocation)
        if table not in self.largest:
            self.largest[table] = Variable(f"max({table.name})", "caller", 0, data.high)
        return self.largest[table]

    def _loaded(self, variables: frozenset[Variable]) -> dict[Variable, Allocation]:
        found = ((v, v.found_in) for v in in_order(variables))
        return {v: t for v, t in found if isinstance(t, Allocation) and t in self._tables}

    def _tops(self, conditions: list[Term], term: Term) -> list[Term]:
        largest = {v: self._top(v) for v in self._loaded(variables_of([term, *conditions]))}
        return Ceilings(conditions, self._finder.solver.bounds(conditions), largest).candidates(
            term
        )

    def _is_met(self, conditions: list[Term], claim: Term) -> bool:
        return self._finder.impossible([*filter(is_fixed, conditions)], ~claim, quick=True)

    def _against(self, conditions: list[Term], fault: Term, restrict: bool) -> list[Clause] | None:
        if self._finder.impossible(conditions, fault, quick=True):
            return []
        if is_fixed(fault):
            return [Clause("holds", need=~fault)] if restrict and _is_callers(fault) else None
        if fault.op in ("or", "and"):
            parts = [self._against(conditions, part, restrict) for part in fault.args]
            found = [part for part in parts if part is not None]
            if fault.op == "and":
                return min(found, key=len, default=None)
            return [c for part in found for c in part] if len(found) == len(parts) else None
        if fault.op != "ge":
            return None
        limit = -1 - fault.args[0].value
        tops = self._tops(conditions, fault.args[0] - fault.args[0].value)
        if any(self._is_met(conditions, top <= limit) for top in tops):
            return []
        top = least(tops)
        if top is None or not restrict or not _is_callers(top):
            return None
        if Bounds().given(v >= 1 for v in top.variables).decide(top <= limit) is False:
            return None
        if top.op == "div" and self._finder.solver.bounds(conditions).range(top.args[1])[0] >= 1:
            return [Clause("at-most", None, top.args[0] + 1, top.args[1] * (limit + 1))]
        return [Clause("at-most", None, top, const(limit))]

    def _room(self, access: Access, conditions: list[Term], restrict: bool) -> list[Clause] | None:
        buffer, end = access.buffer, access.offset + access.size
        extent = access.extent if access.extent is not None else access.at_least
        if extent is not None:
            extent = self._finder.solver.bounds(conditions).simplify(extent)
            known = [*conditions, *(clause.condition for clause in self.clauses)]
            if self._finder.impossible(known, end > extent, quick=True):
                return []
        tops = self._tops(conditions, end)
        if extent is not None and any(self._is_met(conditions, top <= extent) for top in tops):
            return []
        top, unit = least(tops), _unit(access)
        unit = (access.type.size or unit) if buffer in self._retyped else unit
        if top is None:
            return None
        need = _in_units(top, unit)
        if access.extent is None or extent is None:
            return [Clause("size", buffer, need, None, unit)] if _is_given(buffer) else None
        have = exact_quotient(extent, const(unit))
        if have is None:
            need, have, unit = top, extent, 1
        loaded = not top.variables.isdisjoint(self.largest.values())
        if not (is_fixed(have) and _is_callers(need - have)):
            return None
        if (
            have.parts
            and not _is_given(buffer)
            and all(v.is_member for v in (need - have).variables)
        ):
            return None  # the object disagrees with itself
        # One size, or the lesser of two, against a fixed array.
        plain = not have.parts and (len(need.variables) == 1 or need.op == "min")
        allowed = restrict or loaded or plain or _is_given(buffer.axis_of or buffer)
        return [Clause("size", buffer, need, have, unit)] if allowed else None


def _retyped(launch: Launch, ways: Sequence[Launch]) -> dict[Allocation | None, list[Term]]:
    """The raw buffers that other ways use with other types, and the modes that choose this one."""

    def sizes(way: Launch) -> dict[Allocation, int]:
        return {a.buffer: a.type.size for a in way.accesses if a.extent is None}

    own, found = sizes(launch), dict[Allocation | None, list[Term]]()
    for other in ways if own else ():
        for buffer, size in sizes(other).items():
            if own.get(buffer, size) != size:
                modes = (c for c in launch.guard if c not in other.guard)
                found.setdefault(buffer, []).extend(
                    c for c in modes if is_fixed(c) and _is_switch(c)
                )
    return found


def _in_units(size: Term, unit: int) -> Term:
    if size.op in ("min", "max"):
        return (minimum if size.op == "min" else maximum)(*(_in_units(a, unit) for a in size.args))
    whole = exact_quotient(size, const(unit))
    return ceil_div(size, const(unit)) if whole is None else whole


def _tests(launch: Launch, trip: Variable) -> list[Term]:
    """The conditions that all accesses which depend on a loop's trip stand under."""
    first, *rest = (a.guard for a in launch.accesses if trip in _used_by(a))
    return [condition for condition in first if all(condition in guard for guard in rest)]


def _used_by(access: Access) -> frozenset[Variable]:
    return variables_of((access.offset, *access.guard))


def _is_whole_integer(access: Access) -> bool:
    return access.type.kind == "int" and access.type.size == _unit(access)


def _unit(access: Access) -> int:
    tensor = access.buffer.tensor
    if tensor is not None and access.extent is not None and tensor.elements.parts:
        item = exact_quotient(access.extent, tensor.elements)
        if item is not None and item.constant:
            return item.value
    return (access.buffer.element or access.type).size or 1


def _is_given(buffer: Allocation) -> bool:
    return buffer.origin in ("caller", "opaque")


def _is_callers(term: Term) -> bool:
    return term.mentions("caller")


def _is_switch(condition: Term) -> bool:
    flags = condition.op in ("eq", "not") or all(v.high <= 1 for v in condition.variables)
    return flags and all(v.name and not v.is_size for v in condition.variables)
