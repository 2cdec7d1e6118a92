"""Sizes that are counted in the wrong unit, or rounded the wrong way."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from launchlint.repairs.estimates import size_of
from launchlint.repairs.flows import Flow, Role, followed
from launchlint.repairs.proposals.proposal import Odds, Proposal, replacement, rewrite
from launchlint.repairs.scene import Scene
from launchlint.repairs.syntax import LISTS, NAMES, Code, names_in, operand
from launchlint.solver.terms import Term

_BYTES: tuple[Role, ...] = ("size", "amount")
_NO_COUNT = re.compile(r"&|\b(?:CL_\w+|cudaMem\w+|hipMem\w+|NULL|nullptr)\b|\.(?:data|get)\(")
_TAKES_BYTES = re.compile(r"[aA]lloc|Buffer|[mM]em(?:cpy|set)|SetKernelArg|Local|Launch")
_FLOATING = re.compile(r"\d\.|\.\d|\b(?:float|double)\b")


def counts(scene: Scene, *roles: Role) -> Iterator[Flow]:
    """The arguments of an allocation or a copy that may be its size."""
    for flow in scene.in_role(*roles):
        if flow.distance == 0 and is_count(scene, flow.code):
            yield flow


def is_count(scene: Scene, code: Code) -> bool:
    if "sizeof" in code.text or ".size()" in code.text:
        return True
    names = (n for n in names_in(code) if n.kind == "field_identifier" or not _is_a_holder(n))
    first = next(filter(None, map(scene.names.declaration, names)), None)
    if _NO_COUNT.search(code.text) or scene.estimate(code) == 0:
        return False
    return first.is_integer if first else code.bare.kind in ("number_literal", "call_expression")


def _is_a_holder(name: Code) -> bool:
    """Whether only a member of it is used."""
    access = name.enclosing("field_expression")
    return access is not None and access.parent.field("function") != access


def _pointed_to(scene: Scene, place: Code) -> Iterator[str]:
    """The element types with which the call's pointers are declared."""
    for name in names_in(place.parent) if place.parent.kind in LISTS else ():
        found = scene.names.declaration(name)
        is_typed = found and not re.search(r"void|auto|char|cl_mem|\*\*", found.whole.text)
        if found and found.indirect and is_typed and not _is_a_holder(name):
            yield found.type


def element_names(scene: Scene, place: Code) -> list[str]:
    """How the buffer's elements may be spelled there. In a template that is its parameter."""
    function = place.function
    template = function and function.enclosing("template_declaration")
    generic = [
        part.parts[-1].text
        for listed in (template.parts[:1] if template else ())
        for part in listed.parts
        if part.kind == "type_parameter_declaration" and part.parts
    ]
    if function and "AT_DISPATCH" in function.text:
        generic.append("scalar_t")
    plain = (each.name for each in scene.elements[:2])
    return list(dict.fromkeys([*_pointed_to(scene, place), *generic[:2], *plain]))


def missing_sizeof(scene: Scene) -> Iterator[Proposal]:
    mistake = "this counts elements, but is used as a number of bytes"
    for flow in counts(scene, *_BYTES):
        listed = flow.code.parent
        takes_bytes = listed.kind == "kernel_call_syntax" or _TAKES_BYTES.search(
            listed.parent.statement.text
        )
        others = (
            [each for each in listed.parts if is_count(scene, each)] if listed.parent.callee else []
        )
        sources = followed([Flow(each, flow.role) for each in (flow.code, *others)], scene.names)
        if (
            takes_bytes
            and listed.kind != "array_declarator"
            and not any(map(_is_measured, sources))
        ):
            for place in _sole_definition(scene, flow.code) or [flow.code]:
                for rank, name in enumerate(element_names(scene, flow.code)):
                    new = f"{operand(place.text)} * sizeof({name})"
                    yield replacement(Odds(min(rank, 1)), mistake, place, new, rank)


def _is_measured(flow: Flow) -> bool:
    return "sizeof" in flow.code.text and (
        flow.distance == 0 or flow.code.kind != "call_expression"
    )


def _sole_definition(scene: Scene, code: Code) -> list[Code]:
    """Of a variable that nothing takes for a number of elements."""
    values = scene.names.values(code) if code.kind in NAMES else ()
    found = scene.names.declaration(code) if len(values) == 1 else None
    if not found or found.is_parameter or not found.name.function:
        return []
    uses = [use for use in code.document.mentions(code.text, code.function) if use != found.name]
    return list(values) if all(use.parent.kind in LISTS for use in uses) else []


def wrong_sizeof(scene: Scene) -> Iterator[Proposal]:
    sizes = {each.size for each in scene.elements}
    for code, flow in scene.expressions(_BYTES, "sizeof_expression"):
        measured = code.parts[0].bare
        found = scene.names.declaration(measured) if measured.kind in NAMES else None
        if found and found.indirect and (found.is_parameter or "*" in found.whole.text):
            mistake = "this is the size of a pointer, not of what it points to"
            for rank, count in enumerate(_element_counts(scene, code)):
                new = f"{count} * sizeof(*{measured.text})"
                yield replacement(Odds.TELLING, mistake, code, new, rank)
        elif not found and (size := size_of(measured.text)) and sizes - {size}:
            others = [name for name in element_names(scene, flow.code) if size_of(name) != size]
            for rank, name in enumerate(others):
                mistake = f"the elements are not of type `{measured.text}`"
                yield replacement(Odds(min(rank, 1)), mistake, code, f"sizeof({name})", rank)
        elif not found and not size:
            for rank, name in enumerate(each.name for each in scene.elements):
                if name != measured.text and (scene.excess or 0) > 1.2:
                    mistake = f"the elements are not of type `{measured.text}`"
                    proposal = replacement(Odds.REMOTE, mistake, code, f"sizeof({name})", rank)
                    yield proposal._replace(settled=False)  # it may be a template's parameter


def _element_counts(scene: Scene, place: Code) -> list[str]:
    near = (name.text for flow in scene.flows for name in names_in(flow.code))
    own = (found.name.text for found in scene.names.in_scope(place))
    visible = filter(
        None, (scene.names.visible(name, place) for name in dict.fromkeys((*near, *own)))
    )
    return [found.name.text for found in visible if found.is_integer][:4]


def dynamic_shared(scene: Scene) -> Iterator[Proposal]:
    configuration, access = scene.configuration, scene.access
    if len(configuration) < 2 or not access or access.buffer.origin != "dynamic":
        return
    block = configuration[1]
    found = scene.names.declaration(block) if block.kind in NAMES else None
    threads = f"{block.text}.x" if found and found.type == "dim3" else operand(block.text)
    mistake = "the launch gives the kernel no dynamic shared memory"
    for rank, name in enumerate(element_names(scene, block)):
        size = f"{threads} * sizeof({name})"
        if len(configuration) == 2:
            yield rewrite(
                Odds.LIKELY, mistake, block.parent, (block, f"{block.text}, {size}"), doubt=rank
            )
        elif configuration[2].text == "0":
            yield rewrite(Odds.LIKELY, mistake, block.parent, (configuration[2], size), doubt=rank)


def ceiling_divisions(scene: Scene) -> Iterator[Proposal]:
    roles: list[Role] = (
        ["size"] if scene.finding.rule.endswith(("overrun", "mismatch")) else ["shape"]
    )
    for code, flow in scene.expressions(roles, "binary_expression"):
        if code.operator != "/" or _FLOATING.search(code.text) or len(code.parts) != 2:
            continue
        left, right = code.parts
        if left.bare.operator in ("+", "-") and _rounds_up(left.bare, right, scene):
            continue
        mistake = "this division rounds down"
        call = code.enclosing("call_expression")
        if call and call.callee.startswith("ceil") and [code] == [a.bare for a in call.arguments]:
            mistake = "this division rounds down before `ceil` gets it"
            yield rewrite(Odds.TELLING, mistake, call, (right, f"(double){right.text}"))
        else:
            new = f"({operand(left.text, '+')} + {_less_one(right.text)}) / {right.text}"
            yield replacement(Odds.TELLING, mistake, code, new, flow.distance)


def _rounds_up(dividend: Code, divisor: Code, scene: Scene) -> bool:
    value = scene.estimate(divisor)
    return divisor.bare.text in dividend.text or (
        value is not None and scene.estimate(dividend.parts[-1]) == value - 1
    )


def _less_one(text: str) -> str:
    return str(int(text) - 1) if re.fullmatch(r"[1-9]\d{0,9}", text) else f"{text} - 1"


def whole_clusters(scene: Scene) -> Iterator[Proposal]:
    size = scene.launch.cluster[0].constant if scene.launch and scene.launch.cluster else None
    for grid in scene.configuration[:1] if size and size > 1 else ():
        for place in _sole_definition(scene, grid) or [grid]:
            mistake = "this is not rounded up to whole clusters"
            yield replacement(Odds.LIKELY, mistake, place, _rounded_up(place.text, str(size)))


def _rounded_up(text: str, unit: str) -> str:
    return f"({operand(text, '+')} + {_less_one(unit)}) / {unit} * {unit}"


def whole_groups(scene: Scene) -> Iterator[Proposal]:
    """A global size that its local size has to divide."""
    given = list(filter(None, (_axes(scene, each) for each in scene.shape)))
    if len(given) < 2 or len(given[-2]) != len(given[-1]):
        return
    totals = [total.value for total in given[-2] if total.value]
    pairs = [(t, _spelled(local, t)) for t, local in zip(totals, given[-1], strict=False)]
    if len(pairs) != len(given[-1]) or len({total.parent for total in totals}) > 1:
        return
    line = totals[0].parent if len(totals) > 1 else totals[0]
    rounded = [(total, _rounded_up(total.text, local)) for total, local in pairs]
    yield rewrite(Odds.LIKELY, "this is not rounded up to whole work-groups", line, *rounded)
    sources = followed([Flow(total, "shape") for total in totals], scene.names)
    if any(re.search("/|ceil|[dD]iv", flow.code.text) for flow in sources if flow.distance < 2):
        scaled = [(total, f"{operand(total.text)} * {local}") for total, local in pairs]
        yield rewrite(Odds.LIKELY, "this counts work-groups, not work-items", line, *scaled)


class _Axis(NamedTuple):
    value: Code | None  # None if a call sets it
    holder: Code | None = None  # the variable that has it, where it is declared


def _axes(scene: Scene, size: Code) -> list[_Axis]:
    if size.kind == "call_expression":
        return [_Axis(each) for each in size.arguments]
    name = size.parts[0] if size.kind == "pointer_expression" else size
    found = scene.names.declaration(name) if name.kind in NAMES else None
    if not found or not re.search("size_t|NDRange", found.type) or found.is_parameter:
        return []
    values = [each for each in scene.names.values(name) if each.parent.kind != "array_declarator"]
    if found.is_integer:
        return [_Axis(values[-1] if values else None, found.name)]
    return [_Axis(each) for each in values]


def _spelled(local: _Axis, place: Code) -> str:
    """The local size, as it can be written at an earlier or a later place."""
    if local.holder and (not local.value or local.value.end <= place.start):
        return local.holder.text
    return operand(local.value.text, "") if local.value else "1"


def vector_counts(scene: Scene) -> Iterator[Proposal]:
    """A number of scalars that is used as a number of vectors."""
    access, lanes = scene.access, round(scene.excess or 0)
    if not access or access.type.kind not in ("vector", "record") or lanes != scene.excess:
        return
    named = [
        f.code for f in scene.in_role("guard") if f.name and f.code.parent.kind == "init_declarator"
    ]
    ranges = [
        each.arguments[0]
        for each, _ in scene.expressions(["shape"], "call_expression")
        if each.callee == "NDRange" and each.arguments
    ]
    for code in (
        (*named, *ranges[:1])
        if access.type.name.endswith(str(lanes)) or access.type.kind == "vector"
        else ()
    ):
        if is_count(scene, code) and not scene.names.is_per_thread(code):
            mistake = f"this counts scalars, but each thread takes {lanes} of them"
            yield replacement(Odds.LIKELY, mistake, code, f"{operand(code.text)} / {lanes}")


def byte_pitches(scene: Scene) -> Iterator[Proposal]:
    """A row's pitch in bytes that is added to a typed pointer."""
    arguments = scene.launch.arguments if scene.launch else ()
    pitches = {a.name for a in arguments if a.value is not None and _is_a_pitch(a.value)}
    for code, flow in scene.expressions(["index"], "identifier"):
        if code.text in pitches and code.parent.operator == "*" and (scene.excess or 2) > 1.5:
            for name in element_names(scene, code)[:1]:
                mistake = f"`{code.text}` counts bytes, but is used as a number of elements"
                change = (code, f"({code.text} / sizeof({name}))")
                yield rewrite(Odds.TELLING, mistake, flow.code, change)


def _is_a_pitch(value: Term) -> bool:
    """Only the device chooses one."""
    return any("pitch" in v.name.lower() and v.kind != "caller" for v in value.variables)
