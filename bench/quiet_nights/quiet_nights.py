"""Tunes a space, retunes it ten times with other seeds, and says whether any byte to be committed changed."""

import argparse
import tempfile
from pathlib import Path

from common.harness import ROOT, add_autotune_option, tune, verdict

NIGHTS = 10
FRESH_NIGHTS = (3, 6, 9)


def committed_files(out: Path) -> dict[Path, bytes]:
    return {
        path: path.read_bytes() for path in out.rglob("*") if path.is_file() and path.parent.name != "trials"
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_autotune_option(parser)
    parser.add_argument("space", type=Path, nargs="?", default=ROOT / "spaces/reduce.yaml")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        first = tune(options.autotune, options.space, folder)
        print(f"first run   {first.seconds:5.2f} s")
        files = committed_files(folder / "out")
        is_quiet = True
        longest = 0.0
        for night in range(1, NIGHTS + 1):
            fresh = ["--fresh"] if night in FRESH_NIGHTS else []
            finished = tune(options.autotune, options.space, folder, "--seed", night, *fresh)
            is_quiet &= committed_files(folder / "out") == files
            longest = max(longest, 0 if fresh else finished.seconds)
            print(f"night {night:<5} {finished.seconds:5.2f} s", *fresh, *finished.json_lines()[0]["changes"])
    print(f"no byte changed: {verdict(is_quiet)}")
    share = longest / first.seconds
    print(f"the longest plain night took {share:.0%} of the first run; at most 20%: {verdict(share <= 0.2)}")


if __name__ == "__main__":
    main()
