"""How fast autotune tunes, beside Kernel Tuner, by whole-process time.

Both read the same space of spaces/, start from empty caches, and check every variant's result. All chosen
cases run, even after one has failed. Needs a GPU and `pip install -r bench/requirements.txt`.
"""

import argparse
import shutil
import statistics
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from pathlib import Path

import yaml

from common.harness import add_autotune_option, parse_with_names, verdict
from common.plain_space import PlainSpace
from time_to_optimum import compare_searches
from tuners import SPACES, Tuners, busy_shares, require_measured, show
from tuning_rate import Comparison

FIVE = SPACES / "five.yaml"
FIVE_RUNS = 5
FIVE_TARGET_SECONDS = 1
LARGE_SIZES = (
    300_000_000,
    3_000_000_000,
)  # floats in each of two buffers; the tuner keeps a third to check by


class Cases:
    def __init__(self, tuners: Tuners, options: argparse.Namespace) -> None:
        self.tuners = tuners
        self.options = options
        self.small_comparison: Comparison | None = None

    def warm_up(self) -> None:
        """Has both read their programs from disk, and shows early that they work. No cache is kept."""
        ours = self.tuners.tune_all(FIVE, self.tuners.new_folder())
        print(ours.json_lines()[0]["gpu"], flush=True)
        if not self.options.skip_peer and set(self.options.names) - {"five", "large"}:
            self.tuners.sample_with_peer(FIVE, self.tuners.new_folder(), "--programs", 1)

    def rate(self, name: str, target: float, peer_seconds: float) -> Comparison:
        seconds = 0 if self.options.skip_peer else self.options.peer_seconds or peer_seconds
        comparison = Comparison(self.tuners, SPACES / f"{name}.yaml", seconds)
        comparison.from_empty_caches(target)
        if self.options.default_strategy:
            comparison.with_default_strategy()
        return comparison

    def small(self) -> Comparison:
        if not self.small_comparison:
            self.small_comparison = self.rate("small", target=20, peer_seconds=20)
        return self.small_comparison

    def warm(self) -> None:
        if not self.small_comparison:
            print("First from empty caches.", flush=True)
        self.small().again(target=20)

    def search(self) -> None:
        limit = self.options.peer_seconds or 25
        compare_searches(
            self.tuners, SPACES / "search.yaml", 20, limit, self.options.seeds, not self.options.skip_peer
        )

    def time_five(self, space: Path, label: str) -> float:
        ours = self.tuners.tune_all(space, self.tuners.new_folder())
        show(label, f"{ours.seconds:.2f} s; {busy_shares(ours)}")
        require_measured("autotune", ours, 5)
        return ours.seconds

    def five(self) -> None:
        median = statistics.median(self.time_five(FIVE, "autotune") for _ in range(FIVE_RUNS))
        show(
            "median",
            f"{median:.2f} s; target {FIVE_TARGET_SECONDS} s: {verdict(median <= FIVE_TARGET_SECONDS)}",
        )

    def large(self) -> None:
        folder = shutil.copytree(SPACES, self.tuners.new_folder() / "spaces")
        seconds = []
        for n in LARGE_SIZES:
            # Else the finalists are checked at two more sizes as large, whose buffers are held as well.
            only_this_size = {"sizes": {"n": [n]}, "requires": f"n == {n}"}
            space = folder / FIVE.name
            space.write_text(yaml.safe_dump(PlainSpace.read(FIVE).document | only_this_size))
            seconds.append(self.time_five(space, f"{8 * n / 1e9:g} GB"))
        work, growth = LARGE_SIZES[1] / LARGE_SIZES[0], seconds[1] / seconds[0]
        print(f"  {work:g} times the bytes take {growth:.1f} times as long: {verdict(growth <= work)}")


CASES: dict[str, tuple[str, Callable[[Cases], object]]] = {
    "small": ("a small template, with a launch-only parameter of four values", Cases.small),
    "warm": ("the small template with warm caches", Cases.warm),
    "sgemm": ("a kernel of some milliseconds", lambda cases: cases.rate("sgemm", target=12, peer_seconds=30)),
    "unrolled": (
        "a kernel with macros that takes seconds to compile",
        lambda cases: cases.rate("unrolled", target=8, peer_seconds=60),
    ),
    "cub": ("a kernel that includes CUB", lambda cases: cases.rate("cub", target=30, peer_seconds=25)),
    "search": ("the time until a good variant, one within 5% of the optimum", Cases.search),
    "five": ("a space of five variants", Cases.five),
    "large": ("five variants with large buffers, at a size that `requires` fixes", Cases.large),
}


def succeeds(name: str, cases: Cases) -> bool:
    title, case = CASES[name]
    print(f"\n{name}: {title}", flush=True)
    start = time.perf_counter()
    try:
        case(cases)
    except SystemExit as failure:
        print(f"  FAILED: {failure}", flush=True)
        return False
    except Exception:
        print(f"  FAILED: {traceback.format_exc()}", flush=True)
        return False
    print(f"  (this case took {time.perf_counter() - start:.0f} s)", flush=True)
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_autotune_option(parser)
    parser.add_argument("--skip-peer", action="store_true", help="do not run Kernel Tuner")
    parser.add_argument(
        "--default-strategy",
        action="store_true",
        help="in small, sgemm, unrolled and cub, time the default strategy as well as `exhaustive`",
    )
    parser.add_argument(
        "--peer-seconds",
        type=float,
        help="the length of Kernel Tuner's sample, and the limit of each search (default: 20 to 60, by case)",
    )
    parser.add_argument(
        "--seeds", type=int, choices=range(1, 16, 2), default=5, help="searches by each tuner (default: 5)"
    )
    options = parse_with_names(parser, CASES)

    with tempfile.TemporaryDirectory() as scratch:
        cases = Cases(Tuners(options.autotune.resolve(), Path(scratch)), options)
        cases.warm_up()
        # In the table's order, since `warm` goes on from `small`.
        failed = [name for name in CASES if name in options.names and not succeeds(name, cases)]
    if failed:
        sys.exit(f"failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
