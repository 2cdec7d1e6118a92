"""Branches and loops. libclang omits absent parts, so headers are also read from the text."""

from __future__ import annotations

from launchlint.frontend.clang import kinds
from launchlint.frontend.clang.libclang import Cursor, is_before
from launchlint.frontend.clang.parsing import Error
from launchlint.frontend.lower.annotations import assumptions_before
from launchlint.frontend.lower.broken.recovery import (
    checked,
    ends_exactly,
    gap,
    lost,
    lost_text,
    reason_for,
)
from launchlint.frontend.lower.broken.undeclared import as_branch
from launchlint.frontend.lower.conversions import decay
from launchlint.frontend.lower.declarations import declare
from launchlint.frontend.lower.scope import Scope
from launchlint.ir import nodes as ir
from launchlint.ir.types import BOOL
from launchlint.source.tokens import header_parts, statement_end

# A `case` label waits in a statement list as a Label with this prefix, until its switch is built.
_CASE, _DEFAULT = "case ", "case default"


def as_one(statements: list[ir.Stmt]) -> ir.Stmt:
    if len(statements) == 1 and not isinstance(statements[0], ir.Declare | ir.Label):
        return statements[0]
    return ir.Block(tuple(statements))


def branch(scope: Scope, node: Cursor, following: Cursor | None = None) -> ir.Stmt:
    """The body of a branch or loop. Clang puts an empty statement in place of a broken one."""
    with scope.block(), scope.before(following):
        is_annotated = scope.comments and node.kind != kinds.COMPOUND
        found = assumptions_before(scope, node.start) if is_annotated else []
        if node.kind == kinds.NULL_STMT and scope.context.errors:
            found += _dropped(scope, node)
        return as_one(found + scope.statement(node))


def _dropped(scope: Scope, placeholder: Cursor) -> list[ir.Stmt]:
    source, spelled = scope.parse.spelled_text(placeholder.start)
    file, start = scope.parse.written(placeholder.start)
    if file is None or (source.startswith(";", spelled) and not scope.errors_within(placeholder)):
        return []
    end = statement_end(scope.context.repairs.original(file), start)
    errors = [error for error in scope.errors if error.file is file and start <= error.offset < end]
    if ends_exactly(scope, placeholder):
        scope.settle(errors)
        scope.lost_until = end
    return [ir.Evaluate(lost_text(scope, file, start, end, reason_for(errors)))]


def _condition(scope: Scope, node: Cursor, following: Cursor | None) -> ir.Expr:
    return decay(scope, checked(scope, node, following)).expr


def _header_errors(scope: Scope, node: Cursor, body: Cursor) -> list[ir.Stmt]:
    """What is left of the errors before the body, once the header has been lowered."""
    errors = [e for e in scope.errors_before(body.start) if not is_before(e.location, node.start)]
    if not errors:
        return []
    scope.settle(errors)
    return gap(scope, scope.parse.written(node.start), scope.parse.written(body.start), errors)


def _header(scope: Scope, node: Cursor) -> list[bool]:
    return header_parts(*scope.parse.spelled_text(node.start))


def _opening(scope: Scope, node: Cursor) -> tuple[list[ir.Stmt], list[Cursor]]:
    """Lowers the init-statement and the condition variable; gives the children that remain."""
    children = list(node.children)
    before: list[ir.Stmt] = []
    first = children[0].kind
    may_initialise = node.kind == kinds.IF and len(children) > 2 and first != kinds.VARIABLE
    if may_initialise and (first not in kinds.EXPRESSIONS or len(_header(scope, node)) > 1):
        with scope.before(children[1]):
            before += scope.statement(children.pop(0))
    if children[0].kind == kinds.VARIABLE:
        variable = children.pop(0)
        if node.kind == kinds.IF and children[0].kind not in kinds.EXPRESSIONS:
            before += scope.statement(children.pop(0))
        before += declare(scope, variable)
    return before, children


def _is_constexpr(scope: Scope, node: Cursor) -> bool:
    source, start = scope.parse.spelled_text(node.start)
    return source[start + len("if") : start + 80].lstrip().startswith("constexpr")


def _chosen(scope: Scope, branches: list[Cursor], taken: int) -> list[ir.Stmt]:
    """A discarded branch is an empty block over its old text, which must not count as lost."""
    found = []
    for index, node in enumerate(branches):
        following = branches[1] if index + 1 < len(branches) else None
        if index == taken:
            found.append(branch(scope, node, following))
            continue
        with scope.before(following):
            scope.settle(scope.errors_within(node) if ends_exactly(scope, node) else [])
        end = scope.parse.written(node.end).offset
        scope.comments = [comment for comment in scope.comments if comment.start >= end]
    return found


def _at_run_time(scope: Scope, node: Cursor) -> list[ir.Stmt]:
    """`if consteval` and `if !consteval` have branches and no condition."""
    source, start = scope.parse.spelled_text(node.start)
    negated = not source[start + len("if") : start + 80].lstrip().startswith("consteval")
    return _chosen(scope, node.children, 0 if negated else 1)


def if_statement(scope: Scope, node: Cursor) -> list[ir.Stmt]:
    if node.children[0].kind == kinds.COMPOUND:
        return _at_run_time(scope, node)
    with scope.block():
        before, (test, then, *rest) = _opening(scope, node)
        if _is_constexpr(scope, node) and not scope.errors_before(then.start):
            value = test.evaluate()
            if value is not None:
                return [as_one(before + _chosen(scope, [then, *rest], 0 if value else 1))]
        condition = _condition(scope, test, then)
        before += _header_errors(scope, node, then)
        taken = as_branch(branch(scope, then, rest[0] if rest else None))
        otherwise = as_branch(branch(scope, rest[0])) if rest else None
    return [as_one([*before, ir.If(condition, taken, otherwise, scope.span(test))])]


def while_loop(scope: Scope, node: Cursor) -> list[ir.Stmt]:
    with scope.block():
        declared, (test, body) = _opening(scope, node)
        condition = _condition(scope, test, body)
        before = _header_errors(scope, node, body)
        if declared:
            condition = ir.Sequence(tuple(declared), condition)
        return [*before, ir.Loop(condition, branch(scope, body), span=scope.span(node))]


def do_loop(scope: Scope, node: Cursor) -> list[ir.Stmt]:
    body, test = node.children
    repeated = branch(scope, body, test)
    return [ir.Loop(_condition(scope, test, None), repeated, None, False, scope.span(node))]


def for_loop(scope: Scope, node: Cursor) -> list[ir.Stmt]:
    *parts, body = node.children
    variable = next((part for part in parts if part.kind == kinds.VARIABLE), None)
    parts = [part for part in parts if part is not variable]
    written = [True] * 3 if len(parts) == 3 else _header(scope, node)
    with scope.block():
        if len(written) != 3 or sum(written) != len(parts):
            return _unreadable_loop(scope, node, parts, body)
        remaining = iter(parts)
        first, test, last = (next(remaining) if present else None for present in written)
        with scope.before(test or last or body):
            before = scope.statement(first) if first else []
        declared = declare(scope, variable) if variable else []
        condition = _condition(scope, test, last or body) if test else None
        if declared and condition:
            condition = ir.Sequence(tuple(declared), condition)
        step = scope.discard(checked(scope, last, body)).expression if last else None
        before += _header_errors(scope, node, body)
        loop = ir.Loop(condition, branch(scope, body), step, True, scope.span(node))
    return [as_one([*before, loop])]


def _unreadable_loop(
    scope: Scope, node: Cursor, parts: list[Cursor], body: Cursor
) -> list[ir.Stmt]:
    """Keeps the body of a loop whose header lost a part."""
    before = scope.statement(parts[0]) if parts and parts[0].kind == kinds.DECLARATIONS else []
    errors = scope.errors_before(body.start)
    scope.settle(errors)
    file, start = scope.parse.written(node.start)
    end = max(scope.parse.written(body.start).offset, start + 1)
    reason = reason_for(errors, "the header of this loop is not followed")
    condition = lost_text(scope, file, start, end, reason, BOOL)
    return [as_one([*before, ir.Loop(condition, branch(scope, body), span=scope.span(node))])]


def case_label(scope: Scope, node: Cursor) -> list[ir.Stmt]:
    found: list[ir.Stmt] = []
    while node.kind in (kinds.CASE, kinds.DEFAULT):
        *bounds, inner = node.children
        values = [bound.evaluate() for bound in bounds]
        scope.cases[-1] += 1
        if not values:
            found.append(ir.Label(_DEFAULT))
        elif isinstance(values[0], int) and isinstance(values[-1], int):
            found.append(ir.Label(f"{_CASE}{values[0]} {values[-1]}"))
        node = inner
    if node.kind == kinds.NULL_STMT and scope.context.errors:
        found += _dropped(scope, node)
    return found + scope.statement(node)


def switch(scope: Scope, node: Cursor) -> list[ir.Stmt]:
    with scope.block():
        before = _switch_initialiser(scope, node)
        declared, (test, body) = _opening(scope, node)
        value = _condition(scope, test, body)
        before += declared + _header_errors(scope, node, body)
        errors = scope.errors_within(body)
        scope.cases.append(0)
        lowered = branch(scope, body)
        labels = scope.cases.pop()
        statements = lowered.statements if isinstance(lowered, ir.Block) else (lowered,)
        hoisted, cases, met = _split(statements)
        if met != labels or _lost_a_label(errors):
            # The jump is unknown, so any of the statements may run.
            reason = reason_for(errors, "a `case` inside a nested block is not followed")
            before.append(ir.Evaluate(lost(scope, node, reason)))
            value = ir.Opaque(scope.types.of(test.type), (value,))
        before += [each._replace(value=None) for each in hoisted if isinstance(each, ir.Declare)]
    return [as_one([*before, ir.Switch(value, tuple(cases))])]


def _lost_a_label(errors: list[Error]) -> bool:
    for error in errors:
        line = error.file.code[error.file.code.rfind("\n", 0, error.offset) + 1 : error.offset]
        if "case" in line.rpartition(";")[2].split():
            return True
    return False


def _switch_initialiser(scope: Scope, node: Cursor) -> list[ir.Stmt]:
    """libclang omits it; its variables are found through their uses."""
    if len(_header(scope, node)) < 2:
        return []
    test = node.children[0]
    variables = {}
    for child in node.descendants():
        used = child.referenced if child.kind == kinds.NAME else None
        if used and is_before(node.start, used.location) and is_before(used.location, test.start):
            variables[used.location.raw] = used
    if not variables:
        return [ir.Evaluate(lost(scope, node, "this init-statement is not followed"))]
    return [each for _, used in sorted(variables.items()) for each in declare(scope, used)]


def _split(statements: tuple[ir.Stmt, ...]) -> tuple[list[ir.Stmt], list[ir.Case], int]:
    """What stands before the first label, the cases, and the number of labels."""
    hoisted: list[ir.Stmt] = []
    cases: list[ir.Case] = []
    labels = 0
    for statement in statements:
        if not isinstance(statement, ir.Label) or not statement.name.startswith(_CASE):
            if cases:
                cases[-1] = cases[-1]._replace(statements=(*cases[-1].statements, statement))
            else:
                hoisted.append(statement)
            continue
        if not cases or cases[-1].statements:
            cases.append(ir.Case((), False, ()))
        if statement.name == _DEFAULT:
            cases[-1] = cases[-1]._replace(default=True)
        else:
            low, high = map(int, statement.name.split()[1:])
            if high - low > 1024:
                continue
            cases[-1] = cases[-1]._replace(values=(*cases[-1].values, *range(low, high + 1)))
        labels += 1
    return hoisted, cases, labels
