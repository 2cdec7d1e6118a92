"""Which conflicts are worth a finding, and what their witness has to show."""

from __future__ import annotations

from collections.abc import Iterator

from launchlint.facts.trace import Access
from launchlint.queries.races import harmless
from launchlint.queries.races.concurrency import Concurrency
from launchlint.queries.races.hazards import Missing, Race
from launchlint.queries.races.inquiry import Inquiry
from launchlint.queries.races.meetings import Meeting
from launchlint.queries.races.signals import Signals
from launchlint.queries.races.threads import WARP, Variables
from launchlint.queries.races.witnesses import Pair, Scene
from launchlint.queries.severity import Evidence
from launchlint.solver.rewriting import Evaluation, Substitution
from launchlint.solver.terms import (
    FALSE,
    OPAQUE_KINDS,
    TRUE,
    Term,
    Variable,
    all_of,
    any_of,
    in_order,
    variables_of,
)

_SAMPLES = (0, 1, 2, 5, 1000)
_ACCUMULATING = ("add", "sub", "inc", "dec")


def is_update(write: Access, read: Access) -> bool:
    """Whether they are the two halves of `x += y` or the like."""
    same = write.offset is read.offset and write.clock == read.clock and read.order < write.order
    if not same or read.write or write.atomic or read.atomic:
        return False
    if read.value is not None and write.value is not None:
        return not read.value.variables.isdisjoint(write.value.variables)
    return write.span.line == read.span.line


class Suspects:
    def __init__(self, inquiry: Inquiry, concurrency: Concurrency):
        self._inquiry, self._threads, self._concurrency = inquiry, inquiry.threads, concurrency
        self._signals = Signals(inquiry.threads)

    def may_show(self, write: Access, other: Access) -> bool:
        """Whether no habit of correct programs explains the pair."""
        if write.buffer.origin in ("opaque", "summary"):  # it may stand for several
            arguments = self._inquiry.launch.arguments
            given = [buffer for argument in arguments for buffer, _ in argument.targets]
            if given.count(write.buffer) != 1:
                return False
        if not (_is_one_object(write) and _is_one_object(other)):
            return False
        if self._signals.unfollowed(write, other) or _is_idempotent(write, other):
            return False
        if harmless.has_stored_the_same(self._threads, write, other):
            return False
        if write.atomic and not other.atomic and not other.write:
            # A plain look before a minimum or a compare-and-swap only saves work.
            return write.atomic.operation in _ACCUMULATING or other.order > write.order
        constant = write.literal is not None or (write.value is not None and not write.value.parts)
        raises_flag = constant and any(condition.mentions("data") for condition in write.guard)
        return other.write or not raises_flag or write.buffer.space == "shared"

    def waits(self, write: Access, other: Access, kept: Variables) -> bool:
        return any(self._signals.awaited(access, kept) for access in (write, other))

    def scene(self, meeting: Meeting, write: Access, other: Access, across: bool) -> Scene | None:
        threads, kept = self._threads, meeting.kept
        if meeting.coinciding or not self.may_show(write, other):
            return None
        if not across and self._groups_unknown():
            return None
        if self.waits(write, other, kept):
            if not (across and self._signals.unpublished(write, other)):
                return None
        elif not self._data_allows(write, other, kept):
            return None
        if across and self._groups_unknown() and write.clock != other.clock:
            return None
        chosen = self._chosen_indices(meeting, write, other)
        needs = [*meeting.equations, chosen, self._values_differ(write, other, kept)]
        needs.append(harmless.reads_its_own_index(other, threads.other(kept)))
        prefer: tuple[Term, ...] = ()
        if across:
            needs.append(threads.differ(kept, threads.blocks))
        else:
            needs.append(threads.differ(kept, threads.ids))
            needs.append(self._concurrency.within_warps(write, other, kept, sure=True))
            needs.append(harmless.out_of_step(threads, write, other, kept))
            prefer = (~threads.together(kept, WARP),)
        fault = all_of(needs)
        if fault is FALSE:
            return None
        addresses = [near.difference for near in meeting.open]
        in_any_work = write.buffer.space == "shared"
        return Scene(kept, write.guard, other.guard, fault, addresses, prefer, in_any_work)

    def _groups_unknown(self) -> bool:
        given = self._inquiry.launch.ndrange
        return given is not None and given.local_size is None

    def _data_allows(self, write: Access, other: Access, kept: Variables) -> bool:
        """Tests of data on both sides may exclude each other, as when they pick one winner."""
        mine, theirs = (
            {v for v in variables_of(access.guard) & (self._threads.own - kept) if v.kind == "data"}
            for access in (write, other)
        )
        if not (mine and theirs):
            return True
        loads = (self._threads.source_of.get(variable) for variable in mine | theirs)
        computed = any(
            s and s.load and s.load.buffer in self._threads.written - {write.buffer} for s in loads
        )
        return is_update(write, other) and not computed

    def _chosen_indices(self, meeting: Meeting, write: Access, other: Access) -> Term:
        """One loaded index into shared memory may be 0 or 1. Of others nothing is known."""
        threads, used = self._threads, variables_of(meeting.equations)
        counts = variables_of((*write.clock, *other.clock)) & (threads.own - meeting.kept)
        if any(variable.kind == "data" for variable in counts):
            return FALSE  # both threads may have loaded one value, and so passed equal counts
        indices = variables_of((write.offset, meeting.other(other.offset)))
        loaded = [v for v in in_order(used & indices) if v.kind == "data"]
        if not loaded:
            return TRUE
        sides = sum(access.offset.mentions("data") for access in (write, other))
        if write.buffer.space != "shared" or sides > 1 or loaded[0].id < threads.born:
            return FALSE
        return all_of((v >= 0) & (v <= max(v.low, 0) + 1) for v in loaded)

    def _values_differ(self, write: Access, other: Access, kept: Variables) -> Term:
        """Two stores are a fault only if they are seen to store different values."""
        if not other.write or write.atomic or other.atomic:
            return TRUE
        renamed = self._threads.other(kept)
        if write.literal is not None and other.literal is not None:
            return TRUE
        exact = [a.value for a in (write, other) if a.value is not None]
        if len(exact) == 2 and not any(value.mentions(*OPAQUE_KINDS) for value in exact):
            return ~exact[0].equals(renamed(exact[1]))
        if write is not other:
            constant = [
                a.literal is not None or (a.value is not None and not a.value.parts)
                for a in (write, other)
            ]
            if constant[0] != constant[1]:
                return TRUE  # one clears what the other fills
            if write.span != other.span or len(write.sources) != len(other.sources):
                return FALSE
        if any(
            b.effect == "exchange" and b.order < write.order for b in self._inquiry.launch.barriers
        ):
            return FALSE  # the lanes may have pooled their values
        pairs = zip(self._ingredients(write), self._ingredients(other), strict=False)
        return any_of(~mine.equals(renamed(theirs)) for mine, theirs in pairs)

    def _ingredients(self, write: Access) -> Iterator[Term]:
        """The indices that its value was loaded or computed from."""
        current = variables_of((write.offset, *write.guard))
        for source in write.sources:
            loads = (self._threads.source_of.get(v) for v in in_order(source.variables))
            for term in (source, *(s.load.offset for s in loads if s and s.load)):
                if not term.mentions(*OPAQUE_KINDS):
                    past = (v for v in term.variables - current if v.kind == "counter")
                    yield Substitution(dict.fromkeys(past, 0))(term)

    def race(self, scene: Scene, write: Access, other: Access, across: bool) -> Race | None:
        pair = self._inquiry.witness(scene)
        if pair is None:
            return None
        missing = self._missing(pair, write, other, across)
        if missing not in ("atomic", "owner"):
            pair.example.resting_on(Evidence.TIMING)
        elif missing == "owner":
            pair.example.resting_on(Evidence.STORED_VALUES)
        loops = set(self._threads.rounds_around(write.order))
        trips = [r.trip for r in self._threads.rounds_around(other.order) if r in loops]
        lead = [pair.example(trip) - pair.example(pair.renamed(trip)) for trip in trips]
        next_trip = next(filter(None, lead), 0) * (other.order - write.order) > 0
        return Race(write, pair.second(other), pair.other, pair.example, missing, next_trip)

    def _missing(self, pair: Pair, write: Access, other: Access, across: bool) -> Missing:
        example, rank = pair.example, self._threads.rank
        if write.atomic and other.atomic:
            return "scope"
        if across and self.waits(write, other, frozenset()):
            return "fence"
        if not across and example(write.phase) != example(pair.renamed(other.phase)):
            return "flag"
        if is_update(write, other):
            return "atomic"
        if other.write and write.span == other.span:
            return "owner"
        if across:
            return "launch"
        one_warp = example(rank) // WARP == example(pair.renamed(rank)) // WARP
        wide = (
            example(self._inquiry.launch.block[0]) > WARP and self._inquiry.launch.api != "opencl"
        )
        return "warp-barrier" if one_warp and wide else "barrier"


def _is_one_object(access: Access) -> bool:
    """A library's range may be shared out among the threads that name it."""
    return access.size.constant == access.type.size


def _is_idempotent(write: Access, read: Access) -> bool:
    """Whether a second `flags |= 1` or the like changes nothing."""
    old, new = read.value, write.value
    if not isinstance(old, Variable) or new is None or new.variables != {old} or read.write:
        return False
    once = [Evaluation({old: sample})(new) for sample in _SAMPLES]
    return write.offset is read.offset and once == [Evaluation({old: n})(new) for n in once]
