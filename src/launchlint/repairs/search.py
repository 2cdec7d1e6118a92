"""Tries the proposals for one finding, and keeps those that repair it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from launchlint.facts.findings import RACE_RULES, Edit, EntryPoint, Finding, Related, Repair
from launchlint.facts.outcomes import EntryResult
from launchlint.facts.trace import Trace
from launchlint.ir.source import Span
from launchlint.linking.questions import Project
from launchlint.repairs.budgets import parsing_cost
from launchlint.repairs.coverage import Comparison, Coverage, Locate
from launchlint.repairs.origins import origins
from launchlint.repairs.proposals.proposal import Odds, Proposal
from launchlint.repairs.proposals.table import proposals
from launchlint.repairs.scene import Scene
from launchlint.repairs.trials import Reading, Trial
from launchlint.solver.terms import work
from launchlint.source.edits import applied_to_files, line_after

_MOST_RIVALS = 5  # tried after the first repair
_ABOUT_ROOM = ("-overrun", "size-mismatch")
_MOST_FILES = 40  # in which definitions are looked for


class Passed(NamedTuple):
    proposal: Proposal
    coverage: Coverage
    removed: frozenset[int]  # positions among the entry point's findings
    is_partial: bool  # more is wrong with that buffer or launch, so the cause may lie elsewhere

    @property
    def rank(self) -> tuple[int, ...]:
        return self.is_partial, self.coverage.gaps, -len(self.removed), self.proposal.odds

    @property
    def is_convincing(self) -> bool:
        coverage = self.coverage
        return coverage.is_same_work or not coverage.gaps or self.proposal.odds is Odds.TELLING


class Search:
    """For one entry point's findings. `afford` is told of work, and says if more is allowed."""

    def __init__(self, project: Project, original: Trial, afford: Callable[[int], bool]) -> None:
        self._project, self._original, self._afford = project, original, afford
        self._result = original.result()
        self._passed: list[list[Passed]] = []
        self._tried: dict[tuple[Edit, ...], tuple[EntryResult, list[Reading]] | None] = {}

    def explain(self, shown: Sequence[Finding]) -> tuple[tuple[Repair, ...], tuple[Related, ...]]:
        """The repairs for the occurrences of one root cause, or else where its values come from."""
        keys = {_key(found, _unmoved) for found in shown}
        findings = self._result.findings
        wanted = {n for n, found in enumerate(findings) if _key(found, _unmoved) in keys}
        if not wanted:
            return (), ()
        best = next((each for each in self._passed if wanted <= each[0].removed), None)
        if best is None:
            scene, variant = self._scene(shown[0])
            if not (best := self._search(scene, variant, wanted)):
                return (), origins(scene)
            self._passed.append(best)
        choices = [each for each in best if wanted <= each.removed]
        return tuple(_repair(each, alone=len(choices) == 1) for each in choices), ()

    def _scene(self, finding: Finding) -> tuple[Scene, int]:
        """With the number of the variant of the program that shows it."""
        layout, key = self._project.layout, _key(finding, _unmoved)
        shows = [
            key in {_key(f, _unmoved) for f in each.findings} for each in self._original.readings
        ]
        variant = shows.index(True) if any(shows) else 0
        others = (unit for path in sorted(finding.files) for unit in layout.covering(path)[:1])
        units = dict.fromkeys([self._original.entry.unit, *others])
        paths = [path for unit in units for path in layout.contents(unit)][:_MOST_FILES]
        return Scene(finding, self._original.readings[variant].trace, layout.files, paths), variant

    def _search(self, scene: Scene, variant: int, wanted: set[int]) -> list[Passed]:
        """The best repair, or the two between which nothing decides."""
        finding = scene.finding
        comparison = Comparison(finding, scene.trace)
        passed: list[Passed] = []
        rivals = _MOST_RIVALS
        for proposal in proposals(scene) if self._afford(0) else ():
            best = min(passed, key=lambda each: each.rank, default=None)
            if best and best.is_convincing and not best.is_partial:
                rivals -= 1
                if rivals < 0 or proposal.odds > best.proposal.odds:
                    break
            if not self._afford(0):
                break
            before = work()
            passed += filter(None, [self._try(proposal, finding, wanted, comparison, variant)])
            self._afford(work() - before)
        passed.sort(key=lambda each: each.rank)
        distinct: dict[object, Passed] = {}
        for each in passed:
            if each.rank == passed[0].rank:
                distinct.setdefault(each.coverage.behaviour, each)
        return list(distinct.values())[:2]

    def _try(
        self,
        proposal: Proposal,
        finding: Finding,
        wanted: set[int],
        comparison: Comparison,
        variant: int,
    ) -> Passed | None:
        entry = self._original.entry

        def locate(span: Span) -> tuple[str, int]:
            return span.path, line_after(span, proposal.edits)

        if proposal.edits not in self._tried:
            self._tried[proposal.edits] = self._analysed(proposal.edits, entry)
        if (tried := self._tried[proposal.edits]) is None:
            return None
        result, readings = tried
        now = {_key(found, _unmoved) for found in result.findings if _counts(found)}
        known = [_key(found, locate) for found in self._result.findings]
        removed = frozenset(n for n, key in enumerate(known) if key not in now)
        same_place = _key(finding, locate)[:2]
        if not wanted <= removed or any(key[:2] == same_place for key in now):
            return None
        new = self._new(result, locate)
        if any(not _was_hidden(found, self._result) for found in new):
            return None
        proposal = proposal._replace(settled=proposal.settled and not new)
        if variant >= len(readings) or _sees_less(self._result, result, locate):
            return None
        trace = readings[variant].trace
        if _doubts(trace) > _doubts(self._original.readings[variant].trace):
            return None
        coverage = comparison.coverage(trace, locate, proposal.odds is Odds.TELLING)
        if coverage is None:
            return None
        passed = Passed(proposal, coverage, removed, _is_partial(finding, result, locate))
        if passed.is_partial and finding.rule not in RACE_RULES and proposal.odds > Odds.TELLING:
            return None
        ran = finding.rule not in ("launch-limits", "work-group-divisibility")
        covers_more = ran and coverage.gaps < coverage.gaps_before
        return passed if passed.is_convincing or covers_more else None

    def _new(self, result: EntryResult, locate: Locate) -> list[Finding]:
        known = {_key(found, locate) for found in self._result.findings if _counts(found)}
        return [f for f in result.findings if _counts(f) and _key(f, _unmoved) not in known]

    def _analysed(
        self, edits: tuple[Edit, ...], entry: EntryPoint
    ) -> tuple[EntryResult, list[Reading]] | None:
        """None if the parser objects to the edits."""
        layout = self._project.layout
        texts = applied_to_files(layout.files.text, edits)
        trial = Trial(self._project, entry, texts, self._original.cache)
        self._afford(parsing_cost(self._project, entry.unit))
        for path in texts:
            units = layout.covering(path)
            for unit in [entry.unit] if entry.unit in units else units[:1]:
                if trial.flaws(unit) > self._original.flaws(unit):
                    return None
        return trial.result(), trial.readings


def _unmoved(span: Span) -> tuple[str, int]:
    return span.path, span.line


def _key(found: Finding, locate: Locate) -> tuple[object, ...]:
    return found.rule, locate(found.span), found.kernel, found.buffer


def _was_hidden(found: Finding, before: EntryResult) -> bool:
    """No race is reported on a buffer that is overrun, so a repair may bring one to light."""
    overrun = {(f.kernel, f.buffer) for f in before.findings if f.reach == "beyond"}
    return found.rule == "data-race" and (found.kernel, found.buffer) in overrun


def _is_partial(finding: Finding, after: EntryResult, locate: Locate) -> bool:
    if finding.rule in RACE_RULES:
        sites = set(map(locate, finding.sites))
        own = (launch for launch in after.launches if _unmoved(launch.span) in sites)
        return any(launch.races.verdict != "race-free" for launch in own)
    homes = _homes(finding, locate) if finding.rule.endswith(_ABOUT_ROOM) else set()
    return any(homes & _homes(found, _unmoved) for found in after.findings if _counts(found))


def _homes(found: Finding, locate: Locate) -> set[object]:
    places = (each for each in found.related if each.role == "allocation")
    return {(locate(each.span), found.buffer) for each in places}


def _counts(found: Finding) -> bool:
    """Not a note about extreme inputs."""
    return found.severity != "note" or bool(found.requires)


def _sees_less(before: EntryResult, after: EntryResult, locate: Locate) -> bool:
    """A finding also goes when the analysis loses its way."""
    now = {_unmoved(launch.span): launch for launch in after.launches}
    pairs = [(launch, now.get(locate(launch.span))) for launch in before.launches]
    return (
        len(after.problems) > len(before.problems)
        or len(after.missed) > len(before.missed)
        or any(
            new is None
            or new.verdict not in ("safe", old.verdict)
            or (old.races.verdict == "race-free" and new.races.verdict != "race-free")
            for old, new in pairs
        )
    )


def _doubts(trace: Trace) -> int:
    unsure = {doubt.message for launch in trace.launches for doubt in launch.doubts}
    return len(unsure) + len(trace.undeclared) + sum(not each.analysed for each in trace.launches)


def _repair(passed: Passed, alone: bool) -> Repair:
    proposal = passed.proposal
    clear = (
        alone
        and not passed.is_partial
        and proposal.settled
        and proposal.odds < Odds.REMOTE
        and passed.is_convincing
    )
    return Repair(proposal.advice, proposal.cause, proposal.edits, clear, proposal.mistake)
