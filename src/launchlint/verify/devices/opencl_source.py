"""Rewrites OpenCL C so that `__local` memory and `__constant` arrays can have red zones."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import NamedTuple

from launchlint.verify.trial import Allotment

_TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\w+|\s+|.""", re.DOTALL
)
_LOCAL = ("__local", "local")
_CONSTANT = ("__constant", "constant")
_FENCE = "CLK_LOCAL_MEM_FENCE"
_CLOSERS = {"(": ")", "{": "}", "[": "]"}


class Rewritten(NamedTuple):
    source: str
    arrays: tuple[str, ...]  # the kernel's own __local variables, now its last parameters


class _Definition(NamedTuple):
    name: str
    parameters: tuple[int, int]  # positions of the brackets among the tokens
    body: tuple[int, int]


def local_to_global(source: str, kernel: str, group: tuple[int, ...]) -> Rewritten:
    """Only the work-group `group` will run, as the memory that was its own now exists once."""
    tokens = _TOKEN.findall(source)
    arrays: list[str] = []
    for definition in _definitions(tokens):
        declarations = _local_declarations(tokens, *definition.body)
        if definition.name == kernel:
            arrays = _move_out(tokens, definition, declarations, group)
        elif declarations:  # another kernel, which would no longer compile
            start, end = definition.body
            tokens[start + 1 : end] = [""] * (end - start - 1)
    replacements = dict.fromkeys(_LOCAL, "__global")
    replacements[_FENCE] = f"({_FENCE} | CLK_GLOBAL_MEM_FENCE)"
    return Rewritten("".join(replacements.get(token, token) for token in tokens), tuple(arrays))


def surround_constant(source: str, region: Allotment, fill: int) -> str | None:
    """Put `__constant T name[...] = {...};` in a struct with the region's other bytes around it.

    None if the source has no such declaration.
    """
    tokens = _TOKEN.findall(source)
    positions = _significant(tokens, 0, len(tokens))
    words = [tokens[position] for position in positions]
    start = 0
    for at, (word, following) in enumerate(pairwise(words)):
        if word in (";", "{", "}", "("):
            start = at + 1
        elif (word, following) == (region.symbol, "[") and {*words[start:at]} & {*_CONSTANT}:
            break
    else:
        return None
    if not {"]", "=", ";"} <= {*words[at:]}:
        return None
    bound, equals, end = (words.index(word, at) for word in "]=;")
    element, whole = f"launchlint_type_{word}", f"launchlint_{word}"
    base = " ".join(w for w in words[start:at] if w not in (*_CONSTANT, "static", "const"))
    inner = "".join(tokens[positions[bound] + 1 : positions[equals]])
    count = f"{region.size} / sizeof({element})"
    zones = [_zone(region, fill, *part) for part in ((region.low, 0), (region.size, region.high))]
    return (
        "".join(tokens[: positions[start]])
        + f"typedef {base} {element}{inner};\n"
        + f"__constant struct {{ uchar before[{-region.low}]; {element} items[{count}]; "
        + f"uchar after[{region.high - region.size}]; }} {whole} = {{ {zones[0]},"
        + "".join(tokens[positions[equals] + 1 : positions[end]])
        + f", {zones[1]} }};\n"
        + f"#define {word} (*(__constant {element} (*)[{count}])"
        + f"((__constant uchar *)&{whole} + {-region.low}))\n"
        + "".join(tokens[positions[end] + 1 :])
    )


def _zone(region: Allotment, fill: int, low: int, high: int) -> str:
    painted = range(*region.watch or (0, 0))
    return (
        "{" + ",".join(str(region.paint if n in painted else fill) for n in range(low, high)) + "}"
    )


def _significant(tokens: list[str], start: int, end: int) -> list[int]:
    """Positions of the tokens that are not space, comment or part of a directive."""
    positions: list[int] = []
    directive = False
    for position in range(start, end):
        token = tokens[position]
        if directive:
            directive = not (token.isspace() and "\n" in token and tokens[position - 1] != "\\")
        elif token == "#":
            directive = True
        elif token.strip() and not token.startswith(("//", "/*")):
            positions.append(position)
    return positions


def _definitions(tokens: list[str]) -> list[_Definition]:
    definitions = []
    depth = 0
    name, opened, parameters = "", 0, (0, 0)
    previous = candidate = ""
    for position in _significant(tokens, 0, len(tokens)):
        token = tokens[position]
        if token in _CLOSERS:
            if depth == 0:
                opened, candidate = position, previous
            depth += 1
        elif token in _CLOSERS.values():
            depth -= 1
            if depth == 0 and token == ")" and candidate != "__attribute__":
                name, parameters = candidate, (opened, position)
            elif depth == 0 and token == "}" and candidate == ")":
                definitions.append(_Definition(name, parameters, (opened, position)))
        previous = token
    return definitions


def _local_declarations(tokens: list[str], start: int, end: int) -> list[list[int]]:
    """The statements of a body that declare local variables, as opposed to pointers to them."""
    declarations = []
    statement: list[int] = []
    for position in _significant(tokens, start + 1, end):
        statement.append(position)
        if tokens[position] in ";{}":
            outer = [tokens[p] for p in _outside_brackets(tokens, statement)]
            if any(word in _LOCAL for word in outer) and not {"*", "=", "typedef"} & {*outer}:
                declarations.append(statement)
            statement = []
    return declarations


def _outside_brackets(tokens: list[str], statement: list[int]) -> list[int]:
    positions = []
    depth = 0
    for position in statement:
        depth += tokens[position] in "(["
        if depth == 0 and tokens[position] != "__attribute__":
            positions.append(position)
        depth -= tokens[position] in ")]"
    return positions


def _move_out(
    tokens: list[str],
    definition: _Definition,
    declarations: list[list[int]],
    group: tuple[int, ...],
) -> list[str]:
    """Turn `__local T a[N];` into a type, a parameter, and a macro that joins the two."""
    names = []
    for statement in declarations:
        outer = _outside_brackets(tokens, statement)
        macros = ""
        for position, following in pairwise(outer):
            if tokens[position] in _LOCAL:
                tokens[position] = ""
            elif tokens[following] in ",;":
                name = tokens[position]
                names.append(name)
                tokens[position] = f"launchlint_type_{name}"
                macros += f"\n#define {name} (*(__global {tokens[position]} *)launchlint_{name})\n"
        tokens[statement[0]] = "typedef " + tokens[statement[0]]
        tokens[statement[-1]] += macros

    opening, closing = definition.parameters
    added = [f"__global char *launchlint_{name}" for name in names]
    if "".join(tokens[opening + 1 : closing]).strip() in ("", "void"):
        tokens[opening + 1 : closing] = [""] * (closing - opening - 1)
    elif added:
        added.insert(0, "")
    tokens[closing] = ", ".join(added) + ")"
    others = " || ".join(f"get_group_id({axis}) != {index}" for axis, index in enumerate(group))
    tokens[definition.body[0]] += f" if ({others}) return; "
    tokens[definition.body[1]] += "".join(f"\n#undef {name}\n" for name in names)
    return names
