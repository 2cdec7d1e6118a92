"""Deletes each #include line in turn from some fixtures, and lists what becomes wrong."""

from __future__ import annotations

import argparse
import random
import re
import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from measuring import Launchlint, print_table, report_of

INCLUDE = re.compile(rb"^[ \t]*#[ \t]*include\b.*", re.MULTILINE)
FIXTURES = Path(__file__).resolve().parent.parent / "fixtures"


def programs() -> list[Path]:
    own = [*(path.parent for path in FIXTURES.glob("*/*/report.txt")), *FIXTURES.glob("cases/*/*/")]
    return sorted(folder for folder in own if any(includes(folder)))


def includes(program: Path) -> Iterator[tuple[Path, re.Match[bytes]]]:
    for path in sorted(filter(Path.is_file, program.rglob("*.[ch]*"))):
        yield from ((path, line) for line in INCLUDE.finditer(path.read_bytes()))


def copy(program: Path, target: Path) -> Path:
    shutil.copytree(program, target)
    (target / ".git").mkdir()  # so that it links to no other
    return target


def outcome(whole: dict[str, list[Any]], cut: dict[str, list[Any]]) -> str:
    def alarms(report: dict[str, list[Any]]) -> set[str]:
        return {found["severity"] for found in report["findings"]} - {"note"}

    def launches(report: dict[str, list[Any]], verdict: str) -> set[int]:
        return {each["line"] for each in report["launches"] if each["verdict"] == verdict}

    if any("internal error" in problem["message"] for problem in cut["problems"]):
        return "WRONG: internal error"
    if launches(whole, "faulty") & launches(cut, "safe"):
        return "WRONG: a faulty launch is safe"
    if not alarms(whole):
        worst = min(alarms(cut), default="")
        return {"error": "WRONG: false error", "warning": "false warning", "": "silent"}[worst]
    return "still found" if alarms(cut) else "no longer found"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=int, default=40)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=0, help="default: every core")
    arguments = parser.parse_args()
    chosen = random.Random(arguments.seed).sample(programs(), arguments.programs)
    variants = {}
    with TemporaryDirectory() as scratch:
        launchlint, tree = Launchlint(Path(scratch), arguments.jobs), Path(scratch, "tree")
        for number, program in enumerate(chosen):
            copy(program, tree / str(number))
            for position, (path, line) in enumerate(includes(program)):
                name = f"{number}-{position}"
                edited = copy(program, tree / name) / path.relative_to(program)
                edited.write_bytes(line.string[: line.start()] + line.string[line.end() :])
                variants[name] = f"{path.relative_to(FIXTURES)} without {line[0].decode()}"
        report = report_of(launchlint.check(tree, *sorted(p.name for p in tree.iterdir())))

    def part(name: str) -> dict[str, list[Any]]:
        keys = ("findings", "launches", "problems")
        return {k: [x for x in report[k] if x["path"].startswith(f"{name}/")] for k in keys}

    outcomes = {name: outcome(part(name.partition("-")[0]), part(name)) for name in variants}
    for name, result in outcomes.items():
        if result not in ("silent", "still found"):
            print(f"{result}: {variants[name]}")
    print_table(("outcome", "deletions"), Counter(outcomes.values()).most_common())
    sys.exit(any(result.startswith("WRONG") for result in outcomes.values()))


if __name__ == "__main__":
    main()
