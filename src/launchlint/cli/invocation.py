"""Flags over config: which files are analysed, and with which options."""

from __future__ import annotations

import os
from functools import cached_property
from typing import Any

from launchlint.cli.catalogue import Catalogue
from launchlint.cli.settings import AnalysisFlags
from launchlint.cli.terminal import working
from launchlint.config.options import Options, RunOptions
from launchlint.config.settings import Config, Configs, check_defines, profile_name
from launchlint.facts.findings import Report
from launchlint.facts.profile import PROFILES
from launchlint.run.config_scope import Scope, common_folder, merged, scope_of


class Invocation:
    def __init__(self, flags: AnalysisFlags, scenarios: bool) -> None:
        check_defines(tuple(flags.defines))
        self._flags = flags
        self._scenarios = scenarios
        self.notes = False  # whether the costly search among extreme inputs is of any use
        self._arch = None if flags.arch is None else profile_name(flags.arch)
        self.catalogue = Catalogue(flags.plugins)
        self.configs = Configs(flags.config, self.catalogue.names, tuple(flags.exclude))
        self.config = self.configs.of_folder(common_folder(flags.paths))  # of the whole run
        self.strict = self.config.strict if flags.strict is None else flags.strict

    def options(self, config: Config) -> Options:
        flags = self._flags
        profile = PROFILES[self._arch or config.arch]
        if self._arch is None:
            limits: dict[str, Any] = dict(config.limits)
            profile = profile._replace(**limits)
        given = {_macro(define) for define in flags.defines}
        kept = [define for define in config.defines if _macro(define) not in given]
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
        return RunOptions(
            exclude=self._scope.exclude,
            exclude_root=self._scope.exclude_root,
            compile_commands=flags.compile_commands or config.compile_commands,
            jobs=flags.jobs,
            cache_dir=flags.cache_dir and os.path.abspath(flags.cache_dir),
            use_cache=not flags.no_cache,
        )

    @cached_property
    def _scope(self) -> Scope:
        return scope_of(self._flags.paths, self.configs, bool(self._flags.exclude))

    @property
    def files(self) -> tuple[str, ...]:
        return self._scope.files

    def run(self) -> Report:
        """One check for each set of files whose configs read the code in the same way."""
        from launchlint.run.check import check

        batches: dict[tuple[Options, RunOptions], list[str]] = {}
        by_config: dict[Config, list[str]] = {}
        for path in self.files:
            by_config.setdefault(self.configs.of_file(path), []).append(path)
        for config, files in (by_config or {self.config: []}).items():
            batches.setdefault((self.options(config), self._run_options(config)), []).extend(files)
        if len(batches) == 1:
            batches = dict.fromkeys(batches, self._flags.paths)
        with working() as progress:
            report = merged([check(paths, *how, progress) for how, paths in batches.items()])
        return report._replace(skipped=self._scope.skipped)


def _macro(define: str) -> str:
    return define.partition("=")[0].partition("(")[0]
