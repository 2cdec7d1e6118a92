"""Conflicts that authors leave in. A witness avoids them, and no proof counts on that."""

from __future__ import annotations

from launchlint.facts.trace import Access
from launchlint.queries.races.threads import WARP, Threads, Variables
from launchlint.solver.rewriting import Substitution
from launchlint.solver.terms import TRUE, Term, all_of, any_of, subterms, variables_of


def reads_its_own_index(read: Access, renamed: Substitution) -> Term:
    """That no clamp redirects the read: `x[min(i, n - 1)]` past the end is a value to discard."""
    clamps = (term for term in subterms([read.offset]) if term.op == "min" and not read.write)
    return all_of(
        renamed(clamp.equals(side))
        for clamp in clamps
        for side, limit in (clamp.args, clamp.args[::-1])
        if side.mentions("thread") and not limit.mentions("thread", "block", "counter", "data")
    )


def out_of_step(threads: Threads, write: Access, other: Access, kept: Variables) -> Term:
    """That they are not two lanes in a step which their kernel has reason to take as one."""
    launch = threads.launch
    apart = ~threads.together(kept, WARP)
    if launch.imagined and not other.write and _belongs_to_a_warp(write):
        return apart
    # `x[i] += x[i + 8]; __syncwarp();`: all lanes read, and then all write.
    waits = any(b.effect == "barrier" and b.scope in ("warp", "tile") for b in launch.barriers)
    if not waits or other.write or other.clock != write.clock or other.order > write.order:
        return TRUE
    trips = (each.trip for each in threads.rounds_around(write.order))
    return apart | any_of(~trip.equals(threads.other(kept)(trip)) for trip in trips)


def _belongs_to_a_warp(access: Access) -> bool:
    """Whether each warp has a part of global memory to itself."""
    quotients = (term.args for term in subterms([access.offset]) if term.op == "div")
    by_warp = any(rank.mentions("thread") and size.constant == WARP for rank, size in quotients)
    return by_warp and access.buffer.space != "shared"


def has_stored_the_same(threads: Threads, write: Access, read: Access) -> bool:
    """Whether the reader has made that very store itself, as when all threads set one field."""
    if read.write or write.atomic or write.value is None or read.order < write.order:
        return False
    uniform = threads.agreed(threads.blocks) if write.buffer.space == "shared" else frozenset()
    terms = (write.offset, write.value, *write.guard)
    return (threads.own - uniform).isdisjoint(variables_of(terms))
