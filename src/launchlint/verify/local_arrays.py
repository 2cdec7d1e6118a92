"""Moves a thread's own array to memory that can be guarded, by rewriting its declaration."""

from __future__ import annotations

import os
import re

from launchlint.facts.scenario import BufferImage
from launchlint.source.tokens import tokens
from launchlint.verify.control import round_up
from launchlint.verify.plan import Plan
from launchlint.verify.trial import Stop

_MOVED = "launchlint_local"
_MOST_PADDING = 16 << 10  # bytes on each side, on every thread's stack
_LINE_MARK = re.compile(r'#line (\d+) "(.*)"')


def with_array_moved(plan: Plan, target: int) -> Plan:
    """The plan with that buffer as a variable of a kind that has an experiment already."""
    scenario = plan.scenario
    buffer = scenario.buffers[target]
    move = _to_device_variable if scenario.api == "cuda" else _to_local_memory
    source, moved = move(plan, buffer)
    buffers = (*scenario.buffers[:target], moved, *scenario.buffers[target + 1 :])
    finding = plan.finding._replace(scenario=scenario._replace(buffers=buffers))
    return plan._replace(finding=finding, source=source)


def _immovable(buffer: BufferImage) -> Stop:
    return Stop("inconclusive", f"`{buffer.name}` could not be moved to guarded memory")


def _to_device_variable(plan: Plan, buffer: BufferImage) -> tuple[str, BufferImage]:
    """The witness's thread gets the variable. The others get padding, which absorbs their part."""
    source, name, witness = plan.source, buffer.name, plan.finding.witness
    start = _declarator(source, buffer)
    end = _statement_end(source, start) if start is not None else None
    if start is None or end is None or witness is None or not (witness.block and witness.thread):
        raise _immovable(buffer)
    fault = plan.scenario.fault
    low, high = buffer.reach or (2 * fault.offset, 2 * (fault.offset + fault.size))
    before, after = (
        min(round_up(max(excess, 0), 16), _MOST_PADDING) for excess in (-low, high - buffer.size)
    )
    chosen = " && ".join(
        f"{index}.{axis} == {value}"
        for index, values in (("blockIdx", witness.block), ("threadIdx", witness.thread))
        for axis, value in zip("xyz", values, strict=False)
    )
    own, padded = f"{_MOVED}_own", f"{_MOVED}_padded"
    binding = (
        f" alignas(16) char {padded}[{before + buffer.size + after}];"
        f" auto &{name} = *(decltype({own}) *)({chosen} ? {_MOVED} : {padded} + {before});"
        f" for (int at = 0; at < sizeof {own}; at++) ((char *)&{name})[at] = ((char *)&{own})[at];"
    )
    variable = f"__device__ __align__(16) char {_MOVED}[{buffer.size}];\n"
    rest = source[start + len(name) : end]
    text = f"{variable}{source[:start]}{own}{rest}{binding}{source[end:]}"
    return text, buffer._replace(space="device", symbol=_MOVED)


def _declarator(source: str, buffer: BufferImage) -> int | None:
    """Where the excerpt has the name, on the line of the user's file that declares it."""
    if buffer.declared is None:
        return None
    wanted = (os.path.basename(buffer.declared.path), buffer.declared.line)
    file, line, start = "", 0, 0
    for text in source.splitlines(keepends=True):
        if mark := _LINE_MARK.match(text):
            file, line = mark[2], int(mark[1]) - 1
        elif (file, line) == wanted:
            found = re.search(rf"\b{re.escape(buffer.name)}\b(?=\s*[\[;,={{])", text)
            return None if found is None else start + found.start()
        line, start = line + 1, start + len(text)
    return None


def _statement_end(source: str, start: int) -> int | None:
    """None for a parameter, which no statement declares."""
    depth = 0
    for position, token in tokens(source, start):
        depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
        if depth < 0:
            return None
        if token == ";" and depth == 0:
            return position + 1
    return None


def _to_local_memory(plan: Plan, buffer: BufferImage) -> tuple[str, BufferImage]:
    """The group's work-items then share it, which changes their data but not their indices."""
    declaration = re.compile(
        rf"(?<=[;{{}}\n])\s*(?:(?:__)?private\s+)?(?P<rest>(?!return\b)(?:\w+[ \t]+)+"
        rf"{re.escape(buffer.name)}\s*(?:\[[^\];]*\]\s*)+;)"
    )
    found = list(declaration.finditer(plan.source))
    if len(found) != 1:
        raise _immovable(buffer)
    text = f"{plan.source[: found[0].start()]}\n__local {plan.source[found[0].start('rest') :]}"
    return text, buffer._replace(space="shared", symbol=buffer.name)
