"""The host time that the reduction's `launch` adds to the same launch made directly.

Needs a GPU, nvcc, and the output of `autotune spaces/reduce.yaml`.
"""

import argparse
import tempfile
from pathlib import Path

from common.harness import ROOT, build, run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=ROOT / "out", help="the tuner's output (default: out)")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        program = build(Path(__file__).with_suffix(".cu"), Path(scratch), options.out)
        print(run(program).output, end="")


if __name__ == "__main__":
    main()
