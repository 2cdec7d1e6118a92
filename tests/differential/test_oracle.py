"""The differential test is only as good as its evaluator and its judge."""

import pytest

from differential.expressions import (
    CHAR,
    LONG,
    UCHAR,
    UINT,
    Cast,
    Choice,
    Compare,
    Constant,
    Discard,
    Logical,
)
from differential.generator import generate
from differential.judge import CAUGHT, PROVED, UNDECIDED, judge
from differential.programs import Overrun, Trace
from differential.sources import files
from differential.statements import State


def value_of(expression):
    return expression.evaluate(State({}, Trace()))


@pytest.mark.parametrize(
    ("expression", "text", "value"),
    [
        (Constant(-7) // 2, "-7 / 2", -3),
        (Constant(-7) % 2, "-7 % 2", -1),
        (Constant(-7) >> 1, "-7 >> 1", -4),
        (Constant(0, UINT) - 1, "0u - 1", 2**32 - 1),
        (Constant(0, UINT) - Constant(1, LONG), "0u - 1l", -1),
        (Compare("<", -1, Constant(1, UINT)), "-1 < 1u", 0),
        (Cast(UCHAR, 0) - 1, "(unsigned char)0 - 1", -1),
        (Cast(CHAR, 200), "(signed char)200", -56),
        (Choice(Constant(1), -1, Constant(0, UINT)), "1 ? -1 : 0u", 2**32 - 1),
        (Logical("||", 1, Constant(1) // 0), "1 || (1 / 0)", 1),
    ],
)
def test_expressions_follow_c(expression, text, value):
    assert (str(expression), value_of(expression)) == (text, value)


@pytest.mark.parametrize("expression", [Constant(2**31 - 1) + 1, Constant(1) % 0])
def test_undefined_behaviour_is_discarded(expression):
    with pytest.raises(Discard):
        value_of(expression)


def test_a_seed_fixes_the_program():
    assert files(generate(3, 5)[0]) == files(generate(3, 5)[0]) != files(generate(4, 5)[0])


WITNESS = {"inputs": {"n": 5}, "block": [1, 0, 0], "thread": [1, 0, 0], "index": 5, "extent": 5}


def overrun(**changes):
    witness = WITNESS | changes
    return {"rule": "grid-overrun", "severity": "warning", "message": "", "witness": witness}


@pytest.mark.parametrize(
    ("faulty", "verdict", "findings", "outcome", "mistakes"),
    [
        (False, "safe", [], PROVED, 0),
        (False, "unknown", [], UNDECIDED, 0),
        (False, "unknown", [overrun()], UNDECIDED, 1),
        (True, "safe", [], UNDECIDED, 1),
        (True, "faulty", [overrun()], CAUGHT, 0),
        (True, "faulty", [overrun(inputs={"n": 6})], CAUGHT, 1),
        (True, "faulty", [overrun(thread=[0, 0, 0])], CAUGHT, 1),
        (True, "faulty", [overrun(index=6)], CAUGHT, 1),
    ],
)
def test_judge(faulty, verdict, findings, outcome, mistakes):
    trace = Trace()
    if faulty:
        trace.overruns.add(Overrun(5, (1, 0, 0), (1, 0, 0), 5, 5, "global"))
    judgement = judge(trace, findings, [{"verdict": verdict}])
    assert (judgement.outcome, len(judgement.mistakes)) == (outcome, mistakes)
