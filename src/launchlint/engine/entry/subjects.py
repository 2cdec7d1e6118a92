"""Whose state an entry point starts from, and which functions make and change that state."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from launchlint.engine.entry.slots import leaves
from launchlint.engine.machine import Machine
from launchlint.ir import nodes as ir
from launchlint.ir.program import Function, GlobalVariable
from launchlint.ir.types import GUESSED_LAYOUT, UNKNOWN_SIZE, Record, Type

MAX_SETTERS = 40


class Subject(NamedTuple):
    """An object that the entry point is given, or else the globals that it uses."""

    makers: tuple[Function, ...]
    setters: tuple[Function, ...]
    parameter: ir.Variable | None = None
    variables: tuple[GlobalVariable, ...] = ()
    whole: bool = True  # all of the object's members count, and not only the sealed ones


def is_constructor(function: Function) -> bool:
    scope, _, name = function.name.rpartition("::")
    return bool(scope) and scope.rpartition("::")[2] == name


def points_to(type: Type, record: Type | None) -> bool:
    element = type.element if type.kind == "pointer" else None
    return element is not None and record is not None and element.name == record.name


def hands_out(type: Type, record: Type | None) -> bool:
    """Whether a parameter is the place for a new object's address."""
    return type.kind == "pointer" and type.element is not None and points_to(type.element, record)


def objects(m: Machine) -> Iterator[tuple[ir.Variable, Record]]:
    """The entry point's parameters that point to a record of the project."""
    entry = m.setup.entry
    for parameter in entry.parameters[is_constructor(entry) :]:
        element = parameter.type.element if parameter.type.kind == "pointer" else None
        if element is None or element.name.endswith((GUESSED_LAYOUT, UNKNOWN_SIZE)):
            continue
        record = m.setup.program.record(element.name, entry.unit)
        if record is not None and record.members and not record.library:
            yield parameter, record


def of_object(m: Machine, parameter: ir.Variable, record: Record) -> Subject | None:
    """Unless the run is trusting, only one whose slots no unseen code can set."""
    trusting, of = m.setup.trusting, parameter.type.element
    if not (trusting or record.hidden or record.methods):
        return None
    functions, complete = m.setup.program.keepers(record, m.setup.entry.unit, trusting)
    methods = {method.key for method in record.methods}
    makers: list[Function] = []
    setters: list[Function] = []
    strangers: list[Function] = []  # they reach an object that they are not given
    for function in functions:
        given = [points_to(each.type, of) for each in function.parameters]
        if is_constructor(function) and given[:1] == [True]:
            (setters if any(given[1:]) else makers).append(function)
        elif any(given):
            setters += [function] * ("::~" not in function.name)
        elif points_to(function.result, of) or any(
            hands_out(p.type, of) for p in function.parameters
        ):
            makers.append(function)
        else:
            strangers.append(function)
    # Nobody else can construct a struct that is defined in a source file.
    handle = record.hidden and any(not is_constructor(maker) for maker in makers)
    if handle and not methods:
        makers = [maker for maker in makers if not is_constructor(maker)]
    linked = any(points_to(member.type, of) for member in record.members)
    complete &= not linked and not any(handle or each.key in methods for each in strangers)
    if len(setters) > MAX_SETTERS or not (
        trusting or (complete and makers and (handle or methods))
    ):
        return None
    return Subject(tuple(makers), tuple(setters), parameter, whole=trusting or handle)


def host_globals(m: Machine, function: Function) -> list[GlobalVariable]:
    """Those below a function that may change, and whose first value is known."""
    return [
        each
        for each in m.setup.program.globals_named(function)
        if each.span is not None
        and not (each.const or each.storage or each.undeclared or each.late or each.per_thread)
    ]


def is_unchanging(m: Machine, variable: GlobalVariable) -> bool:
    if not variable.sealed:
        return False
    functions, complete = m.setup.program.keepers(variable, variable.unit, widely=False)
    return complete and not functions


def of_globals(m: Machine) -> Subject | None:
    """Those that the entry point uses, and those that the setters of their buffers go by."""
    trusting, kept = m.setup.trusting, []
    setters: dict[str, Function] = {}
    waiting = {each.key: each for each in host_globals(m, m.setup.entry)}
    seen, has_pointer = set(waiting), False
    while waiting:
        each = waiting.pop(next(iter(waiting)))
        if not (trusting or each.sealed) or is_unchanging(m, each):
            continue
        widely = trusting and not each.internal
        functions, complete = m.setup.program.keepers(each, each.unit, widely)
        if complete or trusting:
            kept.append(each)
            setters.update((function.key, function) for function in functions)
            points = any(
                leaf.type.kind == "pointer" for leaf in leaves(m, "", each.type, each.unit)
            )
            has_pointer |= points
            for function in functions if points else ():
                named = host_globals(m, function)
                waiting |= {g.key: g for g in named if g.key not in seen and g.type.kind == "int"}
                seen.update(waiting)
    if len(setters) > MAX_SETTERS or not has_pointer:
        return None
    return Subject((), tuple(setters.values()), variables=tuple(kept))
