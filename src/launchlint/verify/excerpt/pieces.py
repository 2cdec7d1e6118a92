"""Chooses the declarations that a kernel needs, and joins them into one text.

The choice goes by name, not by the syntax tree's references: a template's dependent names and
code that did not parse have none.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

from launchlint.source.tokens import identifiers
from launchlint.verify.excerpt.library import NAMESPACES, prelude

LAST = (1 << 62,)  # the order of what follows all of the user's text


class Piece(NamedTuple):
    """One declaration at namespace scope, or one directive."""

    order: tuple[int, ...]  # offsets of the #includes that lead to it, then its own
    text: str
    names: frozenset[str] = frozenset()  # using any of these calls for it; empty: always kept
    owner: str = ""  # a member defined outside its class is kept only with that class
    defines: bool = True  # False if `names` only call for it, as an operator's operands do
    namespaces: tuple[str, ...] = ()  # "namespace a", "inline namespace b", "namespace"
    path: str = ""
    included: tuple[str, ...] = ()  # other files whose text is part of it
    line: int = 0
    opens: str = ""  # for `using namespace a::b;`, b
    # The names that the tree shows it to use, which finds those that ## put together.
    referenced: Callable[[], Iterable[str]] = tuple


def assemble(
    pieces: Sequence[Piece], roots: Sequence[Piece], kernel: str, included: Collection[str]
) -> tuple[str, set[str]]:
    """`roots` with all that they, and the template arguments in `kernel`, need of `pieces`.

    Also gives the files that the text was taken from.
    """
    directives = [piece for piece in pieces if piece.opens]
    opened = [piece.opens for piece in directives if piece.opens in NAMESPACES]
    others = [piece for piece in pieces if not piece.opens]
    kept, used = _closure(others, roots, [*identifiers(kernel), *opened])
    scopes = dict.fromkeys(piece.namespaces for piece in kept if piece.namespaces)
    known = {*opened, *(opening.split()[-1] for scope in scopes for opening in scope)}
    directives = [piece for piece in directives if piece.opens in known]
    defined = {name for piece in kept if piece.defines for name in piece.names}

    lines = [prelude(used, defined, included)]
    if directives:  # one may come before the first declaration that is kept of its namespace
        lines += [_inside(scope, "") for scope in scopes]
    for piece in sorted([*kept, *directives], key=lambda piece: piece.order):
        text = piece.text
        if piece.line:  # so that the compiler's errors name the user's file
            name = os.path.basename(piece.path).replace('"', "").replace("\\", "")
            text = f'#line {piece.line} "{name}"\n{text}'
        lines.append(_inside(piece.namespaces, f"\n{text}\n").strip("\n"))
    text = "\n".join(line.rstrip() for line in "\n".join(lines).strip().split("\n")) + "\n"
    paths = {path for piece in (*kept, *directives) for path in (piece.path, *piece.included)}
    return text, paths - {""}


def _inside(namespaces: tuple[str, ...], text: str) -> str:
    return " ".join(f"{opening} {{" for opening in namespaces) + text + "}" * len(namespaces)


def _closure(
    pieces: Sequence[Piece], roots: Sequence[Piece], names: Iterable[str]
) -> tuple[list[Piece], set[str]]:
    kept: list[Piece] = []
    used = set(names)
    waiting = list(pieces)
    fresh = list(roots)
    while fresh:
        kept += fresh
        for piece in fresh:
            used.update(identifiers(piece.text), piece.referenced())
        # `make_float3(...)` gives a value of a type that the text need not name.
        used.update([name.removeprefix("make_") for name in used])
        fresh = [piece for piece in waiting if _is_needed(piece, used)]
        waiting = [piece for piece in waiting if not _is_needed(piece, used)]
    return kept, used


def _is_needed(piece: Piece, used: set[str]) -> bool:
    if piece.owner and piece.owner not in used:
        return False
    return not piece.names or not piece.names.isdisjoint(used)
