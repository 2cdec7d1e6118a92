"""Executes statements other than loops."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from launchlint.engine import variables
from launchlint.engine.machine import RETURN, JumpTarget, Machine, Parked
from launchlint.engine.memory import accesses, interior, memory
from launchlint.engine.memory.contents import invented
from launchlint.engine.state import PathEnded, State, join_all
from launchlint.engine.threads import barriers
from launchlint.engine.values import (
    NO_MARKS,
    NO_VARIABLES,
    NOTHING,
    Base,
    Choice,
    Int,
    Pointer,
    Value,
    depends_on,
    integer,
    marks_of,
    number,
    targets,
    truth,
    unknown_condition,
)
from launchlint.facts.findings import Reason
from launchlint.facts.ordering import Barrier
from launchlint.facts.trace import Assumption
from launchlint.ir import nodes as ir
from launchlint.ir.source import Span
from launchlint.ir.walk import walk
from launchlint.solver.terms import FALSE, TRUE, Term, any_of, serial


def _block(m: Machine, node: ir.Block) -> None:
    scopes = m.frame.scopes
    depth = len(scopes)
    scopes.append([])
    blocks = m.frame.blocks
    blocks.append((node, depth + 1))
    try:
        _in_order(m, node.statements)
        variables.unwind(m, depth)
    finally:
        blocks.pop()
        del scopes[depth:]


def _in_order(m: Machine, statements: Sequence[ir.Stmt]) -> None:
    frame = m.frame
    reachable = True
    for statement in statements:
        if type(statement) is ir.Label:
            arrived = m.collect(statement.name)
            if arrived:
                m.state = join_all([*arrived, *[(m.state, NOTHING)] * reachable])[0]
                reachable = True
        elif reachable:
            try:
                m.execute(statement)
            except PathEnded:
                m.frame = frame
                if not any(isinstance(parked.destination, str) for parked in frame.parked):
                    raise
                reachable = False
    if not reachable:
        raise PathEnded


def _evaluate(m: Machine, node: ir.Evaluate) -> None:
    m.frame.statement = node
    variables.full_expression(m, node.expression)


def _declare(m: Machine, node: ir.Declare) -> None:
    variable, value = node.variable, node.value
    m.frame.statement = node
    size = None if node.size is None else number(m.evaluate(node.size))
    address = variables.declare(m, variable, size)
    if address.region.space == "shared":
        return
    if value is not None:
        variables.with_temporaries(
            m, lambda: variables.initialise(m, address, variable.type, value)
        )
        if m.thread is None and variable.span is not None:
            _name_contents(m, address, variable)
        elif variable.span is not None and variable.type.kind == "pointer":
            interior.name_slice(m, address.region, variable)
    m.frame.scopes[-1].append((address.region, variable))


def _name_contents(m: Machine, address: Pointer, variable: ir.Variable) -> None:
    """A scalar, or the one buffer that an object owns, takes the variable's name."""
    cells = memory.contents_of(m, address.region).cells.values()
    owned = [cell for cell in cells if isinstance(cell.value, Pointer | Choice)]
    named = owned if variable.type.kind == "record" else list(cells)
    if len(named) == 1 and isinstance(named[0].value, Int | Pointer | Choice):
        variables.name_after(m, named[0].value, variable.name, named[0].type)
        if variable.type.kind == "record":
            for region in memory.reachable(m, [named[0].value]):
                if region.origin == "heap" and region.space != "host":
                    region.name = region.name or variable.name


def _declare_static(m: Machine, node: ir.DeclareStatic) -> None:
    region = variables.global_region(m, node.variable, m.unit)
    address = Pointer(region)
    if not m.globals.whole_program:
        # An earlier call, with other arguments, may have been the first.
        constant = not any(isinstance(part, ir.Local | ir.Call) for part in walk(node.value))
        value = m.evaluate(node.value) if constant and region.read_only else None
        if region.initial is not None and region.initial.fill.source.kind == "caller":
            region.initial.fill.source.is_state = True  # its own function sets it, and no caller
        if region.read_only:
            memory.poke(
                m, address, node.variable.type, value or invented(node.variable.type, "opaque")
            )
        return
    done = memory.attribute(m, region, "initialised")

    def first_time() -> None:
        variables.initialise(m, address, node.variable.type, node.value)
        memory.set_attribute(m, region, "initialised", integer(1), integer(0))

    m.branch(FALSE if done is None else truth(done), NO_MARKS, lambda: None, first_time)


def _initialise(m: Machine, node: ir.Initialise) -> None:
    address = m.evaluate(node.address)
    variables.with_temporaries(m, lambda: variables.initialise(m, address, node.type, node.value))


def _if(m: Machine, node: ir.If) -> None:
    m.frame.statement = node
    condition = variables.full_expression(m, node.condition)
    m.branch(
        truth(condition),
        marks_of(condition),
        lambda: m.execute(node.then),
        lambda: None if node.otherwise is None else m.execute(node.otherwise),
    )


def _switch(m: Machine, node: ir.Switch) -> None:
    value = number(variables.full_expression(m, node.value))
    tests = [any_of(value.equals(label) for label in case.values) for case in node.cases]
    frame = m.frame
    target = JumpTarget(len(frame.scopes), is_loop=False)
    # Each case is entered by a chain of two-way forks, so that the paths join up again exactly.
    entries = [_split_off(m, test) for test in tests]
    rest = None if FALSE in m.state.path.conditions or m.bounds.contradictory else m.state

    def cases() -> None:
        falling: list[tuple[State, Value]] = []
        for case, entry in zip(node.cases, entries, strict=True):
            starts = [s for s in (entry, rest if case.default else None) if s is not None]
            try:
                m.state = join_all([*falling, *((state, NOTHING) for state in starts)])[0]
                _in_order(m, case.statements)
                falling = [(m.state, NOTHING)]
            except PathEnded:
                m.frame, falling = frame, []
        if rest is not None and not any(case.default for case in node.cases):
            falling.append((rest, NOTHING))
        m.state = join_all(falling)[0]

    frame.targets.append(target)
    try:
        m.gather(target.breaks, cases)
    finally:
        frame.targets.remove(target)


def _split_off(m: Machine, test: Term) -> State | None:
    """The state in which `test` holds, if there is one. The current state is then the other."""
    state = m.state
    if FALSE in state.path.conditions or m.bounds.decide(test) is False:
        return None
    taken = state.fork(state.path.then(test))
    state.path = state.path.then(~test)
    return taken


def _jump(m: Machine, node: ir.Jump) -> None:
    frame = m.frame
    if node.kind == "goto":
        for block, depth in reversed(frame.blocks):
            if any(type(part) is ir.Label and part.name == node.label for part in walk(block)):
                variables.unwind(m, depth)
                break
        frame.parked.append(Parked(node.label, m.state, NOTHING))
        raise PathEnded
    target = next(t for t in reversed(frame.targets) if node.kind == "break" or t.continues)
    variables.unwind(m, target.depth)
    destination = target.breaks if node.kind == "break" else target.continues
    frame.parked.append(Parked(destination, m.state, NOTHING))
    raise PathEnded


def _return(m: Machine, node: ir.Return) -> None:
    m.frame.statement = node
    result = NOTHING if node.value is None else variables.full_expression(m, node.value)
    variables.unwind(m, 0, node.elided)
    ends_program = m.globals.whole_program and m.frame.function is m.setup.entry
    if ends_program and isinstance(result, Int) and result.term.constant:
        m.refuse()
    if not m.frame.is_last or m.frame.targets:
        m.frame.parked.append(Parked(RETURN, m.state, result))
    raise PathEnded


def sites_in(m: Machine, statement: ir.Stmt) -> frozenset[Span]:
    """The launch sites that a statement holds or may reach."""
    sites: set[Span] = set()
    for part in walk(statement):
        if isinstance(part, ir.Launch | ir.Call) and part.site is not None:
            sites.add(part.site)
        elif isinstance(part, ir.FunctionRef) and (
            callee := m.setup.program.function(part, m.unit)
        ):
            sites |= m.setup.program.sites_below(callee)
    return frozenset(sites)


def _try(m: Machine, node: ir.Try) -> None:
    for handler in node.handlers:
        m.miss(sites_in(m, handler), "it is reached from an exception handler")
    frame, start, throws, goes_on = m.frame, m.checkpoint(), m.recorder.throws, False
    waiting, stops = {id(jump.state) for jump in frame.parked}, m.recorder.stops
    frame.is_last = False
    try:
        m.execute(node.body)
        goes_on = True
    except PathEnded:
        m.frame = frame
    # A stand-in takes the test of a library that throws, such as `at`, for a fact.
    thrown = m.recorder.throws > throws or m.recorder.stops > stops
    if thrown and any(_resumes(m, start.state, each) for each in node.handlers):
        # The path that throws was dropped, so the checks that it failed are no facts after this.
        reason = Reason("exception", "it may follow an exception that was caught")
        states = [jump.state for jump in frame.parked if id(jump.state) not in waiting]
        for state in [*states, *[m.state] * goes_on]:
            state.doubts += (reason,) * (reason not in state.doubts)
        if not states and not goes_on:
            m.miss(m.setup.program.sites_below(m.setup.entry), reason.message)
    if not goes_on:
        raise PathEnded


def _resumes(m: Machine, state: State, handler: ir.Stmt) -> bool:
    """Whether the entry point may go on after a handler."""
    frame, parked = m.frame, len(m.frame.parked)
    with m.trial():
        m.state = state.fork()
        try:
            m.execute(handler)
        except PathEnded:
            outermost = frame.function is m.setup.entry
            return any(p.destination is not RETURN or not outermost for p in frame.parked[parked:])
    return True


def _asm(m: Machine, node: ir.Asm) -> None:
    inputs = [m.evaluate(operand) for operand in node.inputs]
    pointers: list[Value] = [value for value in inputs if isinstance(value, Pointer | Choice)]
    pointers += [v for v in inputs if isinstance(v, Int) and _is_address(v)]
    depends = NO_VARIABLES.union(*map(depends_on, inputs))
    if m.thread is not None:
        depends = depends.union(*(term.variables for term in m.thread.coordinates[0]))
        if pointers or node.jumps:
            message = "inline assembly gets a pointer" if pointers else "inline assembly may jump"
            m.doubt(Reason("asm", message, "", m.place(node.span)))
        elif not node.only_computes:
            m.caveat(Reason("asm", "inline assembly may touch memory", "", m.place(node.span)))
        if node.synchronises:
            why = "the barrier in inline assembly is not followed"
            barriers.arrive(m, Barrier(why, "unknown", "grid", m.place(node.span)))
        if node.jumps:
            m.assume(unknown_condition(depends))
    for region in memory.reachable(m, pointers):
        memory.forget(m, region)
    for address, type in node.outputs:
        accesses.store(m, m.evaluate(address), type, invented(type, "opaque", depends), node.span)


def _is_address(value: Int) -> bool:
    return any(isinstance(variable, Base) for variable in value.term.variables)


def _assume(m: Machine, node: ir.Assume) -> None:
    if node.on_entry and (
        m.frame.calls or m.frame.function is not m.setup.entry or m.globals.rehearsing
    ):
        return
    value = m.evaluate(node.value)
    condition = truth(value) if node.pointer is None else TRUE
    if node.pointer is not None:
        for when, pointer in targets(m.evaluate(node.pointer)):
            region = pointer.region
            end = pointer.offset + number(value) * node.element_size
            known = memory.extent_of(m, region)
            if known is not None:
                condition &= ~when | (known >= end)
            elif region.origin in ("caller", "opaque"):
                region.extent, region.span = end, node.span
                variables.mark_sizes(end)
    m.recorder.facts.append(Assumption(serial(), condition, m.state.path.conditions, node.span))
    m.assume(condition)


HANDLERS: dict[type, Callable[[Machine, Any], None]] = {
    ir.Block: _block,
    ir.Evaluate: _evaluate,
    ir.Declare: _declare,
    ir.DeclareStatic: _declare_static,
    ir.Initialise: _initialise,
    ir.If: _if,
    ir.Switch: _switch,
    ir.Jump: _jump,
    ir.Label: lambda m, node: _in_order(m, (node,)),
    ir.Return: _return,
    ir.Try: _try,
    ir.Asm: _asm,
    ir.Assume: _assume,
}
