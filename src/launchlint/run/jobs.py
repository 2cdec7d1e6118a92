"""What a worker does: lower a unit, or analyse an entry point."""

from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Any

from launchlint.checking.plugins import load_built_in
from launchlint.frontend.clang.request import ParseFailure
from launchlint.linking.loading import Loader
from launchlint.linking.questions import Project
from launchlint.run.outcomes import Analyse, Lower


class Jobs:
    """The handler that each worker gets a copy of."""

    def __init__(self, project: Project, watch: Callable[..., None] | None = None) -> None:
        self._watch = watch
        self._project = project
        self._loader = Loader(project.layout)

    def __call__(self, job: Lower | Analyse, announce: Callable[[Any], None]) -> Any:
        self._loader.announce = announce
        if isinstance(job, Analyse):
            from launchlint.run.analysing import EntryRun

            return EntryRun(self._project, job, self._watch).outcome(self._loader)
        symbols = self._loader.symbols(job.unit, self._project.layout.recipe(job.unit))
        return symbols.summary if symbols else self._loader.failures[job.unit]


def load_parser() -> None:
    """For a process that is about to fork its workers, so that they need not each do it."""
    from launchlint.frontend.clang.libclang import api

    import_module("launchlint.frontend.unit")
    with suppress(ParseFailure):  # the worker will report it
        api.createIndex  # noqa: B018


def load_engine() -> None:
    """Likewise. Plugins are left to the workers, where a crash costs less."""
    import_module("launchlint.run.analysing")
    import_module("launchlint.checking.entry")
    load_built_in()
