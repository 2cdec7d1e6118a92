"""How a scalar that a loop changes is described at the start of trip `k`.

Each description is a hypothesis. One symbolic trip either confirms it by induction or yields the
next weaker one: linear, settled after the first trip, alternating, one of a few pointers, unknown.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Literal

from launchlint.engine.memory.contents import invented, select
from launchlint.engine.state import Path
from launchlint.engine.values import (
    MAX_TARGETS,
    Choice,
    Int,
    Pointer,
    Real,
    Region,
    Value,
    depends_on,
    is_data,
    moved,
    new_opaque,
    number,
    one_of,
    targets,
    type_range,
    wraps_in,
)
from launchlint.ir.types import LONG, Type
from launchlint.solver.intervals import Bounds
from launchlint.solver.operators import maximum, minimum, mod, unwrapped
from launchlint.solver.prover import refutes
from launchlint.solver.rewriting import Substitution
from launchlint.solver.terms import (
    INPUT_KINDS,
    ZERO,
    Term,
    Variable,
    all_of,
    in_order,
    subterms,
    variables_of,
)

Form = Literal["linear", "settled", "alternating", "among", "unknown"]
Varies = Callable[[frozenset[Variable]], bool]


def distance(start: Value, end: Value, type: Type) -> Term | None:
    """`end - start`, if both are integers or point into the same region."""
    if isinstance(start, Int) and isinstance(end, Int):
        modulus = 1 << 8 * (type.size or 8)
        return unwrapped(number(end) - number(start), modulus)
    if isinstance(start, Pointer) and isinstance(end, Pointer) and start.region is end.region:
        return end.offset - start.offset
    return None


def _within(path: Path, term: Term, low: int, high: int) -> bool:
    conditions, bounds = path.conditions, path.bounds
    return refutes(conditions, low - 1 - term, bounds) and refutes(
        conditions, term - high - 1, bounds
    )


class Carried:
    def __init__(self, region: Region, offset: int, type: Type, first: Value):
        self.region = region
        self.offset = offset
        self.type = type
        self.first = first
        self.form: Form = "unknown"
        self.step = ZERO
        self.later: Value = first  # settled, alternating: its value after the first trip
        self.options: list[Pointer] = []  # among: offsets that vary are marked by `drifts`
        self.drifts = False
        self.span: tuple[int, int] | None = None  # unknown: a range that it stays in
        self.head: Value = first
        self.end: Value = first  # after the confirmed trip
        self.lossy = False  # unrolling would know more
        self.hull: tuple[int, int] | None = None  # unknown: the range of all that is assigned
        self.chosen = False  # unknown: a trip assigns it an unchecked input, as option parsers do
        self.stored = False  # chosen: from a file that the program itself names
        self.name = region.name  # chosen: what the assignment calls it, as `opts.width`
        self.tested = False  # the loop's condition mentions it
        self.recipe: object = self  # scalars with equal recipes are equal in every trip
        self._retried = False
        self._k: Term = ZERO
        self._alternated = False

    def start(self, k: Variable, bounds: Bounds) -> Value:
        """Its value at the start of trip `k`, counted from 0."""
        self._k = k
        if self.form == "linear":
            travelled = k * self.step
            if isinstance(self.first, Int):
                self.head = Int(number(self.first) + travelled, self.first.marks)
            else:
                self.head = moved(self.first, travelled)
        elif self.form == "settled":
            self.head = select(k <= 0, self.first, self.later)
        elif self.form == "alternating":
            self.head = select(mod(k, 2) <= 0, self.first, self.later)
        elif self.form == "among":
            self.head = select(k <= 0, self.first, self.any_value())
        elif isinstance(self.first, Int):
            variable = self._unknown_integer(bounds)
            variable.axiom = (k >= 1) | variable.equals(number(self.first))
            self.head = Int(variable, self.first.marks)
        elif isinstance(self.first, Pointer | Choice):
            self.head = select(k <= 0, self.first, self.any_value())
        else:
            self.head = self.any_value()
        return self.head

    def _unknown_integer(self, bounds: Bounds) -> Variable:
        variable = new_opaque(self.type, "opaque", depends_on(self.first))
        if self.span is not None:
            variable.low, variable.high = self.span
        if self._may_start_negative(bounds):
            variable.ordinary = None
        return variable

    def _may_start_negative(self, bounds: Bounds) -> bool:
        """An unsigned value that positive inputs start below zero is meant to wrap."""
        first = number(self.first)
        positive = (
            v >= 1 for v in in_order(first.variables) if v.kind in INPUT_KINDS and v.high > 1
        )
        most = bounds.given(positive).small.range(first)[1]
        return not self.type.signed and most > type_range(self.type)[1] // 2

    def any_value(self) -> Value:
        """Its value in some trip."""
        if self.form == "among":
            pick = Variable("", "opaque", 0, len(self.options) - 1)
            return one_of(
                (pick.equals(n), p._replace(offset=new_opaque(LONG)) if self.drifts else p)
                for n, p in enumerate(self.options)
            )
        if isinstance(self.first, Real):
            first = self.first
            return Real(None, None, first.depends, first.data, sources=first.sources)
        return invented(self.type, "opaque")

    def holds(self, end: Value, path: Path, varies: Varies, born: int) -> bool:
        """Whether one trip confirms the form. If not, moves on to a weaker one."""
        if self.form == "linear":
            moved_by = distance(self.head, end, self.type)
            if moved_by is self.step and self._unwrapped(end, path):
                return True
            if moved_by is not None and not varies(moved_by.variables) and not self._retried:
                self.step, self._retried = moved_by, True  # the step that execution showed
                return False
            self._weaken(end, varies, born)
            return False
        if self.form == "alternating":
            if _alike(end, select(mod(self._k, 2) <= 0, self.later, self.first)):
                return True
            self.form = "unknown"
            self._admit(end, varies, born, self.later)
            return False
        if self.form == "settled":
            if _same(end, self.later):
                return True
            if _alike(end, select(self._k <= 0, self.later, self.first)):
                self.form = "alternating"
                return False
            self.form = "unknown"
            self._admit(end, varies, born, self.later)
            return False
        if self.form == "among":
            return self._admit(end, varies, born)
        # The text does not show every regular step, such as `i += get_local_size(0)`.
        step = distance(self.head, end, self.type) if self.tested and not self._retried else None
        if step is not None and not varies(step.variables) and not step.mentions("data"):
            self.form, self.step, self.span, self._retried = "linear", step, None, True
            return False
        # Growing past the type is an overflow, which is a question of its own.
        if self.span is not None and not self._stays(number(end), path):
            self.span = None
            return False
        return True

    def _stays(self, end: Term, path: Path) -> bool:
        assert self.span is not None
        low, high = self.span
        return _within(
            path, end, low, max(high, end.high) if high == type_range(self.type)[1] else high
        )

    def _unwrapped(self, end: Value, path: Path) -> bool:
        if not isinstance(end, Int) or number(end) is number(self.head) + self.step:
            return True
        # A loop's counter is never meant to wrap. If it does, that is a question of its own.
        stepped = number(self.head) + self.step
        asked = any(w.value is stepped and w.type == self.type for w in wraps_in(end.marks))
        if self.tested and asked and number(self.first).low <= type_range(self.type)[1] // 2:
            return True
        return _within(path, number(self.head) + self.step, *type_range(self.type))

    def guess(self, end: Value, varies: Varies, born: int) -> None:
        """The first hypothesis, for a scalar that went from `first` to `end` in one trip."""
        step = distance(self.first, end, self.type)
        flag = self.region.origin == "handle" or self.type.kind == "bool"
        if step is not None and not varies(step.variables) and not (flag and not step.parts):
            self.form, self.step = "linear", step
        else:
            self._weaken(end, varies, born)

    def _weaken(self, end: Value, varies: Varies, born: int) -> None:
        fresh = not isinstance(end, Int | Real) and any(p.region.id > born for _, p in targets(end))
        if isinstance(end, Int | Pointer) and not fresh and not varies(depends_on(end)):
            self.form, self.later = "settled", end
        else:
            self.form = "unknown"
            self._admit(end, varies, born)

    def _admit(self, end: Value, varies: Varies, born: int, *others: Value) -> bool:
        """Widens a pointer's options to cover `end`. True if they did already."""
        if not isinstance(self.first, Pointer | Choice):
            return False
        before = len(self.options), self.drifts
        for value in (self.first, *others, end):
            for _, pointer in targets(value):
                if pointer.region.id > born or len(self.options) >= MAX_TARGETS:
                    self.form = "unknown"
                    return False
                twin = next((p for p in self.options if p.region is pointer.region), None)
                if twin is None:
                    self.options.append(pointer)
                self.drifts |= varies(pointer.offset.variables)
                self.drifts |= twin is not None and twin.offset is not pointer.offset
        self.form = "among"
        return before == (len(self.options), self.drifts)

    def describe_unknown(
        self, end: Value, k: Variable, path: Path, control: frozenset[Variable]
    ) -> None:
        """Gives an unknown integer what the confirmed trip shows of it."""
        self.end = end
        variable = self.head.term if isinstance(self.head, Int) else None
        varied = self.form in ("alternating", "among")
        self.lossy = varied or (self.form == "unknown" and not isinstance(end, Real))
        if self.form != "unknown" or not isinstance(variable, Variable) or not isinstance(end, Int):
            return
        assigned = [leaf for leaf in _leaves(number(end)) if leaf is not variable]
        if assigned and not any(variable in leaf.variables for leaf in assigned):
            first = number(self.first)
            ranges = [(first.low, first.high), *map(path.bounds.range, assigned)]
            self.hull = min(r[0] for r in ranges), max(r[1] for r in ranges)
            self.recipe = first, _skeleton(number(end), variable)
            checked = variables_of(path.conditions)
            given = [
                leaf
                for leaf in assigned
                if isinstance(leaf, Variable)
                and leaf.kind == "input"
                and leaf.id > k.id
                and leaf not in checked
            ]
            self.chosen = bool(given)
            self.stored = self.chosen and all(leaf.is_stored for leaf in given)
            if given and self.region.element is not None and self.region.element.kind == "record":
                self.name = given[0].name or self.name
        if is_data(end) or is_data(self.first):
            self.lossy = False
            variable.kind, variable.depends = "data", frozenset()
        else:
            variable.depends |= (end.term.variables | control) - {variable}
        variable.axiom &= self.invariant(variable, number(end), k, path)

    def invariant(self, variable: Variable, end: Term, k: Term, path: Path) -> Term:
        """What stays true of a value that one trip takes from `variable` to `end`."""
        first, facts = number(self.first), []
        least, most = variable.low, variable.high
        if variable in end.variables and len(subterms([end])) < 60:
            if refutes(path.conditions, variable - end - 1, path.bounds):
                facts.append(variable >= minimum(first, most))
                growth = path.bounds.range(end - variable)[1]
                if growth <= 2**16 and first.low >= least:
                    facts.append(variable <= first + k * growth)
            elif refutes(path.conditions, end - variable - 1, path.bounds):
                facts.append(variable <= maximum(first, least))
        if self.hull is not None:
            facts += (variable >= min(self.hull[0], most), variable <= max(self.hull[1], least))
        return all_of(facts)


def begin_to_alternate(scalars: Sequence[Carried], ends: Sequence[Value]) -> bool:
    """Gives that form to integers that two trips bring back, such as a double buffer's sides."""
    pairs = [
        (scalar, scalar.head.term, number(end))
        for scalar, end in zip(scalars, ends, strict=True)
        if scalar.form == "unknown" and isinstance(scalar.head, Int) and isinstance(end, Int)
        if not scalar._alternated and not number(scalar.first).parts
    ]
    start = Substitution({head: number(scalar.first) for scalar, head, _ in pairs})
    once = Substitution({head: start(end) for _, head, end in pairs})
    found = False
    for scalar, _, end in pairs:
        first, later = number(scalar.first), start(end)
        if not later.parts and later is not first and once(end) is first:
            scalar.form, scalar.later, scalar._alternated = "alternating", Int(later), True
            found = True
    return found


_ITSELF = Variable("itself", "opaque", -(2**64), 2**64)


def _skeleton(term: Term, own: Variable) -> object:
    """The term without the variable's own name, so that two variables set alike compare equal."""
    return Substitution({own: _ITSELF})(term)


def _leaves(term: Term) -> list[Term]:
    """The values that a nest of choices chooses between."""
    seen, waiting = {term: None}, [term]
    while waiting:
        choice = waiting.pop()
        for arm in choice.args[1:] if choice.op == "ite" else ():
            if arm not in seen:
                seen[arm] = None
                waiting.append(arm)
    return [part for part in seen if part.op != "ite"]


def _same(first: Value, second: Value) -> bool:
    if isinstance(first, Int) and isinstance(second, Int):
        return number(first) is number(second)
    if isinstance(first, Pointer) and isinstance(second, Pointer):
        same_place = first.region is second.region and first.offset is second.offset
        return same_place and first.members == second.members
    return first == second


def _alike(first: Value, second: Value) -> bool:
    """As `_same`, for values that choose by the trip."""
    if isinstance(first, Choice) and isinstance(second, Choice):
        ways = (
            {(when, p.region, p.offset, p.members) for when, p in v.options}
            for v in (first, second)
        )
        return next(ways) == next(ways)
    if isinstance(first, Int) and isinstance(second, Int):
        apart = number(first) - number(second)
        parities = [t for t in subterms([apart]) if t.op == "mod" and t.args[1].constant == 2]
        cases = [Substitution(dict.fromkeys(parities[:1], n))(apart) for n in (0, 1)]
        return all(case is ZERO for case in cases)
    return _same(first, second)
