"""The layout and the special members of classes."""

from __future__ import annotations

from typing import Literal, NamedTuple

from launchlint.frontend.clang import kinds
from launchlint.frontend.clang.libclang import Cursor, api, is_before, lazy
from launchlint.frontend.index.typetable import TypeTable, innermost, is_guessed
from launchlint.ir.types import Type

Operation = Literal["construct", "copy", "move", "copy-assign", "move-assign", "destroy"]
_COPYING: dict[Operation, Operation] = {"move": "copy", "move-assign": "copy-assign"}


class Part(NamedTuple):
    """A base class or a field."""

    name: str
    offset: int
    type: Type
    cursor: Cursor
    bits: int = 0  # of a bit-field, counted from `offset` to its end
    overlaps: bool = False  # an empty [[no_unique_address]] field, whose byte is another's

    @property
    def is_base(self) -> bool:
        return bool(self.cursor.kind == kinds.BASE_SPECIFIER)

    @property
    def storage(self) -> Type:
        """The bytes of a bit-field are shared with its neighbours, so they have no known value."""
        return Type("opaque", "bit-field", (self.bits + 7) // 8) if self.bits else self.type


def operation_of(method: Cursor) -> Operation | None:
    if method.kind == kinds.DESTRUCTOR:
        return "destroy"
    if method.kind == kinds.CONSTRUCTOR:
        if api.CXXConstructor_isCopyConstructor(method):
            return "copy"
        if api.CXXConstructor_isMoveConstructor(method):
            return "move"
        return "construct" if api.CXXConstructor_isDefaultConstructor(method) else None
    if api.CXXMethod_isCopyAssignmentOperator(method):
        return "copy-assign"
    return "move-assign" if api.CXXMethod_isMoveAssignmentOperator(method) else None


def is_generated(method: Cursor) -> bool:
    """Implicit, or defaulted where it is first declared."""
    return bool(api.CXXMethod_isDefaulted(method.first_declaration))


def member_initialiser(field: Cursor) -> Cursor | None:
    """A field's children are also its array bounds, its width and its type's arguments."""
    if field.kind != kinds.FIELD or not field.operands or api.Cursor_isBitField(field):
        return None
    last = field.operands[-1]
    if last.extent.start and not is_before(field.location, last.start):
        return None
    is_array = field.type.canonical.kind in kinds.T_ARRAYS
    return None if is_array and last.type.canonical.kind not in kinds.T_ARRAYS else last


class Class:
    def __init__(self, classes: Classes, record: Type) -> None:
        self.classes = classes
        self.type = record
        self.clang_type = classes.types.records[record.name]
        self.declaration = self.clang_type.declaration
        self.union = self.declaration.kind == kinds.UNION
        self._trivial: dict[Operation, bool] = {}

    @lazy
    def parts(self) -> list[Part]:
        types = self.classes.types
        if is_guessed(self.type):
            return [
                Part(field.spelling if field.spelling.isidentifier() else "", offset, of, field)
                for field, offset, of in types.guessed_layouts[self.type.name]
            ]
        if not self.type.size:
            return []
        found = []
        for base in self.clang_type.members(api.visitCXXBaseClasses):
            offset = api.getOffsetOfBase(self.declaration, base)
            found.append(Part("", max(offset, 0) // 8, types.of(base.type), base))
        for field in self.clang_type.members(api.Type_visitFields):
            offset = max(api.Cursor_getOffsetOfField(field), 0)
            name = field.spelling if field.spelling.isidentifier() else ""
            bits = 0
            if api.Cursor_isBitField(field):
                if not name:
                    continue
                bits = offset % 8 + api.getFieldDeclBitWidth(field)
            found.append(Part(name, offset // 8, types.of(field.type), field, bits))
        return [
            part._replace(overlaps=True) if self._overlaps(part, found) else part for part in found
        ]

    def _overlaps(self, part: Part, parts: list[Part]) -> bool:
        if self.union or part.is_base or part.type.kind != "record" or part.type.size != 1:
            return False
        others = (other for other in parts if other is not part and not other.is_base)
        shared = any(0 <= part.offset - other.offset < other.type.size for other in others)
        return shared and self.classes.of(part.type).is_stateless

    @lazy
    def is_stateless(self) -> bool:
        """It holds nothing, and making one does nothing."""
        written = any(m.kind == kinds.CONSTRUCTOR and not is_generated(m) for m in self.methods)
        return not self.parts and not written

    @lazy
    def fields(self) -> dict[int, Part]:
        return {part.cursor.declared: part for part in self.parts if not part.is_base}

    @lazy
    def bases(self) -> list[Class]:
        records = (part.type for part in self.parts if part.is_base)
        return [self.classes.of(record) for record in records if record.kind == "record"]

    @lazy
    def methods(self) -> list[Cursor]:
        if is_guessed(self.type):
            return [child for child in self.declaration.children if child.kind in kinds.METHODS]
        return self.clang_type.members(api.visitCXXMethods) if self.type.size else []

    @lazy
    def virtual_methods(self) -> list[Cursor]:
        return [method for method in self.methods if api.CXXMethod_isVirtual(method)]

    @lazy
    def polymorphic(self) -> bool:
        return bool(self.virtual_methods) or any(base.polymorphic for base in self.bases)

    @lazy
    def has_virtual_base(self) -> bool:
        own = any(part.is_base and api.isVirtualBase(part.cursor) for part in self.parts)
        return own or any(base.has_virtual_base for base in self.bases)

    @lazy
    def special(self) -> dict[Operation, Cursor]:
        found: dict[Operation, Cursor] = {}
        for method in self.methods:
            if (operation := operation_of(method)) and not api.CXXMethod_isDeleted(method):
                found.setdefault(operation, method)
        return found

    def user_written(self, operation: Operation) -> Cursor | None:
        method = self.special.get(operation)
        return None if method is None or is_generated(method) else method

    def chosen(self, operation: Operation) -> Operation:
        """A class that cannot be moved is copied."""
        fallback = _COPYING.get(operation)
        if fallback and operation not in self.special and fallback in self.special:
            return fallback
        return operation

    def is_trivial(self, operation: Operation) -> bool:
        """Whether it does nothing, or only copies bytes."""
        if operation not in self._trivial:
            self._trivial[operation] = self._is_trivial(self.chosen(operation))
        return self._trivial[operation]

    def _is_trivial(self, operation: Operation) -> bool:
        if self.user_written(operation) is not None:
            return False
        if operation == "destroy":
            if any(method.kind == kinds.DESTRUCTOR for method in self.virtual_methods):
                return False
        elif self.polymorphic:
            return False
        if operation == "construct" and any(member_initialiser(p.cursor) for p in self.parts):
            return False
        return self.union or all(self.classes.is_trivial(p.type, operation) for p in self.parts)

    def named(self, name: str) -> list[tuple[int, Cursor]]:
        """The methods of this name, each with the offset of the class that declares it."""
        found = [(0, method) for method in self.methods if method.spelling == name]
        for part in self.parts:
            if not found and part.is_base and part.type.kind == "record":
                inherited = self.classes.of(part.type).named(name)
                found = [(part.offset + offset, method) for offset, method in inherited]
        return found

    def offset_of(self, inner: Type) -> int | None:
        """Of a base class or an anonymous member, at any depth."""
        if inner.name == self.type.name:
            return 0
        for part in self.parts:
            if not part.name and part.type.kind == "record":
                offset = self.classes.of(part.type).offset_of(inner)
                if offset is not None:
                    return part.offset + offset
        return None

    def inherited(self, constructor: Cursor) -> tuple[Class, Cursor] | None:
        """`using Base::Base` declares constructors that keep the base's name."""
        if constructor.spelling.partition("<")[0] == self.declaration.spelling:
            return None
        signature = self.classes.types.signature
        wanted = signature(constructor.type).parameters
        for base in self.bases:
            for method in base.methods:
                if method.kind == kinds.CONSTRUCTOR and signature(method.type).parameters == wanted:
                    return base, method
            if found := base.inherited(constructor):
                return found
        return None

    @lazy
    def member_names(self) -> frozenset[str]:
        names = {part.name for part in self.parts} | {method.spelling for method in self.methods}
        for part in self.parts:
            if not part.name and part.type.kind == "record":
                names |= self.classes.of(part.type).member_names
        return frozenset(names)


class Classes:
    def __init__(self, types: TypeTable) -> None:
        self.types = types
        self._classes: dict[str, Class] = {}

    def of(self, record: Type) -> Class:
        found = self._classes.get(record.name)
        if found is None:
            found = self._classes[record.name] = Class(self, record)
        return found

    def owner(self, member: Cursor) -> Class | None:
        parent = member.parent
        record = self.types.of(parent.type) if parent and parent.kind in kinds.RECORDS else None
        return self.of(record) if record and record.kind == "record" else None

    def is_trivial(self, of: Type, operation: Operation) -> bool:
        element = innermost(of)
        return element.kind != "record" or self.of(element).is_trivial(operation)
