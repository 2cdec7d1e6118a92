"""A file as it is written: a syntax tree without macros expanded or types resolved."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property
from operator import attrgetter
from typing import Any

from tree_sitter import Language, Node, Parser
from tree_sitter_cuda import language

from launchlint.facts.findings import Edit
from launchlint.ir.source import Span
from launchlint.source.edits import Lines
from launchlint.source.python import is_python
from launchlint.source.tokens import (
    COMMENT_OR_STRING,
    CONTINUATION,
    blank,
    blank_comments_and_strings,
    is_continued,
)

NAMES = ("identifier", "type_identifier", "field_identifier")
LISTS = ("argument_list", "initializer_list", "kernel_call_syntax", "parameter_list")
LOOPS = ("for_statement", "while_statement", "do_statement", "for_range_loop")
_OPENCL_WORD = re.compile(
    r"\b(?:__(?:kernel|global|local|constant|private)\b"
    r"|(?:kernel|global|local|constant)(?= +[A-Za-z_]\w*[ *]+\w))"
)
_VALUE_MACRO = re.compile(
    r"^([ \t]*#[ \t]*define[ \t]+)(\w+)((?:\([\w, ]*\))?)[ \t]([^;{}#\\\n]*[\w)][ \t]*)\n", re.M
)
_ESCAPE = re.compile(rf"{CONTINUATION.pattern}|\\.")
_RAW_STRING = re.compile(r'(R"[^(]*\()([\s\S]*)(\)[^)]*")')
_LONG_STRING = re.compile(r"(\"{3}|'{3})([\s\S]*?)(\1)")
_DEEPEST = 200  # levels of one expression that are looked into

_start = attrgetter("start")


class Document:
    """With `embedded`, the code is what the file's string literals hold. Offsets are the file's."""

    def __init__(self, path: str, text: str, embedded: bool = False) -> None:
        self.path, self.text, self.embedded = path, text, embedded
        self.lines = Lines(text)
        self._mentions: dict[str, list[Code]] = {}

    @cached_property
    def code(self) -> str:
        if is_python(self.path):
            return blank_comments_and_strings(_kernels_of_script(self.text))
        return blank_comments_and_strings(_unquoted(self.text) if self.embedded else self.text)

    @cached_property
    def root(self) -> Code:
        plain = _OPENCL_WORD.sub(lambda word: blank(word[0]), self.code)
        plain = _VALUE_MACRO.sub(_as_declaration, plain)
        parser = Parser(Language(language()))
        return Code(self, parser.parse(plain.encode("ascii", "replace")).root_node)

    def at(self, span: Span) -> Code:
        """The smallest node that holds the place."""
        start, end = self.lines.offsets(span)
        return self.between(start, max(end, start + 1))

    def between(self, start: int, end: int) -> Code:
        node = self.root.node.named_descendant_for_byte_range(start, end)
        return Code(self, node) if node else self.root

    def mentions(self, name: str, within: Code | None = None) -> Iterator[Code]:
        if name not in self._mentions:
            # With the name first, the pattern is searched for as plain text.
            word = re.escape(name)
            matches = re.finditer(rf"{word}\b(?<!\w{word})", self.code) if name in self.text else ()
            nodes = (self.between(*match.span()) for match in matches)
            self._mentions[name] = [node for node in nodes if node.kind in NAMES]
        found = self._mentions[name]
        if within is None:
            return iter(found)
        first, last = (bisect_left(found, at, key=_start) for at in (within.start, within.end))
        return iter(found[first:last])

    def edit(self, start: int, end: int, text: str) -> Edit:
        return Edit(self.lines.span(self.path, start, end), text)

    def is_in_string(self, span: Span) -> bool:
        return self.at(span).kind in ("string_literal", "string_content", "concatenated_string")


class Code:
    """A node, with its document."""

    def __init__(self, document: Document, node: Node) -> None:
        self.document, self.node = document, node
        self.kind, self.start, self.end = node.type, node.start_byte, node.end_byte

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, Code) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def _identity(self) -> object:
        return self.document, self.start, self.end, self.kind

    @property
    def text(self) -> str:
        return self.document.text[self.start : self.end]

    @property
    def code(self) -> str:
        """Without comments and the contents of strings."""
        return self.document.code[self.start : self.end]

    @property
    def span(self) -> Span:
        return self.document.lines.span(self.document.path, self.start, self.end)

    @property
    def parent(self) -> Code:
        """The root is its own."""
        return Code(self.document, self.node.parent or self.node)

    @property
    def parts(self) -> list[Code]:
        return [Code(self.document, child) for child in self.node.named_children]

    @property
    def operator(self) -> str:
        found = self.field("operator")
        return found.text if found else ""

    @property
    def indentation(self) -> str:
        """What stands before the first code of its line, which in a string includes the quote."""
        start = self.document.text.rfind("\n", 0, self.start) + 1
        line = self.document.code[start : self.end]
        return self.document.text[start : start + len(line) - len(line.lstrip())]

    @property
    def is_in_macro(self) -> bool:
        start = self.document.code.rfind("\n", 0, self.start) + 1
        return self.document.code[start : self.end].lstrip().startswith("#")

    @property
    def is_alone(self) -> bool:
        """Whether it has its lines to itself, but for a `//` comment."""
        text = self.document.text
        before = text[text.rfind("\n", 0, self.start) + 1 : self.start]
        after, line_end, _ = text[self.end :].partition("\n")
        return not before.strip() and bool(line_end) and after.strip()[:2] in ("", "//")

    def field(self, name: str) -> Code | None:
        child = self.node.child_by_field_name(name)
        return child and Code(self.document, child)

    def holds(self, other: Code) -> bool:
        return (
            self.document is other.document and self.start <= other.start <= other.end <= self.end
        )

    def ancestors(self) -> Iterator[Code]:
        """From itself outwards."""
        node: Node | None = self.node
        for _ in range(_DEEPEST):
            if node is None:
                return
            yield Code(self.document, node)
            node = node.parent

    def enclosing(self, *kinds: str) -> Code | None:
        return next((each for each in self.ancestors() if each.kind in kinds), None)

    def walk(self, *kinds: str) -> Iterator[Code]:
        pending = [self.node]
        while pending:
            node = pending.pop()
            if not kinds or node.type in kinds:
                yield Code(self.document, node)
            pending += reversed(node.named_children)

    @property
    def function(self) -> Code | None:
        """The outermost: a loop macro with a body looks like a function too."""
        found = [each for each in self.ancestors() if each.kind == "function_definition"]
        return found[-1] if found else None

    @property
    def statement(self) -> Code:
        kinds = ("_statement", "declaration")
        found = (each for each in self.ancestors() if each.kind.endswith(kinds))
        return next((each for each in found if each.kind != "parameter_declaration"), self)

    @property
    def bare(self) -> Code:
        """Without parentheses and casts around it."""
        inner = self
        while inner.parts and (
            inner.kind in ("parenthesized_expression", "cast_expression", "condition_clause")
        ):
            inner = inner.parts[-1]
        return inner

    @property
    def arguments(self) -> list[Code]:
        found = self.field("arguments")
        return found.parts if found else []

    @property
    def callee(self) -> str:
        """The last name of what a call calls, without template arguments."""
        function = self.field("function")
        names = re.findall(r"\w+", function.text.partition("<")[0]) if function else ()
        return names[-1] if names else ""

    def replaced_by(self, text: str) -> Edit:
        return self.document.edit(self.start, self.end, text)

    def followed_by_line(self, statement: str) -> Edit:
        """Adds a statement on a line of its own, where nothing but a comment ends this line."""
        document, indentation = self.document, self.indentation
        end = (document.text + "\n").index("\n", self.end)
        rest = document.text[self.end : end]
        if document.code[self.end : end].strip() or "/*" in rest.rpartition("*/")[2]:
            return document.edit(self.end, self.end, f" {statement}")
        if document.embedded and '"' in indentation:  # each line is a string of its own
            if rest.rstrip() != '\\n"' or indentation.count('"') > 1:
                return document.edit(self.end, self.end, f" {statement}")
            return document.edit(end, end, f"\n{indentation}{statement}{rest.rstrip()}")
        if is_continued(rest) or (document.embedded and '"' in rest) or indentation.strip():
            return document.edit(self.end, self.end, f" {statement}")
        return document.edit(end, end, f"\n{indentation}{statement}")


def operand(text: str, loosest: str = "*") -> str:
    """The expression, in parentheses if it has an operator that binds less than `loosest`."""
    outer = text
    while (shorter := re.sub(r"\([^()]*\)|\[[^\[\]]*\]|->|_cast<[^<>]*>|::", "", outer)) != outer:
        outer = shorter
    looser = {"+": "<>=&|^?,", "*": "-+<>=&|^?,", "": "-+*/%<>=&|^?,"}[loosest]
    return f"({text})" if any(sign in outer for sign in looser) else text


def names_in(code: Code) -> Iterable[Code]:
    return code.walk(*NAMES)


def _as_declaration(macro: re.Match[str]) -> str:
    """`#define N 4` as `auto N=4;`, of the same length."""
    start, name, parameters, value = macro.groups()
    return f"{'auto'.rjust(len(start) - 1)} {name}{blank(parameters)}={value};"


def _kernels_of_script(text: str) -> str:
    """Only its long strings hold code of this syntax."""
    parts = _LONG_STRING.split(text)
    return "".join(part if n % 4 == 2 else blank(part) for n, part in enumerate(parts))


def _unquoted(text: str) -> str:
    """Only what the runs of literals hold that look like code, each character in its place."""
    runs: list[list[re.Match[str]]] = []
    done = 0
    for match in COMMENT_OR_STRING.finditer(text):
        if not runs or text[done : match.start()].strip(" \t\n,\\"):
            runs.append([])
        runs[-1] += [match] if match[0][0] in 'R"' else []
        done = match.end()
    parts, done = [], 0
    for run in runs:
        if {*";{"} <= {*"".join(match[0] for match in run)}:
            for match in run:
                parts += [blank(text[done : match.start()]), _contents(match[0])]
                done = match.end()
    return "".join(parts) + blank(text[done:])


def _contents(literal: str) -> str:
    if raw := _RAW_STRING.fullmatch(literal):
        return blank(raw[1]) + raw[2] + blank(raw[3])
    return f" {_ESCAPE.sub(_unescaped, literal[1:-1])} "


def _unescaped(escape: re.Match[str]) -> str:
    return {"\\n": " \n", '\\"': ' "'}.get(escape[0], blank(escape[0]))
