"""A second thread, made by renaming the variables of the one that was executed."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from launchlint.engine.values import Base
from launchlint.facts.ordering import START, Round
from launchlint.facts.trace import Access, Guard, Launch
from launchlint.solver.operators import div
from launchlint.solver.rewriting import Substitution
from launchlint.solver.solving import flatten
from launchlint.solver.terms import (
    INPUT_KINDS,
    OPAQUE_KINDS,
    Term,
    Variable,
    all_of,
    any_of,
    in_order,
    variables_of,
)

Variables = frozenset[Variable]
WARP = 32


class Source(NamedTuple):
    """Two threads that agree on all `keys` get the same `values`."""

    keys: tuple[Term, ...]
    values: Variables
    load: Access | None = None


class Threads:
    """`kept` variables are those in which the two threads are known to agree."""

    def __init__(self, launch: Launch):
        self.launch = launch
        self.blocks = variables_of(launch.block_index)
        self.ids = self.blocks | variables_of(launch.thread_index)
        self.born = min(variable.id for variable in self.ids)
        x, y, z = launch.thread_index
        self.rank = (z * launch.block[1] + y) * launch.block[0] + x
        self.accesses = [a for a in launch.accesses if a.buffer.space != "private" and a.size.high]
        self.written = {access.buffer for access in self.accesses if access.write}
        self._twins: dict[Variable, Variable] = {}
        self._renamings: dict[Variables, Substitution] = {}
        self._agreed: dict[Variables, Variables] = {}

    def _terms(self) -> Iterator[Term]:
        yield from self.launch.running
        for access in self.accesses:
            if access.buffer in self.written:
                yield from (access.offset, access.size, *access.guard, *access.clock)
                if access.write:
                    yield from access.sources
        for barrier in self.launch.barriers:
            yield from (*barrier.guard, *barrier.clock)
            yield from (term for term in (barrier.source, barrier.mask) if term is not None)
        for each in self.launch.rounds:
            if each.step != START:
                yield from (each.trip, *each.goes_on, *each.passed, *each.step, *each.total)
                yield from [each.final] if each.final is not None else []

    @cached_property
    def own(self) -> Variables:
        """The variables that matter here, and of which each thread has its own."""
        found: set[Variable] = set()
        waiting = set(variables_of(self._terms())) | self.ids
        while waiting:
            variable = waiting.pop()
            if variable not in found and self._is_own(variable):
                found.add(variable)
                waiting |= variables_of((variable.axiom, variable.replay))
                waiting |= variables_of(self._made_from.get(variable, ()))
        self._twins = {v: Variable(v.name, v.kind, v.low, v.high) for v in in_order(found)}
        return frozenset(found)

    def _is_own(self, variable: Variable) -> bool:
        """Host values are sometimes made when a thread first reads them."""
        if variable.id < self.born or variable.kind in INPUT_KINDS:
            return False
        if isinstance(variable, Base):
            return variable.region.id > self.born and variable.region.space != "shared"
        alone = variable.axiom.variables <= {variable} and not variable.depends
        return not (variable.fixed and variable.kind == "opaque" and alone)

    @cached_property
    def _made_from(self) -> dict[Variable, tuple[Term, ...]]:
        made = {value: source.keys for value, source in self.source_of.items()}
        for each in self.launch.rounds:
            made.update((head, (each.trip, first, end)) for head, first, end in each.irregular)
        for access in self.accesses:
            if access.atomic and isinstance(access.atomic.result, Variable):
                step = [access.atomic.operand] if access.atomic.operand is not None else []
                made[access.atomic.result] = (access.offset, *access.guard, *access.clock, *step)
        return made

    @cached_property
    def source_of(self) -> dict[Variable, Source]:
        """Where memory changes, equal loads need equal phases. Those are free of races so far."""
        sources = []
        for load in self.accesses:
            if load.write or load.value is None or load.atomic or self.is_unfollowed(load):
                continue
            changes = load.buffer in self.written or load.buffer.space == "shared"
            keys = (load.offset, *(self._phase_keys(load.order) if changes else ()))
            # What does not change may have been loaded before, in an earlier run of the kernel too.
            since = load.order if changes else self.born
            unknown = (v for v in load.value.variables if v.kind in OPAQUE_KINDS and v.id > since)
            made = frozenset(unknown) - load.offset.variables
            sources.append(Source(keys, made, load))
        for barrier in self.launch.barriers:
            if isinstance(barrier.result, Variable) and barrier.scope in ("warp", "block"):
                warp = [div(self.rank, self.launch.warp)] if barrier.scope == "warp" else []
                trips = [each.trip for each in self.rounds_around(barrier.order)]
                keys = (*self.launch.block_index, *trips, *warp)
                sources.append(Source(keys, barrier.result.variables))
        return {value: source for source in reversed(sources) for value in in_order(source.values)}

    def _phase_keys(self, order: int) -> Iterator[Term]:
        yield from self.launch.block_index
        yield from (each.trip for each in self.rounds_around(order) if each.step != START)

    def is_unfollowed(self, access: Access) -> bool:
        """Whether its pointer was loaded by the thread, and so may be another in each."""
        unknown = access.buffer.origin in ("opaque", "caller", "summary", "heap")
        return unknown and getattr(access.buffer, "id", 0) > self.born

    def rounds_around(self, order: int) -> list[Round]:
        return [each for each in self.launch.rounds if each.first < order < each.last]

    def agreed(self, kept: Variables) -> Variables:
        """With all that is loaded or computed from these alone."""
        if kept not in self._agreed:
            found = self._with_loads(kept)
            for each in sorted(self.launch.rounds, key=lambda each: each.first):
                if each.trip in found and (heads := self._steady(each, found)):
                    found = self._with_loads(found | heads)
            self._agreed[kept] = self._agreed[found] = found
        return self._agreed[kept]

    @cached_property
    def _sources(self) -> list[tuple[Variables, Variable]]:
        wanted = (v for v in in_order(self.own) if v in self.source_of)
        return [(variables_of(self.source_of[v].keys) & self.own, v) for v in wanted]

    def _with_loads(self, kept: Variables) -> Variables:
        found = set(kept)
        for keys, value in self._sources:
            if keys <= found:
                found.add(value)
        return frozenset(found)

    def _steady(self, each: Round, kept: Variables) -> Variables:
        """The loop's irregular values that start alike, and that each trip keeps alike."""
        before = frozenset(variable for variable in kept if variable.id <= each.trip.id)
        heads = {h: variables_of(rest) & self.own for h, *rest in each.irregular if h in self.own}
        while heads:
            alike = self._with_loads(before.union(heads))
            left = {head: needs for head, needs in heads.items() if needs <= alike}
            if len(left) == len(heads):
                break
            heads = left
        return frozenset(heads)

    def other(self, kept: Variables) -> Substitution:
        """Gives a term as the second thread has it. Its variables come without their axioms."""
        if kept not in self._renamings:
            moved = self.own - kept
            self._renamings[kept] = Substitution({v: self._twins[v] for v in moved})
        return self._renamings[kept]

    def twin(self, variable: Variable) -> Variable:
        return self._twins[variable]

    def twins_among(self, variables: Iterable[Variable]) -> dict[Variable, Variable]:
        """The second thread's variables, each with the first thread's."""
        return {v: self._originals[v] for v in in_order(variables) if v in self._originals}

    @cached_property
    def _originals(self) -> dict[Variable, Variable]:
        return {self._twins[variable]: variable for variable in self.own}

    def facts(self, guard: Guard, *terms: Term) -> list[Term]:
        """What holds for one thread that meets the guard and computes the terms."""
        axioms = (variable.axiom for variable in in_order(variables_of(terms)))
        return flatten((*guard, *axioms))

    def equal_loads(self, kept: Variables, terms: Iterable[Term]) -> list[Term]:
        """That the loads which both threads have in the terms agree wherever their keys do."""
        other, used = self.other(kept), variables_of(terms)
        found: list[Term] = []
        for value in in_order((used & self.own) - kept):
            if value in self.source_of and self._twins[value] in used:
                keys = all_of(key.equals(other(key)) for key in self.source_of[value].keys)
                found.append(~keys | value.equals(self._twins[value]))
        return found

    def differ(self, kept: Variables, among: Variables) -> Term:
        return any_of(~v.equals(self._twins[v]) for v in in_order((among & self.own) - kept))

    def together(self, kept: Variables, width: int) -> Term:
        """Whether two threads of one block lie in the same run of so many."""
        run = div(self.rank, width)
        return run.equals(self.other(kept)(run))
