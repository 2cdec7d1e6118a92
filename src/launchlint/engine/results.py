"""Whether a program throws away the status that a call gives."""

from __future__ import annotations

from launchlint.engine.machine import Frame, Machine
from launchlint.ir import nodes as ir
from launchlint.ir.walk import walk


def is_ignored(m: Machine, call: ir.Call) -> bool:
    frame: Frame | None = m.frame
    current: ir.Call | None = call
    while frame is not None and current is not None:
        statement = frame.statement
        if not (isinstance(statement, ir.Return) and _bare(statement.value) is current):
            return statement is not None and _drops(frame.function.body, statement, current)
        current, frame = frame.call, frame.parent
    return False


def _bare(node: ir.Expr | None) -> ir.Expr | None:
    while isinstance(node, ir.Cast):
        node = node.operand
    return node


def _drops(body: ir.Block, statement: ir.Stmt, call: ir.Call) -> bool:
    if isinstance(statement, ir.Declare) and _bare(statement.value) is call:
        return not _read_later(body, statement, statement.variable)
    expression = _bare(statement.expression) if isinstance(statement, ir.Evaluate) else None
    if isinstance(expression, ir.Assign | ir.Update) and _bare(expression.value) is call:
        target = expression.address
        return isinstance(target, ir.Local) and not _read_later(body, statement, target.variable)
    return expression is call


def _is(node: object, variable: ir.Variable) -> bool:
    return isinstance(node, ir.Local) and node.variable.slot == variable.slot


def _reads(statement: ir.Stmt, variable: ir.Variable) -> bool:
    return any(
        isinstance(part, ir.Load) and _is(part.address, variable) for part in walk(statement)
    )


def _read_later(body: ir.Block, statement: ir.Stmt, variable: ir.Variable) -> bool:
    """Whether the value may be read before it is overwritten."""
    for block in walk(body):
        if not isinstance(block, ir.Block):
            continue
        position = next((n for n, s in enumerate(block.statements) if s is statement), None)
        if position is None:
            continue
        for later in block.statements[position + 1 :]:
            if _reads(later, variable):
                return True
            stored = later.expression if isinstance(later, ir.Evaluate) else None
            if isinstance(stored, ir.Assign) and _is(stored.address, variable):
                return False
        return block is not body and _reads(body, variable)
    return True
