"""Expressions and statements.

There are no lvalues: a place is an expression that gives its address, and reading it is an explicit
`Load`. References are pointers, and every conversion is an explicit `Cast`. A record or vector can
be a value: loading, passing, returning and assigning one copies its bytes. Copy constructors and
operators that do more are calls.

A `span` is the place in the user's file (for a macro, where it is used, or where its argument is
written). It is None inside stand-in headers and synthesised functions, where the caller's place
counts.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, Self, dataclass_transform

from launchlint.ir.source import Span, Text
from launchlint.ir.types import Storage, Type

if TYPE_CHECKING:
    # mypy compares named tuples field by field, which never ends for this recursive union.
    @dataclass_transform(frozen_default=True)
    class NamedTuple:
        def _replace(self, **changes: Any) -> Self: ...
else:
    from typing import NamedTuple


class Variable(NamedTuple):
    """A parameter, local or temporary."""

    slot: int  # unique in its function
    name: str  # "" for a temporary
    type: Type
    span: Span | None = None
    storage: Storage = ""  # "shared" with size 0 is `extern __shared__`
    destructor: FunctionRef | None = None  # called with its address when it goes out of scope
    alignment: int = 0  # what an attribute asks for


class Integer(NamedTuple):
    """Also booleans, enumerators, folded constants and, with a pointer type, null."""

    value: int
    type: Type


class SizeOf(NamedTuple):
    operand: Type  # as far as known: its kind may be "opaque"
    value: int
    of_expression: bool = False  # `sizeof x`, not `sizeof(T)`


class Floating(NamedTuple):
    value: float
    type: Type


class String(NamedTuple):
    """The address of a string literal."""

    text: Text


class Local(NamedTuple):
    """The address of a variable's own storage. A reference variable stores a pointer."""

    variable: Variable


class Global(NamedTuple):
    """The address of a global, a static member or a static local."""

    key: str
    name: str
    type: Type


class FunctionRef(NamedTuple):
    """The address of a function."""

    key: str  # the same in every unit: the plain name for C linkage, else a USR
    name: str  # qualified, without template arguments or inline namespaces: "std::vector::size"
    library: bool = False  # first declared in a stand-in header, or a compiler builtin
    noreturn: bool = False


class DynamicType(NamedTuple):
    """What a constructor of a polymorphic class stores, as a pointer, at offset 0."""

    record: str


class Field(NamedTuple):
    """The address of a member, a base class or a vector component."""

    base: Expr
    offset: int
    name: str  # "" for a base class
    type: Type  # of the member
    holder: Type | None = None  # the record, where the user's code names one of its members


class Offset(NamedTuple):
    """`base + amount * scale` bytes: subscripts and pointer arithmetic. `p - i` has scale < 0."""

    base: Expr
    amount: Expr
    scale: int
    span: Span | None = None
    unit: Type | None = None  # a type of unknown size: `scale` then counts those, not bytes


class Load(NamedTuple):
    address: Expr
    type: Type
    span: Span | None = None


Yields = Literal["new", "old", "address"]


class Assign(NamedTuple):
    """Evaluates `value`, then `address`, and stores."""

    address: Expr
    value: Expr
    type: Type
    span: Span | None = None  # of the left side
    yields: Yields = "new"


class Update(NamedTuple):
    """Compound assignment, `++` and `--`. For a pointer, `value` counts elements."""

    op: str  # as in Binary
    address: Expr
    value: Expr  # already converted to `computed_in`, except for shifts and pointers
    type: Type
    computed_in: Type
    span: Span | None = None
    yields: Yields = "new"


class Unary(NamedTuple):
    op: str  # - ~ !
    operand: Expr
    type: Type
    span: Span | None = None


class Binary(NamedTuple):
    """Arithmetic and comparison. Pointer `-` pointer gives bytes, which the front end divides."""

    op: str  # + - * / % << >> & | ^ < <= > >= == != && ||
    left: Expr
    right: Expr
    type: Type  # of the result
    span: Span | None = None


class Cast(NamedTuple):
    """A conversion between scalar types. Pointer-to-pointer casts may be left out."""

    operand: Expr
    type: Type
    span: Span | None = None
    explicit: bool = False


class Conditional(NamedTuple):
    """A condition, here and in statements, is any scalar; it holds if it is not zero."""

    condition: Expr
    then: Expr
    otherwise: Expr
    type: Type  # a pointer type if the arms are addresses


class Sequence(NamedTuple):
    """The comma operator and statement expressions."""

    before: tuple[Stmt, ...]
    result: Expr


class Aggregate(NamedTuple):
    """A record, array or vector value: zero except for the given parts. Also closures."""

    type: Type
    parts: tuple[tuple[int, Type, Expr], ...]  # byte offset, type, value


class Construct(NamedTuple):
    """A value built by a constructor, which gets the object's address before `arguments`.

    As the value of a Declare, Temporary, New or Initialise it builds in place. If `type` is an
    array, each element is built.
    """

    constructor: FunctionRef
    arguments: tuple[Expr, ...]
    type: Type
    span: Span | None = None
    zeroed: bool = False  # value-initialisation clears the object first


class Temporary(NamedTuple):
    """The address of a new object that holds `value`.

    The variable's destructor runs at the end of the statement or, if `extended`, of the block.
    """

    variable: Variable
    value: Expr
    extended: bool = False


class New(NamedTuple):
    """`new`: gives the address. `delete` is lowered to calls of the destructor and of `free`."""

    type: Type  # of one element
    elements: Expr | None  # None unless it is `new[]`
    value: Expr | None  # the initial value of each element; for a list, one of array type
    allocator: FunctionRef | None = None  # a class's own `operator new(size_t)`
    placement: Expr | None = None
    span: Span | None = None


class Call(NamedTuple):
    """A method gets its object's address first. Default arguments are filled in."""

    callee: Expr  # a FunctionRef, or an expression that gives a function's address
    arguments: tuple[Expr, ...]
    types: tuple[Type, ...]  # of each argument, after conversion to its parameter
    type: Type  # of the result; a pointer if it returns a reference
    span: Span | None = None
    virtual: bool = False
    site: Span | None = None  # the `Site.span`, if user code calls a launching library function


class Launch(NamedTuple):
    """`kernel<<<grid, block, shared, stream>>>(arguments)`; grid and block are dim3 values."""

    kernel: Expr
    grid: Expr
    block: Expr
    shared: Expr
    stream: Expr
    arguments: tuple[Expr, ...]
    span: Span
    site: Span
    types: tuple[Type, ...] = ()  # of the parameters, if it goes through a pointer


class Opaque(NamedTuple):
    """Evaluates `operands` and gives a value about which nothing is known, with no other effect."""

    type: Type
    operands: tuple[Expr, ...] = ()


class Lost(NamedTuple):
    """Code that is not known.

    damage    It did not parse, or the IR cannot express it. It may do anything, even return.
    call      A call of an undeclared name. `variables` are those that it may take by reference.
    elision   The author wrote `...` for it. `variables` are all that are in scope.

    It is a statement through Evaluate.
    """

    type: Type
    reason: str
    span: Span | None
    variables: tuple[Expr, ...] = ()  # a Local, Global or captured address for each one it names
    names: tuple[str, ...] = ()  # its other identifiers: it may call functions of these names
    cause: Literal["damage", "call", "elision"] = "damage"
    arguments: tuple[Expr, ...] = ()  # of a call
    types: tuple[Type, ...] = ()  # of each argument
    ends_branch: bool = False  # a call that is the last statement of an `if`, and so may well exit
    runs: FunctionRef | None = None  # what it calls any number of times, without naming it
    hides_call: bool = False  # it calls a function that is neither named nor known


class Throw(NamedTuple):
    span: Span | None = None


Expr = (
    Integer
    | SizeOf
    | Floating
    | String
    | Local
    | Global
    | FunctionRef
    | DynamicType
    | Field
    | Offset
    | Load
    | Assign
    | Update
    | Unary
    | Binary
    | Cast
    | Conditional
    | Sequence
    | Aggregate
    | Construct
    | Temporary
    | New
    | Call
    | Launch
    | Opaque
    | Lost
    | Throw
)


class Block(NamedTuple):
    """A scope. `for (init; ...)` and `if (init; ...)` are blocks that start with `init`."""

    statements: tuple[Stmt, ...]


class Evaluate(NamedTuple):
    expression: Expr


class Declare(NamedTuple):
    variable: Variable
    value: Expr | None = None  # a char array may be given a String
    size: Expr | None = None  # bytes of a variable-length array


class DeclareStatic(NamedTuple):
    """A static local: `value` is stored the first time that control passes here."""

    variable: Global
    value: Expr


class Initialise(NamedTuple):
    """Gives a member or base its first value."""

    address: Expr
    value: Expr
    type: Type


class If(NamedTuple):
    condition: Expr
    then: Stmt
    otherwise: Stmt | None = None
    span: Span | None = None


class Loop(NamedTuple):
    """Every loop. A range-for counts an index or advances an iterator."""

    condition: Expr | None
    body: Stmt
    step: Expr | None = None
    tests_first: bool = True
    span: Span | None = None


class Case(NamedTuple):
    values: tuple[int, ...]
    default: bool
    statements: tuple[Stmt, ...]  # control falls through to the next case


class Switch(NamedTuple):
    value: Expr
    cases: tuple[Case, ...]


class Jump(NamedTuple):
    kind: Literal["break", "continue", "goto"]
    label: str = ""
    span: Span | None = None


class Label(NamedTuple):
    name: str


class Return(NamedTuple):
    value: Expr | None = None
    elided: Variable | None = None  # the local that becomes the result, and is not destroyed


class Try(NamedTuple):
    body: Stmt
    handlers: tuple[Stmt, ...]


class Asm(NamedTuple):
    outputs: tuple[tuple[Expr, Type], ...]  # addresses
    inputs: tuple[Expr, ...]
    span: Span | None = None
    jumps: bool = False  # its text may end the thread or branch: exit, trap, bra
    only_computes: bool = False  # each of its instructions is known to touch registers only
    synchronises: bool = False  # it has a barrier or a fence


class Assume(NamedTuple):
    """A `launchlint:` comment: `assume value`, or `extent(pointer) = value` in elements."""

    value: Expr
    span: Span
    pointer: Expr | None = None
    element_size: int = 1
    on_entry: bool = False  # of an object from an unseen caller, not of one that is half changed


Stmt = (
    Block
    | Evaluate
    | Declare
    | DeclareStatic
    | Initialise
    | If
    | Loop
    | Switch
    | Jump
    | Label
    | Return
    | Try
    | Asm
    | Assume
)
