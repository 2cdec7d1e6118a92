"""Lowers one parse: the roots, then everything that they reach."""

from __future__ import annotations

from collections.abc import Callable

from launchlint.frontend.clang import kinds
from launchlint.frontend.clang.libclang import Cursor, api
from launchlint.frontend.clang.parsing import Error
from launchlint.frontend.index.classes import Class, is_generated, operation_of
from launchlint.frontend.index.context import Context
from launchlint.frontend.index.instantiation import PREFIX
from launchlint.frontend.index.privacy import is_private
from launchlint.frontend.index.symbols import Definition, is_internal
from launchlint.frontend.index.top_level import is_template
from launchlint.frontend.lower.expressions import TOO_DEEP
from launchlint.frontend.lower.functions import (
    failed_instantiation,
    generated_function,
    global_variable,
    heading,
    is_kernel,
    start_up_call,
    written_function,
)
from launchlint.ir import nodes as ir
from launchlint.ir.program import Diagnostic, Function, GlobalVariable, Unit
from launchlint.ir.types import Member, Method, Record, Role

_ERRORS_KEPT = 10
_ROLES: dict[int, Role] = {kinds.CONSTRUCTOR: "constructor", kinds.DESTRUCTOR: "destructor"}


def diagnostics(errors: list[Error]) -> list[Diagnostic]:
    return [Diagnostic(e.file.point(e.offset), e.message) for e in errors[:_ERRORS_KEPT]]


def is_for_device(function: Cursor) -> bool:
    return function.has(kinds.DEVICE_ATTR) or function.has(kinds.GLOBAL_ATTR)


def _is_constant(variable: Cursor) -> bool:
    """A table counts only if it holds numbers: the functions that one names may be entry points."""
    whole = element = variable.type.canonical
    while element.kind in kinds.T_ARRAYS:
        element = api.getElementType(element)
    is_table = element is not whole and element.kind in kinds.T_NUMBERS
    return bool(api.isConstQualifiedType(whole if is_table else variable.type))


class Lowering:
    """`postpones` is given the key and the cursor of a definition that may not be needed."""

    def __init__(
        self, context: Context, postpones: Callable[[str, Cursor], bool] = lambda *_: False
    ) -> None:
        self.context = context
        self.functions: dict[str, Function] = {}
        self.variables: dict[str, GlobalVariable] = {}
        self.records: dict[str, Record] = {}
        self.on_device: set[str] = set()  # the keys of kernels and `__device__` functions
        # Of these, a function for the device is in `functions` with an empty body.
        self.postponed: dict[str, tuple[ir.FunctionRef | ir.Global, Cursor]] = {}
        self.misses_captures = False  # a lambda was lowered without the code that makes it
        self._postpones = postpones
        self._lambdas: list[tuple[ir.FunctionRef, Definition]] = []
        self._request_roots()
        self._drain()
        self._add_methods()

    def unit(self) -> Unit:
        context, parse = self.context, self.context.parse
        errors = diagnostics(context.errors)
        if context.too_deep:
            errors.append(Diagnostic(context.too_deep, TOO_DEEP))
        built = parse.main if parse.request.text is not None else None
        return Unit(
            parse.request.path,
            parse.request.language,
            self.functions,
            self.variables,
            self.records,
            context.sites.result(),
            (*errors, *context.comments.diagnostics()),
            tuple(file.path for file in parse.project_files if file is not built),
            parse.missing,
        )

    def resume(self, key: str) -> None:
        reference, cursor = self.postponed.pop(key)
        if isinstance(reference, ir.Global):
            self._variable(reference, cursor)
        else:
            self._written(reference, cursor)
        self._drain()

    def _request_roots(self) -> None:
        context = self.context
        launching = self._launching_functions()
        for cursor in context.top_level.declarations:
            if cursor.kind == kinds.VARIABLE:
                if not context.parse.in_library(cursor) and not is_template(cursor):
                    self._request_variable(cursor)
            elif cursor.kind in kinds.RECORDS and cursor.template:
                self._request_methods(cursor)  # an explicit instantiation
            elif cursor.kind in kinds.FUNCTIONS and self._is_root(cursor, launching):
                context.symbols.function(cursor)

    def _launching_functions(self) -> set[int]:
        sites, top_level = self.context.sites, self.context.top_level
        places = [anchor for anchor in sites.written if anchor[0] is not self.context.parse.main]
        places += [use for name in sites.by_macro for use in sites.uses(name)]
        holders = (top_level.enclosing(*place) for place in places)
        return {holder.declared for holder in holders if holder is not None}

    def _is_root(self, function: Cursor, launching: set[int]) -> bool:
        parse = self.context.parse
        if not api.isCursorDefinition(function) or is_template(function):
            return False
        if function.kind in kinds.METHODS and api.CXXMethod_isDefaulted(function.first_declaration):
            return False
        return (
            parse.expanded(function.location).file is parse.main
            or not api.Cursor_isFunctionInlined(function)
            or function.declared in launching
            or is_kernel(self.context, function)
        )

    def _request_variable(self, cursor: Cursor) -> None:
        """A constant is lowered only where it is used; other units may link to the rest."""
        if cursor.spelling.startswith(PREFIX):
            for child in cursor.descendants():
                named = child.referenced if child.kind == kinds.NAME else None
                if named is not None and named.kind in kinds.FUNCTIONS:
                    self.context.symbols.function(named)
        elif not _is_constant(cursor) or not is_internal(cursor):
            self.context.symbols.variable(cursor)

    def _request_methods(self, record: Cursor) -> None:
        of = self.context.types.of(record.type)
        for method in self.context.classes.of(of).methods if of.kind == "record" else ():
            if method.definition is not None and not api.CXXMethod_isDefaulted(method):
                self.context.symbols.function(method)

    def _drain(self) -> None:
        context, symbols = self.context, self.context.symbols
        while True:
            if symbols.functions_to_lower:
                self._function(*symbols.functions_to_lower.popleft(), may_wait=True)
            elif symbols.globals_to_lower:
                reference, cursor = symbols.globals_to_lower.popleft()
                if self._postpones(reference.key, cursor):
                    self.postponed[reference.key] = reference, cursor
                else:
                    self._variable(reference, cursor)
            elif self._lambdas:
                waiting, self._lambdas = self._lambdas, []
                ready = [entry for entry in waiting if not self._lacks_captures(entry[1])]
                self.misses_captures |= not ready
                for entry in waiting:
                    self._function(*entry, may_wait=bool(ready))
            elif len(self.records) < len(context.types.records):
                for name in list(context.types.records)[len(self.records) :]:
                    of = context.types.of(context.types.records[name])
                    self.records[name] = self._record(context.classes.of(of))
            else:
                return

    def _add_methods(self) -> None:
        """What holds of an object depends on all its methods, also on those that nothing uses."""
        context, used = self.context, set(self.functions)
        if "main" in used:
            return
        written = (f for f in self.functions.values() if f.span and not f.device_only)
        given = (p.type.element for function in written for p in function.parameters)
        for record in dict.fromkeys(of for of in given if of and of.kind == "record"):
            known = self.records.get(record.name)
            if known and not known.library and any(each.sealed for each in known.members):
                methods = self._methods(context.classes.of(record))
                self.records[record.name] = known._replace(methods=methods)
        self._drain()
        for key in self.functions.keys() - used:
            self.functions[key] = self.functions[key]._replace(dormant=True)

    def _methods(self, owner: Class) -> tuple[Method, ...]:
        symbols, found = self.context.symbols, []
        for method in owner.methods:
            if api.CXXMethod_isDeleted(method) or api.CXXMethod_isPureVirtual(method):
                continue
            if is_generated(method) and operation_of(method) != "construct":
                continue
            role = _ROLES.get(method.kind, "const" if api.CXXMethod_isConst(method) else "other")
            private = is_private(method) and not api.CXXMethod_isVirtual(method)
            reference = symbols.function(method)
            found.append(Method(reference.key, reference.name, role, private))
        if not any(each.role == "constructor" for each in found):
            reference = symbols.special(owner, "construct")
            found.append(Method(reference.key, reference.name, "constructor", private=False))
        return tuple(found)

    def _lacks_captures(self, definition: Definition) -> bool:
        """A lambda may be called before the expression that makes it has been lowered."""
        if not isinstance(definition, Cursor) or definition.kind != kinds.METHOD:
            return False
        owner = self.context.classes.owner(definition)
        name = owner.type.name if owner else ""
        return name.startswith("(lambda") and name not in self.context.captures

    def _function(self, reference: ir.FunctionRef, definition: Definition, may_wait: bool) -> None:
        context = self.context
        context.symbols.lowering = reference.key
        if not isinstance(definition, Cursor):
            self.functions[reference.key] = generated_function(context, reference, definition)
        elif may_wait and self._lacks_captures(definition):
            self._lambdas.append((reference, definition))
        elif definition.definition or failed_instantiation(context, definition):
            cursor = definition.definition or definition
            if is_for_device(cursor):
                self.on_device.add(reference.key)
            if not self._postpones(reference.key, cursor):
                self._written(reference, cursor)
                return
            self.postponed[reference.key] = reference, cursor
            if is_for_device(cursor):
                self.functions[reference.key] = heading(context, reference, cursor)

    def _written(self, reference: ir.FunctionRef, cursor: Cursor) -> None:
        self.functions[reference.key] = written_function(self.context, reference, cursor)
        if starter := start_up_call(self.context, reference, cursor):
            self.variables[starter.key] = starter
        cursor.forget_children()

    def _variable(self, reference: ir.Global, cursor: Cursor) -> None:
        self.context.symbols.lowering = reference.key
        if variable := global_variable(self.context, reference, cursor):
            self.variables[reference.key] = variable
        for declaration in (cursor.definition or cursor, cursor.first_declaration):
            declaration.forget_children()

    def _record(self, owner: Class) -> Record:
        privacy = self.context.privacy
        library = self.context.parse.in_library(owner.declaration)
        members = tuple(
            Member(p.name, p.offset, p.storage, not library and privacy.seals_member(owner, p))
            for p in owner.parts
        )
        overriders = tuple(self._overriders(owner).items()) if owner.polymorphic else ()
        hidden = not library and privacy.hides(owner)
        name, size = owner.type.name, owner.type.size
        return Record(name, size, members, owner.union, overriders, library, hidden)

    def _overriders(self, owner: Class) -> dict[str, str]:
        symbols = self.context.symbols
        found: dict[str, str] = {}
        for base in owner.bases:
            if owner.offset_of(base.type) == 0:
                found |= self._overriders(base)
        for method in owner.virtual_methods:
            key = symbols.function(method).key
            overridden = [method]
            for each in overridden:
                found[symbols.function(each).key] = key
                overridden += each.overridden()
        return found
