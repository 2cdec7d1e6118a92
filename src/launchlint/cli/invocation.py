"""Flags over config: which files are analysed, and with which options."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from copy import copy
from functools import cached_property, partial
from typing import Any

from launchlint.cli.catalogue import Catalogue
from launchlint.cli.files import given
from launchlint.cli.settings import AnalysisFlags
from launchlint.cli.stdin import STDIN, overlay_of
from launchlint.cli.terminal import working
from launchlint.config.options import Options, RunOptions
from launchlint.config.settings import Config, Configs, check_defines, profile_name
from launchlint.facts.findings import Finding, Report
from launchlint.facts.profile import PROFILES
from launchlint.project.flags import macro_name
from launchlint.run.config_scope import Scope, common_folder, homes, merged, restricted, scope_of
from launchlint.run.governed import with_governed
from launchlint.run.workspace import Workspace
from launchlint.source.files import Files

Reading = tuple[Options, RunOptions]


class Invocation:
    def __init__(
        self,
        flags: AnalysisFlags,
        scenarios: bool,
        overlay: Mapping[str, str] | None = None,
        workspace: Workspace | None = None,
    ) -> None:
        """`overlay` has texts that stand in for files, without selecting them."""
        check_defines(tuple(flags.defines))
        self._flags = flags
        self._scenarios = scenarios
        self._readings: dict[Config, Reading] = {}
        self.notes = False  # whether the costly search among extreme inputs is of any use
        self._arch = None if flags.arch is None else profile_name(flags.arch)
        self.catalogue = Catalogue(flags.plugins)
        self.configs = Configs(flags.config, self.catalogue.names, tuple(flags.exclude))
        self.workspace = workspace or Workspace()
        self.piped = piped = overlay_of(flags.paths, flags.stdin_filename)
        self.sources = Files({**piped, **(overlay or {})}.items())
        paths = [*piped, *(path for path in flags.paths if path != STDIN)]
        self.config = self.configs.of_folder(common_folder(paths, self.sources))  # of the whole run
        self._paths = with_governed(paths, self.configs)
        self.strict = self.config.strict if flags.strict is None else flags.strict

    def with_texts(self, texts: Mapping[str, str]) -> Invocation:
        """The same run, with these texts standing in for their files."""
        other = copy(self)
        other.sources, other.workspace = self.sources.with_texts(texts), Workspace()
        other._readings = {}
        return other

    def options(self, config: Config) -> Options:
        flags = self._flags
        profile = PROFILES[self._arch or config.arch]
        if self._arch is None:
            limits: dict[str, Any] = dict(config.limits)
            profile = profile._replace(**limits)
        named = set(map(macro_name, flags.defines))
        kept = [define for define in config.defines if macro_name(define) not in named]
        return Options(
            include_paths=(*map(os.path.abspath, flags.include_paths), *config.include_paths),
            defines=(*kept, *flags.defines),
            profile=profile,
            models=config.models,
            plugins=self.catalogue.folders,
            scenarios=self._scenarios,
            notes=self.notes,
        )

    def _run_options(self, config: Config) -> RunOptions:
        flags = self._flags
        vouched = config.include_paths if flags.config else ()
        return RunOptions(
            exclude=self._scope.exclude,
            exclude_root=self._scope.exclude_root,
            compile_commands=flags.compile_commands or config.compile_commands,
            jobs=flags.jobs,
            cache_dir=flags.cache_dir and os.path.abspath(flags.cache_dir),
            use_cache=not flags.no_cache,
            overlay=tuple(self.sources.overlay.items()),
            boundary=given().boundary.with_named((*flags.include_paths, *vouched)),
            database_from_tree=not (flags.compile_commands or flags.config),
        )

    @cached_property
    def _scope(self) -> Scope:
        excludes = bool(self._flags.exclude)
        return scope_of(self._paths, self.configs, excludes, self.sources, self.workspace)

    @property
    def files(self) -> tuple[str, ...]:
        return self._scope.files

    def run(self) -> Report:
        """One check for each set of files whose configs read the code in the same way."""
        from launchlint.run.check import check

        batches: dict[Reading, list[str]] = {}
        for path in self.files:
            batches.setdefault(self._reading(path), []).append(path)
        batches = batches or {(self.options(self.config), self._run_options(self.config)): []}
        named = {os.path.realpath(path) for path in self._paths}.intersection(self.files)
        reports = []
        with working() as progress:
            for how, files in batches.items():
                # Named one by one, a link out of the project would pass for the user's choice.
                paths = self._paths if len(batches) == 1 else [*filter(_stays_inside, files)]
                report = check(paths, *how, progress, self.workspace)
                own = sorted(named.intersection(files))
                if len(batches) == 1 and not own:
                    reports.append(report)
                    continue
                reports.append(restricted(report, set(files), partial(self._is_read, how)))
                # A launch that uses a named file is read as its own config says.
                distant = homes(report) - homes(reports[-1]) if own else ()
                for other in dict.fromkeys(map(self._reading, sorted(distant))):
                    found = check(own, *other, progress, self.workspace)._replace(
                        files_given=0, files_analysed=0
                    )
                    reports.append(restricted(found, (), partial(self._is_read, other)))
        return merged(reports)._replace(skipped=self._scope.skipped)

    def explained(self, findings: Sequence[Finding], effort: int = 1) -> tuple[Finding, ...]:
        """These findings of the last run, with their causes and repairs."""
        if not findings:
            return ()
        from launchlint.repairs.causes import explained

        flags, workspace = self._flags, self.workspace
        with working() as progress:
            return explained(findings, workspace, flags.jobs, not flags.no_cache, effort, progress)

    def _reading(self, path: str) -> Reading:
        config = self.configs.of_file(path)
        if config not in self._readings:
            self._readings[config] = self.options(config), self._run_options(config)
        return self._readings[config]

    def _is_read(self, how: Reading, path: str) -> bool:
        return self._reading(path) == how


def _stays_inside(path: str) -> bool:
    return not os.path.islink(path) or given().boundary.holds(path)
