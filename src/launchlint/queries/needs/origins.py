"""Bounds on an index that threads only pass on, as a search for the best element does.

Such a value is carried by loops and through shared memory. Every copy of it started as some
term, so it lies between the bounds of those terms.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import reduce

from launchlint.facts.trace import Access, Guard, Launch
from launchlint.queries.examples import Finder
from launchlint.queries.needs.ceilings import Ceilings, is_fixed, least
from launchlint.solver.operators import exact_quotient, maximum
from launchlint.solver.rewriting import Substitution
from launchlint.solver.solving import flatten
from launchlint.solver.terms import (
    INPUT_KINDS,
    ZERO,
    Term,
    Variable,
    all_of,
    const,
    in_order,
    subterms,
    variables_of,
)

MAX_COPIES = 200
MAX_STARTS = 12
_INT_LIMIT = 2**31

Source = tuple[Guard, Term]


class Origins:
    def __init__(self, finder: Finder, launch: Launch):
        self._finder, self._launch = finder, launch
        self._carried: dict[Term, list[Source]] = {
            head: [((), first), (each.goes_on, end)]
            for each in launch.rounds
            for head, first, end in each.irregular
        }
        self._loads: dict[Term | None, Access] = {}
        for access in launch.accesses:
            if access.buffer.space == "shared" and not access.write:
                self._loads.setdefault(access.value, access)
        self._ranges: dict[Variable, list[Term]] = {}

    def facts(self, terms: Iterable[Term]) -> list[Term]:
        """About the passed-on values in these terms."""
        unknown = [v for v in in_order(variables_of(terms)) if v.kind in ("data", "opaque")]
        for variable in unknown:
            if variable not in self._ranges:
                self._ranges[variable] = self._range(variable)
        return [fact for variable in unknown for fact in self._ranges[variable]]

    def _range(self, variable: Variable) -> list[Term]:
        starts = self._starts(variable)
        if not starts:
            return []
        launch = self._launch
        tops = [each for start in starts if (each := self._tops(*start)) is not None]
        # Sums and products that end inside `int` are exact, whatever wrapped on the way.
        fitting = [(low, high) for low, high in tops if low is not None and high is not None]
        if not fitting or len(fitting) < len(tops):
            return []
        host = self._finder.solver.bounds(self._finder.ordinary(launch.guard))
        low, high = (host.simplify(reduce(maximum, side)) for side in zip(*fitting, strict=True))
        return [-variable <= low, variable <= high]

    def _tops(self, guard: Guard, term: Term) -> tuple[Term | None, Term | None] | None:
        """Of the term's negative, and of itself. None if no thread gets there."""
        axioms = (each.axiom for each in in_order(term.variables))
        known = [*self._launch.guard, *self._launch.running, *guard, *axioms]
        conditions = flatten(self._finder.ordinary(known))
        if self._finder.solver.bounds(conditions).contradictory:
            return None
        return self._top(conditions, -term), self._top(conditions, term)

    def _is_checked(self, guard: Guard, copy: Term) -> bool:
        """Whether it is only passed on where a test bounds it, as in `if (size < most)`."""
        tested = any(c.op == "ge" and is_fixed(c.args[0] + copy) for c in flatten(guard))
        return tested and None not in (self._tops(guard, copy) or ())

    def _top(self, conditions: list[Term], term: Term) -> Term | None:
        """None unless it fits an `int`."""
        bounds = self._finder.solver.bounds(conditions)
        top = least(Ceilings(conditions, bounds, {}).candidates(term))
        top = const(bounds.range(term)[1]) if top is None else top
        return top if top.high < _INT_LIMIT else None

    def _starts(self, variable: Variable) -> list[Source] | None:
        """The terms that are no copies themselves."""
        seen: set[Term] = set()
        waiting: list[Source] = [((), variable)]
        starts: dict[Source, None] = {}
        while waiting:
            guard, term = waiting.pop()
            if term.op == "ite":
                test, then, otherwise = term.args
                waiting += [((*guard, test), then), ((*guard, ~test), otherwise)]
            elif isinstance(term, Variable) and guard and self._is_checked(guard, term):
                starts[guard, term] = None
            elif term in seen:
                continue
            elif isinstance(term, Variable) and (sources := self._sources(term)) is not None:
                seen.add(term)
                waiting += sources
            elif term is variable or not _is_polynomial(term):
                return None
            else:
                starts[() if is_fixed(term) else guard, term] = None
            if len(seen) + len(waiting) > MAX_COPIES or len(starts) > MAX_STARTS:
                return None
        return list(starts)

    def _sources(self, variable: Variable) -> list[Source] | None:
        """What it is always equal to one of, in some thread and trip."""
        if variable.after is not None and variable.after in self._carried:
            return [((), variable.after)]
        if variable in self._carried:
            return self._carried[variable]
        read = self._loads.get(variable)
        if read is None or variable.id < read.order or variable.kind != "data":
            return None
        writes = [a for a in self._launch.accesses if a.write and a.buffer is read.buffer]
        sources = [(a.guard, a.value) for a in writes if a.value is not None]
        alike = all(a.type == read.type and not a.updates and a.atomic is None for a in writes)
        if len(sources) < len(writes) or not alike:
            return None
        return sources if any(self._sets_first(write, read) for write in writes) else None

    def _sets_first(self, write: Access, read: Access) -> bool:
        """Whether some thread has stored that element, before a barrier."""
        launch, x = self._launch, self._launch.thread_index[0]
        if write.order > read.order or (read.clock.shared - write.clock.shared).low < 1:
            return False
        if not all(map(self._is_alike_in_block, variables_of((write.offset, *write.guard)))):
            return False
        size = const(write.type.size)
        which = exact_quotient(read.offset, size) if write.offset is x * size else ZERO
        if which is None:
            return False
        places = {axis: ZERO for axis in launch.thread_index if axis.variables}
        writer = Substitution(places | ({x: which} if x.variables else {}))
        done = (writer(write.offset).equals(read.offset), which >= 0, which <= x.high)
        stored = all_of((*done, *map(writer, (*launch.running, *write.guard))))
        conditions = (*launch.guard, *launch.running, *read.guard)
        return self._finder.impossible(conditions, ~stored, quick=True)

    def _is_alike_in_block(self, variable: Variable) -> bool:
        """A thread's own index counts, since the writer's takes its place."""
        if variable.kind != "counter":
            return variable.kind in (*INPUT_KINDS, "thread", "block")
        return all(
            other is variable or other.kind in (*INPUT_KINDS, "block")
            for each in self._launch.rounds
            if each.trip is variable
            for other in variables_of(each.goes_on)
        )


def _is_polynomial(term: Term) -> bool:
    parts = subterms([term], lambda part: not is_fixed(part))
    return all(is_fixed(part) or part.op in ("sum", "product", "var") for part in parts)


def passed_on(launch: Launch) -> Iterator[Term]:
    """The values that may have origins."""
    yield from (head for each in launch.rounds for head, _, _ in each.irregular)
    loads = (a for a in launch.accesses if a.buffer.space == "shared" and not a.write)
    yield from (access.value for access in loads if access.value is not None)
