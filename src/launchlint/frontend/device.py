"""Joins the parse with `__CUDA_ARCH__` to the one without.

Where both are free of errors, each lowers only the code that runs on its own side.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Any

from launchlint.frontend.clang import kinds
from launchlint.frontend.clang.libclang import Cursor
from launchlint.frontend.clang.parsing import SourceFile
from launchlint.frontend.index.context import Context
from launchlint.frontend.lower.functions import is_device_only
from launchlint.frontend.lowering import Lowering, is_for_device
from launchlint.ir import nodes as ir
from launchlint.ir.program import Function, Unit
from launchlint.ir.types import VOID
from launchlint.ir.walk import Node, walk

_DEVICE_MARKS = (kinds.DEVICE_ATTR, kinds.GLOBAL_ATTR)
_WORD = re.compile(r"[A-Za-z_]\w*")
_NUMBERS = (ir.Integer, ir.Floating)
_NAMING = frozenset({ir.FunctionRef, ir.Global, ir.Launch, ir.Call})


def host_code(context: Context) -> Lowering:
    """Leaves out the bodies that only a device runs, unless they add to what is reported."""
    holders = (context.top_level.enclosing(*anchor) for anchor in context.sites.written)
    parts = (part for holder in holders if holder for part in holder.children)
    if context.parse.errors or context.comments.all or any(p.kind in _DEVICE_MARKS for p in parts):
        return Lowering(context)
    return Lowering(
        context, lambda _, cursor: cursor.kind in kinds.FUNCTIONS and is_device_only(cursor)
    )


def without_device_side(host: Lowering) -> Unit | None:
    """The unit, if nothing can run any of it: it only includes some `static` helpers."""
    context, functions = host.context, host.functions
    parse, named_in = context.parse, context.symbols.first_named_in
    shared = [key for key, function in functions.items() if not function.internal]
    for key, variable in host.variables.items():
        shared += [key] * (not variable.internal and not isinstance(variable.value, _NUMBERS))
    if (
        parse.errors
        or parse.skipped(parse.main)
        or context.sites.carried
        or any(function.kernel for function in functions.values())
        or not all(map(named_in.get, shared))
        or any(_may_skip_a_kernel(context, file) for file in parse.project_files)
    ):
        return None
    unit = host.unit()
    if _has_lost_site(unit):
        return None
    return unit._replace(functions={k: f for k, f in functions.items() if k not in host.postponed})


def _may_skip_a_kernel(context: Context, file: SourceFile) -> bool:
    code = " ".join(file.code[start:end] for start, end in context.parse.skipped(file))
    return "__global__" in context.macros.reach(_WORD.findall(code))


def _has_lost_site(unit: Unit) -> bool:
    return any(site.lost and not site.inactive for site in unit.sites)


def device_code(context: Context, host: Lowering) -> Lowering:
    """Of the host's code it has only what leads to a template or a lambda for the device."""
    if context.parse.errors:
        return Lowering(context)
    named_in, leading = host.context.symbols.first_named_in, set[str]()
    for key in _needed_on_device(host):
        while key and key not in leading:
            leading.add(key)
            key = named_in.get(key, "")

    def postpones(key: str, cursor: Cursor) -> bool:
        if key in leading or (key not in host.functions and not _is_hosts(host, key)):
            return False
        return cursor.kind not in kinds.FUNCTIONS or not is_for_device(cursor)

    return Lowering(context, postpones)


def _is_hosts(host: Lowering, key: str) -> bool:
    """A variable in device memory has the length and the values that the device's parse gives."""
    return key in host.variables and not host.variables[key].storage


def _needed_on_device(host: Lowering) -> set[str]:
    """A stand-in for both sides is needed only if the device's code calls it."""
    return {key for key in host.on_device if host.functions[key].span or key in host.postponed}


class Sides:
    def __init__(self, host: Lowering, device: Lowering) -> None:
        self._host, self._device = host, device
        self._is_partial = bool(host.postponed or device.postponed)
        self._launches = False
        self._device_code = self._reached()
        self._unit = host.unit()

    def is_complete(self) -> bool:
        """Whether lowering all of both parses would have given no more."""
        host, device = self._host, self._device
        contested = host.context.symbols.contested | device.context.symbols.contested
        return not self._is_partial or not (
            self._launches
            or host.misses_captures
            or device.misses_captures
            or device.context.too_deep
            or _needed_on_device(host) - self._device_code.keys()
            or contested & self._device_code.keys() & host.functions.keys()
            or _has_lost_site(self._unit)
        )

    def joined(self) -> Unit:
        host, device = self._unit, self._device.unit()
        functions = dict(host.functions)
        for key, function in self._device_code.items():
            known = functions.get(key)
            functions[key] = function if known is None else self._with_both(known, function)
        sites = {site.span: site for site in host.sites}
        carried = {n.site for f in functions.values() if self._launches for n in _launches(f)}
        for site in device.sites:
            if site.span in carried and (site.span not in sites or sites[site.span].inactive):
                sites[site.span] = site
        on_device = {key: each for key, each in device.variables.items() if each.storage}
        return host._replace(
            functions=functions,
            variables={**device.variables, **host.variables, **on_device},
            records={**device.records, **host.records},
            sites=tuple(sorted(sites.values())),
            includes=tuple(dict.fromkeys(host.includes + device.includes)),
            missing=tuple(dict.fromkeys(host.missing + device.missing)),
        )

    def _with_both(self, known: Function, function: Function) -> Function:
        dormant, body = known.dormant and function.dormant, function.body
        if known.device_only and not known.kernel:  # the host never names it
            return function._replace(dormant=dormant)
        if [each.type for each in known.parameters] != [each.type for each in function.parameters]:
            reason = "its parameters depend on __CUDA_ARCH__"
            named = tuple(map(ir.Local, known.parameters))
            body = ir.Block((ir.Evaluate(ir.Lost(VOID, reason, known.span, named)),))
        elif known.parameters != function.parameters:  # defined twice, in the arms of an #if
            pairs = zip(function.parameters, known.parameters, strict=True)
            body = _renamed(body, {id(old): new for old, new in pairs})
        known = known._replace(max_threads=function.max_threads, dormant=dormant)
        if known.key in self._host.postponed:
            return known._replace(body=body)
        return known._replace(device_body=None if body == known.body else body)

    def _reached(self) -> dict[str, Function]:
        """Kernels, `__device__` functions and all that they reach."""
        device, found, seen = self._device, {}, set[str]()
        while pending := [key for key in dict.fromkeys(self._roots()) if key not in seen]:
            seen.update(pending)
            for key in pending:
                if key in device.postponed and not _is_hosts(self._host, key):
                    device.resume(key)
                if function := device.functions.get(key):
                    found[key] = function
                    parts: list[Node] = [function.body, *function.parameters]
                else:
                    variable = None if _is_hosts(self._host, key) else device.variables.get(key)
                    parts = (
                        [p for p in (variable.value, variable.destructor) if p] if variable else []
                    )
                named = [each for each in self._named_by(parts) if each not in seen]
                seen.update(named)
                pending += named
        return found

    def _roots(self) -> Iterator[str]:
        device = self._device
        yield from filter(device.on_device.__contains__, device.functions)
        for name, record in device.records.items() if self._host.postponed else ():
            if name not in self._host.records:
                yield from (overrider for _, overrider in record.overriders)

    def _named_by(self, parts: Iterable[Node]) -> Iterable[str]:
        keys: dict[str, None] = {}
        for part in parts:
            for node in walk(part):
                if node.__class__ not in _NAMING:
                    continue
                if isinstance(node, ir.FunctionRef | ir.Global):
                    keys[node.key] = None
                elif isinstance(node, ir.Launch | ir.Call) and node.site:
                    self._launches = True
        return keys


def _launches(function: Function) -> list[ir.Launch]:
    if not function.device_only:
        return []
    body = function.device_body or function.body
    return [node for node in walk(body) if isinstance(node, ir.Launch)]


def _renamed(node: Any, variables: dict[int, ir.Variable]) -> Any:
    if isinstance(node, ir.Variable):
        return variables.get(id(node), node)
    parts = [_renamed(part, variables) if isinstance(part, tuple) else part for part in node]
    return type(node)(*parts) if hasattr(node, "_fields") else tuple(parts)
