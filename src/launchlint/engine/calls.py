"""Calls: executed where there is a body, modelled where there is a model, and otherwise opaque."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from launchlint.engine import variables
from launchlint.engine.expressions import label
from launchlint.engine.machine import RETURN, SOFT_STEP_LIMIT, Frame, Machine, OverBudget
from launchlint.engine.memory import memory
from launchlint.engine.memory.contents import invented, zero_of
from launchlint.engine.model import CallSite, Unmodelled
from launchlint.engine.opaque_calls import forget_globals, opaque_call, skipped_call
from launchlint.engine.state import PathEnded, join_all
from launchlint.engine.statements import sites_in
from launchlint.engine.values import NOTHING, Int, Struct, Value
from launchlint.engine.variables import Code
from launchlint.facts.findings import Reason
from launchlint.ir import nodes as ir
from launchlint.ir.printer import describe
from launchlint.ir.program import Function
from launchlint.ir.types import POINTER
from launchlint.ir.walk import walk
from launchlint.solver.terms import Term

# For a host function that does not use the GPU. Each costly call leaves less for the next.
STEPS_PER_PLAIN_CALL = 1200
STEPS_ALWAYS_GRANTED = 80
PLAIN_STEPS_PER_ENTRY = 6000
STEPS_PER_DEVICE_CALL = 4000
MAX_GPU_RECURSION = 6
MAX_PLAIN_RECURSION = 2
MAX_DEPTH = 80


def call(m: Machine, node: ir.Call) -> Value:
    callee = node.callee
    pointer = None if isinstance(callee, ir.FunctionRef) else m.evaluate(callee)
    arguments = [m.evaluate(argument) for argument in node.arguments]
    if isinstance(callee, ir.FunctionRef) and not node.virtual:
        result = dispatch(m, Code(callee, m.unit), arguments, node)
    else:
        options = _overriders(m, callee, arguments[0]) if pointer is None else _callees(m, pointer)
        result = m.each([(when, partial(dispatch, m, c, arguments, node)) for when, c in options])
    if node.span is not None and m.thread is None:
        label(m, result, node)
    return result


def _callees(m: Machine, pointer: Value) -> list[tuple[Term, Code | None]]:
    return [
        (when, p.region.payload if isinstance(p.region.payload, Code) else None)
        for when, p in memory.live_targets(m, pointer)
    ]


def _overriders(m: Machine, method: ir.Expr, receiver: Value) -> list[tuple[Term, Code | None]]:
    assert isinstance(method, ir.FunctionRef)
    options: list[tuple[Term, Code | None]] = []
    for when, tag in memory.live_targets(m, memory.peek(m, receiver, POINTER)):
        code = None
        if tag.region.origin == "handle" and isinstance(tag.region.payload, tuple):
            name, unit = tag.region.payload
            record = m.program.record(name, unit)
            key = dict(record.overriders).get(method.key, method.key) if record else method.key
            code = Code(method._replace(key=key), unit)
        else:
            names = (method.name.rpartition("::")[2],)
            m.miss(m.program.sites_named(names, m.unit), "it may be reached by a virtual call")
        options.append((when, code))
    return options


def dispatch(m: Machine, code: Code | None, arguments: list[Value], node: ir.Call) -> Value:
    if code is None:
        return opaque_call(m, describe(node.callee), arguments, node, library=False)
    reference = code.reference
    if reference.noreturn and any(isinstance(argument, ir.String) for argument in node.arguments):
        raise m.stop()  # it reports an error, and its body is not worth parsing
    model = m.models.declared(reference.name)
    if model is None:
        function = m.program.function(reference, code.unit)
        if function is not None and function.kernel and m.thread is None:
            return NOTHING  # called without a launch configuration, it fails and runs nothing
        if function is not None:
            return _follow(m, function, arguments, node)
        model = m.models.library(reference.name, m.thread is not None)
    if model is not None:
        # A user's own declaration of a library name may have fewer parameters.
        with suppress(Unmodelled, IndexError):
            result = model(CallSite(m, reference.name, arguments, node))
            return zero_of(node.type) if result is None else result
    if reference.noreturn:
        raise m.stop()
    if not reference.library and m.thread is None:
        variables.expose_unset_globals(m)
    return opaque_call(m, reference.name, arguments, node, reference.library)


def _follow(m: Machine, function: Function, arguments: list[Value], node: ir.Call) -> Value:
    """Executes a body, unless it recurses or costs too much."""
    depth = recursion = 0
    frame: Frame | None = m.frame
    while frame is not None:
        depth, recursion = depth + 1, recursion + (frame.function.key == function.key)
        frame = frame.parent
    stand_in = function.span is None
    gpu = not stand_in and m.thread is None and m.program.uses_gpu(function)
    if depth > MAX_DEPTH or recursion >= (
        MAX_GPU_RECURSION if gpu else MAX_PLAIN_RECURSION + 2 * stand_in
    ):
        return skipped_call(m, function, arguments, node, f"`{function.name}` recurses too deeply")
    if stand_in:
        return invoke(m, function, arguments, node)
    if m.thread is not None:
        return _follow_on_device(m, function, arguments, node)
    if m.steps > SOFT_STEP_LIMIT or function.key in m.heavy:
        return skipped_call(
            m, function, arguments, node, f"the step budget ran out before `{function.name}`"
        )
    if gpu:
        return invoke(m, function, arguments, node)
    return _follow_plain(m, function, arguments, node)


def _follow_on_device(
    m: Machine, function: Function, arguments: list[Value], node: ir.Call
) -> Value:
    """A helper that costs too much is given up, so that the rest of the kernel is still checked."""
    if function.key not in m.heavy:
        checkpoint, unrolled = m.checkpoint(), m.unrolled
        try:
            with m.budget(STEPS_PER_DEVICE_CALL):
                return invoke(m, function, arguments, node)
        except OverBudget:
            if m.steps > m.step_limit:
                raise
            m.heavy.add(function.key)
            m.roll_back(checkpoint._replace(facts=len(m.facts)))
            m.unrolled = unrolled
    return skipped_call(m, function, arguments, node, f"`{function.name}` is too long to follow")


def _follow_plain(m: Machine, function: Function, arguments: list[Value], node: ir.Call) -> Value:
    checkpoint, unrolled, summarising = m.checkpoint(), m.unrolled, m.summarising
    steps, spent = m.steps, m.plain_steps
    allowed = min(STEPS_PER_PLAIN_CALL, max(PLAIN_STEPS_PER_ENTRY - spent, STEPS_ALWAYS_GRANTED))
    try:
        with m.budget(allowed):
            return invoke(m, function, arguments, node)
    except OverBudget:
        m.heavy.add(function.key)
        m.roll_back(checkpoint)
        m.unrolled, m.summarising = unrolled, summarising
        return skipped_call(
            m, function, arguments, node, f"`{function.name}` is too long to follow"
        )
    finally:
        m.plain_steps = spent + max(m.steps - steps - STEPS_ALWAYS_GRANTED, 0)


def invoke(
    m: Machine, function: Function, arguments: Sequence[Value], node: ir.Call | None
) -> Value:
    caller = m.frame
    span = node.span if node is not None else None
    frame = m.frame = Frame(function, span, caller)
    frame.site = (node.site if node is not None else None) or (
        caller.site if function.span is None else None
    )
    frame.call = node
    if m.thread is not None and function.span is not None:
        m.thread.files[function.span.path] = None
    try:
        for position, parameter in enumerate(function.parameters):
            given = position < len(arguments)
            value = arguments[position] if given else invented(parameter.type, "opaque")
            address = variables.declare(m, parameter)
            memory.poke(m, address, parameter.type, value)
            # A kernel's parameters are copies of bytes; the host destroys its own.
            owned = parameter._replace(destructor=None) if function.kernel else parameter
            frame.scopes[0].append((address.region, owned))
            if parameter.span is not None and isinstance(value, Int):
                variables.name_after(m, value, parameter.name, parameter.type)
        body = (
            function.device_body if m.thread is not None and function.device_body else function.body
        )
        return _run_body(m, function, body)
    finally:
        m.frame = caller


def _run_body(m: Machine, function: Function, body: ir.Block) -> Value:
    frame, start = m.frame, m.state.fork() if _has_labels(m, body) else None
    ended = []
    try:
        m.execute(body)
        variables.unwind(m, 0)
        result = function.result
        ended.append((m.state, NOTHING if result.kind == "void" else invented(result, "opaque")))
    except PathEnded:
        m.frame = frame
    outcomes = [*m.collect(RETURN), *ended]
    if frame.parked and start is not None:
        # A goto led backwards or into a block, so some paths were not followed.
        reason = f"`{function.name}` has a goto that was not followed"
        m.miss(sites_in(m, body), reason)
        m.state = start
        m.doubt(Reason("goto", reason, "", function.span))
        if m.thread is None:
            forget_globals(m, function)
        for region in memory.reachable(
            m, [Struct(memory.contents_of(m, r)) for r, _ in frame.scopes[0]]
        ):
            memory.forget(m, region)
        return invented(function.result, "opaque") if function.result.kind != "void" else NOTHING
    m.state, value = join_all(outcomes)
    return value


def _has_labels(m: Machine, body: ir.Block) -> bool:
    key = ("labels", id(body))
    if key not in m.syntax:
        m.syntax[key] = (body, any(isinstance(part, ir.Jump) and part.label for part in walk(body)))
    return bool(m.syntax[key][1])
