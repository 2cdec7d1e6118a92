"""Answers the errors that arise where a guessed name stands in a place too narrow for it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from launchlint.frontend.clang.parsing import Parse
from launchlint.frontend.completion.declarations import UNSIZED_ARRAY, Declarations
from launchlint.frontend.completion.draft import Change, Draft, Tokens
from launchlint.frontend.completion.edits import Edits
from launchlint.frontend.completion.uses import OPAQUE_VALUE, use_at
from launchlint.source.tokens import OPENERS

_OVERLOADED = re.compile(r"call to '(\w+)' is ambiguous|no matching function for call to '(\w+)'")
_TWO_ARMS = re.compile(r"conditional expression is ambiguous|incompatible operand types")
_SELECTOR = re.compile(r"multiple conversions from switch|statement requires expression of integer")
_LABEL = "case value is not a constant expression"
_BOUND = re.compile(r"variable length array declaration|fields must have a constant size")
_POINTER = re.compile(r"cannot initialize an? (?:parameter|variable) of type '([^']*\*)[^'*]*'")
_FIRST_LABEL = 2_000_000_000  # above those that programs write


def answer(parse: Parse, edits: Edits, declared: Declarations) -> bool:
    """Whether a text was edited. Each edit makes a value unknown, or leaves it as it is."""
    guessed = {OPAQUE_VALUE, *declared.kinds}
    changes: dict[Draft, list[Change]] = {}
    for error in parse.errors:
        file, offset = parse.spelled(error.location)
        if file is None or file.library or error.file.library:
            continue
        message = error.message
        draft = edits.draft(parse, file.path)
        stream = draft.tokens
        position, found = stream.at(offset), changes.setdefault(draft, [])
        quoted = [set(re.findall(r"[\w$]+", each)) for each in _quoted_types(message)]
        is_about_guess = any(not guessed.isdisjoint(each) for each in quoted)
        if overloaded := _OVERLOADED.fullmatch(message):
            _add_overload(stream, position, overloaded[1] or overloaded[2], declared)
        elif _TWO_ARMS.match(message) and is_about_guess and stream.text(position) == "?":
            arms = position + 1, _end_of_operand(stream, position + 1) + 1
            for arm, words in zip(arms, quoted, strict=False):
                if not guessed.isdisjoint(words) and stream.text(arm) != "+":
                    found.append(_before(stream, arm, "+"))  # gives a value that converts one way
        elif (_SELECTOR.match(message) and is_about_guess) or message == _LABEL:
            found += _unknown_switch(stream, position, guessed)
        elif _BOUND.match(message) and (unsized := _unsized(stream, position, guessed)):
            declared.kinds[UNSIZED_ARRAY] = "type"
            found += unsized
        elif (pointer := _POINTER.match(message)) and is_about_guess and "*" in message[-4:]:
            found += _cast(stream, position, pointer[1])
    return any([draft.change(found) for draft, found in changes.items()])  # noqa: C419


def _quoted_types(message: str) -> list[str]:
    return re.findall(r"'[^']*'(?: \(aka '[^']*'\))?", message)


def _before(stream: Tokens, position: int, text: str) -> Change:
    return Change(stream[position].start, stream[position].start, text)


def _end_of_operand(stream: Tokens, position: int) -> int:
    open_choices = 0
    while stream.text(position) not in (",", ";", ")", "]", "}", ""):
        open_choices += (stream.text(position) == "?") - (stream.text(position) == ":")
        if open_choices < 0:
            break
        position = stream.after_template_arguments(position)
        position = (stream.closer(position) if stream.text(position) in OPENERS else position) + 1
    return position


def _add_overload(stream: Tokens, position: int, name: str, declared: Declarations) -> None:
    """Which overload a guessed argument selects is not known, so the call gets no body."""
    use = use_at(stream, position)
    written = [token.text for token in stream.all[use.first : use.after]]
    if use.is_called and written in ([name], ["std", "::", name]) and name not in declared.kinds:
        declared.overloads["".join(written)] = None


def _cast(stream: Tokens, position: int, type: str) -> Iterator[Change]:
    """The program compiles, so the two pointer types are the same."""
    first = position + 2 * (stream.text(position + 1) == "=")
    if stream.text(first - 1) in ("(", ",", "=") and stream.text(first) != "(":
        yield _before(stream, first, f"({type})(")
        yield _before(stream, _end_of_operand(stream, first), ")")


def _unknown_switch(stream: Tokens, position: int, guessed: set[str]) -> list[Change]:
    """Any label may be the one that is chosen."""
    for keyword in range(position, -1, -1):
        if stream.text(keyword) == "switch":
            body = stream.closer(keyword + 1) + 1
            if stream.text(body) == "{" and stream.closer(body) > position:
                break
    else:
        return []
    changes = []
    for at in range(body, stream.closer(body)):
        if stream.text(at) == "case":
            label = stream.all[at + 1 : _end_of_operand(stream, at + 1)]
            is_guess = any(token.text in guessed for token in label)
            if is_guess and _switch_depth(stream, body, at) == 0:
                changes.append(Change(label[0].start, label[-1].end, str(_FIRST_LABEL + at)))
    if stream.text(keyword + 6) != OPAQUE_VALUE and (changes or keyword == position):
        changes.append(_before(stream, keyword + 2, f"(int)({OPAQUE_VALUE}()+("))
        changes.append(_before(stream, body - 1, "))"))
    return changes


def _switch_depth(stream: Tokens, body: int, position: int) -> int:
    """How many inner switches hold this position."""
    inner = (at for at in range(body, position) if stream.text(at) == "switch")
    return sum(stream.closer(stream.closer(at + 1) + 1) > position for at in inner)


def _unsized(stream: Tokens, name: int, guessed: set[str]) -> list[Change]:
    """An array whose bound is a guess becomes an object of an unknown type."""
    first = last = name
    while stream.text(first - 1) not in (";", "{", "}", ":", ""):
        first -= 1
    while stream.text(last) not in (";", ""):
        last += 1
    words = [token.text for token in stream.all[first:last]]
    if guessed.isdisjoint(words) or "[" not in words or not {"#", "="}.isdisjoint(words):
        return []
    bracket = first + words.index("[")
    if "," in words[: words.index("[")]:
        return []
    is_extern = words[0] == "extern"
    declared = "extern " * is_extern + "static " * ("static" in words) + UNSIZED_ARRAY + " "
    on_device = not {"__device__", "__constant__", "__managed__"}.isdisjoint(words)
    changes = [
        Change(stream[first].start, stream[bracket - 1].start, "__device__ " * on_device + declared)
    ]
    for at in range(bracket, last):
        if stream.text(at) == "[":
            changes.append(Change(stream[at].start, stream[stream.closer(at)].end, ""))
    return changes
