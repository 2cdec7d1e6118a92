"""The `[[models]]` tables of a config file."""

from __future__ import annotations

from typing import Literal

from launchlint.config.options import CallModel
from launchlint.config.values import Table

_Kind = Literal["allocate", "free", "copy", "launch"]
_Space = Literal["device", "managed", "pinned", "host"]
_SPACES: tuple[_Space, ...] = ("device", "managed", "pinned", "host")
_REQUIRED_ROLES: dict[_Kind, tuple[str, ...]] = {
    "allocate": ("bytes",),
    "free": ("pointer",),
    "copy": ("to", "from", "bytes"),
    "launch": ("kernel", "grid", "block", "arguments"),
}
_OPTIONAL_ROLES: dict[_Kind, tuple[str, ...]] = {"allocate": ("into",), "launch": ("shared",)}


def read_model(table: Table) -> CallModel:
    kind = table.choice("kind", _REQUIRED_ROLES)
    if kind is None:
        raise table.error(f"a model needs `kind`: one of {', '.join(_REQUIRED_ROLES)}")
    names = _REQUIRED_ROLES[kind] + _OPTIONAL_ROLES.get(kind, ())
    table.allow_only(("prototype", "kind", "space", *names))
    for name in ("prototype", *_REQUIRED_ROLES[kind]):
        if name not in table.values:
            raise table.error(f"a model of kind `{kind}` needs `{name}`")
    roles = tuple((name, text) for name in names if (text := table.text(name)) is not None)
    space = table.choice("space", _SPACES) or "device"
    model = CallModel(table.text("prototype") or "", kind, roles, space)
    from launchlint.models.declared.compiling import compile_model

    try:
        compile_model(model)
    except ValueError as error:
        raise table.error(f"malformed model: {error}") from error
    return model
