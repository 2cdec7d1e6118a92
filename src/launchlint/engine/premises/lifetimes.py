"""Buffers that something which was not followed may have freed, or put out of reach.

Suspicion is no finding. It only keeps the launches that use such a buffer from being proved.
"""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator

from launchlint.engine.machine import Frame, Machine
from launchlint.engine.memory import memory
from launchlint.engine.values import Choice, Pointer, Region, integer, targets, truth
from launchlint.facts.findings import Reason
from launchlint.facts.trace import Caveat, Launch
from launchlint.ir.source import Span
from launchlint.solver.terms import FALSE

_SUSPECT = "suspect"
_REMEDY = "include its definition, or give it a model in the config"


class _Buffers(dict[Region, None]):
    """All that a device could reach, on any path."""


class _Causes(dict[Region, Reason]):
    """Why each buffer was last suspected."""


class _Withdrawn(dict[Span, Caveat]):
    """By launch site."""


def enrol(m: Machine, region: Region) -> None:
    m.caches.of(_Buffers)[region] = None


def buffers(m: Machine) -> list[Region]:
    """Those that exist on this path, and that a device can reach."""
    return [r for r in m.caches.of(_Buffers) if r in m.state.store or r.initial is not None]


def suspect(
    m: Machine, regions: Iterable[Region], why: str, span: Span | None, remedy: str = ""
) -> None:
    if m.thread is not None:
        return
    for region in regions:
        freeable = region.origin == "caller" or region in m.caches.of(_Buffers)
        if freeable and memory.alive(m, region) is not FALSE:
            memory.set_attribute(m, region, _SUSPECT, integer(1), integer(0))
            m.caches.of(_Causes)[region] = Reason("lifetime", why, remedy, m.place(span))


def handed_over(m: Machine, regions: Iterable[Region], name: str, span: Span | None) -> None:
    suspect(m, regions, f"it is handed to `{name}`, which was not followed", span, _REMEDY)


def lost_free(m: Machine, spaces: Container[str], name: str, span: Span | None) -> None:
    """A pointer that was lost track of may be that of any buffer in these spaces."""
    candidates = [region for region in buffers(m) if region.space in spaces]
    m.recorder.lost_frees += bool(candidates)
    why = f"`{name}` on line {m.place(span).line} gets a pointer that was not followed"
    suspect(m, candidates, why, span)


def moved_away(m: Machine, storage: Region, span: Span) -> None:
    """A container may have new storage, while pointers to the old one still seem to reach it."""
    if m.thread is not None or (storage.element and storage.element.kind == "float"):
        return
    frame: Frame | None = m.frame
    while frame is not None:
        for local in frame.locals.values() if frame.function.span else ():
            held = m.state.store.get(local)
            if held is None or not local.element or local.element.kind != "pointer":
                continue
            pointers = (value for value in held.scalars() if isinstance(value, Pointer | Choice))
            if any(p.region is storage for value in pointers for _, p in targets(value)):
                why = f"`{local.name}` points into a container that may move on line {span.line}"
                m.caveat(Reason("lifetime", why, "", span))
        frame = frame.parent


def withdraw(m: Machine, sites: Iterable[Span], why: str) -> None:
    """What happens later to queued work takes away the proofs of these launches, on any path."""
    withdrawn = m.caches.of(_Withdrawn)
    new = {site: Caveat(Reason("lifetime", why)) for site in sites if site not in withdrawn}
    withdrawn.update(new)
    for position, fact in enumerate(m.recorder.facts if new else ()):
        if isinstance(fact, Launch) and fact.site in new:
            m.recorder.facts[position] = fact._replace(caveats=(*fact.caveats, new[fact.site]))


def caveats(m: Machine, launch: Launch) -> Iterator[Caveat]:
    if launch.site in m.caches.of(_Withdrawn):
        yield m.caches.of(_Withdrawn)[launch.site]
    for region in dict.fromkeys(access.buffer for access in launch.accesses):
        assert isinstance(region, Region)
        flag = memory.attribute(m, region, _SUSPECT) if region.attributes else None
        if flag is not None and truth(flag) is not FALSE:
            cause = m.caches.of(_Causes)[region]
            name = f"`{region.name}`" if region.name else "a buffer"
            message = f"{name} may not be usable: {cause.message}"
            yield Caveat(cause._replace(message=message), (truth(flag),))
