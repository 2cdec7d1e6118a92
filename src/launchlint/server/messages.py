"""Findings and launches in the protocol's terms."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator

from lsprotocol import types as lsp

from launchlint.facts.findings import Edit, Finding, LaunchReport, Problem
from launchlint.ir.source import Span
from launchlint.report.text import details
from launchlint.server.documents import Result
from launchlint.source.paths import kind_of
from launchlint.source.tokens import is_continued

SOURCE = "launchlint"
_SEVERITIES = {
    "error": lsp.DiagnosticSeverity.Error,
    "warning": lsp.DiagnosticSeverity.Warning,
    "note": lsp.DiagnosticSeverity.Information,
}
_ROLES = ("cause", "launch", "access", "allocation", "other")
_MARKUP = re.compile(r"(`[^`]*`)|[\\*_\[\]<>|]")


class Messages:
    """For one result. `units` gives a text's length as the client counts it."""

    def __init__(
        self,
        result: Result,
        uri: Callable[[str], str],
        units: Callable[[str], int],
        line_ending: Callable[[str], str],
    ) -> None:
        self._result, self._sources = result, result.sources
        self._uri, self._units, self._line_ending = uri, units, line_ending

    def diagnostics(self, path: str, is_own: bool) -> Iterator[lsp.Diagnostic]:
        """In its own document, a finding that lies elsewhere is shown where it passes through."""
        for finding in self._result.report.findings:
            if span := _place_in(finding, path) if is_own or finding.span.path == path else None:
                yield self._diagnostic(finding, span)
        if is_own:
            problems = self._result.report.problems
            yield from (
                self._of_problem(each, path) for each in problems if each.path == path or each.fatal
            )

    def actions(self, path: str, wanted: lsp.Range) -> Iterator[lsp.CodeAction]:
        offered = set()
        for finding in self._result.report.findings:
            span = _place_in(finding, path)
            places = (span, *(repair.cause for repair in finding.repairs))
            if not span or not any(each and _overlaps(each, path, wanted) for each in places):
                continue
            choices = [(_sentence(r.message), r.edits, r.clear) for r in finding.repairs]
            choices.append(
                (f"Ignore this {finding.rule} with a reason", (self._ignoring(finding),), False)
            )
            for title, edits, preferred in choices:
                if edits not in offered:
                    offered.add(edits)
                    yield lsp.CodeAction(
                        title=title,
                        kind=lsp.CodeActionKind.QuickFix,
                        diagnostics=[self._diagnostic(finding, span)],
                        is_preferred=preferred,
                        edit=self._edit(edits),
                    )

    def hover(self, path: str, position: lsp.Position) -> lsp.Hover | None:
        here = lsp.Range(position, position)
        launches = [x for x in self._result.report.launches if _overlaps(x.span, path, here)]
        if not launches:
            return None
        text = "\n\n---\n\n".join(map(_described, launches))
        return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.Markdown, text))

    def _diagnostic(self, finding: Finding, span: Span) -> lsp.Diagnostic:
        related = [(each.span, each.message) for each in finding.related]
        if span != finding.span:
            related.insert(0, (finding.span, finding.label or "it happens here"))
        # General advice may hide the fault, so none is given until repairs have been tried.
        shown = finding._replace(help="") if self._result.explain else finding
        return lsp.Diagnostic(
            range=self._range(span, whole_line=not span.end_line),
            message="\n".join(details(shown)),
            severity=_SEVERITIES[finding.severity],
            code=finding.rule,
            source=SOURCE,
            related_information=[
                lsp.DiagnosticRelatedInformation(
                    lsp.Location(self._uri(place.path), self._range(place)), message
                )
                for place, message in related
            ],
        )

    def _of_problem(self, problem: Problem, path: str) -> lsp.Diagnostic:
        is_here = problem.path == path
        return lsp.Diagnostic(
            range=self._range(Span(path, max(problem.line * is_here, 1)), whole_line=True),
            message=problem.message if is_here else f"{problem.path}: {problem.message}",
            severity=_SEVERITIES["error" if problem.fatal else "note"],
            code="problem",
            source=SOURCE,
        )

    def _ignoring(self, finding: Finding) -> Edit:
        span = finding.span
        mark = f"launchlint: ignore[{finding.rule}] TODO: say why"
        if kind_of(span.path) is None:  # a script, whose kernels are in strings
            span = (*finding.route, *finding.sites, span)[0]
        line, above = (
            self._sources.line(span),
            self._sources.line(span._replace(line=span.line - 1)),
        )
        indentation = line[: len(line) - len(line.lstrip())]
        if is_continued(above):  # a line of its own would end the macro
            start = Span(
                span.path, span.line, len(indentation) + 1, span.line, len(indentation) + 1
            )
            return Edit(start, f"/* {mark} */ ")
        comment = f"{'//' if kind_of(span.path) else '#'} {mark}"
        return Edit(Span(span.path, span.line, 1, span.line, 1), f"{indentation}{comment}\n")

    def _edit(self, edits: Iterable[Edit]) -> lsp.WorkspaceEdit:
        changes: dict[str, list[lsp.TextEdit]] = {}
        for span, text in edits:
            new = text.replace("\n", self._line_ending(span.path))
            changes.setdefault(self._uri(span.path), []).append(
                lsp.TextEdit(self._range(span), new)
            )
        return lsp.WorkspaceEdit(changes=dict(changes))

    def _range(self, span: Span, whole_line: bool = False) -> lsp.Range:
        end = (span.end_line, span.end_column) if span.end_line else (span.line, span.column)
        if whole_line:
            end = span.line, len(self._sources.line(span)) + 1
        return lsp.Range(self._position(span.path, *span[1:3]), self._position(span.path, *end))

    def _position(self, path: str, line: int, column: int) -> lsp.Position:
        before = self._sources.line(Span(path, line))[: max(column - 1, 0)]
        return lsp.Position(max(line - 1, 0), self._units(before))


def _place_in(finding: Finding, path: str) -> Span | None:
    related = sorted(finding.related, key=lambda each: _ROLES.index(each.role))
    spans = (finding.span, *(each.span for each in related), *finding.route)
    return next((span for span in spans if span.path == path), None)


def _overlaps(span: Span, path: str, wanted: lsp.Range) -> bool:
    first, last = int(wanted.start.line) + 1, int(wanted.end.line) + 1
    return span.path == path and span.line <= last and first <= max(span.line, span.end_line)


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def _described(launch: LaunchReport) -> str:
    lines = [f"shape: {launch.shape}"] if launch.shape else []
    for reason in launch.reasons:
        lines.append(f"reason: {reason.message}")
        lines += [f"remedy: {reason.remedy}"] * bool(reason.remedy and launch.verdict != "faulty")
    lines += [f"requires: {requirement}" for requirement in launch.requirements]
    lines += [f"given: {fact}" for fact in launch.given]
    listed = (_MARKUP.sub(lambda match: match[1] or f"\\{match[0]}", line) for line in lines)
    return "\n".join(
        [
            f"`{launch.kernel or 'launch'}` is **{launch.verdict}**",
            "",
            *(f"- {line}" for line in listed),
        ]
    )
