"""A declared model's C expressions, compiled to functions of a call's arguments.

Integer arithmetic is exact: a role says what a call means, not how the callee computes it.
"""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from launchlint.engine.arithmetic import COMPARISONS, compare
from launchlint.engine.memory.contents import select, value_at
from launchlint.engine.model import CallSite, Unmodelled
from launchlint.engine.values import (
    Int,
    Struct,
    Value,
    integer,
    joined,
    marks_of,
    moved,
    number,
    truth,
)
from launchlint.ir.types import LONG, POINTER, Type
from launchlint.models.declared.prototypes import parse_expression
from launchlint.solver.operators import div, mod, pow2
from launchlint.solver.terms import Term, const

_SIZES = {
    **dict.fromkeys(("char", "bool", "int8_t", "uint8_t"), 1),
    **dict.fromkeys(("short", "half", "__half", "int16_t", "uint16_t"), 2),
    **dict.fromkeys(("int", "float", "int32_t", "uint32_t"), 4),
    **dict.fromkeys(("long", "double", "size_t", "ptrdiff_t", "int64_t", "uint64_t"), 8),
}
_TYPEDEFS = sorted(_SIZES.keys() - {"char", "short", "int", "float", "long", "double"})
_OPERATORS: dict[str, Callable[[Term, Term], Term]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": div,
    "%": mod,
    "<<": lambda value, bits: value * pow2(bits),
    ">>": lambda value, bits: div(value, pow2(bits)),
    **{op: partial(compare, op) for op in COMPARISONS},
}


class Operand(NamedTuple):
    value: Value
    type: Type
    address: Value | None = None


Role = Callable[[CallSite, Sequence[Operand]], Operand]


def compile_role(text: str, parameters: Sequence[str]) -> Role:
    types = [name for name in _TYPEDEFS if name not in parameters]
    return _compile(parse_expression(text, types), parameters)


def dereferenced(call: CallSite, pointer: Operand) -> Operand:
    element = pointer.type.element
    if element is None:
        raise Unmodelled
    if element.kind in ("function", "array"):
        return pointer
    return Operand(call.memory.peek(pointer.value, element), element, pointer.value)


def _compile(node: Any, parameters: Sequence[str]) -> Role:
    def apply(function: Callable[..., Operand], *nodes: Any) -> Role:
        parts = [_compile(part, parameters) for part in nodes]
        return lambda call, arguments: function(call, *(part(call, arguments) for part in parts))

    match type(node).__name__:
        case "ID" if node.name in parameters:
            position = parameters.index(node.name)
            return lambda call, arguments: arguments[position]
        case "ID":
            known = ", ".join(filter(None, parameters)) or "none with a name"
            raise ValueError(f"`{node.name}` is not a parameter; the prototype has {known}")
        case "Constant" if "int" in node.type and node.value[0].isdigit():
            digits = node.value.rstrip("uUlL")
            return _constant(int(digits, 8 if re.fullmatch(r"0\d+", digits) else 0))
        case "UnaryOp" if node.op == "sizeof" and type(node.expr).__name__ == "Typename":
            return _constant(_size_of(node.expr.type))
        case "UnaryOp" if node.op in _UNARY:
            return apply(_UNARY[node.op], node.expr)
        case "BinaryOp" if node.op in _OPERATORS:
            return apply(partial(_binary, node.op), node.left, node.right)
        case "TernaryOp":
            return apply(_choose, node.cond, node.iftrue, node.iffalse)
        case "StructRef":
            return apply(partial(_member, node.field.name), node.name)
        case "Cast" if type(node.to_type.type).__name__ == "PtrDecl":
            element = Type("opaque", "?", _size_of(node.to_type.type.type, void=1))
            pointer = POINTER._replace(element=element)
            return apply(lambda call, operand: Operand(operand.value, pointer), node.expr)
    raise ValueError(
        "only parameters, their members, integers, arithmetic, `?:`, `sizeof` and pointer casts "
        "may be used"
    )


def _constant(value: int) -> Role:
    return lambda call, arguments: Operand(integer(value), LONG)


def _size_of(node: Any, void: int = 0) -> int:
    if type(node).__name__ == "PtrDecl":
        return POINTER.size
    names = getattr(node.type, "names", ["?"])
    words = [name for name in names if name not in ("signed", "unsigned", "int")] or ["int"]
    size = void if words == ["void"] else _SIZES.get(words[0], 0)
    if not size or len(set(words)) > 1:
        raise ValueError("only the size of a built-in arithmetic type is known")
    return size


def _binary(op: str, call: CallSite, left: Operand, right: Operand) -> Operand:
    if op == "+" and right.type.kind == "pointer":
        left, right = right, left
    if not isinstance(right.value, Int):
        raise Unmodelled
    marks = joined(marks_of(left.value), right.value.marks)
    if left.type.element is not None and op in ("+", "-"):
        step = (left.type.element.size or 1) * (1 if op == "+" else -1)
        return Operand(moved(left.value, number(right.value) * step, marks), left.type)
    return Operand(Int(_OPERATORS[op](number(left.value), number(right.value)), marks), LONG)


def _choose(call: CallSite, test: Operand, then: Operand, otherwise: Operand) -> Operand:
    return Operand(select(truth(test.value), then.value, otherwise.value), then.type)


def _member(name: str, call: CallSite, holder: Operand) -> Operand:
    if holder.type.kind == "pointer":
        holder = dereferenced(call, holder)
    record = call.program.record(holder.type.name, call.unit)
    member = next((each for each in record.members if each.name == name), None) if record else None
    if member is None or not isinstance(holder.value, Struct):
        raise Unmodelled
    address = None if holder.address is None else moved(holder.address, const(member.offset))
    return Operand(
        value_at(holder.value.contents, member.offset, member.type)[0], member.type, address
    )


def _address(call: CallSite, operand: Operand) -> Operand:
    if operand.address is None:
        raise Unmodelled
    return Operand(operand.address, POINTER._replace(element=operand.type))


_UNARY: dict[str, Callable[[CallSite, Operand], Operand]] = {
    "*": dereferenced,
    "&": _address,
    "-": lambda call, operand: _binary("-", call, Operand(integer(0), LONG), operand),
    "sizeof": lambda call, operand: Operand(integer(operand.type.size), LONG),
}
