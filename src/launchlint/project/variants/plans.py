"""The variants of one program: the ways of its build, times its toolkits and devices."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product
from math import prod
from typing import NamedTuple

from launchlint.facts.profile import PROFILES
from launchlint.frontend.clang.request import ParseRequest
from launchlint.project.builds.finder import Way, Ways
from launchlint.project.flags import UNKNOWN, Command, macro_name
from launchlint.project.layout import Layout, Recipe
from launchlint.project.variants.missing import open_condition
from launchlint.project.variants.pieces import Needs, Pieces, needs_of
from launchlint.project.variants.targets import Choice, choices, chosen, hip_targets, may_vary
from launchlint.source.paths import relative

MAX_VARIANTS = 12
MAX_CHARACTERS = 2_000_000  # that are parsed again for one entry point
_FACTS_SHOWN = 8

World = tuple[tuple[str, Way], ...]  # one way for each unit that has several


class Variant(NamedTuple):
    world: World = ()
    settings: tuple[Choice, ...] = ()
    given: tuple[str, ...] = ()  # "COUNT is 1000 (Makefile:1)"
    name: str = ""  # what sets it apart, in words

    @property
    def is_guess(self) -> bool:
        """Whether it may be that nobody builds the program like this."""
        open_conditions = any(way.conditions for _, way in self.world)
        return open_conditions or not all(choice.declared for choice in self.settings)

    def recipe(self, layout: Layout, unit: str, usual: Recipe) -> Recipe:
        way = dict(self.world).get(unit)
        recipe = layout.recipe_with(unit, way.command) if way else usual
        for_hip = any(choice.macro in PROFILES for choice in self.settings)
        if not for_hip and not any(map(may_vary, texts_of(layout, recipe).values())):
            return recipe
        return layout.changed(recipe, chosen(recipe.request, self.settings))


class Plan(NamedTuple):
    variants: tuple[Variant, ...] = (Variant(),)
    doubt: str = ""  # why they may not cover how the program is really built
    assumed: tuple[str, ...] = ()  # what the build has to do for that doubt to go, if that is known


def texts_of(layout: Layout, recipe: Recipe) -> dict[str, str]:
    request = recipe.request
    if request.language == "python":
        return {}
    main = request.text.value if request.text else layout.text(request.path)
    name = f"{request.path}#{recipe.key}" if request.text else request.path
    return {name: main, **{path: layout.text(path) for path in recipe.closure.files}}


_pieces = lru_cache(maxsize=256)(Pieces)


def plan(
    layout: Layout,
    recipes: Mapping[str, Recipe],
    builds: Mapping[str, Ways],
    names: Iterable[str],
    places: Iterable[tuple[str, int]],
    unread: str,
    missing: Sequence[str] = (),
    hip_units: Sequence[str] = (),
) -> Plan:
    """For the code that has these names and places. The first unit holds the entry point."""
    others = [layout.recipe_with(u, w.command) for u in builds for w in builds[u].found[1:]]
    texts = {p: t for r in (*recipes.values(), *others) for p, t in texts_of(layout, r).items()}
    plain = not hip_units and all(map(_says_nothing, builds.values()))
    if plain and not unread and not missing and not any(map(may_vary, texts.values())):
        return Plan()
    needs = needs_of({path: _pieces(text) for path, text in texts.items()}, names, places)
    worlds = _worlds(layout, builds, needs)
    requests = [recipe.request for recipe in recipes.values()]
    on_amd = any(PROFILES[recipes[unit].request.hip_target].is_amd for unit in hip_units)
    axes = list(choices(needs, requests, _architectures(builds, recipes), on_amd))
    axes += hip_targets(needs, _amd_targets(builds, hip_units)) if on_amd else ()
    count = len(worlds) * prod(map(len, axes))
    doubt = _doubt(builds, needs, unread) or _missing_macro(needs, texts, missing, builds, requests)
    switches, certain = _open_switches(builds, needs), not doubt
    assumed = [*_as_usual(builds, switches)]
    if switches and not doubt:
        doubt = f"the build may define `{switches[0]}`, in a way that could not be followed"
    if count > MAX_VARIANTS or (count - 1) * sum(map(len, texts.values())) > MAX_CHARACTERS:
        causes = [f"`{axis[0].macro}`" for axis in axes] + ["the build"] * (len(worlds) > 1)
        doubt = doubt or f"its code depends on {', '.join(causes[:3])} in too many ways to check"
        assumed += ["it must be built with the usual options"] * (len(worlds) > 1)
        assumed += [f"it must be compiled so that {axis[0]}" for axis in axes]
        worlds, axes = worlds[:1], []
    variants = []
    for world, settings in product(worlds, product(*axes)):
        commands = {unit: ways.found[0].command for unit, ways in builds.items()}
        commands |= {unit: way.command for unit, way in world}
        given = _facts(commands.values(), needs)
        name = [*(_world_name(world, worlds, needs) if worlds[1:] else ()), *map(str, settings)]
        variants.append(Variant(world, settings, given, " and ".join(name)))
    return Plan(tuple(variants), doubt, tuple(assumed) if certain else ())


def _says_nothing(ways: Ways) -> bool:
    return len(ways.found) == 1 and not ways.found[0].command.defines and not ways.undecided


def _architectures(builds: Mapping[str, Ways], recipes: Mapping[str, Recipe]) -> list[int]:
    """Empty if any is possible."""
    cuda = (ways for unit, ways in builds.items() if recipes[unit].request.language == "cuda")
    listed = [way.command.architectures for ways in cuda for way in ways.found]
    return sorted({number for each in listed for number in each}) if all(listed) else []


def _amd_targets(builds: Mapping[str, Ways], units: Sequence[str]) -> list[str]:
    """Empty if any is possible. A host compiler's files are built for no target."""
    listed = [[way.command.amd_targets for way in builds[unit].found] for unit in units]
    return list(dict.fromkeys(t for ways in listed if all(ways) for each in ways for t in each))


def _macros(command: Command, needs: Needs) -> dict[str, str]:
    return {macro_name(d): d for d in command.defines if macro_name(d) in needs.names}


def _worlds(layout: Layout, builds: Mapping[str, Ways], needs: Needs) -> list[World]:
    """Files are linked with those that were compiled most like them."""
    options: dict[str, list[Way]] = {}
    for unit, ways in builds.items():
        distinct: dict[object, Way] = {}
        for way in ways.found:
            files = layout.recipe_with(unit, way.command).closure.files
            distinct.setdefault((frozenset(_macros(way.command, needs).values()), files), way)
        options[unit] = list(distinct.values())

    def clashes(first: Way, second: Way) -> tuple[int, int]:
        mine, theirs = _macros(first.command, needs), _macros(second.command, needs)
        different = sum(mine[name] != theirs[name] for name in mine.keys() & theirs.keys())
        return different, len(mine.keys() ^ theirs.keys())

    def world_of(anchor: str, way: Way) -> dict[str, Way]:
        world = {unit: min(options[unit], key=lambda w: clashes(way, w)) for unit in options}
        return world | {anchor: way}

    home = next(iter(options), "")
    worlds: dict[World, None] = {}
    for unit in options:
        for way in options[unit] if unit == home or options[unit][1:] else ():
            world = world_of(unit, way)
            if not clashes(world[home], way)[0]:  # otherwise it belongs to another program
                worlds[tuple(item for item in world.items() if options[item[0]][1:])] = None
    return list(worlds) or [()]


def _world_name(world: World, worlds: Sequence[World], needs: Needs) -> list[str]:
    """The build's unusual conditions; else the macros that not every world has."""
    if conditions := [condition for _, way in world for condition in way.conditions]:
        return list(dict.fromkeys(conditions))
    every = [_facts((way.command for _, way in each), needs) for each in worlds]
    own = every[worlds.index(world)]
    return [f for f in own if not all(f in facts for facts in every)] or ["it is built as usual"]


def _facts(commands: Iterable[Command], needs: Needs) -> tuple[str, ...]:
    facts = []
    for command in commands:
        origins = dict(command.origins)
        for name, define in _macros(command, needs).items():
            value = define.partition("=")[2] if "=" in define else "defined"
            value = "not known" if UNKNOWN in value or "\\032" in value else value or "empty"
            facts.append(f"{name} is {value} ({origins[name]})")
    return tuple(dict.fromkeys(facts))[:_FACTS_SHOWN]


def _missing_macro(
    needs: Needs,
    texts: Mapping[str, str],
    missing: Sequence[str],
    builds: Mapping[str, Ways],
    requests: Iterable[ParseRequest],
) -> str:
    commands = [way.command for ways in builds.values() for way in ways.found]
    given = {macro_name(each) for request in requests for each in request.defines}
    given.update(macro_name(each) for command in commands for each in command.defines)
    given.update(name for command in commands for name in command.undefines)
    return open_condition(needs, texts.values(), missing, given)


def _doubt(builds: Mapping[str, Ways], needs: Needs, unread: str) -> str:
    """Code that uses an unknown value does not parse, but an #if would take it for 0."""
    for ways in builds.values():
        for command in (way.command for way in ways.found):
            for name, define in _macros(command, needs).items():
                if UNKNOWN in define and name in needs.compared:
                    origin = dict(command.origins)[name]
                    return f"an #if tests `{name}`, whose value could not be evaluated ({origin})"
    if unread and needs.tested:
        return f"an #if may depend on {relative(unread)}, which lies outside the project"
    return ""


def _open_switches(builds: Mapping[str, Ways], needs: Needs) -> list[str]:
    return sorted(needs.tested.intersection(n for ways in builds.values() for n in ways.undecided))


def _as_usual(builds: Mapping[str, Ways], switches: Sequence[str]) -> Iterator[str]:
    usual = {macro_name(each) for ways in builds.values() for each in ways.found[0].command.defines}
    for verb, defined in (("define", True), ("not define", False)):
        if names := [f"`{name}`" for name in switches if (name in usual) == defined]:
            yield f"the build must {verb} {', '.join(names)}"
