"""From the given paths to projects: their roots, their files, and which files are selected."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from launchlint.config.errors import UsageError
from launchlint.config.options import RunOptions
from launchlint.facts.findings import Problem
from launchlint.project.ignore import Patterns, is_ignored, read_patterns
from launchlint.project.outline import outline
from launchlint.project.standins import STAND_IN_FOLDER, stand_in_for_copy
from launchlint.source.files import Files
from launchlint.source.paths import NAMELESS, TEMPLATE, inside, kind_of, unread_form, upwards
from launchlint.source.python import MAKES_KERNELS, is_python

REPOSITORY_MARKERS = (".git", ".hg")
PROJECT_MARKERS = (
    "launchlint.toml",
    "compile_commands.json",
    "pyproject.toml",
    "setup.py",
    "CMakeLists.txt",
    "meson.build",
    "Makefile",
)
_ENVIRONMENT_MARKERS = frozenset({"pyvenv.cfg", "conda-meta"})
_TOOL_FOLDERS = frozenset({"node_modules", "__pycache__", "CMakeFiles"})


class Tree(NamedTuple):
    root: str
    sources: tuple[str, ...]  # sorted; neither ignored nor excluded
    selected: frozenset[str]
    by_name: dict[str, list[str]]  # every file that an #include or an fopen could mean
    problems: tuple[Problem, ...] = ()
    remarks: tuple[str, ...] = ()
    skipped: frozenset[str] = frozenset()  # in the given folders: GPU code in an unread form
    named: frozenset[str] = frozenset()  # selected by their own names, not by a folder's
    scripts: tuple[str, ...] = ()  # all Python files; `selected` has only those that make kernels
    given_scripts: frozenset[str] = frozenset()


def discover(paths: Sequence[str], run: RunOptions) -> list[Tree]:
    """One tree for each project that the paths lie in."""
    overlaid = dict(run.overlay)
    given = sorted({path if path in overlaid else _existing(path) for path in paths})
    exclude = Patterns(os.path.realpath(run.exclude_root or "."), run.exclude)
    given = [path for path in given if not exclude.ignores_with_parents(path, os.path.isdir(path))]
    nameless = [p for p in given if p in overlaid and os.path.basename(p).startswith(NAMELESS)]
    given = [path for path in given if path not in nameless]
    projects: dict[str, list[str]] = {}
    unmarked: dict[str, list[str]] = {}
    roots: dict[str, str | None] = {}
    for path in given:
        folder = _folder_of(path)
        if folder not in roots:
            roots[folder] = marked_root(folder)
        if root := roots[folder]:
            projects.setdefault(root, []).append(path)
        else:
            unmarked.setdefault(os.path.splitdrive(path)[0], []).append(path)
    trees = [_Crawl(root, exclude).tree([root], members) for root, members in projects.items()]
    for members in unmarked.values():
        folders = sorted(set(map(_folder_of, members)))
        trees.append(_Crawl(os.path.commonpath(folders), exclude).tree(folders, members))
    return trees + [_Crawl(os.path.dirname(path), exclude).tree([], [path]) for path in nameless]


def marked_root(folder: str) -> str | None:
    """The repository's root, else the top of the nearest run of folders with project files."""
    parents = []
    for parent in upwards(folder):
        if too_wide(parent):
            break
        if is_repository(parent):
            return parent
        parents.append(parent)
    root = None
    for parent in parents:
        if _has_any(parent, PROJECT_MARKERS):
            root = parent
        elif root:
            break
    return root


def is_repository(folder: str) -> bool:
    return _has_any(folder, REPOSITORY_MARKERS)


def too_wide(folder: str) -> bool:
    """Whether it holds unrelated things: a home, a temporary folder or one above them."""
    places = [os.path.expanduser("~"), "/tmp", "/var/tmp"]
    places += [os.environ[name] for name in ("TMPDIR", "TEMP") if os.environ.get(name)]
    return os.path.dirname(folder) == folder or any(
        inside(os.path.realpath(place), folder) for place in places
    )


def _has_any(folder: str, names: Sequence[str]) -> bool:
    return any(os.path.lexists(os.path.join(folder, name)) for name in names)


def _folder_of(path: str) -> str:
    return path if os.path.isdir(path) else os.path.dirname(path)


def _existing(path: str) -> str:
    try:
        os.stat(path)
    except OSError as error:
        raise UsageError(f"{path}: {(error.strerror or 'cannot be read').lower()}") from error
    except ValueError as error:
        raise UsageError(f"{path!r} is not a valid path") from error
    real = os.path.realpath(path)
    if os.path.isdir(real) or kind_of(real):
        return real
    folder, name = os.path.split(os.path.abspath(path))  # a link may be all that names the kind
    return os.path.join(os.path.realpath(folder), name)


def _has_gpu_code(unread: str) -> bool:
    """A template of a C or C++ file, such as config.h.in, seldom has any."""
    filled_in = os.path.splitext(unread)[0]
    if unread_form(unread) != TEMPLATE or kind_of(filled_in) in ("cuda", "opencl", None):
        return True
    return outline(Files().text(unread), header=False).gpu


class _Crawl:
    def __init__(self, root: str, exclude: Patterns) -> None:
        self._root = root
        self._exclude = exclude
        self._stand_ins = os.path.realpath(STAND_IN_FOLDER)
        self._visited: set[str] = set()
        self._sources: set[str] = set()
        self._unread: set[str] = set()
        self._scripts: set[str] = set()
        self._by_name: dict[str, list[str]] = {}
        self._unreadable: list[Problem] = []

    def tree(self, folders: list[str], given: list[str]) -> Tree:
        repository = read_patterns(self._root, os.path.join(self._root, ".git", "info", "exclude"))
        for folder in folders:
            if not too_wide(folder):
                self._search(folder, repository, deep=True)
        selected: set[str] = set()
        skipped: set[str] = set()
        scripts: set[str] = set()
        problems, remarks = [], []
        for path in given:
            if os.path.isdir(path):
                shallow = too_wide(path)
                if shallow:
                    remarks.append(f"{path} is not a project, so its subfolders were not searched")
                self._search(path, (), deep=not shallow)  # naming it overrides .gitignore
                selected.update(source for source in self._sources if inside(source, path))
                scripts.update(script for script in self._scripts if inside(script, path))
                skipped.update(other for other in self._unread if inside(other, path))
                problems += [problem for problem in self._unreadable if inside(problem.path, path)]
                continue
            selected.add(path)
            if is_python(path):
                scripts.add(path)
            elif kind_of(path) is None:
                problems.append(Problem(path, "not a CUDA, OpenCL, C, C++ or Python file name"))
            elif stand_in_for_copy(path):
                selected.remove(path)
            elif path not in self._sources:
                self._sources.add(path)
                self._name(path)
        selected.update(path for path in scripts if MAKES_KERNELS.search(Files().text(path)))
        return Tree(
            self._root,
            tuple(sorted(self._sources)),
            frozenset(selected),
            {name: sorted(set(paths)) for name, paths in self._by_name.items()},
            tuple(problems),
            tuple(remarks),
            frozenset(skipped),
            frozenset(selected.intersection(given)),
            tuple(sorted(self._scripts | scripts)),
            frozenset(scripts),
        )

    def _name(self, path: str) -> None:
        self._by_name.setdefault(os.path.basename(path), []).append(path)

    def _search(self, top: str, outer: tuple[Patterns, ...], deep: bool) -> None:
        pending = [(top, outer, self._exclude.ignores_with_parents(top, True))]
        while pending:
            folder, patterns, excluded = pending.pop()
            if folder in self._visited or folder == self._stand_ins:
                continue
            self._visited.add(folder)
            entries = self._entries(folder)
            if folder != top and not _ENVIRONMENT_MARKERS.isdisjoint(entries):
                self._visited.remove(folder)
                continue
            if ".gitignore" in entries:
                patterns += read_patterns(folder, entries[".gitignore"].path)
            for name, entry in entries.items():
                path = entry.path
                if not entry.is_dir(follow_symlinks=False):
                    self._add_file(entry, patterns, excluded)
                elif deep and not (
                    name.startswith(".")
                    or name in _TOOL_FOLDERS
                    or is_ignored(patterns, path, True)
                ):
                    pending.append(
                        (path, patterns, excluded or bool(self._exclude.ignores(path, True)))
                    )

    def _entries(self, folder: str) -> dict[str, os.DirEntry[str]]:
        try:
            with os.scandir(folder) as listing:
                return {entry.name: entry for entry in listing}
        except OSError as error:
            reason = (error.strerror or "unknown error").lower()
            self._unreadable.append(Problem(folder, f"cannot be searched: {reason}"))
            return {}

    def _add_file(
        self, entry: os.DirEntry[str], patterns: tuple[Patterns, ...], excluded: bool
    ) -> None:
        path = entry.path
        if entry.is_symlink() and os.path.isdir(path):
            return
        if entry.name.startswith("._"):  # macOS keeps a file's attributes under this name
            return
        self._name(path)
        if (
            excluded
            or not (kind_of(path) or unread_form(path) or is_python(path))
            or stand_in_for_copy(path)
        ):
            return
        if is_ignored(patterns, path, False) or self._exclude.ignores(path, False):
            return
        if is_python(path):
            self._scripts.update([] if entry.is_symlink() else [path])
            return
        if kind_of(path) is None:
            if _has_gpu_code(path):
                self._unread.add(path)
            return
        if entry.is_symlink():
            target = os.path.realpath(path)
            if inside(target, self._root) and kind_of(target) and os.path.isfile(target):
                return  # it is checked under its real name
        self._sources.add(path)
