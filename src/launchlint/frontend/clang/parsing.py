"""One run of clang's parser, with its files, places and errors."""

import ctypes
import os
import re
from bisect import bisect_right
from collections.abc import Mapping
from ctypes import byref, c_char_p, c_size_t, c_uint
from typing import Any, NamedTuple

from launchlint.frontend.clang import inputs, kinds
from launchlint.frontend.clang.contents import Contents, contents_of
from launchlint.frontend.clang.libclang import (
    COLLECT_FILE,
    COLLECT_INCLUSION,
    Cursor,
    Handle,
    Location,
    UnsavedFile,
    api,
    lazy,
    raw_text,
    text,
)
from launchlint.frontend.clang.request import PARSER, ParseFailure, ParseRequest
from launchlint.ir.source import Span, Text
from launchlint.source.tokens import blank

_KEEP_GOING, _PREPROCESSING_RECORD, _SKIP_BODIES = 0x200, 0x1, 0x40
_WHOLE = _KEEP_GOING | _PREPROCESSING_RECORD
DECLARATIONS_ONLY = _WHOLE | _SKIP_BODIES
GUESSES_PREFIX = "launchlint_unknown"  # of the headers that declare what nothing else does
_ERROR = 3
_CRASHED = 2
_IN_MACRO = 1 << 31  # the least raw location in an expansion
_MOST_ERRORS = 20_000
_GUARD = re.compile(r"#\s*(?:ifndef|if\s*!\s*defined)\W*(\w+)\W*#\s*define\s+\1\b")
_NOT_FOUND = re.compile(r"'(.*)' file not found")


class SourceFile:
    """A file as clang saw it. `text` has one character per byte, so that offsets agree."""

    def __init__(self, unit: Handle, handle: Handle) -> None:
        self.unit = unit
        self.handle = handle
        self.name = os.fsdecode(raw_text(api.getFileName(handle)))
        self.path = os.path.abspath(self.name)
        self.library = self.path.startswith(inputs.library_directories())
        self.guessed = self.library and os.path.basename(self.path).startswith(GUESSES_PREFIX)
        self.built_from: Text | None = None

    @lazy
    def _buffer(self) -> tuple[int | None, int]:
        size = c_size_t()
        return api.getFileContents(self.unit, self.handle, byref(size)), size.value

    @lazy
    def size(self) -> int:
        return self._buffer[1]

    @lazy
    def contents(self) -> Contents:
        data, size = self._buffer
        return contents_of(ctypes.string_at(data, size).decode("latin-1") if data else "")

    @lazy
    def text(self) -> str:
        return self.contents.text

    @lazy
    def is_ascii(self) -> bool:
        return self.text.isascii()

    @lazy
    def code(self) -> str:
        return self.contents.code

    @lazy
    def line_starts(self) -> list[int]:
        return self.contents.line_starts

    def characters(self, start: int, end: int) -> str:
        part = self.text[start:end]
        return part if part.isascii() else part.encode("latin-1").decode("utf-8", "replace")

    def point(self, offset: int) -> Span:
        if self.built_from is not None:
            index = offset if self.is_ascii else len(self.characters(0, offset))
            if place := self.built_from.place(index):
                return place
        line = bisect_right(self.line_starts, offset)
        return Span(self.path, line, len(self.characters(self.line_starts[line - 1], offset)) + 1)

    def span(self, start: int, end: int) -> Span:
        if end > start and self.built_from is None and self.is_ascii:  # an offset is a column
            starts = self.line_starts
            line = bisect_right(starts, start)
            last_line = bisect_right(starts, end - 1, line)
            column, end_column = start - starts[line - 1] + 1, end - starts[last_line - 1] + 1
            return Span(self.path, line, column, last_line, end_column)
        first = self.point(start)
        if end <= start:
            return first
        last = self.point(end - 1)
        if last.path != first.path or last < first:
            return first
        return Span(first.path, first.line, first.column, last.line, last.column + 1)


class Position(NamedTuple):
    file: SourceFile | None
    offset: int


class Error(NamedTuple):
    location: Location
    file: SourceFile
    offset: int
    message: str


class Parse:
    """Owns a translation unit: no cursor may be used after `close`."""

    def __init__(
        self,
        request: ParseRequest,
        overrides: Mapping[str, bytes],
        device: bool = False,
        options: int = _WHOLE,
        source_maps: Mapping[str, Text] | None = None,
    ) -> None:
        self._source_maps = source_maps or {}  # of the files in which an edit has moved the text
        self.has_guesses = any(GUESSES_PREFIX in name for name in overrides)
        self.request = request
        self.overrides = overrides
        self.device = device
        self._files: dict[int, SourceFile] = {}
        self._by_path: dict[str, SourceFile] = {}
        # Outside macros, the raw locations of one reading of a file count up with its offsets.
        self._recent: tuple[int, int, SourceFile | None] = (1, 0, None)
        self._spans: dict[tuple[int, int], Span | None] = {}
        self._file, self._offset = Handle(), c_uint()
        self._results = (byref(self._file), None, None, byref(self._offset))
        self._index = api.createIndex(0, 0)
        self.unit = Handle()
        flags = [os.fsencode(flag) for flag in inputs.arguments(request, device)]
        unsaved = [UnsavedFile(os.fsencode(p), data, len(data)) for p, data in overrides.items()]
        with PARSER:
            status = api.parseTranslationUnit2(
                self._index,
                os.fsencode(request.path),
                (c_char_p * len(flags))(*flags),
                len(flags),
                (UnsavedFile * len(unsaved))(*unsaved),
                len(unsaved),
                options,
                byref(self.unit),
            )
        if status or not self.unit:
            api.disposeIndex(self._index)
            if status == _CRASHED:
                raise ParseFailure("clang crashed or ran out of memory")
            given = " ".join(request.flags)
            raise ParseFailure("clang could not parse the file" + (given and f" with {given}"))
        self.root: Cursor = api.getTranslationUnitCursor(self.unit)
        self.main = self.file(api.getFile(self.unit, os.fsencode(request.path)))
        self.main.built_from = request.text or self.main.built_from

    def close(self) -> None:
        if self.unit:
            api.disposeTranslationUnit(self.unit)
            api.disposeIndex(self._index)
            self.unit = Handle()
            self._spans.clear()
            self.__dict__.pop("outermost", None)

    def file(self, handle: Handle) -> SourceFile:
        key = handle.value or 0
        if key not in self._files:
            # One file has a handle for each name by which it was included.
            file = SourceFile(self.unit, Handle(key))
            file.built_from = self._source_maps.get(file.path)
            self._files[key] = self._by_path.setdefault(file.path, file)
        return self._files[key]

    def _position(self, ask: Any, location: Location) -> Position:
        raw = location.raw
        first, last, file = self._recent
        if first <= raw <= last:
            return Position(file, raw - first)
        ask(location, *self._results)
        key, offset = self._file.value, self._offset.value
        file = self._files.get(key) or self.file(self._file) if key else None
        if file and raw < _IN_MACRO:
            self._recent = raw - offset, raw - offset + file.size, file
        return Position(file, offset)

    def written(self, location: Location) -> Position:
        """For a macro's argument, where it is written; for its body, where the macro is used."""
        return self._position(api.getFileLocation, location)

    def spelled(self, location: Location) -> Position:
        """Where the token's own characters are, in a macro's body too."""
        return self._position(api.getSpellingLocation, location)

    def expanded(self, location: Location) -> Position:
        """The outermost macro's use."""
        return self._position(api.getExpansionLocation, location)

    def spelled_text(self, location: Location) -> tuple[str, int]:
        file, offset = self.spelled(location)
        return (file.text, offset) if file else ("", 0)

    def in_library(self, cursor: Cursor) -> bool:
        file = self.written(cursor.location).file
        return file is None or file.library

    def is_guess(self, declaration: Cursor) -> bool:
        """Whether it stands for a name that the code uses and does not declare."""
        file = self.expanded(declaration.location).file if self.has_guesses else None
        return file is not None and file.guessed

    def included_from_line(self) -> dict[str, int]:
        """For each file, the line of the main file that brings it in; 0 for the prelude's."""
        found: list[tuple[Handle, Location]] = []
        api.getInclusions(self.unit, COLLECT_INCLUSION, ctypes.py_object(found))
        lines: dict[str, int] = {}
        for handle, outermost in found:
            file, offset = self.written(outermost)
            line = bisect_right(self.main.line_starts, offset) if file is self.main else 0
            lines.setdefault(self.file(handle).path, line)
        return lines

    def span(self, cursor: Cursor) -> Span | None:
        extent = cursor.extent
        key = extent.start, extent.end  # the same in every instantiation
        if key not in self._spans:
            self._spans[key] = self._span(cursor, *key)
        return self._spans[key]

    def _span(self, cursor: Cursor, raw_start: int, raw_end: int) -> Span | None:
        first, last, file = self._recent
        if file and first <= raw_start <= raw_end <= last:
            return None if file.library else file.span(raw_start - first, raw_end - first)
        file, start = self.written(cursor.start)
        if file is None or file.library:
            return None
        last_file, end = self.written(cursor.end)
        return file.span(start, end if last_file is file else start)

    def name_span(self, cursor: Cursor) -> Span | None:
        file, start = self.written(cursor.location)
        if file is None or file.library:
            return None
        name = cursor.spelling
        return file.span(start, start + len(name) * file.text.startswith(name, start))

    @lazy
    def outermost(self) -> list[Cursor]:
        """The declarations at file scope, the stand-ins' too."""
        return self.root.children_outside(kinds.PREPROCESSING)

    @lazy
    def files(self) -> list[SourceFile]:
        handles: list[Handle] = []
        api.getInclusions(self.unit, COLLECT_FILE, ctypes.py_object(handles))
        return list(dict.fromkeys([self.main, *(self.file(each) for each in handles if each)]))

    @lazy
    def project_files(self) -> list[SourceFile]:
        return [file for file in self.files if not file.library]

    @lazy
    def errors(self) -> list[Error]:
        found: list[Error] = []
        diagnostics = api.getDiagnosticSetFromTU(self.unit)
        for index in range(api.getNumDiagnosticsInSet(diagnostics)):
            diagnostic = api.getDiagnosticInSet(diagnostics, index)
            if api.getDiagnosticSeverity(diagnostic) < _ERROR:
                continue
            message = text(api.getDiagnosticSpelling(diagnostic))
            if len(found) == _MOST_ERRORS:
                raise ParseFailure(f"over {_MOST_ERRORS} errors, the first: {found[0].message}")
            location = api.getDiagnosticLocation(diagnostic)
            file, offset = self.written(location)
            found.append(Error(location, file or self.main, offset if file else 0, message))
        return found

    @lazy
    def missing(self) -> tuple[str, ...]:
        matches = (_NOT_FOUND.fullmatch(error.message) for error in self.errors)
        return tuple(dict.fromkeys(match[1] for match in matches if match))

    @lazy
    def _skipped(self) -> dict[str, list[tuple[int, int]]]:
        found: dict[str, list[tuple[int, int]]] = {}
        listed = api.getAllSkippedRanges(self.unit)
        for skipped in listed.contents.ranges[: listed.contents.count]:
            file, start = self.written(Location(skipped.manager, skipped.options, skipped.start))
            end = self.written(Location(skipped.manager, skipped.options, skipped.end)).offset
            if file and not _is_whole_file(file, start, end):
                found.setdefault(file.path, []).append((start, end))
        api.disposeSourceRangeList(listed)
        return found

    def skipped(self, file: SourceFile) -> list[tuple[int, int]]:
        """The ranges that an `#if` leaves out."""
        return self._skipped.get(file.path, [])

    def is_skipped(self, file: SourceFile, offset: int) -> bool:
        return any(start <= offset < end for start, end in self.skipped(file))

    def active_code(self, file: SourceFile, start: int, end: int) -> str:
        code = file.code[start:end]
        if "#" in code:
            for first, last in self.skipped(file):
                first, last = max(first - start, 0), min(last, end) - start
                if first < last:
                    code = code[:first] + blank(code[first:last]) + code[last:]
        return code


def _is_whole_file(file: SourceFile, start: int, end: int) -> bool:
    """An include guard skips the text only the second time."""
    return not file.library and end > start and _GUARD.match(file.code, start) is not None
