"""Joins a call from Python to the C++ function that an extension exports under that name.

The call's key has the name, the extension's sources if they are known, and the form of each
argument. An adapter converts the arguments to what the C++ function takes.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from launchlint.ir import nodes as ir
from launchlint.ir import python
from launchlint.ir.program import Function, Unit
from launchlint.ir.source import Text
from launchlint.ir.types import LONG, POINTER, VOID, Type
from launchlint.ir.walk import walk

MAKE_TENSOR = ir.FunctionRef("__ll_python_tensor", "__ll_python_tensor", library=True)
TENSOR_SOURCE = Text(f"#include <launchlint_torch/python.h>\nauto used = &{MAKE_TENSOR.name};\n")
_BINDERS = ("__ll_module_", "__ll_library_")
_OTHER_BACKEND = re.compile(r"__ll_library_\w+_(?:CPU|Meta|MPS|XPU|XLA|Auto\w+)_\d+$")
_PARTS = {"number": 1, "tensor": python.TENSOR_PARTS, "either": 1 + python.TENSOR_PARTS, "other": 0}


class Request(NamedTuple):
    name: str
    sources: tuple[str, ...]
    forms: tuple[tuple[str, str], ...]  # of each argument, with its keyword


class Export(NamedTuple):
    function: ir.FunctionRef
    keywords: tuple[str, ...]


def request_of(key: str) -> Request:
    _, name, sources, forms = key.split("\n")
    pairs = (each.partition("=") for each in forms.split(",") if each)
    return Request(
        name, tuple(filter(None, sources.split("\0"))), tuple((k, f) for k, _, f in pairs)
    )


def exports(unit: Unit, keys: list[str], name: str) -> Iterator[Export]:
    """`keys` are those of the unit's functions that may bind names."""
    for key in keys:
        for call in (n for n in walk(unit.functions[key].body) if isinstance(n, ir.Call)):
            parts = [part for argument in call.arguments[1:] for part in walk(argument)]
            texts = [part.text.value for part in parts if isinstance(part, ir.String)]
            bound = [p for p in parts if isinstance(p, ir.FunctionRef) and not p.library]
            if texts and len(bound) == 1 and re.match(rf"(\w+::)?{name}(\(|$)", texts[0]):
                yield Export(bound[0], tuple(filter(str.isidentifier, texts[1:])))


def is_binder(name: str) -> bool:
    name = name.rpartition("::")[2]
    return name.startswith(_BINDERS) and not _OTHER_BACKEND.match(name)


def adapter(
    key: str, request: Request, export: Export, target: Function, unit: str
) -> Function | None:
    parameters: list[ir.Variable] = []
    given: dict[int, tuple[str, list[ir.Expr]]] = {}
    keywords = export.keywords[-len(target.parameters) :]
    for position, (keyword, form) in enumerate(request.forms):
        if keyword and (keyword not in keywords or len(keywords) != len(target.parameters)):
            return None
        first = len(parameters)
        address = {"tensor": first + 1, "either": first + 2}.get(form)
        parameters += (
            ir.Variable(slot, "", POINTER if slot == address else python.INTEGER)
            for slot in range(first, first + _PARTS[form])
        )
        parts: list[ir.Expr] = [ir.Load(ir.Local(each), each.type) for each in parameters[first:]]
        given[keywords.index(keyword) if keyword else position] = form, parts
    if len(request.forms) > len(target.parameters):
        return None
    arguments = tuple(
        _argument(each.type, *given.get(at, ("other", [])), slot=len(parameters) + at)
        for at, each in enumerate(target.parameters)
    )
    types = tuple(each.type for each in target.parameters)
    call = ir.Call(export.function, arguments, types, target.result)
    body = ir.Block((ir.Evaluate(call),))
    return Function(key, request.name, request.name, unit, tuple(parameters), VOID, body, None)


def _argument(type: Type, form: str, parts: list[ir.Expr], slot: int) -> ir.Expr:
    if type.reference and type.element is not None:
        value = _argument(type.element, form, parts, slot)
        return ir.Temporary(ir.Variable(slot, "", type.element), value)
    if type.name == "at::Tensor" and form in ("tensor", "either"):
        parts = parts[-python.TENSOR_PARTS :]
        types = tuple(POINTER if at == 1 else LONG for at in range(len(parts)))
        return ir.Call(MAKE_TENSOR, tuple(parts), types, type)
    if type.kind in ("int", "bool") and form in ("number", "either"):
        return ir.Cast(parts[0], type)
    return ir.Opaque(type)
