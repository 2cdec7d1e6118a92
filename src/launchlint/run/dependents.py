"""The launches that a named file can break from afar, through a macro, a constant or a result."""

from __future__ import annotations

from launchlint.facts.outcomes import EntryResult
from launchlint.ir import nodes as ir
from launchlint.ir.program import Function
from launchlint.ir.source import Span
from launchlint.ir.walk import walk
from launchlint.linking.linker import Node, SymbolIndex
from launchlint.linking.loading import Loader
from launchlint.linking.symbols import plain_name
from launchlint.project.layout import Layout
from launchlint.run.callers import CallGraph


class Dependents:
    """Follows values up the call graph, as far as a function that only launches."""

    def __init__(
        self, layout: Layout, parsed: dict[str, SymbolIndex], graph: CallGraph, starts: list[Node]
    ) -> None:
        self._layout, self._parsed, self._graph = layout, parsed, graph
        self._loader = Loader(layout)
        self._kernels: set[str] = set()
        self._sites: set[Span] = set()
        self._exposed = set(starts)
        self._above = graph.above(starts)
        pending = list(starts)
        for node in pending:
            symbol = graph.symbol(node)
            if symbol.kind == "kernel":
                self._kernels.add(plain_name(symbol.name))
            elif graph.callers(node) and self._only_launches(node):
                self._sites |= graph.sites_below(node)
            else:
                pending += sorted(graph.callers(node) - self._exposed)
                self._exposed |= graph.callers(node)

    def part_of(self, entry: Node, result: EntryResult) -> EntryResult:
        if entry in self._exposed:
            return result
        if entry not in self._above:
            return EntryResult()
        launches = tuple(
            launch
            for launch in result.launches
            if launch.span in self._sites
            or not self._kernels.isdisjoint(map(plain_name, launch.kernel.split(" | ")))
        )
        sites = self._sites.union(launch.span for launch in launches)
        return EntryResult(
            tuple(found for found in result.findings if not sites.isdisjoint(found.sites)),
            launches,
            tuple(miss for miss in result.missed if miss[0] in sites),
        )

    def _only_launches(self, node: Node) -> bool:
        """Whether it launches, and neither it nor what it calls hands anything to its callers."""
        symbol, symbols = self._graph.symbol(node), self._parsed[node.unit]
        if not symbol.sites or symbol.changed or symbol.lost:
            return False
        unit = self._loader.bodies(node.unit, self._layout.recipe(node.unit))
        function = unit.functions.get(node.key) if unit else None
        if function is None or function.result.kind != "void":
            return False
        callees = (symbols.by_key.get(each.key) for each in symbol.references)
        return not _may_store(function) and not any(each and each.changed for each in callees)


def _may_store(function: Function) -> bool:
    """Whether a pointer that it is given goes anywhere but into a launch or a library call."""
    passed_on = {
        id(argument.address)
        for node in walk(function.body)
        if isinstance(node, ir.Launch)
        or (isinstance(node, ir.Call) and getattr(node.callee, "library", False))
        for argument in map(_uncast, node.arguments)
        if isinstance(argument, ir.Load) and not _points_to_holder(argument)
    }
    return any(
        isinstance(node, ir.Local)
        and node.variable in function.parameters
        and node.variable.type.kind in ("pointer", "record")
        and not node.variable.type.const
        and id(node) not in passed_on
        for node in walk(function.body)
    )


def _uncast(expression: ir.Expr) -> ir.Expr:
    return _uncast(expression.operand) if isinstance(expression, ir.Cast) else expression


def _points_to_holder(pointer: ir.Load) -> bool:
    """`cudaMalloc(out, ...)` and `sizes.resize(...)` do hand something back."""
    return pointer.type.element is not None and pointer.type.element.kind in ("pointer", "record")
