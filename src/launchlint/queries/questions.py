"""A question about a fault, and the forms that its answer takes."""

from __future__ import annotations

from copy import copy
from typing import NamedTuple, TypeVar

from launchlint.facts.findings import Reason, Severity
from launchlint.facts.trace import Guard, Wrap
from launchlint.queries.severity import NO_CAP, Evidence, severity_of, weakest
from launchlint.solver.rewriting import Evaluation
from launchlint.solver.terms import INPUT_KINDS, Term, Variable, in_order


class Example:
    """Values for the inputs, the thread and the trips, under which a fault happens."""

    def __init__(self, values: dict[Variable, int], question: Question, context: list[Term]):
        self.values = values
        self.question = question
        self.context = context  # the conditions that bear on it
        self.evidence = frozenset({Evidence.ORDINARY_INPUT})
        self.inputs: tuple[Variable, ...] = ()  # those that the fault depends on
        self.loaded = False  # it also needs suitable loaded data
        self.tested_late = False  # the kernel expects that data, but tests it after this access
        self.requires = ""  # the precondition that these values break, if the fault is no more
        self.tried: tuple[tuple[Variable, str], ...] = ()  # sizes that were not followed, named
        self._cap = NO_CAP
        self._evaluate = Evaluation(values)

    def __call__(self, term: Term) -> int:
        return self._evaluate(term)

    @property
    def severity(self) -> Severity:
        return severity_of(self.evidence, self._cap)

    @severity.setter
    def severity(self, severity: Severity) -> None:
        """A plugin's own judgement stands in for the evidence."""
        self.evidence, self._cap = frozenset(), severity

    def capped(self, severity: Severity) -> Example:
        """Makes this example no more severe than that. No other caller holds it."""
        self._cap = weakest(self._cap, severity)
        return self

    def resting_on(self, evidence: Evidence) -> Example:
        self.evidence |= {evidence}
        return self

    def fixed(self) -> Guard:
        """Conditions that hold the inputs at their values."""
        chosen = [v for v in in_order(self.values) if v.kind in INPUT_KINDS]
        chosen += (variable for variable, _ in self.tried)
        return tuple(variable.equals(self.values[variable]) for variable in chosen)

    @property
    def needs_null(self) -> bool:
        """Whether an unseen caller has to pass a null pointer."""
        flags = (v for v in self.values if v.kind == "caller" and v.is_presence)
        return not all(self.values[flag] for flag in flags)

    @property
    def named_inputs(self) -> tuple[tuple[str, int], ...]:
        named = (
            v for v in self.inputs if v.name and (v.kind != "device" or self.severity != "error")
        )
        values = {v.name: self(v) for v in named if not (v.is_presence and self(v))}
        return (*values.items(), *((name, self(v)) for v, name in self.tried if name))


class Question(NamedTuple):
    """Can `fault` hold where the host's and the kernel's conditions do?"""

    fault: Term
    host: Guard
    kernel: Guard = ()
    wraps: tuple[Wrap, ...] = ()  # arithmetic that an ordinary input keeps within its type
    least: tuple[Term, ...] = ()  # what to make small, in this order
    prefer: Guard = ()  # the first of these that can hold is taken
    reachable: bool = False  # the guards need only be satisfiable, whatever they depend on
    loaded: frozenset[Variable] = frozenset()  # data that may be chosen
    any_trip: bool = False  # earlier trips of the host's loops are taken to pass their checks


Outcome = Example | Reason | None  # None: proved impossible
UNDECIDED = Reason("solver", "the solver could not decide it within its budget")
_Kept = TypeVar("_Kept", bound=Outcome)


def own_copy(outcome: _Kept) -> _Kept:
    """What a caller gets of an answer that is kept: it may change this as it likes."""
    if not isinstance(outcome, Example):
        return outcome
    own = copy(outcome)
    own.values, own.context = dict(outcome.values), list(outcome.context)
    return own


def type_limits(wrap: Wrap) -> tuple[int, int]:
    bits = 8 * wrap.type.size
    return (-(1 << bits - 1), (1 << bits - 1) - 1) if wrap.type.signed else (0, (1 << bits) - 1)
