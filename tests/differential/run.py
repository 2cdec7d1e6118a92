"""Runs the differential test at any size, and prints the counts and the failing programs."""

import argparse
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from differential.campaign import Campaign


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the programs in DIR")
    parser.add_argument("--jobs", type=int, help="launchlint's own option")
    options = parser.parse_args()
    if options.programs < 1:
        parser.error("--programs must be at least 1")
    if options.keep and options.keep.exists() and any(options.keep.glob("*")):
        parser.error(f"{options.keep} is not empty")
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        flags = ("--jobs", str(options.jobs)) if options.jobs else ()
        campaign = Campaign(folder, options.programs, options.seed, flags)
        for name, mistakes in campaign.mistakes.items():
            print(f"== {name}", *mistakes, sep="\n")
            if not options.keep:
                print(*(path.read_text() for path in sorted((folder / name).iterdir())), sep="\n")
    for reason, launches in campaign.reasons.most_common(10):
        print(f"{launches:6}  unknown: {reason}")
    for (ground, fault, outcome), programs in sorted(campaign.by_ground.items()):
        print(f"{programs:6}  {ground}, {fault}: {outcome}")
    for (api, faulty, outcome), programs in sorted(campaign.counts.items()):
        print(f"{programs:6}  {api}, {'with a' if faulty else 'no'} fault: {outcome}")
    print(f"{len(campaign.mistakes):6}  judged wrongly", *campaign.shortfalls(), sep="\n")
    return 1 if campaign.mistakes or campaign.shortfalls() else 0


if __name__ == "__main__":
    sys.exit(main())
