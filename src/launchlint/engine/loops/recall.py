"""What an inner loop turned out to change, kept for the next pass of the loops around it.

Without it, the passes of nested loops multiply. What is recalled is still checked by a trip.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from launchlint.engine.loops.carried import Carried, Form
from launchlint.engine.machine import Machine
from launchlint.engine.memory import memory
from launchlint.engine.memory.contents import value_at
from launchlint.engine.values import Int, Pointer, Region, Value, depends_on, targets
from launchlint.ir import nodes as ir
from launchlint.ir.types import Type
from launchlint.solver.terms import Term

Ranges = list[tuple[int, int]]


class _Scalar(NamedTuple):
    region: Region
    offset: int
    type: Type
    form: Form
    step: Term
    later: Value
    options: tuple[Pointer, ...]
    drifts: bool


class _Found(NamedTuple):
    scalars: list[_Scalar]
    blurred: dict[Region, Ranges]


class _Findings(dict[object, _Found]):
    pass


class Recall:
    """For one loop at one place, within one execution of the outermost loop."""

    def __init__(self, m: Machine, loop: ir.Loop):
        self._m, self._since = m, m.loops.outermost
        self._key = (id(loop), m.frame.calls, m.frame.place, self._since)
        self._found = m.caches.of(_Findings).get(self._key)
        self.is_empty = self._found is None

    def keep(self, carried: list[Carried], blurred: dict[Region, Ranges]) -> None:
        if not self._since:
            return
        scalars = [
            _Scalar(c.region, c.offset, c.type, c.form, c.step, c.later, tuple(c.options), c.drifts)
            for c in carried
            if c.span is None and self._lasts(c)
        ]
        self._m.caches.of(_Findings)[self._key] = _Found(scalars, dict(blurred))

    def _lasts(self, scalar: Carried) -> bool:
        """Whether its form names nothing that belongs to one pass."""
        values: dict[str, Sequence[Value]] = {
            "linear": [Int(scalar.step)],
            "settled": [scalar.later],
            "alternating": [scalar.later],
            "among": scalar.options,
        }
        named = values.get(scalar.form, ())
        made = [p.region.id for v in named if not isinstance(v, Int) for _, p in targets(v)]
        made += (variable.id for value in named for variable in depends_on(value))
        return all(time <= self._since for time in made)

    def scalars(self) -> Iterator[Carried]:
        for old in self._found.scalars if self._found else ():
            if (region := self._now(old.region)) is None:
                continue
            first = value_at(memory.contents_of(self._m, region), old.offset, old.type)[0]
            fits = {"linear": isinstance(first, Int | Pointer), "among": _are_among(first, old)}
            if fits.get(old.form, True):
                scalar = Carried(region, old.offset, old.type, first)
                scalar.form, scalar.step, scalar.later = old.form, old.step, old.later
                scalar.options, scalar.drifts = list(old.options), old.drifts
                yield scalar

    def blurred(self) -> dict[Region, Ranges]:
        found = self._found.blurred.items() if self._found else ()
        return {now: list(ranges) for region, ranges in found if (now := self._now(region))}

    def _now(self, region: Region) -> Region | None:
        """Each pass declares its variables and allocates its buffers anew."""
        store = self._m.state.store
        if region in store or region.initial is not None:
            return region
        place = region.span, region.name, region.origin
        same = [each for each in store if (each.span, each.name, each.origin) == place]
        return same[0] if region.span is not None and len(same) == 1 else None


def _are_among(first: Value, old: _Scalar) -> bool:
    known = {option.region for option in old.options}
    return old.form == "among" and all(p.region in known for _, p in targets(first))
