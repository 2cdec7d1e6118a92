"""Which macros some functions may depend on, from the text alone and erring towards more."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from launchlint.source.tokens import DIRECTIVE, blank, blank_comments_and_strings

_NAME = re.compile(r"\b[A-Za-z_]\w*")
_KEYWORD = re.compile(r"\s*#\s*(\w*)\s*(\w*)")
_BRACE_OR_END = re.compile(r"[{};]")
_OPENS_SCOPE = re.compile(r'(?:\bnamespace\b[\w\s:]*|\bextern\s*"\s*")\s*$')
_DECLARED = re.compile(r"\b([A-Za-z_]\w*)\s*(?:[(<\[{=;,]|:(?!:)|$)")
_POINTER_DECLARED = re.compile(r"\(\s*\*\s*(\w+)\s*\)")
_INNERMOST = re.compile(r"\([^()]*\)|\{[^{}]*\}|<[^<>(){};]*>")
_DEFINEDNESS = re.compile(r"(?:\bdefined\s*\(?|#\s*(?:el)?ifn?def)\s*\w+")
_EXPORT_MACRO = re.compile(
    r"\s*#\s*define\s+\w+(?:\s*(extern|__declspec\s*\(\s*dll\w+\s*\)"
    r'|__attribute__\s*\(\(\s*visibility\s*\(\s*"\s*"\s*\)\s*\)\)))*\s*'
)
_PARAMETERS = re.compile(r"\s*#\s*define\s+\w+\(([^)]*)\)")
_KEYWORDS = frozenset({"if", "ifdef", "ifndef", "elif", "else", "define", "defined"})
_NO_NAMES = frozenset({"template", "__launch_bounds__", "__attribute__", "__align__", "alignas"})


class Piece(NamedTuple):
    """A macro, or a definition at the top level."""

    first_line: int
    last_line: int
    code: str
    conditions: str  # the #if and #elif lines around it and in it
    is_macro: bool = False


class Pieces:
    """Those of one file."""

    def __init__(self, text: str) -> None:
        code = blank_comments_and_strings(text)
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", code))]
        self._offsets: list[int] = []  # of each conditional line
        self._open: list[tuple[list[str], ...]] = []  # after it: the lines of each open #if
        self.all: list[Piece] = []
        self.named: dict[str, list[Piece]] = {}
        self.includes: list[Piece] = []  # only those under a condition, or through a macro
        plain = self._read_directives(code, text)
        for start, end in _definitions(plain):
            self._add(_declared(plain[start:end]), start, end, plain[start:end])

    def _read_directives(self, code: str, text: str) -> str:
        """Gives the code without them. Of each #if only one arm keeps braces that do not pair."""
        stack: list[list[str]] = []
        parts: list[str] = []
        later_arms: list[int] = []  # for each open #if, the part where its second arm began
        done = 0
        for line in DIRECTIVE.finditer(code):
            parts += [code[done : line.start()], blank(line[0])]
            done = line.end()
            keyword, name = (_KEYWORD.findall(line[0]) or [("", "")])[0]
            if keyword.startswith("if"):
                stack.append([line[0]])
                later_arms.append(0)
            elif keyword.startswith("el") and stack:
                stack[-1].append(line[0])
                later_arms[-1] = later_arms[-1] or len(parts)
            elif keyword == "endif" and stack:
                stack.pop()
                first = later_arms.pop()
                arms = "".join(parts[first:]) if first else ""
                if arms.count("{") != arms.count("}"):
                    parts[first:] = [re.sub("[{}]", " ", arms)]
            elif keyword in ("define", "undef"):
                self._add([name], line.start(), line.end(), line[0], is_macro=True)
                continue
            else:
                if keyword == "include" and (stack or name):
                    written = name or text[line.start() : line.end()]
                    self.includes.append(self._piece(line.start(), line.end(), written))
                continue
            self._offsets.append(line.start())
            self._open.append(tuple(stack))
        return "".join([*parts, code[done:]])

    def _add(
        self, names: Iterable[str], start: int, end: int, code: str, is_macro: bool = False
    ) -> None:
        piece = self._piece(start, end, code)._replace(is_macro=is_macro)
        self.all.append(piece)
        for name in names:
            self.named.setdefault(name, []).append(piece)

    def _piece(self, start: int, end: int, code: str) -> Piece:
        first, last = bisect_right(self._offsets, start), bisect_right(self._offsets, end)
        stacks = self._open[max(first - 1, 0) : last]
        lines = dict.fromkeys(line for stack in stacks for chain in stack for line in chain)
        starts = self._line_starts
        return Piece(bisect_right(starts, start), bisect_right(starts, end), code, "\n".join(lines))


def _definitions(code: str) -> Iterator[tuple[int, int]]:
    start = depth = 0
    for mark in _BRACE_OR_END.finditer(code):
        if mark[0] == "{":
            if depth or not _OPENS_SCOPE.search(code, start, mark.start()):
                depth += 1
                continue
        elif mark[0] == "}" and depth:
            depth -= 1
            if depth or not _is_function(code[start : code.index("{", start)]):
                continue
        elif depth:
            continue
        yield mark.end() - len(code[start : mark.end()].lstrip()), mark.end()
        start = mark.end()
    yield start, len(code)


def _is_function(head: str) -> bool:
    """Any other definition goes on to its `;`, and may have its name there."""
    return ")" in head and not re.search(r"\btypedef\b", head)


def _declared(code: str) -> set[str]:
    head = code.partition("{")[0]
    if re.search(r"\benum\b", head) or re.match(r"[A-Z_][A-Z\d_]{2,}\s*\(", head):
        return set(_NAME.findall(head if ")" in head else code))
    outer, count = f"{head};{code.rpartition('}')[2]}", 1
    while count:
        outer, count = _INNERMOST.subn(";", outer)
    found = {*_DECLARED.findall(outer), *_POINTER_DECLARED.findall(head)} - _NO_NAMES
    return found | {"operator"} if "operator" in head else found


class Needs(NamedTuple):
    names: frozenset[str]  # all that the code may mention
    tested: frozenset[str]  # those that a condition may mention
    compared: frozenset[str]  # those whose value a condition may use
    conditions: str  # the conditions, and the macros in them
    code: str


def needs_of(
    files: Mapping[str, Pieces], names: Iterable[str], places: Iterable[tuple[str, int]]
) -> Needs:
    """Of the definitions that have these names, or that hold these lines."""
    lines: dict[str, set[int]] = {}
    for path, line in places:
        lines.setdefault(path, set()).add(line)
    starts = [
        piece
        for path in files.keys() & lines.keys()
        for piece in files[path].all
        if not lines[path].isdisjoint(range(piece.first_line, piece.last_line + 1))
    ]
    basenames = {re.split(r"[/\\]", path)[-1].lower() for path in files}
    for piece in (piece for file in files.values() for piece in file.includes):
        if piece.code.isidentifier():
            starts.append(piece._replace(conditions=f"{piece.conditions}\n{piece.code}"))
        elif not basenames.isdisjoint(re.split(r'[/\\"<>]', piece.code.lower())):
            starts.append(piece._replace(code=""))
    mentioned, pieces = _closure(files, set(names), starts, macros_only=False)
    conditions = "\n".join(dict.fromkeys(piece.conditions for piece in pieces))
    tested, macros = _closure(files, set(_NAME.findall(conditions)), [], macros_only=True)
    tested -= _KEYWORDS
    valued = set(_NAME.findall(_DEFINEDNESS.sub("", conditions)))
    return Needs(
        frozenset(mentioned),
        frozenset(tested),
        frozenset(_closure(files, valued, [], macros_only=True)[0]),
        "\n".join([conditions, *(piece.code for piece in macros)]),
        "\n".join(piece.code for piece in pieces),
    )


def _closure(
    files: Mapping[str, Pieces], names: set[str], starts: list[Piece], macros_only: bool
) -> tuple[set[str], list[Piece]]:
    found: dict[Piece, None] = {}
    new, pending = set(names), list(starts)
    while new or pending:
        defined: dict[str, list[Piece]] = {}
        for file in files.values():
            for name in sorted(new & file.named.keys()):
                defined.setdefault(name, []).extend(file.named[name])
        for each in defined.values():
            macros = [piece for piece in each if piece.is_macro]
            pending += (p for p in each if not p.is_macro) if _only_exports(macros) else each
        pending = [p for p in pending if p not in found and (p.is_macro or not macros_only)]
        found.update(dict.fromkeys(pending))
        texts = (
            _without_parameters(p.code) if macros_only else f"{p.code} {p.conditions}"
            for p in pending
        )
        new = set(_NAME.findall(" ".join(texts))) - names
        names |= new
        pending = []
    return names, list(found)


def _without_parameters(macro: str) -> str:
    head = _PARAMETERS.match(macro)
    own = _NAME.findall(head[1]) if head else ()
    return " ".join(name for name in _NAME.findall(macro) if name not in own)


def _only_exports(definitions: list[Piece]) -> bool:
    """A library's `API` macro varies with the build, and changes nothing that a program does."""
    matches = [_EXPORT_MACRO.fullmatch(piece.code) for piece in definitions]
    return all(matches) and any(match and match[1] for match in matches)
