"""From paths to a report."""

from __future__ import annotations

import gc
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager

from launchlint.cache import Cache, default_folder
from launchlint.config.options import Options, RunOptions
from launchlint.facts.findings import Report
from launchlint.run.scheduler import Progress, Scheduler
from launchlint.run.survey import Survey
from launchlint.run.workspace import Workspace


def check(
    paths: Sequence[str],
    options: Options,
    run: RunOptions,
    progress: Progress | None = None,
    workspace: Workspace | None = None,
) -> Report:
    """Check the files at or below the paths, in the context of the projects around them.

    `progress` is given a stage's name, the work done and the work known so far. Raises UsageError
    for a missing path or a bad compile database.
    """
    reports = []
    workspace = workspace or Workspace()
    with _rare_collections(), _open_cache(run) as cache:
        for tree in workspace.trees(paths, run):
            project = workspace.open(tree, options, run, cache)
            with closing(Scheduler(project, run.jobs, progress)) as scheduler:
                survey = Survey(project, scheduler)
                reports.append(survey.run())
            workspace.keep(project, reports[-1], survey.work)
    return Report(
        tuple(dict.fromkeys(finding for report in reports for finding in report.findings)),
        tuple(dict.fromkeys(launch for report in reports for launch in report.launches)),
        tuple(dict.fromkeys(problem for report in reports for problem in report.problems)),
        sum(report.files_given for report in reports),
        sum(report.files_analysed for report in reports),
        tuple(remark for report in reports for remark in report.remarks),
    )


@contextmanager
def _open_cache(run: RunOptions) -> Iterator[Cache]:
    if run.use_cache:
        cache = Cache(run.cache_dir or default_folder())
        yield cache
        cache.prune()
        return
    from tempfile import TemporaryDirectory

    with ExitStack() as stack:  # workers hand lowered units to each other through the cache
        try:
            folder = stack.enter_context(TemporaryDirectory(prefix="launchlint-"))
        except OSError:
            folder = None
        cache = Cache(folder)
        stack.callback(setattr, cache, "folder", None)  # a project may outlive it
        yield cache


@contextmanager
def _rare_collections() -> Iterator[None]:
    """Nearly all that a run allocates lives to its end, so looking for cycles is wasted time."""
    thresholds = gc.get_threshold()
    gc.set_threshold(200_000, 50, 50)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
