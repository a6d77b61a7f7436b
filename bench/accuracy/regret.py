"""How much slower the tuner's winner is than the true best, over several fresh runs.

The truth is a long measurement of every variant by a program that shares no code with the tuner.
Needs a GPU, nvcc and PyYAML.
"""

import argparse
import statistics
import tempfile
from pathlib import Path

from common.harness import BENCH, add_autotune_option, build, run, tune, verdict
from common.plain_space import PlainSpace, Variant, describe, substitute

SPACE = BENCH / "accuracy/regret.yaml"
CARVEOUTS = {"none": "std::nullopt", "l1": "0u", "equal": "50u", "shared": "100u"}
MEAN_TARGET = 0.01
WORST_TARGET = 0.02


def initializer(space: PlainSpace, variant: Variant) -> str:
    """The variant as a bench::Variant of regret.cuh."""
    kernel = substitute(space.document["kernel"], variant)
    (grid,) = space.grid(variant)
    return f"{{{kernel}, {grid}, {variant['block_size']}, {CARVEOUTS[variant['cache_config']]}}}"


def measure_all(space: PlainSpace, folder: Path) -> list[float]:
    """The microseconds of each of the space's variants."""
    variants = ",\n".join(initializer(space, variant) for variant in space.variants())
    n = space.size["n"]
    source = folder / "regret.cu"
    source.write_text(f'#include "regret.cuh"\nint main() {{ bench::print_times({n}, {{\n{variants}}}); }}\n')
    return [float(line) for line in run(build(source, folder, SPACE.parent)).output.splitlines()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_autotune_option(parser)
    parser.add_argument("--runs", type=int, default=5, help="fresh tuning runs (default: 5)")
    options = parser.parse_args()

    space = PlainSpace.read(SPACE)
    variants = space.variants()
    regrets = []
    with tempfile.TemporaryDirectory() as scratch:
        times = measure_all(space, Path(scratch))
        best = min(times)
        close = sum(time <= best * (1 + MEAN_TARGET) for time in times)
        print(f"{len(variants)} variants, {close} of them within {MEAN_TARGET:.0%} of the best")
        print(f"best    {best:6.3f} us  {describe(variants[times.index(best)])}", flush=True)

        for seed in range(1, options.runs + 1):
            tuned = tune(options.autotune, SPACE, Path(scratch) / str(seed), "--fresh", "--seed", seed)
            (winner,) = tuned.json_lines()[0]["winners"]
            index = variants.index(winner["parameters"])
            regrets.append(times[index] / best - 1)
            print(
                f"seed {seed:<2} {times[index]:6.3f} us  {describe(variants[index])}"
                f"  regret {regrets[-1]:.2%}  (the tuner read {winner['time_us']:.3f} us)",
                flush=True,
            )

    mean, worst = statistics.mean(regrets), max(regrets)
    print(f"mean regret  {mean:.2%}  (at most {MEAN_TARGET:.0%}: {verdict(mean <= MEAN_TARGET)})")
    print(f"worst regret {worst:.2%}  (at most {WORST_TARGET:.0%}: {verdict(worst <= WORST_TARGET)})")


if __name__ == "__main__":
    main()
