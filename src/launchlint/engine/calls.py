"""Calls: executed where there is a body, modelled where there is a model, and otherwise opaque."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

from launchlint.engine import variables
from launchlint.engine.bodies import invoke
from launchlint.engine.expressions import label, label_members
from launchlint.engine.machine import Frame, Machine
from launchlint.engine.memory import accesses, footprints, memory
from launchlint.engine.memory.contents import invented, zero_of
from launchlint.engine.model import CallSite, Models, Unmodelled, dim3
from launchlint.engine.opaque_calls import (
    any_overrider,
    opaque_call,
    skipped_call,
    stays_on_host,
    unknown_callee,
)
from launchlint.engine.parts import SOFT_STEP_LIMIT, OverBudget
from launchlint.engine.premises import device_code
from launchlint.engine.values import NOTHING, Value
from launchlint.engine.variables import Code
from launchlint.ir import nodes as ir
from launchlint.ir.printer import describe
from launchlint.ir.program import Function
from launchlint.ir.types import POINTER, VOID
from launchlint.solver.terms import Term, const

STEPS_PER_DEVICE_CALL = 4000
STEPS_PER_COMPUTATION = 500
MAX_GPU_RECURSION = 6
MAX_PLAIN_RECURSION = 2
MAX_DEPTH = 80


def call(models: Models, m: Machine, node: ir.Call) -> Value:
    callee = node.callee
    pointer = None if isinstance(callee, ir.FunctionRef) else m.evaluate(callee)
    arguments = [m.evaluate(argument) for argument in node.arguments]
    if isinstance(callee, ir.FunctionRef) and not node.virtual:
        result = dispatch(models, m, Code(callee, m.unit), arguments, node)
    else:
        options = (
            _overriders(m, arguments[0], node) if pointer is None else _callees(m, pointer, node)
        )
        result = m.each(
            [(when, partial(dispatch, models, m, c, arguments, node)) for when, c in options]
        )
    if node.span is not None and m.thread is None:
        label(m, result, node)
        if m.recorder.provisional:
            label_members(m, node, arguments)
    return result


def chevrons(models: Models, m: Machine, node: ir.Launch) -> Value:
    kernel = m.evaluate(node.kernel)
    depth = len(m.frame.scopes)
    m.frame.scopes.append([])  # else a long function would keep the temporaries of each launch
    try:
        sizes = [*dim3(m.evaluate(node.grid)), *dim3(m.evaluate(node.block))]
        variables.unwind(m, depth)
    finally:
        del m.frame.scopes[depth:]
    rest = [m.evaluate(part) for part in (node.shared, node.stream, *node.arguments)]
    inside_stand_in = m.frame.function.span is None
    site = m.frame.site if inside_stand_in else node.site
    span = m.place(None if inside_stand_in else node.span)
    as_call = ir.Call(
        node.kernel, (node.kernel, node.grid), node.types, VOID, span, site=site or span
    )
    models.launch(CallSite(m, "<<<>>>", [kernel, *sizes, *rest], as_call))
    return NOTHING


def _callees(m: Machine, pointer: Value, node: ir.Call) -> list[tuple[Term, Code | None]]:
    options: list[tuple[Term, Code | None]] = []
    for when, target in memory.live_targets(m, pointer):
        device_code.entered(m, target.region, when, node.callee, node)
        code = target.region.payload
        if not isinstance(code, Code):
            unknown_callee(m, target.region, node)
        options.append((when, code if isinstance(code, Code) else None))
    return options


def _overriders(m: Machine, receiver: Value, node: ir.Call) -> list[tuple[Term, Code | None]]:
    method = node.callee
    assert isinstance(method, ir.FunctionRef)
    options: list[tuple[Term, Code | None]] = []
    if m.thread is not None:
        accesses.note_access(
            m, receiver, const(POINTER.size), False, node.span, POINTER, node.arguments[0]
        )
    for when, tag in memory.live_targets(m, memory.peek(m, receiver, POINTER)):
        device_code.entered(m, tag.region, when, node.arguments[0], node)
        code = None
        if tag.region.origin == "handle" and isinstance(tag.region.payload, tuple):
            name, unit = tag.region.payload
            record = m.setup.program.record(name, unit)
            key = dict(record.overriders).get(method.key, method.key) if record else method.key
            code = Code(method._replace(key=key), unit)
        elif not stays_on_host(m, method):
            unknown_callee(m, tag.region, node)
            names = (method.name.rpartition("::")[2],)
            m.miss(
                m.setup.program.sites_named(names, m.unit), "it may be reached by a virtual call"
            )
        options.append((when, code))
    return options


def dispatch(
    models: Models, m: Machine, code: Code | None, arguments: list[Value], node: ir.Call
) -> Value:
    if (
        code is None
        and node.virtual
        and isinstance(node.callee, ir.FunctionRef)
        and stays_on_host(m, node.callee)
    ):
        return any_overrider(m, node.callee, arguments, node)
    if code is None:
        return opaque_call(m, describe(node.callee), arguments, node, library=False)
    reference = code.reference
    if reference.noreturn and m.thread is not None:
        device_code.aborted(m, reference.name, node)
    if reference.noreturn and any(isinstance(argument, ir.String) for argument in node.arguments):
        m.refuse()
        raise m.stop()  # it reports an error, and its body is not worth parsing
    model = models.declared(reference.name)
    if model is None:
        function = m.setup.program.function(reference, code.unit)
        if function is not None and function.kernel and m.thread is None:
            return NOTHING  # called without a launch configuration, it fails and runs nothing
        if function is not None:
            return _follow(m, function, arguments, node)
        model = models.library(reference.name, m.thread is not None)
    if model is not None:
        with suppress(Unmodelled):
            result = model(CallSite(m, reference.name, arguments, node))
            return zero_of(node.type) if result is None else result
    if reference.noreturn:
        m.refuse()
        raise m.stop()
    if m.thread is None and not (reference.library or models.is_standard(reference.name, node)):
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
    gpu = not stand_in and m.thread is None and m.setup.program.uses_gpu(function)
    if depth > MAX_DEPTH or recursion >= (
        MAX_GPU_RECURSION if gpu else MAX_PLAIN_RECURSION + 2 * stand_in
    ):
        return skipped_call(m, function, arguments, node, f"`{function.name}` recurses too deeply")
    if stand_in:
        return invoke(m, function, arguments, node)
    if m.thread is not None:
        return _follow_on_device(m, function, arguments, node)
    if (
        not gpu
        and function.result.kind in ("void", "float")
        and footprints.only_computes(m, function)
    ):
        return _follow_computation(m, function, arguments, node)
    if m.budget.steps > SOFT_STEP_LIMIT or function.key in m.budget.heavy:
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
    if function.key not in m.budget.heavy:
        checkpoint = m.checkpoint()
        try:
            with m.budget.at_most(STEPS_PER_DEVICE_CALL):
                return invoke(m, function, arguments, node)
        except OverBudget:
            if m.budget.left < 0:
                raise
            m.budget.heavy.add(function.key)
            m.roll_back(checkpoint, keep_facts=True)
    return skipped_call(m, function, arguments, node, f"`{function.name}` is too long to follow")


def _follow_computation(
    m: Machine, function: Function, arguments: list[Value], node: ir.Call
) -> Value:
    """It cannot touch a size or a buffer, so its caller loses nothing if it is too long."""
    if function.key not in m.budget.long:
        checkpoint = m.checkpoint()
        try:
            with m.budget.apart(STEPS_PER_COMPUTATION):
                return invoke(m, function, arguments, node)
        except OverBudget:
            m.budget.long.add(function.key)
            m.roll_back(checkpoint)
    footprints.forget_numbers(m, function, arguments)
    m.state.pending = ()
    return NOTHING if function.result.kind == "void" else invented(function.result, "data")


def _follow_plain(m: Machine, function: Function, arguments: list[Value], node: ir.Call) -> Value:
    checkpoint = m.checkpoint()
    with m.budget.plain_call() as allowed:
        try:
            with m.budget.at_most(allowed):
                return invoke(m, function, arguments, node)
        except OverBudget:
            m.budget.heavy.add(function.key)
            m.roll_back(checkpoint)
        return skipped_call(
            m, function, arguments, node, f"`{function.name}` is too long to follow"
        )
