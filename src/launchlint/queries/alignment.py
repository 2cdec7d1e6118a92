"""Whether the address of an access is a multiple of what its type needs."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from math import gcd, lcm, prod

from launchlint.facts.findings import Reason
from launchlint.facts.trace import Access, Alignment, Launch
from launchlint.queries.bounds import thread_order, thread_question
from launchlint.queries.examples import UNDECIDED, Example, Finder, Outcome
from launchlint.queries.severity import Evidence
from launchlint.solver.operators import mod
from launchlint.solver.solving import flatten
from launchlint.solver.terms import Term, variables_of


def check_alignment(finder: Finder, launch: Launch, access: Access, quick: bool) -> Outcome:
    """None if the address is proved to be aligned, an example if it is not, or why neither."""
    need = access.alignment
    if need is None:
        return None
    conditions = (*launch.guard, *launch.running, *access.guard)
    settled = need.granted % need.bytes == 0
    misses = ~mod(need.offset, need.bytes).equals(0)
    tested = not need.base.variables.isdisjoint(variables_of((need.offset, *conditions)))
    if tested and mod(need.base, need.bytes).parts:
        # The program looks at the address itself, and may make up for what it finds.
        known = mod(need.base, need.granted or need.bytes).equals(0)
        fault = ~mod(need.base + need.offset, need.bytes).equals(0)
        if finder.impossible((*conditions, known), fault):
            return None
        return Reason("alignment", "it depends on the buffer's own address")
    outcome = None
    if Multiples(conditions).factor(need.offset) % need.bytes:
        if quick:
            return UNDECIDED
        question = thread_question(launch, access, misses)._replace(
            least=(*thread_order(launch), need.offset)
        )
        outcome = finder.examine(question)
    if isinstance(outcome, Example):
        return _weighed(outcome, access, need)
    if outcome is None and not settled and finder.solver.satisfiable(conditions):
        name = access.buffer.name or access.pointer
        message = f"`{name}` is only known to start at a multiple of {need.granted}"
        return Reason("alignment", message, f"declare it with `alignas({need.bytes})`")
    return outcome


def _weighed(example: Example, access: Access, need: Alignment) -> Example:
    if example.severity != "error" and any(v.kind == "caller" for v in example.inputs):
        example.requires = _requirement(example, need)
        return example.resting_on(Evidence.CALLER_STRIDE)
    if need.granted < need.bytes or need.type != access.type:
        return example.resting_on(Evidence.COMPILER_CHOICE)
    return example


def _requirement(example: Example, need: Alignment) -> str:
    """What one of the caller's values has to be a multiple of, if that settles it."""
    conditions = (*example.question.host, *example.question.kernel)
    supplied = (v for v in example.inputs if v.kind == "caller" and v.name)
    for value, factor in product(supplied, (2, 4, 8, 16)):
        granted = Multiples((*conditions, mod(value, factor).equals(0)))
        if granted.factor(need.offset) % need.bytes == 0:
            return f"{value.name} % {factor} == 0"
    return ""


class Multiples:
    """What terms are multiples of, given the remainders that the conditions set to zero."""

    def __init__(self, conditions: Sequence[Term]):
        self._known: dict[Term, int] = {}
        self._factors: dict[Term, int] = {}
        for condition in flatten(conditions):
            # A remainder is never negative, so "it is zero" has the form `-remainder >= 0`.
            remainder = -condition.args[0] if condition.op == "ge" else None
            if remainder is not None and remainder.op == "mod" and not remainder.args[1].parts:
                dividend, divisor = remainder.args
                if len(dividend.parts) == 1 and not dividend.value:
                    ((part, scale),) = dividend.parts.items()
                    factor = divisor.value // gcd(divisor.value, scale)
                    self._known[part] = lcm(self._known.get(part, 1), factor)

    def factor(self, term: Term) -> int:
        return gcd(term.value, *(scale * self._of(part) for part, scale in term.parts.items()))

    def _of(self, part: Term) -> int:
        if part not in self._factors:
            self._factors[part] = lcm(self._known.get(part, 1), self._by_form(part))
        return self._factors[part]

    def _by_form(self, part: Term) -> int:
        if part.op == "product":
            return prod(map(self.factor, part.args))
        if part.op == "ite":
            return gcd(*map(self.factor, part.args[1:]))
        if part.op == "wrap":
            return gcd(self.factor(part.args[0]), part.args[2].value)
        if part.op in ("min", "max", "group") or (part.op == "mod" and part.args[1].low >= 1):
            return gcd(*map(self.factor, part.args))
        if part.op == "div" and not part.args[1].parts:
            whole, rest = divmod(self.factor(part.args[0]), max(part.args[1].value, 1))
            return 1 if rest else whole
        return 1
