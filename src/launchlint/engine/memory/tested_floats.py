"""What comparisons with integers have shown of an unknown float, as in `if (x > -1 && x < width)`.

A comparison stays an unknown flag. The variable only notes what follows from either outcome, and a
conversion to an integer uses the notes whose flags the path has decided.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from launchlint.engine.values import Real, Value
from launchlint.facts.trace import Tested
from launchlint.ir.types import Type
from launchlint.solver.intervals import Bounds
from launchlint.solver.operators import maximum, minimum
from launchlint.solver.terms import ONE, TRUE, Term, const

MAX_TESTS = 12
SINGLE_MANTISSA = 2**24  # integers up to this are exact as `float`


def compared(value: Real, size: int, op: str, other: Real, flag: Term, bounds: Bounds) -> Real:
    """The value of `size` bytes, once `flag` stands for `value op other`."""
    bound, side, strict = _whole(other), 1 if "<" in op else -1, "=" not in op
    if bound is None:
        return value
    exact = all(max(map(abs, bounds.range(each))) <= SINGLE_MANTISSA for each in other.singles)
    # No `float` lies between an integer and the one that it is rounded to.
    nearest = size == 4 and other.singles == (bound,)
    outcomes = (
        Tested(flag, side, bound * side, strict, True, size == 4),
        Tested(~flag, -side, bound * -side, not strict, False, size == 4),
    )
    new = (test for test in outcomes if exact or (nearest and test.strict))
    return replace(value, tests=(*value.tests, *new)[-MAX_TESTS:])


def _whole(value: Real) -> Term | None:
    if value.number is not None:
        return const(int(value.number)) if value.number.is_integer() else None
    return value.ratio[0] if value.ratio is not None and value.ratio[1] is ONE else None


def held_in(type: Type, value: Real) -> Real:
    """Rounding to a narrower type may reach a bound, or pass it."""
    single = type.size == 4
    kept = (test for test in value.tests if type.size > 4 or (single and test.single))
    return replace(value, tests=tuple(test._replace(single=single) for test in kept))


def rounded(tests: tuple[Tested, ...], direction: str) -> tuple[Tested, ...]:
    def inward(test: Tested) -> Term:
        if not test.strict:
            return test.most
        if direction == "trunc":
            return maximum(test.most - 1, 0)
        return test.most - 1 if direction == ("floor" if test.side > 0 else "ceil") else test.most

    return tuple(test._replace(most=inward(test), strict=False) for test in tests)


def selected(condition: Term, then: Value, otherwise: Value) -> tuple[Tested, ...]:
    """Those of `condition ? then : otherwise`."""
    if not (isinstance(then, Real) and isinstance(otherwise, Real)):
        return ()
    if not (then.tests or otherwise.tests):
        return ()
    common = [test for test in then.tests if test in otherwise.tests]
    mine, theirs = _under(condition, then), _under(~condition, otherwise)
    both = (
        Tested(
            TRUE,
            a.side,
            maximum(a.most, b.most),
            a.strict and b.strict,
            a.is_number and b.is_number,
            a.single and b.single,
        )
        for a in mine
        for b in theirs
        if a.side == b.side
    )
    own = (
        test._replace(when=test.when & when)
        for when, value in ((condition, then), (~condition, otherwise))
        for test in value.tests
        if test not in common
    )
    return tuple(dict.fromkeys((*own, *common, *both)))[-MAX_TESTS:]


def _under(condition: Term, value: Real) -> list[Tested]:
    bound = None if value.number is None else _whole(value)
    if bound is not None:
        single = abs(bound.value) <= SINGLE_MANTISSA
        return [Tested(TRUE, side, bound * side, False, True, single) for side in (1, -1)]
    return [test for test in value.tests if test.when in (TRUE, condition)]


def clamped(term: Term, value: Real, type: Type, bounds: Bounds, saturates: bool) -> Term:
    """`term` is the value as an integer of that type."""
    known = [test for test in rounded(value.tests, "trunc") if bounds.decide(test.when)]
    if not (saturates or {test.side for test in known} == {1, -1}):
        return term
    for side, most in _ends(known, type, saturates):
        term = minimum(term, most) if side > 0 else maximum(term, -most)
    return term


def _ends(known: list[Tested], type: Type, saturates: bool) -> Iterator[tuple[int, Term]]:
    """A NaN fails every comparison. CUDA turns it into 0, but only between types of 4 bytes."""
    is_number = any(test.is_number for test in known)
    for test in known:
        if is_number and type.signed:
            yield test.side, test.most
        elif is_number or (saturates and test.single and type.size == 4):
            yield test.side, maximum(test.most, 0)
