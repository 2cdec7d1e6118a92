"""Finds `launchlint:` comments and keeps track of which ones found their function."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from launchlint.frontend.clang import kinds
from launchlint.frontend.clang.libclang import Cursor, lazy
from launchlint.frontend.clang.parsing import Parse, SourceFile
from launchlint.frontend.index.top_level import TopLevel
from launchlint.ir.program import Diagnostic
from launchlint.ir.source import Span
from launchlint.source.tokens import COMMENT_OR_STRING

_HOLDERS = kinds.FUNCTIONS | kinds.TEMPLATES | kinds.RECORDS
_MARK = re.compile(r"(?://[/!]*|/\*[*!]*)\s*launchlint:\s*(.*?)\s*(?:\*+/)?", re.DOTALL)
_SHAPE = re.compile(r"shape\s*\((.+?)\)\s*=\s*\[(.*)\]((?:\s+(?:contiguous|cuda))*)", re.DOTALL)
_VALUES = re.compile(r"values\s*\((.+?)\)\s*in\s*\[(.*)([])])", re.DOTALL)
_EXPECTED = (
    "expected `assume CONDITION`, `extent(POINTER) = COUNT`, `shape(TENSOR) = [SIZES]` "
    "or `values(BUFFER) in [LOW, END)`"
)


class Comment(NamedTuple):
    file: SourceFile
    start: int
    end: int
    text: str  # after `launchlint:`

    @property
    def span(self) -> Span:
        return self.file.span(self.start, self.end)


class Comments:
    def __init__(self, parse: Parse, top_level: TopLevel) -> None:
        self.parse = parse
        self._top_level = top_level
        self.attached: set[Comment] = set()
        self.problems: dict[Comment, str] = {}

    @lazy
    def all(self) -> list[Comment]:
        found = []
        for file in self.parse.project_files:
            for match in (
                COMMENT_OR_STRING.finditer(file.text) if "launchlint:" in file.text else ()
            ):
                mark = _MARK.fullmatch(file.characters(*match.span()))
                if mark and not mark[1].startswith("ignore"):
                    found.append(Comment(file, *match.span(), mark[1]))
        return [each for each in found if not self.parse.is_skipped(each.file, each.start)]

    def of(self, function: Cursor, body: Cursor | None) -> list[Comment]:
        """Those in the function and those just above it."""
        if not self.all or body is None:
            return []
        is_lambda = function.parent is not None and function.parent.spelling.startswith("(lambda")
        file, start = self.parse.written(body.start) if is_lambda else self._start(function)
        end = self.parse.written(body.end).offset
        found = [
            each
            for each in self.all
            if each.file is file
            and (start <= each.start < end or (not is_lambda and _is_above(each, start)))
        ]
        self.attached.update(found)
        return found

    def on_members(self, record: Cursor) -> list[Comment]:
        """Those in a class's own text, outside its methods and its nested classes."""
        if not self.all:
            return []
        written = record.template or record
        written = written.definition or written
        file, start, end = self._top_level.range_of(written)
        inner = [child for child in written.children if child.kind in _HOLDERS]
        return [
            each
            for each in self.all
            if each.file is file
            and start <= each.start < end
            and not _belongs(each, map(self._top_level.range_of, inner))
        ]

    def _start(self, function: Cursor) -> tuple[SourceFile | None, int]:
        """An instantiation's extent leaves out `template <...>`."""
        pattern = function.template
        defined = pattern.definition if pattern else None
        own = self.parse.expanded(function.start)
        if defined is not None and self.parse.written(defined.end) == self.parse.written(
            function.end
        ):
            return self.parse.expanded(defined.start)
        return own

    def diagnostics(self) -> list[Diagnostic]:
        found = []
        for comment in self.all:
            problem = self.problems.get(comment) or malformed(comment.text)
            if (
                not problem
                and comment not in self.attached
                and not _has_holder(self._top_level, comment)
            ):
                problem = "it must stand inside a function or a class, or just above a function"
            if problem:
                found.append(
                    Diagnostic(comment.span, f"bad `launchlint:` comment: {problem}", True)
                )
        return found


def _is_above(comment: Comment, start: int) -> bool:
    between = comment.file.code[comment.end : start].split()
    return comment.end <= start and between in ([], ["extern", '"', '"'])


def _has_holder(top_level: TopLevel, comment: Comment) -> bool:
    """Whether it belongs to a function or a class that nothing uses."""
    functions = map(top_level.range_of, top_level.of_kind(kinds.FUNCTIONS | kinds.TEMPLATES))
    records = map(top_level.range_of, top_level.of_kind(kinds.RECORDS))
    return _belongs(comment, functions) or any(
        file is comment.file and start <= comment.start < end for file, start, end in records
    )


def _belongs(comment: Comment, ranges: Iterable[tuple[SourceFile | None, int, int]]) -> bool:
    return any(
        file is comment.file
        and file.text[end - 1 : end] == "}"
        and (start <= comment.start < end or _is_above(comment, start))
        for file, start, end in ranges
    )


class Statement(NamedTuple):
    kind: str  # "assume", "extent", "shape" or "values"
    subjects: tuple[str, ...]
    expressions: tuple[str, ...]  # of values: the lowest and the highest
    words: tuple[str, ...] = ()  # after a shape


def split(text: str) -> Statement | None:
    if match := re.fullmatch(r"assume\b\s*(\S.*)", text, re.DOTALL):
        return Statement("assume", (), (match[1],))
    if match := re.fullmatch(r"extent\s*\((.+?)\)\s*=(?!=)\s*(\S.*)", text, re.DOTALL):
        return Statement("extent", _listed(match[1]), (match[2],))
    if match := _SHAPE.fullmatch(text):
        return Statement("shape", _listed(match[1]), _listed(match[2]), tuple(match[3].split()))
    if (match := _VALUES.fullmatch(text)) and len(ends := _listed(match[2])) == 2:
        highest = ends[1] if match[3] == "]" else f"(long)({ends[1]}) - 1"
        return Statement("values", _listed(match[1]), (ends[0], highest))
    return None


def _listed(text: str) -> tuple[str, ...]:
    """Splits at the commas outside brackets."""
    parts, depth = [""], 0
    for character in text:
        depth += (character in "([") - (character in ")]")
        if character == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    return tuple(part.strip() for part in parts) if text.strip() else ()


def malformed(text: str) -> str:
    return "" if split(text) else _EXPECTED
