"""`--fix`, `--diff`, edits in SARIF, and when the search runs."""

import codecs
import json
import os
import stat
import sys
import tempfile
from types import SimpleNamespace

import pytest
from linting import write
from repairs.programs import FILL, GUARD, UNGUARDED, slipped

from launchlint.cli import fixing, run
from launchlint.facts.findings import EntryPoint
from launchlint.ir.source import Span
from launchlint.repairs import budgets, causes
from launchlint.source.rewriting import edited_bytes

KERNEL, _, MAIN = UNGUARDED.partition("}\n\n")


@pytest.fixture
def check(tmp_path, monkeypatch, capsysbinary):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("LAUNCHLINT_REPAIRS")
    write(tmp_path, {".git/HEAD": "", "main.cu": UNGUARDED})

    def invoke(*arguments):
        code = run(["check", "--jobs=1", *arguments])
        sys.stdout.flush()
        output = capsysbinary.readouterr()
        return SimpleNamespace(code=code, out=output.out.decode(), err=output.err.decode())

    return invoke


def test_a_fix_keeps_all_else_of_the_file_and_a_second_changes_nothing(check, tmp_path):
    def saved(text):
        styled = "// Größe in µm\n" + text.replace("    ", "\t").rstrip()
        return styled.replace("\n", "\r\n").encode("latin-1")

    path = tmp_path / "main.cu"
    path.write_bytes(saved(UNGUARDED))
    path.chmod(0o750)
    first = check("--fix")
    assert (first.code, path.read_bytes()) == (0, saved(FILL))
    assert "Fixed main.cu:3: add `if (i >= n) return;`" in first.err
    assert stat.S_IMODE(path.stat().st_mode) == 0o750
    written = path.stat()
    assert check("--fix").err == ""
    assert path.stat().st_mtime_ns == written.st_mtime_ns
    assert sorted(os.listdir(tmp_path)) == [".git", "main.cu"]


@pytest.mark.parametrize(
    ("mark", "encoding", "comment"),
    [
        (codecs.BOM_UTF8, "utf-8", "размер 😀"),
        (codecs.BOM_UTF16_BE, "utf-16-be", "размер 😀"),
        (b"", "utf-16-le", "size"),
        (b"", "cp1251", "размер буфера в элементах"),
    ],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_edits_keep_the_encoding(mark, encoding, comment, ending):
    def saved(text):
        return mark + f"/* {comment} */ {text}".replace("\n", ending).encode(encoding)

    column = len(f"/* {comment} */ int n = ") + 1
    rounds = [[(Span("", 1, column, 1, column + 1), "20")], [(Span("", 2, 1, 2, 1), "int m;\n")]]
    assert edited_bytes(saved("int n = 1;\nint k;\n"), rounds) == saved(
        "int n = 20;\nint m;\nint k;\n"
    )


def test_two_faults_of_one_launch_are_fixed_in_one_run(check, tmp_path):
    both = slipped(
        slipped(FILL, "i >= n", "i > n"), "    fill<<<", "    cudaFree(d_out);\n    fill<<<"
    )
    write(tmp_path, {"main.cu": both})
    assert check("--fix").code == 0
    assert (tmp_path / "main.cu").read_text() == slipped(
        FILL, "n);\n}", "n);\n    cudaFree(d_out);\n}"
    )


@pytest.mark.parametrize(("grid", "edited"), [("(n + 256) / 256", False), ("n / 256 + 1", True)])
def test_a_guard_is_left_alone_if_the_grid_is_made_for_its_last_item(check, tmp_path, grid, edited):
    text = slipped(slipped(FILL, "i >= n", "i > n"), "(n + 255) / 256", grid)
    write(tmp_path, {"main.cu": text})
    assert ("i >= n" in check("--diff").out) is edited


def test_a_project_searches_its_cheapest_entry_points_within_its_share(monkeypatch):
    monkeypatch.setattr(budgets, "parsing_cost", lambda project, unit: 0)
    entries = [EntryPoint("main.cu", f"entry{n}", False, 100 - n) for n in range(100)]
    wanted, homes = dict.fromkeys(entries, 1), dict.fromkeys(entries, "project")
    small, large = (
        budgets.granted(wanted, homes, {"project": budgets.BUDGET * n}, 1) for n in (1, 201)
    )
    assert (small, large) == (set(entries[-9:]), set(entries[-30:]))


def test_a_diff_changes_nothing(check, tmp_path):
    result = check("--diff")
    changed = [line for line in result.out.splitlines(keepends=True) if line[0] in "+-"]
    assert changed == ["--- a/main.cu\n", "+++ b/main.cu\n", "+" + GUARD]
    assert (result.code, (tmp_path / "main.cu").read_text()) == (1, UNGUARDED)


def test_a_diff_is_inert_on_stdout_and_exact_in_a_file(check, tmp_path):
    write(tmp_path, {"main.cu": slipped(UNGUARDED, "1.0f;", "1.0f; // \x1b[2J ##[error]")})
    assert "// \\x1b[2J ##\\[error]" in check("--diff").out
    check("--diff", "-o", "fix.patch")
    assert "// \x1b[2J ##[error]" in (tmp_path / "fix.patch").read_text()


def test_a_file_that_changes_meanwhile_is_left_alone(check, tmp_path, monkeypatch):
    def rewrite_after_a_save(path, *more, rewrite=fixing.rewrite):
        (tmp_path / "main.cu").write_text("// saved\n" + UNGUARDED)
        rewrite(path, *more)

    monkeypatch.setattr(fixing, "rewrite", rewrite_after_a_save)
    result = check("--fix")
    assert result.err == "main.cu was left alone: it has changed since it was read.\n"
    assert (result.code, (tmp_path / "main.cu").read_text()) == (1, "// saved\n" + UNGUARDED)


def test_a_read_only_file_is_left_alone(check, tmp_path):
    (tmp_path / "main.cu").chmod(0o444)
    assert check("--fix").err == "main.cu was left alone: it is read-only.\n"


def test_only_selected_files_are_edited(check, tmp_path):
    write(tmp_path, {"fill.cuh": KERNEL + "}\n", "main.cu": f'#include "fill.cuh"\n{MAIN}'})
    assert "fill.cuh, since that file is not among those to check" in check("--fix", "main.cu").err
    assert GUARD not in (tmp_path / "fill.cuh").read_text()
    assert check("--fix").code == 0
    assert GUARD in (tmp_path / "fill.cuh").read_text()


def test_a_repair_that_breaks_another_program_is_not_applied(check, tmp_path):
    sized = '#include "size.h"\n' + slipped(FILL, "n * sizeof(float)", "BYTES")
    other = slipped(sized, "BYTES", "4000").replace("<<<(n + 255) / 256, 256", "<<<2, BYTES / 2")
    header = "#define BYTES (1000 * sizeof(short))\n"
    write(tmp_path, {"size.h": header, "main.cu": sized, "other.cu": other})
    assert "since it would break another use of this code" in check("--fix").err
    assert (tmp_path / "size.h").read_text() == header


@pytest.mark.parametrize(
    "arguments",
    [("--fix", "-"), ("--diff", "--format=json"), ("--fix", "--write-baseline=baseline.json")],
)
def test_flags_that_do_not_go_together(check, arguments):
    result = check(*arguments)
    assert (result.code, result.err[:9]) == (2, "error: --")


def test_sarif_has_the_edit_with_the_line_ends_of_the_file(check, tmp_path):
    (tmp_path / "main.cu").write_text(UNGUARDED, newline="\r\n")
    (result,) = json.loads(check("--format=sarif").out)["runs"][0]["results"]
    (change,) = result["fixes"][0]["artifactChanges"]
    assert change["artifactLocation"]["uri"] == "main.cu"
    assert change["replacements"] == [
        {
            "deletedRegion": {"startLine": 2, "startColumn": 51, "endLine": 2, "endColumn": 51},
            "insertedContent": {"text": "\r\n    if (i >= n) return;"},
        }
    ]


def test_the_search_runs_once_and_only_for_what_is_shown(check, tmp_path, monkeypatch):
    def counting(wanted, *more, search=causes._searched):
        searched.extend(wanted)
        return search(wanted, *more)

    searched = []
    monkeypatch.setattr(causes, "_searched", counting)
    check("--ignore=grid-overrun")
    assert "the cause" not in check("--no-repairs").out
    assert searched == []
    first = check().out
    assert (check().out, len(searched)) == (first, 1)
    assert "main.cu:2  the cause: nothing keeps `i` below `n`" in first
    write(tmp_path, {"main.cu": UNGUARDED.replace("int n) {", "int count) {")})
    assert "add `if (i >= count) return;`" in check().out


def test_an_entry_point_that_costs_too_much_gets_no_search(check, monkeypatch):
    monkeypatch.setattr(budgets, "BUDGET", 1)
    (found,) = json.loads(check("--format=json").out)["findings"]
    assert found["repairs"] == []
    assert "guard the" not in found["help"]


def test_without_a_cache_the_search_leaves_nothing_behind(check, tmp_path_factory, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path_factory.mktemp("temporary")))
    assert "the cause" in check("--no-cache").out
    assert os.listdir(tempfile.tempdir) == []
