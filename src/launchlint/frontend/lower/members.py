"""Names: variables, functions, members and vector components."""

from __future__ import annotations

from launchlint.frontend.clang import kinds
from launchlint.frontend.clang.libclang import Cursor, api
from launchlint.frontend.index.classes import Part
from launchlint.frontend.index.typetable import pointee
from launchlint.frontend.lower.broken.recovery import is_invalid, lost_operand
from launchlint.frontend.lower.conversions import constant, decay
from launchlint.frontend.lower.scope import Operand, Scope, stored_at
from launchlint.ir import nodes as ir
from launchlint.ir.types import Type
from launchlint.source.tokens import group, tokens

_VARIABLES = (kinds.VARIABLE, kinds.UNEXPOSED_DECL)  # the latter for a variable template


def name(scope: Scope, node: Cursor) -> Operand:
    declaration = node.referenced
    kind = declaration.kind if declaration else 0
    of = scope.types.of(node.type)
    if declaration is None or kind == kinds.VALUE_PARAMETER:
        # A template's value parameter: its argument is the child.
        return scope.operand(node.operands[-1]) if node.operands else lost_operand(scope, node)
    if kind in kinds.FUNCTIONS:
        function = of if of.kind == "function" else scope.types.of(declaration.type)
        return Operand(scope.symbols.function(declaration), function)
    if kind == kinds.FIELD:
        return Operand(ir.Opaque(of), of)
    value = _constant(scope, node, declaration, of)
    found = scope.places.get(declaration.declared)
    if found is None and has_static_storage(declaration):
        variable = scope.symbols.variable(declaration)
        found = stored_at(variable, variable.type)
    if found is None:  # an enumerator, or a constant that a lambda need not capture
        return lost_operand(scope, node) if value is None else Operand(value, of)
    return Operand(found.expr, found.type, True, node, value, found.container)


def has_static_storage(variable: Cursor) -> bool:
    return bool(api.Cursor_hasVarDeclGlobalStorage(variable) == 1)


def _constant(scope: Scope, node: Cursor, declaration: Cursor, of: Type) -> ir.Expr | None:
    if of.kind not in ("int", "bool", "float"):
        return None
    if declaration.kind != kinds.ENUMERATOR and not (
        declaration.kind in _VARIABLES and api.isConstQualifiedType(node.type.canonical)
    ):
        return None
    if scope.context.errors:
        holder = declaration.parent if declaration.kind == kinds.ENUMERATOR else declaration
        if is_invalid(declaration) or scope.context.errors_in(holder or declaration):
            return None
    named = declaration.declared if node.kind == kinds.NAME else node.node
    value = scope.context.value_of(node, named)
    return None if value is None else constant(value, of)


def this(scope: Scope, node: Cursor) -> Operand:
    return scope.this or lost_operand(scope, node)


def object_of(scope: Scope, node: Cursor) -> Operand | None:
    """The object left of `.` or `->`, as a place. libclang hides an implicit `this`."""
    declaration = node.referenced
    explicit = node.operands
    # Template arguments are children too, and come after the member's name.
    if explicit and declaration and declaration.kind != kinds.FIELD:
        base = scope.types.decayed(explicit[0].type)
        if (pointee(base) if base.kind == "pointer" else base).kind != "record":
            explicit = []
        else:
            explicit = explicit[:1]
    operand = scope.operand(explicit[-1]) if explicit else scope.this
    if operand is None:
        return None
    if operand.type.kind in ("pointer", "array"):
        pointer = decay(scope, operand)
        return Operand(pointer.expr, pointee(pointer.type), True)
    return Operand(scope.address(operand), operand.type, True)


def part_of(address: ir.Expr, part: Part, shift: int = 0, holder: Type | None = None) -> Operand:
    field = ir.Field(address, shift + part.offset, part.name, part.storage, holder)
    if part.bits:
        return Operand(field, part.type, True, container=part.storage)
    return stored_at(field, part.type)


def member(scope: Scope, node: Cursor) -> Operand:
    declaration = node.referenced
    if declaration is None:
        return lost_operand(scope, node)
    if declaration.kind == kinds.VARIABLE and scope.parse.is_guess(declaration):
        outer = object_of(scope, node)  # a member of an unknown type lies somewhere within it
        of = scope.types.of(node.type)
        return Operand(outer.expr, of, True, node) if outer else lost_operand(scope, node)
    if declaration.kind != kinds.FIELD:
        return name(scope, node)
    holder, owner = object_of(scope, node), scope.classes.owner(declaration)
    part = owner.fields.get(declaration.declared) if owner else None
    if holder is None or owner is None or part is None or holder.type.kind != "record":
        return lost_operand(scope, node)
    whole = scope.classes.of(holder.type)
    shift = whole.offset_of(owner.type)
    if shift is None or (whole is not owner and whole.has_virtual_base):
        return lost_operand(scope, node, "virtual base classes are not followed")
    return part_of(holder.expr, part, shift, holder.type)._replace(node=node)


def swizzle(scope: Scope, node: Cursor, vector: Operand) -> Operand:
    if vector.type.kind == "pointer":
        vector = Operand(scope.load(vector), pointee(vector.type), True)
    of = scope.types.of(node.type)
    selector = _selector(scope, node)
    if vector.container is None and of.kind != "vector":
        digits = "xyzw" if len(selector) == 1 else "0123456789abcdef"
        index = digits.find(selector[-1:].lower() or "?") if selector != "lo" else -1
        if index >= 0 and (len(selector) == 1 or selector[0] in "sS"):
            field = ir.Field(scope.address(vector), index * of.size, selector, of, vector.type)
            return Operand(field, of, True, node)
    if not vector.place:
        return Operand(ir.Opaque(of, (vector.expr,)), of)
    return Operand(vector.expr, of, True, node, container=vector.container or vector.type)


def _selector(scope: Scope, node: Cursor) -> str:
    """The `x` of `v.x`; "" if macros hide it."""
    parse = scope.parse
    file, start = parse.spelled(node.start)
    if file is None:
        return ""
    if parse.written(node.start) == (file, start):
        end = parse.written(node.end)
        found = [token for _, token in tokens(file.text, start, end.offset)]
        return found[-1] if end.file is file and found[-2:-1] in (["."], ["->"]) else ""
    base = node.operands[0]
    while base.kind in (kinds.UNEXPOSED_EXPR, kinds.SUBSCRIPT) and base.operands:
        base = base.operands[0]
    stream = tokens(file.text, start)
    if base.kind != kinds.NAME or next(stream)[1] != base.spelling:
        return ""
    for _, token in stream:
        if token != "[":
            return next(stream, (0, ""))[1] if token == "." else ""
        group(stream)
    return ""
