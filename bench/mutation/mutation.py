"""Measures how many faulty kernels autotune keeps out of the header, and how many Kernel Tuner catches.

The kernels are made by small mechanical edits. A slow judge that shares nothing with either tuner decides
which of them are really faulty. The exit status is 1 if the benchmark itself had errors or a control failed.
"""

import argparse
import os
import random
import shutil
import sys
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import results_file
from ask_autotune import ask_autotune
from ask_kernel_tuner import ask_kernel_tuner
from catalogue import ROOT, SUBJECTS
from driver import the_gpu
from judge import Judge
from mutants import Mutant, draw
from pool import Failure, run_all
from report import Phases, Summary, announce, locate
from subject import Device, Subject


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--autotune", type=Path, default=ROOT / "build/autotune", help="the tuner (default: build/autotune)")
    add("--json", type=Path, metavar="FILE", help="save everything here, after each phase")
    add("--judged", type=Path, metavar="FILE", help="take all verdicts but autotune's from an earlier --json")
    add(
        "--only",
        nargs="+",
        action="extend",
        default=[],
        metavar="NAME",
        help="kernels, configurations or mutants",
    )
    add("--limit", type=int, metavar="N", help="take a seeded sample of this many mutants")
    add("--skip-peer", action="store_true", help="leave Kernel Tuner out")
    add(
        "--jobs",
        type=int,
        default=len(os.sched_getaffinity(0)),
        help="processes (default: one for each core)",
    )
    add("--list", action="store_true", help="only print the mutants, which needs no GPU")
    options = parser.parse_args()
    if options.jobs < 1 or (options.limit or 0) < 0:
        parser.error("--jobs must be positive, and --limit must not be negative")
    if not options.list and not shutil.which(options.autotune.resolve()):
        parser.error(f"{options.autotune} is no program")
    if not options.list and not options.judged and not shutil.which("compute-sanitizer"):
        parser.error("compute-sanitizer is not on the PATH")
    return options


def find_device() -> Device:
    ((_, found),) = run_all(lambda _: the_gpu().describe(), [None], 1)
    if isinstance(found, Failure):
        sys.exit(f"cannot use the GPU: {found.message}")
    return found


def choose_subjects(names: list[str]) -> list[Subject]:
    prefixes = {name.partition(".")[0] for name in names}
    if unknown := prefixes - {name for each in SUBJECTS for name in (each.name, each.kernel)}:
        sys.exit(f"nothing is called {min(unknown)}; choose from {', '.join(each.name for each in SUBJECTS)}")
    return [each for each in SUBJECTS if not names or prefixes & {each.name, each.kernel}]


def choose_mutants(everything: list[Mutant], names: list[str], limit: int | None) -> list[Mutant]:
    """The chosen mutants, with the controls of their subjects. A limit of 0 leaves every control."""

    def names_of(mutant: Mutant) -> set[str]:
        return {mutant.id, mutant.subject.name, mutant.subject.kernel}

    if unknown := set(names).difference(*map(names_of, everything)):
        sys.exit(f"no mutant is called {min(unknown)}; --list prints them")
    chosen = [
        each for each in everything if not each.is_control and (not names or names_of(each) & set(names))
    ]
    if limit is not None:
        chosen = random.Random(0).sample(chosen, min(limit, len(chosen)))
    ids, subjects = {each.id for each in chosen}, {each.subject.name for each in chosen}
    return [
        each
        for each in everything
        if each.id in ids or (each.is_control and (not ids or each.subject.name in subjects))
    ]


def make_mutants(options: argparse.Namespace) -> list[Mutant]:
    subjects = choose_subjects(options.only)
    if options.judged:
        everything = results_file.load_judged(options.judged, subjects)
    else:
        device = Device() if options.list else find_device()
        everything, discarded = draw([replace(each, device=device) for each in subjects], options.jobs)
        for reason, count in discarded.items():
            print(f"{count} edits {reason}.")
    chosen = choose_mutants(everything, options.only, options.limit)
    kinds = Counter(each.kind for each in chosen)
    print("Made " + ", ".join(f"{kind} {count}" for kind, count in sorted(kinds.items())), flush=True)
    return chosen


def ask_tuners(mutants: list[Mutant], options: argparse.Namespace, scratch: Path, phases: Phases) -> None:
    # A control's run is long and most others are short, so in this order few long ones share the GPU.
    asked = [each for each in mutants if each.is_control or each.is_faulty]
    if not options.skip_peer and not all(each.peer for each in asked):
        with phases.timing("Kernel Tuner"):
            waiting = [each for each in asked if each.is_control or not each.peer]
            for mutant, verdict in ask_kernel_tuner(waiting, scratch, options.jobs):
                mutant.peer = verdict
                announce("Kernel Tuner", mutant, verdict)
    with phases.timing("autotune"):
        # Each run has a few processes of its own.
        runs = max(1, options.jobs * 3 // 4)
        for mutant, verdict in ask_autotune(options.autotune.resolve(), asked, scratch, runs):
            mutant.autotune = verdict
            announce("autotune", mutant, verdict)


def main() -> int:
    options = parse_options()
    mutants: list[Mutant] = []

    def save(seconds: dict[str, float]) -> None:
        if options.json and mutants:
            results_file.save(options.json, mutants, seconds)

    phases = Phases(save)
    with phases.timing("mutants"):
        mutants += make_mutants(options)
    if options.list or not mutants:
        print(*(locate(each) for each in mutants if not each.is_control), sep="\n")
        return int(not mutants)

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        if not options.judged:
            Judge(mutants, Path(scratch), options.jobs).decide(phases)
        ask_tuners(mutants, options, Path(scratch), phases)
    summary = Summary(mutants)
    summary.print_all(phases.seconds)
    for name in phases.failed:
        print(f"!!! The phase '{name}' failed, so these figures are incomplete.")
    return int(bool(phases.failed or summary.troubles()))


if __name__ == "__main__":
    sys.exit(main())
