"""C's integer and pointer operators.

Values are mathematical integers. Arithmetic that leaves its type only for large inputs keeps its
exact value and is marked with a Wrap, which is a question of its own. Signed overflow is treated
the same way. Anything else that leaves an unsigned or narrower type is modular.
"""

from __future__ import annotations

from math import gcd

from launchlint.engine import floats
from launchlint.engine.machine import Machine
from launchlint.engine.memory import tested_floats
from launchlint.engine.memory.contents import invented
from launchlint.engine.premises import rounding
from launchlint.engine.values import (
    NO_MARKS,
    Choice,
    Int,
    Marks,
    Pointer,
    Real,
    Struct,
    Value,
    depends_on,
    joined,
    marks_of,
    moved,
    new_opaque,
    number,
    one_of,
    targets,
    truth,
    type_range,
    unknown_condition,
    wraps_in,
)
from launchlint.facts.findings import Reason
from launchlint.facts.trace import Limit, Wrap
from launchlint.ir import nodes as ir
from launchlint.ir.printer import describe
from launchlint.ir.source import Span
from launchlint.ir.types import Type
from launchlint.platforms import PLATFORMS
from launchlint.solver.intervals import Bounds
from launchlint.solver.operators import bitwise, div, ite, mod, pow2, unwrapped, wrap
from launchlint.solver.terms import (
    FALSE,
    INPUT_KINDS,
    OPAQUE_KINDS,
    Term,
    Variable,
    any_of,
    const,
    in_order,
    serial,
    subterms,
)

Operation = ir.Binary | ir.Unary | ir.Update | ir.Cast
COMPARISONS = frozenset(("<", "<=", ">", ">=", "==", "!="))
_BITWISE = {"&": "bitand", "|": "bitor", "^": "bitxor"}
_UNMANAGEABLE = 2**400
_NEGATIVE_CONSTANT = 2**24  # an unsigned constant this near the top is a converted negative one
_SMALL_MODULUS = 2**16
_LARGE_FACTOR = 2**22
ADDRESS_SPACE = 2**64


def binary(m: Machine, op: str, left: Value, right: Value, type: Type, node: Operation) -> Value:
    if isinstance(left, Struct) or isinstance(right, Struct):
        return invented(type, "opaque", depends_on(left) | depends_on(right))
    if isinstance(left, Real) or isinstance(right, Real):
        if op in COMPARISONS:
            return Int(floats.compare(op, left, right, compare))
        return floats.binary(op, left, right, type)
    marks = joined(marks_of(left), marks_of(right))
    if not (isinstance(left, Int) and isinstance(right, Int)):
        result = _with_pointer(op, left, right)
        if result is not None:
            return result
    first, second = number(left), number(right)
    if op in COMPARISONS:
        if m.thread is not None and op not in ("==", "!="):
            _note_limit(m, op, first, second, node)
        return Int(compare(op, first, second), marks)
    if op in ("<<", ">>"):
        second = _shift_count(m, op, second, type)
    if op in ("+", "-", "*", "<<"):
        return fitted(m, _ring(op, first, second, type), type, marks, node)
    if op == "^" and type.signed:
        return _signed_xor(left, right, type)
    if op in _BITWISE:
        return Int(_bitwise(op, first, second, type), rounding.kept(marks) if op != "|" else marks)
    if op == ">>":
        return Int(div(first, pow2(second)), marks if type.signed else rounding.kept(marks))
    if op == "%" and not type.signed:
        marks = rounding.kept(marks)
    return Int(_divided(m, op, first, second), marks)


def compare(op: str, first: Term, second: Term) -> Term:
    if op in ("==", "!="):
        return first.equals(second) if op == "==" else ~first.equals(second)
    if op in ("<", ">="):
        return first < second if op == "<" else first >= second
    return first > second if op == ">" else first <= second


def _note_limit(m: Machine, op: str, first: Term, second: Term, node: Operation) -> None:
    if second.mentions("block"):
        first, second, op = second, first, op.translate({ord("<"): ">", ord(">"): "<"})
    if first.mentions("block") and all(v.kind in INPUT_KINDS for v in second.variables):
        inclusive = op in ("<=", ">")
        m.recorder.facts.append(
            Limit(first, second, inclusive, m.place(node.span), m.caches.about(node, describe))
        )


def _shift_count(m: Machine, op: str, count: Term, type: Type) -> Term:
    """The count that takes effect. C leaves a shift by the width or more to the processor."""
    width = 8 * max(type.size, 4)
    low, high = m.bounds.range(count)
    if low >= 0 and high < width:
        return count
    if m.thread is not None and PLATFORMS[m.thread.api].wraps_shift_counts:
        return mod(unwrapped(count, width), width)
    # A CUDA device shifts every bit out. Too far to the left is an overflow, and is marked so.
    if high < 0 or (low >= width and op == ">>" and m.thread is None):
        unknown = Variable("", "opaque", 0, width)
        unknown.depends = count.variables
        return unknown
    return count


def _ring(op: str, first: Term, second: Term, type: Type) -> Term:
    if op == "<<":
        op, second = "*", pow2(second)
    if not type.signed:
        modulus = 1 << 8 * (type.size or 8)
        first, second = (_congruent(term, modulus) for term in (first, second))
    return first + second if op == "+" else first - second if op == "-" else first * second


def _congruent(term: Term, modulus: int) -> Term:
    if not term.parts and modulus - _NEGATIVE_CONSTANT <= term.value < modulus:
        return term - modulus
    return unwrapped(term, modulus)


def _signed_xor(left: Value, right: Value, type: Type) -> Int:
    """A hash wraps on purpose, so its operands count with the sign that wrapping gives them."""
    least, most = type_range(type)
    terms, marks = [], NO_MARKS
    for operand in (left, right):
        wraps = wraps_in(marks_of(operand))
        if all(each.needs_large for each in wraps):
            terms.append(number(operand))
            marks = joined(marks, frozenset(wraps))
        else:
            terms.append(wrap(number(operand), least, most - least + 1))
    return Int(bitwise("bitxor", *terms), marks)


def _bitwise(op: str, first: Term, second: Term, type: Type) -> Term:
    if op == "&" and not type.signed:
        # A mask such as ~255u is cheaper to reason about as -256.
        modulus = 1 << 8 * (type.size or 8)
        if first.parts and not second.parts:
            second = _congruent(second, modulus)
        elif second.parts and not first.parts:
            first = _congruent(first, modulus)
    return bitwise(_BITWISE[op], first, second)


def _divided(m: Machine, op: str, dividend: Term, divisor: Term) -> Term:
    """C's `/` and `%`, which truncate."""
    low, high = m.bounds.range(divisor)
    if low <= 0 <= high and all(variable.kind in INPUT_KINDS for variable in divisor.variables):
        # Dividing by zero ends a host program. A kernel goes on, with any result.
        if m.thread is not None and divisor.op != "var":
            positive = (variable >= 1 for variable in in_order(divisor.variables))
            zero = divisor <= 0 if low == 0 else divisor.equals(0)
            m.caveat(Reason("unchecked-input", "a thread may divide by zero"), *positive, zero)
        if low == 0 < high:
            m.assume(divisor >= 1)
    least = m.bounds.range(divisor)[0]
    size = divisor if least >= 0 else ite(divisor >= 0, divisor, -divisor)
    operate = div if op == "/" else mod
    result = operate(dividend, size)
    if m.bounds.range(dividend)[0] < 0:
        result = ite(dividend >= 0, result, -operate(-dividend, size))
    return ite(divisor >= 0, result, -result) if op == "/" and least < 0 else result


def fitted(
    m: Machine, term: Term, type: Type, marks: Marks, node: Operation, *, converts: bool = False
) -> Int:
    """The exact result `term`, as a value of `type`."""
    least, most = type_range(type)
    if least <= term.low and term.high <= most:
        return Int(term, marks)
    if term.high - term.low > _UNMANAGEABLE or abs(term.value) > _UNMANAGEABLE:
        return Int(new_opaque(type, "data" if term.mentions("data") else "opaque", term.variables))
    bounds = m.bounds
    low, high = bounds.range(term)
    if least <= low and high <= most:
        return Int(term, marks)
    exact = type.signed and not converts
    small_low, small_high = bounds.small.range(term)
    # An opaque value gets no Wrap, so nothing else would ask whether a wider one turns negative.
    wider = type.signed and any(v.kind in OPAQUE_KINDS and v.high > most for v in term.variables)
    if not exact and type.size >= 4 and not wider:
        exact = small_high <= most and (small_low if type.signed else low) >= least
    deliberate = type.size < 4 and (not isinstance(node, ir.Cast) or node.explicit)
    deliberate |= not exact and getattr(node, "op", "") == "<<" and term.parts != {}
    deliberate |= not exact and getattr(node, "op", "") == "+" and _is_below_zero(bounds, term)
    unfollowed = term.mentions(*OPAQUE_KINDS)
    scaled = unfollowed and getattr(node, "op", "") == "*" and not term.mentions("data", "lost")
    checked = scaled and (_has_large_factor(bounds, term) or _is_checked(bounds, term))
    if (high > most or type.signed) and not deliberate and (checked or not unfollowed):
        text = m.caches.about(node, describe) if node.span else ""
        guard = m.state.path.conditions if m.thread is None else (*m.thread.running, *m.guard)
        mark = Wrap(
            serial(advance=True),
            term,
            type,
            guard,
            m.place(node.span),
            text,
            not exact,
            least <= small_low and small_high <= most and not checked,
            _users_function(m) if m.thread is None else None,
        )
        marks = joined(marks, frozenset((mark,)))
    return Int(term if exact else wrap(term, least, most - least + 1), marks)


def _is_below_zero(bounds: Bounds, term: Term) -> bool:
    """Whether it holds an unsigned value that stands for a negative one. Adding wraps that back."""
    wrapped = (part for part in subterms([term]) if part.op == "wrap" and not part.args[1].value)
    return any(bounds.small.range(part.args[0])[0] < 0 for part in wrapped)


def _has_large_factor(bounds: Bounds, product: Term) -> bool:
    """Whether a constant, or an input that is let be that large, makes small unknowns wrap it."""
    inputs = (v for v in product.variables if v.kind in INPUT_KINDS)
    admitted = any(_LARGE_FACTOR <= bounds.range(v)[1] <= v.high // 2 for v in inputs)
    return admitted or gcd(*product.parts.values()) >= _LARGE_FACTOR


def _is_checked(bounds: Bounds, term: Term) -> bool:
    """Whether the program bounds each unknown in it, so that none is merely taken to be small."""

    def is_reduced(part: Term) -> bool:
        return part.op == "mod" and bounds.range(part)[1] < _SMALL_MODULUS

    free = subterms([term], lambda part: not is_reduced(part))
    unknowns = (v for v in free if isinstance(v, Variable) and v.kind in OPAQUE_KINDS | INPUT_KINDS)
    return all(bounds.range(v)[1] <= v.high // 2 + 1 for v in unknowns)


def _users_function(m: Machine) -> Span | None:
    frame = m.frame
    while frame.function.span is None and frame.parent is not None:
        frame = frame.parent
    return frame.function.span


def _with_pointer(op: str, left: Value, right: Value) -> Value | None:
    """None where the addresses have to be taken as numbers."""
    if op in ("+", "-") and isinstance(right, Int):
        distance = byte_distance(right)
        return moved(left, distance if op == "+" else -distance, right.marks)
    if op == "+" and isinstance(left, Int):
        return moved(right, byte_distance(left), left.marks)
    if op not in COMPARISONS or any(
        isinstance(side, Int) and side.term is not const(0) for side in (left, right)
    ):
        return None
    cases = (
        mine & theirs & _compare_pointers(op, first, second)
        for mine, first in targets(left)
        for theirs, second in targets(right)
    )
    return Int(any_of(cases))


def byte_distance(value: Value) -> Term:
    """An integer that is added to an address, where 2**64 - 1 means -1."""
    return _congruent(number(value), ADDRESS_SPACE)


def _compare_pointers(op: str, first: Pointer, second: Pointer) -> Term:
    if first.region is second.region:
        return compare(op, first.offset, second.offset)
    origins = {first.region.origin, second.region.origin}
    if op not in ("==", "!="):
        return unknown_condition(first.offset.variables | second.offset.variables)
    if "null" in origins:
        equal = ~(truth(first) | truth(second))
    elif origins & {"opaque", "unset", "summary"}:
        equal = unknown_condition(first.offset.variables | second.offset.variables)
    else:
        equal = FALSE
    return equal if op == "==" else ~equal


def unary(m: Machine, node: ir.Unary, operand: Value) -> Value:
    if isinstance(operand, Struct):
        return invented(node.type, "opaque", depends_on(operand))
    if node.op == "!":
        return Int(~truth(operand), marks_of(operand))
    if isinstance(operand, Real):
        return floats.binary("-", Real(0.0), operand, node.type)
    minuend = const(0 if node.op == "-" else -1)
    return fitted(
        m, _ring("-", minuend, number(operand), node.type), node.type, marks_of(operand), node
    )


def _exceeds(m: Machine, term: Term, most: int) -> bool:
    """Whether its magnitude may pass `most` although no input is large."""
    if -most <= term.low and term.high <= most:
        return False
    return max(map(abs, m.bounds.small.range(term))) > most


def converted(m: Machine, value: Value, type: Type, node: Operation) -> Value:
    if type.kind == "bool":
        return Int(truth(value), marks_of(value))
    if type.kind == "float":
        term = number(value) if isinstance(value, Int) and type.size == 4 else const(0)
        if term.parts and _exceeds(m, term, tested_floats.SINGLE_MANTISSA):
            return floats.unknown(value)
        real = floats.to_real(value, type)
        return tested_floats.held_in(type, real) if real.tests else real
    if type.kind == "pointer":
        return value if isinstance(value, Pointer | Choice) else one_of(targets(value))
    if type.kind != "int":
        return value if isinstance(value, Struct) else invented(type, "opaque", depends_on(value))
    if isinstance(value, Pointer | Choice) and type.size == 8:
        return value
    if isinstance(value, Real):
        saturates = m.thread is not None and m.thread.api != "opencl" and type.size >= 4
        value = rounding.marked(m, value, floats.truncated(value, type, m.bounds, saturates))
    term = number(value)
    least, most = type_range(type)
    if least <= term.low and term.high <= most:
        return (
            value if isinstance(value, Int) and value.term is term else Int(term, marks_of(value))
        )
    if type.signed and abs(term.value - ADDRESS_SPACE) <= _NEGATIVE_CONSTANT:
        term -= ADDRESS_SPACE  # an unsigned value that stands for a negative one
    if term.parts or type.signed:
        term = _congruent(term, most - least + 1) if type.size >= 4 else term
    return fitted(m, term, type, marks_of(value), node, converts=True)
