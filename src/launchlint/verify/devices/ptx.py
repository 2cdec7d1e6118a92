"""Redirects __shared__, __device__ and __constant__ variables to memory that can be guarded.

An overrun of such a variable lands in its neighbour and does not fault. Unoptimised PTX reaches
every variable through a generic address, so that address can be swapped for another one,
whatever macros, templates or casts the source uses.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from launchlint.verify.trial import Allotment, Stop, Trial

SLOTS = "__launchlint_slots"  # the new addresses, one for each region
_DECLARATION = re.compile(
    r"^\s*(?:\.(?:visible|weak)\s+)?(?P<extern>\.extern\s+)?\.(?P<space>shared|global|const)\s"
    r"[^;={\n]*\.[a-z]+(?P<bits>\d+)\s+(?P<name>[\w$]+)(?:\[(?P<count>\d*)\])?\s*(?P<end>[=;])",
    re.MULTILINE,
)
_ADDRESS = re.compile(
    r"mov\.[ub](?:32|64)\s+(?P<raw>%\w+),\s*(?P<name>[\w$]+);"
    r"(?P<between>(?:\s|\.loc[^\n]*\n|\$\w+:)*)"
    # NVRTC 13.5 takes a shared address in 32 bits and widens it in a block of its own.
    r"(?P<widened>\{\s*\.reg\s+\.b64\s+(?P<wide>%\w+);\s*cvt\.u64\.u32\s+(?P=wide),\s*(?P=raw);\s*)?"
    r"cvta\.(?:shared|global|const)\.u64\s+(?P<generic>%\w+),\s*"
    r"(?(widened)(?P=wide);\s*\}|(?P=raw);)"
)
_ACCESS = re.compile(
    r"(?P<head>(?:@!?%\w+\s+)?\b(?:ldu?|st|atom|red)(?!\.param)(?:\.[\w:]+)*?(?:\.v(?P<count>\d))?"
    r"\.[a-z]+(?P<bits>\d+)(?:x(?P<pair>2))?\s[^;\[]*)"
    r"\[(?P<base>[%\w$]+)(?:\s*\+\s*(?P<offset>-?\d+))?\](?P<tail>[^;]*;)"
)


class Declared(NamedTuple):
    name: str
    space: str
    size: int
    dynamic: bool
    initialised: bool


class Redirected(NamedTuple):
    ptx: str
    variables: dict[int, Declared]  # by region


def redirect(ptx: str, entry: str, trial: Trial) -> Redirected | None:
    """None if the trial moves no variable that the module has."""
    declared = [_declared(match) for match in _DECLARATION.finditer(ptx)]
    slots: dict[str, int] = {}
    variables = {}
    for index, region in enumerate(trial.regions):
        if region.variable and region.place != "native":
            for variable in _variables_of(region, declared, entry):
                slots[variable.name] = index
                variables[index] = variable
    if not slots:
        return None

    def load(match: re.Match[str]) -> str:
        if match["name"] not in slots:
            return match[0]
        offset = 8 * slots[match["name"]]
        return f"{match['between']}ld.global.u64 {match['generic']}, [{SLOTS}+{offset}];"

    ptx = _ADDRESS.sub(load, ptx)
    for name, index in slots.items():
        if re.search(rf"(?:%\w+,\s*|\[|generic\(){re.escape(name)}\s*[;+\])]", ptx):
            shown = trial.regions[index].name
            raise Stop("inconclusive", f"a use of `{shown}` could not be moved to guarded memory")
    table = f".visible .global .align 8 .u64 {SLOTS}[{len(trial.regions)}];\n"
    ptx = re.sub(r"\.address_size 64\n", lambda match: match[0] + table, ptx, count=1)
    if trial.only_block is not None:
        ptx = _only(ptx, entry, trial.only_block)
    return Redirected(ptx, variables)


def with_addresses_rounded(ptx: str) -> str:
    """Every load, store and atomic goes to the nearest aligned address below its own."""

    def rounded(match: re.Match[str]) -> str:
        width = int(match["bits"]) // 8 * int(match["count"] or 1) * int(match["pair"] or 1)
        head, base, offset = match["head"], match["base"], int(match["offset"] or 0)
        if not base.startswith("%"):  # a variable, which the compiler aligns for its accesses
            return f"{head}[{base}+{offset & -width}]{match['tail']}"
        bits = 32 if re.fullmatch(r"%r\d+", base) else 64
        return (
            f"{{ .reg .b{bits} %rounded; add.s{bits} %rounded, {base}, {offset}; "
            f"and.b{bits} %rounded, %rounded, {-width}; {head}[%rounded]{match['tail']} }}"
        )

    return _ACCESS.sub(rounded, ptx)


def _declared(match: re.Match[str]) -> Declared:
    size = int(match["bits"]) // 8 * int(match["count"] or 1)
    dynamic = match["space"] == "shared" and match["extern"] is not None
    return Declared(match["name"], match["space"], size, dynamic, match["end"] == "=")


def _variables_of(region: Allotment, declared: list[Declared], entry: str) -> list[Declared]:
    if region.variable == "dynamic":  # every `extern __shared__` is the same memory
        return [variable for variable in declared if variable.dynamic]
    *scopes, name = re.sub(r"<.*>", "", region.symbol).split("::")
    mangled = re.compile(rf"_Z.*{len(name)}{re.escape(name)}(?:E|_+\d+_?|I.*E)?(?:__\d+)?")
    found = [
        variable
        for variable in declared
        if (variable.space == "shared") == (region.variable == "shared")
        and (variable.name == name or mangled.fullmatch(variable.name))
    ]
    for test in (
        lambda variable: variable.size == region.size,
        lambda variable: all(f"{len(scope)}{scope}" in variable.name for scope in scopes),
        lambda variable: entry.removeprefix("_Z") in variable.name,
    ):
        found = list(filter(test, found)) or found
    if len(found) > 1:
        raise Stop("inconclusive", f"the kernel uses several variables named `{name}`")
    return found


def _only(ptx: str, entry: str, block: tuple[int, ...]) -> str:
    """Make every block but one return at once."""
    checks = "".join(
        f"mov.u32 %own, %ctaid.{axis}; setp.ne.u32 %other, %own, {index}; @%other ret;\n"
        for axis, index in zip("xyz", block, strict=True)
    )
    prologue = f"\n{{ .reg .b32 %own; .reg .pred %other;\n{checks}}}"
    opening = re.compile(rf"\.entry {re.escape(entry)}\([^{{;]*\{{")
    return opening.sub(lambda match: match[0] + prologue, ptx, count=1)
