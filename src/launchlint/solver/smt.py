"""z3, through SMT-LIB text. Its C library loads in a fraction of the Python package's time."""

from __future__ import annotations

import ctypes
import os
import re
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.util import find_spec
from typing import Literal

from launchlint.solver.operators import MAX_SHIFT
from launchlint.solver.terms import CONDITION_OPS, Term, Variable, spend, subterms

Answer = dict[Variable, int] | Literal["unsat", "unknown"]
BACKSTOP_MILLISECONDS = 20_000
WORK_PER_TERM = 2  # to write a term, and for z3 to read it
RESOURCES_PER_WORK = 10  # they take about as long as one operation on terms
# On 300 questions from real programs, these decided 260 where the defaults decided 241, and sooner.
_OPTIONS = "(set-option :smt.arith.nl.grobner false)(set-option :smt.arith.nl.horner false)"
_CHECK = "(check-sat-using (then simplify propagate-values solve-eqs smt))"
_VALUE = re.compile(r"\(t(\d+)\s+(\(-\s+)?(\d+)")
_NAMES = {"product": "*", "and": "and", "or": "or", "not": "not", "ite": "ite"}


@cache
def _library() -> ctypes.CDLL:
    spec = find_spec("z3")
    if spec is None or spec.origin is None:
        raise ImportError("z3 is missing: install the package z3-solver")
    folder = os.path.join(os.path.dirname(spec.origin), "lib")
    names = [
        name for name in sorted(os.listdir(folder)) if re.match(r"libz3\.(so|dylib|dll)", name)
    ]
    library = ctypes.CDLL(os.path.join(folder, names[0]))
    library.Z3_mk_context.restype = ctypes.c_void_p
    library.Z3_mk_context.argtypes = [ctypes.c_void_p]
    library.Z3_del_context.argtypes = [ctypes.c_void_p]
    library.Z3_set_error_handler.argtypes = [ctypes.c_void_p, ctypes.c_void_p]
    library.Z3_eval_smtlib2_string.restype = ctypes.c_char_p
    library.Z3_eval_smtlib2_string.argtypes = [ctypes.c_void_p, ctypes.c_char_p]
    return library


class Z3:
    """One context, opened at the first question."""

    def __init__(self, resource_limit: int):
        self._resource_limit = resource_limit
        self._context: int | None = None
        self.used = 0  # resource units, of all questions so far
        # Names are positions in the script, so questions of one shape have one text.
        self._replies: dict[str, dict[int, int] | Literal["unsat", "unknown"]] = {}

    def _run(self, script: str) -> str:
        library = _library()
        if self._context is None:
            self._context = library.Z3_mk_context(None)
            library.Z3_set_error_handler(self._context, None)
            self._run(f"(set-option :timeout {BACKSTOP_MILLISECONDS}){_OPTIONS}")
        output: bytes = library.Z3_eval_smtlib2_string(self._context, script.encode())
        return output.decode()

    def close(self) -> None:
        if self._context is not None:
            _library().Z3_del_context(self._context)
            self._context = None

    def check(self, conditions: Sequence[Term], share: float = 1) -> Answer:
        """`share` is the part of the resource limit that it may use."""
        terms = subterms(conditions)
        encoder = _Encoder(terms)
        script = ["(push)", *encoder.declarations()]
        script += [f"(assert {encoder.name(condition)})" for condition in conditions]
        script.append(f"(set-option :rlimit {int(self._resource_limit * share)})")
        script += (_CHECK, "(set-option :rlimit 0)")
        variables = [term for term in terms if isinstance(term, Variable)]
        text = "".join(script)
        spend(WORK_PER_TERM * len(terms))
        if text not in self._replies:
            self._replies[text] = self._ask(text, list(map(encoder.name, variables)))
        values = self._replies[text]
        if isinstance(values, str):
            return values
        return {variable: values[encoder.numbers[variable]] for variable in variables}

    def _ask(self, script: str, names: list[str]) -> dict[int, int] | Literal["unsat", "unknown"]:
        try:
            verdict = self._run(script).strip()
            before, self.used = self.used, int(re.sub(r"\D", "", self._run("(get-info :rlimit)")))
            spend((self.used - before) // RESOURCES_PER_WORK)
            if verdict != "sat":
                return "unsat" if verdict == "unsat" else "unknown"
            listing = self._run(f"(get-value ({' '.join(names)}))") if names else ""
        finally:
            self._run("(pop)")
        values = {int(n): -int(v) if minus else int(v) for n, minus, v in _VALUE.findall(listing)}
        return values if len(values) == len(names) else "unknown"


def _number(value: int) -> str:
    return str(value) if value >= 0 else f"(- {-value})"


class _Encoder:
    def __init__(self, terms: list[Term]):
        self.numbers = {term: number for number, term in enumerate(terms)}

    def name(self, term: Term) -> str:
        if term.op in ("true", "false"):
            return term.op
        return _number(term.value) if term.op == "const" else f"t{self.numbers[term]}"

    def declarations(self) -> Iterator[str]:
        for term in self.numbers:
            if term.op in ("const", "true", "false"):
                continue
            name, args = self.name(term), [self.name(argument) for argument in term.args]
            body = self._body(term, args)
            if body is not None:
                sort = "Bool" if term.op in CONDITION_OPS else "Int"
                yield f"(define-fun {name} () {sort} {body})"
                continue
            yield f"(declare-const {name} Int)"
            yield f"(assert (<= {_number(term.low)} {name} {_number(term.high)}))"
            yield from self._meaning(term, name, args)

    def _body(self, term: Term, args: list[str]) -> str | None:
        op = term.op
        if op == "sum":
            scaled = (
                f"(* {_number(c)} {a})" for c, a in zip(term.parts.values(), args, strict=True)
            )
            return f"(+ {_number(term.value)} {' '.join(scaled)})"
        if op in _NAMES:
            return f"({_NAMES[op]} {' '.join(args)})"
        if op in ("ge", "eq"):
            return f"({'>=' if op == 'ge' else '='} {args[0]} 0)"
        if op in ("min", "max"):
            return (
                f"(ite ({'<=' if op == 'min' else '>='} {args[0]} {args[1]}) {args[0]} {args[1]})"
            )
        if op == "group":
            return args[0]
        if op in ("div", "mod") and not term.args[1].parts:
            return f"({op} {args[0]} {args[1]})"
        if op == "wrap":
            raw, low, modulus = term.args
            if low.value - modulus.value <= raw.low and raw.high < low.value + modulus.value:
                return f"(ite (< {args[0]} {args[1]}) (+ {args[0]} {args[2]}) {args[0]})"
            return f"(+ {args[1]} (mod (- {args[0]} {args[1]}) {args[2]}))"
        if op == "pow2":
            exponents = range(max(term.args[0].low, 0), min(term.args[0].high, MAX_SHIFT))
            chain = "".join(f"(ite (<= {args[0]} {e}) {1 << e} " for e in exponents)
            return f"{chain}{term.high}{')' * len(exponents)}"
        return None

    def _meaning(self, term: Term, name: str, args: list[str]) -> Iterator[str]:
        if term.op in ("div", "mod"):
            dividend, divisor = args
            quotient, rest = (name, f"o{name}") if term.op == "div" else (f"o{name}", name)
            if term.args[1].low < 1:
                yield f"(declare-const d{name} Int)"
                yield f"(assert (= d{name} (ite (< {divisor} 1) 1 {divisor})))"
                divisor = f"d{name}"
            yield f"(declare-const o{name} Int)"
            yield f"(assert (= {dividend} (+ (* {quotient} {divisor}) {rest})))"
            yield f"(assert (and (<= 0 {rest}) (< {rest} {divisor})))"
        elif term.op == "bitand":
            # Bit operations are only bounded here; replaying the witness makes them exact.
            yield from (f"(assert (=> (>= {a} 0) (<= 0 {name} {a})))" for a in args)
        elif term.op in ("bitor", "bitxor"):
            first, second = args
            both = f"(and (>= {first} 0) (>= {second} 0))"
            yield f"(assert (=> {both} (<= 0 {name} (+ {first} {second}))))"
