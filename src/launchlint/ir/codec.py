"""Trees of named tuples as JSON. Decoding builds only the listed classes and runs no code.

The encoding is flat, so a tree's depth does not matter, and equal trees have equal bytes. It is

leaves  each distinct value that has no identity: a scalar, or a list of a class number and the
        fields. `[n]` there is an earlier leaf, and so is the number that stands for a span's path.
items   the tree, level by level: a leaf's number, or a negative code for a node, whose fields are
        the first items that no earlier node has taken.
"""

from __future__ import annotations

import json
from collections.abc import Iterable
from types import ModuleType
from typing import Any

from launchlint.ir import nodes, program, source, types
from launchlint.ir.source import Span

# Equal values of these classes decode to one object. Other nodes keep an identity of their own.
_LEAVES = frozenset({types.Type, Span, nodes.Variable, nodes.FunctionRef, nodes.Global})
_SCALARS = frozenset({int, str, bool, float, type(None)})
_to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class DecodeError(ValueError):
    """The bytes are not something that this codec wrote."""


def tuple_classes(*modules: ModuleType) -> list[type]:
    """The named tuple classes that these modules define, in the order of their definitions."""
    return [
        value
        for module in modules
        for value in vars(module).values()
        if isinstance(value, type)
        and issubclass(value, tuple)
        and value.__module__ == module.__name__
    ]


IR_CLASSES = tuple_classes(source, types, nodes, program)


class Codec:
    """Encodes None, numbers, strings, tuples and instances of the given named tuple classes."""

    def __init__(self, classes: Iterable[type]) -> None:
        self._classes: list[Any] = list(classes)
        self._numbers = {cls: number for number, cls in enumerate(self._classes)}
        self._codes = {cls: str(~n) for cls, n in self._numbers.items() if cls not in _LEAVES}
        self._sizes = [len(cls._fields) for cls in self._classes]

    def encode(self, tree: object) -> bytes:
        leaves = _Leaves(self._numbers)
        words: dict[int, str] = {}  # of the leaves met so far, by identity
        code_of, met, tuples_from = self._codes.get, words.get, len(self._classes)
        items: list[Any] = [tree]
        written = []
        for item in items:
            if word := met(id(item)):
                written.append(word)
            elif word := code_of(item.__class__):
                written.append(word)
                items += item
            elif item.__class__ is tuple:  # its code holds its length
                written.append(str(~(tuples_from + len(item))))
                items += item
            else:
                word = words[id(item)] = str(leaves.number(item))
                written.append(word)
        return f"[{_to_json(leaves.rows)},[{','.join(written)}]]".encode()

    def decode(self, data: bytes) -> Any:
        classes, sizes, build = self._classes, self._sizes, tuple.__new__
        try:
            rows, items = json.loads(data)
            leaves, tuples_from = self._decode_leaves(rows), len(classes)
            items.reverse()  # so that each node comes after its fields
            taken = 0
            for position, code in enumerate(items):
                if code >= 0:
                    items[position] = leaves[code]
                    continue
                is_named = ~code < tuples_from
                start, taken = taken, taken + (sizes[~code] if is_named else ~code - tuples_from)
                if taken > position:
                    raise ValueError("a node lacks fields")
                fields = items[start:taken]
                fields.reverse()
                items[position] = build(classes[~code] if is_named else tuple, fields)
            if taken != len(items) - 1:
                raise ValueError("the items are not one tree")
            return items[-1]
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
            raise DecodeError(str(error)) from error

    def _decode_leaves(self, rows: list[Any]) -> list[Any]:
        leaves: list[Any] = []
        for row in rows:
            if row.__class__ is list:
                cls = self._classes[row.pop(0)]
                if cls is Span:
                    row[0] = leaves[row[0]]
                else:
                    row = [leaves[each[0]] if each.__class__ is list else each for each in row]
                row = tuple.__new__(cls, row)
            leaves.append(row)
        return leaves


class _Leaves:
    """Numbers the leaves of one tree."""

    def __init__(self, class_numbers: dict[type, int]) -> None:
        self._class_numbers = class_numbers
        self._by_value: dict[Any, int] = {}
        self.rows: list[Any] = []

    def number(self, value: Any) -> int:
        cls, known = value.__class__, self._by_value
        is_named = cls in _LEAVES and cls in self._class_numbers
        if not is_named and cls not in _SCALARS:
            raise TypeError(f"cannot encode a {cls.__name__}")
        # True, 1 and 1.0 are equal, as are 0.0 and -0.0.
        key = (repr(value),) if cls is bool or cls is float else value
        number = known.get(key)
        if number is None:
            if cls is Span:
                value = [self._class_numbers[cls], *value]
                value[1] = known.get(value[1]) or self.number(value[1])
            elif is_named:
                fields = [
                    each if each.__class__ in _SCALARS else [self.number(each)] for each in value
                ]
                value = [self._class_numbers[cls], *fields]
            number = known[key] = len(self.rows)
            self.rows.append(value)
        return number


IR_CODEC = Codec(IR_CLASSES)
