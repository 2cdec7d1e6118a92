"""One child process, seen from its parent: how it is started, spoken to and ended."""

from __future__ import annotations

import os
import select
import signal
import sys
import threading
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from launchlint.processes.pipes import Pipes
from launchlint.processes.serving import Handler, Limits, debugging, serve
from launchlint.processes.watchdog import limit_reached

_POLL_SECONDS = 0.1
_KEPT_OUTPUT = 2000  # bytes
_SERVE = "from launchlint.processes.serving import serve_standard_streams as serve; serve()"
_arrival = threading.Condition()  # of a message from a fresh child


class ChildFailed(Exception):
    """It died, or its task raised. The message is a signal's name, or else the cause."""


class Child(ABC):
    pid: int
    channel: Pipes

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._output = _scratch_file()
        self._ending: tuple[int, str] | None = None

    def send(self, message: Any) -> None:
        """Never raises: if the process has died, `receive` will say so."""
        with suppress(OSError):
            self.channel.send(message)

    def receive(self) -> Any:
        """The message that `wait_for` saw; None if the process has died."""
        try:
            return self.channel.recv()
        except (EOFError, OSError):
            return None

    def ask(self, task: Any, seconds: float) -> Any:
        """The result of one task. Raises TimeoutError, MemoryError or ChildFailed."""
        self.send(task)
        deadline = time.monotonic() + seconds
        while not wait_for([self], min(_POLL_SECONDS, max(deadline - time.monotonic(), 0))):
            if time.monotonic() >= deadline:
                raise TimeoutError
            if 0 < self._limits.resident_bytes < self._resident_bytes():
                raise MemoryError
        kind, content, _ = self.receive() or ("died", None, True)
        if kind == "done":
            return content
        if kind == "memory":
            raise MemoryError
        raise ChildFailed(content or self._cause_of_death())

    def end(self) -> tuple[int, str]:
        """Kill it. Gives the exit status, or minus the signal, and its last output."""
        if self._ending is None:
            status = self._kill()
            size = os.fstat(self._output).st_size
            os.lseek(self._output, max(size - _KEPT_OUTPUT, 0), os.SEEK_SET)
            self._ending = status, os.read(self._output, _KEPT_OUTPUT).decode(errors="replace")
            os.close(self._output)
            self.channel.close()
        return self._ending

    @abstractmethod
    def _kill(self) -> int:
        """Wait for the end, and give the status."""

    def _cause_of_death(self) -> str:
        status, output = self.end()
        if status < 0:
            return signal.Signals(-status).name
        last_line = output.strip().rpartition("\n")[2]
        return limit_reached(status) or last_line or f"exit status {status}"

    def _resident_bytes(self) -> int:
        with suppress(OSError, IndexError), open(f"/proc/{self.pid}/statm") as file:
            return int(file.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")
        return 0


def can_fork() -> bool:
    return hasattr(os, "fork")


def start_child(
    handler: Handler,
    limits: Limits,
    *,
    fresh: bool = False,
    siblings: Sequence[Child] = (),
    under: Sequence[str] = (),
) -> Child:
    """A fork is quick and shares what is loaded. A device's driver needs a fresh process.

    `under` is the command of a tool that is to start the fresh process, and to watch it.
    """
    if fresh or not can_fork():
        return _Fresh(handler, limits, under)
    return _Forked(handler, limits, siblings)


def wait_for(children: Sequence[Child], seconds: float) -> list[Child]:
    """Those that have something to say, or have died. All are forked, or none is."""
    fresh = [child for child in children if isinstance(child, _Fresh)]
    if fresh:
        with _arrival:
            return _arrival.wait_for(lambda: [child for child in fresh if child.replies], seconds)
    ready = select.select([child.channel for child in children], [], [], seconds)[0]
    return [child for child in children if child.channel in ready]


class _Forked(Child):
    def __init__(self, handler: Handler, limits: Limits, siblings: Sequence[Child]) -> None:
        super().__init__(limits)
        tasks, results = os.pipe(), os.pipe()
        self.channel = Pipes(results[0], tasks[1])
        theirs = Pipes(tasks[0], results[1])
        parent = os.getpid()
        self.pid = os.fork()
        if self.pid == 0:
            try:
                for child in (self, *siblings):
                    child.channel.close()
                os.dup2(2 if debugging() else self._output, 2)
                serve(handler, limits, theirs, parent)
            finally:
                os._exit(1)
        theirs.close()

    def _kill(self) -> int:
        with suppress(ProcessLookupError, ChildProcessError):
            os.kill(self.pid, signal.SIGKILL)
            return os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        return 1


class _Fresh(Child):
    """A thread reads its messages, since Windows cannot `select` a pipe."""

    def __init__(self, handler: Handler, limits: Limits, under: Sequence[str] = ()) -> None:
        from subprocess import Popen

        super().__init__(limits)
        tasks, results = os.pipe(), os.pipe()
        self.channel = Pipes(results[0], tasks[1])
        # -P: the working directory is the user's project, and nothing in it may be imported.
        self._process = Popen(
            [*under, sys.executable, "-P", "-c", _SERVE],
            stdin=tasks[0],
            stdout=results[1],
            stderr=None if debugging() else self._output,
        )
        Pipes(tasks[0], results[1]).close()
        self.pid = self._process.pid
        self.replies: deque[Any] = deque()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        self.send((handler, limits))

    def receive(self) -> Any:
        return self.replies.popleft()

    def _read(self) -> None:
        while True:
            reply = super().receive()
            with _arrival:
                self.replies.append(reply)
                _arrival.notify_all()
            if reply is None:
                return

    def _kill(self) -> int:
        self._process.kill()
        status = self._process.wait()
        self._reader.join(_POLL_SECONDS * 10)  # it is done unless a grandchild holds the pipe
        return status


def _scratch_file() -> int:
    if hasattr(os, "memfd_create"):
        with suppress(OSError):
            return os.memfd_create("launchlint")
    from tempfile import TemporaryFile

    with TemporaryFile() as file:
        return os.dup(file.fileno())
