"""CuPy's and PyOpenCL's launches, of kernels whose text the program puts together."""

from __future__ import annotations

import re
from typing import NamedTuple

from launchlint.engine import variables
from launchlint.engine.model import CallSite, Model
from launchlint.engine.values import NO_MARKS, NULL, Int, Value, handle, joined, marks_of, number
from launchlint.facts.trace import Argument, NDRange
from launchlint.ir import nodes as ir
from launchlint.ir import python
from launchlint.ir.program import Function
from launchlint.ir.source import Text
from launchlint.ir.walk import walk
from launchlint.models.cuda import attributes
from launchlint.models.cuda import launches as cuda
from launchlint.models.cuda.modules import Compiled
from launchlint.models.host.strings import UNKNOWN_PART
from launchlint.models.opencl import enqueue, programs
from launchlint.models.opencl.arguments import Bound
from launchlint.models.python.arguments import Binding, passed_from, unknown_argument
from launchlint.solver.operators import maximum
from launchlint.solver.terms import ONE, in_order

_GAP = python.UNKNOWN_TEXT
# A function without a body: whatever it stands in for, its value is opaque and it blocks proofs.
_STAND_IN = "not_followed()"
_UNKNOWN_MACRO = re.compile(rf"(-D\s*\w+)=\S*{_GAP}\S*")
_UNKNOWN_OPTION = re.compile(rf"(-[DI]\s+)?\S*{_GAP}\S*")
_UNKNOWN_FOLDER = re.compile(rf"-I\s*\S*{_GAP}\S*")


class _Source(NamedTuple):
    shown: str
    text: Text | None
    options: str
    name: str | None
    doubt: str


def _source(call: CallSite, qualifier: str) -> _Source:
    shown, text, options, name = (
        node.text if isinstance(node, ir.String) else Text(_GAP) for node in call.expressions[:4]
    )
    doubt = ""
    if _GAP in _UNKNOWN_FOLDER.sub("", options.value):
        doubt = "part of the build options was not followed"
    if _GAP in text.value:
        doubt = "part of the kernel's text was not followed"
    known = _UNKNOWN_OPTION.sub("", _UNKNOWN_MACRO.sub(rf"\1={_STAND_IN}", options.value))
    filled = _filled(text) if text.value.strip(_GAP).strip() else None
    if filled and _STAND_IN in filled.value + known:
        filled = Text(f"{qualifier} int {_STAND_IN[:-1]}void);\n", filled.origins[:1]).then(filled)
    return _Source(shown.value, filled, known, None if _GAP in name.value else name.value, doubt)


def _filled(text: Text) -> Text:
    """A gap on a line of its own is taken for declarations, and left out."""

    def filling(gap: re.Match[str]) -> str:
        return _STAND_IN if gap[1] is None else gap[0].replace(_GAP, " ")

    pattern = re.compile(rf"(^[ \t]*{_GAP}+(?=\s*(?:$|extern|__|kernel|#)))|{_GAP}", re.MULTILINE)
    growth = [
        (gap.start(), len(filling(gap)) - len(gap[0])) for gap in pattern.finditer(text.value)
    ]
    origins = tuple(
        each._replace(offset=each.offset + sum(more for at, more in growth if at < each.offset))
        for each in text.origins
    )
    return Text(pattern.sub(filling, text.value), origins)


def _missing(source: _Source) -> str:
    if source.text is None or source.name is None:
        return f"the text or the name of `{source.shown}` was not followed"
    return f"no kernel `{source.name}` was found in its text"


def _cuda_kernel(call: CallSite, source: _Source) -> Compiled:
    text, name = source.text, source.name
    if name is None:
        return Compiled(None, source.shown, missing=_missing(source))
    if text is None:
        found = call.program.kernels_named(name, call.unit, None)
        guess = "its text was not followed; this is the project's only kernel of that name"
        return Compiled(found[0] if len(found) == 1 else None, name, guess, _missing(source))
    if not name.isidentifier():
        text = text.then(Text(f"\nstatic auto {python.NAMED_KERNEL} = &{name};\n"))
    unit = call.program.compile_cuda(text, source.options, call.unit)
    named = (
        each.value
        for each in unit.variables.values()
        if each.name == python.NAMED_KERNEL and each.value
    )
    keys = [n.key for value in named for n in walk(value) if isinstance(n, ir.FunctionRef)]
    kernels = [f for f in unit.functions.values() if f.kernel and (f.key in keys or f.name == name)]
    return Compiled(kernels[0] if len(kernels) == 1 else None, name, source.doubt, _missing(source))


def _at_least_one(call: CallSite, size: Value) -> Value:
    """As CuPy makes it. Most sizes are, for positive inputs, and they stay simple terms."""
    term = number(size)
    variables.mark_sizes(term)
    ordinary = call.path.bounds.given(
        each >= 1 for each in in_order(term.variables) if each.is_size
    )
    return size if ordinary.range(term)[0] >= 1 else Int(maximum(term, ONE), marks_of(size))


def _cupy(call: CallSite) -> None:
    source, first = _source(call, "__device__"), len(call.facts)
    kernel = handle(source.shown, _cuda_kernel(call, source))
    if call.constant(11) != -1:
        attributes.set_on_kernel(
            call, kernel.region, attributes.MAX_DYNAMIC_SHARED, call.arguments[11]
        )
    binding = Binding(call, passed_from(call, 13), strict=False)

    def arguments(function: Function | None) -> tuple[list[Value], tuple[Argument, ...]]:
        binding.bind(function)
        return binding.values, tuple(binding.given)

    sizes = [_at_least_one(call, size) for size in call.arguments[4:10]]
    given = attributes.Attributes(cooperative=call.constant(12) != 0)
    configuration = cuda.Configuration(sizes, call.arguments[10], NULL, given)
    cuda.launch(call, call.site, kernel, source.shown, configuration, arguments)
    binding.finish(first)


def _opencl_kernel(call: CallSite, source: _Source) -> programs.KernelObject:
    if source.name is None:
        return programs.KernelObject(source.shown, None, missing=_missing(source))
    options = source.options + f" {UNKNOWN_PART}" * ("options" in source.doubt)
    if source.text is None:
        return programs.guess_kernel(call, source.name, options)
    kernel = programs.kernel_in(call, source.text, source.name, options)
    return kernel._replace(guessed=source.doubt)


def _pyopencl(call: CallSite) -> None:
    kernel, first = _opencl_kernel(call, _source(call, "")), len(call.facts)
    total, local, offset = (
        (call.term(at), call.term(at + 1), call.term(at + 2)) for at in (7, 10, 13)
    )
    given = NDRange(call.term(4), total, local if call.constant(5) else None, offset)
    marks = NO_MARKS
    for size in call.arguments[7:13]:
        marks = joined(marks, marks_of(size))
        variables.mark_sizes(number(size))
    passed = passed_from(call, 16)
    if not call.constant(6):  # other code may have set any argument
        count = len(kernel.function.parameters) if kernel.function else 0
        passed = [unknown_argument()] * count
    binding = Binding(call, passed, strict=True)
    binding.bind(kernel.function)
    bound = Bound(binding.values, tuple(binding.given), local_bytes=binding.local_bytes)
    enqueue.start(call, handle(kernel.name).region, kernel, bound, given, marks, checked=True)
    binding.finish(first)


MODELS: dict[str, Model] = {python.CUPY_LAUNCH: _cupy, python.OPENCL_LAUNCH: _pyopencl}
