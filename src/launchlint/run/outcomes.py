"""What a worker is asked to do, and what it answers."""

from typing import Any, NamedTuple

from launchlint.facts import findings, outcomes, scenario
from launchlint.facts.findings import Problem
from launchlint.facts.outcomes import EntryResult
from launchlint.ir.codec import IR_CLASSES, Codec, tuple_classes
from launchlint.ir.program import Site
from launchlint.linking.linker import Node, SymbolIndex
from launchlint.linking.questions import Dependency


class Lower(NamedTuple):
    unit: str


class Analyse(NamedTuple):
    entry: Node
    fallback: bool
    cache_key: str
    failures: dict[str, str]  # units not to try again, each with the reason
    fingerprint: str = ""  # of launchlint and its options; without one, the engine always runs


class EntryOutcome(NamedTuple):
    result: EntryResult
    sites: tuple[Site, ...] = ()  # that the result names and that lie in other units
    unparsed: tuple[str, ...] = ()  # files that it needed and that failed to parse
    asked: tuple[tuple[Dependency, Any], ...] = ()


OUTCOME_CLASSES = [*IR_CLASSES, *tuple_classes(findings, outcomes, scenario), EntryOutcome]
OUTCOME_CODEC = Codec(OUTCOME_CLASSES)


def annotation_problems(symbols: SymbolIndex) -> list[Problem]:
    return [
        Problem(error.span.path, error.message, error.span.line, fatal=True)
        for error in symbols.summary.errors
        if error.annotation
    ]
