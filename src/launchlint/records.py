"""`typing.NamedTuple`, quicker to define.

The standard one compiles a constructor for each class and every annotation for each field. With
hundreds of records, that is a tenth of a small run. Here records of one length share their code.
"""

from __future__ import annotations

from collections import namedtuple
from collections.abc import Iterable
from functools import cache
from types import FunctionType
from typing import TYPE_CHECKING, Any, Self

__all__ = ["NamedTuple"]


class _Record(tuple[Any, ...]):
    __slots__ = ()
    _fields = ()

    @classmethod
    def _make(cls, values: Iterable[Any]) -> Self:
        made = tuple.__new__(cls, values)
        if len(made) != len(cls._fields):
            raise TypeError(f"Expected {len(cls._fields)} arguments, got {len(made)}")
        return made

    def _replace(self, /, **changes: Any) -> Self:
        made = tuple.__new__(self.__class__, map(changes.pop, self._fields, self))
        if changes:
            raise ValueError(f"Got unexpected field names: {list(changes)!r}")
        return made

    __replace__ = _replace

    def _asdict(self) -> dict[str, Any]:
        return dict(zip(self._fields, self, strict=True))

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in self._asdict().items())
        return f"{self.__class__.__name__}({fields})"

    def __getnewargs__(self) -> tuple[Any, ...]:
        return tuple(self)


@cache
def _template(length: int) -> Any:
    return namedtuple("Template", [f"field{position}" for position in range(length)])


def _define(name: str, body: dict[str, Any]) -> type:
    record: Any = type(name, (_Record,), {**body, "__slots__": ()})
    fields = record._fields = tuple(record.__annotations__)
    record.__match_args__ = fields  # type: ignore[misc]
    defaults = record._field_defaults = {field: body[field] for field in fields if field in body}
    if tuple(defaults) != fields[len(fields) - len(defaults) :]:
        raise TypeError(f"in {name}, a field without a default follows one that has it")
    template = _template(len(fields))
    for field, position in zip(fields, template._fields, strict=True):
        setattr(record, field, getattr(template, position))
    shared = template.__new__
    code = shared.__code__.replace(co_varnames=("_cls", *fields))
    constructor = FunctionType(code, shared.__globals__, "__new__", tuple(defaults.values()))
    constructor.__qualname__ = f"{name}.__new__"
    constructor.__annotations__ = record.__annotations__
    record.__new__ = staticmethod(constructor)
    return record  # type: ignore[no-any-return]


class _Definer(type):
    def __new__(cls, name: str, bases: tuple[type, ...], body: dict[str, Any]) -> Any:
        return _define(name, body) if bases else super().__new__(cls, name, bases, body)


if TYPE_CHECKING:
    from typing import NamedTuple
else:
    NamedTuple = _Definer("NamedTuple", (), {})
