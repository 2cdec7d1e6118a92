"""Where the driver's functions come from: a module's file, or a text that NVRTC compiled."""

from __future__ import annotations

import os
import re
from typing import NamedTuple

from launchlint.engine.memory.contents import filler
from launchlint.engine.model import CallSite, Model, Unmodelled
from launchlint.engine.values import Contents, Pointer, Source, handle
from launchlint.ir.program import Function
from launchlint.ir.source import Text
from launchlint.ir.types import POINTER
from launchlint.models.host.strings import is_whole, texts_in_array
from launchlint.solver.terms import ZERO

MAX_OPTIONS = 32
_BY_VENDOR = re.compile("warpSize|__(?:shfl|ballot|HIP|CUDA|AMD|gfx|GFX)|include")


class Named(NamedTuple):
    """A function that the driver looked up in a module."""

    name: str
    module: str = ""  # the name of its file, without folder and extensions


class Compiled(NamedTuple):
    """A function of a text that the program compiles itself."""

    function: Function | None
    name: str
    guessed: str = ""
    missing: str = ""  # why there is no function


class _File(NamedTuple):
    stem: str


class _Program(NamedTuple):
    text: Text
    options: str = ""
    guessed: str = ""  # what else decides its code


class _Products(dict[Source, _Program]):
    """By the bytes of their PTX or binary, wherever those are copied to."""


def stem_of(path: str) -> str:
    return os.path.basename(path).partition(".")[0]


def _create(call: CallSite) -> None:
    text = call.text(1)
    if text is None or not is_whole(text):
        raise Unmodelled
    guessed = "" if call.constant(3) == 0 else "the headers that NVRTC is given were not followed"
    if call.profile.is_amd and _BY_VENDOR.search(text.value):
        guessed = "its text depends on the device, and was read as for NVIDIA's"
    call.write(0, POINTER, handle("program", _Program(text, guessed=guessed)))


def _compile(call: CallSite) -> None:
    region, count = call.region(0), call.constant(1)
    if region is None or not isinstance(program := region.payload, _Program):
        raise Unmodelled
    texts = [None] if count is None or count > MAX_OPTIONS else texts_in_array(call, 2, count)
    if not all(text is not None and _is_understood(text) for text in texts):
        program = program._replace(guessed="NVRTC's options were not followed")
    options = " ".join(text.value for text in texts if text and is_whole(text))
    built = handle("build", program._replace(options=options))
    call.memory.set_attribute(region, "build", built, handle("no build"))


def _is_understood(option: Text) -> bool:
    """Any architecture gives the same code, unless the text asks, which makes it a variant."""
    if option.value.startswith(("-arch=", "--gpu-architecture=")):
        return True
    return is_whole(option) and "-include" not in option.value.replace("--include-path", "")


def _get_code(call: CallSite) -> None:
    program, target = call.region(0), call.arguments[1]
    built = program and call.memory.attribute(program, "build")
    whole = isinstance(target, Pointer) and target.offset is ZERO
    if not whole or not isinstance(built, Pointer):
        raise Unmodelled
    assert isinstance(target, Pointer)
    fill = filler("data")
    call.memory.set_contents(target.region, Contents(fill))
    if isinstance(built.region.payload, _Program):
        call.kept(_Products)[fill.source] = built.region.payload


def _load_data(call: CallSite) -> None:
    image = call.arguments[1]
    if not isinstance(image, Pointer) or image.offset is not ZERO:
        raise Unmodelled
    contents = call.memory.contents_of(image.region)
    program = call.kept(_Products).get(contents.fill.source)
    if program is None or contents.cells or contents.recent:
        raise Unmodelled
    call.escape()  # its options may point to logs
    call.write(0, POINTER, handle("module", program))


def _load_file(call: CallSite) -> None:
    path = call.text(1)
    if path is None:
        raise Unmodelled
    call.write(0, POINTER, handle("module", _File(stem_of(path.value))))


def _get_function(call: CallSite) -> None:
    name, module = call.text(2), call.region(1)
    if name is None:
        raise Unmodelled
    source = module and module.payload
    found: Named | Compiled = Named(name.value, source.stem if isinstance(source, _File) else "")
    if isinstance(source, _Program):
        unit = call.program.compile_cuda(source.text, source.options, call.unit)
        kernels = [f for f in unit.functions.values() if f.kernel and f.name == name.value]
        if len(kernels) == 1:
            found = Compiled(kernels[0], name.value, source.guessed)
    call.write(0, POINTER, handle(name.value, found))


_LOOKUPS = ("cuModuleGetFunction", "cuLibraryGetKernel", "cudaLibraryGetKernel")
_LOADS = ("cuModuleLoadData", "cuModuleLoadDataEx", "cuLibraryLoadData", "cudaLibraryLoadData")
MODELS: dict[str, Model] = {
    "nvrtcCreateProgram": _create,
    "nvrtcCompileProgram": _compile,
    **dict.fromkeys(("nvrtcGetPTX", "nvrtcGetCUBIN"), _get_code),
    **dict.fromkeys(_LOADS, _load_data),
    **dict.fromkeys(("cuModuleLoad", "cuLibraryLoadFromFile"), _load_file),
    **dict.fromkeys(_LOOKUPS, _get_function),
    "cuKernelGetFunction": lambda call: call.write(0, POINTER, call.arguments[1]),
}
