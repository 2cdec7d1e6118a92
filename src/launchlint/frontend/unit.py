"""The front end's entry point: one source file in, one `Unit` out.

That may take several parses: a retry in another dialect, completion, repairs, and the device side.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack

from launchlint.frontend.clang import hip, inputs
from launchlint.frontend.clang.parsing import Parse, SourceFile
from launchlint.frontend.clang.request import ParseFailure, ParseRequest
from launchlint.frontend.index.context import Context
from launchlint.frontend.index.instantiation import (
    explicit_instantiations,
    plausible_instantiations,
)
from launchlint.frontend.index.repairs import Repairs
from launchlint.frontend.lowering import Lowering, diagnostics
from launchlint.frontend.wrappers import with_wrapper_sites
from launchlint.ir.collector import collector_paused
from launchlint.ir.program import Unit
from launchlint.ir.source import Text
from launchlint.source.files import Files

_MOST_REPAIRS = 4
_PYTHON_FRAMES = 20_000  # ample for the deepest nesting that is lowered
_OPENCL_2, _CXX_17 = "-cl-std=CL2.0", "-std=gnu++17"
_CUDA_SIDES = re.compile("__CUDA_ARCH__")
_HIP_SIDES = re.compile(f"__CUDA_ARCH__|{hip.DEVICE_MACROS}")
_HIP_NAME = re.compile(r"hip(?:Malloc|Memcpy|Launch)\w*")
_UNKNOWN_CALLEE = re.compile(r"undeclared (?:identifier|function) '(\w+)'|type specifier")
_ANY_STANDARD = re.compile(r"file not found|undeclared identifier|unknown type name")

_Lower = Callable[[Context], Lowering]


def lower(request: ParseRequest, files: Files) -> Unit:
    """Code that does not parse becomes `Lost`, not an exception."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + _PYTHON_FRAMES)
    try:
        with collector_paused(), ExitStack() as cleanup:
            return _Passes(request, files, cleanup).run()
    except RecursionError:
        raise ParseFailure("its types or expressions are nested too deeply") from None
    finally:
        sys.setrecursionlimit(limit)


class _Passes:
    def __init__(self, request: ParseRequest, files: Files, cleanup: ExitStack) -> None:
        self.request = request._replace(is_hip=request.is_hip or request.path.endswith(".hip"))
        self.cleanup = cleanup
        self.files = files
        self.texts = inputs.overrides(self.request, files)
        self.repairs = Repairs(self.texts)
        self.source_maps: dict[str, Text] = {}
        self.assumed: tuple[str, ...] = ()

    def run(self) -> Unit:
        context = self._parse()
        if not self.request.is_hip and _uses_hip(context.parse):
            self.request = self.request._replace(is_hip=True)
            self.texts = inputs.overrides(self.request, self.files)
            self.repairs = Repairs(self.texts)
            context = self._parse()
        for other in _other_dialects(context.parse):
            first, self.request = self.request, other
            retried = self._parse()
            changes = other.language != first.language or other.language == "opencl"
            if len(retried.errors) * (1 + changes) < len(context.errors):
                context = retried
            else:
                self.request = first
        as_written = context
        if context.parse.errors:
            context = self._complete(context)
        if lines := explicit_instantiations(context.parse, context.top_level):
            self.repairs.append(lines)
            context = self._parse()
        sides = _HIP_SIDES if self.request.is_hip else _CUDA_SIDES
        files = context.parse.project_files
        if self.request.language == "cuda" and any(_mentions(sides, file) for file in files):
            unit = self._both_sides(context)
        else:
            unit = self._with_unused_launchers(context, Lowering).unit()
        if self.request.language == "opencl" and self.assumed:  # a device would refuse it
            unit = unit._replace(errors=(*diagnostics(as_written.errors), *unit.errors))
        return with_wrapper_sites(unit._replace(assumed=self.assumed, is_hip=self.request.is_hip))

    def _both_sides(self, context: Context) -> Unit:
        from launchlint.frontend.device import Sides, device_code, host_code, without_device_side

        host = self._with_unused_launchers(context, host_code)
        if unit := without_device_side(host):
            return unit
        context = self._parse(host.context)
        device = self._lower(context, lambda each: device_code(each, host))
        sides = Sides(host, device)
        if not sides.is_complete():
            host = Lowering(host.context.anew(None)) if host.postponed else host
            sides = Sides(host, Lowering(device.context.anew(host.context)))
        return sides.joined()

    def _complete(self, first: Context) -> Context:
        """Adds what the errors ask for."""
        from launchlint.frontend.completion.completing import MOST_ROUNDS, Completion

        completion, parse = Completion(self.request, self.texts), first.parse
        for _ in range(MOST_ROUNDS):
            if not completion.answer(parse):
                break
            if parse is not first.parse:
                parse.close()
            parse = Parse(
                completion.request, completion.texts(), source_maps=completion.source_maps()
            )
            self._adopt(parse)
        if parse is first.parse:
            return first
        self.request, self.repairs = parse.request, Repairs(parse.overrides)
        self.source_maps, self.assumed = completion.source_maps(), completion.assumed()
        return Context(parse, self.repairs)

    def _parse(self, host_side: Context | None = None) -> Context:
        """Given the host's side, it parses the device's."""
        texts, device = self.repairs.applied(), host_side is not None
        parse = Parse(self.request, texts, device, source_maps=self.source_maps)
        self._adopt(parse)
        return Context(parse, self.repairs, host_side)

    def _adopt(self, parse: Parse) -> None:
        self.cleanup.callback(parse.close)
        read = (file.name for file in parse.project_files)
        inputs.check_confined(read, parse.overrides, self.files)

    def _lower(self, context: Context, lower: _Lower) -> Lowering:
        """Parses again while edits of the text can bring back more."""
        lowering = lower(context)
        for _ in range(_MOST_REPAIRS):
            if not self.repairs.plan(context.parse, context.sites, context.failed_templates):
                break
            context = self._parse(context.host_side)
            lowering = lower(context)
        return lowering

    def _with_unused_launchers(self, context: Context, lower: _Lower) -> Lowering:
        lowering = self._lower(context, lower)
        known = lowering.context
        lines = plausible_instantiations(known.parse, known.top_level, known.sites)
        if not lines:
            return lowering
        self.repairs.append(lines)
        context = self._parse()
        if len(context.errors) == len(known.errors):
            return self._lower(context, lower)
        self.repairs.withdraw(lines)
        return lowering


def _mentions(macros: re.Pattern[str], file: SourceFile) -> bool:
    return bool(macros.search(file.text) and macros.search(file.code))


def _uses_hip(parse: Parse) -> bool:
    """Portable code includes HIP's headers under an #if. A paste includes none."""
    if parse.request.language == "opencl":
        return False
    return any(file.path.startswith(hip.FOLDERS) for file in parse.files) or any(
        name in hip.cuda_names() or name == "hipLaunchKernelGGL"
        for name in _missed_hip_calls(parse)
    )


def _missed_hip_calls(parse: Parse) -> Iterator[str]:
    for error in parse.errors:
        if unknown := _UNKNOWN_CALLEE.search(error.message):
            # Outside a function, clang takes a call for a declaration and does not name it.
            text, start = (unknown[1], 0) if unknown[1] else (error.file.text, error.offset)
            if name := _HIP_NAME.match(text, start):
                yield name[0]


def _other_dialects(parse: Parse) -> Iterator[ParseRequest]:
    """Build systems compile many a .c file as C++, and the reverse. C++20 refuses some old code."""
    request = parse.request
    if not parse.errors:
        return
    chosen = any(flag.startswith(("-std=", "-cl-std=")) for flag in request.flags)
    if request.language == "opencl":
        yield from () if chosen else [request._replace(flags=(*request.flags, _OPENCL_2))]
    elif request.language == "c":
        yield request._replace(language="c++")
    else:
        if not chosen and not all(_ANY_STANDARD.search(error.message) for error in parse.errors):
            yield request._replace(flags=(*request.flags, _CXX_17))
        if request.language == "c++" and not parse.missing and "::" not in parse.main.code:
            yield request._replace(language="c")
