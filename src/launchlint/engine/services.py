"""The operations that models have on memory and on the current path."""

from __future__ import annotations

from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar

from launchlint.engine import variables
from launchlint.engine.machine import Machine
from launchlint.engine.memory import accesses, elements, footprints, memory
from launchlint.engine.premises import concurrency, lifetimes, pools
from launchlint.engine.state import Path
from launchlint.engine.threads import barriers
from launchlint.facts.trace import Guard, Pending
from launchlint.ir.source import Span
from launchlint.solver.intervals import Bounds

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")


class Service:
    __slots__ = ("_machine",)

    def __init__(self, machine: Machine):
        self._machine = machine


def offered(
    operation: Callable[Concatenate[Machine, Parameters], Result],
) -> Callable[Concatenate[Service, Parameters], Result]:
    """An operation of the engine as a method, which supplies the machine."""
    return lambda self, /, *given, **named: operation(self._machine, *given, **named)


class Memory(Service):
    new_region = offered(memory.new_region)
    live_targets = offered(memory.live_targets)
    reachable = offered(memory.reachable)
    extent_of = offered(memory.extent_of)
    alive = offered(memory.alive)
    has_ended = offered(accesses.has_ended)
    registered = offered(memory.registered)
    attribute = offered(memory.attribute)
    set_attribute = offered(memory.set_attribute)
    contents_of = offered(memory.contents_of)
    set_contents = offered(memory.set_contents)
    restore_unless = offered(memory.restore_unless)
    load = offered(accesses.load)
    store = offered(accesses.store)
    peek = offered(memory.peek)
    poke = offered(memory.poke)
    note_access = offered(accesses.note_access)
    text_at = offered(memory.text_at)
    fill_bytes = offered(memory.fill_bytes)
    copy_bytes = offered(memory.copy_bytes)
    describe = offered(elements.describe)
    forget_formulas = offered(elements.forget_formulas)
    bound_elements = offered(elements.bound_elements)
    forget = offered(memory.forget)
    forget_symbols = offered(variables.forget_symbols)
    forget_written_symbols = offered(variables.forget_written_symbols)
    only_sets_floats = offered(footprints.only_sets_floats)
    enrol = offered(lifetimes.enrol)
    buffers = offered(lifetimes.buffers)
    suspect = offered(lifetimes.suspect)
    moved_away = offered(lifetimes.moved_away)
    lost_free = offered(lifetimes.lost_free)
    add_to_pool = offered(pools.add)
    is_pooled = offered(pools.holds)
    own = offered(pools.own)
    lend = offered(pools.lend)
    draw_on_pool = offered(pools.draw)
    name_after = offered(variables.name_after)
    name_later = offered(variables.name_later)
    destroy_copy = offered(variables.destroy_copy)


class CurrentPath(Service):
    assume = offered(Machine.assume)
    stop = offered(Machine.stop)
    refuse = offered(Machine.refuse)
    each = offered(Machine.each)
    doubt = offered(Machine.doubt)
    caveat = offered(Machine.caveat)
    withdraw_proofs = offered(lifetimes.withdraw)
    arrive = offered(barriers.arrive)
    miss = offered(Machine.miss)
    count_threads = offered(concurrency.count_threads)

    def may_throw(self) -> None:
        self._machine.recorder.throws += 1

    def prefer_single_trips(self) -> None:
        """A loop around this is better unrolled than summarised."""
        self._machine.recorder.blurs += 1

    @property
    def current(self) -> Path:
        return self._machine.state.path

    @property
    def bounds(self) -> Bounds:
        return self._machine.bounds

    @property
    def guard(self) -> Guard:
        return self._machine.guard

    @property
    def calls(self) -> tuple[Span, ...]:
        return self._machine.frame.calls

    @property
    def unfollowed_calls(self) -> int:
        """It grows with each call of the user's code that is not followed, on any path."""
        return self._machine.recorder.throws

    @property
    def looped(self) -> bool:
        return self._machine.loops.summarising

    @property
    def pending(self) -> tuple[Pending, ...]:
        """The device's work that the host has not waited for."""
        return self._machine.state.pending

    @pending.setter
    def pending(self, work: tuple[Pending, ...]) -> None:
        self._machine.state.pending = work
