"""How soon after its start each tuner has measured a variant that is within 5% of the optimum.

Neither's own times count. An exhaustive run beforehand says which variants are good, and this process's clock
says when one of them appears among a tuner's trials. The tuner is then stopped.
"""

import csv
import json
import sqlite3
import statistics
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from common.harness import cache_variables, run, running, tune_command
from common.plain_space import PlainSpace, Variant, describe
from tuners import Tuners, against_target, busy_shares, peer_command, show

WITHIN = 0.05
POLL_SECONDS = 0.01
PEER_TRIALS = "trials.jsonl"

Key = frozenset[tuple[str, str]]


def key_of(variant: Variant) -> Key:
    return frozenset((name, str(value)) for name, value in variant.items())


def find_good_variants(tuners: Tuners, path: Path) -> set[Key]:
    valid = tuners.count_variants(path)
    folder = tuners.new_folder()
    exhaustive = tuners.tune_all(path, folder)
    exported = run(tuners.autotune, "export", path, "--format", "csv", "--out", folder / "out")
    rows = list(csv.DictReader(exported.output.splitlines()))
    if len(rows) != valid:
        sys.exit(f"the exhaustive run has trials of {len(rows)} variants, not of {valid}")

    names = PlainSpace.read(path).parameters
    timed = [(float(row["time_us"]), {name: row[name] for name in names}) for row in rows if row["time_us"]]
    # The winner's time is from the finals. The least of all rows could be a lucky sample.
    (winner,) = exhaustive.json_lines()[0]["winners"]
    good = {key_of(variant) for time_us, variant in timed if time_us <= (1 + WITHIN) * winner["time_us"]}
    median = statistics.median(time_us for time_us, _ in timed)
    show("exhaustive", f"{valid} variants in {exhaustive.seconds:.2f} s; {busy_shares(exhaustive)}")
    show("", f"{valid - len(timed)} fail, the median takes {median:.1f} us, and {len(good)} are good")
    show("optimum", f"{winner['time_us']:.1f} us with {describe(winner['parameters'])}")
    return good


def our_trials(folder: Path) -> Iterable[str]:
    # Once the write-ahead log is there, a reader is not in the tuner's way.
    for log in folder.glob("out/trials/*.sqlite-wal"):
        address = log.with_suffix(".sqlite").as_uri() + "?mode=ro"
        with closing(sqlite3.connect(address, uri=True)) as database:
            if database.execute("PRAGMA user_version").fetchone()[0] > 0:  # else it has no tables yet
                return [text for (text,) in database.execute("SELECT parameters FROM trials")]
    return []


def peer_trials(folder: Path) -> Iterable[str]:
    log = folder / PEER_TRIALS
    return log.read_text().split("\n")[:-1] if log.exists() else []  # the last line may be unfinished


@dataclass(frozen=True)
class Search:
    seconds: float  # the limit for a miss, and so a lower bound
    variants: int
    is_miss: bool

    def __str__(self) -> str:
        return f"{'over ' if self.is_miss else ''}{self.seconds:.2f} s"


@dataclass(frozen=True)
class Contestant:
    name: str
    command: Callable[[Path, int], Sequence[object]]  # of its folder and the seed
    trials: Callable[[Path], Iterable[str]]  # the parameters of all so far, each as JSON

    def search(self, folder: Path, seed: int, good: set[Key], limit: float) -> Search:
        seen: set[str] = set()
        start = time.perf_counter()
        with running(*self.command(folder, seed), env=cache_variables(folder)) as process:
            while True:
                status = process.poll()
                new = set(self.trials(folder)) - seen
                seconds = time.perf_counter() - start
                seen |= new
                if any(key_of(json.loads(text)) in good for text in new):
                    return Search(seconds, len(seen), is_miss=False)
                if status:
                    sys.exit(f"{self.name} exited with {status}")
                if status == 0 or seconds > limit:
                    return Search(limit, len(seen), is_miss=True)
                time.sleep(POLL_SECONDS)

    def median_search(self, tuners: Tuners, good: set[Key], seeds: int, limit: float) -> Search:
        searches = []
        for seed in range(1, seeds + 1):
            search = self.search(tuners.new_folder(), seed, good, limit)
            show(self.name, f"seed {seed}: {search}, after {search.variants} variants")
            searches.append(search)
            if sum(each.is_miss for each in searches) > seeds // 2:
                return search  # whatever the other seeds do, the median is a miss
        return sorted(searches, key=lambda each: (each.is_miss, each.seconds))[seeds // 2]


def compare_searches(
    tuners: Tuners, path: Path, target: float, limit: float, seeds: int, with_peer: bool
) -> None:
    good = find_good_variants(tuners, path)
    autotune = Contestant(
        "autotune",
        lambda folder, seed: tune_command(tuners.autotune, path, folder, "--seed", seed),
        our_trials,
    )
    ours = autotune.median_search(tuners, good, seeds, limit)
    show(autotune.name, f"median: {ours}")
    if not with_peer:
        return
    kernel_tuner = Contestant(
        "Kernel Tuner",
        lambda folder, seed: peer_command(path, "search", folder / PEER_TRIALS, "--seed", seed),
        peer_trials,
    )
    peer = kernel_tuner.median_search(tuners, good, seeds, limit)
    show(kernel_tuner.name, f"median: {peer}")

    ratio = peer.seconds / ours.seconds
    if ours.is_miss:
        print(f"  autotune found none in time; {against_target(0, target)}")
    elif peer.is_miss and ratio < target:
        print(
            f"  autotune is over {ratio:.1f} times sooner; target {target:g}: undecided, raise --peer-seconds"
        )
    else:
        bound = "over " if peer.is_miss else ""
        print(f"  autotune is {bound}{ratio:.1f} times sooner; {against_target(ratio, target)}")
