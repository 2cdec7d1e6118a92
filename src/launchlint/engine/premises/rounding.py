"""Integers that were computed in `float`. They are taken as exact, which holds up to 2^24."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from launchlint.engine.machine import Machine
from launchlint.engine.memory.tested_floats import SINGLE_MANTISSA
from launchlint.engine.values import Int, Marks, Real, Region, Rounding, Value, marks_of
from launchlint.facts.findings import Reason
from launchlint.facts.trace import Access, Caveat, Launch
from launchlint.solver.terms import any_of, serial, variables_of

_REMEDY = "compute it in integers or `double`, or bound the input"


def marked(m: Machine, real: Real, result: Int) -> Int:
    singles = (term for each in (real, *real.span) if each for term in each.singles)
    large = (term for term in singles if m.bounds.range(term)[1] > SINGLE_MANTISSA)
    inexact = [term > SINGLE_MANTISSA for term in large]
    if not inexact:
        return result
    mark = Rounding(serial(advance=True), result.term, any_of(inexact), m.thread is not None)
    return Int(result.term, frozenset((mark,)))


def kept(marks: Marks) -> Marks:
    """A mask or a shift makes a wrap deliberate, but does not undo a rounding."""
    return frozenset(_among(marks)) if marks else marks


def indexed(m: Machine, marks: Marks) -> None:
    for mark in _among(marks):
        if mark.in_kernel:
            m.caveat(_reason("an index"), mark.inexact)


def caveats(launch: Launch, shape: Marks, arguments: Iterable[Value]) -> Iterator[Caveat]:
    """A buffer and the value that bounds its indices agree if both were rounded alike."""
    given = _among(frozenset().union(*map(marks_of, arguments)))
    told, shaped = {mark.result for mark in given}, {mark.result for mark in _among(shape)}
    sized = set()
    for access in launch.accesses:
        buffer = access.buffer
        for mark in _among(buffer.size_marks) if isinstance(buffer, Region) else ():
            sized.add(mark.result)
            reason = _reason(f"the size of `{buffer.name}`")
            if mark.result in told:
                continue
            if mark.result in shaped and access.extent is not None and _by_grid(access):
                guard = (c for c in access.guard if c.variables.isdisjoint(mark.result.variables))
                outside = access.offset + access.size > access.extent
                yield Caveat(reason, (*guard, mark.inexact, outside))
            else:
                yield Caveat(reason, (*access.guard, mark.inexact))
    offsets = (access.offset for access in launch.accesses)
    bounds = variables_of((*offsets, *(limit.limit for limit in launch.limits)))
    for mark in given:
        if mark.result not in sized | shaped and not bounds.isdisjoint(mark.result.variables):
            yield Caveat(_reason("an index or its bound"), (mark.inexact,))


def _by_grid(access: Access) -> bool:
    return all(variable.kind in ("thread", "block") for variable in access.offset.variables)


def _among(marks: Marks) -> list[Rounding]:
    return sorted((mark for mark in marks if isinstance(mark, Rounding)), key=lambda m: m.order)


def _reason(what: str) -> Reason:
    message = f"{what} passes through a `float`, which rounds values above 2^24"
    return Reason("unchecked-input", message, _REMEDY)
