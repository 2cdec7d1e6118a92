"""Where a command may write, and writing so that an interrupted run loses nothing."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import wraps
from typing import Any, NamedTuple

from launchlint.config.errors import UsageError
from launchlint.source.boundary import Boundary
from launchlint.source.paths import relative
from launchlint.source.writing import replace_file

_DESTINATIONS = ("output_file", "write_baseline", "emit_repro")


class Given(NamedTuple):
    """What the command line chose, as against the checked tree."""

    boundary: Boundary = Boundary()
    config: bool = False
    database: bool = False


_given: ContextVar[Given] = ContextVar("given")


def given() -> Given:
    return _given.get(Given())


def confined(command: Callable[..., int]) -> Callable[..., int]:
    """The command, refusing before it does anything if the tree redirects one of its paths."""

    @wraps(command)
    def run(**flags: Any) -> int:
        if "output_file" not in flags:  # it reads no tree
            return command(**flags)
        with within(flags):
            return command(**flags)

    return run


@contextmanager
def within(flags: Mapping[str, Any]) -> Iterator[None]:
    """Keeps reading and writing to the trees of these flags' paths."""
    token = _given.set(_read_flags(flags))
    try:
        for path in _destinations(flags):
            _refuse_way_out(path)
        yield
    finally:
        _given.reset(token)


def _read_flags(flags: Mapping[str, Any]) -> Given:
    from launchlint.cli.trees import around

    boundary = around(flags.get("paths") or [os.curdir]).with_named(flags.get("include") or ())
    return Given(boundary, bool(flags.get("config")), bool(flags.get("compile_commands")))


def _destinations(flags: Mapping[str, Any]) -> list[str]:
    paths = [flags.get(name) for name in (*_DESTINATIONS, "folder")]
    if not flags.get("no_cache", True):
        from launchlint.cache import default_folder

        paths.append(os.path.abspath(flags["cache_dir"] or default_folder()))
    return [path for path in paths if path]


def _refuse_way_out(path: str) -> None:
    if link := given().boundary.way_out(path):
        raise UsageError(
            f"{relative(link)} is a link that leads out of the project, so {relative(path)} was "
            f"not used; if you mean {os.path.realpath(path)}, give that path"
        )


def write_atomically(path: str, text: str | bytes) -> None:
    data = text if isinstance(text, bytes) else text.encode("utf-8", "backslashreplace")
    _refuse_way_out(path)
    try:
        if stream := _standard_stream(path):
            with open(stream, "wb", closefd=False) as file:
                file.write(data)
        elif os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device
            with open(path, "wb") as file:
                file.write(data)
        else:
            real = os.path.realpath(path)
            os.makedirs(os.path.dirname(real), exist_ok=True)
            replace_file(real, data)
    except OSError as error:
        raise UsageError(f"{path}: cannot be written: {error.strerror}") from None


def _standard_stream(path: str) -> int | None:
    """/dev/stdout may be a log that is being added to, which must not be replaced."""
    for descriptor in (1, 2) if os.path.islink(path) else ():
        with suppress(OSError):
            if os.path.samestat(os.stat(path), os.fstat(descriptor)):
                return descriptor
    return None
