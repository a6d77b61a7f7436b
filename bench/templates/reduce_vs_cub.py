"""The tuned reduction against cub::DeviceReduce::Sum, and against the time that the tuner measured.

Needs a GPU, nvcc, and the output of `autotune spaces/reduce.yaml`.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

from common.harness import BENCH, ROOT, build, run, verdict

AGREEMENT_TARGET = 0.03


def shipped_times(record: Any) -> dict[int, float]:
    """By size, the tuner's microseconds for the row that the header hands out."""
    instance = record["instances"][0]
    losses = {row["size"]["n"]: row["loss"] for row in instance["rows"]}
    best = {winner["size"]["n"]: winner["time_us"] for winner in instance["winners"]}
    return {n: time * (1 + losses[n]) for n, time in best.items() if n in losses}


def print_row(result: Any, tuner_us: float | None) -> None:
    tuned_us, cub_us = result["tuned_us"], result["cub_us"]
    row = f"{result['n']:>10} {tuned_us:9.2f} {cub_us:9.2f} {cub_us / tuned_us:8.3f}x"
    if tuner_us is not None:
        difference = tuned_us / tuner_us - 1
        row += f" {tuner_us:9.2f} {difference:+11.1%}  {verdict(abs(difference) <= AGREEMENT_TARGET)}"
    print(row)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=ROOT / "out", help="the tuner's output (default: out)")
    out = parser.parse_args().out

    records = [json.loads(path.read_text()) for path in out.glob("records/*/reduce.json")]
    if not records:
        sys.exit(f"{out} has no record of reduce; run `autotune spaces/reduce.yaml` first")
    times_by_gpu = {record["gpu"]["name"]: shipped_times(record) for record in records}
    sizes = sorted({n for times in times_by_gpu.values() for n in times})
    with tempfile.TemporaryDirectory() as scratch:
        results = run(build(BENCH / "templates/reduce_vs_cub.cu", Path(scratch), out), *sizes).json_lines()

    gpu = results[0]["gpu"]
    print(f"{gpu}{'' if gpu in times_by_gpu else ' (not tuned)'}, cold L2, microseconds")
    print(f"         n     tuned       CUB   speedup   tuner's  difference  within {AGREEMENT_TARGET:.0%}")
    for result in results:
        print_row(result, times_by_gpu.get(gpu, {}).get(result["n"]))


if __name__ == "__main__":
    main()
