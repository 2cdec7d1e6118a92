"""Matches what Python passes with a kernel's parameters. No library checks all of it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, cast

from launchlint.engine.memory.contents import invented
from launchlint.engine.model import CallSite, Model
from launchlint.engine.values import (
    NULL,
    Pointer,
    Region,
    Value,
    handle,
    number,
    opaque_pointer,
    truth,
)
from launchlint.facts.findings import Reason
from launchlint.facts.trace import Argument, Caveat, Launch, Misfit, MisfitKind
from launchlint.ir import nodes as ir
from launchlint.ir import python
from launchlint.ir.program import Function
from launchlint.ir.source import Span
from launchlint.ir.types import LONG, OPAQUE, Type
from launchlint.models.opencl.arguments import local_memory
from launchlint.models.python.host import ItemSizes, text_of
from launchlint.solver.operators import div, mod
from launchlint.solver.terms import FALSE, ONE, TRUE, ZERO, Term, all_of, any_of, in_order

_VECTOR = re.compile(r"(u?(?:char|short|int|long|longlong)|float|double)([1-4])")
_NARROW = {"__half": "float16", "__half2": "float16", "__nv_bfloat16": "bfloat16"}
_ARRAYS = ("array", "transposed")
_NUMBERS = ("bool", "int", "float")


class Passed(NamedTuple):
    form: python.Form
    value: Value
    number: Value  # of an unknown value, if it is one; of a host array, its count of elements
    code: int | None  # of its element type
    size: Term  # of an element
    dense: Term
    sizes: tuple[Term, ...]
    strides: tuple[Term, ...]
    made: Span | None

    @property
    def element(self) -> Type | None:
        return python.ELEMENTS.get(python.NO_CODE if self.code is None else self.code)


def _describe(call: CallSite) -> Value:
    form, layout = cast(python.Form, text_of(call, 0)), tuple(map(number, call.arguments[6:]))
    sizes, strides = layout[: len(layout) // 2], layout[len(layout) // 2 :]
    value, other, dense = call.arguments[1], call.arguments[2], truth(call.arguments[5])
    made = call.node.span
    return handle(
        "", Passed(form, value, other, call.constant(3), call.term(4), dense, sizes, strides, made)
    )


def passed_from(call: CallSite, first: int) -> list[Passed]:
    regions = (call.region(at) for at in range(first, len(call.arguments)))
    return [cast(Passed, region.payload) for region in regions if region is not None]


def unknown_argument() -> Passed:
    return Passed(
        "unknown", opaque_pointer(), invented(LONG, "opaque"), None, ONE, TRUE, (), (), None
    )


class Binding:
    """One launch's arguments. `strict` is PyOpenCL, which refuses a value of another size."""

    def __init__(self, call: CallSite, passed: Sequence[Passed], strict: bool) -> None:
        self._call, self._passed, self._strict = call, passed, strict
        self.values: list[Value] = []
        self.given: list[Argument] = []
        self.surplus: tuple[Argument, ...] = ()
        self.local_bytes = ZERO
        self._caveats: list[Caveat] = []
        self._forget_contents()

    def _forget_contents(self) -> None:
        """Python may have stored anything in them since the last launch."""
        for each in self._passed:
            for _, pointer in (
                self._call.memory.live_targets(each.value) if each.form in _ARRAYS else ()
            ):
                if pointer.region.origin in ("heap", "caller"):
                    self._call.memory.forget(pointer.region, "data")

    def bind(self, kernel: Function | None) -> None:
        if kernel is None:
            self.values = [each.value for each in self._passed]
            return
        misfit: Misfit | None
        for position, parameter in enumerate(kernel.parameters):
            passed = self._passed[position] if position < len(self._passed) else None
            if passed is None or passed.form == "unset":
                value, misfit = None, Misfit("missing", refused=self._strict)
            else:
                value, misfit = self._matched(parameter, passed)
            if value is None:
                is_pointer = parameter.type.kind == "pointer"
                value = opaque_pointer() if is_pointer else invented(parameter.type, "opaque")
            self.values.append(value)
            self.given.append(Argument(parameter.name, parameter.type, misfit=misfit))
        extra = range(len(kernel.parameters), len(self._passed))
        self.surplus = tuple(Argument(str(position), OPAQUE) for position in extra)
        typed_first = sorted(
            zip(kernel.parameters, self.values, self._passed, strict=False),
            key=lambda each: each[2].code == python.NO_CODE,
        )
        for parameter, value, _ in typed_first:
            self._take_item_size(parameter, value)

    def _doubt(self, message: str, remedy: str, *when: Term) -> None:
        if FALSE not in when:
            self._caveats.append(Caveat(Reason("python", message, remedy, self._call.span), when))

    def _matched(
        self, parameter: ir.Variable, passed: Passed
    ) -> tuple[Value | None, Misfit | None]:
        wanted, form = parameter.type, passed.form
        if wanted.kind == "opaque" or not wanted.size:
            return None, None  # an image, a sampler, or a type that did not parse
        if form == "unknown" and wanted.kind == "pointer" and passed.element and not self._strict:
            return self._to_pointer(parameter, passed._replace(form="array"))
        if form == "unknown":
            return self._unknown(parameter, passed), None
        if wanted.space == "shared" or form == "local":
            if wanted.space != "shared" or form != "local":
                return None, self._misfit("local", passed, True)
            self.local_bytes += number(passed.value)
            return local_memory(self._call, parameter, number(passed.value), self._call.span), None
        if form == "wrapper":
            return None, self._misfit("wrapper", passed, True)
        if form == "host array":
            return None, self._by_value(wanted, passed)
        if wanted.kind == "pointer":
            return self._to_pointer(parameter, passed)
        if form in _ARRAYS and wanted.kind == "int" and wanted.size == 8 and not self._strict:
            return passed.value, None  # it takes an address as a number
        if form in (*_ARRAYS, "none"):
            return None, self._misfit("not a value", passed, self._strict)
        return self._to_scalar(parameter, passed)

    def _misfit(self, kind: MisfitKind, passed: Passed, refused: bool = False) -> Misfit:
        element = passed.element.name if passed.element else ""
        return Misfit(kind, passed.form, element, passed.made, refused)

    def _unknown(self, parameter: ir.Variable, passed: Passed) -> Value | None:
        remedy = "convert it where the kernel is launched"
        self._doubt(f"the type of what `{parameter.name}` is given is not known", remedy)
        if parameter.type.space == "shared":
            return local_memory(
                self._call, parameter, number(invented(LONG, "opaque")), self._call.span
            )
        if parameter.type.kind == "pointer":
            return passed.value
        return (
            self._converted(passed.number, parameter.type) if parameter.type.kind == "int" else None
        )

    def _by_value(self, wanted: Type, passed: Passed) -> Misfit | None:
        """The libraries copy a host array's bytes into the parameter. CuPy takes one element."""
        count = number(passed.number)
        fits = (count * passed.size).equals(wanted.size)
        if wanted.kind == "pointer":
            return self._misfit("host array", passed, self._strict or count is not ONE)
        self._doubt(
            "a host array may not fit its parameter",
            "",
            ~fits | (FALSE if self._strict else ~count.equals(1)),
        )
        return None

    def _to_pointer(
        self, parameter: ir.Variable, passed: Passed
    ) -> tuple[Value | None, Misfit | None]:
        if passed.form == "none":
            return NULL, None
        if passed.form not in _ARRAYS:
            is_address = (
                passed.element is not None
                and passed.element.kind == "int"
                and passed.size.constant == 8
            )
            if not is_address or self._strict:
                return None, self._misfit("not a buffer", passed, self._strict)
            return NULL if number(passed.value) is ZERO else None, None
        pointee, element = parameter.type.element or OPAQUE, passed.element
        if element is not None and (kind := _disagreement(element, pointee)):
            return None, self._misfit(kind, passed)
        if passed.code is None:
            remedy = "check its `dtype`, or convert it"
            self._doubt(
                f"the element type of what `{parameter.name}` is given is not known", remedy
            )
        remedy = "pass it through `ascontiguousarray`"
        self._doubt(f"what `{parameter.name}` is given may have gaps", remedy, ~passed.dense)
        for _, pointer in self._call.memory.live_targets(passed.value):
            if pointer.region.element is None and pointee.size:
                pointer.region.element = pointee
        return passed.value, None

    def _to_scalar(
        self, parameter: ir.Variable, passed: Passed
    ) -> tuple[Value | None, Misfit | None]:
        wanted, given = parameter.type, passed.element or OPAQUE
        if passed.form == "number" and self._strict:
            return None, self._misfit("scalar", passed, True)
        own = _component(wanted) if wanted.name in _NARROW else wanted
        if own is None or own.kind not in _NUMBERS or given.kind not in _NUMBERS:
            return None, None if given.size == wanted.size else self._misfit(
                "scalar", passed, self._strict
            )
        if "float" in (given.kind, own.kind):
            fits = (given.kind, given.size) == (own.kind, wanted.size)
        else:  # the low bytes of a wider integer are its value
            fits = given.size == wanted.size or (given.size > wanted.size and not self._strict)
        if not fits:
            return None, self._misfit("scalar", passed, self._strict and given.size != wanted.size)
        if wanted.kind not in _NUMBERS:
            return None, None
        held = passed.value if passed.form == "number" else self._converted(passed.value, given)
        return self._converted(held, wanted), None

    def _converted(self, value: Value, type: Type) -> Value:
        node = ir.Cast(ir.Opaque(type), type)
        return self._call.converted(value, type, node)

    def _take_item_size(self, parameter: ir.Variable, value: Value) -> None:
        """A caller's array is searched for faults as if it held what the kernel expects."""
        call, pointee = self._call, parameter.type.element
        component = _component(pointee) if pointee is not None else None
        for _, pointer in call.memory.live_targets(value) if isinstance(value, Pointer) else ():
            extent = call.memory.extent_of(pointer.region)
            for size in (
                in_order(extent.variables & call.kept(ItemSizes)) if extent is not None else ()
            ):
                least, most = call.path.bounds.range(size)
                wanted = min(most, component.size if component else most)
                if least < most and least <= wanted:
                    message = f"`{size.name}` is not known"
                    call.path.caveat(Reason("python", message, "check the `dtype`", call.span))
                    call.path.assume(size.equals(wanted))

    def finish(self, first_fact: int) -> None:
        """Adds what only the kernel's accesses can show to the launch that was just recorded."""
        facts = self._call.facts
        for position in range(first_fact, len(facts)):
            launch = facts[position]
            if isinstance(launch, Launch):
                arguments = tuple(self._with_layouts(launch))
                for each in arguments:
                    if each.misfit is not None:
                        when = () if each.misfit.when is TRUE else (each.misfit.when,)
                        self._doubt(f"what `{each.name}` is given may not suit it", "", *when)
                caveats = (*launch.caveats, *self._caveats)
                amended = launch._replace(
                    arguments=arguments, caveats=caveats, surplus=self.surplus
                )
                self._call.amend(position, amended)

    def _with_layouts(self, launch: Launch) -> Iterator[Argument]:
        for position, argument in enumerate(launch.arguments):
            passed = self._passed[position] if position < len(self._passed) else None
            if passed is None or argument.misfit is not None or passed.form not in _ARRAYS:
                yield argument
            elif passed.form == "transposed":
                others = (each for each in self._passed if each.form == "array")
                mixed = any(len(each.sizes) == len(passed.sizes) for each in others)
                yield argument._replace(
                    misfit=self._misfit("transposed", passed) if mixed else None
                )
            elif (when := self._reaches_a_gap(launch, passed)) is not FALSE:
                yield argument._replace(misfit=self._misfit("gaps", passed)._replace(when=when))
            else:
                yield argument

    def _reaches_a_gap(self, launch: Launch, passed: Passed) -> Term:
        """Whether a thread touches an element that the view skips."""
        start = passed.value
        if not isinstance(start, Pointer) or not passed.sizes or _is_dense(passed):
            return FALSE
        if sum(_region_of(each) is start.region for each in self._passed) > 1:
            return FALSE
        return any_of(
            all_of(access.guard)
            & _is_skipped(div(access.offset - start.offset, passed.size), passed)
            for access in launch.accesses
            if access.buffer is start.region
        )


def _region_of(passed: Passed) -> Region | None:
    return passed.value.region if isinstance(passed.value, Pointer) else None


def _is_dense(passed: Passed) -> bool:
    step = ONE
    for size, stride in zip(passed.sizes[::-1], passed.strides[::-1], strict=True):
        if size is not ONE and stride is not step:
            return False
        step *= size
    return True


def _is_skipped(element: Term, view: Passed) -> Term:
    axes = [(n, stride) for n, stride in zip(view.sizes, view.strides, strict=True) if n is not ONE]
    if any(stride.high < 0 for _, stride in axes):
        return element >= 1 if len(axes) == 1 else FALSE  # it starts at the far end
    skipped = FALSE
    for depth, (size, stride) in enumerate(axes):
        if depth:
            skipped |= div(element, stride) >= size
        element = mod(element, stride)
    return skipped | (element >= 1)


def _component(type: Type) -> Type | None:
    """The scalar that a vector, a complex number or a narrow float is made of."""
    if type.kind in _NUMBERS:
        return type
    if type.name in _NARROW:
        return Type("float", _NARROW[type.name], 2, signed=True)
    if type.kind in ("vector", "array") and type.element is not None:
        return _component(type.element)
    if match := _VECTOR.fullmatch(type.name):
        return Type(
            "float" if match[1] in ("float", "double") else "int", "", type.size // int(match[2])
        )
    if re.search(r"\bcomplex<(float|double)>$", type.name):
        return Type("float", "", type.size // 2)
    return None


def _disagreement(element: Type, pointee: Type) -> MisfitKind | None:
    """Bytes may stand for anything, as may the wide integers with which kernels move data."""
    held, read = element.element or element, _component(pointee)
    if read is None or read.size == 1 or (held.size == 1 and held.kind == "int"):
        return None
    if read.kind == "int" and pointee.kind != "int":
        return None
    if held.size != read.size:
        return "elements" if held.kind == read.kind or read.kind == "float" else "reinterpreted"
    if held.kind != read.kind:
        return "elements" if read.kind == "float" else None if held.size == 2 else "reinterpreted"
    return None


MODELS: dict[str, Model] = {python.ARGUMENT: _describe}
