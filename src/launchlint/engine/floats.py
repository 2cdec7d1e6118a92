"""Floating-point values, as far as sizes depend on them.

Constants are computed. A value converted from an integer is an exact ratio through sums, products
and one division, which is what `ceil(n / 96.0)` needs. Everything else is unknown.
"""

from __future__ import annotations

import math
import operator
import struct
from collections.abc import Callable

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
    unknown_condition,
)
from launchlint.ir.types import DOUBLE, Type
from launchlint.solver.intervals import Bounds
from launchlint.solver.operators import ceil_div, div, ite
from launchlint.solver.terms import FALSE, ONE, TRUE, Term, const

MAX_DENOMINATOR = 2**16
SINGLE_MANTISSA = 2**24  # integers up to this are exact as `float`
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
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
    if not depends:
        return LOADED_REAL if data else UNKNOWN_REAL
    return Real(None, None, depends, data)


def to_real(value: Value, type: Type) -> Real:
    if isinstance(value, Real):
        return _held_in(type, value) if value.number is None else constant(value.number, type)
    if not isinstance(value, Int) or type.size < 4 or value.term.mentions("data"):
        return unknown(value)
    term = number(value)
    if not term.parts:
        return constant(float(term.value), type)
    return _held_in(type, Real(None, (term, ONE)))


def derived(ratio: tuple[Term, Term], *operands: Real) -> Real:
    singles = dict.fromkeys(term for operand in operands for term in operand.singles)
    return Real(None, ratio, singles=tuple(singles))


def _held_in(type: Type, value: Real) -> Real:
    if type.size > 4 or value.ratio is None or value.ratio[0] in value.singles:
        return value
    return value._replace(singles=(*value.singles, value.ratio[0]))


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
    mine = ratio_of(first)
    theirs = None if mine is None else ratio_of(second)
    if mine is None or theirs is None or not (_unrounded(mine) and _unrounded(theirs)):
        return unknown(first, second)
    (a, b), (c, d) = mine, theirs
    if op == "/":
        if not c.low >= 0 < c.high:
            return unknown(first, second)
        return _held_in(type, derived((a * d, b * c), first, second))
    numerator = a * c if op == "*" else a * d + c * b if op == "+" else a * d - c * b
    if numerator.high - numerator.low > 2**200:
        return unknown(first, second)
    return _held_in(type, derived((numerator, b * d), first, second))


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
    return unknown_condition(both.depends, "data" if both.data else "opaque")


def rounded(value: Value, direction: str) -> Real:
    """`ceil` or `floor`."""
    real = to_real(value, DOUBLE)
    if real.number is not None:
        return Real(
            float(math.ceil(real.number) if direction == "ceil" else math.floor(real.number))
        )
    if real.ratio is None:
        return real
    return derived(((ceil_div if direction == "ceil" else div)(*real.ratio), ONE), real)


def truncated(value: Real, type: Type, bounds: Bounds) -> Int:
    if value.number is not None:
        return integer(int(value.number))
    if value.ratio is None:
        return Int(new_opaque(type, "data" if value.data else "opaque", value.depends))
    numerator, denominator = value.ratio
    if bounds.range(numerator)[0] >= 0:
        return Int(div(numerator, denominator))
    return Int(ite(numerator >= 0, div(numerator, denominator), -div(-numerator, denominator)))
