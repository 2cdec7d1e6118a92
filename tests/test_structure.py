"""The shape of the source tree. Each check also runs on a made-up tree, where it must object."""

import ast
import re
import tomllib
from collections import Counter
from graphlib import CycleError, TopologicalSorter

import grimp
import pytest
from linting import ROOT, write

from launchlint.platforms import GPU_CALLS, LAUNCH_CALL, PLATFORMS

SETUPTOOLS = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]
PACKAGES = {name: ROOT / folder for name, folder in SETUPTOOLS["package-dir"].items()}
MOST_MODULES = 20
MOST_LINES = 500
API_NEUTRAL_FOLDERS = ("ir", "engine", "queries", "linking")
STARTS_A_PROCESS = re.compile(
    r"subprocess|multiprocessing|pty\b|concurrent\.futures\.(process|ProcessPool)"
    r"|asyncio\.create_subprocess|os\.(fork|exec|spawn|posix_spawn|system|popen)"
)


def modules(folder):
    found = sorted(folder.rglob("*.py"))
    assert found, f"no module in {folder}"
    return found


def named(path, folder):
    return path.relative_to(folder).as_posix()


def import_cycle(*packages):
    """One cycle, as `a -> b -> a`. grimp counts type-only and local imports too."""
    graph = grimp.build_graph(*packages, cache_dir=None)
    importers = {
        module: sorted(graph.find_modules_that_directly_import(module))
        for module in sorted(graph.modules)
    }
    try:
        TopologicalSorter(importers).prepare()
    except CycleError as error:
        return " -> ".join(error.args[1])
    return ""


def crowded_folders(package):
    counts = Counter(named(path.parent, package) for path in modules(package))
    return {folder: count for folder, count in counts.items() if count > MOST_MODULES}


def long_files(package):
    lengths = {named(p, package): len(p.read_bytes().splitlines()) for p in modules(package)}
    return {path: length for path, length in lengths.items() if length > MOST_LINES}


def subpackages(name, package):
    return {".".join((name, *p.parent.relative_to(package).parts)) for p in modules(package)}


def dotted_names(tree):
    """What a module imports, and each attribute that it takes from a name."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Attribute):
            yield ast.unparse(node)


def process_starters(package):
    return [
        named(path, package)
        for path in modules(package)
        if not path.is_relative_to(package / "processes")
        and any(map(STARTS_A_PROCESS.match, dotted_names(ast.parse(path.read_bytes()))))
    ]


def words_of_code(path):
    """Names and the words in strings. Comments and docstrings may give examples."""
    tree = ast.parse(path.read_bytes())
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = ""
    return set(re.findall(r"\w+", ast.unparse(tree)))


def is_gpu_call(word):
    # A library's prefix alone, such as `cu`, also starts plain words.
    in_a_library = re.search("[a-z][A-Z]", word) and any(
        re.match(platform.library_calls, word) for platform in PLATFORMS.values()
    )
    return word.startswith(GPU_CALLS) or LAUNCH_CALL.match(word) or in_a_library


def gpu_calls_named(folder):
    return [
        f"{named(path, folder)}: {word}"
        for path in modules(folder)
        for word in sorted(filter(is_gpu_call, words_of_code(path)))
    ]


def test_no_import_cycle():
    cycle = import_cycle(*PACKAGES)
    assert not cycle, cycle


@pytest.mark.parametrize(
    "closing_import",
    [
        "import tangle.a",
        "def late():\n    from tangle import a",
        "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    from . import a",
    ],
    ids=["plain", "local", "type-only"],
)
def test_a_cycle_is_named(tmp_path, monkeypatch, closing_import):
    files = {"__init__.py": "", "a.py": "import tangle.b", "b.py": "import tangle.c", "c.py": ""}
    write(tmp_path / "tangle", files)
    monkeypatch.syspath_prepend(tmp_path)
    assert import_cycle("tangle") == ""
    write(tmp_path / "tangle", {"c.py": closing_import})
    assert import_cycle("tangle") == "tangle.a -> tangle.b -> tangle.c -> tangle.a"


@pytest.mark.parametrize("package", PACKAGES)
def test_no_folder_is_crowded(package):
    assert crowded_folders(PACKAGES[package]) == {}


def test_a_crowded_folder_is_found(tmp_path):
    for folder, count in {"full": MOST_MODULES, "full/over": MOST_MODULES + 1}.items():
        write(tmp_path / folder, {f"module{number}.py": "" for number in range(count)})
    assert crowded_folders(tmp_path) == {"full/over": MOST_MODULES + 1}


@pytest.mark.parametrize("package", PACKAGES)
def test_no_file_is_long(package):
    assert long_files(PACKAGES[package]) == {}


def test_a_long_file_is_found(tmp_path):
    write(tmp_path, {"full.py": "\n" * MOST_LINES, "a/over.py": "\n" * (MOST_LINES + 1)})
    assert long_files(tmp_path) == {"a/over.py": MOST_LINES + 1}


def test_every_package_folder_goes_into_the_wheel():
    present = {each for name, folder in PACKAGES.items() for each in subpackages(name, folder)}
    assert present == set(SETUPTOOLS["packages"])


def test_a_package_folder_is_found_even_without_an_init(tmp_path):
    write(tmp_path, {"__init__.py": "", "a/b/module.py": "", "include/header.h": ""})
    assert subpackages("top", tmp_path) == {"top", "top.a.b"}


@pytest.mark.parametrize("package", PACKAGES)
def test_only_the_processes_folder_starts_a_process(package):
    assert process_starters(PACKAGES[package]) == []


@pytest.mark.parametrize(
    "code",
    [
        "import subprocess as children",
        "def late():\n    from multiprocessing.connection import wait",
        "from concurrent.futures import ProcessPoolExecutor",
        "from os import system",
        *(f"os.{call}()" for call in ("fork", "execv", "spawnl", "posix_spawn", "system", "popen")),
    ],
)
def test_a_process_started_elsewhere_is_found(tmp_path, code):
    write(tmp_path, {"processes/child.py": code, "cli/main.py": code, "quiet.py": "os.getpid()"})
    assert process_starters(tmp_path) == ["cli/main.py"]


@pytest.mark.parametrize("folder", API_NEUTRAL_FOLDERS)
def test_general_code_names_no_gpu_call(folder):
    assert gpu_calls_named(PACKAGES["launchlint"] / folder) == []


@pytest.mark.parametrize(
    "call", ["cudaMallocManaged", "clSetKernelArg", "enqueueNDRangeKernel", "cudaDeviceSynchronize"]
)
def test_a_gpu_call_in_code_is_found(tmp_path, call):
    files = {
        "in_name.py": f"library.{call}()",
        "in_string.py": f'help = f"call `{call}` on {{buffer}}"',
        "in_prose.py": f'"""As {call} does."""\ncurrent = "cuda"  # not {call}',
    }
    write(tmp_path, files)
    assert gpu_calls_named(tmp_path) == [f"in_name.py: {call}", f"in_string.py: {call}"]
