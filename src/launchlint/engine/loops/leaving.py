"""The state after a summarised loop."""

from __future__ import annotations

from functools import partial

from launchlint.engine.loops.carried import Carried
from launchlint.engine.loops.endless import never_ends
from launchlint.engine.loops.trips import History
from launchlint.engine.machine import Machine, Parked
from launchlint.engine.memory import memory
from launchlint.engine.memory.contents import filler, invented, overwritten, select, value_at
from launchlint.engine.state import State
from launchlint.engine.threads.barriers import LoopClock
from launchlint.engine.values import (
    ENDLESS,
    NO_VARIABLES,
    NOTHING,
    Cell,
    Choice,
    Contents,
    Filler,
    Int,
    Pointer,
    Real,
    Region,
    Value,
    depends_on,
    is_data,
    number,
    one_of,
    sources_of,
    targets,
    unknown_condition,
)
from launchlint.facts.findings import Reason
from launchlint.facts.trace import Guard
from launchlint.solver.intervals import SMALL_INPUT
from launchlint.solver.rewriting import Substitution
from launchlint.solver.terms import (
    TRUE,
    ZERO,
    Term,
    Variable,
    all_of,
    any_of,
    conjuncts,
    const,
    variables_of,
)


class Trip:
    """The ways in which the symbolic trip `k` ended."""

    def __init__(self, k: Variable, head: State, clock: LoopClock | None):
        self.k = k
        self.head = head
        self.clock = clock  # in a kernel
        self.condition = TRUE
        self.count: Term | None = None  # the trip at which the condition fails
        self.exit: State | None = None  # the condition failed
        self.end: State | None = None  # another trip follows
        self.breaks: list[State] = []
        self.escapes: list[Parked] = []  # return or goto
        self.stops = False  # some path through it ended the program or assumed something
        self.history = History(TRUE, TRUE, True)
        self.inexact = False  # the loop's end is not known in closed form


def leave(
    m: Machine,
    trip: Trip,
    entry: State,
    carried: list[Carried],
    blurred: dict[Region, Contents],
) -> None:
    """Parks the state that follows the loop, if any, as if it had left by `break`."""
    if trip.clock is not None:
        trip.clock.carries((c.head, c.first, c.end) for c in carried if c.form == "unknown")
    exits = [*trip.breaks, *([trip.exit] if trip.exit is not None else [])]
    added = trip.end.path.since(trip.head.path) if trip.end is not None else ()
    extra = [c for c in added if c not in conjuncts(trip.condition)]
    control = _control(extra if trip.end is not None else _leaving_conditions(trip), trip.k)
    survives = _survival(trip, extra, control)
    for escape in trip.escapes:
        # The escape's own conditions mention `k`; denying `survives` first keeps the paths apart.
        inner = all_of(escape.state.path.since(entry.path))
        escape.state.path = entry.path.then(~survives).then(inner, escape.state.path.marks)
        for region, contents in blurred.items():
            if escape.state.store.get(region) is entry.store.get(region):
                escape.state.store[region] = contents
        if trip.clock is not None:
            escape.state.clock = trip.clock.settled(escape.state.clock)
        m.frame.parked.append(escape)
    if not exits:
        if trip.clock is not None:
            trip.clock.record()
        if m.thread is not None and not trip.escapes and not trip.stops:
            m.doubt(Reason("loop", "a loop ends only if something else changes what it reads"))
        return
    exact = trip.count is not None and not trip.breaks and trip.end is not None
    last = trip.count if exact and trip.count is not None else _some_trip(trip, control, entry)
    trip.inexact = not exact or survives.mentions("opaque")
    after = _After(trip, last, carried, control, entry.path.conditions)
    state = entry.fork(entry.path.then(survives))
    if m.thread is None and not (trip.breaks or trip.escapes):
        state.path = state.path.then(~never_ends(trip.k, trip.condition, trip.end, carried))
    if trip.clock is not None:
        which = partial(unknown_condition, control)
        state.clock = trip.clock.after(exits, last, after.rewrite, which)
    state.store.update(blurred)
    m.state = state
    _apply_changes(m, trip, exits, entry, after)
    state.pending = tuple(w for w in exits[0].pending if all(w in e.pending for e in exits))
    if trip.end is not None and not trip.breaks:
        state.pending = trip.end.pending if m.bounds.range(last)[1] > 0 else state.pending
    for ended in (*exits, trip.end):
        state.doubts += tuple(d for d in (ended.doubts if ended else ()) if d not in state.doubts)
    m.frame.parked.append(Parked(m.frame.targets[-1].breaks, state, NOTHING))


def _leaving_conditions(trip: Trip) -> list[Term]:
    return [c for state in trip.breaks for c in state.path.since(trip.head.path)]


def _control(conditions: list[Term], k: Variable) -> frozenset[Variable]:
    """What decides how the loop ends. Tests of what a trip reads say nothing about sizes."""
    threads = {v for v in variables_of(conditions) if v.kind in ("thread", "block")}

    def on_data(condition: Term) -> bool:
        return any(
            v.kind == "data" or (v.kind == "input" and v.id > k.id) for v in condition.variables
        )

    return (variables_of(c for c in conditions if not on_data(c)) | threads) - {k}


def _survival(trip: Trip, extra: list[Term], control: frozenset[Variable]) -> Term:
    """The condition that no trip returned or ended the program."""
    if trip.end is not None and not extra:
        return TRUE
    if trip.end is not None and trip.count is not None and not trip.breaks:
        past = trip.history
        if past.replay is TRUE and all(c in conjuncts(past.convex) for c in extra):
            # A loop that tests last has run its body once more by then.
            last = trip.exit.path.since(trip.head.path) if trip.exit is not None else ()
            passed = Substitution({trip.k: trip.count})(all_of(c for c in last if c in extra))
            return past.reached(trip.k, trip.count) & passed
    if not trip.escapes and not trip.stops:
        return TRUE
    if trip.end is None:  # there is one trip, whose ways out are known exactly
        left = any_of(all_of(state.path.since(trip.head.path)) for state in trip.breaks)
        if trip.exit is not None:
            left |= all_of(trip.exit.path.since(trip.head.path)) & ~trip.condition
        return Substitution({trip.k: ZERO})(left)
    lost = any(variable.kind == "lost" for variable in variables_of(extra))
    if not control and any(condition.variables == {trip.k} for condition in extra):
        control = frozenset({trip.k})  # no choice of data avoids a way out that the counter takes
    return unknown_condition(control, "lost" if lost else "data" if not control else "opaque")


def _some_trip(trip: Trip, control: frozenset[Variable], entry: State) -> Term:
    if trip.end is None:
        return ZERO
    last = Variable("trips", "opaque", 0, ENDLESS)
    last.ordinary = const(SMALL_INPUT)
    last.depends = control | (trip.condition.variables - {trip.k})
    last.axiom = trip.history.reached(trip.k, last)
    others = trip.condition.variables - {trip.k}
    if (
        not trip.breaks
        and trip.k in trip.condition.variables
        and all(v.id < trip.k.id for v in others)
    ):
        skipped = ~all_of(c for c in entry.path.conditions if not others.isdisjoint(c.variables))
        last.axiom &= skipped | ~Substitution({trip.k: last})(trip.condition)
    return last


class _After:
    """Rewrites a value of trip `k` as one of the last trip."""

    def __init__(
        self,
        trip: Trip,
        last: Term,
        carried: list[Carried],
        control: frozenset[Variable],
        guard: Guard,
    ):
        self.control, self.carried = control, carried
        replacements: dict[Term, Term] = {trip.k: last}
        twins = []
        alike: dict[object, Variable] = {}
        for scalar in carried:
            head = scalar.head.term if isinstance(scalar.head, Int) else None
            if scalar.form == "unknown" and isinstance(head, Variable):
                low, high = scalar.hull or (head.low, head.high)
                kind = "input" if scalar.chosen else head.kind
                twin = Variable(scalar.name, kind, max(low, head.low), min(high, head.high))
                twin.ordinary, twin.after = head.ordinary, head
                twin.is_stored = scalar.stored
                twin.depends = NO_VARIABLES if scalar.chosen else head.depends
                replacements[head] = alike.setdefault(scalar.recipe, twin)
                twins += [(head, twin)] * (replacements[head] is twin)
        self.rewrite = Substitution(replacements)
        for head, twin in twins:
            twin.axiom = self.rewrite(head.axiom)
        tested = [twin for head, twin in twins if head in trip.condition.variables]
        if len(tested) == 1 and not trip.breaks and trip.condition.op == "ge":
            tested[0].axiom &= ~self.rewrite(trip.condition)
        # An axiom holds on the paths that skip the loop too, and must not narrow their inputs.
        for _, twin in twins:
            others = twin.axiom.variables - {twin}
            premises = (c for c in guard if twin in tested or not others.isdisjoint(c.variables))
            skipped = ~all_of(c for c in premises if others and c.op != "or")
            twin.axiom = all_of(skipped | part for part in conjuncts(twin.axiom))

    def __call__(self, value: Value) -> Value:
        if isinstance(value, Int):
            return Int(self.rewrite(value.term), value.marks)
        if isinstance(value, Pointer | Choice):
            return one_of(
                (self.rewrite(condition), pointer._replace(offset=self.rewrite(pointer.offset)))
                for condition, pointer in targets(value)
            )
        if isinstance(value, Real) and value.number is None:
            sources = sources_of(value, *(c.end for c in self.carried if c.head is value))
            return Real(None, None, depends_on(value) | self.control, value.data, sources=sources)
        return value


def _apply_changes(
    m: Machine,
    trip: Trip,
    exits: list[State],
    entry: State,
    after: _After,
) -> None:
    """Carries over what the exits changed. Where they disagree, any of their values may hold."""
    regions = {
        r: None for state in exits for r, c in state.store.items() if c is not entry.store.get(r)
    }
    for region in regions:
        before = entry.store.get(region, region.initial)
        versions = [state.store.get(region, before) for state in exits]
        present = [contents for contents in versions if contents is not None]
        if before is None:
            m.state.store[region] = present[0] if len(present) == 1 else Contents(filler("data"))
            continue
        head = trip.head.store.get(region, before)
        result = memory.contents_of(m, region)
        changed: dict[int, Cell] = {}
        for contents in present:
            if contents.fill != head.fill:
                result = Contents(filler("data"), None, None, contents.patterns)
            for at, cell in contents.cells.items():
                if not isinstance(cell.value, Filler):
                    if before.cells.get(at) is not cell or contents.fill != head.fill:
                        changed[at] = cell
                elif head.cells.get(at) != cell:
                    result = overwritten(result, at, cell.size, filler("data"))
        for at, cell in changed.items():
            values = [after(value_at(contents, at, cell.type)[0]) for contents in present]
            result = overwritten(
                result, at, cell.size, _any_of(values, cell, after.control), cell.type
            )
        m.state.store[region] = result


def _any_of(values: list[Value], cell: Cell, control: frozenset[Variable]) -> Value:
    result = values[0]
    for value in values[1:]:
        if isinstance(value, Int) and isinstance(result, Int) and number(value) is number(result):
            continue
        if is_data(value) or is_data(result):
            return invented(cell.type, "data", NO_VARIABLES)
        result = select(unknown_condition(control, "opaque" if control else "data"), value, result)
    return result
