"""A contract's clauses as sentences, and as code to paste in front of the launch."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator, Mapping, Sequence
from typing import NamedTuple

from launchlint.facts.trace import Allocation, Launch
from launchlint.queries.needs.contract import Clause, Contract
from launchlint.solver.printing import show
from launchlint.solver.rewriting import Substitution
from launchlint.solver.terms import (
    TRUE,
    ZERO,
    Term,
    Variable,
    factors,
    in_order,
    polynomial,
    variables_of,
)

MAX_CHARACTERS = 400  # of one amount
_ORDER = ("size", "values", "at-most", "holds", "contiguous", "on-device", "aligned")
_PLACE = re.compile(r"[\w.>\[\]*-]+")  # an expression that can be written again


class Text(NamedTuple):
    sentence: str
    code: str  # "" if no code can test it


def worded(
    launch: Launch, contract: Contract, unbounded: Container[Allocation]
) -> Iterator[Text | None]:
    """None for a clause that cannot be put in the user's words."""
    wording = Wording(launch, contract.largest)
    for clause in sorted(contract.pruned(), key=lambda each: _ORDER.index(each.kind)):
        # A part of what a buffer needs would read as all of it.
        if clause.kind != "size" or clause.buffer not in unbounded:
            try:
                yield wording.of(clause)
            except Unnamed:
                yield None


class Unnamed(Exception):
    """A clause has a value for which the user's code has no name."""


class Wording:
    def __init__(self, launch: Launch, largest: Mapping[Allocation, Variable]):
        buffers = dict.fromkeys(a.buffer.axis_of or a.buffer for a in launch.accesses)
        buffers |= dict.fromkeys(b for each in launch.arguments for b, _ in each.targets)
        self._check = "TORCH_CHECK" if any(buffer.tensor for buffer in buffers) else "assert"
        self._largest = {variable: table for table, variable in largest.items()}
        values = (each.value for each in launch.arguments if each.value is not None)
        self._passed = variables_of((*launch.grid, *launch.block, *values))
        self._sizes: dict[Term, str] = {}
        preferred = sorted(buffers, key=lambda each: each.origin != "caller")
        for buffer in reversed(preferred):
            if (shape := buffer.tensor) and buffer.name:
                for method, terms in (("stride", shape.strides), ("size", shape.sizes)):
                    self._sizes |= {t: f"{buffer.name}.{method}({k})" for k, t in enumerate(terms)}
                self._sizes[shape.elements] = f"{buffer.name}.numel()"
                self._sizes[shape.axes] = f"{buffer.name}.dim()"
        self._sizes = {
            term: text for term, text in self._sizes.items() if isinstance(term, Variable)
        }

    def of(self, clause: Clause) -> Text:
        text = self._unconditional(clause)
        when = clause.when
        if when is TRUE:
            return text
        sentence = f"{text.sentence}, if {self._condition(when, code=False)}"
        if not text.code.startswith(self._check):
            return Text(sentence, text.code)
        return Text(sentence, f"if ({self._condition(when, code=True)}) {text.code}")

    def _unconditional(self, clause: Clause) -> Text:
        buffer, need, have = clause.buffer, clause.need, clause.have
        if buffer is None:
            return self._checked(self._claim(clause, False), self._claim(clause, True), need)
        name = buffer.name
        if not _PLACE.fullmatch(name):
            raise Unnamed
        if clause.kind == "contiguous":
            return self._checked(f"`{name}` must be contiguous", f"{name}.is_contiguous()")
        if clause.kind == "on-device":
            return self._checked(f"`{name}` must be on the GPU", f"{name}.is_cuda()")
        if clause.kind == "aligned":
            return Text(f"`{name}` must be declared with `alignas({need.value})`", "")
        if clause.kind == "values":
            sentence = f"no value in `{name}` may be below {need.value}"
            code = f"{name}.min().item<int64_t>() >= {need.value}"
            return self._checked(sentence, code) if buffer.tensor else Text(sentence, "")
        amount = self._shown(need)
        if have is None:
            sentence = f"`{name}` needs at least {amount} {_units(buffer, clause.unit)}"
            stated = self._largest.keys().isdisjoint(need.variables) and clause.when is TRUE
            counted = clause.unit == (buffer.element.size or 1 if buffer.element else 0)
            comment = f"// launchlint: extent({name}) = {self._code(need, typed=False)}"
            return Text(sentence, comment if stated and counted else "")
        size = _size_in(buffer, have)
        if size is None:
            claim = self._claim(clause, code=False)
            return self._checked(f"`{name}` needs {claim}", self._claim(clause, code=True), need)
        sentence = f"`{size}` must be at least {amount}"
        if buffer.tensor and have is buffer.tensor.elements:
            sentence = f"`{name}` needs at least {amount} elements"
        return self._checked(sentence, f"{size} >= {self._code(need)}", need)

    def _checked(self, sentence: str, code: str, need: Term = ZERO) -> Text:
        tables = (self._largest[v] for v in need.variables if v in self._largest)
        testable = all(table.tensor for table in tables)
        return Text(sentence, f"{self._check}({code});" if testable else "")

    def _claim(self, clause: Clause, code: bool) -> str:
        if clause.have is None:
            return self._condition(clause.need, code)
        if clause.have.constant is None or abs(clause.have.value) < 2**30:
            return self._condition(clause.need <= clause.have, code)
        side = self._code if code else self._shown
        return f"{side(clause.need)} <= {clause.have.value}"

    def _name(self, variable: Variable) -> str:
        # A size that only the kernel reads has a name that the host does not know.
        own = variable.name if variable in self._passed else ""
        name = own or self._sizes.get(variable) or variable.name
        if not name:
            raise Unnamed
        return f"({name})" if variable.is_presence else name

    def _shown(self, term: Term) -> str:
        unnamed = (v for v in in_order(term.variables) if v.name != self._name(v))
        named = {v: Variable(self._name(v), v.kind, v.low, v.high) for v in unnamed}
        text = show(Substitution(named)(term), MAX_CHARACTERS)
        if text == "...":
            raise Unnamed
        return text

    def _condition(self, condition: Term, code: bool) -> str:
        op, args = condition.op, condition.args
        if op in ("and", "or"):
            parts = (f"({self._condition(part, code)})" for part in args)
            return (" && " if op == "and" else " || ").join(parts)
        if not args:
            raise Unnamed
        term = args[0].args[0] if op == "not" else args[0]
        if len(term.variables) == 1 and (flag := next(iter(term.variables))).is_presence:
            return flag.name if condition is (flag >= 1) else flag.name.replace("!=", "==")
        left = polynomial({part: c for part, c in term.parts.items() if c > 0}, 0)
        side, sign = self._code if code else self._shown, {"ge": ">=", "eq": "==", "not": "!="}[op]
        if left is ZERO:
            sign = "==" if term.high == 0 else sign.replace(">", "<")
            return f"{side(term.value - term)} {sign} {term.value}"
        return f"{side(left)} {sign} {side(left - term)}"

    def _code(self, term: Term, typed: bool = True) -> str:
        """Products are taken in 64 bits, so that the check itself cannot wrap."""
        op, args = term.op, term.args
        if isinstance(term, Variable):
            table = self._largest.get(term)
            return f"{table.name}.max().item<int64_t>()" if table else self._name(term)
        if op in ("sum", "product", "const"):
            return self._polynomial(term, typed)
        if op in ("group", "wrap"):
            return self._code(args[0], typed)
        first, *rest = self._operands(args[op == "ite" :], typed)
        if op == "ite":
            return f"{self._condition(args[0], True)} ? {first} : {rest[0]}"
        if op in ("min", "max"):
            inline = f"{first} {'<' if op == 'min' else '>'} {rest[0]} ? {first} : {rest[0]}"
            return f"std::{op}<int64_t>({first}, {rest[0]})" if typed else inline
        if op == "pow2":
            return f"1L << {first}"
        sign = {"div": "/", "mod": "%", "bitand": "&", "bitor": "|", "bitxor": "^"}[op]
        return f"{first} {sign} {rest[0]}"

    def _operands(self, terms: Sequence[Term], typed: bool) -> list[str]:
        texts = ((term, self._code(term, typed)) for term in terms)
        calls = ("min", "max") if typed else ()
        return [text if not term.args or term.op in calls else f"({text})" for term, text in texts]

    def _polynomial(self, term: Term, typed: bool) -> str:
        pieces = []
        for monomial, coefficient in sorted(term.parts.items(), key=lambda part: part[1] < 0):
            parts = self._operands(factors(monomial), typed)
            parts += [str(abs(coefficient))] * (abs(coefficient) != 1)
            wide = "(int64_t)" * (typed and len(parts) > 1)
            pieces.append(f"{'-' if coefficient < 0 else '+'} {wide}{' * '.join(parts)}")
        if term.value or not pieces:
            pieces.append(f"{'-' if term.value < 0 else '+'} {abs(term.value)}")
        text = " ".join(pieces)
        return text[2:] if text[0] == "+" else "-" + text[2:]


def _size_in(buffer: Allocation, have: Term) -> str | None:
    """How to ask a caller's tensor for this size of its own."""
    tensor = buffer.axis_of or buffer
    if tensor.tensor is None or not isinstance(have, Variable):
        return None
    if have is tensor.tensor.elements and buffer is tensor:
        return f"{buffer.name}.numel()"
    axes = (k for k, size in enumerate(tensor.tensor.sizes) if size is have)
    return next((f"{buffer.name}.size({k})" for k in axes), None)


def _units(buffer: Allocation, unit: int) -> str:
    element = buffer.element
    if element is not None and element.size == unit:
        return f"elements of `{element.name}`"
    return "bytes" if unit == 1 else f"elements of {unit} bytes"
