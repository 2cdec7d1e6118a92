"""Finds `launchlint:` comments and keeps track of which ones found their function."""

import re
from typing import NamedTuple

from launchlint.frontend.clang import kinds
from launchlint.frontend.clang.libclang import Cursor, lazy
from launchlint.frontend.clang.parsing import Parse, SourceFile
from launchlint.frontend.index.top_level import TopLevel
from launchlint.ir.program import Diagnostic
from launchlint.ir.source import Span
from launchlint.source.tokens import COMMENT_OR_STRING

_MARK = re.compile(r"(?://[/!]*|/\*[*!]*)\s*launchlint:\s*(.*?)\s*(?:\*+/)?", re.DOTALL)


class Comment(NamedTuple):
    file: SourceFile
    start: int
    end: int
    text: str  # after `launchlint:`

    @property
    def span(self) -> Span:
        return self.file.span(self.start, self.end)


class Comments:
    def __init__(self, parse: Parse) -> None:
        self.parse = parse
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

    def diagnostics(self, top_level: TopLevel) -> list[Diagnostic]:
        found = []
        for comment in self.all:
            problem = self.problems.get(comment) or malformed(comment.text)
            if (
                not problem
                and comment not in self.attached
                and not _has_function(top_level, comment)
            ):
                problem = "it must stand inside a function or just above one"
            if problem:
                found.append(
                    Diagnostic(comment.span, f"bad `launchlint:` comment: {problem}", True)
                )
        return found


def _is_above(comment: Comment, start: int) -> bool:
    between = comment.file.code[comment.end : start].split()
    return comment.end <= start and between in ([], ["extern", '"', '"'])


def _has_function(top_level: TopLevel, comment: Comment) -> bool:
    """Whether it belongs to a function that nothing uses."""
    ranges = map(top_level.range_of, top_level.of_kind(kinds.FUNCTIONS | kinds.TEMPLATES))
    return any(
        file is comment.file
        and file.text[end - 1 : end] == "}"
        and (start <= comment.start < end or _is_above(comment, start))
        for file, start, end in ranges
    )


def split(text: str) -> tuple[str, str] | None:
    """The pointer ("" for `assume`) and the value."""
    if match := re.fullmatch(r"assume\b\s*(\S.*)", text, re.DOTALL):
        return "", match[1]
    match = re.fullmatch(r"extent\s*\((.+?)\)\s*=(?!=)\s*(\S.*)", text, re.DOTALL)
    return (match[1], match[2]) if match else None


def malformed(text: str) -> str:
    return "" if split(text) else "expected `assume CONDITION` or `extent(POINTER) = COUNT`"
