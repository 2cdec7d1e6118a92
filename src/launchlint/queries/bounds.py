"""The one place where an access is checked against its buffer."""

from __future__ import annotations

from launchlint.facts.findings import Reason
from launchlint.facts.trace import Access, Guard, Launch
from launchlint.queries.examples import (
    UNDECIDED,
    Example,
    Finder,
    Outcome,
    Question,
    opaque_reason,
    selectors,
)
from launchlint.queries.layouts import borrowed_strides
from launchlint.queries.severity import Evidence
from launchlint.solver.rewriting import Substitution
from launchlint.solver.solving import flatten
from launchlint.solver.terms import (
    OPAQUE_KINDS,
    TRUE,
    Term,
    Variable,
    all_of,
    conjuncts,
    in_order,
    subterms,
    variables_of,
)

AGREED_SIZE = 8  # above the small constants that kernels take for granted, such as 3 coordinates
LARGE_SIZE = 2**16


def thread_question(launch: Launch, access: Access, fault: Term) -> Question:
    return Question(
        fault, launch.guard, (*launch.running, *access.guard), (*launch.wraps, *access.wraps)
    )


def thread_order(launch: Launch) -> tuple[Term, ...]:
    """Makes an example name the first thread."""
    return tuple(
        index[axis] for axis in range(3) for index in (launch.block_index, launch.thread_index)
    )


def outside(access: Access, extent: Term) -> Term:
    end = access.offset + access.size
    return ((end > extent) | (access.offset < 0)) & (access.size >= 1)


def check_bounds(
    finder: Finder,
    launch: Launch,
    access: Access,
    quick: bool = False,
    granted: frozenset[Variable] = frozenset(),
) -> Outcome:
    """None if the access is proved to stay inside, an example if it leaves, or why neither.

    A witness may choose the `granted` values, although they were not followed.
    """
    conditions = (*launch.guard, *launch.running, *access.guard)
    extent = access.extent if access.extent is not None else access.at_least
    if (borrowed := borrowed_strides(access)) is not None:
        return borrowed
    if extent is not None:
        ends = (access.offset + access.size > extent, access.offset < 0)
        # What rests on data mostly has a solution, which z3 is slow to find and nobody can use.
        cheap = quick or (rests_on_data(access) and not _is_tested(access))
        if all(finder.impossible((*conditions, access.size >= 1), e, quick=cheap) for e in ends):
            return None
    if access.extent is None:
        return None if _unreachable(finder, launch, access) else _no_extent(access)
    if rests_on_data(access) and not granted:
        return opaque_reason(in_order(access.offset.variables))
    if quick:
        return UNDECIDED
    end = access.offset + access.size
    first_outside = (end > access.extent) & (access.offset < access.extent + access.size)
    loaded, clamped = _chosen_data(access)
    fault = outside(access, access.extent) & clamped
    # The witness gives the extent, even where the fault does not depend on it.
    shown = () if access.extent.variables <= fault.variables else (access.extent,)
    question = thread_question(launch, access, fault)._replace(
        prefer=(first_outside, end > access.extent, access.offset >= -access.size),
        least=(access.offset, *thread_order(launch), *shown),
        loaded=loaded | granted,
        any_trip=bool(granted),
    )
    outcome = finder.examine(question)
    if outcome is None and clamped is not TRUE:
        outcome = finder.examine(thread_question(launch, access, outside(access, access.extent)))
    if isinstance(outcome, Reason) and (first := _in_first_trips(access)) is not None:
        early = finder.examine(question._replace(kernel=(*launch.running, *first)))
        outcome = early if isinstance(early, Example) else outcome
    if isinstance(outcome, Example) and _wraps_around(outcome, access):
        return Reason("wrap", "its address wraps around")
    return (
        weigh_callers(finder, outcome, access.extent, launch, access.buffer.origin == "heap")
        if isinstance(outcome, Example)
        else outcome
    )


def _in_first_trips(access: Access) -> Guard | None:
    """Its guard in the first trip of each loop that has a loaded length and does not move it."""
    loaded = variables_of(condition for condition in access.guard if condition.mentions("data"))
    trips = [v for v in loaded - access.offset.variables if v.kind == "counter"]
    if not trips or access.offset.mentions(*OPAQUE_KINDS):
        return None
    return tuple(map(Substitution(dict.fromkeys(trips, 0)), access.guard))


def check_by_intervals(finder: Finder, launch: Launch, access: Access) -> Reason | None:
    """The cheapest part of `check_bounds`."""
    if (borrowed := borrowed_strides(access)) is not None:
        return borrowed
    if access.extent is None:
        return None if _unreachable(finder, launch, access) else _no_extent(access)
    bounds = finder.solver.bounds((*launch.guard, *launch.running, *access.guard))
    if bounds.decide(outside(access, access.extent)) is False:
        return None
    return opaque_reason(in_order(access.offset.variables)) if rests_on_data(access) else UNDECIDED


def rests_on_data(access: Access) -> bool:
    """Whether its index has loaded data in it of which nothing is known, and none may be chosen."""
    data = [variable for variable in access.offset.variables if variable.kind == "data"]
    unknown = bool(data) and all(variable.axiom is TRUE for variable in data)
    return unknown and (access.extent is None or not _chosen_data(access)[0])


def _is_tested(access: Access) -> bool:
    """Whether anything may bound that data: a guard, or an operation on it."""
    bare = {part for part in access.offset.parts if part.op in ("var", "product")}
    wide = {v for v in variables_of(bare) if v.kind == "data" and v.high >= 2**30}
    return wide <= variables_of(access.guard)


def _wraps_around(example: Example, access: Access) -> bool:
    """Offsets are exact only modulo 2^64, and no Wrap asks whether an opaque one leaves that."""
    assert access.extent is not None
    offset = example(access.offset)
    comes_back = offset % 2**64 + example(access.size) <= example(access.extent)
    return abs(offset) >= 2**63 and (comes_back or access.offset.mentions("opaque"))


def _unreachable(finder: Finder, launch: Launch, access: Access) -> bool:
    return finder.solver.bounds((*launch.guard, *launch.running, *access.guard)).contradictory


def _no_extent(access: Access) -> Reason:
    name = access.buffer.name or access.pointer or "a buffer"
    remedy = f"state it with `// launchlint: extent({name}) = ...`"
    if access.buffer.origin == "caller":
        return Reason(
            "unseen-allocation", f"`{name}` comes from a caller that is not visible", remedy
        )
    if access.buffer.origin == "summary":
        return Reason(
            "allocated-in-loop", f"`{name}` is one of many buffers made in a loop", remedy
        )
    remedy += ", or give its allocator a model in the config"
    return Reason("opaque-pointer", f"the allocation of `{name}` could not be followed", remedy)


def _chosen_data(access: Access) -> tuple[frozenset[Variable], Term]:
    """The loaded data that a witness may choose, and what it then has to meet.

    That is data which the program draws itself, or which it means to keep inside the extent: by a
    constant mask, or by a clamp that is then taken to act.
    """
    assert access.extent is not None
    extent = access.extent

    def masks(term: Term) -> bool:
        constant = term.op == "mod" and not (term.args[1].parts or extent.parts)
        return constant and term.args[0].mentions("data")

    def clamps(term: Term) -> bool:
        limits = [side for side in term.args if not side.mentions(*OPAQUE_KINDS)]
        return term.op == "min" and len(limits) == 1 and limits[0].variables <= extent.variables

    seen = subterms([access.offset], lambda term: not (masks(term) or clamps(term)))
    bare = (term for term in seen if isinstance(term, Variable) and term.kind in OPAQUE_KINDS)
    data = frozenset(v for v in access.offset.variables if v.kind == "data" and not v.depends)
    if not all(variable.arbitrary for variable in bare):
        return frozenset(), TRUE
    if not all(variable.arbitrary for variable in data & variables_of(access.guard)):
        return frozenset(), TRUE
    limited = ((t, side) for t in seen if clamps(t) for side in t.args)
    acting = (t.equals(side) for t, side in limited if not side.mentions(*OPAQUE_KINDS))
    return data, all_of(acting) if data else TRUE


def _scaled(size: Term) -> Term:
    """What a size is a multiple or a fraction of."""
    size = size.core[0] if size.parts else size
    return size.args[0] if size.op == "div" else size


def _is_own_argument(extent: Term, launch: Launch) -> bool:
    """Whether the bytes of shared memory come in a value that stands for nothing else."""
    others = (*launch.grid, *launch.block, *(a.value for a in launch.arguments))
    used = variables_of(term for term in others if term is not None)
    return extent is launch.shared and extent not in used


def _has_ratio(extent: Term, supplied: list[Variable]) -> bool:
    """Whether one value divides another, as strides do. To make those equal is no agreement."""
    quotients = (term.args for term in subterms([extent]) if term.op == "div")
    return any(
        divisor in supplied and not (dividend.variables - {divisor}).isdisjoint(supplied)
        for dividend, divisor in quotients
    )


def _only_let_it_run(example: Example, supplied: list[Variable]) -> bool:
    """Whether the fault is one of a thread's place in its block, which those have no part in."""
    fault, kernel = example.question.fault, example.question.kernel
    local = all(variable.kind == "thread" for variable in fault.variables)
    guards = variables_of(c for c in kernel if not c.mentions("block") and c.mentions("thread"))
    return local and bool(fault.variables) and guards.isdisjoint(supplied)


def weigh_callers(
    finder: Finder, example: Example, extent: Term, launch: Launch | None, made_here: bool = False
) -> Example:
    """Records whether the fault needs an unseen caller's values to disagree."""
    choosing = selectors(example.context)
    define = Substitution(finder.solver.reduced(flatten(example.question.host)).definitions)
    choosing |= selectors([extent])
    extent = define(Substitution({v: example(v) for v in choosing})(extent))
    free = in_order(variables_of(map(define, example.inputs)))
    supplied = [v for v in free if v.kind == "caller" and v not in choosing and not v.is_stride]
    if any(v.kind == "caller" and not v.name for v in extent.variables):
        # The launcher never looks at that part of the buffer's size.
        return example.resting_on(Evidence.CALLERS_DISAGREE)
    if launch is not None and any(_scaled(size) in supplied for size in launch.block):
        return example.resting_on(Evidence.CALLER_BLOCK_SIZE)
    if launch is not None and _is_own_argument(extent, launch) and extent in supplied:
        return example.resting_on(Evidence.CALLERS_DISAGREE)
    if example.severity == "error" or not supplied or _only_let_it_run(example, supplied):
        return example
    if _has_ratio(extent, supplied):
        return example.resting_on(Evidence.CALLERS_DISAGREE)
    agreeing = all_of([supplied[0] >= AGREED_SIZE, *(v.equals(supplied[0]) for v in supplied[1:])])
    if len(supplied) == 1 and supplied[0] not in extent.variables:
        return example
    question = example.question
    # At a fixed index, no other value than the buffer's length has a part in the fault.
    fixed = [v for v in supplied if define(question.fault).variables == {v}]
    deciding = fixed or supplied
    large = (*question.host, deciding[0] >= LARGE_SIZE)
    if (
        len(deciding) == 1
        and finder.solver.satisfiable(large)
        and finder.examine(question._replace(host=large)) is None
    ):
        # The caller only has to give a buffer that is large enough.
        return example.resting_on(Evidence.CALLERS_DISAGREE)
    agreed = finder.examine(question._replace(host=(*question.host, *conjuncts(agreeing))))
    # A value that sizes nothing may be a position, which agrees with a size by being below it.
    sizing = extent.variables | variables_of(map(define, launch.grid) if launch else ())
    modest = [v <= 1 for v in supplied if v not in sizing]
    # Unless the program itself says how large it may be, and the buffer's size is fixed.
    stated = not extent.variables and finder.admitted(example)
    if isinstance(agreed, Example) and modest and not stated:
        sizes = [v for v in supplied if v in sizing]
        roomy = [v >= LARGE_SIZE for v in sizes]
        possible = finder.solver.satisfiable((*question.host, *roomy))
        modest += roomy if possible else [v.equals(agreed(v)) for v in sizes]
        lowered = finder.examine(question._replace(host=(*question.host, *modest)))
        agreed = agreed if isinstance(lowered, Example) else None
    if isinstance(agreed, Example):
        return agreed.resting_on(Evidence.CALLERS_AGREE)
    # These cannot be said to disagree: the values that sized the buffer, or one tensor's own sizes.
    families = {variable.family for variable in supplied}
    one_tensor = made_here and len(families) == 1 and None not in families
    related = len(supplied) > 1 and (one_tensor or extent.variables >= set(supplied))
    return example if related else example.resting_on(Evidence.CALLERS_DISAGREE)
