"""The parts of a machine beside its state and frame. Each says what a roll-back restores."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, TypeVar, cast

from launchlint.engine.values import Contents, Region
from launchlint.facts.findings import Reason
from launchlint.facts.ordering import Barrier, Round
from launchlint.facts.trace import (
    Access,
    Caveat,
    Collective,
    Fact,
    Guard,
    Launch,
    Limit,
    StatusCheck,
)
from launchlint.ir.program import Function
from launchlint.ir.source import Span
from launchlint.solver.terms import Variable, work

WORK_PER_STEP = 60
# A step is a statement, or that much arithmetic on terms.
# Past the soft limit calls are skipped; at the hard one execution stops.
SOFT_STEP_LIMIT = 40_000
HARD_STEP_LIMIT = 55_000
# On top of both, since a program that gets to new launches is no runaway.
STEPS_PER_SITE = 2500
MAX_REWARDED_SITES = 20
# For a host function that does not use the GPU. Each costly call leaves less for the next.
STEPS_PER_PLAIN_CALL = 1200
STEPS_ALWAYS_GRANTED = 80
PLAIN_STEPS_PER_ENTRY = 6000
STEPS_PER_STATEMENT = 16
STEPS_APART = 6000  # for all functions that only compute

Recorded = StatusCheck | Fact | Access | Limit | Collective | Reason | Caveat | Barrier | Round
Node = TypeVar("Node")
T = TypeVar("T")


def straight_steps(function: Function) -> int:
    """What its outermost statements get on top of a limit: a long text is no runaway."""
    return STEPS_PER_STATEMENT * max(len(function.body.statements) - 100, 0)


class OverBudget(Exception):
    pass


class Budget:
    """A roll-back restores nothing: work that is thrown away has still been done."""

    def __init__(self) -> None:
        self.steps = 0
        self.limit = HARD_STEP_LIMIT
        self.heavy: set[str] = set()  # functions that were too costly to follow
        self.long: set[str] = set()  # those of them that only compute
        self._sites: set[Span] = set()
        self._plain_steps = self._apart = 0
        self._work, self._work_before = 0, work()

    def step(self) -> None:
        done = (work() - self._work_before) // WORK_PER_STEP
        self.steps += 1 + done - self._work
        self._work = done
        if self.steps > self.limit:
            raise OverBudget

    def reach(self, site: Span) -> None:
        if site not in self._sites and len(self._sites) < MAX_REWARDED_SITES:
            self._sites.add(site)
            self.steps -= STEPS_PER_SITE

    @property
    def left(self) -> int:
        return self.limit - self.steps

    @contextmanager
    def at_most(self, steps: int) -> Iterator[None]:
        outer = self.limit
        self.limit = min(outer, self.steps + steps)
        try:
            yield
        finally:
            self.limit = outer

    @contextmanager
    def apart(self, steps: int) -> Iterator[None]:
        """Steps from a store of their own, which the limits around do not count."""
        start, outer, spent = self.steps, self.limit, self._apart
        self.limit = start + min(steps, max(STEPS_APART - spent, STEPS_ALWAYS_GRANTED))
        try:
            yield
        finally:
            self._apart += self.steps - start
            self.steps, self.limit = start, outer

    @contextmanager
    def plain_call(self) -> Iterator[int]:
        """Gives the steps that such a call may take, and charges those that it took."""
        start, spent = self.steps, self._plain_steps
        shared = PLAIN_STEPS_PER_ENTRY - spent
        try:
            yield min(STEPS_PER_PLAIN_CALL, max(shared, STEPS_ALWAYS_GRANTED))
        finally:
            self._plain_steps = spent + max(self.steps - start - STEPS_ALWAYS_GRANTED, 0)


class Recorder:
    """A roll-back drops the later facts. The rest stays, to tell what an attempt ran into."""

    def __init__(self) -> None:
        self.facts: list[Recorded] = []
        self.reads: list[tuple[Region, int]] = []  # known values loaded, and since when known
        self.blurs = 0  # how often a symbolic offset has cost known values
        self.sketched = 0  # how often a launch's kernel was left out
        self.lost_frees = 0  # how often it was not known which buffer is freed
        self.stops = 0  # how often a path ended, or was narrowed, other than by a jump
        self.throws = 0  # how often the user's code threw, or was not followed and may have
        self.provisional: set[Variable] = set()  # inputs not yet named after a variable
        self.defaults: list[tuple[Variable, int]] = []
        self.undeclared: list[Variable] = []  # what the values of undeclared names depend on
        self.guesses: dict[tuple[Span | None, str], None] = {}

    def keep_first(self, count: int) -> None:
        del self.facts[count:]

    @contextmanager
    def apart(self) -> Iterator[list[Recorded]]:
        """Collects a kernel's facts on their own. Its blurs and stops are not the host's."""
        outer = self.facts, self.blurs, self.stops
        self.facts = []
        try:
            yield self.facts
        finally:
            self.facts, self.blurs, self.stops = outer


class Globals:
    """What exists before the entry point runs, made when it is first named.

    A roll-back restores nothing: a name keeps its region, and what that holds is in the state.
    """

    def __init__(self, whole_program: bool):
        self.whole_program = whole_program  # they still have their first values
        self.variables: dict[tuple[str, str], Region] = {}
        self.objects: dict[object, Region] = {}  # string literals, functions, dynamic types
        self.sizes: dict[str, Variable] = {}  # of the types whose size is unknown
        self.undeclared: dict[str, Contents] = {}  # what host and device both read under a name
        self.symbols_unknown = False  # device globals may have been written before their first use
        self.unset: list[Region] = []  # they have no initialiser, and other files see them
        self.for_device = False  # the initialiser that is running is compiled for the device
        self.rehearsing = False  # only what the host's code leaves matters, so no kernel is run
        self.unseen_code = False  # a function has run that such a file might define


class LoopContext(NamedTuple):
    """The loops around the running statement. A roll-back restores all of it."""

    unrolled: int = 1  # the product of the trip counts of the loops being unrolled
    summarising: bool = False  # one of them is a host loop that runs as a symbolic trip
    sketching: bool = False  # kernels are not run, so a pass that has a launch is thrown away
    outermost: int = 0  # when the first of those that run as a symbolic trip began

    def unrolling(self, trips: int) -> LoopContext:
        return self._replace(unrolled=self.unrolled * max(trips, 1))


class KernelRun(NamedTuple):
    premises: Guard  # the host's conditions on the values that it got
    launch: Launch
    relied_on: tuple[tuple[Region, Contents], ...]


class KernelRuns:
    """A roll-back restores nothing: a run is used again wherever what it relied on holds."""

    def __init__(self) -> None:
        self._runs: dict[object, list[KernelRun]] = {}
        self.started: dict[Span, int] = {}  # by site, with those that ran out of steps

    def like(self, shape: object) -> list[KernelRun]:
        return self._runs.setdefault(shape, [])


class Caches:
    """What is worked out once in an execution. A roll-back restores nothing."""

    def __init__(self) -> None:
        self._by_type: dict[type, object] = {}
        self._by_node: dict[tuple[object, int], tuple[object, object]] = {}

    def of(self, kind: type[T]) -> T:
        """The execution's one instance of a class."""
        if kind not in self._by_type:
            self._by_type[kind] = kind()
        return cast(T, self._by_type[kind])

    def about(self, node: Node, question: Callable[[Node], T]) -> T:
        key = (question, id(node))
        if key not in self._by_node:
            self._by_node[key] = (node, question(node))  # held, so that its id is not reused
        return cast(T, self._by_node[key][1])
