"""Kernel Tuner's best strategy on a recording, in its simulation mode."""

import random
import warnings
from pathlib import Path

from recordings import Config, Recording


def grey_wolf(recording: Recording, cache: Path, seed: int, evaluations: int) -> list[Config]:
    """The distinct configurations that it tries, in order. A repeated one costs it nothing."""
    import numpy as np
    from kernel_tuner import tune_kernel

    random.seed(seed)
    np.random.seed(seed)
    parameters = recording.parameters()

    def is_recorded(values: dict[str, object]) -> bool:
        return tuple(values[name] for name in parameters) in recording.times

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        results, _ = tune_kernel(
            "kernel",
            "__global__ void kernel() {}",
            problem_size=1,
            arguments=[],
            tune_params=parameters,
            restrictions=is_recorded,
            cache=str(cache),
            simulation_mode=True,
            strategy="adaptive_tabu_greywolf",
            strategy_options={"max_fevals": evaluations},
            quiet=True,
        )
    tried = dict.fromkeys(tuple(result[name] for name in parameters) for result in results)
    return [config for config in tried if config in recording.times]
