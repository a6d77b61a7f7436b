"""What host code in a kernel's source costs: the time of whole runs, from empty caches."""

import argparse
import importlib.util
import os
import random
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import yaml

from common.harness import (
    ROOT,
    Finished,
    add_autotune_option,
    cache_variables,
    parse_with_names,
    run,
    tune_command,
    verdict,
)
from tuners import SPACES, Tuners, require_measured, show

SMOOTH = ROOT / "examples/smooth"


def tune_space(tuners: Tuners, space: dict[str, Any], variants: int, has_nvcc: bool = True) -> Finished:
    """Tunes with the default strategy, which must measure every variant."""
    folder = tuners.new_folder()
    (folder / "space.yaml").write_text(yaml.safe_dump(space, sort_keys=False))
    command = tune_command(tuners.autotune, folder / "space.yaml", folder)
    finished = run("env", *([] if has_nvcc else ["CUDACXX="]), *command, env=cache_variables(folder))
    require_measured("autotune", finished, variants)
    return finished


def template_beside_main(tuners: Tuners) -> None:
    space = yaml.safe_load((SPACES / "small.yaml").read_text())
    variants = tuners.count_variants(SPACES / "small.yaml")
    reference = space["verify"]["reference"]
    reference["source"] = str(SPACES / reference["source"])
    alone = space | {"source": str(SPACES / space["source"])}
    by_nvrtc = tune_space(tuners, alone, variants, has_nvcc=False).seconds
    by_both = tune_space(tuners, alone, variants).seconds
    finished = tune_space(tuners, space | {"source": str(SPACES / "beside_main.cuh")}, variants)
    beside = finished.seconds
    show("alone", f"{by_nvrtc:.2f} s with NVRTC only, {by_both:.2f} s with nvcc for the finalists")
    speed = by_nvrtc / beside
    show(
        "beside main",
        f"{beside:.2f} s, {speed:.2f} times as fast as with NVRTC only: {verdict(speed >= 0.5)}",
    )
    phases = finished.json_lines()[0]["time"]["phases"]
    show("", ", ".join(f"{name} {phase['seconds']:.2f}" for name, phase in phases.items()))


def macros_in_a_program(tuners: Tuners) -> None:
    space = yaml.safe_load((SMOOTH / "smooth.yaml").read_text())
    blocks, items = list(range(64, 1025, 64)), list(range(1, 9))
    variants = [(block, count) for block in blocks for count in items]
    space |= {
        "source": str(SMOOTH / "smooth.cu"),
        "sizes": {"n": [1_000_003]},
        "parameters": {"block_size": blocks, "items_per_thread": items},
    }
    tuned = tune_space(tuners, space, len(variants)).seconds

    def rebuild(variant: tuple[int, int]) -> Path:
        program = tuners.new_folder() / "smooth"
        macros = [f"-DBLOCK_SIZE={variant[0]}", f"-DITEMS_PER_THREAD={variant[1]}"]
        run("nvcc", "-O2", "-arch=native", *macros, SMOOTH / "smooth.cu", "-o", program)
        return program

    def seconds_each(sample: list[tuple[int, int]]) -> float:
        """Builds the sample at once, and runs its programs in turn."""
        start = time.perf_counter()
        with ThreadPoolExecutor(len(sample)) as pool:
            for program in pool.map(rebuild, sample):
                run(program)
        return (time.perf_counter() - start) / len(sample)

    dice = random.Random(1)
    in_turn = len(variants) * statistics.mean(seconds_each([one]) for one in dice.sample(variants, 4))
    at_once = len(variants) * seconds_each(
        dice.sample(variants, min(len(os.sched_getaffinity(0)), len(variants)))
    )
    show("autotune", f"{tuned:.2f} s for {len(variants)} variants")
    show(
        "rebuilding",
        f"{in_turn:.0f} s, {in_turn / tuned:.1f} times as long: {verdict(in_turn / tuned >= 30)}",
    )
    show("on all cores", f"{at_once:.0f} s, {at_once / tuned:.1f} times as long")


def template_beside_torch(tuners: Tuners) -> None:
    torch = importlib.util.find_spec("torch")
    if torch is None or torch.origin is None:
        sys.exit("this needs PyTorch, built for CUDA")
    headers = Path(torch.origin).parent / "include"
    space = {
        "source": str(SPACES / "beside_torch.cuh"),
        "include_dirs": [str(headers), str(headers / "torch/csrc/api/include")],
        "options": ["--expt-relaxed-constexpr"],
        "kernel": "swish<block, items>",
        "sizes": {"n": [2**22]},
        "parameters": {"block": list(range(64, 641, 64)), "items": list(range(1, 11))},
        "launch": {"block": "block", "grid": "ceil_div(n, block * items)"},
        "arguments": [
            {"name": "x", "type": "float32", "count": "n", "role": "input", "fill": "normal"},
            {"name": "y", "type": "float32", "count": "n", "role": "output"},
            {"name": "n", "type": "int32", "value": "n"},
        ],
    }
    finished = tune_space(tuners, space, 100)
    first = finished.json_lines()[0]["time"]["phases"]["start"]["seconds"]
    show("autotune", f"{finished.seconds:.1f} s for 100 instantiations: {verdict(finished.seconds <= 60)}")
    show("", f"{first:.1f} s of that went to the first")


CASES = {"template": template_beside_main, "macros": macros_in_a_program, "torch": template_beside_torch}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_autotune_option(parser)
    options = parse_with_names(parser, CASES)
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.names:
            print(name, flush=True)
            CASES[name](Tuners(options.autotune, Path(scratch)))


if __name__ == "__main__":
    main()
