"""Reads, writes and merges the known bytes of a region or of a struct value."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from math import gcd

from launchlint.engine.memory import tables, tested_floats
from launchlint.engine.values import (
    ENDLESS,
    LOADED_REAL,
    NULL,
    UNKNOWN_REAL,
    Cell,
    Contents,
    Filler,
    Formula,
    Int,
    Pointer,
    Real,
    Region,
    Source,
    SourceKind,
    Struct,
    Value,
    depends_on,
    integer,
    is_data,
    joined,
    new_input,
    new_opaque,
    number,
    one_of,
    opaque_pointer,
    sources_of,
    targets,
    type_range,
)
from launchlint.ir.source import Text
from launchlint.ir.types import OPAQUE, Type
from launchlint.solver.operators import ite, wrap
from launchlint.solver.terms import FALSE, TRUE, ZERO, Term, Variable, const, lift, serial, spend

MAX_CELLS = 400
AGGREGATES = ("record", "array", "vector")


ZEROS = Filler(Source("zero"))


def filler(kind: SourceKind, depends: frozenset[Variable] = frozenset()) -> Filler:
    return Filler(Source(kind, depends))


def caller_pointer(name: str) -> Pointer:
    region = Region(name, "unknown", "caller")
    region.initial = Contents(filler("caller"))
    return Pointer(region)


def zero_of(type: Type) -> Value:
    if type.kind in AGGREGATES:
        return Struct(Contents(ZEROS))
    return Real(0.0) if type.kind == "float" else NULL if type.kind == "pointer" else integer(0)


def invented(type: Type, kind: SourceKind, depends: frozenset[Variable] = frozenset()) -> Value:
    if type.kind in AGGREGATES:
        return Struct(Contents(filler(kind, depends)))
    if type.kind == "float":
        return Real(None, None, depends, kind == "data")
    value = _read_source(Source(kind, depends), ZERO, type)[0]
    if isinstance(value, Int) and isinstance(value.term, Variable):
        value.term.depends = depends
    return value


def reinterpreted(value: Value, type: Type) -> Value:
    """The same bytes, read as another type of the same size."""
    if isinstance(value, Real) != (type.kind == "float"):
        return invented(type, "data" if is_data(value) else "opaque", depends_on(value))
    if isinstance(value, Int) and type.kind == "pointer":
        return one_of(targets(value))
    return value


def _read_source(source: Source, offset: Term, type: Type) -> tuple[Value, int]:
    """The value, and the time since which it has been known."""
    if source.kind == "zero":
        return zero_of(type), 0
    if type.kind == "float":
        return (LOADED_REAL if source.kind in ("data", "input") else UNKNOWN_REAL), ENDLESS
    chosen = source.kind in ("input", "caller") and not offset.parts
    key = (offset, type.kind, -type.size if type.signed and not chosen else type.size)
    if key not in source.known:
        since = 0 if chosen or source.kind == "unset" else serial(advance=True)
        entry = tables.looked_up(source, offset, type)
        invention = _invent(source, type, chosen) if entry is None else Int(lift(entry))
        source.pointers += [invention] * isinstance(invention, Pointer)
        source.known[key] = (invention, since if entry is None else 0)
    value, since = source.known[key]
    return reinterpreted(value, type), since


def _invent(source: Source, type: Type, chosen: bool) -> Value:
    if type.kind in ("pointer", "opaque", "function"):
        if source.kind == "unset":
            return Pointer(Region("", "unknown", "unset"))
        return caller_pointer("") if source.kind == "caller" else opaque_pointer()
    if not chosen:
        if source.kind in ("opaque", "lost"):
            return Int(new_opaque(type, source.kind, source.depends))
        return Int(new_opaque(type, "opaque" if source.kind == "unset" else "data"))
    variable = new_input(
        "", "caller" if source.kind == "caller" else "input", 0, type_range(type)[1]
    )
    variable.fixed = source.kind == "caller"
    variable.is_state, variable.is_stored = source.is_state, source.is_stored
    return Int(variable)


def value_at(contents: Contents, offset: int, type: Type) -> tuple[Value, int]:
    """The value at a constant offset, and the time since which it has been known."""
    if type.kind in AGGREGATES:
        part = sliced(contents, offset, type.size or ENDLESS)
        return Struct(part), 0
    cell = contents.cells.get(offset)
    if cell is not None and cell.size == type.size and not isinstance(cell.value, Filler):
        if cell.type.kind == type.kind and cell.type.signed == type.signed:
            return cell.value, 0
        if not (isinstance(cell.value, Int) and type.kind == "int"):
            return reinterpreted(cell.value, type), 0
    found = contents.overlapping(offset, offset + type.size)
    if not found:
        return read_fill(contents, contents.fill, const(offset), type)
    start, cell = found[0]
    if start <= offset and offset + type.size <= start + cell.size:
        if isinstance(cell.value, Filler):
            return read_fill(contents, cell.value, const(offset), type)
        if isinstance(cell.value, Int) and type.kind == "int" and start == offset:
            low, high = type_range(type)
            return Int(wrap(number(cell.value), low, high - low + 1), cell.value.marks), 0
    return invented(type, "opaque"), ENDLESS


def read_fill(contents: Contents, fill: Filler, offset: Term, type: Type) -> tuple[Value, int]:
    if type.kind == "pointer" and fill.source.kind != "zero":
        for (stride, phase), region in contents.patterns.items():
            if gcd(*offset.parts.values()) % stride == 0 and offset.value % stride == phase:
                return Pointer(region), 0
    return _read_source(fill.source, offset + fill.shift, type)


def sliced(contents: Contents, offset: int, size: int) -> Contents:
    """The bytes from `offset` on, as contents that start at 0."""
    if offset == 0 and all(at + cell.size <= size for at, cell in contents.cells.items()):
        return contents
    cells = {}
    for at, cell in contents.overlapping(offset, offset + size):
        start, end = max(at, offset), min(at + cell.size, offset + size)
        cells[start - offset] = _shifted(_part(cell, end - start), offset)
    patterns = {(s, (phase - offset) % s): r for (s, phase), r in contents.patterns.items()}
    fill = Filler(contents.fill.source, contents.fill.shift + offset)
    return Contents(fill, cells, None, patterns, contents.text if offset == 0 else None)


def overwritten(
    contents: Contents, offset: int, size: int, value: Value | Filler, type: Type = OPAQUE
) -> Contents:
    """After a store at a constant offset."""
    old = contents.cells.get(offset)
    cells = contents.cells.copy()
    if cells and (old is None or old.size != size):
        for at, cell in contents.overlapping(offset, offset + size):
            del cells[at]
            if at < offset:
                cells[at] = _part(cell, offset - at)
            if at + cell.size > offset + size:
                cells[offset + size] = _part(cell, at + cell.size - offset - size)
    patterns = contents.patterns
    if isinstance(value, Struct):
        cells.pop(offset, None)
        cells.update(_laid_out(value.contents, offset, size))
        patterns = patterns | {
            (max(stride, size), (phase + offset) % max(stride, size)): region
            for (stride, phase), region in value.contents.patterns.items()
            if phase < size
        }
    else:
        cells[offset] = Cell(size, value, type)
    if len(cells) > MAX_CELLS:
        return Contents(filler("data"), None, None, patterns)
    return Contents(contents.fill, cells, None, patterns)


def merged(contents: Contents, condition: Term, other: Contents) -> Contents:
    """`condition ? contents : other`."""
    if contents is other:
        return contents
    spend(2 * (len(contents.cells) + len(other.cells)))
    fill = _either(contents.fill, other.fill)
    result = Contents(fill)
    scalars: dict[int, Cell] = {}
    for mine, theirs in ((contents, other), (other, contents)):
        for at, cell in mine.cells.items():
            twin = theirs.cells.get(at)
            if not isinstance(cell.value, Filler):
                if scalars.setdefault(at, cell).size < cell.size:
                    result = overwritten(result, at, cell.size, filler("opaque"))
            elif twin is not None and twin.size == cell.size and isinstance(twin.value, Filler):
                result = overwritten(result, at, cell.size, _either(cell.value, twin.value))
            else:
                kept = cell.value if _has_no_other_filler(theirs, at, cell) else filler("data")
                result = overwritten(result, at, cell.size, kept)
    for at, cell in scalars.items():
        value = cell.value
        if contents.cells.get(at) is not other.cells.get(at):
            both = value_at(contents, at, cell.type)[0], value_at(other, at, cell.type)[0]
            result = overwritten(result, at, cell.size, select(condition, *both), cell.type)
        elif not result.cells or not result.overlapping(at, at + cell.size):
            result.cells[at] = cell
        else:
            result = overwritten(result, at, cell.size, value, cell.type)
    result.recent = {at: c for at, c in contents.recent.items() if other.recent.get(at) is c}
    result.patterns = {
        key: region
        for key, region in (contents.patterns | other.patterns).items()
        if contents.patterns.get(key, region).space == region.space
    }
    result.text = contents.text if contents.text == other.text else None
    if contents.formulas and other.formulas:
        result.formulas = tuple(_common_formulas(contents, condition, other))
    if (contents.base or contents) is (other.base or other):
        result.base = contents.base or contents
        made = {id(store) for store in contents.stores}
        result.stores = contents.stores + tuple(s for s in other.stores if id(s) not in made)
    return result


def _has_no_other_filler(contents: Contents, start: int, filled: Cell) -> bool:
    """A store on one path splits a range, and leaves the rest of it as it was."""
    found = contents.overlapping(start, start + filled.size)
    covered = sum(min(at + c.size, start + filled.size) - max(at, start) for at, c in found)
    alike = all(c.value == filled.value for _, c in found if isinstance(c.value, Filler))
    return alike and (covered == filled.size or contents.fill == filled.value)


def _common_formulas(contents: Contents, condition: Term, other: Contents) -> Iterator[Formula]:
    for mine, theirs in product(contents.formulas, other.formulas):
        if mine[:4] == theirs[:4] and mine.buffer is theirs.buffer:
            yield mine._replace(
                value=ite(condition, mine.value, theirs.value),
                own=mine.own | theirs.own,
                given=tuple(dict.fromkeys((*mine.given, *theirs.given))),
            )


def select(condition: Term, then: Value, otherwise: Value) -> Value:
    """`condition ? then : otherwise`."""
    if then is otherwise or condition is TRUE or then == otherwise:
        return then
    if condition is FALSE:
        return otherwise
    if isinstance(then, Struct) or isinstance(otherwise, Struct):
        if isinstance(then, Struct) and isinstance(otherwise, Struct):
            return Struct(merged(then.contents, condition, otherwise.contents))
        return then if isinstance(then, Struct) else otherwise
    if isinstance(then, Real) or isinstance(otherwise, Real):
        data = is_data(then) or is_data(otherwise) or condition.mentions("data")
        depends = depends_on(then) | depends_on(otherwise) | condition.variables
        tests = tested_floats.selected(condition, then, otherwise)
        return Real(None, None, depends, data, sources=sources_of(then, otherwise), tests=tests)
    if isinstance(then, Int) and isinstance(otherwise, Int):
        term = ite(condition, number(then), number(otherwise))
        return Int(term, joined(then.marks, otherwise.marks))
    return one_of(
        (side & when, pointer)
        for side, value in ((condition, then), (~condition, otherwise))
        for when, pointer in targets(value)
    )


def _either(first: Filler, second: Filler) -> Filler:
    if first == second or first.source.kind == second.source.kind == "unset":
        return first
    return filler("opaque" if "opaque" in (first.source.kind, second.source.kind) else "data")


def _part(cell: Cell, size: int) -> Cell:
    if size == cell.size:
        return cell
    return Cell(size, cell.value if isinstance(cell.value, Filler) else filler("opaque"))


def _shifted(cell: Cell, distance: int) -> Cell:
    """The cell as it is when it lies `distance` bytes lower."""
    if distance and isinstance(cell.value, Filler):
        return Cell(cell.size, Filler(cell.value.source, cell.value.shift + distance))
    return cell


def _laid_out(contents: Contents, offset: int, size: int) -> Iterator[tuple[int, Cell]]:
    """Cells that cover `[offset, offset + size)` with the first bytes of `contents`."""
    position = 0
    for at, cell in sorted(sliced(contents, 0, size).cells.items(), key=lambda item: item[0]):
        if at > position:
            yield offset + position, _shifted(Cell(at - position, contents.fill), -offset)
        yield offset + at, _shifted(cell, -offset)
        position = at + cell.size
    if position < size:
        yield offset + position, _shifted(Cell(size - position, contents.fill), -offset)


def substring(text: Text, start: int, end: int) -> Text:
    first = text.place(start)
    inside = [o._replace(offset=o.offset - start) for o in text.origins if start < o.offset < end]
    if first is not None:
        origin = next(o for o in reversed(text.origins) if o.offset <= start)
        inside.insert(0, origin._replace(offset=0, line=first.line, column=first.column))
    return Text(text.value[start:end], tuple(inside))
