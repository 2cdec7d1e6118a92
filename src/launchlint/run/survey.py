"""The rounds in which one project is checked."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator

from launchlint.checking.races import doubted
from launchlint.checking.verdicts import conclude, without
from launchlint.facts.findings import Finding, LaunchReport, Problem, Reason, Report
from launchlint.facts.outcomes import EntryResult
from launchlint.ir.program import Site
from launchlint.ir.source import Span
from launchlint.linking.focus import Focus
from launchlint.linking.linker import Node
from launchlint.linking.loading import internal_error
from launchlint.linking.questions import Project
from launchlint.linking.symbols import plain_name
from launchlint.processes.pool import Failure
from launchlint.run import scripts
from launchlint.run.callers import CallGraph
from launchlint.run.dependents import Dependents
from launchlint.run.losses import (
    assumptions,
    damage,
    failed_to_parse,
    guessed,
    limits_reached,
    merge_sites,
    outside_includes,
    unclosed_comment,
    written_sites,
)
from launchlint.run.outcomes import EntryOutcome, annotation_problems
from launchlint.run.scheduler import Scheduler
from launchlint.run.unlaunched import unlaunched_kernels
from launchlint.source.python import is_python

MAX_INSTANTIATIONS = 8  # of one launch's function, where no caller leads to them
_TOO_MANY = f"only {MAX_INSTANTIATIONS} instantiations of its function were analysed"


class Survey:
    def __init__(self, project: Project, scheduler: Scheduler) -> None:
        self._layout = project.layout
        self._scheduler = scheduler
        self._focus = Focus(project)
        self._graph = CallGraph(project, scheduler)
        self._seeds = set(self._focus.units)
        self._outcomes: dict[tuple[bool, Node], EntryOutcome] = {}  # by whether it is a fallback
        self._crashed: set[Node] = set()
        self._skipped: set[Span] = set()  # some of their instantiations were not analysed
        self._remarks: list[str] = []
        text = self._layout.inventory.text
        in_c = (path for path in self._layout.tree.selected if not is_python(path))
        comments = (unclosed_comment(path, text(path)) for path in in_c)
        self._unclosed = list(filter(None, comments))

    def run(self) -> Report:
        self._parse_seeds()
        focus, parsed = self._focus, self._scheduler.parsed
        seeds = [(unit, parsed[unit]) for unit in sorted(self._seeds) if unit in parsed]
        sources = [node for seed in seeds for node in focus.sources_of_values(*seed)]
        self._graph.climb([*(node for seed in seeds for node in focus.starts(*seed)), *sources])
        dependents = Dependents(self._layout, parsed, self._graph, sources)
        self._scheduler.parse(self._layout.scripts.units)
        self._seeds.update(self._layout.scripts.units)
        self._analyse(scripts.entries(self._layout.scripts.units, parsed), fallback=False)
        widened: set[Span] = set()
        while True:
            self._analyse(self._graph.entries(), fallback=False)
            self._analyse(self._fallbacks(), fallback=True)
            findings, launches = self._conclude(dependents)
            # A launch in another file is safe only if it is so for its other callers too.
            doubtful = {
                launch.span
                for launch in launches
                if (launch.verdict == "safe" or launch.settled)
                and not self._focus.selects(launch.span.path)
            } - widened
            if not doubtful:
                break
            widened |= doubtful
            self._graph.climb(self._holders(doubtful))
        if self._check_lone_kernels():
            findings, launches = self._conclude(dependents)
        whole = widened.union(x.span for x in launches if focus.selects(x.span.path))
        return self._report(
            findings, [x if x.span in whole else _for_some_callers(x) for x in launches]
        )

    @property
    def work(self) -> int:
        return sum(outcome.result.work for outcome in self._outcomes.values())

    def _parse_seeds(self) -> None:
        """Parse the units in focus, then GPU files that they include only in a skipped #if."""
        layout, scheduler = self._layout, self._scheduler
        new = sorted(self._seeds)
        while new:
            scheduler.parse(new)
            read = self._files_read()
            unread = [
                path
                for path in sorted(layout.tree.selected - read)
                if (units := layout.covering(path))
                and all(unit in scheduler.parsed for unit in units)
                and path not in scheduler.failed
                and layout.file_touches_gpu(path)
            ]
            new = layout.outermost(unread)
            self._seeds.update(new)

    def _files_read(self) -> set[str]:
        parsed = self._scheduler.parsed
        included = {path for symbols in parsed.values() for path in symbols.summary.includes}
        return {*parsed, *map(self._layout.real, included)}

    def _analyse(self, entries: list[Node], fallback: bool) -> None:
        wanted = [entry for entry in entries if (fallback, entry) not in self._outcomes]
        for entry, outcome in self._scheduler.analyse(wanted, fallback).items():
            if isinstance(outcome, Failure):
                self._crashed.add(entry)
                outcome = EntryOutcome(self._failed_entry(entry, outcome))
            self._outcomes[fallback, entry] = outcome

    def _failed_entry(self, entry: Node, failure: Failure) -> EntryResult:
        symbol = self._graph.symbol(entry)
        span = symbol.span or Span(entry.unit, 0)
        cause = internal_error(failure.reason) if failure.internal else failure.reason
        what = f"the analysis of `{symbol.name}` failed"
        return EntryResult(
            missed=tuple((site, what) for site in sorted(self._graph.sites_below(entry))),
            problems=(
                Problem(span.path, f"{what}: {cause}", span.line, limit=not failure.internal),
            ),
        )

    def _fallbacks(self) -> list[Node]:
        """The own functions of the launches that the entry points did not settle."""
        graph = self._graph
        results = [
            each.result
            for (fallback, entry), each in self._outcomes.items()
            if not fallback and not is_python(entry.unit)
        ]
        results.append(self._unseen())
        settled = {launch.span for result in results for launch in result.launches}
        settled -= {span for result in results for span, _ in result.missed}
        # A wrapper says nothing without its callers, whose calls are sites themselves.
        summaries = (symbols.summary for symbols in self._scheduler.parsed.values())
        settled |= {site.span for each in summaries for site in each.sites if site.wrapped}
        owners: dict[Span, list[Node]] = {}
        for node in graph.nodes():
            for site in set(graph.symbol(node).sites) - settled:
                owners.setdefault(site, []).append(graph.enclosing(node))
        # Behind a shared launch wrapper, no unsettled site would lead to these.
        chosen = {graph.enclosing(node) for node in graph.nodes() if graph.symbol(node).oversized}
        chosen -= {entry for fallback, entry in self._outcomes if not fallback}
        for site, nodes in owners.items():
            hosts = graph.distinct([node for node in nodes if graph.symbol(node).kind == "host"])
            chosen.update(n for n in hosts[:MAX_INSTANTIATIONS] if not self._was_tried(n, site))
            if len(hosts) > MAX_INSTANTIATIONS:
                self._skipped.add(site)
        return sorted(chosen - self._crashed)

    def _was_tried(self, owner: Node, site: Span) -> bool:
        """Whether it is an entry point too, and a second run would get no further."""
        outcome = self._outcomes.get((False, owner))
        return outcome is not None and (
            any(launch.span == site for launch in outcome.result.launches)
            or any(span == site for span, _ in outcome.result.cut)
        )

    def _holders(self, sites: set[Span]) -> Iterator[Node]:
        paths = {site.path for site in sites}
        units = sorted({unit for path in paths for unit in self._layout.covering(path)})
        self._scheduler.parse(units)
        for unit in filter(self._scheduler.parsed.__contains__, units):
            for symbol in self._scheduler.parsed[unit].summary.symbols:
                if not sites.isdisjoint(symbol.sites):
                    yield Node(unit, symbol.key)

    def _check_lone_kernels(self) -> bool:
        """Check by themselves the selected kernels that no launch was joined to."""
        launches = [launch for each in self._outcomes.values() for launch in each.result.launches]
        launched = {self._layout.real(path) for launch in launches for path in launch.files}
        lone = [unit for unit in self._focus.opencl_units if unit not in launched]
        self._scheduler.parse(lone)
        self._seeds.update(lone)
        parsed = self._scheduler.parsed
        kernels = unlaunched_kernels(parsed, self._seeds - set(lone), launches, self._focus.selects)
        for unit in filter(parsed.__contains__, lone):
            symbols = parsed[unit].summary.symbols
            own = [symbol for symbol in symbols if symbol.kind == "kernel" and symbol.span]
            if not any(symbol.span and symbol.span.path in launched for symbol in own):
                kernels += [Node(unit, symbol.key) for symbol in own]
                self._remarks += [f"{_shown(unit)}: no launch of its kernels was found"] * bool(own)
        self._analyse(kernels, fallback=False)
        return bool(kernels)

    def _unseen(self) -> EntryResult:
        """The launches that code in a file that failed to parse may reach."""
        missed = [
            (site, f"{failed_to_parse(unit)}, and may call it")
            for node, unit in sorted(self._graph.hidden_callers.items())
            for site in sorted(self._graph.sites_below(node))
        ]
        for unit in sorted(self._scheduler.failed):
            for path in self._layout.contents(unit)[1:]:
                sites = written_sites(self._layout, path, "")
                missed += [(s.span, f"{failed_to_parse(unit)}, and includes it") for s in sites]
        return EntryResult(missed=tuple(dict.fromkeys(missed)))

    def _sites(self) -> Iterator[Site]:
        layout, parsed, failed = self._layout, self._scheduler.parsed, self._scheduler.failed
        for unit in sorted(parsed):
            yield from parsed[unit].summary.sites
        for _, outcome in sorted(self._outcomes.items()):
            yield from outcome.sites
        for _, hidden in self._unclosed:
            yield from hidden
        for path in sorted(layout.tree.selected - self._files_read()):
            broken = next((unit for unit in (path, *layout.covering(path)) if unit in failed), None)
            reason = failed_to_parse(broken) if broken else "no file that was parsed includes it"
            yield from written_sites(layout, path, reason)

    def _conclude(self, dependents: Dependents) -> tuple[list[Finding], list[LaunchReport]]:
        selects = self._focus.selects
        outcomes = sorted(self._outcomes.items())
        results = scripts.without_shadowed((entry, each.result) for (_, entry), each in outcomes)
        skipped = EntryResult(missed=tuple((site, _TOO_MANY) for site in sorted(self._skipped)))
        results += [result for result in (self._unseen(), skipped) if result.missed]
        sites = merge_sites(self._sites())
        findings, launches = conclude([sites[span] for span in sorted(sites)], results)
        kernels = self._selected_kernels()
        parts = [dependents.part_of(entry, o.result) for (_, entry), o in self._outcomes.items()]
        faults = {_occurrence(found) for part in parts for found in part.findings}
        reached = {launch.span for part in parts for launch in part.launches}
        reached.update(span for part in parts for span, _ in part.missed)

        def unrelated(found: Finding) -> bool:
            return not any(map(selects, found.files)) and _occurrence(found) not in faults

        return (
            list(filter(None, (without(found, unrelated) for found in findings))),
            [
                launch
                for launch in launches
                if launch.span in reached
                or any(map(selects, (launch.span.path, *launch.files)))
                or (not launch.analysed and self._may_launch(launch, kernels))
            ],
        )

    def _may_launch(self, launch: LaunchReport, kernels: set[str]) -> bool:
        name, path = plain_name(launch.kernel), launch.span.path
        return name in kernels and name not in self._layout.inventory.outline(path).kernels

    def _selected_kernels(self) -> set[str]:
        """A launch that was not analysed has no `files`, so it is known by its kernel's name."""
        paths = filter(self._layout.file_touches_gpu, self._layout.tree.selected)
        return {name for path in paths for name in self._layout.inventory.outline(path).kernels}

    def _report(self, findings: list[Finding], launches: list[LaunchReport]) -> Report:
        layout = self._layout
        failed = set(self._scheduler.failed).union(*(o.unparsed for o in self._outcomes.values()))
        selected = layout.tree.selected
        problems = [*layout.tree.problems, *self._parse_problems(launches)]
        problems += [p for outcome in self._outcomes.values() for p in outcome.result.problems]
        problems += [problem for problem, _ in self._unclosed]
        cut = dict.fromkeys(self._skipped, _TOO_MANY)
        cut.update(pair for _, each in sorted(self._outcomes.items()) for pair in each.result.cut)
        problems += limits_reached(launches, cut)
        broken = {problem.path for problem in layout.tree.problems}
        read = self._files_read()
        for path in selected - broken:
            if error := layout.inventory[path].error:
                problems.append(Problem(path, error))
                broken.add(path)
            elif path not in read and any(u in failed for u in (path, *layout.covering(path))):
                broken.add(path)
        if any(problem.fatal for problem in problems):
            launches = [_unproved(launch) for launch in launches]
        return Report(
            tuple(findings),
            tuple(launches),
            tuple(sorted(set(problems))),
            len(selected),
            len(selected - broken),
            (*layout.tree.remarks, *self._remarks),
        )

    def _parse_problems(self, launches: list[LaunchReport]) -> Iterable[Problem]:
        scheduler = self._scheduler
        yield from (Problem(unit, reason) for unit, reason in scheduler.failed.items())
        relevant: dict[str, list[str]] = {}
        for node in self._graph.nodes():
            relevant.setdefault(node.unit, []).append(node.key)
        for unit, symbols in sorted(scheduler.parsed.items()):
            if unit in relevant or unit in self._seeds:
                yield from annotation_problems(symbols)
                yield from outside_includes(self._layout, unit, symbols.summary)
                summary = symbols.summary
                lost = damage(unit, summary, relevant.get(unit, ()))
                if problem := lost or guessed(unit, summary, launches):
                    yield problem
                if summary.assumed and (unit in relevant or summary.sites):
                    self._remarks.append(f"{_shown(unit)}: {assumptions(summary)}")


def _occurrence(found: Finding) -> object:
    return found.rule, found.span, found.route, found.sites


def _unproved(launch: LaunchReport) -> LaunchReport:
    """A contradiction ends the paths through it, so any proof may have missed some."""
    why = Reason("bad-instruction", "a mistake in the run's own instructions voids its proofs")
    launch = launch._replace(races=doubted(launch.races, [why]))
    if launch.verdict == "safe" or launch.settled:
        return launch._replace(verdict="unknown", reasons=(why,), settled=False)
    return launch


def _for_some_callers(launch: LaunchReport) -> LaunchReport:
    why = Reason("not-followed", "its callers outside the checked paths were not followed")
    proved = launch.races.verdict == "race-free"
    return launch._replace(races=doubted(launch.races, [why] * proved))


def _shown(path: str) -> str:
    try:
        return os.path.relpath(path)
    except ValueError:  # on another drive
        return path
