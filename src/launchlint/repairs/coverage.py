"""Whether an edited program still does the work of the original.

Both are looked at for a few inputs. Each launch and each copy has to touch, of each buffer, the
probed bytes that it touched before.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import closing
from functools import cache, cached_property
from typing import NamedTuple

from launchlint.facts.findings import Finding
from launchlint.facts.trace import Allocation, Trace
from launchlint.ir.source import Span
from launchlint.queries.examples import Finder
from launchlint.queries.samples import Sample, Write, launch_write, samples, transfer_write
from launchlint.repairs.scene import launch_of, transfer_of
from launchlint.solver.rewriting import Evaluation
from launchlint.solver.solving import Solver, flatten, relevant
from launchlint.solver.terms import INPUT_KINDS, Term, Variable, in_order, variables_of

PROBES = (0.0, 1.0, 0.618, 0.382, 0.854, 0.236, 0.943, 0.09)  # places in a buffer
_NEAR_THE_END = (1.0, 0.943, 0.854)
_MOST_USES = 24  # of one buffer by one launch or copy
_MOST_SAMPLES = 3

Place = tuple[str, int]
Locate = Callable[[Span], Place]  # where a place of a trace is in the edited program
Inputs = dict[Hashable, int]


class Visit(NamedTuple):
    """Names what one launch or copy does to one buffer, in the same way in both programs."""

    actor: Place
    buffer: Hashable
    writes: bool


class Use(NamedTuple):
    touch: Write
    extent: Term | None
    step: int
    span: Span
    buffer: Allocation


class Coverage(NamedTuple):
    gaps: int  # probes of the buffers at fault that nothing touches
    gaps_before: int
    behaviour: Hashable  # equal for edits that do the same
    is_same_work: bool  # only the order of things has changed


class Work:
    """The uses of buffers in a trace."""

    def __init__(self, trace: Trace, locate: Locate) -> None:
        self.trace, self.locate = trace, locate
        self._shape = cache(self._shape_of)
        self._numbers: dict[Allocation, int] = {}  # among those that one line allocates
        made: Counter[Span] = Counter()
        for reservation in trace.reservations:
            if reservation.buffer.origin == "heap":
                self._numbers[reservation.buffer] = made[reservation.span]
                made[reservation.span] += 1
        self.visits: dict[Visit, list[Use]] = {}
        for launch in trace.launches:
            for access in launch.accesses:
                if access.buffer.space != "host" and access.buffer.origin not in ("null", "unset"):
                    step = access.type.size or 1
                    use = Use(
                        launch_write(launch, access),
                        access.extent,
                        step,
                        access.span,
                        access.buffer,
                    )
                    self._add(launch.span, access.write, use)
        for copy in trace.transfers:
            for side in filter(None, (copy.target, copy.source)):
                if side.buffer.origin not in ("null", "unset"):
                    use = Use(transfer_write(copy, side), side.extent, 1, copy.span, side.buffer)
                    self._add(copy.span, False, use)

    def _add(self, actor: Span, writes: bool, use: Use) -> None:
        buffer = use.buffer
        name = self._numbers.get(buffer, buffer.name), buffer.span and self.locate(buffer.span)
        self.visits.setdefault(Visit(self.locate(actor), name, writes), []).append(use)

    @cached_property
    def inputs(self) -> dict[Hashable, Variable]:
        """Each under a name that it has in the other program too."""
        uses = (use for uses in self.visits.values() for use in uses)
        terms = [term for use in uses for term in _terms(use)]
        seen: Counter[str] = Counter()
        named: dict[Hashable, Variable] = {}
        for variable in in_order(variables_of(flatten(terms)) | variables_of(terms)):
            if variable.kind in INPUT_KINDS:
                named[variable.name, seen[variable.name]] = variable
                seen[variable.name] += 1
        return named

    def shape(self, visit: Visit) -> Hashable:
        uses = self.visits.get(visit, ())
        return frozenset(
            (*map(self._shape, _terms(use)[:3]), frozenset(map(self._shape, use.touch.guard)))
            for use in uses
        )

    def _shape_of(self, term: Term) -> int:
        """Equal for terms of two traces that are written alike."""
        if isinstance(term, Variable):
            return hash((term.name, term.kind, term.low, term.high))
        if term.op == "sum":
            return hash((term.value, frozenset((self._shape(m), c) for m, c in term.parts.items())))
        parts = [self._shape(part) for part in term.args]
        return hash(
            (
                term.op,
                term.value,
                *(sorted(parts) if term.op in ("product", "and", "or") else parts),
            )
        )


def _terms(use: Use) -> tuple[Term, ...]:
    touch = use.touch
    return (
        touch.offset,
        touch.size,
        touch.size if use.extent is None else use.extent,
        *touch.guard,
    )


class _Run:
    """A program with its inputs chosen."""

    def __init__(self, work: Work, finder: Finder, inputs: Inputs, implied: dict[Hashable, int]):
        self._work, self._solver, self._implied = work, finder.solver, implied
        values = {
            variable: inputs[name] for name, variable in work.inputs.items() if name in inputs
        }
        self._sample = Sample(finder, values)

    def uses(self, visit: Visit) -> list[Use]:
        return self._work.visits.get(visit, [])[:_MOST_USES]

    def constant(self, term: Term) -> int | None:
        return self._sample.fix(term).constant

    def extent(self, visit: Visit) -> int | None:
        sizes = [use.extent for use in self.uses(visit) if use.extent is not None]
        fixed = [self._sample.fix(size).constant for size in sizes]
        return min(filter(None, fixed), default=self._implied.get(visit.buffer))

    def probes(self, visit: Visit, places: Iterable[float] = PROBES, room: int = 0) -> list[int]:
        extent, uses = room or self.extent(visit), self.uses(visit)
        if not extent or not uses:
            return [0]
        step = max(use.buffer.element.size if use.buffer.element else 1 for use in uses)
        step = min(step, *(use.step for use in uses)) or 1
        return [round((extent // step - 1) * place) * step for place in places]

    def touches(self, visit: Visit, byte: int) -> bool:
        return any(self._sample.hits(use.touch, byte) for use in self.uses(visit))

    def gaps(self, visits: list[Visit], shared: bool) -> int:
        """Reads and writes count together. With `shared`, only bytes that all buffers have do."""
        room = min(filter(None, map(self.extent, visits)), default=0) if shared else 0
        by_buffer: dict[Hashable, list[Visit]] = {}
        for visit in visits:
            by_buffer.setdefault(visit.buffer, []).append(visit)
        return sum(
            not any(self.touches(visit, byte) for visit in own)
            for own in by_buffer.values()
            for byte in self.probes(next(filter(self.uses, own), own[0]), room=room)
        )

    def _conditions(self, use: Use, claim: Term) -> list[Term]:
        fix = self._sample.fix
        claim = fix(claim)
        return [*relevant([fix(c) for c in flatten(use.touch.guard)], claim.variables), claim]

    def last_byte(self, visit: Visit) -> list[int]:
        """The start of the last element in the buffer that the visit touches."""
        extent, found = self.extent(visit), []
        if not extent:
            return []
        for use in self.uses(visit)[:3]:
            offset = self._sample.fix(use.touch.offset)
            conditions = self._conditions(use, offset + use.touch.size <= extent)
            if isinstance(start := self._solver.solve(conditions), dict):
                found.append(Evaluation(self._solver.minimise(conditions, -offset, start))(offset))
        return [max(found)] if found and max(found) >= 0 else []

    def may_leave(self, visit: Visit, line: Place) -> bool:
        extent = self.extent(visit)
        for use in self.uses(visit):
            room = use.extent if use.extent is not None else extent
            if self._work.locate(use.span) == line and room is not None:
                outside = (use.touch.offset < 0) | (use.touch.offset + use.touch.size > room)
                if self._solver.solve(self._conditions(use, outside)) != "unsat":
                    return True
        return False


def _only_pads(before: _Run, after: _Run, visits: list[Visit]) -> bool:
    """Room that is added and not used hides an overrun."""
    grown = [v for v in visits if (after.extent(v) or 0) > (before.extent(v) or 2**64)]
    ends = ((visit, byte) for visit in grown for byte in after.probes(visit, _NEAR_THE_END))
    return bool(grown) and not any(after.touches(visit, byte) for visit, byte in ends)


class Comparison:
    """Compares edited programs with the one in which a finding was made."""

    def __init__(self, finding: Finding, trace: Trace) -> None:
        self._finding, self._trace = finding, trace
        self._launch, self._copy = launch_of(finding, trace), transfer_of(finding, trace)
        self._actor = self._copy or self._launch

    def coverage(self, trace: Trace, locate: Locate, may_be_roomy: bool) -> Coverage | None:
        """None if work is lost, or if the access is not shown to stay in its buffer.

        Unless it `may_be_roomy`, a buffer that has grown has to be used nearly to its end.
        """
        old, new = Work(self._trace, locate), Work(trace, lambda span: span[:2])
        changed = [visit for visit in old.visits if old.shape(visit) != new.shape(visit)]
        at_fault = self._at_fault(old) or self._at_fault(new, locate)
        gaps = gaps_before = 0
        with closing(Solver()) as solver:
            finder = Finder(solver, self._trace.defaults)
            for inputs, implied in self._inputs(old, finder, at_fault):
                before, after = (_Run(work, finder, inputs, implied) for work in (old, new))
                if any(self._loses(before, after, visit) for visit in changed):
                    return None
                if not may_be_roomy and _only_pads(before, after, at_fault):
                    return None
                line = locate(self._finding.span)
                if self._is_about_bounds and any(after.may_leave(v, line) for v in at_fault):
                    return None
                if not self._is_interior:
                    gaps += after.gaps(at_fault, shared=self._copy is not None)
                    gaps_before += before.gaps(at_fault, shared=self._copy is not None)
        return Coverage(gaps, gaps_before, frozenset(map(new.shape, new.visits)), not changed)

    @property
    def _is_interior(self) -> bool:
        """Whether it is about a member or a slice, which nothing is meant to cover the whole of."""
        homes = (each for each in self._finding.related if each.role == "allocation")
        return any(each.message.endswith(" of this") for each in homes)

    @property
    def _is_about_bounds(self) -> bool:
        return self._finding.rule.endswith(("-overrun", "size-mismatch"))

    def _at_fault(self, work: Work, locate: Locate | None = None) -> list[Visit]:
        """The visits of the finding's buffer, or else the writes of its launch."""
        if self._actor is None:
            return []
        actor = (locate or work.locate)(self._actor.span)
        own = [visit for visit in work.visits if visit.actor == actor]
        if self._copy:
            return own
        line = self._finding.span
        named = {
            visit.buffer
            for visit in own
            for use in work.visits[visit]
            if use.buffer.name == self._finding.buffer or (use.span == line and not use.buffer.name)
        }
        if named:
            return [visit for visit in own if visit.buffer in named]
        outputs = (visit for visit in own if visit.writes)
        return [v for v in outputs if work.visits[v][0].buffer.space not in ("shared", "private")]

    def _inputs(
        self, old: Work, finder: Finder, at_fault: list[Visit]
    ) -> Iterator[tuple[Inputs, dict[Hashable, int]]]:
        """The witness, with the extent that it implies for a caller's buffer, and some others."""
        witness = self._finding.witness
        given = dict(witness.inputs if witness else ())
        uses = [use for visit in at_fault for use in old.visits.get(visit, ())][:_MOST_USES]
        terms = [term for use in uses for term in _terms(use)[:3]]
        if self._launch:
            terms += (*self._launch.grid, *(limit.limit for limit in self._launch.limits))
        names = {variable: name for name, variable in old.inputs.items()}
        chosen = [
            {names[v]: value for v, value in sample.values.items() if v in names}
            for sample in samples(finder, self._actor.guard if self._actor else (), terms)
        ]
        implied: dict[Hashable, int] = {}
        if witness and witness.extent and uses and uses[0].extent is None:
            implied = {visit.buffer: witness.extent * uses[0].step for visit in at_fault}
        if given or implied:
            own = {name: given[v.name] for name, v in old.inputs.items() if v.name in given}
            yield own, implied
        yield from ((inputs, {}) for inputs in chosen[:_MOST_SAMPLES])

    def _loses(self, before: _Run, after: _Run, visit: Visit) -> bool:
        old, new = before.extent(visit), after.extent(visit)
        use = before.uses(visit)[0]
        if use.buffer.space == "private" and use.buffer.name != self._finding.buffer:
            return False
        if old and (not new or new < old) and after.uses(visit) and use.buffer.space != "shared":
            return True
        probes = before.probes(visit) + (before.last_byte(visit) if visit.writes else [])
        room = self._room(before, use)
        return any(
            before.touches(visit, byte) and not after.touches(visit, byte)
            for byte in dict.fromkeys(probes)
            if room is None or byte < room
        )

    def _is_own(self, use: Use) -> bool:
        return self._actor is not None and use.touch.author.span == self._actor.span

    def _room(self, before: _Run, use: Use) -> int | None:
        """A copy that overruns one side did no work with the rest of the other."""
        copy = self._copy
        if copy is None or not self._is_own(use):
            return None
        sides = [side for side in (copy.target, copy.source) if side and side.extent is not None]
        rooms = [
            before.constant(side.extent - side.offset) for side in sides if side.extent is not None
        ]
        return min(filter(None, rooms), default=None)
