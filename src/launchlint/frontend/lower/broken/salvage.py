"""Keeps what is intact in an expression that did not parse."""

from __future__ import annotations

from launchlint.frontend.clang import kinds
from launchlint.frontend.clang.libclang import Cursor
from launchlint.frontend.index.typetable import BROKEN
from launchlint.frontend.lower.broken.recovery import (
    lost,
    named_variables,
    reason_for,
    settle_within,
    text_range,
)
from launchlint.frontend.lower.calls import is_launch, launch, stripped
from launchlint.frontend.lower.conversions import convert
from launchlint.frontend.lower.operators import assign, binary_operator
from launchlint.frontend.lower.scope import Operand, Scope
from launchlint.ir import nodes as ir
from launchlint.ir.types import BOOL, OPAQUE, Type
from launchlint.ir.walk import Node, walk
from launchlint.platforms import LAUNCH_CALL
from launchlint.source.tokens import identifiers

_EFFECTS = (ir.Call, ir.Launch, ir.Assign, ir.Update, ir.Lost)


def salvage(scope: Scope, node: Cursor) -> Operand:
    children = node.operands
    if is_launch(node):
        return launch(scope, node)
    if node.kind == kinds.PARENTHESES:
        return scope.operand(children[0])
    op = binary_operator(node) if node.kind == kinds.BINARY else ""
    if op == "=" and _is_intact(scope, children[0]):
        target = scope.operand(children[0])
        if target.place and target.type.kind != "record":
            return assign(scope, target, convert(scope, scope.operand(children[1]), target.type))
    if op in ("&&", "||"):
        left, right = (convert(scope, scope.operand(child), BOOL) for child in children)
        return Operand(ir.Binary(op, left, right, BOOL, scope.span(node)), BOOL)
    of = scope.types.of(node.type)
    of = OPAQUE if of is BROKEN else of
    if children and _is_unknown_call(scope, node):
        return Operand(_unknown_call(scope, node, of), of)
    return Operand(lost(scope, node, of=of), of)


def _is_intact(scope: Scope, node: Cursor) -> bool:
    return scope.types.of(node.type) is not BROKEN and not scope.errors_within(node)


def _is_unknown_call(scope: Scope, node: Cursor) -> bool:
    """A call by name, of which clang has kept every argument."""
    callee = stripped(node.operands[0])
    if callee.kind != kinds.NAME or node.kind not in (kinds.CALL, kinds.UNEXPOSED_EXPR):
        return False
    file, start, end = text_range(scope, node)
    if file is None:
        return False
    context = scope.context
    names = context.macros.reach(identifiers(file.code, start, end))
    launches = "<<<" in file.code[start:end] or any(
        name in context.sites.by_macro for name in names
    )
    if LAUNCH_CALL.fullmatch(_written_name(scope, callee)):
        return False
    if launches and not _holds_launch(node):
        return False
    return callee.referenced is None or callee.referenced.kind in (
        kinds.FUNCTION,
        kinds.OVERLOADED_REF,
    )


def _holds_launch(node: Cursor) -> bool:
    return any(
        is_launch(child) or (child.kind == kinds.NAME and LAUNCH_CALL.fullmatch(child.spelling))
        for child in node.descendants()
    )


def _unknown_call(scope: Scope, node: Cursor, of: Type) -> ir.Expr:
    """Runs the arguments that have effects; then the callee may change what it was given."""
    callee, *arguments = node.operands
    errors = scope.errors_within(node)
    before: list[ir.Stmt] = []
    variables: list[ir.Expr] = []
    names = [stripped(callee).spelling or _written_name(scope, callee)]
    for argument, following in zip(arguments, [*arguments[1:], None], strict=False):
        with scope.before(following):
            operand = scope.operand(argument)
        nodes = list(walk(operand.expr))
        if any(isinstance(inner, _EFFECTS) for inner in nodes):
            before.append(scope.discard(operand))
        is_call = isinstance(operand.expr, ir.Call | ir.Launch) and not operand.place
        if not is_call or operand.type.kind in ("pointer", "record"):
            variables += _reachable(operand, nodes)
        names += [
            inner.name.rpartition("::")[2]
            for inner in nodes[:1]
            if isinstance(inner, ir.FunctionRef)
        ]
    variables += named_variables(scope, names[:1])[0]
    settle_within(scope, node, errors)
    reason = reason_for(errors)
    scope.context.sites.named_by_lost_code.update(dict.fromkeys(names, reason))
    rest = ir.Lost(of, reason, scope.span(node), tuple(dict.fromkeys(variables)), tuple(names))
    return ir.Sequence(tuple(before), rest) if before else rest


def _written_name(scope: Scope, callee: Cursor) -> str:
    source, start = scope.parse.spelled_text(callee.location)
    return next(iter(identifiers(source, start, start + 200)), "")


def _reachable(operand: Operand, nodes: list[Node]) -> list[ir.Expr]:
    """The variables that a callee could change through this argument."""
    only_read = {
        id(inner.address)
        for inner in nodes
        if isinstance(inner, ir.Load) and inner.type.kind in ("int", "bool", "float")
    }
    return [
        inner
        for inner in nodes
        if isinstance(inner, ir.Local | ir.Global)
        and (inner is operand.expr or id(inner) not in only_read)
    ]
