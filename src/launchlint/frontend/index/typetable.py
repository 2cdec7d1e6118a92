"""Clang's types as IR types."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from launchlint.frontend.clang import kinds
from launchlint.frontend.clang.libclang import ClangType, Cursor, api
from launchlint.frontend.clang.parsing import Parse
from launchlint.ir.types import (
    BOOL,
    GUESSED_LAYOUT,
    OPAQUE,
    POINTER,
    UNKNOWN_SIZE,
    VOID,
    Storage,
    Type,
)

# The type of an expression that clang could not make sense of.
BROKEN = Type("opaque", "<dependent type>", 0)
_UNKNOWN_MEMBER = Type("opaque", "?", 8)
_HANDLES = re.compile(r"\b(_cl_kernel|CUfunc_st|ihipModuleSymbol_t|cl::Kernel)\b")
_SPACES: dict[int, Storage] = {1: "device", 2: "shared", 3: "constant"}


class Signature(NamedTuple):
    parameters: tuple[Type, ...]
    result: Type


def pointer_to(element: Type, reference: bool = False) -> Type:
    name = f"{element.name} {'&' if reference else '*'}"
    return Type("pointer", name, 8, element=element, reference=reference)


def pointee(of: Type) -> Type:
    return of.element or OPAQUE


def innermost(of: Type) -> Type:
    while of.kind == "array":
        of = pointee(of)
    return of


def is_kernel_type(type: Type) -> bool:
    """A function or a kernel's handle, behind any pointers."""
    while type.kind == "pointer" and type.element is not None:
        type = type.element
    return type.kind == "function" or bool(_HANDLES.search(type.name))


def length(array: Type) -> int:
    element = pointee(array)
    return array.size // element.size if element.size else 0


def is_guessed(of: Type) -> bool:
    """A record with a member that did not parse: its layout is consistent, but not the real one."""
    return innermost(of).name.endswith(GUESSED_LAYOUT)


def as_written(name: str) -> str:
    """Completion turns a name that is not declared into one word, with `$` for the rest."""
    return name.replace("$$", "::").rstrip("$") if "$" in name else name


class TypeTable:
    def __init__(self, parse: Parse, named: Mapping[str, ClangType]) -> None:
        """`named` has the records of the file's other side, whose names keep their meaning."""
        self._named = named
        self.opencl = parse.request.language == "opencl"
        self._parse = parse
        self.records: dict[str, ClangType] = {}  # each record type met so far, by its IR name
        self.guessed_layouts: dict[str, list[tuple[Cursor, int, Type]]] = {}
        self._holding_guesses: dict[int, bool] = {}
        self._types: dict[int, Type] = {}
        self._record_types: dict[int, Type] = {}
        self._signatures: dict[int, Signature] = {}

    def of(self, written: ClangType) -> Type:
        found = self._types.get(written.identity)
        if found is None:
            found = self._types[written.identity] = self._convert(written.canonical)
        return found

    def decayed(self, written: ClangType) -> Type:
        """The type of a value. libclang reports an array parameter's type as it was written."""
        found = self.of(written)
        if found.kind == "array":
            const = (
                "const " in written.canonical.spelling.partition("[")[0].rpartition("*")[2] + " "
            )
            pointer = pointer_to(pointee(found))
            name = "const " * const + pointer.name
            return pointer._replace(name=name, const=const, space=self.space(written))
        return pointer_to(found) if found.kind == "function" else found

    def space(self, written: ClangType) -> Storage:
        if not self.opencl or written.kind == kinds.T_INVALID:
            return ""
        return _SPACES.get(api.getAddressSpace(written.canonical), "")

    def signature(self, function: ClangType) -> Signature:
        found = self._signatures.get(function.identity)
        if found is None:
            canonical = function.canonical
            count = api.getNumArgTypes(canonical)
            parameters = tuple(self.decayed(api.getArgType(canonical, i)) for i in range(count))
            found = Signature(parameters, self.of(api.getResultType(canonical)))
            self._signatures[function.identity] = found
        return found

    def _convert(self, canonical: ClangType) -> Type:
        kind = canonical.kind
        if kind == kinds.T_INVALID:
            return OPAQUE
        if kind == kinds.T_VOID:
            return VOID
        if kind == kinds.T_BOOL:
            return BOOL
        if kind == kinds.T_NULLPTR:
            return POINTER
        if kind in (kinds.T_DEPENDENT, kinds.T_OVERLOAD):
            return BROKEN
        if kind == kinds.T_ATOMIC:
            return self.of(api.Type_getValueType(canonical))
        if kind == kinds.T_RECORD:
            return self._record(canonical.declaration)
        name = api.getUnqualifiedType(canonical).spelling
        if kind == kinds.T_POINTER or kind in kinds.T_REFERENCES:
            target = api.getPointeeType(canonical)
            const = bool(api.isConstQualifiedType(target))
            reference = kind != kinds.T_POINTER
            if "ext_vector_type" in name:
                name = "const " * const + pointer_to(self.of(target), reference).name
            return Type(
                "pointer", name, 8, False, self.of(target), const, self.space(target), reference
            )
        if kind in kinds.T_FUNCTIONS:
            return Type("function", name, 0)
        if kind == kinds.T_UNEXPOSED:
            return Type("opaque", name, 0)
        size = max(api.Type_getSizeOf(canonical), 0)
        if kind in kinds.T_UNSIGNED or kind in kinds.T_SIGNED:
            return Type("int", name, size, kind in kinds.T_SIGNED)
        if kind in kinds.T_FLOATING:
            return Type("float", name, size, True)
        if kind == kinds.T_ENUM and self._parse.is_guess(canonical.declaration):
            return Type("opaque", name.removeprefix("enum ") + UNKNOWN_SIZE, size)
        if kind == kinds.T_ENUM:
            underlying = self.of(api.getEnumDeclIntegerType(canonical.declaration))
            return Type("int", name, size, underlying.signed) if size else OPAQUE
        if kind in kinds.T_ARRAYS:
            return Type("array", name, size, element=self.of(api.getElementType(canonical)))
        if kind in kinds.T_VECTORS:
            element = self.of(api.getElementType(canonical))
            name = element.name.replace("unsigned ", "u") + str(api.getNumElements(canonical))
            return Type("vector", name, size, element=element)
        return Type("opaque", name, size)

    def _record(self, declaration: Cursor) -> Type:
        identity = declaration.first_declaration.declared
        found = self._record_types.get(identity)
        if found is None:
            canonical = declaration.type.canonical
            name = spelling = as_written(
                canonical.spelling.removeprefix("struct ").removeprefix("union ")
            )
            invalid = api.isInvalidDeclaration(declaration)
            suffix = GUESSED_LAYOUT if invalid else UNKNOWN_SIZE * self._holds_guess(canonical)
            name += suffix
            # Closures and local classes are spelled alike in each instantiation.
            copies = 1
            while name in self.records or self._names_another(name, declaration):
                copies += 1
                name = f"{spelling}#{copies}{suffix}"
            self.records[name] = canonical
            self._record_types[identity] = Type("record", name, 0)  # as its own members see it
            size = (
                self._guess_layout(name, declaration) if invalid else api.Type_getSizeOf(canonical)
            )
            alignment = 0 if invalid or size <= 0 else max(api.Type_getAlignOf(canonical), 0)
            found = Type("record", name, max(size, 0), alignment=alignment)
            self._record_types[identity] = found
        return found

    def _names_another(self, name: str, declaration: Cursor) -> bool:
        return name in self._named and self._named[name].declaration.usr != declaration.usr

    def _holds_guess(self, written: ClangType) -> bool:
        """Whether its layout depends on a type that is not declared."""
        if not self._parse.has_guesses:
            return False
        of = written.canonical
        while of.kind in kinds.T_ARRAYS:
            of = api.getElementType(of).canonical
        if of.kind not in (kinds.T_RECORD, kinds.T_ENUM):
            return False
        if of.identity not in self._holding_guesses:
            parts = [*of.members(api.Type_visitFields), *of.members(api.visitCXXBaseClasses)]
            self._holding_guesses[of.identity] = self._parse.is_guess(of.declaration) or any(
                self._holds_guess(part.type) for part in parts
            )
        return self._holding_guesses[of.identity]

    def _guess_layout(self, name: str, declaration: Cursor) -> int:
        """Clang lays out no invalid record, yet its other members are still used."""
        layout = self.guessed_layouts[name] = []
        size = 0
        for field in declaration.children:
            if field.kind == kinds.FIELD:
                of = _UNKNOWN_MEMBER if api.isInvalidDeclaration(field) else self.of(field.type)
                offset = 0 if declaration.kind == kinds.UNION else size + -size % 8
                layout.append((field, offset, of))
                size = max(size, offset + of.size)
        return max(size + -size % 8, 8)
