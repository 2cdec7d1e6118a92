"""The front end's entry point: one source file in, one `Unit` out.

That may take several parses: a retry in another dialect, repairs, and the device side.
"""

from __future__ import annotations

import gc
import sys
from contextlib import ExitStack

from launchlint.frontend.clang import inputs
from launchlint.frontend.clang.parsing import Parse, SourceFile
from launchlint.frontend.clang.request import ParseFailure, ParseRequest
from launchlint.frontend.device import with_device_side
from launchlint.frontend.index.context import Context
from launchlint.frontend.index.instantiation import (
    explicit_instantiations,
    plausible_instantiations,
)
from launchlint.frontend.index.repairs import Repairs
from launchlint.frontend.lowering import Lowering
from launchlint.ir.program import Unit
from launchlint.source.files import Files

_MOST_REPAIRS = 4
_PYTHON_FRAMES = 20_000  # ample for the deepest nesting that is lowered
_OPENCL_2 = "-cl-std=CL2.0"


def lower(request: ParseRequest, files: Files) -> Unit:
    """Code that does not parse becomes `Lost`, not an exception."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + _PYTHON_FRAMES)
    collecting = gc.isenabled()
    gc.disable()  # the IR has no cycles, and scanning it again and again costs half the time
    try:
        with ExitStack() as cleanup:
            return _Passes(request, files, cleanup).run()
    except RecursionError:
        raise ParseFailure("its types or expressions are nested too deeply") from None
    finally:
        sys.setrecursionlimit(limit)
        if collecting:
            gc.enable()


class _Passes:
    def __init__(self, request: ParseRequest, files: Files, cleanup: ExitStack) -> None:
        self.request = request
        self.cleanup = cleanup
        self.repairs = Repairs(inputs.overrides(request, files))

    def run(self) -> Unit:
        context = self._parse()
        if other := _other_dialect(context.parse):
            first, self.request = self.request, other
            retried = self._parse()
            if len(retried.errors) * 2 < len(context.errors):
                context = retried
            else:
                self.request = first
        if lines := explicit_instantiations(context.parse, context.top_level):
            self.repairs.append(lines)
            context = self._parse()
        lowering = self._lower(context)
        lowering = self._with_unused_launchers(lowering)
        unit = lowering.unit()
        files = lowering.context.parse.project_files
        if self.request.language == "cuda" and any(map(_mentions_architecture, files)):
            device = self._lower(self._parse(device=True))
            unit = with_device_side(unit, device.unit(), device.on_device)
        return unit

    def _parse(self, device: bool = False) -> Context:
        parse = Parse(self.request, self.repairs.applied(), device)
        self.cleanup.callback(parse.close)
        return Context(parse, self.repairs)

    def _lower(self, context: Context) -> Lowering:
        """Parses again while edits of the text can bring back more."""
        lowering = Lowering(context)
        for _ in range(_MOST_REPAIRS):
            if not self.repairs.plan(context.parse, context.sites, context.failed_templates):
                break
            context = self._parse(context.parse.device)
            lowering = Lowering(context)
        return lowering

    def _with_unused_launchers(self, lowering: Lowering) -> Lowering:
        known = lowering.context
        lines = plausible_instantiations(known.parse, known.top_level, known.sites)
        if not lines:
            return lowering
        self.repairs.append(lines)
        context = self._parse()
        if len(context.errors) == len(known.errors):
            return self._lower(context)
        self.repairs.withdraw(lines)
        return lowering


def _mentions_architecture(file: SourceFile) -> bool:
    return "__CUDA_ARCH__" in file.text and "__CUDA_ARCH__" in file.code


def _other_dialect(parse: Parse) -> ParseRequest | None:
    """Build systems compile many a .c file as C++, and the reverse."""
    request = parse.request
    if not parse.errors:
        return None
    if request.language == "opencl":
        chosen = any(flag.startswith("-cl-std=") for flag in request.flags)
        return None if chosen else request._replace(flags=(*request.flags, _OPENCL_2))
    if request.language == "c":
        return request._replace(language="c++")
    is_c = not parse.missing and "::" not in parse.main.code
    return request._replace(language="c") if request.language == "c++" and is_c else None
