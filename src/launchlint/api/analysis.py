"""The object that a rule is given: the facts of one entry point, and the questions it may ask."""

from __future__ import annotations

from collections.abc import Sequence

from launchlint.facts.findings import Finding, Reason, Related, Witness
from launchlint.facts.scenario import Fault, Scenario
from launchlint.facts.trace import Access, Allocation, Guard, Launch, Trace, Transfer, Wrap
from launchlint.ir.source import Span
from launchlint.queries import contracts, scenarios, shapes
from launchlint.queries.answers import Answers
from launchlint.queries.bounds import thread_order, thread_question, weigh_callers
from launchlint.queries.examples import Example, Outcome, Question, selectors
from launchlint.queries.gaps import Gap, Unreached
from launchlint.queries.preconditions import TINY, settled
from launchlint.queries.races.answers import RaceAnswers
from launchlint.queries.races.hazards import Hazards
from launchlint.queries.severity import NO_CAP, Evidence, severity_of
from launchlint.queries.spills import Spill
from launchlint.queries.wraps import Overflow
from launchlint.solver.solving import Solver
from launchlint.solver.terms import TRUE, Term


class Analysis:
    """Each answer is the caller's own: changing it changes no other."""

    def __init__(
        self,
        trace: Trace,
        solver: Solver,
        wants_scenarios: bool = False,
        extreme: Solver | None = None,
        earlier: Analysis | None = None,
    ):
        """`earlier` is an analysis of the same trace, whose answers need not be found again."""
        known = None if earlier is None else earlier._answers
        self._answers: Answers = Answers(trace, solver, extreme, known)
        self.finder = self._answers.finder
        self.profile = trace.profile
        self.launches = self._answers.trace.launches
        self.transfers = trace.transfers
        self.reservations = trace.reservations
        self.host_accesses = trace.host_accesses
        self._wants_scenarios = wants_scenarios
        self._races = RaceAnswers(trace, solver)

    def example(
        self,
        guard: Guard,
        fault: Term = TRUE,
        *,
        wraps: Sequence[Wrap] = (),
        least: Sequence[Term] = (),
        reachable: bool = False,
        before: int = 0,
    ) -> Example | None:
        """Values under which the host gets to `guard` and `fault` holds, if that is certain.

        The terms in `least` are made as small as they can be. With `reachable`, tests of opaque
        values on the way need only be passable. Given the fault's `order` as `before`, the values
        also get past the copies that the program checks on its way there.
        """
        question = Question(fault, guard, (), tuple(wraps), tuple(least), reachable=reachable)
        outcome = self.finder.examine(question)
        if isinstance(outcome, Example):
            outcome = self._answers.run.reached(outcome, before)
        return outcome if isinstance(outcome, Example) else None

    def thread_example(
        self, launch: Launch, access: Access, fault: Term = TRUE, *, reachable: bool = False
    ) -> Example | None:
        """As `example`, with a thread of the launch that makes the access."""
        question = thread_question(launch, access, fault & access.when)
        outcome = self.finder.examine(
            question._replace(reachable=reachable, least=thread_order(launch))
        )
        return outcome if isinstance(outcome, Example) else None

    def thread_reaching(self, launch: Launch, guard: Guard) -> Example | None:
        """As `example`, with a thread of the launch that meets all of the kernel's conditions."""
        kernel, first = (*launch.running, *guard[:-1]), thread_order(launch)
        fault = guard[-1] if guard else TRUE
        outcome = self.finder.examine(Question(fault, launch.guard, kernel, launch.wraps, first))
        return outcome if isinstance(outcome, Example) else None

    def impossible(self, guard: Guard, fault: Term) -> bool:
        """Whether `fault` is proved never to hold, for ordinary inputs."""
        return self.finder.impossible(guard, fault)

    def bounds(self, launch: Launch, access: Access) -> Outcome:
        """None if the access stays in its buffer, an Example if it leaves, or a Reason."""
        return self._answers.bounds(launch, access)

    def spill(self, launch: Launch, access: Access) -> Spill | Reason | None:
        """As `bounds`, for the member array or the slice that the access is meant for."""
        return self._answers.spill(launch, access)

    def alignment(self, launch: Launch, access: Access) -> Outcome:
        """None if the address is aligned as its type needs, an Example if not, or a Reason."""
        return self._answers.alignment(launch, access)

    def breach(self, launch: Launch, access: Access) -> contracts.Breach | None:
        """A thread that makes the access for a work item beyond what the launcher was given."""
        return self._answers.breach(launch, access)

    def weighed(self, example: Example, extent: Term) -> Example:
        """The example as a note if it only breaks a precondition, and else at usual sizes."""
        example = weigh_callers(self.finder, example, extent, None)
        return settled(self.finder, self._answers.run, example, extent)

    def refused(self, example: Example, size: Term, launch: Launch | None = None) -> Example:
        """The example of a `size` that the API refuses, as a note if the code is not to blame."""
        return shapes.weigh_shape(self.finder, self._answers.run, example, size, launch)

    def overlooked(self, launch: Launch, size: Term, most: int) -> Example | None:
        """Values that take an axis of the grid over `most`, to which the host keeps another."""
        return shapes.overlooked_axis(self.finder, launch, size, most)

    def tuned(self, example: Example, size: Term) -> Example:
        """The example, as a note if its user chose `size` and that sets only a launch's shape."""
        return shapes.weigh_choice(self.finder, self._answers.run, example, size)

    def at_usual_sizes(self, example: Example, tiny: int = TINY) -> Example:
        """The same fault at a size such as 1000. If only sizes up to `tiny` fail, it is a note."""
        return settled(self.finder, self._answers.run, example, None, tiny=tiny)

    def chosen_by_caller(self, guard: Guard) -> bool:
        """Whether a flag or a mode from an unseen caller decides that execution gets there."""
        return any(variable.kind == "caller" and variable.name for variable in selectors(guard))

    def admitted(self, example: Example) -> bool:
        """Whether the program's own checks bound the example's inputs from above."""
        return self.finder.admitted(example)

    def furthest(self, launch: Launch, access: Access, example: Example, term: Term) -> int | None:
        """The greatest value of `term` over the threads that make the access, for these inputs."""
        conditions = [*launch.guard, *launch.running, *access.guard, *example.fixed()]
        return contracts.furthest(self.finder, conditions, term)

    @property
    def overflows(self) -> list[Overflow]:
        """Index and size arithmetic that wraps, or that could not be shown not to."""
        return self._answers.overflows()

    @property
    def gaps(self) -> list[Gap]:
        """Parts of buffers that are read although nothing wrote them."""
        return self._answers.gaps()

    def unreached(self, launch: Launch) -> Unreached | None:
        """Work within the kernel's own guard that no launched thread does."""
        return self._answers.coverage.unreached(launch)

    def hazards(self, launch: Launch) -> Hazards:
        """The launch's data races and divergent barriers, and why there may be others."""
        return self._races.hazards(launch)

    def scenario(
        self,
        subject: Launch | Transfer,
        example: Example,
        fault: Fault,
        buffer: Allocation | None = None,
        extent: int | None = None,
    ) -> Scenario | None:
        """What `--verify` needs to repeat a fault on a device; None unless that was asked for."""
        if not self._wants_scenarios:
            return None
        if isinstance(subject, Transfer):
            return scenarios.of_transfer(subject, fault, buffer, extent)
        return scenarios.of_launch(self.finder, subject, example, fault, buffer, extent)


def _holds(outer: Span, inner: Span) -> bool:
    return outer.path == inner.path and outer.line <= inner.line <= max(outer.end_line, outer.line)


def _scope(span: Span, launch: Launch | None, requires: str) -> str:
    """Notes are shown as one if one check settles them, or if they are in one kernel."""
    if requires:
        return f"{span.path}: {requires}"
    return f"{span.path}: {launch.kernel}" if launch is not None and span != launch.span else ""


def finding(
    example: Example | None,
    message: str,
    span: Span,
    *,
    launch: Launch | None = None,
    buffer: Allocation | None = None,
    related: Sequence[Related | None] = (),
    help: str = "",
    label: str = "",
) -> Finding:
    """A finding with its example's severity and inputs. It makes `launch` faulty."""
    places = [place for place in related if place is not None]
    evidence = []
    if launch is not None:
        if launch.span != span and not any(place.role == "launch" for place in places):
            places.append(Related(launch.span, "launched here", "launch"))
        callers = [call for call in launch.calls if not _holds(call, launch.span)]
        places += [Related(call, "called from here") for call in callers[-1:]]
        if launch.imagined and example is not None and example.severity == "warning":
            own = example.evidence & {Evidence.OWN_BOUNDS, Evidence.ANY_SHAPE}
            evidence = [] if own else [Evidence.UNSEEN_LAUNCH]
        if launch.guessed:
            places.append(Related(launch.kernel_span or launch.span, launch.guessed))
            supplied = example is not None and any(v.kind == "caller" for v in example.inputs)
            # A kernel that breaks its own bound does so whoever launches it.
            supplied &= example is not None and Evidence.OWN_BOUNDS not in example.evidence
            evidence = [Evidence.GUESSED_KERNEL_AND_VALUES if supplied else Evidence.GUESSED_KERNEL]
    inputs = () if example is None else example.named_inputs
    requires = "" if example is None else example.requires
    if requires:
        help = f"check that `{requires}` first, or state it with `// launchlint: assume`"
    return Finding(
        "",
        severity_of(evidence, NO_CAP if example is None else example.severity),
        message,
        span,
        label,
        tuple(places),
        Witness(inputs),
        help,
        kernel=launch.kernel if launch is not None else "",
        buffer=buffer.name if buffer is not None else "",
        sites=(launch.site,) if launch is not None else (),
        requires=requires,
        scope=_scope(span, launch, requires),
        expected=example is not None and Evidence.OVERLOOKED_AXIS in example.evidence,
    )
