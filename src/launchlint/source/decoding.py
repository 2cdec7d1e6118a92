"""From a file's bytes to its text."""

from __future__ import annotations

import codecs
import errno
import os
import re
import stat


def read_source(path: str) -> str:
    """The file's text with `\\n` line ends. Raises OSError if it is not a readable regular file."""
    return decode_source(read_bytes(path))


def read_bytes(path: str) -> bytes:
    if not stat.S_ISREG(os.stat(path).st_mode):
        raise OSError(errno.EINVAL, "not a regular file", path)
    with open(path, "rb") as file:
        return file.read()


def decode_source(data: bytes) -> str:
    text = _decode(data).removesuffix("\x1a")  # DOS tools end a file with this
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return data.decode("utf-32", "replace")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    head = data[:512]
    if head.count(0) * 4 > len(head):
        little_endian = head[1::2].count(0) > head[0::2].count(0)
        return data.decode("utf-16-le" if little_endian else "utf-16-be", "replace")
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        # Cyrillic words are runs of high bytes; accented Latin letters stand alone.
        cyrillic = re.search(rb"[\xc0-\xff]{3}", data)
        return data.decode("cp1251" if cyrillic else "latin-1", "replace")
