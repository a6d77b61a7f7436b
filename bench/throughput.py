#!/usr/bin/env python3
"""Variants per second of autotune and of Kernel Tuner on one space, by whole-process time.

Each runs in its own process, starts from empty caches, and checks every variant's result.
Needs a GPU and `pip install -r bench/requirements.txt`.
"""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from harness import BENCH, Finished, add_autotune_option, cache_variables, run, tune
from sum_space import SumSpace

SPACE = BENCH / "throughput.yaml"


def run_autotune(autotune: Path, folder: Path) -> Finished:
    shutil.rmtree(folder / "out", ignore_errors=True)  # a warm run reuses compiled code, not measurements
    return tune(autotune, SPACE, folder, "--strategy", "exhaustive")


def run_kernel_tuner(folder: Path) -> Finished:
    return run(sys.executable, BENCH / "kernel_tuner_peer.py", SPACE, env=cache_variables(folder))


def variants_per_second(name: str, finished: Finished) -> float:
    """Prints the run's rate. A run that did not measure the whole space has none."""
    expected = len(SumSpace.read(SPACE).variants())
    counts = finished.json_lines()[0]["variants"]
    if counts.get("ok") != expected:
        sys.exit(f"{name} should have measured {expected} variants, but reports {counts}")
    rate = expected / finished.seconds
    print(f"  {name:<13}{expected} variants in {finished.seconds:6.2f} s: {rate:7.1f} a second", flush=True)
    return rate


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_autotune_option(parser)
    parser.add_argument("--warm", action="store_true", help="repeat with the caches that the first runs left")
    parser.add_argument("--skip-peer", action="store_true", help="do not run Kernel Tuner")
    options = parser.parse_args()

    tuners: dict[str, Callable[[Path], Finished]] = {
        "autotune": lambda folder: run_autotune(options.autotune, folder)
    }
    if not options.skip_peer:
        tuners["Kernel Tuner"] = run_kernel_tuner

    with tempfile.TemporaryDirectory() as scratch:
        folders = {name: Path(tempfile.mkdtemp(dir=scratch)) for name in tuners}
        for caches in ["Empty", "Warm"] if options.warm else ["Empty"]:
            print(f"{caches} caches", flush=True)
            ours, *peers = (variants_per_second(name, tuner(folders[name])) for name, tuner in tuners.items())
            for peer in peers:
                print(f"  autotune is {ours / peer:.1f} times as fast")


if __name__ == "__main__":
    main()
