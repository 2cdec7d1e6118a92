import os

import pytest
from project.scratch import LAUNCHER

from launchlint.config.errors import UsageError
from launchlint.config.options import RunOptions
from launchlint.project.discovery import discover, marked_root


def selected(scratch, *names, **run):
    trees = discover([scratch.path(name) for name in names], RunOptions(**run))
    return sorted(scratch.name(path) for tree in trees for path in tree.selected)


def test_one_file_is_selected_but_the_repository_is_searched(scratch):
    scratch.write({"a/k.cu": "", "a/CMakeLists.txt": "", "b/main.cpp": "", "notes.txt": ""})
    (tree,) = discover([scratch.path("a/k.cu")], RunOptions())
    assert tree.root == scratch.path(".")
    assert [scratch.name(path) for path in tree.sources] == ["a/k.cu", "b/main.cpp"]
    assert tree.selected == {scratch.path("a/k.cu")}


def test_without_a_repository_the_top_build_file_marks_the_root(scratch):
    scratch.write({"p/CMakeLists.txt": "", "p/src/CMakeLists.txt": "", "p/src/gpu/k.cu": ""})
    (scratch.root / ".git").rmdir()
    assert marked_root(scratch.path("p/src/gpu")) == scratch.path("p")


def test_unmarked_folders_given_together_are_one_project(scratch):
    scratch.write({"src/k.cu": "", "include/k.h": "", "other/x.cu": ""})
    (scratch.root / ".git").rmdir()
    (tree,) = discover([scratch.path("src"), scratch.path("include")], RunOptions())
    assert [scratch.name(path) for path in tree.sources] == ["include/k.h", "src/k.cu"]


def test_a_home_folder_is_never_crawled(scratch, monkeypatch):
    scratch.write({"k.cu": "", "other.cu": "", "deep/x.cu": ""})
    monkeypatch.setenv("HOME", scratch.path("."))
    monkeypatch.setenv("USERPROFILE", scratch.path("."))
    (tree,) = discover([scratch.path("k.cu")], RunOptions())
    assert tree.sources == (scratch.path("k.cu"),)
    (tree,) = discover([scratch.path(".")], RunOptions())
    assert [scratch.name(path) for path in tree.sources] == ["k.cu", "other.cu"]
    assert "subfolders were not searched" in tree.remarks[0]


IGNORED = ["build/a.cu", "x.gen.cu", "keep.gen.cu", "src/local.cu", "src/k.cu", "local.cu"]


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (".", ["keep.gen.cu", "local.cu", "src/k.cu"]),
        ("build", ["build/a.cu"]),
        ("x.gen.cu", ["x.gen.cu"]),
    ],
)
def test_gitignore_holds_unless_the_path_is_named(scratch, given, expected):
    scratch.write(dict.fromkeys(IGNORED, ""))
    scratch.write({".gitignore": "build/\n*.gen.cu\n!keep.*\n!\n", "src/.gitignore": "/local.cu"})
    assert selected(scratch, given) == expected


@pytest.mark.parametrize(
    ("patterns", "expected"),
    [
        ("*\n!*/\n!*.cu", ["a/b/k.cu", "k.cu"]),
        ("a/**", ["k.cu"]),
        ("a/*\n!a/b", ["a/b/k.cu", "k.cu"]),
        ("a/**\n!a/x.c", ["a/x.c", "k.cu"]),
        ("*.cu\n!a", ["a/x.c"]),
        ("b", ["a/x.c", "k.cu"]),
        ("**/b/*.cu", ["a/x.c", "k.cu"]),
        ("*", []),
    ],
)
def test_gitignore_patterns(scratch, patterns, expected):
    scratch.write({".gitignore": patterns, "k.cu": "", "a/x.c": "", "a/b/k.cu": ""})
    assert selected(scratch, ".") == expected


def test_an_exclude_also_drops_a_named_file(scratch):
    scratch.write({"third/party/a.cu": "", "k.cu": ""})
    run = {"exclude": ("third",), "exclude_root": scratch.path(".")}
    assert selected(scratch, ".", **run) == ["k.cu"]
    assert selected(scratch, "third/party/a.cu", "k.cu", **run) == ["k.cu"]


def test_environments_and_library_copies_are_not_sources(scratch):
    names = ["env/pyvenv.cfg", "env/a.cu", ".hidden/a.cu", "inc/CL/cl.h", "inc/cl.hpp", "CL/own.cl"]
    scratch.write(dict.fromkeys(names, ""))
    assert selected(scratch, ".") == ["CL/own.cl"]


def test_a_missing_path_is_a_usage_error(scratch):
    with pytest.raises(UsageError, match=r"nowhere\.cu: no such file"):
        scratch.check("nowhere.cu")


def test_odd_names_and_link_loops(probed):
    probed.write({"a b/Größe [1].CU": LAUNCHER, "-x.cu": LAUNCHER})
    (probed.root / "a b" / "loop").symlink_to(probed.root)
    (probed.root / "alias.cu").symlink_to("-x.cu")
    report = probed.check()
    assert probed.verdicts(report) == [("-x.cu", "safe"), ("a b/Größe [1].CU", "safe")]
    assert (report.files_given, report.files_analysed) == (2, 2)


def test_files_that_cannot_be_read_are_problems(probed):
    waits = '#include "pipe.cu"\nvoid f() { other<<<1, 1>>>(); }'
    probed.write({"k.cu": LAUNCHER, "notes.txt": "", "waits.cu": waits})
    os.mkfifo(probed.root / "pipe.cu")
    (probed.root / "self.cu").symlink_to("self.cu")
    report = probed.check(".", "notes.txt")
    problems = dict(probed.problems(report))
    assert sorted(problems) == ["notes.txt", "pipe.cu", "self.cu", "waits.cu"]
    assert problems["pipe.cu"] == "cannot be read: not a regular file"
    assert "pipe.cu, which cannot be read" in problems["waits.cu"]
    assert probed.verdicts(report) == [("k.cu", "safe"), ("waits.cu", "unknown")]
    assert (report.files_given, report.files_analysed) == (5, 1)
