"""Terms as C expressions, for messages."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Protocol

MAX_SHOWN_TERMS = 40
MAX_SHOWN_CHARACTERS = 200  # a term that is used twice counts once, but is written twice
_INFIX = {"div": "/", "mod": "%", "bitand": "&", "bitor": "|", "bitxor": "^"}
_INFIX |= {"and": "&&", "or": "||"}


class Term(Protocol):
    """What printing needs of `terms.Term`, which prints itself through this module."""

    op: str
    args: tuple[Any, ...]
    value: int

    @property
    def parts(self) -> Mapping[Any, int]: ...


def show(term: Term, most: int = MAX_SHOWN_CHARACTERS) -> str:
    """The term as text, or "..." if it is too large to be of use to a reader."""
    if _is_large(term):
        return "..."
    text = _show(term)
    return text if len(text) <= most else "..."


def _is_large(term: Term) -> bool:
    seen, pending = {term}, [term]
    while pending and len(seen) <= MAX_SHOWN_TERMS:
        new = set(pending.pop().args) - seen
        seen |= new
        pending += new
    return len(seen) > MAX_SHOWN_TERMS


def _show(term: Term) -> str:
    op, args = term.op, term.args
    if op == "var":
        return getattr(term, "name", "") or "?"
    if op == "const":
        return str(term.value)
    if op == "sum":
        return _sum(term)
    if op == "product":
        return "*".join(map(_operand, args))
    if op in _INFIX:
        return f" {_INFIX[op]} ".join(map(_operand, args))
    if op in ("ge", "eq"):
        return f"{_show(args[0])} {'>=' if op == 'ge' else '=='} 0"
    if op == "not":
        return f"{_show(args[0].args[0])} != 0"
    if op == "ite":
        return f"{_operand(args[0])} ? {_operand(args[1])} : {_operand(args[2])}"
    if op in ("group", "wrap"):
        return _show(args[0])
    if op == "pow2":
        return f"1 << {_operand(args[0])}"
    return f"{op}({', '.join(map(_show, args))})" if args else op


def _operand(term: Term) -> str:
    return _show(term) if term.op in ("var", "const", "min", "max") else f"({_show(term)})"


def _sum(term: Term) -> str:
    pieces = []
    for monomial, coefficient in sorted(term.parts.items(), key=lambda part: part[1] < 0):
        text = _show(monomial) if monomial.op == "product" else _operand(monomial)
        scaled = text if abs(coefficient) == 1 else f"{abs(coefficient)}*{text}"
        pieces.append(("- " if coefficient < 0 else "+ ") + scaled)
    if term.value:
        pieces.append(f"{'-' if term.value < 0 else '+'} {abs(term.value)}")
    text = " ".join(pieces)
    return text[2:] if text[0] == "+" else "-" + text[2:]
