"""A project's translation units, and how each is to be parsed."""

import os
import re
from typing import NamedTuple

from launchlint.cache import Cache, digest, lowering_fingerprint
from launchlint.config.options import Options
from launchlint.frontend.clang.request import ParseRequest
from launchlint.ir.program import Language
from launchlint.project.compile_commands import Command, Database
from launchlint.project.discovery import Tree
from launchlint.project.includes import Closure, Includes
from launchlint.project.inventory import Include, Inventory, includes_in
from launchlint.source.files import Files
from launchlint.source.paths import inside, kind_of, upwards


class Recipe(NamedTuple):
    """All that lowering depends on."""

    request: ParseRequest
    closure: Closure
    key: str


def modelled_functions(options: Options) -> frozenset[str]:
    """The names in the configured models' prototypes."""
    names = (re.search(r"(\w+)\s*\(", model.prototype) for model in options.models)
    return frozenset(name[1] for name in names if name)


class Layout:
    def __init__(
        self, tree: Tree, options: Options, database: Database, cache: Cache, files: Files
    ) -> None:
        self.tree = tree
        self.options = options
        self.cache = cache
        self.fingerprint = lowering_fingerprint()
        self.files = files
        self.inventory = Inventory(self.files, cache, self.fingerprint, modelled_functions(options))
        self.includes = Includes(self.inventory, tree.by_name)
        self._database = database
        self._sources = frozenset(tree.sources)
        self._commands: dict[str, Command] = {}
        self._closures: dict[str, Closure] = {}
        self._recipes: dict[str, Recipe] = {}
        self._real: dict[str, str] = {}
        self._touching: dict[str, bool] = {}
        self.units: list[str] = []  # the files that are parsed by themselves
        self._covering: dict[str, list[str]] = {}
        self._find_units()

    def real(self, path: str) -> str:
        """The name by which the tree knows a file that was reached through a link."""
        if path in self._sources:
            return path
        if path not in self._real:
            self._real[path] = os.path.realpath(path)
        return self._real[path]

    def covering(self, path: str) -> list[str]:
        """The units that are this file or may include it."""
        return self._covering.get(self.real(path), [])

    def contents(self, unit: str) -> tuple[str, ...]:
        """The unit's file and all that it may include."""
        return (unit, *self._closure(unit).files)

    def touches_gpu(self, unit: str) -> bool:
        return any(map(self.file_touches_gpu, self.contents(unit)))

    def file_touches_gpu(self, path: str) -> bool:
        if path not in self._touching:
            self._touching[path] = self.inventory.touches_gpu(path)
        return self._touching[path]

    def outermost(self, paths: list[str]) -> list[str]:
        """Those files that are needed for each of the others to be included by one."""
        included = {
            self.real(other)
            for path in paths
            for other in self._closure(path).files
            if other != path
        }
        chosen: list[str] = []
        covered: set[str] = set()
        for path in sorted(paths, key=included.__contains__):  # then one file of each cycle
            if path not in covered:
                chosen.append(path)
                covered.update(map(self.real, self.contents(path)))
        return chosen

    def recipe(self, unit: str) -> Recipe:
        if unit not in self._recipes:
            command = self._command(unit)
            closure = self.includes.as_compiled(
                os.path.dirname(unit), self._first_includes(unit), self._closure(unit)
            )
            language = self._language(unit, command, closure)
            given = {define.partition("=")[0] for define in self.options.defines}
            flags = [f"-U{name}" for name in command.undefines if name not in given]
            for path in command.preincludes:
                flags += ["-include", path]
            if command.standard and ("++" in command.standard) == (language != "c"):
                flags.append(f"-std={command.standard}")
            defines = [name for name in command.defines if name.partition("=")[0] not in given]
            request = ParseRequest(
                unit,
                language,
                defines=(*self.options.defines, *defines),
                cuda_arch=self.options.profile.cuda_arch,
                flags=tuple(flags),
            )
            self._recipes[unit] = self._complete(request, closure, self.inventory[unit].digest)
        return self._recipes[unit]

    def built_recipe(self, request: ParseRequest) -> Recipe:
        """For OpenCL source that the program puts together at run time."""
        folder = os.path.dirname(request.path)
        includes = includes_in(request.text.value) if request.text else ()
        inferred = self.includes.closure(folder, includes, request.include_paths)
        return self._complete(request, self.includes.as_compiled(folder, includes, inferred), "")

    def find_text(self, path: str, unit: str, home: str) -> str | None:
        """The project file that a program would open by this path."""
        if not path or "\0" in path:
            return None
        path = path.replace("\\", "/")
        root, starts = self.tree.root, (os.path.dirname(unit), os.path.dirname(home))
        folders = [*starts, *upwards(starts[1], root), *upwards(starts[0], root)]
        for folder in dict.fromkeys(folders):
            if found := self._project_file(os.path.join(folder, path)):
                return found
        if os.path.isabs(path):
            return None
        parts = [part for part in os.path.normpath(path).split(os.sep) if part != os.pardir]
        nearest = self.includes.nearest("/".join(parts), starts[1])
        return self._project_file(nearest[0]) if len(nearest) == 1 else None

    def _project_file(self, path: str) -> str | None:
        if not os.path.isfile(path):
            return None
        real = os.path.realpath(path)
        return real if inside(real, self.tree.root) and self.inventory[real].digest else None

    def _complete(self, request: ParseRequest, closure: Closure, contents: str) -> Recipe:
        late = [folder for folder in closure.folders if self.includes.shadows(folder)]
        request = request._replace(
            replaced=closure.replaced,
            include_paths=tuple(folder for folder in closure.folders if folder not in late),
            flags=(*request.flags, *(word for folder in late for word in ("-idirafter", folder))),
        )
        included = tuple(self.inventory[path].digest for path in closure.files)
        key = digest("unit", self.fingerprint, request, closure, contents, included)
        return Recipe(request, closure, key)

    def _find_units(self) -> None:
        readable = [path for path in self.tree.sources if self.inventory[path].digest]
        compiled = [path for path in readable if kind_of(path) != "header"]
        whole = set(self.outermost(compiled))
        self._add_units(
            [p for p in compiled if p in whole or self.inventory[p].has_main or p in self._database]
        )
        orphans = [path for path in readable if path not in self._covering]
        self._add_units(self.outermost([path for path in orphans if self.touches_gpu(path)]))
        self.units.sort()

    def _add_units(self, units: list[str]) -> None:
        self.units += units
        for unit in units:
            for path in dict.fromkeys(map(self.real, self.contents(unit))):
                self._covering.setdefault(path, []).append(unit)

    def _command(self, unit: str) -> Command:
        if unit not in self._commands:
            command = self._database.command(unit)
            # An installed toolkit or libc would only mix its headers with the stand-ins.
            folders = [
                folder
                for folder in command.include_paths
                if inside(folder, self.tree.root) or not self.includes.shadows(folder)
            ]
            self._commands[unit] = command._replace(include_paths=tuple(folders))
        return self._commands[unit]

    def _first_includes(self, unit: str) -> tuple[Include, ...]:
        forced = (Include(path, True) for path in self._command(unit).preincludes)
        return (*forced, *self.inventory[unit].includes)

    def _closure(self, unit: str) -> Closure:
        if unit not in self._closures:
            given = (*self.options.include_paths, *self._command(unit).include_paths)
            self._closures[unit] = self.includes.closure(
                os.path.dirname(unit), self._first_includes(unit), given
            )
        return self._closures[unit]

    def _language(self, unit: str, command: Command, closure: Closure) -> Language:
        kind = kind_of(unit)
        if kind == "opencl" or unit.lower().endswith(".clh"):
            return "opencl"
        if kind == "cuda" or unit.lower().endswith(".cuh") or self.inventory.outline(unit).cuda:
            return "cuda"
        included = (self.inventory.outline(p) for p in closure.files if self.file_touches_gpu(p))
        if any(found.cuda and not found.cuda_optional for found in included):
            return "cuda"
        return command.language or ("c" if kind == "c" else "c++")
