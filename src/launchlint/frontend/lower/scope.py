"""The state of one function's lowering, and the operands that pass between its parts."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from launchlint.frontend.clang.libclang import Cursor, Location, api, is_before
from launchlint.frontend.clang.parsing import Error
from launchlint.frontend.index.comments import Comment
from launchlint.frontend.index.context import Context
from launchlint.frontend.index.typetable import pointee
from launchlint.ir import nodes as ir
from launchlint.ir.source import Span
from launchlint.ir.types import VOID, Storage, Type


class Operand(NamedTuple):
    """A lowered expression, before its user has said whether it wants the value or the address.

    libclang shows neither value categories nor cast kinds, so each rule states its own.
    """

    expr: ir.Expr  # the address, if it is a place
    type: Type
    place: bool = False
    node: Cursor | None = None  # gives the span of a load
    constant: ir.Expr | None = None  # what a load would give
    container: Type | None = None  # of a bit-field or swizzle: the object at `expr` that holds it


class Rules(NamedTuple):
    """The two entry points through which the rules for each kind of node call each other."""

    expression: Callable[[Scope, Cursor], Operand]
    statement: Callable[[Scope, Cursor], list[ir.Stmt]]


class Scope:
    def __init__(self, context: Context, rules: Rules, library: bool) -> None:
        self.context = context
        self.rules = rules
        self.parse = context.parse
        self.types = context.types
        self.classes = context.classes
        self.symbols = context.symbols
        self.library = library
        self.function: Cursor | None = None
        self.result = VOID
        self.this: Operand | None = None
        self.places: dict[int, Operand] = {}  # by declaration
        self.names: list[dict[str, Operand]] = [{}]
        self.epilogue: list[ir.Stmt] = []  # what a destructor does before each return
        self.errors: list[Error] = []  # those that no `Lost` stands for yet
        self.limit: Location | None = None  # errors from here on belong to a later node
        self.lost_until = 0  # the end of the last branch that clang dropped
        self.cases: list[int] = []  # labels met, for each open switch
        self.comments: list[Comment] = []  # the annotations that are still to come
        self.directives: list[tuple[int, str]] = []  # likewise OpenMP's, by offset
        self.declaring = 0  # the raw location of the name of the variable being declared
        self.yielding = 0  # identifies the statement that gives a statement expression its value
        self.depth = 0
        self.slots = 0

    def operand(self, node: Cursor) -> Operand:
        return self.rules.expression(self, node)

    def value(self, node: Cursor) -> ir.Expr:
        return self.load(self.rules.expression(self, node))

    def statement(self, node: Cursor) -> list[ir.Stmt]:
        return self.rules.statement(self, node)

    def span(self, node: Cursor | None) -> Span | None:
        return None if self.library or node is None else self.parse.span(node)

    def load(self, operand: Operand) -> ir.Expr:
        """Its value. An array stays an array; see `conversions.decay`."""
        expr = operand.expr
        if not operand.place:
            return expr
        if operand.constant is not None:
            return operand.constant
        span = self.span(operand.node)
        if operand.container is not None:
            return ir.Opaque(operand.type, (ir.Load(expr, operand.container, span),))
        return ir.Load(expr, operand.type, span)

    def address(self, operand: Operand) -> ir.Expr:
        """Its address; a value gets a temporary."""
        expr = operand.expr
        if operand.place and operand.container is None:
            return expr
        if isinstance(expr, ir.Assign | ir.Update) and expr.yields == "new" and not operand.place:
            return expr._replace(yields="address")
        if operand.type.kind == "function":
            return expr
        return ir.Temporary(self.variable("", operand.type), self.load(operand))

    def discard(self, operand: Operand) -> ir.Evaluate:
        if not operand.place and self.symbols.destructor(operand.type):
            return ir.Evaluate(self.address(operand))
        if operand.place and operand.node and api.isVolatileQualifiedType(operand.node.type):
            return ir.Evaluate(self.load(operand))
        return ir.Evaluate(operand.expr)

    def variable(
        self, name: str, of: Type, span: Span | None = None, storage: Storage = ""
    ) -> ir.Variable:
        self.slots += 1
        destructor = None if storage else self.symbols.destructor(of)
        return ir.Variable(self.slots - 1, name, of, span, storage, destructor)

    def bind(self, declared: int, name: str, operand: Operand) -> None:
        self.places[declared] = operand
        self.names[-1][name] = operand

    def visible(self, name: str) -> Operand | None:
        return next((names[name] for names in reversed(self.names) if name in names), None)

    @contextmanager
    def block(self) -> Iterator[None]:
        self.names.append({})
        yield
        self.names.pop()

    @contextmanager
    def before(self, following: Cursor | None) -> Iterator[None]:
        """In a macro a node seems to reach to the macro's end; its next sibling bounds it."""
        outer = self.limit
        if self.errors and following is not None and following.extent.start:
            self.limit = following.start
        yield
        self.limit = outer

    def errors_before(self, end: Location) -> list[Error]:
        return [
            error
            for error in self.errors
            if is_before(error.location, end)
            and (self.limit is None or is_before(error.location, self.limit))
        ]

    def errors_within(self, node: Cursor) -> list[Error]:
        if not self.errors:
            return []
        start = node.start
        return [e for e in self.errors_before(node.end) if not is_before(e.location, start)]

    def settle(self, errors: list[Error]) -> None:
        settled = set(map(id, errors))
        self.errors = [error for error in self.errors if id(error) not in settled]


def stored_at(address: ir.Expr, declared: Type) -> Operand:
    """The object that a variable or member names: a reference leads on to its target."""
    if declared.reference:
        return Operand(ir.Load(address, declared), pointee(declared), True)
    return Operand(address, declared, True)
