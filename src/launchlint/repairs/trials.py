"""Analyses one entry point with some files edited, and leaves no trace of it in the cache."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from launchlint.cache import Cache
from launchlint.facts.findings import EntryPoint, Finding
from launchlint.facts.outcomes import EntryResult
from launchlint.facts.trace import Trace
from launchlint.linking.linker import Node
from launchlint.linking.questions import Dependency, Project
from launchlint.linking.symbols import UnitSummary
from launchlint.run.jobs import Jobs
from launchlint.run.outcomes import OUTCOME_CODEC, Analyse, Lower

_RESULT = "result"


class Scratch(Cache):
    """Reads through to a cache, and keeps what is written to itself."""

    def __init__(self, behind: Cache) -> None:
        super().__init__(None)
        self._behind = behind
        self._written: dict[str, bytes] = {}

    def read(self, key: str) -> bytes | None:
        return self._written.get(key) or self._behind.read(key)

    def write(self, key: str, data: bytes) -> None:
        self._written[key] = data


class Reading(NamedTuple):
    trace: Trace
    findings: tuple[Finding, ...]


class Trial:
    def __init__(self, project: Project, entry: EntryPoint, texts: Mapping[str, str], cache: Cache):
        self.cache = Scratch(cache)
        self.entry = entry
        self._project = Project(project.layout.edited(texts, self.cache), project.neighbours)
        self._jobs = Jobs(self._project, self._watch)
        self.readings: list[Reading] = []  # one for each variant of the program

    def flaws(self, unit: str) -> int:
        """How much the parser objects to, or had to guess."""
        summary = self._jobs(Lower(unit), _ignore)
        if not isinstance(summary, UnitSummary):
            return 2**30
        return len(summary.errors) + len(summary.assumed) + sum(s.lost for s in summary.symbols)

    def result(self) -> EntryResult:
        entry = self.entry
        job = Analyse(Node(entry.unit, entry.key), entry.fallback, _RESULT, {})
        found: EntryResult = self._jobs(job, _ignore).result
        return found

    def dependencies(self) -> tuple[tuple[Dependency, Any], ...] | None:
        """What the result rests on; None if it may not be cached."""
        stored = self.cache.read(_RESULT)
        return OUTCOME_CODEC.decode(stored).asked if stored else None

    def _watch(self, trace: Trace, findings: Sequence[Finding]) -> None:
        self.readings.append(Reading(trace, tuple(findings)))


def _ignore(_step: object) -> None:
    """A crash of the parser ends the whole search, so no unit needs to be blamed."""
