"""Chooses the rule for each expression, and holds those for literals and casts."""

from __future__ import annotations

from collections.abc import Callable

from launchlint.frontend.clang import kinds
from launchlint.frontend.clang.libclang import Cursor, api
from launchlint.frontend.index.strings import literal_text
from launchlint.frontend.index.typetable import BROKEN, length, pointee
from launchlint.frontend.lower import calls, heap, initialisers, lambdas, members, operators
from launchlint.frontend.lower.annotations import template_type
from launchlint.frontend.lower.broken.recovery import is_invalid, lost_operand
from launchlint.frontend.lower.broken.salvage import salvage
from launchlint.frontend.lower.conversions import SCALARS, adjust, constant, convert, decay, zero
from launchlint.frontend.lower.objects import default_value
from launchlint.frontend.lower.scope import Operand, Scope
from launchlint.ir import nodes as ir
from launchlint.ir.types import CHAR, DOUBLE, INT, LONG, POINTER, SIZE, UINT, VOID, Type
from launchlint.source.tokens import group, tokens

DEEPEST = 300
TOO_DEEP = f"it is nested more than {DEEPEST} levels deep"
_FLOAT = Type("float", "float", 4, signed=True)
_BUILTIN_TYPES = {of.name: of for of in (CHAR, INT, UINT, LONG, SIZE, DOUBLE, _FLOAT)}
_WITHOUT_EFFECT = ("__builtin_va_arg", "__builtin_astype", "__builtin_convertvector")
_UNEVALUATED = ("__builtin_offsetof", "noexcept", "__is_", "__has_", "__builtin_types_compatible")
_REWRITTEN_TO = ("operator==", "operator<=>")


def expression(scope: Scope, node: Cursor) -> Operand:
    if scope.depth > DEEPEST:
        scope.context.too_deep = scope.context.too_deep or scope.span(node)
        return lost_operand(scope, node, TOO_DEEP)
    rule = _RULES.get(node.kind)
    node.type = written = api.getCursorType(node)  # as reading it would, in half the time
    if scope.types.of(written) is BROKEN:
        rule = salvage
    if rule is None:
        return lost_operand(scope, node, "this kind of expression is not followed")
    scope.depth += 1
    operand = rule(scope, node)
    scope.depth -= 1
    return operand


def _literal(scope: Scope, node: Cursor) -> Operand:
    of, value = scope.types.of(node.type), scope.context.value_of(node, node.node)
    return Operand(ir.Opaque(of) if value is None else constant(value, of), of)


def _null(scope: Scope, node: Cursor) -> Operand:
    of = scope.types.of(node.type)
    return Operand(ir.Integer(0, of), of)


def _string(scope: Scope, node: Cursor) -> Operand:
    of = scope.types.of(node.type)
    if pointee(of).size != 1:
        return Operand(ir.Opaque(of), of)
    return Operand(ir.String(literal_text(scope.parse, node, not scope.library)), of, True, node)


def _parentheses(scope: Scope, node: Cursor) -> Operand:
    return scope.operand(node.operands[0])


def _opaque(scope: Scope, node: Cursor) -> Operand:
    of = scope.types.of(node.type)
    operands = node.operands if node.kind == kinds.BIT_CAST else []
    return Operand(ir.Opaque(of, tuple(map(scope.value, operands))), of)


def _throw(scope: Scope, node: Cursor) -> Operand:
    before = tuple(scope.discard(scope.operand(child)) for child in node.operands)
    thrown = ir.Throw(scope.span(node))
    return Operand(ir.Sequence(before, thrown) if before else thrown, VOID)


def _size_of(scope: Scope, node: Cursor) -> Operand:
    value = node.evaluate()
    names = [child.referenced for child in node.descendants()] if scope.context.errors else []
    if any(named is not None and is_invalid(named) for named in names):
        return lost_operand(scope, node)
    if not isinstance(value, int):
        return Operand(ir.Opaque(SIZE), SIZE)
    stream = tokens(*scope.parse.spelled_text(node.start))
    if next(stream, (0, ""))[1] != "sizeof":
        return Operand(ir.Integer(value, SIZE), SIZE)
    written = [token for _, token in group(stream)[:-1]] if next(stream, (0, ""))[1] == "(" else []
    children = node.children
    if len(children) == 1 and node.operands and children[0].extent.end == node.extent.end:
        of = scope.types.of(children[0].type)
        if of.size != value:
            of = scope.types.decayed(children[0].type)
        if of.size == value:
            return Operand(ir.SizeOf(of, value, True), SIZE)
    named = [scope.types.of(child.type) for child in children if child.kind == kinds.TYPE_REF]
    name = " ".join(token for token in written if token != "*")
    known = template_type(scope, name) or _BUILTIN_TYPES.get(name)
    of = named[-1] if named else known or Type("opaque", name or "?", value)
    for _ in range(written.count("*") if written[-1:] == ["*"] else 0):
        of = POINTER._replace(name=of.name + ("*" if of.name[-1] == "*" else " *"), element=of)
    return Operand(ir.SizeOf(of if of.size == value else Type("opaque", "?", value), value), SIZE)


def _converted(scope: Scope, operand: Operand, node: Cursor, explicit: bool) -> Operand:
    target = scope.types.of(node.type)
    source = operand.type
    if source == target:
        return operand
    if target.kind == "record" and source.kind == "record":
        address = adjust(scope, scope.address(operand), source, target)
        return Operand(address, target, True, operand.node)
    if target.kind == "array" and source.kind == "array" and source.size == target.size:
        return operand
    if target.kind == "record":
        if target.name.startswith("std::initializer_list<") and source.kind == "array":
            parts = (
                (0, POINTER, _extended(scope, operand)),
                (8, SIZE, ir.Integer(length(source), SIZE)),
            )
            return Operand(ir.Aggregate(target, parts), target)
        return Operand(ir.Opaque(target, (scope.load(operand),)), target)
    target = scope.types.decayed(node.type)
    if source.kind == "pointer" and source[1:] != target[1:] and pointee(source) == pointee(target):
        # Only qualifiers differ, so a reference may still bind to it.
        return operand._replace(type=target)
    return Operand(convert(scope, operand, target, explicit), target, node=node)


def _extended(scope: Scope, operand: Operand) -> ir.Expr:
    address = scope.address(operand)
    return address._replace(extended=True) if isinstance(address, ir.Temporary) else address


def _are_related(scope: Scope, one: Type, other: Type) -> bool:
    """Whether they are classes, and one is the other or derives from it."""
    return one.kind == other.kind == "record" and any(
        scope.classes.of(derived).offset_of(base) is not None
        for derived, base in ((one, other), (other, one))
    )


def _point_to_related(scope: Scope, one: Type, other: Type) -> bool:
    pointers = one.kind == other.kind == "pointer"
    return pointers and _are_related(scope, pointee(one), pointee(other))


def _explicit_cast(scope: Scope, node: Cursor) -> Operand:
    if not node.operands:
        return lost_operand(scope, node)
    child = node.operands[-1]
    operand = scope.operand(child)
    target = scope.types.of(node.type)
    if target.kind == "void":
        return Operand(ir.Opaque(VOID, (scope.discard(operand).expression,)), VOID)
    if scope.context.errors and any(
        part.kind == kinds.TYPE_REF and is_invalid(part.referenced or part)
        for part in node.children
    ):
        return lost_operand(scope, node)
    if node.kind == kinds.DYNAMIC_CAST and target.kind == "pointer":
        return Operand(ir.Opaque(target, (scope.load(operand),)), target)
    if node.kind == kinds.DYNAMIC_CAST and not _are_related(scope, operand.type, target):
        return lost_operand(scope, node, "a cast between two bases is not followed")
    # A cast to a value reads its operand in an implicit child; one to a reference has none.
    to_reference = operand.place and child.kind not in (
        kinds.UNEXPOSED_EXPR,
        kinds.COMPOUND_LITERAL,
    )
    if node.kind == kinds.REINTERPRET_CAST:  # it never moves to where a base lies
        if _are_related(scope, operand.type, target):
            return Operand(scope.address(operand), target, True, node)
        if not to_reference and _point_to_related(scope, operand.type, target):
            return Operand(scope.load(operand), target, node=node)
    if to_reference and operand.type != target and operand.container is None:
        return Operand(adjust(scope, operand.expr, operand.type, target), target, True, node)
    if isinstance(operand.expr, ir.Cast) and operand.node is child and not operand.place:
        operand = operand._replace(expr=operand.expr._replace(explicit=True, span=scope.span(node)))
    return _converted(scope, operand, node, explicit=True)


def _unexposed(scope: Scope, node: Cursor) -> Operand:
    """Implicit conversions, and all else that libclang has no kind for."""
    children = node.operands
    if len(children) == 1:
        child = children[0]
        outer, inner = node.extent, child.extent
        same_text = outer.start == inner.start and outer.end == inner.end
        if scope.types.opencl and _is_swizzle(scope, node, child, same_text):
            return members.swizzle(scope, node, scope.operand(child))
        if same_text or child.kind == kinds.STRING:
            return _converted(scope, scope.operand(child), node, explicit=False)
    of = scope.types.of(node.type)
    if scope.errors_within(node):
        return salvage(scope, node)
    source, start = scope.parse.spelled_text(node.start)
    if source.startswith(_WITHOUT_EFFECT, start) or source.startswith("va_arg", start):
        return Operand(
            ir.Opaque(of, tuple(decay(scope, scope.operand(c)).expr for c in children)), of
        )
    if not children or source.startswith(_UNEVALUATED, start):
        return _leaf(scope, node, of)
    if len(children) == 4 and children[0].extent.start == children[1].extent.start:
        return _binary_conditional(scope, children, scope.types.decayed(node.type))
    if of.kind == "array" and len(children) == 2:  # the copy of an array, element by element
        return scope.operand(children[0])
    if len(children) == 1 and _is_rewritten_comparison(children[0]):
        return scope.operand(children[0])
    return salvage(scope, node)


def _is_rewritten_comparison(meaning: Cursor) -> bool:
    """C++20 reads `a != b` as `!(a == b)` and `a < b` as `(a <=> b) < 0`, in either order."""
    parts = map(calls.stripped, (meaning, *meaning.operands))
    return any(part.kind == kinds.CALL and part.spelling in _REWRITTEN_TO for part in parts)


def _is_swizzle(scope: Scope, node: Cursor, child: Cursor, same_text: bool) -> bool:
    source, target = scope.types.of(child.type), scope.types.of(node.type)
    if node.extent.start != child.extent.start:
        return False
    if (pointee(source) if source.kind == "pointer" else source).kind != "vector":
        return False
    if not same_text:
        return True
    if source.kind == "pointer":
        return target.kind not in ("pointer", "bool")
    # A macro's body hides the selector. But a swizzle keeps its operand's address space, which a
    # load drops, and the only load of an operand without one is that of a vector literal.
    while child.kind == kinds.PARENTHESES:
        child = child.operands[0]
    unchanged = node.type.canonical.identity == child.type.canonical.identity
    return source != target or (unchanged and child.kind != kinds.COMPOUND_LITERAL)


def _leaf(scope: Scope, node: Cursor, of: Type) -> Operand:
    if of.kind in SCALARS and (value := node.evaluate()) is not None:
        return Operand(constant(value, of), of)
    if not node.extent.start:  # an initialiser that is implied
        return Operand(default_value(scope, of, zeroed=True) or zero(of), of)
    source, start = scope.parse.spelled_text(node.start)
    if source.startswith("__builtin_", start):
        return Operand(ir.Opaque(of), of)
    if of.kind == "pointer" and not scope.context.errors:  # `T()`
        return Operand(zero(of), of)
    return Operand(ir.Opaque(of), of) if not scope.context.errors else lost_operand(scope, node)


def _binary_conditional(scope: Scope, children: list[Cursor], of: Type) -> Operand:
    """GNU's `a ?: b`."""
    first = decay(scope, scope.operand(children[0]))
    held = scope.variable("", first.type)
    value = Operand(ir.Local(held), first.type, True)
    otherwise = convert(scope, scope.operand(children[3]), of)
    chosen = ir.Conditional(scope.load(value), convert(scope, value, of), otherwise, of)
    return Operand(ir.Sequence((ir.Declare(held, first.expr),), chosen), of)


def _statement_expression(scope: Scope, node: Cursor) -> Operand:
    of = scope.types.decayed(node.type)
    body = node.children[0]
    outer = scope.yielding
    scope.yielding = body.children[-1].node if of.kind != "void" and body.children else 0
    [block] = scope.statement(body)
    yielded, scope.yielding = scope.yielding, outer
    statements = block.statements if isinstance(block, ir.Block) else (block,)
    if yielded and statements and isinstance(last := statements[-1], ir.Evaluate):
        return Operand(ir.Sequence(statements[:-1], last.expression), of)
    return Operand(ir.Sequence(statements, ir.Opaque(of)), of)


_RULES: dict[int, Callable[[Scope, Cursor], Operand]] = {
    kinds.UNEXPOSED_EXPR: _unexposed,
    kinds.NAME: members.name,
    kinds.MEMBER: members.member,
    kinds.THIS: members.this,
    kinds.CALL: calls.call,
    **dict.fromkeys((kinds.INTEGER, kinds.FLOATING, kinds.CHARACTER, kinds.BOOLEAN), _literal),
    **dict.fromkeys((kinds.PACK_SIZE, kinds.CONCEPT, kinds.REQUIRES), _literal),
    **dict.fromkeys((kinds.NULLPTR, kinds.GNU_NULL), _null),
    **dict.fromkeys((kinds.IMAGINARY, kinds.TYPEID, kinds.BIT_CAST), _opaque),
    **dict.fromkeys(range(kinds.STATIC_CAST, kinds.FUNCTIONAL_CAST + 1), _explicit_cast),
    **dict.fromkeys((kinds.C_CAST, kinds.ADDRESS_SPACE_CAST), _explicit_cast),
    **dict.fromkeys((kinds.INIT_LIST, kinds.PARENTHESISED_LIST), initialisers.init_list),
    kinds.STRING: _string,
    kinds.PARENTHESES: _parentheses,
    kinds.UNARY: operators.unary,
    kinds.SUBSCRIPT: operators.subscript,
    kinds.BINARY: operators.binary,
    kinds.COMPOUND_ASSIGNMENT: operators.compound_assignment,
    kinds.CONDITIONAL: operators.conditional,
    kinds.COMPOUND_LITERAL: initialisers.compound_literal,
    kinds.STATEMENT_EXPR: _statement_expression,
    kinds.THROW: _throw,
    kinds.NEW: heap.new,
    kinds.DELETE: heap.delete,
    kinds.SIZEOF: _size_of,
    kinds.LAMBDA: lambdas.closure,
}
