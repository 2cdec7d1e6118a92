"""The child process: opens one device and runs the trials that arrive on standard input."""

from __future__ import annotations

import os
import pickle
import sys
from typing import Protocol

from launchlint.verify.trial import Copy, DeviceFacts, Stop, Trial, TrialResult


class Device(Protocol):
    facts: DeviceFacts

    def launch(self, trial: Trial) -> TrialResult: ...

    def copy(self, copy: Copy) -> TrialResult: ...


def _open(api: str, selector: str) -> Device:
    try:
        if api == "cuda":
            from launchlint.verify.cuda_device import CudaDevice

            return CudaDevice(selector)
        from launchlint.verify.opencl_device import OpenCLDevice

        return OpenCLDevice(selector)
    except ModuleNotFoundError as error:
        raise Stop.missing(str(error.name), api) from None
    except ImportError as error:
        cause = " ".join(str(error).split())[:200]
        raise Stop("skipped", f"no device: a {api} library did not load: {cause}") from None


def _forbid_core_dumps() -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def main(api: str, selector: str) -> None:
    _forbid_core_dumps()
    # Kernels may printf, so replies leave by a descriptor of their own.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)

    def reply(message: DeviceFacts | TrialResult | Stop) -> None:
        pickle.dump(message, replies)
        replies.flush()

    try:
        device = _open(api, selector)
        reply(device.facts)
        while True:
            request = pickle.load(sys.stdin.buffer)
            reply(device.copy(request) if isinstance(request, Copy) else device.launch(request))
    except Stop as stop:
        reply(stop)
    except MemoryError:
        reply(Stop("skipped", "too large: the host ran out of memory"))
    except EOFError:
        pass


if __name__ == "__main__":
    main(*sys.argv[1:])
