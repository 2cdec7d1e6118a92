"""Checks a kernel against the bounds that it tests itself, which needs no launch in sight."""

from __future__ import annotations

from collections.abc import Iterator

from launchlint.facts.trace import Access, Launch
from launchlint.queries.examples import Example, Finder
from launchlint.queries.severity import Evidence
from launchlint.solver.operators import exact_quotient
from launchlint.solver.prover import slope
from launchlint.solver.terms import INPUT_KINDS, OPAQUE_KINDS, Term, Variable, const, variables_of

Claim = tuple[Term, Term]  # an index, and the count that it has to stay below
SMALLER_BLOCK = 512
TYPE_LIMIT = 2**24


def _index(access: Access) -> Term | None:
    return exact_quotient(access.offset, const(access.type.size or 1))


def _guards(launch: Launch, access: Access) -> Iterator[tuple[Term, Term]]:
    """Each `i < n` on the way to an access, where `i` is a thread's own and `n` is an argument."""
    given = {argument.value for argument in launch.arguments}
    for condition in access.guard:
        for count in given if condition.op == "ge" else ():
            if count is not None and count.op == "var" and count.mentions(*INPUT_KINDS):
                index = count - 1 - condition.args[0]
                if index.mentions("thread") and count not in index.variables:
                    yield index, count


def is_type_limit(condition: Term) -> bool:
    return condition.op == "ge" and condition.args[0].value >= TYPE_LIMIT


def _tested(access: Access) -> frozenset[Variable]:
    """What its guards test, other than that a loop's counters still fit their types."""
    return variables_of(c for c in access.guard if not is_type_limit(c))


def _counted(launch: Launch) -> dict[Claim, list[Access]]:
    """The accesses that take element `i` under `i < n`, and so say that there are `n`."""
    found: dict[Claim, list[Access]] = {}
    for access in launch.accesses:
        for index, count in _guards(launch, access) if access.buffer.origin == "caller" else ():
            if _index(access) is index:
                found.setdefault((index, count), []).append(access)
    return found


def claims(finder: Finder, launch: Launch, access: Access) -> Iterator[Claim]:
    own = _index(access)
    if own is None or access.buffer.origin != "caller" or own.mentions(*OPAQUE_KINDS):
        return
    counted, guards = _counted(launch), list(_guards(launch, access))
    for (index, count), others in counted.items():
        same_buffer = any(other.buffer is access.buffer for other in others)
        if own is index:
            # With one count there is nothing else that another buffer could be sized by.
            sizes = sum(a.value is not None for a in launch.arguments)
            tested = not index.variables.isdisjoint(_tested(access))
            if launch.imagined and not tested and (same_buffer or sizes == 1):
                yield index, count
        elif same_buffer and guards == [(index, count)]:
            # A fixed neighbour may lie in padding. One that the count limits is a partner.
            reach, given = own - index, (*launch.guard, *access.guard)
            steady = [c for c in given if not c.mentions("thread", "block")]
            if not reach.mentions("thread", "block") and finder.impossible(
                steady, (reach < 1) | (reach >= count), quick=True
            ):
                yield own, count


def tile_claims(launch: Launch, access: Access) -> Iterator[tuple[Term, Term, Term]]:
    """Guards that compare a place in the tile with a count that, elsewhere, bounds the whole index.

    Each gives the whole index, the count, and the condition that the tile has any work.
    """
    if access.buffer.origin not in ("caller", "opaque"):
        return
    tested = _tested(access)
    for local, count in _guards(launch, access):
        if local.mentions("block") or local.variables.isdisjoint(access.offset.variables):
            continue
        for limit in (each for each in launch.limits if each.limit is count and not each.inclusive):
            blocks = [v for v in launch.block_index if v in limit.value.variables]
            size = slope(limit.value, blocks[0]) if len(blocks) == 1 else None
            if size is None or blocks[0] in tested or blocks[0] not in access.offset.variables:
                continue
            if size.constant and limit.value.mentions("thread"):
                yield blocks[0] * size + local, count, (blocks[0] * size < count) & (local < size)
                break


def weigh_own_array(finder: Finder, example: Example, launch: Launch, access: Access) -> Example:
    """A fault in a kernel's own array stands if its guards and masks alone let the index there."""
    if example.severity == "error" or access.extent is None or access.extent.parts:
        return example
    if any(v.kind not in ("thread", "counter") for v in access.offset.variables):
        return example
    smaller = [index < SMALLER_BLOCK for index in launch.thread_index]
    ranges = {
        finder.solver.bounds((*each, *access.guard)).range(access.offset) for each in ((), smaller)
    }
    shaped = any(v.kind in INPUT_KINDS for v in variables_of(access.guard))
    if len(ranges) == 1 and not shaped:
        example.evidence, example.requires = frozenset({Evidence.OWN_BOUNDS}), ""
    return example
