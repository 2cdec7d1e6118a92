"""All models, as the engine asks for them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache, partial

from launchlint.engine.machine import Harm
from launchlint.engine.model import CallSite, Model
from launchlint.ir import nodes as ir
from launchlint.ir import python
from launchlint.ir.types import Type
from launchlint.models.cuda import (
    barriers,
    copies,
    device,
    graphics,
    graphs,
    launches,
    memory,
    modules,
    nodes,
    queries,
    shuffles,
    streams,
    symbols,
    textures,
)
from launchlint.models.harmless import harm_of, is_standard
from launchlint.models.host import (
    arrays,
    events,
    intrinsics,
    layouts,
    libc,
    maths,
    own_files,
    posix_files,
    strings,
)
from launchlint.models.opencl import lanes
from launchlint.platforms import REGISTERS_HANDLER, may_wait

_TABLES = (
    arrays,
    events,
    graphics,
    modules,
    nodes,
    textures,
    shuffles,
    libc,
    strings,
    maths,
    intrinsics,
    layouts,
    device,
    barriers,
    memory,
    copies,
)
_MODELS = {
    name: model
    for table in (*_TABLES, streams, queries, launches, graphs, symbols, posix_files, own_files)
    for name, model in table.MODELS.items()
}
_STATUS = re.compile(r"cudaError|Status|Result|[a-z]Error_t$")
_CALLS_LATER = re.compile(r"Callback$|HostFunc$|^(?:pthread_create|thrd_create|signal)$")
_OPENCL_CALL = re.compile(r"cl[A-Z]")
_OPENCL_BUILTIN = re.compile(r"[a-z][a-z0-9_]*$")


class Library:
    def __init__(self, declared: Sequence[tuple[str, Model]] = ()):
        self._declared = dict(declared)

    def declared(self, name: str) -> Model | None:
        return self._declared.get(name)

    def library(self, name: str, on_device: bool) -> Model | None:
        if name.startswith(python.PREFIX):
            from launchlint.models.python.lookup import model_of

            return model_of(name)
        model = self._scalar(name, on_device)
        if model is not None and on_device and lanes.LANEWISE.fullmatch(name):
            return partial(lanes.for_each_lane, model)
        return model

    def _scalar(self, name: str, on_device: bool) -> Model | None:
        model = _MODELS.get(_plain(name))
        if model is None and (_OPENCL_BUILTIN if on_device else _OPENCL_CALL).match(name):
            from launchlint.models.opencl import lookup

            return lookup.model_of(name, on_device)
        if REGISTERS_HANDLER.fullmatch(name):
            return events.register
        if model is None and graphics.CHANGES_BUFFERS.match(name):
            return graphics.lose_track
        return model or (graphs.edit if graphs.EDITS.match(name) else None)

    def launch(self, call: CallSite) -> None:
        launches.chevrons(call)

    def succeeds(self, name: str, result: Type) -> bool:
        return result.kind == "int" and "Query" not in name and bool(_STATUS.search(result.name))

    def may_wait(self, name: str) -> bool:
        return may_wait(name)

    def calls_later(self, name: str) -> bool:
        return bool(_CALLS_LATER.search(name))

    def is_standard(self, name: str, call: ir.Call) -> bool:
        has_c_linkage = isinstance(call.callee, ir.FunctionRef) and call.callee.key == name
        return has_c_linkage and is_standard(name)

    def harm(self, name: str) -> Harm:
        return harm_of(name)


@cache
def _plain(name: str) -> str:
    return name.removeprefix("std::").removeprefix("__builtin_")
