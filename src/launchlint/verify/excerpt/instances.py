"""Spells a kernel's template arguments as the compiler needs them.

A name for display abbreviates lambdas, enumerators, packs and functions.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from launchlint.frontend.clang import kinds
from launchlint.frontend.clang.libclang import Cursor, api, text
from launchlint.verify.excerpt.request import ExcerptError

_TERSE_OUTPUT = 17


def spelled_instance(roots: list[Cursor], kernel: str, key: str) -> str:
    """`kernel` with the arguments of the instantiation whose key this is, if `roots` reach it."""
    qualified, bracket, _ = kernel.partition("<")
    name = qualified.rpartition("::")[2]
    instances = list(_instances(roots, name, key)) if bracket and key else []
    if len(instances) > 1:
        raise ExcerptError("one function passes it several lambdas, which cannot be told apart")
    if not instances:
        return kernel
    policy = api.getCursorPrintingPolicy(instances[0])
    api.PrintingPolicy_setProperty(policy, _TERSE_OUTPUT, 1)
    printed = text(api.getCursorPrettyPrinted(instances[0], policy))
    api.PrintingPolicy_dispose(policy)
    written = re.search(rf"\b{re.escape(name)}(<.*)", printed)
    return qualified + _arguments(written[1]) if written else kernel


def _arguments(printed: str) -> str:
    """The bracketed list that `printed` starts with, without the brackets around a pack."""
    result = ""
    packs: list[bool] = []
    for character in printed:
        if character == "<":
            packs.append(result.endswith(("<", ", ")))
            result += "" if packs[-1] else "<"
        elif character == ">":
            result = result.removesuffix(", ") + ("" if packs.pop() else ">")
            if not packs:
                break
        else:
            result += character
    return result


def _instances(roots: list[Cursor], name: str, key: str) -> Iterator[Cursor]:
    """An instantiation is in the tree only as the target of a reference."""
    keys = (key, re.sub(r"#\d+$", "", key))  # a number follows a USR that is not unique
    pending, seen = list(roots), set()
    while pending:
        for part in pending.pop().descendants():
            target = part.referenced if part.kind in (kinds.NAME, kinds.CALL) else None
            if target is None or target.kind not in kinds.FUNCTIONS:
                continue
            if target.first_declaration.declared not in seen:
                seen.add(target.first_declaration.declared)
                if target.spelling == name and text(api.getCursorUSR(target)) in keys:
                    yield target
                elif target.definition is not None:
                    pending.append(target.definition)
