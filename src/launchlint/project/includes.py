"""Follow #include lines through the project, and infer the include paths that they need."""

import os
import re
from collections.abc import Iterable
from typing import NamedTuple

from launchlint.project.inventory import Include, Inventory
from launchlint.project.spelling import Spellings
from launchlint.project.standins import shadows_stand_ins, stand_in_for_copy, stand_in_names
from launchlint.source.paths import distance, rings


class Closure(NamedTuple):
    """All that a file may include, directly or not."""

    files: tuple[str, ...]
    folders: tuple[str, ...]  # the given include paths, then the inferred ones
    replaced: tuple[tuple[str, str], ...]  # copied library headers, each with its stand-in or ""
    respelled: tuple[tuple[str, str], ...] = ()  # names written for Windows, and as they are here
    contested: bool = False  # other include paths might have found other files


class _Step(NamedTuple):
    include: Include  # as the disk spells it
    path: str | None
    rivals: int  # if it was not found: the project's files of that name


class Includes:
    def __init__(self, inventory: Inventory, by_name: dict[str, list[str]]) -> None:
        self._inventory = inventory
        self._by_name = by_name
        self._steps: dict[tuple[str, Include, tuple[str, ...]], _Step] = {}
        self._exists: dict[str, bool] = {}
        self._direct: dict[tuple[str, Include, tuple[str, ...]], str | None] = {}
        self._nearest: dict[tuple[str, str], tuple[str, ...]] = {}
        self._copies: dict[str, str | None] = {}
        self._shadowing: dict[str, bool] = {}
        self._spellings = Spellings(by_name)

    def closure(
        self, folder: str, includes: Iterable[Include], given: tuple[str, ...], infer: bool = True
    ) -> Closure:
        """Follow the includes of a file in `folder`."""
        files: dict[str, None] = {}
        inferred: set[str] = set()
        replaced: dict[str, str] = {}
        respelled: dict[str, str] = {}
        contested = False
        pending = [(folder, includes)]
        while pending:
            beside, wanted = pending.pop()
            for written in wanted:
                key = beside, written, given
                step = self._steps.get(key) or self._steps.setdefault(key, self._step(*key))
                include, path, rivals = step
                if include != written:
                    respelled[written.name] = include.name
                contested |= rivals > 1
                if rivals and infer and (guess := self._infer(beside, include, folder)):
                    path = guess[0]
                    inferred.add(guess[1])
                if path is None or path in files:
                    continue
                if stand_in := self._copy_of(path):
                    replaced[path] = stand_in if stand_in in stand_in_names() else ""
                elif self._inventory.admits(path):
                    files[path] = None
                    pending.append((os.path.dirname(path), self._inventory[path].includes))
        nearest_first = sorted(inferred, key=lambda other: (distance(folder, other), other))
        folders = tuple(dict.fromkeys((*given, *nearest_first)))
        return Closure(
            tuple(files),
            folders,
            tuple(sorted(replaced.items())),
            tuple(sorted(respelled.items())),
            contested,
        )

    def as_compiled(self, folder: str, includes: tuple[Include, ...], inferred: Closure) -> Closure:
        """What a compiler finds with the inferred paths, where the first folder always wins."""
        ordered = tuple(sorted(inferred.folders, key=self.shadows))
        return self.closure(folder, includes, ordered, infer=False)

    def shadows(self, folder: str) -> bool:
        if folder not in self._shadowing:
            self._shadowing[folder] = shadows_stand_ins(folder)
        return self._shadowing[folder]

    def nearest(self, suffix: str, folder: str) -> tuple[str, ...]:
        """The project files that end in this relative path and lie nearest to the folder."""
        key = suffix, folder
        if key not in self._nearest:
            ending = os.sep + suffix.replace("/", os.sep)
            named = self._by_name.get(suffix.rpartition("/")[2], ())
            found = rings(folder, (path for path in named if path.endswith(ending)))
            self._nearest[key] = found[0] if found else ()
        return self._nearest[key]

    def _step(self, beside: str, written: Include, given: tuple[str, ...]) -> _Step:
        include = self._spelled(beside, written, given)
        path = self._search(beside, include, given)
        if path is not None or include.name in stand_in_names():
            return _Step(include, path, 0)
        return _Step(include, None, len(self._by_name.get(include.name.rpartition("/")[2], ())))

    def _spelled(self, beside: str, include: Include, folders: tuple[str, ...]) -> Include:
        """Windows takes backslashes and any letter case."""
        if "\\" in include.name:
            include = include._replace(name=re.sub(r"\\+", "/", include.name))
        if include.name in stand_in_names() or self._search(beside, include, folders):
            return include
        searched = (beside, *folders) if include.quoted else folders
        return include._replace(name=self._spellings.corrected(include.name, searched))

    def _copy_of(self, path: str) -> str | None:
        if path not in self._copies:
            self._copies[path] = stand_in_for_copy(path)
        return self._copies[path]

    def _search(self, beside: str, include: Include, folders: tuple[str, ...]) -> str | None:
        key = beside, include, folders
        if key not in self._direct:
            if include.name in stand_in_names():
                folders = ()
            if include.quoted or os.path.isabs(include.name):
                folders = (beside, *folders)
            paths = (os.path.normpath(os.path.join(folder, include.name)) for folder in folders)
            self._direct[key] = next(filter(self._is_file, paths), None)
        return self._direct[key]

    def _is_file(self, path: str) -> bool:
        if path not in self._exists:
            self._exists[path] = self._inventory.is_file(path)
        return self._exists[path]

    def _infer(self, beside: str, include: Include, unit_folder: str) -> tuple[str, str] | None:
        """The project file that is meant, and the include path under which it has this name."""
        if os.path.isabs(include.name):
            return None
        parts = os.path.normpath(include.name).split(os.sep)
        climbs = parts[0] == os.pardir
        parts = parts[climbs:]
        found = self.nearest("/".join(parts), beside)
        if len(found) > 1:
            found = rings(unit_folder, found)[0]
        # Between different files, a guess could give the program another one's constants.
        if len({self._inventory[path].digest for path in found}) != 1 or (
            climbs and len(parts) < 2
        ):
            return None
        folder = found[0]
        for _ in parts[climbs:]:
            folder = os.path.dirname(folder)
        return found[0], folder
