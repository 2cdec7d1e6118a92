"""The command line, and the one place where an exception becomes a message and an exit code."""

from __future__ import annotations

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from contextlib import suppress

from launchlint.processes.signals import Interruption

_INTERRUPTED = 130


def main() -> None:
    # What the imports allocate lives to the end, so collecting is wasted.
    gc.set_threshold(200_000, 50, 50)
    interruption = Interruption()
    interruption.listen()
    status: list[int] = []
    atexit.register(_leave, status)  # now, so that the handlers of plugins come before it
    code = run(sys.argv[1:])
    status.append(interruption.status or code)
    sys.exit(status[0])


def _leave(status: list[int]) -> None:
    """Taking the modules apart would be a twentieth of a small run."""
    if status:
        for stream in filter(None, (sys.stdout, sys.stderr)):
            with suppress(OSError, ValueError):
                stream.flush()
        os._exit(status[0])


def run(arguments: Sequence[str]) -> int:
    try:
        return _guarded(arguments)
    except KeyboardInterrupt:
        return _INTERRUPTED


def _guarded(arguments: Sequence[str]) -> int:
    from launchlint.cli.terminal import complain
    from launchlint.config.errors import UsageError

    try:
        return _dispatch(arguments)
    except (UsageError, OSError) as error:
        complain(str(error))
    except Exception as error:
        if os.environ.get("LAUNCHLINT_DEBUG"):
            raise
        complain(
            f"launchlint itself failed ({type(error).__name__}: {error}); "
            "set LAUNCHLINT_DEBUG=1 for a traceback to attach to a bug report"
        )
    return 2


def _dispatch(arguments: Sequence[str]) -> int:
    import typer

    from launchlint.cli.app import application
    from launchlint.cli.files import confined
    from launchlint.config.errors import UsageError

    app = application(arguments[0] if arguments else "")
    for command in app.registered_commands:
        command.callback = command.callback and confined(command.callback)
    try:
        return int(app(list(arguments), prog_name="launchlint", standalone_mode=False) or 0)
    except typer.TyperException as error:
        raise UsageError(f"{error.format_message()} See `launchlint --help`.") from None
