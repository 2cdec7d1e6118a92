"""The known bytes of a region or of a struct value. Contents are immutable."""

from __future__ import annotations

from collections.abc import Iterator
from math import gcd
from typing import Literal, NamedTuple

from launchlint.engine.values import (
    LOADED_REAL,
    NULL,
    UNKNOWN_REAL,
    Choice,
    Int,
    Pointer,
    Real,
    Region,
    Struct,
    Value,
    depends_on,
    integer,
    is_data,
    new_input,
    new_opaque,
    number,
    one_of,
    opaque_pointer,
    select,
    targets,
    type_range,
)
from launchlint.ir.source import Text
from launchlint.ir.types import OPAQUE, Type
from launchlint.solver.operators import wrap
from launchlint.solver.terms import ZERO, Term, Variable, const, serial, spend

ENDLESS = 2**62
MAX_CELLS = 400
AGGREGATES = ("record", "array", "vector")
SourceKind = Literal["zero", "unset", "input", "caller", "opaque", "data", "lost"]


class Source:
    """Bytes whose values are invented when first read, and then stay the same."""

    __slots__ = ("born", "depends", "kind", "known")

    def __init__(self, kind: SourceKind, depends: frozenset[Variable] = frozenset()):
        self.kind = kind
        self.depends = depends
        self.born = serial(advance=True)
        self.known: dict[tuple[Term, str, int], tuple[Value, int]] = {}

    def read(self, offset: Term, type: Type) -> tuple[Value, int]:
        """The value, and the time since which it has been known."""
        if self.kind == "zero":
            return zero_of(type), 0
        if type.kind == "float":
            return (LOADED_REAL if self.kind in ("data", "input") else UNKNOWN_REAL), ENDLESS
        chosen = self.kind in ("input", "caller") and not offset.parts
        key = (offset, type.kind, -type.size if type.signed and not chosen else type.size)
        if key not in self.known:
            since = 0 if chosen or self.kind == "unset" else serial(advance=True)
            self.known[key] = (self._invent(type, chosen), since)
        value, since = self.known[key]
        return reinterpreted(value, type), since

    def _invent(self, type: Type, chosen: bool) -> Value:
        if type.kind in ("pointer", "opaque", "function"):
            if self.kind == "unset":
                return Pointer(Region("", "unknown", "unset"))
            return caller_pointer("") if self.kind == "caller" else opaque_pointer()
        if not chosen:
            if self.kind in ("opaque", "lost"):
                return Int(new_opaque(type, self.kind, self.depends))
            return Int(new_opaque(type, "opaque" if self.kind == "unset" else "data"))
        variable = new_input(
            "", "caller" if self.kind == "caller" else "input", 0, type_range(type)[1]
        )
        variable.fixed = self.kind == "caller"
        return Int(variable)


class Filler(NamedTuple):
    """The byte at offset `x` is the source's byte at `x + shift`."""

    source: Source
    shift: int = 0


class Cell(NamedTuple):
    size: int
    value: Int | Real | Pointer | Choice | Filler
    type: Type = OPAQUE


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
    value = Source(kind, depends).read(ZERO, type)[0]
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


class Contents:
    """`cells` lie at constant offsets and do not overlap; `fill` gives the other bytes.

    `recent` holds stores at symbolic offsets. `patterns` remembers, for a stride and a phase, what
    kind of memory the pointers stored there point to. `text` is the string that starts at 0.
    """

    __slots__ = ("cells", "fill", "patterns", "recent", "text")

    def __init__(
        self,
        fill: Filler,
        cells: dict[int, Cell] | None = None,
        recent: dict[Term, Cell] | None = None,
        patterns: dict[tuple[int, int], Region] | None = None,
        text: Text | None = None,
    ):
        self.fill = fill
        self.cells = cells or {}
        self.recent = recent or {}
        self.patterns = patterns or {}
        self.text = text

    def scalars(self) -> Iterator[Value]:
        for cell in (*self.cells.values(), *self.recent.values()):
            if not isinstance(cell.value, Filler):
                yield cell.value

    def zero_bytes(self) -> int:
        """How many bytes were filled with zeros and have not been stored to since."""
        cells = self.cells.values()
        rest = ENDLESS - sum(cell.size for cell in cells) if self.fill.source.kind == "zero" else 0
        zeros = (c for c in cells if isinstance(c.value, Filler) and c.value.source.kind == "zero")
        return rest + sum(cell.size for cell in zeros)

    def starts_with_zero(self) -> bool:
        first = self.cells.get(0)
        if first is None or isinstance(first.value, Filler):
            fill = self.fill if first is None else first.value
            return isinstance(fill, Filler) and fill.source.kind == "zero" and not self.recent
        return first.size == 1 and isinstance(first.value, Int) and first.value.term is ZERO

    def overlapping(self, start: int, end: int) -> list[tuple[int, Cell]]:
        spend(len(self.cells) >> 3)
        return [
            (at, cell) for at, cell in self.cells.items() if at < end and start < at + cell.size
        ]

    def read(self, offset: int, type: Type) -> tuple[Value, int]:
        """The value at a constant offset, and the time since which it has been known."""
        if type.kind in AGGREGATES:
            part = self.slice(offset, type.size or ENDLESS)
            return Struct(part), 0
        cell = self.cells.get(offset)
        if cell is not None and cell.size == type.size and not isinstance(cell.value, Filler):
            if cell.type.kind == type.kind and cell.type.signed == type.signed:
                return cell.value, 0
            if not (isinstance(cell.value, Int) and type.kind == "int"):
                return reinterpreted(cell.value, type), 0
        found = self.overlapping(offset, offset + type.size)
        if not found:
            return self.read_fill(self.fill, const(offset), type)
        start, cell = found[0]
        if start <= offset and offset + type.size <= start + cell.size:
            if isinstance(cell.value, Filler):
                return self.read_fill(cell.value, const(offset), type)
            if isinstance(cell.value, Int) and type.kind == "int" and start == offset:
                low, high = type_range(type)
                return Int(wrap(number(cell.value), low, high - low + 1), cell.value.marks), 0
        return invented(type, "opaque"), ENDLESS

    def read_fill(self, fill: Filler, offset: Term, type: Type) -> tuple[Value, int]:
        if type.kind == "pointer" and fill.source.kind != "zero":
            for (stride, phase), region in self.patterns.items():
                if gcd(*offset.parts.values()) % stride == 0 and offset.value % stride == phase:
                    return Pointer(region), 0
        return fill.source.read(offset + fill.shift, type)

    def slice(self, offset: int, size: int) -> Contents:
        """The bytes from `offset` on, as contents that start at 0."""
        if offset == 0 and all(at + cell.size <= size for at, cell in self.cells.items()):
            return self
        cells = {}
        for at, cell in self.overlapping(offset, offset + size):
            start, end = max(at, offset), min(at + cell.size, offset + size)
            cells[start - offset] = _shifted(_part(cell, end - start), offset)
        patterns = {(s, (phase - offset) % s): r for (s, phase), r in self.patterns.items()}
        fill = Filler(self.fill.source, self.fill.shift + offset)
        return Contents(fill, cells, None, patterns, self.text if offset == 0 else None)

    def written(
        self, offset: int, size: int, value: Value | Filler, type: Type = OPAQUE
    ) -> Contents:
        """After a store at a constant offset."""
        old = self.cells.get(offset)
        cells = self.cells.copy()
        if cells and (old is None or old.size != size):
            for at, cell in self.overlapping(offset, offset + size):
                del cells[at]
                if at < offset:
                    cells[at] = _part(cell, offset - at)
                if at + cell.size > offset + size:
                    cells[offset + size] = _part(cell, at + cell.size - offset - size)
        patterns = self.patterns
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
        return Contents(self.fill, cells, None, patterns)

    def merged(self, condition: Term, other: Contents) -> Contents:
        """`condition ? self : other`."""
        if self is other:
            return self
        spend(2 * (len(self.cells) + len(other.cells)))
        fill = _either(self.fill, other.fill)
        result = Contents(fill)
        scalars: dict[int, Cell] = {}
        for mine, theirs in ((self, other), (other, self)):
            for at, cell in mine.cells.items():
                twin = theirs.cells.get(at)
                if not isinstance(cell.value, Filler):
                    scalars.setdefault(at, cell)
                elif twin is not None and twin.size == cell.size and isinstance(twin.value, Filler):
                    result = result.written(at, cell.size, _either(cell.value, twin.value))
                else:
                    result = result.written(at, cell.size, filler("data"))
        for at, cell in scalars.items():
            value = cell.value
            if self.cells.get(at) is not other.cells.get(at):
                both = self.read(at, cell.type)[0], other.read(at, cell.type)[0]
                result = result.written(at, cell.size, select(condition, *both), cell.type)
            elif not result.cells or not result.overlapping(at, at + cell.size):
                result.cells[at] = cell
            else:
                result = result.written(at, cell.size, value, cell.type)
        result.recent = {at: c for at, c in self.recent.items() if other.recent.get(at) is c}
        result.patterns = {
            key: region
            for key, region in (self.patterns | other.patterns).items()
            if self.patterns.get(key, region).space == region.space
        }
        result.text = self.text if self.text == other.text else None
        return result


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
    for at, cell in sorted(contents.slice(0, size).cells.items(), key=lambda item: item[0]):
        if at > position:
            yield offset + position, _shifted(Cell(at - position, contents.fill), -offset)
        yield offset + at, _shifted(cell, -offset)
        position = at + cell.size
    if position < size:
        yield offset + position, _shifted(Cell(size - position, contents.fill), -offset)
