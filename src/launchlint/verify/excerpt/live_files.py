"""The user's files as the preprocessor read them: live text, order, macros and includes."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from launchlint.frontend.clang.parsing import Parse, SourceFile
from launchlint.source.tokens import DIRECTIVE, blank, blank_comments_and_strings
from launchlint.verify.excerpt.pieces import Piece
from launchlint.verify.excerpt.tree import Node

_MACRO_DEFINITION, _MACRO_EXPANSION, _INCLUSION = 501, 502, 503
_CONDITIONAL = re.compile(r"\s*#\s*(if|ifn?def|elif|elifn?def|else|endif|pragma\s+once)\b")
_UNDEF = re.compile(r"\s*#\s*undef\s+(\w+)")
_PACK = re.compile(r"\s*#\s*pragma\s+pack\b")

Edit = tuple[int, int, str]  # replaces the text from one offset to another


class LiveFiles:
    """Text here has one character for each byte, as libclang's offsets count bytes."""

    def __init__(self, parse: Parse, nodes: list[Node]) -> None:
        self._parse = parse
        self._files = {file.path: file for file in parse.project_files}
        self._texts: dict[str, str] = {}
        self._orders: dict[str, tuple[int, ...]] = {parse.main.path: ()}
        self._includes: list[tuple[Node, str]] = []
        self._expansions = {(n.path, n.start): n.end for n in nodes if n.kind == _MACRO_EXPANSION}
        self._macros = [node for node in nodes if node.kind == _MACRO_DEFINITION]
        self.system_headers: list[str] = []
        for node in nodes:
            if node.kind != _INCLUSION:
                continue
            included = node.included
            if included is None or included.library:
                self.system_headers.append(node.name)
            else:
                path = self._first_name(included)
                self._orders.setdefault(path, self.order(node.path, node.start))
                self._includes.append((node, path))

    def _first_name(self, file: SourceFile) -> str:
        """Links give one file several names, and its declarations bear the first."""
        on_disk = filter(os.path.exists, self._files)
        same = (path for path in on_disk if os.path.samefile(path, file.path))
        return file.path if file.path in self._files else next(same)

    def included_within(self, path: str, start: int, end: int) -> tuple[str, ...]:
        """The files whose text `cut` puts in."""
        within = (pair for pair in self._includes if pair[0].path == path)
        return tuple(included for node, included in within if start < node.start < end)

    def order(self, path: str, offset: int) -> tuple[int, ...]:
        return (*self._orders.get(path, ()), offset)

    def line(self, path: str, offset: int) -> int:
        return self.text(path).count("\n", 0, offset) + 1

    def end(self, node: Node) -> int:
        """A node that ends in a macro's argument is said to end where that macro's use starts."""
        ends_in_macro = self.text(node.path)[node.end - 1 : node.end] not in ("}", ")", ";")
        return self._expansions.get((node.path, node.end), node.end) if ends_in_macro else node.end

    def text(self, path: str) -> str:
        """The file, with conditionals resolved as they were for the analysis."""
        if path not in self._texts:
            file = self._files[path]
            directives = DIRECTIVE.finditer(file.code)
            gaps = [match.span() for match in directives if _CONDITIONAL.match(match[0])]
            gaps += self._parse.skipped(file)
            text = file.text
            for start, end in gaps:
                text = text[:start] + blank(text[start:end]) + text[end:]
            self._texts[path] = text
        return self._texts[path]

    def cut(self, path: str, start: int, end: int, edits: list[Edit] | None = None) -> str:
        edits = list(edits or ())
        for node, included in self._includes:  # as in a table whose rows are in another file
            if node.path == path and start < node.start < end:
                edits.append((node.start, node.end, self.text(included)))
        text = self.text(path)
        parts = []
        for first, last, replacement in sorted(edits):
            if first >= start:
                parts += [text[start:first], replacement, "\n" * text.count("\n", first, last)]
                start = last
        return "".join([*parts, text[start:end]]).encode("latin-1").decode(errors="replace")

    def directives(self) -> Iterator[Piece]:
        defined = set()
        for node in self._macros:
            text = "#define " + self.cut(node.path, node.start, node.end)
            if node.name in defined:
                text = f"#undef {node.name}\n{text}"
            defined.add(node.name)
            order = self.order(node.path, node.start)
            yield Piece(order, text, frozenset([node.name]), path=node.path)
        for path in self._orders:
            for match in DIRECTIVE.finditer(blank_comments_and_strings(self.text(path))):
                order, text = self.order(path, match.start()), match[0].strip()
                if undefined := _UNDEF.match(text):
                    yield Piece(order, text, frozenset([undefined[1]]), defines=False)
                elif _PACK.match(text):
                    yield Piece(order, text, path=path)
