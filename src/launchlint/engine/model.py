"""What a model of a library function is given, and what it may do."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, Protocol

from launchlint.engine import variables
from launchlint.engine.machine import Machine
from launchlint.engine.memory import memory
from launchlint.engine.values import NULL_REGION, Int, Pointer, Region, Value, moved, number
from launchlint.ir import nodes as ir
from launchlint.ir.printer import describe
from launchlint.ir.source import Span, Text
from launchlint.ir.types import OPAQUE, Type
from launchlint.solver.terms import Term, const


class Unmodelled(Exception):
    """A model does not cover these arguments, so the call is opaque."""


class CallSite(NamedTuple):
    machine: Machine
    name: str
    arguments: list[Value]
    node: ir.Call

    @property
    def span(self) -> Span:
        """The place in the user's code."""
        return self.machine.place(self.node.span)

    def term(self, position: int) -> Term:
        return number(self.arguments[position])

    def constant(self, position: int) -> int | None:
        low, high = self.machine.bounds.range(self.term(position))
        return low if low == high else None

    def region(self, position: int) -> Region | None:
        """What an argument points into, if that is certain."""
        options = memory.live_targets(self.machine, self.arguments[position])
        return options[0][1].region if len(options) == 1 else None

    def is_null(self, position: int) -> bool:
        return position >= len(self.arguments) or self.region(position) is NULL_REGION

    def pointee(self, position: int) -> Type:
        """What an argument points to, as written, before any conversion to `void *`."""
        return written_pointee(self.node.arguments[position], self.node.types[position])

    def written(self, position: int) -> str:
        """An argument as the user wrote it; empty if a stand-in header made the call."""
        return describe(self.node.arguments[position]) if self.node.span is not None else ""

    def read(self, position: int, type: Type, offset: int = 0) -> Value:
        address = moved(self.arguments[position], const(offset))
        return memory.load(self.machine, address, type, self.node.span)

    def write(self, position: int, type: Type, value: Value, offset: int = 0) -> None:
        """Stores a result through a pointer argument, unless that is null."""
        if self.is_null(position):
            return
        m, node = self.machine, self.node.arguments[position]
        address = moved(self.arguments[position], const(offset))
        memory.store(m, address, type, value, self.node.span, node)
        if isinstance(value, Int | Pointer):
            holder = self.region(position)
            name = self.written(position).removeprefix("&") if "&" in self.written(position) else ""
            if not name and holder is not None and holder.span is not None:
                name = holder.name
            pointee = self.pointee(position)
            if name or isinstance(value, Pointer):
                variables.name_after(m, value, name, pointee if pointee.kind == "pointer" else type)

    def text(self, position: int) -> Text | None:
        return text_at(self.machine, self.arguments[position])


def written_pointee(node: ir.Expr, type: Type) -> Type:
    while isinstance(node, ir.Cast) or (isinstance(node, ir.Offset) and node.scale != 1):
        node = node.operand if isinstance(node, ir.Cast) else node.base
    if isinstance(node, ir.Local | ir.Global | ir.Field):
        own = node.variable.type if isinstance(node, ir.Local) else node.type
        return variables.scalar_element(own)
    if isinstance(node, ir.Load | ir.Call) and node.type.element is not None:
        return variables.scalar_element(node.type.element)
    return type.element or OPAQUE


def text_at(m: Machine, address: Value) -> Text | None:
    """The string that a pointer points to, if it is known."""
    options = memory.live_targets(m, address)
    if len(options) != 1 or options[0][1].offset.parts:
        return None
    pointer = options[0][1]
    contents = memory.contents_of(m, pointer.region)
    text = contents.text or (Text("") if contents.starts_with_zero() else None)
    start = pointer.offset.value
    if text is None or not 0 <= start <= len(text.value):
        return None
    m.reads.append((pointer.region, 0))
    return substring(text, start, len(text.value)) if start else text


def substring(text: Text, start: int, end: int) -> Text:
    first = text.place(start)
    inside = [o._replace(offset=o.offset - start) for o in text.origins if start < o.offset < end]
    if first is not None:
        origin = next(o for o in reversed(text.origins) if o.offset <= start)
        inside.insert(0, origin._replace(offset=0, line=first.line, column=first.column))
    return Text(text.value[start:end], tuple(inside))


# A model gives the call's result; None stands for "success", which is zero.
Model = Callable[[CallSite], Value | None]


class Models(Protocol):
    def declared(self, name: str) -> Model | None:
        """A model that the user supplied, which counts even where the function has a body."""

    def library(self, name: str, on_device: bool) -> Model | None:
        """The model of a function that has no body."""

    def launch(self, m: Machine, node: ir.Launch) -> Value:
        """What `<<<>>>` does."""

    def succeeds(self, name: str, result: Type) -> bool:
        """Whether an unmodelled function returns a status, which is taken to be success."""

    def may_wait(self, name: str) -> bool:
        """Whether an unmodelled library function may wait for the device."""
