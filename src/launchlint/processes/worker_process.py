"""One worker process: how it is started, limited, spoken to and ended."""

from __future__ import annotations

import faulthandler
import gc
import os
import pickle
import select
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Protocol

from launchlint.processes.watchdog import TICK_SECONDS, Watchdog

MEMORY_BYTES = 2**30
STACK_BYTES = 255 * 2**20  # the most that every platform allows a thread
RECURSION_LIMIT = 40_000
_WORN_BYTES = MEMORY_BYTES // 2  # a worker that has grown this much is replaced between tasks

# Given a task and a function with which to announce a risky step, gives the result.
Handler = Callable[[Any, Callable[[Any], None]], Any]


class Channel(Protocol):
    def send(self, message: Any, /) -> None: ...

    def recv(self) -> Any: ...


class Process(Protocol):
    channel: Any

    def send(self, message: Any) -> None:
        """Never raises: if the process has died, `receive` will say so."""
        with suppress(OSError):
            self.channel.send(message)

    def receive(self) -> Any:
        """None if the process has died."""
        try:
            return self.channel.recv()
        except (EOFError, OSError):
            return None

    def kill(self) -> None: ...

    def finish(self) -> tuple[int, str]:
        """Wait for the end. Gives the exit status, or minus the signal, and the last output."""


def debugging() -> bool:
    return os.environ.get("LAUNCHLINT_DEBUG", "0") not in ("", "0")


def can_fork() -> bool:
    return hasattr(os, "fork")


def start_process(handler: Handler, siblings: list[Process]) -> Process:
    return _Forked(handler, siblings) if can_fork() else _Spawned(handler)


def wait_for(processes: list[Process], seconds: float) -> list[Process]:
    """Those that have something to say, or have died."""
    channels = [process.channel for process in processes]
    if can_fork():
        ready = select.select(channels, [], [], seconds)[0]
    else:
        from multiprocessing.connection import wait

        ready = wait(channels, seconds)
    return [process for process in processes if process.channel in ready]


class _Pipes:
    """Messages between a process and its own fork. `multiprocessing` takes too long to import."""

    def __init__(self, reading: int, writing: int) -> None:
        self._reading = reading
        self._writing = writing

    def fileno(self) -> int:
        return self._reading

    def send(self, message: Any) -> None:
        data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
        rest = memoryview(len(data).to_bytes(8) + data)
        while rest:
            rest = rest[os.write(self._writing, rest) :]

    def recv(self) -> Any:
        return pickle.loads(self._read(int.from_bytes(self._read(8))))

    def close(self) -> None:
        os.close(self._reading)
        os.close(self._writing)

    def _read(self, count: int) -> bytearray:
        data = bytearray()
        while len(data) < count:
            chunk = os.read(self._reading, min(count - len(data), 2**16))
            if not chunk:
                raise EOFError
            data += chunk
        return data


class _Forked(Process):
    def __init__(self, handler: Handler, siblings: list[Process]) -> None:
        tasks, results = os.pipe(), os.pipe()
        self.channel = _Pipes(results[0], tasks[1])
        theirs = _Pipes(tasks[0], results[1])
        self._output = _scratch_file()
        parent = os.getpid()
        self._pid = os.fork()
        if self._pid == 0:
            try:
                for process in (self, *siblings):
                    process.channel.close()
                _serve(handler, theirs, self._output, parent)
            finally:
                os._exit(1)
        theirs.close()

    def kill(self) -> None:
        with suppress(ProcessLookupError):
            os.kill(self._pid, signal.SIGKILL)

    def finish(self) -> tuple[int, str]:
        status = 1
        with suppress(ChildProcessError):
            status = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
        output = os.pread(self._output, 2000, max(os.fstat(self._output).st_size - 2000, 0))
        os.close(self._output)
        self.channel.close()
        return status, output.decode(errors="replace")


class _Spawned(Process):
    def __init__(self, handler: Handler) -> None:
        from multiprocessing import get_context

        context = get_context("spawn")
        self.channel, theirs = context.Pipe()
        self._process = context.Process(
            target=_serve, args=(handler, theirs, None, None), daemon=True
        )
        self._process.start()
        theirs.close()

    def kill(self) -> None:
        self._process.kill()

    def finish(self) -> tuple[int, str]:
        self._process.join()
        self.channel.close()
        return self._process.exitcode or 0, ""


def _scratch_file() -> int:
    if hasattr(os, "memfd_create"):
        with suppress(OSError):
            return os.memfd_create("launchlint")
    from tempfile import TemporaryFile

    with TemporaryFile() as file:
        return os.dup(file.fileno())


def _serve(handler: Handler, channel: Channel, output: int | None, parent: int | None) -> None:
    """Run tasks on a thread with a deep stack, for as long as the parent lives."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C, and ends its workers
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # an include must not consume the user's input
    if output is None:
        output = os.open(os.devnull, os.O_WRONLY)
    os.dup2(2 if debugging() else output, 1)
    os.dup2(1, 2)
    sys.stdout = sys.stderr = open(  # noqa: SIM115
        2, "w", buffering=1, errors="backslashreplace", closefd=False
    )
    (faulthandler.enable if debugging() else faulthandler.disable)()
    if sys.platform != "win32":
        _limit_resources()
    gc.freeze()  # collecting would copy the pages shared with the parent
    gc.set_threshold(100_000, 20, 50)
    gc.enable()
    sys.setrecursionlimit(RECURSION_LIMIT)
    threading.stack_size(STACK_BYTES)
    thread = threading.Thread(target=_work, args=(handler, channel), daemon=True)
    thread.start()
    parent = parent or os.getppid()
    watchdog = Watchdog()
    while thread.is_alive() and os.getppid() == parent:
        thread.join(TICK_SECONDS)
        if status := watchdog.exit_status():
            os._exit(status)
    os._exit(1)


def _limit_resources() -> None:
    import resource

    inherited = 0
    with suppress(OSError), open("/proc/self/statm") as file:
        inherited = int(file.read().split()[5]) * resource.getpagesize()
    limits = {resource.RLIMIT_CORE: 0, resource.RLIMIT_DATA: inherited + STACK_BYTES + MEMORY_BYTES}
    for kind, limit in limits.items():
        with suppress(ValueError, OSError):
            resource.setrlimit(kind, (limit, resource.getrlimit(kind)[1]))


def _peak_memory() -> int:
    if sys.platform == "win32":
        return 0
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else peak * 1024


def _work(handler: Handler, channel: Channel) -> None:
    def announce(step: Any) -> None:
        channel.send(("step", step, False))

    worn_at = _peak_memory() + _WORN_BYTES
    while True:
        try:
            kind, message = channel.recv()
        except (EOFError, OSError):
            return
        if kind == "prepare":
            with suppress(Exception):  # the task that needs it will meet the same error
                handler(message, announce)
            continue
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
