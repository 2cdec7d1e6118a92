"""What the host does to memory that queued work may still use. No wait lies among the facts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from launchlint.engine.parts import Recorded
from launchlint.facts.trace import Access, Allocation, Launch, Transfer
from launchlint.solver.terms import FALSE


def users_of(buffer: Allocation, facts: Sequence[Recorded]) -> list[Launch]:
    launches = (fact for fact in facts if isinstance(fact, Launch))
    return [each for each in launches if any(a.buffer is buffer for a in each.accesses)]


def overtaken(facts: Sequence[Recorded]) -> Iterator[tuple[Launch, Access]]:
    """Launches that may see a later store of the host, where it could change an address."""
    readers: dict[Allocation, list[Launch]] = {}
    sources: dict[Allocation, Allocation] = {}  # of the copies that may not have run, by target
    changed: dict[Allocation, Access] = {}
    for fact in facts:
        if isinstance(fact, Transfer) and fact.source and fact.target:
            if fact.source.buffer.space in ("pinned", "managed"):
                sources[fact.target.buffer] = fact.source.buffer
        elif isinstance(fact, Launch):
            for buffer in dict.fromkeys(a.buffer for a in fact.accesses if _may_decide(a)):
                readers.setdefault(sources.get(buffer, buffer), []).append(fact)
                if buffer in changed:
                    yield fact, changed[buffer]
        elif isinstance(fact, Access) and fact.write and _is_shared(fact):
            yield from ((launch, fact) for launch in readers.pop(fact.buffer, ()))
            changed.update((to, fact) for to, source in sources.items() if source is fact.buffer)


def _may_decide(access: Access) -> bool:
    return not access.write and access.type.kind != "float"


def _is_shared(access: Access) -> bool:
    return access.buffer.space in ("pinned", "managed") or access.registered is not FALSE
