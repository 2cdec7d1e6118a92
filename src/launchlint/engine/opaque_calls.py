"""Calls whose body is missing or is not followed: they make opaque what they could write."""

from __future__ import annotations

from collections.abc import Sequence

from launchlint.engine import variables
from launchlint.engine.machine import Machine
from launchlint.engine.memory import memory
from launchlint.engine.memory.contents import filler, invented, zero_of
from launchlint.engine.premises import (
    concurrency,
    device_code,
    handlers,
    lifetimes,
    pools,
    unseen_effects,
)
from launchlint.engine.values import (
    NO_VARIABLES,
    NOTHING,
    Choice,
    Pointer,
    Region,
    Struct,
    Value,
    depends_on,
    is_data,
    targets,
    unknown_condition,
)
from launchlint.facts.findings import Reason
from launchlint.ir import nodes as ir
from launchlint.ir.program import Function
from launchlint.ir.source import Span
from launchlint.ir.types import POINTER, Type
from launchlint.ir.walk import walk
from launchlint.solver.terms import Variable, const

_GRAVE = ("any buffer", "anything")


def skipped_call(
    m: Machine, function: Function, arguments: list[Value], node: ir.Call, why: str
) -> Value:
    """A body that is not executed may do anything that its text allows."""
    if m.thread is not None:
        m.doubt(Reason("budget", why, "", m.place(node.span)))
    else:
        own = frozenset(filter(None, [node.site]))
        m.miss(m.setup.program.sites_below(function) | own, why, over_budget=True)
        forget_globals(m, function)
        if m.setup.program.uses_gpu(function):
            m.doubt(Reason("budget", f"a call before it may free its buffers: {why}"))
            handlers.may_run(m, function.name)
    # On the host its text shows whether it calls the GPU's API, and the doubt covers that.
    return opaque_call(m, function.name, arguments, node, library=False, seen=True)


def unknown_callee(m: Machine, code: Region, node: ir.Call) -> None:
    """The host calls through a pointer that was lost track of: any of its functions may run.

    An unseen caller's function can reach only what it is handed.
    """
    if m.thread is None and code.origin not in ("caller", *memory.NO_MEMORY):
        span = m.place(node.span)
        message = f"it is not known which function is called on line {span.line}"
        m.caveat(Reason("indirect-call", message, "", span))


def stays_on_host(m: Machine, method: ir.FunctionRef) -> bool:
    """Whether all that a virtual call may run is in sight, and none of it leads to the GPU."""
    program = m.setup.program
    found = list(program.overriders(method, m.unit)) if m.thread is None else []
    if not found or any(map(program.uses_gpu, found)):
        return False
    seen = {(function.unit, function.key) for function in found}
    for function in found:
        for part in walk(function.body):
            if isinstance(part, ir.Lost) or (isinstance(part, ir.Call) and _is_indirect(part)):
                return False
            if not isinstance(part, ir.FunctionRef):
                continue
            callee = program.function(part, function.unit)
            if callee is None and (not part.library or m.setup.library.harm(part.name) in _GRAVE):
                return False
            if callee is not None and (callee.unit, callee.key) not in seen:
                seen.add((callee.unit, callee.key))
                found.append(callee)
    return True


def _is_indirect(call: ir.Call) -> bool:
    return call.virtual or not isinstance(call.callee, ir.FunctionRef)


def any_overrider(
    m: Machine, method: ir.FunctionRef, arguments: list[Value], node: ir.Call
) -> Value:
    """Such a call on an object that was lost track of does what the text of any of them allows."""
    for function in m.setup.program.overriders(method, m.unit):
        forget_globals(m, function)
    return opaque_call(m, method.name, arguments, node, library=False, seen=True)


def forget_globals(m: Machine, function: Function) -> None:
    """Host code runs `function` without its being followed."""
    for reference, unit in m.setup.program.globals_changed(function):
        region = variables.global_region(m, reference, unit)
        for reached in memory.reachable(m, [Pointer(region)]):
            memory.forget(m, reached)


def _pointers(arguments: Sequence[Value]) -> list[Value]:
    return [value for value in arguments if isinstance(value, Pointer | Choice | Struct)]


def opaque_call(
    m: Machine, name: str, arguments: list[Value], node: ir.Call, library: bool, seen: bool = False
) -> Value:
    library = library or (m.thread is None and not seen and m.setup.library.is_standard(name, node))
    if m.thread is not None and library:
        device_code.lent(m, name, arguments, node)
    elif m.thread is None and not seen:
        _may_free(m, name, arguments, node, library)
    depends = NO_VARIABLES.union(*map(depends_on, arguments))
    if m.thread is None and not library:
        m.recorder.throws += 1
        if node.type.kind == "void" and depends and not _pointers(arguments):
            m.assume(unknown_condition(depends))  # it may be there to check its arguments
    if m.thread is not None and not library:
        message = f"`{name}` has no body or model"
        m.doubt(Reason("unmodelled-call", message, "include its definition", m.place(node.span)))
    if m.thread is not None:
        depends = depends.union(*(t.variables for axes in m.thread.coordinates[:2] for t in axes))
    elif not library or m.setup.library.may_wait(name):
        m.state.pending = ()
    chained = _returns_its_stream(node, library)
    for position, value in enumerate(arguments):
        if not isinstance(value, Pointer | Choice | Struct) or (chained and position == 0):
            continue
        type = node.types[position] if position < len(node.types) else POINTER
        if not library and not isinstance(value, Struct):
            pointees = (memory.contents_of(m, pointer.region) for _, pointer in targets(value))
            depends = depends.union(*(depends_on(Struct(contents)) for contents in pointees))
        _escape(m, name, value, type, node, position, library, depends)
    if m.thread is None and library and m.setup.library.calls_later(name):
        concurrency.expose(m, _within_reach_of_callbacks(m, arguments, node), name)
    if chained:
        return arguments[0]
    if node.type.kind == "void":
        return NOTHING
    if m.setup.library.succeeds(name, node.type):
        return zero_of(node.type)
    loaded = m.thread is not None and library and any(map(is_data, arguments))
    if loaded:
        depends = NO_VARIABLES.union(*map(depends_on, arguments))
    return invented(node.type, "data" if loaded else "opaque", depends)


def _within_reach_of_callbacks(m: Machine, arguments: list[Value], node: ir.Call) -> list[Region]:
    """Their data is the last pointer that the library gets."""
    pointers = [v for v, type in zip(arguments, node.types, strict=False) if type.kind == "pointer"]
    starts = pointers[-1:]
    for region in (pointer.region for value in pointers for _, pointer in targets(value)):
        callback = variables.function_in(m, region)
        changed = m.setup.program.globals_changed(callback) if callback else ()
        starts += [Pointer(variables.global_region(m, *each)) for each in changed]
    return memory.reachable(m, starts)


def _may_free(m: Machine, name: str, arguments: list[Value], node: ir.Call, library: bool) -> None:
    harm, span = m.setup.library.harm(name) if library else "its arguments", m.place(node.span)
    why = f"`{name}` on line {span.line} has no model"
    if name == device_code.UNSEEN_USE:
        variables.forget_symbols(m)  # it may run the program's own code on the device
    if not library:
        pools.draw(m, span)
        handlers.may_run(m, name)
        within_reach = unseen_effects.called(m, name, arguments, span)
        lifetimes.suspect(m, within_reach, f"{why}, and a global leads to it", span)
    if harm == "its arguments":
        lifetimes.handed_over(m, memory.reachable(m, arguments), name, span)
    elif harm == "any buffer":
        lifetimes.suspect(m, lifetimes.buffers(m), why, span)
    elif harm == "anything":
        m.caveat(Reason("unmodelled-call", why, "", span))


def _returns_its_stream(node: ir.Call, library: bool) -> bool:
    if not (library and node.type.reference and node.types and node.types[0].element is not None):
        return False
    result = node.type.element
    return (
        result is not None and result.kind == "record" and result.name == node.types[0].element.name
    )


def _lambda_sites(m: Machine) -> frozenset[Span]:
    frame = m.frame
    while frame.function.span is None and frame.parent is not None:
        frame = frame.parent
    return m.setup.program.sites_below(frame.function)


def _escape(
    m: Machine,
    name: str,
    value: Value,
    type: Type,
    node: ir.Call,
    position: int,
    library: bool,
    depends: frozenset[Variable],
) -> None:
    """Unknown code gets a pointer, or a struct that may hold some."""
    direct = [] if isinstance(value, Struct) else [p for _, p in targets(value)]
    # A function whose address is taken is an entry point of its own, but a lambda is not.
    closure = "(lambda" in type.name + (type.element.name if type.element else "")
    if m.thread is None and closure and "(lambda" not in name:
        m.miss(_lambda_sites(m), f"a lambda that is passed to `{name}` may reach it")
    for pointer in direct if m.thread is None else ():
        callback = variables.function_in(m, pointer.region)
        if callback is not None and not callback.kernel:
            forget_globals(m, callback)
            if m.setup.program.uses_gpu(callback):
                why = f"`{callback.name}` is handed to `{name}`, which may call it"
                lifetimes.suspect(m, lifetimes.buffers(m), why, node.span)
    reached = memory.reachable(m, [value])
    if m.thread is not None and any(r.space != "private" and not r.read_only for r in reached):
        message = f"a pointer is passed to `{name}`, which has no body or model"
        m.doubt(Reason("unmodelled-call", message, "include its definition", m.place(node.span)))
    own = {pointer.region for pointer in direct}
    member = node.arguments[position] if position < len(node.arguments) else None
    for region in reached:
        if region in own and type.const:
            continue
        if region not in own and library and not closure and region.space == "host":
            continue
        if region in own and isinstance(member, ir.Field) and member.type.size and member.name:
            memory.fill_bytes(m, value, const(member.type.size), filler("opaque", depends))
        else:
            memory.forget(m, region, "opaque", depends)
