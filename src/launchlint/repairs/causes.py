"""Gives findings their causes: from the cache where it has them, else from a search in a worker."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from typing import Any, NamedTuple

from launchlint.cache import analysis_fingerprint, digest
from launchlint.checking.plugins import plugin_fingerprint
from launchlint.facts.findings import EntryPoint, Finding, Related, Repair
from launchlint.frontend.clang.request import parser_run
from launchlint.linking.questions import Project
from launchlint.processes.pool import Failure, Pool, Task, usable_cores
from launchlint.processes.serving import Limits
from launchlint.repairs import budgets
from launchlint.repairs.advice import with_repairs
from launchlint.run.outcomes import OUTCOME_CODEC
from launchlint.run.scheduler import ANALYSIS_SECONDS, Progress
from launchlint.run.workspace import Workspace

Explanation = tuple[tuple[Repair, ...], tuple[Related, ...]]
Answer = tuple[Explanation, ...]  # for each finding of a job


class Job(NamedTuple):
    entry: EntryPoint
    findings: tuple[tuple[Finding, ...], ...]  # each with its occurrences under this entry point
    budget: int
    cache_key: str  # "": the answer is not to be stored


def explained(
    findings: Sequence[Finding],
    workspace: Workspace,
    jobs: int,
    use_cache: bool,
    effort: int = 1,
    progress: Progress | None = None,
) -> tuple[Finding, ...]:
    """The findings, with their repairs. `effort` multiplies the budgets."""
    homes = workspace.homes
    groups: dict[EntryPoint, list[Finding]] = {}
    for finding in findings:
        if finding.entry is not None and finding.entry in homes and finding.severity != "note":
            groups.setdefault(finding.entry, []).append(finding)
    counts = {entry: len(own) for entry, own in groups.items()}
    granted = budgets.granted(counts, homes, workspace.work, effort)
    groups = {entry: own for entry, own in groups.items() if entry in granted}
    answers: dict[EntryPoint, Answer] = {}
    wanted = []
    fingerprint = analysis_fingerprint() if groups and use_cache else ""
    for entry, own in groups.items():
        job = _job(entry, own, homes[entry], budgets.BUDGET * effort, fingerprint)
        if (known := _cached(job, homes[entry])) is None:
            wanted.append(job)
        else:
            answers[entry] = known
    answers.update(_searched(wanted, homes, jobs, progress))
    found = {
        finding: repairs
        for entry, answer in answers.items()
        for finding, repairs in zip(groups[entry], answer, strict=True)
    }
    return tuple(with_repairs(finding, *found.get(finding, ((), ()))) for finding in findings)


def _job(
    entry: EntryPoint, own: list[Finding], project: Project, budget: int, fingerprint: str
) -> Job:
    findings = tuple(
        tuple(
            each._replace(scenario=None)
            for each in finding.occurrences or (finding,)
            if each.entry == entry
        )
        for finding in own
    )
    if not fingerprint:
        return Job(entry, findings, budget, "")
    options, unit = project.layout.options, project.layout.recipe(entry.unit).key
    plugins = plugin_fingerprint(options.plugins)
    return Job(
        entry,
        findings,
        budget,
        digest("repairs", fingerprint, plugins, options, unit, findings, budget),
    )


def _cached(job: Job, project: Project) -> Answer | None:
    stored = project.layout.cache.read(job.cache_key) if job.cache_key else None
    try:
        answer: Answer
        asked, answer = OUTCOME_CODEC.decode(stored or b"")
        return answer if all(project.answer(q) == known for q, known in asked) else None
    except (ValueError, TypeError):
        return None


def _searched(
    wanted: list[Job], homes: Mapping[EntryPoint, Project], jobs: int, progress: Progress | None
) -> dict[EntryPoint, Answer]:
    """A search that fails gives no answer, and costs nothing else."""
    answers: dict[EntryPoint, Answer] = {}
    handler = _Searcher({job.entry: homes[job.entry] for job in wanted})
    with closing(Pool(handler, jobs or usable_cores(), Limits(parser_run))) as pool:
        tasks = [Task(job, ANALYSIS_SECONDS) for job in wanted]
        for done, (position, answer) in enumerate(pool.run(tasks), 1):
            if not isinstance(answer, Failure):
                answers[wanted[position].entry] = answer
            if progress:
                progress("trying repairs", done, len(tasks))
    return answers


class _Purse:
    def __init__(self, announce: Callable[[Any], None]) -> None:
        self._announce = announce
        self.left = self.spent = 0

    def afford(self, work: int) -> bool:
        self.left, self.spent = self.left - work, self.spent + work
        self._announce(None)  # which restarts the worker's clock
        return self.left > 0


class _Searcher:
    """The handler that each worker gets a copy of."""

    def __init__(self, homes: Mapping[EntryPoint, Project]) -> None:
        self._homes = homes

    def __call__(self, job: Job, announce: Callable[[Any], None]) -> Answer:
        from launchlint.repairs.search import Search
        from launchlint.repairs.trials import Trial

        project = self._homes[job.entry]
        purse = _Purse(announce)
        original = Trial(project, job.entry, {}, project.layout.cache)
        search = Search(project, original, purse.afford)
        answer: list[Explanation] = []
        for occurrences in job.findings:
            purse.left = min(job.budget, job.budget * budgets.SEARCHES_OF_AN_ENTRY - purse.spent)
            answer.append(search.explain(occurrences))
        if job.cache_key and (asked := original.dependencies()) is not None:
            project.layout.cache.write(job.cache_key, OUTCOME_CODEC.encode((asked, tuple(answer))))
        return tuple(answer)
