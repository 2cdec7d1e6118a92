"""What is kept of a tree's text between runs never differs from a fresh reading."""

import json
import os

import pytest

from launchlint.cache import Cache
from launchlint.config.options import Options, RunOptions
from launchlint.project import layout, snapshot
from launchlint.run.workspace import Workspace
from launchlint.source.files import Files

MAKE = "include flags.mk\nmain: main.cu\n\tnvcc $(FLAGS) -I../%s main.cu\n"
TREE = {
    ".gitignore": "made/",
    "app/Makefile": MAKE % "one",
    "app/main.cu": '#include "size.h"\n#include "../made/more.h"\n#include "own.h"\nint main() {}',
    "app/own.h": "",
    "app/extra.h": "",
    "tool/tool.cu": '#include "size.h"',
    "one/size.h": "int size;",
    "two/size.h": "int size;",
    "alone.h": "",
}
COMMAND = {"directory": "app", "file": "main.cu", "command": "cc -I../two"}
EDITS = {
    "body": {"app/own.h": "int more;"},
    "include": {"app/own.h": '#include "extra.h"'},
    "gpu-code": {"alone.h": "__global__ void k() {}"},
    "new-file": {"app/size.h": ""},
    "namesakes-differ": {"two/size.h": "long size;"},
    "build": {"app/Makefile": MAKE % "two"},
    "ignored-file": {"made/more.h": ""},
    "database": {"compile_commands.json": json.dumps([COMMAND])},
}


@pytest.fixture
def read(scratch, monkeypatch):
    """The files that were read, in a tree that is old and large enough for a snapshot."""
    monkeypatch.setattr(layout, "SNAPSHOT_FROM", 0)
    monkeypatch.setattr(snapshot, "SETTLED_NANOSECONDS", -(10**12))
    names, original = set(), Files.read

    def noted(files, path, *rest):
        if files.boundary:
            names.add(scratch.name(path))
        return original(files, path, *rest)

    monkeypatch.setattr(Files, "read", noted)
    scratch.write(TREE)
    return names


def opened(scratch, cached=True):
    (tree,) = Workspace().trees([scratch.path(".")], RunOptions())
    cache = Cache(str(scratch.cache) if cached else None)
    found = Workspace().open(tree, Options(), RunOptions(), cache).layout
    return [(unit, found.contents(unit)) for unit in found.units], [
        found.inventory[path] for path in tree.sources
    ]


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_an_edit_is_seen(scratch, read, edit):
    before = opened(scratch)
    scratch.write(edit)
    for name in edit:  # however coarse the clock is
        os.utime(scratch.path(name), (1, 1))
    assert opened(scratch) == opened(scratch, cached=False) != before


def test_only_the_edited_file_is_read(scratch, read):
    opened(scratch)
    scratch.write(EDITS["body"])
    read.clear()
    opened(scratch)
    assert read == {"app/own.h"}


def test_a_file_that_has_just_changed_is_not_trusted(scratch, read, monkeypatch):
    monkeypatch.setattr(snapshot, "SETTLED_NANOSECONDS", 10**12)
    opened(scratch)
    read.clear()
    opened(scratch)
    assert read >= TREE.keys() - {".gitignore"}


@pytest.mark.parametrize("spoiled", [b"", b"[]", b"[0, 0, 0, 0, 0, 0, 0]", b"null"])
def test_a_spoiled_snapshot_is_a_miss(scratch, read, spoiled):
    before = opened(scratch)
    for entry in scratch.cache.glob("??/*"):
        Cache(str(scratch.cache)).write(entry.name, spoiled)
    assert opened(scratch) == before
