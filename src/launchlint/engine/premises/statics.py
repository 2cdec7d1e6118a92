"""Static objects, whose destructors run after `main` and are not executed."""

from __future__ import annotations

from launchlint.engine.machine import Machine
from launchlint.ir.program import GlobalVariable


class _Statics:
    def __init__(self) -> None:
        self.made: list[GlobalVariable] = []


def made(m: Machine, definition: GlobalVariable) -> None:
    m.caches.of(_Statics).made.append(definition)


def miss_destructors(m: Machine) -> None:
    program = m.setup.program
    for each in m.caches.of(_Statics).made:
        if each.destructor and (function := program.function(each.destructor, each.unit)):
            why = f"the destructor of the static `{each.name}` may get there"
            m.miss(program.sites_below(function), why)
