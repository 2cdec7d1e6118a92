"""A CMake file as nested commands."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

import tree_sitter_cmake
from tree_sitter import Language, Node, Parser

_BLOCKS = ("if_condition", "foreach_loop", "while_loop", "function_def", "macro_def", "block_def")


class Argument(NamedTuple):
    text: str
    quoted: bool = False
    literal: bool = False  # in brackets, where nothing is expanded


class Call(NamedTuple):
    name: str  # in lower case
    arguments: tuple[Argument, ...]
    text: str
    line: int
    body: tuple[Call, ...] = ()
    otherwise: tuple[Call, ...] = ()  # of an `if`: its `elseif` or `else`


def calls_of(text: str) -> tuple[Call, ...]:
    return _calls(_parser().parse(text.encode("utf-8", "replace") + b"\n").root_node)


@cache
def _parser() -> Parser:
    return Parser(Language(tree_sitter_cmake.language()))


def _calls(parent: Node) -> tuple[Call, ...]:
    found: list[Call] = []
    for node in parent.named_children:
        if node.type == "normal_command":
            found.append(_call(node))
        elif node.type in _BLOCKS:
            found += _block(node)
    return tuple(found)


def _block(block: Node) -> tuple[Call, ...]:
    arms: list[Call] = []
    for node in block.named_children:
        if node.type == "body" and arms:
            arms[-1] = arms[-1]._replace(body=_calls(node))
        elif node.type.endswith("_command") and not node.type.startswith("end"):
            arms.append(_call(node))
    rest: tuple[Call, ...] = ()
    for arm in reversed(arms):
        rest = (arm._replace(otherwise=rest),)
    return rest


def _call(node: Node) -> Call:
    lists = (child for child in node.children if child.type == "argument_list")
    parts = (part for each in lists for part in each.children if "comment" not in part.type)
    arguments: list[Argument] = []
    end = -1
    for part in parts:
        if part.start_byte == end and part.type == "argument":  # as in NAME="text"
            arguments[-1] = Argument(arguments[-1].text + _text(part))
        else:
            arguments.append(_argument(part))
        end = part.end_byte if part.type == "argument" else -1
    name = _text(node.children[0]).lower()
    return Call(name, tuple(arguments), _text(node), node.start_point[0] + 1)


def _argument(node: Node) -> Argument:
    text, kind = _text(node), node.children[0].type if node.children else ""
    if kind == "bracket_argument":
        width = text.index("[", 1) + 1
        return Argument(text[width:-width], quoted=True, literal=True)
    return Argument(text[1:-1], quoted=True) if kind == "quoted_argument" else Argument(text)


def _text(node: Node) -> str:
    return (node.text or b"").decode("utf-8", "replace")
