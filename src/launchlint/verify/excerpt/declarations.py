"""Turns the declarations that device code could use into pieces, without their host-only parts."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from launchlint.frontend.clang import kinds
from launchlint.source.tokens import CLOSERS, OPENERS, identifiers, tokens
from launchlint.verify.excerpt.live_files import Edit, LiveFiles
from launchlint.verify.excerpt.pieces import Piece
from launchlint.verify.excerpt.tree import Node

RECORDS = kinds.RECORDS | {kinds.CLASS_TEMPLATE, kinds.PARTIAL_SPECIALISATION}
FUNCTIONS = kinds.FUNCTIONS | {kinds.FUNCTION_TEMPLATE}
# Cursor kinds that only excerpts need.
ALIASES = frozenset({20, 36, 601})  # a typedef, an alias, an alias template
_OTHER_NAMES = frozenset({33, 35, 604})  # a namespace alias, a using-declaration, a concept
_USING_NAMESPACE, _PACKED = 34, 408
_PREPROCESSING = range(500, 600)
_ON_DEVICE = frozenset(
    {kinds.CONSTANT_ATTR, kinds.DEVICE_ATTR, kinds.GLOBAL_ATTR, kinds.SHARED_ATTR}
)

_DEVICE_WORDS = frozenset({"__device__", "__global__", "__constant__", "constexpr"})
_HOST_TYPE = re.compile(
    r"\bstd::(?!array|pair|tuple|complex|integral_constant|enable_if|conditional|is_)"
    r"|\bthrust::(?!complex|pair|tuple)|\bat::Tensor\b|^(struct )?(CU|cu[a-z]+[A-Z])\w* \*$"
)
_EXPLICIT_INSTANTIATION = re.compile(r"(extern\s+)?template\s+[^<\s]")


class Declaration(NamedTuple):
    """Nodes that share their text, as in `typedef struct {...} name;` or `int a, b;`."""

    nodes: tuple[Node, ...]
    start: int
    end: int
    namespaces: tuple[str, ...]

    @property
    def path(self) -> str:
        return self.nodes[0].path

    @property
    def kernels(self) -> list[Node]:
        return [
            node for node in self.nodes if any(c.kind == kinds.GLOBAL_ATTR for c in node.children)
        ]


def declarations(
    nodes: list[Node], files: LiveFiles, namespaces: tuple[str, ...] = ()
) -> list[Declaration]:
    found: list[Declaration] = []
    for node in nodes:
        if node.library or node.kind in _PREPROCESSING:
            continue
        if node.kind == kinds.NAMESPACE:
            inline = files.text(node.path).startswith("inline", node.start)
            opening = f"{'inline ' * inline}namespace {node.name}".strip()
            found += declarations(node.children, files, (*namespaces, opening))
        elif node.kind in (kinds.LINKAGE, kinds.UNEXPOSED_DECL) and not node.name:
            found += declarations(node.children, files, namespaces)
        else:
            start, end = _extent(node, files)
            current = Declaration((node,), start, end, namespaces)
            while found and found[-1].path == node.path and _overlap(found[-1], current):
                last = found.pop()
                start, end = min(start, last.start), max(end, last.end)
                current = Declaration((*last.nodes, *current.nodes), start, end, namespaces)
            found.append(current)
    return found


def _overlap(first: Declaration, second: Declaration) -> bool:
    return first.start < second.end and second.start < first.end


def _extent(node: Node, files: LiveFiles) -> tuple[int, int]:
    """With the attributes on either side, and the semicolon."""
    attributes = [c for c in node.children if c.kind in kinds.ATTRIBUTES and c.path == node.path]
    # A redeclaration inherits attributes that stand far above it.
    text = files.text(node.path)
    start, end = node.start, files.end(node)
    for attribute in attributes:
        if attribute.start < start and not {";", "}"} & {*text[attribute.start : start]}:
            start = attribute.start
    if node.kind in FUNCTIONS and any(child.kind == kinds.COMPOUND for child in node.children):
        return start, end
    depth = 0
    for offset, token in tokens(text, end):
        depth += (token in OPENERS) - (token in CLOSERS)
        if token == ";" and depth == 0:
            return start, offset + 1
        trailing = token in ("__attribute__", "=", "default", "delete", "0", ")") or any(
            attribute.start == offset for attribute in attributes
        )
        if depth < 0 or (depth == 0 and not trailing):
            break
    return start, end


def piece_of(declaration: Declaration, files: LiveFiles, edits: list[Edit]) -> Piece | None:
    """None if device code can have no use for it."""
    path, start, end = declaration.path, declaration.start, declaration.end
    nodes = [node for node in declaration.nodes if _serves_device(node, files)]
    if not nodes or _EXPLICIT_INSTANTIATION.match(files.text(path), start):
        return None
    first = nodes[0]
    own = [edit for node in nodes for edit in _class_edits(node, files)]
    text = files.cut(path, start, end, [*edits, *own])
    if not text.endswith((";", "}")):
        text += ";"
    piece = Piece(
        files.order(path, start),
        text,
        frozenset(name for node in nodes for name in _names(node)),
        namespaces=declaration.namespaces,
        path=path,
        included=files.included_within(path, start, end),
        line=files.line(path, start),
        referenced=lambda: _called(nodes),
    )
    if first.kind == _USING_NAMESPACE:
        return piece._replace(opens=identifiers(text)[-1], line=0)
    operator = first.kind in FUNCTIONS and not _plain(first.name).isidentifier()
    if first.parent.kind in RECORDS:
        owner = _plain(first.parent.name)
        return piece._replace(owner=owner, names=frozenset([owner]) if operator else piece.names)
    if operator:
        types = [child.type for child in first.children if child.kind == kinds.PARAMETER]
        operands = frozenset(identifiers(" ".join(types))) - {"const", "float", "int", "unsigned"}
        return piece._replace(names=operands or frozenset(["operator"]), defines=False)
    return piece if piece.names else None


def _plain(name: str) -> str:
    return name if name.startswith("operator") else name.partition("<")[0]


def _names(node: Node) -> Iterator[str]:
    if _plain(node.name).isidentifier():
        yield _plain(node.name)
    if node.kind == kinds.ENUM:
        yield from (child.name for child in node.children if child.kind == kinds.ENUMERATOR)


def _called(nodes: list[Node]) -> Iterator[str]:
    for node in nodes:
        if node.kind in FUNCTIONS:
            yield from (part.name for part in node.descendants() if part.kind == kinds.NAME)


def _serves_device(node: Node, files: LiveFiles) -> bool:
    if node.kind in FUNCTIONS or node.kind in (kinds.VARIABLE, kinds.UNEXPOSED_DECL):
        return _is_on_device(node, files) or node.is_constant
    return node.kind in RECORDS | ALIASES | _OTHER_NAMES | {kinds.ENUM, _USING_NAMESPACE}


def _is_on_device(node: Node, files: LiveFiles) -> bool:
    if any(child.kind in _ON_DEVICE for child in node.children):
        return True
    head = files.text(node.path)[node.start : node.end].partition("{")[0]
    return not _DEVICE_WORDS.isdisjoint(identifiers(head))


def _class_edits(record: Node, files: LiveFiles) -> Iterator[Edit]:
    """Edits that take out of a class what NVRTC could not compile, and keep its layout."""
    if record.kind not in RECORDS:
        return
    if any(child.kind == _PACKED and child.start >= record.end for child in record.children):
        # NVRTC ignores the attribute after the closing brace.
        offset, keyword = next(tokens(files.text(record.path), record.start))
        if keyword in ("struct", "class", "union"):
            yield offset, offset + len(keyword), f"{keyword} __attribute__((packed))"
    for member in record.children:
        if member.path != record.path or member.start <= record.start:
            continue
        yield from _class_edits(member, files)
        function = member.children[0] if member.kind == kinds.FRIEND and member.children else member
        if function.kind in FUNCTIONS and not _is_on_device(function, files):
            start, end = _extent(function, files)
            words = identifiers(files.text(member.path)[start:end].partition("{")[0])
            if "virtual" in words:
                yield start, end, f"virtual void launchlint_unused_{start}() {{}}"
            elif words[-1:] != ["default"]:
                yield min(start, member.start), end, ""
        elif member.kind in ALIASES | {kinds.FIELD, kinds.VARIABLE} and _HOST_TYPE.search(
            member.type
        ):
            size, alignment = member.layout
            fellows = [
                c for c in record.children if c.start == member.start and c.kind == kinds.FIELD
            ]
            if member.kind != kinds.FIELD:
                yield *_extent(member, files), ""
            elif size > 0 and member is fellows[-1]:  # `std::string a, b;` is one text
                names = ", ".join(f"{fellow.name}[{size}]" for fellow in fellows)
                yield *_extent(member, files), f"alignas({alignment}) char {names};"
