"""Buffers that go back to a caching allocator when the last object that owns them dies.

A raw pointer to one goes on working until the allocator is asked for memory again. Owners are
records that the program's variables lead to, so nothing has to count references.
"""

from __future__ import annotations

from collections.abc import Iterator

from launchlint.engine.machine import Machine
from launchlint.engine.memory import memory
from launchlint.engine.values import Choice, Int, Pointer, Region, Value, integer, targets, truth
from launchlint.facts.findings import Reason
from launchlint.facts.trace import Caveat, Launch
from launchlint.ir.source import Span
from launchlint.ir.types import POINTER
from launchlint.solver.operators import indicator
from launchlint.solver.terms import FALSE, TRUE, Term

_REUSED = "reused"


class _Pool:
    def __init__(self) -> None:
        self.buffers: set[Region] = set()
        self.owners: dict[Region, Pointer] = {}  # where each record keeps its buffer
        self.lent: dict[Region, None] = {}  # the program has had a raw pointer to these
        self.reused_at: dict[Region, Span] = {}


def _regions(m: Machine, address: Value) -> list[Region]:
    return [pointer.region for _, pointer in memory.live_targets(m, address)]


def add(m: Machine, address: Value) -> None:
    m.caches.of(_Pool).buffers.update(_regions(m, address))


def holds(m: Machine, buffer: Region) -> bool:
    return buffer in m.caches.of(_Pool).buffers


def own(m: Machine, slot: Value) -> None:
    for _, pointer in memory.live_targets(m, slot):
        m.caches.of(_Pool).owners[pointer.region] = pointer


def lend(m: Machine, address: Value) -> None:
    pool = m.caches.of(_Pool)
    for buffer in (region for region in _regions(m, address) if region in pool.buffers):
        pool.lent[buffer] = None
        # One region may stand for several copies. A new one is sound if no old pointer is left.
        if _reused(m, buffer) is not FALSE and buffer not in _pointed_to(m):
            memory.set_attribute(m, buffer, _REUSED, integer(0), integer(0))


def draw(m: Machine, span: Span | None) -> None:
    """The allocator may hand out, or release, whatever has no owner now."""
    pool = m.caches.of(_Pool)
    exists = (each for each in pool.lent if each in m.state.store or each.origin == "caller")
    candidates = [buffer for buffer in exists if _reused(m, buffer) is not TRUE]
    owned = _owned(m) if candidates else {}
    for buffer in candidates:
        orphaned = ~owned.get(buffer, FALSE)
        if m.bounds.decide(orphaned) is not False:
            reused = indicator(_reused(m, buffer) | orphaned)
            memory.set_attribute(m, buffer, _REUSED, Int(reused), integer(0))
            pool.reused_at[buffer] = m.place(span)


def caveats(m: Machine, launch: Launch) -> Iterator[Caveat]:
    for buffer, when in dict.fromkeys((each.buffer, each.when) for each in launch.accesses):
        assert isinstance(buffer, Region)
        if (reused := _reused(m, buffer)) is not FALSE:
            span = m.caches.of(_Pool).reused_at[buffer]
            name = f"`{buffer.name}`" if buffer.name else "a pointer"
            message = f"{name} outlives its tensor, and line {span.line} may reuse the memory"
            reason = Reason("lifetime", message, "keep the tensor in a variable", span)
            yield Caveat(reason, (when, reused))


def _reused(m: Machine, buffer: Region) -> Term:
    flag = memory.attribute(m, buffer, _REUSED)
    return FALSE if flag is None else truth(flag)


def _owned(m: Machine) -> dict[Region, Term]:
    """When each buffer has an owner. An unseen caller keeps its own records alive."""
    pointed_to, owned = _pointed_to(m), dict[Region, Term]()
    for record, slot in m.caches.of(_Pool).owners.items():
        kept = pointed_to.get(record, FALSE) if record.origin == "heap" else TRUE
        for when, pointer in targets(memory.peek(m, slot, POINTER)) if kept is not FALSE else ():
            owned[pointer.region] = owned.get(pointer.region, FALSE) | (kept & when)
    return owned


def _pointed_to(m: Machine) -> dict[Region, Term]:
    """When the program's variables lead to each region, other than through an owner."""
    owners = m.caches.of(_Pool).owners
    # A variable without a type is where a constructor worked; its bytes have been moved on.
    typed = (r for r in m.state.store if r.origin == "variable" and r.element is not None)
    waiting = [r for r in typed if not r.destroyed]
    waiting += [r for r in m.state.store if r.origin == "caller" and r not in owners]
    waiting += m.globals.variables.values()
    seen, found = set(waiting), dict[Region, Term]()
    while waiting:
        holder = waiting.pop()
        contents = m.state.store.get(holder) or holder.initial
        for value in contents.scalars() if contents is not None else ():
            for when, pointer in targets(value) if isinstance(value, Pointer | Choice) else ():
                region = pointer.region
                found[region] = found.get(region, FALSE) | when
                if region not in seen and region not in owners:
                    seen.add(region)
                    waiting.append(region)
    return found
