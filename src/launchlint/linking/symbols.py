"""What linking and the choice of entry points need to know of a unit, without its bodies."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from launchlint.ir import nodes
from launchlint.ir.nodes import FunctionRef, Global
from launchlint.ir.program import Diagnostic, Function, GlobalVariable, Site, Unit
from launchlint.ir.python import GPU_PREFIX
from launchlint.ir.source import Span
from launchlint.ir.walk import Node, walk
from launchlint.linking.handovers import Handovers
from launchlint.linking.touches import Touches
from launchlint.platforms import GPU_CALLS

# closure: it makes the lambda.  table: it makes an object with this virtual method.
# name: code that did not parse has this identifier.
ReferenceKind = Literal["call", "address", "virtual", "variable", "closure", "table", "name"]

_METHOD_IN_KEY = re.compile(r"@F@(~?\w+)")
_CLASS_IN_KEY = re.compile(r"@S@(\w+)")


class Reference(NamedTuple):
    use: ReferenceKind
    key: str
    name: str  # unqualified


class Symbol(NamedTuple):
    """A function or a global variable that a unit defines."""

    key: str
    name: str  # qualified
    kind: Literal["host", "device", "kernel", "variable"]
    span: Span | None
    internal: bool
    inline: bool
    parameters: int
    digest: str
    references: tuple[Reference, ...]
    sites: tuple[Span, ...]
    gpu: bool  # it launches, or calls a GPU memory function, itself
    lost: bool  # some of it did not parse
    changed: tuple[Global, ...]  # the globals that it uses other than by loading them
    library_calls: tuple[str, ...] = ()  # the functions without a body here that it calls
    oversized: bool = False  # it passes a variable's address with a size that exceeds it
    touched: tuple[str, ...] = ()  # as `Touches` gives them
    dormant: bool = False  # as in `Function`

    @property
    def instance(self) -> bool:
        """Whether it is a template's instantiation, which a USR shows by its argument list."""
        return "<" in self.key or ">" in self.key


class UnitSummary(NamedTuple):
    symbols: tuple[Symbol, ...]
    overriders: tuple[tuple[str, str], ...]  # of all its records
    argument_counts: tuple[tuple[str, int], ...]  # of the functions it calls but does not define
    sites: tuple[Site, ...]
    errors: tuple[Diagnostic, ...]
    includes: tuple[str, ...]
    missing: tuple[str, ...]
    # Files that matter to it beyond those in its cache key, with their digests; "" if absent.
    watched: tuple[tuple[str, str], ...] = ()
    assumed: tuple[str, ...] = ()
    is_hip: bool = False


def own_classes_in(key: str) -> list[str]:
    """Those that a method's key names. None for a standard class, which no user declares."""
    return [] if "@N@std" in key else _CLASS_IN_KEY.findall(key)


def plain_name(name: str, key: str = "") -> str:
    """The identifier under which an outline has the definition."""
    if not name:
        methods = _METHOD_IN_KEY.findall(key)
        name = methods[-1] if methods else key
    if re.search(r"\boperator\b", name):
        return "operator"
    return name.rpartition("::")[2].lstrip("~").partition("<")[0]


def summarise(unit: Unit, digests: Mapping[str, str], modelled: frozenset[str]) -> UnitSummary:
    reader = _Reader(unit, modelled)
    definitions: list[Function | GlobalVariable] = [*unit.functions.values()]
    definitions += unit.variables.values()
    symbols = tuple(reader.symbol(each, digests[each.key]) for each in definitions)
    symbols = tuple(map(reader.with_handed_callees, symbols))
    return UnitSummary(
        symbols,
        tuple(sorted({pair for record in unit.records.values() for pair in record.overriders})),
        tuple(reader.argument_counts.items()),
        unit.sites,
        unit.errors,
        unit.includes,
        unit.missing,
        assumed=unit.assumed,
        is_hip=unit.is_hip,
    )


def _closure_type(function: Function) -> str | None:
    """If the function is a lambda's body, the name of the closure's type."""
    if function.name.endswith("operator()") and function.parameters:
        closure = function.parameters[0].type.element
        if closure and closure.name.startswith("(lambda"):
            return closure.name
    return None


def _roots(definition: Function | GlobalVariable) -> Iterable[Node]:
    if isinstance(definition, GlobalVariable):
        return [definition.value] if definition.value else []
    device = [definition.device_body] if definition.device_body else []
    return [*definition.parameters, definition.body, *device]


class _Reader:
    def __init__(self, unit: Unit, modelled: frozenset[str]) -> None:
        self._unit = unit
        self._modelled = modelled
        self._handovers = Handovers(unit)
        self.argument_counts: dict[str, int] = {}
        self._names: dict[str, str] = {}
        self._lambdas: dict[str, list[str]] = {}
        for function in unit.functions.values():
            if closure := _closure_type(function):
                self._lambdas.setdefault(closure, []).append(function.key)

    def symbol(self, definition: Function | GlobalVariable, digest: str) -> Symbol:
        body = _Body()
        for root in _roots(definition):
            body.read(root)
        for call in body.calls if body.functions.total() > body.called.total() else ():
            body.called.update(self._handovers.handed(call))
        function = definition if isinstance(definition, Function) else None
        if function is not None:
            body.touches.note_signature(function)
        for key, count in body.argument_counts.items():
            if key not in self._unit.functions:
                self.argument_counts[key] = count
        return Symbol(
            definition.key,
            definition.name,
            _kind(function),
            definition.span,
            definition.internal,
            bool(function and function.inline),
            len(function.parameters) if function else 0,
            digest,
            tuple(dict.fromkeys(self._references(body))),
            tuple(dict.fromkeys(body.sites)),
            bool(body.sites) or any(map(self._is_gpu_call, body.functions)),
            body.lost,
            tuple(g for key, g in body.globals.items() if body.unloaded[key] > 0),
            tuple(dict.fromkeys(f.name for f in body.called if f.key not in self._unit.functions)),
            body.oversized,
            body.touches.result() if definition.span else (),
            bool(function and function.dormant),
        )

    def with_handed_callees(self, symbol: Symbol) -> Symbol:
        handed = self._handovers.callees.get(symbol.key)
        if not handed:
            return symbol
        calls = (Reference("call", function.key, self._name(function)) for function in handed)
        return symbol._replace(references=tuple(dict.fromkeys((*symbol.references, *calls))))

    def _is_gpu_call(self, function: FunctionRef) -> bool:
        return (
            function.name.startswith((*GPU_CALLS, GPU_PREFIX))
            or self._name(function) in self._modelled
        )

    def _name(self, named: FunctionRef | Global) -> str:
        if named.key not in self._names:
            self._names[named.key] = plain_name(named.name, named.key)
        return self._names[named.key]

    def _references(self, body: _Body) -> Iterable[Reference]:
        unit = self._unit
        for function, count in body.functions.items():
            if function.library and function.key not in unit.functions:
                continue
            name = self._name(function)
            if body.called[function]:
                yield Reference("call", function.key, name)
            if count > body.called[function]:
                yield Reference("address", function.key, name)
        for function in body.virtual:
            yield Reference("virtual", function.key, self._name(function))
        for variable in body.globals.values():
            yield Reference("variable", variable.key, self._name(variable))
        for name in body.aggregates:
            yield from (
                Reference("closure", key, "operator") for key in self._lambdas.get(name, ())
            )
        for name in body.dynamic_types:
            for _, key in unit.records[name].overriders if name in unit.records else ():
                yield Reference("table", key, plain_name("", key))
        yield from (Reference("name", "", name) for name in body.names)


def _kind(function: Function | None) -> Literal["host", "device", "kernel", "variable"]:
    if function is None:
        return "variable"
    return "kernel" if function.kernel else "device" if function.device_only else "host"


class _Body:
    """What one definition's nodes mention, in order."""

    def __init__(self) -> None:
        self.functions: Counter[FunctionRef] = Counter()
        self.called: Counter[FunctionRef] = Counter()
        self.calls: list[nodes.Call] = []
        self.virtual: list[FunctionRef] = []
        self.argument_counts: dict[str, int] = {}
        self.globals: dict[str, Global] = {}
        self.unloaded: Counter[str] = Counter()
        self.aggregates: list[str] = []
        self.dynamic_types: list[str] = []
        self.names: list[str] = []
        self.sites: list[Span] = []
        self.lost = False
        self.oversized = False
        self.touches = Touches()

    def read(self, root: Node) -> None:
        for node in walk(root):
            if node.__class__ in _INTERESTING:
                self._note(node)
                self.touches.note(node)

    def _note(self, node: Node) -> None:
        match node:
            case nodes.Load():
                address = node.address
                while isinstance(address, nodes.Field | nodes.Offset):
                    address = address.base
                if isinstance(address, Global):
                    self.unloaded[address.key] -= 1
            case nodes.Variable():
                self._call(node.destructor)
            case FunctionRef():
                self.functions[node] += 1
            case Global():
                self.globals[node.key] = node
                self.unloaded[node.key] += 1
            case nodes.Call():
                self._call(node.callee)
                self.calls.append(node)
                if isinstance(node.callee, FunctionRef):
                    self.argument_counts[node.callee.key] = len(node.arguments)
                    self.virtual += [node.callee] * node.virtual
                    self.oversized |= any(map(_exceeds, node.arguments, node.arguments[1:]))
                self.sites += [node.site] if node.site else []
            case nodes.Launch():
                self._call(node.kernel)
                if isinstance(node.kernel, FunctionRef):
                    self.argument_counts[node.kernel.key] = len(node.arguments)
                self.sites.append(node.site)
            case nodes.Construct():
                self._call(node.constructor)
            case nodes.New():
                self._call(node.allocator)
            case nodes.Aggregate():
                self.aggregates.append(node.type.name)
            case nodes.DynamicType():
                self.dynamic_types.append(node.record)
            case nodes.Lost():
                self.lost |= node.cause == "damage"
                self.names += node.names

    def _call(self, callee: Node | None) -> None:
        if isinstance(callee, FunctionRef):
            self.called[callee] += 1


def _exceeds(size: nodes.Expr, address: nodes.Expr) -> bool:
    return (
        isinstance(size, nodes.SizeOf)
        and isinstance(address, nodes.Local)
        and 0 < address.variable.type.size < size.value
    )


_INTERESTING = frozenset(
    {
        *(nodes.Load, nodes.Variable, FunctionRef, Global, nodes.Call, nodes.Launch),
        *(nodes.Construct, nodes.New, nodes.Aggregate, nodes.DynamicType, nodes.Lost),
        *(nodes.Field, nodes.Assign),
    }
)
