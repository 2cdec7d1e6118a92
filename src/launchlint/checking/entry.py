"""Analyses one entry point: executes it, runs the rules, and judges each launch that it reached."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager

from launchlint.api import Analysis, Rule
from launchlint.checking import extensions
from launchlint.checking.guesses import with_guesses
from launchlint.checking.isolation import read_only, well_formed
from launchlint.checking.plugins import is_built_in, load_rules, one_line
from launchlint.checking.proofs import judge, overruled
from launchlint.checking.races import unexplained, with_races
from launchlint.checking.verdicts import distinct
from launchlint.config.options import Options
from launchlint.engine.executor import Histories, execute
from launchlint.facts.findings import RACE_RULES, Finding, Problem
from launchlint.facts.outcomes import EntryResult
from launchlint.facts.trace import Miss, Trace
from launchlint.ir.program import Function, Program
from launchlint.ir.source import Span
from launchlint.models.library import Library
from launchlint.solver.solving import RESOURCE_LIMIT, Solver
from launchlint.solver.terms import FALSE, forget_terms

Watch = Callable[[Trace, Sequence[Finding]], None]  # is shown each trace, with its findings


def analyse_entry(
    program: Program, entry: Function, options: Options, fallback: bool, watch: Watch | None = None
) -> EntryResult:
    def analyse(trusting: bool, histories: Histories) -> tuple[EntryResult, Trace]:
        forget_terms()
        trace = execute(program, entry, _library(options), options.profile, trusting, histories)
        return _analyse(trace, entry, options, fallback, watch), trace

    result, trace = analyse(False, "never" if fallback else "may")
    if not (trace.guesses or trace.open_state) or entry.kernel:
        return result
    histories: Histories = "may" if trace.guesses else "must"
    trusted, trace = analyse(True, histories if trace.open_state else "never")
    return with_guesses(result, trusted, trace.guesses)


def _analyse(
    trace: Trace, entry: Function, options: Options, fallback: bool, watch: Watch | None
) -> EntryResult:
    rules, problems = load_rules(options.plugins)
    findings: list[Finding] = []
    failures: list[str] = []
    if extensions.only_calls_extensions(entry, trace):
        return _as_one_caller(trace, entry, options._replace(notes=False), watch)
    # Budgets count work, so whatever a plugin does has to come after the proofs.
    with _analysis(trace, options) as analysis:
        for rule in filter(is_built_in, rules):
            if rule.name not in RACE_RULES:
                analysis.finder.solver.renew()
                findings += _findings(rule, analysis, failures)
        launches = () if entry.kernel else judge(analysis, trace, findings)
        contradictions = tuple(_contradictions(trace, analysis.finder.solver))
    with _analysis(trace, options, analysis) as threads:
        for rule in filter(is_built_in, rules):
            if rule.name in RACE_RULES:
                findings += unexplained(_findings(rule, threads, failures), findings)
        launches = with_races(launches, threads)
    if plugins := [rule for rule in rules if not is_built_in(rule)]:
        added = _run_plugins(plugins, trace, options, analysis, failures)
        findings, launches = findings + added, overruled(launches, added)
    problems += (*(Problem(entry.unit, failure) for failure in failures), *contradictions)
    if watch:
        watch(trace, findings)
    missed = _each_site(trace.misses)
    cut = _each_site(miss for miss in trace.misses if miss.over_budget)
    if entry.kernel:
        findings = [_without_launch(found) for found in findings if found.severity != "note"]
    return EntryResult(distinct(findings), launches, missed, problems, fallback, cut)


def _as_one_caller(
    trace: Trace, entry: Function, options: Options, watch: Watch | None
) -> EntryResult:
    findings: list[Finding] = []
    failures: list[str] = []
    own = extensions.narrowed(trace)
    with _analysis(own, options) as analysis:
        for rule in load_rules(())[0]:
            if is_built_in(rule) and rule.name not in RACE_RULES:
                findings += extensions.shown(_findings(rule, analysis, failures))
    if watch:
        watch(own, findings)
    problems = tuple(Problem(entry.unit, failure) for failure in failures)
    return EntryResult(distinct(findings), extensions.reports(trace.launches), (), problems)


@contextmanager
def _analysis(
    trace: Trace, options: Options, earlier: Analysis | None = None
) -> Iterator[Analysis]:
    """An analysis with a whole budget of its own."""
    with closing(Solver()) as solver, closing(Solver(RESOURCE_LIMIT // 2)) as extreme:
        yield Analysis(
            trace, solver, options.scenarios, extreme if options.notes else None, earlier
        )


def _run_plugins(
    rules: Sequence[Rule], trace: Trace, options: Options, built_in: Analysis, failures: list[str]
) -> list[Finding]:
    findings = []
    with read_only(trace):
        for rule in rules:
            with _analysis(trace, options, built_in) as analysis:
                findings += _findings(rule, analysis, failures)
    return findings


def _each_site(misses: Iterable[Miss]) -> tuple[tuple[Span, str], ...]:
    return tuple(
        dict.fromkeys((site, miss.reason) for miss in misses for site in sorted(miss.sites))
    )


def _library(options: Options) -> Library:
    if not options.models:
        return Library()
    from launchlint.models.declared.compiling import compile_model

    return Library([compile_model(model) for model in options.models])


def _findings(rule: Rule, analysis: Analysis, failures: list[str]) -> list[Finding]:
    """A rule that fails gives none, and is added to `failures`."""
    try:
        findings = [found._replace(rule=rule.name) for found in rule.check(analysis)]
        return findings if is_built_in(rule) else list(map(well_formed, findings))
    except (Exception, SystemExit) as error:
        if os.environ.get("LAUNCHLINT_DEBUG") and is_built_in(rule):
            raise
        failures.append(f"the rule {rule.name} failed: {one_line(error)}")
        return []


def _without_launch(found: Finding) -> Finding:
    related = tuple(place for place in found.related if place.role != "launch")
    return found._replace(related=related, sites=(), scenario=None)


def _contradictions(trace: Trace, solver: Solver) -> Iterator[Problem]:
    """An `assume` that cannot hold would prove anything."""
    for assumed in trace.assumptions:
        holds = assumed.condition is not FALSE and solver.satisfiable(
            (*assumed.guard, assumed.condition)
        )
        if not holds and solver.satisfiable(assumed.guard):
            message = "this `launchlint:` comment contradicts what the program does before it"
            yield Problem(assumed.span.path, message, assumed.span.line, fatal=True)
