"""Read compile_commands.json, and translate nvcc's and gcc's flags."""

import json
import os
import re
import shlex
from collections import deque
from collections.abc import Iterator
from typing import Any, NamedTuple

from launchlint.config.errors import UsageError
from launchlint.ir.program import Language
from launchlint.source.files import Files

FILE_NAME = "compile_commands.json"
MAX_OPTIONS_FILES = 32  # for one command, since they may name each other

# Longer names first, as a value may be joined to its flag.
_FLAGS = {
    "--compiler-options": "-Xcompiler",
    "--undefine-macro": "-U",
    "--system-include": "-I",
    "--define-macro": "-D",
    "--include-path": "-I",
    "--options-file": "@",
    "--pre-include": "-include",
    "-include-pch": "",
    "-Xcompiler": "-Xcompiler",
    "-idirafter": "-I",
    "-isystem": "-I",
    "-include": "-include",
    "-iquote": "-I",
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
_LANGUAGES: dict[str, Language] = {"cu": "cuda", "cuda": "cuda", "c": "c", "c++": "c++"}
# The stand-in headers need C11 or C++17, so older standards are read as the default one.
_STANDARD = re.compile(r"(?:c|gnu)(?:\+\+(?:17|2[0-6a-c])|1[178]|2[3x])")


class Command(NamedTuple):
    include_paths: tuple[str, ...] = ()
    defines: tuple[str, ...] = ()
    undefines: tuple[str, ...] = ()
    preincludes: tuple[str, ...] = ()
    standard: str = ""
    language: Language | None = None


class Database:
    """The first command for each file."""

    def __init__(self, path: str | None = None) -> None:
        self._path = path
        self._entries: dict[str, tuple[str, Any]] = {}
        if path is None:
            return
        for entry in _read_entries(path):
            folder = os.path.join(os.path.dirname(path), entry["directory"])
            source = os.path.realpath(os.path.join(folder, entry["file"]))
            self._entries.setdefault(source, (folder, entry.get("arguments") or entry["command"]))

    def __contains__(self, source: str) -> bool:
        return source in self._entries

    def command(self, source: str) -> Command:
        if source not in self._entries:
            return Command()
        folder, words = self._entries[source]
        try:
            return translate(_split(words) if isinstance(words, str) else words, folder)
        except ValueError as error:
            raise UsageError(f"{self._path}: the command for {source} is bad: {error}") from error


def load_database(given: str | None, root: str) -> Database:
    if given is not None:
        path = os.path.join(given, FILE_NAME) if os.path.isdir(given) else given
        return Database(os.path.abspath(path))
    for path in (os.path.join(root, FILE_NAME), os.path.join(root, "build", FILE_NAME)):
        if os.path.isfile(path):
            return Database(path)
    return Database()


def _read_entries(path: str) -> list[dict[str, Any]]:
    if not os.path.isfile(path):
        raise UsageError(f"{path}: there is no compile database here")
    try:
        with open(path, "rb") as file:
            entries = json.loads(file.read())
    except OSError as error:
        raise UsageError(f"{path}: {(error.strerror or 'cannot be read').lower()}") from error
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path}: not valid JSON: {error}") from error
    if not isinstance(entries, list):
        raise UsageError(f"{path}: a compile database is a list of commands")
    for number, entry in enumerate(entries, 1):
        if not _well_formed(entry):
            raise UsageError(
                f'{path}: entry {number} needs "directory", "file", and "command" or "arguments"'
            )
    return entries


def _well_formed(entry: object) -> bool:
    if not isinstance(entry, dict):
        return False
    words = entry.get("arguments") or [entry.get("command")]
    return isinstance(words, list) and all(
        isinstance(text, str) and "\0" not in text
        for text in (entry.get("directory"), entry.get("file"), *words)
    )


def _split(command: str) -> list[str]:
    return shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)


def translate(words: list[str], folder: str) -> Command:
    """What a command line means for parsing. No flag is passed on as it stands."""
    paths: dict[str, list[str]] = {"-I": [], "-include": []}
    macros: dict[str, str | None] = {}
    standard, language = "", None
    for flag, value in _flags(words, folder):
        if flag in paths:
            paths[flag].append(os.path.realpath(os.path.join(folder, value)))
        elif flag in ("-D", "-U"):
            macros[value.partition("=")[0]] = value if flag == "-D" else None
        elif flag == "-std":
            standard = value if _STANDARD.fullmatch(value) else ""
        elif flag == "-x":
            language = _LANGUAGES.get(value)
    return Command(
        tuple(dict.fromkeys(paths["-I"])),
        tuple(define for define in macros.values() if define is not None),
        tuple(name for name, define in macros.items() if define is None),
        tuple(paths["-include"]),
        standard,
        language,
    )


def _flags(words: list[str], folder: str) -> Iterator[tuple[str, str]]:
    """Each known flag with one value, with options files and -Xcompiler unfolded."""
    nvcc = any(os.path.basename(word).lower().startswith("nvcc") for word in words[:2])
    pending = deque(words[1:])
    files_read = 0
    while pending:
        word = pending.popleft()
        name = next((name for name in _FLAGS if word.startswith(name)), None)
        if name is None:
            continue
        flag = _FLAGS[name]
        joined = word[len(name) :].removeprefix("=")
        value = joined or (pending.popleft() if pending else "")
        # nvcc takes lists. A define's value may hold commas of its own.
        listed = nvcc and (flag != "-D" or re.fullmatch(r"\w+(=\w*)?(,[^\W\d]\w*(=\w*)?)*", value))
        values = [item for item in (value.split(",") if listed else [value]) if item]
        if flag == "-Xcompiler":
            pending.extendleft(reversed(_split(" ".join(values))))
        elif flag == "@":
            for item in reversed(values):
                files_read += 1
                if files_read <= MAX_OPTIONS_FILES:
                    pending.extendleft(reversed(_read_options(os.path.join(folder, item))))
        else:
            yield from ((flag, item) for item in values)


def _read_options(path: str) -> list[str]:
    """A cleaned build folder has lost these files, and include paths can still be inferred."""
    return _split(Files().text(path))
