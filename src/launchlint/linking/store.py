"""Lowered units, from the cache or the front end. Each function is decoded when first used."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Generic, TypeVar

from launchlint.cache import digest, digest_bytes
from launchlint.frontend.clang.request import ParseFailure
from launchlint.ir.codec import IR_CLASSES, IR_CODEC, Codec, DecodeError
from launchlint.ir.collector import collector_paused
from launchlint.ir.program import Unit
from launchlint.linking.symbols import Reference, Symbol, UnitSummary, summarise
from launchlint.project.layout import Layout, Recipe, modelled_functions

SUMMARY_CODEC = Codec([*IR_CLASSES, Reference, Symbol, UnitSummary])
T = TypeVar("T")


class _Definitions(Mapping[str, T], Generic[T]):
    def __init__(self, encoded: dict[str, bytes], finish: Callable[[Any], T]) -> None:
        self._encoded = encoded
        self._finish = finish
        self._decoded: dict[str, T] = {}

    def __getitem__(self, key: str) -> T:
        if key not in self._decoded:
            self._decoded[key] = self._finish(IR_CODEC.decode(self._encoded[key]))
        return self._decoded[key]

    def __contains__(self, key: object) -> bool:
        return key in self._encoded

    def __iter__(self) -> Iterator[str]:
        return iter(self._encoded)

    def __len__(self) -> int:
        return len(self._encoded)


def _pack(unit: Unit) -> tuple[bytes, dict[str, str]]:
    """A line of keys, then a line for each definition; and the digest of each definition."""
    lines, digests = [], {}
    tables: list[Mapping[str, Any]] = [unit.functions, unit.variables]
    for key, definition in (item for table in tables for item in table.items()):
        lines.append(IR_CODEC.encode(definition._replace(unit="")))
        digests[key] = digest_bytes(lines[-1])[:16]
    lines += map(IR_CODEC.encode, unit.records.values())
    keys = json.dumps([list(unit.functions), list(unit.variables), list(unit.records)])
    return b"\n".join([keys.encode(), *lines]), digests


def _unpack(data: bytes, name: str, recipe: Recipe, summary: UnitSummary) -> Unit:
    heading, *rest = data.split(b"\n")
    tables = json.loads(heading)
    if sum(map(len, tables)) != len(rest):
        raise DecodeError("the keys do not match the definitions")
    lines = iter(rest)
    functions, variables, records = ({key: next(lines) for key in keys} for keys in tables)
    return Unit(
        name,
        recipe.request.language,
        _Definitions(functions, lambda function: function._replace(unit=name)),
        _Definitions(variables, lambda variable: variable._replace(unit=name)),
        _Definitions(records, lambda record: record),
        summary.sites,
        summary.errors,
        summary.includes,
        summary.missing,
    )


def cached_summary(layout: Layout, recipe: Recipe) -> UnitSummary | None:
    try:
        summary = SUMMARY_CODEC.decode(layout.cache.read(recipe.key) or b"")
    except DecodeError:
        return None
    if not isinstance(summary, UnitSummary) or len(summary) != len(UnitSummary._fields):
        return None
    unchanged = all(layout.inventory[path].digest == known for path, known in summary.watched)
    return summary if unchanged else None


def cached_unit(layout: Layout, recipe: Recipe, name: str, summary: UnitSummary) -> Unit | None:
    try:
        data = layout.cache.read(_bodies_key(recipe, summary)) or b""
        return _unpack(data, name, recipe, summary)
    except (ValueError, TypeError):
        return None


@collector_paused()
def lower_unit(layout: Layout, recipe: Recipe, name: str) -> tuple[UnitSummary, Unit, bool]:
    """Lower and store a unit. The flag is false if its files changed during the run.

    The unit is read back from its encoding, so that the engine sees the same objects whether or
    not the cache had them.
    """
    if recipe.request.language == "python":
        from launchlint.frontend.python.entries import lower
    else:
        from launchlint.frontend.unit import lower

    for path in recipe.closure.files:
        if error := layout.inventory[path].error:  # reading a FIFO or a device would never end
            raise ParseFailure(f"it includes {path}, which {error}")
    unit = lower(recipe.request, layout.files)
    data, digests = _pack(unit)
    summary = summarise(unit, digests, modelled_functions(layout.options))
    summary = summary._replace(watched=_watched(layout, recipe, unit))
    read = [*recipe.closure.files, *(path for path, _ in summary.watched)]
    read += [] if recipe.request.text else [recipe.request.path]
    steady = all(map(layout.inventory.is_unchanged, read))
    if steady:
        layout.cache.write(_bodies_key(recipe, summary), data)
        layout.cache.write(recipe.key, SUMMARY_CODEC.encode(summary))
    return summary, _unpack(data, name, recipe, summary), steady


def _bodies_key(recipe: Recipe, summary: UnitSummary) -> str:
    return digest("bodies", recipe.key, summary.watched)


def _watched(layout: Layout, recipe: Recipe, unit: Unit) -> tuple[tuple[str, str], ...]:
    """Files that were included through macros, and the places where missing ones may appear."""
    request, closure = recipe.request, recipe.closure
    expected = {request.path, *closure.files}
    paths = set(map(os.path.normpath, unit.includes)) - expected - dict(closure.replaced).keys()
    followed = {include.name for path in expected for include in layout.inventory[path].includes}
    folders = {*closure.folders, *map(os.path.dirname, expected | paths)}
    for name in set(unit.missing) - followed:
        paths.update(os.path.normpath(os.path.join(folder, name)) for folder in folders)
    return tuple((path, layout.inventory[path].digest) for path in sorted(paths))
