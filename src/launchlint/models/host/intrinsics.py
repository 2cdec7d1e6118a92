"""The operations of launchlint_intrinsics.h, on which the stand-in headers are built."""

from __future__ import annotations

from launchlint.engine import variables
from launchlint.engine.memory.contents import filler, select
from launchlint.engine.model import CallSite, Model, Unmodelled
from launchlint.engine.values import (
    Elements,
    Int,
    Pointer,
    Region,
    Value,
    integer,
    new_input,
    truth,
)
from launchlint.facts.findings import Reason
from launchlint.facts.trace import Access, Collective, Touch
from launchlint.ir.types import Type
from launchlint.models.buffers import Shape, Side, transfer
from launchlint.models.host.libc import read_range, write_range
from launchlint.solver.intervals import SMALL_INPUT
from launchlint.solver.terms import ONE, ZERO, Term, Variable, VariableKind, const, serial


def _bounded(call: CallSite, variable: Variable, low: Term, high: Term) -> Value:
    call.path.assume((variable >= low) & (variable <= high))
    return Int(variable)


def _input(call: CallSite) -> Value:
    name = call.text(0)
    kind: VariableKind = "input" if call.whole_program else "caller"
    variable = new_input(name.value if name else "", kind, call.term(1).low, call.term(2).high)
    if not variable.name:
        call.memory.name_later(variable)
    return _bounded(call, variable, call.term(1), call.term(2))


def _opaque(call: CallSite) -> Value:
    variable = Variable("", "opaque", call.term(0).low, call.term(1).high)
    variable.ordinary = const(SMALL_INPUT)
    thread = call.thread
    if thread is not None:
        variable.depends = variable.depends.union(*(t.variables for t in thread.coordinates[0]))
    return _bounded(call, variable, call.term(0), call.term(1))


def _is_constant(call: CallSite) -> Value:
    known = call.constant(0) is not None
    if not known and call.path.looped:
        call.path.prefer_single_trips()
    return integer(known)


class _DroppedChecks(list[tuple[int, int]]):
    """How many conditions and facts there were when each began."""


def _dropped_check(call: CallSite) -> None:
    """Brackets an `assert` that NDEBUG removes: no proof may rest on what it tests or does."""
    begun = call.kept(_DroppedChecks)
    if not call.constant(0):
        begun.append((len(call.path.guard), len(call.facts)))
    elif begun:
        conditions, facts = begun.pop()
        acted = not all(isinstance(fact, Access) for fact in call.facts[facts:])
        if call.thread is None and (acted or len(call.path.guard) > conditions):
            message = f"NDEBUG removes the `assert` on line {call.span.line}"
            call.path.caveat(Reason("unchecked-input", message, "check it with `if`", call.span))


def _unknown(call: CallSite) -> None:
    reason = call.text(0)
    call.path.doubt(Reason("unmodelled-call", reason.value if reason else "", "", call.span))


def _unproved(call: CallSite) -> None:
    reason = call.text(0)
    call.path.caveat(Reason("unmodelled-call", reason.value if reason else "", "", call.span))


def _unproved_unless_pure(call: CallSite) -> None:
    region = call.region(1)
    function = None if region is None else call.function_in(region)
    if function is None or not call.memory.only_sets_floats(function):
        _unproved(call)


def _thread(call: CallSite) -> Value:
    thread, which, axis = call.thread, call.constant(0), call.constant(1)
    if thread is None or which is None or axis is None or which > 3 or axis > 2:
        raise Unmodelled
    return Int(thread.coordinates[which][axis])


def _write(call: CallSite) -> None:
    write_range(call, 0, call.term(1))
    call.memory.fill_bytes(call.arguments[0], call.term(1), filler("data"))


def _fill(call: CallSite) -> None:
    call.memory.fill_bytes(call.arguments[0], call.term(1), filler("data"))
    for _, pointer in call.memory.live_targets(call.arguments[0]):
        call.record(Touch(serial(), pointer.region))


def _library_range(call: CallSite) -> None:
    name, given = call.text(0), Side(call.arguments[1])
    call.name = name.value if name else call.name
    if call.thread is not None:
        message = f"`{call.name}` is not followed inside a kernel"
        call.path.doubt(Reason("unmodelled-call", message, "", call.span))
    target, source = (given, None) if call.constant(3) else (None, given)
    transfer(call, target, source, Shape(call.arguments[2]))


def _collective(call: CallSite) -> None:
    name = call.text(0)
    if call.thread is not None and name is not None:
        present, threads, needed = (call.term(position) for position in (1, 2, 3))
        call.record(Collective(name.value, present, threads, needed, call.path.guard, call.span))


def _aligned(call: CallSite) -> None:
    size = call.constant(1)
    if size is None:
        raise Unmodelled
    unit = Type("record", f"{size} bytes", size, alignment=size)
    call.memory.note_access(call.arguments[0], ZERO, False, call.node.span, unit, None, "type")


def _within(call: CallSite) -> None:
    if call.thread is not None:
        what, array = call.text(2), call.memory.live_targets(call.arguments[3])[0][1].region
        name = array.name or (what.value if what else "")
        axis = Region(name, "private", "heap", None, call.term(1))
        axis.axis_of = array
        call.memory.note_access(Pointer(axis, call.term(0)), ONE, False, call.node.span)


def _resize(call: CallSite) -> None:
    variables.mark_sizes(call.term(1))
    for when, pointer in call.memory.live_targets(call.arguments[0]):
        region = pointer.region
        old = call.memory.extent_of(region)
        if region.extent is not None and old is not None:
            new = select(when, call.arguments[1], Int(old))
            call.memory.set_attribute(region, "extent", new, Int(region.extent))
            if region.space == "host" and call.path.bounds.decide(call.term(1) <= old) is not True:
                why = f"its container grows on line {call.span.line}, and may move"
                call.memory.suspect([region], why, call.span)
                call.memory.moved_away(region, call.span)


def _on_device(call: CallSite, region: Region) -> None:
    region.space, region.span = "device", call.span
    region.make_present()
    variables.mark_sizes(call.term(1))


def _caller_elements(call: CallSite) -> Value:
    for _, pointer in call.memory.live_targets(call.arguments[0]):
        region = pointer.region
        if region.origin == "caller" and region.extent is None and region.elements is None:
            _on_device(call, region)
            variables.mark_sizes(call.term(2))
            region.elements = Elements(call.term(1), call.term(2))
    return call.arguments[0]


def _caller_buffer(call: CallSite) -> Value:
    for _, pointer in call.memory.live_targets(call.arguments[0]):
        region = pointer.region
        if region.origin == "caller" and region.extent is not None and call.constant(2):
            # Another arm of a dispatch on the element type gave it an extent of its own.
            size = Int(pointer.offset + call.term(1))
            call.memory.set_attribute(region, "extent", size, Int(region.extent))
        elif region.origin == "caller" and region.extent is None:
            _on_device(call, region)
            if call.constant(2):
                region.extent = pointer.offset + call.term(1)
            else:
                region.at_least = pointer.offset + call.term(1)
    return call.arguments[0]


class _Viewed(set[Region]):
    """Buffers that the program has made a span of: that span's size says nothing about them."""


def _view(call: CallSite) -> None:
    call.kept(_Viewed).update(p.region for _, p in call.memory.live_targets(call.arguments[0]))


def _caller_span(call: CallSite) -> None:
    pointer, size = call.arguments[0], call.term(1)
    if not isinstance(pointer, Pointer) or pointer.region in call.kept(_Viewed):
        return
    region = pointer.region
    given = size.variables and all(variable.kind == "caller" for variable in size.variables)
    if given and region.origin == "caller" and region.extent is None and pointer.offset is ZERO:
        variables.mark_sizes(size)
        region.make_present()
        region.extent = size


def _same_type(call: CallSite) -> Value:
    flag = Variable("", "opaque", 0, 1)
    flag.compiled = True
    return Int(flag >= 1)


MODELS: dict[str, Model] = {
    "type_info::__same": _same_type,
    "__ll_input": _input,
    "__ll_opaque": _opaque,
    "__ll_assume": lambda call: call.path.assume(truth(call.arguments[0])),
    "__ll_certain": lambda call: integer(call.path.bounds.decide(truth(call.arguments[0])) is True),
    "__ll_unknown": _unknown,
    "__ll_unproved": _unproved,
    "__ll_unproved_unless_pure": _unproved_unless_pure,
    "__ll_count_threads": lambda call: call.path.count_threads(call.term(0)),
    "__ll_may_throw": lambda call: call.path.may_throw(),
    "__ll_dropped_check": _dropped_check,
    "__ll_is_constant": _is_constant,
    "__ll_thread": _thread,
    "__ll_read": lambda call: read_range(call, 0, call.term(1)),
    "__ll_write": _write,
    "__ll_library_range": _library_range,
    "__ll_collective": _collective,
    "__ll_aligned": _aligned,
    "__ll_within": _within,
    "__ll_fill": _fill,
    "__ll_resize": _resize,
    "__ll_caller_buffer": _caller_buffer,
    "__ll_caller_elements": _caller_elements,
    "is_constant_evaluated": lambda call: None,  # what the engine executes is run time
    "__ll_view": _view,
    "__ll_caller_span": _caller_span,
}
