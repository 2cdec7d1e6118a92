"""Keys and names of functions and globals, and the queue of those that are still to lower."""

import re
from collections import deque
from typing import NamedTuple

from launchlint.frontend.clang import kinds
from launchlint.frontend.clang.libclang import Cursor, api
from launchlint.frontend.clang.parsing import Parse
from launchlint.frontend.index.classes import Class, Classes, Operation, is_generated, operation_of
from launchlint.frontend.index.typetable import as_written, innermost
from launchlint.ir import nodes as ir
from launchlint.ir.types import OPAQUE, Storage, Type

_C_LINKAGE = re.compile(r"c:[^@#]*(?:@F)?@(\w+)")
_BUILTIN_PREFIXES = ("__builtin_", "__sync_", "__atomic_", "__nvvm_", "__c11_")
_EXTERNAL_LINKAGE = 4
_TYPE_ARGUMENT, _INTEGER_ARGUMENT = 1, 4


class Generated(NamedTuple):
    """A member function that the front end writes itself."""

    owner: Class
    operation: Operation


class ArrayDestructor(NamedTuple):
    array: Type


class Invoker(NamedTuple):
    """The plain function that a lambda without captures converts to."""

    operator: Cursor


Definition = Cursor | Generated | ArrayDestructor | Invoker


def plain_name(declaration: Cursor) -> str:
    name = as_written(declaration.spelling)
    if name.startswith("(") or "(lambda at " in name:
        return "(lambda)" if "(lambda" in name else "(unnamed)"
    return name if name.startswith("operator") else name.partition("<")[0]


def qualified_name(declaration: Cursor) -> str:
    parts = [plain_name(declaration)]
    scope = declaration.parent
    while scope is not None and scope.kind != kinds.TRANSLATION_UNIT:
        if scope.kind == kinds.NAMESPACE:
            if scope.spelling and not api.Cursor_isInlineNamespace(scope):
                parts.append(scope.spelling)
        elif scope.kind not in (kinds.LINKAGE, kinds.UNEXPOSED_DECL):
            parts.append(plain_name(scope))
        scope = scope.parent
    return "::".join(reversed(parts))


def template_arguments(function: Cursor) -> list[str]:
    found = []
    for index in range(api.Cursor_getNumTemplateArguments(function)):
        kind = api.Cursor_getTemplateArgumentKind(function, index)
        if kind == _TYPE_ARGUMENT:
            spelling = api.Cursor_getTemplateArgumentType(function, index).canonical.spelling
            found.append(re.sub(r"\(lambda at [^)]*\)", "(lambda)", spelling))
        elif kind == _INTEGER_ARGUMENT:
            found.append(str(api.Cursor_getTemplateArgumentValue(function, index)))
        else:
            found.append("...")
    return found


def is_internal(declaration: Cursor) -> bool:
    return bool(api.getCursorLinkage(declaration) != _EXTERNAL_LINKAGE)


class Symbols:
    def __init__(self, parse: Parse, classes: Classes) -> None:
        self.parse = parse
        self.classes = classes
        self.functions_to_lower: deque[tuple[ir.FunctionRef, Definition]] = deque()
        self.globals_to_lower: deque[tuple[ir.Global, Cursor]] = deque()
        self._functions: dict[int, ir.FunctionRef] = {}
        self._generated: dict[str, ir.FunctionRef] = {}
        self._globals: dict[int, ir.Global] = {}
        self._keys: set[str] = set()
        self.contested: set[str] = set()  # keys that depend on the order of lowering
        self.lowering = ""  # the key of the definition that is being lowered
        self.first_named_in: dict[str, str] = {}  # by key; "" for a root

    def _key(self, declaration: Cursor) -> str:
        usr = declaration.usr or qualified_name(declaration)
        plain = _C_LINKAGE.fullmatch(usr)
        key = wanted = plain[1] if plain else "main" if usr.startswith("c:@F@main#") else usr
        # Lambdas from one macro, and what is instantiated with them, share a USR.
        copies = 1
        while key in self._keys and not (plain and declaration.kind == kinds.VARIABLE):
            copies += 1
            key = f"{wanted}#{copies}"
            self.contested.update((wanted, key))
        self._keys.add(key)
        self.first_named_in.setdefault(key, self.lowering)
        return key

    def function(self, declaration: Cursor) -> ir.FunctionRef:
        first = declaration.first_declaration
        found = self._functions.get(first.declared)
        if found is not None:
            return found
        if declaration.kind in kinds.METHODS and is_generated(first):
            operation, owner = operation_of(first), self.classes.owner(first)
            if operation and owner:
                return self.special(owner, operation)
        name = qualified_name(first)
        library = self.parse.in_library(first) or self._is_builtin(first)
        library = library and not self.parse.is_guess(first)
        key = name if library and self._is_builtin(first) else self._key(first)
        found = ir.FunctionRef(key, name, library, self._never_returns(declaration))
        self._functions[first.declared] = found
        self.functions_to_lower.append((found, declaration))
        return found

    def _is_builtin(self, function: Cursor) -> bool:
        """Clang declares a builtin where it is first used, with nothing before its name."""
        if function.kind != kinds.FUNCTION or function.definition is not None:
            return False
        if self.parse.request.language == "opencl":
            return bool(function.extent.start == function.location.raw)
        return function.spelling.startswith(_BUILTIN_PREFIXES)

    def _never_returns(self, function: Cursor) -> bool:
        if function.type.spelling.endswith("__attribute__((noreturn))"):
            return True
        for attribute in [*function.attributes, *function.first_declaration.attributes]:
            if attribute.kind == kinds.UNEXPOSED_ATTR:
                source, offset = self.parse.spelled_text(attribute.start)
                if source.startswith(("noreturn", "_Noreturn", "__noreturn__"), offset):
                    return True
        return function.spelling in ("__builtin_unreachable", "__builtin_trap")

    def generated(self, key: str, name: str, definition: Definition) -> ir.FunctionRef:
        if key not in self._generated:
            self._generated[key] = ir.FunctionRef(key, name)
            self.first_named_in[key] = self.lowering
            self.functions_to_lower.append((self._generated[key], definition))
        return self._generated[key]

    def special(self, owner: Class, operation: Operation) -> ir.FunctionRef:
        operation = owner.chosen(operation)
        if written := owner.user_written(operation):
            return self.function(written)
        key = f"{operation} {owner.type.name}"
        if key in self._generated:
            return self._generated[key]
        own = plain_name(owner.declaration)
        member = "operator=" if "assign" in operation else "~" * (operation == "destroy") + own
        name = f"{qualified_name(owner.declaration)}::{member}"
        return self.generated(key, name, Generated(owner, operation))

    def destructor(self, of: Type) -> ir.FunctionRef | None:
        if of.kind not in ("record", "array") or self.classes.is_trivial(of, "destroy"):
            return None
        if of.kind == "array":
            key = f"destroy {innermost(of).name}[{of.size}]"
            return self.generated(key, f"~{of.name}", ArrayDestructor(of))
        return self.special(self.classes.of(of), "destroy")

    def variable(self, declaration: Cursor) -> ir.Global:
        first = declaration.first_declaration
        found = self._globals.get(first.declared)
        if found is None:
            defining = declaration.definition or declaration
            invalid = api.isInvalidDeclaration(defining)
            declared = OPAQUE if invalid else self.classes.types.of(defining.type)
            found = ir.Global(self._key(first), as_written(first.spelling), declared)
            self._globals[first.declared] = found
            self.globals_to_lower.append((found, declaration))
        return found

    def storage(self, variable: Cursor) -> Storage:
        if self.parse.is_guess(variable):
            return ""
        found: Storage = self.classes.types.space(variable.type)
        for attribute in variable.attributes:
            if attribute.kind == kinds.SHARED_ATTR:
                return "shared"
            if attribute.kind == kinds.ANNOTATE and attribute.spelling.endswith("managed"):
                return "managed"
            if attribute.kind == kinds.CONSTANT_ATTR:
                found = "constant"
            elif attribute.kind == kinds.DEVICE_ATTR:
                found = found or "device"
        return found
