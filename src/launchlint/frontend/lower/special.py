"""What constructors, destructors and defaulted members do beyond their written body."""

from __future__ import annotations

from launchlint.frontend.clang import kinds
from launchlint.frontend.clang.libclang import Cursor
from launchlint.frontend.index.classes import Class, Operation, Part, member_initialiser
from launchlint.frontend.index.typetable import length, pointee, pointer_to
from launchlint.frontend.lower.initialisers import initial_value
from launchlint.frontend.lower.objects import (
    bind_argument,
    copy_of,
    default_value,
    destroy,
    for_each_element,
)
from launchlint.frontend.lower.scope import Operand, Scope
from launchlint.ir import nodes as ir
from launchlint.ir.types import POINTER, VOID, Type


def _field(address: ir.Expr, part: Part) -> ir.Field:
    return ir.Field(address, part.offset, part.name, part.storage)


def _initialise(address: ir.Expr, part: Part, value: ir.Expr) -> ir.Stmt:
    stored = ir.Opaque(part.storage, (value,)) if part.bits else value
    return ir.Initialise(_field(address, part), stored, part.storage)


def _dynamic_type(owner: Class, this: ir.Expr) -> list[ir.Stmt]:
    """A polymorphic base that is not the first keeps no type: calls through it stay unknown."""
    if not owner.polymorphic:
        return []
    found: list[ir.Stmt] = [ir.Initialise(this, ir.DynamicType(owner.type.name), POINTER)]
    for part in owner.parts:
        if part.is_base and part.offset and owner.classes.of(part.type).polymorphic:
            found.append(ir.Initialise(_field(this, part), ir.Opaque(POINTER), POINTER))
    return found


def written_initialisers(scope: Scope, constructor: Cursor) -> dict[int | str, Cursor]:
    """By the member's declaration, or by the name of the base or of the class itself."""
    found: dict[int | str, Cursor] = {}
    member = None
    for child in constructor.children:
        if child.kind == kinds.MEMBER_REF:
            member = child.referenced
        elif child.kind in kinds.EXPRESSIONS:
            found[member.declared if member else scope.types.of(child.type).name] = child
            member = None
    return found


def construct_parts(
    scope: Scope,
    owner: Class,
    this: ir.Expr,
    written: dict[int | str, Cursor],
    inherited: ir.Construct | None = None,
) -> list[ir.Stmt]:
    if delegated := written.get(owner.type.name):
        return [ir.Initialise(this, initial_value(scope, delegated, owner.type), owner.type)]
    bases = [part for part in owner.parts if part.is_base]
    found: list[ir.Stmt] = []
    for part in bases:
        shift = owner.classes.of(part.type).offset_of(inherited.type) if inherited else None
        if inherited and shift is not None:
            if inherited.type != part.type:  # inherited through this base
                between = owner.classes.of(part.type)
                found += construct_parts(scope, between, _field(this, part), {}, inherited)
            else:
                found.append(_initialise(this, part, inherited))
        else:
            found += _construct_part(scope, this, part, written, False)
    found += _dynamic_type(owner, this)
    fields = owner.parts[len(bases) :]
    chosen = [part for part in fields if owner.union and part.cursor.declared in written]
    for part in chosen or fields:
        found += _construct_part(scope, this, part, written, owner.union)
    return found


def _construct_part(
    scope: Scope, this: ir.Expr, part: Part, written: dict[int | str, Cursor], in_union: bool
) -> list[ir.Stmt]:
    if part.overlaps:
        return []
    node = written.get(part.type.name if part.is_base else part.cursor.declared)
    if node is None and not part.name and not part.is_base and part.type.kind == "record":
        return construct_parts(scope, scope.classes.of(part.type), _field(this, part), written)
    if node := node or member_initialiser(part.cursor):
        return [_initialise(this, part, initial_value(scope, node, part.type))]
    value = None if in_union else default_value(scope, part.type)
    return [] if value is None else [_initialise(this, part, value)]


def inherited_construction(
    scope: Scope, owner: Class, constructor: Cursor, parameters: list[ir.Variable]
) -> ir.Construct | None:
    """An inherited constructor passes its arguments on."""
    found = owner.inherited(constructor)
    if found is None:
        return None
    values = tuple(ir.Load(ir.Local(each), each.type) for each in parameters)
    return ir.Construct(scope.symbols.function(found[1]), values, found[0].type)


def destroy_parts(scope: Scope, owner: Class, this: ir.Expr) -> list[ir.Stmt]:
    parts = [] if owner.union else reversed(owner.parts)
    return [step for part in parts for step in destroy(scope, _field(this, part), part.type)]


def destroy_elements(scope: Scope, array: Type, address: ir.Expr) -> ir.Stmt:
    element = pointee(array)
    return for_each_element(
        scope,
        length(array),
        lambda index: destroy(scope, ir.Offset(address, index, element.size), element),
    )


def memberwise(
    scope: Scope, owner: Class, operation: Operation, this: ir.Expr, other: ir.Expr
) -> list[ir.Stmt]:
    """The body of an implicit or defaulted member."""
    if operation == "construct":
        return construct_parts(scope, owner, this, {})
    if operation == "destroy":
        return destroy_parts(scope, owner, this)
    found: list[ir.Stmt] = []
    for part in owner.parts:
        source = Operand(_field(other, part), part.storage, True)
        if operation in ("copy", "move"):
            found.append(
                ir.Initialise(_field(this, part), copy_of(scope, source, operation), source.type)
            )
        else:
            found += _assign(scope, _field(this, part), source, operation)
    return found + (
        _dynamic_type(owner, this) if operation in ("copy", "move") else [ir.Return(this)]
    )


def _assign(scope: Scope, target: ir.Expr, source: Operand, operation: Operation) -> list[ir.Stmt]:
    of = source.type
    if scope.classes.is_trivial(of, operation):
        return [ir.Evaluate(ir.Assign(target, scope.load(source), of))]
    if of.kind == "array":
        element = pointee(of)

        def each(index: ir.Expr) -> list[ir.Stmt]:
            read = Operand(ir.Offset(source.expr, index, element.size), element, True)
            return _assign(scope, ir.Offset(target, index, element.size), read, operation)

        return [for_each_element(scope, length(of), each)]
    owner = scope.classes.of(of)
    written = owner.user_written(owner.chosen(operation))
    parameter = (
        scope.types.signature(written.type).parameters[0] if written else pointer_to(of, True)
    )
    argument = (
        bind_argument(scope, source, parameter) if parameter.reference else copy_of(scope, source)
    )
    callee = scope.symbols.special(owner, operation)
    return [ir.Evaluate(ir.Call(callee, (target, argument), (pointer_to(of), parameter), VOID))]
