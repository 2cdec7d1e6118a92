"""Edits for code as it is pasted: from a notebook, without its function, with parts left out."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from html import unescape
from itertools import groupby, pairwise
from typing import NamedTuple

from launchlint.frontend.completion.draft import Change, Draft, Tokens
from launchlint.frontend.completion.uses import OPAQUE_VALUE
from launchlint.platforms import GPU_WORDS
from launchlint.source.tokens import (
    DIRECTIVE,
    OPENERS,
    blank,
    blank_comments_and_strings,
    is_continued,
)

LEFT_OUT = "left_out$"  # starts the name of a value that was written as `...`
_NOT_CODE = re.compile(r"^[ \t]*(?:%%?[a-z]|![a-z./]|```).*", re.MULTILINE)
_FULL_WIDTH_STOPS = "\u3002|\uff1a|\uff1f|\uff01".encode().decode("latin-1")
_SENTENCE = re.compile(
    r"^(?!(?:class|struct|enum|template)\b|.*::)(?:[A-Za-z][a-z']*,?[ \x80-\xff]|[\x80-\xff])"
    rf"[^\n;{{}}=/*#]*(?:(?<=[\w)\x80-\xff])[.:?!]|{_FULL_WIDTH_STOPS})[ \t]*$",
    re.MULTILINE,
)
_CURLY_QUOTE = re.compile("“|”".encode().decode("latin-1"))
_INVISIBLE = re.compile("\u200b|\u200c|\u200d|\u2060|\ufeff".encode().decode("latin-1"))
_ENTITY = re.compile("&(?:lt|gt|amp|quot);")
_BOLD_QUALIFIER = re.compile(
    r"(?<![\w*])(?:\*\*)?(global|device|host|shared|constant)(?:\*\*)?(?= +\w+[ *]+\w)"
)
_ELLIPSIS = "…".encode().decode("latin-1")
_STATEMENT_WORDS = frozenset(("if", "else", "for", "while", "do", "switch", "try", "catch"))
_STATEMENT_WORDS |= {"return", "delete", "{", "*", "++"}
_DEFINITION_WORDS = frozenset(
    ("typedef", "using", "template", "namespace", "extern", "static_assert", "texture", "surface")
)
_ON_DEVICE = frozenset(("__device__", "__constant__", "__managed__", "__shared__", "__global__"))
_BEFORE_A_BODY = frozenset((")", "else", "do", "try", "const", "override", "noexcept", *";{}:"))
_CONSTANT = frozenset(("const", "constexpr", "static"))
_CONDITIONAL = re.compile(r"[ \t]*#[ \t]*(?:if|el|endif)")


class Chunk(NamedTuple):
    """A declaration or a statement outside any function, by token positions."""

    first: int
    last: int
    words: list[str]  # its tokens, with only the opener of each bracketed group


def without_cell_lines(draft: Draft) -> bool:
    """A notebook's `%%cuda` and `!nvcc`, and Markdown's fences."""
    code = blank_comments_and_strings(draft.text)
    return draft.change(
        Change(*line.span(), "")
        for line in _NOT_CODE.finditer(code)
        if _is_outside_brackets(code, line.start())
    )


def without_prose(draft: Draft, errors: Collection[int]) -> bool:
    """The question around the code: lines of words alone, outside any bracket."""
    code = blank_comments_and_strings(_SENTENCE.sub(lambda line: "@" * len(line[0]), draft.text))
    lines = [
        line
        for line in _SENTENCE.finditer(draft.text)
        if code[line.start()] == "@" and _is_outside_brackets(code, line.start())
    ]
    is_refused = any(line.start() <= at <= line.end() for line in lines for at in errors)
    return is_refused and draft.change(Change(*line.span(), "") for line in lines)


def as_typed(draft: Draft, errors: Collection[int]) -> bool:
    """Undoes curly quotes, invisible characters, HTML's entities and Markdown's bold `global`."""
    code = blank_comments_and_strings(draft.text)
    changes = [Change(*quote.span(), '"') for quote in _CURLY_QUOTE.finditer(code)]
    changes += (Change(*each.span(), "") for each in _INVISIBLE.finditer(code))
    if "&lt;" in code:
        changes += (Change(*each.span(), unescape(each[0])) for each in _ENTITY.finditer(code))
    for word in _BOLD_QUALIFIER.finditer(code):
        if any(word.start() <= at <= word.end() + 1 for at in errors):
            changes.append(Change(*word.span(), f"__{word[1]}__"))
    # The rest of a line moves left, as an entity may be part of a token such as `<<<`.
    return draft.change(_closed_up(draft.text, sorted(changes)))


def _closed_up(text: str, changes: list[Change]) -> Iterator[Change]:
    for _, group in groupby(changes, key=lambda change: text.rfind("\n", 0, change.start)):
        line = list(group)
        end = (text + "\n").index("\n", line[-1].end)
        starts = [*(change.start for change in line[1:]), end]
        parts = (c.text + text[c.end : until] for c, until in zip(line, starts, strict=True))
        yield Change(line[0].start, end, "".join(parts))


def _is_outside_brackets(code: str, offset: int) -> bool:
    closed = all(code.count(a, 0, offset) == code.count(b, 0, offset) for a, b in ("{}", "()"))
    above = code[: max(offset - 1, 0)].rpartition("\n")[2]
    return closed and not is_continued(above)


def close_braces(draft: Draft) -> bool:
    """The end of a paste is often cut off. With `#if`, counting braces says nothing."""
    code = blank_comments_and_strings(draft.text)
    missing = code.count("{") - code.count("}")
    if missing <= 0 or re.search(r"#\s*el", code) or not code.rstrip().endswith((";", "}", "...")):
        return False
    stream, end = draft.without_directives(), len(draft.text)
    last = list(chunks(stream))[-1]
    inside = (each for each in stream.all[last.first + 1 :] if each.text == "__global__")
    kernel = next((each for each in inside if stream.depth(stream.at(each.start))), None)
    if kernel and stream.depth(stream.at(kernel.start)) == missing:
        end = kernel.start
    # What is cut from a kernel may be any access.
    rest = "" if _ON_DEVICE.isdisjoint(last.words) else "..."
    return draft.change([Change(end, end, "\n" * (end == len(draft.text)) + rest + "}" * missing)])


def elisions(draft: Draft, errors: Collection[int]) -> bool:
    """`errors` has the offsets at which clang complained, since `...` is also C."""
    plain = draft.text.replace(_ELLIPSIS, "...")
    if ".." not in blank_comments_and_strings(plain):
        return False
    stream, changes = draft.tokens if plain == draft.text else Tokens(plain), []
    for position, token in enumerate(stream.all):
        if not token.text.startswith(".."):
            continue
        before, after = stream.text(position - 1), stream.text(position + 1)
        opener = stream.enclosing(position)[0]
        in_brackets = stream.text(opener) in ("(", "[", "<<<")
        alone = not in_brackets and (before in ("", ";", "{", "}", ")", "else") or before[0] == ".")
        declares = _in_kernel_head(stream, opener)
        exact = draft.text.startswith("...", token.start) and len(token.text) == 3
        is_value = stream.text(opener) == "<<<" or _constructs(stream, opener)
        is_plain = alone or declares or is_value or before == "="
        expands = before not in ("", ";", "{", "}", "(", ",", "=", "<<<", "else")
        if expands and after in ("}", ")", ",", ">>>") and not declares:
            is_plain = False  # a parameter pack
        if exact and not (is_plain or token.start in errors):
            continue
        name = f"{LEFT_OUT}{token.start}"
        if whole := _elided_list(stream, opener, name):
            changes.append(whole)
            continue
        if is_value and (before, after) != ("<<<", ">>>"):
            text = name
        elif alone and _in_function(stream, position):
            text = "__ll_elided()" + ";" * (after != ";")
        elif alone:
            in_record = before != "" and stream.depth(position) > 0
            text = f"left_out_type {name};" if in_record else ""
        elif before == "," and after == ")":
            changes.append(Change(stream[position - 1].start, token.end, ""))
            continue
        elif stream.text(opener - 1) == "for" and (before, after) == ("(", ")"):
            text = f";{name};"
        elif (before, after) == ("(", ")") and stream.text(opener - 1) not in _STATEMENT_WORDS:
            text = ""
        else:
            text = f"{name},{name}$" if (before, after) == ("<<<", ">>>") else name
        changes.append(Change(token.start, token.end, text))
    return draft.change(changes)


def _constructs(stream: Tokens, opener: int) -> bool:
    """In `dim3 block(16, ...)` the rest are not the default arguments."""
    if stream.text(opener) != "(" or stream.text(stream.closer(opener) + 1) == "{":
        return False
    type, name = stream.text(opener - 2), stream.text(opener - 1)
    declares = type.isidentifier() and type not in _STATEMENT_WORDS and name.isidentifier()
    return "dim3" in (type, name) or (declares and in_body(stream, opener))


def _elided_list(stream: Tokens, opener: int, name: str) -> Change | None:
    """`= {1, 2, ...}` has an unknown length."""
    if (stream.text(opener - 1), stream.text(opener)) != ("=", "{"):
        return None
    end = stream[stream.closer(opener)].end
    if stream.text(opener - 2) != "]":
        return Change(stream[opener].start, end, f"{OPAQUE_VALUE}()")
    if stream.text(opener - 3) == "[":
        return Change(stream[opener - 2].start, end, f"{name}]")
    return None


def _in_kernel_head(stream: Tokens, opener: int) -> bool:
    return any(stream.text(opener - back) == "__global__" for back in (2, 3, 4))


def in_body(stream: Tokens, position: int) -> bool:
    """Whether the nearest open brace is that of a function or of a statement in one."""
    depth = 0
    for earlier in range(position - 1, -1, -1):
        depth += (stream.text(earlier) == "}") - (stream.text(earlier) == "{")
        if depth < 0:
            return stream.text(earlier - 1) in _BEFORE_A_BODY
    return False


def _in_function(stream: Tokens, position: int) -> bool:
    """At file scope it counts as one, as loose statements get a function later."""
    depth = 0
    for earlier in range(position - 1, -1, -1):
        depth += (stream.text(earlier) == "}") - (stream.text(earlier) == "{")
        if depth < 0:
            head = {stream.text(earlier - back) for back in (1, 2)}
            return head.isdisjoint(("struct", "class", "union", "namespace", "enum"))
    return True


def chunks(stream: Tokens) -> Iterator[Chunk]:
    position = 0
    while position < len(stream.all):
        first, words = position, []
        while text := stream.text(position):
            words.append(text)
            last = stream.closer(position) if text in OPENERS else position
            position = min(last + 1, len(stream.all))
            is_record = not {"struct", "class", "union", "enum", "="}.isdisjoint(words)
            continues = (
                (is_record and "(" not in words) or "=" in words or stream.text(position) == ";"
            )
            if text in (";", "}") or (text == "{" and not continues):
                break
        yield Chunk(first, position - 1, words)


def _is_statement(words: list[str]) -> bool:
    if words[0] in _STATEMENT_WORDS or "<<<" in words or words[0] == "(":
        return True
    rest = words[1:]
    while rest[:1] == ["::"]:
        rest = rest[2:]
    follows = rest[0] if rest else ";"
    is_operator = follows in (".", "->", "[", "++", "--") or follows.endswith("=")
    is_call = follows == "(" and words[-1] == ";"
    return words[0] not in _DEFINITION_WORDS and (is_operator or is_call or rest[:2] == ["<", "<"])


def _is_variable(words: list[str]) -> bool:
    if words[-1] != ";" or words[0] in _DEFINITION_WORDS or not _ON_DEVICE.isdisjoint(words):
        return False
    return not (
        "{" in words and words[0] in ("struct", "class", "union", "enum") and "=" not in words
    )


def _is_prototype(stream: Tokens, chunk: Chunk) -> bool:
    """`int f(int n);` and not `dim3 grid(n);`"""
    words = chunk.words
    if words[-2:] != ["(", ";"] or "=" in words:
        return False
    inside = [token.text for token in stream.all[chunk.first + len(words) - 1 : chunk.last - 1]]
    pairs = pairwise(inside)
    return (
        words[0] == "void"
        or not inside
        or any(a.isidentifier() and b.isidentifier() for a, b in pairs)
    )


def wrap_loose_statements(draft: Draft, errors: Collection[int]) -> bool:
    """Moves the statements outside functions, and their variables, into one at the end."""
    stream = draft.without_directives()
    found = list(chunks(stream))
    statements = [chunk for chunk in found if _is_statement(chunk.words)]
    ranges = [(stream[chunk.first].start, stream[chunk.last].end) for chunk in statements]
    code = blank_comments_and_strings(draft.text)
    is_program = any(
        "<<<" in code[a:b] or any(w in code[a:b] for w in GPU_WORDS) for a, b in ranges
    )
    if not is_program or not any(a <= at <= b for a, b in ranges for at in errors):
        marks = (chunk for chunk in found if chunk.words[0] == "__ll_elided")
        draft.change(Change(stream[each.first].start, stream[each.last].end, "") for each in marks)
        return False
    early = (chunk for chunk in found if chunk.first < statements[0].first)
    early_are_shared = any(_is_variable(c.words) and _is_shared(stream, c, found) for c in early)
    top, body, moved_names = [], [], set[str]()
    for chunk in found:
        text = draft.text[
            stream[chunk.first - 1].end if chunk.first else 0 : stream[chunk.last].end
        ]
        names = {token.text for token in stream.all[chunk.first : chunk.last + 1]}
        moves = chunk in statements or (
            _is_variable(chunk.words) and not _is_prototype(stream, chunk)
        )
        if moves and chunk not in statements:
            is_early = chunk.first < statements[0].first
            stays = is_early and (early_are_shared or not _CONSTANT.isdisjoint(chunk.words))
            stays = stays or ("(" not in chunk.words and _is_shared(stream, chunk, found))
            moves = not stays or not moved_names.isdisjoint(names)
        if moves:
            moved_names.update(_declared_by(chunk))
        top.append(_only_directives(text) if moves or chunk.words == ["}"] else text)
        body.append(_only_conditionals(text if moves else _only_directives(text)))
    rest = draft.text[stream[len(stream.all) - 1].end :]
    has_main = any("main" in chunk.words and chunk.words[-1] == "{" for chunk in found)
    draft.text = "".join(top) + rest
    head = f"\nint {'pasted_statements' if has_main else 'main'}() {{\n"
    draft.append_copy(head, "".join(body) + _only_conditionals(rest), "\n}\n", ranges[0][0])
    return True


def _declared_by(chunk: Chunk) -> set[str]:
    return {a for a, b in pairwise(chunk.words) if b in "=;,([" and a.isidentifier()}


def _is_shared(stream: Tokens, variable: Chunk, found: list[Chunk]) -> bool:
    """Whether a host function further down names it, so that it has to stay a global."""
    names = _declared_by(variable)
    return any(
        token.text in names
        for chunk in found
        if chunk.first > variable.first and "{" in chunk.words and not _is_statement(chunk.words)
        if _ON_DEVICE.isdisjoint(chunk.words)
        for token in stream.all[chunk.first : chunk.last]
    )


def _only_directives(text: str) -> str:
    kept = list(blank(text))
    for line in DIRECTIVE.finditer(code := blank_comments_and_strings(text)):
        is_include = "include" in line[0] or "define" in line[0]
        kept[line.start() : line.end()] = (text if is_include else code)[line.start() : line.end()]
    return "".join(kept)


def _only_conditionals(text: str) -> str:
    """Every other directive has had its effect in the first copy."""
    return DIRECTIVE.sub(
        lambda line: line[0] if _CONDITIONAL.match(line[0]) else blank(line[0]), text
    )


def as_free_function(stream: Tokens, name_end: int) -> Iterator[Change]:
    """What a method sheds without its class. Its parameters open at `name_end`."""
    closer = body = stream.closer(name_end)
    while stream.text(body) not in ("{", ";", ""):
        body = stream.closer(body) + 1 if stream.text(body) == "(" else body + 1
    yield Change(stream[closer].end, stream[body].start, "")
    whole = range(name_end, stream.closer(body))
    own = {stream.text(at + 1) for at in whole if _starts_declarator(stream, at + 1)}
    for position in whole[body - name_end :]:
        if (stream.text(position), stream.text(position + 1)) == ("this", "->"):
            first, member = stream[position], stream[position + 2]
            hidden = member.text in own  # by a parameter or a local
            yield Change(first.start, member.end, "this$$" * hidden + member.text)


def _starts_declarator(stream: Tokens, name: int) -> bool:
    type = name - 1
    while stream.text(type) in ("*", "&"):
        type -= 1
    word = stream.text(type)
    is_product = type < name - 1 and stream.text(name + 1) not in ("=", ",", ")", ";")
    is_type = word == ">" or (word.isidentifier() and word not in _STATEMENT_WORDS)
    return is_type and not is_product
