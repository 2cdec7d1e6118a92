"""The state in which one entry point is lowered, and the IR that all parts write with it."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import NamedTuple

from launchlint.frontend.python.code import Code, literal
from launchlint.frontend.python.heap import Heap, Snapshot
from launchlint.frontend.python.modules import Modules, Source
from launchlint.frontend.python.values import (
    TRUE,
    TYPES,
    Array,
    Axes,
    Function,
    Kind,
    Number,
    Scope,
    Unknown,
    Value,
    number,
    parts_of,
)
from launchlint.ir import nodes as ir
from launchlint.ir import program, python
from launchlint.ir.source import Span
from launchlint.ir.types import BOOL, LONG, POINTER, VOID, Type
from launchlint.ir.walk import walk

MAX_STEPS = 20_000
LARGEST_INPUT = 2**31 - 1
_MAX_OPERANDS = 12
_MAX_NODES = 30
Keywords = Mapping[str, Value]


class Stopped(Exception):
    """Control does not go on from here: it has jumped, or the program has ended."""


class TooLong(Exception):
    """The entry point has used up its steps."""


class Exit(NamedTuple):
    """A path that waits to be joined with others."""

    heap: Snapshot
    code: Code  # runs last on it
    value: Value


class Target:
    """Where a `return`, a `break` or a `continue` leads."""

    def __init__(self, label: str) -> None:
        self.label = label
        self.exits: list[Exit] = []


class Frame:
    def __init__(self, scope: Scope, function: Function | None = None) -> None:
        self.scope, self.function = scope, function
        self.returns = Target("")
        self.loops: list[tuple[Target, Target]] = []  # for `break` and for `continue`
        self.receiver: Value | None = None


class Hooks(NamedTuple):
    """The operations that are made of each other."""

    evaluate: Callable[[Lowerer, ast.expr], Value]
    execute: Callable[[Lowerer, Sequence[ast.stmt]], None]
    call: Callable[[Lowerer, Value, Sequence[Value], Keywords], Value]
    attribute: Callable[[Lowerer, Value, str], Value]
    item: Callable[[Lowerer, Value, Value], Value]
    binary: Callable[[Lowerer, str, Value, Value], Value]
    assign: Callable[[Lowerer, ast.expr, Value], None]


class Lowerer:
    def __init__(self, key: str, modules: Modules, hooks: Hooks, scope: Scope) -> None:
        self.key, self.modules, self._hooks = key, modules, hooks
        self.heap = Heap()
        self.code = Code()
        self.prologue = self.code.gap()
        self._imports = self.code.gap()
        self.frames = [Frame(scope)]
        self.scopes: dict[str, Scope] = {}  # of the modules, by file
        self.span = Span(scope.source.path, 1)
        self.node: ast.expr | None = None  # the call, attribute or subscript being lowered
        self.is_called = False  # of an attribute
        self.functions: dict[str, program.Function] = {}
        self.variables: dict[str, program.GlobalVariable] = {}
        self.sites: list[program.Site] = []
        self.errors: list[program.Diagnostic] = []
        self.unseen_callers: set[str] = set()  # functions of these names may have some
        self.launching: frozenset[str] = frozenset()  # the names that may lead to a launch
        self.escaping: set[Function] = set()
        self.gpu_calls = 0
        self.steps, self.limit = 0, MAX_STEPS
        self.is_later_call = False  # other calls of the module may have come before
        self.argument_count = number(1)  # of the command line
        self.entry: Function | None = None
        self.defined: dict[ast.AST, Function] = {}
        self.calls_seen: set[Span] = set()
        self.notes: dict[str, Value] = {}  # what library models remember
        self._count = 0

    def evaluate(self, node: ast.expr) -> Value:
        return self._hooks.evaluate(self, node)

    def execute(self, statements: Sequence[ast.stmt]) -> None:
        self._hooks.execute(self, statements)

    def call(self, callee: Value, given: Sequence[Value], named: Keywords | None = None) -> Value:
        return self._hooks.call(self, callee, given, named or {})

    def attribute(self, holder: Value, name: str) -> Value:
        return self._hooks.attribute(self, holder, name)

    def item(self, holder: Value, key: Value) -> Value:
        return self._hooks.item(self, holder, key)

    def binary(self, op: str, left: Value, right: Value) -> Value:
        return self._hooks.binary(self, op, left, right)

    def assign(self, target: ast.expr, value: Value) -> None:
        self._hooks.assign(self, target, value)

    @property
    def frame(self) -> Frame:
        return self.frames[-1]

    def finish_import(self, code: Code) -> None:
        self._imports.include(code)

    def abandon(self) -> None:
        """What was written is incomplete, so none of it may run."""
        self.code = Code()
        self.prologue = self.code.gap()

    def step(self) -> None:
        self.steps += 1
        if self.steps > self.limit:
            raise TooLong

    def may_launch(self, source: Source, node: ast.AST) -> bool:
        return source.may_launch(node) or not self.launching.isdisjoint(source.names_in(node))

    def fresh(self, stem: str) -> str:
        self._count += 1
        return f"{stem}{self._count}"

    @contextmanager
    def writing(self, code: Code) -> Iterator[Code]:
        outer, self.code = self.code, code
        try:
            yield code
        finally:
            self.code = outer

    @contextmanager
    def inside(self, frame: Frame) -> Iterator[None]:
        place = self.span, self.node
        self.frames.append(frame)
        try:
            yield
        finally:
            self.frames.pop()
            self.span, self.node = place

    def variable(self, kind: Kind, name: str = "", element: Type | None = None) -> Number:
        """All are globals, since a call is lowered anew, with its caller's values, each time."""
        key, type = self.fresh(f"{self.key}/"), TYPES[kind]
        self.variables[key] = program.GlobalVariable(
            key, name, "", type, None, value=ir.Opaque(type), internal=True
        )
        return Number(ir.Load(ir.Global(key, name, type), type), kind, element)

    def store(self, variable: Number, value: ir.Expr) -> None:
        assert isinstance(variable.code, ir.Load) and isinstance(variable.code.address, ir.Global)
        address = variable.code.address
        span = self.span if address.name else None
        self.code.add(ir.Evaluate(ir.Assign(address, value, variable.type, span)))

    def computed(self, value: ir.Expr, kind: Kind = "int", name: str = "") -> Number:
        variable = self.variable(kind, name)
        self.store(variable, value)
        return variable

    def compact(self, value: Number) -> Number:
        """Long expressions go into variables, or those that repeat their parts would explode."""
        if value.constant is not None or not any(islice(walk(value.code), _MAX_NODES, None)):
            return value
        return Number(self.computed(value.code, value.kind).code, value.kind, value.element)

    def library_call(
        self, name: str, arguments: Sequence[ir.Expr], type: Type = VOID, site: Span | None = None
    ) -> ir.Call:
        self.gpu_calls += name.startswith(python.GPU_PREFIX)
        callee = ir.FunctionRef(name, name, library=True)
        types = tuple(getattr(each, "type", POINTER) for each in arguments)
        return ir.Call(callee, tuple(arguments), types, type, self.span, site=site)

    def emit(self, name: str, *arguments: ir.Expr, site: Span | None = None) -> None:
        self.code.add(ir.Evaluate(self.library_call(name, arguments, site=site)))

    def input(
        self, name: str, least: Number | int = 0, most: Number | int = LARGEST_INPUT
    ) -> Number:
        """A value that a witness may choose."""
        bounds = (number(each) if isinstance(each, int) else each for each in (least, most))
        arguments = (literal(name), *(each.code for each in bounds))
        return self.computed(self.library_call(python.INPUT, arguments, python.INTEGER))

    def opaque(self, kind: Kind, operands: Sequence[Value] = ()) -> Number:
        """A value that may depend on the numbers in the operands."""
        variable, type = self.variable(kind), LONG if kind == "int" else TYPES[kind]
        assert isinstance(variable.code, ir.Load)
        address = variable.code.address

        def assignment() -> Iterator[ir.Stmt]:
            value = ir.Opaque(type, tuple(islice(_numbers_in(operands), _MAX_OPERANDS)))
            yield ir.Evaluate(ir.Assign(address, value, variable.type))

        self.code.later(assignment)
        return variable

    def unknown(self, *operands: Value, name: str = "", given: bool = False) -> Unknown:
        found: dict[Value, None] = {}
        for part in parts_of(operands):
            if isinstance(part, Unknown):
                found.update(dict.fromkeys((part, *part.operands)))
            elif isinstance(part, Axes) or (isinstance(part, Number) and part.constant is None):
                found[part] = None
        return Unknown(name, given, self.code.gap(), tuple(found)[:_MAX_OPERANDS])

    def require(self, condition: Number) -> None:
        """Python raises an exception unless it holds."""
        if condition.constant == 0:
            self.fail()
        if condition.constant is None:
            refused = ir.Unary("!", condition.code, BOOL)
            self.code.add(ir.If(refused, ir.Evaluate(ir.Throw())))

    def fail(self) -> None:
        self.code.add(ir.Evaluate(ir.Throw(self.span)))
        raise Stopped

    def emit_exit(self) -> None:
        self.emit("exit", ir.Integer(0, LONG))

    def caveat(self, message: str, when: Number = TRUE) -> None:
        """No launch after this is proved."""
        call = self.library_call(python.CAVEAT, [literal(f"on line {self.span.line}, {message}")])
        if when.constant != 0:
            self.code.add(ir.If(when.code, ir.Evaluate(call)))

    def written(self, node: ast.AST | None = None) -> str:
        """The text of what is being lowered, for a message."""
        node = node or self.node
        text = "" if node is None else ast.unparse(node)
        return text if len(text) <= 40 else text[:37] + "..."


def _numbers_in(values: Sequence[Value]) -> Iterator[ir.Expr]:
    for value in values:
        sides = value.facets.values() if isinstance(value, Unknown) else (value,)
        for side in sides:
            side = side.shape if isinstance(side, Array) else side
            side = side.size if isinstance(side, Axes) else side
            if isinstance(side, Number) and side.kind != "address":
                yield side.code
