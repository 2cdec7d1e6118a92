"""Variables that a function without a body may change, although it is not given them.

Their values are kept, since such a change is rare and a finding may need them. A proof may not.
"""

from __future__ import annotations

from collections.abc import Sequence

from launchlint.engine.machine import Machine
from launchlint.engine.memory import memory
from launchlint.engine.values import Pointer, Region, Value
from launchlint.facts.findings import Reason
from launchlint.ir.source import Span

_REMEDY = "include its definition, or give it a model in the config"


class _Unseen:
    def __init__(self) -> None:
        self.last: tuple[str, Span] | None = None  # such call, on any path
        self.kept: dict[Region, str] = {}  # the variables that one was given, and its name
        self.shared: dict[Region, None] = {}  # the globals that other files can name


def share(m: Machine, region: Region) -> None:
    m.caches.of(_Unseen).shared[region] = None


def called(m: Machine, name: str, arguments: Sequence[Value], span: Span) -> list[Region]:
    """Notes a call on the host, and gives what it can reach through the globals."""
    unseen = m.caches.of(_Unseen)
    unseen.last = name, span
    given = memory.reachable(m, arguments)
    for region, keeper in unseen.kept.items():
        contents = m.state.store.get(region)
        if region not in given and contents is not None and any(True for _ in contents.scalars()):
            message = f"`{name}` may change `{region.name}`, whose address `{keeper}` may have kept"
            m.caveat(Reason("unmodelled-call", message, _REMEDY, span))
    unseen.kept.update((r, name) for r in given if r.origin == "variable" and _may_decide(r))
    return memory.reachable(m, map(Pointer, unseen.shared))


def named(m: Machine, region: Region) -> None:
    unseen = m.caches.of(_Unseen)
    if unseen.last is not None and region in unseen.shared and _may_decide(region):
        name, span = unseen.last
        message = f"`{name}` has no body or model, and may change the global `{region.name}`"
        m.caveat(Reason("unmodelled-call", message, _REMEDY, span))


def _may_decide(variable: Region) -> bool:
    return not variable.read_only and not (variable.element and variable.element.kind == "float")
