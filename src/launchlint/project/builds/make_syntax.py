"""A Makefile as a list of statements.

What a line means depends on the rule before it, and one slip of the grammar would lose the rest of
the file. So tree-sitter gets one line at a time, with its references masked.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

import tree_sitter_make
from tree_sitter import Language, Node, Parser

_LINE = re.compile(r"(?:\\.|[^\n])*\n?", re.DOTALL)
_CONTINUATION = re.compile(r"\s*\\\n\s*")
_COMMENT = re.compile(r"(?<!\\)#.*", re.DOTALL)
_DIRECTIVE = re.compile(
    r"(ifn?eq|ifn?def|else|endif|[-s]?include|vpath|define)(?![^\s(])(?!\s*[:+?]?=)"
)
_MODIFIERS = re.compile(r"(?:(?:override|export|private)(?:\s+(?![\s:+?=])|$))*")
_OPERATORS = ("=", ":=", "::=", "?=", "+=", "!=")


class Statement(NamedTuple):
    kind: Literal["assign", "rule", "directive", "other"]
    left: str  # the variable, the targets, or the directive's keyword
    right: str
    operator: str = ""
    targets: str = ""  # of a target-specific assignment
    modifiers: str = ""


class Line(NamedTuple):
    number: int
    text: str  # as written, with its continuations
    body: str = ""  # of a `define`


def lines_of(text: str) -> list[Line]:
    found: list[Line] = []
    number, depth = 1, 0
    for written in _LINE.findall(text):
        opens = bool(re.match(r" *(?:override +|export +)?define\s", written))
        if depth:
            depth += opens - bool(re.match(r"\s*endef\b", written))
            found[-1] = found[-1]._replace(body=found[-1].body + written * bool(depth))
        elif written.strip():
            found.append(Line(number, written.removesuffix("\n")))
            depth = opens
        number += written.count("\n")
    return found


def joined(text: str) -> str:
    return _CONTINUATION.sub(" ", text)


@cache
def statement_of(line: str) -> Statement:
    text = _COMMENT.sub("", joined(line)).replace("\\#", "#").strip()
    prefix = _MODIFIERS.match(text)
    modifiers = prefix[0] if prefix else ""
    text = text[len(modifiers) :]
    if directive := _DIRECTIVE.match(text):
        return Statement("directive", directive[1], text[directive.end() :].strip())
    shape = masked(text)
    # Only the part up to the first `=` decides what the line is.
    head = shape[: shape.index("=") + 1] + "x" if "=" in shape else shape
    if ":" in head or "=" in head:
        root = _parser().parse(re.sub(r"[^\s:=+?!;|]", "x", head).encode() + b"\n").root_node
        for node in root.named_children[:1]:
            if node.type in ("variable_assignment", "shell_assignment"):
                return _assignment(node, text)._replace(modifiers=modifiers)
        if ":" in head:
            colon = head.index(":")
            return Statement("rule", text[:colon], text[colon + 1 :].removeprefix(":"))
    return Statement("other", text, "", modifiers=modifiers)


def _assignment(node: Node, text: str) -> Statement:
    operator = next((child for child in node.children if child.type in _OPERATORS), None)
    if operator is None:
        return Statement("other", text, "")
    targets, _, name = text[: operator.start_byte].rpartition(":" if _is_specific(node) else "\0")
    value = text[operator.end_byte :].lstrip()
    return Statement("assign", (name.split() or [""])[-1], value, operator.type, targets)


def _is_specific(assignment: Node) -> bool:
    return assignment.child_by_field_name("target_or_pattern") is not None


@cache
def _parser() -> Parser:
    return Parser(Language(tree_sitter_make.language()))


def references(text: str) -> Iterator[tuple[int, int]]:
    """The start and the end of each outermost `$x`, `$(...)` and `${...}`."""
    end = 0
    while (start := text.find("$", end)) >= 0:
        opener, end = text[start + 1 : start + 2], start + 2
        if opener in ("(", "{"):
            depth = 1
            for bracket in re.compile(r"[()]" if opener == "(" else r"[{}]").finditer(text, end):
                depth += 1 if bracket[0] == opener else -1
                end = bracket.end()
                if not depth:
                    break
        yield start, min(end, len(text))


def masked(text: str) -> str:
    """Of the same length, with a plain word for each reference."""
    parts, done = [], 0
    for start, end in references(text):
        parts += [text[done:start], "x" * (end - start)]
        done = end
    return "".join([*parts, text[done:]])


def split_outside(text: str, separator: str, most: int = -1) -> list[str]:
    """Splits, but not within a reference."""
    parts, start = [], 0
    for part in masked(text).split(separator, most):
        parts.append(text[start : start + len(part)])
        start += len(part) + 1
    return parts
