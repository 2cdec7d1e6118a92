"""OpenCL C's builtins: work-item functions, vector loads and stores, atomics and copies."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

from launchlint.engine import arithmetic
from launchlint.engine.machine import Thread
from launchlint.engine.memory.contents import filler, invented, select
from launchlint.engine.model import CallSite, Model, Unmodelled
from launchlint.engine.values import Int, Value, marks_of, moved, truth, type_range
from launchlint.facts.findings import Reason
from launchlint.facts.ordering import Atomic
from launchlint.facts.trace import Triple
from launchlint.ir import nodes as ir
from launchlint.ir.types import OPAQUE, Type
from launchlint.models.cuda.barriers import begin
from launchlint.models.cuda.device import atomic, further_results, mark_atomic
from launchlint.models.opencl import barriers
from launchlint.solver.operators import ceil_div, div, ite, maximum, minimum
from launchlint.solver.terms import ONE, ZERO, Term, Variable, const

LARGEST_SUB_GROUP = 128


class WorkItems(NamedTuple):
    """What the work-item functions are computed from."""

    work_dim: Term
    global_size: Triple
    local_size: Triple
    offset: Triple
    uniform: bool
    ungrouped: bool = False  # the engine runs groups of one, and `local_size` is the runtime's


class Axis(NamedTuple):
    """Each field is what `get_<field>` gives. The defaults are for an axis that is not used."""

    global_id: Term = ZERO
    local_id: Term = ZERO
    group_id: Term = ZERO
    global_offset: Term = ZERO
    global_size: Term = ONE
    local_size: Term = ONE
    enqueued_local_size: Term = ONE
    num_groups: Term = ONE


class _SplitIds(dict[tuple[Term, int], tuple[Term, Term]]):
    """Local and group ids, by position and thread."""


class _SubGroups(dict[int, dict[str, Term]]):
    """What each sub-group function gives, by thread."""


def _thread(call: CallSite) -> Thread:
    if call.thread is None:
        raise Unmodelled
    return call.thread


def _items(thread: Thread) -> WorkItems:
    if isinstance(thread.details, WorkItems):
        return thread.details
    sizes, counts = thread.coordinates[2:]
    x, y, z = (count * size for count, size in zip(counts, sizes, strict=True))
    return WorkItems(const(3), (x, y, z), sizes, (ZERO, ZERO, ZERO), True)


def _axis(call: CallSite, axis: int) -> Axis:
    thread = _thread(call)
    items = _items(thread)
    local, group, size, count = (triple[axis] for triple in thread.coordinates)
    total, offset = items.global_size[axis], items.offset[axis]
    if total is ONE:
        local = group = ZERO
    position = group * size + local
    if items.ungrouped:
        size = items.local_size[axis]
        local, group = (ZERO, position) if size is ONE else _split(call, position, size, total)
        count = div(total, size) if items.uniform else ceil_div(total, size)
    own_size = size if items.uniform else minimum(size, total - group * size)
    return Axis(position + offset, local, group, offset, total, own_size, size, count)


def _split(call: CallSite, position: Term, size: Term, total: Term) -> tuple[Term, Term]:
    """The local and group ids. As variables they add up again, which `%` and `/` hide."""
    key = (position, _thread(call).born)
    ids = call.kept(_SplitIds)
    if key not in ids:
        local = Variable("the local id", "opaque", 0, size.high - 1)
        group = Variable("the group id", "opaque", 0, total.high - 1)
        local.axiom = group.axiom = (group * size + local).equals(position) & (local < size)
        local.depends = group.depends = position.variables
        local.fixed = group.fixed = True
        ids[key] = local, group
    return ids[key]


def _per_axis(field: str) -> Model:
    def model(call: CallSite) -> Value:
        wanted, known = call.term(0), call.constant(0)
        result: Term = getattr(Axis(), field)
        for axis in range(3):
            if known in (None, axis):
                term = getattr(_axis(call, axis), field)
                result = term if known == axis else ite(wanted.equals(axis), term, result)
        return Int(result)

    return model


def _linear(position: Callable[[Axis], Term], size: Callable[[Axis], Term]) -> Model:
    def model(call: CallSite) -> Value:
        x, y, z = (_axis(call, axis) for axis in range(3))
        return Int((position(z) * size(y) + position(y)) * size(x) + position(x))

    return model


def _sub_group(call: CallSite) -> Value:
    """The device chooses how a work-group is split, so only the relations are known."""
    key = _thread(call).born
    answers = call.kept(_SubGroups)
    if key not in answers:
        x, y, z = (_axis(call, axis) for axis in range(3))
        items = x.enqueued_local_size * y.enqueued_local_size * z.enqueued_local_size
        width = Variable("the sub-group size", "opaque", 1, LARGEST_SUB_GROUP)
        size, lane = (Variable("", "opaque", low, LARGEST_SUB_GROUP - 1 + low) for low in (1, 0))
        count, index = (Variable("", "opaque", low, max(items.high, 1)) for low in (1, 0))
        size.axiom, lane.axiom = (size <= width) & (size <= maximum(items, 1)), lane < size
        count.axiom, index.axiom = count <= maximum(ceil_div(items, width), 1), index < count
        enqueued = count
        if not _items(_thread(call)).uniform:  # a partial work-group may have fewer
            enqueued = Variable("", "opaque", 1, count.high)
            enqueued.axiom = (count <= enqueued) & (enqueued <= maximum(ceil_div(items, width), 1))
        values = (width, size, lane, count, enqueued, index)
        for variable in values:
            variable.fixed = True
        for variable in (size, lane, index):
            variable.depends = x.global_id.variables | y.global_id.variables | z.global_id.variables
        answers[key] = dict(zip(_SUB_GROUPS, values, strict=True))
    return Int(answers[key][call.name])


def _pointee(call: CallSite, position: int) -> Type:
    return call.types[position].element or OPAQUE


def _touch(call: CallSite, position: int, address: Value, size: Term, write: bool) -> None:
    node = call.expressions[position]
    element = _pointee(call, position)
    call.memory.note_access(address, size, write, call.node.span, element, node, "type")
    if write:
        call.memory.fill_bytes(address, size, filler("data"))


def _vector_access(write: bool, count: int, aligned: bool) -> Model:
    def model(call: CallSite) -> Value | None:
        index, pointer = (1, 2) if write else (0, 1)
        element = _pointee(call, pointer).size
        stride = (4 if aligned and count == 3 else count) * element
        distance = arithmetic.byte_distance(call.arguments[index]) * stride
        address = moved(call.arguments[pointer], distance, marks_of(call.arguments[index]))
        _touch(call, pointer, address, const(count * element), write)
        if aligned and count > 1:
            whole = Type("record", f"half{count}", stride, alignment=stride)
            call.memory.note_access(address, ZERO, write, call.node.span, whole, None, "type")
        return None if write else invented(call.node.type, "data")

    return model


def _atomic(call: CallSite) -> Value:
    if call.types[0].kind != "pointer":
        raise Unmodelled
    if call.name.startswith("atomic_load"):
        first = len(call.facts)
        _touch(call, 0, call.arguments[0], const(_pointee(call, 0).size), False)
        mark_atomic(call, first, Atomic("load"))
        return invented(call.node.type, "data")
    if "compare_exchange" in call.name:
        _touch(call, 1, call.arguments[1], const(_pointee(call, 1).size), True)
    return atomic(call)


def _group_copy(call: CallSite) -> Value:
    element, count = _pointee(call, 0).size, call.term(2)
    unfollowed = f"the order that `{call.name}` gives is not followed"
    call.path.arrive(begin(call, "unknown", "block")._replace(name=unfollowed))
    for position in (1, 0):
        size = count * element
        if "strided" in call.name and call.types[position].space != "shared":
            size = ite(count >= 1, ((count - 1) * call.term(3) + 1) * element, ZERO)
        _touch(call, position, call.arguments[position], size, position == 0)
    return invented(call.node.type, "opaque")


def _convert(call: CallSite) -> Value:
    value, type = call.arguments[0], call.node.type
    exact = isinstance(value, Int) or ("_rt" not in call.name and "_sat" not in call.name)
    if type.kind not in ("int", "float") or not exact:
        raise Unmodelled
    if "_sat" in call.name:
        low, high = type_range(type)
        return Int(minimum(maximum(call.term(0), low), high))
    return call.converted(value, type, ir.Cast(ir.Opaque(type), type, None, True))


def _select(call: CallSite) -> Value:
    if call.node.type.kind != "int":
        raise Unmodelled
    return select(truth(call.arguments[2]), call.arguments[1], call.arguments[0])


def _image(call: CallSite) -> Value | None:
    call.path.doubt(Reason("image", "accesses to images are not checked", "", call.span))
    return None if call.node.type.kind == "void" else invented(call.node.type, "data")


_SUB_GROUPS = (
    *("get_max_sub_group_size", "get_sub_group_size", "get_sub_group_local_id"),
    *("get_num_sub_groups", "get_enqueued_num_sub_groups", "get_sub_group_id"),
)
_VECTOR_ACCESS = re.compile(r"v(load|store)(a?)(?:_half)?(\d*)(?:_rt[ezpn])?")
_FAMILIES: tuple[tuple[str, Model], ...] = (
    (r"atom(ic)?_", _atomic),
    (r"(work|sub)_group_(all|any|broadcast|reduce|scan)", barriers.collective),
    (r"convert_", _convert),
    (r"(read|write)_image", _image),
)
_MODELS: dict[str, Model] = {
    **{f"get_{field}": _per_axis(field) for field in Axis._fields},
    **dict.fromkeys(_SUB_GROUPS, _sub_group),
    **dict.fromkeys(("async_work_group_copy", "async_work_group_strided_copy"), _group_copy),
    **dict.fromkeys(("wait_group_events", "prefetch"), lambda call: None),
    **dict.fromkeys(("fract", "lgamma_r"), further_results),
    "get_work_dim": lambda call: Int(_items(_thread(call)).work_dim),
    "get_global_linear_id": _linear(
        lambda a: a.global_id - a.global_offset, lambda a: a.global_size
    ),
    "get_local_linear_id": _linear(lambda a: a.local_id, lambda a: a.local_size),
    "select": _select,
    **barriers.MODELS,
}


@cache
def model_of(name: str) -> Model | None:
    model = _builtin(name)
    return None if model is None else partial(_in_opencl, model)


def _in_opencl(model: Model, call: CallSite) -> Value | None:
    """Elsewhere the name is the program's own, for a function that may do anything."""
    if _thread(call).api != "opencl":
        raise Unmodelled
    return model(call)


def _builtin(name: str) -> Model | None:
    if match := _VECTOR_ACCESS.fullmatch(name):
        return _vector_access(match[1] == "store", int(match[3] or 1), bool(match[2]))
    family = (model for pattern, model in _FAMILIES if re.match(pattern, name))
    return _MODELS.get(name) or next(family, None)
