"""Code that is not known: it did not parse, is not declared, or was left out.

A plain run takes the worst that such code could do. A trusting run takes the likeliest: it leaves
alone the variables that have a value.
"""

from __future__ import annotations

from launchlint.engine import variables
from launchlint.engine.machine import Machine
from launchlint.engine.memory import memory
from launchlint.engine.memory.contents import filler, invented
from launchlint.engine.opaque_calls import forget_globals, opaque_call
from launchlint.engine.premises import lifetimes
from launchlint.engine.values import (
    NO_VARIABLES,
    NOTHING,
    Cell,
    Contents,
    Filler,
    Int,
    Pointer,
    Region,
    SourceKind,
    Struct,
    Value,
    depends_on,
    targets,
    unknown_condition,
)
from launchlint.facts.findings import Reason
from launchlint.ir import nodes as ir
from launchlint.ir.printer import describe
from launchlint.ir.types import POINTER, Type
from launchlint.solver.terms import ZERO, variables_of


def unknown_code(m: Machine, node: ir.Lost) -> Value:
    if node.cause == "call":
        return _undeclared_call(m, node)
    return _elision(m, node) if node.cause == "elision" else _damage(m, node)


def _damage(m: Machine, node: ir.Lost) -> Value:
    addresses = [m.evaluate(variable) for variable in node.variables]
    regions = memory.reachable(m, addresses)
    depends = NO_VARIABLES.union(*(depends_on(Struct(memory.contents_of(m, r))) for r in regions))
    span = m.place(node.span)
    if m.thread is not None:
        remedy = "give the missing header's folder with -I, or its macros with -D"
        m.doubt(
            Reason("parse-error", f"line {span.line} did not parse: {node.reason}", remedy, span)
        )
    else:
        sites = m.setup.program.sites_named(node.names, m.unit)
        m.miss(sites, f"a call on line {span.line} did not parse: {node.reason}")
        m.state.pending = ()
        changed = m.setup.program.globals_changed_by(node.names, m.unit)
        held = [Pointer(variables.global_region(m, *each)) for each in changed]
        regions = memory.reachable(m, [*addresses, *held])
        named = f"line {span.line} names it, and did not parse"
        lifetimes.suspect(m, regions, node.reason if node.runs else named, span)
        _run_unfollowed(m, node)
        _note_jumps(m, node)
    for region in regions:
        memory.forget(m, region, "lost", depends)
    # It may have been a guard: nothing after it is certain to be reached.
    m.assume(unknown_condition(depends, "lost"))
    return NOTHING if node.type.kind == "void" else invented(node.type, "lost", depends)


def _note_jumps(m: Machine, node: ir.Lost) -> None:
    """A jump may pass over an allocation, or come back to a launch with other values."""
    span = m.place(node.span)
    why = f"line {span.line} did not parse, and may jump"
    if "goto" in node.names:
        m.miss(m.setup.program.sites_below(m.frame.function), why)
    if "goto" in node.names or (m.frame.targets and {"break", "continue"} & {*node.names}):
        m.caveat(Reason("parse-error", why, "", span))


def _run_unfollowed(m: Machine, node: ir.Lost) -> None:
    if node.hides_call:
        span = m.place(node.span)
        m.caveat(Reason("indirect-call", f"on line {span.line}, {node.reason}", "", span))
    function = m.setup.program.function(node.runs, m.unit) if node.runs else None
    if function is None:
        return
    m.miss(m.setup.program.sites_below(function), node.reason)
    forget_globals(m, function)
    if m.setup.program.uses_gpu(function):
        lifetimes.suspect(m, lifetimes.buffers(m), node.reason, m.place(node.span))


def _undeclared_call(m: Machine, node: ir.Lost) -> Value:
    name = node.names[0] if node.names else node.reason
    arguments = [m.evaluate(argument) for argument in node.arguments]
    addresses = [m.evaluate(variable) for variable in node.variables]
    span = m.place(node.span)
    if m.thread is None:
        why = f"`{name}` is not declared on line {span.line}"
        m.miss(m.setup.program.sites_named(node.names, m.unit), why)
        variables.expose_unset_globals(m)
    call = ir.Call(ir.FunctionRef("", name), (), tuple(map(_as_given, node.types)), node.type, span)
    result = opaque_call(m, name, arguments, call, library=False)
    for variable, address in zip(node.variables, addresses, strict=True):
        effect = "does not change"
        for _, pointer in targets(address):
            cells = memory.contents_of(m, pointer.region).cells.values()
            if cells and all(map(_is_blank, cells)):
                effect = "sets"
            if not m.setup.trusting:
                memory.forget(m, pointer.region, "lost")
            else:
                _keep_given_values(m, pointer.region, "opaque")
        guess = f"`{name}` {effect} `{describe(ir.Load(variable, node.type))}`"
        m.recorder.guesses[span, guess] = None
    if m.thread is not None and node.type.kind == "void" and node.names:
        depends = NO_VARIABLES.union(*map(depends_on, arguments))
        m.assume(unknown_condition(depends, "lost"))  # a macro, and perhaps a guard
    if node.ends_branch and not any(isinstance(a, Pointer) and a.region.span for a in arguments):
        tested = m.state.path.conditions[-1:]
        m.assume(unknown_condition(variables_of(tested), "lost"))
    return result


def _as_given(argument: Type) -> Type:
    """Nothing says that the parameter is const, but a closure is known by its type's name."""
    return POINTER._replace(name=argument.name)


def _elision(m: Machine, node: ir.Lost) -> Value:
    span = m.place(node.span)
    m.recorder.guesses[span, "the part left out changes no value, and checks nothing"] = None
    m.doubt(Reason("left-out", f"a part is left out on line {span.line}", "give all of it", span))
    if m.thread is None:
        variables.expose_unset_globals(m)
        m.state.pending = ()
    if not m.setup.trusting:
        m.assume(unknown_condition(NO_VARIABLES, "lost"))
    for region in memory.reachable(m, [m.evaluate(variable) for variable in node.variables]):
        if m.setup.trusting and region.origin == "variable":
            _keep_given_values(m, region, "caller" if m.thread is None else "opaque")
        elif region.origin != "caller" or not m.setup.trusting:
            memory.forget(m, region, "lost")
    return NOTHING


def _keep_given_values(m: Machine, region: Region, otherwise: SourceKind) -> None:
    """What is unset, zero or null is likely waiting for the unknown code to set it."""
    contents = memory.contents_of(m, region)
    given = {offset: cell for offset, cell in contents.cells.items() if not _is_blank(cell)}
    if contents.fill.source.kind in ("unset", "zero") or len(given) < len(contents.cells):
        memory.forget(m, region)
        fill = filler("opaque" if contents.cells else otherwise)
        m.state.store[region] = Contents(fill, given)


def _is_blank(cell: Cell) -> bool:
    value = cell.value
    if isinstance(value, Filler):
        return value.source.kind in ("unset", "zero")
    if isinstance(value, Pointer):
        return value.region.origin in ("null", "unset")
    return isinstance(value, Int) and value.term is ZERO
