"""The costly answers about one trace. Each is found once, and only copies of it are handed out."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import TypeVar

from launchlint.facts.findings import Reason
from launchlint.facts.trace import Access, Guard, Launch, Trace
from launchlint.queries.alignment import check_alignment
from launchlint.queries.bounds import check_bounds, check_by_intervals, rests_on_data
from launchlint.queries.contracts import Breach, breach, in_plain_form
from launchlint.queries.examples import Example, Finder, Outcome, own_copy
from launchlint.queries.gaps import Coverage, Gap
from launchlint.queries.own_bounds import tile_claims, weigh_own_array
from launchlint.queries.preconditions import TINY, settled, weigh_vectors
from launchlint.queries.runs import Run
from launchlint.queries.severity import Evidence
from launchlint.queries.shapes import each_choice, weigh_block
from launchlint.queries.slices import Arenas
from launchlint.queries.spills import Spill, member_spill
from launchlint.queries.undecided.patience import Patience
from launchlint.queries.undecided.probes import Probes
from launchlint.queries.unfollowed import late_tests, sizes
from launchlint.queries.wraps import Overflow, overflows
from launchlint.solver.solving import Solver
from launchlint.solver.terms import Term

MOST_ALIKE = 2  # of more values from a caller, some are likely a padding or a part of another
T = TypeVar("T")


class Answers:
    def __init__(
        self, trace: Trace, solver: Solver, extreme: Solver | None, earlier: Answers | None
    ):
        """It starts with what `earlier` knows of the same trace, and adds nothing to that."""
        self.finder = Finder(solver, trace.defaults)
        self.run = Run(self.finder, trace)
        self._extreme = None if extreme is None else Finder(extreme, trace.defaults)
        live = (launch for launch in trace.launches if solver.satisfiable(launch.guard))
        self.trace: Trace = earlier.trace if earlier else trace._replace(launches=tuple(live))
        self._patience = Patience()
        self._proved: dict[int, Guard] = dict(earlier._proved) if earlier else {}
        self._bounds: dict[tuple[int, int], Outcome] = dict(earlier._bounds) if earlier else {}
        self._alignments: dict[tuple[int, int], Outcome] = {}
        self._spills: dict[tuple[int, int], Spill | Reason | None] = {}
        self._overflows: list[Overflow] | None = earlier._overflows if earlier else None
        self._gaps: list[Gap] | None = earlier._gaps if earlier else None

    def bounds(self, launch: Launch, access: Access) -> Outcome:
        key = (launch.order, access.order)
        if key not in self._bounds:
            # Launches that repeat an earlier one share its accesses, and so its proofs.
            earlier = self._proved.get(access.order)
            if earlier is not None and launch.guard[: len(earlier)] == earlier:
                return None
            outcome = self._bounds[key] = self._check_bounds(launch, access)
            if outcome is None:
                self._proved[access.order] = launch.guard
        return own_copy(self._bounds[key])

    def _ask(
        self, check: Callable[[Finder, Launch, Access, bool], T], launch: Launch, access: Access
    ) -> T:
        quick = self._patience.is_spent(launch)
        return self._patience.ask(launch, lambda: check(self.finder, launch, access, quick))

    def _check_bounds(self, launch: Launch, access: Access) -> Outcome:
        outcome: Outcome
        if self._patience.is_spent(launch) and access.buffer.origin != "caller":
            outcome = check_by_intervals(self.finder, launch, access)
        else:
            outcome = self._ask(check_bounds, launch, access)
        if isinstance(outcome, Example):
            outcome = weigh_vectors(self.finder, outcome, access)
            outcome = self._weighed(outcome, launch, access.extent)
            if isinstance(outcome, Example) and launch.imagined:
                return weigh_own_array(self.finder, outcome, launch, access)
            return outcome
        if outcome is not None and (own := self._contradiction(launch, access)):
            return own
        if outcome is None or access.extent is None or rests_on_data(access):
            return outcome
        if access.buffer.origin == "caller":
            return outcome  # its size and the other arguments need not be alike
        found = self._probes.fault(launch, access)
        if found is None:
            return outcome
        if not found.inputs:
            return self._weighed(found, launch, access.extent)
        if sum(variable.kind == "caller" for variable in found.inputs) > MOST_ALIKE:
            found.resting_on(Evidence.CALLERS_DISAGREE)
        return self.run.reached(weigh_block(self.finder, self.run, found, launch), launch.order)

    def _contradiction(self, launch: Launch, access: Access) -> Example | None:
        """A fault at values that were not followed, but that the code itself expects."""
        if late := late_tests.admitted_value(launch, access):
            search = late_tests.contradiction
        elif sizes.shared_sizes(launch, access):
            search = sizes.contradiction
        else:
            return None
        found = self._probes.apart(lambda finder: search(finder, launch, access))
        outcome = self._weighed(found, launch, access.extent)
        if not isinstance(outcome, Example) or outcome.severity == "note":
            return None
        outcome.tested_late = bool(late)
        return outcome if late else sizes.with_names(outcome, launch, access)

    def breach(self, launch: Launch, access: Access) -> Breach | None:
        ways = list(each_choice(launch, access)) or [(launch, access)]
        breaches = (breach(self.finder, way, in_plain_form(way, each)) for way, each in ways)
        found = next(filter(None, breaches), None)
        if found is None and any(tile_claims(launch, access)):
            return self._probes.first(launch, lambda finder, sized: breach(finder, sized, access))
        return found

    @cached_property
    def _probes(self) -> Probes:
        return Probes(self.finder)

    def _weighed(self, outcome: Outcome, launch: Launch, extent: Term | None) -> Outcome:
        if isinstance(outcome, Example):
            outcome = weigh_block(self.finder, self.run, outcome, launch)
            outcome = self.run.reached(outcome, launch.order)
        if isinstance(outcome, Example):
            overrun_in = None if extent is None else launch
            outcome = settled(
                self.finder, self.run, outcome, extent, launch.order, TINY, overrun_in
            )
        return outcome

    def alignment(self, launch: Launch, access: Access) -> Outcome:
        key = (launch.order, access.order)
        if key not in self._alignments:
            outcome = self._ask(check_alignment, launch, access)
            self._alignments[key] = self._weighed(outcome, launch, None)
        return own_copy(self._alignments[key])

    def spill(self, launch: Launch, access: Access) -> Spill | Reason | None:
        key = (launch.order, access.order)
        if key not in self._spills:
            found = self._ask(member_spill, launch, access)
            found = found or self._ask(lambda _, *rest: self._arenas.spill(*rest), launch, access)
            if isinstance(found, Spill):
                outcome = self._weighed(found.example, launch, found.access.extent)
                found = found._replace(example=outcome) if isinstance(outcome, Example) else outcome
            self._spills[key] = found
        spill = self._spills[key]
        return (
            spill._replace(example=own_copy(spill.example)) if isinstance(spill, Spill) else spill
        )

    @cached_property
    def _arenas(self) -> Arenas:
        return Arenas(self.finder, self.trace)

    def overflows(self) -> list[Overflow]:
        if self._overflows is None:
            self._overflows = overflows(self.finder, self._extreme, self.trace, self._patience)
        return [Overflow(wrap, use, own_copy(outcome)) for wrap, use, outcome in self._overflows]

    def gaps(self) -> list[Gap]:
        if self._gaps is None:
            self._gaps = list(self.coverage.gaps())
        return [gap._replace(example=own_copy(gap.example)) for gap in self._gaps]

    @cached_property
    def coverage(self) -> Coverage:
        return Coverage(self.finder, self.trace)
