"""Turns parse errors into `Lost`. Clang drops broken code without a trace, guards included."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise

from launchlint.frontend.clang import kinds
from launchlint.frontend.clang.libclang import Cursor, api
from launchlint.frontend.clang.parsing import Error, Position, SourceFile
from launchlint.frontend.index.macros import use_end
from launchlint.frontend.index.typetable import BROKEN, pointee
from launchlint.frontend.lower.scope import Operand, Scope
from launchlint.ir import nodes as ir
from launchlint.ir.types import OPAQUE, VOID, Type
from launchlint.source.tokens import DIRECTIVE, tokens

UNPARSED = "it uses a declaration that did not parse"


def text_range(scope: Scope, node: Cursor) -> tuple[SourceFile | None, int, int]:
    file, start = scope.parse.written(node.start)
    if file is None:
        return None, 0, 0
    last_file, end = scope.parse.written(node.end)
    if last_file is not file:
        end = start
    if in_macro_body(scope, node):
        end = max(end, use_end(file.text, start))
    return file, min(start, end), max(start, end)


def in_macro_body(scope: Scope, node: Cursor) -> bool:
    return scope.parse.spelled(node.start) != scope.parse.written(node.start)


def ends_exactly(scope: Scope, node: Cursor) -> bool:
    """False if its extent may reach over later code, to the end of an enclosing macro."""
    parse = scope.parse
    if in_macro_body(scope, node):
        return False
    in_argument = parse.expanded(node.start) != parse.written(node.start)
    return not in_argument or parse.expanded(node.end) != parse.written(node.end)


def named_variables(scope: Scope, names: Iterable[str]) -> tuple[list[ir.Expr], list[str]]:
    """The address of each variable among these identifiers, and the other identifiers."""
    variables: list[ir.Expr] = []
    others = []
    this = scope.this
    owner = pointee(this.type) if this else OPAQUE
    members = scope.classes.of(owner).member_names if owner.kind == "record" else frozenset()
    for name in names:
        if operand := scope.visible(name):
            address = operand.expr
            if isinstance(address, ir.Load) and isinstance(address.address, ir.Local):
                address = address.address  # a reference
            variables.append(address)
            continue
        others.append(name)
        if this and (name == "this" or name in members or not owner.size):
            variables.append(this.expr.address if isinstance(this.expr, ir.Load) else this.expr)
        for declaration in scope.context.top_level.values.get(name, ()):
            if declaration.kind == kinds.VARIABLE:
                variables.append(scope.symbols.variable(declaration))
    return list(dict.fromkeys(variables)), others


def lost_text(
    scope: Scope, file: SourceFile | None, start: int, end: int, reason: str, of: Type = VOID
) -> ir.Lost:
    if file is None:
        return ir.Lost(of, reason, None)
    context = scope.context
    written = ["", *(token for _, token in tokens(context.repairs.original(file), start, end))]
    words = [pair for pair in pairwise(written) if pair[1].isidentifier()]
    names = context.macros.reach(word for before, word in words if before not in (".", "->"))
    variables, others = named_variables(scope, names)
    members = context.macros.reach(word for before, word in words if before in (".", "->"))
    others = list(dict.fromkeys(others + members))
    context.sites.lose(file, start, end, others, reason)
    span = None if file.library else file.span(start, end)
    return ir.Lost(OPAQUE if of is BROKEN else of, reason, span, tuple(variables), tuple(others))


def reason_for(errors: list[Error], otherwise: str = UNPARSED) -> str:
    return errors[0].message if errors else otherwise


def settle_within(scope: Scope, node: Cursor, errors: list[Error]) -> None:
    """In a macro, only the first error is surely the expression's own."""
    if ends_exactly(scope, node):
        scope.settle(errors)
    elif node.kind in kinds.EXPRESSIONS:
        scope.settle(errors[:1])


def lost(scope: Scope, node: Cursor, reason: str = UNPARSED, of: Type | None = None) -> ir.Lost:
    """Stands for `node` and for the errors in it."""
    errors = scope.errors_within(node)
    settle_within(scope, node, errors)
    if of is None:
        of = scope.types.of(node.type) if node.kind in kinds.EXPRESSIONS else VOID
    file, start, end = text_range(scope, node)
    for error in errors:
        end = max(end, scope.context.repairs.end_of(error))
    return lost_text(scope, file, start, end, reason_for(errors, reason), of)


def lost_call(scope: Scope, node: Cursor, reason: str) -> Operand:
    """Valid code that calls a function which its text does not name."""
    operand = lost_operand(scope, node, reason)
    if not isinstance(operand.expr, ir.Lost):
        return operand
    return operand._replace(expr=operand.expr._replace(hides_call=True))


def lost_operand(scope: Scope, node: Cursor, reason: str = UNPARSED) -> Operand:
    expr = lost(scope, node, reason)
    return Operand(expr, expr.type)


def checked(scope: Scope, node: Cursor, following: Cursor | None = None) -> Operand:
    """Lowers `node`, unless an error in it left no mark: then clang has guessed at its meaning."""
    if not scope.errors:
        return scope.operand(node)
    with scope.before(following):
        operand = scope.operand(node)
        if scope.errors_within(node) and ends_exactly(scope, node):
            return lost_operand(scope, node)
    return operand


def gap(scope: Scope, after: Position, until: Position, errors: list[Error]) -> list[ir.Stmt]:
    """A `Lost` for what was dropped between two statements, if anything was."""
    file, start = after
    end = until.offset if until.file is file else start
    found: list[ir.Stmt] = []
    if errors:
        first = errors[0]
        if file is not first.file:
            file, start, end = first.file, first.offset, first.offset
        for error in errors:
            if error.file is file:
                start, end = min(start, error.offset), max(end, use_end(file.text, error.offset))
                end = max(end, scope.context.repairs.end_of(error))
        reason = first.message
    elif file and start < end and _holds_code(scope, file, start, end):
        reason = UNPARSED  # a use of an invalid declaration gets no diagnostic
    else:
        return found
    source = scope.context.repairs.original(file)
    start += len(source[start:end]) - len(source[start:end].lstrip("; \t\n"))
    end = start + len(source[start:end].rstrip())
    found.append(ir.Evaluate(lost_text(scope, file, start, end, reason)))
    return found


def _holds_code(scope: Scope, file: SourceFile, start: int, end: int) -> bool:
    if file.library or not file.code[start:end].strip("; \t\n"):
        return False
    if not DIRECTIVE.sub("", file.code[start:end]).strip("; \t\n"):
        return False
    code = DIRECTIVE.sub("", scope.parse.active_code(file, start, end))
    return not scope.context.macros.no_code(code)


def is_invalid(declaration: Cursor) -> bool:
    return bool(api.isInvalidDeclaration(declaration))
