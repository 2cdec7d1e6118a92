"""A build or config file that is given as a path stands for the code whose reading it decides."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence

from launchlint.config.options import RunOptions
from launchlint.config.settings import FILE_NAMES, Configs, read_config
from launchlint.project.discovery import discover, marked_root
from launchlint.source.files import Files
from launchlint.source.paths import inside, kind_of

_BUILD_FILE = re.compile(r"(?:GNU)?[Mm]akefile|CMakeLists\.txt|setup\.py|compile_commands\.json")
_INCLUDED_BY_BUILDS = re.compile(r".*\.(?:mk|mak|make|cmake)|[Mm]ake(?:file)?\..+")
_PATH_UPWARDS = re.compile(r"(?<![\w.])(?:\.\./)+[\w./+-]+")
_NO_SOURCE_PATH = re.compile(r"(?:-I|-L|include_directories\s*\()\s*\S*$")


def with_governed(paths: Sequence[str], configs: Configs) -> list[str]:
    found: list[str] = []
    for path in paths:
        name, real = os.path.basename(path), os.path.realpath(path)
        if kind_of(path) or not os.path.isfile(path):
            found.append(path)
        elif name in FILE_NAMES:
            found += _configured_by(real, configs)
        elif _is_build_file(name):
            found += _built_by(real)
        else:
            found.append(path)
    return list(dict.fromkeys(found))


def _is_build_file(name: str) -> bool:
    return bool(_BUILD_FILE.fullmatch(name) or _INCLUDED_BY_BUILDS.fullmatch(name))


def _configured_by(config: str, configs: Configs) -> list[str]:
    """Its folder, without the sub-projects that have a config of their own."""
    folder = os.path.dirname(config)
    if read_config(config, configs.rule_names) is None:
        return []
    files = sorted(path for tree in discover([folder], RunOptions()) for path in tree.selected)
    files = [path for path in files if not configs.exclusion(path)]
    own = [path for path in files if configs.of_file(path) == configs.of_folder(folder)]
    return [folder] if own == files else own


def _built_by(changed: str) -> Iterator[str]:
    """The folders of the build files that are it or include it, and their sources elsewhere."""
    folder, files = os.path.dirname(changed), Files()
    root = marked_root(folder) or folder
    if os.path.basename(changed) == "compile_commands.json":
        yield root
        return
    (tree,) = discover([root], RunOptions())
    others = {
        path: files.text(path)
        for name, paths in tree.by_name.items()
        if _is_build_file(name) and not name.endswith(".json")
        for path in paths
    }
    builds = [changed]
    for build in builds:
        folder, name = os.path.split(build)
        if name.startswith(("Makefile.", "makefile.")) or _BUILD_FILE.fullmatch(name):
            yield folder
            yield from _sources_elsewhere(folder, files.text(build), root)
        builds += [
            other
            for other, text in sorted(others.items())
            if other not in builds and _includes(other, text, build)
        ]


def _includes(other: str, text: str, build: str) -> bool:
    name = os.path.basename(build)
    if _BUILD_FILE.fullmatch(name):  # a name that every folder has needs its path too
        return os.path.relpath(build, os.path.dirname(other)).replace(os.sep, "/") in text
    return name.removesuffix(".cmake") in text


def _sources_elsewhere(folder: str, text: str, root: str) -> Iterator[str]:
    for line in text.split("\n"):
        for written in _PATH_UPWARDS.finditer(line):
            path = os.path.realpath(os.path.join(folder, written[0]))
            is_source = os.path.isdir(path) or (kind_of(path) and os.path.isfile(path))
            searched = _NO_SOURCE_PATH.search(line, 0, written.start())
            if is_source and inside(path, root) and not inside(folder, path) and not searched:
                yield path
