"""How much slower the shipped choice is than the best variant, on three short kernels, over fresh runs.

The shipped choice is the row in the record. A judge that shares no code with the tuner times every variant
in two sets of rounds: the first picks the best, and the second gives the times. So a loss can be negative.
Exits 1 if a kernel could not be tuned or judged. Needs a GPU, nvcc and PyYAML.
"""

import argparse
import copy
import csv
import json
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import yaml

from common.harness import add_autotune_option, cache_variables, parse_with_names, run, tune_command, verdict
from common.plain_space import PlainSpace, Variant, describe
from true_times import Times, best_index, build_judge, run_judge

HERE = Path(__file__).resolve().parent
KERNELS = ("sum", "rms_norm", "sgd")
MEAN_TARGET = 0.005
WORST_TARGET = 0.01
TUNING_TIMEOUT_SECONDS = 40
MAX_FAILED_RUNS = 2


@dataclass
class Run:
    seed: int
    seconds: float
    chosen: int  # an index of the variants
    summary: dict[str, Any]  # the tuner's --json
    trials: list[dict[str, str]] = field(default_factory=list)
    tuner_us: float | None = None
    loss: float | None = None


@dataclass
class Result:
    """All that is known of a kernel. `judge` is in the order of `variants`, of which `best` is an index."""

    name: str
    variants: list[Variant] = field(default_factory=list)
    judge: list[Times] = field(default_factory=list)
    judge_seconds: float = 0
    best: int | None = None
    runs: list[Run] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    def losses(self) -> list[float]:
        return [each.loss for each in self.runs if each.loss is not None]


@contextmanager
def noting_failure(result: Result, step: str) -> Iterator[None]:
    """Lets the benchmark go on after a failure. The harness reports a program's by SystemExit."""
    try:
        yield
    except (Exception, SystemExit) as error:
        result.errors.append(f"{step}: {error if isinstance(error, SystemExit) else repr(error)}")
        print(f"{result.name}: {result.errors[-1]}", file=sys.stderr, flush=True)


def write_space(space: PlainSpace, launches: str, path: Path) -> None:
    """A copy for the tuner, which sets `measure.launches` unless that is the default."""
    document = copy.deepcopy(space.document)
    for entry in (document, document["verify"]["reference"]):
        entry["source"] = str((space.folder / entry["source"]).resolve())
    if launches != "stream":
        document.setdefault("measure", {})["launches"] = launches
    path.write_text(yaml.safe_dump(document, sort_keys=False))


class Kernel:
    """The steps of the benchmark for one kernel. None raises: failures go into `result`."""

    def __init__(self, name: str, scratch: Path, options: argparse.Namespace) -> None:
        self.result = Result(name)
        self.options = options
        self.folder = scratch / name
        self.space_file = self.folder / f"{name}.yaml"
        self.program: Path | None = None

    def build(self) -> None:
        with noting_failure(self.result, "building the judge"):
            self.folder.mkdir()
            space = PlainSpace.read(HERE / self.space_file.name)
            self.result.variants = space.variants()
            write_space(space, self.options.launches, self.space_file)
            self.program = build_judge(space, self.folder)

    def measure(self) -> None:
        if self.program is None:
            return
        for seed in range(1, self.options.runs + 1):
            if seed - 1 - len(self.result.runs) == MAX_FAILED_RUNS:
                break
            with noting_failure(self.result, f"seed {seed}"):
                self.tune(seed)
        with noting_failure(self.result, "judging"):
            self.judge(self.program)

    def tune(self, seed: int) -> None:
        """Runs share only the compiled code, which --fresh would not reuse."""
        folder = self.folder / f"seed-{seed}"
        folder.mkdir()
        command = tune_command(self.options.autotune, self.space_file, folder, "--seed", seed)
        tuned = run(*command, env=cache_variables(self.folder), timeout=TUNING_TIMEOUT_SECONDS)
        (record,) = folder.glob("out/records/*/*.json")
        (row,) = json.loads(record.read_text())["instances"][0]["rows"]
        chosen = row["parameters"]
        this = Run(seed, tuned.seconds, self.result.variants.index(chosen), tuned.json_lines()[0])
        self.result.runs.append(this)

        exported = run(self.options.autotune.resolve(), "export", self.space_file, "--out", folder / "out")
        this.trials = list(csv.DictReader(exported.output.splitlines(keepends=True)))
        (trial,) = (each for each in this.trials if all(each[key] == str(chosen[key]) for key in chosen))
        this.tuner_us = float(trial["time_us"])

    def judge(self, program: Path) -> None:
        result = self.result
        start = time.perf_counter()
        times = run_judge(program, self.options.launches, [each.chosen for each in result.runs])
        if len(times) != len(result.variants):
            raise ValueError(f"the judge timed {len(times)} of {len(result.variants)} variants")
        result.judge_seconds = time.perf_counter() - start
        result.judge = times
        result.best = best_index(times)
        for each in result.runs:
            each.loss = times[each.chosen]["second_us"] / times[result.best]["second_us"] - 1


def print_runs(result: Result) -> None:
    print(result.name)
    times = [each["second_us"] for each in result.judge]
    if result.best is not None:
        best = times[result.best]
        close = sum(each <= best * (1 + WORST_TARGET) for each in times)
        median_loss = statistics.median(times) / best - 1
        print(
            f"  {len(times)} variants, judged in {result.judge_seconds:.1f} s: {close} within"
            f" {WORST_TARGET:.0%} of the best, and the median {median_loss:.0%} behind"
        )
    print(f"  {'seed':<6}{'tuner, us':>9}{'judge, us':>11}{'loss':>9}{'tuning, s':>11}  variant")
    if result.best is not None:
        print(f"  {'best':<15}{times[result.best]:11.3f}{'':22}{describe(result.variants[result.best])}")
    for each in result.runs:
        tuner = "-" if each.tuner_us is None else f"{each.tuner_us:.3f}"
        judge, loss = ("-", "-") if each.loss is None else (f"{times[each.chosen]:.3f}", f"{each.loss:.2%}")
        note = " (disturbed)" if each.summary.get("disturbed") else ""
        print(
            f"  {each.seed:<6}{tuner:>9}{judge:>11}{loss:>9}{each.seconds:11.1f}"
            f"  {describe(result.variants[each.chosen])}{note}"
        )
    print(flush=True)


def conclusion(result: Result, runs: int) -> str:
    losses = result.losses()
    if len(losses) < runs:
        return f"FAILED: {len(losses)} of {runs} runs were judged"
    mean, worst = statistics.mean(losses), max(losses)
    return (
        f"mean loss {mean:6.2%} (at most {MEAN_TARGET:.1%}: {verdict(mean <= MEAN_TARGET)}),"
        f" worst {worst:6.2%} (at most {WORST_TARGET:.0%}: {verdict(worst <= WORST_TARGET)})"
    )


def save(results: list[Result], options: argparse.Namespace) -> None:
    if options.json:
        document = {"launches": options.launches, "kernels": [asdict(result) for result in results]}
        options.json.write_text(json.dumps(document) + "\n")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add_autotune_option(parser)
    parser.add_argument("--runs", type=int, default=5, help="fresh tuning runs of each kernel (default: 5)")
    parser.add_argument(
        "--launches",
        choices=("stream", "single"),
        default="stream",
        help="how the tuner and the judge time: back to back (the default), or one launch at a time",
    )
    parser.add_argument("--json", type=Path, metavar="FILE", help="saves the judge's times and the trials")
    options = parse_with_names(parser, KERNELS)
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    try:
        save([], options)
    except OSError as error:
        parser.error(f"cannot write {options.json}: {error.strerror}")
    return options


def main() -> int:
    options = parse_options()
    start = time.perf_counter()
    with tempfile.TemporaryDirectory() as scratch:
        kernels = [Kernel(name, Path(scratch), options) for name in options.names]
        results = [kernel.result for kernel in kernels]
        with ThreadPoolExecutor() as pool:
            list(pool.map(Kernel.build, kernels))
        print(f"Building the judges took {time.perf_counter() - start:.1f} s.\n", flush=True)
        for kernel in kernels:
            kernel.measure()
            save(results, options)
            print_runs(kernel.result)

    for result in results:
        print(f"{result.name:<10}{conclusion(result, options.runs)}")
    print(f"All took {time.perf_counter() - start:.0f} s.")
    return 1 if any(result.errors for result in results) else 0


if __name__ == "__main__":
    sys.exit(main())
