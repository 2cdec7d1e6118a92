"""Damages programs at random, and lists each crash, hang or internal error that follows.

PYTHONPATH=tests python -m robustness.mutations --count 20000 --keep FOLDER
"""

import argparse
import json
import random
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from linting import launchlint, write
from robustness.seeds import BUILD_FILE, seeds

BATCH = 250  # mutants in one run, which shares its workers among them
REPAIRS_EVERY = 10  # batches; the search for repairs costs more than the check
_TOKEN = re.compile(r"//.*|/\*[\s\S]*?\*/|<<<|>>>|\w+|\S")
_ROUGH = ("truncate", "excerpt", "delete", "delete", "swap")
_GENTLE = ("swap alike", "swap alike", "swap alike", "delete line", "odd number")
_ODD_NUMBERS = ("0", "-1", "0.5", "1e999", "2147483648", "9" * 30)
# All else that a damaged program may draw is a bug: nothing so small should reach a hard limit.
_FAIR_PROBLEM = re.compile(
    r"could not be parsed|cannot be parsed: line |(a limit|undeclared names) left"
    r"|`(# )?launchlint:|`assume|`buffer|` is not defined here"
    r"|` is not a Python expression|could not parse the file with -"
)


def mutate(text, rng, gently=False):
    tokens = [m for m in _TOKEN.finditer(text) if not m[0].startswith(("//", "/*"))]
    if len(tokens) < 2:
        return ""
    position = rng.randrange(len(tokens) - 1)
    chosen = tokens[position]
    how = rng.choice(_GENTLE if gently else _ROUGH + _GENTLE)
    if gently and how != "delete line":
        chosen = rng.choice([token for token in tokens if token[0][0].isalnum()] or tokens)
    if how == "delete line":
        rest = text[chosen.end() :].partition("\n")[2]
        return text[: text.rfind("\n", 0, chosen.start()) + 1] + rest
    if how == "odd number":
        chosen = rng.choice([token for token in tokens if token[0].isdigit()] or [chosen])
        return text[: chosen.start()] + rng.choice(_ODD_NUMBERS) + text[chosen.end() :]
    if how == "truncate":
        return text[: chosen.start()]
    if how == "excerpt":  # as somebody pastes a part
        return text[text.rfind("\n", 0, chosen.start()) + 1 :]
    if how == "delete":
        last = tokens[min(position + rng.choice((0, 0, 1, 2, 5)), len(tokens) - 1)]
        return text[: chosen.start()] + text[last.end() :]
    # A name for a name mostly still parses, and so takes the damage as far as the engine.
    alike = [token for token in tokens if token is not chosen and _class(token) == _class(chosen)]
    other = rng.choice(alike) if how == "swap alike" and alike else tokens[position + 1]
    if other is chosen:
        return text
    first, second = sorted((chosen, other), key=re.Match.start)
    between = text[first.end() : second.start()]
    return text[: first.start()] + second[0] + between + first[0] + text[second.end() :]


def _class(token):
    return token[0].isidentifier(), token[0][0].isdigit()


def kind_of_seed(seed, originals):
    return list(originals)[seed % len(originals)]


def mutant(seed, originals):
    rng, kind = random.Random(seed), kind_of_seed(seed, originals)
    files = dict(rng.choice(originals[kind]))
    names = sorted(name for name in files if kind != "build" or BUILD_FILE.search(name))
    for _ in range(rng.choice((1, 1, 2, 3))):
        name = rng.choice(names)
        # Text that no longer parses stops at the reader, unless that recovers as clang does.
        gently = (name.endswith((".py", ".json")) or "CMake" in name) and rng.random() < 0.8
        files[name] = mutate(files[name], rng, gently)
    return files


def try_mutants(folder, numbers, originals, *arguments):
    """Checks them in one run, each in a folder named by its seed. Gives the report and the bugs."""
    for seed in numbers:
        write(folder / str(seed), mutant(seed, originals))
    nothing = {"launches": [], "problems": []}
    try:
        run = launchlint(folder, "check", "--format=json", "--notes", "--no-cache", *arguments)
    except subprocess.TimeoutExpired:
        return nothing, ["the run did not end"]
    if not run.stdout:
        return nothing, [run.stderr]
    report = json.loads(run.stdout)
    bugs = [p for p in report["problems"] if not _FAIR_PROBLEM.search(p["message"])]
    bugs = [f"{bug['path']}: {bug['message']}" for bug in bugs]
    return report, bugs + [run.stderr] * ("Traceback" in run.stderr)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=20000)
    parser.add_argument("--jobs", default="0")
    parser.add_argument("--corpus", type=Path, nargs="*", default=[], help="more programs")
    parser.add_argument("--keep", type=Path, help="leave the batches that fail in this folder")
    arguments = parser.parse_args()
    originals = seeds(*arguments.corpus)
    end, failures, tried, analysed = arguments.first + arguments.count, 0, Counter(), Counter()
    with TemporaryDirectory() as scratch:
        for first in range(arguments.first, end, BATCH):
            numbers = range(first, min(first + BATCH, end))
            folder = (arguments.keep or Path(scratch)) / f"from-{first}"
            repairs = ["--no-repairs"] * (first // BATCH % REPAIRS_EVERY != REPAIRS_EVERY - 1)
            report, bugs = try_mutants(
                folder, numbers, originals, "--jobs", arguments.jobs, *repairs
            )
            reached = {int(x["path"].split("/")[0]) for x in report["launches"] if x["analysed"]}
            tried.update(kind_of_seed(seed, originals) for seed in numbers)
            analysed.update(kind_of_seed(seed, originals) for seed in reached)
            print(f"seeds {first} to {numbers[-1]}: {len(bugs)} bugs", *bugs, sep="\n", flush=True)
            failures += len(bugs)
            if not bugs:
                shutil.rmtree(folder)
    for kind, count in tried.items():
        print(f"{kind}: {count} mutants, of which {analysed[kind]} had a launch analysed")
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
