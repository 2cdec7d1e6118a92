"""A float that comparisons have bounded gives an integer within those bounds."""

import pytest
from engine.outcomes import batch, device

SIZED = "if (n < 1) return 1; d = ints(n);"
FLOOR = "__device__ void low(int *d, float x) { int i = floorf(x); if (i >= 0) d[i] = 0; }"


def sized(body, type="float"):
    return device(f"{type} x = (({type} *)data)[t] * 3;\n{body}", FLOOR, SIZED)


def constant(body, type="float"):
    return device(f"{type} x = (({type} *)data)[t] * 3;\n{body}")


PROVED = {
    "guard": sized("if (x >= 0 && x < n) d[(int)x] = 0;"),
    "turned": sized("if (0 <= x && n > x) d[(int)x] = 0;"),
    "above-minus-one": sized("if (x > -1 && x < n) d[(int)x] = 0;"),
    "double": sized("if (x >= 0 && x < n) d[(int)x] = 0;", "double"),
    "in-a-helper": sized("if (x > -1 && x < n) low(d, x);"),
    "nan-becomes-zero": constant("if (x < 0 || x >= 100) return; d[(int)x] = 0;"),
    "clamped-by-ifs": constant("if (x < 0) x = 0; if (x > 99) x = 99; d[(int)x] = 0;"),
    "ceiling": constant("if (x > -1 && x <= 99) d[(int)ceilf(x)] = 0;"),
}
FAULTY = {
    "inclusive": constant("if (x >= 0 && x <= 100) d[(int)x] = 0;"),
    "one-side": sized("if (x < n) d[(int)x] = 0;"),
    "either": sized("if (x >= 0 || x < n) d[(int)x] = 0;"),
    "floor-of-a-negative": sized("if (x > -1 && x < n) d[(int)floorf(x)] = 0;"),
    "rounded-up": constant("if (x >= 0 && x < 100) d[(int)roundf(x)] = 0;"),
    "ceiling-of-the-last": constant("if (x >= 0 && x < 100) d[(int)ceilf(x)] = 0;"),
    "changed-since": sized("if (x >= 0 && x < n) { x += 1; d[(int)x] = 0; }"),
    "changed-on-one-path": sized("if (x >= 0 && x < n) { if (data[9]) x *= 2; d[(int)x] = 0; }"),
    "changed-in-a-loop": sized(
        "if (x >= 0 && x < n) for (int k = 0; k < n; k++) { d[(int)x] = 0; x = x * 2; }"
    ),
    "changed-through-a-pointer": sized(
        "auto p = &x; if (x >= 0 && x < n) for (int k = 0; k < n; k++) d[(int)x] = 0, *p *= 2;"
    ),
    "another-lanes": sized("if (x >= 0 && x < n) d[(int)__shfl_down_sync(~0u, x, 1)] = 0;"),
    "negated": sized("if (x >= 0 && x < n) d[(int)-x] = 0;"),
    "nan-of-a-double": constant("if (x < 0 || x >= 100) return; d[(int)x] = 0;", "double"),
    "nan-as-a-long": constant("if (x < 0 || x >= 100) return; d[(long)x] = 0;"),
    "nan-is-below-one": constant("if (x < 1 || x >= 100) return; d[(int)x - 1] = 0;"),
    "narrowed": constant("if (x >= 0 && x < 100) d[(int)(float)x] = 0;", "double"),
    "rounded-bound": sized("if (x >= 0 && x <= n - 1) d[(int)x] = 0;"),
}
outcomes = batch({name: ("", source) for name, source in (PROVED | FAULTY).items()})


@pytest.mark.parametrize("name", PROVED)
def test_it_is_proved(outcomes, name):
    assert outcomes[name] == "safe"


@pytest.mark.parametrize("name", FAULTY)
def test_its_faulty_twin_is_not(outcomes, name):
    assert outcomes[name] != "safe"


def test_a_guard_that_admits_one_too_many_is_reported(outcomes):
    assert outcomes["inclusive"] == "warning grid-overrun"
