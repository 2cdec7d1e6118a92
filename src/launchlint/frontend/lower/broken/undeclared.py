"""Uses of the names that completion declared: calls with no body, and values with no source."""

from __future__ import annotations

from launchlint.frontend.clang import kinds
from launchlint.frontend.clang.libclang import Cursor, api
from launchlint.frontend.index.classes import is_generated
from launchlint.frontend.index.context import Context
from launchlint.frontend.index.symbols import plain_name
from launchlint.frontend.lower.broken.recovery import checked, named_variables
from launchlint.frontend.lower.conversions import SCALARS, decay
from launchlint.frontend.lower.scope import Operand, Scope
from launchlint.ir import nodes as ir
from launchlint.ir.program import GlobalVariable
from launchlint.ir.types import UNKNOWN_SIZE, VOID, Type
from launchlint.ir.walk import walk

_ELISION = "__ll_elided"
_STORES = ("operator=", "operator++", "operator--", *(f"operator{op}=" for op in "+-*/%&|^"))
_MAY_TAKE_REFERENCES = ("operator()", "operator>>")


def variable(context: Context, reference: ir.Global, cursor: Cursor) -> GlobalVariable:
    is_input = any(each.spelling == "ll:input" for each in cursor.attributes)
    return GlobalVariable(
        reference.key,
        reference.name,
        context.parse.request.path,
        reference.type,
        None,
        internal=True,
        undeclared="input" if is_input else "unknown",
    )


def is_called(scope: Scope, function: Cursor) -> bool:
    if function.kind not in kinds.FUNCTIONS or not scope.parse.is_guess(function):
        return False
    takes_anything = function.kind == kinds.CONSTRUCTOR and bool(function.parameters)
    return takes_anything or function.kind == kinds.FUNCTION or not is_generated(function)


def call(scope: Scope, node: Cursor, function: Cursor, given: list[Cursor]) -> Operand:
    name, span = plain_name(function), scope.span(node)
    if name == _ELISION:
        visible = dict.fromkeys(name for names in scope.names for name in names)
        named, _ = named_variables(scope, [*visible, *["this"] * bool(scope.this)])
        return Operand(ir.Lost(VOID, "it is left out", span, tuple(named), cause="elision"), VOID)
    operands = [checked(scope, each) for each in given]
    target = operands.pop(0) if name in _STORES and operands[0].place else None
    is_operator = name.startswith("operator") and name not in _MAY_TAKE_REFERENCES
    arguments, variables = [], []
    for operand in operands:
        changeable = operand.place and not is_operator and _is_changeable(operand)
        if changeable and operand.type.kind == "record" and not _is_unknown(operand.type):
            arguments.append(operand.expr)
            continue
        arguments.append(decay(scope, operand).expr)
        if changeable and operand.type.kind in SCALARS and _is_variable(operand.expr):
            variables.append(operand.expr)
        variables += _assigned(arguments[-1])  # a macro may skip its argument, or repeat it
    of = scope.types.of(node.type)
    is_named = function.kind == kinds.FUNCTION and not is_operator
    names = (name.rpartition("::")[2],) if is_named else ()
    label = name if is_named else _type_used(scope, node)
    types = tuple(operand.type for operand in operands)
    result = ir.Lost(of, label, span, tuple(variables), names, "call", tuple(arguments), types)
    if target is None:
        return Operand(result, of, node=node)
    stored = result._replace(type=target.type)
    assigned = ir.Assign(target.expr, stored, target.type, scope.span(target.node), "address")
    return Operand(assigned, of, True, node)


def as_statement(operand: Operand) -> Operand:
    """A call whose result is dropped may be a macro that checks its arguments."""
    expr = operand.expr
    if isinstance(expr, ir.Lost) and expr.cause == "call":
        return Operand(expr._replace(type=VOID), VOID)
    return operand


def as_branch(statement: ir.Stmt) -> ir.Stmt:
    """An undeclared call with which a branch ends may be the program's way to give up."""
    if isinstance(statement, ir.Block) and statement.statements:
        *before, last = statement.statements
        ending = as_branch(last)
        return statement if ending is last else ir.Block((*before, ending))
    call = statement.expression if isinstance(statement, ir.Evaluate) else None
    if isinstance(call, ir.Lost) and call.cause == "call" and call.names:
        return ir.Evaluate(call._replace(ends_branch=True))
    return statement


def _assigned(argument: ir.Expr) -> list[ir.Expr]:
    stores = (node for node in walk(argument) if isinstance(node, ir.Assign | ir.Update))
    return [store.address for store in stores if _is_variable(store.address)]


def _is_unknown(of: Type) -> bool:
    return of.size == 1 and of.name.endswith(UNKNOWN_SIZE)


def _is_changeable(operand: Operand) -> bool:
    node = operand.node
    const = node is not None and api.isConstQualifiedType(node.type.canonical)
    return operand.container is None and operand.constant is None and not const


def _is_variable(address: ir.Expr) -> bool:
    """A variable, a member of one or what one points to, so that naming it again does nothing."""
    while isinstance(address, ir.Field | ir.Load):
        address = address.base if isinstance(address, ir.Field) else address.address
    return isinstance(address, ir.Local | ir.Global)


def _type_used(scope: Scope, node: Cursor) -> str:
    names = (scope.types.of(each.type).name for each in (node, *node.descendants()))
    own = (name for name in names if name.endswith(UNKNOWN_SIZE) and not name.startswith("__ll"))
    return next(own, "an undeclared type").removesuffix(UNKNOWN_SIZE)
