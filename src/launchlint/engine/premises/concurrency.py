"""Host code that runs beside the path: threads, and functions that a library calls later.

A thread is executed where it starts, which is only one of the orders that may happen.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from launchlint.engine.machine import Machine
from launchlint.engine.memory import memory
from launchlint.engine.values import Int, Region, handle, integer, number
from launchlint.facts.findings import Reason
from launchlint.facts.trace import Caveat
from launchlint.solver.terms import FALSE, ZERO, Term

_RUNNING = "running threads"
_RACING = Reason("lifetime", "another host thread may free or change what it uses")


class _Beside:
    def __init__(self) -> None:
        self.process = handle("the process").region
        self.process.id = 0  # it was always there
        self.exposed: dict[Region, str] = {}  # each with the call that may change it later
        self.per_thread: set[Region] = set()
        self.threaded = False  # a thread was started, on any path


def _running(m: Machine) -> Term:
    count = memory.attribute(m, m.caches.of(_Beside).process, _RUNNING)
    return ZERO if count is None else number(count)


def count_threads(m: Machine, change: Term) -> None:
    m.caches.of(_Beside).threaded = True
    process = m.caches.of(_Beside).process
    memory.set_attribute(m, process, _RUNNING, Int(_running(m) + change), integer(0))


def keep_per_thread(m: Machine, variable: Region) -> None:
    m.caches.of(_Beside).per_thread.add(variable)


def named(m: Machine, variable: Region) -> None:
    """All threads are executed on one copy of a `thread_local` variable."""
    beside = m.caches.of(_Beside)
    if beside.threaded and variable in beside.per_thread:
        message = f"each host thread has its own `{variable.name}`, which is not followed"
        m.caveat(Reason("unmodelled-call", message))


def expose(m: Machine, regions: Iterable[Region], name: str) -> None:
    """A callback may change these at any later time. They have just been forgotten."""
    deciding = (
        r for r in regions if not (r.read_only or (r.element and r.element.kind == "float"))
    )
    m.caches.of(_Beside).exposed.update(dict.fromkeys(deciding, name))


def caveats(m: Machine) -> Iterator[Caveat]:
    if (racing := _running(m) >= 1) is not FALSE:
        yield Caveat(_RACING, (racing,))
    for region, name in m.caches.of(_Beside).exposed.items():
        contents = m.state.store.get(region)
        if contents is not None and next(contents.scalars(), None) is not None:
            message = f"the function given to `{name}` may change `{region.name}` at any time"
            yield Caveat(Reason("unmodelled-call", message))
