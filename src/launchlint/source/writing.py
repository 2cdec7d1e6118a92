"""Writing a file whole, or not at all."""

from __future__ import annotations

import os
import stat
from contextlib import suppress


def replace_file(path: str, data: bytes) -> None:
    """A link at `path` is itself replaced, never written through."""
    draft = os.path.join(os.path.dirname(path), f".launchlint-{os.urandom(8).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            if stat.S_ISREG(mode := os.lstat(path).st_mode):
                os.chmod(draft, stat.S_IMODE(mode))
        os.replace(draft, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from None
    finally:
        with suppress(OSError):
            os.unlink(draft)
