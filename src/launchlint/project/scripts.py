"""Which Python files can reach a kernel, as far as a scan of their text shows."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from launchlint.frontend.clang.request import ParseRequest
from launchlint.project.discovery import Tree
from launchlint.source.paths import distance, inside, kind_of, relative
from launchlint.source.python import MAKES_KERNELS, is_library

# An extension's callers are followed into the files that import them only in a small project.
MAX_EXTENSION_IMPORTERS = 12
_IMPORT = re.compile(
    r"^[ \t]*(?:from[ \t]+(\.*)([\w.]*)[ \t]+)?import[ \t]+(\([^)]*\)|(?:[^\n\\#;]|\\\n)+)",
    re.MULTILINE,
)
_BINDS = ("PYBIND11_MODULE", "TORCH_LIBRARY")
_EXPORT = re.compile(r'\w\.(?:def|impl)\(\s*(?:\w+\(\s*)?"(?:\w+::)?(\w+)')
_CALLED = re.compile(r"\b(\w++)(?:\.default)?\(")
_WORD = re.compile(r"\w+")


class Scripts:
    def __init__(self, tree: Tree, text: Callable[[str], str]) -> None:
        self._tree, self._text = tree, text
        self._imports: dict[str, frozenset[str]] = {}
        self._exports_named: dict[str, frozenset[str]] = {}

    @cached_property
    def units(self) -> list[str]:
        """Those that may launch and have to do with what was selected."""
        tree = self._tree
        if not tree.scripts:
            return []
        others = [path for path in tree.selected if kind_of(path)]
        kernels: dict[str, list[str]] = {}  # by name
        for path in others:
            if kind_of(path) in ("cuda", "opencl"):
                kernels.setdefault(os.path.basename(path), []).append(path)
        unselected = [path for path in tree.scripts if path not in tree.given_scripts]
        bound = {name for path in others for name in self._exported_by(path)} if unselected else ()
        loaders = [
            path
            for path in unselected
            if self._may_load(path, kernels)
            or (bound and self._exports_in(path).intersection(bound))
        ]
        reached = _closure([*self.affected, *loaders], self.imports)
        makers = [path for path in reached if MAKES_KERNELS.search(self._text(path))]
        below = _closure([*tree.given_scripts, *loaders], self.imports)
        callers = set(filter(self._exports_in, below))
        found = _closure(makers, self._importers_of) | callers
        importers = _closure(callers, self._importers_of) - found
        return sorted(found | importers if len(importers) <= MAX_EXTENSION_IMPORTERS else found)

    @cached_property
    def affected(self) -> set[str]:
        """The files that were given, and those that take values from the ones that were named."""
        named = self._tree.given_scripts & self._tree.named
        return _closure(named, self._importers_of) | self._tree.given_scripts

    @cached_property
    def exports(self) -> dict[str, tuple[str, ...]]:
        """The names that the project's extensions give to Python, each with the files that do."""
        found: dict[str, dict[str, None]] = {}
        for path in self._tree.sources if self._tree.scripts else ():
            for name in self._exported_by(path):
                found.setdefault(name, {})[path] = None
        return {name: tuple(paths) for name, paths in found.items()}

    def request(self, unit: str) -> ParseRequest:
        related = sorted(_closure([unit], self.imports).intersection(self.units) - {unit})
        exports = sorted({name for path in (unit, *related) for name in self._exports_in(path)})
        return ParseRequest(
            unit, "python", python=(self._tree.root, tuple(exports), tuple(related))
        )

    def imports(self, path: str) -> frozenset[str]:
        if path not in self._imports:
            statements = _IMPORT.findall(self._text(path))
            self._imports[path] = frozenset(
                f for each in statements for f in self._meant(path, *each)
            )
        return self._imports[path]

    def _exported_by(self, path: str) -> list[str]:
        text = self._text(path) if kind_of(path) in ("cuda", "c++") else ""
        return _EXPORT.findall(text) if any(word in text for word in _BINDS) else []

    def _may_load(self, script: str, kernels: dict[str, list[str]]) -> bool:
        """It names one of the files, and nothing shows that it means another of that name."""
        text, folder = self._text(script), os.path.dirname(script)
        for name in filter(text.__contains__, kernels):
            if not re.search(rf"(?<![\w-]){re.escape(name)}\b", text):
                continue
            for path in kernels[name]:
                way = relative(os.path.dirname(path), folder).split("/")
                named = all(step in text for step in way if step != os.pardir)
                if named or self._is_nearest(path, folder):
                    return True
        return False

    def _is_nearest(self, path: str, folder: str) -> bool:
        own = distance(folder, os.path.dirname(path))
        others = (
            each for each in self._tree.by_name.get(os.path.basename(path), ()) if each != path
        )
        return all(distance(folder, os.path.dirname(other)) > own for other in others)

    def _exports_in(self, path: str) -> frozenset[str]:
        """Those that it calls on a module, or imports and calls."""
        if path not in self._exports_named:
            text = self._text(path)
            found = self.exports.keys() & _CALLED.findall(text) if "torch" in text else set()
            imported = (
                {word for each in _IMPORT.findall(text) for word in _WORD.findall(each[2])}
                if found
                else set()
            )
            self._exports_named[path] = frozenset(
                name
                for name in found
                if re.search(rf"(?<!self)(?<!\))\.{name}(\.default)?\(", text)
                or (name in imported and not self._is_defined(name, path))
            )
        return self._exports_named[path]

    def _is_defined(self, name: str, importer: str) -> bool:
        """A Python wrapper often has the name of the function that it calls."""
        mentions = re.compile(rf"\b{name}\b")
        return any(mentions.search(self._text(path)) for path in self.imports(importer))

    @cached_property
    def _importers(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for importer in self._tree.scripts:
            for path in self.imports(importer):
                found.setdefault(path, []).append(importer)
        return found

    def _importers_of(self, path: str) -> list[str]:
        return self._importers.get(path, [])

    @cached_property
    def _modules(self) -> dict[str, str]:
        return {_module_of(path): path for path in self._tree.scripts}

    def _meant(self, importer: str, dots: str, package: str, names: str) -> Iterator[str]:
        listed = [each.split()[0] for each in names.strip("()").split(",") if each.split()]
        dotted = [f"{package}.{name}".strip(".") for name in listed] + [package]
        folder, root = os.path.dirname(importer), self._tree.root
        if dots:
            starts = [os.path.normpath(os.path.join(folder, *[os.pardir] * (len(dots) - 1)))]
        else:
            starts, dotted = (
                [os.path.join(root, "src")],
                [n for n in dotted if n and not is_library(n)],
            )
            while inside(folder, root) and folder not in starts:
                starts.append(folder)
                folder = os.path.dirname(folder)
        for start in starts:
            for name in dotted:
                if found := self._modules.get(os.path.join(start, *name.split(".")).rstrip(os.sep)):
                    yield found


def _module_of(path: str) -> str:
    return path.removesuffix(".py").removesuffix(os.sep + "__init__")


def _closure(starts: Iterable[str], successors: Callable[[str], Iterable[str]]) -> set[str]:
    order = list(dict.fromkeys(starts))
    found = set(order)
    for path in order:
        new = set(successors(path)) - found
        found |= new
        order += new
    return found
