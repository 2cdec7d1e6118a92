"""An input that is read as contiguous, although its launcher makes only the others so."""

from __future__ import annotations

from launchlint.api import Access, Analysis, Finding, Launch, overrun, wording


def left_strided(analysis: Analysis, launch: Launch, access: Access) -> Finding | None:
    buffer = access.buffer
    if buffer.dense.op == "true" or buffer.origin != "caller" or buffer.strided_extents:
        return None
    # An output cannot be replaced by a copy, so its caller has to provide it dense.
    outputs = {other.buffer for other in launch.accesses if other.write}
    inputs = list(dict.fromkeys(a.buffer for a in launch.accesses if a.buffer not in outputs))
    copied = [each for each in inputs if each.made_dense]
    if buffer not in inputs or not copied:
        return None
    as_given = [each for each in inputs if not analysis.impossible(launch.guard, ~each.dense)]
    if as_given != [buffer]:
        return None  # it is no exception to the launcher's habit
    element = (buffer.element or access.type).size or 1
    fault = ~buffer.dense & (access.offset + access.size > element)
    example = analysis.thread_example(launch, access, fault)
    if example is None:
        return None
    name = wording.name_of(buffer, access.pointer)
    help = f"call `contiguous()` on it, as on {wording.name_of(copied[0])}"
    found = overrun(analysis, launch, access, example.capped("warning"), element, help)
    message = f"{name} is read as if contiguous, but an expanded tensor may hold only one element"
    others = tuple(
        place for place in found.related if place.span != buffer.span or place.role == "launch"
    )
    return found._replace(message=message, related=others, bar=None)
