"""String literals, with the place where each piece was written."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from launchlint.frontend.clang.contents import Contents
from launchlint.frontend.clang.libclang import Cursor
from launchlint.frontend.clang.parsing import Parse, SourceFile
from launchlint.frontend.index.macros import use_end
from launchlint.ir.source import Origin, Text
from launchlint.source.tokens import CONTINUATION, tokens

_ESCAPE = re.compile(rf"{CONTINUATION.pattern}|\\(?:([0-7]{{1,3}})|x([0-9a-fA-F]+)|(.))")
_SIMPLE = dict(zip("abfnrtve", "\a\b\f\n\r\t\v\x1b", strict=True))
_LOOK_AHEAD = 40

# Here, as in a SourceFile, strings have one character per byte.
Piece = tuple[int, int, bool]  # offset in the value, offset in the file, verbatim


def _escaped(match: re.Match[str]) -> str:
    if match.lastindex is None:  # a continued line
        return ""
    octal, hexadecimal, other = match.groups()
    if other is not None:
        return _SIMPLE.get(other, other)
    return chr((int(octal, 8) if octal else int(hexadecimal, 16)) & 0xFF)


def _decoded(value: str) -> str:
    return (
        value if value.isascii() else value.encode("latin-1", "replace").decode("utf-8", "replace")
    )


def literal_text(parse: Parse, node: Cursor, mapped: bool) -> Text:
    spelling = node.spelling
    value = _ESCAPE.sub(_escaped, spelling[spelling.find('"') + 1 : -1])
    if not mapped:
        return Text(_decoded(value))
    spelled, written = parse.spelled(node.start), parse.written(node.start)
    pieces: list[tuple[SourceFile, Piece]] = []
    if spelled.file is None and written.file is not None:  # made by the `#` operator
        pieces += [
            (written.file, p) for p in _stringified_pieces(written.file, written.offset, value)
        ]
    else:  # it may start in a macro's body and go on after the macro's use
        for file, start in dict.fromkeys([spelled, written]):
            position = pieces[-1][1][0] + 1 if pieces else 0
            if file is not None and not file.library:
                pieces += [(file, p) for p in _quoted_pieces(file, start, value, position)]
    origins = []
    for source, (offset, start, verbatim) in pieces:
        place = source.point(start)
        index = offset if value.isascii() else len(_decoded(value[:offset]))
        origins.append(Origin(index, place.path, place.line, place.column, verbatim))
    return Text(_decoded(value), tuple(origins))


def _quoted_pieces(file: SourceFile, start: int, value: str, position: int) -> Iterator[Piece]:
    """Follows adjacent literals. What a macro puts between them keeps the piece before."""
    depth = 0
    for offset, token in tokens(file.text, start):
        if position >= len(value):
            return
        if not token.endswith('"') or depth:
            depth += (token == "(") - (token == ")")
            if depth < 0 or not (depth or token == ")" or token.isidentifier()):
                return
            continue
        raw = "R" in token[: token.find('"')]
        opened = token.index("(" if raw else '"') + 1
        body = token[opened : token.rindex(")") if raw else -1]
        found = value.find(body if raw else _ESCAPE.sub(_escaped, body), position)
        if found < 0:
            return
        yield found, offset + opened, raw
        shrunk = 0
        for escape in () if raw else _ESCAPE.finditer(body):
            shrunk += len(escape.group()) - len(_escaped(escape))
            if escape.end() < len(body):
                yield found + escape.end() - shrunk, offset + opened + escape.end(), False
        position = found + len(body) - shrunk


def _stringified_pieces(file: SourceFile, start: int, value: str) -> Iterator[Piece]:
    """Matches the value's tokens to those of the macro's use, past any that were expanded."""
    written = _arguments(file.contents, start)
    yield 0, written[0][0] if written else start, False
    index, shift = 0, None
    for offset, token in tokens(value):
        window = range(
            index, min(index + (_LOOK_AHEAD if token.isidentifier() else 2), len(written))
        )
        match = next((at for at in window if written[at][1] == token), None)
        if match is None:
            continue
        index = match + 1
        source = written[match][0]
        if source - offset != shift or file.text[source - 1] == "\n":
            shift = source - offset
            yield offset, source, False


@lru_cache(maxsize=1)  # a macro that checks a call makes several strings in a row
def _arguments(contents: Contents, use: int) -> list[tuple[int, str]]:
    return list(tokens(contents.text, use, use_end(contents.text, use)))[2:]
