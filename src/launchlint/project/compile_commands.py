"""Read compile_commands.json."""

import json
import os
from collections.abc import Iterable
from typing import Any

from launchlint.config.errors import UsageError
from launchlint.config.options import RunOptions
from launchlint.project.flags import Command, Word, command_of, is_nvcc, read_flags, split_command
from launchlint.source.boundary import Boundary
from launchlint.source.files import Files

FILE_NAME = "compile_commands.json"
MAX_DATABASE_BYTES = 2**30


class Database:
    """The first command for each file. One that the user did not name stays within a boundary."""

    def __init__(self, path: str | None = None, boundary: Boundary | None = None) -> None:
        self._path = path
        self._boundary = boundary
        self._entries: dict[str, tuple[str, Any]] = {}
        self._commands: dict[str, Command] = {}
        if path is None:
            return
        for entry in _read_entries(path):
            folder = os.path.realpath(os.path.join(os.path.dirname(path), entry["directory"]))
            source = os.path.realpath(os.path.join(folder, entry["file"]))
            self._entries.setdefault(source, (folder, entry.get("arguments") or entry["command"]))

    def __contains__(self, source: str) -> bool:
        return source in self._entries

    def command(self, source: str) -> Command:
        if source not in self._commands:
            folder, command = self._entries[source]
            try:
                words = split_command(command) if isinstance(command, str) else command
                arguments = (Word(word, FILE_NAME) for word in words[1:])
                flags = read_flags(arguments, folder, any(map(is_nvcc, words[:2])), self._options)
                self._commands[source] = command_of(flags)
            except ValueError as error:
                message = f"{self._path}: the command for {source} is bad: {error}"
                raise UsageError(message) from error
        return self._commands[source]

    def vouched_paths(self, sources: Iterable[str]) -> list[str]:
        """The folders and files that these sources include from, if the user named the database."""
        if self._boundary:
            return []
        commands = [self.command(source) for source in sources if source in self]
        return sorted({p for each in commands for p in (*each.include_paths, *each.preincludes)})

    def _options(self, path: str) -> str:
        """A cleaned build folder has lost these files, and include paths can still be inferred."""
        return Files().text(path) if self._boundary is None or self._boundary.holds(path) else ""


def load_database(run: RunOptions, root: str, boundary: Boundary) -> Database:
    if given := run.compile_commands:
        path = os.path.abspath(os.path.join(given, FILE_NAME) if os.path.isdir(given) else given)
        if not run.database_from_tree:
            return Database(path)
        if not _may_be_read(path, boundary):
            raise UsageError(f"{path} lies outside the project; if you mean it, give it with -p")
        return Database(path, boundary)
    for path in (os.path.join(root, FILE_NAME), os.path.join(root, "build", FILE_NAME)):
        if os.path.isfile(path) and _may_be_read(path, boundary):
            return Database(path, boundary)
    return Database()


def _may_be_read(path: str, boundary: Boundary) -> bool:
    """It is common to link to the database of a build folder elsewhere."""
    return boundary.holds(path) or os.path.basename(os.path.realpath(path)) == FILE_NAME


def _read_entries(path: str) -> list[dict[str, Any]]:
    if not os.path.isfile(path):
        raise UsageError(f"{path}: there is no compile database here")
    try:
        entries = json.loads(Files().read(path, MAX_DATABASE_BYTES))
    except OSError as error:
        raise UsageError(f"{path}: {(error.strerror or 'cannot be read').lower()}") from error
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path}: not valid JSON: {error}") from error
    if not isinstance(entries, list):
        raise UsageError(f"{path}: a compile database is a list of commands")
    for number, entry in enumerate(entries, 1):
        if not _well_formed(entry):
            raise UsageError(
                f'{path}: entry {number} needs "directory", "file", and "command" or "arguments"'
            )
    return entries


def _well_formed(entry: object) -> bool:
    if not isinstance(entry, dict):
        return False
    words = entry.get("arguments") or [entry.get("command")]
    return isinstance(words, list) and all(
        isinstance(text, str) and "\0" not in text
        for text in (entry.get("directory"), entry.get("file"), *words)
    )
