"""Files that the program itself names. What they hold is more like a constant than a choice."""

from __future__ import annotations

from launchlint.engine.model import CallSite, Model, Unmodelled
from launchlint.engine.values import Region, Value


class _Own(set[Region]):
    """Such files, and the lines that were read from them."""


def adopt(call: CallSite, region: Region) -> None:
    call.kept(_Own).add(region)


def is_own(call: CallSite, position: int) -> bool:
    own = call.kept(_Own)
    return any(p.region in own for _, p in call.memory.live_targets(call.arguments[position]))


def _read_line(call: CallSite) -> Value:
    """char *fgets(char *line, int room, FILE *file)"""
    if (line := call.region(0)) is not None:
        if is_own(call, 2):
            adopt(call, line)
        else:
            call.kept(_Own).discard(line)
    raise Unmodelled


MODELS: dict[str, Model] = {"fgets": _read_line}
