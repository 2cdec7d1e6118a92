"""What happened during the symbolic execution of one entry point.

Sizes and offsets are terms, in bytes. A guard is the conditions under which a fact happens.
`order` grows with execution order.
"""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, Protocol

from launchlint.facts.findings import Reason
from launchlint.facts.ordering import START, Atomic, Barrier, Clock, Round
from launchlint.facts.profile import Profile
from launchlint.facts.scenario import ArgumentImage, BufferImage, Space
from launchlint.ir.source import Span
from launchlint.ir.types import Type
from launchlint.platforms import Api
from launchlint.solver.terms import FALSE, ONE, TRUE, ZERO, Term, Variable

Guard = tuple[Term, ...]
Triple = tuple[Term, Term, Term]
# variable: on the stack or in host statics.  symbol: a __device__, __constant__ or __shared__ one.
# dynamic: a launch's dynamic shared memory.  caller: from an unseen caller.  opaque: from unknown
# code.  summary: one of many made by a loop.  null, unset: no buffer at all.  handle: not memory.
Origin = Literal[
    "variable",
    "heap",
    "symbol",
    "dynamic",
    "caller",
    "opaque",
    "summary",
    "null",
    "unset",
    "handle",
]


class TensorShape(NamedTuple):
    """As far as it has been read: sizes beyond the tensor's last axis mean nothing."""

    elements: Term
    axes: Term
    sizes: tuple[Term, ...]
    strides: tuple[Term, ...]  # if it is dense


class Allocation:
    """A buffer. Two allocations are the same only if they are the same object."""

    def __init__(self, name: str, space: Space, origin: Origin, span: Span | None):
        self.name = name
        self.space = space
        self.origin = origin
        self.span = span
        self.element: Type | None = None  # what the program declared it to hold, if known
        self.initialised = origin not in (
            "variable",
            "heap",
        )  # its bytes have values from the start
        self.kernels_may: Literal["", "read", "write"] = ""  # if they may not do both
        # Of a library's array, whose layout and place an unseen caller may have chosen:
        self.dense: Term = TRUE  # unless this holds, it may have less memory than its extent
        self.on_device: Term = TRUE  # unless this holds, it is not in its space
        self.made_dense = False  # the program asked for it without gaps
        self.strided_extents: frozenset[Term] = frozenset()  # these hold for any layout
        self.tensor: TensorShape | None = None
        self.axis_of: Allocation | None = None  # it stands for one axis of that array


class Wrap(NamedTuple):
    """Arithmetic whose exact `value` may not fit `type`."""

    order: int
    value: Term
    type: Type
    guard: Guard  # in a kernel, from the launch on
    span: Span
    text: str
    modular: bool = False  # the engine went on with the wrapped value, not the exact one
    needs_large: bool = False  # it fits while all inputs are small
    host_function: Span | None = None  # the one that computes it; None in a kernel


class Measure(NamedTuple):
    """A `sizeof` that went into a value."""

    order: int
    operand: Type
    of_expression: bool


class Pending(NamedTuple):
    """Device work whose result the host may not read yet."""

    buffer: Allocation
    offset: Term
    size: Term
    span: Span
    cause: str  # "the launch of `scale`"
    remedy: str
    queue: object = None  # None: any wait may cover it
    events: tuple[object, ...] = ()  # waiting for one of these covers it
    needs_map: bool = False  # no wait is enough
    launch: int = 0  # the `order` of the launch, whose writes say which of the bytes are meant
    written_as: Allocation | None = None  # the device's buffer, if that mirrors these bytes


class MemberArray(NamedTuple):
    """An array inside a struct, from which a pointer was taken."""

    name: str
    type: Type
    start: Term  # in the buffer
    holder: Type
    position: int  # in the holder
    when: Term = TRUE  # the condition under which the pointer was taken from it
    subscripted: bool = False  # the access names the member itself
    alone: bool = False  # it is one element of an array whose strides are not known
    by_axes: bool = False  # it is one element of a tensor, whose indices were checked on each axis


class Slice(NamedTuple):
    """A place in a buffer that a kernel was given, or has named, as the start of an array."""

    name: str
    start: Term
    firm: bool = True  # False: a kernel's own pointer into global memory, often a mere shorthand


class Alignment(NamedTuple):
    """What an access needs of its address, where that is not plain."""

    bytes: int
    type: Type  # that needs it: the accessed one, or the struct whose member is accessed
    offset: Term  # of that object in the buffer
    base: Term  # the buffer's own address
    granted: int  # what that is known to be a multiple of; 0: it is taken to be suitable


class Access(NamedTuple):
    """A read or write by a thread or by the host."""

    order: int
    buffer: Allocation
    offset: Term
    size: Term
    write: bool
    guard: Guard  # in a kernel, only what the kernel adds to its launch's guard
    span: Span
    type: Type
    extent: Term | None  # None if the allocation is not visible
    at_least: Term | None = None  # what is known of an extent that is not
    alive: Term = TRUE
    freed_at: Span | None = None
    wraps: tuple[Wrap, ...] = ()
    pointer: str = ""  # the expression that it goes through, as written
    subscript: str = ""
    calls: tuple[Span, ...] = ()  # the calls that lead to it, outermost first
    pending: tuple[Pending, ...] = ()
    looped: bool = False  # it stands for every trip of a host loop
    when: Term = TRUE  # the part of `guard` under which the pointer points into this buffer
    registered: Term = FALSE  # host memory that the device can reach
    updates: bool = False  # a write that also reads, as an atomic does
    members: tuple[MemberArray, ...] = ()  # that it has to stay in, outermost first
    slice: Slice | None = None
    alignment: Alignment | None = None
    clock: Clock = START
    value: Term | None = None  # the integer that a thread stores or loads
    atomic: Atomic | None = None
    sources: tuple[Term, ...] = ()  # some terms that what a thread stores changes with
    literal: float | None = None  # what it stores, if that is a floating-point constant

    @property
    def phase(self) -> Term:
        """How many barriers of its block the thread has passed."""
        return self.clock.block

    by_axes: bool = False  # it stays in its tensor if the accesses to that one's axes do


class Limit(NamedTuple):
    """A kernel's comparison of a per-thread index with a value that is the same for all."""

    value: Term
    limit: Term
    inclusive: bool
    span: Span
    text: str

    @property
    def holds(self) -> Term:
        return self.value <= self.limit if self.inclusive else self.value < self.limit


class Tested(NamedTuple):
    """If `when` holds, then `side * value` is at most `most`, or the value is a NaN."""

    when: Term
    side: int  # 1 or -1
    most: Term
    strict: bool  # it is below `most`
    is_number: bool  # `when` rules out a NaN too
    single: bool  # the value is held in a `float`


class Collective(NamedTuple):
    """A thread joins a library's operation that was compiled for a block of one size."""

    name: str
    present: Term  # the threads that join it
    threads: Term  # those that it was compiled for
    needed: Term  # the fewest with which its result is right
    guard: Guard  # only what the kernel adds to its launch's guard
    span: Span


class Caveat(NamedTuple):
    """What a proof has to rule out: the reason stands if the guard can hold in the launch."""

    reason: Reason
    guard: Guard = ()


# What the address that an untyped call passes points to; "" if that is not known.
GivenAt = Literal["", "host", "null", "buffer"]


# elements: an array of another type.  reinterpreted: the same, in a way that may be meant.
# scalar: a number of another type.  wrapper: an object in place of its buffer.  local: local memory
# on one side only.  gaps: a view whose skipped elements are touched.
MisfitKind = Literal[
    "missing",
    "elements",
    "reinterpreted",
    "scalar",
    "host array",
    "wrapper",
    "local",
    "not a buffer",
    "not a value",
    "gaps",
    "transposed",
]


class Misfit(NamedTuple):
    """How what a Python host passes disagrees with the parameter."""

    kind: MisfitKind
    form: str = ""  # an `ir.python.Form`
    element: str = ""  # NumPy's name of its type
    made: Span | None = None
    refused: bool = False  # the library raises an exception
    when: Term = TRUE  # what a thread has to do for it to matter


class Argument(NamedTuple):
    name: str
    type: Type
    span: Span | None = None  # where it was set, if not at the launch
    value: Term | None = None  # of an integer
    targets: tuple[tuple[Allocation, Term], ...] = ()  # of a pointer: each buffer and offset
    given_size: Term | None = None  # the byte count that an untyped call states
    given_type: Type | None = None  # the object whose address an untyped call passes
    given_room: Term | None = None  # the bytes that can be read at that address
    missing: bool = False
    given_at: GivenAt = ""
    unset_when: Term = FALSE  # of an argument that only some paths set
    misfit: Misfit | None = None
    cut_from: Allocation | None = None  # whose address or handle was converted to a narrow number


class LayoutPair(NamedTuple):
    """One argument's type as the host and as an OpenCL kernel lay it out."""

    argument: str
    host: Type
    device: Type
    host_fields: tuple[tuple[str, int, Type], ...]  # scalars: path, offset, type
    device_fields: tuple[tuple[str, int, Type], ...]
    host_span: Span | None = None


class NDRange(NamedTuple):
    """An OpenCL enqueue as it was written."""

    work_dim: Term
    global_size: Triple
    local_size: Triple | None
    offset: Triple
    uniform: bool | None = True  # whether groups must divide the global size; None: unknown
    source: str = ""
    options: str = ""
    layouts: tuple[LayoutPair, ...] = ()


class Snapshot(Protocol):
    """The arguments and memory that a launch starts with."""

    def images(
        self, evaluate: Callable[[Term], int], wanted: Sequence[Allocation]
    ) -> tuple[tuple[ArgumentImage, ...], dict[Allocation, BufferImage]]:
        """Concrete arguments, and every buffer that they reach or that is `wanted`, in order."""


class Launch(NamedTuple):
    order: int
    api: Api
    site: Span
    span: Span
    kernel: str  # without template arguments
    display: str
    grid: Triple  # in blocks
    block: Triple
    shared: Term  # dynamic bytes
    guard: Guard
    running: Guard = ()  # the launch is accepted, and the thread is one of its threads
    block_index: Triple = (ZERO, ZERO, ZERO)
    thread_index: Triple = (ZERO, ZERO, ZERO)
    arguments: tuple[Argument, ...] = ()
    surplus: tuple[Argument, ...] = ()  # set beyond the kernel's last parameter
    accesses: tuple[Access, ...] = ()
    limits: tuple[Limit, ...] = ()
    wraps: tuple[Wrap, ...] = ()  # in its shape
    doubts: tuple[Reason, ...] = ()  # why the accesses may not be all
    analysed: bool = False
    kernel_span: Span | None = None
    static_shared: int = 0
    shared_opt_in: Term | None = None
    max_threads: int = 0
    required_block: tuple[int, ...] = ()
    ndrange: NDRange | None = None
    result_ignored: bool = False
    guessed: str = ""  # how the kernel was found, if that is not certain
    calls: tuple[Span, ...] = ()
    files: tuple[str, ...] = ()
    looped: bool = False
    ordinary: Guard = ()  # the part of `guard` that only says that sizes are positive
    kernel_key: str = ""
    unit: str = ""
    snapshot: Snapshot | None = None
    collectives: tuple[Collective, ...] = ()
    caveats: tuple[Caveat, ...] = ()
    cluster: tuple[Term, ...] = ()  # blocks on each axis, if it is launched in clusters
    barriers: tuple[Barrier, ...] = ()
    rounds: tuple[Round, ...] = ()
    imagined: bool = False  # nothing in sight launches the kernel, so it is run in any shape
    warp: int = 32
    grid_span: Span | None = None  # of the variable that holds its grid

    @property
    def threads(self) -> Term:
        """Per block."""
        return self.block[0] * self.block[1] * self.block[2]


class Endpoint(NamedTuple):
    """One side of a transfer."""

    buffer: Allocation
    offset: Term
    extent: Term | None
    alive: Term = TRUE
    freed_at: Span | None = None
    row_pitch: Term = ZERO
    slice_pitch: Term = ZERO
    element: Type | None = None  # what the pointer was declared to point to
    text: str = ""
    pending: tuple[Pending, ...] = ()


class Transfer(NamedTuple):
    """A copy or fill of `depth` slices of `height` rows of `width` bytes."""

    order: int
    function: str
    span: Span
    guard: Guard
    target: Endpoint | None
    source: Endpoint | None  # None for a fill, or for an array or image
    width: Term
    height: Term = ONE
    depth: Term = ONE
    # The sides that the call names, if it does: "host" or "device".
    stated_target: str = ""
    stated_source: str = ""
    measures: tuple[Measure, ...] = ()
    wraps: tuple[Wrap, ...] = ()
    api: Api = "cuda"
    calls: tuple[Span, ...] = ()
    looped: bool = False
    when: Term = TRUE  # the part of `guard` under which the pointers point into these buffers
    checked: bool = False  # the program looks at the call's status

    def end(self, side: Endpoint) -> Term:
        """The offset just past the last byte that it touches on one side."""
        rows = (self.depth - 1) * side.slice_pitch + (self.height - 1) * side.row_pitch
        return side.offset + rows + self.width


class Reservation(NamedTuple):
    """The call that made a buffer."""

    order: int
    buffer: Allocation
    size: Term
    guard: Guard
    span: Span
    measures: tuple[Measure, ...] = ()
    wraps: tuple[Wrap, ...] = ()
    checked: bool = False  # the program looks at the call's status


class Refusal(NamedTuple):
    """The host gives up: it asserts, throws, aborts or exits with a failure."""

    order: int
    guard: Guard


class Touch(NamedTuple):
    """Code that was not followed may have written anywhere in a buffer."""

    order: int
    buffer: Allocation


class StatusCheck(NamedTuple):
    """The host asks whether the launches so far were accepted."""

    order: int


class Assumption(NamedTuple):
    """A `launchlint:` comment, and the guard that stood before it."""

    order: int
    condition: Term
    guard: Guard
    span: Span


class Miss(NamedTuple):
    """Launch sites that may be reached in a way that was not followed."""

    order: int
    sites: frozenset[Span]
    reason: str
    over_budget: bool = False


Fact = Launch | Transfer | Reservation | Refusal | Access | Touch | Assumption | Miss


class Trace(NamedTuple):
    profile: Profile
    launches: tuple[Launch, ...]
    transfers: tuple[Transfer, ...]
    reservations: tuple[Reservation, ...]
    host_accesses: tuple[Access, ...]
    touches: tuple[Touch, ...]
    assumptions: tuple[Assumption, ...]
    misses: tuple[Miss, ...]
    defaults: tuple[tuple[Variable, int], ...] = ()  # the inputs of a run without arguments
    guesses: tuple[tuple[Span | None, str], ...] = ()  # what a trusting run assumes, and where
    undeclared: tuple[Variable, ...] = ()  # one for each such name, which its value `depends` on
    refusals: tuple[Refusal, ...] = ()
    checks_status: bool = False  # so a launch that is refused does not go unnoticed
    open_state: bool = False  # it uses a buffer from a member or a global that anyone may set
