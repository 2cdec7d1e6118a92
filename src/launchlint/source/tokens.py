"""A small C tokeniser, for the facts that libclang's tree leaves out."""

from __future__ import annotations

import re
from collections.abc import Iterator

CONTINUATION = re.compile(r"\\[ \t\r]*\n")  # compilers allow the spaces that editors leave
REST_OF_LINE = rf"[^\n\\]*(?:(?:{CONTINUATION.pattern}|\\)[^\n\\]*)*"
COMMENT = rf"//{REST_OF_LINE}|/\*[\s\S]*?(?:\*/|\Z)"
_RAW_STRING = r'R"(?P<mark>[^\s()\\]{0,16})\([\s\S]*?\)(?P=mark)"'
_STRING = rf'"(?:[^"\\\n]|{CONTINUATION.pattern}|\\.)*+"'
# The look-behind keeps a digit separator, as in 1'000'000, from opening a character.
_CHARACTER = r"'(?<![0-9a-fA-F]')(?:\\.|[^'\\\n]){1,10}'"
COMMENT_OR_STRING = re.compile(f"{COMMENT}|{_RAW_STRING}|{_STRING}|{_CHARACTER}")
_TOKEN = re.compile(
    rf"(?P<comment>{COMMENT})|(?:u8|[uUL])?(?:{_RAW_STRING}|{_STRING}|{_CHARACTER})"
    r"|[A-Za-z_$][\w$]*|\.?\d(?:[eEpP][-+]|[\w.'])*|<<<|>>>|::|->|[^\s\\]"
)
DIRECTIVE = re.compile(rf"^[ \t]*#{REST_OF_LINE}", re.MULTILINE)
_CONTINUED_OR_NOT = re.compile(rf"({CONTINUATION.pattern})|[^\n]")
OPENERS = frozenset("([{")
CLOSERS = frozenset(")]}")


def is_continued(line: str) -> bool:
    """Whether the next line belongs to this one, which is given without its end."""
    return CONTINUATION.search(line + "\n") is not None


def blank_keeping_continuations(text: str) -> str:
    """As `blank`, but a macro's definition does not end sooner."""
    return _CONTINUED_OR_NOT.sub(lambda match: match[1] or " ", text)


def blank(text: str) -> str:
    """Spaces of the same length, with the same lines."""
    if "\n" not in text:
        return " " * len(text)
    return "\n".join(" " * len(line) for line in text.split("\n"))


def blank_comments_and_strings(text: str) -> str:
    """Keeps every offset. A literal keeps its quotes, so that it still counts as code."""
    return COMMENT_OR_STRING.sub(_blank_match, text)


def _blank_match(match: re.Match[str]) -> str:
    text = match.group()
    return blank(text) if text[0] == "/" else f'"{blank(text[1:-1])}"'


def tokens(text: str, start: int = 0, end: int | None = None) -> Iterator[tuple[int, str]]:
    """Offset and text of each token. Most operators come one character at a time."""
    for match in _TOKEN.finditer(text, start, len(text) if end is None else end):
        if match.lastgroup != "comment":
            yield match.start(), match.group()


def identifiers(text: str, start: int = 0, end: int | None = None) -> list[str]:
    return [token for _, token in tokens(text, start, end) if token.isidentifier()]


def group(stream: Iterator[tuple[int, str]]) -> list[tuple[int, str]]:
    """Reads up to the bracket that closes the one just read, which ends the list.

    Of a nested group only the opening bracket is listed.
    """
    found = []
    depth = 0
    for offset, token in stream:
        if depth == 0:
            found.append((offset, token))
        if token in OPENERS:
            depth += 1
        elif token in CLOSERS:
            if depth == 0:
                break
            depth -= 1
    return found


def header_parts(text: str, keyword: int) -> list[bool]:
    """For `for (a; ; c)` or `if (a; b)` at `keyword`: whether each part is written."""
    stream = tokens(text, keyword)
    for _, token in stream:
        if token == "(":
            break
    parts = [False]
    for _, token in group(stream)[:-1]:
        if token == ";":
            parts.append(False)
        else:
            parts[-1] = True
    return parts


def statement_end(text: str, start: int) -> int:
    """Just past the `;` or `}` that ends the statement, or at the brace that closes its block."""
    stream = tokens(text, start)
    for offset, token in stream:
        if token == ";":
            return offset + 1
        if token in CLOSERS:
            return offset
        if token in OPENERS:
            inside = group(stream)
            if token == "{" and inside:
                return inside[-1][0] + 1
    return len(text)
