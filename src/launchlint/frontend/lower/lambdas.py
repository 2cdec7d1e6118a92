"""Closures. libclang does not say which variable a field captures, but both share a location."""

from __future__ import annotations

from launchlint.frontend.clang import kinds
from launchlint.frontend.clang.libclang import Cursor
from launchlint.frontend.index.context import Capture
from launchlint.frontend.index.typetable import pointee, pointer_to
from launchlint.frontend.lower.broken.recovery import (
    lost_operand,
    named_variables,
    reason_for,
    text_range,
)
from launchlint.frontend.lower.initialisers import initial_value
from launchlint.frontend.lower.members import has_static_storage
from launchlint.frontend.lower.objects import copy_of
from launchlint.frontend.lower.scope import Operand, Scope, stored_at
from launchlint.ir import nodes as ir
from launchlint.ir.types import VOID, Type
from launchlint.source.tokens import identifiers, tokens


def _uses(scope: Scope, node: Cursor) -> dict[int, list[Cursor]]:
    """The variables named in the lambda, by the raw location of each name."""
    found: dict[int, list[Cursor]] = {}
    for child in node.descendants():
        declaration = child.referenced if child.kind in (kinds.NAME, kinds.VARIABLE_REF) else None
        if declaration is None:
            continue
        if declaration.kind == kinds.VARIABLE and has_static_storage(declaration):
            place = scope.places.get(declaration.declared)
            if place and isinstance(place.expr, ir.Local):
                scope.context.shared_with_lambdas.add(declaration.declared)
        elif child.kind == kinds.VARIABLE_REF or declaration.declared in scope.places:
            here = found.setdefault(child.location.raw, [])
            if all(known.declared != declaration.declared for known in here):
                here.append(declaration)
    return found


def _bindings_named(scope: Scope, field: Cursor, uses: dict[int, list[Cursor]]) -> list[Cursor]:
    """`[&y]` has no cursor if `y` is a structured binding, so it is found by its name."""
    source, start = scope.parse.spelled_text(field.location)
    written = next(tokens(source, start), (0, ""))[1]
    used = (variable for here in uses.values() for variable in here)
    return [each for each in used if each.kind == kinds.UNEXPOSED_DECL and each.spelling == written]


def closure(scope: Scope, node: Cursor) -> Operand:
    of = scope.types.of(node.type)
    if of.kind != "record" or not of.size:
        return lost_operand(scope, node)
    owner = scope.classes.of(of)
    uses = _uses(scope, node)
    captures, parts = [], []
    for part in owner.parts:
        candidates = uses.get(part.cursor.location.raw) or _bindings_named(scope, part.cursor, uses)
        variable = candidates.pop(0) if candidates else None  # a pack has one location for all
        value = _captured(scope, variable, part.type)
        if value is not None:
            name, declared = (variable.spelling, variable.declared) if variable else ("this", 0)
            captures.append(Capture(part.offset, part.type, name, declared))
        parts.append((part.offset, part.type, value or ir.Opaque(part.type)))
    scope.context.captures[of.name] = captures
    for _, operator in owner.named("operator()"):
        scope.symbols.function(operator)
    built: ir.Expr = ir.Aggregate(of, tuple(parts))
    body = next((child for child in reversed(node.children) if child.kind == kinds.COMPOUND), None)
    if body is not None and scope.comments:
        _, start, end = text_range(scope, body)
        scope.comments = [each for each in scope.comments if not start <= each.start < end]
    if body is not None and (errors := scope.errors_within(body)):
        scope.settle(errors)  # the lambda's own function stands for them
        built = _with_uncaptured(scope, body, captures, reason_for(errors), built)
    return Operand(built, of)


def _captured(scope: Scope, variable: Cursor | None, field: Type) -> ir.Expr | None:
    if variable is None:
        this = scope.this
        if this is None or pointee(this.type) not in (field, field.element):
            return None
        return (
            this.expr
            if field.kind == "pointer"
            else copy_of(scope, Operand(this.expr, field, True))
        )
    place = scope.places.get(variable.declared)
    if place is None:
        value = variable.initialiser
        return initial_value(scope, value, field) if value else None
    return place.expr if field.reference else copy_of(scope, place)


def _with_uncaptured(
    scope: Scope, body: Cursor, captures: list[Capture], reason: str, built: ir.Expr
) -> ir.Expr:
    """A variable that only dropped code uses was never captured, yet that code may change it."""
    file, start, end = text_range(scope, body)
    if file is None:
        return built
    captured = {capture.name for capture in captures}
    names = scope.context.macros.reach(
        identifiers(scope.context.repairs.original(file), start, end)
    )
    missed = [name for name in names if name not in captured and scope.visible(name)]
    if not missed:
        return built
    variables = tuple(named_variables(scope, missed)[0])
    return ir.Sequence((ir.Evaluate(ir.Lost(VOID, reason, scope.span(body), variables)),), built)


def enter_closure(scope: Scope, address: ir.Expr, captures: list[Capture]) -> None:
    """Makes the captured names mean the fields of the closure at `address`."""
    scope.this = None
    for capture in captures:
        field = ir.Field(address, capture.offset, capture.name, capture.field)
        if capture.declared:
            scope.bind(capture.declared, capture.name, stored_at(field, capture.field))
        elif capture.field.kind == "pointer":
            scope.this = Operand(ir.Load(field, capture.field), capture.field)
        else:
            scope.this = Operand(field, pointer_to(capture.field))
