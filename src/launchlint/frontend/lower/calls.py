"""Calls, constructions and launches."""

from __future__ import annotations

from launchlint.frontend.clang import kinds
from launchlint.frontend.clang.libclang import ClangType, Cursor, api
from launchlint.frontend.index.classes import is_generated, operation_of
from launchlint.frontend.index.symbols import Invoker, qualified_name
from launchlint.frontend.index.typetable import (
    Signature,
    innermost,
    is_kernel_type,
    pointee,
    pointer_to,
)
from launchlint.frontend.lower.broken import undeclared
from launchlint.frontend.lower.broken.recovery import checked, is_invalid, lost_call, lost_operand
from launchlint.frontend.lower.conversions import adjust, constant, decay
from launchlint.frontend.lower.members import object_of
from launchlint.frontend.lower.objects import bind_argument, default_argument, default_value
from launchlint.frontend.lower.operators import assign
from launchlint.frontend.lower.scope import Operand, Scope
from launchlint.ir import nodes as ir
from launchlint.ir.source import Span
from launchlint.ir.types import OPAQUE, VOID, Type
from launchlint.platforms import LAUNCH_CALL

_CONFIGURATIONS = ("cudaConfigureCall", "__cudaPushCallConfiguration", "cudaLaunchDevice")
_FIRST_ARGUMENT = ("__builtin_expect", "__builtin_expect_with_probability", "__builtin_launder")
# Clang treats these as builtins, and never instantiates their bodies.
_STD_CASTS = ("move", "forward", "move_if_noexcept", "as_const", "addressof", "__addressof")


def stripped(node: Cursor) -> Cursor:
    """Without parentheses and implicit conversions."""
    while node.kind in (kinds.UNEXPOSED_EXPR, kinds.PARENTHESES) and len(node.operands) == 1:
        node = node.operands[0]
    return node


def is_omitted(node: Cursor) -> bool:
    """A default argument, or another expression that is not in the text."""
    return node.kind == kinds.UNEXPOSED_EXPR and not node.extent.start and not node.children


def is_launch(node: Cursor) -> bool:
    children = node.operands
    if node.kind != kinds.CALL or len(children) < 2 or children[1].kind != kinds.CALL:
        return False
    has_extra = len(children) == api.Cursor_getNumArguments(node) + 2
    return has_extra and stripped(children[1].operands[0]).spelling in _CONFIGURATIONS


def bound_arguments(
    scope: Scope, nodes: list[Cursor], signature: Signature, function: Cursor | None, skip: int = 0
) -> tuple[list[ir.Expr], list[Type]] | None:
    """None if a default argument cannot be found."""
    values, types = [], []
    parameters = signature.parameters
    for index in range(skip, max(len(nodes), len(parameters))):
        if index >= len(nodes) or is_omitted(nodes[index]):
            operand = default_argument(scope, function, index) if function else None
            if operand is None:
                return None
        else:
            following = nodes[index + 1] if index + 1 < len(nodes) else None
            operand = checked(scope, nodes[index], following)
        if index < len(parameters):
            values.append(bind_argument(scope, operand, parameters[index]))
            types.append(parameters[index])
        else:
            operand = decay(scope, operand)
            values.append(operand.expr)
            types.append(operand.type)
    return values, types


def call(scope: Scope, node: Cursor) -> Operand:
    children, function = node.operands, scope.context.named_by(node)
    count = api.Cursor_getNumArguments(node)
    if count < 0 or count > len(children):
        return lost_operand(scope, node)
    given = children[len(children) - count :]
    if function is not None and undeclared.is_called(scope, function) and not is_launch(node):
        return undeclared.call(scope, node, function, _with_receiver(node, given))
    if function is not None and function.kind == kinds.CONSTRUCTOR:
        return _construction(scope, node, function, given)
    if len(children) == count:  # an elided copy
        return scope.operand(children[0]) if count == 1 else lost_operand(scope, node)
    if is_launch(node):
        return launch(scope, node)
    if given and all(stripped(each).kind == kinds.TYPEID for each in (children[0], given[-1])):
        of, same = scope.types.of(node.type), node.evaluate()
        if same is not None and of.kind == "bool":
            return Operand(constant(same, of), of)
    callee = children[0]
    if count and api.Cursor_getArgument(node, 0).node == callee.node:  # an overloaded operator
        callee, given = children[1], [callee, *children[2:]]
    named = stripped(callee)
    function = scope.context.named_by(named) if named.kind in (kinds.NAME, kinds.MEMBER) else None
    if function is None or function.kind not in kinds.FUNCTIONS:
        return _indirect(scope, node, callee, given)
    if is_invalid(function):
        return lost_operand(scope, node)
    if function.kind != kinds.FUNCTION and not api.CXXMethod_isStatic(function):
        return _method(scope, node, named, function, given)
    if function.spelling in _FIRST_ARGUMENT:
        return decay(scope, scope.operand(given[0]))
    if (
        function.spelling in _STD_CASTS
        and count == 1
        and qualified_name(function).startswith("std::")
    ):
        operand = checked(scope, given[0])
        if function.spelling.endswith("addressof"):
            return Operand(scope.address(operand), scope.types.of(node.type))
        return Operand(scope.address(operand), operand.type, True, node, operand.constant)
    return _direct(scope, node, named, function, given)


def _with_receiver(node: Cursor, given: list[Cursor]) -> list[Cursor]:
    """The arguments of a call, after the object whose method it calls."""
    children = node.operands
    if len(children) == len(given):
        return given
    if given and api.Cursor_getArgument(node, 0).node == children[0].node:  # an operator
        return [children[0], *children[2:]]
    named = stripped(children[0])
    return [*named.operands[:1], *given] if named.kind == kinds.MEMBER else given


def _result(scope: Scope, node: Cursor, called: ir.Call) -> Operand:
    if called.type.reference:
        target = pointee(called.type)
        return Operand(called, target, target.kind != "function", node)
    return Operand(called, called.type, node=node)


def _site(scope: Scope, node: Cursor, named: Cursor, function: Cursor) -> Span | None:
    if scope.library:
        return None
    if LAUNCH_CALL.fullmatch(function.spelling):
        return scope.context.sites.carry(named.location, node, named=_kernel_argument(scope, node))
    if any(a.kind == kinds.ANNOTATE and a.spelling == "ll:launch" for a in function.attributes):
        target = stripped(node.operands[0])
        kernel = target.spelling if target.kind == kinds.NAME and target is not named else ""
        return scope.context.sites.carry(named.location, node, kernel)
    return None


def _kernel_argument(scope: Scope, call: Cursor) -> Cursor | None:
    """The first argument that names a function or a kernel's handle."""
    for argument in call.operands[1:3]:
        for each in (argument, *argument.descendants()):
            if each.kind in (kinds.NAME, kinds.MEMBER) and is_kernel_type(
                scope.types.of(each.type)
            ):
                return each
    return None


def _direct(
    scope: Scope,
    node: Cursor,
    named: Cursor,
    function: Cursor,
    given: list[Cursor],
    receiver: Operand | None = None,
) -> Operand:
    signature = scope.types.signature(function.type)
    if function.spelling.startswith("__builtin_"):  # many have a type only at each call
        signature = Signature((), scope.types.of(node.type))
    bound = bound_arguments(scope, given, signature, function)
    if bound is None:
        return lost_call(scope, node, "a default argument is not known")
    values, types = bound
    virtual = False
    if receiver is not None:
        values.insert(0, receiver.expr)
        const = bool(api.CXXMethod_isConst(function))
        types.insert(0, pointer_to(receiver.type)._replace(const=const))
        virtual = bool(api.CXXMethod_isVirtual(function)) and (
            named.kind == kinds.NAME or bool(api.Cursor_isDynamicCall(node))
        )
    reference, site = scope.symbols.function(function), _site(scope, node, named, function)
    span, result = scope.span(node), signature.result
    return _result(
        scope, node, ir.Call(reference, (*values,), (*types,), result, span, virtual, site)
    )


def _method(
    scope: Scope, node: Cursor, named: Cursor, method: Cursor, given: list[Cursor]
) -> Operand:
    if named.kind == kinds.MEMBER:
        holder = object_of(scope, named)
    else:
        operand, given = scope.operand(given[0]), given[1:]
        holder = Operand(scope.address(operand), operand.type, True, operand.node)
    owner = scope.classes.owner(method)
    if holder is None or owner is None:
        return lost_operand(scope, node)
    address = adjust(scope, holder.expr, holder.type, owner.type)
    receiver = Operand(address, owner.type, True, holder.node)
    operation = operation_of(method) if is_generated(method) else None
    if operation == "destroy" and owner.is_trivial(operation):
        return Operand(ir.Opaque(VOID, (address,)), VOID)
    if operation and owner.is_trivial(operation):
        return assign(scope, receiver, _copied(scope, checked(scope, given[0])))
    if method.kind == kinds.CONVERSION and owner.type.name.startswith("(lambda"):
        operators = [found for _, found in owner.named("operator()")]
        if not operators:
            return lost_call(scope, node, "a generic lambda's conversion is not followed")
        target = scope.symbols.function(operators[0])
        key, name = f"{target.key} as a function", qualified_name(operators[0])
        invoker = scope.symbols.generated(key, name, Invoker(operators[0]))
        return Operand(invoker, scope.types.of(node.type))
    return _direct(scope, node, named, method, given, receiver)


def _copied(scope: Scope, source: Operand) -> ir.Expr:
    """The bytes that a trivial assignment takes. A temporary is still destroyed afterwards."""
    if source.place or not scope.symbols.destructor(source.type):
        return scope.load(source)
    return ir.Load(scope.address(source), source.type)


def _function_type(callee: Cursor) -> ClangType | None:
    found = callee.type.canonical
    if found.kind == kinds.T_POINTER:
        found = api.getPointeeType(found)
    return found if found.kind in kinds.T_FUNCTIONS else None


def _indirect(scope: Scope, node: Cursor, callee: Cursor, given: list[Cursor]) -> Operand:
    function_type = _function_type(callee)
    if function_type is None:
        named = stripped(callee)
        if (
            named.kind == kinds.MEMBER
            and named.referenced is None
            and not scope.errors_within(node)
        ):
            return Operand(ir.Opaque(VOID), VOID)  # `p->~T()` where T is no class
        return lost_call(scope, node, "a call through a pointer to member is not followed")
    target = decay(scope, scope.operand(callee)).expr
    signature = scope.types.signature(function_type)
    bound = bound_arguments(scope, given, signature, None)
    if bound is None:
        return lost_operand(scope, node)
    named, site = stripped(callee), None
    if not scope.library and LAUNCH_CALL.fullmatch(named.spelling):
        site = scope.context.sites.carry(named.location, node)
    values, types = bound
    called = ir.Call(target, (*values,), (*types,), signature.result, scope.span(node), site=site)
    return _result(scope, node, called)


def _construction(scope: Scope, node: Cursor, constructor: Cursor, given: list[Cursor]) -> Operand:
    of = scope.types.of(node.type)
    if innermost(of).kind != "record" or is_invalid(constructor):
        return lost_operand(scope, node)
    owner = scope.classes.of(innermost(of))
    operation = operation_of(constructor) if is_generated(constructor) else None
    if operation == "construct":
        source, end = scope.parse.spelled_text(node.end)
        zeroed = source[end - 1 : end] in (")", "}") and node.extent.start != scope.declaring
        return Operand(default_value(scope, of, zeroed) or ir.Opaque(of), of)
    if operation and owner.is_trivial(operation):
        return Operand(scope.load(checked(scope, given[0])), of, node=node)
    bound = bound_arguments(scope, given, scope.types.signature(constructor.type), constructor)
    if bound is None:
        return lost_call(scope, node, "a default argument is not known")
    reference = scope.symbols.function(constructor)
    return Operand(ir.Construct(reference, tuple(bound[0]), of, scope.span(node)), of, node=node)


def _sole_candidate(named: Cursor) -> Cursor | None:
    """The one function that a name can mean, though clang left the call unresolved."""
    for child in named.children:
        if child.kind == kinds.OVERLOADED_REF and api.getNumOverloadedDecls(child) == 1:
            candidate: Cursor = api.getOverloadedDecl(child, 0)
            return candidate if candidate.kind == kinds.FUNCTION else None
    function = named.referenced if named.kind == kinds.NAME else None
    return function if function is not None and function.kind == kinds.FUNCTION else None


def launch(scope: Scope, node: Cursor) -> Operand:
    """A launch survives a broken argument, though clang then converts none of the others."""
    callee, configuration, *given = node.operands
    function = _sole_candidate(stripped(callee))
    function_type = function.type if function else _function_type(callee)
    configure = _sole_candidate(stripped(configuration.operands[0]))
    span = scope.span(node)
    if function_type is None or configure is None or span is None:
        return lost_operand(scope, node, "its kernel could not be resolved")
    kernel = (
        scope.symbols.function(function) if function else decay(scope, scope.operand(callee)).expr
    )
    skip = 2 if configure.spelling == "cudaLaunchDevice" else 0
    signature = scope.types.signature(configure.type)
    with scope.before(given[0] if given else None):
        shape = bound_arguments(scope, configuration.operands[1:], signature, configure, skip)
    signature = scope.types.signature(function_type)
    if function is not None and is_invalid(function):
        declared = zip(function.parameters, signature.parameters, strict=False)
        signature = Signature(tuple(OPAQUE if is_invalid(p) else of for p, of in declared), VOID)
    bound = bound_arguments(scope, given, signature, function)
    if shape is None or bound is None or len(bound[0]) != len(signature.parameters):
        return lost_operand(scope, node, "its arguments do not match the kernel")
    site = scope.context.sites.carry(
        configuration.start, node, stripped(callee).spelling, stripped(callee)
    )
    grid, block, shared, stream = shape[0]
    launched = ir.Launch(kernel, grid, block, shared, stream, tuple(bound[0]), span, site or span)
    return Operand(launched if function else launched._replace(types=signature.parameters), VOID)
