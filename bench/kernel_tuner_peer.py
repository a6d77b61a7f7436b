"""Tunes one of the benchmarks' spaces with Kernel Tuner, and prints the counts as `autotune --json` does.

Its search and measurement keep their defaults. Two choices here are in its favour: it imports neither PyTorch
nor CuPy, and it gets no macros, so variants that differ only in their launch hit the driver's cache.
"""

import json
import sys
from pathlib import Path

import numpy as np
from sum_space import SumSpace


def main() -> None:
    sys.modules.update(dict.fromkeys(["torch", "cupy"], None))  # type: ignore[arg-type]
    from kernel_tuner import tune_kernel

    space = SumSpace.read(Path(sys.argv[1]))
    values = np.random.default_rng(0).random(space.n, dtype=np.float32)
    out = np.full(1, np.nan, np.float32)
    partials = np.zeros(max(space.parameters["max_blocks"]), np.float32)
    ticket = np.zeros(1, np.uint32)
    expected = np.array([values.sum(dtype=np.float64)], np.float32)

    results, _ = tune_kernel(
        space.kernel,
        # Kernel Tuner compiles the text as a main file, where this pragma draws a warning.
        space.source.read_text().replace("#pragma once", ""),
        problem_size=space.grid,
        grid_div_x=[1],
        arguments=[values, out, partials, ticket, np.int64(space.n)],
        answer=[None, expected, None, None, None],
        tune_params=space.parameters,
        block_size_names=["block_size"],
        defines={},
        compiler_options=["--std=c++17"],
        lang="nvcuda",
        quiet=True,
    )
    failed = sum("__error__" in result for result in results)
    print(json.dumps({"variants": {"ok": len(results) - failed, "failed": failed}}))


if __name__ == "__main__":
    main()
