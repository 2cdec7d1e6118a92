"""What orders the accesses of different threads: barriers, fences and atomics."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, NamedTuple

from launchlint.ir.source import Span
from launchlint.solver.operators import ite
from launchlint.solver.terms import ZERO, Term, Variable

# Who takes part. tile: some lanes of a warp, or a fixed part of a block.
Scope = Literal["tile", "warp", "block", "cluster", "grid"]
# barrier: it waits, and orders memory.  exchange: a shuffle or vote, which only waits.
# fence: it orders the thread's own accesses.  unknown: it may order threads in some other way.
Effect = Literal["barrier", "exchange", "fence", "unknown"]


class Clock(NamedTuple):
    """How many barriers of each kind a thread has passed."""

    block: Term = ZERO  # with those of a cluster or the grid
    shared: Term = ZERO  # those of the block that order shared memory
    device: Term = ZERO  # those of the block that order global memory
    warp: Term = ZERO
    tile: Term = ZERO
    grid: Term = ZERO

    def each(self, change: Callable[[Term], Term]) -> Clock:
        return Clock(*map(change, self))

    def beside(self, other: Clock, combine: Callable[[Term, Term], Term]) -> Clock:
        return Clock(*map(combine, self, other))


START = Clock()


def either(condition: Term, then: Clock, otherwise: Clock) -> Clock:
    if then == otherwise:
        return then
    # The smaller part stays outside the choice, so that differences of counts cancel.
    return then.beside(otherwise, lambda a, b: b + ite(condition, a - b, ZERO))


class Barrier(NamedTuple):
    """A thread arrives at a call that involves other threads."""

    name: str  # of the call; if its effect is unknown, a sentence that says why
    effect: Effect
    scope: Scope
    span: Span
    guard: tuple[Term, ...] = ()  # only what the kernel adds to its launch's guard
    clock: Clock = START  # on arrival
    order: int = 0
    calls: tuple[Span, ...] = ()
    spaces: tuple[str, ...] = ("shared", "device")  # the memory that it orders
    mask: Term | None = None  # the lanes that it names
    width: Term | None = None  # of a tile: that many consecutive threads; None if not known
    source: Term | None = None  # of a shuffle: the lane whose value this thread gets
    result: Term | None = None  # if all who take part get the same


class Round(NamedTuple):
    """The symbolic trip of a loop in a kernel."""

    trip: Variable
    first: int  # the `order` of what happens in it lies between these
    last: int
    passed: Clock  # the barriers of all earlier trips
    step: Clock  # those of this trip, if it goes on to the next
    goes_on: tuple[Term, ...]  # when it does
    final: Term | None = None  # the trip in which the loop is left
    total: Clock = START  # `passed` of that trip
    # Integers without a closed form: at the trip's start, before the loop, and at the trip's end.
    irregular: tuple[tuple[Variable, Term, Term], ...] = ()


class Atomic(NamedTuple):
    operation: str  # "add", "inc", "exch", "cas", "load", "store" and so on
    scope: Scope = "grid"
    operand: Term | None = None
    result: Term | None = None  # what was there before
