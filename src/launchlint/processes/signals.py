"""Requests to stop. Each unwinds the run as Ctrl-C does, ending children and removing drafts."""

from __future__ import annotations

import signal
import time

_STOPS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
]
_GRACE_SECONDS = 2.0


class Interruption:
    def __init__(self) -> None:
        self.status = 0  # once a signal has come, what a shell would report for it
        self._quiet_until = 0.0

    def listen(self) -> None:
        for number in _STOPS:
            if signal.getsignal(number) != signal.SIG_IGN:  # as under `nohup`
                signal.signal(number, self._unwind)

    def _unwind(self, number: int, _frame: object) -> None:
        # `timeout` and a closing terminal signal twice, which must not cut the cleaning short.
        if time.monotonic() >= self._quiet_until:
            self._quiet_until = time.monotonic() + _GRACE_SECONDS
            self.status = self.status or 128 + number
            raise KeyboardInterrupt


def leave_stopping_to_the_parent() -> None:
    """It hears what the terminal sends to all, and ends its children."""
    for number in _STOPS:
        signal.signal(number, signal.SIG_DFL if number == signal.SIGTERM else signal.SIG_IGN)
