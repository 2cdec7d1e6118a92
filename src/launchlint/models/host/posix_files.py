"""`open`, `stat` and `read` on a project file, which is one more way to load a kernel's source."""

from __future__ import annotations

from launchlint.engine.memory import memory
from launchlint.engine.memory.contents import filler
from launchlint.engine.model import CallSite, Model, Unmodelled
from launchlint.engine.values import Int, Pointer, Value, handle, integer
from launchlint.ir import nodes as ir
from launchlint.ir.source import Text
from launchlint.ir.types import SIZE
from launchlint.models.host import strings
from launchlint.solver.terms import Variable, const

ACCESS_MODE = 3  # the bits of the flags that are zero for O_RDONLY


def _open(call: CallSite) -> Value:
    flags = call.constant(1)
    text = strings.file_text(call, 0) if flags is not None and not flags & ACCESS_MODE else None
    if text is None:
        raise Unmodelled
    descriptor = Variable("", "opaque", 3, 2**20)
    call.machine.queries["file", descriptor] = handle("file", strings.File(text))
    return Int(descriptor)


def _stream(call: CallSite) -> Pointer:
    stream = call.machine.queries.get(("file", call.term(0)))
    if not isinstance(stream, Pointer):
        raise Unmodelled
    return stream


def _describe(call: CallSite, text: Text | None) -> None:
    m = call.machine
    record = m.program.record(call.pointee(1).name, m.unit)
    size = next((f for f in record.members if f.name == "st_size"), None) if record else None
    if text is None or record is None or size is None:
        raise Unmodelled
    memory.fill_bytes(m, call.arguments[1], const(record.size), filler("opaque"))
    call.write(1, size.type, integer(len(text.value)), size.offset)


def _describe_open(call: CallSite) -> None:
    file = _stream(call).region.payload
    _describe(call, file.text if isinstance(file, strings.File) else None)


def _read(call: CallSite) -> Value | None:
    node, (_, target, size) = call.node, call.arguments[:3]
    as_fread = node._replace(
        arguments=(node.arguments[1], ir.Integer(1, SIZE), node.arguments[2], node.arguments[0]),
        types=(node.types[1], SIZE, node.types[2], node.types[0]),
    )
    arguments = [target, integer(1), size, _stream(call)]
    return strings.MODELS["fread"](call._replace(arguments=arguments, node=as_fread))


def _seek(call: CallSite) -> Value | None:
    on_stream = call._replace(arguments=[_stream(call), *call.arguments[1:]])
    strings.MODELS["fseek"](on_stream)
    return strings.MODELS["ftell"](on_stream)


MODELS: dict[str, Model] = {
    "open": _open,
    "stat": lambda call: _describe(call, strings.file_text(call, 0)),
    "fstat": _describe_open,
    "read": _read,
    "lseek": _seek,
}
