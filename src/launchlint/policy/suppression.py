"""Comments that silence a finding."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from launchlint.facts.findings import Finding, Problem
from launchlint.ir.source import Span
from launchlint.source.files import Files
from launchlint.source.python import is_python

# A raw string is read as code, so that a comment in an embedded OpenCL kernel counts.
_STRING_OR_COMMENT = re.compile(
    r"""(?<!R)"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'|(?P<comment>//[^\n]*|/\*(?s:.*?)\*/)"""
)
# Python's own comments, and those of a kernel in a triple-quoted string.
_IN_PYTHON = re.compile(
    r"""(?<!")"(?:\\.|[^"\\\n])+"|(?<!')'(?:\\.|[^'\\\n])+'|(?P<comment>(?:#|//|/\*)[^\n]*)"""
)
_MARK = re.compile(
    r"\blaunchlint:\s*ignore\b\s*(?:\[(?P<own>[^\]\n]*)\])?"
    r"|\bNOLINT(?P<next>NEXTLINE)?\((?P<tidy>[^)\n]*)\)"
)
_TIDY_PREFIX = "launchlint-"


class Ignore(NamedTuple):
    span: Span  # of the mark in its comment
    rule: str  # may hold `*`
    target: int  # the line that it covers


class Suppressions:
    """Reads a file's comments when first asked about it, and remembers which were used."""

    def __init__(self, sources: Files) -> None:
        self._sources = sources
        self._by_path: dict[str, list[Ignore]] = {}
        self._used: set[Ignore] = set()
        self.problems: list[Problem] = []

    def silence(self, finding: Finding) -> bool:
        """Whether a comment at its access, its launch or a call on the way accepts it."""
        # A call's span holds the body of a lambda that it is given, so only its first line counts.
        calls = (Span(call.path, call.line) for call in finding.route)
        spans = (finding.span, *finding.accesses, *calls, *finding.written)
        places = [span for span in spans if span not in finding.sites]
        direct = [ignore for span in places for ignore in self._at(span, finding.rule)]
        launches = finding.sites or tuple(
            related.span for related in finding.related if related.role == "launch"
        )
        marked = [self._at(span, finding.rule) for span in launches]
        self._used.update(direct, *marked)
        # One finding stands for every launch that shows it; excusing one leaves the others.
        return bool(direct) or (bool(marked) and all(marked))

    def unused(self, path: str) -> list[Ignore]:
        return [ignore for ignore in self._ignores(path) if ignore not in self._used]

    def _at(self, span: Span, rule: str) -> list[Ignore]:
        return [
            ignore
            for ignore in self._ignores(span.path)
            if span.line <= ignore.target <= max(span.line, span.end_line)
            and fnmatchcase(rule, ignore.rule)
        ]

    def _ignores(self, path: str) -> list[Ignore]:
        if path not in self._by_path:
            self._by_path[path] = list(self._read(path))
        return self._by_path[path]

    def _read(self, path: str) -> Iterator[Ignore]:
        text = "\n".join(self._sources.lines(path))
        if "launchlint" not in text:
            return
        tokens = _IN_PYTHON if is_python(path) else _STRING_OR_COMMENT
        code = tokens.sub(_without_comment, text).split("\n")
        for token in tokens.finditer(text):
            if not token["comment"]:
                continue
            for mark in _MARK.finditer(text, token.start(), token.end()):
                line = text.count("\n", 0, mark.start()) + 1
                column = mark.start() - text.rfind("\n", 0, mark.start())
                span = Span(path, line, column, line, column + len(mark[0]))
                rules = _rules_of(mark)
                if not rules and mark["tidy"] is None:
                    message = "this comment ignores nothing; write `launchlint: ignore[rule]`"
                    self.problems.append(Problem(path, message, line))
                target = line + bool(mark["next"])
                while target < len(code) and not code[target - 1].strip():
                    target += 1
                yield from (Ignore(span, rule, target) for rule in rules)


def _without_comment(token: re.Match[str]) -> str:
    return "\n" * token[0].count("\n") if token["comment"] else token[0]


def _rules_of(mark: re.Match[str]) -> list[str]:
    if mark["tidy"] is None:
        return (mark["own"] or "").replace(",", " ").split()
    checks = mark["tidy"].replace(",", " ").split()
    return [check.removeprefix(_TIDY_PREFIX) for check in checks if check.startswith(_TIDY_PREFIX)]
