"""Whose fault it is that the API refuses a launch: the code's, its user's or its caller's."""

from __future__ import annotations

from collections.abc import Iterator

from launchlint.facts.trace import Access, Launch
from launchlint.queries.examples import Example, Finder, Question
from launchlint.queries.runs import Run
from launchlint.queries.severity import Evidence
from launchlint.solver.rewriting import Evaluation, Substitution
from launchlint.solver.terms import FALSE, ONE, OPAQUE_KINDS, TRUE, Term, subterms, variables_of

_LONG_AGO = 2**16  # trips
LARGEST_ORDINARY_INPUT = 2**17
LARGEST_CALLERS_SIZE = 4096  # a library's callers may well keep below a limit beyond this


def weigh_shape(
    finder: Finder, run: Run, example: Example, size: Term, launch: Launch | None = None
) -> Example:
    """Records what it takes for `size`, a part of a launch's shape, to be refused."""
    if example(size) == 0 and not run.checks_status and _has_shrunk(example, size):
        example.resting_on(Evidence.IDLE_TRIP)
    if example.severity == "error":
        return example
    if any(variable.kind == "device" for variable in example.inputs):
        example.resting_on(Evidence.UNUSUAL_DEVICE)
    supplied = [variable for variable in example.inputs if variable.kind == "caller"]
    if supplied and example(size) < 1:
        example.resting_on(Evidence.CALLER_SHAPE)
    if launch is not None and _limits_another_axis(launch, size, example(size) - 1):
        example.resting_on(Evidence.OVERLOOKED_AXIS)
    if finder.admitted(example) or (launch is not None and _is_expected(example, size, launch)):
        return example
    if any(example(variable) > LARGEST_ORDINARY_INPUT for variable in example.inputs):
        example.resting_on(Evidence.EXTREME_INPUT)
    if not all(run.allocates_by(v) and example(v) <= LARGEST_CALLERS_SIZE for v in supplied):
        example.resting_on(Evidence.CALLER_SHAPE)
    return weigh_choice(finder, run, example, size)


def _is_expected(example: Example, size: Term, launch: Launch) -> bool:
    """Whether the code itself reckons with so much work, and has missed one place."""
    if size in launch.grid:
        return Evidence.OVERLOOKED_AXIS in example.evidence
    counts = variables_of(limit.limit for limit in launch.limits if limit.holds is not TRUE)
    one_block = all(axis is ONE for axis in launch.grid)  # for a kernel that is written for many
    modest = all(example(variable) <= LARGEST_CALLERS_SIZE for variable in example.inputs)
    return one_block and modest and example(size) > 0 and size.variables <= counts


def _limits_another_axis(launch: Launch, size: Term, most: int) -> bool:
    others = (axis for axis in launch.grid if axis is not size and axis.parts)
    return size in launch.grid and any((axis <= most) in launch.guard for axis in others)


def overlooked_axis(finder: Finder, launch: Launch, size: Term, most: int) -> Example | None:
    """The host keeps one axis of the grid within a limit, and lets this one exceed it."""
    if not _limits_another_axis(launch, size, most):
        return None
    # Tests that were not followed may choose its formula, and any that the code offers will do.
    tests = [t.args[0] for t in subterms([size]) if t.op == "ite"]
    tests = [test for test in tests if test.mentions(*OPAQUE_KINDS)]
    outermost = max(tests, key=lambda test: len(test.variables), default=None)
    for taken in (TRUE,) if outermost is None else (~outermost, outermost):
        choose = Substitution({taken: TRUE, ~taken: FALSE})
        host, chosen = (*map(choose, launch.guard), taken), choose(size)
        question = Question(chosen > most, host, least=(chosen,), reachable=True)
        if isinstance(example := finder.examine(question), Example):
            return example.resting_on(Evidence.OVERLOOKED_AXIS)
    return None


def each_choice(launch: Launch, access: Access) -> Iterator[tuple[Launch, Access]]:
    """The launch for each way that an unknown, such as the device's model, chooses its grid."""
    tests = (term.args[0] for term in subterms(launch.grid) if term.op == "ite")
    test = next((t for t in tests if all(v.kind in ("opaque", "data") for v in t.variables)), None)
    for taken in (test, ~test) if test is not None else ():
        choose = Substitution({taken: TRUE, ~taken: FALSE})
        (x, y, z), (width, height, depth) = map(choose, launch.grid), map(choose, launch.block)
        chosen = launch._replace(
            grid=(x, y, z),
            block=(width, height, depth),
            guard=(*map(choose, launch.guard), taken),
            running=tuple(map(choose, launch.running)),
        )
        guard = tuple(map(choose, access.guard))
        yield chosen, access._replace(offset=choose(access.offset), guard=guard)


def _has_shrunk(example: Example, size: Term) -> bool:
    """Whether the size falls from trip to trip, as the work that is left does."""
    trips = (variable for variable in size.variables if variable.kind == "counter")
    return any(Evaluation(example.values | {k: example(k) - _LONG_AGO})(size) > 0 for k in trips)


def weigh_choice(finder: Finder, run: Run, example: Example, size: Term) -> Example:
    """Records whether `size` depends on a value that the user gives only to tune the launch."""
    chosen = (v for v in finder.sizes(example) if v.kind == "input" and v in size.variables)
    if example.severity != "error" and any(map(run.only_shapes, chosen)):
        example.resting_on(Evidence.CHOSEN_SHAPE)
    return example


def weigh_block(finder: Finder, run: Run, example: Example, launch: Launch) -> Example:
    """Records whether a fault in a kernel depends on a block size that an unseen caller chose."""
    block = variables_of(launch.block)
    chosen = (v for v in finder.sizes(example) if v.kind == "caller" and v in block)
    if example.severity != "error" and any(map(run.only_shapes, chosen)):
        example.resting_on(Evidence.CALLER_BLOCK_SIZE)
    return example
