"""Our records behave as the standard named tuples do."""

import copy
import inspect
import pickle
import typing

import pytest

from launchlint import records
from launchlint.ir.source import Span


def define(base):
    class Box(base):
        """Its text."""

        width: int
        count: int = 2
        label: str = ""

        @property
        def area(self):
            return self.width * self.count

    return Box


def matched(box):
    match box(3):
        case box(width, count, label=label):
            return width, count, label


USES = {
    "defaults": lambda box: (box(1), box(label="a", width=3), box(1, 5).area),
    "too-few": lambda box: box(),
    "too-many": lambda box: box(1, 2, 3, 4),
    "replace": lambda box: box(1)._replace(label="b"),
    "make": lambda box: box._make("abc"),
    "make-too-few": lambda box: box._make("ab"),
    "described": lambda box: (box(1)._asdict(), box._fields, box._field_defaults, box.__doc__),
    "signature": lambda box: (inspect.signature(box), typing.get_type_hints(box)),
    "as-a-tuple": lambda box: (box(1) == (1, 2, ""), hash(box(1)), box(1) < box(2), type(box)),
    "frozen": lambda box: setattr(box(1), "width", 2),
    "no-other-attribute": lambda box: setattr(box(1), "other", 2),
    "copied": lambda box: copy.deepcopy(box([1])),
    "matched": matched,
}


def outcome(use, base):
    try:
        return repr(use(define(base)))
    except (TypeError, AttributeError) as error:
        return type(error)


@pytest.mark.parametrize("use", USES.values(), ids=USES)
def test_same_as_the_standard(use):
    assert outcome(use, records.NamedTuple) == outcome(use, typing.NamedTuple)


def test_mistakes_are_refused():
    with pytest.raises(ValueError, match="other"):
        Span("a", 1)._replace(other=1)
    with pytest.raises(TypeError, match="without a default"):

        class Disordered(records.NamedTuple):
            first: int = 0
            second: int


def test_pickled():
    assert repr(pickle.loads(pickle.dumps(Span("a", 1)))) == repr(Span("a", 1))
