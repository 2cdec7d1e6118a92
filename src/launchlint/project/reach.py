"""Which files a checked tree may make launchlint read, and so quote."""

from __future__ import annotations

import os

from launchlint.config.options import Options, RunOptions
from launchlint.project.compile_commands import Database, load_database
from launchlint.project.discovery import Tree, is_repository, too_wide
from launchlint.source.boundary import Boundary
from launchlint.source.files import Files


def open_tree(tree: Tree, options: Options, run: RunOptions) -> tuple[Database, Files]:
    boundary = _around(tree, run.boundary)
    # A config may be the tree's own, so its folders give nothing but source files.
    configured = [path for path in options.include_paths if not boundary.way_out(path)]
    boundary = boundary._replace(mixed=(*boundary.mixed, *map(os.path.realpath, configured)))
    database = load_database(run, tree.root, boundary)
    return database, Files(run.overlay, boundary.with_named(database.vouched_paths(tree.sources)))


def _around(tree: Tree, given: Boundary) -> Boundary:
    roots = given.roots if too_wide(tree.root) else (tree.root, *given.roots)
    # Only a repository says where it ends. Elsewhere `../common/sizes.h` may well belong to it.
    anywhere = () if is_repository(tree.root) else (os.path.splitdrive(tree.root)[0] + os.sep,)
    return Boundary(roots, given.named, (*given.mixed, *anywhere))
