"""Follows source text and build options to the kernel that `clCreateKernel` names."""

from __future__ import annotations

import re
from typing import NamedTuple

from launchlint.engine.memory import memory
from launchlint.engine.memory.contents import ZEROS, substring
from launchlint.engine.model import CallSite, Model, Unmodelled
from launchlint.engine.values import Pointer, Value, integer, moved, number, one_of, targets
from launchlint.ir.program import Function
from launchlint.ir.source import Text
from launchlint.ir.types import POINTER, SIZE, UINT
from launchlint.models.host.strings import (
    MAX_POSSIBLE_TEXTS,
    UNKNOWN_PART,
    is_whole,
    possible_texts,
    texts_in_array,
)
from launchlint.models.opencl.layouts import interned
from launchlint.models.opencl.queues import succeed
from launchlint.solver.terms import TRUE, Term, const

MAX_SOURCE_PARTS = 400
_UNKNOWN_VALUE = re.compile(rf"(-D\s*(\w+))=\S*{UNKNOWN_PART}\S*")
_UNKNOWN_FOLDER = re.compile(rf"-I\s*\S*{UNKNOWN_PART}\S*")
_UNKNOWN_WORD = re.compile(rf"(-D\s+)?\S*{UNKNOWN_PART}\S*")
_CONFIGURABLE = re.compile(r"^\s*#\s*(if|elif|include)", re.MULTILINE)
_STANDARD = re.compile(r"-cl-std=CL(C\+\+|\d)", re.IGNORECASE)


class ProgramObject(NamedTuple):
    source: Text | None


class Build(NamedTuple):
    options: str  # may have unknown parts


class KernelObject(NamedTuple):
    name: str
    function: Function | None
    source: str = ""
    options: str = ""
    uniform: bool | None = None
    guessed: str = ""
    missing: str = ""  # why there is no function


def new_object(call: CallSite, payload: object) -> Pointer:
    """Its state is its contents, so that unknown code which gets it makes that state unknown."""
    region = call.memory.new_region("", "host", "heap", call.span, None, ZEROS)
    region.payload, region.hidden = payload, True
    succeed(call)
    return Pointer(region)


def _create_with_source(call: CallSite) -> Value:
    count = call.constant(1)
    if count is None or count > MAX_SOURCE_PARTS:
        return new_object(call, ProgramObject(None))
    source = Text("")
    for position, text in enumerate(texts_in_array(call, 2, count)):
        if text is not None:
            length = None if call.is_null(3) else _length(call, position)
            whole = len(text.value.partition("\0")[0])
            if not is_whole(text) or not length or length >= whole:
                length = whole
            text = substring(text, 0, length)
        source = source.then(text or Text(UNKNOWN_PART))
    return new_object(call, ProgramObject(source))


def _length(call: CallSite, position: int) -> int | None:
    address = moved(call.arguments[3], const(8 * position))
    return number(call.memory.peek(address, SIZE)).constant


def _build(call: CallSite) -> None:
    possible = [] if call.is_null(3) else possible_texts(call, 3)
    known = [(when, text.value.partition("\0")[0]) for when, text in possible if text is not None]
    if not known or len(known) < len(possible) or len(known) > MAX_POSSIBLE_TEXTS:
        known = [(TRUE, UNKNOWN_PART if possible else "")]
    builds = ((when, targets(interned(call, Build(options)))[0][1]) for when, options in known)
    call.memory.poke(call.arguments[0], POINTER, one_of(builds))


def _link(call: CallSite) -> Value:
    """One compiled program, linked alone, is that program."""
    if call.constant(4) != 1:
        return new_object(call, ProgramObject(None))
    succeed(call)
    return call.read(5, POINTER)


def _builds_of(call: CallSite, program: Pointer) -> list[tuple[Term, str]]:
    """The options that it may have been built with, each with its condition."""
    stored = call.memory.live_targets(call.memory.peek(program, POINTER))
    builds = [(when, b.options) for when, p in stored if isinstance(b := p.region.payload, Build)]
    followed = len(builds) == len(stored) <= MAX_POSSIBLE_TEXTS
    return builds if followed else [(TRUE, UNKNOWN_PART)]


def _options_of(call: CallSite, program: Pointer) -> str:
    builds = _builds_of(call, program)
    return builds[0][1] if len(builds) == 1 else UNKNOWN_PART


def _needs_uniform_groups(options: str) -> bool | None:
    if "-cl-uniform-work-group-size" in options:
        return True
    standards = _STANDARD.findall(options)
    if UNKNOWN_PART in _UNKNOWN_FOLDER.sub("", _UNKNOWN_VALUE.sub("", options)):
        return None
    return not standards or standards[-1] == "1"


def _known_options(options: str) -> str:
    """A macro of unknown value stands for its own name: an undeclared one, which proves nothing."""
    options = _UNKNOWN_VALUE.sub(r"\1=\2", options)
    return _UNKNOWN_WORD.sub("", _UNKNOWN_FOLDER.sub("", options))


def _option_doubt(source: str, options: str) -> str:
    configurable = bool(_CONFIGURABLE.search(source))
    if configurable and UNKNOWN_PART in _UNKNOWN_FOLDER.sub("", options):
        return "part of the build options was not followed, and the kernel's text may depend on it"
    return ""


def _without_gaps(source: Text) -> Text:
    return source._replace(value=source.value.replace(UNKNOWN_PART, " "))


def _kernels_in(call: CallSite, source: Text, options: str) -> list[Function]:
    unit = call.program.compile_opencl(_without_gaps(source), _known_options(options), call.unit)
    return [function for function in unit.functions.values() if function.kernel]


def _source_of(program: Pointer) -> Text | None:
    made = program.region.payload
    source = made.source if isinstance(made, ProgramObject) else None
    return source if source is not None and source.value.strip(UNKNOWN_PART) else None


def _find_kernel(call: CallSite, program: Pointer, name: str, options: str) -> KernelObject:
    source = _source_of(program)
    if source is None:
        return guess_kernel(call, name, options)
    return kernel_in(call, source, name, options)


def kernel_in(call: CallSite, source: Text, name: str, options: str) -> KernelObject:
    function = next((k for k in _kernels_in(call, source, options) if k.name == name), None)
    doubt = _option_doubt(source.value, options)
    if not is_whole(source):
        doubt = "part of the program's text was not followed"
        if function is None:
            return guess_kernel(call, name, options)
    return KernelObject(
        name,
        function,
        _without_gaps(source).value,
        _known_options(options),
        _needs_uniform_groups(options),
        doubt,
        f"no kernel `{name}` was found in the program's text",
    )


def guess_kernel(call: CallSite, name: str, options: str) -> KernelObject:
    known, uniform = _known_options(options), _needs_uniform_groups(options)
    found = call.program.kernels_named(name, call.unit, known)
    lost = "the program's text was not followed"
    if len(found) != 1:
        count = "several kernels" if found else "no kernel"
        missing = f"{lost}, and the project has {count} named `{name}`"
        return KernelObject(name, None, uniform=uniform, missing=missing)
    span = found[0].span
    text = None if span is None else call.program.read_text(span.path, call.unit)
    guessed = f"{lost}; this is the project's only kernel of that name"
    return KernelObject(name, found[0], text.value if text else "", known, uniform, guessed)


def _create_kernel(call: CallSite) -> Value:
    name = call.text(1)
    if name is None or not is_whole(name):
        missing = "the name that `clCreateKernel` gets was not followed"
        return new_object(call, KernelObject(call.written(1), None, missing=missing))
    programs = call.memory.live_targets(call.arguments[0])
    programs = tuple(p for p in programs if p[1].region.origin not in memory.NO_MEMORY) or programs
    wanted = name.value.partition("\0")[0]
    return one_of(
        (when & built, new_object(call, _find_kernel(call, program, wanted, options)))
        for when, program in programs
        for built, options in _builds_of(call, program)
    )


def _create_only_kernel(call: CallSite) -> None:
    """The order of a program's kernels is not specified, so only a single one is certain."""
    region = call.region(0)
    source = None if region is None else _source_of(Pointer(region))
    if region is None or source is None or not is_whole(source):
        raise Unmodelled
    options = _options_of(call, Pointer(region))
    kernels = _kernels_in(call, source, options)
    if len(kernels) == 1:
        kernel = _find_kernel(call, Pointer(region), kernels[0].name, options)
        call.write(2, POINTER, new_object(call, kernel))
    else:
        for _, pointer in call.memory.live_targets(call.arguments[2]):
            call.memory.forget(pointer.region)
    call.write(3, UINT, integer(len(kernels)))


def _clone_kernel(call: CallSite) -> Value:
    clones = []
    for when, original in call.memory.live_targets(call.arguments[0]):
        clone = new_object(call, original.region.payload)
        call.memory.set_contents(clone.region, call.memory.contents_of(original.region))
        clones.append((when, clone))
    return one_of(clones)


MODELS: dict[str, Model] = {
    **{
        f"clCreateProgramWith{form}": lambda call: new_object(call, ProgramObject(None))
        for form in ("Binary", "IL", "BuiltInKernels")
    },
    "clCreateProgramWithSource": _create_with_source,
    "clBuildProgram": _build,
    "clCompileProgram": _build,
    "clLinkProgram": _link,
    "clCreateKernel": _create_kernel,
    "clCreateKernelsInProgram": _create_only_kernel,
    "clCloneKernel": _clone_kernel,
}
