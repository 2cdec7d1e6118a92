import math

import pytest

from launchlint.ir import nodes
from launchlint.ir.codec import IR_CODEC, DecodeError
from launchlint.ir.source import Origin, Span, Text
from launchlint.ir.types import DOUBLE, INT, SIZE
from launchlint.ir.walk import walk

ONE = nodes.Integer(1, INT)


@pytest.mark.parametrize(
    "tree",
    [
        nodes.Binary("+", ONE, nodes.Integer(2**64 - 1, SIZE), INT, Span("/é/a.cu", 3, 4)),
        nodes.String(Text("a\n\0\udcff", (Origin(0, "/a.cl", 1, 1, True),))),
        nodes.Aggregate(INT, ((0, INT, ONE),)),
        (1, True, 1.0, 0, False, 0.0, -0.0, None, "1", (), ((),)),
        (nodes.Floating(math.inf, DOUBLE), nodes.Floating(math.nan, DOUBLE)),
        (nodes.Label("x"), nodes.DynamicType("x"), ("x",)),
    ],
)
def test_values_keep_their_classes(tree):
    assert repr(IR_CODEC.decode(IR_CODEC.encode(tree))) == repr(tree)


def test_equal_statements_stay_distinct_objects():
    loop = nodes.Loop(None, nodes.Block(()))
    first, second = IR_CODEC.decode(IR_CODEC.encode((loop, loop)))
    assert first == second
    assert first is not second


@pytest.mark.parametrize(
    "data",
    [
        *(b"", b"[]", b"7", b"[1,[0", b'[["os"]]', b"[[],[]]", b"[[],{}]", b'[[],["os"]]'),
        *(b"[[[999]],[0]]", b"[[1],[5]]", b"[[1],[0,0]]", b"[[1],[-999,0]]", b"[[[]],[0]]"),
    ],
)
def test_foreign_bytes_are_refused(data):
    with pytest.raises(DecodeError):
        IR_CODEC.decode(data)


def test_other_objects_cannot_be_encoded():
    with pytest.raises(TypeError, match="cannot encode a list"):
        IR_CODEC.encode(([],))


def test_equal_trees_have_equal_bytes_whatever_objects_they_share():
    shared = nodes.Binary("+", ONE, ONE, INT)
    apart = nodes.Binary("+", nodes.Integer(1, INT._replace()), ONE, INT._replace())
    assert IR_CODEC.encode(shared) == IR_CODEC.encode(apart)
    decoded = IR_CODEC.decode(IR_CODEC.encode(apart))
    assert decoded.left.type is decoded.type


def test_depth_does_not_matter():
    tree = ONE
    for _ in range(5000):
        tree = nodes.Unary("-", tree, INT)
    assert sum(1 for _ in walk(IR_CODEC.decode(IR_CODEC.encode(tree)))) == 5001
