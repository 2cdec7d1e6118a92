"""What a model of a library function is given, and what it may do."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Protocol, SupportsIndex, TypeVar, overload

from launchlint.engine import arithmetic, kernels, variables
from launchlint.engine.bodies import invoke
from launchlint.engine.machine import Frame, LibraryHabits, Machine
from launchlint.engine.memory.contents import value_at
from launchlint.engine.opaque_calls import opaque_call
from launchlint.engine.parts import Recorded
from launchlint.engine.results import is_ignored
from launchlint.engine.services import CurrentPath, Memory, Service, offered
from launchlint.engine.values import (
    NULL_REGION,
    Int,
    Pointer,
    Region,
    Struct,
    Value,
    integer,
    moved,
    number,
)
from launchlint.ir import nodes as ir
from launchlint.ir.printer import describe
from launchlint.ir.source import Span, Text
from launchlint.ir.types import OPAQUE, UINT, Type
from launchlint.solver.terms import Term, const

T = TypeVar("T")


class Unmodelled(Exception):
    """A model does not cover these arguments, so the call is opaque."""


class Given(list[T]):
    """One item for each argument. A user's own declaration of a library name may have fewer."""

    @overload
    def __getitem__(self, position: SupportsIndex) -> T: ...
    @overload
    def __getitem__(self, position: slice) -> list[T]: ...
    def __getitem__(self, position: SupportsIndex | slice) -> T | list[T]:
        if isinstance(position, slice) and (position.stop or 0) > len(self):
            raise Unmodelled
        try:
            return super().__getitem__(position)
        except IndexError:
            raise Unmodelled from None


class CallSite(Service):
    """One call, and all that its model can see and do."""

    def __init__(self, machine: Machine, name: str, arguments: Iterable[Value], node: ir.Call):
        super().__init__(machine)
        self.name = name
        self.node = node
        self.arguments = Given(arguments)
        self.expressions = Given(node.arguments)
        self.types = Given(node.types)
        self.memory = Memory(machine)
        self.path = CurrentPath(machine)
        self.program = machine.setup.program
        self.profile = machine.setup.profile
        self.entry = machine.setup.entry
        self.whole_program = machine.globals.whole_program
        self.unit = machine.unit
        self.thread = machine.thread

    launch = offered(kernels.launch)
    invoke = offered(invoke)
    function_in = offered(variables.function_in)
    converted = offered(arithmetic.converted)
    binary = offered(arithmetic.binary)

    def with_arguments(self, arguments: Iterable[Value], node: ir.Call | None = None) -> CallSite:
        return CallSite(self._machine, self.name, arguments, node or self.node)

    def kept(self, kind: type[T]) -> T:
        """The execution's one instance of a class. It is the same on all paths."""
        return self._machine.caches.of(kind)

    @property
    def facts(self) -> Sequence[Recorded]:
        return self._machine.recorder.facts

    def record(self, fact: Recorded) -> None:
        self._machine.recorder.facts.append(fact)

    def amend(self, position: int, fact: Recorded) -> None:
        self._machine.recorder.facts[position] = fact

    def escape(self) -> Value:
        """Does what a library function without a model may, and gives its unknown result."""
        return opaque_call(self._machine, self.name, self.arguments, self.node, library=True)

    def result_ignored(self) -> bool:
        return is_ignored(self._machine, self.node)

    @property
    def site(self) -> Span:
        """The user's launch that this call carries out."""
        frame: Frame | None = self._machine.frame
        site = self.node.site or self._machine.frame.site or self.span
        while frame is not None:
            if site in frame.function.wraps and frame.call is not None and frame.call.site:
                site = frame.call.site
            frame = frame.parent
        return site

    @property
    def span(self) -> Span:
        """The place in the user's code."""
        return self._machine.place(self.node.span)

    def term(self, position: int) -> Term:
        return number(self.arguments[position])

    def constant(self, position: int) -> int | None:
        low, high = self.path.bounds.range(self.term(position))
        return low if low == high else None

    def region(self, position: int) -> Region | None:
        """What an argument points into, if that is certain."""
        options = self.memory.live_targets(self.arguments[position])
        return options[0][1].region if len(options) == 1 else None

    def is_null(self, position: int) -> bool:
        return position >= len(self.arguments) or self.region(position) is NULL_REGION

    def pointee(self, position: int) -> Type:
        """What an argument points to, as written, before any conversion to `void *`."""
        return written_pointee(self.expressions[position], self.types[position])

    def written(self, position: int) -> str:
        """An argument as the user wrote it; empty if a stand-in header made the call."""
        return describe(self.expressions[position]) if self.node.span is not None else ""

    def read(self, position: int, type: Type, offset: int = 0) -> Value:
        address = moved(self.arguments[position], const(offset))
        return self.memory.load(address, type, self.node.span)

    def write(self, position: int, type: Type, value: Value, offset: int = 0) -> None:
        """Stores a result through a pointer argument, unless that is null."""
        if self.is_null(position):
            return
        node = self.expressions[position]
        address = moved(self.arguments[position], const(offset))
        self.memory.store(address, type, value, self.node.span, node)
        if isinstance(value, Int | Pointer):
            holder = self.region(position)
            name = self.written(position).removeprefix("&") if "&" in self.written(position) else ""
            if not name and holder is not None and holder.span is not None:
                name = holder.name
            pointee = self.pointee(position)
            if name or isinstance(value, Pointer):
                self.memory.name_after(value, name, pointee if pointee.kind == "pointer" else type)

    def text(self, position: int) -> Text | None:
        return self.memory.text_at(self.arguments[position])


def written_pointee(node: ir.Expr, type: Type) -> Type:
    while isinstance(node, ir.Cast) or (isinstance(node, ir.Offset) and node.scale != 1):
        node = node.operand if isinstance(node, ir.Cast) else node.base
    if isinstance(node, ir.Local | ir.Global | ir.Field):
        own = node.variable.type if isinstance(node, ir.Local) else node.type
        return variables.scalar_element(own)
    if isinstance(node, ir.Load | ir.Call) and node.type.element is not None:
        return variables.scalar_element(node.type.element)
    return type.element or OPAQUE


def dim3(value: Value, start: int = 0) -> list[Value]:
    if not isinstance(value, Struct):
        return [value, integer(1), integer(1)]
    return [value_at(value.contents, start + 4 * axis, UINT)[0] for axis in range(3)]


# A model gives the call's result; None stands for "success", which is zero.
Model = Callable[[CallSite], Value | None]


class Models(LibraryHabits, Protocol):
    def declared(self, name: str) -> Model | None:
        """A model that the user supplied, which counts even where the function has a body."""

    def library(self, name: str, on_device: bool) -> Model | None:
        """The model of a function that has no body."""

    def launch(self, call: CallSite) -> None:
        """`<<<>>>`, given the kernel, six sizes, shared bytes, a stream, then the arguments."""
