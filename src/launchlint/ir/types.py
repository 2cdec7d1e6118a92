"""Canonical C types, reduced to what layout and arithmetic need."""

from __future__ import annotations

from typing import Literal, NamedTuple

# Enums are "int", references are "pointer", and OpenCL vectors are "vector".
# "opaque" covers member pointers, images, samplers and whatever did not parse.
Kind = Literal[
    "void", "bool", "int", "float", "pointer", "array", "vector", "record", "function", "opaque"
]
# Where a variable lives. "" is the stack or the host's static storage. OpenCL's global, local
# and constant spaces are "device", "shared" and "constant".
Storage = Literal["", "device", "shared", "constant", "managed"]


class Type(NamedTuple):
    kind: Kind
    name: str  # canonical spelling without qualifiers; for a record, its key in `Unit.records`
    size: int  # bytes; 0 if incomplete
    signed: bool = False
    element: Type | None = None  # of a pointer, array or vector
    const: bool = False  # of a pointer: what it points to is const
    space: Storage = ""  # of an OpenCL pointer: the address space it points into
    reference: bool = False  # a pointer that was written as a C++ reference
    alignment: int = 0  # of a record, if its layout is known


class Member(NamedTuple):
    name: str  # "" for a base class or an anonymous member
    offset: int
    type: Type
    sealed: bool = False  # only the record's own methods can set it


Role = Literal["constructor", "destructor", "const", "other"]


class Method(NamedTuple):
    key: str
    name: str
    role: Role
    private: bool


class Record(NamedTuple):
    name: str
    size: int
    members: tuple[Member, ...]
    union: bool = False
    overriders: tuple[tuple[str, str], ...] = ()  # virtual method key, key of its final overrider
    library: bool = False  # a stand-in header defines it
    hidden: bool = False  # no code but what its unit has lowered can name its members
    methods: tuple[Method, ...] = ()  # all that it declares, if a caller may hand one in


def alignment_of(of: Type) -> int:
    if of.kind == "array" and of.element is not None:
        return alignment_of(of.element)
    if of.kind in ("record", "opaque"):
        return of.alignment or 1
    return of.size & -of.size or 1


VOID = Type("void", "void", 0)
BOOL = Type("bool", "bool", 1)
CHAR = Type("int", "char", 1, signed=True)
INT = Type("int", "int", 4, signed=True)
UINT = Type("int", "unsigned int", 4)
LONG = Type("int", "long", 8, signed=True)
SIZE = Type("int", "unsigned long", 8)
DOUBLE = Type("float", "double", 8, signed=True)
POINTER = Type("pointer", "void *", 8, element=VOID)
OPAQUE = Type("opaque", "?", 0)
# Ends the name of a record with a member that did not parse, whose layout is not the real one.
GUESSED_LAYOUT = " (partly parsed)"
# Ends the name of an undeclared type, and of a record that holds one. `size` is then a lower bound.
UNKNOWN_SIZE = " (size unknown)"


def has_unknown_size(type: Type) -> bool:
    while type.kind == "array" and type.element is not None:
        type = type.element
    return type.name.endswith(UNKNOWN_SIZE)
