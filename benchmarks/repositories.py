"""What launchlint makes of a folder of checkouts, and how two such runs differ."""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from measuring import Launchlint, print_table, report_of

Results = dict[str, dict[str, Any]]  # by checkout: its JSON report, with commit, time and memory
LAUNCHES = ("listed", "analysed", "proved", "faulty", "unknown")
COUNTS = (*LAUNCHES, "errors", "warnings", "notes", "problems", "unparsed")


def run(arguments: argparse.Namespace) -> Results:
    folders = {p.name: p for p in sorted(arguments.checkouts.glob("[!.]*")) if p.is_dir()}
    if absent := set(arguments.only or ()) - folders.keys():
        sys.exit(f"{arguments.checkouts} has no {', '.join(sorted(absent))}")
    if not folders:
        sys.exit(f"{arguments.checkouts} has no checkouts")
    results: Results = {}
    with TemporaryDirectory() as scratch:
        launchlint = Launchlint(Path(scratch), arguments.jobs, arguments.notes)
        cache = arguments.cache_dir and arguments.cache_dir.resolve()
        for name in arguments.only or folders:
            print(f"checking {name}", file=sys.stderr)
            done = launchlint.check(folders[name], cache=cache)
            cost = {"seconds": done.wall, "cpu": done.cpu, "megabytes": done.megabytes}
            results[name] = {**report_of(done), **cost, "commit": commit_of(folders[name])}
            if arguments.save:  # at once, so that an interrupted run keeps what it has
                arguments.save.write_text(json.dumps(results))
    return results


def commit_of(folder: Path) -> str:
    command = ["git", "--git-dir", str(folder / ".git"), "rev-parse", "--short=9", "HEAD"]
    found = subprocess.run(command, capture_output=True, text=True)
    return "" if found.returncode else found.stdout.strip()


def counts(result: dict[str, Any]) -> Counter[str]:
    verdicts = Counter(launch["verdict"] for launch in result["launches"])
    severities = Counter(finding["severity"] for finding in result["findings"])
    return Counter(
        listed=len(result["launches"]),
        analysed=sum(launch["analysed"] for launch in result["launches"]),
        proved=verdicts["safe"],
        faulty=verdicts["faulty"],
        unknown=verdicts["unknown"],
        errors=severities["error"],
        warnings=severities["warning"],
        notes=severities["note"],
        problems=len(result["problems"]),
        unparsed=len({problem["path"] for problem in result["problems"] if not problem["limit"]}),
    )


def row(name: str, commit: str, results: list[dict[str, Any]]) -> Iterator[object]:
    total = sum(map(counts, results), Counter[str]())
    yield from (name, commit)
    for key in COUNTS:
        with_share = key in ("analysed", "proved") and total["listed"]
        yield f"{total[key]} ({total[key] / total['listed']:.0%})" if with_share else total[key]
    yield from (f"{sum(result[key] for result in results):.1f}" for key in ("seconds", "cpu"))
    yield f"{max(result['megabytes'] for result in results):.0f}"


def show(results: Results) -> None:
    rows = [list(row(name, result["commit"], [result])) for name, result in results.items()]
    rows.append(list(row("all", "", list(results.values()))))
    print_table(("checkout", "commit", *COUNTS, "seconds", "CPU seconds", "peak MiB"), rows)
    among, alone, examples = Counter[str](), Counter[str](), {}
    for name, result in results.items():
        for launch in result["launches"]:
            reasons = launch["reason_details"] if launch["verdict"] == "unknown" else []
            kinds = {reason["kind"] for reason in reasons}
            among.update(sorted(kinds))
            alone.update(kinds if len(kinds) == 1 else ())
            examples.update(dict.fromkeys(kinds, f"{name}/{launch['path']}:{launch['line']}"))
    print_table(
        ("reason for unknown", "launches", "as the only reason", "for example"),
        ((kind, count, alone[kind], examples[kind]) for kind, count in among.most_common()),
    )


def changes(old: dict[str, Any], new: dict[str, Any]) -> Iterator[str]:
    def place(item: dict[str, Any]) -> str:
        return ":".join(str(item[key]) for key in ("path", "line", "column") if item.get(key))

    def messages(result: dict[str, Any]) -> set[str]:
        findings = {
            f"{place(found)}: {found['severity']}[{found['rule']}] {found['message']}"
            for found in result["findings"]
            if found["severity"] != "note"
        }
        return findings | {f"{place(p)}: problem: {p['message']}" for p in result["problems"]}

    yield from (f"- {line}" for line in sorted(messages(old) - messages(new)))
    yield from (f"+ {line}" for line in sorted(messages(new) - messages(old)))
    before, after = ({place(x): x for x in result["launches"]} for result in (old, new))
    for site in sorted(before.keys() | after.keys()):
        was, now = (side.get(site, {"verdict": "absent"}) for side in (before, after))
        if was["verdict"] != now["verdict"]:
            why = "".join(f" ({reason})" for reason in now.get("reasons", [])[:1])
            yield f"~ {site}: {was['verdict']} -> {now['verdict']}{why}"


def diff(old: Results, new: Results) -> None:
    rows = []
    for name in sorted(old.keys() | new.keys()):
        if name not in old or name not in new:
            print(f"{name} is only in the {'old' if name in old else 'new'} run\n")
            continue
        if old[name]["commit"] != new[name]["commit"]:
            print(f"{name} was at {old[name]['commit']} and is at {new[name]['commit']}\n")
        if lines := list(changes(old[name], new[name])):
            print(name, *lines, "", sep="\n")
        before, after = counts(old[name]), counts(new[name])
        cpu = new[name]["cpu"] - old[name]["cpu"]
        rows.append([name, *(f"{after[key] - before[key]:+}" for key in COUNTS), f"{cpu:+.1f}"])
    print_table(("checkout", *COUNTS, "CPU seconds"), rows)


def load(path: Path) -> Results:
    try:
        results: Results = json.loads(path.read_text())
    except (OSError, ValueError) as error:
        sys.exit(f"{path} is not a saved run: {error}")
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    running = commands.add_parser("run", help="check each checkout and print the table")
    running.add_argument("checkouts", type=Path)
    running.add_argument("--only", nargs="+", metavar="NAME")
    running.add_argument("--save", type=Path, metavar="FILE")
    running.add_argument("--jobs", type=int, default=0, help="default: every core")
    running.add_argument("--notes", action="store_true", help="look for notes too")
    running.add_argument("--cache-dir", type=Path, help="default: an empty cache for each")
    commands.add_parser("show", help="print a saved run's table").add_argument("saved", type=Path)
    comparing = commands.add_parser("diff", help="print what changed between two saved runs")
    comparing.add_argument("old", type=Path)
    comparing.add_argument("new", type=Path)
    arguments = parser.parse_args()
    if arguments.command == "diff":
        diff(load(arguments.old), load(arguments.new))
    else:
        show(run(arguments) if arguments.command == "run" else load(arguments.saved))


if __name__ == "__main__":
    main()
