"""OpenMP's pragmas, which clang skips: the code below them is lowered as if one thread ran it."""

from __future__ import annotations

import re

from launchlint.frontend.clang.libclang import Cursor
from launchlint.frontend.clang.parsing import SourceFile
from launchlint.frontend.lower.scope import Scope
from launchlint.ir import nodes as ir
from launchlint.ir.source import Text
from launchlint.ir.types import POINTER, VOID
from launchlint.ir.walk import Node, walk
from launchlint.platforms import GPU_CALLS
from launchlint.source.tokens import REST_OF_LINE

_DIRECTIVE = re.compile(rf"#[ \t]*pragma[ \t]+omp\b({REST_OF_LINE})")
# `_Pragma("omp for")`, or a macro that is to make the string: `PRAGMA(omp for)`.
_OPERATOR = re.compile(r'\w+\s*\(\s*"?\s*omp[ \t]+(?=[\w#])(.*)')
_NAME = re.compile(r"\w+")
_LOOP = re.compile(r"\s*(?:parallel\s+)?(?:for|simd)\b")
_ORDERING = re.compile(r"\s*(?:atomic|critical|barrier|flush|ordered|declare)\b")
_PRIVATE = re.compile(r"\bprivate\s*\(([^)]*)\)")
_ACCESSORS = ("operator[]", "at", "data", "begin", "end", "front", "back")
_UNLESS_PURE = ir.FunctionRef(
    "__ll_unproved_unless_pure", "__ll_unproved_unless_pure", library=True
)
_UNPROVED = ir.FunctionRef("__ll_unproved", "__ll_unproved", library=True)


def within(scope: Scope, body: Cursor) -> list[tuple[int, str]]:
    """The offset and the clauses of each that does more than order threads."""
    file, start = scope.parse.expanded(body.start)
    if scope.library or file is None:
        return []
    end = scope.parse.expanded(body.end).offset
    found = [(each.start(), each[1]) for each in _DIRECTIVE.finditer(file.code, start, end)]
    macros = scope.context.macros
    if macros.may_make_pragmas:
        # What a macro leaves starts where its name does, so the directive counts as before that.
        found += [(offset - 1, clauses) for offset, clauses in _operators(file, start, end)]
        for name in _NAME.finditer(file.code, start, end):
            reached = macros.reach([name[0]]) if name[0] in macros.definitions else []
            for macro in (macro for each in reached for macro in macros.active(each)):
                made = _operators(macro.file, macro.start, macro.end)
                found += [(name.start() - 1, clauses) for _, clauses in made]
    return sorted(each for each in found if not _ORDERING.match(each[1]))


def _operators(file: SourceFile, start: int, end: int) -> list[tuple[int, str]]:
    found = _OPERATOR.finditer(file.text, start, end)
    return [(each.start(), each[1]) for each in found if file.code[each.start()] == each[0][0]]


def take_before(scope: Scope, statement: Cursor) -> list[str]:
    start = scope.parse.expanded(statement.start).offset
    taken = [clauses for offset, clauses in scope.directives if offset < start]
    del scope.directives[: len(taken)]
    return taken


def governed(
    scope: Scope, node: Cursor, clauses: list[str], lowered: list[ir.Stmt]
) -> list[ir.Stmt]:
    """A loop that only computes gives what one thread would. Nothing else supports a proof."""
    parts = [part for statement in lowered for part in walk(statement)]
    own = {part.variable for part in parts if isinstance(part, ir.Declare)}
    steps = (part.step for part in parts if isinstance(part, ir.Loop))
    counters = dict.fromkeys(_changed(step) for step in steps if step is not None)
    private = {
        name
        for each in clauses
        for names in _PRIVATE.findall(each)
        for name in _NAME.findall(names)
    }
    copies = (each for each in map(_changed, parts) if isinstance(each, ir.Local))
    counters.update((each, None) for each in copies if each.variable.name in private)
    outer = [each for each in counters if isinstance(each, ir.Local) and each.variable not in own]
    harmless = {None, *outer, *map(ir.Local, own)}
    computes = not any(_acts(part) or _changed(part) not in harmless for part in parts)
    span = scope.span(node)
    why = ir.String(Text("the threads of an OpenMP directive before it are not followed"))
    if not (computes and all(map(_LOOP.match, clauses))):
        return [ir.Evaluate(ir.Call(_UNPROVED, (why,), (POINTER,), VOID, span)), *lowered]
    callees = dict.fromkeys(p for p in parts if isinstance(p, ir.FunctionRef) and not p.library)
    tests = (ir.Call(_UNLESS_PURE, (why, each), (POINTER, POINTER), VOID, span) for each in callees)
    return [*map(ir.Evaluate, tests), *lowered, *map(_forgotten, outer)]


def _forgotten(counter: ir.Local) -> ir.Stmt:
    """Each thread counted in a copy of its own."""
    of = counter.variable.type
    return ir.Evaluate(ir.Assign(counter, ir.Opaque(of), of))


def _changed(part: Node) -> ir.Expr | None:
    """The variable that it assigns, unless that is a float."""
    if not isinstance(part, ir.Assign | ir.Update) or part.type.kind == "float":
        return None
    address = part.address
    while isinstance(address, ir.Field):
        address = address.base
    return None if isinstance(address, ir.Offset) else address


def _acts(part: Node) -> bool:
    if isinstance(part, ir.FunctionRef):
        return part.name.startswith((*GPU_CALLS, "omp_"))
    if isinstance(part, ir.Call):
        return part.virtual or not isinstance(part.callee, ir.FunctionRef) or _may_change(part)
    return isinstance(part, ir.Launch)


def _may_change(call: ir.Call) -> bool:
    """Whether a library's function may run the user's code, or change an object or an integer."""
    assert isinstance(call.callee, ir.FunctionRef)
    name = call.callee.name.rpartition("::")[2]
    if not call.callee.library or name in _ACCESSORS:
        return False
    given = ((each, each.element) for each in call.types if each.element and not each.const)
    return name == "operator()" or any(
        held.kind == "record" or (each.reference and held.kind != "float") for each, held in given
    )
