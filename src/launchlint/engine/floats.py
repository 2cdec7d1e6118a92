"""Floating-point values, as far as sizes depend on them.

Constants are computed. A value converted from an integer is an exact ratio through sums, products
and one division, which is what `ceil(n / 96.0)` needs. Of any other value, only a
range may be known: from a clamp, or because it is a rounded quotient times an integer.
"""

from __future__ import annotations

import math
import operator
import struct
from collections.abc import Callable
from dataclasses import replace

from launchlint.engine.memory import tested_floats
from launchlint.engine.values import (
    LOADED_REAL,
    UNKNOWN_REAL,
    Int,
    Real,
    Value,
    depends_on,
    integer,
    is_data,
    new_opaque,
    number,
    sources_of,
    unknown_condition,
)
from launchlint.ir.types import DOUBLE, Type
from launchlint.solver.intervals import Bounds
from launchlint.solver.operators import ceil_div, div, exact_quotient, ite, maximum, minimum
from launchlint.solver.terms import FALSE, INPUT_KINDS, ONE, TRUE, Term, const

MAX_DENOMINATOR = 2**16
_NO_SPAN = (None, None)
_COARSE_STEP = 2**10  # a constant bound is widened to a multiple of its inverse
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_ROUNDINGS: dict[str, Callable[[float], float]] = {
    "ceil": math.ceil,
    "floor": math.floor,
    "trunc": math.trunc,
    "round": lambda x: math.copysign(math.floor(abs(x) + 0.5), x),
    "even": round,
}
_ORDER = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_ORDER |= {"==": operator.eq, "!=": operator.ne}


def constant(value: float, type: Type) -> Real:
    if not math.isfinite(value) or type.size < 4:
        return UNKNOWN_REAL
    if type.size > 4:
        return Real(value)
    try:
        return Real(struct.unpack("f", struct.pack("f", value))[0])
    except OverflowError:
        return UNKNOWN_REAL


def unknown(*operands: Value) -> Real:
    depends = UNKNOWN_REAL.depends.union(*map(depends_on, operands))
    data = any(map(is_data, operands))
    sources = sources_of(*operands)
    if not depends and not sources:
        return LOADED_REAL if data else UNKNOWN_REAL
    return Real(None, None, depends, data, sources=sources)


def to_real(value: Value, type: Type) -> Real:
    if isinstance(value, Real):
        return _held_in(type, value) if value.number is None else constant(value.number, type)
    if not isinstance(value, Int) or type.size < 4:
        return unknown(value)
    term = number(value)
    if term.mentions("data"):
        narrow = max(-term.low, term.high) <= tested_floats.SINGLE_MANTISSA
        ends = (Real(float(term.low)), Real(float(term.high))) if narrow else (None, None)
        return replace(unknown(value), span=ends)
    if not term.parts:
        return constant(float(term.value), type)
    return _held_in(type, Real(None, (term, ONE)))


def derived(ratio: tuple[Term, Term], *operands: Real) -> Real:
    singles = dict.fromkeys(term for operand in operands for term in operand.singles)
    return Real(None, ratio, singles=tuple(singles))


def _held_in(type: Type, value: Real) -> Real:
    if value.span != _NO_SPAN and type.size <= 4:
        low, high = (end and to_real(end, type) for end in value.span)
        return replace(value, span=(_if_exact(low), _if_exact(high)))
    if type.size > 4 or value.ratio is None or value.ratio[0] in value.singles:
        return value
    return replace(value, singles=(*value.singles, value.ratio[0]))


def ratio_of(value: Real) -> tuple[Term, Term] | None:
    if value.number is None:
        return value.ratio
    numerator, denominator = value.number.as_integer_ratio()
    return (const(numerator), const(denominator)) if denominator <= MAX_DENOMINATOR else None


def _unrounded(ratio: tuple[Term, Term]) -> bool:
    denominator = ratio[1].constant
    return denominator is not None and denominator.bit_count() == 1


def binary(op: str, left: Value, right: Value, type: Type) -> Real:
    first, second = to_real(left, DOUBLE), to_real(right, DOUBLE)
    if op not in _ARITHMETIC:
        return unknown(first, second)
    if first.number is not None and second.number is not None:
        if op == "/" and second.number == 0:
            return UNKNOWN_REAL
        return constant(_ARITHMETIC[op](first.number, second.number), type)
    if first.span != _NO_SPAN or second.span != _NO_SPAN:
        return _on_spans(op, first, second, type)
    mine = ratio_of(first)
    theirs = None if mine is None else ratio_of(second)
    if mine is None or theirs is None:
        return unknown(first, second)
    (a, b), (c, d) = mine, theirs
    if not (_unrounded(mine) and _unrounded(theirs)):
        scales = op == "*" and ONE in (b, d) and min(a.low, c.low) >= 0
        return _nearly((a * c, b * d), type, first, second) if scales else unknown(first, second)
    if op == "/":
        if not c.low >= 0 < c.high:
            return unknown(first, second)
        return _held_in(type, derived(_reduced(a * d, b * c), first, second))
    numerator = a * c if op == "*" else a * d + c * b if op == "+" else a * d - c * b
    if numerator.high - numerator.low > 2**200:
        return unknown(first, second)
    return _held_in(type, derived((numerator, b * d), first, second))


def _reduced(numerator: Term, denominator: Term) -> tuple[Term, Term]:
    """`n / (4 * n)` is a constant."""
    if numerator.parts and denominator.parts:
        if (times := exact_quotient(numerator, denominator)) is not None and not times.parts:
            return times, ONE
        if (times := exact_quotient(denominator, numerator)) is not None and not times.parts:
            return ONE, times
    return numerator, denominator


def _nearly(ratio: tuple[Term, Term], type: Type, *operands: Real) -> Real:
    """A result of two roundings. While its numerator is small, they cost less than one step."""
    numerator, denominator = ratio
    exact = derived(ratio, *operands)
    exact = replace(exact, singles=(*exact.singles, numerator * 4)) if type.size <= 4 else exact
    below = replace(exact, ratio=(maximum(numerator - 1, 0), denominator))
    return replace(unknown(*operands), span=(below, exact))


def _if_exact(value: Real | None) -> Real | None:
    return value if value and (value.number is not None or value.ratio is not None) else None


def ends_of(value: Real) -> tuple[Real | None, Real | None]:
    return (value, value) if _if_exact(value) else value.span


def _on_spans(op: str, first: Real, second: Real, type: Type) -> Real:
    """Rounding keeps order, so the ends of a range give those of a sum or a positive multiple."""
    if _if_exact(first) and op in "+*":
        first, second = second, first
    result, factor = unknown(first, second), ratio_of(second)
    positive = second.number > 0 if second.number is not None else factor and factor[0].low >= 0
    if not _if_exact(second) or (op in "*/" and not positive):
        return result
    if op == "/" and factor and factor[0].low < 1 and _is_computed(factor[0]):
        return result  # a division by zero has no bound
    ends = [
        end and _if_exact(binary(op, _widened(end, second, upward), second, type))
        for end, upward in zip(first.span, (False, True), strict=True)
    ]
    reached = all(end is None or _widened(end, second, True) is end for end in first.span)
    return replace(result, span=(ends[0], ends[1]), data=result.data and reached)


def _is_computed(term: Term) -> bool:
    """An input is taken to be positive."""
    return any(variable.kind not in INPUT_KINDS for variable in term.variables)


def _widened(end: Real, operand: Real, upward: bool) -> Real:
    if end.number is None or operand.number is not None or ratio_of(end) is not None:
        return end
    return Real((math.ceil if upward else math.floor)(end.number * _COARSE_STEP) / _COARSE_STEP)


def extreme(first: Real, second: Real, smaller: bool) -> Real:
    """`fmin` or `fmax`, which give a number if either operand is one."""

    def pick(mine: Real | None, theirs: Real | None) -> Real | None:
        if mine is None or theirs is None:
            return None
        if mine.number is not None and theirs.number is not None:
            return Real((min if smaller else max)(mine.number, theirs.number))
        a, b = ratio_of(mine), ratio_of(theirs)
        if a is None or b is None or not (a[1] is b[1] is ONE):
            return None
        return derived(((minimum if smaller else maximum)(a[0], b[0]), ONE), mine, theirs)

    if exact := pick(_if_exact(first), _if_exact(second)):
        return exact
    (my_low, my_high), (their_low, their_high) = ends_of(first), ends_of(second)
    low, high = pick(my_low, their_low), pick(my_high, their_high)
    ends = (low, high or their_high or my_high) if smaller else (low or their_low or my_low, high)
    return replace(unknown(first, second), span=ends)


def compare(
    op: str, left: Value, right: Value, on_terms: Callable[[str, Term, Term], Term]
) -> Term:
    first, second = to_real(left, DOUBLE), to_real(right, DOUBLE)
    if first.number is not None and second.number is not None:
        return TRUE if _ORDER[op](first.number, second.number) else FALSE
    mine, theirs = ratio_of(first), ratio_of(second)
    if mine is not None and theirs is not None and _unrounded(mine) and _unrounded(theirs):
        return on_terms(op, mine[0] * theirs[1], theirs[0] * mine[1])
    both = unknown(first, second)
    condition = unknown_condition(both.depends, "data" if both.data else "opaque")
    for flag in condition.variables:
        flag.sources = both.sources
    return condition


def rounded(value: Value, direction: str) -> Real:
    """To an integer: "ceil", "floor", "trunc", "round" (ties away from zero) or "even"."""
    real = to_real(value, DOUBLE)
    if real.number is not None:
        return Real(float(_ROUNDINGS[direction](real.number)))
    if real.ratio is None:
        low, high = real.span
        if real.tests:
            real = replace(real, tests=tested_floats.rounded(real.tests, direction))
        if direction == "ceil" and high and high.ratio and not _unrounded(high.ratio):
            # Two roundings can leave a whole quotient slightly too large.
            high = derived((div(*high.ratio) + 1, ONE), high)
        ends = (
            (low and ends_of(rounded(low, direction))[0]),
            (high and ends_of(rounded(high, direction))[1]),
        )
        return real if real.span == _NO_SPAN else replace(real, span=ends)
    top, bottom = real.ratio
    up, down = div(top * 2 + bottom, bottom * 2), ceil_div(top * 2 - bottom, bottom * 2)
    if direction == "even":
        ends = derived((down, ONE), real), derived((up, ONE), real)
        return ends[0] if up is down else replace(unknown(real), span=ends)
    positive, negative = {
        "ceil": (ceil_div(top, bottom),) * 2,
        "floor": (div(top, bottom),) * 2,
        "trunc": (div(top, bottom), ceil_div(top, bottom)),
        "round": (up, down),
    }[direction]
    return derived((ite(top >= 0, positive, negative), ONE), real)


def truncated(value: Real, type: Type, bounds: Bounds, saturates: bool = False) -> Int:
    """`saturates`: the processor turns a value that is too large into the largest integer."""
    if value.number is not None:
        return integer(int(value.number))
    if value.ratio is None:
        term: Term = new_opaque(type, "data" if value.data else "opaque", value.depends)
        low, high = (truncated(end, type, bounds).term if end else None for end in value.span)
        if low is not None and (saturates or high is not None):
            term = maximum(term, low)
        if high is not None and (saturates or low is not None):
            term = minimum(term, high)
        return Int(tested_floats.clamped(term, value, type, bounds, saturates))
    numerator, denominator = value.ratio
    if bounds.range(numerator)[0] >= 0:
        return Int(div(numerator, denominator))
    return Int(ite(numerator >= 0, div(numerator, denominator), -div(-numerator, denominator)))
