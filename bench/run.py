#!/usr/bin/env python3
"""Runs one of autotune's benchmarks. `run.py NAME --help` shows a benchmark's options and what it needs."""

import os
import sys
from pathlib import Path
from typing import NamedTuple

BENCH = Path(__file__).resolve().parent


class Benchmark(NamedTuple):
    script: str
    question: str


WITH_GPU = {
    "tuning-speed": Benchmark("tuning_speed/throughput.py", "How fast does it tune, beside Kernel Tuner?"),
    "host-code": Benchmark("tuning_speed/host_code.py", "How much does host code in a source slow tuning?"),
    "recovery": Benchmark("recovery/recovery.py", "How much time does a variant that crashes cost?"),
    "quiet-nights": Benchmark(
        "quiet_nights/quiet_nights.py", "Does retuning an unchanged space change out/?"
    ),
    "accuracy": Benchmark("accuracy/accuracy.py", "How far is the shipped choice behind the best variant?"),
    "mutation": Benchmark("mutation/mutation.py", "How many faulty kernels do the checks catch?"),
    "templates-reduce": Benchmark("templates/reduce_vs_cub.py", "How fast is the reduction, beside CUB's?"),
    "templates-memory": Benchmark("templates/memory_bound.py", "How fast are transpose, softmax and jacobi?"),
    "templates-compute": Benchmark("templates/compute_bound.py", "How fast are sgemm and conv2d?"),
    "launcher": Benchmark("launcher/launch_overhead.py", "How much host time does `launch` add?"),
}
WITHOUT_GPU = {
    "search": Benchmark("search/search.py", "How many variants does the search need to find a good one?"),
    "commands": Benchmark("commands/commands.py", "How much time and memory do the other commands take?"),
    "t1-counts": Benchmark("commands/t1_counts.py", "How fast are the variants of T1 files counted?"),
}
BENCHMARKS = WITH_GPU | WITHOUT_GPU


def usage() -> str:
    lines = ["usage: bench/run.py NAME [OPTION...]", "", str(__doc__)]
    for title, group in (("With a GPU:", WITH_GPU), ("Without a GPU:", WITHOUT_GPU)):
        lines += ["", title, *(f"  {name:<19}{each.question}" for name, each in group.items())]
    return "\n".join(lines)


def main() -> int:
    name, *options = sys.argv[1:] or ["--help"]
    if name in ("-h", "--help"):
        print(usage())
        return 0
    if name not in BENCHMARKS:
        print(f"no benchmark is called {name}\n\n{usage()}", file=sys.stderr)
        return 2
    # Through the environment, so that the Python programs which a benchmark starts also find common/.
    path = os.pathsep.join(filter(None, [str(BENCH), os.environ.get("PYTHONPATH")]))
    command = [sys.executable, str(BENCH / BENCHMARKS[name].script), *options]
    os.execve(sys.executable, command, os.environ | {"PYTHONPATH": path})


if __name__ == "__main__":
    sys.exit(main())
