"""Rebuilds a lambda that is passed to a kernel as a named struct with the same captures.

The closure's type is local to host code, which the excerpt leaves out.
"""

from __future__ import annotations

import os
import re
from typing import NamedTuple

from launchlint.frontend.clang import kinds
from launchlint.frontend.clang.libclang import api
from launchlint.source.tokens import group, identifiers, tokens
from launchlint.verify.excerpt.declarations import ALIASES, FUNCTIONS, Declaration
from launchlint.verify.excerpt.live_files import Edit, LiveFiles
from launchlint.verify.excerpt.pieces import LAST, Piece
from launchlint.verify.excerpt.request import ExcerptError
from launchlint.verify.excerpt.tree import Node

LAMBDA_TYPE = re.compile(r"\(lambda at (?P<path>.+?):(?P<line>\d+):(?P<column>\d+)\)")
_ANNOTATION = re.compile(r"\b__(host|device)__\b")
_CALL = "template <class C, class... A> __device__ decltype(auto) {}(const C &self, A &&...args)"


class Closure(NamedTuple):
    name: str  # qualified
    piece: Piece
    owner: Node | None  # the class whose `this` it captures
    edit: Edit | None  # to that class


def rebuild(type_name: re.Match[str], found: list[Declaration], files: LiveFiles) -> Closure:
    declaration, function, node = _locate(type_name, found, files)
    name = f"launchlint_closure_{node.start}"
    stream = tokens(files.text(node.path), node.start + 1)
    # Called at once, and capturing by reference, it sees the struct's members by their names.
    body = "[&]" + files.cut(node.path, group(stream)[-1][0] + 1, files.end(node))
    body = _ANNOTATION.sub("", body)  # NVRTC refuses them on a lambda
    fields = _captures(node)
    captured = [field for field in fields if field != "this"]
    run = "".join(f"  auto &&{field} = const_cast<C &>(self).{field};\n" for field in captured)
    run += "".join(f"  {local}\n" for local in _locals(function, node, captured, files))
    run += f"  return {body}(static_cast<A &&>(args)...);\n"

    members = ""
    for field, kind in fields.items():
        member = "launchlint_this" if field == "this" else field
        members += f"  using {member}_type = {kind};\n  {member}_type {member};\n"
    call, owner, edit = f"{name}_call", None, None
    if "this" in fields:
        owner = function.parent
        edit = (owner.end - 1, owner.end - 1, f"public: {_CALL.format(call)};\n")
        pointer = "launchlint_this" if fields["this"].endswith("*") else "&launchlint_this"
        scope = _spelled(owner.type)
        head, call = _CALL.format(f"{scope}::{call}"), f"const_cast<{scope} *>({pointer})->{call}"
    else:
        head = _CALL.format(call)
    text = (
        f"{head} {{\n{run}}}\nstruct {name} {{\n{members}"
        "  template <class... A> __device__ decltype(auto) operator()(A &&...args) const {\n"
        f"    return {call}(*this, static_cast<A &&>(args)...);\n  }}\n}};"
    )
    scopes = [opening.partition("namespace")[2].strip() for opening in declaration.namespaces]
    piece = Piece(
        LAST,
        text,
        frozenset([name]),
        namespaces=declaration.namespaces,
        path=node.path,
        included=files.included_within(node.path, function.start, function.end),
    )
    return Closure("::".join([*filter(None, scopes), name]), piece, owner, edit)


def _spelled(type_name: str) -> str:
    return type_name.replace("(anonymous namespace)::", "")


def _locate(
    type_name: re.Match[str], found: list[Declaration], files: LiveFiles
) -> tuple[Declaration, Node, Node]:
    line, column = int(type_name["line"]), int(type_name["column"])
    file_name = os.path.basename(type_name["path"])
    for declaration in found:
        if os.path.basename(declaration.path) != file_name:
            continue
        lines = files.text(declaration.path).split("\n")
        offset = sum(len(text) + 1 for text in lines[: line - 1]) + column - 1
        chain = _enclosing(list(declaration.nodes), offset)
        function = next((node for node in chain if node.kind in FUNCTIONS), None)
        lambdas = [node for node in chain if node.kind == kinds.LAMBDA and node.start == offset]
        if function is not None and lambdas:
            if any(node.kind in kinds.TEMPLATES for node in (*chain, function.parent)):
                raise ExcerptError("its lambda is written in a template, which is not supported")
            return declaration, function, lambdas[0]
    raise ExcerptError(f"the lambda at {file_name}:{line} was not found")


def _enclosing(nodes: list[Node], offset: int) -> list[Node]:
    """All nodes that hold the offset, outermost first."""
    chain = [node for node in nodes if node.start <= offset < node.end]
    for node in chain:
        chain += [child for child in node.children if child.start <= offset < child.end]
    return chain


def _captures(node: Node) -> dict[str, str]:
    """Each capture's name and type, in the closure's order.

    A field is located where its variable is first named; one that is not is `this`.
    """
    named = {
        part.location.raw: part.spelling
        for part in node.cursor.descendants()
        if part.kind in (kinds.NAME, kinds.VARIABLE_REF)
    }
    return {
        named.get(field.location.raw, "this"): _spelled(field.type.canonical.spelling)
        for field in node.cursor.type.members(api.Type_visitFields)
    }


def _locals(function: Node, node: Node, captured: list[str], files: LiveFiles) -> list[str]:
    """The host function's aliases and constants, which a lambda uses without capturing them."""
    used = set(identifiers(files.cut(node.path, node.start, files.end(node)))) - {*captured}
    earlier = [
        part for part in function.descendants() if part.path == node.path and part.end <= node.start
    ]
    texts = []
    for part in reversed(earlier):
        if part.name in used and (part.is_constant or part.kind in ALIASES):
            texts.append(files.cut(part.path, part.start, files.end(part)) + ";")
            used = (used | {*identifiers(texts[-1])}) - {part.name, *captured}
    return texts[::-1]
