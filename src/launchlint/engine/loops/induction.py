"""What a loop's text says about its variables. These are guesses, which execution then checks."""

from __future__ import annotations

from typing import NamedTuple

from launchlint.engine.expressions import is_pure
from launchlint.ir import nodes as ir
from launchlint.ir.walk import walk

GEOMETRIC = ("*", "/", "<<", ">>")


class Changed(NamedTuple):
    """A local that the loop assigns to."""

    variable: ir.Variable
    update: ir.Update | ir.Assign | None  # its only change, if that is `x op= invariant`
    op: str
    accumulates: bool  # every change is a compound assignment
    tested: bool  # the loop's condition mentions it


def changed_locals(loop: ir.Loop) -> tuple[Changed, ...]:
    writes: dict[int, list[ir.Assign | ir.Update]] = {}
    by_slot: dict[int, ir.Variable] = {}
    inner: set[int] = set()
    for node in walk(loop):
        if isinstance(node, ir.Assign | ir.Update) and isinstance(node.address, ir.Local):
            by_slot[node.address.variable.slot] = node.address.variable
            writes.setdefault(node.address.variable.slot, []).append(node)
        elif isinstance(node, ir.Declare | ir.Temporary):
            inner.add(node.variable.slot)
    tested = _slots(loop.condition) if loop.condition is not None else set()
    varying = inner | writes.keys()
    found = []
    for slot in sorted(writes.keys() - inner):
        steps = [_step(write) for write in writes[slot]]
        op, operand = steps[0]
        regular = len(steps) == 1 and operand is not None and is_pure(operand)
        regular = regular and operand is not None and varying.isdisjoint(_slots(operand))
        update = writes[slot][0] if regular else None
        accumulates = all(step[1] is not None for step in steps)
        found.append(
            Changed(by_slot[slot], update, op if regular else "", accumulates, slot in tested)
        )
    return tuple(found)


def _slots(node: ir.Expr) -> set[int]:
    return {part.variable.slot for part in walk(node) if isinstance(part, ir.Local)}


def _step(write: ir.Assign | ir.Update) -> tuple[str, ir.Expr | None]:
    """The operator and operand of `x op= e` or `x = x op e`."""
    if isinstance(write, ir.Update):
        return write.op, write.value
    value = _uncast(write.value)
    if isinstance(value, ir.Binary):
        if _reads(value.left, write.address):
            return value.op, value.right
        if value.op in "+*" and _reads(value.right, write.address):
            return value.op, value.left
    if isinstance(value, ir.Offset) and _reads(value.base, write.address):
        return "+", value.amount
    return "", None


def _uncast(node: ir.Expr) -> ir.Expr:
    while isinstance(node, ir.Cast):
        node = node.operand
    return node


def _reads(node: ir.Expr, address: ir.Expr) -> bool:
    node = _uncast(node)
    return (
        isinstance(node, ir.Load) and isinstance(node.address, ir.Local) and node.address == address
    )
