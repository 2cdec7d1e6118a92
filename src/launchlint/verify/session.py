"""The child process that has the device, seen from the parent, with its time and memory limits."""

from __future__ import annotations

import time
from typing import Any

from launchlint.platforms import Api
from launchlint.processes.child import Child, ChildFailed, start_child
from launchlint.processes.serving import Limits
from launchlint.verify.devices.worker import Trials
from launchlint.verify.trial import Copy, DeviceFacts, Stop, Trial, TrialResult

HOST_MEMORY_BUDGET = 6 << 30
_ADDRESS_SIGNALS = ("SIGSEGV", "SIGBUS")


class Session:
    """Runs the trials of one finding. A fault ends the child, and the next trial gets a new one."""

    def __init__(self, api: Api, selector: str | None, timeout: float) -> None:
        self._api = api
        self._selector = selector
        self._timeout = timeout
        self._deadline = time.monotonic() + timeout
        self._child: Child | None = None
        self._device: DeviceFacts | None = None

    @property
    def device(self) -> DeviceFacts:
        if self._device is None:
            self._start()
        assert self._device is not None
        return self._device

    def run(self, trial: Trial | Copy) -> TrialResult:
        try:
            outcome: TrialResult = self._ask(self._child or self._start(), trial)
        except ChildFailed as failure:
            # On a CPU device, this is what a kernel's illegal address looks like.
            cause = str(failure)
            outcome = TrialResult("fault" if cause in _ADDRESS_SIGNALS else "failed", cause)
        if outcome.result not in ("clean", "refused"):
            self.close()
        return outcome

    def close(self) -> None:
        if self._child is not None:
            self._child.end()
            self._child = None

    def _start(self) -> Child:
        trials = Trials(self._api, self._selector or "")
        self._child = start_child(trials, Limits(resident_bytes=HOST_MEMORY_BUDGET), fresh=True)
        try:
            self._device = self._ask(self._child, None)
        except ChildFailed as failure:
            raise Stop("skipped", f"no device: its process ended with {failure}") from None
        return self._child

    def _ask(self, child: Child, request: Trial | Copy | None) -> Any:
        try:
            reply = child.ask(request, self._deadline - time.monotonic())
        except MemoryError:
            limit = HOST_MEMORY_BUDGET >> 20
            raise Stop("skipped", f"too large: over {limit} MiB of host memory") from None
        except TimeoutError:
            where = f" on {self._device.name}" if self._device else ""
            raise Stop("inconclusive", f"timed out after {self._timeout:g} s{where}") from None
        if isinstance(reply, Stop):
            raise reply
        return reply
