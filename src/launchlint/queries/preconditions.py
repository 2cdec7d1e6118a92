"""Tells a precondition that a program leaves unchecked from a fault that usual inputs meet."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations, permutations

from launchlint.facts.trace import Access, Launch
from launchlint.queries.examples import Example, Finder
from launchlint.queries.runs import ORDINARY_MEMORY, Run
from launchlint.queries.severity import Evidence
from launchlint.queries.unfollowed.stored import weigh_stored
from launchlint.solver.operators import mod
from launchlint.solver.printing import show
from launchlint.solver.terms import Term, Variable, subterms, variables_of

TINY = 16  # the largest size that a precondition may rule out
USUAL_SIZES = (1000, 100)
VECTOR_LANES = (2, 4, 8)
MAX_SIZES = 5  # with more inputs than this, no order among them is sought

Order = tuple[Term, Term]  # a part, and the whole that it may not exceed


class Preconditions:
    """The weakest simple condition on its inputs under which one fault is proved not to happen."""

    def __init__(self, finder: Finder, run: Run, example: Example, tiny: int):
        self._finder, self._run, self._example, self._tiny = finder, run, example, tiny
        self._sizes = finder.sizes(example)
        # A note stays one whatever is found, so little is spent on it.
        self._quick = example.severity == "note"

    def weighed(self, extent: Term | None) -> Example:
        """The example, resting on the precondition that it breaks if there is one."""
        example = self._example
        if least := self._least_sizes():
            example.requires = " and ".join(f"{show(v)} >= {n}" for v, n in least.items())
            return example.resting_on(Evidence.TINY_SIZE)
        if extent is not None and (orders := self._orders(extent)):
            example.requires = " and ".join(f"{show(a)} <= {show(b)}" for a, b in orders)
            return example.resting_on(Evidence.INPUTS_DISAGREE)
        return example

    def _prevents(self, conditions: Sequence[Term]) -> bool:
        question = self._example.question
        if all(map(self._example, conditions)):
            return False
        given = (*question.host, *question.kernel, *conditions)
        return self._finder.impossible(given, question.fault, quick=self._quick)

    def _possible(self, conditions: Sequence[Term]) -> bool:
        """Whether the host still gets there, so that a proof under these is not empty."""
        return self._finder.solver.satisfiable((*self._example.question.host, *conditions))

    def _least_sizes(self) -> dict[Variable, int]:
        example, tiny = self._example, self._tiny
        if all(example(v) > tiny for v in self._sizes):
            return {}
        least = {v: tiny + 1 for v in self._sizes if self._possible([v > tiny])}
        # An option that sets the block's size also sets how large one block's work is.
        defaults = self._finder.defaults.items() if tiny > TINY else ()
        held = [v.equals(n) for v, n in defaults if example.values.get(v) == n]

        def enough(sizes: dict[Variable, int]) -> bool:
            return self._prevents([*held, *(v >= n for v, n in sizes.items())])

        def enough_with(variable: Variable, size: int) -> bool:
            return enough(least | {variable: size})

        large = [v >= n for v, n in least.items()]
        if not self._possible(large):
            return {}
        if not enough(least):
            if self._quick or isinstance(self._finder.narrowed(example, large), Example):
                return {}
            # Neither a proof nor a witness: with the other sizes fixed, it is a simpler question.
            held += [v.equals(example(v)) for v in least if example(v) > tiny]
            least = {v: n for v, n in least.items() if example(v) <= tiny}
            if not held or not self._possible([*held, *large]) or not enough(least):
                return {}
        for v in least:
            least[v] = 1 + bisect_left(range(1, tiny + 1), True, key=partial(enough_with, v))
        least = {v: n for v, n in least.items() if n > 1}
        return {} if self._sets_own_minimum(frozenset(least)) else least

    def _sets_own_minimum(self, tiny: frozenset[Variable]) -> bool:
        """Whether the code does a fixed amount of work for such sizes, and so expects them."""
        example, question = self._example, self._example.question
        fixed_threads = variables_of(question.kernel).isdisjoint(self._sizes)
        if fixed_threads and question.fault.mentions("thread"):
            return True
        return any(
            term.op in ("max", "ite")
            and not tiny.isdisjoint(term.variables)
            and any(part.constant == example(term) > example(v) for part in term.args for v in tiny)
            for term in subterms([question.fault, *question.kernel])
        )

    def _orders(self, extent: Term) -> list[Order]:
        if not 2 <= len(self._sizes) <= MAX_SIZES:
            return []
        for orders in self._candidates(extent):
            if self._prevents(_holding(orders)) and self._possible(_holding(orders)):
                for order in orders:
                    fewer = [other for other in orders if other is not order]
                    orders = fewer if self._prevents(_holding(fewer)) else orders
                return orders
        return []

    def _candidates(self, extent: Term) -> Iterator[list[Order]]:
        """Two axes of one buffer have no order: to need one is to have mixed them up."""
        pairs: list[Order] = [
            (part, whole)
            for part, whole in permutations(self._sizes, 2)
            if whole in extent.variables and not self._run.multiplies(part, whole)
        ]
        yield from ([pair] for pair in pairs)
        outside = [pair for pair in pairs if pair[0] not in extent.variables]
        yield outside
        for (start, whole), (length, same) in combinations(outside, 2):
            if whole is same:
                yield [(start + length, whole)]


def _holding(orders: Sequence[Order]) -> list[Term]:
    return [part <= whole for part, whole in orders]


def weigh_vectors(finder: Finder, example: Example, access: Access) -> Example:
    """Records whether a wide access fails only where a caller's size is no whole vectors."""
    supplied = [v for v in finder.sizes(example) if v.kind == "caller"]
    if example.severity != "warning" or access.type.kind not in ("record", "vector"):
        return example
    for variable in supplied[:MAX_SIZES]:
        for lanes in (n for n in VECTOR_LANES if n < access.type.size and example(variable) % n):
            whole = mod(variable, lanes).equals(0)
            if finder.narrowed(example, [whole]) is None:
                example.requires = f"{show(variable)} % {lanes} == 0"
                return example.resting_on(Evidence.CALLER_VECTORS)
    return example


def recognisable(finder: Finder, run: Run, example: Example, before: int) -> Example:
    """The same fault at sizes that somebody would use, if the witness has tiny ones."""
    sizes = [v for v in finder.sizes(example) if v.is_size and example(v) <= TINY]
    held: list[Term] = []
    for variable in sizes:
        for wish in (*map(variable.equals, USUAL_SIZES), variable > USUAL_SIZES[0]):
            values = finder.solver.solve([*example.context, *held, wish])
            if isinstance(values, dict) and run.memory(values) <= ORDINARY_MEMORY // 16:
                held.append(wish)
                break
    usual = finder.narrowed(example, held) if held else None
    usual = run.reached(usual, before) if isinstance(usual, Example) else None
    return usual if isinstance(usual, Example) and usual.severity == example.severity else example


def settled(
    finder: Finder,
    run: Run,
    example: Example,
    extent: Term | None,
    before: int = 0,
    tiny: int = TINY,
    overrun_in: Launch | None = None,
) -> Example:
    """A note with its precondition, or else the fault with the best witness for it."""
    evidence = example.evidence
    disagree = Evidence.CALLERS_DISAGREE in evidence
    if disagree or (example.severity == "warning" and Evidence.CALLERS_AGREE not in evidence):
        supplied = any(variable.kind == "caller" for variable in example.inputs)
        # Whether a caller's values agree has been weighed already.
        ordered = extent if disagree or not supplied else None
        example = Preconditions(finder, run, example, tiny).weighed(ordered)
    example = weigh_stored(finder, example, overrun_in)
    return example if example.severity == "note" else recognisable(finder, run, example, before)
