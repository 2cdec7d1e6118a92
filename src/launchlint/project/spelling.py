"""Find the file that an #include means on a system that ignores letter case."""

from __future__ import annotations

import os
from collections.abc import Iterable
from functools import cached_property

from launchlint.project.standins import stand_in_names


class Spellings:
    def __init__(self, by_name: dict[str, list[str]]) -> None:
        self._by_name = by_name
        self._stand_ins = {name.lower(): name for name in stand_in_names()}

    def corrected(self, name: str, folders: Iterable[str]) -> str:
        """The name as the disk has it; unchanged if no file, or more than one, could be meant."""
        parts = name.split("/")
        namesakes = self._by_lower_name.get(parts[-1].lower(), ())
        if not namesakes:
            return self._stand_ins.get(name.lower(), name)
        named = [part for part in parts if part not in ("", os.curdir, os.pardir)]
        ending = os.sep.join(("", *named)).lower()
        found = [path for path in namesakes if path.lower().endswith(ending)]
        searched = (os.path.normpath(os.path.join(folder, name)).lower() for folder in folders)
        direct = next(filter(None, ([p for p in found if p.lower() == s] for s in searched)), None)
        spellings = {tuple(path.split(os.sep)[-len(named) :]) for path in direct or found}
        if not direct and tuple(named) not in spellings and name.lower() in self._stand_ins:
            return self._stand_ins[name.lower()]
        if len(spellings) != 1:
            return name
        actual = iter(spellings.pop())
        return "/".join(next(actual) if part in named else part for part in parts)

    @cached_property
    def _by_lower_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for name, paths in self._by_name.items():
            found.setdefault(name.lower(), []).extend(paths)
        return found
