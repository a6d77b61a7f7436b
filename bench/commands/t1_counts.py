"""Counts the valid configurations of each T1 file in a folder, and times that with the program's start-up."""

import argparse
import json
import statistics
import sys
from pathlib import Path

from common import harness

TARGET_SECONDS = 0.1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a folder of T1 files; other JSON files are passed over")
    parser.add_argument("--runs", type=int, default=11, help="runs of each file (default: 11)")
    harness.add_autotune_option(parser)
    options = parser.parse_args()
    paths = [
        path
        for path in sorted(options.folder.glob("*.json"))
        if "ConfigurationSpace" in json.loads(path.read_text())
    ]
    if not paths:
        sys.exit(f"{options.folder} has no T1 file")

    print(f"{'file':<28}{'combinations':>14}{'valid':>10}{'median ms':>11}{'worst ms':>10}")
    slowest = 0.0
    for path in paths:
        command = (options.autotune, "check", path, "--compile", "none", "--json", "--quiet")
        runs = [harness.run(*command) for _ in range(options.runs)]
        counts = runs[0].json_lines()[0]
        median = statistics.median(run.seconds for run in runs)
        worst = max(run.seconds for run in runs)
        slowest = max(slowest, median)
        times = f"{median * 1e3:>11.1f}{worst * 1e3:>10.1f}"
        print(f"{path.name:<28}{counts['combinations']:>14}{counts['valid']:>10}{times}")
    print(f"every median within {TARGET_SECONDS} s: {harness.verdict(slowest <= TARGET_SECONDS)}")


if __name__ == "__main__":
    main()
