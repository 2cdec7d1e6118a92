"""Finds two concrete threads for a meeting, at sizes that a user would really have."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from launchlint.facts.trace import Access, Guard, Launch
from launchlint.queries.examples import Finder, selectors
from launchlint.queries.questions import Example, Question
from launchlint.queries.races.threads import Threads, Variables
from launchlint.queries.severity import Evidence
from launchlint.queries.unfollowed.stored import ROUND, requiring, stored_sizes
from launchlint.solver.rewriting import Substitution
from launchlint.solver.solving import flatten
from launchlint.solver.terms import (
    FALSE,
    OPAQUE_KINDS,
    TRUE,
    ZERO,
    Term,
    Variable,
    all_of,
    conjuncts,
    in_order,
    variables_of,
)

USUAL_SIZES = ((1000, 1024, 64), (1001,))  # of each, the first that the program admits
ROUND_SIZES = ((ROUND, 64),)
LARGE_SIZE = ((65537, 65536),)
USUAL_BLOCKS = (128, 32, 16, 8)
ANY_GROUP_SIZES = (4, 64)  # a kernel without a launch has to fail with both
UNWRAPPED_BLOCKS = 2**21  # later ones may meet only because an index wraps, which is another fault
_COPIED = ("on_data", "arbitrary", "fixed", "compiled")


class Scene(NamedTuple):
    """Two threads as a witness has to find them, in the terms of `Threads.other(kept)`."""

    kept: Variables
    first: Guard
    second: Guard  # not yet renamed
    fault: Term
    addresses: Sequence[Term] = ()  # what is left of the equality of their addresses
    prefer: Guard = ()
    in_any_work: bool = False  # host values that were not followed only have to give it work to do


class Pair(NamedTuple):
    example: Example
    other: Launch
    renamed: Substitution

    def second(self, access: Access) -> Access:
        clock = access.clock.each(self.renamed)
        return access._replace(offset=self.renamed(access.offset), clock=clock)


def lone_shapes(threads: Threads) -> list[Guard]:
    """Shapes that use only the axes which the kernel looks at."""
    launch = threads.launch
    terms = [t for a in launch.accesses for t in (a.offset, *a.guard, *a.sources)]
    used = variables_of((*terms, *(c for barrier in launch.barriers for c in barrier.guard)))
    tiled = variables_of(a.offset for a in launch.accesses if a.buffer.space == "shared")
    if not tiled.isdisjoint(launch.thread_index):  # a group spans the axes of its tile
        used -= {*launch.thread_index} - tiled
    axes = list(zip(launch.thread_index, launch.block, strict=True))
    count = sum(index in used for index, _ in axes)
    unused = [
        n.equals(1) for b, n in zip(launch.block_index, launch.grid, strict=True) if b not in used
    ]
    shapes = []
    for items in ANY_GROUP_SIZES:
        side = max(round(items ** (1 / max(count, 1))), 2)
        sizes = [size.equals(side if i in used else 1) for i, size in axes if size.parts]
        shapes.append((*unused, *sizes))
    return list(dict.fromkeys(shapes))


class Witnesses:
    def __init__(self, finder: Finder, threads: Threads):
        self._finder, self._threads, self._launch = finder, threads, threads.launch

    def find(self, scene: Scene) -> Pair | None:
        supplied = self._sizes(scene.addresses) - variables_of(self._launch.block)
        supplied = frozenset(variable for variable in supplied if variable.kind == "caller")
        if len(supplied) > 1 or any(variable.is_stride for variable in supplied):
            return None  # a caller may well choose them so that the addresses stay apart
        question, other, renamed = self._question(scene)
        moving = {v for v in variables_of(scene.addresses) if v.kind in ("thread", "counter")}
        if scene.in_any_work and not variables_of((*self._launch.block, *scene.addresses)) - moving:
            question = _without_unfollowed_checks(question)
        shapes = lone_shapes(self._threads) if self._launch.imagined else [()]
        # At an odd size, vectors are misaligned before they can race.
        vectors = any(access.alignment is not None for access in self._launch.accesses)
        sizes = USUAL_SIZES[:1] if vectors else USUAL_SIZES
        example = None
        for shape in shapes:
            shaped = question._replace(host=(*question.host, *shape))
            example = self._at(shaped, sizes, free=not self._sizes(scene.addresses))
            if example is None or (supplied and not self._also_when_large(shaped)):
                return None
        assert example is not None
        odd = [v for v in stored_sizes(self._finder, example) if example(v) % ROUND]
        if odd and self._at(question, ROUND_SIZES) is None:
            example = requiring(example, ((size, ROUND) for size in odd))
        if self._launch.imagined:
            example.resting_on(Evidence.ANY_SHAPE)
        return Pair(example, other, renamed)

    def _sizes(self, terms: Sequence[Term]) -> Variables:
        choosing = selectors(terms) | self._finder.defaults.keys()
        return frozenset(v for v in variables_of(terms) if v.kind in ("input", "caller")) - choosing

    def _also_when_large(self, question: Question) -> bool:
        return not any(self._pins(question, LARGE_SIZE)) or bool(self._at(question, LARGE_SIZE))

    def _at(
        self, question: Question, sizes: Sequence[Sequence[int]], free: bool = False
    ) -> Example | None:
        """`free`: any inputs will do, if the program admits none of the sizes."""
        attempts = list(dict.fromkeys(self._pins(question, sizes))) or [()] * free
        for pins in attempts:
            outcome = self._finder.examine(question._replace(host=(*question.host, *pins)))
            if isinstance(outcome, Example):
                if not variables_of(pins).isdisjoint(outcome.inputs):
                    outcome.resting_on(Evidence.ORDINARY_INPUT)
                return outcome
        return None

    def _pins(self, question: Question, sizes: Sequence[Sequence[int]]) -> Iterator[Guard]:
        """A run without arguments comes first."""
        terms = flatten((question.fault, *question.kernel))
        free, used = self._sizes(terms), variables_of(terms)
        if self._launch.imagined:
            free -= variables_of((*self._launch.grid, *self._launch.block))
        host = [*question.host, *self._launch.running]
        defaults = [v.equals(n) for v, n in self._finder.defaults.items() if v in used]
        for given, choices in (*[(defaults, sizes[0])] * bool(defaults), *(([], c) for c in sizes)):
            options = (
                pins for size in choices for pins in self._sized([*host, *given], free, size)
            )
            for pins in options:
                if self._finder.solver.satisfiable([*host, *given, *pins]):
                    yield (*given, *pins)
                    break

    def _sized(self, host: list[Term], free: Variables, size: int) -> Iterator[list[Term]]:
        """Inputs that set a block's size get one that suits a block."""
        _, defined, bounds = self._finder.solver.reduced(flatten(host))
        settled = [v.equals(value) for v, value in defined.items() if v.is_size and not value.parts]
        free = frozenset(v for v in free if v not in defined)
        shaping = {v for v in free if any(v in each.parts for each in self._launch.block)}
        pins = [
            v.equals(max(min(size, most - size % 2), least))
            for v in in_order(free - shaping)
            for least, most in [bounds.range(v)]
        ]
        for threads in USUAL_BLOCKS if shaping else USUAL_BLOCKS[:1]:
            yield [*settled, *pins, *(v.equals(threads) for v in in_order(shaping))]

    def _question(self, scene: Scene) -> tuple[Question, Launch, Substitution]:
        threads, launch = self._threads, self._launch
        full = self._with_axioms(scene.kept)
        renamed = Substitution({v: full(threads.twin(v)) for v in threads.own - scene.kept})
        second = [*launch.running, *scene.second]
        for trip in in_order(variables_of(second) & scene.kept):
            if trip.kind == "counter":
                second += (
                    trip.axiom,
                    _first_trips(trip, scene.kept | (trip.replay.variables - threads.own)),
                )
        bare = [*launch.running, *scene.first, *map(threads.other(scene.kept), second)]
        early = launch.block_index[0] < UNWRAPPED_BLOCKS
        bare += (early, threads.other(scene.kept)(early))
        bare += threads.equal_loads(scene.kept, (*bare, scene.fault))
        kernel = tuple(dict.fromkeys(part for c in bare for part in conjuncts(full(c))))
        fault = full(scene.fault)
        x, y, z = map(renamed, launch.thread_index)
        u, v, w = map(renamed, launch.block_index)
        other = launch._replace(thread_index=(x, y, z), block_index=(u, v, w))
        least = [sum(ids, ZERO) for e in (launch, other) for ids in (e.block_index, e.thread_index)]
        loaded = frozenset(v for v in variables_of((*kernel, fault)) if v.kind == "data")
        if scene.in_any_work:
            deciding = variables_of((scene.fault, *launch.block))
            unknown = (v for v in variables_of(kernel) - deciding if v.kind == "opaque")
            loaded |= {v for v in unknown if v.id < threads.born and not v.compiled}
        prefer = tuple(map(full, scene.prefer))
        host = tuple(condition for condition in launch.guard if condition not in launch.ordinary)
        question = Question(fault, host, kernel, launch.wraps, tuple(least), prefer)
        return question._replace(loaded=loaded), other, renamed

    def _with_axioms(self, kept: Variables) -> Substitution:
        """Puts variables that know all that the first thread's do in place of the bare ones."""
        threads, moved = self._threads, in_order(self._threads.own - kept)
        copies = {v: Variable(v.name, v.kind, v.low, v.high) for v in moved}
        renamed = Substitution(copies)
        for original, twin in copies.items():
            twin.axiom, twin.replay = renamed(original.axiom), renamed(original.replay)
            twin.depends = frozenset(copies.get(v, v) for v in original.depends)
            if (produced := original.produced) is not None:
                twin.produced = lambda produced=produced: renamed(produced())
            for name in _COPIED:
                setattr(twin, name, getattr(original, name))
        return Substitution({threads.twin(v): twin for v, twin in copies.items()})


def _first_trips(trip: Variable, common: Variables) -> Term:
    """A shared counter is replayed for the first thread only, so the second gets no further."""
    if trip.replay.variables <= common or trip.replay is FALSE:
        return TRUE
    return (trip <= 0) | all_of((trip <= 1, Substitution({trip: 0})(trip.replay)))


def _without_unfollowed_checks(question: Question) -> Question:
    """For addresses and a block that no value of the host goes into. The launch is known to run."""
    used = variables_of((question.fault, *question.kernel))

    def is_kept(condition: Term) -> bool:
        return condition.variables <= used or not condition.mentions(*OPAQUE_KINDS)

    return question._replace(host=tuple(filter(is_kept, flatten(question.host))))
