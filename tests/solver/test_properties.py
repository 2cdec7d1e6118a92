"""The solver against brute force."""

from contextlib import closing

import pytest
from solver.formulas import EXACT_IN_Z3, OPERATORS, Box

from launchlint.solver.equations import reduce
from launchlint.solver.intervals import Bounds
from launchlint.solver.operators import ite, mod, wrap
from launchlint.solver.outlines import Outlines
from launchlint.solver.prover import refutes, upper_bound
from launchlint.solver.rewriting import Evaluation, Substitution
from launchlint.solver.smt import Z3
from launchlint.solver.solving import EFFORT_LIMIT, RESOURCE_LIMIT, Solver, flatten
from launchlint.solver.terms import FALSE, TRUE, Variable

SEEDS = 400


@pytest.fixture
def solver():
    made = Solver()
    yield made
    made.close()


def values_of(term, points):
    return [Evaluation(point)(term) for point in points]


@pytest.mark.parametrize("op", OPERATORS)
def test_operator_has_its_value_and_stays_in_its_interval(op):
    for seed in range(SEEDS // 4):
        box = Box(seed)
        term, values = box.integer(3, op)
        assert values_of(term, box.points) == values, seed
        assert term.low <= min(values) <= max(values) <= term.high, seed


def test_a_negation_that_folds_leaves_the_constants_alone():
    n = Variable("n", "input", 0, 100)
    always = (n >= 5) | (n <= 4)
    assert always is not TRUE
    assert ~always is FALSE
    assert ~FALSE is TRUE


def test_condition_and_its_negation_have_their_values():
    for seed in range(SEEDS):
        box = Box(seed)
        term, values = box.condition(2)
        assert values_of(term, box.points) == values, seed
        assert values_of(~term, box.points) == [not value for value in values], seed


def test_bounds_hold_and_simplifying_keeps_values():
    for seed in range(SEEDS):
        box = Box(seed)
        conditions, inside = box.conditions(2)
        bounds = Bounds().given(conditions[:1]).given(conditions[1:])
        assert not (inside and bounds.contradictory), seed
        for term, values in (box.integer(), box.integer(3), box.condition()) if inside else ():
            expected = [values[at] for at in inside]
            low, high = bounds.range(term)
            assert low <= min(expected) <= max(expected) <= high, seed
            points = [box.points[at] for at in inside]
            assert values_of(bounds.simplify(term), points) == expected, seed


def test_substituting_is_evaluating_elsewhere():
    for seed in range(SEEDS):
        box = Box(seed)
        (term, values), (new, images) = box.integer(3), box.integer(1)
        old = box.variables[0]
        replaced = Substitution({old: new})(term)
        for point, image in zip(box.points, images, strict=True):
            if old.low <= image <= old.high:
                assert Evaluation(point)(replaced) == values[box.position(point | {old: image})]


def test_eliminating_equations_keeps_the_solutions():
    eliminated = 0
    for seed in range(SEEDS):
        box = Box(seed)
        conditions, inside = box.conditions(1)
        variable, (term, values) = box.variables[0], box.integer(1)
        expected = [box.points[at] for at in inside if box.points[at][variable] == values[at]]
        reduced = reduce(flatten([*conditions, variable.equals(term)]), Bounds().given)
        eliminated += bool(reduced.definitions)
        found = [
            point
            for point in box.points
            for evaluate in [Evaluation(point)]
            if not reduced.bounds.contradictory
            and all(map(evaluate, reduced.conditions))
            and all(evaluate(value) == point[v] for v, value in reduced.definitions.items())
        ]
        assert found == expected, seed
    assert eliminated > SEEDS // 10


def test_an_outline_keeps_every_solution(solver):
    changed = 0
    for seed in range(4 * SEEDS):
        solver.effort = 0
        box = Box(seed, ("ite", "ite", "add", "mul"))
        (claim, *context), inside = box.conditions(3)
        if inside:
            near, plain = Outlines().of(context, claim, Bounds().given(context))
            changed += plain is not claim or not set(context) <= set(near)
            assert solver.solve([*near, plain]) != "unsat", seed
    assert changed > SEEDS // 20


def test_an_index_is_proved_whichever_case_gave_the_sizes():
    def size():
        merged = Variable("", "opaque", 0, 2**32 - 1)
        for _ in range(12):
            case = Variable("", "opaque", 0, 1) >= 1
            merged = ite(case, Variable("", "input", 0, 2**32 - 1), merged)
        return merged

    width, height = size(), size()
    x, y = (Variable(name, "thread", 0, 2**31 - 1) for name in "xy")
    columns, rows = (wrap(each, -(2**31), 2**32) for each in (width, height))
    solver = Solver(resource_limit=1)
    assert solver.impossible([x < columns, y < rows], y * columns + x >= width * height)
    assert not solver.impossible([x <= columns, y < rows], y * columns + x >= width * height)
    solver.close()


def test_a_remainder_is_a_multiple_of_the_common_factor():
    n = Variable("n", "input", 0, 10**6)
    assert [mod(term, 256).high for term in (n * 8, n * 24 + 4, n * 8 + 1)] == [248, 252, 255]


def test_prover_refutes_only_what_is_impossible():
    beyond_intervals = 0
    for seed in range(3 * SEEDS):
        box = Box(seed)
        conditions, inside = box.conditions(3)
        term, values = box.integer()
        if inside:
            bounds, most = Bounds().given(conditions), max(values[at] for at in inside)
            assert not refutes(conditions, term - most, bounds), seed
            beyond = bounds.range(term)[1] > most
            beyond_intervals += beyond and refutes(conditions, term - most - 1, bounds)
    assert beyond_intervals >= 10


def test_upper_bound_is_one():
    found = 0
    for seed in range(SEEDS):
        box = Box(seed)
        box.variables[2].kind = "thread"
        conditions, inside = box.conditions(2)
        term, values = box.integer()
        bound = upper_bound(term, conditions, Bounds().given(conditions)) if inside else None
        if bound is not None:
            found += bound is not term
            assert not bound.mentions("thread"), seed
            assert all(Evaluation(box.points[at])(bound) >= values[at] for at in inside), seed
    assert found > SEEDS // 10


@pytest.mark.parametrize("op", OPERATORS)
def test_z3_agrees_with_evaluation(op):
    z3 = Z3(10 * RESOURCE_LIMIT)
    for seed in range(15):
        box = Box(seed, EXACT_IN_Z3)
        term, values = box.integer(2, op)
        at = box.random.randrange(len(values))
        fixed = [variable.equals(value) for variable, value in box.points[at].items()]
        assert z3.check([*fixed, term.equals(values[at])]) == box.points[at], seed
        if op in EXACT_IN_Z3:
            assert z3.check([*fixed, ~term.equals(values[at])]) == "unsat", seed
    z3.close()


def test_solver_answers_as_brute_force_does(solver):
    undecided = 0
    for seed in range(SEEDS):
        solver.effort = 0
        box = Box(seed)
        conditions, inside = box.conditions(3)
        assert not (inside and solver.impossible(conditions[1:], conditions[0])), seed
        assert solver.satisfiable(conditions) or not inside, seed
        answer = solver.solve(conditions)
        undecided += answer == "unknown"
        if answer != "unknown":
            assert not inside if answer == "unsat" else box.position(answer) in inside, seed
    assert undecided < SEEDS // 10


def test_minimise_finds_the_least_value(solver):
    for seed in range(SEEDS // 4):
        solver.effort = 0
        box = Box(seed, EXACT_IN_Z3)
        conditions, inside = box.conditions(2)
        goal, values = box.integer()
        if inside:
            best = box.position(solver.minimise(conditions, goal, box.points[inside[-1]]))
            assert best in inside, seed
            assert values[best] == min(values[at] for at in inside), seed


def test_a_maximum_takes_few_questions(solver, monkeypatch):
    asked, solve = [], solver.solve
    monkeypatch.setattr(solver, "solve", lambda parts: asked.append(parts) or solve(parts))
    x = Variable("x", "counter", 0, 2**40)
    assert solver.minimise([x * 3 <= 3000], -x, {x: 0}) == {x: 1000}
    assert len(asked) < 64


def test_a_renewed_solver_answers_a_large_question_again():
    sizes = [Variable(f"n{position}", "input", 0, 99) for position in range(40)]
    question = [size >= position + 2 for position, size in enumerate(sizes)]
    question.append((sizes[0] * sizes[1]).equals(391))
    with closing(Solver()) as solver:
        solver.effort = 2 * EFFORT_LIMIT
        assert solver.solve([*question, sizes[4] * sizes[5] >= 50]) == "unknown"
        solver.renew()
        assert isinstance(solver.solve([*question, sizes[4] * sizes[5] >= 51]), dict)
