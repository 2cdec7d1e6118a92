"""Values, the regions that pointers point into, and the contents that hold values in turn."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from launchlint.facts.scenario import Space
from launchlint.facts.trace import Allocation, Measure, MemberArray, Origin, Slice, Tested, Wrap
from launchlint.ir.nodes import Expr
from launchlint.ir.source import Span, Text
from launchlint.ir.types import OPAQUE, Type
from launchlint.solver.intervals import SMALL_INPUT
from launchlint.solver.operators import indicator, ite
from launchlint.solver.terms import (
    CONDITION_OPS,
    FALSE,
    TRUE,
    ZERO,
    Term,
    Variable,
    VariableKind,
    any_of,
    const,
    serial,
    spend,
)


class Rounding(NamedTuple):
    """An integer that was computed in `float`, and is not `result` if `inexact` holds."""

    order: int
    result: Term
    inexact: Term
    in_kernel: bool


Marks = frozenset[Wrap | Measure | Rounding]
NO_MARKS: Marks = frozenset()
NO_VARIABLES: frozenset[Variable] = frozenset()
MAX_MARKS = 24
MAX_TARGETS = 12
MAX_SOURCES = 6
LARGEST_INPUT = 2**44
BASE_ALIGNMENT = 256
ENDLESS = 2**62
SourceKind = Literal["zero", "unset", "input", "caller", "opaque", "data", "lost"]


class Elements(NamedTuple):
    """An unseen caller's buffer of `length` elements, of `size` bytes each."""

    length: Term
    size: Term


class Region(Allocation):
    """A block of memory, or an object of a library that the program holds by a handle."""

    def __init__(
        self,
        name: str,
        space: Space,
        origin: Origin,
        span: Span | None = None,
        extent: Term | None = None,
        payload: object = None,
    ):
        super().__init__(name, space, origin, span)
        self.id = serial(advance=True)
        self.extent = extent  # as allocated; the attribute "extent" overrides it
        self.size_marks = NO_MARKS  # of the value that it was allocated with
        self.at_least: Term | None = None
        self.elements: Elements | None = None  # what its extent is worked out from
        self.payload = payload
        self.initial: Contents | None = None  # of a region that was there before it was seen
        self.attributes: dict[str, Region] = {}  # changing state, each in a region of its own
        self.read_only = False
        self.destroyed = False  # a temporary whose statement has ended
        self.provenance: object = None  # kept by memory/provenance.py
        self.alignment = 0  # of a variable, by its type or an attribute
        self.aliases: tuple[Region, ...] = ()  # an unknown region may be one of these
        self.loaded_from: Expr | None = None  # the address at which an unknown pointer was found
        self.named_at = 0  # the call depth at which it got its name
        self.freed_at: Span | None = None
        self.hidden = origin == "handle"  # accesses to it are of no interest to rules
        self._base: Variable | None = None
        self._present: Term | None = None

    @property
    def base(self) -> Term:
        """Its address as an integer."""
        if self.origin == "null":
            return ZERO
        if self._base is None:
            self._base = Base(self)
        aligned = self.origin in ("heap", "summary") and self.space != "host"
        return self._base * (BASE_ALIGNMENT if aligned else 1)

    @property
    def is_array(self) -> bool:
        """False for a region that is known to hold one scalar or one struct."""
        return self.element is None or self.extent is not const(self.element.size)

    def make_present(self) -> None:
        self._present = TRUE

    @property
    def present(self) -> Term:
        """Whether a pointer to it is not null."""
        if self.origin not in ("caller", "opaque", "unset"):
            return FALSE if self.origin == "null" else TRUE
        if self._present is None:
            kind: VariableKind = "caller" if self.origin == "caller" else "opaque"
            flag = Variable(f"{self.name} != NULL", kind, 0, 1)
            flag.is_presence = True
            flag.fixed = self.origin == "caller"
            self._present = flag >= 1
        return self._present


class Base(Variable):
    __slots__ = ("region",)

    def __init__(self, region: Region):
        super().__init__(f"address of {region.name}", "opaque", 1, 2**47)
        self.region = region
        self.fixed = True


class Int(NamedTuple):
    term: Term  # a condition stands for 0 or 1
    marks: Marks = NO_MARKS


@dataclass(frozen=True, slots=True)
class Real:
    """A floating-point value: a constant, an exact ratio of integers, or unknown."""

    number: float | None = None
    ratio: tuple[Term, Term] | None = None
    depends: frozenset[Variable] = NO_VARIABLES
    data: bool = False  # loaded data went into it
    singles: tuple[Term, ...] = ()  # `ratio` is exact only while a `float` can hold these
    # Of an unknown value that is a number: exact values that it is not below, and not above.
    span: tuple[Real | None, Real | None] = (None, None)
    sources: tuple[Term, ...] = field(default=(), compare=False)  # some terms that it changes with
    tests: tuple[Tested, ...] = ()


class Pointer(NamedTuple):
    region: Region
    offset: Term = ZERO
    marks: Marks = NO_MARKS
    members: tuple[MemberArray, ...] = ()
    slice: Slice | None = None


class Choice(NamedTuple):
    """A pointer into one of several regions. Exactly one condition holds."""

    options: tuple[tuple[Term, Pointer], ...]


class Source:
    """Bytes whose values are invented when first read, and then stay the same."""

    __slots__ = ("born", "depends", "is_state", "is_stored", "kind", "known", "pointers", "table")

    def __init__(self, kind: SourceKind, depends: frozenset[Variable] = frozenset()):
        self.kind = kind
        self.depends = depends
        self.is_state = self.is_stored = False  # as the inputs that it gives are
        self.born = serial(advance=True)
        self.known: dict[tuple[Term, str, int], tuple[Value, int]] = {}
        self.pointers: list[Value] = []  # among those
        self.table: tuple[Type, tuple[int, ...]] | None = None  # constants, too many for cells


class Filler(NamedTuple):
    """The byte at offset `x` is the source's byte at `x + shift`."""

    source: Source
    shift: int = 0


class Cell(NamedTuple):
    size: int
    value: Int | Real | Pointer | Choice | Filler
    type: Type = OPAQUE


class Formula(NamedTuple):
    """What the elements at `start`, `start + stride` and so on, before `end`, hold."""

    start: Term
    end: Term
    stride: int
    type: Type
    value: Term  # in `POSITION`; for pointers, the extent of each one's buffer
    own: frozenset[Variable]  # each element has its own value of these
    instances: dict[object, Term | Region]  # of those, or of buffers, by where they were loaded
    given: tuple[Term, ...] = ()  # it holds only if these do
    buffer: Region | None = None  # for pointers: one of the buffers


class Store(NamedTuple):
    """A store to an array, made for all values of `ranges` that meet `guard`."""

    offset: Term
    type: Type
    value: Value
    guard: tuple[Term, ...]
    ranges: tuple[tuple[Variable, Term | None], ...] = ()  # each with its count, if it has one


class Contents:
    """`cells` lie at constant offsets and do not overlap; `fill` gives the other bytes.

    `recent` holds stores at symbolic offsets. `patterns` remembers, for a stride and a phase, what
    kind of memory the pointers stored there point to. `text` is the string that starts at 0.
    `formulas` describe runs of elements. `stores` are all that made these contents from `base`.
    Contents are immutable.
    """

    __slots__ = (
        "_links",
        "base",
        "cells",
        "fill",
        "formulas",
        "patterns",
        "recent",
        "stores",
        "text",
    )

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
        self.formulas: tuple[Formula, ...] = ()
        self.base: Contents | None = None
        self.stores: tuple[Store, ...] = ()
        self._links: tuple[list[Value], list[Source]] | None = None

    def pointers(self) -> Iterator[Value]:
        """Those that were stored, and those that have been invented for unknown bytes."""
        if self._links is None:
            values = [cell.value for cell in (*self.cells.values(), *self.recent.values())]
            fillers = (value for value in (self.fill, *values) if isinstance(value, Filler))
            held: list[Value] = [value for value in values if isinstance(value, Pointer | Choice)]
            self._links = held, list(dict.fromkeys(each.source for each in fillers))
        yield from self._links[0]
        for source in self._links[1]:
            yield from source.pointers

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


class Struct(NamedTuple):
    contents: Contents


Value = Int | Real | Pointer | Choice | Struct

POSITION = Variable("position", "opaque", 0, ENDLESS)  # of an element, in bytes
NULL_REGION = Region("NULL", "unknown", "null")
NULL = Pointer(NULL_REGION)
NOTHING = Int(ZERO)
UNKNOWN_REAL = Real()
LOADED_REAL = Real(data=True)


def integer(value: int) -> Int:
    return Int(const(value))


def handle(name: str, payload: object = None, span: Span | None = None) -> Pointer:
    return Pointer(Region(name, "unknown", "handle", span, payload=payload))


def type_range(type: Type) -> tuple[int, int]:
    if type.kind == "bool":
        return 0, 1
    bits = 8 * (type.size or 8)
    return (-(1 << bits - 1), (1 << bits - 1) - 1) if type.signed else (0, (1 << bits) - 1)


def new_input(name: str, kind: VariableKind, low: int, high: int) -> Variable:
    variable = Variable(name, kind, low, min(high, LARGEST_INPUT))
    variable.ordinary = const(SMALL_INPUT)
    return variable


def new_opaque(
    type: Type, kind: VariableKind = "opaque", depends: frozenset[Variable] = NO_VARIABLES
) -> Variable:
    variable = Variable("", kind, *type_range(type))
    variable.depends = depends
    if kind != "data":
        variable.ordinary = const(SMALL_INPUT)
    return variable


def opaque_pointer(name: str = "") -> Pointer:
    return Pointer(Region(name, "unknown", "opaque"))


def joined(first: Marks, second: Marks) -> Marks:
    if not second or first is second:
        return first
    if not first:
        return second
    marks = first | second
    if len(marks) > MAX_MARKS:
        return frozenset(sorted(marks, key=lambda mark: mark.order)[-MAX_MARKS:])
    return marks


def wraps_in(marks: Marks) -> tuple[Wrap, ...]:
    return tuple(sorted((m for m in marks if isinstance(m, Wrap)), key=lambda m: m.order))


def measures_in(marks: Marks) -> tuple[Measure, ...]:
    return tuple(sorted((m for m in marks if isinstance(m, Measure)), key=lambda m: m.order))


def marks_of(value: Value) -> Marks:
    return value.marks if isinstance(value, Int | Pointer) else NO_MARKS


def depends_on(value: Value) -> frozenset[Variable]:
    if isinstance(value, Int):
        return value.term.variables
    if isinstance(value, Real):
        if value.ratio is not None:
            return value.ratio[0].variables | value.ratio[1].variables
        return value.depends
    if isinstance(value, Struct):
        return NO_VARIABLES.union(*map(depends_on, value.contents.scalars()))
    return NO_VARIABLES.union(*(p.offset.variables | when.variables for when, p in targets(value)))


def sources_of(*values: Value) -> tuple[Term, ...]:
    """Terms that the values change with. Those of an unknown value are far from all."""
    found: list[Term] = []
    for value in values:
        if isinstance(value, Real):
            found += value.ratio or value.sources
        elif isinstance(value, Int):
            found.append(number(value))
    return tuple(dict.fromkeys(term for term in found if term.parts))[:MAX_SOURCES]


def is_data(value: Value) -> bool:
    if isinstance(value, Real):
        return value.data
    return isinstance(value, Int) and value.term.mentions("data")


def number(value: Value) -> Term:
    """A value as an integer term."""
    if isinstance(value, Int):
        term = value.term
        return indicator(term) if term.op in CONDITION_OPS else term
    if isinstance(value, Pointer):
        return value.region.base + value.offset
    if isinstance(value, Choice):
        result = number(value.options[-1][1])
        for condition, pointer in value.options[:-1]:
            result = ite(condition, number(pointer), result)
        return result
    return Variable("", "opaque", -(2**63), 2**64 - 1)


def truth(value: Value) -> Term:
    if isinstance(value, Int):
        term = value.term
        return term if term.op in CONDITION_OPS else ~term.equals(0)
    if isinstance(value, Pointer):
        return ~value.offset.equals(0) if value.region is NULL_REGION else value.region.present
    if isinstance(value, Choice):
        return any_of(condition & truth(pointer) for condition, pointer in value.options)
    if isinstance(value, Real) and value.number is not None:
        return TRUE if value.number else FALSE
    if isinstance(value, Real) and value.ratio is not None:
        return ~value.ratio[0].equals(0)
    return unknown_condition(depends_on(value), "data" if is_data(value) else "opaque")


def unknown_condition(depends: frozenset[Variable], kind: VariableKind = "opaque") -> Term:
    flag = Variable("", kind, 0, 1)
    flag.depends = depends
    return flag >= 1


def targets(value: Value) -> tuple[tuple[Term, Pointer], ...]:
    """Where a value points, and when."""
    if isinstance(value, Pointer):
        return ((TRUE, value),)
    if isinstance(value, Choice):
        return value.options
    if isinstance(value, Int):
        term = number(value)
        if term is ZERO:
            return ((TRUE, NULL),)
        bases = [variable for variable in term.variables if isinstance(variable, Base)]
        if len(bases) == 1:
            region = bases[0].region
            return ((TRUE, Pointer(region, term - region.base, value.marks)),)
    return ((TRUE, opaque_pointer()),)


def one_of(options: Iterable[tuple[Term, Pointer]]) -> Pointer | Choice:
    by_region: dict[Region, tuple[Term, Pointer]] = {}
    for condition, pointer in options:
        if condition is FALSE:
            continue
        if pointer.region in by_region:
            earlier, other = by_region[pointer.region]
            pointer = Pointer(
                pointer.region,
                ite(earlier, other.offset, pointer.offset),
                joined(other.marks, pointer.marks),
                _either_members(earlier, other.members, pointer.members),
                pointer.slice if pointer.slice == other.slice else None,
            )
            condition |= earlier
        by_region[pointer.region] = (condition, pointer)
    if len(by_region) == 1:
        return next(iter(by_region.values()))[1]
    if not 0 < len(by_region) <= MAX_TARGETS:
        unknown = opaque_pointer()
        unknown.region.aliases = tuple(a for r in by_region for a in r.aliases or (r,))
        return unknown
    return Choice(tuple(by_region.values()))


def _either_members(
    condition: Term, then: tuple[MemberArray, ...], otherwise: tuple[MemberArray, ...]
) -> tuple[MemberArray, ...]:
    if then == otherwise:
        return then
    found: dict[object, MemberArray] = {}
    for side, members in ((condition, then), (~condition, otherwise)):
        for member in members:
            key, when = (member.holder, member.position, member.name), side & member.when
            twin = found.get(key)
            found[key] = (
                member._replace(when=when)
                if twin is None
                else twin._replace(start=ite(when, member.start, twin.start), when=when | twin.when)
            )
    return tuple(found.values())


def moved(value: Value, distance: Term, marks: Marks = NO_MARKS) -> Pointer | Choice:
    if isinstance(value, Pointer):
        return _shifted(value, distance, marks)
    return one_of((condition, _shifted(p, distance, marks)) for condition, p in targets(value))


def _shifted(pointer: Pointer, distance: Term, marks: Marks) -> Pointer:
    region, offset, own, members, slice = pointer
    return Pointer(region, offset + distance, joined(own, marks), members, slice)
