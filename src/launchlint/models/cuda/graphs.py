"""Graphs. What a stream captured runs at each launch of the graph, on the memory as it is then.

Once a graph is built or changed by hand, it may hold any of the nodes and captured launches so far,
in any order.
"""

from __future__ import annotations

import re
from functools import partial
from typing import NamedTuple

from launchlint.engine.kernels import Request
from launchlint.engine.model import CallSite, Model, Unmodelled
from launchlint.engine.values import (
    NO_VARIABLES,
    Region,
    handle,
    unknown_condition,
)
from launchlint.facts.findings import Reason
from launchlint.facts.trace import Launch, Transfer
from launchlint.ir.types import POINTER
from launchlint.models.buffers import Capture
from launchlint.solver.terms import TRUE, Term, Variable, all_of, conjuncts, serial, variables_of


class _Captured(NamedTuple):
    request: Request
    stream: Region | None


class _Launches(dict[int, _Captured]):
    """By the `order` of their facts."""


class _Graph(NamedTuple):
    launches: tuple[tuple[Term, Request], ...]  # each with the condition under which it is a node
    written: tuple[Region, ...]  # by its copies and fills


class _Edits:
    made = False  # some graph has nodes or parameters that were not captured
    launched_in: frozenset[Variable] | None = None  # the trips of the last loop that launched one


def remember(call: CallSite, launch: Launch, request: Request, stream: Region | None) -> None:
    # What holds of its stream and device now says nothing about a replay.
    call.kept(_Launches)[launch.order] = _Captured(request._replace(caveats=lambda _: ()), stream)
    if not call.whole_program:
        why = "it is captured into a graph, which unseen code may launch"
        call.path.withdraw_proofs([launch.site], why)
    trips = call.kept(_Edits).launched_in
    if call.path.looped and trips is not None and trips <= variables_of(call.path.guard):
        call.path.withdraw_proofs([launch.site], "its graph is launched in the loop's next trip")


def take_back(call: CallSite, launch: Launch) -> None:
    """The launch was only recorded, so it has filled nothing yet."""
    for access in launch.accesses:
        if access.write and isinstance(access.buffer, Region):
            call.memory.forget_formulas(access.buffer)


def _begin(call: CallSite) -> None:
    capture = call.kept(Capture)
    capture.begun = True
    capture.open[call.region(0)] = serial(advance=True)
    if call.name.endswith("ToGraph"):
        lose_track(call)


def _end(call: CallSite) -> None:
    stream, captured = call.region(0), call.kept(_Launches)
    if (start := call.kept(Capture).open.pop(stream, None)) is None:
        raise Unmodelled
    launches, written = [], []
    for fact in call.facts:
        if isinstance(fact, Launch) and fact.order > start and fact.order in captured:
            request, its_stream = captured[fact.order]
            # An event may have drawn another stream into the capture.
            joined = TRUE if its_stream is stream else unknown_condition(NO_VARIABLES)
            launches.append((_condition(fact) & joined, request))
            take_back(call, fact)
        elif isinstance(fact, Transfer) and fact.order > start and fact.target is not None:
            assert isinstance(fact.target.buffer, Region)
            written.append(fact.target.buffer)
    call.write(1, POINTER, handle("graph", _Graph(tuple(launches), tuple(written))))


def _launch(call: CallSite) -> None:
    if call.thread is not None:
        call.path.doubt(Reason("device-launch", "the kernel launches a graph", "", call.span))
        return
    options = call.memory.live_targets(call.arguments[0])
    call.path.each([(when, partial(_replay, call, p.region.payload)) for when, p in options])
    call.path.pending = ()


def _replay(call: CallSite, graph: object) -> None:
    if isinstance(graph, _Graph) and not call.kept(_Edits).made:
        for region in graph.written:
            call.memory.forget(region)
        for when, request in graph.launches:
            _run_if(call, when, request)
        return
    if call.path.looped:
        trips = (v for v in variables_of(call.path.guard) if v.kind == "counter")
        call.kept(_Edits).launched_in = frozenset(trips)
    known = call.kept(_Launches)
    for node in [fact for fact in call.facts if isinstance(fact, Launch) and fact.order in known]:
        buffers = (each.buffer for each in node.accesses if isinstance(each.buffer, Region))
        if any(call.memory.alive(buffer) is not TRUE for buffer in buffers):
            # It may as well belong to a graph that was done with before they were freed.
            why = f"it may be in the graph on line {call.span.line}, after its buffers are freed"
            call.path.withdraw_proofs([node.site], why)
            continue
        forget_device(call)
        _run_if(call, _condition(node) & unknown_condition(NO_VARIABLES), known[node.order].request)
    forget_device(call)


def forget_device(call: CallSite) -> None:
    call.memory.forget_symbols()
    for region in call.memory.buffers():
        call.memory.forget(region)


def _condition(launch: Launch) -> Term:
    return all_of(c for c in launch.guard if c not in launch.ordinary)


def _run_if(call: CallSite, when: Term, request: Request) -> None:
    when = all_of(part for part in conjuncts(when) if part not in call.path.guard)
    run = partial(_run, call, request)
    call.path.each([(when, run), (~when, lambda: None)] if when is not TRUE else [(when, run)])


def _run(call: CallSite, request: Request) -> None:
    call.launch(request)


def _same_graph(call: CallSite) -> None:
    call.write(0, POINTER, call.arguments[1])


def lose_track(call: CallSite) -> None:
    call.kept(_Edits).made = True


def edit(call: CallSite) -> None:
    """Any call that may change a graph."""
    lose_track(call)
    if "MemAlloc" in call.name:  # each launch of the graph brings the same address back to life
        call.kept(Capture).begun = True
    raise Unmodelled


EDITS = re.compile(r"cu(?:da)?Graph(?!ics|\w*Get|(?:Exec)?Destroy$|Create|Upload|Debug)")
MODELS: dict[str, Model] = {
    prefix + name: model
    for prefix in ("cuda", "cu")
    for name, model in {
        **dict.fromkeys(("StreamBeginCapture", "StreamBeginCaptureToGraph"), _begin),
        **dict.fromkeys(
            ("GraphInstantiate", "GraphInstantiateWithFlags", "GraphClone"), _same_graph
        ),
        "StreamEndCapture": _end,
        "GraphLaunch": _launch,
    }.items()
}
