"""Analyses an entry point again in each variant that changes the code which it executed."""

from __future__ import annotations

import re
from collections.abc import Callable

from launchlint.checking.extensions import ONE_CALLER
from launchlint.checking.joining import Reading, joined
from launchlint.facts.outcomes import EntryResult
from launchlint.linking.linked import LinkedProgram
from launchlint.linking.questions import Project
from launchlint.project.variants.plans import Plan, plan

_REFUSAL = re.compile(r"#\s*error\b")


def in_every_variant(
    project: Project, usual: LinkedProgram, analyse: Callable[[LinkedProgram], EntryResult | None]
) -> EntryResult:
    """`analyse` gives None if the variant has no such entry point, or no GPU code below it."""
    first = analyse(usual)
    if first is None:
        return EntryResult()
    if first.launches and all(ONE_CALLER in each.reasons for each in first.launches):
        return first  # it proves nothing, and the extension's own entry points try the variants
    found = _plan(project, usual)
    if twice := _kernel_defined_twice(usual):
        found = found._replace(doubt=found.doubt or twice, assumed=())
    if found == Plan():
        return first
    analysed: list[tuple[LinkedProgram, EntryResult | None]] = [(usual, first)]
    readings, doubt, assumed = [], found.doubt, found.assumed
    for variant in found.variants:
        program = usual.in_variant(variant)
        if _fails_to_parse(program, usual):
            doubt, assumed = doubt or f"it could not be parsed when {variant.name}", ()
        elif not _is_refused(project, program, usual):
            same = [result for other, result in analysed if program.agrees_with(other)]
            if not same:
                analysed.append((program, analyse(program)))
            if (result := same[0] if same else analysed[-1][1]) is not None:
                readings.append(Reading(result, variant.name, variant.is_guess, variant.given))
        usual.depend_on(program)
    return joined(readings or [Reading(first)], doubt, assumed)


def _plan(project: Project, program: LinkedProgram) -> Plan:
    layout, recipes = project.layout, program.recipes()
    symbols = program.executed()
    included = (p for unit in program.units.values() if unit for p in unit.summary.includes)
    return plan(
        layout,
        recipes,
        program.builds(),
        program.names_used,
        [(symbol.span.path, symbol.span.line) for symbol in symbols if symbol.span],
        next(iter(layout.refused(included)), ""),
        [name for unit in map(program.symbols, recipes) if unit for name in unit.summary.missing],
        program.hip_units(),
    )


def _kernel_defined_twice(program: LinkedProgram) -> str:
    """A paste may show two versions of a kernel, of which the parser keeps the first."""
    messages = {e.message for unit in program.units.values() if unit for e in unit.summary.errors}
    for symbol in program.executed() if messages else ():
        if symbol.kind == "kernel" and f"redefinition of '{symbol.name}'" in messages:
            return f"`{symbol.name}` is defined twice, and only the first was read"
    return ""


def _fails_to_parse(program: LinkedProgram, usual: LinkedProgram) -> bool:
    return any(usual.symbols(unit) and not program.symbols(unit) for unit in usual.recipes())


def _is_refused(project: Project, program: LinkedProgram, usual: LinkedProgram) -> bool:
    """Whether the code says with an #error that it cannot be built like this."""
    for unit in usual.recipes():
        before, after = usual.symbols(unit), program.symbols(unit)
        for error in after.summary.errors if before and after else ():
            is_new = before and error not in before.summary.errors
            if is_new and _REFUSAL.search(project.layout.files.line(error.span)):
                return True
    return False
