"""The alignment that a variable's attributes ask for. libclang gives it only as text."""

from __future__ import annotations

import re
from math import prod

from launchlint.frontend.clang import kinds
from launchlint.frontend.clang.libclang import Cursor, api, text
from launchlint.frontend.index.typetable import TypeTable, innermost

_ATTRIBUTE = re.compile(r"\b(?:aligned|alignas|_Alignas)\(((?:[^()]|\([^()]*\))*)\)")
_NUMBER = re.compile(r"\(?([1-9]\d*)[uUlL]*\)?")
_MEASURE = re.compile(r"(?:(sizeof|alignof|_Alignof|__alignof(?:__)?) ?\()?([\w: ]+)\)?")


def stated_alignment(types: TypeTable, variable: Cursor) -> int:
    """0 if there is none, or none that could be read."""
    if not any(attribute.kind == kinds.ALIGNED_ATTR for attribute in variable.attributes):
        return 0
    printed = text(api.getCursorPrettyPrinted(variable, None))
    values = (
        prod(_factor(types, variable, part.strip()) for part in argument.split("*"))
        for argument in _ATTRIBUTE.findall(printed)
    )
    return max(values, default=0)


def _factor(types: TypeTable, variable: Cursor, written: str) -> int:
    if number := _NUMBER.fullmatch(written):
        return int(number[1])
    measure = _MEASURE.fullmatch(written)
    if measure is None:
        return 0
    element = innermost(types.of(variable.type))
    if measure[2] == element.name and measure[1] == "sizeof":
        return element.size
    record = types.records.get(measure[2]) or _vector_named(measure[2])
    if isinstance(record, int):
        return record
    return max((api.Type_getSizeOf if measure[1] == "sizeof" else api.Type_getAlignOf)(record), 0)


def _vector_named(name: str) -> int:
    """Both APIs align a vector of two or four components to its size."""
    sizes = {"char": 1, "short": 2, "int": 4, "float": 4, "double": 8}
    vector = re.fullmatch(r"u?([a-z]+)([24])", name)
    return min(sizes.get(vector[1], 0) * int(vector[2]), 16) if vector else 0
