"""The expressions whose values reach a fault, each with the part that it plays there."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from launchlint.repairs.names import Names
from launchlint.repairs.syntax import Code, names_in

# size: of the buffer.  shape: of the launch.  amount: an argument of the call that is at fault.
Role = Literal["index", "guard", "size", "shape", "amount"]
_HANDLE = re.compile(r"cl_(?:context|command_queue|kernel|program|mem|event)|Stream_t|cl::[BCKP]")
_FURTHEST = 6
_MOST_FLOWS = 120
_CONDITIONALS = ("if_statement", "for_statement", "while_statement", "conditional_expression")
_EXITS = ("return_statement", "continue_statement", "break_statement")


class Flow(NamedTuple):
    code: Code
    role: Role
    distance: int = 0  # how many names lie between it and the fault
    name: str = ""  # whose value it is


def followed(seeds: Iterable[Flow], names: Names) -> list[Flow]:
    """The seeds and all that they are computed from, nearest first."""
    found: dict[tuple[Code, Role], Flow] = {}
    pending = deque(seeds)
    while pending and len(found) < _MOST_FLOWS:
        flow = pending.popleft()
        if found.setdefault((flow.code, flow.role), flow) is flow and flow.distance < _FURTHEST:
            for use in names_in(flow.code):
                if _carries_a_value(use, flow.role, names):
                    pending += (
                        Flow(value, _role_of(value, flow.role), flow.distance + 1, use.text)
                        for value in names.values(use)
                    )
    return list(found.values())


def _role_of(value: Code, role: Role) -> Role:
    return "size" if role == "index" and value.parent.kind == "array_declarator" else role


def _carries_a_value(use: Code, role: Role, names: Names) -> bool:
    found = names.declaration(use)
    if found and _HANDLE.search(found.type):
        return False
    return role != "index" or not use.enclosing("sizeof_expression")


def conditions_over(code: Code) -> Iterator[Code]:
    """The conditions in its function that decide whether it runs."""
    function = code.function
    for inner in code.ancestors():
        outer = inner.parent
        condition = outer.field("condition")
        if inner == function:
            return
        if outer.kind in _CONDITIONALS and condition and not condition.holds(code):
            yield condition.bare
        elif outer.kind == "function_definition" and outer != function:  # a loop macro
            yield from next(outer.walk("parameter_list"), inner).parts[1:]
        elif outer.kind == "compound_statement":
            earlier = (each for each in reversed(outer.parts) if each.end <= inner.start)
            yield from filter(None, map(exit_condition, earlier))


def exit_condition(statement: Code) -> Code | None:
    """The condition of an `if` that does nothing but leave."""
    condition, body = statement.field("condition"), statement.field("consequence")
    if statement.kind != "if_statement" or not condition or not body:
        return None
    last = body.parts[-1] if body.kind == "compound_statement" and body.parts else body
    return condition.bare if last.kind in _EXITS else None
