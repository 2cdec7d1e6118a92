"""Ends a worker whose parser is stuck. It counts CPU time, so that load does not matter."""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress

TICK_SECONDS = 0.25
STALL_SECONDS = 3.0
PARSER_CPU_SECONDS = 10.0
STALLED, OVERRAN = 71, 72  # exit statuses
_IDLE_CPU_SECONDS = 0.001


class Watchdog:
    """Asked once a tick, from a thread that does nothing else."""

    def __init__(self, parser_run: Callable[[], int]) -> None:
        self._parser_run = parser_run
        self._run = 0
        self._began = self._progressed = 0.0
        self._idle_ticks = 0  # ticks, unlike the clock, stop while the process is suspended

    def exit_status(self) -> int | None:
        run, used = self._parser_run(), time.process_time() - time.thread_time()
        if not run or run != self._run:
            self._run, self._began, self._progressed, self._idle_ticks = run, used, used, 0
        elif used - self._progressed > _IDLE_CPU_SECONDS or _waits_for_the_machine():
            self._progressed, self._idle_ticks = used, 0
        else:
            self._idle_ticks += 1
        if self._idle_ticks * TICK_SECONDS >= STALL_SECONDS:
            return STALLED
        return OVERRAN if used - self._began >= PARSER_CPU_SECONDS else None


def _waits_for_the_machine() -> bool:
    """Whether another thread only lacks a core or a disk's answer. Linux alone can say."""
    with suppress(OSError):
        for thread in set(os.listdir("/proc/self/task")) - {str(threading.get_native_id())}:
            with open(f"/proc/self/task/{thread}/stat", "rb") as file:
                if file.read().rpartition(b") ")[2].startswith((b"R", b"D")):
                    return True
    return False


def limit_reached(status: int) -> str | None:
    """What a worker's exit status means, if the watchdog chose it."""
    return {
        STALLED: f"the parser waited {STALL_SECONDS:g} s for input; "
        "an #include may name a pipe or a device",
        OVERRAN: f"the parser needed more than {PARSER_CPU_SECONDS:g} s of CPU time; "
        "a macro or template may expand without bound",
    }.get(status)
