"""Memory whose address was lost track of: a store through an unknown pointer may reach it."""

from __future__ import annotations

from collections.abc import Iterable

from launchlint.engine.machine import Machine
from launchlint.engine.values import Choice, Pointer, Region, Struct, Value, targets

UNKNOWN_ORIGINS = ("opaque", "summary")


class _Strays(dict[Region, None]):
    """On any path."""


def note(m: Machine, values: Iterable[Value]) -> None:
    """These values went where they cannot be told from others when they are read back."""
    for value in values if m.thread is None else ():
        if isinstance(value, Struct):
            note(m, value.contents.scalars())
        elif isinstance(value, Pointer | Choice):
            for _, pointer in targets(value):
                if pointer.region.origin in ("variable", "heap"):
                    m.caches.of(_Strays)[pointer.region] = None


def behind(m: Machine, region: Region) -> list[Region]:
    """What else may change when the host stores into a region."""
    if m.thread is not None or region.origin not in UNKNOWN_ORIGINS:
        return []
    held = ((stray, m.state.store.get(stray)) for stray in m.caches.of(_Strays))
    return [
        stray
        for stray, contents in held
        if contents is not None and (contents.zero_bytes() or any(True for _ in contents.scalars()))
    ]
