"""The child process that has the device, seen from the parent, with its time and memory limits."""

from __future__ import annotations

import contextlib
import mmap
import pickle
import queue
import signal
import subprocess
import sys
import tempfile
import threading
import time
from typing import IO, Any

from launchlint.platforms import Api
from launchlint.verify.trial import Copy, DeviceFacts, Stop, Trial, TrialResult

HOST_MEMORY_BUDGET = 6 << 30
_POLL_SECONDS = 0.1
_ADDRESS_SIGNALS = ("SIGSEGV", "SIGBUS")


class _Child:
    def __init__(self, api: Api, selector: str | None) -> None:
        self.log = tempfile.TemporaryFile()  # noqa: SIM115
        # -P: the working directory is the user's project, and nothing in it may be imported.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "launchlint.verify.worker", api, selector or ""],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.log,
        )
        self.replies: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._reader = threading.Thread(target=self._read, args=(self.process.stdout,), daemon=True)
        self._reader.start()

    def _read(self, stream: IO[bytes]) -> None:
        with stream, contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                self.replies.put(pickle.load(stream))
        self.replies.put(None)

    def send(self, request: Trial | Copy) -> None:
        assert self.process.stdin is not None
        with contextlib.suppress(OSError):  # a dead child is noticed when its reply is awaited
            pickle.dump(request, self.process.stdin)
            self.process.stdin.flush()

    def resident_bytes(self) -> int:
        try:
            with open(f"/proc/{self.process.pid}/statm") as statm:
                return int(statm.read().split()[1]) * mmap.PAGESIZE
        except (OSError, IndexError):
            return 0

    def cause_of_death(self) -> str:
        code = self.process.wait()
        if code < 0:
            return signal.Signals(-code).name
        self.log.seek(max(0, self.log.seek(0, 2) - 2000))
        lines = self.log.read().decode(errors="replace").strip().splitlines()
        return lines[-1] if lines else f"exit status {code}"

    def end(self) -> None:
        self.process.kill()
        self.process.wait()
        with contextlib.suppress(OSError):
            assert self.process.stdin is not None
            self.process.stdin.close()
        self.log.close()


class Session:
    """Runs the trials of one finding. A fault ends the child, and the next trial gets a new one."""

    def __init__(self, api: Api, selector: str | None, timeout: float) -> None:
        self._api = api
        self._selector = selector
        self._timeout = timeout
        self._deadline = time.monotonic() + timeout
        self._child: _Child | None = None
        self._device: DeviceFacts | None = None

    @property
    def device(self) -> DeviceFacts:
        if self._device is None:
            self._start()
        assert self._device is not None
        return self._device

    def run(self, trial: Trial | Copy) -> TrialResult:
        child = self._child or self._start()
        child.send(trial)
        outcome: TrialResult | None = self._receive(child)
        if outcome is None:
            # On a CPU device, this is what a kernel's illegal address looks like.
            cause = child.cause_of_death()
            outcome = TrialResult("fault" if cause in _ADDRESS_SIGNALS else "failed", cause)
        if outcome.result not in ("clean", "refused"):
            self.close()
        return outcome

    def close(self) -> None:
        if self._child is not None:
            self._child.end()
            self._child = None

    def _start(self) -> _Child:
        child = self._child = _Child(self._api, self._selector)
        self._device = self._receive(child)
        if self._device is None:
            raise Stop("skipped", f"no device: its process ended with {child.cause_of_death()}")
        return child

    def _receive(self, child: _Child) -> Any:
        """The next reply, or None if the child died."""
        while time.monotonic() < self._deadline:
            try:
                reply = child.replies.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                if child.resident_bytes() > HOST_MEMORY_BUDGET:
                    limit = HOST_MEMORY_BUDGET >> 20
                    raise Stop("skipped", f"too large: over {limit} MiB of host memory") from None
                continue
            if isinstance(reply, Stop):
                raise reply
            return reply
        where = f" on {self._device.name}" if self._device else ""
        raise Stop("inconclusive", f"timed out after {self._timeout:g} s{where}")
