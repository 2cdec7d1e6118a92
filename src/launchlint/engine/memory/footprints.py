"""Tells from its text whether a function can change anything but numbers in arrays."""

from __future__ import annotations

from launchlint.engine.machine import Machine
from launchlint.engine.memory import memory
from launchlint.engine.values import Choice, Pointer, Region, Value, targets
from launchlint.ir import nodes as ir
from launchlint.ir.program import Function
from launchlint.ir.types import Type
from launchlint.ir.walk import Node, walk

_NUMBERS = ("int", "float", "bool")
_UNSEEN_EFFECTS = (
    ir.Lost,
    ir.Asm,
    ir.New,
    ir.Construct,
    ir.Launch,
    ir.Initialise,
    ir.DeclareStatic,
)


class _Answers(dict[tuple[str, str], bool]):
    pass


def only_computes(m: Machine, function: Function) -> bool:
    """True if neither it nor a callee stores a pointer, a struct, a member or a global."""
    answers, key = m.caches.of(_Answers), (function.unit, function.key)
    if key not in answers:
        answers[key] = False  # for a recursive call
        nodes = list(walk(function.body))
        loaded = {id(_place(node.address)) for node in nodes if isinstance(node, ir.Load)}
        answers[key] = all(_is_harmless(m, node, function, loaded) for node in nodes)
    return answers[key]


def only_sets_floats(m: Machine, function: Function) -> bool:
    """It only computes, and no integer of its caller is within its reach."""

    def leads_to_floats(type: Type | None) -> bool:
        if type is not None and type.kind == "pointer":
            return leads_to_floats(type.element)
        return type is not None and type.kind == "float"

    types = (parameter.type for parameter in function.parameters)
    harmless = all(type.kind in _NUMBERS or leads_to_floats(type) for type in types)
    return harmless and only_computes(m, function) and not m.setup.program.uses_gpu(function)


def _place(address: ir.Expr) -> ir.Expr:
    while isinstance(address, ir.Offset):
        address = address.base
    return address


def _is_harmless(m: Machine, node: Node, function: Function, loaded: set[int]) -> bool:
    if isinstance(node, ir.Assign | ir.Update):
        return node.type.kind in _NUMBERS or isinstance(node.address, ir.Local)
    if isinstance(node, ir.Field):  # else its address is stored to, or handed on
        return id(node) in loaded or node.type.kind == "record"
    if isinstance(node, ir.Global):
        return id(node) in loaded and node.type.kind in _NUMBERS
    if isinstance(node, ir.Call):
        if node.virtual or not isinstance(node.callee, ir.FunctionRef):
            return False
        callee = m.setup.program.function(node.callee, function.unit)
        if callee is not None:
            return only_computes(m, callee)
        pointers = (type for type in node.types if type.kind not in _NUMBERS and not type.const)
        return node.callee.library and not node.callee.noreturn and not any(pointers)
    if isinstance(node, ir.Variable):
        return node.destructor is None
    return not isinstance(node, (*_UNSEEN_EFFECTS, ir.Throw))


def forget_numbers(m: Machine, function: Function, arguments: list[Value]) -> None:
    """What a function that only computes may have done."""
    reached = memory.reachable(m, arguments)
    held = (cell for region in reached for cell in memory.contents_of(m, region).cells.values())
    typed: list[tuple[Type, Value]] = [
        (cell.type, cell.value) for cell in held if isinstance(cell.value, Pointer | Choice)
    ]
    typed += zip((each.type for each in function.parameters), arguments, strict=False)
    written: dict[Region, None] = {}
    for type, value in typed:
        if type.kind == "pointer" and not (
            type.element and type.element.kind in ("record", "pointer")
        ):
            written.update((p.region, None) for _, p in targets(value))
    for region in reached:
        if region in written or not (
            region.element and region.element.kind in ("record", "pointer")
        ):
            memory.forget(m, region)
