"""Where a checked tree ends. Its links, includes and plans may not lead launchlint beyond that."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from launchlint.source.paths import inside, kind_of

_MOST_LINKS = 64  # more than any system follows
_PRIVATE_FOLDERS = frozenset({".git", ".hg"})  # no checkout brings them: credentials and hooks


class Boundary(NamedTuple):
    """Its folders are real paths."""

    roots: tuple[str, ...] = ()  # of the checked trees
    named: tuple[str, ...] = ()  # other folders that the user asked to have read
    mixed: tuple[str, ...] = ()  # such as a home: only its source files, and none of its links

    def holds(self, path: str, resolve: Callable[[str], str] = os.path.realpath) -> bool:
        """Whether the file's text may be printed or copied."""
        if "\0" in path:
            return False
        real = resolve(path)
        folders = (*self.roots, *self.named, *(self.mixed if kind_of(real) else ()))
        return any(_belongs(real, folder) for folder in folders)

    def way_out(self, path: str) -> str | None:
        """The link in a tree through which this path leaves that tree, if there is one."""
        real = os.path.realpath(path)
        for link in _links_followed(path):
            if any(_belongs(link, root) and not _belongs(real, root) for root in self.roots):
                return link
        return None

    def with_named(self, folders: Iterable[str]) -> Boundary:
        real = [os.path.realpath(folder) for folder in folders if not self.way_out(folder)]
        return self._replace(named=(*self.named, *real))


def _belongs(real: str, folder: str) -> bool:
    steps = real[len(folder) :].lower().split(os.sep)
    return inside(real, folder) and _PRIVATE_FOLDERS.isdisjoint(steps)


def _links_followed(path: str) -> Iterator[str]:
    """The real place of each link that opening the path would pass."""
    reached, pending, followed = os.getcwd(), _steps(path), 0
    while pending and followed < _MOST_LINKS:
        place = os.path.normpath(os.path.join(reached, pending.pop()))
        if os.path.islink(place):
            yield place
            followed += 1
            pending += _steps(os.readlink(place))
        else:
            reached = place


def _steps(path: str) -> list[str]:
    """Its names, last first. An absolute path ends with its root."""
    steps = []
    while (parts := os.path.split(path))[0] != path:
        path = parts[0]
        steps.append(parts[1])
    return [*steps, path]
