"""What a run knows of each file unparsed: its digest, its includes and, on demand, its outline."""

import json
import re
from collections.abc import Callable
from typing import NamedTuple

from launchlint.cache import Cache, digest, digest_bytes
from launchlint.project.outline import Outline, may_touch_gpu, outline
from launchlint.source.files import Files
from launchlint.source.paths import kind_of
from launchlint.source.python import is_python

_CACHED_FROM = 8000  # characters; a shorter file is outlined faster than its entry is read

_INCLUDE = re.compile(r'#[ \t]*(?:include|include_next|import)[ \t]*(["<])([^">\n\0]+)[">]')
_HAS_INCLUDE = re.compile(r'__has_include\s*\(\s*(["<])([^">\n\0]+)[">]')
_MAIN = re.compile(r"main\s*\([^;{}]{0,300}\)\s*(?:[\w#{]|/[/*])")
_BEFORE_MAIN = re.compile(
    r"\s*(?:(?:extern|\"C\"|int|void|auto|signed|__cdecl|__host__)\s+)*(?:w|_t)?"
)
_OPENCL_PATH = re.compile(r'"([^"\n\0]{1,260}\.cl)"')


class Include(NamedTuple):
    name: str  # as written
    quoted: bool


class File(NamedTuple):
    digest: str  # "" if it cannot be read
    error: str = ""
    length: int = 0
    includes: tuple[Include, ...] = ()  # in every arm of every #if
    has_main: bool = False
    opencl_paths: tuple[str, ...] = ()  # string literals that end in .cl


def text_digest(text: str) -> str:
    return digest_bytes(text.encode("utf-8", "surrogatepass"))


def includes_in(text: str) -> tuple[Include, ...]:
    found = [m for m in _INCLUDE.finditer(text) if "//" not in _line_before(text, m.start())]
    found += _HAS_INCLUDE.finditer(text)
    return tuple(dict.fromkeys(Include(m[2], m[1] == '"') for m in found))


def _line_before(text: str, position: int) -> str:
    return text[max(position - 200, 0) : position].rpartition("\n")[2]


class Inventory:
    def __init__(
        self, files: Files, cache: Cache, fingerprint: str, gpu_words: frozenset[str]
    ) -> None:
        self._source = files
        self.text = files.text
        self.admits = files.admits
        self.is_file = files.is_file
        self._cache = cache
        self._fingerprint = fingerprint
        self._gpu_words = gpu_words  # the functions that the configuration models
        self.files: dict[str, File] = {}  # those that are known so far
        self._outlines: dict[str, Outline] = {}

    def read_from(self, files: Files, cache: Cache, kept: Callable[[str], bool]) -> "Inventory":
        """Another inventory, which starts with what this one knows of the files that are kept."""
        other = Inventory(files, cache, self._fingerprint, self._gpu_words)
        other.files = {path: file for path, file in self.files.items() if kept(path)}
        other._outlines = {path: known for path, known in self._outlines.items() if kept(path)}
        return other

    def __getitem__(self, path: str) -> File:
        file = self.files.get(path)
        if file is None:
            file = self.files[path] = describe(self._source, path)
        return file

    def is_unchanged(self, path: str) -> bool:
        """Whether it still is as this run first saw it."""
        return describe(self._source, path).digest == self[path].digest

    def outline(self, path: str) -> Outline:
        known = self._outlines.get(path)
        if known is None:
            known = self._outlines[path] = self._load_outline(path)
        return known

    def touches_gpu(self, path: str) -> bool:
        if path not in self._outlines and not may_touch_gpu(self.text(path), self._gpu_words):
            return False
        found = self.outline(path)
        return found.gpu or not self._gpu_words.isdisjoint(found.uses)

    def _load_outline(self, path: str) -> Outline:
        file, header = self[path], kind_of(path) == "header"
        if file.length < _CACHED_FROM:
            return outline(self.text(path), header)
        key = digest("outline", self._fingerprint, file.digest, header)
        try:
            *names, gpu, cuda, optional = json.loads(self._cache.read(key) or b"")
            functions, variables, kernels, uses, quoted = map(frozenset, names)
            return Outline(functions, variables, kernels, uses, quoted, gpu, cuda, optional)
        except (ValueError, TypeError):
            pass
        text = self.text(path)
        found = outline(text, header)
        if text_digest(text) == file.digest:
            self._cache.write(key, json.dumps(found, default=list).encode())
        return found


def describe(files: Files, path: str) -> File:
    try:
        text = files.read(path)
    except OSError as error:
        reason = error.strerror or "unknown error"
        return File("", f"cannot be read: {reason[0].lower()}{reason[1:]}")
    return File(
        text_digest(text),
        length=len(text),
        includes=includes_in(text),
        has_main=not is_python(path)
        and any(
            _BEFORE_MAIN.fullmatch(_line_before(text, match.start()))
            for match in _MAIN.finditer(text)
        ),
        opencl_paths=tuple(_OPENCL_PATH.findall(text)) if '.cl"' in text else (),
    )
