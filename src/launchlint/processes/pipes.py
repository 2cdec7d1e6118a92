"""Messages between a process and its child. `multiprocessing` takes too long to import."""

from __future__ import annotations

import os
import pickle
from typing import Any


class Pipes:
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
