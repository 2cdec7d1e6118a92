"""A folder of content-addressed entries. Every failure to read or write is just a miss."""

from __future__ import annotations

import os
import re
import sys
import time
import zlib
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from importlib.util import find_spec
from operator import attrgetter

MAX_BYTES = 512 * 2**20
PRUNE_EVERY_SECONDS = 600
_PRUNED_MARKER = "pruned"
_LOWERING = ("ir", "source", "frontend", "project", "linking")
_AFTERWARDS = ("verify", "report", "policy", "server", "cli")  # nothing that they compute is cached
_SHARD = re.compile(r"[0-9a-f]{2}")
_ENTRY = re.compile(r"[0-9a-f]{32}(\.\d+)?")  # with a process id while it is being written
_PACKAGE = os.path.dirname(os.path.abspath(__file__))


def digest_bytes(data: bytes) -> str:
    return sha256(data).hexdigest()[:32]


def digest(*parts: object) -> str:
    """Identifies values made of strings, numbers and tuples."""
    return digest_bytes(ascii(parts).encode())


def default_folder() -> str:
    if chosen := os.environ.get("LAUNCHLINT_CACHE_DIR"):
        return chosen
    if sys.platform == "win32":
        base = os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/AppData/Local")
    elif sys.platform == "darwin":
        base = os.path.expanduser("~/Library/Caches")
    else:
        base = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return os.path.join(base, "launchlint")


def lowering_fingerprint() -> str:
    """Changes with whatever code turns a file into IR."""
    folders = [os.path.join(_PACKAGE, name) for name in _LOWERING]
    library = _installed("clang", "libclang"), os.environ.get("LAUNCHLINT_LIBCLANG")
    beside = _contents([_PACKAGE], tuple(os.listdir(_PACKAGE)))  # the modules in no folder
    return digest(_contents(folders), beside, library, sys.version_info[:2])


def analysis_fingerprint() -> str:
    """Changes with the solver, and with the rest of the code that makes a result."""
    rules = find_spec("launchlint_rules")
    folders = [_PACKAGE, *((rules and rules.submodule_search_locations) or ())]
    return digest(_contents(folders, _LOWERING + _AFTERWARDS), _installed("z3", "z3_solver"))


def _contents(folders: list[str], without: tuple[str, ...] = ()) -> str:
    total, pending = sha256(), list(folders)
    while pending:
        with suppress(OSError), os.scandir(pending.pop()) as listing:
            for entry in sorted(listing, key=attrgetter("name")):
                if not entry.is_dir():
                    with open(entry, "rb", buffering=0) as file:
                        total.update(os.fsencode(entry.name) + b"\0" + file.read())
                elif entry.name not in ("__pycache__", *without):
                    pending.append(entry.path)
    return total.hexdigest()


def _installed(module: str, distribution: str) -> list[str]:
    """The name and version of a dependency, found without importing it."""
    spec = find_spec(module)
    with suppress(OSError):
        for folder in (spec and spec.submodule_search_locations) or ():
            beside = os.listdir(os.path.dirname(folder))
            return sorted(name for name in beside if name.startswith(distribution))
    return []


class Cache:
    """Maps digests to bytes. With no folder it holds nothing."""

    def __init__(self, folder: str | None) -> None:
        self.folder = folder and os.path.abspath(folder)

    def read(self, key: str) -> bytes | None:
        path = self._place(key)
        if path is None or os.path.islink(path):
            return None
        try:
            with open(path, "rb") as file:
                data = zlib.decompress(file.read())  # its checksum rejects a damaged entry
        except (OSError, zlib.error):
            return None
        with suppress(OSError):
            os.utime(path)
        return data[len(key) :] if data.startswith(key.encode()) else None

    def write(self, key: str, data: bytes) -> None:
        path = self._place(key)
        if path is None:
            return
        partial = f"{path}.{os.getpid()}"
        try:
            os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(partial, "xb") as file:
                file.write(zlib.compress(key.encode() + data, 1))
            os.replace(partial, path)
        except BaseException as error:
            with suppress(OSError):
                os.unlink(partial)
            if not isinstance(error, OSError):
                raise

    def _place(self, key: str) -> str | None:
        """The folder may lie in the checked tree, so no link in it is followed."""
        if not self.folder or os.path.islink(shard := os.path.join(self.folder, key[:2])):
            return None
        return os.path.join(shard, key)

    def prune(self, limit: int = MAX_BYTES) -> None:
        """Now and then, drop the least recently used entries that exceed the limit."""
        if not self.folder:
            return
        marker = os.path.join(self.folder, _PRUNED_MARKER)
        with suppress(OSError):
            if 0 <= time.time() - os.lstat(marker).st_mtime < PRUNE_EVERY_SECONDS:
                return
        with suppress(OSError):
            with suppress(FileNotFoundError):
                os.unlink(marker)
            open(marker, "xb").close()
            total = 0
            for _, size, path in sorted(_entries(self.folder), reverse=True):
                total += size
                if total > limit:
                    with suppress(OSError):
                        os.unlink(path)


def _entries(folder: str) -> Iterator[tuple[float, int, str]]:
    """Only files that a cache could have written: the user may keep others in the folder."""
    for shard in filter(_SHARD.fullmatch, os.listdir(folder)):
        if os.path.islink(os.path.join(folder, shard)):
            continue
        for name in filter(_ENTRY.fullmatch, os.listdir(os.path.join(folder, shard))):
            path = os.path.join(folder, shard, name)
            with suppress(OSError):
                status = os.lstat(path)
                yield status.st_mtime, max(status.st_size, 4096), path
