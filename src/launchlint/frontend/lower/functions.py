"""Whole functions and globals."""

from __future__ import annotations

import re

from launchlint.frontend.clang import kinds
from launchlint.frontend.clang.libclang import Cursor, api, is_before, text
from launchlint.frontend.clang.parsing import Error
from launchlint.frontend.index.alignments import stated_alignment
from launchlint.frontend.index.classes import operation_of
from launchlint.frontend.index.context import Context
from launchlint.frontend.index.symbols import (
    ArrayDestructor,
    Generated,
    Invoker,
    is_internal,
    template_arguments,
)
from launchlint.frontend.index.typetable import innermost, pointer_to
from launchlint.frontend.lower import directives, special
from launchlint.frontend.lower.annotations import fold, member_assumptions
from launchlint.frontend.lower.broken import undeclared
from launchlint.frontend.lower.broken.recovery import (
    UNPARSED,
    gap,
    is_invalid,
    lost,
    lost_text,
    reason_for,
)
from launchlint.frontend.lower.declarations import declared_type, first_value
from launchlint.frontend.lower.lambdas import enter_closure
from launchlint.frontend.lower.members import has_static_storage
from launchlint.frontend.lower.scope import Operand, Scope, stored_at
from launchlint.frontend.lower.statements import RULES
from launchlint.ir import nodes as ir
from launchlint.ir.program import Function, GlobalVariable
from launchlint.ir.types import INT, VOID, Type
from launchlint.source.tokens import group, statement_end, tokens

_BODIES = (kinds.COMPOUND, kinds.TRY)
_TERSE_OUTPUT = 17
_EXTERN = 2
_START_UP = ("constructor", "__constructor__", "gnu::constructor")


def _parameter(scope: Scope, name: str, of: Type) -> tuple[ir.Variable, ir.Expr]:
    variable = scope.variable(name, of)
    return variable, ir.Load(ir.Local(variable), of)


def generated_function(
    context: Context, reference: ir.FunctionRef, what: Generated | ArrayDestructor | Invoker
) -> Function:
    scope = Scope(context, RULES, library=True)
    result = VOID
    if isinstance(what, Invoker):
        signature = context.types.signature(what.operator.type)
        pairs = [_parameter(scope, "", of) for of in signature.parameters]
        parameters = [variable._replace(destructor=None) for variable, _ in pairs]
        values = (ir.Load(ir.Local(variable), variable.type) for variable in parameters)
        closure, result = pointer_to(VOID), signature.result
        callee, types = context.symbols.function(what.operator), (closure, *signature.parameters)
        call = ir.Call(callee, (ir.Integer(0, closure), *values), types, result)
        body: list[ir.Stmt] = [ir.Evaluate(call) if result.kind == "void" else ir.Return(call)]
    elif isinstance(what, ArrayDestructor):
        variable, this = _parameter(scope, "this", pointer_to(what.array))
        parameters, body = [variable], [special.destroy_elements(scope, what.array, this)]
    else:
        owner, operation = what
        variable, this = _parameter(scope, "this", pointer_to(owner.type))
        source, other = _parameter(scope, "other", pointer_to(owner.type, reference=True))
        scope.this = Operand(this, variable.type)
        parameters = [variable] if operation in ("construct", "destroy") else [variable, source]
        body = special.memberwise(scope, owner, operation, this, other)
        result = source.type if "assign" in operation else VOID
    key, name = reference.key, reference.name
    unit, block = context.parse.request.path, ir.Block(tuple(body))
    return Function(
        key, name, name, unit, (*parameters,), result, block, None, internal=True, inline=True
    )


def failed_instantiation(context: Context, declaration: Cursor) -> Cursor | None:
    """The template whose body an error took away from this instantiation."""
    if not context.errors or declaration.definition is not None:
        return None
    pattern = declaration.template
    while pattern is not None and pattern.definition is None:
        pattern = pattern.template
    return pattern.definition if pattern else None


def written_function(context: Context, reference: ir.FunctionRef, cursor: Cursor) -> Function:
    """`cursor` is a definition, or an instantiation that failed."""
    while True:
        promoted = len(context.shared_with_lambdas)
        function = _function(context, reference, cursor)
        if len(context.shared_with_lambdas) == promoted:
            return function


def heading(context: Context, reference: ir.FunctionRef, cursor: Cursor) -> Function:
    """The function with an empty body."""
    return _function(context, reference, cursor, with_body=False)


def _function(
    context: Context, reference: ir.FunctionRef, cursor: Cursor, with_body: bool = True
) -> Function:
    parse = context.parse
    scope = Scope(context, RULES, parse.in_library(cursor))
    scope.function = cursor
    scope.result = context.types.signature(cursor.type).result
    parameters = []
    owner = context.classes.owner(cursor) if cursor.kind in kinds.METHODS else None
    if cursor.kind in kinds.METHODS and not api.CXXMethod_isStatic(cursor):
        const = bool(api.CXXMethod_isConst(cursor))
        of = pointer_to(owner.type if owner else VOID)._replace(const=const)
        variable, this = _parameter(scope, "this", of)
        parameters.append(variable)
        scope.this = Operand(this, of)
        if owner and owner.type.name.startswith("(lambda"):
            enter_closure(scope, this, context.captures.get(owner.type.name, []))
    for declared in cursor.parameters:
        span = None if scope.library else parse.name_span(declared)
        variable = scope.variable(declared.spelling, declared_type(scope, declared), span)
        if any(each.spelling == "ll:constant" for each in declared.attributes):
            variable = variable._replace(storage="constant")  # __grid_constant__
        scope.bind(declared.declared, variable.name, stored_at(ir.Local(variable), variable.type))
        parameters.append(variable)
    if not with_body:
        body = []
    elif pattern := failed_instantiation(context, cursor):
        body = _lost_body(scope, pattern, parameters)
    else:
        body = _body(scope, cursor, parameters)
    kernel = is_kernel(context, cursor)
    arguments = template_arguments(cursor) if cursor.template else []
    bound = _annotated(scope, cursor, "lb:")[:1] if kernel else []
    cluster = _annotated(scope, cursor, "cd:") if kernel else []
    limits = {"__launch_bounds__": bound, "__cluster_dims__": cluster}
    return Function(
        reference.key,
        reference.name,
        reference.name + (f"<{', '.join(arguments)}>" if arguments else ""),
        parse.request.path,
        tuple(parameters),
        scope.result,
        ir.Block(tuple(body)),
        None if scope.library else parse.name_span(cursor),
        kernel,
        kernel or is_device_only(cursor),
        is_internal(cursor),
        bool(api.Cursor_isFunctionInlined(cursor)) or cursor.template is not None,
        max_threads=max(bound[0] or 0, 0) if bound else 0,
        cluster=(*filter(None, cluster), 1, 1)[:3] if cluster and all(cluster) else (),
        unread_attributes=tuple(name for name, values in limits.items() if None in values),
        required_block=_required_block(scope, cursor) if kernel and context.types.opencl else (),
    )


def _lost_body(scope: Scope, pattern: Cursor, parameters: list[ir.Variable]) -> list[ir.Stmt]:
    errors = scope.context.errors_in(pattern)
    scope.context.failed_templates[pattern.declared] = pattern, errors
    whole = lost(scope, pattern, reason_for(errors))
    named = dict.fromkeys([*map(ir.Local, parameters), *whole.variables])
    return [ir.Evaluate(whole._replace(variables=tuple(named)))]


def _body(scope: Scope, cursor: Cursor, parameters: list[ir.Variable]) -> list[ir.Stmt]:
    context = scope.context
    block = next((child for child in reversed(cursor.children) if child.kind in _BODIES), None)
    owner = context.classes.owner(cursor) if scope.this else None
    this = ir.Load(ir.Local(parameters[0]), parameters[0].type) if owner else ir.Opaque(VOID)
    if owner and api.CXXMethod_isDefaulted(cursor) and (operation := operation_of(cursor)):
        other = ir.Load(ir.Local(parameters[-1]), parameters[-1].type)
        return special.memberwise(scope, owner, operation, this, other)
    scope.errors = list(context.errors_in(cursor))
    scope.comments = [] if scope.library else context.comments.of(cursor, block)
    made = parameters[cursor.kind == kinds.CONSTRUCTOR :]
    found = [] if scope.library else member_assumptions(scope, made)
    if owner and cursor.kind == kinds.CONSTRUCTOR:
        inherited = special.inherited_construction(scope, owner, cursor, parameters[1:])
        written = special.written_initialisers(scope, cursor)
        found += special.construct_parts(scope, owner, this, written, inherited)
        if block is not None:
            found += _lost_initialisers(scope, cursor, block)
    elif owner and cursor.kind == kinds.DESTRUCTOR:
        scope.epilogue = special.destroy_parts(scope, owner, this)
    if block is None:
        return found if cursor.kind == kinds.CONSTRUCTOR else [ir.Evaluate(lost(scope, cursor))]
    scope.settle(scope.errors_before(block.start))  # a broken parameter is opaque instead
    scope.directives = directives.within(scope, block)
    lowered = scope.statement(block)
    if len(lowered) == 1 and isinstance(lowered[0], ir.Block) and not scope.epilogue:
        lowered = list(lowered[0].statements)
    if leftover := scope.errors_within(block):  # nothing says where they belong: assume the worst
        found.append(ir.Evaluate(lost(scope, block, reason_for(leftover))))
    elif context.errors and not block.children and _was_emptied(scope, block):
        found.append(ir.Evaluate(lost(scope, cursor)))
    return found + lowered + scope.epilogue


def _was_emptied(scope: Scope, block: Cursor) -> bool:
    """Clang replaces a body that it cannot parse by an empty one, at its opening brace."""
    source, start = scope.parse.spelled_text(block.start)
    return source.startswith("{", start) and block.extent.end - block.extent.start == 1


def _lost_initialisers(scope: Scope, constructor: Cursor, block: Cursor) -> list[ir.Stmt]:
    parse = scope.parse
    after = constructor.parameters[-1].end if constructor.parameters else constructor.location
    errors = [e for e in scope.errors_before(block.start) if not is_before(e.location, after)]
    return gap(scope, parse.written(after), parse.written(block.start), errors) if errors else []


def is_kernel(context: Context, function: Cursor) -> bool:
    if not context.types.opencl:
        return function.has(kinds.GLOBAL_ATTR)
    spelled = (context.parse.spelled_text(attribute.start) for attribute in function.attributes)
    return any(source.startswith(("kernel", "__kernel"), start) for source, start in spelled)


def is_device_only(function: Cursor) -> bool:
    on_both = function.has(kinds.HOST_ATTR)
    return function.has(kinds.GLOBAL_ATTR) or (function.has(kinds.DEVICE_ATTR) and not on_both)


def start_up_call(
    context: Context, reference: ir.FunctionRef, function: Cursor
) -> GlobalVariable | None:
    """`__attribute__((constructor))` acts like a global whose initialiser calls the function."""
    spelled = (context.parse.spelled_text(attribute.start) for attribute in function.attributes)
    if not any(source.startswith(_START_UP, start) for source, start in spelled):
        return None
    span, unit = context.parse.name_span(function), context.parse.request.path
    call = ir.Opaque(INT, (ir.Call(reference, (), (), VOID, span),))
    return GlobalVariable(f"{reference.key}@start", "", unit, INT, span, value=call, internal=True)


def _first_arguments(source: str) -> list[str]:
    """The comma-separated expressions at the start of `source`."""
    ends = [offset for offset, token in group(tokens(source + ")")) if token in ",)"]
    return [source[start + 1 : end] for start, end in zip([-1, *ends], ends, strict=False)]


def _annotated(scope: Scope, kernel: Cursor, tag: str) -> list[int | None]:
    """The operands of an attribute that the stand-ins turn into an annotation."""
    for attribute in kernel.attributes:
        if attribute.kind == kinds.ANNOTATE and attribute.spelling.startswith(tag):
            operands = _first_arguments(attribute.spelling.removeprefix(tag))
            return [fold(scope, operand) for operand in operands]
    return []


def _required_block(scope: Scope, kernel: Cursor) -> tuple[int, ...]:
    if len(kernel.attributes) < 2:
        return ()
    policy = api.getCursorPrintingPolicy(kernel)
    api.PrintingPolicy_setProperty(policy, _TERSE_OUTPUT, 1)
    printed = text(api.getCursorPrettyPrinted(kernel, policy))
    api.PrintingPolicy_dispose(policy)
    match = re.search(r"reqd_work_group_size\((.*)", printed)
    sizes = [fold(scope, size) for size in _first_arguments(match[1])] if match else []
    return tuple(size for size in sizes if size) if all(sizes) else ()


def global_variable(
    context: Context, reference: ir.Global, cursor: Cursor
) -> GlobalVariable | None:
    """None if this unit only declares it."""
    if context.parse.is_guess(cursor):
        return undeclared.variable(context, reference, cursor)
    storage = context.symbols.storage(cursor)
    defining = cursor.definition or cursor  # C's tentative definitions have none
    is_member = defining.parent is not None and defining.parent.kind in kinds.RECORDS
    tentative = context.parse.request.language in ("c", "opencl")  # `extern "C" int n;` is none
    only_declared = api.Cursor_getStorageClass(defining) == _EXTERN or is_member or not tentative
    valued = defining if defining.initialiser else cursor.first_declaration
    if (
        cursor.definition is None
        and only_declared
        and not valued.initialiser
        and storage != "shared"
    ):
        return None
    scope = Scope(context, RULES, context.parse.in_library(defining))
    of = reference.type
    if reference.key in context.static_values:
        value = context.static_values[reference.key]
    else:
        value = _global_value(scope, valued, of) if storage != "shared" else None
    element = defining.type.canonical
    const = bool(api.isConstQualifiedType(element)) or (
        of.kind == "array"
        and innermost(of).kind != "pointer"
        and element.spelling.startswith("const ")
    )
    span = context.parse.name_span(defining)
    unit, internal = context.parse.request.path, is_internal(defining)
    alignment = stated_alignment(scope.types, defining)
    return GlobalVariable(
        reference.key,
        reference.name,
        unit,
        of,
        span,
        storage,
        value,
        const,
        internal,
        alignment,
        per_thread=bool(api.getCursorTLSKind(defining)),
        destructor=None if storage else context.symbols.destructor(of),
        sealed=internal and not (const or storage) and context.privacy.seals(defining),
        late=reference.key in context.late_statics,
    )


def _global_value(scope: Scope, cursor: Cursor, of: Type) -> ir.Expr | None:
    context = scope.context
    file, start = context.parse.written(cursor.start)
    if not context.errors or file is None:
        return first_value(scope, cursor, of)
    end = max(statement_end(file.text, start), context.parse.written(cursor.end).offset)
    scope.errors = [e for e in context.errors if e.file is file and start <= e.offset < end]
    errors: list[Error] = list(scope.errors)
    value = first_value(scope, cursor, of)
    dropped = value is None and "=" in file.code[start:end].partition(",")[0]
    if scope.errors or is_invalid(cursor) or (dropped and has_static_storage(cursor)):
        return lost_text(scope, file, start, end, reason_for(errors, UNPARSED), of)
    return value
