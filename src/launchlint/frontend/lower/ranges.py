"""Range-based `for`. Clang's hidden iterator is reached through the loop variable's value.

Its `end`, `!=` (or `==`) and `++` are not shown. They are looked up as members; free ones stay
unknown.
"""

from __future__ import annotations

from itertools import islice

from launchlint.frontend.clang import kinds
from launchlint.frontend.clang.libclang import Cursor, api
from launchlint.frontend.index.typetable import length, pointee, pointer_to
from launchlint.frontend.lower.broken.recovery import lost_text, reason_for
from launchlint.frontend.lower.control import branch
from launchlint.frontend.lower.declarations import declare
from launchlint.frontend.lower.objects import bind_argument
from launchlint.frontend.lower.scope import Operand, Scope
from launchlint.ir import nodes as ir
from launchlint.ir.types import BOOL, INT, LONG, Type
from launchlint.source.tokens import header_parts, tokens


def _hidden(node: Cursor | None, prefix: str) -> Cursor | None:
    for child in [node, *node.descendants()] if node else ():
        if child.kind == kinds.NAME and child.spelling.startswith(prefix):
            return child.referenced
    return None


def _declared_first(scope: Scope, node: Cursor) -> list[Cursor] | None:
    """The `k` of `for (int k = 0; x : xs)`, found through its uses. None for any other opening."""
    source, keyword = scope.parse.spelled_text(node.start)
    if len(header_parts(source, keyword)) == 1:
        return []
    header = tokens(source, keyword)
    start = next(islice(header, 2, None))[0]  # after `for (`
    opening = scope.parse.spelled(node.start).file, start
    for child in node.descendants():
        named = child.referenced if child.kind == kinds.NAME else None
        if named is None or named.kind != kinds.VARIABLE:
            continue
        if scope.parse.spelled(named.start) == opening:
            following = next(tokens(*scope.parse.spelled_text(named.end)), (0, ""))[1]
            return [named] if following == ";" else None
    return None


def range_for(scope: Scope, node: Cursor) -> list[ir.Stmt]:
    variable, body = node.children[0], node.children[-1]
    begin = _hidden(variable.initialiser, "__begin")
    whole = _hidden(begin.initialiser, "__range") if begin else None
    first = _declared_first(scope, node)
    with scope.block():
        if begin is None or whole is None or first is None or scope.errors_before(body.start):
            return [_unreadable(scope, node, variable, body)]
        before = [step for each in (*first, whole, begin) for step in declare(scope, each)]
        iterator = scope.places[begin.declared]
        step = _increment(scope, iterator) or ir.Assign(
            iterator.expr, ir.Opaque(iterator.type), iterator.type
        )
        condition: ir.Expr = ir.Opaque(BOOL)
        if limit := _end(scope, scope.places[whole.declared], begin):
            end = scope.variable("", limit.type)
            before.append(ir.Declare(end, limit.expr))
            condition = _differs(scope, iterator, Operand(ir.Local(end), limit.type, True))
        repeated = ir.Block((*declare(scope, variable), branch(scope, body)))
    return [ir.Block((*before, ir.Loop(condition, repeated, step, True, scope.span(node))))]


def _unreadable(scope: Scope, node: Cursor, variable: Cursor, body: Cursor) -> ir.Stmt:
    errors = scope.errors_before(body.start)
    scope.settle(errors)
    file, start = scope.parse.written(node.start)
    end = max(scope.parse.written(body.start).offset, start + 1)
    reason = reason_for(errors, "this range is not followed")
    condition = lost_text(scope, file, start, end, reason, BOOL)
    return ir.Loop(condition, branch(scope, body), span=scope.span(node))


def _call(scope: Scope, holder: Operand, offset: int, method: Cursor, *given: Operand) -> ir.Call:
    signature = scope.types.signature(method.type)
    address = ir.Field(holder.expr, offset, "", holder.type) if offset else holder.expr
    values = (bind_argument(scope, a, p) for a, p in zip(given, signature.parameters, strict=True))
    types = (pointer_to(holder.type), *signature.parameters)
    return ir.Call(scope.symbols.function(method), (address, *values), types, signature.result)


def _methods(scope: Scope, of: Type, name: str, parameters: int) -> list[tuple[int, Cursor]]:
    found = scope.classes.of(of).named(name) if of.kind == "record" else []
    return [(offset, method) for offset, method in found if len(method.parameters) == parameters]


def _end(scope: Scope, whole: Operand, begin: Cursor) -> Operand | None:
    of = whole.type
    if of.kind == "array":
        end = ir.Offset(whole.expr, ir.Integer(length(of), LONG), pointee(of).size)
        return Operand(end, pointer_to(pointee(of))) if of.size else None
    calls = [child for child in begin.descendants() if child.kind == kinds.MEMBER]
    called = calls[0].referenced if calls else None
    const = bool(called and api.CXXMethod_isConst(called))
    ends = _methods(scope, of, "end", 0)
    for offset, method in sorted(
        ends, key=lambda end: bool(api.CXXMethod_isConst(end[1])) != const
    ):
        call = _call(scope, whole, offset, method)
        return Operand(call, call.type)
    return None


def _increment(scope: Scope, iterator: Operand) -> ir.Expr | None:
    of = iterator.type
    if of.kind == "pointer":
        return ir.Update("+", iterator.expr, ir.Integer(1, INT), of, of)
    found = _methods(scope, of, "operator++", 0)
    return _call(scope, iterator, *found[0]) if found else None


def _takes(scope: Scope, method: Cursor, given: Type) -> bool:
    [parameter] = scope.types.signature(method.type).parameters
    wanted = pointee(parameter) if parameter.reference else parameter
    if given.kind == "record":
        return scope.classes.of(given).offset_of(wanted) is not None
    return given.kind == wanted.kind


def _differs(scope: Scope, iterator: Operand, end: Operand) -> ir.Expr:
    if iterator.type.kind == "pointer":
        return ir.Binary("!=", scope.load(iterator), scope.load(end), BOOL)
    for op in ("!=", "=="):
        for offset, method in _methods(scope, iterator.type, f"operator{op}", 1):
            if _takes(scope, method, end.type):
                call = _call(scope, iterator, offset, method, end)
                return call if op == "!=" else ir.Unary("!", call, BOOL, None)
    return ir.Opaque(BOOL)
