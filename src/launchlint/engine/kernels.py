"""Runs a launch's kernel as one symbolic thread."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, NamedTuple

from launchlint.engine import variables
from launchlint.engine.bodies import invoke
from launchlint.engine.machine import Frame, Machine, Thread
from launchlint.engine.memory import elements, indexing, interior, memory
from launchlint.engine.memory.contents import filler
from launchlint.engine.memory.provenance import cut_from
from launchlint.engine.memory.snapshots import LaunchSnapshot
from launchlint.engine.parts import KernelRun, OverBudget, straight_steps
from launchlint.engine.premises import concurrency, lifetimes, pools, rounding
from launchlint.engine.state import Path, PathEnded
from launchlint.engine.threads import shared
from launchlint.engine.threads.results import Results
from launchlint.engine.values import (
    NO_MARKS,
    Choice,
    Contents,
    Int,
    Marks,
    Pointer,
    Real,
    Region,
    Struct,
    Value,
    depends_on,
    number,
    wraps_in,
)
from launchlint.facts.findings import Reason
from launchlint.facts.ordering import Barrier, Round
from launchlint.facts.trace import (
    Access,
    Argument,
    Assumption,
    Caveat,
    Collective,
    Guard,
    Launch,
    Limit,
    Miss,
    Triple,
    Wrap,
)
from launchlint.ir.program import Function
from launchlint.ir.source import Span
from launchlint.platforms import PLATFORMS, Api
from launchlint.solver.intervals import Bounds
from launchlint.solver.solving import relevant
from launchlint.solver.terms import (
    TRUE,
    ZERO,
    Term,
    Variable,
    all_of,
    conjuncts,
    in_order,
    serial,
    variables_of,
)

STEPS_PER_KERNEL = 9000
MAX_CONTEXTS = 48  # distinct ones, per site
MAX_RERUNS = 3
AXES = "xyz"
_TOO_LONG = Reason("budget", "the kernel is too long to execute within the step budget")
_THREAD_FIELDS = (
    "running",
    "block_index",
    "thread_index",
    "accesses",
    "limits",
    "collectives",
    "barriers",
    "rounds",
    "doubts",
    "caveats",
    "analysed",
    "static_shared",
    "files",
)


class Request(NamedTuple):
    """A launch as a model has decoded it."""

    api: Api
    site: Span
    span: Span
    kernel: Function | None
    name: str  # for a kernel that was not found
    grid: Triple
    block: Triple
    shared: Term
    arguments: list[Value]
    marks: Marks = NO_MARKS
    accepted: Term = TRUE  # what else the API demands of the launch
    total: Triple | None = None  # threads on each axis, if the last block may be partial
    doubts: tuple[Reason, ...] = ()
    given: tuple[Argument, ...] = ()  # how an untyped call passed each argument
    details: object = None  # for the API's device-side models
    extra: dict[str, Any] | None = None  # further fields of the Launch fact
    caveats: Callable[[Launch], Iterable[Caveat]] = lambda launch: ()  # the API's own


def launch(m: Machine, request: Request) -> Launch:
    """Records the launch, and leaves memory as it is once the kernel has run."""
    if m.thread is None and not m.globals.rehearsing:
        m.budget.reach(request.site)
    ordinary = _ordinary(m, request)
    path = m.state.path.then(all_of(ordinary))
    request = _simplified(request, path.bounds)
    fact = _describe(m, request, path, ordinary)
    if m.loops.sketching:
        m.recorder.sketched += 1
        _sketch_writes(m, request)
        m.recorder.facts.append(fact)
        return fact
    if request.kernel is not None and m.thread is None and not m.globals.rehearsing:
        key = (request.site, request.kernel.key, request.kernel.unit, *_shape(request))
        runs, started = m.kernel_runs.like(key), m.kernel_runs.started
        earlier = next((run for run in runs if _still_holds(m, run, path)), None)
        if earlier is not None:
            fact = _with_thread(fact, earlier.launch)
        elif request.kernel.name in m.budget.heavy:
            fact = fact._replace(doubts=(_TOO_LONG,))
        elif started.get(request.site, 0) >= MAX_CONTEXTS or m.budget.left < 100:
            why = Reason("budget", "it is launched in too many different ways to analyse them all")
            fact = fact._replace(doubts=(why,))
        else:
            started[request.site] = started.get(request.site, 0) + 1
            fact, relied_on = _run(m, request, fact, path)
            runs.append(KernelRun(_premises(request, fact, relied_on), fact, relied_on))
    _apply_writes(m, request, fact, path)
    fact = fact._replace(wraps=(*fact.wraps, *_wrapped_bounds(request, fact)))
    inherited = (doubt for doubt in m.state.doubts if isinstance(doubt, Reason))
    fact = fact._replace(doubts=(*request.doubts, *inherited, *fact.doubts))
    caveats = (
        *fact.caveats,
        *(doubt for doubt in m.state.doubts if isinstance(doubt, Caveat)),
        *_unread(request),
        *lifetimes.caveats(m, fact),
        *pools.caveats(m, fact),
        *concurrency.caveats(m),
        *rounding.caveats(fact, request.marks, request.arguments),
        *request.caveats(fact),
    )
    fact = fact._replace(caveats=caveats)
    m.recorder.facts.append(fact)
    return fact


def _unread(request: Request) -> Iterable[Caveat]:
    for name in request.kernel.unread_attributes if request.kernel is not None else ():
        yield Caveat(Reason("attribute", f"the value of the kernel's `{name}` is not known"))


def _wrapped_bounds(request: Request, fact: Launch) -> list[Wrap]:
    """An argument that bounds the kernel's indices is as much a size as the grid is."""
    limits = {limit.limit for limit in fact.limits}
    counts = (v for v in request.arguments if isinstance(v, Int) and v.term in limits)
    return [w for v in counts for w in wraps_in(v.marks) if w.modular and w not in fact.wraps]


def _ordinary(m: Machine, request: Request) -> Guard:
    for term in (*request.grid, *request.block):
        variables.mark_sizes(term)
    used = variables_of((*request.grid, *request.block, request.shared))
    used = used.union(*map(depends_on, request.arguments))
    return tuple(v >= 1 for v in in_order(used) if v.is_size and m.bounds.decide(v >= 1) is None)


def _simplified(request: Request, bounds: Bounds) -> Request:
    def axes(terms: Triple) -> Triple:
        return bounds.simplify(terms[0]), bounds.simplify(terms[1]), bounds.simplify(terms[2])

    arguments = [
        Int(bounds.simplify(value.term), value.marks) if isinstance(value, Int) else value
        for value in request.arguments
    ]
    return request._replace(
        grid=axes(request.grid),
        block=axes(request.block),
        shared=bounds.simplify(request.shared),
        arguments=arguments,
    )


def _shape(request: Request) -> tuple[object, ...]:
    def identity(value: Value) -> object:
        if isinstance(value, Struct):
            return value.contents.fill, tuple(value.contents.cells.items())
        if isinstance(value, Pointer):
            return value.region, value.offset, value.members
        return (value.number, value.ratio, value.span) if isinstance(value, Real) else value[0]

    shape = request.grid, request.block, request.shared, request.accepted, request.total
    return *shape, request.details, tuple(map(identity, request.arguments))


def _premises(
    request: Request, fact: Launch, relied_on: tuple[tuple[Region, Contents], ...]
) -> Guard:
    values = (*request.arguments, *(Struct(contents) for _, contents in relied_on))
    used = variables_of((*fact.running, request.shared)).union(*map(depends_on, values))
    for access in fact.accesses:
        used |= variables_of((access.offset, *access.guard))
    for caveat in fact.caveats:
        used |= variables_of(caveat.guard)
    return tuple(relevant(fact.guard, used))


def _still_holds(m: Machine, run: KernelRun, path: Path) -> bool:
    if not set(path.conditions).issuperset(run.premises):
        return False
    accessed = {access.buffer: access for access in run.launch.accesses}.values()
    return all(
        memory.contents_of(m, region) is contents for region, contents in run.relied_on
    ) and all(
        isinstance(a.buffer, Region)
        and (memory.alive(m, a.buffer), memory.extent_of(m, a.buffer)) == (a.alive, a.extent)
        and memory.registered(m, a.buffer) is a.registered
        for a in accessed
    )


def _with_thread(fact: Launch, earlier: Launch) -> Launch:
    return fact._replace(**{name: getattr(earlier, name) for name in _THREAD_FIELDS})


def _describe(m: Machine, request: Request, path: Path, ordinary: Guard) -> Launch:
    kernel = request.kernel
    parameters = kernel.parameters if kernel is not None else ()
    arguments = []
    for position, (parameter, value) in enumerate(zip(parameters, request.arguments, strict=False)):
        given = (
            request.given[position]
            if position < len(request.given)
            else Argument("", parameter.type)
        )
        options = memory.live_targets(m, value) if isinstance(value, Pointer | Choice) else ()
        for _, pointer in options:
            if pointer.region.elements is not None and pointer.region.element is None:
                pointer.region.element = parameter.type.element
        arguments.append(
            given._replace(
                name=parameter.name,
                type=parameter.type,
                value=number(value) if isinstance(value, Int) else None,
                targets=tuple((pointer.region, pointer.offset) for _, pointer in options),
                cut_from=cut_from(value, parameter.type),
            )
        )
    return Launch(
        serial(advance=True),
        request.api,
        request.site,
        request.span,
        kernel.name if kernel is not None else request.name,
        kernel.display if kernel is not None else request.name,
        request.grid,
        request.block,
        request.shared,
        path.conditions,
        arguments=tuple(arguments),
        wraps=wraps_in(request.marks),
        kernel_span=kernel.span if kernel is not None else None,
        max_threads=kernel.max_threads if kernel is not None else 0,
        required_block=kernel.required_block if kernel is not None else (),
        calls=m.frame.calls,
        looped=m.loops.summarising,
        warp=m.setup.profile.warp,
        ordinary=ordinary,
        kernel_key=kernel.key if kernel is not None else "",
        unit=kernel.unit if kernel is not None else m.unit,
        snapshot=LaunchSnapshot(m.state.fork(), parameters, request.arguments, tuple(arguments)),
    )._replace(**(request.extra or {}))


def _indices(m: Machine, request: Request, bounds: Bounds) -> tuple[Triple, Triple, Guard]:
    """A thread's indices, and the conditions under which it exists."""
    platform = PLATFORMS[request.api]
    limited = platform.profile_applies
    conditions = [request.accepted]
    threads, blocks = [], []
    for axis, (count, size) in enumerate(zip(request.grid, request.block, strict=True)):
        most = min(bounds.range(size)[1], m.setup.profile.block[axis] if limited else 2**31)
        thread = Variable(f"threadIdx.{AXES[axis]}", "thread", 0, most - 1) if most > 1 else ZERO
        # Its range is left wide, so that the kernel's own guards do not fold away.
        block = Variable(f"blockIdx.{AXES[axis]}", "block", 0, platform.most_blocks)
        block.ordinary = count
        conditions += (count >= 1, size >= 1, thread < size, block < count)
        if limited:
            conditions += (size <= m.setup.profile.block[axis], count <= m.setup.profile.grid[axis])
        if request.total is not None:
            conditions.append(block * size + thread < request.total[axis])
        threads.append(thread)
        blocks.append(block)
    if limited:
        conditions.append(
            request.block[0] * request.block[1] * request.block[2] <= m.setup.profile.threads
        )
    running = tuple(dict.fromkeys(part for c in conditions for part in conjuncts(c)))
    return (threads[0], threads[1], threads[2]), (blocks[0], blocks[1], blocks[2]), running


def _run(
    m: Machine, request: Request, fact: Launch, path: Path
) -> tuple[Launch, tuple[tuple[Region, Contents], ...]]:
    threads, blocks, running = _indices(m, request, path.bounds)
    fact = fact._replace(running=running, block_index=blocks, thread_index=threads)
    start = Path(path, running)
    start.marks = NO_MARKS
    if start.bounds.contradictory:
        return fact._replace(analysed=True), ()
    host, relied_on = m.state, {}
    seen, current = host.fork(), m.caches.of(shared.Current)
    current.handovers = shared.Handovers()
    for _ in range(MAX_RERUNS):
        thread = Thread(start, (threads, blocks, request.block, request.grid), request.details)
        thread.api = request.api
        thread.dynamic = Region("", "shared", "dynamic", request.span, request.shared)
        reads = len(m.recorder.reads)
        distrusted = current.handovers.distrusted
        with m.detour(seen.fork(start), thread):
            fact, broken = _execute(m, request, thread, fact)
        current.handovers = shared.Handovers(distrusted | broken)
        known = {region for region, since in m.recorder.reads[reads:] if since <= thread.born}
        relied_on.update({region: host.store.get(region, region.initial) for region in known})
        # Another thread may have stored what this one took as known.
        racing = [
            a
            for a in fact.accesses
            if a.write and a.buffer in known and a.buffer.space != "private"
        ]
        with m.detour(seen):
            if not _blur(m, racing, start.bounds) and not broken:
                break
    else:
        why = Reason("data-dependent", "its threads change values that decide what others do")
        fact = fact._replace(doubts=(*fact.doubts, why))
    for region in Results(m, fact, path).bound_tickets() if not fact.doubts else ():
        relied_on[region] = host.store.get(region, region.initial)
    kept = [(r, c) for r, c in relied_on.items() if c is not None and r.space != "private"]
    return fact, tuple(sorted(kept, key=lambda item: item[0].id))


def _execute(
    m: Machine, request: Request, thread: Thread, fact: Launch
) -> tuple[Launch, frozenset[object]]:
    """Also gives the shared arrays whose values it was wrong to trust."""
    assert request.kernel is not None
    launcher = Frame(m.setup.entry._replace(key=""), request.span, None)
    with (
        m.inside(launcher),
        m.within(m.loops._replace(unrolled=1, outermost=0)),
        m.recorder.apart() as found,
    ):
        try:
            with (
                m.budget.at_most(STEPS_PER_KERNEL + straight_steps(request.kernel)),
                suppress(PathEnded),
            ):
                arguments = interior.as_slices(m, request.kernel, request.arguments)
                invoke(m, request.kernel, arguments, None, last=True)
        except OverBudget:
            if m.budget.left < 0:
                raise  # it is the caller's budget that ran out
            found.append(_TOO_LONG)
            m.budget.heavy.add(request.kernel.name)
    m.recorder.facts += [item for item in found if isinstance(item, Miss | Assumption)]
    fact = fact._replace(
        accesses=_distinct(item for item in found if isinstance(item, Access)),
        limits=tuple(dict.fromkeys(item for item in found if isinstance(item, Limit))),
        doubts=tuple(dict.fromkeys(item for item in found if isinstance(item, Reason))),
        collectives=tuple(dict.fromkeys(item for item in found if isinstance(item, Collective))),
        caveats=tuple(dict.fromkeys(item for item in found if isinstance(item, Caveat))),
        barriers=tuple(item for item in found if isinstance(item, Barrier)),
        rounds=tuple(item for item in found if isinstance(item, Round)),
        analysed=True,
        static_shared=sum(r.extent.low for r in thread.shared.values() if r.extent is not None),
        files=tuple(thread.files),
    )
    return fact, shared.broken(m.caches.of(shared.Current).handovers, found)


def _distinct(accesses: Iterable[Access]) -> tuple[Access, ...]:
    """An index that has wrapped may equal an earlier one, so the wraps of all are kept."""
    first: dict[Access, Access] = {}
    for access in accesses:
        key = access._replace(order=0, wraps=())
        kept = first.setdefault(key, access)
        known = {wrap.value for wrap in kept.wraps}
        if new := tuple(wrap for wrap in access.wraps if wrap.value not in known):
            first[key] = kept._replace(wraps=kept.wraps + new)
    return tuple(first.values())


def _blur(m: Machine, writes: list[Access], bounds: Bounds) -> bool:
    """Forgets the bytes that the writes may reach. True if a known value was among them."""
    lost = False
    for access in {(a.buffer, a.offset, a.size): a for a in writes}.values():
        region = access.buffer
        assert isinstance(region, Region)
        if region.origin in memory.NO_MEMORY:
            continue
        old = memory.contents_of(m, region)
        if next(old.scalars(), None) is None and not (old.patterns or old.formulas):
            new = Contents(filler("data"))
            lost |= memory.informative(old)
        else:
            new = indexing.blurred(old, access.offset, access.size, bounds)
            lost |= len(list(new.scalars())) < len(list(old.scalars()))
            lost |= new.zero_bytes() < old.zero_bytes() or len(new.formulas) < len(old.formulas)
            lost |= memory.has_table(old)
        m.state.store[region] = new
    return lost


def _sketch_writes(m: Machine, request: Request) -> None:
    """A guess, which spares a pass: the kernel changes the floats that it may change."""
    parameters = request.kernel.parameters if request.kernel is not None else ()
    for parameter, value in zip(parameters, request.arguments, strict=False):
        type = parameter.type
        if (
            type.kind == "pointer"
            and not type.const
            and type.element
            and type.element.kind == "float"
        ):
            for _, pointer in memory.live_targets(m, value):
                if pointer.region.origin == "heap" and pointer.region in m.state.store:
                    m.state.store[pointer.region] = Contents(filler("data"))


def _apply_writes(m: Machine, request: Request, fact: Launch, path: Path) -> None:
    writes = [a for a in fact.accesses if a.write and a.buffer.space not in ("private", "shared")]
    unseen = fact.doubts or not fact.analysed or any(a.buffer.origin == "opaque" for a in writes)
    left = list(Results(m, fact, path).formulas()) if writes and not unseen else []
    _blur(m, writes, Path(path, fact.running).bounds)
    for region, formulas in left:
        elements.describe(m, region, formulas)
    if unseen:
        symbols = [
            Pointer(r) for r in m.globals.variables.values() if r.space in ("device", "managed")
        ]
        m.globals.symbols_unknown = True
        for region in memory.reachable(m, [*request.arguments, *symbols]):
            if region.space != "host":
                memory.forget(m, region)
