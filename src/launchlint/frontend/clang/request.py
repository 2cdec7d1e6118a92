"""What to parse, and how a parse can fail. Importing this does not load libclang."""

import os
import shlex
from collections.abc import Iterable
from typing import NamedTuple

from launchlint.ir.program import Language
from launchlint.ir.source import Text
from launchlint.platforms import USUAL_AMD_TARGET


class ParseRequest(NamedTuple):
    path: str
    language: Language
    include_paths: tuple[str, ...] = ()
    defines: tuple[str, ...] = ()  # "NAME" or "NAME=VALUE"
    cuda_arch: int = 800
    flags: tuple[str, ...] = ()  # more clang flags, such as -std=, -U and -include
    text: Text | None = None  # source built at run time: parsed as `path`, reported where written
    replaced: tuple[tuple[str, str], ...] = ()  # copied library headers, each with a stand-in or ""
    respelled: tuple[tuple[str, str], ...] = ()  # names in #include lines, each with its correction
    features: tuple[tuple[str, bool], ...] = ()  # macros that an OpenCL device defines, or does not
    hip_target: str = USUAL_AMD_TARGET  # if the code turns out to be HIP; it may be NVIDIA's
    is_hip: bool = False
    # Of a Python file: the project's root, the functions of extensions that it may call, and the
    # files that it imports and that may launch.
    python: tuple[str, tuple[str, ...], tuple[str, ...]] | None = None


class ParseFailure(Exception):
    """Nothing of the file could be lowered. The message names the cause."""


class ParserActivity:
    """A context around each run of clang's parser, so that another thread can tell it is stuck."""

    def __init__(self) -> None:
        self._runs = 0
        self.running = 0  # the number of the current run; 0 between runs

    def __enter__(self) -> None:
        self.running = self._runs = self._runs + 1

    def __exit__(self, *_: object) -> None:
        self.running = 0


PARSER = ParserActivity()


def parser_run() -> int:
    return PARSER.running


def opencl_request(
    text: Text, options: str, directory: str, include_paths: Iterable[str] = ()
) -> ParseRequest:
    """What `clBuildProgram` would compile, given these options in this working directory."""
    try:
        words = iter(shlex.split(options))
    except ValueError:
        words = iter(options.split())
    values: dict[str, list[str]] = {"-D": [], "-U": [], "-I": []}
    flags = []
    for word in words:
        if word[:2] in values:
            if value := word[2:] or next(words, ""):
                values[word[:2]].append(value)
                if word.startswith("-D"):  # the later of -D and -U wins
                    values["-U"] = [name for name in values["-U"] if name != value.split("=")[0]]
        elif word.startswith("-cl-std="):
            flags.append(word)
    folders = [os.path.normpath(os.path.join(directory, folder)) for folder in values["-I"]]
    written_in = [os.path.dirname(origin.path) for origin in text.origins]
    return ParseRequest(
        os.path.join(directory, "<program>.cl"),
        "opencl",
        tuple(dict.fromkeys([*folders, *written_in, *include_paths])),
        tuple(values["-D"]),
        flags=(*flags, *("-U" + name for name in values["-U"])),
        text=text,
    )


def cuda_request(
    text: Text, options: str, directory: str, include_paths: Iterable[str] = ()
) -> ParseRequest:
    """What NVRTC would compile. The options that matter here are spelled as for OpenCL."""
    for long, short in (("--define-macro=", "-D"), ("--include-path=", "-I")):
        options = options.replace(long, short)
    request = opencl_request(text, options, directory, include_paths)
    return request._replace(path=os.path.join(directory, "<program>.cu"), language="cuda")
