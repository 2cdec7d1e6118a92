"""A witness made wholly concrete: all that is needed to repeat a launch or a copy on a device."""

from typing import Literal, NamedTuple

from launchlint.ir.source import Span
from launchlint.platforms import Api

Space = Literal["host", "pinned", "managed", "device", "shared", "constant", "private", "unknown"]


class Address(NamedTuple):
    buffer: int  # position in `Scenario.buffers`
    offset: int


class Datum(NamedTuple):
    """Known bytes. A null pointer is the integer 0."""

    offset: int
    size: int
    value: int | float | Address


class BufferImage(NamedTuple):
    name: str
    space: Space
    size: int  # where the allocation is not visible, what the launcher's contract implies
    data: tuple[Datum, ...] = ()  # other bytes are unknown, and zero will do
    reach: tuple[int, int] | None = None  # the bytes [low, high) that the launch touches, if known
    symbol: str = ""  # the __device__, __constant__ or __shared__ variable that it is
    declared: Span | None = None  # where that variable, or a thread's own, is declared
    dynamic: bool = False  # the launch's dynamic shared memory, or an OpenCL __local argument
    freed: bool = False


class ArgumentImage(NamedTuple):
    name: str
    type_name: str
    size: int  # of the parameter
    data: tuple[Datum, ...] = ()
    given_size: int | None = None  # what an untyped call passed, if that differs; 0: never set


class Fault(NamedTuple):
    """What a device should show.

    overrun       `size` bytes at `offset` of `buffer` are touched, outside it
    bad-pointer   `buffer` is dereferenced, but is host memory or freed; None: a null pointer
    unwritten     `size` bytes at `offset` of `buffer` are written by no thread
    rejected      the API refuses the launch: limits, divisibility or arguments
    copy          the API refuses to copy `size` bytes at `offset` of `buffer`; there is no kernel
    misaligned    `size` bytes are touched at once at `offset`, which is no multiple of `size`
    race          two threads touch `size` bytes at `offset` of `buffer`, in no order
    barrier       only some of its threads reach the barrier or shuffle at `access`
    """

    kind: Literal[
        "overrun", "bad-pointer", "unwritten", "rejected", "copy", "misaligned", "race", "barrier"
    ]
    buffer: int | None = None
    offset: int = 0
    size: int = 0
    write: bool = False
    access: Span | None = None
    loaded: bool = False  # it also needs suitable loaded data, which the scenario does not give


class Scenario(NamedTuple):
    api: Api
    fault: Fault
    buffers: tuple[BufferImage, ...]
    kernel: str = ""  # as a user would launch it, with template arguments
    kernel_key: str = ""
    kernel_span: Span | None = None
    unit: str = ""  # the file whose parse holds the kernel; for OpenCL, the host file
    source: str = ""  # the program's text, if it is compiled at run time
    options: str = ""  # OpenCL: its build options
    arguments: tuple[ArgumentImage, ...] = ()
    grid: tuple[int, ...] = ()  # CUDA: blocks. OpenCL: the global size.
    block: tuple[int, ...] = ()  # OpenCL: empty if the runtime chooses
    global_offset: tuple[int, ...] = ()
    work_dim: int = 3
    shared_bytes: int = 0
    shared_opt_in: int = 0  # cudaFuncAttributeMaxDynamicSharedMemorySize, if it was set
    max_threads: int = 0  # __launch_bounds__
    required_block: tuple[int, ...] = ()
    include_paths: tuple[str, ...] = ()  # that `unit` was parsed with
    defines: tuple[str, ...] = ()  # likewise, as NAME or NAME=VALUE
