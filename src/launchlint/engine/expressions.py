"""Evaluates expressions other than calls and launches."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Any

from launchlint.engine import arithmetic, floats, variables
from launchlint.engine.entry.names import member_name
from launchlint.engine.machine import Machine
from launchlint.engine.memory import accesses, comparisons, interior, memory, tables
from launchlint.engine.memory.contents import MAX_CELLS, ZEROS, invented, overwritten
from launchlint.engine.values import (
    NO_VARIABLES,
    NOTHING,
    NULL,
    NULL_REGION,
    Contents,
    Int,
    Pointer,
    Real,
    Struct,
    Value,
    depends_on,
    integer,
    is_data,
    joined,
    marks_of,
    moved,
    truth,
)
from launchlint.facts.trace import Measure
from launchlint.ir import nodes as ir
from launchlint.ir.printer import describe
from launchlint.ir.types import has_unknown_size
from launchlint.ir.walk import walk
from launchlint.solver.terms import FALSE, INPUT_KINDS, TRUE, Variable, const, serial

_EFFECTS = (ir.Assign, ir.Update, ir.Call, ir.Lost, ir.Construct, ir.New, ir.Launch, ir.Throw)
_EFFECTS_OR_SCOPES = (*_EFFECTS, ir.Sequence, ir.Temporary)

_GETTERS = re.compile(r"((\.|->)\w+\(\d*\))+$")
_PARSED_WORD = re.compile(r"^[\w:]+\((\w+\[\d+\])(?:, .*)?\)$")  # `atoi(argv[2])`


def is_pure(node: ir.Expr) -> bool:
    return not any(isinstance(part, _EFFECTS_OR_SCOPES) for part in walk(node))


def _integer(m: Machine, node: ir.Integer) -> Value:
    if node.type.kind == "pointer":
        return NULL if node.value == 0 else Pointer(NULL_REGION, const(node.value))
    return integer(node.value)


def _size_of(m: Machine, node: ir.SizeOf) -> Value:
    measure = Measure(serial(advance=True), node.operand, node.of_expression)
    unknown = has_unknown_size(node.operand)
    size = variables.size_of(m, node.operand) if unknown else const(node.value)
    return Int(size, frozenset((measure,)))


def _field(m: Machine, node: ir.Field) -> Value:
    base = m.evaluate(node.base)
    address = moved(base, const(node.offset)) if node.offset else base
    return interior.member_address(address, node)


def _offset(m: Machine, node: ir.Offset) -> Value:
    base, amount = m.evaluate(node.base), m.evaluate(node.amount)
    distance = arithmetic.byte_distance(amount) * node.scale
    if node.unit is not None:
        distance *= variables.size_of(m, node.unit)
    return moved(base, distance, marks_of(amount))


def _load(m: Machine, node: ir.Load) -> Value:
    address = node.address
    if type(address) is ir.Local:
        region = m.frame.locals.get(address.variable.slot)
        contents = m.state.store.get(region) if region is not None else None
        cell = contents.cells.get(0) if contents is not None and not m.state.pending else None
        if cell is not None and cell.type is node.type:
            return _settled(m, cell.value)  # type: ignore[arg-type]
    place = m.evaluate(address)
    value = accesses.load(m, place, node.type, node.span, address, named=True)
    if node.span is not None:
        label(m, value, node, place)
    elif isinstance(value, Int) and isinstance(value.term, Variable) and isinstance(place, Pointer):
        value.term.family = place.region if place.region.origin == "caller" else value.term.family
    if isinstance(value, Pointer) and value.region.origin in ("caller", "opaque"):
        value.region.loaded_from = value.region.loaded_from or address
    return _settled(m, value)


def _settled(m: Machine, value: Value) -> Value:
    """Drops the cases that the host has ruled out since, as after a failed call that it tested."""
    if m.thread is not None or not isinstance(value, Int):
        return value
    term = value.term
    while term.op == "ite" and (taken := m.bounds.decide(term.args[0])) is not None:
        term = term.args[1 if taken else 2]
    return value if term is value.term else Int(term, value.marks)


def label_members(m: Machine, node: ir.Call, arguments: Sequence[Value]) -> None:
    """Names the inputs that a call stored through references, as `cin >> opts.width` does."""
    for written, type, address in zip(node.arguments, node.types, arguments, strict=False):
        stored = type.element if type.reference and not type.const else None
        if stored is not None and stored.kind == "int" and isinstance(written, ir.Field):
            name = describe(ir.Load(written, stored))
            variables.name_after(m, memory.peek(m, address, stored), name, stored)


def label(m: Machine, value: Value, node: ir.Expr, place: Value | None = None) -> None:
    """Names a new input or buffer after the expression that gave it, until a variable holds it."""
    if isinstance(value, Int):
        term = value.term
        if isinstance(term, Variable) and not term.name and term.kind != "data":
            if place is not None and isinstance(node, ir.Load) and m.frame.calls:
                term.name = member_name(m, place, node.type)
            term.name = term.name or _PARSED_WORD.sub(r"\1", describe(node))
            if term.kind in INPUT_KINDS:
                m.recorder.provisional.add(term)
    elif isinstance(value, Pointer | Struct):
        # An accessor holds a tensor's address, which the user's code never sees.
        held = value.contents.scalars() if isinstance(value, Struct) else (value,)
        for region in (each.region for each in held if isinstance(each, Pointer)):
            given = region.origin in ("caller", "unset") and isinstance(value, Pointer)
            if not region.name and (given or region.tensor is not None):
                region.name = _GETTERS.sub("", describe(node)).replace(".operator->()", "")


def _assign(m: Machine, node: ir.Assign) -> Value:
    value = m.evaluate(node.value)
    address = m.evaluate(node.address)
    accesses.store(m, address, node.type, value, node.span, node.address, named=True)
    if node.span is not None and m.thread is None and variables.wants_name(m, value):
        variables.name_after(m, value, describe(ir.Load(node.address, node.type)), node.type)
    elif (
        isinstance(value, Int) and isinstance(address, Pointer) and address.region.span is not None
    ):
        # A stand-in stores into the user's variable, as `cin >> n` does.
        whole = address.region.origin == "variable" and address.region.extent is const(
            node.type.size
        )
        member = address.region.element is not None and address.region.element.kind == "record"
        if whole and not member and variables.wants_name(m, value):
            variables.name_after(m, value, address.region.name, node.type)
    return address if node.yields == "address" else value


def _update(m: Machine, node: ir.Update) -> Value:
    operand = m.evaluate(node.value)
    address = m.evaluate(node.address)
    old = accesses.load(m, address, node.type, node.span, node.address, named=True)
    new: Value
    if node.type.kind == "pointer":
        scale = (node.type.element.size if node.type.element else 1) or 1
        distance = arithmetic.byte_distance(operand) * (scale if node.op == "+" else -scale)
        new = moved(old, distance, marks_of(operand))
    elif node.computed_in == node.type:
        new = arithmetic.binary(m, node.op, old, operand, node.type, node)
    else:
        widened = arithmetic.converted(m, old, node.computed_in, node)
        result = arithmetic.binary(m, node.op, widened, operand, node.computed_in, node)
        new = arithmetic.converted(m, result, node.type, node)
    accesses.store(m, address, node.type, new, node.span, node.address, named=True)
    return address if node.yields == "address" else old if node.yields == "old" else new


def _binary(m: Machine, node: ir.Binary) -> Value:
    left = m.evaluate(node.left)
    if node.op in ("&&", "||"):
        return _logical(m, node, left)
    right = m.evaluate(node.right)
    result = arithmetic.binary(m, node.op, left, right, node.type, node)
    if type(left) is Real and m.thread is not None:
        comparisons.note(m, node, left, right, result)
    return result


def _logical(m: Machine, node: ir.Binary, left: Value) -> Value:
    conjunction = node.op == "&&"
    first = truth(left)
    goes_on = first if conjunction else ~first
    if m.bounds.decide(goes_on) is False:
        return Int(first, marks_of(left))
    rights: list[Value] = []
    if m.caches.about(node.right, is_pure):
        path = m.state.path
        m.state.path = path.then(goes_on, marks_of(left))
        try:
            rights.append(m.evaluate(node.right))
        finally:
            m.state.path = path
    else:
        m.branch(
            goes_on, marks_of(left), lambda: rights.append(m.evaluate(node.right)), lambda: None
        )
    second = truth(rights[0]) if rights else FALSE if conjunction else TRUE
    marks = joined(marks_of(left), marks_of(rights[0])) if rights else marks_of(left)
    return Int(first & second if conjunction else first | second, marks)


def _conditional(m: Machine, node: ir.Conditional) -> Value:
    condition = m.evaluate(node.condition)
    return m.branch(
        truth(condition),
        marks_of(condition),
        lambda: m.evaluate(node.then),
        lambda: m.evaluate(node.otherwise),
    )


def _sequence(m: Machine, node: ir.Sequence) -> Value:
    for statement in node.before:
        m.execute(statement)
    return m.evaluate(node.result)


def _as_table(node: ir.Aggregate) -> Contents | None:
    return tables.contents_of_table(node, MAX_CELLS)


def _aggregate(m: Machine, node: ir.Aggregate) -> Value:
    if (table := m.caches.about(node, _as_table)) is not None:
        return Struct(table)
    contents = Contents(ZEROS)
    for offset, type, part in node.parts:
        if isinstance(part, ir.String) and type.kind == "array":
            value = invented(type, "data")
        else:
            value = m.evaluate(part)
        contents = overwritten(contents, offset, type.size or 1, value, type)
    return Struct(contents)


def _temporary(m: Machine, node: ir.Temporary) -> Value:
    address = variables.declare(m, node.variable)
    variables.initialise(m, address, node.variable.type, node.value)
    # Its bytes stay until the block ends, since an initializer_list may still point to them.
    if node.extended or node.variable.destructor is None:
        m.frame.scopes[-1].append((address.region, node.variable))
    else:
        m.frame.temporaries.append((address.region, node.variable))
    return address


def _opaque(m: Machine, node: ir.Opaque) -> Value:
    operands = [m.evaluate(operand) for operand in node.operands]
    if node.type.kind == "void":
        return NOTHING
    depends = NO_VARIABLES.union(*map(depends_on, operands))
    return invented(node.type, "data" if any(map(is_data, operands)) else "opaque", depends)


def _throw(m: Machine, node: ir.Throw) -> Value:
    m.recorder.throws += node.span is not None
    m.refuse()
    raise m.stop()


HANDLERS: dict[type, Callable[[Machine, Any], Value]] = {
    ir.Integer: _integer,
    ir.SizeOf: _size_of,
    ir.Floating: lambda m, node: floats.constant(node.value, node.type),
    ir.String: variables.string_address,
    ir.Local: variables.local_address,
    ir.Global: variables.global_address,
    ir.FunctionRef: variables.function_address,
    ir.DynamicType: variables.type_tag,
    ir.Field: _field,
    ir.Offset: _offset,
    ir.Load: _load,
    ir.Assign: _assign,
    ir.Update: _update,
    ir.Unary: lambda m, node: arithmetic.unary(m, node, m.evaluate(node.operand)),
    ir.Binary: _binary,
    ir.Cast: lambda m, node: arithmetic.converted(m, m.evaluate(node.operand), node.type, node),
    ir.Conditional: _conditional,
    ir.Sequence: _sequence,
    ir.Aggregate: _aggregate,
    ir.Temporary: _temporary,
    ir.Opaque: _opaque,
    ir.Throw: _throw,
}
