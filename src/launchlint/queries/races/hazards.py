"""What is found out about how the threads of a launch get along."""

from __future__ import annotations

from typing import Literal, NamedTuple

from launchlint.facts.findings import Reason
from launchlint.facts.ordering import Barrier
from launchlint.facts.trace import Access, Launch
from launchlint.queries.questions import Example

# atomic: both threads update the element.  owner: both store to it.  barrier, warp-barrier,
# launch: what has to come between the accesses.  flag: the barrier between them does not cover
# this memory.  fence: a ticket hands it over unpublished.  scope: the atomics' is too narrow.
Missing = Literal["atomic", "owner", "barrier", "warp-barrier", "launch", "flag", "fence", "scope"]


class Race(NamedTuple):
    """The first access writes. The second, and `other`, are in the second thread's terms."""

    first: Access
    second: Access
    other: Launch
    example: Example
    missing: Missing
    next_trip: bool = False  # the earlier access in the text belongs to a later trip of its loop


class Divergence(NamedTuple):
    """The launch's thread is at `barrier`, and the thread of `other` is not."""

    barrier: Barrier
    other: Launch | None  # None: the lane that a shuffle reads was never launched
    example: Example
    elsewhere: Barrier | None = None  # where the other thread waits instead
    skipped: Access | None = None  # the write that it has left out
    read: Access | None = None  # by which the first thread then reads that element


class Hazards(NamedTuple):
    """With none of these the launch is proved free of races."""

    races: tuple[Race, ...] = ()
    divergences: tuple[Divergence, ...] = ()
    doubts: tuple[Reason, ...] = ()
    scatters: tuple[Access, ...] = ()  # plain updates through a loaded index
