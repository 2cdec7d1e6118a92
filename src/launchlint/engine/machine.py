"""The executor's shared context: the current state and frame, and the parts beside them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple, Protocol

from launchlint.engine.parts import Budget, Caches, Globals, KernelRuns, LoopContext, Recorder
from launchlint.engine.state import Path, PathEnded, State, join_all
from launchlint.engine.values import NO_MARKS, NOTHING, Marks, Region, Value
from launchlint.facts.findings import Reason
from launchlint.facts.ordering import Barrier
from launchlint.facts.profile import Profile
from launchlint.facts.trace import Caveat, Guard, Miss, Refusal, Triple
from launchlint.ir import nodes as ir
from launchlint.ir.program import Function, Program
from launchlint.ir.source import Span
from launchlint.ir.types import Type
from launchlint.platforms import Api
from launchlint.solver.intervals import Bounds
from launchlint.solver.terms import FALSE, OPAQUE_KINDS, Term, Variable, serial, variables_of


class Parked(NamedTuple):
    """A state that has jumped, and waits for execution to reach its destination."""

    destination: object  # a JumpTarget's `breaks` or `continues`, a label's name, or RETURN
    state: State
    value: Value


RETURN = object()


class JumpTarget:
    """A loop or a switch that is being executed."""

    def __init__(self, depth: int, is_loop: bool):
        self.depth = depth
        self.breaks = object()
        self.continues = object() if is_loop else None


class Frame:
    def __init__(self, function: Function, call: Span | None, parent: Frame | None):
        self.function = function
        self.parent = parent
        # What stands for places inside a stand-in function.
        self.place: Span | None = call or (parent.place if parent is not None else None)
        self.calls: tuple[Span, ...] = ()
        if parent is not None:
            self.calls = (*parent.calls, call) if call and function.span else parent.calls
        self.locals: dict[int, Region] = {}
        self.scopes: list[list[tuple[Region, ir.Variable]]] = [[]]
        self.temporaries: list[tuple[Region, ir.Variable]] = []
        self.targets: list[JumpTarget] = []
        self.blocks: list[tuple[ir.Block, int]] = []  # the open ones, with their scopes' depths
        self.parked: list[Parked] = []
        self.site: Span | None = None  # the user's launch that a stand-in is carrying out
        self.call: ir.Call | None = None
        self.statement: ir.Stmt | None = None
        self.is_last = False  # nothing runs after a return from here, so its state is not kept


class Thread:
    """The one symbolic thread of the launch that is being executed."""

    def __init__(
        self, start: Path, coordinates: tuple[Triple, Triple, Triple, Triple], details: object
    ):
        self.start = start
        self.running = start.since(start.parent) if start.parent is not None else ()
        self.coordinates = coordinates  # threadIdx, blockIdx, blockDim, gridDim
        self.details = details  # for the API's device-side models
        self.api: Api = "cuda"
        self.born = serial()
        self.shared: dict[tuple[str, int], Region] = {}
        self.builtins: dict[tuple[str, int], Region] = {}
        self.dynamic: Region | None = None
        self.files: dict[str, None] = {}

    def has_its_own(self, variable: Variable) -> bool:
        """Whether it is an unknown of this thread, from this run of the kernel or an earlier."""
        indices = variables_of((*self.coordinates[0], *self.coordinates[1]))
        first = min((index.id for index in indices), default=self.born)
        return variable.kind in OPAQUE_KINDS and variable.id > first


class Checkpoint(NamedTuple):
    state: State
    facts: int
    loops: LoopContext
    frame: Frame
    parked: int
    scopes: int
    targets: int


# What a function may free. "anything" includes other effects.
Harm = Literal["none", "its arguments", "any buffer", "anything"]


class LibraryHabits(Protocol):
    """What is taken to hold for a library function that has no model."""

    def succeeds(self, name: str, result: Type) -> bool:
        """Whether it returns a status, which is taken to be success."""

    def may_wait(self, name: str) -> bool:
        """Whether it may wait for the device."""

    def calls_later(self, name: str) -> bool:
        """Whether a function that it is given may run after it has returned."""

    def is_standard(self, name: str, call: ir.Call) -> bool:
        """Whether it is the system's own, though the program declares it itself or not at all."""

    def harm(self, name: str) -> Harm: ...


class Setup(NamedTuple):
    """What stays the same during an execution."""

    program: Program
    entry: Function
    profile: Profile
    library: LibraryHabits
    trusting: bool = False  # take guesses as true, which may show a fault and proves nothing


class Machine:
    def __init__(self, setup: Setup, handlers: Mapping[type, Callable[[Machine, Any], Any]]):
        self.setup = setup
        self.handlers = handlers
        self.state = State(Path(), {})
        self.frame = Frame(setup.entry, setup.entry.span, None)
        self.thread: Thread | None = None
        self.loops = LoopContext()
        self.budget = Budget()
        self.recorder = Recorder()
        self.globals = Globals(whole_program=setup.entry.name == "main")
        self.kernel_runs = KernelRuns()
        self.caches = Caches()

    def evaluate(self, expression: ir.Expr) -> Value:
        value: Value = self.handlers[type(expression)](self, expression)
        return value

    def execute(self, statement: ir.Stmt) -> None:
        self.budget.step()
        self.handlers[type(statement)](self, statement)

    @property
    def bounds(self) -> Bounds:
        return self.state.path.bounds

    @property
    def guard(self) -> Guard:
        path = self.state.path
        return path.conditions if self.thread is None else path.since(self.thread.start)

    @property
    def unit(self) -> str:
        return self.frame.function.unit

    def place(self, span: Span | None) -> Span:
        """A node's place in the user's code."""
        return span or self.frame.place or self.setup.entry.span or Span(self.setup.entry.unit, 1)

    def assume(self, condition: Term, marks: Marks = NO_MARKS) -> None:
        if condition is FALSE or self.bounds.decide(condition) is False:
            raise self.stop()
        self.recorder.stops += self.bounds.decide(condition) is None
        self.state.path = self.state.path.then(condition, marks)

    def stop(self) -> PathEnded:
        """The exception that ends the program, or the thread, on this path."""
        self.recorder.stops += 1
        return PathEnded()

    def refuse(self) -> None:
        """Notes that the program fails, by its own decision, on this path."""
        if self.thread is None:
            self.recorder.facts.append(Refusal(serial(), self.guard))

    def branch(
        self,
        condition: Term,
        marks: Marks,
        then: Callable[[], Value | None],
        otherwise: Callable[[], Value | None],
    ) -> Value:
        """Runs each arm that may be taken, and joins what they give."""
        decided = self.bounds.decide(condition)
        if decided is None:
            return self.each(((condition, then), (~condition, otherwise)), marks)
        if self.thread is not None and condition.mentions("block"):
            # Rules ask what the kernel's own guards admit, beyond the blocks that were launched.
            self.state.path = self.state.path.then(condition if decided else ~condition, marks)
        return (then() if decided else otherwise()) or NOTHING

    def each(
        self, arms: Sequence[tuple[Term, Callable[[], Value | None]]], marks: Marks = NO_MARKS
    ) -> Value:
        """Runs arms whose conditions exclude each other and leave no case out."""
        if len(arms) == 1:
            return arms[0][1]() or NOTHING
        start, frame = self.state, self.frame
        outcomes: list[tuple[State, Value]] = []
        for condition, arm in arms:
            if start.path.bounds.decide(condition) is False:
                continue
            self.state = start.fork(start.path.then(condition, marks))
            try:
                value = arm()
            except PathEnded:
                self.frame = frame
            else:
                outcomes.append((self.state, value or NOTHING))
        self.state, value = join_all(outcomes)
        return value

    def collect(self, destination: object) -> list[tuple[State, Value]]:
        """Takes the states that have jumped to `destination`."""
        parked = self.frame.parked
        arrived = [(p.state, p.value) for p in parked if p.destination == destination]
        if arrived:
            parked[:] = [p for p in parked if p.destination != destination]
        return arrived

    def gather(self, destination: object, action: Callable[[], object]) -> Value:
        """Runs `action`, and joins its end with the states that jump to `destination`."""
        frame = self.frame
        ended: list[tuple[State, Value]] = []
        try:
            action()
            ended.append((self.state, NOTHING))
        except PathEnded:
            self.frame = frame
        self.state, value = join_all([*self.collect(destination), *ended])
        return value

    def doubt(self, reason: Reason) -> None:
        """No launch can be proved safe: in a kernel this one, on the host those that follow."""
        if self.thread is not None:
            unseen = Barrier(reason.message, "unknown", "grid", self.place(reason.span), self.guard)
            self.recorder.facts += (reason, unseen._replace(order=serial(advance=True)))
        elif reason not in self.state.doubts:
            self.state.doubts += (reason,)

    def caveat(self, reason: Reason, *when: Term) -> None:
        """As `doubt`, where all accesses are still known. In a kernel, a thread has to get here."""
        if self.thread is not None:
            self.recorder.facts.append(Caveat(reason, (*self.guard, *when)))
        elif Caveat(reason) not in self.state.doubts:
            self.state.doubts += (Caveat(reason),)

    def miss(self, sites: frozenset[Span], reason: str, over_budget: bool = False) -> None:
        if sites:
            self.recorder.facts.append(Miss(serial(), sites, reason, over_budget))

    def checkpoint(self) -> Checkpoint:
        frame = self.frame
        sizes = len(frame.parked), len(frame.scopes), len(frame.targets)
        return Checkpoint(self.state.fork(), len(self.recorder.facts), self.loops, frame, *sizes)

    def roll_back(self, checkpoint: Checkpoint, *, keep_facts: bool = False) -> None:
        self.state = checkpoint.state.fork()
        self.frame = frame = checkpoint.frame
        self.loops = checkpoint.loops
        if not keep_facts:
            self.recorder.keep_first(checkpoint.facts)
        del frame.parked[checkpoint.parked :]
        del frame.scopes[checkpoint.scopes :]
        del frame.targets[checkpoint.targets :]

    @contextmanager
    def trial(self) -> Iterator[None]:
        """Whatever is executed inside leaves no trace."""
        checkpoint = self.checkpoint()
        try:
            yield
        finally:
            self.roll_back(checkpoint)

    @contextmanager
    def inside(self, frame: Frame) -> Iterator[None]:
        caller, self.frame = self.frame, frame
        try:
            yield
        finally:
            self.frame = caller

    @contextmanager
    def within(self, loops: LoopContext) -> Iterator[None]:
        outer, self.loops = self.loops, loops
        try:
            yield
        finally:
            self.loops = outer

    @contextmanager
    def detour(self, state: State, thread: Thread | None = None) -> Iterator[None]:
        """Executes on another state, and comes back to this one. The facts stay."""
        outer = self.state, self.thread
        self.state, self.thread = state, thread
        try:
            yield
        finally:
            self.state, self.thread = outer
