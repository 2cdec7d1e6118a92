"""Strings and files, followed so that a kernel's source reaches the call that builds it."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import reduce
from itertools import product
from math import prod
from operator import and_
from typing import NamedTuple

from launchlint.engine import variables
from launchlint.engine.memory import memory
from launchlint.engine.memory.contents import filler, substring
from launchlint.engine.model import CallSite, Model
from launchlint.engine.values import (
    NULL,
    Choice,
    Contents,
    Int,
    Pointer,
    Value,
    handle,
    integer,
    moved,
    new_input,
    new_opaque,
    number,
    one_of,
)
from launchlint.ir.source import Text
from launchlint.ir.types import LONG, POINTER
from launchlint.models.host import own_files
from launchlint.models.host.libc import write_range
from launchlint.solver.terms import Term, Variable, all_of, const

_CONVERSION = re.compile(r"%([-+ #0]*\d*(?:\.\d+)?)(?:hh|h|ll|l|z|j|t|L)?([a-zA-Z%])")
UNKNOWN_PART = "\x1a"  # stands in a text for a part that is not known
MAX_POSSIBLE_TEXTS = 4
MAX_RIVAL_WORDS = 4
_POSSIBLE = "possible texts"


class _Fills(NamedTuple):
    template: Text  # the text with gaps, of which this is one complete form


class _Comparisons(dict[tuple[Value, object], dict[str, Variable]]):
    """By an unknown string's address and contents: how it compares with each known beginning."""


class File(NamedTuple):
    text: Text | None


def new_text(call: CallSite, text: Text | None) -> Pointer:
    extent = const(len(text.value) + 1) if text is not None and is_whole(text) else None
    region = call.memory.new_region("", "host", "heap", call.span, extent)
    region.hidden = region.initialised = True
    call.memory.set_contents(region, variables.text_contents(text))
    return Pointer(region)


def is_whole(text: Text | None) -> bool:
    return text is not None and UNKNOWN_PART not in text.value


def _or_gap(text: Text | None) -> Text:
    return Text(UNKNOWN_PART) if text is None else text


def _put_text(call: CallSite, address: Value, text: Text | None) -> None:
    for _, pointer in call.memory.live_targets(address):
        region, start = pointer.region, pointer.offset.constant
        before = call.memory.contents_of(region).text
        if region.origin == "variable" and region.element is not None and region.element.size > 1:
            room = const(len(text.value) + 1) if text is not None else const(1)
            call.memory.fill_bytes(pointer, room, filler("data"))  # a char array inside a struct
        elif region.origin not in memory.NO_MEMORY:
            if start and text is not None and before is not None and start <= len(before.value):
                text = substring(before, 0, start).then(text)
            elif start != 0:
                text = None
            old = call.memory.contents_of(region)
            kept = {at: cell for at, cell in old.cells.items() if cell.size > 1 and cell.type.size}
            call.memory.set_contents(region, Contents(filler("data"), kept, text=text))


def _cut(text: Text | None, most: int | None) -> Text | None:
    if text is None or most is None or not is_whole(text) or len(text.value) <= most:
        return text
    return substring(text, 0, max(most, 0))


def _source(call: CallSite) -> Text | None:
    return _cut(call.text(1), call.constant(2) if len(call.arguments) > 2 else None)


def _strcpy(call: CallSite) -> Value:
    text = _source(call)
    if text is not None and text != call.text(1):
        text = text.then(Text(UNKNOWN_PART))  # it gets no terminator
    _put_text(call, call.arguments[0], text)
    return call.arguments[0]


def _strcat(call: CallSite) -> Value:
    _put_text(call, call.arguments[0], _or_gap(call.text(0)).then(_or_gap(_source(call))))
    return call.arguments[0]


def _length(call: CallSite) -> Value:
    text = call.text(0)
    if text is not None and is_whole(text):
        return integer(len(text.value.partition("\0")[0]))
    return Int(Variable("", "data", 0, 2**30))


def _compare(call: CallSite) -> Value:
    first, second = call.text(0), call.text(1)
    limit = call.constant(2) if len(call.arguments) > 2 else 2**30
    if first is None or second is None or not is_whole(first.then(second)) or limit is None:
        # The user decides whether an argument is that word, or comes before or after it.
        order = new_input("", "input", -1, 1)
        if limit is not None and "case" not in call.name and not call.path.looped:
            _exclude_other_words(call, order, limit)
        return Int(order)
    mine, theirs = first.value[:limit], second.value[:limit]
    if "case" in call.name:
        mine, theirs = mine.lower(), theirs.lower()
    return integer((mine > theirs) - (mine < theirs))


def _exclude_other_words(call: CallSite, order: Variable, limit: int) -> None:
    """A string that begins with one word does not begin with another."""
    known = [n for n in (0, 1) if (text := call.text(n)) is not None and is_whole(text)]
    if len(known) != 1 or (region := call.region(1 - known[0])) is None:
        return
    word = "".join(f"{_or_gap(call.text(known[0])).value}\0".partition("\0")[:2])[:limit]
    key = call.arguments[1 - known[0]], call.memory.contents_of(region)
    earlier = call.kept(_Comparisons).setdefault(key, {})
    rivals = [v for w, v in earlier.items() if not (w.startswith(word) or word.startswith(w))]
    order.axiom = ~order.equals(0) | all_of(~v.equals(0) for v in rivals[-MAX_RIVAL_WORDS:])
    earlier[word] = order


def possible_texts(call: CallSite, position: int) -> list[tuple[Term, Text | None]]:
    """A string that is one of a few, each with its condition."""
    memory = call.memory
    pointers, text = memory.live_targets(call.arguments[position]), call.text(position)
    if text is not None and not is_whole(text) and pointers[0][1].offset.constant == 0:
        noted = memory.live_targets(memory.attribute(pointers[0][1].region, _POSSIBLE) or NULL)
        if all(pointer.region.payload == _Fills(text) for _, pointer in noted):
            pointers = noted
    return [(when, memory.text_at(pointer)) for when, pointer in pointers]


def _format(position: int) -> Model:
    def model(call: CallSite) -> Value:
        pattern = call.text(position)
        text = None if pattern is None else _formatted(call, pattern, position + 1, {})
        room = call.constant(1) if position == 2 else None
        _put_text(call, call.arguments[0], _cut(text, None if room is None else room - 1))
        if pattern is not None and text is not None and not is_whole(text):
            _note_possible(call, pattern, position + 1, text)
        return (
            integer(len(text.value))
            if text is not None and is_whole(text)
            else Int(new_opaque(call.node.type))
        )

    return model


def _note_possible(call: CallSite, pattern: Text, first: int, text: Text) -> None:
    """What the gaps of some build options may hold, as in `"-DT=%s", wide ? "double" : "float"`."""
    places = [n for n in range(first, len(call.arguments)) if isinstance(call.arguments[n], Choice)]
    fillings = [possible_texts(call, place) for place in places] if "-D" in text.value else []
    region = call.region(0)
    if region is None or not 1 < prod(map(len, fillings)) <= MAX_POSSIBLE_TEXTS:
        return
    options = []
    for filling in product(*fillings):
        parts = {place: _or_gap(part) for place, (_, part) in zip(places, filling, strict=True)}
        pointer = new_text(call, _formatted(call, pattern, first, parts))
        pointer.region.payload = _Fills(text)
        options.append((reduce(and_, (when for when, _ in filling)), pointer))
    call.memory.set_attribute(region, _POSSIBLE, one_of(options), NULL)


def _formatted(call: CallSite, pattern: Text, position: int, chosen: Mapping[int, Text]) -> Text:
    text, done = Text(""), 0
    for match in _CONVERSION.finditer(pattern.value):
        text, done = text.then(substring(pattern, done, match.start())), match.end()
        flags, kind = match.groups()
        part = Text("%") if kind == "%" else None
        if kind != "%" and position < len(call.arguments):
            if kind == "s":
                part = chosen.get(position) or call.text(position)
            elif kind in "diuxX" and (value := call.constant(position)) is not None:
                part = Text(f"%{flags}{kind}" % value)
            position += 1
        text = text.then(_or_gap(part))
    return text.then(substring(pattern, done, len(pattern.value)))


def file_text(call: CallSite, position: int) -> Text | None:
    path = call.text(position)
    if path is None:
        return None
    # An unknown folder before a known name, as in `dir + "/kernel.cl"`, still finds the file.
    name = path.value.rpartition(UNKNOWN_PART)[2]
    name = name if is_whole(path) else name.lstrip("/")
    return call.program.read_text(name, call.entry.unit) if name else None


def _open(call: CallSite) -> Value:
    mode = call.text(1)
    reading = mode is not None and mode.value.startswith("r")
    file = handle("file", File(file_text(call, 0) if reading else None))
    if any(map(_names_a_file, (path for _, path in possible_texts(call, 0)))):
        own_files.adopt(call, file.region)
    return file


def _names_a_file(path: Text | None) -> bool:
    """A folder may be unknown, but an ending such as `.bin` is no name."""
    known = "" if path is None else path.value.rpartition(UNKNOWN_PART)[2]
    return bool(known.rpartition("/")[2].partition(".")[0])


def _opened(call: CallSite, position: int) -> tuple[Text, int] | None:
    """A known file's text, and the position in it."""
    region = call.region(position)
    if region is None or not isinstance(region.payload, File) or region.payload.text is None:
        return None
    place = number(call.memory.attribute(region, "position") or integer(0)).constant
    return None if place is None else (region.payload.text, place)


def _move_to(call: CallSite, position: int, place: int | None) -> None:
    region = call.region(position)
    if region is not None and isinstance(region.payload, File) and region.payload.text is not None:
        value = Int(new_opaque(LONG)) if place is None else integer(place)
        call.memory.set_attribute(region, "position", value, integer(0))


def _seek(call: CallSite) -> None:
    opened, distance, origin = _opened(call, 0), call.constant(1), call.constant(2)
    if opened is None or distance is None or origin not in (0, 1, 2):
        _move_to(call, 0, None)
    else:
        _move_to(call, 0, distance + (0, opened[1], len(opened[0].value))[origin])


def _tell(call: CallSite) -> Value:
    opened = _opened(call, 0)
    return Int(new_input("", "input", 0, 2**40)) if opened is None else integer(opened[1])


def _read(call: CallSite) -> Value:
    size = call.term(1) * call.term(2)
    opened, item = _opened(call, 3), call.constant(1)
    write_range(call, 0, size)
    if opened is None or size.parts or not item or call.pointee(0).size > 1:
        contents = filler("input")
        contents.source.is_stored = own_files.is_own(call, 3)
        call.memory.fill_bytes(call.arguments[0], size, contents)
        _move_to(call, 3, None)
        return call.arguments[2]
    text, start = opened
    end = min(start + size.value, len(text.value))
    _put_text(call, call.arguments[0], substring(text, start, end))
    _move_to(call, 3, end)
    return integer((end - start) // item)


def _concat(call: CallSite) -> Value:
    return new_text(call, _or_gap(call.text(0)).then(_or_gap(call.text(1))))


def _substring(call: CallSite) -> Value:
    text, start, length = call.text(0), call.constant(1), call.constant(2)
    if text is not None and start == 0 and (length is None or not is_whole(text)):
        return new_text(call, text.then(Text(UNKNOWN_PART)) if is_whole(text) else text)
    if text is None or start is None or length is None or not is_whole(text):
        return new_text(call, None)
    return new_text(call, substring(text, start, min(start + length, len(text.value))))


def _decimal(call: CallSite) -> Value:
    value = call.constant(0)
    return new_text(call, None if value is None else Text(str(value)))


def _character(call: CallSite) -> Value:
    value = call.constant(0)
    return new_text(call, None if value is None else Text(chr(value % 256)))


def texts_in_array(call: CallSite, position: int, count: int) -> list[Text | None]:
    """The strings that an array of `char *` points to."""
    addresses = (moved(call.arguments[position], const(8 * n)) for n in range(count))
    return [call.memory.text_at(call.memory.peek(a, POINTER)) for a in addresses]


MODELS: dict[str, Model] = {
    **dict.fromkeys(("strcmp", "strncmp", "strcasecmp", "strncasecmp"), _compare),
    **dict.fromkeys(("strcpy", "strncpy"), _strcpy),
    **dict.fromkeys(("strcat", "strncat"), _strcat),
    **dict.fromkeys(("fseek", "fseeko"), _seek),
    **dict.fromkeys(("ftell", "ftello"), _tell),
    "strlen": _length,
    "strdup": lambda call: new_text(call, call.text(0)),
    "sprintf": _format(1),
    "snprintf": _format(2),
    "fopen": _open,
    "rewind": lambda call: _move_to(call, 0, 0),
    "fread": _read,
    "__ll_concat": _concat,
    "__ll_substring": _substring,
    "__ll_decimal": _decimal,
    "__ll_character": _character,
    "__ll_file_text": lambda call: new_text(call, file_text(call, 0)),
    "__ll_unknown_text": lambda call: new_text(call, None),
}
