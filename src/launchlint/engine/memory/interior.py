"""What a pointer is meant for inside its region: a member array, a slice, an aligned place."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from math import gcd
from typing import Literal

from launchlint.engine.machine import Machine
from launchlint.engine.values import (
    Cell,
    Choice,
    Contents,
    Pointer,
    Region,
    Struct,
    Value,
)
from launchlint.facts.trace import Alignment, MemberArray, Slice
from launchlint.ir import nodes as ir
from launchlint.ir.program import Function
from launchlint.ir.types import GUESSED_LAYOUT, POINTER, Type, alignment_of
from launchlint.solver.terms import Term

# bytes: a copy, which any address suits.  type: what the pointer's type needs.
# place: what the expression needs, so that a member follows its struct, packed or not.
Aligned = Literal["bytes", "type", "place"]
WIDEST_ACCESS = 16  # bytes; no instruction needs more, and every allocator gives as much


def _each(value: Value, change: Callable[[Pointer], Pointer]) -> Value:
    if isinstance(value, Choice):
        return Choice(tuple((when, change(pointer)) for when, pointer in value.options))
    return change(value) if isinstance(value, Pointer) else value


def member_address(address: Value, field: ir.Field) -> Value:
    """`address`, which is that of the member, with the arrays that it now has to stay in."""
    holder, bounded = field.holder, _is_bounded(field)
    if holder is None or (not bounded and isinstance(address, Pointer) and not address.members):
        return address

    def narrowed(pointer: Pointer) -> Pointer:
        # A cast to a struct that does not fit the array has left the array on purpose.
        members = tuple(
            m for m in pointer.members if m.type.size >= holder.size and m.holder != holder
        )
        if bounded:
            members += (MemberArray(field.name, field.type, pointer.offset, holder, field.offset),)
        return pointer._replace(members=members)

    return _each(address, narrowed)


def _is_bounded(field: ir.Field) -> bool:
    """An array member, but not a last one of length 0 or 1, which stands for what follows it."""
    array, holder = field.type, field.holder
    if array.kind != "array" or not array.size or array.element is None or holder is None:
        return False
    last = field.offset + array.size + alignment_of(holder) > holder.size
    guessed = holder.name.endswith(GUESSED_LAYOUT)
    return not (guessed or (last and array.size == array.element.size))


def _fields_in(address: ir.Expr | None) -> Iterator[ir.Field]:
    while isinstance(address, ir.Field | ir.Offset):
        if isinstance(address, ir.Field):
            yield address
        address = address.base


def members_at_risk(pointer: Pointer, size: Term, node: ir.Expr | None) -> tuple[MemberArray, ...]:
    """The member arrays that an access is not plainly inside."""
    named = {(field.holder, field.name) for field in _fields_in(node)}
    return tuple(
        member._replace(subscripted=(member.holder, member.name) in named)
        for member in pointer.members
        if (inner := pointer.offset - member.start).low < 0
        or inner.high + size.high > member.type.size
    )


def alignment_needed(
    pointer: Pointer, type: Type, node: ir.Expr | None, aligned: Aligned
) -> Alignment | None:
    """None if the address is plainly aligned."""
    if aligned == "bytes":
        return None
    offset, region = pointer.offset, pointer.region
    if aligned == "place" and node is not None:
        type, offset = _outermost_object(pointer, type, node)
    needed = min(alignment_of(type), WIDEST_ACCESS)
    granted = _granted(region)
    if gcd(granted, offset.value, *offset.parts.values()) % needed == 0:
        return None
    return Alignment(needed, type, offset, region.base, granted)


def _outermost_object(pointer: Pointer, type: Type, node: ir.Expr) -> tuple[Type, Term]:
    """The compiler reaches a member as its struct's alignment allows, which may be more or less."""
    offset = pointer.offset
    while True:
        if isinstance(node, ir.Field) and node.holder is not None and node.type == type:
            type, offset, node = node.holder, offset - node.offset, node.base
            continue
        array, element = node, type
        while isinstance(array, ir.Offset):
            array = array.base
        if array is node or not isinstance(array, ir.Field):
            return type, offset
        member = next((m for m in reversed(pointer.members) if m.holder == array.holder), None)
        inner = array.type
        while inner.kind == "array" and inner.element is not None and inner != element:
            inner = inner.element
        if inner != element or array.holder is None:
            return type, offset
        if member is None:  # an open-ended array, which only packing can affect
            packed = alignment_of(array.holder) < alignment_of(type)
            return (array.holder if packed else type), offset
        type, offset, node = array.type, member.start, array


def _granted(region: Region) -> int:
    if region.origin == "dynamic":  # nvcc aligns `extern __shared__` memory for any access
        return region.alignment or WIDEST_ACCESS
    return region.alignment or (WIDEST_ACCESS if region.origin == "heap" else 0)


def as_slices(m: Machine, kernel: Function, arguments: Sequence[Value]) -> list[Value]:
    """Each pointer that a kernel is given starts an array of its own."""
    named = zip(kernel.parameters, arguments, strict=False)
    return [_sliced(m, value, parameter.name, parameter.type) for parameter, value in named]


def _sliced(m: Machine, value: Value, name: str, type: Type) -> Value:
    if not isinstance(value, Struct):
        return _each(value, lambda pointer: pointer._replace(slice=Slice(name, pointer.offset)))
    old = value.contents
    cells = old.cells.copy()
    for at, cell in old.cells.items():
        if isinstance(cell.value, Pointer | Choice):
            inner = _sliced(m, cell.value, name + _path_to(m, type, at), cell.type)
            assert isinstance(inner, Pointer | Choice)
            cells[at] = Cell(cell.size, inner, cell.type)
    return Struct(Contents(old.fill, cells, old.recent, old.patterns, old.text))


def loaded_slice(value: Value, table: Region, offset: Term) -> Value:
    """A pointer that a kernel takes from a table in device memory starts an array too."""
    name = f"{table.name}[{offset.value // POINTER.size}]"
    return _each(value, lambda pointer: pointer._replace(slice=Slice(name, pointer.offset)))


def _path_to(m: Machine, type: Type, offset: int) -> str:
    record = m.setup.program.record(type.name, m.unit) if type.kind == "record" else None
    for member in record.members if record is not None else ():
        if member.offset <= offset < member.offset + member.type.size:
            rest = _path_to(m, member.type, offset - member.offset)
            return f".{member.name}{rest}" if member.name else rest
    if type.kind == "array" and type.element is not None and type.element.size:
        return f"[{offset // type.element.size}]"
    return ""


def name_slice(m: Machine, holder: Region, variable: ir.Variable) -> None:
    """A pointer that is the same for all the threads that share the memory starts an array."""
    old = m.state.store.get(holder)
    cell = old.cells.get(0) if old is not None else None
    if old is None or cell is None or variable.type.reference:
        return
    pointer = cell.value
    if not isinstance(pointer, Pointer) or pointer.region.space == "private":
        return
    shared = pointer.region.space == "shared"
    moves = pointer.offset.mentions("thread", "counter", "data") or (
        not shared and pointer.offset.mentions("block")
    )
    alias = pointer.slice is not None and pointer.slice.start is pointer.offset
    if not moves and not (alias and not shared):
        named = pointer._replace(slice=Slice(variable.name, pointer.offset, shared))
        m.state.store[holder] = Contents(old.fill, {0: Cell(cell.size, named, cell.type)})
