"""Which units could be linked with which, and which of them mention a name.

A folder that holds a `main` is a program folder, and owns the files below it up to the next one.
A unit sees the files that no program folder owns, those of the program folders above it, and those
of the program folders whose headers it includes. Only files that are seen are ever outlined.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Literal

from launchlint.project.layout import Layout
from launchlint.source.paths import kind_of, rings, upwards

# definitions: as functions, but in a library one unit stands for all that include the same one.
Role = Literal["functions", "definitions", "variables", "uses", "quoted"]
_ROLES: tuple[Role, ...] = ("functions", "variables", "uses", "quoted")
_NO_PROGRAM = ""
DISPATCHER_FILES = 24
MAX_COPIES = 8


class Neighbours:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._inventory = layout.inventory
        self._program_folders = {os.path.dirname(u) for u in layout.units if self.has_main(u)}
        self._above: dict[str, tuple[str, ...]] = {}
        self._members: dict[str, list[str]] = {}
        for unit in layout.units:
            self._members.setdefault(self._owner(unit), []).append(unit)
        self._header_owners: dict[str, frozenset[str]] = {}
        self._sees: dict[str, frozenset[str]] = {}
        self._seen_by: dict[str, list[str]] | None = None
        self._dispatchers: dict[str, bool] = {}
        self._indexed: set[str] = set()
        self._index: dict[Role, dict[str, set[str]]] = {role: {} for role in _ROLES}
        self._holders: dict[str, dict[str, list[str]]] = {}

    def has_main(self, unit: str) -> bool:
        return self._inventory[unit].has_main

    def is_in_a_program(self, unit: str) -> bool:
        return os.path.dirname(unit) in self._program_folders

    def definers(self, name: str, role: Role, unit: str, home: str) -> tuple[tuple[str, ...], ...]:
        """The other units that may define a name used in `unit`, in rings, nearest first.

        `home` is the unit in which execution began.
        """
        indexed: Role = "functions" if role == "definitions" else role
        found = self._defining(name, indexed, unit, home)
        if indexed == "functions" and found and self.is_dispatcher(unit):
            found = {other for other in found if not self._layout.touches_gpu(other)}
        if role == "definitions" and len(found) > MAX_COPIES and not self.is_in_a_program(home):
            found = self._one_for_each_file(name, found, unit)
        first = ((home,),) if home in found else ()
        return first + rings(os.path.dirname(unit), found - {home})

    def _one_for_each_file(self, name: str, units: set[str], known: str) -> set[str]:
        waiting = self._index["functions"][name].difference(self._layout.contents(known))
        chosen = set()
        for unit in sorted(units, key=lambda unit: (unit not in waiting, unit)):
            if not waiting.isdisjoint(contents := self._layout.contents(unit)):
                chosen.add(unit)
                waiting.difference_update(contents)
        return chosen

    def is_dispatcher(self, unit: str) -> bool:
        """Whether it is a library's switchboard, which calls into very many GPU files.

        It counts as an unseen caller of theirs: following it would mean parsing the whole library
        to learn nothing about any buffer.
        """
        if unit not in self._dispatchers:
            outline = self._inventory.outline(unit)
            names = () if self.has_main(unit) else outline.uses - outline.functions
            found = (self._defining(name, "functions", unit, unit) for name in names)
            called = {other for each in found if len(each) == 1 for other in each}
            gpu = sum(map(self._layout.file_touches_gpu, called))
            self._dispatchers[unit] = gpu >= DISPATCHER_FILES
        return self._dispatchers[unit]

    def _defining(self, name: str, role: Role, unit: str, home: str) -> set[str]:
        main = home if self.has_main(home) else unit if self.has_main(unit) else None
        return {
            other
            for other in self._with(name, role, self.sees(unit) | self.sees(home))
            if other != unit
            and kind_of(other) not in ("header", "opencl")
            and (main in (None, other) or not self.has_main(other))
        }

    def users(self, name: str, unit: str, role: Role = "uses") -> list[str]:
        """The other units that mention a name and could be in one program with `unit`."""
        owner = self._owner(unit)
        found = self._with(name, role, self.sees(unit))
        nearby = self._with(name, role, map(self._owner, self._watchers(owner)))
        found.update(other for other in nearby if owner in self.sees(other))
        return sorted(
            other
            for other in found
            if other != unit
            and kind_of(other) != "opencl"
            and not (self.has_main(unit) and self.has_main(other))
        )

    def callees(self, unit: str) -> set[str]:
        """The units that may define anything that this one mentions."""
        for owner in self.sees(unit):
            self._holders_in(owner)
        defined = self._index["functions"].keys()
        names = {
            name
            for path in self._layout.contents(unit)
            for name in self._inventory.outline(path).uses
            if name in defined
        }
        names -= self._inventory.outline(unit).functions
        found = (self.definers(name, "functions", unit, unit) for name in names)
        return {other for each in found for ring in each for other in ring}

    def callers(self, unit: str) -> set[str]:
        """The units that may mention anything that this one defines."""
        names = self._inventory.outline(unit).functions - {"main"}
        return {other for name in names for other in self.users(name, unit)}

    def opencl_definers(self, name: str, unit: str, home: str) -> tuple[tuple[str, ...], ...]:
        """The .cl files that may define a kernel, in rings, nearest first."""
        found = self._with(name, "functions", self.sees(unit) | self.sees(home))
        return rings(os.path.dirname(unit), (u for u in found if kind_of(u) == "opencl"))

    def loaders(self, unit: str) -> set[str]:
        """The units that may load this file, or its kernels, by name at run time."""
        layout = self._layout
        names = {name for p in layout.contents(unit) for name in self._inventory.outline(p).kernels}
        if not names:
            return set()
        names.add(os.path.basename(unit))
        found = {other for name in names for other in self.users(name, unit, "quoted")}
        if kind_of(unit) != "opencl":
            return set(filter(layout.touches_gpu, found))
        for path in layout.tree.sources:
            for written in self._inventory[path].opencl_paths:
                if unit.endswith(os.path.basename(written)):
                    hosts = layout.covering(path)
                    found.update(h for h in hosts if layout.find_text(written, h, h) == unit)
        # With no name in any string, any host that builds a program may be the one.
        builders = ("clCreateProgramWithSource", "Program")
        return found or {other for name in builders for other in self.users(name, unit)}

    def sees(self, unit: str) -> frozenset[str]:
        if unit not in self._sees:
            included = map(self._implemented_in, self._layout.contents(unit)[1:])
            self._sees[unit] = frozenset(self._programs_above(unit)).union(*included)
        return self._sees[unit]

    def _programs_above(self, path: str) -> tuple[str, ...]:
        folder = os.path.dirname(path)
        if folder not in self._above:
            above = filter(self._program_folders.__contains__, upwards(folder))
            self._above[folder] = (*above, _NO_PROGRAM)
        return self._above[folder]

    def _owner(self, path: str) -> str:
        return self._programs_above(path)[0]

    def _implemented_in(self, header: str) -> frozenset[str]:
        """The header's own program folder, and the only one whose library files include it."""
        if header not in self._header_owners:
            includers = self._layout.covering(header)
            owners = {self._owner(unit) for unit in includers if not self.has_main(unit)}
            only = owners if len(owners) == 1 else set()
            self._header_owners[header] = frozenset({self._owner(header), *only})
        return self._header_owners[header]

    def _watchers(self, owner: str) -> list[str]:
        """One unit of each program folder from which this one is seen."""
        if self._seen_by is None:
            self._seen_by = {}
            for members in self._members.values():
                for seen in frozenset().union(*map(self.sees, members)):
                    self._seen_by.setdefault(seen, []).append(members[0])
        return self._seen_by.get(owner, [])

    def _with(self, name: str, role: Role, owners: Iterable[str]) -> set[str]:
        """The units of these program folders in whose files the name has this role."""
        found: set[str] = set()
        for owner in owners:
            holders = self._holders_in(owner)
            for path in holders.keys() & self._index[role].get(name, ()):
                found.update(holders[path])
        return found

    def _holders_in(self, owner: str) -> dict[str, list[str]]:
        """For each file, the units of this program folder that contain it."""
        if owner not in self._holders:
            holders = self._holders[owner] = {}
            for unit in self._members.get(owner, ()):
                for path in self._layout.contents(unit):
                    holders.setdefault(path, []).append(unit)
            for path in holders.keys() - self._indexed:
                self._indexed.add(path)
                found = self._inventory.outline(path)
                for role, index in self._index.items():
                    for name in getattr(found, role):
                        index.setdefault(name, set()).add(path)
        return self._holders[owner]
