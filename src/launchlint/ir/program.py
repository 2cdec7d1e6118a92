"""Translation units, and the linked program that the engine asks for definitions."""

from collections.abc import Mapping
from typing import Literal, NamedTuple, Protocol

from launchlint.ir.nodes import Block, Expr, FunctionRef, Global, Variable
from launchlint.ir.source import Span, Text
from launchlint.ir.types import Record, Storage, Type

Language = Literal["cuda", "c", "c++", "opencl", "python"]


class Function(NamedTuple):
    key: str
    name: str  # as in FunctionRef
    display: str  # as a user would launch it: "ns::energy<float, 4>"
    unit: str  # the `Unit.path` in which its references resolve
    parameters: tuple[Variable, ...]  # a method's first is `this`
    result: Type
    body: Block  # a constructor's starts with its initialisers; a destructor's ends with members'
    span: Span | None  # None for a stand-in or synthesised function
    kernel: bool = False
    device_only: bool = False  # a kernel, or `__device__` without `__host__`
    internal: bool = False  # other units cannot link to it
    inline: bool = False  # inline, in-class, a lambda or an instantiation: many units may have it
    device_body: Block | None = None  # where `__CUDA_ARCH__` makes it differ from `body`
    max_threads: int = 0  # from __launch_bounds__; 0 if absent
    required_block: tuple[int, ...] = ()  # from reqd_work_group_size
    cluster: tuple[int, ...] = ()  # from __cluster_dims__
    unread_attributes: tuple[str, ...] = ()  # those that limit its launches, but did not fold
    wraps: tuple[Span, ...] = ()  # its sites that launch a kernel which it is given
    dormant: bool = False  # nothing here uses it, so it is no entry point and no one's caller


class GlobalVariable(NamedTuple):
    key: str
    name: str
    unit: str
    type: Type
    span: Span | None
    storage: Storage = ""
    value: Expr | None = None  # None: zero. It may use Temporary, but no other local.
    const: bool = False
    internal: bool = False
    alignment: int = 0  # what an attribute asks for
    # Nothing declares it. An "input" may be taken as the user's choice; an "unknown" may not.
    undeclared: Literal["", "input", "unknown"] = ""
    per_thread: bool = False
    destructor: FunctionRef | None = None
    sealed: bool = False  # no code but what its unit has lowered can name it
    late: bool = False  # a static local that gets its first value when control passes it


class Site(NamedTuple):
    """A launch in the text, whether or not it parsed."""

    span: Span  # where it is written: for a launch in a macro's body, in that body
    kernel: str  # as written; "" if the text does not name it
    lost: str = ""  # why some or all of its uses are missing from the IR
    inactive: bool = False  # this unit never compiles it: skipped #if, unused macro or template
    wrapped: bool = False  # it is in a wrapper, whose calls are sites in its place
    wrapper: Span | None = None  # of such a call: the site in the wrapper


class Diagnostic(NamedTuple):
    span: Span
    message: str
    annotation: bool = False  # about a malformed `launchlint:` comment, not about the code


class Unit(NamedTuple):
    path: str
    language: Language
    functions: Mapping[str, Function]
    variables: Mapping[str, GlobalVariable]  # definitions only
    records: Mapping[str, Record]
    sites: tuple[Site, ...] = ()  # in the file and in the project headers it includes
    errors: tuple[Diagnostic, ...] = ()  # the first few
    includes: tuple[str, ...] = ()  # every file read, except stand-ins
    missing: tuple[str, ...] = ()  # includes that were not found, as written
    assumed: tuple[str, ...] = ()  # what was added to the text to make it parse
    is_hip: bool = False


class Keepers(NamedTuple):
    """The functions through which other code may change a record's members, or some globals."""

    functions: tuple[Function, ...] = ()
    complete: bool = True  # all such code was read


class Program(Protocol):
    """The project as seen from one entry point."""

    def function(self, reference: FunctionRef, unit: str) -> Function | None:
        """The definition that a reference made in `unit` links to; None if absent or ambiguous."""

    def variable(self, reference: Global, unit: str) -> GlobalVariable | None: ...

    def record(self, name: str, unit: str) -> Record | None: ...

    def sites_below(self, function: Function) -> frozenset[Span]:
        """The launch sites in `function` and in all that it may call or take the address of."""

    def sites_named(self, names: tuple[str, ...], unit: str) -> frozenset[Span]:
        """`sites_below` for each function that `unit` could mean by these unqualified names."""

    def overriders(self, method: FunctionRef, unit: str) -> tuple[Function, ...]:
        """All that a virtual call may run in a whole program; none if one of them is not known."""

    def callers(self, library_function: str, unit: str) -> tuple[Function, ...]:
        """The functions of `unit` that call it themselves."""

    def constructed_globals(self, main: Function) -> tuple[tuple[Global, str], ...]:
        """The globals, each with its unit, whose initialisers run the user's code before `main`."""

    def uses_gpu(self, function: Function) -> bool:
        """Whether it may reach a launch or a CUDA or OpenCL memory call."""

    def globals_changed(self, function: Function) -> tuple[tuple[Global, str], ...]:
        """The globals, each with its unit, that it or a callee uses other than by loading them."""

    def globals_changed_by(
        self, names: tuple[str, ...], unit: str
    ) -> tuple[tuple[Global, str], ...]:
        """The same for any functions of these names."""

    def globals_named(self, function: Function) -> tuple[GlobalVariable, ...]:
        """Those of its own unit that it, or a callee in that unit, names."""

    def keepers(self, subject: Record | GlobalVariable, unit: str, widely: bool) -> Keepers:
        """`widely` also looks in a few other units that mention its name."""

    def language(self, unit: str) -> Language: ...

    def is_whole(self) -> bool:
        """Whether the entry point belongs to a program whose `main` is in the project."""

    def read_text(self, path: str, unit: str) -> Text | None:
        """The project file that the program built from `unit` would open by this path."""

    def compile_opencl(self, text: Text, options: str, unit: str) -> Unit:
        """Lower OpenCL C source. Afterwards the other methods resolve in the new unit too."""

    def compile_cuda(self, text: Text, options: str, unit: str) -> Unit:
        """The same for the CUDA source that a program gives to NVRTC."""

    def kernels_named(self, name: str, unit: str, options: str | None) -> tuple[Function, ...]:
        """The nearest project kernels of this name: CUDA ones, or with options, OpenCL ones."""
