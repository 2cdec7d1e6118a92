"""The trees that a command's paths lie in."""

from __future__ import annotations

import os
from collections.abc import Sequence

from launchlint.project.discovery import marked_root, too_wide
from launchlint.source.boundary import Boundary
from launchlint.source.paths import inside


def around(paths: Sequence[str]) -> Boundary:
    """The working folder's project counts too: relative paths pass through its links."""
    here = os.getcwd()
    roots = {marked_root(here)}
    real = map(os.path.realpath, paths)
    for folder in {path if os.path.isdir(path) else os.path.dirname(path) for path in real}:
        if root := marked_root(folder):
            roots.add(root)
        else:
            roots.add(here if inside(folder, here) and not too_wide(here) else folder)
    found = sorted(filter(None, roots))
    mixed = tuple(filter(too_wide, found))
    return Boundary(tuple(root for root in found if root not in mixed), mixed=mixed)
