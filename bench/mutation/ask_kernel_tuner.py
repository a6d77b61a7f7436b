"""Asks Kernel Tuner to tune a mutant at the tuned size, with an `answer` to check it against.

The answer is the model's. The check is Kernel Tuner's own, with the least power of ten from its default on
as `atol` that leaves the unmutated kernel some room. Outputs start as NaN, which is in its favour.

Kernel Tuner tunes one kernel at a time. So each kernel of a loop is checked by itself, against what the
unmutated one gives, both in the first iteration and in one that starts from the solution.
"""

import importlib
import io
import math
import os
import sys
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from compiler import include_options
from inputs import POISONS, SPACE_FILL, decode, encode, make_draw, poisoned
from mutants import Mutant, Verdict
from pool import CrashError, Failure, run_with_retry
from subject import Array, Step, Subject, Values

DEFAULT_ATOL = 1e-6
ALLCLOSE_RTOL = 1e-5
KERNEL_FAULTS = (
    "illegal",
    "misaligned",
    "launchfail",
    "invalidaddressspace",
    "invalidpc",
    "hardwarestack",
    "assert",
)


@dataclass(frozen=True)
class Check:
    step: Step
    arguments: list[Array]
    answer: list[Array]  # It has None for all but the results.
    atol: float


def launch_options(source: str, step: Step, arguments: list[Array]) -> dict[str, Any]:
    return {
        "kernel_name": step.kernel,
        "kernel_source": source.replace("#pragma once", ""),
        "arguments": arguments,
        # With divisors of 1, the problem's size is the grid.
        "problem_size": step.grid,
        **{f"grid_div_{axis}": [1] for axis in "xyz"},
        "block_size_names": list(block_of(step)),
        "smem_args": {"size": step.shared_bytes},
        "compiler_options": ["--std=c++17", *include_options()],
        "defines": {},
        "lang": "nvcuda",
        "quiet": True,
    }


def block_of(step: Step) -> dict[str, int]:
    return {f"block_size_{axis}": extent for axis, extent in zip("xyz", step.block, strict=True)}


def widened(stored: Array) -> Array:
    """The only 16-bit integers here are the bits of bfloat16."""
    return decode(stored, "bfloat16" if stored.dtype == np.uint16 else str(stored.dtype))


def verify_bfloat16(answer: list[Array], results: list[Array], atol: float) -> bool:
    """This is the default check, for a type that NumPy lacks."""
    pairs = zip(answer, results, strict=True)
    return all(
        np.allclose(widened(right), widened(got), atol=atol) for right, got in pairs if right is not None
    )


def least_atol(answer: list[Array], results: list[Array]) -> float:
    needed = DEFAULT_ATOL
    for right, got in zip(answer, results, strict=True):
        if right is not None:
            excess = abs(widened(right) - widened(got)) - ALLCLOSE_RTOL * abs(widened(got))
            needed = max(needed, 2 * float(excess.max()))
    return 10.0 ** math.ceil(round(math.log10(needed), 6))


def plan_checks(subject: Subject) -> list[Check]:
    from kernel_tuner import run_kernel

    workload = subject.workload(subject.tuned_size)
    draw = make_draw(subject, workload, SPACE_FILL, np.random.default_rng(0))
    start = (
        {each.name: poisoned(each, POISONS[0]) for each in workload.buffers}
        | draw.contents
        | workload.scalars
    )
    right = {
        each.name: encode(draw.expected[each.name][0], each.type)
        for each in workload.buffers
        if each.is_result
    }
    states: list[Values] = [start]
    if workload.until:
        start[workload.until] = np.zeros(1, np.int32)
        states.append(start | right)

    writable = {each.name for each in workload.buffers if each.role != "input"}
    checks = []
    for state in states:
        for step in workload.steps:
            arguments = [state[name] for name in step.arguments]
            results = run_kernel(**launch_options(subject.source, step, arguments), params=block_of(step))
            state.update(zip(step.arguments, results, strict=True))
            if workload.until:
                answer = [state[name] if name in writable else None for name in step.arguments]
            else:
                answer = [right.get(name) for name in step.arguments]
            checks.append(Check(step, arguments, answer, least_atol(answer, results)))
    return checks


def tune(mutant: Mutant, checks: list[Check]) -> Verdict:
    from kernel_tuner import tune_kernel

    for check in checks:
        has_bfloat16 = any(right is not None and right.dtype == np.uint16 for right in check.answer)
        try:
            results, _ = tune_kernel(
                **launch_options(mutant.source, check.step, check.arguments),
                tune_params={name: [extent] for name, extent in block_of(check.step).items()},
                answer=check.answer,
                atol=check.atol,
                verify=verify_bfloat16 if has_bfloat16 else None,
            )
        except RuntimeError as error:
            if "verification failed" in str(error):
                return Verdict("rejected", "answer", f"{check.step.kernel} with atol={check.atol:g}")
            if any(fault in str(error).lower().replace("_", "") for fault in KERNEL_FAULTS):
                raise CrashError(str(error)) from error
            raise
        if "__error__" in results[0]:
            return Verdict("error", "", f"it skipped the configuration: {results[0]['__error__']}")
    return Verdict("accepted", "", f"with atol={max(check.atol for check in checks):g}")


def hush(scratch: Path) -> None:
    """Keeps a worker tidy, since on a failure Kernel Tuner prints much and writes to the current folder."""
    os.chdir(scratch)
    os.environ["CUDA_CACHE_PATH"] = str(scratch / "driver-cache")
    warnings.simplefilter("ignore")
    sys.stdout = sys.stderr = io.StringIO()


def ask_kernel_tuner(
    mutants: Sequence[Mutant], scratch: Path, processes: int
) -> Iterator[tuple[Mutant, Verdict]]:
    # It is imported once for all the workers, and without the two large packages that it does not need.
    sys.modules.update(dict.fromkeys(["torch", "cupy"], None))  # type: ignore[arg-type]
    importlib.import_module("kernel_tuner")

    def plan(control: Mutant) -> list[Check]:
        hush(scratch)
        return plan_checks(control.subject)

    controls = [each for each in mutants if each.is_control]
    plans = {control.subject.name: checks for control, checks in run_with_retry(plan, controls, processes)}

    def work(mutant: Mutant) -> Verdict:
        hush(scratch)
        checks = plans[mutant.subject.name]
        return Verdict("error", "", checks.message) if isinstance(checks, Failure) else tune(mutant, checks)

    for mutant, result in run_with_retry(work, mutants, processes):
        yield mutant, Verdict.of(result)
