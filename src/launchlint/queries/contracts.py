"""Checks a launcher against itself, for buffers whose allocation is not visible."""

from collections.abc import Iterator
from typing import NamedTuple

from launchlint.facts.findings import Reason
from launchlint.facts.trace import Access, Launch
from launchlint.queries import own_bounds
from launchlint.queries.bounds import thread_order, thread_question
from launchlint.queries.examples import Example, Finder
from launchlint.queries.needs.contract import Contract
from launchlint.queries.needs.wording import worded
from launchlint.queries.preconditions import USUAL_SIZES
from launchlint.queries.severity import Evidence
from launchlint.solver.operators import ceil_div, exact_quotient, mod, split_multiple, unwrapped
from launchlint.solver.prover import slope, upper_bound
from launchlint.solver.rewriting import Evaluation, Substitution
from launchlint.solver.solving import flatten, relevant
from launchlint.solver.terms import (
    INPUT_KINDS,
    OPAQUE_KINDS,
    TRUE,
    ZERO,
    Term,
    Variable,
    factors,
    in_order,
    polynomial,
    subterms,
    variables_of,
)

CHECKED_BLOCKS = 8


class Breach(NamedTuple):
    """A thread whose work item lies beyond the work that the launcher was asked for."""

    example: Example
    item: Term
    work: Term
    implied_extent: int  # bytes: what the items within the work reach
    by_own_guard: bool = False  # the kernel's guard says what the work is, and not the grid


def _exact(term: Term) -> Term:
    return unwrapped(term, 1)


def in_plain_form(launch: Launch, access: Access) -> Access:
    """The access where its index does not wrap, and its strides in bytes are whole elements."""
    plain: dict[Term, Term] = {}
    premises = []
    for part in (atom for monomial in access.offset.parts for atom in factors(monomial)):
        if part.op == "wrap":
            plain[part] = part.args[0]
            premises.append(part.equals(part.args[0]))
        elif part.op == "div" and part.args[0].op == "var" and not part.args[1].parts:
            stride, element = part.args
            if stride.mentions("caller"):
                plain |= {part: part, stride: part * element}
                premises += (mod(stride, element).equals(0), part >= 1)
    switches = _switches(launch, access.offset)
    switches -= variables_of((*launch.guard, *launch.running, *access.guard))
    choose = Substitution(dict.fromkeys(switches, 0))
    guard = (*access.guard, *map(choose, dict.fromkeys(premises)))
    return access._replace(offset=choose(Substitution(plain)(access.offset)), guard=guard)


def _switches(launch: Launch, offset: Term) -> set[Variable]:
    """Unknown values of the host that only choose between formulas. An example takes 0 for them."""
    counted = set(subterms([offset], lambda term: term.op != "eq"))
    unknown = (v for v in offset.variables if v.kind == "opaque" and v.id < launch.order)
    return {v for v in unknown if v not in counted and v.low <= 0 <= v.high and v.axiom is TRUE}


def _rounded_sizes(finder: Finder, launch: Launch, axis: int) -> Iterator[tuple[Term, Term]]:
    """Each `n` and `c` for which the grid is `ceil(n / c)`."""
    count = launch.grid[axis]
    if not all(variable.kind in INPUT_KINDS for variable in count.variables):
        return
    seen = set()
    for term in subterms([count]):
        if term.op not in ("div", "mod"):
            continue
        dividend, size = term.args
        for work in (dividend - size + 1, dividend, dividend + 1):
            # `n / c` is also `ceil((n - c + 1) / c)`, but nothing was rounded up there.
            told = any(a.value is not None and _exact(a.value) is work for a in launch.arguments)
            rising = all(c > 0 for c in work.parts.values())
            plausible = told or (rising and 2 * work.value > -max(size.low, 2))
            if plausible and work.parts and (work, size) not in seen:
                seen.add((work, size))
                few = (*launch.guard, work >= 1, work <= size * CHECKED_BLOCKS)
                if finder.impossible(few, ~count.equals(ceil_div(work, size))):
                    yield work, size


def _item_in_block(
    finder: Finder, launch: Launch, access: Access, axis: int, size: Term
) -> Term | None:
    """The work item that an access belongs to, where each block takes `size` of them."""
    block = launch.block_index[axis]
    per_block = slope(access.offset, block)
    per_item = None if per_block is None or per_block is ZERO else exact_quotient(per_block, size)
    if per_item is None:
        return None
    conditions = (*launch.guard, *launch.running, *access.guard)
    within = ZERO
    parts = split_multiple(access.offset, per_item)[0].parts
    for monomial, coefficient in sorted(parts.items(), key=lambda part: (part[1], part[0].id)):
        local = monomial.mentions("thread", "counter") and not monomial.mentions("block")
        wider = within + polynomial({monomial: coefficient}, 0)
        if local and coefficient > 0 and finder.impossible(conditions, wider >= size, quick=True):
            within = wider
    return block * size + within if within.mentions("thread") else None


def _claims(finder: Finder, launch: Launch, access: Access) -> Iterator[tuple[Term, Term]]:
    """Pairs of the access's work item and the amount of work."""
    strict = [limit for limit in launch.limits if not limit.inclusive]
    guarded = variables_of(limit.value for limit in strict if limit.holds in access.guard)
    for axis, block in enumerate(launch.block_index):
        if block not in access.offset.variables:
            continue
        for work, size in _rounded_sizes(finder, launch, axis):
            if any(argument.value is launch.grid[axis] * size for argument in launch.arguments):
                continue  # the kernel is told the rounded size, so the caller pads
            if any(
                x.limit is work and x.value.mentions("thread") and x.holds in access.guard
                for x in strict
            ):
                continue
            item = _item_in_block(finder, launch, access, axis, size)
            if (
                item is not None
                and not {v for v in item.variables if v.kind not in INPUT_KINDS} <= guarded
            ):
                yield item, work
        for limit in strict:
            sized = limit.limit.variables and limit.limit.variables <= launch.grid[axis].variables
            if not sized or block in guarded or not limit.value.mentions("thread"):
                continue
            per_item, rest = split_multiple(access.offset, limit.value)
            moving = {v for v in limit.value.variables if v.kind not in INPUT_KINDS}
            guards = any(limit.holds in other.guard for other in launch.accesses)
            if (
                guards
                and per_item is not ZERO
                and moving.isdisjoint(rest.variables | per_item.variables)
            ):
                yield limit.value, limit.limit


def breach(finder: Finder, launch: Launch, access: Access) -> Breach | None:
    loosely = any(limit.inclusive and limit.holds in access.guard for limit in launch.limits)
    if access.buffer.origin not in ("caller", "opaque") and not loosely:
        return None  # a visible allocation may well be padded
    own = list(own_bounds.claims(finder, launch, access))
    tiles = {(item, work): needed for item, work, needed in own_bounds.tile_claims(launch, access)}
    for item, work in (*own, *tiles, *(() if launch.imagined else _claims(finder, launch, access))):
        question = thread_question(launch, access, (item >= work) & tiles.get((item, work), TRUE))
        usual = (*map(work.equals, USUAL_SIZES), work > USUAL_SIZES[-1], work > 2)
        question = question._replace(
            prefer=tuple(size & item.equals(work) for size in usual),
            least=(item, *thread_order(launch)),
        )
        example = finder.examine(question)
        by_own_guard = (item, work) in own or (item, work) in tiles
        if by_own_guard and isinstance(example, Reason):
            # The kernel expects such sizes, whatever its host tests in ways that were not followed.
            followed = tuple(c for c in flatten(question.host) if not c.mentions(*OPAQUE_KINDS))
            question = question._replace(host=followed)
            example = finder.examine(question)
        if not isinstance(example, Example) or example.loaded:
            continue
        unnamed = (v for v in in_order(access.offset.variables) if v.kind in INPUT_KINDS)
        held = [*example.fixed(), *(v.equals(example(v)) for v in unnamed if not v.is_size)]
        if launch.imagined:  # its other axes have no end
            held += (v.equals(example(v)) for v in launch.block_index if v not in item.variables)
        if by_own_guard:
            example.evidence = frozenset({Evidence.OWN_BOUNDS})
        if (item, work) in own:
            extent: int | None = example(work) * access.type.size
        else:
            within = [*question.host, *question.kernel, *held, item < work]
            extent = furthest(finder, within, access.offset + access.size)
        if extent is None:
            continue
        beyond = question._replace(
            fault=question.fault & (access.offset + access.size > extent),
            host=(*question.host, *held),
            prefer=(),
            least=(access.offset, *thread_order(launch)),
        )
        final = finder.examine(beyond)
        if isinstance(final, Example):
            final.evidence, final.inputs = example.evidence, example.inputs
            return Breach(
                final.resting_on(Evidence.IMPLIED_EXTENT), item, work, extent, by_own_guard
            )
    return None


def furthest(finder: Finder, conditions: list[Term], term: Term) -> int | None:
    """The greatest value of a term under the conditions."""
    if term.mentions("opaque", "data", "lost"):
        return None
    context = relevant(flatten(conditions), term.variables)
    moving = {variable for variable in term.variables if variable.kind not in INPUT_KINDS}
    if any(c.mentions(*OPAQUE_KINDS) and not moving.isdisjoint(c.variables) for c in context):
        return None
    start = finder.solver.solve(context)
    if isinstance(start, str):
        return None
    return Evaluation(finder.solver.minimise(context, -term, start))(term)


def reach_of(finder: Finder, launch: Launch, access: Access) -> Term | None:
    """An upper bound, in the host's values, on the bytes that the access needs."""
    conditions = finder.ordinary((*launch.guard, *launch.running, *access.guard))
    return upper_bound(access.offset + access.size, conditions, finder.solver.bounds(conditions))


def requirements(finder: Finder, launch: Launch) -> tuple[str, ...]:
    """What the launch needs of the buffers that it cannot see."""
    contract = Contract(finder, launch)
    unseen = (access for access in launch.accesses if access.extent is None)
    unbounded = {a.buffer for a in unseen if not contract.keeps_inside(a, may_restrict=False)}
    return tuple(text.sentence for text in worded(launch, contract, unbounded) if text)
