"""What a roll-back restores in each part of the machine, and what it leaves."""

import pytest

from launchlint.engine.machine import Machine, Setup
from launchlint.engine.parts import STEPS_PER_PLAIN_CALL, Budget, LoopContext, OverBudget
from launchlint.engine.values import NULL_REGION
from launchlint.facts.profile import Profile
from launchlint.ir import nodes as ir
from launchlint.ir.program import Function
from launchlint.ir.types import VOID

MAIN = Function("main", "main", "main", "main.cu", (), VOID, ir.Block(()), None)


@pytest.fixture
def m():
    return Machine(Setup(None, MAIN, Profile(), None), {})


def test_the_machine_has_few_attributes(m):
    assert len(vars(m)) <= 12


@pytest.mark.parametrize(("keep", "left"), [(False, ["before"]), (True, ["before", "after"])])
def test_a_roll_back_drops_later_facts_unless_told_to_keep_them(m, keep, left):
    m.recorder.facts.append("before")
    checkpoint = m.checkpoint()
    m.recorder.facts.append("after")
    m.roll_back(checkpoint, keep_facts=keep)
    assert m.recorder.facts == left


def test_a_roll_back_restores_the_store_and_the_loops(m):
    m.loops = m.loops.unrolling(4)
    with m.trial():
        m.state.store[NULL_REGION] = "contents"
        m.loops = LoopContext(32, summarising=True)
    assert (m.state.store, m.loops) == ({}, LoopContext(4, summarising=False))


def test_a_roll_back_leaves_what_was_spent_and_learnt(m):
    with m.trial():
        m.budget.step()
        m.budget.heavy.add("slow")
        m.recorder.reads.append((NULL_REGION, 0))
        m.stop()
        m.globals.variables["g", ""] = NULL_REGION
        m.kernel_runs.like("shape").append("run")
        m.caches.of(set).add("answer")
    assert (m.budget.steps, m.budget.heavy) == (1, {"slow"})
    assert (m.recorder.reads, m.recorder.stops) == ([(NULL_REGION, 0)], 1)
    assert m.globals.variables == {("g", ""): NULL_REGION}
    assert (m.kernel_runs.like("shape"), m.caches.of(set)) == (["run"], {"answer"})


def test_a_kernels_facts_and_counts_stay_apart_when_it_is_cut_short(m):
    recorder = m.recorder
    recorder.facts.append("host")
    with pytest.raises(OverBudget), recorder.apart() as found:
        recorder.facts.append("kernel")
        recorder.blurs = recorder.stops = 3
        raise OverBudget
    assert (found, recorder.facts, recorder.blurs, recorder.stops) == (["kernel"], ["host"], 0, 0)


def test_an_inner_limit_cannot_exceed_the_outer_one():
    budget = Budget()
    whole = budget.left
    with pytest.raises(OverBudget), budget.at_most(2), budget.at_most(100):
        for _ in range(100):
            budget.step()
    assert (budget.steps, budget.left) == (3, whole - 3)


def test_each_costly_plain_call_leaves_less_for_the_next():
    budget, granted = Budget(), []
    for _ in range(7):
        with budget.plain_call() as allowed:
            granted.append(allowed)
            budget.steps += allowed
    assert granted == [STEPS_PER_PLAIN_CALL] * 5 + [400, 80]


def test_each_question_about_a_node_is_asked_once(m):
    node, asked = ["node"], []

    def question(about):
        asked.append(about)
        return "answer"

    answers = [m.caches.about(node, each) for each in (question, len, question)]
    assert (answers, asked) == (["answer", 1, "answer"], [node])
