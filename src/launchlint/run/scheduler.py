"""Get summaries and entry results from the cache where it has them, else from the workers."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from itertools import islice

from launchlint.cache import analysis_fingerprint, digest
from launchlint.checking.plugins import plugin_fingerprint
from launchlint.frontend.clang.request import parser_run
from launchlint.ir.codec import DecodeError
from launchlint.linking.linker import Linker, Node, Rings, SymbolIndex
from launchlint.linking.loading import internal_error
from launchlint.linking.questions import Project
from launchlint.linking.store import cached_summary
from launchlint.linking.symbols import UnitSummary
from launchlint.processes.pool import Failure, Pool, Task, usable_cores
from launchlint.processes.serving import Limits
from launchlint.project.neighbours import Role
from launchlint.run.jobs import Jobs, load_engine, load_parser
from launchlint.run.outcomes import OUTCOME_CODEC, Analyse, EntryOutcome, Lower
from launchlint.source.python import is_python

# Backstops by the clock, far enough off that load does not reach them. The watchdog and the
# engine's budgets are what end a runaway.
PARSE_SECONDS = 180.0
ANALYSIS_SECONDS = 180.0
_CALLS_PER_LAUNCH = 20  # that cost about as much
_MOST_WEIGHED = 500  # functions below one entry

Progress = Callable[[str, int, int], None]


class Scheduler:
    def __init__(self, project: Project, jobs: int, progress: Progress | None) -> None:
        self._project = project
        self._layout = project.layout
        self._jobs = jobs if jobs > 0 else usable_cores()
        self._pool = Pool(Jobs(project), self._jobs, Limits(parser_run))
        self._progress = progress
        self._counts = {"parsing": [0, 0], "analysing": [0, 0]}
        self._fingerprint = ""
        self._crashed: dict[str, str] = {}
        self.parsed: dict[str, SymbolIndex] = {}
        self.failed: dict[str, str] = {}

    def close(self) -> None:
        self._pool.close()

    def parse(self, units: Iterable[str]) -> None:
        """Afterwards each unit is in `parsed` or in `failed`."""
        self._parse(units, self.parsed, self.failed)

    def _parse(
        self, units: Iterable[str], parsed: dict[str, SymbolIndex], failed: dict[str, str]
    ) -> None:
        layout = self._layout
        wanted = []
        for unit in sorted({unit for unit in units if unit not in parsed and unit not in failed}):
            if summary := cached_summary(layout, layout.recipe(unit)):
                parsed[unit] = SymbolIndex(summary)
            else:
                wanted.append(unit)
        if not wanted:
            return
        wanted.sort(key=lambda unit: -layout.inventory[unit].length)  # so that none finishes alone
        self._advance("parsing", 0, len(wanted))
        if not all(map(is_python, wanted)):
            self._pool.share(load_parser)
        self._pool.share(load_engine, meanwhile=len(wanted) < self._jobs)
        tasks = [Task(Lower(unit), PARSE_SECONDS, (unit,)) for unit in wanted]
        for position, answer in self._pool.run(tasks):
            unit = wanted[position]
            if isinstance(answer, UnitSummary):
                parsed[unit] = SymbolIndex(answer)
            elif isinstance(answer, Failure):
                failed[unit] = self._crashed[unit] = _parse_failure(answer)
            else:
                failed[unit] = answer
            self._advance("parsing", 1, 0)

    def _parse_ahead(self, entry: Node) -> None:
        """Put the GPU code below an entry in the cache with every core, not one file at a time.

        Nothing else is kept, since a report must not depend on whether this was done.
        """
        parsed, failed = dict(self.parsed), dict(self.failed)
        wanted: set[str] = set()

        def symbols(unit: str) -> SymbolIndex | None:
            if unit not in parsed and unit not in failed:
                wanted.add(unit)
            return parsed.get(unit)

        def definers(name: str, role: Role, unit: str) -> Rings:
            rings = self._project.neighbours.definers(name, role, unit, entry.unit)
            return tuple(tuple(filter(self._layout.touches_gpu, ring)) for ring in rings)

        while True:
            deque(Linker(symbols, definers).below([entry]), maxlen=0)
            if not wanted:
                return
            self._parse(wanted, parsed, failed)
            wanted.clear()

    def analyse(
        self, entries: Sequence[Node], fallback: bool
    ) -> dict[Node, EntryOutcome | Failure]:
        keys = {entry: self._key(entry, fallback) for entry in entries}
        outcomes: dict[Node, EntryOutcome | Failure] = {}
        for entry, key in keys.items():
            if outcome := self._cached(key):
                outcomes[entry] = outcome
        wanted = [entry for entry in entries if entry not in outcomes]
        if wanted:
            if len(wanted) < self._jobs and not fallback:
                for entry in wanted:
                    if self._project.neighbours.has_main(entry.unit):
                        self._parse_ahead(entry)
            self._advance("analysing", 0, len(wanted))
            self._pool.share(load_engine)
            if 1 < self._jobs < len(wanted):
                wanted = self._longest_first(wanted)
        while wanted:
            tasks = [
                Task(
                    Analyse(entry, fallback, keys[entry], self._crashed, self._fingerprint),
                    ANALYSIS_SECONDS,
                    (entry.unit,),
                )
                for entry in wanted
            ]
            for position, answer in self._pool.run(tasks):
                if isinstance(answer, Failure) and answer.step:
                    # It died while lowering another file. It runs again, without that file.
                    self._crashed[answer.step] = _parse_failure(answer)
                else:
                    outcomes[wanted[position]] = answer
                    self._advance("analysing", 1, 0)
            wanted = [entry for entry in wanted if entry not in outcomes]
        return outcomes

    def _longest_first(self, entries: list[Node]) -> list[Node]:
        """So that none finishes alone. The launches and calls below an entry stand for its cost."""
        linker = Linker(self.parsed.get, self._parsed_definers)

        def cost(entry: Node) -> int:
            below = map(linker.symbol, islice(linker.below([entry]), _MOST_WEIGHED))
            return sum(_CALLS_PER_LAUNCH * len(s.sites) + len(s.references) for s in below)

        return sorted(entries, key=cost, reverse=True)

    def _parsed_definers(self, name: str, role: Role, unit: str) -> Rings:
        rings = self._project.neighbours.definers(name, role, unit, unit)
        return tuple(tuple(filter(self.parsed.__contains__, ring)) for ring in rings)

    def _key(self, entry: Node, fallback: bool) -> str:
        options = self._layout.options
        if not self._fingerprint:
            plugins = plugin_fingerprint(options.plugins)
            code = analysis_fingerprint(), self._layout.fingerprint, plugins
            self._fingerprint = digest(code, options)
        unit = self._layout.recipe(entry.unit).key
        return digest("entry", self._fingerprint, unit, entry.key, fallback)

    def _cached(self, key: str) -> EntryOutcome | None:
        try:
            outcome = OUTCOME_CODEC.decode(self._layout.cache.read(key) or b"")
        except DecodeError:
            return None
        if not isinstance(outcome, EntryOutcome) or len(outcome) != len(EntryOutcome._fields):
            return None
        if any(self._project.answer(question) != answer for question, answer in outcome.asked):
            return None
        return outcome._replace(asked=())

    def _advance(self, stage: str, done: int, added: int) -> None:
        counts = self._counts[stage]
        counts[:] = counts[0] + done, counts[1] + added
        if self._progress:
            self._progress(stage, *counts)


def _parse_failure(failure: Failure) -> str:
    if failure.internal:
        return internal_error(failure.reason)
    hint = "; it may be nested too deeply" * failure.reason.endswith(("(SIGSEGV)", "(SIGBUS)"))
    return f"cannot be parsed: {failure.reason}{hint}"
