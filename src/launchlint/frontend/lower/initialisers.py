"""Initial values. libclang shows a braced list as written, so its meaning is worked out here."""

from collections import deque
from typing import NamedTuple

from launchlint.frontend.clang import kinds
from launchlint.frontend.clang.libclang import Cursor, api
from launchlint.frontend.index.classes import Part, is_generated, member_initialiser
from launchlint.frontend.index.typetable import length, pointee
from launchlint.frontend.lower.broken.recovery import checked, lost
from launchlint.frontend.lower.conversions import convert, zero
from launchlint.frontend.lower.objects import bind_argument, build, default_value
from launchlint.frontend.lower.scope import Operand, Scope
from launchlint.ir import nodes as ir
from launchlint.ir.types import Type
from launchlint.ir.walk import walk

_LISTS = (kinds.INIT_LIST, kinds.PARENTHESISED_LIST)
_LONGEST_TABLE = 4096


class Item(NamedTuple):
    designators: list[Cursor]
    value: Cursor


class Unsupported(Exception):
    """The list cannot be matched to its type."""


def initial_value(scope: Scope, node: Cursor, of: Type) -> ir.Expr:
    """What an object of type `of` holds when `node` initialises it."""
    if node.kind in _LISTS and not of.reference:
        return list_value(scope, node, of)
    operand = checked(scope, node)
    if of.reference:
        return bind_argument(scope, operand, of)
    if of.kind == "array":
        is_string = isinstance(operand.expr, ir.String)
        return operand.expr if is_string else convert(scope, operand, of)
    if of.kind == "record" and operand.type.kind != "void":
        return build(scope, of, [operand])
    return convert(scope, operand, of)


def init_list(scope: Scope, node: Cursor) -> Operand:
    of = scope.types.of(node.type)
    if len(node.operands) == 1 and node.operands[0].kind not in _LISTS:
        only = node.operands[0]
        if scope.types.of(only.type) == of:
            return scope.operand(only)
    return Operand(list_value(scope, node, of), of)


def compound_literal(scope: Scope, node: Cursor) -> Operand:
    of = scope.types.of(node.type)
    value = initial_value(scope, node.operands[-1], of)
    if of.kind == "vector":
        return Operand(value, of)
    return Operand(ir.Temporary(scope.variable("", of), value, True), of, True, node, value)


def is_aggregate(scope: Scope, of: Type) -> bool:
    if of.kind != "record":
        return of.kind == "array"
    owner = scope.classes.of(of)
    constructors = (method for method in owner.methods if method.kind == kinds.CONSTRUCTOR)
    # A constructor template is no method, but shows in the class as it was written.
    written = (owner.declaration.template or owner.declaration).children
    return (
        not owner.polymorphic
        and all(is_generated(c) or api.CXXMethod_isDeleted(c) for c in constructors)
        and not any(
            member.kind == kinds.FUNCTION_TEMPLATE
            and api.getTemplateCursorKind(member) == kinds.CONSTRUCTOR
            for member in written
        )
    )


def list_value(scope: Scope, node: Cursor, of: Type) -> ir.Expr:
    values = node.operands
    if of.kind == "vector":
        return _vector(scope, values, of)
    if of.kind in ("void", "opaque"):
        return lost(scope, node, of=of)
    if node.kind == kinds.PARENTHESISED_LIST and of.kind == "pointer":
        return lost(scope, node, "an array's values in parentheses are not followed", of)
    if not values:
        return default_value(scope, of, zeroed=True) or zero(of)
    if of.kind not in ("record", "array") or (len(values) == 1 and _fills(scope, values[0], of)):
        return initial_value(scope, values[0], of)
    if not is_aggregate(scope, of):
        if any(value.kind in _LISTS for value in values):
            return lost(scope, node, f"the constructor of `{of.name}` is not known", of)
        return build(scope, of, [checked(scope, value) for value in values])
    is_table = len(values) > _LONGEST_TABLE and scope.classes.is_trivial(of, "construct")
    if is_table and all(child.kind != kinds.CALL for child in node.descendants()):
        return ir.Opaque(of)
    try:
        return _Filler(scope, deque(map(_item, values))).aggregate(of, braced=True)
    except Unsupported:
        return lost(scope, node, "this initialiser list is not followed", of)


def _item(node: Cursor) -> Item:
    is_designated = node.kind == kinds.UNEXPOSED_EXPR and node.type.kind == kinds.T_VOID
    if is_designated and len(node.children) > 1:
        return Item(node.children[:-1], node.children[-1])
    return Item([], node)


def _fills(scope: Scope, value: Cursor, of: Type) -> bool:
    """Whether the expression is the whole object, not just its first member."""
    given = scope.types.of(value.type)
    if value.kind in _LISTS:
        return False
    if of.kind == "array":
        return given.kind == "array" and pointee(of).kind == "int" and pointee(given).kind == "int"
    return given.kind == "record" and scope.classes.of(given).offset_of(of) is not None


def _vector(scope: Scope, values: list[Cursor], of: Type) -> ir.Expr:
    operands = [scope.operand(value) for value in values]
    element = pointee(of)
    if element.kind != "int" or any(operand.type.kind == "vector" for operand in operands):
        return ir.Opaque(of, tuple(map(scope.load, operands)))
    parts = enumerate(convert(scope, operand, element) for operand in operands)
    return ir.Aggregate(of, tuple((index * element.size, element, part) for index, part in parts))


class _Filler:
    """Hands a list's items to the members of an aggregate, with brace elision and designators."""

    def __init__(self, scope: Scope, items: deque[Item]) -> None:
        self.scope = scope
        self.items = items

    def aggregate(self, of: Type, braced: bool) -> ir.Expr:
        owner = self.scope.classes.of(of) if of.kind == "record" else None
        parts = owner.parts if owner else []
        count = len(parts) if owner else length(of)
        values: dict[int, ir.Expr] = {}
        index = 0
        while self.items:
            designators, value = self.items[0]
            if designators and (braced or not values):
                index = self._position(designators[0], parts)
                self.items[0] = Item(designators[1:], value)
                if index in values and designators[1:]:
                    values[index] = self._merged(
                        values[index], parts[index].type if owner else pointee(of)
                    )
                    index += 1
                    continue
            elif designators or index >= count or (owner and owner.union and values):
                break
            values[index] = self._next(parts[index].type if owner else pointee(of))
            index += 1
        if owner is None:
            return self._array(of, values)
        found = []
        for index, part in enumerate(parts):
            given = values.get(index) or (None if owner.union else self._omitted(part))
            if given is not None and not part.overlaps:
                stored = ir.Opaque(part.storage, (given,)) if part.bits else given
                found.append((part.offset, part.storage, stored))
        return ir.Aggregate(of, tuple(found))

    def _merged(self, earlier: ir.Expr, of: Type) -> ir.Expr:
        """`.a.x = 1, .a.y = 2` returns to a member that has a value already."""
        later = self._next(of)
        if not isinstance(earlier, ir.Aggregate) or not isinstance(later, ir.Aggregate):
            raise Unsupported
        if {part[0] for part in earlier.parts} & {part[0] for part in later.parts}:
            raise Unsupported
        return ir.Aggregate(of, earlier.parts + later.parts)

    def _position(self, designator: Cursor, parts: list[Part]) -> int:
        if designator.kind != kinds.MEMBER_REF:
            index = designator.evaluate()
            if parts or not isinstance(index, int):
                raise Unsupported
            return index
        for index, part in enumerate(parts):
            if part.name == designator.spelling:
                return index
        raise Unsupported

    def _next(self, of: Type) -> ir.Expr:
        designators, value = self.items[0]
        whole = value.kind in _LISTS or _fills(self.scope, value, of)
        if is_aggregate(self.scope, of) and (designators or not whole):
            remaining = len(self.items)
            found = self.aggregate(of, braced=False)
            if len(self.items) == remaining:
                raise Unsupported
            return found
        if designators:
            raise Unsupported
        self.items.popleft()
        return initial_value(self.scope, value, of)

    def _array(self, of: Type, values: dict[int, ir.Expr]) -> ir.Expr:
        element = pointee(of)
        if not self.scope.classes.is_trivial(element, "construct"):
            if length(of) > _LONGEST_TABLE:
                raise Unsupported
            for index in range(length(of)):
                if index not in values:
                    values[index] = default_value(self.scope, element, True) or zero(element)
        parts = ((index * element.size, element, values[index]) for index in sorted(values))
        return ir.Aggregate(of, tuple(parts))

    def _omitted(self, part: Part) -> ir.Expr | None:
        scope = self.scope
        if (written := member_initialiser(part.cursor)) is None:
            trivial = scope.classes.is_trivial(part.type, "construct")
            return None if trivial else default_value(scope, part.type, zeroed=True)
        # The object has no address yet, so an initialiser that reads other members is lost.
        this, scope.this = scope.this, None
        value = initial_value(scope, written, part.type)
        scope.this = this
        is_lost = any(isinstance(node, ir.Lost) for node in walk(value))
        return ir.Opaque(part.type) if is_lost else value
