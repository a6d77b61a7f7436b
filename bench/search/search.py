"""How many evaluations the search needs to come within 5% of the optimum, and what it costs.

Replays the gzipped recordings in a folder, such as those of the FAIR Benchmark Hub for Auto-Tuning, and the
project's own of stencil.yaml and ../tuning_speed/spaces/search.yaml. Needs no GPU; the `peer` part needs
Kernel Tuner.
"""

import argparse
import itertools
import math
import os
import random
import statistics
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from common.harness import BENCH, add_autotune_option, run, verdict
from recordings import Config, Recording
from search_peer import grey_wolf

OWN = [BENCH / "search/stencil-h100.t4.json.gz", BENCH / "search/nearest-h100.t4.json.gz"]
MOST_EVALUATIONS = 400
NEAR = 0.05
TARGETS = {1: 30, 16: 45}  # by batch size
PEER_RATIOS = {1: 3, 16: 2}
MISLEADING_TARGET = 1.25
COST_TARGET_MS = 2


@dataclass(frozen=True)
class Subject:
    name: str
    recording: Recording
    path: Path


@dataclass(frozen=True)
class Bench:
    autotune: Path
    folder: Path
    seeds: range
    public: list[Subject]
    own: list[Subject]

    def replay(self, path: Path, *options: object) -> Any:
        return run(self.autotune, "replay", path, "--json", *options).json_lines()[0]

    def tried(self, subject: Subject, *options: object) -> list[Config]:
        return [tuple(config.values()) for config in self.replay(subject.path, *options)["tried"]]

    def evaluations(self, subject: Subject, *options: object) -> list[int]:
        """For each seed. A miss counts as one more than the most."""

        def for_seed(seed: int) -> int:
            for most in (48, 128, MOST_EVALUATIONS):  # a longer replay begins as a shorter one does
                tried = self.tried(subject, "--seed", seed, "--max-variants", most, *options)
                if found := subject.recording.first_within(NEAR, tried):
                    return found
            return MOST_EVALUATIONS + 1

        return [for_seed(seed) for seed in self.seeds]

    def table(self, evaluations: Callable[..., list[int]], *options: object) -> tuple[float, int]:
        """Prints a row for each public recording. Returns the medians' geometric mean, and the worst run."""
        runs = [evaluations(subject, *options) for subject in self.public]
        for subject, counts in zip(self.public, runs, strict=True):
            print(f"  {subject.name:28} median {statistics.median(counts):5.1f}  worst {max(counts):3}")
        return statistics.geometric_mean(map(statistics.median, runs)), max(map(max, runs))


def public(bench: Bench) -> None:
    for batch, target in TARGETS.items():
        print(f"In batches of {batch}:")
        mean, worst = bench.table(bench.evaluations, "--batch", batch)
        print(f"  geometric mean {mean:.1f}, target {target}: {verdict(mean <= target)}")
        print(f"  worst run {worst}, target {MOST_EVALUATIONS}: {verdict(worst <= MOST_EVALUATIONS)}")


def peer(bench: Bench) -> None:
    def evaluations(subject: Subject) -> list[int]:
        runs = (grey_wolf(subject.recording, subject.path, seed, MOST_EVALUATIONS) for seed in bench.seeds)
        return [subject.recording.first_within(NEAR, tried) or MOST_EVALUATIONS + 1 for tried in runs]

    print("Kernel Tuner:")
    print(f"  geometric mean {bench.table(evaluations)[0]:.1f}")
    for own in bench.own:
        theirs = statistics.median(evaluations(own))
        print(f"{own.name}: Kernel Tuner's median is {theirs}")
        for batch, target in PEER_RATIOS.items():
            counts = bench.evaluations(own, "--batch", batch)
            ours = statistics.median(counts)
            print(
                f"  in batches of {batch}: median {ours}, worst {max(counts)}; "
                f"{theirs / ours:.1f} times fewer, target {target}: {verdict(theirs / ours >= target)}"
            )


def priors(bench: Bench) -> None:
    def with_prior(make: Callable[[Subject], list[float]]) -> Callable[[Subject], list[int]]:
        def evaluations(subject: Subject) -> list[int]:
            prior = Recording(dict(zip(subject.recording.times, make(subject), strict=True)))
            return bench.evaluations(subject, "--prior", prior.write(bench.folder / "prior.json"))

        return evaluations

    def reverse(subject: Subject) -> list[float]:
        return [1 / min(time, 1e9) for time in subject.recording.times.values()]

    def shuffle(subject: Subject) -> list[float]:
        times = list(subject.recording.times.values())
        return random.Random(0).sample(times, len(times))

    def hide_the_best(subject: Subject) -> list[float]:
        times = subject.recording.times.values()
        limit = min(times) * (1 + 3 * NEAR)
        return [3 * time if time <= limit else time for time in times]

    def from_another_gpu(subject: Subject) -> list[int]:
        same = [s for s in bench.public if s.recording.times.keys() == subject.recording.times.keys()]
        other = same[(same.index(subject) + 1) % len(same)]
        return bench.evaluations(subject, *(() if other is subject else ("--prior", other.path)))

    print("Without a prior:")
    cold, _ = bench.table(bench.evaluations)
    print("With another GPU's recording, where there is one:")
    print(f"  {bench.table(from_another_gpu)[0] / cold:.2f} times the evaluations")
    for make in (reverse, shuffle, hide_the_best):
        print(f"With a misleading prior ({make.__name__.replace('_', ' ')}):")
        ratio = bench.table(with_prior(make))[0] / cold
        print(f"  {ratio:.2f} times, target {MISLEADING_TARGET}: {verdict(ratio <= MISLEADING_TARGET)}")


def stopping(bench: Bench) -> None:
    print("Stopping by itself, in batches of 16:")
    for subject in bench.public + bench.own:
        runs = [bench.tried(subject, "--seed", seed, "--batch", 16) for seed in bench.seeds]
        good = sum(subject.recording.first_within(0.01, tried) is not None for tried in runs)
        length = statistics.median(map(len, runs))
        print(f"  {subject.name:28} median length {length:4.0f}; within 1% in {good} of {len(runs)}")


def cost(bench: Bench) -> None:
    """On made-up times, since only the size of the space matters."""

    def seconds(path: Path, *options: object) -> tuple[float, float]:
        """The whole replay's CPU time, which other load does not stretch, and the search's wall time."""
        before = os.times()
        wall = bench.replay(path, *options)["search_seconds"]
        after = os.times()
        cpu = after.children_user + after.children_system - before.children_user - before.children_system
        return cpu, wall

    for last_values, evaluations in ((2, MOST_EVALUATIONS), (20, 10 * MOST_EVALUATIONS)):
        noise = random.Random(0)
        configs = itertools.product(*[range(1, 11)] * 4, range(1, last_values + 1))
        made_up = Recording({c: 9 + sum(map(math.sin, c)) + noise.random() for c in configs})
        path = made_up.write(bench.folder / "cost.json")
        reading, _ = seconds(path, "--max-variants", 1, "--strategy", "exhaustive")
        for batch in TARGETS:
            cpu, wall = seconds(path, "--max-variants", evaluations, "--batch", batch)
            cpu_ms, wall_ms = 1e3 * (cpu - reading) / evaluations, 1e3 * wall / evaluations
            print(
                f"{evaluations} evaluations of {len(made_up.times)} in batches of {batch}: "
                f"{wall_ms:.2f} ms each, {cpu_ms:.2f} of CPU time, "
                f"target {COST_TARGET_MS}: {verdict(cpu_ms <= COST_TARGET_MS)}"
            )


def main() -> None:
    parts = {part.__name__: part for part in (public, peer, priors, stopping, cost)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recordings", type=Path, help="a folder of *.json.gz")
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    add_autotune_option(parser)
    options = parser.parse_args()
    paths = sorted(options.recordings.glob("*.json.gz"))
    if not paths:
        parser.error(f"{options.recordings} holds no *.json.gz")

    with tempfile.TemporaryDirectory() as scratch:

        def subject(path: Path) -> Subject:
            recording = Recording.read(path)
            return Subject(path.name.split(".")[0], recording, recording.write(Path(scratch, path.stem)))

        subjects = [subject(path) for path in paths]
        own = [subject(path) for path in OWN]
        bench = Bench(options.autotune, Path(scratch), range(options.seeds), subjects, own)
        for name in options.only:
            parts[name](bench)


if __name__ == "__main__":
    main()
