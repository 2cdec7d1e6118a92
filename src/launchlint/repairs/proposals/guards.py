"""A bound on an index that has none."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from launchlint.repairs.flows import conditions_over, exit_condition
from launchlint.repairs.names import THREAD_IDS, Declaration, Names, parameters_of
from launchlint.repairs.proposals.proposal import Odds, Proposal, addition, replacement
from launchlint.repairs.scene import Scene
from launchlint.repairs.syntax import LOOPS, Code, names_in, operand

_GRID_WIDE = re.compile(r"blockIdx\.([xyz])|get_(?:global|group)_id\s*\(\s*([012])")
# Library calls that every thread of a group has to make.
_COLLECTIVE = re.compile(
    r"sync|barrier|shfl|ballot|vote|match|reduce|scan|sort|work_group|sub_group|wait|mma|__any|__all",
    re.IGNORECASE,
)
_OWN_RANK = ("thread_rank", "size", "num_threads")
_MOST_BOUNDS = 3


class Bound(NamedTuple):
    value: str
    limit: str


def guards(scene: Scene) -> Iterator[Proposal]:
    if not scene.access or not scene.launch:
        return
    access = scene.at(scene.access.span)
    free = _free_indices(scene)
    choices = [
        [Bound(found.name.text, limit) for limit in _limits(scene, found, axis)]
        for found, axis in free
    ]
    for (found, _), bounds in zip(free, choices, strict=True):
        for rank, bound in enumerate(bounds):
            yield from _placed(scene, [bound], found.whole, Odds.LIKELY, rank)
    if 1 < len(free) <= 3:
        last = max((found.whole for found, _ in free), key=lambda whole: whole.start)
        distinct = (each for each in product(*choices) if len({b.limit for b in each}) == len(each))
        likeliest = tuple(each[0] for each in choices if each)
        for rank, together in enumerate([likeliest, *distinct][:4]):
            if len(together) == len(free):
                yield from _placed(scene, list(together), last, Odds.LIKELY, rank + 0.5)
    subscript = scene.access.subscript
    named = {found.name.text for found, _ in free}
    if (
        subscript
        and "[" not in subscript
        and subscript not in named
        and scene.names.is_per_thread(access)
    ):
        odds = Odds.POSSIBLE if free or not any(scene.in_role("guard")) else Odds.LAST
        for rank, limit in enumerate(_lengths(scene, access)):
            yield from _around(scene, access, f"{operand(subscript, '+')} < {limit}", odds, rank)


def _free_indices(scene: Scene) -> list[tuple[Declaration, int]]:
    """The variables that number a thread in the grid and that no condition compares."""
    tests = [flow.code for flow in scene.in_role("guard") if flow.distance == 0]
    compared = {
        side.bare.text
        for test in tests
        for code in test.walk("binary_expression")
        if code.operator in ("<", "<=", ">", ">=") and code.parts[-1].text not in ("0", "1")
        for side in code.parts
    }
    axes: dict[Declaration, int | None] = {}
    for name, _ in scene.expressions(["index"], "identifier"):
        found = scene.names.declaration(name)
        if found and found.values and not found.indirect and name.text not in compared:
            axis = _axis_of(scene, found.values[0])
            if axis is not None or THREAD_IDS.search(found.values[0].text):
                axes[found] = axis
    in_grid = [(found, axis) for found, axis in axes.items() if axis is not None]
    is_global = scene.access is not None and scene.access.buffer.space not in ("shared", "private")
    return in_grid if is_global and in_grid else [(found, n or 0) for found, n in axes.items()]


def _axis_of(scene: Scene, value: Code) -> int | None:
    """Along which it counts through the grid, itself or through a name such as `bx`."""
    sources = (each for name in names_in(value) for each in scene.names.values(name))
    texts = [value.text, *(each.text for each in sources if each.kind != "binary_expression")]
    match = _GRID_WIDE.search(" ".join(texts))
    return "xyz012".index(match[1] or match[2]) % 3 if match else None


def _candidates(scene: Scene, place: Code) -> dict[str, int | None]:
    """The integers that are the same for all threads there, with their values."""
    assert scene.launch
    passed = {a.name: scene.value(a.value) for a in scene.launch.arguments if a.value is not None}
    near = [name.text for flow in scene.in_role("size", "shape") for name in names_in(flow.code)]
    own = [found.name.text for found in parameters_of(place.function)] if place.function else []
    found: dict[str, int | None] = {}
    used = [each.name.text for each in scene.names.in_scope(place)]
    for name in dict.fromkeys((*own, *near, *used)):
        seen = scene.names.visible(name, place)
        if seen and seen.is_integer and not any(map(scene.names.is_per_thread, seen.values)):
            is_argument = seen.is_parameter and name in passed
            found[name] = passed[name] if is_argument else scene.estimate(seen.name)
    for member, _ in scene.expressions(["shape", "size"], "field_expression"):
        holder = scene.names.visible(member.parts[0].text, place)
        if holder and holder.is_parameter and member.parent.field("function") != member:
            found[member.text] = scene.estimate(member)
    return found


def _limits(scene: Scene, index: Declaration, axis: int) -> list[str]:
    """Nearest first to what the launch covers along the axis, which a limit has to stay under."""
    assert scene.launch and scene.access
    covered = scene.value(scene.launch.grid[axis] * scene.launch.block[axis])
    if scene.launch.ndrange:
        covered = scene.value(scene.launch.ndrange.global_size[axis])
    values = _candidates(scene, index.name)
    exact = set(_lengths(scene, index.name, exactly=True))

    def doubt(name: str) -> tuple[bool, float]:
        value = values[name]
        return name not in exact, 0.6 if value is None or not covered else 1 - value / covered

    fitting = (
        n for n, v in values.items() if n in exact or v is None or not covered or 0 < v < covered
    )
    return sorted(fitting, key=doubt)[:_MOST_BOUNDS]


def _lengths(scene: Scene, place: Code, exactly: bool = False) -> list[str]:
    """The names whose value is the buffer's length, or is not known."""
    length = scene.finding.witness and scene.finding.witness.extent
    values = _candidates(scene, place)
    unknown = [] if exactly else [name for name, value in values.items() if value is None]
    return [*(name for name, value in values.items() if value == length and value), *unknown][:2]


def _placed(
    scene: Scene, bounds: list[Bound], declared: Code, odds: Odds, doubt: float
) -> Iterator[Proposal]:
    assert scene.access
    inside = " && ".join(f"{index} < {limit}" for index, limit in bounds)
    outside = " || ".join(f"{index} >= {limit}" for index, limit in bounds)
    mistake = f"nothing keeps {' and '.join(f'`{i}` below `{n}`' for i, n in bounds)}"
    access = scene.at(scene.access.span)
    in_kernel = (scene.at(span) for span in (*scene.access.calls, scene.access.span))
    place = next((each for each in in_kernel if each.function == declared.function), access)
    for test in conditions_over(place):
        owner = test.enclosing("if_statement", "for_statement", "while_statement")
        if (
            owner
            and owner.kind == "if_statement"
            and test.start > declared.start
            and _is_range_test(scene, test)
        ):
            leaves = exit_condition(owner) == test and not owner.holds(place)
            governed = _after(owner) if leaves else [owner]
            if not owner.field("alternative") and not may_wait(scene.names, governed):
                new = _joined(test, "||", outside) if leaves else _joined(test, "&&", inside)
                yield replacement(odds, mistake, test, new, doubt)
                return
    loops = [each for each in _after(declared) if each.kind == "for_statement"]
    steps_on = any(
        b.value == n.text for b in bounds for each in loops for n in names_in(each.parts[0])
    )
    if _may_return_after(scene, declared) and not steps_on:
        yield addition(odds, mistake, _last_declaration(declared), f"if ({outside}) return;", doubt)
    elif place.function == declared.function:
        yield from _around(scene, place, inside, odds, doubt, mistake)


def _is_range_test(scene: Scene, test: Code) -> bool:
    """One that bounds another axis, or that was left without any effect."""
    parts = [each for each in test.walk() if each.operator in ("<", "<=", ">", ">=")]
    return any(map(scene.names.is_per_thread, parts)) or any(test.walk("true", "false"))


def _joined(test: Code, connective: str, more: str) -> str:
    for idle in test.walk("true" if connective == "&&" else "false"):
        return test.text[: idle.start - test.start] + more + test.text[idle.end - test.start :]
    loose = test.kind == "conditional_expression" or (connective, test.operator) == ("&&", "||")
    return f"({test.text}) {connective} {more}" if loose else f"{test.text} {connective} {more}"


def _last_declaration(declared: Code) -> Code:
    """Of the run of thread indices that this one begins."""
    for later in _after(declared):
        if later.kind != "declaration" or not THREAD_IDS.search(later.text) or "[" in later.text:
            break
        declared = later
    return declared


def _after(statement: Code) -> list[Code]:
    """All that the function may run after it."""
    found: list[Code] = []
    for inner in statement.ancestors():
        if inner == statement.function:
            break
        if inner.kind in LOOPS:
            found.append(inner)
        elif inner.parent.kind == "compound_statement":
            found += [each for each in inner.parent.parts if each.start >= inner.end]
    return found


def _may_return_after(scene: Scene, statement: Code) -> bool:
    assert scene.launch
    kernel = scene.launch.kernel_span and scene.at(scene.launch.kernel_span).function
    at_top = kernel is not None and statement.parent == kernel.field("body")
    return at_top and not scene.launch.doubts and not may_wait(scene.names, _after(statement))


def may_wait(names: Names, statements: list[Code], depth: int = 3) -> bool:
    """Whether they may hold a barrier, or anything else that a whole group has to reach."""
    for statement in statements:
        alone = (each for each in statement.walk("expression_statement") if len(each.parts) == 1)
        if any(statement.walk("gnu_asm_expression", "ERROR")) or any(
            each.parts[0].kind == "identifier"
            for each in alone  # a macro
        ):
            return True
        for call in statement.walk("call_expression"):
            bodies = list(names.definitions(call.callee))
            macro = names.visible(call.callee, call)
            bodies += macro.values if macro and macro.is_macro else ()
            if not bodies and call.callee.isupper():  # a macro of several statements
                return True
            if may_wait(names, bodies, depth - 1) if bodies and depth else not _is_harmless(call):
                return True
    return False


def _is_harmless(call: Code) -> bool:
    """Of a library. Its objects, such as those of CUB, may wait in any method."""
    function = call.field("function")
    is_method = function is not None and function.kind == "field_expression"
    return call.callee in _OWN_RANK if is_method else not _COLLECTIVE.search(call.callee)


def _around(
    scene: Scene, access: Code, test: str, odds: Odds, doubt: float, mistake: str = ""
) -> Iterator[Proposal]:
    """Skips one statement. A read whose result is kept needs a value in its place."""
    assert scene.access
    statement = access.statement
    mistake = mistake or f"nothing makes sure that `{test}`"
    if may_wait(scene.names, [statement]):
        return
    if statement.kind == "expression_statement" and _can_be_skipped(scene, statement):
        new = f"if ({test}) {statement.text}"
        alone = statement.parent.kind != "compound_statement"
        yield replacement(odds, mistake, statement, f"{{ {new} }}" if alone else new, doubt)
    elif not scene.access.write and access.kind == "subscript_expression":
        whole = access.parent.kind in ("init_declarator", "assignment_expression")
        new = f"{test} ? {access.text} : 0"
        proposal = replacement(odds, mistake, access, new if whole else f"({new})", doubt)
        advice = f"{proposal.advice}, or whichever value the work ignores"
        yield proposal._replace(advice=advice, settled=False)


def _can_be_skipped(scene: Scene, statement: Code) -> bool:
    """Not if it gives its first value to something that the kernel goes on to read."""
    assert scene.access and scene.launch
    assignment = statement.parts[0]
    if assignment.kind != "assignment_expression" or assignment.operator != "=":
        return True
    target, value = assignment.parts[0], assignment.parts[-1]
    if target.holds(scene.at(scene.access.span)) or target.text in [
        each.text for each in value.walk()
    ]:
        return True
    return any(
        other.write and other.buffer.space not in ("shared", "private")
        for other in scene.launch.accesses
        if other.span.path == scene.access.span.path and target.holds(scene.at(other.span))
    )


def assertions(scene: Scene) -> Iterator[Proposal]:
    """An `assert` that stands where a guard should."""
    for place in scene.finding.related if not scene.access else ():
        call = scene.call_at(place.span)
        if call and call.callee == "assert" and call.arguments and scene.launch:
            test, statement = call.arguments[0].bare, call.statement
            if test.operator == "<" and _may_return_after(scene, statement):
                new = f"if ({test.parts[0].text} >= {test.parts[-1].text}) return;"
                yield replacement(Odds.TELLING, "a failed `assert` ends the launch", statement, new)
