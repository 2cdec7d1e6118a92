"""Runs an entry point from each state that its object, or its globals, can be in."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing

from launchlint.engine.entry import subjects
from launchlint.engine.entry.arguments import free_argument
from launchlint.engine.entry.histories import (
    Histories,
    Start,
    Untraceable,
    first_values,
    let_time_pass,
)
from launchlint.engine.entry.slots import terms_of
from launchlint.engine.entry.subjects import Subject
from launchlint.engine.machine import Frame, Machine
from launchlint.engine.parts import Budget, OverBudget, Recorded
from launchlint.engine.state import PathEnded
from launchlint.engine.values import Int, Region, Value
from launchlint.facts.trace import Allocation, Launch, Miss, Transfer
from launchlint.ir import nodes as ir
from launchlint.ir.walk import walk
from launchlint.solver.solving import RESOURCE_LIMIT, Solver
from launchlint.solver.terms import TRUE, Variable, variables_of

HISTORY_STEPS = 12_000

Run = Callable[[Machine, list[Value]], None]


def keep_constants(m: Machine) -> list[Region]:
    """A static global that nothing changes has its first value."""
    unchanging = [
        each for each in subjects.host_globals(m, m.setup.entry) if subjects.is_unchanging(m, each)
    ]
    kept = first_values(m, unchanging)
    let_time_pass(m, kept)  # their initialisers may have named others
    return kept


def run_from_histories(fresh: Callable[[], Machine], run: Run) -> Machine | None:
    """The machine that has run the entry point; None if nothing is known of its state."""
    for subject in _subjects(fresh()):
        m = fresh()
        starts = _starts(m, subject)
        if any(start.shape.slots for start in starts):
            for start in starts:
                _run_from(m, subject, start, run)
            if m.setup.trusting:
                given = subject.parameter
                what = (
                    f"`{given.type.element.name}`"
                    if given and given.type.element
                    else "the globals"
                )
                m.recorder.guesses[m.setup.entry.span, f"only the code in sight sets up {what}"] = (
                    None
                )
            return m
    return None


def _subjects(m: Machine) -> Iterator[Subject]:
    for parameter, record in subjects.objects(m):
        if subject := subjects.of_object(m, parameter, record):
            yield subject
    # In a whole program, `main` is one of the globals' setters.
    if not m.setup.program.is_whole() and (subject := subjects.of_globals(m)):
        yield subject


def _starts(m: Machine, subject: Subject) -> list[Start]:
    m.globals.rehearsing = True
    try:
        with closing(Solver(RESOURCE_LIMIT // 4)) as solver, m.budget.at_most(HISTORY_STEPS):
            starts = Histories(m, solver, subject, keep_constants(m)).starts()
    except (Untraceable, OverBudget, PathEnded):
        return []
    m.globals.rehearsing = False
    # A guess is worth a second analysis only where it gives a buffer its size.
    return [s for s in starts if not m.setup.trusting or next(s.shape.buffers(), None)]


def _run_from(m: Machine, subject: Subject, start: Start, run: Run) -> None:
    entry, before = m.setup.entry, len(m.recorder.facts)
    m.state, m.budget, m.frame = start.state, Budget(), Frame(entry, entry.span, None)
    arguments = [
        start.shape.roots[0].address
        if parameter == subject.parameter
        else free_argument(m, parameter)
        for parameter in entry.parameters
    ]
    _name(m, start)
    run(m, arguments)
    if start.givers:
        gives = any(giver.key == entry.key for giver in start.givers)
        m.recorder.facts[before:] = _before_given(m.recorder.facts[before:], start, gives)


def _name(m: Machine, start: Start) -> None:
    """The entry point knows sizes and buffers by their slots."""
    for slot in reversed(start.shape.slots.values()):
        for variable in variables_of(terms_of(slot)):
            variable.is_member = True
        if isinstance(slot.value, Int) and isinstance(slot.value.term, Variable):
            slot.value.term.name = slot.value.term.name if slot.of_library else slot.name
            m.recorder.provisional.discard(slot.value.term)
        elif slot.target is not None and slot.target.region.origin == "heap":
            slot.target.region.name, slot.target.region.named_at = slot.name, 0


def _before_given(facts: Sequence[Recorded], start: Start, gives: bool) -> list[Recorded]:
    """A launch that needs a buffer is taken to come after the call that allocates it."""

    def is_early(fact: Recorded) -> bool:
        idle = isinstance(fact, Launch) and fact.analysed and not (fact.accesses or fact.doubts)
        return idle or not start.empty.isdisjoint(_buffers(fact))

    if gives and not any(map(is_early, facts)):
        return list(facts)
    return [f for f in facts if isinstance(f, Launch | Miss) and not is_early(f)]


def _buffers(fact: Recorded) -> Iterable[Allocation]:
    if isinstance(fact, Launch):
        return (access.buffer for access in fact.accesses if access.when is TRUE)
    if isinstance(fact, Transfer):
        return (side.buffer for side in (fact.target, fact.source) if side and fact.when is TRUE)
    return ()


def uses_open_state(m: Machine) -> bool:
    """Whether a buffer came out of a member or a global, so that a trusting run may know it."""
    owners = {record.name for _, record in subjects.objects(m)}
    used = {each for fact in m.recorder.facts for each in _buffers(fact)}
    places = (r.loaded_from for r in used if isinstance(r, Region) and r.origin == "caller")
    return not m.setup.program.is_whole() and any(
        isinstance(part, ir.Global)
        or (isinstance(part, ir.Field) and part.holder is not None and part.holder.name in owners)
        for place in places
        for part in (walk(place) if place else ())
    )
