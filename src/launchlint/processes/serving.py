"""The child's side: it limits itself, then runs the tasks that arrive."""

import faulthandler
import gc
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from launchlint.processes.pipes import Pipes
from launchlint.processes.signals import leave_stopping_to_the_parent
from launchlint.processes.watchdog import TICK_SECONDS, Watchdog

MEMORY_BYTES = 2**30
STACK_BYTES = 255 * 2**20  # the most that every platform allows a thread
RECURSION_LIMIT = 40_000
_WORN_BYTES = MEMORY_BYTES // 4  # a worker that has grown this much is replaced between tasks

# Given a task and a function with which to announce a risky step, gives the result.
Handler = Callable[[Any, Callable[[Any], None]], Any]


class Limits(NamedTuple):
    # Gives the number of the parser's current run, or 0, so that a stuck one can be ended.
    parser_run: Callable[[], int] | None = None
    # A device's driver reserves far more than it uses, so MEMORY_BYTES cannot apply to it.
    # With this, the parent watches the memory in use instead.
    resident_bytes: int = 0


def debugging() -> bool:
    return os.environ.get("LAUNCHLINT_DEBUG", "0") not in ("", "0")


def serve(handler: Handler, limits: Limits, channel: Pipes, parent: int) -> None:
    """Run tasks on a thread with a deep stack, for as long as the parent lives."""
    leave_stopping_to_the_parent()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # an include must not consume the user's input
    os.dup2(2 if debugging() else os.open(os.devnull, os.O_WRONLY), 1)  # kernels may printf
    sys.stdout = sys.stderr = open(  # noqa: SIM115
        2, "w", buffering=1, errors="backslashreplace", closefd=False
    )
    (faulthandler.enable if debugging() else faulthandler.disable)()
    if sys.platform != "win32":
        _limit_resources(limits)
    gc.freeze()  # collecting would copy the pages shared with the parent
    gc.set_threshold(100_000, 20, 50)
    gc.enable()
    sys.setrecursionlimit(RECURSION_LIMIT)
    threading.stack_size(STACK_BYTES)
    thread = threading.Thread(target=_in_one_chunk, args=(handler, channel), daemon=True)
    thread.start()
    watchdog = limits.parser_run and Watchdog(limits.parser_run)
    while thread.is_alive() and os.getppid() == parent:
        thread.join(TICK_SECONDS)
        if watchdog and (status := watchdog.exit_status()):
            os._exit(status)
    os._exit(1)


def _limit_resources(limits: Limits) -> None:
    import resource

    inherited = 0
    with suppress(OSError), open("/proc/self/statm") as file:
        inherited = int(file.read().split()[5]) * resource.getpagesize()
    wanted = {resource.RLIMIT_CORE: 0}
    if not limits.resident_bytes:
        wanted[resource.RLIMIT_DATA] = inherited + STACK_BYTES + MEMORY_BYTES
    for kind, limit in wanted.items():
        with suppress(ValueError, OSError):
            resource.setrlimit(kind, (limit, resource.getrlimit(kind)[1]))


def _peak_memory() -> int:
    if sys.platform == "win32":
        return 0
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else peak * 1024


def _in_one_chunk(handler: Handler, channel: Pipes) -> None:
    """CPython maps and unmaps a chunk of frames whenever recursion crosses its end, which costs a
    tenth of a run. This frame is made so large that its chunk has room for all that follow."""
    _work(handler, channel)


_in_one_chunk.__code__ = _in_one_chunk.__code__.replace(co_stacksize=2**18)


def _work(handler: Handler, channel: Pipes) -> None:
    def announce(step: Any) -> None:
        channel.send(("step", step, False))

    worn_at = _peak_memory() + _WORN_BYTES
    while True:
        try:
            message = channel.recv()
        except (EOFError, OSError):
            return
        try:
            channel.send(("done", handler(message, announce), _peak_memory() > worn_at))
        except MemoryError:
            channel.send(("memory", None, True))
        except (Exception, SystemExit) as error:
            channel.send(("error", describe_exception(error), _peak_memory() > worn_at))


def describe_exception(error: BaseException) -> str:
    if debugging():
        import traceback

        traceback.print_exception(error)
    first_line = str(error).partition("\n")[0][:200]
    return f"{type(error).__name__}: {first_line}" if first_line else type(error).__name__


def serve_standard_streams() -> None:
    """The start of a fresh child, whose first message says what it is for."""
    channel = Pipes(os.dup(0), os.dup(1))
    handler, limits = channel.recv()
    serve(handler, limits, channel, os.getppid())
