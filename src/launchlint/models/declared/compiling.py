"""Models of a project's own opaque functions, compiled from what its config declares."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Literal, NamedTuple, Protocol

from launchlint.engine.memory.contents import invented
from launchlint.engine.model import CallSite, Given, Model, Unmodelled, dim3
from launchlint.engine.values import NOTHING, NULL, Value, integer
from launchlint.facts.scenario import Space
from launchlint.facts.trace import Argument
from launchlint.ir.program import Function
from launchlint.ir.types import POINTER
from launchlint.models import buffers
from launchlint.models.cuda import launches as cuda_launches
from launchlint.models.declared.prototypes import Prototype, parse_prototype
from launchlint.models.declared.roles import Operand, Role, compile_role, dereferenced

VARIADIC = "..."


class Declaration(Protocol):
    """The project layer's `CallModel`, which this layer may not import."""

    @property
    def prototype(self) -> str: ...
    @property
    def kind(self) -> Literal["allocate", "free", "copy", "launch"]: ...
    @property
    def roles(self) -> tuple[tuple[str, str], ...]: ...
    @property
    def space(self) -> Space: ...


class Bound(NamedTuple):
    """One call, with its roles evaluated."""

    call: CallSite
    space: Space
    roles: dict[str, Operand]
    positions: dict[str, int]  # of the argument, for each role that is just a parameter
    variadic: list[Operand]

    def value(self, role: str) -> Value:
        return self.roles[role].value

    def written(self, role: str) -> str:
        return self.call.written(self.positions[role]) if role in self.positions else ""


def compile_model(model: Declaration) -> tuple[str, Model]:
    """The function's name and its model. ValueError says what is malformed."""
    prototype, roles = _parsed(model.prototype, model.kind, model.roles)
    plain = {
        role: prototype.parameters.index(text.strip())
        for role, text in model.roles
        if text.strip() in prototype.parameters
    }

    def run(call: CallSite) -> Value:
        first = _first_argument(call, prototype)
        operands = Given(
            dereferenced(call, Operand(value, type)) if type.reference else Operand(value, type)
            for value, type in zip(call.arguments[first:], call.types[first:], strict=False)
        )
        bound = Bound(
            call,
            model.space,
            {name: role(call, operands) for name, role in roles.items()},
            {role: first + position for role, position in plain.items()},
            operands[len(prototype.parameters) :],
        )
        result = _KINDS[model.kind](bound)
        if call.thread is None:
            buffers.wait(call)  # it may do so, and then no read after it is stale
        return _success(call) if result is None else result

    return prototype.name, run


@cache
def _parsed(
    text: str, kind: str, given: tuple[tuple[str, str], ...]
) -> tuple[Prototype, dict[str, Role]]:
    prototype, roles = parse_prototype(text), {}
    for name, expression in given:
        if name == "arguments" and expression.strip() == VARIADIC:
            if not prototype.variadic:
                raise ValueError(f"`arguments` is `...`, but `{text}` is not variadic")
            continue
        try:
            roles[name] = compile_role(expression, prototype.parameters)
        except ValueError as error:
            raise ValueError(f"in `{name}`: {error}") from None
    if kind == "allocate" and "into" not in roles and prototype.returns_void:
        raise ValueError(f"`{prototype.name}` returns nothing, so `into` must name its result")
    return prototype, roles


def _first_argument(call: CallSite, prototype: Prototype) -> int:
    """A method gets its object first. Any other count of arguments means another overload."""
    scope = prototype.name.rpartition("::")[0]
    spare = len(call.arguments) - len(prototype.parameters)
    receiver = call.types[0].element if call.types else None
    first = int(bool(scope and spare > 0 and receiver and receiver.kind == "record"))
    if spare < first or (spare > first and not prototype.variadic):
        raise Unmodelled
    return first


def _success(call: CallSite) -> Value:
    result = call.node.type
    if result.kind == "void":
        return NOTHING
    if result.kind == "bool":
        return integer(1)
    return integer(0) if result.kind == "int" and result.size == 4 else invented(result, "opaque")


def _allocate(bound: Bound) -> Value | None:
    call = bound.call
    pointer = buffers.allocate(call, bound.space, bound.value("bytes"))
    pointer.region.initialised = True  # a pool may clear or reuse what it hands out
    if "into" not in bound.roles:
        return pointer
    if "into" in bound.positions and not call.types[bound.positions["into"]].reference:
        call.write(bound.positions["into"], POINTER, pointer)
    else:
        # A reference to a pointer may be named with or without `&`.
        target = bound.roles["into"]
        address = (target.address if "into" in bound.positions else None) or target.value
        call.memory.store(address, POINTER, pointer, call.node.span)
        holders = call.memory.live_targets(address)
        call.memory.name_after(pointer, holders[0][1].region.name, POINTER)
    return None


def _free(bound: Bound) -> None:
    buffers.release(bound.call, bound.value("pointer"))


def _copy(bound: Bound) -> None:
    def side(role: str) -> buffers.Side:
        element = bound.call.pointee(bound.positions[role]) if role in bound.positions else None
        return buffers.Side(bound.value(role), element, bound.written(role))

    buffers.transfer(bound.call, side("to"), side("from"), buffers.Shape(bound.value("bytes")))


def _launch(bound: Bound) -> None:
    call = bound.call
    sizes = [size for role in ("grid", "block") for size in dim3(bound.value(role))]
    shared = bound.value("shared") if "shared" in bound.roles else integer(0)

    def listed(kernel: Function | None) -> tuple[list[Value], tuple[Argument, ...]]:
        return [operand.value for operand in bound.variadic], ()

    packed = bound.roles.get("arguments")
    cuda_launches.launch(
        call,
        call.node.site or call.span,
        bound.value("kernel"),
        bound.written("kernel"),
        cuda_launches.Configuration(sizes, shared, NULL),
        listed if packed is None else cuda_launches.packed(call, packed.value),
    )


_KINDS: dict[str, Callable[[Bound], Value | None]] = {
    "allocate": _allocate,
    "free": _free,
    "copy": _copy,
    "launch": _launch,
}
