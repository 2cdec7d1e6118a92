"""Keeps what the last run learnt of a tree's text, so that a hook reads only the changed files.

As in git's index, a file counts as unchanged while its inode, size and times are.
"""

from __future__ import annotations

import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from launchlint.cache import Cache
from launchlint.project.inventory import File, Include, describe
from launchlint.source.files import Files, Stamp, stamp_of
from launchlint.source.paths import kind_of

# A file that is younger could change again within the same tick of a coarse clock.
SETTLED_NANOSECONDS = 2 * 10**9
_MOST_READ_AGAIN = 16  # changed files; with more, a new snapshot is worth its writing


class Known(NamedTuple):
    """The tables that a snapshot fills."""

    files: dict[str, File]
    touching: dict[str, bool]  # whether a file touches the GPU
    included: dict[str, tuple[str, ...]]  # all that a file may include


class _Stored(NamedTuple):
    shape: str
    stamps: dict[str, Stamp]  # of every file that was read; empty if it was not settled
    probed: dict[str, bool]
    known: Known


@contextmanager
def snapshot(known: Known, files: Files, cache: Cache, key: str, shape: str) -> Iterator[None]:
    """Fills the tables with what still holds, and stores what the block adds to them.

    `shape` stands for the names of the tree's files and for its compile database.
    """
    settled = time.time_ns() - SETTLED_NANOSECONDS
    stored = _decoded(cache.read(key) or b"")
    is_good = stored is not None and _restore(stored, known, files, shape)
    yield
    if not is_good:
        stamps = {p: s if max(s[2:]) < settled else () for p, s in files.stamps.items()}
        cache.write(key, _encoded(_Stored(shape, stamps, files.probed, known)))


def _restore(stored: _Stored, known: Known, files: Files, shape: str) -> bool:
    """Whether nearly all of it holds."""
    old = stored.known
    same = {path: stamp for path, stamp in stored.stamps.items() if stamp_of(path) == stamp != ()}
    files.stamps.update(same)
    known.files.update((p, file) for p, file in old.files.items() if p in same and file.digest)
    known.touching.update(item for item in old.touching.items() if item[0] in known.files)
    changed = stored.stamps.keys() - same.keys()
    if stored.shape != shape or not all(kind_of(path) and path in old.files for path in changed):
        return False
    if any(files.on_disk(path) != existed for path, existed in stored.probed.items()):
        return False
    for path in sorted(changed):
        known.files[path] = describe(files, path)
    edited = {path for path in changed if known.files[path] != old.files[path]}
    if _may_move_includes(edited, old, known):
        return False
    known.included.update(item for item in old.included.items() if item[0] not in edited)
    return len(changed) <= _MOST_READ_AGAIN


def _may_move_includes(edited: set[str], old: Known, new: Known) -> bool:
    """Among files of one name, an include is inferred only while their texts are equal."""
    names = [os.path.basename(path).lower() for path in old.files]
    shared = {name for path in edited if names.count(name := os.path.basename(path).lower()) > 1}
    written = (each.name.lower() for file in old.files.values() for each in file.includes)
    if shared and any(name.endswith(tuple(shared)) for name in written):
        return True
    pairs = ((old.files[path], new.files[path]) for path in edited)
    return any((a.includes, a.error) != (b.includes, b.error) for a, b in pairs)


def _encoded(stored: _Stored) -> bytes:
    """Paths are numbered, since each header is named by many files."""
    numbers: dict[str, int] = {}
    included = {
        path: [numbers.setdefault(each, len(numbers)) for each in paths]
        for path, paths in stored.known.included.items()
    }
    return json.dumps([*stored[:3], *stored.known[:2], included, list(numbers)]).encode()


def _decoded(data: bytes) -> _Stored | None:
    try:
        shape, stamps, probed, files, touching, included, paths = json.loads(data)
        known = Known(
            {path: _file(*fields) for path, fields in files.items()},
            dict(touching),
            {path: tuple(map(paths.__getitem__, each)) for path, each in included.items()},
        )
        return _Stored(shape, {path: tuple(s) for path, s in stamps.items()}, dict(probed), known)
    except (ValueError, TypeError, LookupError, AttributeError):
        return None


def _file(digest: str, error: str, length: int, includes: Any, main: bool, opencl: Any) -> File:
    return File(digest, error, length, tuple(map(Include._make, includes)), main, tuple(opencl))
