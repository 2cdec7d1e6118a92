"""What a worker does: lower a unit, or analyse an entry point."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from launchlint.facts import findings, outcomes, scenario
from launchlint.facts.findings import EntryPoint, Problem
from launchlint.facts.outcomes import EntryResult
from launchlint.ir.codec import IR_CLASSES, Codec, tuple_classes
from launchlint.ir.program import Site
from launchlint.linking.linked import LinkedProgram
from launchlint.linking.linker import Node, SymbolIndex
from launchlint.linking.loading import Loader
from launchlint.linking.questions import Dependency, Project
from launchlint.records import NamedTuple
from launchlint.run.hip import on_its_platform
from launchlint.run.scripts import in_its_language
from launchlint.run.variants import in_every_variant


class Preload(NamedTuple):
    """Load the engine and the rules before they are needed."""


class Lower(NamedTuple):
    unit: str


class Analyse(NamedTuple):
    entry: Node
    fallback: bool
    cache_key: str
    failures: dict[str, str]  # units not to try again, each with the reason


class EntryOutcome(NamedTuple):
    result: EntryResult
    sites: tuple[Site, ...] = ()  # that the result names and that lie in other units
    unparsed: tuple[str, ...] = ()  # files that it needed and that failed to parse
    asked: tuple[tuple[Dependency, Any], ...] = ()


OUTCOME_CODEC = Codec([*IR_CLASSES, *tuple_classes(findings, outcomes, scenario), EntryOutcome])


def annotation_problems(symbols: SymbolIndex) -> list[Problem]:
    return [
        Problem(error.span.path, error.message, error.span.line, fatal=True)
        for error in symbols.summary.errors
        if error.annotation
    ]


class Jobs:
    """The handler that each worker gets a copy of."""

    def __init__(self, project: Project, watch: Callable[..., None] | None = None) -> None:
        self._watch = watch
        self._project = project
        self._loader = Loader(project.layout)

    def __call__(self, job: Preload | Lower | Analyse, announce: Callable[[Any], None]) -> Any:
        self._loader.announce = announce
        if isinstance(job, Preload):
            import_module("launchlint.checking.entry").warm_up()
            return None
        if isinstance(job, Analyse):
            return self._analyse(job)
        symbols = self._loader.symbols(job.unit, self._project.layout.recipe(job.unit))
        return symbols.summary if symbols else self._loader.failures[job.unit]

    def _analyse(self, job: Analyse) -> EntryOutcome:
        from launchlint.checking.entry import analyse_entry
        from launchlint.solver.terms import work

        self._loader.failures.update(job.failures)
        layout = self._project.layout
        program = LinkedProgram(self._project, job.entry.unit, self._loader)
        if program.unit(job.entry.unit) is None:
            raise RuntimeError(program.failures[job.entry.unit])

        def analyse(variant: LinkedProgram) -> EntryResult | None:
            entry = variant.entry(job.entry)
            if entry is None or not (entry.kernel or variant.uses_gpu(entry)):
                return None
            result = on_its_platform(
                variant,
                layout.options,
                lambda given: analyse_entry(variant, entry, given, job.fallback, self._watch),
            )
            return result._replace(
                findings=tuple(map(in_its_language, map(variant.reproducible, result.findings)))
            )

        before = work()
        result = in_every_variant(self._project, program, analyse)
        made_by = EntryPoint(*job.entry, job.fallback, work() - before)
        findings = tuple(found._replace(entry=made_by) for found in result.findings)
        result = result._replace(findings=findings, work=made_by.work)
        outcome = _outcome(program, result, job.entry.unit)
        if program.steady:
            stored = outcome._replace(asked=tuple(program.asked.items()))
            layout.cache.write(job.cache_key, OUTCOME_CODEC.encode(stored))
        return outcome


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
