"""`new` and `delete`. Their children are ambiguous, so their form is read from the text."""

from typing import NamedTuple

from launchlint.frontend.clang import kinds
from launchlint.frontend.clang.libclang import Cursor, api
from launchlint.frontend.index.typetable import innermost, pointee
from launchlint.frontend.lower.broken.recovery import lost_call
from launchlint.frontend.lower.conversions import convert, decay
from launchlint.frontend.lower.initialisers import initial_value
from launchlint.frontend.lower.objects import default_value, destroy
from launchlint.frontend.lower.scope import Operand, Scope
from launchlint.ir import nodes as ir
from launchlint.ir.types import POINTER, SIZE, VOID, Type
from launchlint.source.tokens import group, tokens

_FREE = ir.FunctionRef("free", "free", library=True)


class NewForm(NamedTuple):
    placements: int
    array: bool
    initialised: bool


def _form(source: str, start: int) -> NewForm:
    stream = tokens(source, start)
    for _, token in stream:
        if token == "new":
            break
    placements = angles = 0
    array = typed = False
    first: list[str] = []
    for _, token in stream:
        if token == "(" and not typed and not first:
            first = [inner for _, inner in group(stream)]  # a placement, or the type
        elif angles or token == "<":
            angles += token.count("<") - (token.count(">") if token != "->" else 0)
        elif token == "[":
            group(stream)
            array = True
        elif token in ("(", "{"):
            return NewForm(placements, array or (not typed and "[" in first), True)
        elif not array and (token.isidentifier() or token in ("::", "*")):
            typed = True
            placements = first.count(",") + 1 if first else 0
            if token == "decltype" and next(stream, None):
                group(stream)
        else:
            break
    return NewForm(placements, array or (not typed and "[" in first), False)


def _own_operator(scope: Scope, of: Type, name: str) -> Cursor | None:
    if of.kind != "record":
        return None
    methods = (method for _, method in scope.classes.of(of).named(name))
    return min(methods, key=lambda method: len(method.parameters), default=None)


def new(scope: Scope, node: Cursor) -> Operand:
    pointer = scope.types.of(node.type)
    element = pointee(pointer)
    form = _form(*scope.parse.spelled_text(node.start))
    # Clang lists the placement first, then the type's own expressions, the size and the value.
    placements, rest = node.operands[: form.placements], node.operands[form.placements :]
    has_value = form.initialised
    if rest and innermost(element).kind == "record":
        has_value = innermost(scope.types.of(rest[-1].type)).name == innermost(element).name
    if len(rest) < form.array + has_value or pointer.kind != "pointer":
        return lost_call(scope, node, "this form of `new` is not followed")
    count = convert(scope, scope.operand(rest[-1 - has_value]), SIZE) if form.array else None
    value = _new_value(scope, rest[-1], element, form) if has_value else None
    placement = None
    for argument in map(scope.operand, placements):
        if argument.type.kind in ("pointer", "array") and len(placements) == 1:
            placement = decay(scope, argument).expr
        elif argument.type.name != "std::nothrow_t":
            return lost_call(scope, node, "a custom placement `new` is not followed")
    own = None if placements else _own_operator(scope, element, "operator new" + "[]" * form.array)
    allocator = scope.symbols.function(own) if own else None
    return Operand(ir.New(element, count, value, allocator, placement, scope.span(node)), pointer)


def _new_value(scope: Scope, node: Cursor, element: Type, form: NewForm) -> ir.Expr | None:
    if node.kind == kinds.INIT_LIST and node.operands and form.array:
        return initial_value(scope, node, scope.types.of(node.type))
    if form.array or (not form.initialised and scope.classes.is_trivial(element, "construct")):
        return default_value(scope, element, zeroed=form.initialised)
    return initial_value(scope, node, element)


def delete(scope: Scope, node: Cursor) -> Operand:
    operand = decay(scope, scope.operand(node.operands[0]))
    of, span = pointee(operand.type), scope.span(node)
    stream = tokens(*scope.parse.spelled_text(node.start))
    array = (
        "["
        in [token for _, (_, token) in zip(range(3), stream, strict=False) if token != "::"][1:2]
    )
    own = _own_operator(scope, of, "operator delete" + "[]" * array)
    release = scope.symbols.function(own) if own else _FREE
    if own is None and scope.classes.is_trivial(of, "destroy"):
        return Operand(ir.Call(release, (operand.expr,), (POINTER,), VOID, span), VOID)
    held = scope.variable("", operand.type)
    pointer = ir.Load(ir.Local(held), operand.type)
    steps: list[ir.Stmt] = []
    if of.kind == "record" and not array:
        destructor = scope.classes.of(of).special.get("destroy")
        steps = destroy(
            scope, pointer, of, bool(destructor and api.CXXMethod_isVirtual(destructor))
        )
    elif not scope.classes.is_trivial(of, "destroy"):
        # The count is known only to the allocation. The first element exists in any case.
        steps = destroy(scope, pointer, of)
        reason = "the destructors that `delete[]` runs are not followed"
        others = ir.Lost(VOID, reason, span, (ir.Local(held),), runs=scope.symbols.destructor(of))
        steps.append(ir.Evaluate(others))
    sized = own is not None and len(own.parameters) > 1
    arguments = (pointer, ir.Integer(of.size, SIZE))[: 1 + sized]
    steps.append(ir.Evaluate(ir.Call(release, arguments, (POINTER, SIZE)[: 1 + sized], VOID, span)))
    before = (ir.Declare(held, operand.expr), ir.If(pointer, ir.Block(tuple(steps))))
    return Operand(ir.Sequence(before, ir.Opaque(VOID)), VOID)
