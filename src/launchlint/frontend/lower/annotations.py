"""C expressions that clang never sees: `launchlint:` comments and the text of attributes."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from launchlint.frontend.clang import kinds
from launchlint.frontend.clang.libclang import Location, api
from launchlint.frontend.index.comments import Comment, split
from launchlint.frontend.index.symbols import template_arguments
from launchlint.frontend.index.typetable import pointee, pointer_to
from launchlint.frontend.lower.conversions import SCALARS, convert, decay, fits
from launchlint.frontend.lower.members import part_of
from launchlint.frontend.lower.operators import (
    advance,
    arithmetic,
    common_type,
    element_size,
    promoted,
)
from launchlint.frontend.lower.scope import Operand, Scope, stored_at
from launchlint.ir import nodes as ir
from launchlint.ir.source import Span
from launchlint.ir.types import BOOL, CHAR, DOUBLE, INT, LONG, SIZE, UINT, Type

_COMPARISONS = frozenset({"<", "<=", ">", ">=", "==", "!="})
_WORDS = {"true": "1", "false": "0", "nullptr": "0", "NULL": "0"}
_TYPES = {
    **{of.name: of for of in (CHAR, INT, UINT, LONG, SIZE, DOUBLE)},
    "unsigned": UINT,
    "long long": LONG,
    "unsigned long long": SIZE,
    "size_t": SIZE,
    "short": Type("int", "short", 2, signed=True),
    "float": Type("float", "float", 4, signed=True),
}


class Malformed(Exception):
    """The message completes "bad comment: ..."."""


def assumptions_before(scope: Scope, location: Location) -> list[ir.Stmt]:
    """The comments that stand before `location` and have not been placed yet."""
    found: list[ir.Stmt] = []
    while scope.comments and scope.comments[0].start < scope.parse.written(location).offset:
        comment = scope.comments.pop(0)
        try:
            found += _assumption(scope, comment)
        except Malformed as problem:
            scope.context.comments.problems.setdefault(comment, str(problem))
    return found


def _assumption(scope: Scope, comment: Comment) -> list[ir.Stmt]:
    parts = split(comment.text)
    if parts is None:
        return []
    reader = _Reader(scope, comment.span, template_values(scope))
    value = reader.read(parts[1])
    if not parts[0]:
        return [ir.Assume(reader.scalar(value).expr, comment.span)]
    pointer = decay(scope, reader.read(parts[0]))
    if pointer.type.kind != "pointer":
        raise Malformed(f"`{parts[0].strip()}` is not a pointer")
    if value.type.kind != "int":
        raise Malformed(f"`{parts[1]}` is not an integer")
    size = element_size(pointer.type) or 1
    return [ir.Assume(scope.load(value), comment.span, pointer.expr, size)]


def template_values(scope: Scope) -> dict[str, str]:
    """The template arguments of the function and its classes, by parameter name."""
    found: dict[str, str] = {}
    holder = scope.function
    while holder is not None:
        declared = holder.template.children if holder.template else []
        names = [child.spelling for child in declared if child.kind in kinds.TEMPLATE_PARAMETERS]
        found = dict(zip(names, template_arguments(holder), strict=False)) | found
        holder = holder.parent
    return found


def template_type(scope: Scope, name: str) -> Type | None:
    function = scope.function
    declared = function.template.children if function and function.template else []
    parameters = [child for child in declared if child.kind in kinds.TEMPLATE_PARAMETERS]
    for index, parameter in enumerate(parameters):
        if parameter.kind == kinds.TYPE_PARAMETER and parameter.spelling == name:
            argument = api.Cursor_getTemplateArgumentType(function, index)
            return scope.types.of(argument) if argument.kind != kinds.T_INVALID else None
    return None


def fold(scope: Scope, source: str) -> int | None:
    """The value of a constant expression, if it can be worked out."""
    if source.strip().isdigit():
        return int(source)
    try:
        value = scope.load(_Reader(scope, None, template_values(scope)).read(source))
    except Malformed:
        return None
    return _evaluate(value)


def _evaluate(value: ir.Expr) -> int | None:
    match value:
        case ir.Integer(number) | ir.SizeOf(_, number):
            return number
        case ir.Cast(operand):
            return _evaluate(operand)
        case ir.Conditional(condition, then, otherwise) if (
            test := _evaluate(condition)
        ) is not None:
            return _evaluate(then if test else otherwise)
        case ir.Binary(op, left, right, of):
            a, b = _evaluate(left), _evaluate(right)
            if a is None or b is None:
                return None
            if op == "/" and a >= 0 and b > 0:
                return a // b
            folded = arithmetic(op, ir.Integer(a, of), ir.Integer(b, of), of, None)
            return folded.value if isinstance(folded, ir.Integer) else None
    return None


class _Reader:
    def __init__(self, scope: Scope, span: Span | None, values: Mapping[str, str]) -> None:
        self.scope = scope
        self.span = span
        self.values = values

    def read(self, source: str) -> Operand:
        from pycparser import c_parser

        expanded = self._expand(source, ())
        try:
            unit = c_parser.CParser().parse(f"typedef long size_t; int value = ({expanded});")
        except (c_parser.ParseError, AssertionError):
            raise Malformed(f"`{source.strip()}` is not a C expression") from None
        if len(unit.ext) != 2:
            raise Malformed(f"`{source.strip()}` is not a C expression")
        return self.operand(unit.ext[1].init)

    def _expand(self, source: str, open_macros: tuple[str, ...]) -> str:
        def replace(match: re.Match[str]) -> str:
            name = match.group()
            if name in open_macros or self.scope.visible(name):
                return name
            body = self.values.get(name) or self.scope.context.macros.replacement(name)
            if body is None:
                return _WORDS.get(name, name)
            return f" {self._expand(body, (*open_macros, name))} "

        if len(source) > 10_000 or len(open_macros) > 16:
            raise Malformed("its macros expand too far")
        return re.sub(r"(?<![\w.])[A-Za-z_]\w*", replace, re.sub(r"(?:\w*::)+", "", source))

    def scalar(self, operand: Operand) -> Operand:
        value = decay(self.scope, operand)
        if value.type.kind not in SCALARS:
            raise Malformed(f"a value of type `{value.type.name}` is not a number")
        return value

    def operand(self, node: Any) -> Operand:
        scope = self.scope
        match type(node).__name__:
            case "Constant" if "int" in node.type:
                return _integer(node.value)
            case "ID":
                return self._name(node.name)
            case "StructRef":
                return self._member(self.operand(node.name), node.field.name)
            case "ArrayRef":
                pointer = self._pointer(self.operand(node.name))
                index = self.scalar(self.operand(node.subscript)).expr
                return Operand(advance(pointer, index, 1, self.span), pointee(pointer.type), True)
            case "UnaryOp":
                return self._unary(node.op, node.expr)
            case "BinaryOp":
                left, right = self.operand(node.left), self.operand(node.right)
                return self._binary(node.op, self.scalar(left), self.scalar(right))
            case "TernaryOp":
                test, then, otherwise = (self.scalar(self.operand(child)) for child in node)
                of = common_type(then.type, otherwise.type)
                arms = convert(scope, then, of), convert(scope, otherwise, of)
                return Operand(ir.Conditional(test.expr, *arms, of), of)
            case "Cast":
                of = _type(node.to_type)
                return Operand(convert(scope, self.scalar(self.operand(node.expr)), of, True), of)
        raise Malformed(
            "only integers, variables, members and operators without effects may be used"
        )

    def _pointer(self, operand: Operand) -> Operand:
        pointer = decay(self.scope, operand)
        if pointer.type.kind != "pointer":
            raise Malformed(f"a value of type `{operand.type.name}` is not a pointer")
        return pointer

    def _name(self, name: str) -> Operand:
        scope = self.scope
        if found := scope.visible(name) or (scope.this if name == "this" else None):
            return found
        if scope.this and (
            found := self._find_member(scope.this.expr, pointee(scope.this.type), name)
        ):
            return found
        candidates = {
            c.first_declaration.declared: c for c in scope.context.top_level.values.get(name, ())
        }
        if name in ("threadIdx", "blockIdx", "blockDim", "gridDim"):
            builtin = (c for c in scope.parse.root.children if c.kind == kinds.VARIABLE)
            candidates = {c.declared: c for c in builtin if c.spelling == name}
        if len(candidates) != 1:
            raise Malformed(
                f"`{name}` is {'ambiguous' if candidates else 'not a variable in scope'}"
            )
        [declaration] = candidates.values()
        if declaration.kind == kinds.ENUMERATOR:
            return _integer(str(api.getEnumConstantDeclValue(declaration)))
        of = scope.types.of(declaration.type)
        value = declaration.evaluate() if api.isConstQualifiedType(declaration.type) else None
        if isinstance(value, int) and of.kind == "int":
            return Operand(ir.Integer(value, of), of)
        return stored_at(scope.symbols.variable(declaration), of)

    def _member(self, holder: Operand, name: str) -> Operand:
        if holder.type.kind == "pointer":
            holder = Operand(self.scope.load(holder), pointee(holder.type), True)
        found = self._find_member(holder.expr, holder.type, name)
        if found is None:
            raise Malformed(f"`{holder.type.name}` has no member `{name}`")
        return found

    def _find_member(self, address: ir.Expr, of: Type, name: str) -> Operand | None:
        parts = self.scope.classes.of(of).parts if of.kind == "record" else []
        for part in sorted(parts, key=lambda part: not part.name):
            member = part_of(address, part)
            if part.name == name:
                return member
            if not part.name and (found := self._find_member(member.expr, member.type, name)):
                return found
        return None

    def _unary(self, op: str, node: Any) -> Operand:
        if op == "sizeof":
            of = _type(node) if type(node).__name__ == "Typename" else self.operand(node).type
            return Operand(ir.Integer(of.size, SIZE), SIZE)
        operand = self.operand(node)
        if op == "*":
            pointer = self._pointer(operand)
            return Operand(pointer.expr, pointee(pointer.type), True)
        if op == "&" and operand.place:
            return Operand(operand.expr, pointer_to(operand.type))
        if op not in ("-", "+", "~", "!"):
            raise Malformed(f"`{op.lstrip('p')}` may not be used")
        operand = self.scalar(operand)
        if op == "!":
            return Operand(ir.Unary(op, operand.expr, BOOL, self.span), BOOL)
        of = promoted(operand.type)
        value = convert(self.scope, operand, of)
        return Operand(value if op == "+" else ir.Unary(op, value, of, self.span), of)

    def _binary(self, op: str, left: Operand, right: Operand) -> Operand:
        scope = self.scope
        if op in ("&&", "||"):
            return Operand(ir.Binary(op, left.expr, right.expr, BOOL, self.span), BOOL)
        if left.type.kind == "pointer":
            if op in "+-" and right.type.kind == "int":
                return Operand(
                    advance(left, right.expr, 1 if op == "+" else -1, self.span), left.type
                )
            if op not in _COMPARISONS:
                raise Malformed(f"`{op}` does not apply to a pointer")
            of = left.type
        else:
            of = promoted(left.type) if op in ("<<", ">>") else common_type(left.type, right.type)
        result = BOOL if op in _COMPARISONS else of
        operands = convert(scope, left, of), convert(scope, right, of)
        return Operand(arithmetic(op, *operands, result, self.span), result)


def _integer(written: str) -> Operand:
    digits = written.rstrip("uUlL")
    suffix = written[len(digits) :].lower()
    value = int(digits, 8) if re.fullmatch(r"0\d+", digits) else int(digits, 0)
    for of in (UINT, SIZE) if "u" in suffix else (INT, LONG, SIZE):
        if fits(value, of) and (of.size == 8 or "l" not in suffix):
            return Operand(ir.Integer(value, of), of)
    raise Malformed(f"{written} is too large")


def _type(node: Any) -> Type:
    name = " ".join(getattr(getattr(node.type, "type", None), "names", ["?"]))
    if name not in _TYPES:
        raise Malformed("only built-in arithmetic types may be named")
    return _TYPES[name]
