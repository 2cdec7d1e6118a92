"""A pool of killable processes. A crash, a hang or an exception costs one task."""

import os
import signal
import time
from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from contextvars import ContextVar
from typing import Any, NamedTuple

from launchlint.processes.child import Child, can_fork, start_child, wait_for
from launchlint.processes.serving import MEMORY_BYTES, Handler, Limits
from launchlint.processes.watchdog import limit_reached

_LOOK_UP_SECONDS = 0.02
# Says whether the work of this thread is no longer wanted.
withdrawn: ContextVar[Callable[[], bool] | None] = ContextVar("withdrawn", default=None)


class Cancelled(BaseException):
    """The work was withdrawn. Like an interrupt, it passes the handlers of errors."""


class Task(NamedTuple):
    message: Any
    seconds: float  # the backstop; budgets inside the task are what normally end it
    wants: tuple[Hashable, ...] = ()  # what makes a worker a good choice, most important first


class Failure(NamedTuple):
    reason: str
    step: Any = None  # what the task had last announced
    internal: bool = False


class _Worker:
    def __init__(self, process: Child, inherited: set[Hashable]) -> None:
        self.process = process
        self.has = set(inherited)
        self.position: int | None = None  # of its task
        self.used = False
        self.step: Any = None
        self.deadline = 0.0


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Pool:
    """Starts workers as tasks need them, and keeps them until it is closed."""

    def __init__(self, handler: Handler, size: int, limits: Limits) -> None:
        self._limits = limits
        self._handler = handler
        self._size = size
        self._workers: list[_Worker] = []
        self._shared: set[Hashable] = set()
        self._meanwhile: list[Callable[[], None]] = []

    def close(self) -> None:
        while self._workers:
            self._workers.pop().process.end()

    def share(self, load: Callable[[], None], meanwhile: bool = False) -> None:
        """Loads something once, in this process, for the workers to inherit.

        With `meanwhile`, the next tasks do not need it, and it is loaded while they run.
        """
        if not can_fork():
            return
        if meanwhile and load not in self._shared:
            self._meanwhile.append(load)
        elif not meanwhile:
            self._load(load)
            for worker in [each for each in self._workers if load not in each.has]:
                self._retire(worker)  # a fork is quicker than its loading it again

    def _load(self, load: Callable[[], None]) -> None:
        if load not in self._shared:
            load()
            self._shared.add(load)

    def run(self, tasks: Sequence[Task]) -> Iterator[tuple[int, Any]]:
        """Each task's position with its result or a Failure, in the order in which they end."""
        pending = deque(range(len(tasks)))
        while pending or self._busy():
            while pending and (worker := self._choose(tasks[pending[0]])):
                self._assign(worker, pending[0], tasks[pending.popleft()])
            while self._meanwhile:
                self._load(self._meanwhile.pop())
            busy = self._busy()
            patience = min(worker.deadline for worker in busy) - time.monotonic()
            if is_withdrawn := withdrawn.get():
                if is_withdrawn():
                    raise Cancelled
                patience = min(patience, _LOOK_UP_SECONDS)
            ready = wait_for([worker.process for worker in busy], max(patience, 0))
            for worker in busy:
                position = worker.position
                assert position is not None
                if worker.process in ready:
                    yield from self._hear(worker, position, tasks[position], pending.appendleft)
                elif time.monotonic() >= worker.deadline:
                    self._retire(worker)
                    seconds = tasks[position].seconds
                    yield position, Failure(f"it took longer than {seconds:g} s", worker.step)

    def _hear(
        self, worker: _Worker, position: int, task: Task, retry: Callable[[int], None]
    ) -> Iterator[tuple[int, Any]]:
        kind, content, worn = worker.process.receive() or ("died", None, True)
        if kind == "step":
            worker.step, worker.deadline = content, time.monotonic() + task.seconds
            return
        used, worker.used, worker.position = worker.used, True, None
        status, output = self._retire(worker) if worn else (0, "")
        if kind == "done":
            yield position, content
        elif kind == "error":
            yield position, Failure(str(content), worker.step, internal=True)
        elif limit := limit_reached(status):
            yield position, Failure(limit, worker.step)
        elif used:  # what earlier tasks left behind must not decide this one's fate
            self._retire_idle()
            retry(position)
        else:
            yield position, Failure(_cause(kind, status, output), worker.step)

    def _busy(self) -> list[_Worker]:
        return [worker for worker in self._workers if worker.position is not None]

    def _choose(self, task: Task) -> _Worker | None:
        idle = [worker for worker in self._workers if worker.position is None]
        if idle:
            return max(idle, key=lambda worker: [want in worker.has for want in task.wants])
        return self._start() if len(self._workers) < self._size else None

    def _assign(self, worker: _Worker, position: int, task: Task) -> None:
        worker.position, worker.step = position, None
        worker.deadline = time.monotonic() + task.seconds
        worker.has.update(task.wants)
        worker.process.send(task.message)

    def _start(self) -> _Worker:
        siblings = [worker.process for worker in self._workers]
        child = start_child(self._handler, self._limits, siblings=siblings)
        self._workers.append(_Worker(child, self._shared))
        return self._workers[-1]

    def _retire_idle(self) -> None:
        """So that the next task gets a new worker."""
        for worker in [worker for worker in self._workers if worker.position is None]:
            self._retire(worker)

    def _retire(self, worker: _Worker) -> tuple[int, str]:
        ending = worker.process.end()
        self._workers.remove(worker)
        return ending


def _cause(kind: str, status: int, output: str) -> str:
    if kind == "memory" or "out of memory" in output or "bad_alloc" in output:
        return f"it needed more than {MEMORY_BYTES >> 20} MiB of memory"
    if status < 0:
        with suppress(ValueError):
            return f"the process crashed ({signal.Signals(-status).name})"
    return f"the process ended with status {status}"
