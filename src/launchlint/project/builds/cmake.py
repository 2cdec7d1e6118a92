"""Carries out the commands of a CMakeLists.txt that decide how a source is compiled."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Container, Sequence
from contextlib import suppress

from launchlint.project.builds.cmake_syntax import Call, calls_of
from launchlint.project.builds.cmake_targets import (
    DEFINITIONS,
    FOLDERS,
    LIBRARIES,
    OPTIONS,
    SOURCES,
    Folder,
    Properties,
    Target,
    Targets,
    placed,
)
from launchlint.project.builds.cmake_values import Condition, expand, items
from launchlint.project.builds.evaluation import (
    GPU_SWITCH,
    Compilations,
    Evaluation,
    Refused,
    absolute,
)
from launchlint.project.flags import UNKNOWN
from launchlint.source.paths import inside

NAME = "CMakeLists.txt"

# The platform is the one that the parser assumes.
_BUILT_IN = {
    **dict.fromkeys(("UNIX", "LINUX"), "1"),
    **dict.fromkeys(("WIN32", "MSVC", "APPLE", "MINGW", "CYGWIN", "ANDROID", "EMSCRIPTEN"), ""),
    "CMAKE_SYSTEM_NAME": "Linux",
    "CMAKE_SYSTEM_PROCESSOR": "x86_64",
}
_OF_FOLDER = {
    "add_definitions": OPTIONS,
    "add_compile_options": OPTIONS,
    "add_compile_definitions": DEFINITIONS,
    "include_directories": FOLDERS,
    "cuda_include_directories": FOLDERS,
}
_OF_TARGET = {
    f"target_{name.lower()}": name for name in (DEFINITIONS, OPTIONS, FOLDERS, LIBRARIES, SOURCES)
}
_NEW_TARGET = re.compile(r"(?:cuda_|python3?_)?add_(?:executable|library)|\w+_add_module")
_TAKEN_AT_CREATION = (
    "C_STANDARD",
    "CXX_STANDARD",
    "CUDA_STANDARD",
    "CUDA_ARCHITECTURES",
    "HIP_STANDARD",
    "HIP_ARCHITECTURES",
)
_SETS_WHAT_IT_NAMES = re.compile(r"string|list|file|math|execute_process|cmake_path|(get|try)_\w+")
_AFFECTS_OTHER_FOLDERS = re.compile(r"(?i)add_library|PARENT_SCOPE|target_sources")


class _Leave(Exception):
    """A `return`, `break` or `continue`."""


def read(path: str, evaluation: Evaluation, towards: str) -> Compilations:
    """It enters only the folders on the way to `towards`, and those with libraries."""
    interpreter = _Interpreter(os.path.dirname(path), evaluation, towards)
    interpreter.enter(os.path.dirname(path))
    return interpreter.targets.compilations


class _Interpreter:
    def __init__(self, top: str, evaluation: Evaluation, towards: str) -> None:
        self.targets = Targets(evaluation)
        self._evaluation = evaluation
        self._towards = towards
        self._scopes = [{**_BUILT_IN, "CMAKE_SOURCE_DIR": top}]
        self._folder = Folder(top, self._scopes[0])
        self._path = ""
        self._defined: dict[str, tuple[Call, str]] = {}  # functions and macros, with their files

    @property
    def _variables(self) -> dict[str, str]:
        return self._scopes[-1]

    def enter(self, path: str) -> None:
        outer, file, depth = self._folder, self._path, len(self._scopes)
        self._scopes.append({**self._variables, "CMAKE_CURRENT_SOURCE_DIR": path})
        inherited = {name: list(words) for name, words in outer.properties.items()}
        self._folder = Folder(path, self._variables, defaultdict(list, inherited))
        try:
            self._include(os.path.join(path, NAME))
        finally:
            self._folder, self._path = outer, file
            del self._scopes[depth:]

    def _include(self, path: str) -> None:
        outer = self._variables.get("CMAKE_CURRENT_LIST_DIR", "")
        self._variables["CMAKE_CURRENT_LIST_DIR"] = os.path.dirname(path)
        self._run_in(path, self._evaluation.files.parsed(path, calls_of))
        self._variables["CMAKE_CURRENT_LIST_DIR"] = outer

    def _run_in(self, path: str, calls: Sequence[Call]) -> None:
        outer, self._path = self._path, path
        with suppress(_Leave):
            self._run(calls)
        self._path = outer

    def _run(self, calls: Sequence[Call]) -> None:
        for call in calls:
            self._evaluation.at(call.text, self._path, call.line)
            arguments = expand(call.arguments, self._variables, self._evaluation)
            words = [argument.text for argument in arguments]
            if call.name in ("if", "elseif"):
                condition = Condition(arguments, self._variables, self._test)
                holds = condition.value()
                if holds is None:
                    written = call.text[call.text.index("(") :]
                    holds = self._gives_default(call) or self._evaluation.decide(
                        "if" + written, condition.usual
                    )
                self._run(call.body if holds else call.otherwise)
            elif call.name in ("else", "block"):
                self._run(call.body)
            elif call.name in ("return", "break", "continue"):
                raise _Leave(call.name)
            elif call.name in self._defined:
                self._call(*self._defined[call.name], words)
            elif words:
                self._command(call, words[0], words[1:])

    def _gives_default(self, call: Call) -> bool:
        """`if(NOT DEFINED N) set(N 4)` declares a default, as a cache entry does."""
        *test, name = [argument.text for argument in call.arguments] or [""]
        sets = any(c.name == "set" and c.arguments[:1] == call.arguments[-1:] for c in call.body)
        return sets and test in (["NOT"], ["NOT", "DEFINED"]) and name not in self._variables

    def _test(self, test: str, name: str) -> bool | None:
        if test in ("EXISTS", "IS_DIRECTORY"):
            found = self._evaluation.files.matching(absolute(self._folder.path, name))
            return None if found is None else bool(found)
        known: dict[str, Container[str]]
        known = {"DEFINED": self._variables, "TARGET": self.targets.named, "COMMAND": self._defined}
        return test == "POLICY" or name in known.get(test, ()) or None

    def _command(self, call: Call, first: str, rest: list[str]) -> None:
        folder, target = self._folder, self.targets.named.get(first)
        listed = items(";".join(rest))
        if call.name in _OF_FOLDER:
            name = _OF_FOLDER[call.name]
            for word in items(first) + listed:
                if name == OPTIONS and call.name == "add_definitions":
                    folder.properties[name] += word.split()
                elif word not in ("SYSTEM", "BEFORE", "AFTER"):
                    folder.properties[name] += [
                        placed(folder.path, word) if name == FOLDERS else word
                    ]
        elif call.name in _OF_TARGET and target:
            target.add(_OF_TARGET[call.name], listed, folder.path)
        elif _NEW_TARGET.fullmatch(call.name):
            self._new_target(first, listed)
        elif call.name in ("set_target_properties", "set_source_files_properties", "set_property"):
            self._set_properties(call.name, [first, *rest])
        elif call.name in ("function", "macro"):
            self._defined[first.lower()] = call, self._path
        elif call.name == "foreach":
            self._loop(call, first, rest)
        elif call.name == "while":
            self._forget(call.body)
        elif call.name == "add_subdirectory":
            path = absolute(folder.path, first)
            if inside(self._towards, path):
                self.enter(path)
            elif _AFFECTS_OTHER_FOLDERS.search(
                self._evaluation.files.text(os.path.join(path, NAME))
            ):
                with suppress(Refused):  # the user may build without that folder
                    self.enter(path)
        elif call.name == "include":
            modules = items(self._variables.get("CMAKE_MODULE_PATH", ""))
            names = [first, *(os.path.join(each, first + ".cmake") for each in modules)]
            paths = (absolute(folder.path, name) for name in names)
            if found := next(filter(self._evaluation.files.files.is_file, paths), None):
                self._include(found)
        elif call.name == "message" and first == "FATAL_ERROR":
            raise Refused
        else:
            self._assign(call.name, first, rest)

    def _assign(self, command: str, first: str, rest: list[str]) -> None:
        variables, here = self._variables, self._folder.path
        match command, first, rest:
            case "set", _, [*values, "PARENT_SCOPE"]:
                self._scopes[-2][first] = ";".join(values)
            case "set", _, _ if "CACHE" in rest:
                if "FORCE" in rest or "INTERNAL" in rest or first not in variables:
                    for scope in self._scopes:
                        scope[first] = ";".join(rest[: rest.index("CACHE")])
            case "set" | "unset", _, _:
                variables[first] = ";".join(rest * (command == "set"))
            case "option", _, _:
                default = "ON" if GPU_SWITCH.fullmatch(first) else "".join(rest[1:2]) or "OFF"
                for scope in self._scopes:
                    scope.setdefault(first, default)
            case "project", _, _:
                variables["PROJECT_NAME"] = first
                variables["PROJECT_SOURCE_DIR"] = variables[f"{first}_SOURCE_DIR"] = here
                variables.setdefault("CMAKE_PROJECT_NAME", first)
            case "list", "APPEND" | "PREPEND" | "REMOVE_ITEM", [name, *values]:
                old = items(variables.get(name, ""))
                kept = [item for item in old if item not in values]
                new = {"APPEND": old + values, "PREPEND": values + old}.get(first, kept)
                variables[name] = self._evaluation.charge(";".join(new))
            case "list", "REMOVE_DUPLICATES" | "SORT", _:
                pass
            case "string", "APPEND", [name, *values]:
                variables[name] = self._evaluation.charge(variables.get(name, "") + "".join(values))
            case "string", "TOLOWER" | "TOUPPER", [text, name]:
                variables[name] = text.lower() if first == "TOLOWER" else text.upper()
            case "file", "GLOB" | "GLOB_RECURSE", [name, *patterns]:
                matching, deep = self._evaluation.files.matching, first == "GLOB_RECURSE"
                found = (matching(absolute(here, pattern), deep) or () for pattern in patterns)
                variables[name] = ";".join(path for paths in found for path in paths)
            case "aux_source_directory", _, [name]:
                self._assign("file", "GLOB", [name, os.path.join(first, "*.c*")])
            case "get_filename_component", _, [path, part, *_]:
                name = os.path.basename(path)
                parts = {"NAME": name, "NAME_WE": name.partition(".")[0]}
                parts |= dict.fromkeys(("DIRECTORY", "PATH"), os.path.dirname(path))
                parts |= dict.fromkeys(("ABSOLUTE", "REALPATH"), absolute(here, path))
                variables[first] = parts.get(part, UNKNOWN)
            case "list", "LENGTH" | "GET" | "FIND" | "JOIN" | "SUBLIST", [_, *_, result]:
                variables[result] = UNKNOWN
            case _ if _SETS_WHAT_IT_NAMES.fullmatch(command):
                variables.update((name, UNKNOWN) for name in (first, *rest) if name in variables)

    def _forget(self, calls: Sequence[Call]) -> None:
        for call in calls:
            names = (argument.text for argument in call.arguments[:2])
            self._variables.update((name, UNKNOWN) for name in names if name in self._variables)
            self._forget(call.body + call.otherwise)

    def _new_target(self, name: str, words: list[str]) -> None:
        if words[:1] == ["ALIAS"] and words[-1] in self.targets.named:
            self.targets.named[name] = self.targets.named[words[-1]]
            return
        target = Target(self._folder)
        self.targets.named[name + str(len(self.targets.named)) * (UNKNOWN in name)] = target
        end = words.index("OPTIONS") if "OPTIONS" in words else len(words)
        target.add(SOURCES, words[:end], self._folder.path)
        target.properties[OPTIONS] += words[end + 1 :]
        for taken in _TAKEN_AT_CREATION:
            target.properties[taken] = items(self._variables.get(f"CMAKE_{taken}", ""))

    def _set_properties(self, command: str, words: list[str]) -> None:
        keyword = "PROPERTY" if command == "set_property" else "PROPERTIES"
        if keyword not in words[:-1]:
            return
        names, given = words[: words.index(keyword)], words[words.index(keyword) + 1 :]
        owners: list[Properties]
        if command == "set_source_files_properties" or names[:1] == ["SOURCE"]:
            owners = [self.targets.sources[absolute(self._folder.path, name)] for name in names]
        elif names[:1] == ["DIRECTORY"]:
            owners = [self._folder.properties]
        else:
            owners = [self.targets.named[n].properties for n in names if n in self.targets.named]
        if command == "set_property":
            given = [given[0], ";".join(given[1:])]
        for owner in owners:
            for name, value in zip(given[::2], given[1::2], strict=False):
                kept = owner[name] if "APPEND" in names or "APPEND_STRING" in names else []
                owner[name] = kept + items(value)

    def _loop(self, call: Call, name: str, words: list[str]) -> None:
        if words[:1] == ["RANGE"]:
            words = [UNKNOWN]
        elif words[:1] == ["IN"]:
            end = words.index("ITEMS") if "ITEMS" in words else len(words)
            lists = (self._variables.get(each, UNKNOWN) for each in words[2:end])
            words = items(";".join(lists)) + words[end + 1 :]
        for word in words:
            self._variables[name] = word
            try:
                self._run(call.body)
            except _Leave as leave:
                if leave.args == ("return",):
                    raise
                if leave.args == ("break",):
                    break

    def _call(self, definition: Call, path: str, words: list[str]) -> None:
        names = [argument.text for argument in definition.arguments[1:]]
        given = dict(zip(names, words, strict=False))
        given |= {f"ARGV{number}": word for number, word in enumerate(words)}
        given |= {"ARGV": ";".join(words), "ARGN": ";".join(words[len(names) :])}
        if definition.name == "macro":
            self._variables.update(given)
            self._run_in(path, definition.body)
        else:
            self._scopes.append({**self._variables, **given})
            self._run_in(path, definition.body)
            self._scopes.pop()
