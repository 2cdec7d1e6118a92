"""The text of users' files. Every source, config and build file is read here."""

from __future__ import annotations

import errno
import os
import re
import stat
from collections.abc import Iterable

from launchlint.ir.source import Span

MAX_FILE_BYTES = 32 * 2**20
ENCODINGS = [
    *("ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"),
    *("cp1251", "cp1252", "latin_1"),
]
_MOST_MESS = 0.5  # above the library's default, so that comments in another code page still pass
# In Shift-JIS, GBK and Big5 this byte may be the second half of a character.
_HALF_A_CHARACTER = re.compile(r'(?<=[^\0-\x7f])\\(?=[ \t]*\n|"[ \t]*[,;)])')


class Files:
    def __init__(self, overlay: Iterable[tuple[str, str]] = ()) -> None:
        self.overlay = dict(overlay)  # by absolute path: text that stands in for the disk's
        self._lines: dict[str, list[str]] = {}

    def read(self, path: str) -> str:
        """The text, with `\\n` line ends. Raises OSError, with the cause in `strerror`."""
        if self.overlay and (text := self.overlay.get(os.path.realpath(path))) is not None:
            return text
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            raise OSError(errno.EINVAL, "not a regular file", path)
        _check_size(status.st_size)
        with open(path, "rb") as file:
            return decode(file.read())

    def exists(self, path: str) -> bool:
        return path in self.overlay or os.path.exists(path)

    def text(self, path: str) -> str:
        """A file that cannot be read is empty."""
        try:
            return self.read(path)
        except OSError:
            return ""

    def lines(self, path: str) -> list[str]:
        if path not in self._lines:
            self._lines[path] = self.text(path).split("\n")
        return self._lines[path]

    def line(self, span: Span) -> str:
        lines = self.lines(span.path)
        return lines[span.line - 1] if 0 < span.line <= len(lines) else ""


def _check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise OSError(errno.EFBIG, f"larger than {MAX_FILE_BYTES >> 20} MiB")


def decode(data: bytes) -> str:
    from charset_normalizer import from_bytes

    _check_size(len(data))
    match = from_bytes(
        data, threshold=_MOST_MESS, cp_isolation=ENCODINGS, preemptive_behaviour=False
    ).best()
    if match is None:
        raise OSError(errno.EILSEQ, "not a text file in a known encoding; save it as UTF-8")
    text = str(match).removesuffix("\x1a")  # DOS tools end a file with this
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text if match.encoding.startswith(("ascii", "utf")) else _HALF_A_CHARACTER.sub("?", text)
