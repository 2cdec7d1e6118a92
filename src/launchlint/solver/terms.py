"""Hash-consed terms over the mathematical integers.

Sums and products are kept as polynomials in normal form, so equal terms are the same object.
Everything else (`div`, `ite`, ...) is an atom of such polynomials. Conditions are terms too.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from math import gcd
from operator import attrgetter
from typing import Literal

from launchlint.solver.printing import show

# input: the user chooses it.  caller: an unseen caller does.  device: the machine does.
# thread, block, counter: which thread, in which trip of a loop.
# opaque: unknown, and no witness may choose it.  data: opaque, and loaded from an array.
# lost: opaque, and the result of code that did not parse.
VariableKind = Literal[
    "input", "caller", "device", "thread", "block", "counter", "opaque", "data", "lost"
]
INPUT_KINDS = frozenset({"input", "caller", "device"})
OPAQUE_KINDS = frozenset({"opaque", "data", "lost"})
CONDITION_OPS = frozenset({"true", "false", "ge", "eq", "not", "and", "or"})
MAX_EXPANDED_PRODUCT = 64
MAX_CASES = 8

_table: dict[object, Term] = {}
_serial = 0
_work = 0
_NO_VARIABLES: frozenset[Variable] = frozenset()
_by_id = attrgetter("id")
_kind_of = attrgetter("kind")


class Term:
    """An integer or a condition. `<`, `+`, `&` and the like build terms; `==` is identity."""

    __slots__ = (
        "_core",
        "_negation",
        "_variables",
        "args",
        "high",
        "id",
        "low",
        "op",
        "parts",
        "value",
    )

    def __init__(
        self,
        op: str,
        args: tuple[Term, ...],
        low: int,
        high: int,
        value: int = 0,
        parts: dict[Term, int] | None = None,
    ):
        global _serial
        _serial += 1
        self.id = _serial
        self.op = op
        self.args = args
        self.low = low
        self.high = high
        self.value = value  # a polynomial's constant part
        self.parts = {self: 1} if parts is None else parts  # monomial -> coefficient
        self._variables: frozenset[Variable] | None = None
        self._negation: Term | None = None
        self._core: tuple[Term, int] | None = None

    @property
    def constant(self) -> int | None:
        return self.value if self.op == "const" else None

    @property
    def variables(self) -> frozenset[Variable]:
        if self._variables is None:
            found = _NO_VARIABLES
            for argument in self.args:
                more = argument._variables or argument.variables
                found = more if found <= more else found | more
            self._variables = found
        return self._variables

    @property
    def core(self) -> tuple[Term, int]:
        """The primitive polynomial `p` and the factor `k` with `self == k * p + self.value`."""
        if self._core is None:
            factor = gcd(*self.parts.values())
            if next(iter(self.parts.values())) < 0:
                factor = -factor
            self._core = (polynomial({m: c // factor for m, c in self.parts.items()}, 0), factor)
        return self._core

    def mentions(self, *kinds: str) -> bool:
        return not set(map(_kind_of, self.variables)).isdisjoint(kinds)

    def __add__(self, other: Term | int) -> Term:
        return combine(self, lift(other), 1)

    __radd__ = __add__

    def __sub__(self, other: Term | int) -> Term:
        return combine(self, lift(other), -1)

    def __rsub__(self, other: int) -> Term:
        return combine(const(other), self, -1)

    def __mul__(self, other: Term | int) -> Term:
        return multiply(self, lift(other))

    __rmul__ = __mul__

    def __neg__(self) -> Term:
        return combine(ZERO, self, -1)

    def __ge__(self, other: Term | int) -> Term:
        return nonnegative(self - other)

    def __gt__(self, other: Term | int) -> Term:
        return nonnegative(combine(self, lift(other), -1, -1))

    def __le__(self, other: Term | int) -> Term:
        return nonnegative(lift(other) - self)

    def __lt__(self, other: Term | int) -> Term:
        return nonnegative(combine(lift(other), self, -1, -1))

    def equals(self, other: Term | int) -> Term:
        return is_zero(self - other)

    def __and__(self, other: Term) -> Term:
        return all_of((self, other))

    def __or__(self, other: Term) -> Term:
        return any_of((self, other))

    def __invert__(self) -> Term:
        if self._negation is None:
            self._negation = _negate(self)
            if self._negation._negation is None:  # it may have folded to TRUE or FALSE
                self._negation._negation = self
        return self._negation

    def __bool__(self) -> bool:
        raise TypeError("a term has no truth value of its own; ask the solver")

    def __repr__(self) -> str:
        return show(self)


class Variable(Term):
    __slots__ = (
        "after",
        "arbitrary",
        "axiom",
        "compiled",
        "depends",
        "family",
        "fixed",
        "found_in",
        "is_member",
        "is_presence",
        "is_size",
        "is_state",
        "is_stored",
        "is_stride",
        "kind",
        "name",
        "on_data",
        "ordinary",
        "produced",
        "replay",
        "sources",
        "usual",
    )

    def __init__(self, name: str, kind: VariableKind, low: int, high: int):
        super().__init__("var", (), low, high)
        self._variables = frozenset((self,))
        self.name = name
        self.kind = kind
        self.axiom = TRUE  # always holds
        self.replay = TRUE  # of a counter: a witness must satisfy this at every earlier trip
        self.after: Variable | None = None  # of what a loop leaves: its value in a trip
        self.on_data = False  # of a counter: loaded data may end its loop early
        self.depends: frozenset[Variable] = frozenset()  # what an opaque value was computed from
        self.produced: Callable[[], Term] | None = None  # of data: what a witness has to satisfy
        self.arbitrary = False  # of data: the program itself makes each value that it may have
        self.found_in: object = None  # of data: the caller's buffer that a thread loaded it from
        self.sources: tuple[Term, ...] = ()  # of a test of floats: some terms that it changes with
        self.is_size = False  # an input that sizes a buffer or a launch, and so is positive
        self.is_stride = False  # of a caller's array: it need not agree with any size
        self.is_state = False  # of an input: the rest of a visible program sets it
        self.is_member = False  # of an input: it was fixed when the object was made or set up
        self.is_stored = False  # of an input: it is read from a file that the program itself names
        self.is_presence = False  # 1 if a pointer is not null, which goes without saying
        self.fixed = False  # the same in every trip of a loop, although first seen inside it
        self.family: object = (
            None  # of an input: the library object, such as a tensor, that it describes
        )
        self.compiled = False  # opaque, yet the same in every run, so no path may count on it
        self.usual = 1  # of an input: the least value that is worth a warning
        self.ordinary: Term | None = None  # its upper bound while no input is large


def serial(*, advance: bool = False) -> int:
    """The clock that orders terms, regions and facts: what is made later has a greater id."""
    global _serial
    _serial += advance
    return _serial


def work() -> int:
    """Grows with the arithmetic done on terms. Budgets count this, so that load cannot matter."""
    return _work


def spend(amount: int) -> None:
    """Counts other work of about the same cost."""
    global _work
    _work += amount


def in_order(variables: Iterable[Variable]) -> list[Variable]:
    return sorted(variables, key=_by_id)


def variables_of(terms: Iterable[Term]) -> frozenset[Variable]:
    return _NO_VARIABLES.union(*[term._variables or term.variables for term in terms])


def const(value: int) -> Term:
    term = _table.get(value)
    if term is None:
        term = _table[value] = Term("const", (), value, value, value, {})
    return term


def lift(value: Term | int) -> Term:
    return const(value) if isinstance(value, int) else value


def atom(op: str, args: tuple[Term, ...], low: int, high: int) -> Term:
    if low == high and op not in CONDITION_OPS:
        return const(low)
    key = (op, args)
    term = _table.get(key)
    if term is None:
        term = _table[key] = Term(op, args, low, high)
    return term


def polynomial(parts: dict[Term, int], value: int) -> Term:
    global _work
    _work += len(parts)
    if not parts:
        return const(value)
    if len(parts) == 1:
        monomials, coefficients = tuple(parts), tuple(parts.values())
        if value == 0 and coefficients[0] == 1:
            return monomials[0]
    else:
        monomials = tuple(sorted(parts, key=_by_id))
        coefficients = tuple(map(parts.__getitem__, monomials))
    key = (value, monomials, coefficients)
    term = _table.get(key)
    if term is None:
        low = high = value
        ordered = {}
        for monomial in monomials:
            coefficient = ordered[monomial] = parts[monomial]
            if coefficient > 0:
                low += coefficient * monomial.low
                high += coefficient * monomial.high
            else:
                low += coefficient * monomial.high
                high += coefficient * monomial.low
        term = _table[key] = Term("sum", monomials, low, high, value, ordered)
    return term


def _shifted(term: Term, distance: int) -> Term:
    """A sum's monomials are in order already, and its range only moves."""
    global _work
    value = term.value + distance
    if len(term.parts) < 2:
        return polynomial(term.parts, value)
    _work += len(term.parts)
    key = (value, term.args, tuple(term.parts.values()))
    result = _table.get(key)
    if result is None:
        low, high = term.low + distance, term.high + distance
        result = _table[key] = Term("sum", term.args, low, high, value, term.parts)
        result._core, result._variables = term._core, term._variables
    return result


def combine(left: Term, right: Term, factor: int, extra: int = 0) -> Term:
    """`left + factor * right + extra`."""
    distance = factor * right.value + extra
    if not right.parts or factor == 0:
        return _shifted(left, distance) if distance else left
    parts = left.parts.copy()
    for monomial, coefficient in right.parts.items():
        if total := parts.get(monomial, 0) + factor * coefficient:
            parts[monomial] = total
        else:
            del parts[monomial]
    return polynomial(parts, left.value + distance)


def weighted_sum(terms: Iterable[Term], weights: Iterable[int], value: int) -> Term:
    parts: dict[Term, int] = {}
    for term, weight in zip(terms, weights, strict=True):
        value += weight * term.value
        for monomial, coefficient in term.parts.items():
            _accumulate(parts, monomial, weight * coefficient)
    return polynomial(parts, value)


def _accumulate(parts: dict[Term, int], monomial: Term, coefficient: int) -> None:
    total = parts.get(monomial, 0) + coefficient
    if total:
        parts[monomial] = total
    else:
        parts.pop(monomial, None)


def factors(monomial: Term) -> tuple[Term, ...]:
    return monomial.args if monomial.op == "product" else (monomial,)


def product_range(ranges: Iterable[tuple[int, int]]) -> tuple[int, int]:
    low = high = 1
    for other_low, other_high in ranges:
        corners = (low * other_low, low * other_high, high * other_low, high * other_high)
        low, high = min(corners), max(corners)
    return low, high


def product(atoms: Iterable[Term]) -> Term:
    ordered = tuple(sorted(atoms, key=_by_id))
    if len(ordered) < 2:
        return ordered[0] if ordered else ONE
    known = _table.get(("product", ordered))
    if known is not None:
        return known
    return atom("product", ordered, *product_range((a.low, a.high) for a in ordered))


def multiply(left: Term, right: Term) -> Term:
    if not left.parts:
        left, right = right, left
    if not right.parts:
        return left if right.value == 1 else combine(ZERO, left, right.value)
    if len(left.parts) * len(right.parts) > MAX_EXPANDED_PRODUCT:
        return product(atom("group", (side,), side.low, side.high) for side in (left, right))
    parts: dict[Term, int] = {}
    for first, first_coefficient in left.parts.items():
        for second, second_coefficient in right.parts.items():
            monomial = product(factors(first) + factors(second))
            _accumulate(parts, monomial, first_coefficient * second_coefficient)
    for side, other in ((left, right), (right, left)):
        for monomial, coefficient in side.parts.items() if other.value else ():
            _accumulate(parts, monomial, coefficient * other.value)
    return polynomial(parts, left.value * right.value)


def nonnegative(term: Term) -> Term:
    if term.low >= 0:
        return TRUE
    if term.high < 0:
        return FALSE
    cases = _by_cases(term, nonnegative)
    return atom("ge", (tightened(term),), 0, 1) if cases is None else cases


def _by_cases(term: Term, test: Callable[[Term], Term]) -> Term | None:
    """A test of a choice between constants, such as a status code, as a test of its conditions."""
    choice = term.args[0] if term.op == "sum" and len(term.args) == 1 else term
    if choice.op != "ite" or not _chooses_constants(choice, MAX_CASES):
        return None
    condition, *arms = choice.args
    then, otherwise = (test(arm * term.parts[choice] + term.value) for arm in arms)
    if then is FALSE or otherwise is FALSE:
        return (condition & then) | (~condition & otherwise)
    return (~condition | then) & (condition | otherwise)


def _chooses_constants(choice: Term, depth: int) -> bool:
    rest = [arm for arm in choice.args[1:] if arm.parts]
    return not rest or (
        len(rest) == 1
        and depth > 0
        and rest[0].op == "ite"
        and _chooses_constants(rest[0], depth - 1)
    )


def tightened(term: Term) -> Term:
    """A polynomial with coprime coefficients that is nonnegative exactly where `term` is."""
    divisor = gcd(*term.parts.values())
    if divisor <= 1:
        return term
    return polynomial({m: c // divisor for m, c in term.parts.items()}, term.value // divisor)


def is_zero(term: Term) -> Term:
    if term.low > 0 or term.high < 0:
        return FALSE
    if term.low == term.high:
        return TRUE
    core, factor = term.core
    if term.value % factor:
        return FALSE
    target = -term.value // factor
    cases = _by_cases(term, is_zero)
    if cases is not None:
        return cases
    if core.op != "var":
        # One-sided forms give intervals and the prover something to work with.
        if target == core.low:
            return core <= target
        if target == core.high:
            return core >= target
    return atom("eq", (core - target,), 0, 1)


def _negate(condition: Term) -> Term:
    if condition.op == "ge":
        return nonnegative(-1 - condition.args[0])
    if condition.op == "and":
        return any_of(~part for part in condition.args)
    if condition.op == "or":
        return all_of(~part for part in condition.args)
    if condition.op == "eq":
        return atom("not", (condition,), 0, 1)
    raise TypeError(f"not a condition: {condition!r}")


def _connect(op: str, conditions: Iterable[Term], unit: Term) -> Term:
    members: dict[Term, None] = {}
    for condition in conditions:
        for part in condition.args if condition.op == op else (condition,):
            if part is unit._negation or part._negation in members:
                return ~unit
            if part is not unit:
                members[part] = None
    if len(members) < 2:
        return next(iter(members), unit)
    return atom(op, tuple(sorted(members, key=_by_id)), 0, 1)


def all_of(conditions: Iterable[Term]) -> Term:
    return _connect("and", conditions, TRUE)


def any_of(conditions: Iterable[Term]) -> Term:
    return _connect("or", conditions, FALSE)


def conjuncts(condition: Term) -> tuple[Term, ...]:
    if condition is TRUE:
        return ()
    return condition.args if condition.op == "and" else (condition,)


def subterms(roots: Iterable[Term], descend: Callable[[Term], bool] | None = None) -> list[Term]:
    """Each term below the roots once, arguments before the terms that use them."""
    seen: set[Term] = set()
    stack = list(roots)
    while stack:
        term = stack.pop()
        if term not in seen:
            seen.add(term)
            if descend is None or descend(term):
                stack.extend(term.args)
    return sorted(seen, key=_by_id)


TRUE = Term("true", (), 1, 1)
FALSE = Term("false", (), 0, 0)
TRUE._negation, FALSE._negation = FALSE, TRUE
ZERO = const(0)
ONE = const(1)
_permanent = dict(_table)


def forget_terms() -> None:
    """Start afresh, so that no result depends on what the process analysed before."""
    _table.clear()
    _table.update(_permanent)
