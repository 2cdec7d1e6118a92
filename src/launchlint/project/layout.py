"""A project's translation units, and how each is to be parsed."""

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from copy import copy
from typing import NamedTuple

from launchlint.cache import Cache, digest, lowering_fingerprint
from launchlint.config.options import Options
from launchlint.frontend.clang.request import ParseRequest
from launchlint.ir.program import Language
from launchlint.platforms import USUAL_AMD_TARGET
from launchlint.project.builds.finder import Builds, Way, Ways
from launchlint.project.compile_commands import Database
from launchlint.project.discovery import Tree
from launchlint.project.flags import Command, macro_name, spelled_out
from launchlint.project.includes import Closure, Includes
from launchlint.project.inventory import Include, Inventory, includes_in
from launchlint.project.scripts import Scripts
from launchlint.project.snapshot import Known, snapshot
from launchlint.project.standins import stand_in_for_copy
from launchlint.project.variants.targets import ARCHITECTURE, with_pins
from launchlint.source.boundary import Boundary
from launchlint.source.files import Files
from launchlint.source.paths import inside, kind_of, upwards
from launchlint.source.python import is_python

SNAPSHOT_FROM = 40  # source files; fewer are read as quickly as a snapshot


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
        self.scripts = Scripts(tree, self.text)
        self._database = database
        self._builds = Builds(tree, files, self.file_touches_gpu)
        self._configured = frozenset(map(macro_name, options.defines))
        self._sources = frozenset(tree.sources)
        self._commands: dict[str, Command] = {}
        self._found: dict[str, tuple[str, ...]] = {}
        self._closures: dict[object, Closure] = {}
        self._recipes: dict[tuple[str, Command], Recipe] = {}
        self._texts: dict[str, str] = {}
        self._real: dict[str, str] = {}
        self._touching: dict[str, bool] = {}
        self.units: list[str] = []  # the files that are parsed by themselves
        self._covering: dict[str, list[str]] = {}
        with self._from_snapshot():
            self._find_units()

    def edited(self, texts: Mapping[str, str], cache: Cache, tree: Tree | None = None) -> "Layout":
        """With other texts for some files, which include and are what they were before."""

        def kept(path: str) -> bool:
            return path not in texts and self.real(path) not in texts

        other = copy(self)
        other.cache, other.files = cache, self.files.with_texts(texts)
        other.inventory = self.inventory.read_from(other.files, cache, kept)
        other._touching = {p: known for p, known in self._touching.items() if kept(p)}
        other._recipes, other._texts = {}, {p: t for p, t in self._texts.items() if kept(p)}
        other.tree = tree or self.tree  # it may select others of the same files
        other.scripts = Scripts(other.tree, other.text)
        return other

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
        return (unit, *self._included(unit))

    def touches_gpu(self, unit: str) -> bool:
        return any(map(self.file_touches_gpu, self.contents(unit)))

    def file_touches_gpu(self, path: str) -> bool:
        if path not in self._touching:
            self._touching[path] = not is_python(path) and self.inventory.touches_gpu(path)
        return self._touching[path]

    def outermost(self, paths: list[str]) -> list[str]:
        """Those files that are needed for each of the others to be included by one."""
        included = {
            self.real(other) for path in paths for other in self._included(path) if other != path
        }
        chosen: list[str] = []
        covered: set[str] = set()
        for path in sorted(paths, key=included.__contains__):  # then one file of each cycle
            if path not in covered:
                chosen.append(path)
                covered.update(map(self.real, self.contents(path)))
        return chosen

    def recipe(self, unit: str) -> Recipe:
        return self.recipe_with(unit, self._command(unit))

    def recipe_with(self, unit: str, command: Command) -> Recipe:
        if is_python(unit) and (unit, command) not in self._recipes:
            request, text = self.scripts.request(unit), self.inventory[unit].digest
            closure = self._closure_with(unit, command)
            self._recipes[unit, command] = self._complete(request, closure, text)
        if (unit, command) not in self._recipes:
            closure = self.includes.as_compiled(
                os.path.dirname(unit),
                self._first_includes(unit, command),
                self._closure_with(unit, command),
            )
            language = self._language(unit, command, closure)
            flags = [f"-U{name}" for name in command.undefines]
            for path in command.preincludes:
                flags += ["-include", path]
            if command.standard and ("++" in command.standard) == (language != "c"):
                flags.append(f"-std={command.standard}")
            usual = self.options.profile.cuda_arch
            listed = command.architectures or (usual,)
            defines = (*self.options.defines, *map(spelled_out, command.defines))
            request = ParseRequest(
                unit,
                language,
                defines=defines,
                cuda_arch=usual if usual in listed else listed[-1],
                flags=tuple(flags),
                hip_target=(*command.amd_targets, USUAL_AMD_TARGET)[0],
            )
            recipe = self._complete(
                with_pins(request, defines), closure, self.inventory[unit].digest
            )
            self._recipes[unit, command] = recipe
        return self._recipes[unit, command]

    def ways(self, unit: str) -> Ways:
        """How the build may compile the unit, as far as its text can tell the difference."""
        if unit in self._database or is_python(unit):
            return Ways((Way(self._command(unit)),))

        def essence(command: Command) -> object:
            command = self._adopted(command)
            files = self._closure_with(unit, command).files
            texts = [self.text(path) for path in (unit, *files)]
            defines = (d for d in command.defines if any(macro_name(d) in text for text in texts))
            by_device = any(ARCHITECTURE in text for text in texts)
            return (
                frozenset(defines),
                files,
                by_device and command.architectures,
                command.amd_targets,
            )

        found, undecided, read = self._builds.ways(unit, essence)
        return Ways(
            tuple(way._replace(command=self._adopted(way.command)) for way in found),
            tuple(name for name in undecided if name not in self._configured),
            read,
        )

    def build_key(self, unit: str) -> str:
        """With the texts of `Ways.files`, it decides the ways, and it is quicker to work out."""
        return digest(self._command(unit), unit in self._database, *self._builds.candidates(unit))

    def text(self, path: str) -> str:
        if path not in self._texts:
            self._texts[path] = self.inventory.text(path)
        return self._texts[path]

    def refused(self, included: Iterable[str]) -> list[str]:
        """Those of a unit's files that lie outside the project, and so were not read."""
        return [p for p in included if not self.files.admits(p) and not stand_in_for_copy(p)]

    def built_recipe(self, request: ParseRequest) -> Recipe:
        """For source that the program puts together at run time."""
        folder = os.path.dirname(request.path)
        includes = includes_in(request.text.value) if request.text else ()
        inferred = self.includes.closure(folder, includes, request.include_paths)
        closure = self.includes.as_compiled(folder, includes, inferred)
        return self._complete(with_pins(request, self.options.defines), closure, "")

    def changed(self, recipe: Recipe, request: ParseRequest) -> Recipe:
        """With other macros."""
        if request == recipe.request:
            return recipe
        return Recipe(request, recipe.closure, digest("variant", recipe.key, request))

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
        return (
            real
            if Boundary((self.tree.root,)).holds(real) and self.inventory[real].digest
            else None
        )

    def _complete(self, request: ParseRequest, closure: Closure, contents: str) -> Recipe:
        late = [folder for folder in closure.folders if self.includes.shadows(folder)]
        request = request._replace(
            replaced=closure.replaced,
            respelled=closure.respelled,
            include_paths=tuple(folder for folder in closure.folders if folder not in late),
            flags=(*request.flags, *(word for folder in late for word in ("-idirafter", folder))),
        )
        included = tuple(self.inventory[path].digest for path in closure.files)
        key = digest("unit", self.fingerprint, request, closure, contents, included)
        return Recipe(request, closure, key)

    def _from_snapshot(self) -> AbstractContextManager[None]:
        tree, options = self.tree, self.options
        if len(tree.sources) < SNAPSHOT_FROM or self.files.overlay:
            return nullcontext()
        reading = self.files.boundary, options._replace(notes=False, scenarios=False)
        commands = [self._database.command(p) for p in tree.sources if p in self._database]
        return snapshot(
            Known(self.inventory.files, self._touching, self._found),
            self.files,
            self.cache,
            digest("snapshot", self.fingerprint, tree.root, reading),
            digest(tree.sources, sorted(tree.by_name.items()), commands),
        )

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
        if is_python(unit):
            return Command()
        if unit not in self._commands:
            listed = unit in self._database
            command = self._database.command(unit) if listed else self._builds.usual(unit)
            self._commands[unit] = self._adopted(command)
        return self._commands[unit]

    def _adopted(self, command: Command) -> Command:
        """Without what the user's own options overrule."""
        # An installed toolkit or libc would only mix its headers with the stand-ins.
        folders = [
            folder
            for folder in command.include_paths
            if inside(folder, self.tree.root) or not self.includes.shadows(folder)
        ]
        profile = self.options.profile
        return command._replace(
            include_paths=tuple(folders),
            defines=tuple(d for d in command.defines if macro_name(d) not in self._configured),
            undefines=tuple(name for name in command.undefines if name not in self._configured),
            architectures=command.architectures
            if profile.name == "default" or profile.is_amd
            else (profile.cuda_arch,),
            amd_targets=command.amd_targets if profile.name == "default" else (profile.name,),
        )

    def _first_includes(self, unit: str, command: Command) -> tuple[Include, ...]:
        forced = (Include(path, True) for path in command.preincludes)
        return () if is_python(unit) else (*forced, *self.inventory[unit].includes)

    def _included(self, unit: str) -> tuple[str, ...]:
        """Every file is asked, so the build is evaluated only where it could make a difference."""
        if unit not in self._found:
            plain = None if unit in self._database else self._closure_with(unit, Command())
            if plain is None or plain.contested or self._builds.may_force_includes(unit):
                plain = self._closure_with(unit, self._command(unit))
            self._found[unit] = plain.files
        return self._found[unit]

    def _closure_with(self, unit: str, command: Command) -> Closure:
        key = unit, command.include_paths, command.preincludes
        if key not in self._closures:
            given = (*self.options.include_paths, *command.include_paths)
            self._closures[key] = self.includes.closure(
                os.path.dirname(unit), self._first_includes(unit, command), given
            )
        return self._closures[key]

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
