"""Types such as `float4`, which may stand for several elements of a buffer as well as for one."""

from __future__ import annotations

import re

from launchlint.engine.machine import Machine
from launchlint.engine.values import Pointer
from launchlint.facts.findings import Reason
from launchlint.facts.trace import Caveat
from launchlint.ir.types import Type, alignment_of
from launchlint.solver.terms import Term

_BUILT_IN_VECTOR = re.compile(r"u?(?:char|short|int|long|longlong|float|double)3")


def _lane_size(m: Machine, type: Type) -> int:
    """That of the type itself, unless it only wraps an array or is aligned for wide accesses."""
    if type.kind in ("array", "vector") and type.element is not None:
        return _lane_size(m, type.element)
    record = m.setup.program.record(type.name, m.unit) if type.kind == "record" else None
    if record is None or not record.members:
        return type.size
    parts = [member.type for member in record.members]
    widened = alignment_of(type) > max(map(alignment_of, parts))
    if widened or len(parts) == 1 or record.union or _BUILT_IN_VECTOR.fullmatch(type.name):
        return min(_lane_size(m, part) for part in parts)
    return type.size


def size_elements(m: Machine, pointer: Pointer, size: Term, accessed: Type, when: Term) -> None:
    """Gives an extent to a caller's buffer of so many elements, as an access reaches it."""
    region, elements = pointer.region, pointer.region.elements
    assert elements is not None
    terms = (pointer.offset, size, *m.state.path.conditions)
    if not elements.size.parts or any(elements.size in term.variables for term in terms):
        region.extent = elements.length * elements.size
        return
    # Nothing depends on the size of an element, so the program's own type stands for it.
    declared = region.element
    type = declared if declared is not None and declared.size > 1 else accessed
    if region.extent is None and type.size:
        region.extent = elements.length * type.size
    if m.thread is not None and (lane := _lane_size(m, type)) < type.size:
        message = f"nothing says that a whole `{type.name}` is one element of the buffer"
        reason = Reason("unchecked-layout", message, "assert the size of its elements")
        beyond = pointer.offset + size > elements.length * lane
        m.recorder.facts.append(Caveat(reason, (*m.guard, when, beyond)))
