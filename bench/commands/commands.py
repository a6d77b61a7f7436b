"""Times the commands that need no GPU, and compiling the generated code, at a usual size and at ten times it.

Needs GNU time, g++, nvcc, and 2 GB in the temporary folder.
"""

import argparse
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import commands_inputs as inputs
from common.harness import add_autotune_option, cache_variables, run

SECONDS_OF_REPEATS = 1.0
MOST_REPEATS = 7


@dataclass(frozen=True)
class Case:
    title: str
    command: str
    makes: str = ""  # what must not be there when it starts
    statuses: tuple[int, ...] = (0,)


def merge_of(prefix: str) -> str:
    return "autotune merge " + " ".join(f"{prefix}{gpu}" for gpu in range(inputs.GPUS))


CASES = (
    Case("`check --compile none`, 5 spaces", "autotune check spaces --compile none"),
    Case("`check`, 5 spaces, cache warm", "autotune check spaces"),
    Case("`check`, 10^9 combinations all tied together", "autotune check tied.yaml --compile none"),
    Case("`emit`, 50 records", "autotune emit --out records", makes="records/tuned"),
    # The committed records need not be current.
    Case("`status`, 50 records", "autotune status spaces --out records", statuses=(0, 1)),
    Case("`report`, 50 records", "autotune report --out records", makes="records/report.html"),
    Case("`report`, and 100,000 trials", "autotune report", makes="out/report.html"),
    Case("`export`, 100,000 trials", "autotune export spaces/sgemm_0.yaml --out deep"),
    Case("`export --format t4`", "autotune export spaces/sgemm_0.yaml --out deep --format t4"),
    Case("`merge`, 50 records", merge_of("records-node") + " --out merged", makes="merged"),
    Case("`merge`, and 100,000 trials", merge_of("node") + " --out merged", makes="merged"),
    Case("`merge` of the same again", merge_of("node") + " --out out"),
    Case("`replay`, 200 of 20,000 configurations", "autotune replay recording.json --max-variants 200"),
    Case("`import`, 20 parameters", "autotune import t1.json"),
    Case("`init`, 5,000 lines", "autotune init kernels.cu --kernel scale_0", makes="kernels.yaml"),
    Case("g++, `tuned_params.h` of 50 records", "g++ -std=c++17 -O2 -Irecords -c header.cpp"),
    Case("nvcc, the same", "nvcc -std=c++17 -O2 -arch=sm_90 -Irecords -x cu -c header.cpp"),
    Case(
        "nvcc, one launcher among them", "nvcc -std=c++17 -O2 -arch=sm_90 -Irecords -Itemplates -c launch.cu"
    ),
)

HEADER_USE = """#include "tuned_params.h"
int block_size(long long n) { return tuned::reduce_1::select(tuned::gpu::model_0, n).block_size; }
"""
LAUNCHER_USE = """#include "reduce.cuh"
#include "tuned/reduce_1.cuh"
cudaError_t sum(const float* in, float* out, float* partials, unsigned* ticket, long long n) {
  return tuned::reduce_1::launch(in, out, partials, ticket, n, nullptr);
}
"""


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    mebibytes: float


def write_inputs(autotune: Path, folder: Path, scale: int) -> None:
    inputs.write_project(folder, spaces=5 * scale, trials=100_000 * scale)
    inputs.write_tied_space(folder, parameters=8 + len(str(scale)))
    inputs.write_recording(folder / "recording.json", 20_000 * scale)
    inputs.write_t1(folder, parameters=20 * scale)
    inputs.write_kernels(folder / "kernels.cu", 100 * scale)
    (folder / "header.cpp").write_text(HEADER_USE)
    (folder / "launch.cu").write_text(LAUNCHER_USE)
    run(autotune, "emit", "--out", folder / "records")
    run(autotune, "check", folder / "spaces", "--quiet", env=cache_variables(folder.parent))


def cost_of_one_run(case: Case, autotune: Path, folder: Path) -> Cost:
    if case.makes:
        made = folder / case.makes
        shutil.rmtree(made) if made.is_dir() else made.unlink(missing_ok=True)
    words = [str(autotune) if word == "autotune" else word for word in shlex.split(case.command)]
    caches = [f"{name}={path}" for name, path in cache_variables(folder.parent).items()]
    # A child of this process would be charged with this process's memory, so a small one starts it.
    command = ["env", *caches, "time", "--quiet", "--format=%M", "--output=peak", *words]
    start = time.perf_counter()
    process = subprocess.run(
        command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    )
    seconds = time.perf_counter() - start
    if process.returncode not in case.statuses:
        sys.exit(f"{process.stderr}{case.command} exited with {process.returncode}")
    return Cost(seconds, int((folder / "peak").read_text()) / 1024)


def cost_of(case: Case, autotune: Path, folder: Path) -> Cost:
    """The median run, where there is time for several."""
    costs: list[Cost] = []
    while len(costs) < MOST_REPEATS and sum(cost.seconds for cost in costs) < SECONDS_OF_REPEATS:
        costs.append(cost_of_one_run(case, autotune, folder))
    return sorted(costs)[(len(costs) - 1) // 2]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_autotune_option(parser)
    parser.add_argument("--only", default="", help="a regular expression for the rows to measure")
    options = parser.parse_args()
    autotune = options.autotune.resolve()

    with tempfile.TemporaryDirectory() as scratch:
        folders = {scale: Path(scratch) / f"times-{scale}" for scale in (1, 10)}
        for scale, folder in folders.items():
            write_inputs(autotune, folder, scale)
        print("| Command, at the usual size | Seconds | At ten times the size | Peak MiB | At ten times |")
        print("|---|---|---|---|---|")
        for case in CASES:
            if not re.search(options.only, case.title):
                continue
            usual, large = (cost_of(case, autotune, folder) for folder in folders.values())
            print(
                f"| {case.title} | {usual.seconds:.3f} | {large.seconds:.3f} "
                f"| {usual.mebibytes:.0f} | {large.mebibytes:.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
