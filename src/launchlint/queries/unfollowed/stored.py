"""Faults that need an odd size in a file which the program itself names.

Such a file comes with the program, so its sizes are not the user's to choose. The code may count
on their being round, unless it shows that it does not.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from launchlint.facts.trace import Launch
from launchlint.queries.examples import Example, Finder
from launchlint.queries.severity import Evidence
from launchlint.solver.operators import mod
from launchlint.solver.printing import show
from launchlint.solver.rewriting import Substitution
from launchlint.solver.terms import ZERO, Term, Variable, subterms, variables_of

ROUND = 1024  # a multiple of every usual block, tile and vector
_FACTORS = tuple(2**n for n in range(ROUND.bit_length()))


def stored_sizes(finder: Finder, example: Example) -> list[Variable]:
    if example.severity != "warning":
        return []
    return [variable for variable in finder.sizes(example) if variable.is_stored]


def weigh_stored(finder: Finder, example: Example, launch: Launch | None = None) -> Example:
    """Records whether round sizes avoid it. A `launch` may show that it expects any size."""
    solver, question = finder.solver, example.question
    sizes = stored_sizes(finder, example)
    sizes = [v for v in sizes if solver.satisfiable((*question.host, v.equals(ROUND)))]
    if not any(example(variable) % ROUND for variable in sizes):
        return example
    if launch is not None and not _rounded_up(launch).isdisjoint(sizes):
        return example
    # Other options are other faults, with witnesses of their own.
    options = [v.equals(n) for v, n in finder.defaults.items() if example.values.get(v) == n]
    context = [*example.context, *options]
    for steps in ([1] * len(sizes), range(2, len(sizes) + 2), range(len(sizes) + 1, 1, -1)):
        pins = (v.equals(step * ROUND) for v, step in zip(sizes, steps, strict=True))
        if isinstance(solver.solve([*context, *pins]), dict):
            return example

    counts = {v: Variable("", v.kind, 1, v.high) for v in sizes}

    def multiples(factors: Mapping[Variable, int]) -> Substitution:
        return Substitution({v: counts[v] * factor for v, factor in factors.items()})

    def avoids(factors: Mapping[Variable, int]) -> bool:
        terms = (*question.host, *options, *question.kernel, question.fault)
        *given, fault = map(multiples(factors), terms)
        return finder.impossible(given, fault, quick=True)

    factors = dict.fromkeys(sizes, ROUND)
    if avoids(factors):
        for v in sizes:
            factors[v] = next(n for n in _FACTORS if n == ROUND or avoids(factors | {v: n}))
    elif isinstance(solver.solve([*map(multiples(factors), context)], quick=True), dict):
        return example
    return requiring(example, factors.items())


def weigh_floored(finder: Finder, example: Example, launch: Launch) -> Example:
    """Records whether a kernel without a guard leaves out only the rest of a stored size."""
    sizes = stored_sizes(finder, example)
    floored = [
        (term.args[0], term.args[1].value)
        for term in subterms(launch.grid)
        if term.op == "div" and not term.args[1].parts and not term.args[0].value
        if term.args[0].variables <= {*sizes} and example(term.args[0]) % term.args[1].value
    ]
    return requiring(example, floored) if floored and not launch.limits else example


def requiring(example: Example, factors: Iterable[tuple[Term, int]]) -> Example:
    """The example, as a note that asks for these multiples."""
    needs = [f"{show(mod(size, n))} == 0" for size, n in factors if mod(size, n) is not ZERO]
    if not needs:
        return example
    example.requires = " and ".join(needs)
    return example.resting_on(Evidence.STORED_SIZE)


def _rounded_up(launch: Launch) -> frozenset[Variable]:
    """The sizes for whose rest the grid has a block to spare."""
    sizes = (*launch.grid, *(launch.ndrange.global_size if launch.ndrange else ()))
    return variables_of(
        term.args[0]
        for term in subterms(sizes)
        if (term.op == "div" and term.args[0].value) or term.op == "mod"
    ) | variables_of(size for size in launch.grid if size.parts and size.value > 0)
