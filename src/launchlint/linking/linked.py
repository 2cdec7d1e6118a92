"""The Program that the engine is given: the project as seen from one entry point."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any

from launchlint.facts.findings import Finding
from launchlint.ir import python
from launchlint.ir.nodes import Assign, FunctionRef, Global, Update
from launchlint.ir.program import Diagnostic, Function, GlobalVariable, Keepers, Language, Unit
from launchlint.ir.source import Origin, Span, Text
from launchlint.ir.types import Record
from launchlint.ir.walk import walk
from launchlint.linking import extensions
from launchlint.linking.keepers import outermost
from launchlint.linking.linker import Linker, Node, Rings, SymbolIndex
from launchlint.linking.loading import Loader
from launchlint.linking.questions import Dependency, Project
from launchlint.linking.symbols import Symbol, plain_name
from launchlint.project.builds.finder import Ways
from launchlint.project.inventory import text_digest
from launchlint.project.layout import Recipe
from launchlint.project.neighbours import Role
from launchlint.project.variants.plans import Variant
from launchlint.source.paths import rings

_MOST_OTHER_KEEPERS = 3  # a name that more files mention is not worth their parsing


class LinkedProgram:
    """Lowers other units when they are first needed, and notes all that it depends on."""

    def __init__(
        self, project: Project, home: str, loader: Loader, variant: Variant | None = None
    ) -> None:
        self.variant = variant
        self._varied: dict[str, Recipe] = {}
        self._fetched: dict[Node, None] = {}  # the definitions that the engine looked for
        self._project = project
        self._home = home
        self._loader = loader
        self._linker = Linker(self.symbols, self._definers)
        self._built: dict[
            str, tuple[str, Recipe]
        ] = {}  # texts compiled at run time, with their files
        self._bodies: dict[str, Unit | None] = {}
        self._sites: dict[tuple[Node, ...], frozenset[Span]] = {}
        self._uses_gpu: dict[Node, bool] = {}
        self._changed: dict[Node, tuple[tuple[Global, str], ...]] = {}
        self.units: dict[str, SymbolIndex | None] = {}
        self.names_used: set[str] = set()
        self.failures: dict[str, str] = {}
        self.asked: dict[Dependency, Any] = {}
        self.steady = True  # whether the result may be cached

    def function(self, reference: FunctionRef, unit: str) -> Function | None:
        if reference.name == python.EXTENSION:
            return self._adapter(reference.key)
        if reference == extensions.MAKE_TENSOR:
            made = self._compile("cuda", extensions.TENSOR_SOURCE, "", self._home)
            return made.functions.get(reference.key)
        own = self.unit(unit)
        self._fetch(unit, reference.key, reference.name)
        if own and reference.key in own.functions:
            return own.functions[reference.key]
        found = None if reference.library else self._unique(reference, "functions", unit)
        return found[0].functions.get(found[1]) if found else None

    def _adapter(self, key: str) -> Function | None:
        request = extensions.request_of(key)
        units = self._ask("exporters", request.name)
        named = [unit for unit in units if unit in request.sources]
        for ring in rings(os.path.dirname(self._home), named or units):
            found = [(unit, each) for unit in ring for each in self._exports(unit, request.name)]
            if len(found) == 1 and (target := self.function(found[0][1].function, found[0][0])):
                return extensions.adapter(key, request, found[0][1], target, found[0][0])
            if found:
                break
        return None

    def _exports(self, unit: str, name: str) -> set[extensions.Export]:
        symbols, bodies = self.symbols(unit), self.unit(unit)
        if symbols is None or bodies is None:
            return set()
        keys = [
            s.key
            for s in symbols.summary.symbols
            if s.kind == "host" and extensions.is_binder(s.name)
        ]
        return set(extensions.exports(bodies, keys, name))

    def variable(self, reference: Global, unit: str) -> GlobalVariable | None:
        found = self._unique(reference, "variables", unit)
        return found[0].variables.get(found[1]) if found else None

    def record(self, name: str, unit: str) -> Record | None:
        own = self.unit(unit)
        return own.records.get(name) if own else None

    def sites_below(self, function: Function) -> frozenset[Span]:
        return self._sites_below(Node(function.unit, function.key))

    def sites_named(self, names: tuple[str, ...], unit: str) -> frozenset[Span]:
        return self._sites_below(*(n for name in names for n in self._linker.named(name, unit)))

    def overriders(self, method: FunctionRef, unit: str) -> tuple[Function, ...]:
        name = plain_name(method.name, method.key)
        nodes = self._linker.overriders(method.key, name, unit) if self.is_whole() else ()
        return tuple(filter(None, map(self.entry, nodes)))

    def callers(self, library_function: str, unit: str) -> tuple[Function, ...]:
        symbols, bodies = self.symbols(unit), self.unit(unit)
        if symbols is None or bodies is None:
            return ()
        keys = (s.key for s in symbols.summary.symbols if library_function in s.library_calls)
        return tuple(bodies.functions[key] for key in keys if key in bodies.functions)

    def constructed_globals(self, main: Function) -> tuple[tuple[Global, str], ...]:
        linked = dict.fromkeys(unit for _, unit in self._below(Node(main.unit, main.key)))
        acting = [unit for unit in linked if unit != main.unit and self._changes_at_start(unit)]
        units = (*acting, main.unit)
        return tuple((each, unit) for unit in units for each in self._constructed_in(unit))

    def _changes_at_start(self, unit: str) -> bool:
        symbols = self.symbols(unit)
        starts = (
            Node(unit, symbol.key)
            for symbol in (symbols.summary.symbols if symbols else ())
            if symbol.kind == "variable"
            and (symbol.changed or any(each.use == "call" for each in symbol.references))
        )
        return any(symbol.changed for symbol, _ in self._below(*starts))

    def _constructed_in(self, unit: str) -> tuple[Global, ...]:
        own = self.unit(unit)
        return tuple(
            Global(variable.key, variable.name, variable.type)
            for variable in (own.variables.values() if own else ())
            if not variable.storage
            and any(
                isinstance(part, Assign | Update)
                or (isinstance(part, FunctionRef) and not part.library)
                for root in filter(None, (variable.value, variable.destructor))
                for part in walk(root)
            )
        )

    def uses_gpu(self, function: Function) -> bool:
        node = Node(function.unit, function.key)
        if node not in self._uses_gpu and self._is_library_helper(function.unit):
            return False
        if node not in self._uses_gpu:
            self._uses_gpu[node] = any(symbol.gpu for symbol, _ in self._below(node))
        return self._uses_gpu[node]

    def globals_changed(self, function: Function) -> tuple[tuple[Global, str], ...]:
        node = Node(function.unit, function.key)
        if node not in self._changed:
            self._changed[node] = self._changed_below(node)
        return self._changed[node]

    def globals_changed_by(
        self, names: tuple[str, ...], unit: str
    ) -> tuple[tuple[Global, str], ...]:
        return self._changed_below(*(n for name in names for n in self._linker.named(name, unit)))

    def _changed_below(self, *nodes: Node) -> tuple[tuple[Global, str], ...]:
        changed = ((g, unit) for symbol, unit in self._below(*nodes) for g in symbol.changed)
        return tuple(dict.fromkeys(changed))

    def globals_named(self, function: Function) -> tuple[GlobalVariable, ...]:
        own, nearby = self.unit(function.unit), Linker(self.symbols, lambda name, role, unit: ())
        below = nearby.below([Node(function.unit, function.key)])
        return tuple(own.variables[key] for _, key in below if own and key in own.variables)

    def keepers(self, subject: Record | GlobalVariable, unit: str, widely: bool) -> Keepers:
        methods = {m.key: m for m in subject.methods} if isinstance(subject, Record) else {}
        bodies = {k: self.function(FunctionRef(k, m.name), unit) for k, m in methods.items()}
        paths = [unit, *(body.unit for body in bodies.values() if body)]
        if widely:
            others = self._ask("users", plain_name(subject.name), unit)
            paths += others if len(others) <= _MOST_OTHER_KEEPERS else ()
        units = {path: found for path in paths if (found := self.symbols(path))}
        name = subject.name if isinstance(subject, Record) else subject.key
        nodes, complete = outermost(name, units, methods)
        for key, method in methods.items():
            body = bodies[key]
            complete &= body is not None or method.role in ("const", "destructor")
            if body is not None and method.role == "constructor":
                nodes.append(Node(body.unit, key))
        if isinstance(subject, Record):
            # Code that did not parse names the globals that it may change, but not the members.
            symbols = (symbol for index in units.values() for symbol in index.summary.symbols)
            complete &= not any(s.lost and (s.key in methods or not methods) for s in symbols)
        functions = {node.key: self.entry(node) for node in reversed(nodes)}
        return Keepers(tuple(filter(None, reversed(functions.values()))), complete)

    def language(self, unit: str) -> Language:
        return self._recipe(unit).request.language

    def is_whole(self) -> bool:
        return bool(self._ask("in a program", self._home))

    def read_text(self, path: str, unit: str) -> Text | None:
        found = self._ask("text", path, unit, self._home)
        return None if found is None else self._file_text(found)

    def compile_opencl(self, text: Text, options: str, unit: str) -> Unit:
        return self._compile("opencl", text, options, unit)

    def compile_cuda(self, text: Text, options: str, unit: str) -> Unit:
        return self._compile("cuda", text, options, unit)

    def _compile(self, language: Language, text: Text, options: str, unit: str) -> Unit:
        self._ask("built", language, text, options, self._home)
        recipe = self._project.built_recipe(language, text, options, self._home)
        start = text.place(0) or Span(unit, 1)
        # One file may be built with several sets of options.
        name = f"{start.path}#{text_digest(ascii((text, options)))[:12]}"
        self._built[name] = start.path, recipe
        symbols = self.symbols(name)
        for symbol in symbols.summary.symbols if symbols else ():
            if symbol.kind == "kernel":
                self._fetch(name, symbol.key, symbol.name)
        return self.unit(name) or Unit(
            name, language, {}, {}, {}, errors=(Diagnostic(start, self.failures[name]),)
        )

    def kernels_named(self, name: str, unit: str, options: str | None) -> tuple[Function, ...]:
        plain = plain_name(name)
        if options is None:
            nearest = ((unit,), *self._definers(plain, "functions", unit))
        else:
            nearest = self._ask("opencl definers", plain, unit, self._home)
        for ring in nearest:
            kernels: dict[object, Function] = {}
            for path in ring:
                if options is not None:
                    path = self.compile_opencl(self._file_text(path), options, unit).path
                for symbol, kernel in self._kernels(path, plain):
                    if name in (kernel.name, kernel.display, plain):
                        kernels.setdefault((symbol.span, symbol.digest), kernel)
            if kernels:
                return tuple(kernels.values())
        return ()

    def unit(self, name: str) -> Unit | None:
        if name not in self._bodies:
            found = self._loader.bodies(name, self._recipe(name)) if self.symbols(name) else None
            self._bodies[name] = found
            self._note_trouble(name)
        return self._bodies[name]

    def digest_of(self, definition: Function | GlobalVariable) -> str:
        """Empty unless it is the very one that its unit has."""
        unit, symbols = self._bodies.get(definition.unit), self.units.get(definition.unit)
        if unit is None or symbols is None:
            return ""
        table = unit.functions if isinstance(definition, Function) else unit.variables
        is_own = table.get(definition.key) is definition
        return symbols.by_key[definition.key].digest if is_own else ""

    def version_of(self, unit: str) -> object:
        """Differs whenever anything in the unit may."""
        symbols = self.symbols(unit)
        return self._recipe(unit).key, symbols and symbols.summary.watched

    def reproducible(self, finding: Finding) -> Finding:
        """The finding, with what it takes to parse its scenario's kernel again."""
        scenario = finding.scenario
        if scenario is None or not scenario.unit:
            return finding
        request = self._recipe(scenario.unit).request
        unit = self.file_of(scenario.unit)
        scenario = scenario._replace(
            unit=unit, include_paths=request.include_paths, defines=request.defines
        )
        if request.text is not None and request.language == "cuda":
            scenario = scenario._replace(
                source=request.text.value.partition(f"static auto {python.NAMED_KERNEL}")[0]
            )
        return finding._replace(scenario=scenario)

    def file_of(self, unit: str) -> str:
        return self._built[unit][0] if unit in self._built else unit

    def entry(self, node: Node) -> Function | None:
        unit = self.unit(node.unit)
        function = unit.functions.get(node.key) if unit else None
        self._fetch(node.unit, node.key, function.name if function else "")
        return function

    def executed(self) -> list[Symbol]:
        return list(filter(None, map(self._definition, self._fetched)))

    def recipes(self) -> dict[str, Recipe]:
        """Of the units that the engine took code from, the entry point's first."""
        return {node.unit: self._recipe(node.unit) for node in self._fetched}

    def hip_units(self) -> list[str]:
        """Those of `recipes` that are written in HIP."""
        units = dict.fromkeys(node.unit for node in self._fetched)
        return [unit for unit in units if (found := self.symbols(unit)) and found.summary.is_hip]

    def hip_target(self) -> str | None:
        """What its kernels are compiled for, if the code that was executed so far is HIP."""
        requests = [self._recipe(unit).request for unit in self.hip_units()]
        requests.sort(key=lambda request: request.language != "cuda")
        return requests[0].hip_target if requests else None

    def builds(self) -> dict[str, Ways]:
        units = [unit for unit in self.recipes() if unit not in self._built]
        for unit in units:
            self._ask("build", unit)
            for path in self._project.ways(unit).files:
                self._ask("file", path)
        return {unit: self._project.ways(unit) for unit in units}

    def in_variant(self, variant: Variant) -> LinkedProgram:
        other = LinkedProgram(self._project, self._home, self._loader.fork(), variant)
        other._built = dict(self._built)
        return other

    def agrees_with(self, other: LinkedProgram) -> bool:
        """Whether each definition that the other one's analysis looked for is the same here."""
        self._built = other._built | self._built
        targets = (
            [p._recipe(u).request.hip_target for u in other.hip_units()] for p in (self, other)
        )
        if next(targets) != next(targets):
            return False
        pairs = ((self._definition(node), other._definition(node)) for node in other._fetched)
        return all((mine and mine.digest) == (theirs and theirs.digest) for mine, theirs in pairs)

    def depend_on(self, other: LinkedProgram) -> None:
        self.asked.update(other.asked)
        self.steady &= other.steady

    def _fetch(self, unit: str, key: str, name: str) -> None:
        if Node(unit, key) not in self._fetched:
            self._fetched[Node(unit, key)] = None
            self.names_used.add(plain_name(name, key))

    def _definition(self, node: Node) -> Symbol | None:
        symbols = self.symbols(node.unit)
        return symbols.by_key.get(node.key) if symbols else None

    def _is_library_helper(self, unit: str) -> bool:
        """A plain file that a library's entry point calls into is not searched for GPU calls.

        That would parse most of the library. If it does reach one, it only gets a smaller budget.
        """
        if (
            unit == self._home
            or unit in self._built
            or self._project.neighbours.has_main(self._home)
        ):
            return False
        return not self._project.layout.touches_gpu(unit)

    def _ask(self, *question: Any) -> Any:
        answer = self.asked[question] = self._project.answer(question)
        return answer

    def _recipe(self, unit: str) -> Recipe:
        layout = self._project.layout
        usual = self._built[unit][1] if unit in self._built else layout.recipe(unit)
        if self.variant and unit not in self._varied:
            self._varied[unit] = self.variant.recipe(layout, unit, usual)
        return self._varied.get(unit, usual)

    def symbols(self, unit: str) -> SymbolIndex | None:
        if unit not in self.units:
            if unit not in self._built:
                self._ask("unit", unit)
            found = self.units[unit] = self._loader.symbols(unit, self._recipe(unit))
            watched = [path for path, _ in found.summary.watched] if found else []
            varied = self._varied[unit].closure.files if unit in self._varied else ()
            for path in (*watched, *varied):
                self._ask("file", path)
            self._note_trouble(unit)
        return self.units[unit]

    def _note_trouble(self, unit: str) -> None:
        if unit in self._loader.failures:
            self.failures[unit] = self._loader.failures[unit]
        if unit in self.failures or unit in self._loader.unsteady:
            self.steady = False  # a crash or a timeout may not happen again

    def _definers(self, name: str, role: Role, unit: str) -> Rings:
        if unit in self._built or self._recipe(unit).request.language == "opencl":
            return ()
        found: Rings = self._ask("definers", name, role, unit, self._home)
        return found

    def _unique(
        self, reference: FunctionRef | Global, role: Role, unit: str
    ) -> tuple[Unit, str] | None:
        name = plain_name(reference.name, reference.key)
        nodes = self._linker.resolve(reference.key, name, role, unit)
        for node in nodes:
            self._fetch(node.unit, node.key, reference.name)
        owner = self.unit(nodes[0].unit) if len(nodes) == 1 else None
        return (owner, nodes[0].key) if owner else None

    def _below(self, *starts: Node) -> Iterator[tuple[Symbol, str]]:
        return ((self._linker.symbol(node), node.unit) for node in self._linker.below(starts))

    def _sites_below(self, *nodes: Node) -> frozenset[Span]:
        if nodes not in self._sites:
            sites = (site for symbol, _ in self._below(*nodes) for site in symbol.sites)
            self._sites[nodes] = frozenset(sites)
        return self._sites[nodes]

    def _kernels(self, unit: str, name: str) -> Iterator[tuple[Symbol, Function]]:
        symbols = self.symbols(unit)
        for symbol in symbols.by_name.get(name, ()) if symbols else ():
            if symbol.kind == "kernel" and (bodies := self.unit(unit)):
                self._fetch(unit, symbol.key, symbol.name)
                yield symbol, bodies.functions[symbol.key]

    def _file_text(self, path: str) -> Text:
        value = self._project.layout.inventory.text(path)
        self.steady &= text_digest(value) == self._ask("file", path)
        return Text(value, (Origin(0, path, 1, 1, True),))
