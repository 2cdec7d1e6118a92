"""An edit that has not been tried yet."""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple

from launchlint.facts.findings import Edit
from launchlint.ir.source import Span
from launchlint.repairs.syntax import Code
from launchlint.source.edits import applied


class Odds(IntEnum):
    """How well the code alone speaks for an edit. A less likely one is no rival of a likelier."""

    TELLING = 0  # a well-known slip, in its usual form
    LIKELY = 1
    POSSIBLE = 2
    REMOTE = 3
    LAST = 4


class Proposal(NamedTuple):
    odds: Odds
    mistake: str  # what is wrong at the cause, if the edit is right
    advice: str
    cause: Span
    edits: tuple[Edit, ...]
    doubt: float = 0.0  # orders those of equal odds
    settled: bool = True  # False: it holds a value that only the author can confirm


def rewrite(
    odds: Odds, mistake: str, code: Code, *changes: tuple[Code, str], doubt: float = 0.0
) -> Proposal:
    """Replaces parts of `code`, which the advice quotes whole."""
    edits = tuple(part.replaced_by(text) for part, text in changes)
    document = code.document
    tail = len(document.text) - code.end
    text = applied(document.text, edits)
    new = text[code.start : len(text) - tail]
    advice = f"replace `{one_line(code.text)}` with `{one_line(new)}`"
    return Proposal(odds, mistake, advice, changes[0][0].span, edits, doubt)


def replacement(odds: Odds, mistake: str, code: Code, text: str, doubt: float = 0.0) -> Proposal:
    return rewrite(odds, mistake, code, (code, text), doubt=doubt)


def addition(odds: Odds, mistake: str, after: Code, statement: str, doubt: float = 0.0) -> Proposal:
    """A statement, which has to stand in a block."""
    advice = f"add `{statement}` after `{_start_of(after)}`"
    return Proposal(odds, mistake, advice, after.span, (after.followed_by_line(statement),), doubt)


def one_line(text: str) -> str:
    return " ".join(text.split())


def _start_of(code: Code, most: int = 48) -> str:
    text = one_line(code.code)
    return text if len(text) <= most else text[: most - 3].rstrip() + "..."
