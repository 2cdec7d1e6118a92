"""What clang is given: its flags, and decoded text in place of the files on disk."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterable
from functools import cache
from itertools import pairwise

from launchlint.frontend.clang import hip
from launchlint.frontend.clang.launch_scan import find_launches
from launchlint.frontend.clang.libclang import bundle_directory
from launchlint.frontend.clang.request import ParseFailure, ParseRequest
from launchlint.source.files import OUTSIDE, Files
from launchlint.source.tokens import blank_comments_and_strings

STAND_INS = os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "include")
_PRELUDES = {"cuda": "launchlint_cuda.h", "c": "launchlint_host.h", "c++": "launchlint_host.h"}
_COMMON = """-nostdinc -ferror-limit=0 -fno-spell-checking -w -Wno-everything -fno-caret-diagnostics
    -Xclang -disable-pragma-debug-crash"""
_HOST = "-target x86_64-unknown-linux-gnu"
_CXX = f"{_HOST} -std=gnu++20 -nostdinc++ -fdeclspec"
_FLAGS = {
    "c": f"-x c {_HOST} -std=gnu17 -fdeclspec",
    "c++": f"-x c++ {_CXX}",
    "cuda": f"""-x cuda {_CXX} --cuda-host-only -nocudainc -nocudalib --cuda-path=/nonexistent
        -fgpu-rdc -D__CUDACC__ -D__NVCC__ -D__CUDACC_VER_MAJOR__=12 -D__CUDACC_VER_MINOR__=4
        -D__CUDACC_VER_BUILD__=131 -D__CUDACC_EXTENDED_LAMBDA__""",
    "opencl": "-x cl -cl-std=CL1.2 -target spir64 -D__OPENCL_VERSION__=300",
}
_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*(?:"([^"\n]+)"|<([^>\n]+)>)', re.MULTILINE)
_EMBED = re.compile(r"^([ \t]*(?:#|%:)(?:[ \t]|/\*.*?\*/)*)embed\b", re.MULTILINE)
# It comes after clang's own header, which defines some of these macros itself.
_FEATURES = os.path.join(STAND_INS, "launchlint_features.h")
_REFUSAL = f"#error this file was not read: it lies {OUTSIDE}\n".encode()
_SPACED_CLOSER = re.compile(r">(?:[ \t]*>){2}(?=[\s\\]*\()")


@cache
def library_directories() -> tuple[str, ...]:
    return STAND_INS + os.sep, _clang_headers() + os.sep


def _clang_headers() -> str:
    return os.path.join(bundle_directory(), "resource", "include")


def arguments(request: ParseRequest, device: bool = False) -> list[str]:
    flags = [*_FLAGS[request.language].split(), *_COMMON.split()]
    for folder in request.include_paths:
        flags += ["-I", folder]
    if request.language == "opencl":
        flags += ["-isystem", _clang_headers()]
        flags += ["-include", _FEATURES] if request.features else []
    else:
        flags += ["-isystem", STAND_INS]
        flags += ["-include", os.path.join(STAND_INS, _PRELUDES[request.language])]
    if device:
        flags.append(f"-D__CUDA_ARCH__={request.cuda_arch}")
    if request.is_hip:
        flags += hip.flags(request.hip_target, request.language == "cuda", device)
    is_c = request.language == "c"
    # A file that is retried in the other language cannot keep its -std.
    extra = [f for f in request.flags if not f.startswith("-std=") or ("++" in f) != is_c]
    return [*flags, *("-D" + define for define in request.defines), *map(_at_least_17, extra)]


def _at_least_17(flag: str) -> str:
    """The stand-in headers, and the lowering of returned objects, need C++17."""
    older = re.fullmatch(r"-std=(?:c|gnu)\+\+(?:98|03|0x|11|1y|14)", flag)
    return "-std=gnu++17" if older else flag


def overrides(request: ParseRequest, files: Files) -> dict[str, bytes]:
    """The text of the main file and of each project header, as UTF-8."""
    try:
        main = files.read(request.path) if request.text is None else request.text.value
    except OSError as error:
        raise ParseFailure(f"cannot read the file: {error.strerror}") from None
    main = _respelled(main, request)
    found = {request.path: _encode(main, request)}
    if request.features:
        found[_FEATURES] = "".join(
            f"#undef {name}\n" + f"#define {name} 1\n" * present
            for name, present in request.features
        ).encode()
    if request.is_hip:
        found[hip.ALIASES] = hip.aliases() + _inclusion("hip/hip_runtime.h").encode()
    for copy, name in request.replaced:
        found[copy] = os.fsencode(_inclusion(name) if name else "")
    seen = set(map(os.path.realpath, found))
    forced = (path for flag, path in pairwise(request.flags) if flag == "-include")
    pending = [(request.path, "".join(f'#include "{path}"\n' for path in forced) + main)]
    while pending:
        includer, source = pending.pop()
        for quoted, angled in _INCLUDE.findall(source):
            folders = [os.path.dirname(includer)] if quoted else []
            path = _find(quoted or angled, [*folders, *request.include_paths])
            if path is None or (real := os.path.realpath(path)) in seen:
                continue
            seen.add(real)
            if not files.admits(path):
                if files.admits(os.path.normpath(path)):  # under that name it would look harmless
                    raise ParseFailure(f"it includes {real}, which lies {OUTSIDE}")
                found[path] = _REFUSAL
                continue
            if not os.path.isfile(path):
                raise ParseFailure(f"it includes {path}, which is not a regular file")
            try:
                header = files.read(path)
            except OSError:
                continue  # clang reports it, if the include is active
            header = _stand_in_for(path, header) or _respelled(header, request)
            found[path] = _encode(header, request)
            pending.append((path, header))
    return found


def check_confined(read: Iterable[str], given: Collection[str], files: Files) -> None:
    """An include through a macro is seen only once clang has followed it."""
    for name in read:
        if not files.admits(name) and os.path.realpath(name) not in map(os.path.realpath, given):
            raise ParseFailure(f"it includes {name}, which lies {OUTSIDE}")


def _respelled(source: str, request: ParseRequest) -> str:
    """No correction is longer than the name, so all else keeps its place."""
    names = dict(request.respelled)

    def corrected(line: re.Match[str]) -> str:
        name = line[1] or line[2]
        before, _, closer = line[0].rpartition(name)
        return (before + names.get(name, name) + closer).ljust(len(line[0]))

    return _INCLUDE.sub(corrected, source) if names else source


def _find(name: str, folders: list[str]) -> str | None:
    for folder in folders or [os.sep]:
        path = os.path.join(folder, name)
        if os.path.exists(path) and not os.path.isdir(path):
            return path
    return None


def _stand_in_for(path: str, text: str) -> str | None:
    """A project's copy of a Khronos header gives way to the stand-in, which has models."""
    name = f"CL/{os.path.basename(path)}"
    copied = "The Khronos Group" in text[:4000] and os.path.isfile(os.path.join(STAND_INS, name))
    return _inclusion(name) if copied else None


def _inclusion(stand_in: str) -> str:
    return f'#include "{STAND_INS}/{stand_in}"\n'


def _encode(source: str, request: ParseRequest) -> bytes:
    if request.language == "cuda" and re.search(r"<<[ \t]+<|>[ \t]+>>|>>[ \t]+>", source):
        source = _join_chevrons(source)
    if "embed" in source:  # it would read any file, and clang does not list which
        source = _EMBED.sub(r"\1error", source)
    return source.encode("utf-8", "replace")


def _join_chevrons(source: str) -> str:
    """nvcc accepts `<< <` and `>> >`; clang does not. Every other character keeps its place."""
    code = blank_comments_and_strings(source)
    characters = list(source)
    for site in find_launches(source):
        if code[site.anchor] != "<":
            continue
        opened = code.index("<", site.anchor + 2) + 1
        characters[site.anchor : opened] = "<<<".ljust(opened - site.anchor)
        closer = _SPACED_CLOSER.search(code, opened)
        if closer and ";" not in code[opened : closer.start()]:
            characters[closer.start() : closer.end()] = ">>>".rjust(len(closer.group()))
    return "".join(characters)
