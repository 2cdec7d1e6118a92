"""Config files: finding the nearest one, and reading it."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Collection, Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from launchlint.config.errors import UsageError
from launchlint.config.models import read_model
from launchlint.config.options import CallModel
from launchlint.config.values import Table, unknown
from launchlint.facts.findings import SEVERITIES, Severity
from launchlint.facts.profile import PROFILES
from launchlint.source.files import Files
from launchlint.source.paths import inside, relative

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

FailOn = Literal["error", "warning", "note", "never"]
FAIL_ON: tuple[FailOn, ...] = (*SEVERITIES, "never")
RuleNames = Callable[[], Collection[str]]  # called only at need, as it loads the analysis

FILE_NAMES = ("launchlint.toml", "pyproject.toml")
KEYS = (
    *("select", "ignore", "per-file-ignores", "severities", "exclude"),
    *("fail-on", "fail-on-unknown", "notes", "strict", "report-unused-ignores", "baseline"),
    *("include-paths", "defines", "compile-commands", "arch", "limits", "models"),
)
_LIMITS = {
    "threads": "threads",
    "shared-bytes": "shared",
    "shared-opt-in-bytes": "shared_opt_in",
    "parameter-bytes": "parameter_bytes",
}
_DEFINE = re.compile(r"[A-Za-z_$][\w$]*(\([\w\s,.]*\))?(=[^\0\r\n]*)?")
_ARCH = re.compile(r"(?:sm_?|compute_)?(\d+)\.?(\d)[af]?")


class Config(NamedTuple):
    """Paths are absolute, and patterns are relative to `folder`."""

    folder: str = ""  # empty: there is no config file
    select: tuple[str, ...] | None = None  # None: every rule
    ignore: tuple[str, ...] = ()
    per_file_ignores: tuple[tuple[str, tuple[str, ...]], ...] = ()
    severities: tuple[tuple[str, Severity], ...] = ()
    exclude: tuple[str, ...] = ()
    fail_on: FailOn = "warning"
    notes: bool = False
    strict: bool = False
    report_unused_ignores: bool = False
    baseline: str | None = None
    include_paths: tuple[str, ...] = ()
    defines: tuple[str, ...] = ()
    compile_commands: str | None = None
    arch: str = "default"
    limits: tuple[tuple[str, int], ...] = ()  # by field of Profile
    models: tuple[CallModel, ...] = ()
    fail_on_unknown: bool = False


class Configs:
    """The config that governs each folder: the one that was named, or else the nearest."""

    def __init__(
        self, named: str | None, rule_names: RuleNames, also_exclude: tuple[str, ...] = ()
    ) -> None:
        self.rule_names = rule_names
        self._by_folder: dict[str, Config] = {}
        self._also_exclude = (also_exclude, os.getcwd())
        self._exclusions: dict[str, str | None] = {}
        self._named = None
        if named is not None:
            self._named = read_config(os.path.abspath(named), rule_names)
            if self._named is None:
                raise UsageError(f"{named}: there is no [tool.launchlint] table")

    def of_file(self, path: str) -> Config:
        return self.of_folder(os.path.dirname(path))

    def of_folder(self, folder: str) -> Config:
        if self._named is not None:
            return self._named
        if folder not in self._by_folder:
            self._by_folder[folder] = self._find(folder)
        return self._by_folder[folder]

    def _find(self, folder: str) -> Config:
        for name in FILE_NAMES:
            path = os.path.join(folder, name)
            if os.path.isfile(path) and (config := read_config(path, self.rule_names)):
                return config
        return Config() if _is_top(folder) else self.of_folder(os.path.dirname(folder))

    def exclusion(self, path: str) -> str | None:
        """The outermost excluded folder above a file, or the file if only it is excluded.

        Each is judged by the config around it, so that of an excluded folder is never read.
        """
        return self._folder_exclusion(os.path.dirname(path)) or self._if_named(path, False)

    def _folder_exclusion(self, folder: str) -> str | None:
        if folder not in self._exclusions:
            if _is_top(folder):
                return None
            outer = self._folder_exclusion(os.path.dirname(folder))
            self._exclusions[folder] = outer or self._if_named(folder, True)
        return self._exclusions[folder]

    def _if_named(self, path: str, is_folder: bool) -> str | None:
        config = self.of_file(path)
        lists = ((config.exclude, config.folder), self._also_exclude)
        named = any(matches(patterns, root, path, is_folder) for patterns, root in lists)
        return path if named else None


def _is_top(folder: str) -> bool:
    """A checkout is checked the same way wherever it is cloned."""
    return os.path.dirname(folder) == folder or os.path.exists(os.path.join(folder, ".git", "HEAD"))


def read_config(path: str, rule_names: RuleNames) -> Config | None:
    """None for a pyproject.toml that says nothing about launchlint."""
    table = _read_table(path)
    if table is None:
        return None
    for key in ("plugin", "plugins"):
        if key in table.values:
            message = "config cannot name plugins, as they run code; pass `--plugin FOLDER`"
            raise table.error(message, key)
    table.allow_only(KEYS)
    for key, check in (("exclude", _patterns), ("defines", check_defines)):
        for value in table.strings(key):
            _checked(table, check, value, key, value)
    per_file, severities, limits = map(table.table, ("per-file-ignores", "severities", "limits"))
    for pattern in per_file.values:
        _checked(per_file, _patterns, pattern, pattern)
    _check_rules(severities, severities.values, rule_names)
    limits.allow_only(_LIMITS)
    arch = table.text("arch") or "default"
    try:
        arch = profile_name(arch)
    except UsageError as error:
        raise table.error(str(error), "arch") from None

    def rules(within: Table, key: str) -> tuple[str, ...]:
        _check_rules(within, within.strings(key), rule_names, key)
        return within.strings(key)

    folder = os.path.realpath(os.path.dirname(path))  # as the paths of findings are

    def located(name: str) -> str:
        return os.path.normpath(os.path.join(folder, os.path.expanduser(name)))

    baseline, compile_commands = table.text("baseline"), table.text("compile-commands")
    return Config(
        folder=folder,
        select=rules(table, "select") if "select" in table.values else None,
        ignore=rules(table, "ignore"),
        per_file_ignores=tuple((pattern, rules(per_file, pattern)) for pattern in per_file.values),
        severities=tuple(
            (rule, severity)
            for rule in severities.values
            if (severity := severities.choice(rule, SEVERITIES, "severity"))
        ),
        exclude=table.strings("exclude"),
        fail_on=table.choice("fail-on", FAIL_ON, "level") or "warning",
        notes=table.flag("notes"),
        strict=table.flag("strict"),
        report_unused_ignores=table.flag("report-unused-ignores"),
        baseline=located(baseline) if baseline else None,
        include_paths=tuple(map(located, table.strings("include-paths"))),
        defines=table.strings("defines"),
        compile_commands=located(compile_commands) if compile_commands else None,
        arch=arch,
        limits=tuple((_LIMITS[key], limits.positive(key)) for key in limits.values),
        models=tuple(map(read_model, table.tables("models"))),
        fail_on_unknown=table.flag("fail-on-unknown"),
    )


def _read_table(path: str) -> Table | None:
    shared = os.path.basename(path) == "pyproject.toml"
    try:
        source = Files().read(path)
    except OSError as error:
        raise UsageError(f"{relative(path)}: cannot be read: {error.strerror}") from None
    # Another tool's broken pyproject.toml is not ours to complain about.
    if shared and "launchlint" not in source:
        return None
    import tomllib

    try:
        table = Table(tomllib.loads(source), path, source)
    except tomllib.TOMLDecodeError as error:
        found = re.search(r"at line (\d+)", str(error))
        line = found[1] if found else source.rstrip().count("\n") + 1
        raise UsageError(f"{relative(path)}:{line}: not valid TOML: {error}") from None
    tools = table.table("tool")
    if "launchlint" in tools.values and (shared or list(table.values) == ["tool"]):
        heading = re.search(r"^[ \t]*\[*\s*tool\.launchlint\b", source, re.MULTILINE)
        own = tools.table("launchlint")
        return own._replace(start=heading.start()) if heading else own
    return None if shared else table


def _check_rules(table: Table, names: Iterable[str], rule_names: RuleNames, *keys: str) -> None:
    for name in names:
        if name not in rule_names():
            raise table.error(unknown("rule", name, rule_names()), *keys, name)


def _checked(
    table: Table, check: Callable[[tuple[str, ...]], object], value: str, *words: str
) -> None:
    try:
        check((value,))
    except UsageError as error:
        raise table.error(str(error), *words) from None


def check_defines(defines: tuple[str, ...]) -> None:
    for define in defines:
        if not _DEFINE.fullmatch(define):
            raise UsageError(f"`{define}` is not a macro definition; write NAME or NAME=VALUE")


def profile_name(arch: str) -> str:
    """The key of PROFILES for `sm_90`, `sm_90a`, `compute_90`, `90`, `9.0` or `gfx90a:xnack+`."""
    found = _ARCH.fullmatch(arch.lower())
    name = f"sm_{found[1]}{found[2]}" if found else arch.partition(":")[0]
    if name not in PROFILES:
        raise UsageError(f"unknown architecture `{arch}`; choose from {', '.join(PROFILES)}")
    return name


def matches(patterns: tuple[str, ...], root: str, path: str, is_folder: bool = False) -> bool:
    """Whether gitignore `patterns`, written in `root`, name `path`."""
    if not patterns or inside(root, path):
        return False
    # Outside the root, only a pattern that holds at any depth can apply.
    name = re.sub(r"^(\.\./)+", "_/", relative(path, root))
    return _patterns(patterns).match_file(name + "/" * is_folder)


@lru_cache
def _patterns(patterns: tuple[str, ...]) -> GitIgnoreSpec:
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines(re.sub(r"^\./", "/", pattern) for pattern in patterns)
    except (ValueError, re.error):
        raise UsageError(f"not a valid gitignore pattern: {', '.join(patterns)}") from None
