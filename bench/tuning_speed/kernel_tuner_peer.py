"""Tunes one of the spaces in spaces/ with Kernel Tuner, from the same file that autotune reads.

Its measurement and its check of each result keep their defaults, and the answer comes from the space's
reference kernel. Two choices here are in its favour: it imports neither PyTorch nor CuPy, and it gets only
the space's macros, so variants that differ only in their launch hit the driver's cache.
"""

import argparse
import json
import math
import os
import random
import shutil
import sys
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from common.plain_space import PlainSpace, Variant, axes

SAMPLE_SEED = 1
BEST_STRATEGY = "adaptive_tabu_greywolf"


def make_argument(space: PlainSpace, argument: dict[str, Any], generator: Any) -> Any:
    dtype = np.dtype(argument["type"])
    if "value" in argument:
        return dtype.type(space.evaluate(argument["value"]))
    count = space.evaluate(argument["count"])
    is_floating = dtype.kind == "f"
    poison = np.nan if is_floating else np.iinfo(dtype).max
    fill = poison if argument["role"] == "output" else argument.get("fill", 0)
    if not isinstance(fill, dict):
        return np.full(count, fill, dtype)
    low, high = fill["uniform"]
    if is_floating:
        return low + (high - low) * generator.random(count, dtype)
    return generator.integers(low, high, count, dtype, endpoint=True)


def kernel_options(space: PlainSpace, kernel: dict[str, Any], arguments: list[Any]) -> dict[str, Any]:
    """What Kernel Tuner needs to build and launch `kernel`, which is the space's own or its reference."""
    toolkit = os.environ.get("CUDA_HOME") or Path(shutil.which("nvcc") or "nvcc").resolve().parent.parent
    return {
        "kernel_name": kernel["kernel"],
        # Kernel Tuner compiles the text as a main file, where this pragma draws a warning.
        "kernel_source": (space.folder / kernel["source"]).read_text().replace("#pragma once", ""),
        "arguments": arguments,
        # With divisors of 1, the problem's size is the grid.
        "problem_size": lambda variant: space.extents(kernel["launch"]["grid"], variant),
        **{f"grid_div_{axis}": [1] for axis in "xyz"},
        "compiler_options": ["--std=c++17", f"-I{toolkit}/include", f"-I{toolkit}/include/cccl"],
        "defines": {name: name for name in kernel.get("defines", [])},
        "lang": "nvcuda",
        "quiet": True,
    }


def reference_answer(space: PlainSpace, arguments: list[Any]) -> list[Any]:
    from kernel_tuner import run_kernel

    reference = space.document["verify"]["reference"]
    names = [f"block_size_{axis}" for axis in "xyz"]
    block = dict(zip(names, space.extents(reference["launch"]["block"]), strict=False))
    results = run_kernel(**kernel_options(space, reference, arguments), params=block, block_size_names=names)
    is_output = [argument.get("role") == "output" for argument in space.document["arguments"]]
    answer = [result if wanted else None for result, wanted in zip(results, is_output, strict=True)]
    # Kernel Tuner would take NaN to equal NaN, and so pass a kernel that writes nothing.
    if any(np.isnan(result).any() for result in answer if result is not None):
        sys.exit(f"{reference['kernel']} left part of its output unwritten")
    return answer


def tune(space: PlainSpace, **options: object) -> list[dict[str, Any]]:
    from kernel_tuner import tune_kernel

    generator = np.random.default_rng(0)
    arguments = [make_argument(space, argument, generator) for argument in space.document["arguments"]]
    results, _ = tune_kernel(
        **kernel_options(space, space.document, arguments),
        answer=reference_answer(space, arguments),
        tune_params=space.parameters,
        restrictions=space.constraints(),
        block_size_names=axes(space.document["launch"]["block"]),
        **options,
    )
    return list(results)


class ProgramSample:
    """Kernel Tuner's default strategy, brute force, but in shuffled order and up to a limit.

    A program's variants stay together: apart, most would lose their hit in the driver's cache.
    """

    def __init__(self, space: PlainSpace, most_seconds: float, most_programs: int | None) -> None:
        self.space = space
        self.deadline = time.perf_counter() + most_seconds
        self.most_programs = most_programs
        self.counts: dict[str, int] = {}
        self.program_seconds: list[float] = []

    def tune(self, searchspace: Any, runner: Any, tuning_options: Any) -> list[Any]:
        by_program = defaultdict(list)
        for config in searchspace.sorted_list():
            by_program[self.space.program(dict(zip(self.space.parameters, config, strict=True)))].append(
                config
            )
        programs = list(by_program.values())
        random.Random(SAMPLE_SEED).shuffle(programs)
        self.counts = {"valid": searchspace.size, "programs": len(programs)}

        results = []
        for configs in programs[: self.most_programs]:
            start = time.perf_counter()
            # The first is no measure of the others, and a spread needs two.
            if start > self.deadline and len(self.program_seconds) >= 3:
                break
            results += runner.run(configs, tuning_options)
            self.program_seconds.append(time.perf_counter() - start)
        return results


def sample(space: PlainSpace, most_seconds: float, most_programs: int | None) -> None:
    strategy = ProgramSample(space, most_seconds, most_programs)
    results = tune(space, strategy=strategy)
    failed = sum("__error__" in result for result in results)
    phases = {
        phase: sum(result[f"{phase}_time"] for result in results) / 1000
        for phase in ("compile", "verification", "benchmark")
    }
    report = {"variants": {"ok": len(results) - failed, "failed": failed}, "phases": phases}
    print(json.dumps(report | strategy.counts | {"program_seconds": strategy.program_seconds}))


def search(space: PlainSpace, seed: int, trials: Path) -> None:
    from kernel_tuner import observers

    class TrialLog(observers.BenchmarkObserver):  # type: ignore[misc]
        def register_configuration(self, params: Variant) -> None:
            self.variant = {name: params[name] for name in space.parameters}

        def get_results(self) -> dict[str, object]:
            print(json.dumps(self.variant, default=np.generic.item), file=log, flush=True)
            return {}

    random.seed(seed)
    np.random.seed(seed)
    with trials.open("w") as log:
        tune(space, strategy=BEST_STRATEGY, observers=[TrialLog()])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("space", type=Path)
    modes = parser.add_subparsers(dest="mode", required=True)
    sampling = modes.add_parser("sample", help="measure programs in shuffled order, and print a JSON report")
    sampling.add_argument("--seconds", type=float, default=math.inf, help="start no program after this")
    sampling.add_argument("--programs", type=int, help="measure at most this many")
    searching = modes.add_parser("search", help=f"search with {BEST_STRATEGY}")
    searching.add_argument("trials", type=Path, help="gets a JSON line as each variant has been measured")
    searching.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    sys.modules.update(dict.fromkeys(["torch", "cupy"], None))  # type: ignore[arg-type]
    space = PlainSpace.read(options.space)
    if options.mode == "sample":
        sample(space, options.seconds, options.programs)
    else:
        search(space, options.seed, options.trials)


if __name__ == "__main__":
    main()
