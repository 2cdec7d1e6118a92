"""Keeps a plugin's mistakes from other rules. It is no sandbox: a plugin is trusted Python."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from types import MappingProxyType
from typing import Any

from launchlint.facts import findings, scenario
from launchlint.facts.findings import SEVERITIES, Finding
from launchlint.facts.trace import Allocation, Trace
from launchlint.ir.codec import Codec, tuple_classes
from launchlint.ir.source import Span
from launchlint.solver.terms import FALSE, ONE, TRUE, ZERO, Term, Variable

_PLAIN_DATA = Codec([Span, *tuple_classes(findings, scenario)])


def well_formed(found: Finding) -> Finding:
    """Raises for a finding that could not be merged or stored, and would take the rest with it."""
    _PLAIN_DATA.encode(found)
    if found.severity not in SEVERITIES:
        raise ValueError(f"{found.severity!r} is no severity")
    spans = (found.span, *found.sites, *(place.span for place in found.related))
    if not isinstance(found.message, str) or not all(isinstance(span, Span) for span in spans):
        raise TypeError("a finding's message is a str, and each of its places a Span")
    return found


@contextmanager
def read_only(trace: Trace) -> Iterator[None]:
    """Refuses changes to the trace's allocations and terms.

    The engine changes them as it runs, and a check in their own classes would slow it. So each
    becomes an instance of a subclass that has the check, and then goes back: a few, such as the
    null pointer's allocation, are used again by the next entry point.
    """
    shared = _mutable_objects((trace, TRUE, FALSE, ZERO, ONE))
    parts: dict[Any, Any] = {term: term.parts for term in shared if isinstance(term, Term)}
    for term in parts:
        term.parts = MappingProxyType(term.parts)
    for each in shared:
        each.__class__ = _read_only_class(each.__class__)
    try:
        yield
    finally:
        for each in shared:
            object.__setattr__(each, "__class__", each.__class__.__base__)
        for term, original in parts.items():
            term.parts = original


def _mutable_objects(root: object) -> list[Any]:
    seen: dict[int, object] = {}
    waiting = [root]
    while waiting:
        each = waiting.pop()
        if isinstance(each, tuple | Term | Allocation) and id(each) not in seen:
            seen[id(each)] = each
            if isinstance(each, Variable):
                waiting += (each.axiom, each.replay, each.ordinary, *each.depends)
            elif not isinstance(each, Allocation):
                waiting += each.args if isinstance(each, Term) else each
    return [each for each in seen.values() if not isinstance(each, tuple)]


@cache
def _read_only_class(base: type) -> type:
    def refuse(self: object, name: str) -> None:
        raise AttributeError(f"`{name}` is read-only: all rules share the facts")

    def set_cache(self: object, name: str, value: object) -> None:
        if not name.startswith("_"):
            refuse(self, name)
        object.__setattr__(self, name, value)

    members = {"__slots__": (), "__setattr__": set_cache, "__delattr__": refuse}
    return type(base.__name__, (base,), members)
