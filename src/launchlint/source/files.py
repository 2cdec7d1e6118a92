"""The text of users' files. Every source, config and build file is read here."""

from __future__ import annotations

import errno
import os
import re
import stat
from codecs import BOM_UTF8
from collections.abc import Iterable, Mapping
from contextlib import suppress
from importlib.util import decode_source

from launchlint.ir.source import Span
from launchlint.source.boundary import Boundary
from launchlint.source.python import is_python

MAX_FILE_BYTES = 32 * 2**20
OUTSIDE = "outside the project"
ENCODINGS = [
    *("ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"),
    *("cp1251", "cp1252", "latin_1"),
]
# Nearly any bytes are valid in these, so such a reading has to be that much tidier than UTF-8.
_HANDICAPS = {"cp1251": 0.5, "cp1252": 0.5, "latin_1": 0.5, "utf_16_le": 3.0, "utf_16_be": 3.0}
_CONTROL = re.compile(r"[\0-\x08\x0e-\x1a]")
_SAMPLED = 2000  # characters that tell text from binary data
# In Shift-JIS, GBK and Big5 this byte may be the second half of a character.
_HALF_A_CHARACTER = re.compile(r'(?<=[^\0-\x7f])\\(?=[ \t]*\n|"[ \t]*[,;)])')

Stamp = tuple[int, ...]  # differs once a file or a folder has changed


def stamp_of(path: str) -> Stamp:
    try:
        return _stamp(os.stat(path))
    except (OSError, ValueError):
        return ()


def _stamp(status: os.stat_result) -> Stamp:
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


class Files:
    def __init__(
        self, overlay: Iterable[tuple[str, str]] = (), boundary: Boundary | None = None
    ) -> None:
        self.boundary = boundary
        self._admitted: dict[str, bool] = {}
        self._real_folders: dict[str, str] = {}
        self.overlay = dict(overlay)  # by absolute path: text that stands in for the disk's
        self._lines: dict[str, list[str]] = {}
        self.stamps: dict[str, Stamp] = {}  # of each file, when it was first read
        self.probed: dict[str, bool] = {}  # other paths that were looked for: whether they exist

    def with_texts(self, texts: Mapping[str, str]) -> Files:
        other = Files({**self.overlay, **texts}.items(), self.boundary)
        other._admitted, other.stamps = self._admitted, self.stamps
        return other

    def admits(self, path: str) -> bool:
        if self.boundary is None or path in self.overlay:
            return True
        if path not in self._admitted:
            self._admitted[path] = self.boundary.holds(path, self._real)
        return self._admitted[path]

    def _real(self, path: str) -> str:
        """Most files share their folder with others, and are no links."""
        folder, name = os.path.split(path)
        if name in ("", os.curdir, os.pardir) or os.path.islink(path):
            return os.path.realpath(path)
        if folder not in self._real_folders:
            self._real_folders[folder] = os.path.realpath(folder)
        return os.path.join(self._real_folders[folder], name)

    def read(self, path: str, most: int = MAX_FILE_BYTES) -> str:
        """The text, with `\\n` line ends. Raises OSError, with the cause in `strerror`."""
        if path in self.overlay:
            return self.overlay[path]
        if self.overlay and (text := self.overlay.get(os.path.realpath(path))) is not None:
            return text
        self.probed[path] = False
        status = os.stat(path)
        del self.probed[path]
        self.stamps.setdefault(path, _stamp(status))
        if not self.admits(path):
            raise OSError(errno.EACCES, f"it leads {OUTSIDE}", path)
        if not stat.S_ISREG(status.st_mode):
            raise OSError(errno.EINVAL, "not a regular file", path)
        _check_size(status.st_size, most)
        with open(path, "rb") as file:
            data = file.read()
        return _python_text(data, most) if is_python(path) else decode(data, most)

    def exists(self, path: str) -> bool:
        return path in self.overlay or self.on_disk(path)

    def on_disk(self, path: str) -> bool:
        found = self.probed[path] = os.path.exists(path)
        return found

    def is_file(self, path: str) -> bool:
        return self.on_disk(path) and not os.path.isdir(path)

    def text(self, path: str) -> str:
        """A file that cannot be read is empty."""
        try:
            return self.read(path)
        except OSError:
            return ""

    def line_ending(self, path: str) -> str:
        """As the file on disk ends its first line."""
        with suppress(OSError):
            if path not in self.overlay and self.text(path):
                with open(path, "rb") as file:
                    return "\r\n" if b"\r" in file.readline() else "\n"
        return "\n"

    def lines(self, path: str) -> list[str]:
        if path not in self._lines:
            self._lines[path] = self.text(path).split("\n")
        return self._lines[path]

    def line(self, span: Span) -> str:
        lines = self.lines(span.path)
        return lines[span.line - 1] if 0 < span.line <= len(lines) else ""


def _check_size(size: int, most: int) -> None:
    if size > most:
        raise OSError(errno.EFBIG, f"larger than {most >> 20} MiB")


def _python_text(data: bytes, most: int) -> str:
    """Python has its own rule for encodings, which takes no guessing."""
    try:
        return decode_source(data).removeprefix("\ufeff")
    except (SyntaxError, ValueError, LookupError):
        return decode(data, most)


def decode(data: bytes, most: int = MAX_FILE_BYTES) -> str:
    _check_size(len(data), most)
    encoding, text = read_as(data)
    text = text.removesuffix("\x1a")  # DOS tools end a file with this
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if len(_CONTROL.findall(text, 0, _SAMPLED)) > _SAMPLED // 20:
        raise OSError(errno.EILSEQ, "not a text file")
    return text if encoding.startswith(("ascii", "utf")) else _HALF_A_CHARACTER.sub("?", text)


def read_as(data: bytes) -> tuple[str, str]:
    """The likeliest encoding, and the text without its byte order mark."""
    if b"\0" not in data:  # no source in UTF-16 is without one
        with suppress(UnicodeError):
            return "utf_8", data.removeprefix(BOM_UTF8).decode()
    from charset_normalizer import from_bytes

    readings = from_bytes(
        data.removeprefix(BOM_UTF8),
        threshold=float("inf"),
        cp_isolation=ENCODINGS,
        preemptive_behaviour=False,
    )
    match = min(readings, key=lambda each: each.chaos + _HANDICAPS.get(each.encoding, 0))
    return match.encoding, str(match)
