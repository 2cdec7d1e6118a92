"""Where a cast between classes points, and what a kernel's own attributes let it launch with."""

import pytest
from engine.outcomes import batch, host

OVERRUN = "error grid-overrun"
BASES = "struct P { int a = 100; }; struct Q { int i = 99; }; struct R : P, Q {};"
VIRTUAL = """struct P { int a = 99; virtual ~P() {} }; struct Q { int i = 100; virtual ~Q() {} };
struct R : P, Q {};"""


def index(expression, classes=BASES):
    return host(f"R r; R *p = &r, *none = nullptr; at<<<1, 1>>>(d, {expression});", classes)


CASTS = {
    "reinterpreted-address": (OVERRUN, index("reinterpret_cast<Q *>(&r)->i")),
    "reinterpreted-pointer": (OVERRUN, index("reinterpret_cast<Q *>(p)->i")),
    "reinterpreted-reference": (OVERRUN, index("reinterpret_cast<Q &>(r).i")),
    "reinterpreted-array": (
        OVERRUN,
        host("R r[2]; at<<<1, 1>>>(d, reinterpret_cast<Q *>(r)->i);", BASES),
    ),
    "reinterpreted-base": ("safe", index("reinterpret_cast<R *>((Q *)p)->a")),
    "static-pointer": ("safe", index("static_cast<Q *>(p)->i")),
    "static-reference": ("safe", index("static_cast<Q &>(r).i")),
    "there-and-back": (OVERRUN, index("static_cast<R *>((Q *)p)->a")),
    "null-base": (OVERRUN, index("static_cast<Q *>(none) ? 0 : 100")),
    "null-base-is-tested": ("safe", index("static_cast<Q *>(none) ? 100 : 0")),
    "across-bases": ("unknown", index("dynamic_cast<Q &>((P &)r).i", VIRTUAL)),
}

LIMIT = "cudaFuncSetAttribute(each, cudaFuncAttributeMaxDynamicSharedMemorySize, %s);"
LARGE, SMALL = LIMIT % 65536, LIMIT % 1024


def launch(before, shared):
    return host(f"{before} each<<<1, 1, {shared}>>>(ints(1));")


LIMITS = {
    "below-the-default": ("unknown", launch(SMALL, 8192)),
    "lowered-again": ("unknown", launch(LARGE + SMALL, 8192)),
    "lowered-to-nothing": ("unknown", launch(LIMIT % 0, 4)),
    "raised-again": ("safe", launch(SMALL + LARGE, 8192)),
    "just-enough": ("safe", launch(SMALL, 1024)),
    "set-only-when-large": (
        "safe",
        launch(f"if (n > 65536) return 1; if (n > 49152) {LIMIT % 'n'}", "n"),
    ),
    "set-on-another-device": ("unknown", launch(f"{LARGE} cudaSetDevice(1);", 65536)),
    "set-on-this-device": ("safe", launch(f"cudaSetDevice(n); {LARGE}", 65536)),
    "set-before-a-reset": ("unknown", launch(f"{LARGE} cudaDeviceReset();", 65536)),
    "set-after-a-reset": ("safe", launch(f"cudaDeviceReset(); {LARGE}", 65536)),
    "required-cluster": (
        "unknown",
        launch("cudaFuncSetAttribute(each, (cudaFuncAttribute)11, 2);", 0),
    ),
    "carveout": (
        "safe",
        launch("cudaFuncSetAttribute(each, cudaFuncAttributePreferredSharedMemoryCarveout, 9);", 0),
    ),
}
CASES = CASTS | LIMITS
outcomes = batch(CASES)


@pytest.mark.parametrize("name", CASES)
def test_outcome(outcomes, name):
    assert outcomes[name] == CASES[name][0]
