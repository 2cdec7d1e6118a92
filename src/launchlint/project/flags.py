"""What a command line of nvcc, gcc or clang means for parsing. No flag is passed on as written."""

from __future__ import annotations

import os
import re
import shlex
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from launchlint.facts.profile import PROFILES
from launchlint.ir.program import Language

UNKNOWN = "\x1a"  # stands in a text for a part that could not be evaluated
MAX_OPTIONS_FILES = 32  # for one command, since they may name each other
_OLDEST_ARCHITECTURE = 350  # whoever builds for an older one today has to change that flag

# Longer names first, as a value may be joined to its flag.
_KINDS = {
    "--gpu-architecture": "-arch",
    "--compiler-options": "-Xcompiler",
    "--undefine-macro": "-U",
    "--system-include": "-I",
    "--cuda-gpu-arch": "-arch",
    "--generate-code": "-arch",
    "--amdgpu-target": "-arch",
    "--offload-arch": "-arch",
    "--define-macro": "-D",
    "--include-path": "-I",
    "--options-file": "@",
    "--pre-include": "-include",
    "-include-pch": "",
    "-Xcompiler": "-Xcompiler",
    "-idirafter": "-I",
    "--include": "-include",
    "-isystem": "-I",
    "-include": "-include",
    "--stdlib": "",
    "-gencode": "-arch",
    "-stdlib": "",
    "-iquote": "-I",
    "-arch": "-arch",
    "-optf": "@",
    "--std": "-std",
    "-std": "-std",
    "--x": "-x",
    "-I": "-I",
    "-D": "-D",
    "-U": "-U",
    "-x": "-x",
    "@": "@",
}
_CODE_PAIRS = ("-gencode", "--generate-code")  # their commas separate no list
_FLAG = re.compile("|".join(map(re.escape, _KINDS)))
_LANGUAGES: dict[str, Language] = {
    "cu": "cuda",
    "hip": "cuda",
    "cuda": "cuda",
    "c": "c",
    "c++": "c++",
}
# The stand-in headers need C11, so an older C is read as the default one.
_STANDARD = re.compile(r"(?:c|gnu)(?:\+\+(?:98|0[3x]|1[147yz]|2[036a-c])|1[178]|2[3x])")
_MACRO = re.compile(r"[A-Za-z_]\w*(?:\([\w\s,.]*\))?(?:=[^\n\0]*)?")
_LIST_ITEM = re.compile(r'(?:\\.|"(?:\\.|[^"\\])*"|\([^()]*\)|[^,])+')
_ARCHITECTURE = re.compile(r"(?:compute|sm|lto)_(\d{2,3})")


class Word(NamedTuple):
    text: str
    origin: str = ""  # "Makefile:1"


class Flag(NamedTuple):
    kind: str  # -I, -include, -D, -U, -std, -x or -arch
    value: str  # a path is absolute; an architecture is 900, gfx942, or "" for any
    origin: str = ""


class Command(NamedTuple):
    include_paths: tuple[str, ...] = ()
    defines: tuple[str, ...] = ()
    undefines: tuple[str, ...] = ()
    preincludes: tuple[str, ...] = ()
    standard: str = ""
    language: Language | None = None
    architectures: tuple[int, ...] = ()  # as in `__CUDA_ARCH__`; none if any is possible
    origins: tuple[tuple[str, str], ...] = ()  # where each of `defines` was written, by its name
    amd_targets: tuple[str, ...] = ()  # none if any is possible


def macro_name(define: str) -> str:
    return define.partition("=")[0].partition("(")[0]


def spelled_out(define: str) -> str:
    """A macro of unknown value stands for its own name: an undeclared one, which proves nothing."""
    name = define.partition("=")[0]
    return f"{name}={macro_name(name)}" if UNKNOWN in define else define


def split_command(command: str) -> list[str]:
    return shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)


def is_nvcc(program: str) -> bool:
    return os.path.basename(program).lower().startswith("nvcc")


def command_of(flags: Iterable[Flag]) -> Command:
    lists: dict[str, list[str]] = {"-I": [], "-include": [], "-arch": []}
    macros: dict[str, Flag] = {}
    standard, language = "", None
    for flag in flags:
        if flag.kind in lists:
            lists[flag.kind].append(flag.value)
        elif flag.kind in ("-D", "-U"):
            macros[macro_name(flag.value)] = flag
        elif flag.kind == "-std":
            standard = flag.value if _STANDARD.fullmatch(flag.value) else ""
        elif flag.kind == "-x":
            language = _LANGUAGES.get(flag.value)
    defined = {name: flag for name, flag in macros.items() if flag.kind == "-D"}
    targets = lists["-arch"] if all(lists["-arch"]) else []
    architectures = sorted({int(value) for value in targets if value.isdigit()})
    return Command(
        tuple(dict.fromkeys(lists["-I"])),
        tuple(flag.value for flag in defined.values()),
        tuple(name for name in macros if name not in defined),
        tuple(lists["-include"]),
        standard,
        language,
        tuple(number for number in architectures if number >= _OLDEST_ARCHITECTURE),
        tuple((name, flag.origin) for name, flag in defined.items()),
        tuple(dict.fromkeys(value for value in targets if not value.isdigit())),
    )


def read_flags(
    arguments: Iterable[Word], folder: str, nvcc: bool, read: Callable[[str], str]
) -> Iterator[Flag]:
    """Each known flag with one value. `read` gives the text of an options file."""
    pending = deque(arguments)
    files_read = 0
    while pending:
        word = pending.popleft()
        name = _FLAG.match(word.text)
        if name is None:
            continue
        kind, joined = _KINDS[name[0]], word.text[name.end() :].removeprefix("=")
        text = joined or (pending.popleft().text if pending else "")
        values = _items(text) if nvcc and name[0] not in _CODE_PAIRS else [text]
        if kind == "-Xcompiler":
            unfolded = split_command(" ".join(values))
        elif kind == "@":
            names = values[: max(MAX_OPTIONS_FILES - files_read, 0)]
            files_read += len(names)
            unfolded = split_command(" ".join(read(os.path.join(folder, n)) for n in names))
        else:
            meanings = (meant for value in values for meant in _meanings(kind, value, folder))
            yield from (Flag(kind, meant, word.origin) for meant in meanings)
            continue
        pending.extendleft(word._replace(text=text) for text in reversed(unfolded))


def _items(listed: str) -> list[str]:
    """nvcc takes lists, in which a comma may be escaped."""
    return [item.replace("\\,", ",") for item in _LIST_ITEM.findall(listed)]


def _meanings(kind: str, value: str, folder: str) -> list[str]:
    if kind in ("-I", "-include"):
        is_path = value and UNKNOWN not in value and "\0" not in value
        return [os.path.realpath(os.path.join(folder, value))] if is_path else []
    if kind in ("-D", "-U"):
        if UNKNOWN in value and re.fullmatch(r'\w+="[^"]*"', value):
            value = value.replace(UNKNOWN, "\\032")  # the engine reads it as a gap in the string
        return [value] if _MACRO.fullmatch(value) else []
    if kind == "-arch" and value.startswith("gfx"):
        targets = (each.partition(":")[0] for each in re.split("[,;]", value))
        return [target if target in PROFILES else "" for target in targets]
    if kind == "-arch":
        # In `arch=compute_70,code=sm_80` the first one decides the macro.
        number = _ARCHITECTURE.search(value.rpartition("arch=")[2])
        return [number[1] + "0" if number else ""]
    return [value] if kind else []
