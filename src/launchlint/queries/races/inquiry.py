"""What the questions about one launch share: its threads, its host's facts, and a budget."""

from __future__ import annotations

from functools import cached_property

from launchlint.facts.findings import Reason
from launchlint.facts.profile import Profile
from launchlint.facts.trace import Access, Guard, Launch
from launchlint.queries.examples import Finder
from launchlint.queries.races.meetings import Meeting, Near
from launchlint.queries.races.threads import Threads, Variables
from launchlint.queries.races.witnesses import Pair, Scene, Witnesses
from launchlint.solver.solving import UNDECIDED_EFFORT, flatten, relevant
from launchlint.solver.terms import FALSE, Term, variables_of, work

WORK_PER_LAUNCH = 120_000
EFFORT_PER_LAUNCH = 4 * UNDECIDED_EFFORT
MAX_FRUITLESS_SEARCHES = 6
OVER_BUDGET = Reason("solver", "its pairs of accesses were too many or too hard for the budget")


class Inquiry:
    def __init__(self, finder: Finder, launch: Launch, profile: Profile, proving: bool):
        """Without `proving`, only what may give a finding is asked."""
        self.finder, self.launch, self.profile = finder, launch, profile
        self.threads = Threads(launch)
        self.doubts: list[Reason] = []
        self._proving = proving and not launch.imagined
        self._limits = work() + WORK_PER_LAUNCH, finder.solver.effort + EFFORT_PER_LAUNCH
        self._fruitless = 0

    @property
    def proving(self) -> bool:
        return self._proving and not self.doubts

    @property
    def exhausted(self) -> bool:
        solver = self.finder.solver
        spent = work() > self._limits[0] or solver.effort > self._limits[1] or solver.exhausted
        if spent and not self.doubts:
            self.doubts.append(OVER_BUDGET)
        return spent or (not self.proving and self._fruitless >= MAX_FRUITLESS_SEARCHES)

    def start_afresh(self) -> None:
        """Searches of one kind that found nothing do not count against the next kind."""
        self._fruitless = 0

    def doubt(self, reason: Reason) -> None:
        if reason not in self.doubts:
            self.doubts.append(reason)

    @cached_property
    def host(self) -> Guard:
        launch = self.launch
        terms = [t for a in self.threads.accesses for t in (a.offset, *a.guard)]
        terms += [condition for barrier in launch.barriers for condition in barrier.guard]
        used = variables_of((*launch.running, *terms))
        given = relevant(flatten(launch.guard), used)
        sizes = (v for v in sorted(used, key=lambda v: v.id) if v.is_size)
        bounds = self.finder.solver.bounds(given)
        return (*given, *(v >= 1 for v in sizes if bounds.decide(v >= 1) is None))

    def meeting(
        self, first: Guard, second: Guard, kept: Variables, terms: tuple[Term, ...] = ()
    ) -> Meeting:
        sides = self.threads.facts(first, *terms[:1]), self.threads.facts(second, *terms[1:])
        return Meeting(self.threads, self.finder.solver, self.host, sides, kept)

    def overlap(self, first: Access, second: Access, kept: Variables) -> Near:
        """For sizes that vary it takes the largest."""
        apart = first.offset - self.threads.other(kept)(second.offset)
        return Near(apart, 1 - first.size.high, second.size.high - 1)

    def witness(self, scene: Scene) -> Pair | None:
        if self._fruitless >= MAX_FRUITLESS_SEARCHES or scene.fault is FALSE:
            return None
        pair = Witnesses(self.finder, self.threads).find(scene)
        self._fruitless += pair is None
        return pair
