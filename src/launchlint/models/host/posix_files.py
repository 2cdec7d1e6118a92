"""`open`, `stat` and `read` on a project file, which is one more way to load a kernel's source."""

from __future__ import annotations

from launchlint.engine.memory.contents import filler
from launchlint.engine.model import CallSite, Model, Unmodelled
from launchlint.engine.values import Int, Pointer, Value, handle, integer
from launchlint.ir import nodes as ir
from launchlint.ir.source import Text
from launchlint.ir.types import SIZE
from launchlint.models.host import strings
from launchlint.solver.terms import Term, Variable, const

ACCESS_MODE = 3  # the bits of the flags that are zero for O_RDONLY


class _Streams(dict[Term, Pointer]):
    """The open files, by descriptor."""


def _open(call: CallSite) -> Value:
    flags = call.constant(1)
    text = strings.file_text(call, 0) if flags is not None and not flags & ACCESS_MODE else None
    if text is None:
        raise Unmodelled
    descriptor = Variable("", "opaque", 3, 2**20)
    call.kept(_Streams)[descriptor] = handle("file", strings.File(text))
    return Int(descriptor)


def _stream(call: CallSite) -> Pointer:
    stream = call.kept(_Streams).get(call.term(0))
    if stream is None:
        raise Unmodelled
    return stream


def _describe(call: CallSite, text: Text | None) -> None:
    record = call.program.record(call.pointee(1).name, call.unit)
    size = next((f for f in record.members if f.name == "st_size"), None) if record else None
    if text is None or record is None or size is None:
        raise Unmodelled
    call.memory.fill_bytes(call.arguments[1], const(record.size), filler("opaque"))
    call.write(1, size.type, integer(len(text.value)), size.offset)


def _describe_open(call: CallSite) -> None:
    file = _stream(call).region.payload
    _describe(call, file.text if isinstance(file, strings.File) else None)


def _read(call: CallSite) -> Value | None:
    _, target, size = call.arguments[:3]
    nodes, types = call.expressions, call.types
    as_fread = call.node._replace(
        arguments=(nodes[1], ir.Integer(1, SIZE), nodes[2], nodes[0]),
        types=(types[1], SIZE, types[2], types[0]),
    )
    arguments = [target, integer(1), size, _stream(call)]
    return strings.MODELS["fread"](call.with_arguments(arguments, as_fread))


def _seek(call: CallSite) -> Value | None:
    on_stream = call.with_arguments([_stream(call), *call.arguments[1:]])
    strings.MODELS["fseek"](on_stream)
    return strings.MODELS["ftell"](on_stream)


MODELS: dict[str, Model] = {
    "open": _open,
    "stat": lambda call: _describe(call, strings.file_text(call, 0)),
    "fstat": _describe_open,
    "read": _read,
    "lseek": _seek,
}
