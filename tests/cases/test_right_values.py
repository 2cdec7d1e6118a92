"""Findings give the numbers that each case's `right_value` works out.

The inputs are held at the values that it names. Programs get the case's `args` in place of their
reads of `argv`; launchers without a caller get an `assume` comment at the launch.
"""

import re
from typing import NamedTuple

import pytest
from cases.corpus import SPECS, program
from linting import alarms, check_programs

FIRST = (0, 0, 0)


class Says(NamedTuple):
    """A finding whose message has these words."""

    words: str
    witness: dict | None = None


def thread(name, thread, block, index, extent=None):
    """The first thread that leaves a buffer; by default just past its end."""
    place = {"thread": (thread, 0, 0), "block": (block, 0, 0)}
    place |= {key: at for key, at in (("thread", thread), ("block", block)) if type(at) is tuple}
    witness = {key: list(at) for key, at in place.items()}
    return Says(f"`{name}`", {**witness, "index": index, "extent": extent or index})


def element(words, index, extent):
    return Says(words, {"index": index, "extent": extent})


RIGHT = {
    "cuda-alloc-helper-takes-pointer-by-value": [Says("`d_seats`, which is null")],
    "cuda-async-last-chunk-past-end": [
        element("32768 bytes at byte 196608", 200000 + 29376 - 1, 200000)
    ],
    "cuda-block-exceeds-launch-bounds": [
        Says("256 threads, over the kernel's `__launch_bounds__(128")
    ],
    "cuda-byte-count-as-element-count": [thread("d_trail", 76, 4, 1100)],
    "cuda-ceil-of-integer-division": [element("`dev_tri`", 2048, 2300)],
    "cuda-chunk-split-drops-remainder": [element("`d_postage`", 10002, 10007)],
    "cuda-constant-struct-host-member": [Says("`cfg.offsets` to `offsets`")],
    "cuda-constant-table-too-short": [thread("c_tariff", 24, 0, 24)],
    "cuda-copy-to-symbol-too-large": [element("324 bytes to `c_weights`", 323, 68)],
    "cuda-core-partitioned-fill-leaves-gap": [element("stops at 4 along z", 480, 1440)],
    "cuda-core-struct-of-stack-addresses": [Says(f"to `{n}`") for n in ("wind", "temp", "chill")],
    "cuda-core-tile-offset-in-elements": [Says("128 bytes only 32 bytes apart in `sheet`")],
    "cuda-core-unguarded-timing-write": [thread("dTicks", 272, 19, 10000)],
    "cuda-device-array-sized-for-one-block": [
        thread("g_state", 0, 1, 96),
        Says(f"{19200 - 96} threads"),
    ],
    "cuda-device-lambda-captures-this": [Says("`this` to `tanks`")],
    "cuda-driver-launch-unguarded": [thread("ramp", 4, 13, 2500)],
    "cuda-dynamic-shared-over-48k": [Says("64000 bytes"), Says("limit of 49152")],
    "cuda-dynamic-shared-size-omitted": [thread("lap", 0, 0, 0), Says("needs 800 bytes")],
    "cuda-free-before-second-launch": [Says("`share` uses `d_votes`, which has been freed")],
    "cuda-free-inside-launch-loop": [Says("uses `d_table`"), Says("`cudaMemcpy` gets `d_table`")],
    "cuda-grid-and-block-swapped": [Says("1563 threads, over the limit of 1024")],
    "cuda-grid-axes-swapped": [element("stops at 64", 64, 60 * 400)],
    "cuda-grid-y-over-65535": [Says("y size is 70000, over the limit of 65535")],
    "cuda-guard-joined-with-or": [thread("d_board", (0, 6, 0), (0, 4, 0), 7000)],
    "cuda-guard-tests-block-rank": [thread("codes", 136, 19, 5000)],
    "cuda-host-array-in-launch": [Says("`mass` of `kinetic` points to `h_mass`")],
    "cuda-host-vector-through-launch-wrapper": [Says("argument `factors`")],
    "cuda-last-stream-chunk-full-length": [thread("d_words", 194, 9, 10001)],
    "cuda-launch-kernel-double-for-float": [Says("argument 1 (`factor`)"), Says("`double`")],
    "cuda-linked-list-next-on-host": [Says("to `pool`")],
    "cuda-malloc-count-not-bytes": [
        thread("d_fahr", 238, 2, 750),
        element("12000 bytes", 11999, 3000),
    ],
    "cuda-malloc-into-device-struct-member": [Says("the host writes to `d_queue`")],
    "cuda-managed-read-without-sync": [Says("the host reads `key`")],
    "cuda-missing-tail-guard": [thread("d_temp", 92, 11, 1500), Says("36 threads")],
    "cuda-nested-struct-inner-array-on-host": [Says("`tariff.centsPerHour`")],
    "cuda-offsets-count-used-as-segment-count": [
        thread("d_starts", 77, 2, 334),
        thread("d_words", 77, 2, 333),
    ],
    "cuda-partials-sized-for-fewer-blocks": [thread("partial", 0, 78, 78)],
    # Row 30, whatever the pitch is.
    "cuda-pitch-bytes-used-as-elements": [
        Says("`d_frame`", {"thread": [0, 14, 0], "block": [0, 1, 0]})
    ],
    "cuda-readback-larger-than-host-buffer": [element("33554432 bytes", 33554431, 4096)],
    "cuda-readback-misses-channel-factor": [element("76800 of the 230400 bytes", 19200, 57600)],
    "cuda-readback-operands-swapped": [Says("`d_check` is device memory and its source `check`")],
    "cuda-reduction-reads-past-shared-end": [thread("gust", 128, 0, 256)],
    "cuda-row-guard-uses-width": [
        thread(name, (0, 2, 0), (0, 11, 0), 27000) for name in ("dElevation", "dDepth")
    ],
    "cuda-row-table-of-host-rows": [Says("follows `rain[g]`")],
    "cuda-shallow-copy-malloc-member": [Says("`p->coef` to `poly.coef`")],
    # Which thread it is depends on loaded data.
    "cuda-shared-histogram-mask-too-wide": [element("`counts`", 256, 256)],
    "cuda-shared-size-cached-from-first-call": [thread("w", 100, 0, 100), Says("needs 1600 bytes")],
    "cuda-shared-sized-for-storage-type": [thread("raw", 64, 0, 64), Says("needs 2048 bytes")],
    "cuda-sizeof-array-parameter": [Says("8 bytes, the size of a pointer"), Says("has 1024")],
    "cuda-sizeof-float-for-double": [
        thread("dev_balance", 0, 8, 1024),
        element("16384 bytes", 16383, 8192),
    ],
    "cuda-std-copy-into-device-buffer": [Says("the host writes to")],
    "cuda-stride-increment-wraps-int": [
        Says("reaches 2147483648", {"thread": [*FIRST], "block": [*FIRST]}),
        Says("wraps to -2147483648"),
    ],
    "cuda-stride-loop-runs-to-padded-size": [thread("d_inner", 86, 1, 1750)],
    "cuda-struct-array-filled-in-loop": [Says("follows `roster[s].grades`")],
    "cuda-unparenthesised-size-macro": [
        thread("d_padded", 248, 3, 1016),
        element("16064 bytes", 16063, 4064),
    ],
    "cuda-upload-count-not-bytes": [element("6000 of the 24000 bytes", 1500, 6000)],
    "cuda-volume-depth-unguarded": [thread("d_field", (0, 0, 2), (0, 0, 2), 6600)],
    "cuda-width-height-swapped-at-call": [thread("d_ink", 11, 1, 75)],
    "cuda-zero-grid-on-empty-batch": [Says("the grid's x size is 0")],
    "library-dynamic-shared-short-of-halo": [thread("window", 64, 0, 192)],
    "library-floored-grid-with-guard": [element("work up to 1000", 768, None)],
    "library-guard-greater-than": [thread("charge", 44, 2, 300)],
    "library-guarded-store-unguarded-load": [thread("meter", 188, 2, 700), Says("68 threads")],
    "library-missing-braces-under-guard": [thread("age", 4, 1, 900)],
    "library-one-axis-unguarded": [
        thread(name, (0, 5, 0), (0, 5, 0), 3150) for name in ("nir", "red", "index")
    ],
    "library-warp-row-guard-off-by-one": [thread("total", 64, 2, 10)],
    "library-wide-count-narrow-index": [
        Says("wraps to -2147483648", {"thread": [*FIRST], "block": [4194304, 0, 0]})
    ],
    "starpu-ndim-host-strides": [Says("argument `ld`", {"thread": [*FIRST], "block": [*FIRST]})],
    "starpu-vector-no-guard": [Says("24 threads", thread("", 104, 7, 1000).witness)],
    "torch-block-too-large-on-one-arm": [Says("2048 threads, over the limit of 1024")],
    "torch-output-on-cpu": [Says("argument `flags`", {"thread": [*FIRST], "block": [*FIRST]})],
    "torch-output-too-small": [thread("out", 231, 3, 999)],
    "torch-shared-sized-for-float": [thread("pool", 128, 0, 128), Says("needs 2048 bytes")],
    "torch-sizes-swapped": [Says("`gap", thread("", (0, 4, 0), (0, 1, 0), 1000).witness)],
}
# A launcher is checked against a size at which its grid is exact, so one such size stays allowed.
ASSUMED = {
    "library-dynamic-shared-short-of-halo": "radius == 64",
    "library-floored-grid-with-guard": "parcels == 1000",
    "library-guard-greater-than": "cells == 300 || cells == 384",
    "library-guarded-store-unguarded-load": "readings == 700 || readings == 768",
    "library-missing-braces-under-guard": "count == 900 || count == 1024",
    "library-one-axis-unguarded": "width == 70 && (height == 45 || height == 48)",
    "library-warp-row-guard-off-by-one": "(stations == 10 || stations == 12) && days == 50",
    "starpu-vector-no-guard": "n == 1000",
    "torch-output-too-small": "knots == 1000",
    "torch-sizes-swapped": "n_depots == 20 && n_shops == 50",
}
ARGUMENT = re.compile(r"(?:std::)?(?:ato[fil]|stoi|strtoul)\(argv\[(\d)\][^()]*\)")
MAIN = re.compile(r"main\(int argc[^)]*\)\s*\{")
LAUNCH = re.compile(r"^(?=.*<<<)", re.M)


def pinned(case):
    def pin(text):
        args = SPECS[case].get("args", [])
        if case in ASSUMED:
            return LAUNCH.sub(f"/* launchlint: assume {ASSUMED[case]} */", text)
        text = ARGUMENT.sub(lambda read: args[int(read[1]) - 1], text)
        return MAIN.sub(rf"\g<0> argc = {len(args) + 1};", text)

    return {path: pin(text) for path, text in program(case, "bad").items()}


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    return check_programs(tmp_path_factory.mktemp("pinned"), {case: pinned(case) for case in RIGHT})


def test_every_cuda_fault_has_a_row():
    faulty = {case for case, spec in SPECS.items() if spec["rules"]}
    assert {case for case in faulty if not case.startswith("opencl-")} == RIGHT.keys()


@pytest.mark.parametrize("case", RIGHT)
def test_the_numbers_are_right(reports, case):
    said = [
        (" ".join(found[key] for key in ("message", "label", "help")), found["witness"] or {})
        for found in alarms(reports[case])
    ]
    for words, witness in RIGHT[case]:
        wanted = (witness or {}).items()
        assert any(words in text and wanted <= given.items() for text, given in said), said
