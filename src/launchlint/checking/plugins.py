"""Loads rules: from the entry-point group, and from folders named on the command line."""

from __future__ import annotations

import hashlib
import os
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from importlib import import_module
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from types import ModuleType
from typing import TYPE_CHECKING

from launchlint.facts.findings import Problem

if TYPE_CHECKING:
    from launchlint.api import Rule

GROUP = "launchlint.rules"
BUILT_IN = "launchlint_rules"


@cache
def _entry_points() -> tuple[str, ...]:
    """Each target in the group, as `module` or `module:name`.

    importlib.metadata would take a tenth of a whole run to import and to parse every package's
    metadata. The working directory is left out: it is the project being checked.
    """
    targets = []
    here = os.path.realpath(os.curdir)
    for folder in sys.path:
        if not os.path.isdir(folder) or os.path.realpath(folder) == here:
            continue
        for name in sorted(os.listdir(folder)):
            if name.endswith((".dist-info", ".egg-info")):
                targets += _targets_in(os.path.join(folder, name, "entry_points.txt"))
    return tuple(dict.fromkeys(targets))


def _targets_in(path: str) -> list[str]:
    try:
        with open(path, encoding="utf-8") as file:
            section = file.read().partition(f"[{GROUP}]")[2].partition("\n[")[0]
    except (OSError, UnicodeError):
        return []
    return [
        line.partition("=")[2].split()[0]
        for line in section.splitlines()
        if line.partition("=")[2].strip()
    ]


def _python_files(folder: str) -> list[str]:
    return sorted(name for name in os.listdir(folder) if name.endswith(".py"))


def plugin_fingerprint(folders: Sequence[str]) -> str:
    """Changes whenever a rule's code does. It runs none of that code."""
    paths = list(folders)
    for target in _entry_points():
        spec = find_spec(target.partition(":")[0].partition(".")[0])
        if spec is not None:
            paths += spec.submodule_search_locations or [spec.origin or ""]
    digest = hashlib.sha256(repr(_entry_points()).encode())
    for path in paths:
        found = [os.path.join(root, name) for root, _, names in os.walk(path) for name in names]
        for name in sorted(found or [path]):
            if name.endswith(".py") and os.path.isfile(name):
                with open(name, "rb") as file:
                    digest.update(os.fsencode(name) + b"\0" + file.read())
    return digest.hexdigest()


def has_plugins(folders: Sequence[str]) -> bool:
    return bool(folders) or any(target != BUILT_IN for target in _entry_points())


def load_built_in() -> tuple[Rule, ...]:
    return tuple(_rules_in(import_module(BUILT_IN)))


def load_rules(folders: Sequence[str]) -> tuple[tuple[Rule, ...], tuple[Problem, ...]]:
    return _load(tuple(folders))


@cache
def _load(folders: tuple[str, ...]) -> tuple[tuple[Rule, ...], tuple[Problem, ...]]:
    # The first rule of a name is kept, and no plugin may take the place of a built-in one.
    sources = sorted(_entry_points(), key=lambda target: target != BUILT_IN)
    problems = []
    for folder in folders:
        try:
            sources += [
                os.path.join(folder, name) for name in _python_files(folder) if name[0] != "_"
            ]
        except OSError as error:
            problems.append(
                Problem(folder, f"cannot read the plugin folder: {error.strerror}", fatal=True)
            )
    rules: dict[str, Rule] = {}
    for source in sources:
        try:
            for rule in _rules_in(_import(source)):
                if rules.setdefault(rule.name, rule) is not rule:
                    problems.append(Problem(source, f"a rule named {rule.name} exists already"))
        except (Exception, SystemExit) as error:
            problems.append(Problem(source, f"the plugin did not load: {one_line(error)}"))
    return tuple(rules[name] for name in sorted(rules)), tuple(problems)


def is_built_in(rule: Rule) -> bool:
    return getattr(rule.check, "__module__", "").startswith(f"{BUILT_IN}.")


def one_line(error: BaseException) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())


def _import(source: str) -> object:
    if not source.endswith(".py") or not os.path.isabs(source):
        module, _, name = source.partition(":")
        return getattr(import_module(module), name) if name else import_module(module)
    name = "launchlint_plugin_" + hashlib.sha256(os.fsencode(source)).hexdigest()[:12]
    spec = spec_from_file_location(name, source)
    assert spec is not None and spec.loader is not None
    sys.modules[name] = loaded = module_from_spec(spec)
    spec.loader.exec_module(loaded)
    return loaded


def _rules_in(target: object) -> Iterator[Rule]:
    """A rule, the rules of a module, or those of each module of a package."""
    from launchlint.api import Rule

    if isinstance(target, Rule):
        yield target
    elif isinstance(target, ModuleType):
        yield from (value for value in vars(target).values() if isinstance(value, Rule))
        for folder in getattr(target, "__path__", ()):
            for name in _python_files(folder):
                if name[0] != "_":
                    yield from _rules_in(import_module(f"{target.__name__}.{name[:-3]}"))
    else:
        raise TypeError("its entry point is neither a rule nor a module")
