"""CUDA's device builtins."""

from __future__ import annotations

from launchlint.engine.memory.contents import invented
from launchlint.engine.model import CallSite, Model
from launchlint.engine.values import Value
from launchlint.facts.trace import Access
from launchlint.ir.types import Type


def _pointee(call: CallSite) -> Type:
    return call.types[0].element or call.node.type


def atomic(call: CallSite) -> Value:
    """A read and a write of what the first argument points to."""
    type, node = _pointee(call), call.expressions[0]
    first = len(call.facts)
    call.memory.store(call.arguments[0], type, invented(type, "data"), call.node.span, node)
    if "exch" not in call.name.lower() and "xchg" not in call.name:
        for position, fact in enumerate(call.facts[first:], first):
            if isinstance(fact, Access):
                call.amend(position, fact._replace(updates=True))
    return invented(call.node.type, "data")


def _load(call: CallSite) -> Value:
    node = call.expressions[0]
    return call.memory.load(call.arguments[0], _pointee(call), call.node.span, node)


def _store(call: CallSite) -> None:
    address, value = call.arguments[:2]
    call.memory.store(address, _pointee(call), value, call.node.span, call.expressions[0])


def _texture(call: CallSite) -> Value:
    """Texture and surface hardware keeps every access inside its array."""
    for region in call.memory.reachable(call.arguments):
        if region.space == "private":
            call.memory.forget(region, "data")
    return invented(call.node.type, "data")


_SHAPES = ("1D", "2D", "3D", "1DLayered", "2DLayered", "Cubemap", "CubemapLayered")
_ATOMICS = "Add Sub Exch Min Max Inc Dec CAS And Or Xor"
MODELS: dict[str, Model] = {
    **{
        f"atomic{operation}{scope}": atomic
        for operation in _ATOMICS.split()
        for scope in ("", "_block", "_system")
    },
    **dict.fromkeys(("__ldg", "__ldca", "__ldcg", "__ldcs", "__ldcv", "__ldlu"), _load),
    **{f"tex{shape}{form}": _texture for shape in _SHAPES for form in ("", "Lod", "Grad")},
    **{f"surf{shape}{form}": _texture for shape in _SHAPES for form in ("read", "write")},
    **dict.fromkeys(("tex1Dfetch", "tex2Dgather"), _texture),
    **dict.fromkeys(("__stwb", "__stcg", "__stcs", "__stwt"), _store),
}
