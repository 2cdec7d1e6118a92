"""The values of a setup.py, and the few library calls that are understood. None of it is run."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any, NamedTuple

from launchlint.project.builds.evaluation import Evaluation, absolute
from launchlint.project.flags import UNKNOWN


class Opaque:
    """A value that is not known. An imported one has its dotted name."""

    def __init__(self, name: str = "") -> None:
        self.name = name

    def __format__(self, specification: str) -> str:
        return UNKNOWN

    def __repr__(self) -> str:
        return UNKNOWN


class FromEnvironment(Opaque):
    """What the one who builds may set. As whole flags, it is no part of the project."""


class Path(str):
    """Stands for a `pathlib.Path`."""


class Method(NamedTuple):
    owner: Any
    name: str


# The platform is the one that the parser assumes, with CUDA installed.
CONSTANTS: dict[str, Any] = {
    "os.name": "posix",
    "os.sep": "/",
    "os.path.sep": "/",
    "sys.platform": "linux",
    "torch.version.hip": None,
    "torch.utils.cpp_extension.CUDA_HOME": UNKNOWN + "/cuda",
    "torch.utils.cpp_extension.ROCM_HOME": None,
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "os.path.join": lambda *parts: os.path.join(*map(text_of, parts)),
    "os.path.dirname": os.path.dirname,
    "os.path.basename": os.path.basename,
    "os.path.normpath": os.path.normpath,
    "pathlib.Path": lambda *parts: Path(os.path.join("", *map(text_of, parts))),
    "platform.system": lambda: "Linux",
    "torch.cuda.is_available": lambda: True,
    # A default that the script declares holds, as with make's `?=`.
    "os.getenv": lambda name, default=None: FromEnvironment() if default is None else default,
    "os.environ.get": lambda name, default=None: FromEnvironment() if default is None else default,
    "str": lambda value: text_of(value),
    "int": int,
    "list": list,
    "tuple": list,
    "set": list,
    "sorted": sorted,
    "dict": dict,
}
_METHODS: dict[type, set[str]] = {
    str: {"split", "strip", "lower", "upper", "startswith", "endswith"},
    list: {"append", "extend", "insert", "remove", "copy"},
    dict: {"get", "setdefault", "update", "copy"},
}


def text_of(value: object) -> str:
    return str(value) if isinstance(value, str | int | float) else UNKNOWN


def is_unknown(value: object) -> bool:
    return isinstance(value, Opaque) or (isinstance(value, str) and UNKNOWN in value)


class Library:
    def __init__(self, folder: str, evaluation: Evaluation) -> None:
        self._folder = folder
        self._evaluation = evaluation

    def call(self, callee: object, given: list[Any], named: dict[str, Any]) -> Any:
        try:
            if isinstance(callee, Method):
                return self._method(callee.owner, callee.name, given, named)
            return self._function(callee.name if isinstance(callee, Opaque) else "", given, named)
        except (TypeError, ValueError, LookupError, OverflowError):
            return Opaque()

    def _function(self, name: str, given: list[Any], named: dict[str, Any]) -> Any:
        if name in ("os.path.abspath", "os.path.realpath", "os.getcwd"):
            return absolute(self._folder, text_of(given[0]) if given else "")
        if name == "os.path.relpath":  # the result is only ever joined to that folder again
            return absolute(self._folder, text_of(given[0]))
        if name in ("glob.glob", "glob.iglob", "os.path.exists", "os.path.isdir", "os.path.isfile"):
            pattern = absolute(self._folder, text_of(given[0]))
            found = self._evaluation.files.matching(pattern, "**" in pattern)
            return Opaque() if found is None else found if "glob" in name else bool(found)
        return _FUNCTIONS[name](*given, **named)

    def _method(self, owner: Any, name: str, given: list[Any], named: dict[str, Any]) -> Any:
        if isinstance(owner, Path):
            if name in ("glob", "rglob"):
                pattern = os.path.join(owner, "**" * (name == "rglob"), given[0])
                return [*map(Path, self._function("glob.glob", [pattern], {}))]
            same = name in ("resolve", "absolute", "relative_to", "as_posix")
            return Path(absolute(self._folder, owner)) if same else Opaque()
        if isinstance(owner, str) and name in ("format", "replace", "join"):
            parts = [*map(text_of, given[0] if name == "join" else given)]
            self._evaluation.charge(steps=len(owner) * sum(len(p) + 1 for p in parts) >> 12)
            if name != "format":
                return owner.join(parts) if name == "join" else owner.replace(parts[0], parts[1])
            fields = {str(number): part for number, part in enumerate(parts)} | named
            for field, value in fields.items():
                owner = self._evaluation.charge(owner.replace(f"{{{field}}}", text_of(value)))
            return self.filled(owner, "{}", parts).replace("{", UNKNOWN)
        if isinstance(owner, dict) and name in ("items", "keys", "values"):
            self._evaluation.charge(steps=len(owner) // 8)
            return [list(each) if name == "items" else each for each in getattr(owner, name)()]
        if name not in _METHODS.get(type(owner), ()) or is_unknown(owner):
            return Opaque()
        self._evaluation.charge(steps=len(owner) // 8)
        return getattr(owner, name)(*given, **named)

    def filled(self, template: str, gap: str, values: list[str]) -> str:
        for value in values:
            template = self._evaluation.charge(template.replace(gap, value, 1))
        return template
