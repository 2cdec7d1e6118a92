"""A checked tree cannot make launchlint print, copy or overwrite a file outside it."""

import json
import os
from pathlib import Path

import pytest
from linting import files_in, launchlint, write
from report.examples import PROGRAM

from launchlint.cache import Cache
from launchlint.cli import run
from launchlint.source.boundary import Boundary

PRIVATE = "private_text"
KERNEL = """\
#include "{header}"
__global__ void fill(float *out) {{ out[threadIdx.x] = {value}; }}
int main() {{ float *out; cudaMalloc(&out, 40); fill<<<1, 32>>>(out); }}
"""


@pytest.fixture
def outside(tmp_path):
    write(tmp_path / "outside", {"private.h": f"constexpr int {PRIVATE} = 1;\n"})
    return tmp_path / "outside"


@pytest.fixture
def project(tmp_path, monkeypatch):
    write(tmp_path / "project", {".git/config": PRIVATE, "src/fill.cu": PROGRAM})
    monkeypatch.chdir(tmp_path / "project")
    return tmp_path / "project"


@pytest.mark.parametrize(
    ("arguments", "target"),
    [
        ("check --output-file link", "../outside/private.h"),
        ("check src --output-file link/new/report.txt", "../outside"),
        ("check --output-file link/../outside/private.h", "."),
        ("check --output-file ../mine/link", "../outside/private.h"),
        ("check --output-file link", ".git/config"),
        ("launches --output-file link", "../outside/new.txt"),
        ("verify src --output-file link", "../outside/private.h"),
        ("verify link", "../outside"),
        ("check --write-baseline link", "../outside/new.json"),
        ("check --write-baseline link/new.json", "../outside"),
        ("check --cache-dir link", "../outside"),
        ("check --emit-repro link", "../outside"),
    ],
)
def test_a_link_out_of_the_tree_is_refused(project, outside, capsys, arguments, target):
    (project / "link").symlink_to(target)
    (project.parent / "mine").symlink_to(project)
    before = files_in(project.parent)
    assert run(arguments.split()) == 2
    assert "link is a link that leads out of the project" in capsys.readouterr().err
    assert files_in(project.parent) == before


def test_the_tree_is_guarded_from_another_working_folder(project, outside, monkeypatch):
    (project / "link").symlink_to(outside)
    monkeypatch.chdir(project.parent)
    monkeypatch.setenv("LAUNCHLINT_CACHE_DIR", "project/link")
    assert run(["check", "project"]) == 2
    assert list(files_in(outside)) == ["private.h"]


def test_the_users_own_paths_work(project, outside):
    (project.parent / "mine").symlink_to(outside)
    (project / "link").symlink_to("src/base.json")
    paths = "--cache-dir ../mine/cache --output-file ../outside/report.txt --write-baseline link"
    assert run(["check", *paths.split()]) == 0
    assert {"cache", "report.txt"} < set(os.listdir(outside))
    assert (project / "link").is_symlink()
    assert "grid-overrun" in (project / "src/base.json").read_text()


def test_links_in_a_home_folder_are_the_users_own(tmp_path, outside, monkeypatch):
    write(tmp_path / "home", {"fill.cu": PROGRAM})
    (tmp_path / "home/scratch").symlink_to(outside)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path / "home")
    assert run(["check", "fill.cu", "--output-file", "scratch/report.txt"]) == 1
    assert "grid-overrun" in (outside / "report.txt").read_text()


def test_dev_stdout_adds_to_what_is_there(project, capfd):
    os.write(1, b"before\n")
    assert run(["check", "--output-file", "/dev/stdout"]) == 1
    assert capfd.readouterr().out.startswith("before\nerror[grid-overrun]")


def test_a_loop_of_links_ends(project):
    (project / "link").symlink_to("link/more")
    assert Boundary((str(project),)).way_out("link") is None


def test_the_cache_follows_no_link(project, outside):
    key = "ab" * 16
    write(outside, {key: "looks like an entry"})
    (project / "ab").symlink_to(outside)
    (project / "pruned").symlink_to(outside / "new")
    os.utime(project / "pruned", (0, 0), follow_symlinks=False)
    before, cache = files_in(outside), Cache(str(project))
    cache.write(key, b"data")
    cache.prune(limit=0)
    assert (cache.read(key), files_in(outside)) == (None, before)


def emitted(*arguments):
    assert run(["check", "--emit-repro", "repro", *arguments]) == 1
    (place,) = Path("repro").iterdir()
    return place


@pytest.mark.parametrize(
    ("header", "value", "arguments", "is_copied"),
    [
        ("../../outside/private.h", PRIVATE, [], False),
        ("../link/private.h", PRIVATE, [], False),
        ("private.h", PRIVATE, ["-I", "link"], False),
        ("private.h", PRIVATE, ["-I", "../outside"], True),
        ("private.h", PRIVATE, ["--config", "mine.toml"], True),
    ],
)
def test_a_cuda_reproducer_copies_only_from_folders_that_the_user_names(
    project, outside, header, value, arguments, is_copied
):
    (project / "link").symlink_to(outside)
    source = KERNEL.format(header=header, value=value)
    write(project, {"src/fill.cu": source, "mine.toml": 'include-paths = ["../outside"]'})
    run(["check", "--emit-repro", "repro", *arguments])
    assert (f"{PRIVATE} = 1" in "".join(files_in(project / "repro").values())) == is_copied


def test_a_header_under_several_names_is_cut(project):
    source = KERNEL.format(header="../alias/one.h", value="one")
    write(project, {"inc/one.h": "#pragma once\nconstexpr int one = 1;\n"})
    write(project, {"src/fill.cu": f'#include "../inc/one.h"\n{source}'})
    (project / "alias").symlink_to("inc")
    assert (emitted() / "kernel.cu").read_text().count("one = 1") == 1


def test_emitting_again_replaces_links(project, outside, capsys):
    place, before = emitted(), files_in(outside)
    written = files_in(place)
    for name in written:
        (place / name).unlink()
        (place / name).symlink_to(outside / "private.h")
    assert (files_in(emitted()), files_in(outside)) == (written, before)
    place.rename("moved")
    place.symlink_to(outside)
    assert (run(["check", "--emit-repro", "repro"]), files_in(outside)) == (2, before)
    assert "is a link, so the reproducer was not written" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["kernel.cu", "plan.json"])
def test_a_reproducers_links_are_not_read(project, outside, capsys, name):
    file = emitted() / name
    file.unlink()
    file.symlink_to(outside / "private.h")
    assert run(["verify", "repro"]) == 2
    assert f"{name} leads out of repro through a link" in capsys.readouterr().err


def test_a_plan_quotes_only_the_project(project, outside):
    place = emitted()
    plan = json.loads((place / "plan.json").read_text()) | {"problem": "nothing to run"}
    (project / "link.h").symlink_to(outside / "private.h")
    (project / "own.h").write_text("own_text")
    paths = ["own.h", "link.h", ".git/config", "../outside/private.h", f"{outside}/private.h", "\0"]
    for number, path in enumerate(paths):
        plan["finding"]["span"] |= {"path": path, "line": 1}
        write(project / "plans", {f"{number}/plan.json": json.dumps(plan)})
    shown = launchlint(project, "verify", "plans")
    assert ("own_text" in shown.stdout, PRIVATE in shown.stdout + shown.stderr) == (True, False)
    assert "link.h is outside the project, so its lines are not shown" in shown.stderr
