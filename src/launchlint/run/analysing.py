"""Analyses one entry point in a worker, unless an edit has left all that it executes alone."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from launchlint.cache import digest
from launchlint.checking.plugins import has_plugins
from launchlint.config.options import Options
from launchlint.facts.findings import EntryPoint, Problem
from launchlint.facts.outcomes import EntryResult
from launchlint.ir.codec import Codec
from launchlint.ir.program import Function, Site
from launchlint.linking.linked import LinkedProgram
from launchlint.linking.loading import Loader
from launchlint.linking.questions import Project
from launchlint.linking.transcript import Defined, Question, Transcript, answers_the_same, essence
from launchlint.run.hip import on_its_platform
from launchlint.run.outcomes import (
    OUTCOME_CLASSES,
    OUTCOME_CODEC,
    Analyse,
    EntryOutcome,
    annotation_problems,
)
from launchlint.run.scripts import in_its_language
from launchlint.run.variants import in_every_variant
from launchlint.solver.terms import work

_TRANSCRIPT_CODEC = Codec([*OUTCOME_CLASSES, Defined, Question])


class EntryRun:
    def __init__(self, project: Project, job: Analyse, watch: Callable[..., None] | None) -> None:
        self._project, self._job, self._watch = project, job, watch
        self._cache, self._options = project.layout.cache, project.layout.options
        self._work = 0

    def outcome(self, loader: Loader) -> EntryOutcome:
        job = self._job
        loader.failures.update(job.failures)
        program = LinkedProgram(self._project, job.entry.unit, loader)
        if program.unit(job.entry.unit) is None:
            raise RuntimeError(program.failures[job.entry.unit])
        result = in_every_variant(self._project, program, self._in_variant)
        made_by = EntryPoint(*job.entry, job.fallback, self._work)
        findings = tuple(found._replace(entry=made_by) for found in result.findings)
        result = result._replace(findings=findings, work=self._work)
        outcome = _outcome(program, result, job.entry.unit)
        if program.steady:
            stored = outcome._replace(asked=tuple(program.asked.items()))
            self._cache.write(job.cache_key, OUTCOME_CODEC.encode(stored))
        return outcome

    def _in_variant(self, program: LinkedProgram) -> EntryResult | None:
        entry = program.entry(self._job.entry)
        if entry is None or not (entry.kernel or program.uses_gpu(entry)):
            return None
        result = on_its_platform(
            program, self._options, lambda options: self._result(program, entry, options)
        )
        return result._replace(
            findings=tuple(map(in_its_language, map(program.reproducible, result.findings)))
        )

    def _result(self, program: LinkedProgram, entry: Function, options: Options) -> EntryResult:
        job = self._job
        # A plugin may read the source for itself.
        if not job.fingerprint or has_plugins(options.plugins):
            return self._analysed(program, entry, options)
        start = essence(program, entry), job.fallback, options, program.variant
        key = digest("transcript", job.fingerprint, start)
        try:
            answers, known, spent = _TRANSCRIPT_CODEC.decode(self._cache.read(key) or b"")
        except (ValueError, TypeError):
            pass
        else:
            if isinstance(known, EntryResult) and answers_the_same(program, answers):
                self._work += spent
                return known
        transcript, before = Transcript(program), self._work
        result = self._analysed(transcript, entry, options)
        if program.steady:
            stored = tuple(transcript.answers.items()), result, self._work - before
            self._cache.write(key, _TRANSCRIPT_CODEC.encode(stored))
        return result

    def _analysed(self, program: Any, entry: Function, options: Options) -> EntryResult:
        from launchlint.checking.entry import analyse_entry

        before = work()
        result = analyse_entry(program, entry, options, self._job.fallback, self._watch)
        self._work += work() - before
        return result


def _outcome(program: LinkedProgram, result: EntryResult, home: str) -> EntryOutcome:
    named = {launch.span for launch in result.launches} | {span for span, _ in result.missed}
    problems = list(result.problems)
    sites: list[Site] = []
    problems += [Problem(program.file_of(name), why) for name, why in program.failures.items()]
    for name, symbols in program.units.items():
        if symbols and name != home:
            problems += annotation_problems(symbols)
            sites += [site for site in symbols.summary.sites if site.span in named]
    result = result._replace(problems=tuple(problems))
    return EntryOutcome(
        result, tuple(dict.fromkeys(sites)), tuple(map(program.file_of, program.failures))
    )
