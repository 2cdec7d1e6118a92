"""What a check reports. All of it is plain data that can cross a process boundary."""

from typing import Literal, NamedTuple

from launchlint.facts.scenario import Scenario
from launchlint.ir.source import Span

Severity = Literal["error", "warning", "note"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")
Verdict = Literal["safe", "faulty", "unknown"]
Status = Literal["confirmed", "not-reproduced", "inconclusive", "skipped"]
RaceVerdict = Literal["race-free", "racy", "unknown"]
Reach = Literal["", "beyond", "short"]  # threads leave their buffer, or leave a part of it out
RACE_RULES = (
    "data-race",
    "divergent-barrier",
)  # they decide that verdict, and leave the other alone


class Related(NamedTuple):
    span: Span
    message: str
    role: Literal["allocation", "launch", "access", "other", "cause"] = "other"


class Witness(NamedTuple):
    """Concrete values for which the fault happens."""

    inputs: tuple[tuple[str, int], ...] = ()
    block: tuple[int, ...] | None = None
    thread: tuple[int, ...] | None = None
    element: int | None = None  # "index" in JSON
    extent: int | None = None  # in the same unit as `element`


class Bar(NamedTuple):
    """A buffer, `[0, extent)`, against the inclusive range that something covers of it."""

    extent: int
    first: int
    last: int
    label: str = "threads"


class Verification(NamedTuple):
    status: Status
    detail: str


class Edit(NamedTuple):
    span: Span  # what is replaced; empty for an insertion
    text: str


class Repair(NamedTuple):
    """Edits with which the finding goes, no other appears and no work is lost."""

    message: str  # "replace `i <= n` with `i < n`"
    cause: Span
    edits: tuple[Edit, ...]
    clear: bool = False  # it is the one choice, so it may be applied unasked
    mistake: str = ""  # what is wrong at the cause


class EntryPoint(NamedTuple):
    """The analysis that made a finding, so that it can be run again."""

    unit: str
    key: str
    fallback: bool
    work: int  # what it cost, in the solver's units


class Finding(NamedTuple):
    rule: str
    severity: Severity
    message: str  # one line; names are in backticks
    span: Span
    label: str = ""  # stands under the marked source
    related: tuple[Related, ...] = ()
    witness: Witness | None = None
    help: str = ""
    bar: Bar | None = None
    kernel: str = ""  # without template arguments
    buffer: str = ""
    sites: tuple[Span, ...] = ()  # the launches that it makes faulty
    scenario: Scenario | None = None  # only when verification or reproducers were asked for
    verification: Verification | None = None
    route: tuple[Span, ...] = ()  # the calls that lead to it, outermost first
    repeats: Span | None = None  # the place of the finding whose root cause it shares
    occurrences: tuple["Finding", ...] = ()  # all that it stands for, if there are several
    requires: str = ""  # of a note: the precondition that the program does not check
    scope: str = ""  # notes of one rule that share it are shown as one
    cause: Span | None = None  # a line, such as a guard, that all findings which name it come from
    entry: EntryPoint | None = None
    repairs: tuple[Repair, ...] = ()
    written: tuple[Span, ...] = ()  # `sites`, with the launch in a wrapper for each call of one
    reach: Reach = ""
    expected: bool = False  # the function itself reckons with the witness's values

    @property
    def accesses(self) -> tuple[Span, ...]:
        return tuple(place.span for place in self.related if place.role == "access")

    @property
    def files(self) -> set[str]:
        """Those that any of its occurrences names."""
        places = (self.span, *self.route, *(place.span for place in self.related))
        return {span.path for span in places}.union(*(each.files for each in self.occurrences))


class Reason(NamedTuple):
    """Why a launch is unknown, or which rule made it faulty."""

    kind: str  # a short stable slug, for counting
    message: str
    remedy: str = ""  # what would settle it
    span: Span | None = None


class Races(NamedTuple):
    verdict: RaceVerdict = "unknown"
    reasons: tuple[Reason, ...] = ()


class LaunchReport(NamedTuple):
    span: Span
    kernel: str
    verdict: Verdict
    reasons: tuple[Reason, ...] = ()
    shape: str = ""  # "(n + 255) / 256 blocks x 256 threads"
    requirements: tuple[str, ...] = ()  # "`out` needs at least rows*cols floats"
    analysed: bool = False  # its kernel's body was executed
    files: tuple[str, ...] = ()  # that hold its kernels, the code they call, and its buffers
    given: tuple[str, ...] = ()  # what its source does not say: "COUNT is 1000 (Makefile:1)"
    races: Races = Races()
    settled: bool = False  # it is unknown, but safe if its caller meets the requirements
    checks: tuple[str, ...] = ()  # the requirements as code, to stand in front of it
    wrapper: Span | None = None  # if it is a wrapper's call: the launch in the wrapper


class Problem(NamedTuple):
    path: str
    message: str
    line: int = 0
    fatal: bool = False  # the user's own instructions are wrong, so the run exits with 2
    limit: bool = False  # the analysis was cut short, by a budget or by the end of its worker


class Report(NamedTuple):
    findings: tuple[Finding, ...] = ()
    launches: tuple[LaunchReport, ...] = ()
    problems: tuple[Problem, ...] = ()
    files_given: int = 0  # source files that the paths selected
    files_analysed: int = 0  # of those, how many were read and, if they had to be, parsed
    remarks: tuple[str, ...] = ()  # "kernel.cl: no launch of its kernels was found"
    skipped: tuple[str, ...] = ()  # GPU files in a form that is not read, such as Metal
