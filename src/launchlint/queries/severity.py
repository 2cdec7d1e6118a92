"""The one place where a severity is decided. Everything else records evidence, or sets a cap."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum

from launchlint.facts.findings import SEVERITIES, Severity


class Evidence(Enum):
    """Something known about a fault, and the most severe that it can then be."""

    # Which inputs it needs.
    ALWAYS = "error", "the program's own constants, or every input that gets there"
    ORDINARY_INPUT = "warning", "an ordinary input, or one that the program's own checks admit"
    EXTREME_INPUT = "note", "an input that needs over 1 GiB, is very large, or is not positive"
    REFUSED_LATER = "note", "an input that the program refuses later in the same run"
    CHOSEN_SHAPE = "note", "a value that the user chose, which sets only the launch's shape"
    IDLE_TRIP = "note", "a loop's trip with no work left, whose empty launch nobody checks"
    UNUSUAL_DEVICE = "note", "a device with limits that the launch does not suit"
    # Which precondition it breaks, that the program has and does not check.
    TINY_SIZE = "note", "only tiny sizes fail, and all larger ones are proved"
    INPUTS_DISAGREE = "note", "it is proved wherever a part is no larger than its whole"
    STORED_SIZE = "note", "a size that is not round, in a file that the program itself names"
    # What it rests on besides.
    LOADED_DATA = "warning", "suitable data has to be loaded"
    UNFOLLOWED_SIZE = "warning", "a size that was not followed has a value that the code expects"
    UNFOLLOWED_CONDITION = "warning", "a condition on the way did not parse, or is opaque"
    OVERLOOKED_AXIS = "warning", "the host expects so much work, as it tests another axis for it"
    IMPLIED_EXTENT = "warning", "the buffer's size is only what its launcher implies"
    COMPILER_CHOICE = (
        "warning",
        "the compiler places the array, or merges accesses, as usual",
    )
    ANY_SHAPE = "warning", "a kernel without a launch fails with small and large groups alike"
    TIMING = "warning", "the device may keep the threads in step, or the value may go unused"
    STORED_VALUES = "warning", "the values that two threads store have to differ, and to matter"
    READ_BY_KERNEL = "warning", "a kernel may read padding without its mattering to any result"
    GUESSED_CODE = "warning", "a name that is not declared, or a part left out, is as guessed"
    GUESSED_KERNEL = "warning", "it is not certain which kernel is launched"
    GUESSED_BUILD = "warning", "it needs a toolkit, a device or a flag that the project leaves open"
    GUESSED_KERNEL_AND_VALUES = "note", "neither the kernel nor a caller's values are certain"
    # What an unseen caller has to pass.
    CALLERS_AGREE = "warning", "values that agree with each other"
    CALLERS_DISAGREE = "note", "values that disagree with each other, or with a buffer's size"
    CALLER_BLOCK_SIZE = "note", "an unsuitable block size"
    CALLER_STRIDE = "note", "a stride or an offset that is no whole number of vectors"
    CALLER_VECTORS = "note", "a size that is no whole number of the vectors which are accessed"
    CALLER_SHAPE = "note", "a launch shape that is refused, other than by a modest buffer's size"
    CALLER_NULL = "note", "a null pointer"
    PROGRAM_STATE = "note", "a value in a global that the rest of a visible program sets"
    # Of a kernel that nothing in sight launches.
    OWN_BOUNDS = "warning", "the kernel breaks a bound that it tests or sets itself"
    UNSEEN_LAUNCH = "note", "a shape or arguments that its launches may well avoid"
    # Of a function that was analysed without its visible callers.
    CALLERS_NOT_FOLLOWED = "warning", "some way from them to the launch was not followed"
    CALLERS_MAY_PREVENT = "note", "they were followed, or they choose the value that breaks a limit"

    def __init__(self, ceiling: Severity, meaning: str):
        self.ceiling = ceiling
        self.meaning = meaning  # also keeps rows with one ceiling from being aliases


NO_CAP: Severity = "error"


def weakest(*severities: Severity) -> Severity:
    return max(severities, key=SEVERITIES.index)


def severity_of(evidence: Iterable[Evidence], cap: Severity = NO_CAP) -> Severity:
    """The weakest piece of evidence decides."""
    return weakest(cap, *(each.ceiling for each in evidence))
