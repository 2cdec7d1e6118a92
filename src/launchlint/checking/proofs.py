"""Whether each launch that an entry point reached is proved safe, and if not, why not."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import cache
from itertools import chain

from launchlint.api import Analysis, Example, wording
from launchlint.checking.interior import obstacle_inside
from launchlint.checking.settling import Obstacle, Settlement, may_settle, settle
from launchlint.checking.verdicts import combine
from launchlint.facts.findings import Finding, LaunchReport, Reason
from launchlint.facts.trace import Access, Caveat, Launch, Trace
from launchlint.ir.source import Span
from launchlint.ir.types import UNKNOWN_SIZE, has_unknown_size
from launchlint.platforms import PLATFORMS
from launchlint.queries import layouts
from launchlint.queries.examples import Finder, closure
from launchlint.queries.wraps import Overflow
from launchlint.solver.operators import mod
from launchlint.solver.printing import show
from launchlint.solver.solving import RESOURCE_LIMIT, Solver
from launchlint.solver.terms import OPAQUE_KINDS, TRUE, Term, variables_of

# Should the finding be lowered to a note later, nothing has been proved.
_FAULTY = Reason("unchecked-input", "it is faulty unless its callers prevent it")


def judge(
    analysis: Analysis, trace: Trace, findings: Sequence[Finding]
) -> tuple[LaunchReport, ...]:
    faulty = _faulty_sites(findings)
    overflows = cache(lambda: analysis.overflows)
    by_site: dict[Span, list[tuple[Launch, list[Obstacle]]]] = {}
    live = {launch.order for launch in analysis.launches}
    for launch in trace.launches:
        ways, obstacles = by_site.setdefault(launch.site, []), []
        if launch.order not in live:
            guard = [condition for condition in launch.guard if condition not in launch.ordinary]
            if not analysis.finder.solver.satisfiable(guard):
                continue
            obstacles = [Obstacle(Reason("zero-size", "it is reached only when a size is zero"))]
        elif launch.site in faulty:
            unseen = (
                a for a in launch.accesses if a.extent is None and a.buffer.origin == "caller"
            )
            obstacles = [Obstacle(_FAULTY), *(Obstacle(_FAULTY, access) for access in unseen)]
        elif not any(_is_final(way) for way in ways):
            obstacles = [*map(Obstacle, _undeclared(trace, launch))]
            obstacles += _obstacles(analysis, launch, overflows)
        ways.append((launch, obstacles))
    with closing(Solver(RESOURCE_LIMIT // 4)) as solver:
        finder = Finder(solver, trace.defaults)
        return tuple(
            combine([*_reports(analysis, finder, ways)]) for ways in by_site.values() if ways
        )


def _is_final(way: tuple[Launch, list[Obstacle]]) -> bool:
    """Whether its site can be neither proved nor settled, whatever the other ways are like."""
    launch, obstacles = way
    return any(each.subject is None for each in obstacles) or bool(
        obstacles and not may_settle(launch, obstacles)
    )


def _reports(
    analysis: Analysis, finder: Finder, ways: Sequence[tuple[Launch, list[Obstacle]]]
) -> Iterator[LaunchReport]:
    hopeful = True
    for launch, obstacles in ways:
        settlement = Settlement(complete=not obstacles)
        if obstacles and hopeful and may_settle(launch, obstacles):
            settlement = settle(analysis, finder, launch, obstacles, [way for way, _ in ways])
        hopeful &= settlement.complete
        proved = settlement.complete and not settlement.requirements
        reasons: dict[str, Reason] = {}
        for reason, _ in () if proved else obstacles:
            reasons.setdefault(reason.message, reason)
        buffers = (access.buffer.span.path for access in launch.accesses if access.buffer.span)
        files = (
            *launch.files,
            *buffers,
            *([launch.kernel_span.path] if launch.kernel_span else []),
        )
        yield LaunchReport(
            launch.site,
            launch.display,
            "safe" if proved else "unknown",
            tuple(reasons.values()),
            _shape(launch),
            settlement.requirements,
            launch.analysed,
            tuple(sorted(set(files))),
            settled=settlement.complete and not proved,
            checks=settlement.checks,
        )


def overruled(
    reports: Sequence[LaunchReport], findings: Sequence[Finding]
) -> tuple[LaunchReport, ...]:
    """The reports, without their proofs where later findings make a launch faulty."""
    faulty = _faulty_sites(findings)
    return tuple(
        combine([report, report._replace(verdict="unknown", reasons=(_FAULTY,), settled=False)])
        if report.span in faulty
        else report
        for report in reports
    )


def _faulty_sites(findings: Sequence[Finding]) -> set[Span]:
    return {site for found in findings if found.severity != "note" for site in found.sites}


def _undeclared(trace: Trace, launch: Launch) -> Iterator[Reason]:
    """A proof may hold for any value of such a name, and still rest on its guessed type."""
    remedy = "give its header's folder with -I, or its value with -D"
    sized = [(access, access.extent) for access in launch.accesses if access.extent is not None]
    if trace.undeclared:
        terms = (term for access, extent in sized for term in (access.offset, extent))
        used = closure(variables_of((*launch.running, *terms)))
        for name in (mark.name for mark in trace.undeclared if mark in used):
            what = "a value is left out" if "$" in name else f"`{name}` is not declared"
            yield Reason("undeclared", what, remedy)
    for access, extent in sized:
        element = access.buffer.element or access.type
        if element and has_unknown_size(element) and not extent.mentions("opaque"):
            name = element.name.removesuffix(UNKNOWN_SIZE)
            yield Reason("undeclared", f"the size of `{name}` is not known", remedy, access.span)


def _obstacles(
    analysis: Analysis, launch: Launch, overflows: Callable[[], list[Overflow]]
) -> Iterator[Obstacle]:
    """A proof rests on each of these finding nothing."""
    yield from map(Obstacle, chain(_not_followed(launch), _refusals(analysis, launch)))
    yield from _caveats(analysis, launch)
    for access in launch.accesses:
        unusable = _unusable(analysis, launch, access)
        if reason := unusable or _unproved(analysis, launch, access):
            yield Obstacle(reason._replace(span=access.span), None if unusable else access)
    for wrap, use, outcome in overflows():
        if use.launch is launch and isinstance(outcome, Reason):
            message = f"`{wrap.text}` on line {wrap.span.line} may wrap: {outcome.message}"
            yield Obstacle(outcome._replace(message=message, span=wrap.span), wrap)


def _not_followed(launch: Launch) -> Iterator[Reason]:
    yield from launch.doubts
    if not launch.analysed and not launch.doubts:
        yield Reason("no-kernel", "its kernel was not executed")
    if launch.guessed:
        yield Reason("guessed-kernel", launch.guessed)


def _refusals(analysis: Analysis, launch: Launch) -> Iterator[Reason]:
    """`launch-limits` judges the sizes that a witness can choose. These are the others."""
    if launch.analysed and not analysis.finder.solver.satisfiable((*launch.guard, *launch.running)):
        yield Reason("never-runs", "the API refuses its shape for every input that gets there")
    for blocks, size in zip(launch.grid, launch.cluster, strict=False):
        if not analysis.impossible(launch.guard, mod(blocks, size) >= 1):
            yield Reason("attribute", "its clusters may not divide its grid")
    if not PLATFORMS[launch.api].profile_applies:
        return
    profile, granted = analysis.profile, launch.shared_opt_in
    too_many = launch.threads > (launch.max_threads or profile.threads)
    too_much = launch.shared + launch.static_shared > profile.shared
    too_much &= TRUE if granted is None else launch.shared > granted
    for what, over in (("block size", too_many), ("shared memory", too_much)):
        if over.mentions(*OPAQUE_KINDS) and not analysis.impossible(launch.guard, over):
            yield Reason("attribute", f"its {what} was not followed, and may be over the limit")


def _caveats(analysis: Analysis, launch: Launch) -> Iterator[Obstacle]:
    for joined in launch.collectives:
        guard = (*launch.guard, *launch.running, *joined.guard)
        if not analysis.impossible(guard, joined.present > joined.threads):
            message = f"`{joined.name}` may get more than its {show(joined.threads)} threads"
            yield Obstacle(Reason("unchecked-input", message, span=joined.span))
    for reason, guard in launch.caveats:
        context = (*launch.guard, *launch.running, *guard[:-1])
        if guard and analysis.impossible(context, guard[-1]):
            continue
        if analysis.finder.solver.satisfiable(analysis.finder.ordinary((*context, *guard))):
            avoidable = guard and reason.kind in ("unchecked-input", "abort")
            yield Obstacle(reason, Caveat(reason, guard) if avoidable else None)


def _place(access: Access) -> str:
    name = wording.name_of(access.buffer, access.pointer)
    return f"the {'write to' if access.write else 'read of'} {name} on line {access.span.line}"


def _unusable(analysis: Analysis, launch: Launch, access: Access) -> Reason | None:
    buffer = access.buffer
    guard = (*launch.guard, *launch.running, *access.guard)
    name = wording.name_of(buffer, access.pointer)
    if buffer.origin in ("null", "unset"):
        reached = analysis.finder.solver.satisfiable(analysis.finder.ordinary(guard))
        return (
            Reason("invalid-pointer", f"`{access.pointer}` may be null or unset")
            if reached
            else None
        )
    if not analysis.impossible(guard, ~access.alive):
        return Reason("invalid-pointer", f"{name} may have been freed")
    if (
        buffer.space == "host"
        and not analysis.impossible(guard, ~access.registered)
        and analysis.finder.solver.satisfiable(guard)
    ):
        return Reason("invalid-pointer", f"{name} may be host memory")
    if _forbidden(access) and analysis.finder.solver.satisfiable(guard):
        return Reason("invalid-pointer", f"{_place(access)} may not be allowed in such memory")
    return None


def _unproved(analysis: Analysis, launch: Launch, access: Access) -> Reason | None:
    buffer, place = access.buffer, _place(access)
    if buffer.origin in ("null", "unset"):
        return None  # no thread gets there
    name = wording.name_of(buffer, access.pointer)
    outcome = analysis.bounds(launch, access)
    if outcome is None:
        presumed = layouts.unchecked(analysis.finder, launch, access, name)
        return presumed or obstacle_inside(analysis, launch, access, place)
    if isinstance(outcome, Example):
        kind = "private-array" if buffer.space == "private" else "unchecked-input"
        remedy = "check that in the launcher, or state it with `// launchlint: assume`"
        return Reason(kind, f"{place} leaves it{wording.with_inputs(outcome)}", remedy)
    if access.extent is not None:
        return outcome._replace(message=f"{place} was not proved: {outcome.message}")
    return outcome


def _forbidden(access: Access) -> bool:
    allowed = "read" if access.buffer.space == "constant" else access.buffer.kernels_may
    return access.write if allowed == "read" else allowed == "write" and not access.write


def _shape(launch: Launch) -> str:
    def axes(sizes: Sequence[Term]) -> str:
        texts = [show(size) for size in sizes]
        while len(texts) > 1 and texts[-1] == "1":
            texts.pop()
        return texts[0] if len(texts) == 1 else f"({', '.join(texts)})"

    given = launch.ndrange
    if given is None:
        return f"{axes(launch.grid)} blocks x {axes(launch.block)} threads"
    groups = "" if given.local_size is None else f" in groups of {axes(given.local_size)}"
    return f"{axes(given.global_size)} work-items{groups}"
