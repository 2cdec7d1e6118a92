"""Where variables live: locals and their scopes, globals, literals and functions."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from launchlint.engine.machine import Frame, Machine
from launchlint.engine.memory.contents import ZEROS, filler, overwritten
from launchlint.engine.memory.memory import forget, new_region, poke
from launchlint.engine.parts import LoopContext, OverBudget
from launchlint.engine.premises import concurrency, statics, unseen_effects
from launchlint.engine.state import Path, PathEnded, State
from launchlint.engine.values import Choice, Contents, Int, Pointer, Region, Value, handle, targets
from launchlint.facts.findings import Reason
from launchlint.facts.scenario import Space
from launchlint.facts.trace import Origin
from launchlint.ir import nodes as ir
from launchlint.ir.program import Function, GlobalVariable
from launchlint.ir.source import Span, Text
from launchlint.ir.types import (
    POINTER,
    UINT,
    UNKNOWN_SIZE,
    VOID,
    Type,
    alignment_of,
    has_unknown_size,
)
from launchlint.solver.operators import mod
from launchlint.solver.terms import (
    CONDITION_OPS,
    INPUT_KINDS,
    Term,
    Variable,
    const,
    subterms,
)

T = TypeVar("T")
THREAD_VARIABLES = ("threadIdx", "blockIdx", "blockDim", "gridDim")
_LOCAL_MEMORY = 512 << 10  # bytes for one thread
_LARGEST_TYPE = 2**20


class Code(NamedTuple):
    """What a function pointer points to."""

    reference: ir.FunctionRef
    unit: str


def function_in(m: Machine, region: Region) -> Function | None:
    """The function that a region stands for, if it is code and its body is known."""
    code = region.payload
    return m.setup.program.function(*code) if isinstance(code, Code) else None


class Placed(NamedTuple):
    """A constructor call whose object has its address already."""

    construct: ir.Construct
    address: Value


def scalar_element(type: Type) -> Type:
    while type.kind == "array" and type.element is not None:
        type = type.element
    return type


def size_of(m: Machine, type: Type) -> Term:
    """For a type that is not declared, a value that proofs and witnesses must hold for."""
    if not has_unknown_size(type):
        return const(type.size)
    element = scalar_element(type)
    if element.name not in m.globals.sizes:
        name = f"sizeof({element.name.removesuffix(UNKNOWN_SIZE)})"
        size = m.globals.sizes[element.name] = Variable(name, "opaque", element.size, _LARGEST_TYPE)
        size.fixed = True
        size.axiom = mod(size, alignment_of(element)).equals(0)
    return m.globals.sizes[element.name] * (type.size // (element.size or 1))


def _lay_out(region: Region, variable: ir.Variable | GlobalVariable) -> None:
    region.element = scalar_element(variable.type)
    region.alignment = max(alignment_of(region.element), variable.alignment)


def declare(m: Machine, variable: ir.Variable, size: Term | None = None) -> Pointer:
    if variable.storage == "shared" and m.thread is not None:
        region = _shared(m, (m.frame.function.key, variable.slot), variable)
    else:
        space: Space = "host" if m.thread is None else "private"
        if size is None and variable.type.size:
            size = size_of(m, variable.type)
        if m.thread is not None and variable.type.size > _LOCAL_MEMORY:
            m.caveat(
                Reason(
                    "attribute", f"`{variable.name}` is too large for a thread", "", variable.span
                )
            )
        region = new_region(m, variable.name, space, "variable", variable.span, size)
        region.read_only = variable.storage == "constant"
        _lay_out(region, variable)
    m.frame.locals[variable.slot] = region
    return Pointer(region)


def _shared(m: Machine, key: tuple[str, int], variable: ir.Variable | GlobalVariable) -> Region:
    thread = m.thread
    assert thread is not None
    if not variable.type.size and thread.dynamic is not None:
        thread.dynamic.name = thread.dynamic.name or variable.name
        return thread.dynamic
    if key not in thread.shared:
        size = size_of(m, variable.type) if variable.type.size else None
        region = thread.shared[key] = Region(variable.name, "shared", "symbol", variable.span, size)
        _lay_out(region, variable)
    return thread.shared[key]


def local_address(m: Machine, node: ir.Local) -> Pointer:
    region = m.frame.locals.get(node.variable.slot)
    if region is None:
        # A jump or a parse error skipped its declaration.
        region = declare(m, node.variable).region
        if region.space != "shared":
            m.state.store[region] = Contents(filler("opaque"))
    return Pointer(region)


def destroy(m: Machine, region: Region, variable: ir.Variable) -> None:
    if variable.destructor is not None and region in m.state.store:
        address = ir.Local(variable)
        m.frame.locals[variable.slot] = region
        m.evaluate(ir.Call(variable.destructor, (address,), (POINTER,), VOID, variable.span))


def with_temporaries(m: Machine, action: Callable[[], T]) -> T:
    """Runs `action`, then destroys the temporaries that it made."""
    temporaries = m.frame.temporaries
    before = len(temporaries)
    try:
        result = action()
        while len(temporaries) > before:
            region, variable = temporaries.pop()
            destroy(m, region, variable)
            region.destroyed = True
            m.frame.scopes[-1].append((region, variable._replace(destructor=None)))
        return result
    finally:
        del temporaries[before:]


def full_expression(m: Machine, node: ir.Expr) -> Value:
    return with_temporaries(m, lambda: m.evaluate(node))


def destroy_copy(m: Machine, parameter: ir.Variable, value: Value, span: Span) -> None:
    """Ends the life of an object that was passed by value."""
    copy = parameter._replace(slot=-2, span=span)
    address = declare(m, copy)
    poke(m, address, copy.type, value)
    destroy(m, address.region, copy)


def unwind(m: Machine, depth: int, keep: ir.Variable | None = None) -> None:
    """Ends the life of the variables in the scopes from `depth` on."""
    for scope in reversed(m.frame.scopes[depth:]):
        for region, variable in reversed(scope):
            if keep is None or variable.slot != keep.slot:
                destroy(m, region, variable)
            m.state.store.pop(region, None)


def global_address(m: Machine, node: ir.Global) -> Pointer:
    region = global_region(m, node, m.unit)
    unseen_effects.named(m, region)
    concurrency.named(m, region)
    on_device = region.origin == "symbol" and region.space in ("device", "constant")
    return Pointer(_placeholder(m, region) if on_device and _in_host_code(m) else region)


def _in_host_code(m: Machine) -> bool:
    return m.thread is None and not m.globals.for_device


def _placeholder(m: Machine, variable: Region) -> Region:
    """What the name of a device variable means in host code. Its one alias is the variable."""
    if variable not in m.globals.objects:
        region = Region(variable.name, "host", "symbol", variable.span, variable.extent)
        region.element, region.read_only = variable.element, variable.read_only
        region.initial = variable.initial if variable.read_only else Contents(filler("opaque"))
        region.aliases, region.id = (variable,), 0
        m.globals.objects[variable] = region
    return m.globals.objects[variable]


def global_region(m: Machine, node: ir.Global, unit: str) -> Region:
    if node.name in THREAD_VARIABLES and m.thread is not None:
        return _coordinates(m, THREAD_VARIABLES.index(node.name))
    definition = m.setup.program.variable(node, unit)
    if definition is None:
        definition = GlobalVariable(
            node.key, node.name, "", node.type, None, value=ir.Opaque(node.type)
        )
    if definition.storage == "shared" and m.thread is not None:
        return _shared(m, (definition.key, -1), definition)
    # Device code that names a host constant gets a copy of its own.
    folded = m.thread is not None and not definition.storage
    key = (definition.key + "@device" * folded, definition.unit if definition.internal else "")
    if key not in m.globals.variables:
        own: Space = "constant" if definition.const else "device"  # a kernel's static local
        space: Space = definition.storage or (own if folded else "host")
        size = size_of(m, definition.type) if definition.type.size else None
        origin: Origin = "variable" if space == "host" else "symbol"
        region = Region(definition.name, space, origin, definition.span, size)
        _lay_out(region, definition)
        region.initialised, region.read_only = True, definition.const
        m.globals.variables[key] = region
        if space == "host" and definition.span is not None and not definition.internal:
            unseen_effects.share(m, region)
        if definition.per_thread:
            concurrency.keep_per_thread(m, region)
        statics.made(m, definition)
        _initialise_global(m, region, definition)
    return m.globals.variables[key]


def _coordinates(m: Machine, which: int) -> Region:
    assert m.thread is not None
    key = (THREAD_VARIABLES[which], -2)
    if key not in m.thread.builtins:
        region = m.thread.builtins[key] = Region(key[0], "private", "handle", None, const(12))
        region.initial = Contents(ZEROS)
        for axis, term in enumerate(m.thread.coordinates[which]):
            region.initial = overwritten(region.initial, 4 * axis, 4, Int(term), UINT)
    return m.thread.builtins[key]


def _initialise_global(m: Machine, region: Region, definition: GlobalVariable) -> None:
    if definition.undeclared:
        region.initial, region.extent = _undeclared_contents(m, definition), None
        return
    region.initial = Contents(ZEROS)
    unknown = not m.globals.whole_program or (
        m.globals.symbols_unknown and region.origin == "symbol"
    )
    if unknown and not definition.const:
        region.initial = Contents(filler("caller" if region.space == "host" else "data"))
        region.initial.fill.source.is_state = m.setup.program.is_whole()
    elif definition.value is None and region.space == "host" and not definition.internal:
        m.globals.unset.append(region)
        if m.globals.unseen_code:
            region.initial = Contents(filler("opaque"))
    elif definition.value is not None:
        before_main = State(Path(), {region: region.initial})
        frame = Frame(m.setup.entry._replace(unit=definition.unit or m.unit), definition.span, None)
        with m.detour(before_main), m.inside(frame), m.within(LoopContext(m.loops.unrolled)):
            outer, m.globals.for_device = m.globals.for_device, region.space != "host"
            try:
                initialise(m, Pointer(region), definition.type, definition.value)
            except (PathEnded, OverBudget):
                region.initial = Contents(filler("opaque"))
            else:
                # It ran before main, so whatever it made has been there on every path.
                for made, contents in m.state.store.items():
                    made.initial = contents
            finally:
                m.globals.for_device = outer


def _undeclared_contents(m: Machine, definition: GlobalVariable) -> Contents:
    is_input = definition.undeclared == "input"
    if is_input:
        guess = f"`{definition.name}` is an input of type `{definition.type.name}`"
        m.recorder.guesses[None, guess] = None
    if definition.key not in m.globals.undeclared:
        mark = Variable(definition.name, "lost", 0, 1)
        m.recorder.undeclared.append(mark)
        trusted = is_input and m.setup.trusting
        fill = filler("caller") if trusted else filler("lost", frozenset((mark,)))
        m.globals.undeclared[definition.key] = Contents(fill)
    return m.globals.undeclared[definition.key]


def forget_symbols(m: Machine) -> None:
    """Any device global may have been written, also one that has not been named yet."""
    for region in m.globals.variables.values():
        if region.origin == "symbol":
            forget(m, region)
    m.globals.symbols_unknown = True


def forget_written_symbols(m: Machine) -> None:
    """What was stored in device globals so far may no longer be there."""
    for region in m.globals.variables.values():
        if region.origin == "symbol" and region in m.state.store:
            forget(m, region)


def expose_unset_globals(m: Machine) -> None:
    """A function without a body may be the one that gives a global its first value."""
    m.globals.unseen_code = True
    for region in m.globals.unset:
        if region not in m.state.store and region.initial and region.initial.fill is ZEROS:
            m.state.store[region] = Contents(filler("opaque"))


def initialise(m: Machine, address: Value, type: Type, value: ir.Expr) -> None:
    """Gives a new object its first value."""
    if isinstance(value, ir.Construct):
        m.handlers[Placed](m, Placed(value, address))
    elif isinstance(value, ir.String) and type.kind == "array":
        for _, pointer in targets(address):
            if pointer.offset.constant == 0 and pointer.region.element == type.element:
                m.state.store[pointer.region] = text_contents(value.text)
                return
        poke(m, address, type, m.evaluate(ir.Opaque(type)))
    else:
        poke(m, address, type, m.evaluate(value))


def text_contents(text: Text | None) -> Contents:
    return Contents(filler("data"), text=text)


def string_address(m: Machine, node: ir.String) -> Pointer:
    key = (id(node), m.thread is None)
    if key not in m.globals.objects:
        space: Space = "host" if m.thread is None else "constant"
        size = const(len(node.text.value.encode(errors="replace")) + 1)
        region = m.globals.objects[key] = Region("", space, "variable", None, size, payload=node)
        region.initial = text_contents(node.text)
        region.initialised = region.read_only = True
    return Pointer(m.globals.objects[key])


def function_address(m: Machine, node: ir.FunctionRef) -> Pointer:
    function = m.setup.program.function(node, m.unit)
    key = (node.key, function.unit if function is not None and function.internal else "")
    return _code_address(m, key, node.name, Code(node, m.unit))


def type_tag(m: Machine, node: ir.DynamicType) -> Pointer:
    return _code_address(m, node, f"vtable for {node.record}", (node.record, m.unit))


def _code_address(m: Machine, identity: object, name: str, payload: object) -> Pointer:
    """The host and the device each have their own copy of a function or a vtable."""
    key = (identity, _in_host_code(m))
    if key not in m.globals.objects:
        region = m.globals.objects[key] = handle(name, payload).region
        region.space = "host" if _in_host_code(m) else "unknown"
        region.id = 0  # it was always there
    return Pointer(m.globals.objects[key])


def wants_name(m: Machine, value: Value) -> bool:
    if isinstance(value, Int):
        return not m.recorder.provisional.isdisjoint(value.term.variables)
    return isinstance(value, Pointer | Choice)


def name_later(m: Machine, value: Variable) -> None:
    m.recorder.provisional.add(value)


def name_after(m: Machine, value: Value, name: str, type: Type) -> None:
    """Buffers and inputs are named after the first variable that the user stores them in."""
    if isinstance(value, Pointer | Choice):
        for _, pointer in targets(value):
            region = pointer.region
            if region.origin in ("heap", "caller", "opaque", "unset"):
                # A name from inside an allocating helper gives way to its caller's.
                depth = len(m.frame.calls)
                if name and region.origin == "caller" and "(" in region.name:
                    region.name = name
                if name and (
                    not region.name or (region.origin == "heap" and depth < region.named_at)
                ):
                    region.name, region.named_at = name, depth
                if region.element is None and type.element is not None and type.element.size:
                    region.element = scalar_element(type.element)
    elif (
        isinstance(value, Int)
        and m.recorder.provisional
        and value.term.op in ("var", "ite", "wrap")
    ):
        # `width = n > 1024 ? 256 : 64` is not another name for `n`.
        held = subterms([value.term], lambda term: term.op not in CONDITION_OPS)
        fresh = [
            term for term in held if isinstance(term, Variable) and term in m.recorder.provisional
        ]
        if len(fresh) == 1:
            fresh[0].name = name.removeprefix("*")
            m.recorder.provisional.remove(fresh[0])


def mark_sizes(term: Term) -> None:
    """The inputs that a size is computed from are positive when they are ordinary."""
    waiting, seen = [term], set()
    while waiting:
        part = waiting.pop()
        if part not in seen and part.op not in CONDITION_OPS:
            seen.add(part)
            waiting.extend(part.args)
            if isinstance(part, Variable) and part.kind in INPUT_KINDS and part.high > 1:
                part.is_size = True
