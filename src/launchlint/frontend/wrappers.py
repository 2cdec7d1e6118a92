"""Makes a launch site of each call of a wrapper: a function that launches a kernel it is given."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from launchlint.frontend.index.typetable import is_kernel_type
from launchlint.ir import nodes as ir
from launchlint.ir.printer import describe
from launchlint.ir.program import Function, Site, Unit
from launchlint.ir.source import Span
from launchlint.ir.types import Type
from launchlint.ir.walk import walk

MAX_DEPTH = 4  # of wrappers around wrappers
_WITHOUT_CALLS = (Type, Span, ir.Variable, ir.Local, ir.Integer, ir.String, ir.FunctionRef)


def with_wrapper_sites(unit: Unit) -> Unit:
    functions, sites = dict(unit.functions), {site.span: site for site in unit.sites}
    written = [
        key for key, function in functions.items() if function.span and not function.device_only
    ]
    candidates = written if sites else []
    for _ in range(MAX_DEPTH):
        wrappers: dict[str, tuple[int, Span]] = {}
        for key in candidates:
            if found := dict(_given_launches(functions[key])):
                functions[key] = functions[key]._replace(wraps=tuple(found))
                inner, position = next(iter(found.items()))
                wrappers[key] = position, (inner in sites and sites[inner].wrapper) or inner
        candidates = []
        for key in written if wrappers else ():
            calls = {id(call): call for call in _calls(functions[key], wrappers)}
            for call in calls.values():
                assert call.span is not None and isinstance(call.callee, ir.FunctionRef)
                position, inner = wrappers[call.callee.key]
                place = Span(call.span.path, call.span.line, call.span.column)
                sites.setdefault(place, Site(place, _name(call.arguments[position]), wrapper=inner))
                for span in sites.keys() & functions[call.callee.key].wraps:
                    sites[span] = sites[span]._replace(wrapped=True)
            if calls:
                functions[key] = functions[key]._replace(body=_marked(functions[key].body, calls))
                candidates.append(key)
    return unit._replace(functions=functions, sites=tuple(sites[span] for span in sorted(sites)))


def _given_launches(function: Function) -> Iterator[tuple[Span, int]]:
    """Each site whose kernel is a parameter, with that one's position."""
    parameters = function.parameters
    given = {ir.Local(p): at for at, p in enumerate(parameters) if _may_be_kernel(p.type)}
    for node in walk(function.body) if given else ():
        if isinstance(node, ir.Launch):
            site, operands = node.site, [node.kernel]
        elif isinstance(node, ir.Call) and node.site is not None:
            # An untyped pointer is the kernel only where it comes first.
            typed = zip(node.arguments[1:], node.types[1:], strict=False)
            site = node.site
            operands = [*node.arguments[:1], *(a for a, of in typed if is_kernel_type(of))]
        else:
            continue
        places = (_bare(operand) for operand in operands)
        yield from ((site, given[p]) for p in places if isinstance(p, ir.Local) and p in given)


def _may_be_kernel(type: Type) -> bool:
    return is_kernel_type(type) or (type.element is not None and type.element.kind == "void")


def _bare(value: ir.Expr) -> ir.Expr:
    """Without what passes a value on unchanged."""
    while True:
        match value:
            case ir.Load(inner) | ir.Cast(inner) | ir.Temporary(_, inner):
                value = inner
            case ir.Call(ir.FunctionRef(library=True), (inner,)):  # `std::forward`, `kernel()`
                value = inner
            case _:
                return value


def _name(kernel: ir.Expr) -> str:
    bare = _bare(kernel)
    return bare.name if isinstance(bare, ir.FunctionRef) else describe(kernel).removeprefix("&")


def _calls(function: Function, wrappers: Mapping[str, object]) -> Iterator[ir.Call]:
    for node in walk(function.body):
        match node:
            case ir.Call(ir.FunctionRef(key), site=None, virtual=False) if (
                key in wrappers and node.span
            ):
                yield node


def _marked(node: Any, calls: Mapping[int, ir.Call]) -> Any:
    if isinstance(node, _WITHOUT_CALLS):
        return node
    parts = [_marked(part, calls) if isinstance(part, tuple) else part for part in node]
    made: Any = tuple.__new__(node.__class__, parts)
    return made._replace(site=Span(*node.span[:3])) if id(node) in calls else made
