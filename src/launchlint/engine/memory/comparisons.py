"""Notes on a kernel's float variable what a comparison shows, if it may become an index."""

from __future__ import annotations

from launchlint.engine.machine import Machine
from launchlint.engine.memory import memory, tested_floats
from launchlint.engine.values import Pointer, Real, Value, truth
from launchlint.ir import nodes as ir
from launchlint.ir.walk import Node, walk

_TURNED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


def note(m: Machine, node: ir.Binary, left: Value, right: Value, outcome: Value) -> None:
    if node.op not in _TURNED or not (isinstance(left, Real) and isinstance(right, Real)):
        return
    sides = (node.left, node.op, right, node.right), (node.right, _TURNED[node.op], left, node.left)
    for operand, op, bound, written in sides:
        variable = _variable_in(operand)
        region = None if variable is None else m.frame.locals.get(variable.slot)
        if variable is None or region is None or (bound.number, bound.ratio) == (None, None):
            continue
        wanted = variable in m.caches.about(m.frame.function.body, _may_be_indices)
        held = memory.peek(m, Pointer(region), variable.type) if wanted else None
        if not isinstance(held, Real) or m.caches.about(written, _has_effects):
            continue
        if held.number is None and held.ratio is None and None in held.span:
            size, flag = variable.type.size, truth(outcome)
            noted = tested_floats.compared(held, size, op, bound, flag, m.bounds)
            memory.poke(m, Pointer(region), variable.type, noted)


def _variable_in(node: Node) -> ir.Variable | None:
    """The float variable that it reads, if that is all it does."""
    if isinstance(node, ir.Cast) and node.type.kind == "float" and node.type.size == 8:
        node = node.operand
    if not (isinstance(node, ir.Load) and isinstance(node.address, ir.Local)):
        return None
    variable = node.address.variable
    plain = node.type.kind == variable.type.kind == "float" and not variable.storage
    return variable if plain and node.type.size == variable.type.size >= 4 else None


def _has_effects(node: Node) -> bool:
    return any(isinstance(part, ir.Assign | ir.Update | ir.Call) for part in walk(node))


def _may_be_indices(body: Node) -> frozenset[ir.Variable | None]:
    """Those that go into an integer, or are compared with one that is no constant."""
    found: list[Node] = []
    for part in walk(body):
        if isinstance(part, ir.Cast) and part.type.kind == "int":
            found += walk(part.operand)
        elif isinstance(part, ir.Binary) and part.op in _TURNED:
            pairs = (part.left, part.right), (part.right, part.left)
            found += (mine for mine, theirs in pairs if _is_from_integer(theirs))
    return frozenset(map(_variable_in, found))


def _is_from_integer(node: Node) -> bool:
    return isinstance(node, ir.Cast) and not isinstance(node.operand, ir.Integer | ir.Floating)
