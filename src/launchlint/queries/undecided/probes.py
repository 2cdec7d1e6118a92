"""Where the solver gives up, looks for the fault at a few concrete sizes.

With its sizes given, a question has no products. A witness that replays is a proof of the fault.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from launchlint.facts.findings import Reason
from launchlint.facts.trace import Access, Guard, Launch
from launchlint.ir.source import Span
from launchlint.queries.bounds import check_bounds, outside
from launchlint.queries.examples import Example, Finder, Outcome, selectors
from launchlint.queries.severity import Evidence
from launchlint.solver.rewriting import Substitution, Values
from launchlint.solver.solving import flatten, relevant
from launchlint.solver.terms import (
    INPUT_KINDS,
    OPAQUE_KINDS,
    Term,
    in_order,
    subterms,
    variables_of,
    work,
)

# Sizes are as alike as the program admits, so that none disagree. The more there are, the smaller.
SIZES = ((1000, 1024),) * 3 + ((100, 128), (20, 32))
DIVISOR = 32
MAX_UNSAMPLED = 3  # ways to one site for which no run of the host was found
MAX_UNCONFIRMED = 4  # samples in which one place seemed to fail, yet gave no witness
IMAGINED_BLOCK = (128, 1, 1)
DEVICE_VALUE = 100
T = TypeVar("T")


class Probes:
    """They have a solver of their own, so that no earlier question has used up their budget."""

    def __init__(self, main: Finder):
        self._main = main
        self._finder = Finder(main.solver.spare(), list(main.defaults.items()))
        self._idle_since = work()
        self._choices: dict[int, list[Guard]] = {}
        # One run of the host for each choice. A question about it alone is small.
        self._runs: dict[tuple[int, Guard], tuple[Values, Substitution]] = {}
        self._unconfirmed: Counter[Span] = Counter()
        self._unsampled: Counter[Span] = Counter()

    def fault(self, launch: Launch, access: Access) -> Example | None:
        def search(finder: Finder, sized: Launch) -> Example | None:
            assert access.extent is not None
            if self._unconfirmed[access.span] >= MAX_UNCONFIRMED:
                return None
            values, fix = self._runs[sized.order, sized.guard]
            conditions = tuple(map(fix, (*sized.guard, *sized.running, *access.guard)))
            if finder.impossible(conditions, fix(outside(access, access.extent))):
                return None
            outcome = check_bounds(finder, sized, access)
            if isinstance(outcome, Reason) and _needs_no_host(sized, access):
                outcome = _in_one_run(finder, sized, access, values)
            self._unconfirmed[access.span] += not isinstance(outcome, Example)
            return outcome if isinstance(outcome, Example) else None

        found = self.first(launch, search)
        if found is not None and found.inputs:
            found.evidence = found.evidence - {Evidence.ALWAYS} | {Evidence.ORDINARY_INPUT}
        return found

    def first(self, launch: Launch, ask: Callable[[Finder, Launch], T | None]) -> T | None:
        with self._own_budget():
            choices = () if self._finder.solver.exhausted else self._sizes(launch)
            sized = (launch._replace(guard=(*launch.guard, *sizes)) for sizes in choices)
            return next(filter(None, (ask(self._finder, each) for each in sized)), None)

    def apart(self, ask: Callable[[Finder], T | None]) -> T | None:
        """A question that brings its own concrete sizes."""
        with self._own_budget():
            return None if self._finder.solver.exhausted else ask(self._finder)

    @contextmanager
    def _own_budget(self) -> Iterator[None]:
        start = work()
        self._finder.solver.excuse(start - self._idle_since)
        yield
        self._idle_since = work()
        self._main.solver.excuse(self._idle_since - start)

    def _sizes(self, launch: Launch) -> list[Guard]:
        if launch.order not in self._choices:
            hopeless = self._unsampled[launch.site] >= MAX_UNSAMPLED
            self._choices[launch.order] = [] if hopeless else list(self._choose(launch))
            self._unsampled[launch.site] += not self._choices[launch.order]
        return self._choices[launch.order]

    def _choose(self, launch: Launch) -> Iterator[Guard]:
        terms = [*launch.grid, *launch.block]
        terms += [t for a in launch.accesses for t in (a.offset, a.extent) if t is not None]
        sized = (size >= 1 for size in (*launch.grid, *launch.block))
        host = relevant(flatten([*launch.guard, *sized]), variables_of(terms))
        choosing = selectors([*host, *terms]) | self._finder.defaults.keys()
        inputs = [v for v in in_order(variables_of(terms) - choosing) if v.kind in INPUT_KINDS]
        divisors = variables_of(t.args[1] for t in subterms(launch.grid) if t.op == "div")
        held: list[Term] = []
        if launch.imagined:
            inputs = [v for v in inputs if v not in variables_of((*launch.grid, *launch.block))]
            held += (
                v.equals(n) for v, n in zip(launch.block, IMAGINED_BLOCK, strict=True) if v.parts
            )
        for v in inputs:
            if v.kind == "device" or v in divisors:
                wish = v.equals(min(DEVICE_VALUE if v.kind == "device" else DIVISOR, v.high))
                held += [wish] * self._can_hold([*host, *held, wish])
        sizes = [v for v in inputs if v.kind != "device" and v not in divisors]
        usual = SIZES[min(len(sizes), len(SIZES) - 1 - launch.imagined)] if sizes else ()
        most = {v: self._finder.solver.bounds(host).range(v)[1] for v in sizes}
        pinned = ((*held, *(v.equals(min(size, most[v])) for v in sizes)) for size in usual)
        options = dict.fromkeys(pinned) or [tuple(held)]
        plain = [v.equals(n) for v, n in self._finder.defaults.items()]
        moving = {v for v in variables_of(terms) if v.kind in ("counter", "data")}
        for option in options:
            for pins in dict.fromkeys(((*option, *plain), option)):
                if isinstance(values := self._finder.solver.solve([*host, *pins]), dict):
                    fixed = {v: n for v, n in values.items() if v not in moving}
                    self._runs[launch.order, (*launch.guard, *pins)] = fixed, Substitution(fixed)
                    yield pins
                    break

    def _can_hold(self, conditions: list[Term]) -> bool:
        return isinstance(self._finder.solver.solve(conditions), dict)


def _needs_no_host(launch: Launch, access: Access) -> bool:
    """Whether it goes the same way in the first block of any launch."""
    assert access.extent is not None
    used = variables_of((access.offset, access.extent, *access.guard, *launch.block))
    return all(v.kind == "thread" or (v.kind == "counter" and v.id > launch.order) for v in used)


def _in_one_run(finder: Finder, launch: Launch, access: Access, values: Values) -> Outcome:
    """What the host did that was not followed then only has to let the launch happen."""
    held = tuple(variable.equals(values[variable]) for variable in in_order(values))
    granted = frozenset(variable for variable in values if variable.kind in OPAQUE_KINDS)
    outcome = check_bounds(finder, launch._replace(guard=held), access, granted=granted)
    if isinstance(outcome, Example):
        outcome.inputs = ()
        outcome.resting_on(Evidence.UNFOLLOWED_CONDITION)
    return outcome
