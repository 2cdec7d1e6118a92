"""Which kernel to cut, and what comes of it."""

from __future__ import annotations

from typing import NamedTuple

from launchlint.source.boundary import Boundary


class Request(NamedTuple):
    unit: str  # the file to parse
    kernel: str  # as a user would launch it, with template arguments
    path: str  # where it is defined
    line: int
    include_paths: tuple[str, ...] = ()
    defines: tuple[str, ...] = ()
    key: str = ""  # its `Function.key`, which tells a template's instantiations apart
    boundary: Boundary | None = None  # of the files that may be copied; None: any


class Excerpt(NamedTuple):
    text: str
    kernel: str  # an expression that names the kernel at the end of `text`
    outside: tuple[str, ...] = ()  # files beyond the boundary that it needs; then `text` is empty


class ExcerptError(Exception):
    """The message names the cause."""
