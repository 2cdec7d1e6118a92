"""Chooses the rule for each statement, and holds those for blocks and jumps."""

from __future__ import annotations

import re
from collections.abc import Callable
from ctypes import byref

from launchlint.frontend.clang import kinds
from launchlint.frontend.clang.libclang import Cursor, String, api, text
from launchlint.frontend.clang.parsing import Position
from launchlint.frontend.clang.ptx import only_computes, synchronises
from launchlint.frontend.index.macros import use_end
from launchlint.frontend.lower import control, directives
from launchlint.frontend.lower.annotations import assumptions_before
from launchlint.frontend.lower.broken import undeclared
from launchlint.frontend.lower.broken.recovery import (
    checked,
    ends_exactly,
    gap,
    in_macro_body,
    lost,
)
from launchlint.frontend.lower.calls import stripped
from launchlint.frontend.lower.conversions import decay
from launchlint.frontend.lower.declarations import declarations, declared_type
from launchlint.frontend.lower.expressions import DEEPEST, TOO_DEEP, expression
from launchlint.frontend.lower.initialisers import initial_value
from launchlint.frontend.lower.ranges import range_for
from launchlint.frontend.lower.scope import Rules, Scope, stored_at
from launchlint.ir import nodes as ir

_JUMPS = re.compile(r"\b(?:exit|trap|bra|brx|brkpt|ret|call|jmp)\b")


def statement(scope: Scope, node: Cursor) -> list[ir.Stmt]:
    if scope.directives and (clauses := directives.take_before(scope, node)):
        return directives.governed(scope, node, clauses, statement(scope, node))
    if node.kind in kinds.EXPRESSIONS:
        operand = checked(scope, node)
        if node.node == scope.yielding:
            return [ir.Evaluate(decay(scope, operand).expr)]
        return [scope.discard(undeclared.as_statement(operand))]
    rule = _RULES.get(node.kind)
    if rule is None or scope.depth > DEEPEST:
        if rule:
            scope.context.too_deep = scope.context.too_deep or scope.span(node)
        reason = TOO_DEEP if rule else "this kind of statement is not followed"
        return [ir.Evaluate(lost(scope, node, reason))]
    scope.depth += 1
    found = rule(scope, node)
    scope.depth -= 1
    return found


def _compound(scope: Scope, node: Cursor) -> list[ir.Stmt]:
    found: list[ir.Stmt] = []
    children = node.children
    with scope.block():
        if scope.context.errors:
            return [ir.Block(tuple(_with_gaps(scope, node)))]
        for child in children:
            found += assumptions_before(scope, child.start) if scope.comments else ()
            found += statement(scope, child)
            child.forget_children()
        found += assumptions_before(scope, node.end) if scope.comments else ()
    return [ir.Block(tuple(found))]


def _with_gaps(scope: Scope, node: Cursor) -> list[ir.Stmt]:
    """The statements of a block, and a `Lost` wherever clang has dropped one."""
    parse, children = scope.parse, node.children
    found: list[ir.Stmt] = []
    readable = not in_macro_body(scope, node)
    file, opened = parse.written(node.start)
    if file is None or (readable and not file.text.startswith("{", opened)):
        return [each for child in children for each in statement(scope, child)]
    outer = scope.errors_before(node.start)
    scope.settle(outer)  # hidden while the block is lowered: they are its parent's
    reached = Position(file, opened + readable)
    for child, following in zip(children, [*children[1:], None], strict=False):
        errors = scope.errors_before(child.start)
        scope.settle(errors)
        if errors or readable:
            found += gap(scope, reached, _text_start(scope, node, child), errors)
        found += assumptions_before(scope, child.start) if scope.comments else ()
        with scope.before(following):
            found += statement(scope, child)
        reached = _text_end(scope, node, child)
        child.forget_children()
    errors = scope.errors_before(node.end)
    if ends_exactly(scope, node):
        scope.settle(errors)
    if errors or readable:
        last_file, closed = parse.written(node.end)
        found += gap(scope, reached, Position(last_file, closed - readable), errors)
    scope.errors += outer
    return found + assumptions_before(scope, node.end)


def _text_start(scope: Scope, block: Cursor, child: Cursor) -> Position:
    """A statement that starts in a macro's argument starts at the macro's name."""
    expanded = scope.parse.expanded(child.start)
    in_same_macro = expanded == scope.parse.expanded(block.start)
    return scope.parse.written(child.start) if in_same_macro else expanded


def _text_end(scope: Scope, block: Cursor, child: Cursor) -> Position:
    file, end = scope.parse.written(child.end)
    end, scope.lost_until = max(end, scope.lost_until), 0
    expanded = scope.parse.expanded(child.end)
    if file is None or expanded in ((file, end), scope.parse.expanded(block.start)):
        return Position(file, end)
    return Position(file, max(end, use_end(file.text, expanded.offset)))


def _attributed(scope: Scope, node: Cursor) -> list[ir.Stmt]:
    """`#pragma unroll` and `[[fallthrough]]` wrap their statement."""
    inner = [child for child in node.children if child.kind not in kinds.ATTRIBUTES]
    if len(inner) != 1:
        return [ir.Evaluate(lost(scope, node, "this kind of statement is not followed"))]
    return statement(scope, inner[0])


def _label(scope: Scope, node: Cursor) -> list[ir.Stmt]:
    return [ir.Label(node.spelling), *statement(scope, node.children[-1])]


def _jump(scope: Scope, node: Cursor) -> list[ir.Stmt]:
    if node.kind == kinds.GOTO:
        label = node.children[0].spelling if node.children else "?"  # its statement is lost
        return [ir.Jump("goto", label, scope.span(node))]
    return [ir.Jump("break" if node.kind == kinds.BREAK else "continue", "", scope.span(node))]


def _return(scope: Scope, node: Cursor) -> list[ir.Stmt]:
    if not node.operands:
        return [*scope.epilogue, ir.Return()]
    result = node.operands[0]
    if scope.result.kind == "void":
        return [*statement(scope, result), *scope.epilogue, ir.Return()]
    if local := _returned_local(scope, result):
        return [ir.Return(ir.Load(ir.Local(local), local.type, scope.span(result)), local)]
    return [ir.Return(initial_value(scope, result, scope.result))]


def _returned_local(scope: Scope, result: Cursor) -> ir.Variable | None:
    if scope.result.kind != "record":
        return None
    copy = stripped(result)
    if copy.kind != kinds.CALL or len(copy.operands) != 1:
        return None
    constructor, named = copy.referenced, stripped(copy.operands[0])
    if constructor is None or constructor.kind != kinds.CONSTRUCTOR or named.kind != kinds.NAME:
        return None
    declaration = named.referenced
    if declaration is None or declaration.kind != kinds.VARIABLE:
        return None
    place = scope.places.get(declaration.declared)
    if place and isinstance(place.expr, ir.Local) and place.type == scope.result:
        return place.expr.variable
    return None


def _try(scope: Scope, node: Cursor) -> list[ir.Stmt]:
    body, *catches = node.children
    handlers = []
    tried = control.branch(scope, body, catches[0] if catches else None)
    for catch in catches:
        with scope.block():
            found: list[ir.Stmt] = []
            for caught in catch.children:
                if caught.kind == kinds.VARIABLE:
                    of = declared_type(scope, caught)
                    variable = scope.variable(caught.spelling, of)._replace(destructor=None)
                    scope.bind(caught.declared, caught.spelling, stored_at(ir.Local(variable), of))
                    found.append(ir.Declare(variable, ir.Opaque(of)))
            handlers.append(control.as_one([*found, control.branch(scope, catch.children[-1])]))
    return [ir.Try(tried, tuple(handlers))]


def _asm(scope: Scope, node: Cursor) -> list[ir.Stmt]:
    def operands(count: int, ask: Callable[..., int]) -> list[Cursor]:
        found = [Cursor() for _ in range(count)]
        for index, operand in enumerate(found):
            constraint = String()
            ask(node, index, byref(constraint), byref(operand))
            api.disposeString(constraint)
        return found

    written = operands(api.Cursor_getGCCAssemblyNumOutputs(node), api.Cursor_getGCCAssemblyOutput)
    read = operands(api.Cursor_getGCCAssemblyNumInputs(node), api.Cursor_getGCCAssemblyInput)
    outputs = tuple((p.expr, p.container or p.type) for p in map(scope.operand, written))
    inputs = tuple(decay(scope, scope.operand(each)).expr for each in read)
    code = text(api.Cursor_getGCCAssemblyTemplate(node))
    jumps = bool(_JUMPS.search(code) or api.Cursor_isGCCAssemblyHasGoto(node))
    return [
        ir.Asm(outputs, inputs, scope.span(node), jumps, only_computes(code), synchronises(code))
    ]


def _nothing(scope: Scope, node: Cursor) -> list[ir.Stmt]:
    return []


_RULES: dict[int, Callable[[Scope, Cursor], list[ir.Stmt]]] = {
    kinds.COMPOUND: _compound,
    kinds.DECLARATIONS: declarations,
    kinds.IF: control.if_statement,
    kinds.WHILE: control.while_loop,
    kinds.DO: control.do_loop,
    kinds.FOR: control.for_loop,
    kinds.RANGE_FOR: range_for,
    kinds.SWITCH: control.switch,
    kinds.CASE: control.case_label,
    kinds.DEFAULT: control.case_label,
    kinds.LABEL: _label,
    **dict.fromkeys((kinds.GOTO, kinds.BREAK, kinds.CONTINUE), _jump),
    kinds.RETURN: _return,
    kinds.TRY: _try,
    kinds.ASM: _asm,
    kinds.NULL_STMT: _nothing,
    kinds.UNEXPOSED_STMT: _attributed,
}
RULES = Rules(expression, statement)
