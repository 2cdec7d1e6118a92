"""launchlint's speed as ratios, against clang-tidy and against itself, measured in one run."""

from __future__ import annotations

import argparse
import os
import random
import re
import shutil
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from measuring import Launchlint, Run, generated_program, measure, print_table, report_of

PARTS = ("case", "programs", "tree", "hook", "files", "launches", "large")
MOST_MEGABYTES = 1024


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def typical(runs: Sequence[Run | Cost]) -> Cost:
    return Cost(*(median(getattr(run, field) for run in runs) for field in Cost._fields))


def ratio(name: str, ours: Cost, base: Cost, target: float) -> list[str]:
    wall, cpu = ours.wall / base.wall, ours.cpu / base.cpu
    times = (f"{cost.wall:.2f} / {cost.cpu:.2f}" for cost in (ours, base))
    return [name, *times, f"{wall:.3f} / {cpu:.3f}", f"{target:g}", met(wall <= target)]


def met(condition: bool) -> str:
    return "met" if condition else "NOT met"


class Benchmark:
    """Each part gives rows of the table, and adds to `notes` how they were taken."""

    def __init__(self, arguments: argparse.Namespace, scratch: Path) -> None:
        self.arguments = arguments
        self.scratch = scratch
        self.launchlint = Launchlint(scratch, arguments.jobs)
        self.notes: list[str] = []
        # Clang's CUDA wrapper includes these, which a toolkit without cuRAND, or CUDA 13, lacks.
        (scratch / "stub").mkdir()
        for name in ("curand_mtgp32_kernel.h", "texture_fetch_functions.h"):
            (scratch / "stub" / name).touch()

    def check(self, folder: Path, path: str | Path = ".", cache: Path | None = None) -> Run:
        run = self.launchlint.check(folder, path, cache=cache)
        report_of(run)
        return run

    def tidy(self, folder: Path, path: Path) -> Run:
        cuda = self.arguments.cuda
        includes = [cuda / "include", cuda / "include/cccl", self.scratch / "stub"]
        command = [self.arguments.clang_tidy, "--checks=-*,clang-analyzer-*,bugprone-*", path, "--"]
        command += ["-x", "cuda", "--cuda-host-only", f"--cuda-path={cuda}", "-nocudalib"]
        command += [f"-I{each}" for each in (*includes, *self.arguments.include)]
        return measure(command, folder)

    def sample(self, paths: list[Path], count: int) -> list[Path]:
        if not paths:
            sys.exit("there are no .cu files to measure")
        chosen = random.Random(self.arguments.seed).sample(paths, len(paths))
        return chosen[: count or None]

    def copy_of_tree(self) -> tuple[Path, list[Path]]:
        """The tree, safe to edit, and its .cu files."""
        copy = self.scratch / "tree"
        if not copy.exists():
            source = self.arguments.checkouts / self.arguments.tree
            shutil.copytree(source, copy, symlinks=True, ignore=shutil.ignore_patterns(".git"))
            (copy / ".git").mkdir()
        return copy, sorted(path.relative_to(copy) for path in copy.rglob("*.cu"))

    def after_edit(
        self, tree: Path, edited: Path, path: str | Path, cache: Path, moved: bool = False
    ) -> Run:
        """The edit adds a variable. With `moved`, it also moves all the file's code down a line."""
        original = (tree / edited).read_bytes()
        text = original.replace(b"\n", b"\n\n", moved)
        (tree / edited).write_bytes(text + b"\nint edited_%d;\n" % time.time_ns())
        run = self.check(tree, path, cache)
        (tree / edited).write_bytes(original)
        return run

    def case(self) -> Iterator[list[str]]:
        programs = sorted({path.parent for path in self.arguments.cases.resolve().rglob("*.cu")})
        ours, theirs, tried = [], [], self.sample(programs, self.arguments.sample)
        for number, original in enumerate(tried):
            # By itself: in place, its project would be the repository with all the other cases.
            folder = Path(shutil.copytree(original, self.scratch / f"case-{number}"))
            runs = [self.tidy(folder, path) for path in sorted(folder.glob("*.cu"))]
            if not any(run.code for run in runs):
                theirs.append(Cost(sum(r.wall for r in runs), sum(r.cpu for r in runs), 0))
                ours.append(self.check(folder))
        if not ours:
            sys.exit(f"clang-tidy compiled none of the cases:\n{runs[0].output[-2000:]}")
        self.notes.append(
            f"case: medians over the {len(ours)} programs that clang-tidy compiles, "
            f"of {len(tried)} tried and {len(programs)} in all."
        )
        yield ratio("one case, cold : clang-tidy", typical(ours), typical(theirs), 0.2)

    def programs(self) -> Iterator[list[str]]:
        tree, files = self.copy_of_tree()
        alone = [p for p in files if len(list((tree / p.parent).glob("*.c[up]*"))) == 1]
        chosen, one_core = self.sample(alone, self.arguments.sample), self.launchlint.on_one_core()
        pairs = [(one_core.check(tree, path), self.tidy(tree, path)) for path in chosen]
        compiled = [(ours, theirs) for ours, theirs in pairs if not theirs.code and report_of(ours)]
        self.notes.append(
            f"programs: sums over the {len(compiled)} that clang-tidy compiles, "
            f"of {len(chosen)} tried and {len(alone)} in all."
        )
        ours, theirs = (
            Cost(sum(run.wall for run in side), sum(run.cpu for run in side), 0)
            for side in zip(*compiled, strict=True)
        )
        yield ratio("one-file programs, cold : clang-tidy", ours, theirs, 0.2)

    def tree(self) -> Iterator[list[str]]:
        tree, files = self.copy_of_tree()
        cache, jobs = self.scratch / "tree-cache", self.arguments.jobs
        cold = self.check(tree, cache=cache)
        edited = self.sample(files, self.arguments.edits)
        warm = [self.after_edit(tree, path, ".", cache) for path in edited]
        chosen = self.sample(files, self.arguments.sample)
        start = time.perf_counter()
        with ThreadPoolExecutor(jobs) as pool:
            runs = list(pool.map(lambda path: self.tidy(tree, path), chosen))
        wall, scale = time.perf_counter() - start, len(files) / len(chosen)
        how = f"on all {len(files)} .cu files"
        if scale > 1:  # the idle end of a short run must not be multiplied too
            wall = sum(run.wall for run in runs) / jobs * scale
            how = f"ESTIMATED from {len(chosen)} of {len(files)} .cu files, times {scale:.1f}"
        self.notes.append(
            f"tree: clang-tidy {how}; {sum(bool(run.code) for run in runs)} had compile errors, "
            f"which shorten its run. The edit is the median of {len(warm)}, each in another file."
        )
        theirs = Cost(wall, sum(run.cpu for run in runs) * scale, 0)
        yield ratio("tree, cold : clang-tidy", typical([cold]), theirs, 0.2)
        peak = cold.megabytes
        limit = str(MOST_MEGABYTES), met(peak < MOST_MEGABYTES)
        yield ["tree, largest process, MiB", f"{peak:.0f}", "", "", *limit]
        yield ratio("tree, one file edited : cold", typical(warm), typical([cold]), 0.05)

    def hook(self) -> Iterator[list[str]]:
        tree, files = self.copy_of_tree()
        cold, warm, moved, theirs = [], [], [], []
        for number, path in enumerate(self.sample(files, self.arguments.edits)):
            cache = self.scratch / f"hook-cache-{number}"
            cold.append(self.check(tree, path, cache))
            warm.append(self.after_edit(tree, path, path, cache))
            moved.append(self.after_edit(tree, path, path, cache, moved=True))
            theirs.append(self.tidy(tree, path))
        worst = max(ours.wall / other.wall for ours, other in zip(warm, theirs, strict=True))
        self.notes.append(
            f"hook: medians over {len(cold)} files; the worst ratio after an edit is {worst:.2f}."
        )
        yield ratio("hook, cold : clang-tidy", typical(cold), typical(theirs), 0.5)
        yield ratio("hook, file edited : clang-tidy", typical(warm), typical(theirs), 0.25)
        yield ratio("hook, all its code moved : clang-tidy", typical(moved), typical(theirs), 0.25)

    def files(self) -> Iterator[list[str]]:
        size = self.arguments.size
        yield from self.growth("files", self.generated(size, 2), self.generated(size * 10, 2))

    def launches(self) -> Iterator[list[str]]:
        size = self.arguments.size
        yield from self.growth("launches", self.generated(1, size), self.generated(1, size * 10))

    def generated(self, programs: int, launches: int) -> Cost:
        root = self.scratch / f"generated-{programs}-{launches}"
        for number in range(programs):
            folder = root / f"program{number}"
            folder.mkdir(parents=True, exist_ok=True)
            (folder / "main.cu").write_text(generated_program(launches, number * launches))
        run = self.check(root)
        decided = sum(launch["verdict"] != "unknown" for launch in report_of(run)["launches"])
        if decided != programs * launches:
            self.notes.append(f"growth: only {decided} of {programs * launches} were decided.")
        return typical([run])

    def growth(self, what: str, small: Cost, big: Cost) -> Iterator[list[str]]:
        size, memory = self.arguments.size, big.megabytes / small.megabytes
        yield ratio(f"{size * 10} {what} : {size}", big, small, 12)
        peaks = (f"{cost.megabytes:.0f}" for cost in (big, small))
        yield [
            f"{size * 10} {what} : {size}, MiB",
            *peaks,
            f"{memory:.2f}",
            "12",
            met(memory <= 12),
        ]

    def large(self) -> Iterator[list[str]]:
        checkout, _, path = self.arguments.large.partition("/")
        run = self.check(self.arguments.checkouts / checkout, path)
        report = report_of(run)
        cuts = [problem["message"] for problem in report["problems"] if problem["limit"]]
        analysed = sum(launch["analysed"] for launch in report["launches"])
        self.notes.append(
            f"large: {analysed} of {len(report['launches'])} launches analysed, "
            f"{run.megabytes:.0f} MiB, {len(cuts)} limits reached."
        )
        self.notes += [f"large: {message}" for message in cuts[:5]]
        yield ["large file", f"{run.wall:.2f} / {run.cpu:.2f}", "", "", "no limit", met(not cuts)]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--parts", nargs="+", choices=PARTS, default=PARTS)
    add("--cases", type=Path, help="a folder of small programs, each in a folder of its own")
    add("--checkouts", type=Path, help="the folder that holds --tree and --large")
    add("--tree", default="cuda-samples", help="default: %(default)s")
    add("--large", default="ggml/src/ggml-opencl/ggml-opencl.cpp", help="default: %(default)s")
    add("--clang-tidy", default="clang-tidy", help="its command")
    add("--cuda", type=Path, default=Path("/usr/local/cuda"), help="the toolkit, for clang-tidy")
    add("--include", nargs="*", default=["Common"], help="clang-tidy's -I, within the tree")
    add("--sample", type=int, default=0, help="time this many cases, and clang-tidy on this many "
        "files of the tree, scaled up; default: all")  # fmt: skip
    add("--edits", type=int, default=9, help="how many files to edit, and to run the hook on")
    add("--size", type=int, default=20, help="the smaller number of files or launches")
    add("--seed", type=int, default=1)
    add("--jobs", type=int, default=os.cpu_count() or 1, help="cores, for both tools")
    arguments = parser.parse_args()
    parts = set(arguments.parts)
    if "case" in parts and not arguments.cases:
        parser.error("the part `case` needs --cases")
    if parts & {"programs", "tree", "hook", "large"} and not arguments.checkouts:
        parser.error("the parts `programs`, `tree`, `hook` and `large` need --checkouts")
    if parts & {"case", "programs", "tree", "hook"}:
        if (found := shutil.which(arguments.clang_tidy)) is None:
            parser.error("clang-tidy was not found: install it from PyPI, and give --clang-tidy")
        arguments.clang_tidy = os.path.abspath(found)
    return arguments


def main() -> None:
    arguments = parse_arguments()
    load = os.getloadavg()[0]
    rows = []
    with TemporaryDirectory() as scratch:
        benchmark = Benchmark(arguments, Path(scratch))
        for part in arguments.parts:
            for row in getattr(benchmark, part)():
                print("  ".join(row), file=sys.stderr)
                rows.append(row)
    heading = ("", "wall / CPU s", "against", "ratio, wall / CPU", "target", "by wall time")
    print_table(heading, rows)
    print(*benchmark.notes, sep="\n")
    if os.path.isabs(arguments.clang_tidy):
        said = measure([arguments.clang_tidy, "--version"], Path.cwd()).output
        print("clang-tidy:", *re.findall(r"version \S+", said))
    print(f"{arguments.jobs} jobs; seed {arguments.seed}; load average {load:.1f} at the start.")


if __name__ == "__main__":
    main()
