"""The hazards of each launch of a trace, found once and on a budget of their own."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from launchlint.facts.findings import Reason
from launchlint.facts.trace import Allocation, Launch, Trace
from launchlint.ir.source import Span
from launchlint.queries.examples import Finder
from launchlint.queries.questions import own_copy
from launchlint.queries.races.conflicts import Conflicts
from launchlint.queries.races.divergence import Divergences
from launchlint.queries.races.hazards import Hazards
from launchlint.queries.races.inquiry import OVER_BUDGET, WORK_PER_LAUNCH, Inquiry
from launchlint.solver.solving import Solver
from launchlint.solver.terms import work

MAX_OPEN_CONTEXTS = 3  # of a site that is not proved: the further ways to launch it are left alone
WORK_PER_SITE = 3 * WORK_PER_LAUNCH
WORK_PER_UNPROVED_KERNEL = 2 * WORK_PER_LAUNCH  # over all its sites and instantiations
# What a proof of memory safety has to rule out, and no proof about races rests on.
_ABOUT_MEMORY = (
    *("abort", "attribute", "device-heap", "invalid-pointer", "lifetime", "other-device"),
    *("stream-order", "unchecked-layout"),
)
_UNSEEN = ("caller", "opaque", "summary")


class RaceAnswers:
    def __init__(self, trace: Trace, solver: Solver):
        self._profile = trace.profile
        self._finder = Finder(solver, trace.defaults)
        self._by_launch: dict[int, Hazards] = {}
        self._proved: set[object] = set()
        self._open: Counter[Span] = Counter()
        self._by_site: Counter[Span] = Counter()
        self._fruitless: Counter[Span | None] = Counter()

    def hazards(self, launch: Launch) -> Hazards:
        if launch.order not in self._by_launch:
            before = work()
            found = self._by_launch[launch.order] = self._examine(launch)
            cost = work() - before
            costly = cost > WORK_PER_LAUNCH // 4
            self._by_site[launch.site] += cost
            self._fruitless[launch.kernel_span] += cost * bool(found.doubts)
            self._open[launch.site] += bool(found.doubts) * (MAX_OPEN_CONTEXTS if costly else 1)
        found = self._by_launch[launch.order]
        return found._replace(
            races=tuple(r._replace(example=own_copy(r.example)) for r in found.races),
            divergences=tuple(d._replace(example=own_copy(d.example)) for d in found.divergences),
        )

    def _examine(self, launch: Launch) -> Hazards:
        if not launch.analysed:
            return Hazards(doubts=launch.doubts or (Reason("no-kernel", "it was not executed"),))
        if (
            self._open[launch.site] >= MAX_OPEN_CONTEXTS
            or self._by_site[launch.site] > WORK_PER_SITE
            or self._fruitless[launch.kernel_span] > WORK_PER_UNPROVED_KERNEL
        ):
            return Hazards(doubts=(OVER_BUDGET,))
        inquiry = Inquiry(self._finder, launch, self._profile, not self._open[launch.site])
        inquiry.doubts += dict.fromkeys(self._not_followed(inquiry))
        # Launches that repeat an earlier one share its thread.
        key = (launch.block_index, frozenset(inquiry.host))
        if key in self._proved:
            return Hazards(doubts=tuple(inquiry.doubts))
        proving = inquiry.proving
        divergences = Divergences(inquiry)
        divergences.examine()
        conflicts = Conflicts(inquiry, divergences.uniform)
        conflicts.examine()
        if proving and not inquiry.doubts:
            self._proved.add(key)
        doubts = tuple(inquiry.doubts) or (() if proving else (OVER_BUDGET,))
        return Hazards(
            tuple(conflicts.races), tuple(divergences.found), doubts, tuple(conflicts.scatters)
        )

    def _not_followed(self, inquiry: Inquiry) -> Iterator[Reason]:
        launch, threads = inquiry.launch, inquiry.threads
        yield from launch.doubts
        if launch.guessed:
            yield Reason("guessed-kernel", launch.guessed)
        for reason, guard in launch.caveats:
            if reason.kind not in _ABOUT_MEMORY and self._finder.solver.satisfiable(guard):
                yield reason
        for barrier in launch.barriers if not launch.doubts else ():
            if barrier.effect == "unknown":
                yield Reason("ordering", barrier.name, "", barrier.span)
        for joined in launch.collectives:
            yield Reason("ordering", f"the barriers inside `{joined.name}` are not followed")
        given = launch.ndrange
        grouped = launch.barriers or any(buffer.space == "shared" for buffer in threads.written)
        if given is not None and given.local_size is None and not launch.required_block and grouped:
            yield Reason("ordering", "it uses its work-groups, whose size the runtime chooses")
        yield from _aliases(inquiry)


def _aliases(inquiry: Inquiry) -> Iterator[Reason]:
    """Two buffers whose allocations are not both in sight may be one."""
    threads = inquiry.threads
    uses = {a.buffer: a for a in threads.accesses if a.buffer.origin not in ("null", "unset")}

    def name(buffer: Allocation) -> str:
        return f"`{buffer.name or uses[buffer].pointer}`"

    for written in (buffer for buffer in uses if buffer in threads.written):
        if threads.is_unfollowed(uses[written]):
            message = f"it writes through {name(written)}, a pointer that each thread loads"
            yield Reason("aliasing", message, "", uses[written].span)
        for other in uses:
            if other is not written and _may_alias(written, other):
                message = f"{name(written)} is written, and may be the same memory as {name(other)}"
                yield Reason("aliasing", message, "", uses[written].span)
                break


def _may_alias(first: Allocation, second: Allocation) -> bool:
    origins = {first.origin, second.origin}
    if "opaque" in origins:
        return "constant" not in (first.space, second.space)
    if origins == {"caller", "symbol"}:
        return "device" in (b.space for b in (first, second) if b.origin == "symbol")
    return origins <= set(_UNSEEN) and len(origins) == 1
