"""C expressions that clang never sees: `launchlint:` comments and the text of attributes."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from launchlint.frontend.clang import kinds
from launchlint.frontend.clang.libclang import Location, api
from launchlint.frontend.index.comments import Comment, Statement, split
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
_BOUND = ir.FunctionRef("__ll_bound_values", "__ll_bound_values", library=True)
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
        found += _lowered(scope, scope.comments.pop(0))
    return found


def member_assumptions(scope: Scope, parameters: Sequence[ir.Variable]) -> list[ir.Stmt]:
    """What the comments on a class's members say of each object that a function is given."""
    found: list[ir.Stmt] = []
    outer = scope.this, scope.names
    for parameter in parameters if scope.context.comments.all else ():
        by_value = parameter.type.kind == "record"
        record = parameter.type if by_value else pointee(parameter.type)
        if record.kind == "record" and record.size:
            own: ir.Expr = ir.Local(parameter)
            address = own if by_value else ir.Load(own, parameter.type)
            scope.this, scope.names = Operand(address, pointer_to(record)), [{}]
            for comment in scope.context.comments.on_members(scope.classes.of(record).declaration):
                found += (each._replace(on_entry=True) for each in _lowered(scope, comment))
    scope.this, scope.names = outer
    return found


def _lowered(scope: Scope, comment: Comment) -> list[ir.Assume]:
    statement = split(comment.text)
    try:
        return list(_assumptions(scope, statement, comment.span)) if statement else []
    except Malformed as problem:
        scope.context.comments.problems.setdefault(comment, str(problem))
        return []


def _assumptions(scope: Scope, statement: Statement, span: Span) -> Iterator[ir.Assume]:
    reader = _Reader(scope, span, template_values(scope))
    if statement.kind == "assume":
        yield ir.Assume(reader.scalar(reader.read(statement.expressions[0])).expr, span)
    for name in statement.subjects:
        subject = reader.read(name)
        if statement.kind == "shape":
            if not reader.is_tensor(subject):
                raise Malformed(f"`{name}` is not a tensor")
            yield from (ir.Assume(reader.read(c).expr, span) for c in _of_shape(name, statement))
            continue
        numbers = [reader.integer(text) for text in statement.expressions]
        if statement.kind == "values" and reader.is_tensor(subject):
            yield ir.Assume(reader.method(subject, "__bound_values", numbers).expr, span)
            continue
        pointer = decay(scope, subject)
        if pointer.type.kind != "pointer":
            raise Malformed(f"`{name}` is not a pointer")
        size = element_size(pointer.type) or 1
        if statement.kind == "extent":
            yield ir.Assume(numbers[0].expr, span, pointer.expr, size)
        elif pointee(pointer.type).kind != "int":
            raise Malformed(f"`{name}` does not point to integers")
        else:
            ends = (convert(scope, each, LONG) for each in numbers)
            arguments = (pointer.expr, ir.Integer(size, LONG), *ends)
            yield ir.Assume(ir.Call(_BOUND, arguments, (pointer.type, LONG, LONG, LONG), INT), span)


def _of_shape(name: str, statement: Statement) -> Iterator[str]:
    yield f"{name}.dim() == {len(statement.expressions)}"
    for axis, size in enumerate(statement.expressions):
        if size != "_":
            yield f"{name}.size({axis}) == ({size})"
    yield from (f"{name}.is_{word}()" for word in statement.words)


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

    def integer(self, source: str) -> Operand:
        value = self.read(source)
        if value.type.kind != "int":
            raise Malformed(f"`{source}` is not an integer")
        return Operand(self.scope.load(value), value.type)

    def is_tensor(self, operand: Operand) -> bool:
        of = operand.type
        return of.kind == "record" and bool(self.scope.classes.of(of).named("__bound_values"))

    def method(self, holder: Operand, name: str, given: Sequence[Operand]) -> Operand:
        """A const method of a library's class, from integers to an integer: `x.size(0)`."""
        scope = self.scope
        if holder.type.kind == "pointer":
            holder = Operand(scope.load(holder), pointee(holder.type), True)
        named = scope.classes.of(holder.type).named(name) if holder.type.kind == "record" else []
        for offset, method in named:
            types, result = scope.types.signature(method.type)
            defaults = [
                p.operands[-1].evaluate() for p in method.parameters[len(given) :] if p.operands
            ]
            known = [Operand(ir.Integer(n, LONG), LONG) for n in defaults if isinstance(n, int)]
            plain = all(of.kind in ("int", "bool") for of in (*types, result))
            harmless = api.CXXMethod_isConst(method) and scope.parse.in_library(method)
            if plain and harmless and len(given) + len(known) == len(types):
                this = ir.Field(scope.address(holder), offset, "", holder.type)
                values = map(partial(convert, scope), [*given, *known], types)
                callee, all_types = (
                    scope.symbols.function(method),
                    (pointer_to(holder.type), *types),
                )
                return Operand(ir.Call(callee, (this, *values), all_types, result), result)
        raise Malformed(f"`{name}` is not a library's method that only gives a number")

    def operand(self, node: Any) -> Operand:
        scope = self.scope
        match type(node).__name__:
            case "Constant" if "int" in node.type:
                return _integer(node.value)
            case "ID":
                return self._name(node.name)
            case "StructRef":
                return self._member(self.operand(node.name), node.field.name)
            case "FuncCall" if type(node.name).__name__ == "StructRef":
                given = [self.scalar(self.operand(each)) for each in node.args or ()]
                return self.method(self.operand(node.name.name), node.name.field.name, given)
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
            builtin = (c for c in scope.parse.outermost if c.kind == kinds.VARIABLE)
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
