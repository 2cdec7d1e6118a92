"""The C library's memory functions and sources of input."""

from __future__ import annotations

import re

from launchlint.engine.memory.contents import ZEROS, filler, invented
from launchlint.engine.model import CallSite, Model
from launchlint.engine.values import (
    Choice,
    Contents,
    Int,
    Pointer,
    Region,
    Value,
    integer,
    joined,
    marks_of,
    new_input,
    targets,
    type_range,
)
from launchlint.facts.findings import Reason
from launchlint.ir.types import POINTER
from launchlint.models.buffers import allocate, release
from launchlint.models.host.own_files import is_own
from launchlint.solver.operators import minimum
from launchlint.solver.terms import ZERO, Term, Variable

_CONVERSION = re.compile(r"%%|%([-+ #.*\d]*)[hlLzjtv\d]*([a-zA-Z])")
_LEADING_NUMBER = re.compile(r"\s*([+-]?[1-9]\d*|0(?![\dxX]))")


class _ParsedInputs(dict[tuple[str, Value, object], Value]):
    """By parser, address and contents: the same text gives the same number."""


def _calloc(call: CallSite) -> Value:
    marks = joined(marks_of(call.arguments[0]), marks_of(call.arguments[1]))
    return allocate(call, "host", Int(call.term(0) * call.term(1), marks), ZEROS)


def _free(call: CallSite) -> None:
    release(call, call.arguments[0], ("host",))


def _realloc(call: CallSite) -> Value:
    old = call.region(0)
    new = allocate(call, "host", call.arguments[1])
    if not call.is_null(0):
        extent = None if old is None else call.memory.extent_of(old)
        kept = call.term(1) if extent is None else minimum(extent, call.term(1))
        call.memory.copy_bytes(new, call.arguments[0], kept)
        new.region.initialised = True
        _free(call)
    return new


def _posix_memalign(call: CallSite) -> None:
    call.write(0, POINTER, allocate(call, "host", call.arguments[2]))


def read_range(call: CallSite, position: int, size: Term) -> None:
    node = call.expressions[position]
    address = call.arguments[position]
    call.memory.note_access(address, size, False, call.node.span, call.pointee(position), node)


def write_range(call: CallSite, position: int, size: Term) -> None:
    node = call.expressions[position]
    address = call.arguments[position]
    call.memory.note_access(address, size, True, call.node.span, call.pointee(position), node)


def _memcpy(call: CallSite) -> Value:
    read_range(call, 1, call.term(2))
    write_range(call, 0, call.term(2))
    call.memory.copy_bytes(call.arguments[0], call.arguments[1], call.term(2))
    return call.arguments[0]


def _memset(call: CallSite) -> Value:
    write_range(call, 0, call.term(2))
    fill = ZEROS if call.term(1) is ZERO else filler("data")
    call.memory.fill_bytes(call.arguments[0], call.term(2), fill)
    return call.arguments[0]


def _memcmp(call: CallSite) -> Value:
    read_range(call, 0, call.term(2))
    read_range(call, 1, call.term(2))
    return invented(call.node.type, "data")


def _fwrite(call: CallSite) -> Value:
    read_range(call, 0, call.term(1) * call.term(2))
    return call.arguments[2]


def _parse_integer(call: CallSite) -> Value:
    """`atoi` and its kin: the number in a known text, and otherwise an input."""
    text = call.text(0)
    if len(call.arguments) > 1:
        call.write(1, POINTER, invented(POINTER, "opaque"))
    base = call.constant(2) if len(call.arguments) > 2 else 10
    if text is not None and base not in (0, 10):
        try:
            return integer(int(text.value, base)) if base else invented(call.node.type, "data")
        except ValueError:
            return invented(call.node.type, "data")
    if text is not None and (match := _LEADING_NUMBER.match(text.value)):
        return integer(int(match[1]))
    region = call.region(0)
    key = (call.name, call.arguments[0], call.memory.contents_of(region) if region else object())
    parsed = call.kept(_ParsedInputs)
    if key not in parsed or call.path.looped:
        value = new_input("", "input", 0, type_range(call.node.type)[1])
        value.is_stored = is_own(call, 0)
        parsed[key] = Int(value)
    return parsed[key]


def _scan(first: int) -> Model:
    def model(call: CallSite) -> Value:
        for position in range(first, len(call.arguments)):
            type, region = call.pointee(position), call.region(position)
            if type.kind == "int" and type.size > 1:
                value = new_input("", "input", 0, type_range(type)[1])
                value.is_stored = is_own(call, 0)
                call.memory.name_later(value)
                call.write(position, type, Int(value))
            elif type.kind == "float":
                call.write(position, type, invented(type, "data"))
            elif region is not None:
                call.memory.forget(region)
        return Int(Variable("", "data", -1, len(call.arguments) - first))

    return model


def _getenv(call: CallSite) -> Value:
    region = Region("the environment", "host", "opaque")
    region.initial = Contents(filler("data"))
    return Pointer(region)


def _nothing(call: CallSite) -> Value:
    return invented(call.node.type, "data") if call.node.type.kind != "void" else integer(0)


def _print(call: CallSite) -> Value:
    if call.thread is not None and not all(map(_is_literal, _printed_strings(call))):
        message = f"`{call.name}` reads a string whose end is not known"
        call.path.caveat(Reason("unmodelled-call", message, "", call.span))
    return _nothing(call)


def _printed_strings(call: CallSite) -> list[Value]:
    if (format := call.text(0)) is None:
        return [value for value in call.arguments if isinstance(value, Pointer | Choice)]
    kinds = re.findall(r"\*|[a-zA-Z]", "".join(map("".join, _CONVERSION.findall(format.value))))
    return [value for kind, value in zip(kinds, call.arguments[1:], strict=False) if kind == "s"]


def _is_literal(text: Value) -> bool:
    regions = (pointer.region for _, pointer in targets(text))
    return all(region.read_only and region.space == "constant" for region in regions)


def _end(call: CallSite) -> None:
    if not call.arguments or call.constant(0):
        call.path.refuse()
    raise call.path.stop()


def _malloc(position: int) -> Model:
    return lambda call: allocate(call, "host", call.arguments[position])


_PARSERS = "atoi atol atoll strtol strtoll strtoul strtoull strtoimax strtoumax"
_PRINTERS = "printf fprintf puts fputs putchar fputc perror fflush fclose vprintf vfprintf"


def _random(call: CallSite) -> Value:
    drawn = Variable("", "data", 0, 2**31 - 1)
    drawn.arbitrary = True
    return Int(drawn)


MODELS: dict[str, Model] = {
    **dict.fromkeys(("malloc", "valloc", "alloca", "_mm_malloc", "operator new"), _malloc(0)),
    **dict.fromkeys(("aligned_alloc", "memalign"), _malloc(1)),
    **dict.fromkeys(("free", "_mm_free", "operator delete"), _free),
    **dict.fromkeys(_PARSERS.split(), _parse_integer),
    **dict.fromkeys(_PRINTERS.split(), _print),
    **dict.fromkeys(("exit", "_Exit", "abort", "__assert_fail", "__trap", "trap"), _end),
    **dict.fromkeys(("atexit", "at_quick_exit"), lambda call: None),
    "calloc": _calloc,
    "realloc": _realloc,
    "posix_memalign": _posix_memalign,
    "memcpy": _memcpy,
    "memmove": _memcpy,
    "memset": _memset,
    "memcmp": _memcmp,
    "fwrite": _fwrite,
    "scanf": _scan(1),
    "fscanf": _scan(2),
    "sscanf": _scan(2),
    "getenv": _getenv,
    "rand": _random,
}
