"""Slips of one token or two: a comparison, an axis, an order, parentheses, braces."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import combinations, pairwise

from launchlint.repairs.flows import Flow, followed
from launchlint.repairs.names import name_of, parameters_of
from launchlint.repairs.proposals.proposal import Odds, Proposal, replacement, rewrite
from launchlint.repairs.scene import Scene
from launchlint.repairs.syntax import LISTS, Code, names_in, operand

_STRICTER = {
    "<=": ("<", "this comparison lets one item too many through"),
    ">": (">=", "this comparison lets one item too many through"),
    "||": ("&&", "either half of this condition lets a thread through"),
    "&&": ("||", "a thread is turned away only if both halves of this condition hold"),
}
_BUILT_IN = re.compile(r"(threadIdx|blockIdx|blockDim|gridDim)\.([xyz])")
_IN_BLOCK = re.compile(r"threadIdx\.x|get_local_id\(0\)|\w+\.thread_rank\(\)")
_ID_CALL = re.compile(r"get_(?:global|local|group|num)_\w+")


def comparisons(scene: Scene) -> Iterator[Proposal]:
    access = scene.access and scene.at(scene.access.span)
    for code, flow in scene.expressions(["guard"], "binary_expression"):
        owner = flow.code.enclosing("if_statement", "for_statement", "while_statement")
        sign = code.field("operator")
        if not sign or not access or flow.distance > 1:
            continue
        leaves = owner is not None and not owner.holds(access) and owner.function == access.function
        stricter = (">", "&&", "<") if leaves else ("<=", "||", ">=")
        if sign.text in stricter:
            new, mistake = _STRICTER.get(sign.text) or _mirrored(sign.text)
            meant = sign.text not in ("&&", "||") and _launches_one_more(scene)
            yield rewrite(Odds.TELLING, mistake, code, (sign, new))._replace(settled=not meant)


def _launches_one_more(scene: Scene) -> bool:
    """`(n + 256) / 256` rounds up `n + 1`, so the last item may be wanted, and its room missing."""
    for code, _ in scene.expressions(["shape"], "binary_expression"):
        if code.operator == "/" and code.parts[0].bare.operator in ("+", "-"):
            block = scene.estimate(code.parts[-1])
            if block and block > 1 and _added(scene, code.parts[0].bare) == block:
                return True
    return False


def _added(scene: Scene, code: Code) -> int:
    """What a sum adds to its first term."""
    if code.kind != "binary_expression" or code.operator not in ("+", "-"):
        return 0
    last = scene.estimate(code.parts[-1]) or 0
    return _added(scene, code.parts[0].bare) + (last if code.operator == "+" else -last)


def _mirrored(sign: str) -> tuple[str, str]:
    """For `n >= i` and `n < i`."""
    return {">=": ">", "<": "<="}[sign], _STRICTER["<="][1]


def axes(scene: Scene) -> Iterator[Proposal]:
    used = [
        (code, match)
        for code, _ in scene.expressions(["index", "guard"], "field_expression")
        if (match := _BUILT_IN.fullmatch(code.text))
    ]
    for code, match in used:
        name, axis = match.groups()
        line = next(flow.code for flow in scene.flows if flow.code.holds(code))
        beside = [other[2] for each, other in used if each != code and line.holds(each)]
        if name == "gridDim" and code.parent.operator == "*" and "blockIdx" in code.parent.text:
            mistake = "a block's first thread is its index times `blockDim`, not `gridDim`"
            if f"blockIdx.{axis}" in code.parent.text:
                yield rewrite(Odds.TELLING, mistake, line, (code, f"blockDim.{axis}"))
        if len(set(beside)) == 1 and axis not in beside:
            change = (code, f"{name}.{beside[0]}")
            odds = Odds.TELLING if len(beside) > 1 else Odds.POSSIBLE
            yield rewrite(odds, "this mixes two axes", line, change)
    ids = [
        c for c, _ in scene.expressions(["index"], "call_expression") if _ID_CALL.match(c.callee)
    ]
    for first, second in combinations(ids, 2):
        if first.callee == second.callee and first.text == second.text and first.arguments:
            for axis in {"0", "1"} - {first.arguments[0].text}:
                later = max(first, second, key=lambda code: code.start)
                yield rewrite(
                    Odds.POSSIBLE, "this is the wrong axis", later, (later.arguments[0], axis)
                )


def swaps(scene: Scene) -> Iterator[Proposal]:
    lists = dict.fromkeys(
        flow.code.parent for flow in scene.flows if flow.code.parent.kind in LISTS
    )
    lists = {listed: None for listed in lists if not _is_library_call(listed.parent)}
    lists.update((code, None) for code, _ in scene.expressions(["shape"], "argument_list"))
    flowing = {flow.code for flow in scene.flows} | {
        part for flow in scene.in_role("shape") for part in flow.code.arguments
    }
    for listed in lists:
        expected = _parameter_names(scene, listed)
        for position, (first, second) in enumerate(pairwise(listed.parts)):
            if first.text == second.text or flowing.isdisjoint((first, second)):
                continue
            if listed.kind == "kernel_call_syntax":
                if position == 0 and _are_swapped_by_their_looks(scene):
                    yield _swapped(Odds.TELLING, "the grid comes before the block", first, second)
            elif _is_number(scene, first) and _is_number(scene, second):
                wanted = expected[position : position + 2]
                yield _of_numbers(first, second, wanted, _odds_of_swap(scene, listed))


def _are_swapped_by_their_looks(scene: Scene) -> bool:
    """The grid is a constant of whole warps, and the block is computed from it."""
    assert scene.launch
    grid = scene.launch.grid[0] * scene.launch.grid[1] * scene.launch.grid[2]
    computed = followed([Flow(scene.configuration[1], "shape")], scene.names)
    return (
        grid.constant is not None
        and grid.constant % 32 == 0
        and any(re.search("/|ceil|[dD]iv", flow.code.text) for flow in computed)
    )


def _is_library_call(call: Code) -> bool:
    """One whose order of arguments does not matter, or whose neighbours are not alike."""
    return bool(re.fullmatch(r"min|max|cl[A-Z]\w+|\w+Mem(?:cpy|set)(?:Async)?", call.callee))


def _odds_of_swap(scene: Scene, listed: Code) -> Odds:
    is_shape = any(
        flow.code.parent == listed or flow.code.holds(listed) for flow in scene.in_role("shape")
    )
    return Odds.LIKELY if is_shape or listed.parent.kind == "call_expression" else Odds.POSSIBLE


def _of_numbers(first: Code, second: Code, parameters: list[str], odds: Odds) -> Proposal:
    if len(parameters) == 2:
        straight = _is_named_like(first, parameters[0]) + _is_named_like(second, parameters[1])
        crossed = _is_named_like(second, parameters[0]) + _is_named_like(first, parameters[1])
        odds = Odds.TELLING if crossed > straight else Odds.LAST if straight > crossed else odds
    mistake = "these two are in each other's place"
    # In `(rows + 15) / 16, (cols + 7) / 8` the names are swapped, and the blocks are not.
    left, right = (next(iter(_plain_names(side)), None) for side in (first, second))
    if left and right and left.text != right.text and first.parts and second.parts:
        changes = ((left, right.text), (right, left.text))
        return rewrite(odds, mistake, first.parent, *changes)
    return _swapped(odds, mistake, first, second)


def _is_named_like(argument: Code, parameter: str) -> bool:
    words = re.findall("[a-z0-9]+", argument.text.lower())
    return "".join(words) == parameter.lower().replace("_", "") or parameter.lower() in words


def _plain_names(code: Code) -> Iterator[Code]:
    return (name for name in names_in(code) if name.parent.field("function") != name)


def _swapped(odds: Odds, mistake: str, first: Code, second: Code) -> Proposal:
    proposal = rewrite(odds, mistake, first.parent, (first, second.text), (second, first.text))
    return proposal._replace(advice=f"swap `{first.text}` and `{second.text}`")


def _parameter_names(scene: Scene, listed: Code) -> list[str]:
    functions = scene.names.definitions(listed.parent.callee) if listed.parent.callee else ()
    for function in functions:
        if name_of(function) == listed.parent.callee:
            return [parameter.name.text for parameter in parameters_of(function)]
    return []


def _is_number(scene: Scene, code: Code) -> bool:
    if code.bare.kind in ("pointer_expression", "null", "number_literal") or re.search(
        r"sizeof|\d\.", code.text
    ):
        return False
    if code.kind == "call_expression" and re.search("size|numel|length", code.callee):
        return True
    found = [each for name in names_in(code) if (each := scene.names.declaration(name))]
    return bool(found) and found[0].is_integer


def parentheses(scene: Scene) -> Iterator[Proposal]:
    for flow in scene.flows:
        text = flow.code.text
        if flow.name and flow.code.is_in_macro and operand(text) != text:
            mistake = f"`{flow.name}` is pasted in without parentheses"
            yield replacement(Odds.TELLING, mistake, flow.code, f"({text})")


def tested_values(scene: Scene) -> Iterator[Proposal]:
    """A guard that compares the thread's place in its block, and not the index that is used."""
    index = scene.access.subscript if scene.access else ""
    for flow in scene.in_role("guard"):
        for code in flow.code.walk("binary_expression") if flow.distance == 0 else ():
            tested = code.parts[0]
            if code.operator in ("<", ">=") and _IN_BLOCK.fullmatch(tested.text):
                written = scene.at(scene.finding.span).field("indices")
                new = operand(written.text[1:-1] if written else index, "+")
                if new and new != tested.text:
                    yield rewrite(
                        Odds.POSSIBLE, "this does not test the index", code, (tested, new)
                    )


def statics(scene: Scene) -> Iterator[Proposal]:
    for flow in scene.in_role("size", "shape"):
        statement = flow.code.statement
        if flow.name and statement.function and statement.text.startswith("static "):
            found = filter(None, map(scene.names.declaration, names_in(flow.code)))
            if any(each.is_parameter for each in found):
                mistake = f"`{flow.name}` keeps the value that it got in the first call"
                yield replacement(Odds.TELLING, mistake, statement, statement.text[7:].lstrip())


def braces(scene: Scene) -> Iterator[Proposal]:
    """Statements that are indented under an `if` which governs only the first of them."""
    statement = scene.access and scene.at(scene.access.span).statement
    if not statement:
        return
    siblings = statement.parent.parts
    for position, test in enumerate(siblings):
        body, condition = test.field("consequence"), test.field("condition")
        if (
            not body
            or not condition
            or body.kind == "compound_statement"
            or test.field("alternative")
        ):
            continue
        under = []
        for later in siblings[position + 1 :]:
            if not later.indentation == body.indentation != test.indentation:
                break
            under.append(later)
        if statement in under and not test.indentation.strip():
            document = test.document
            end = (document.text + "\n").index("\n", under[-1].end)
            yield Proposal(
                Odds.TELLING,
                "this `if` governs only the first of the statements under it",
                f"put braces around the {len(under) + 1} statements under `if {condition.text}`",
                condition.span,
                (
                    document.edit(condition.end, condition.end, " {"),
                    document.edit(end, end, f"\n{test.indentation}}}"),
                ),
            )
