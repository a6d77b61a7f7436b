"""The tuned reduction against cub::DeviceReduce::Sum, one launch at a time.

Needs a GPU, nvcc, and the output of `autotune spaces/reduce.yaml`.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from common.harness import BENCH, ROOT, build, run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=ROOT / "out", help="the tuner's output (default: out)")
    out = parser.parse_args().out

    records = [json.loads(path.read_text()) for path in out.glob("records/*/reduce.json")]
    if not records:
        sys.exit(f"{out} has no record of reduce; run `autotune spaces/reduce.yaml` first")
    sizes = sorted({row["size"]["n"] for record in records for row in record["instances"][0]["rows"]})
    with tempfile.TemporaryDirectory() as scratch:
        results = run(build(BENCH / "templates/reduce_vs_cub.cu", Path(scratch), out), *sizes).json_lines()

    gpu = results[0]["gpu"]
    is_tuned = any(record["gpu"]["name"] == gpu for record in records)
    print(f"{gpu}{'' if is_tuned else ' (not tuned)'}, cold L2, microseconds")
    print("         n     tuned       CUB   speedup")
    for result in results:
        tuned_us, cub_us = result["tuned_us"], result["cub_us"]
        print(f"{result['n']:>10} {tuned_us:9.2f} {cub_us:9.2f} {cub_us / tuned_us:8.3f}x")


if __name__ == "__main__":
    main()
