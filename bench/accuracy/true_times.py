"""Builds judge.cu for a space, and reads its times."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypedDict

from common.harness import build, run
from common.plain_space import PlainSpace, Variant, substitute

HERE = Path(__file__).resolve().parent
CARVEOUTS = {"none": "std::nullopt", "l1": "0u", "equal": "50u", "shared": "100u"}
TIMEOUT_SECONDS = 40


class Times(TypedDict):
    """A variant's microseconds a launch in the survey and in two sets, each of so many rounds."""

    survey_us: float
    first_us: float
    second_us: float
    rounds: int


def argument_code(space: PlainSpace, argument: dict[str, Any]) -> str:
    """As an Argument of problem.cuh."""
    match argument:
        case {"type": "int64", "value": value}:
            return f"scalar<long long>({space.evaluate(value)})"
        case {"type": "float32", "value": value}:
            return f"scalar<float>({float(value)}f)"
        case {"type": "float32", "role": "input" | "inout" as role, "fill": {"uniform": [low, high]}}:
            return f"{{Role::{role}, {space.evaluate(argument['count'])}, {float(low)}f, {float(high)}f}}"
        case {"type": "float32", "role": "output"}:
            return f"{{Role::output, {space.evaluate(argument['count'])}}}"
        case {"type": "float32" | "uint32", "role": "scratch"} if argument.get("fill", 0) == 0:
            return f"{{Role::scratch, {space.evaluate(argument['count'])}}}"
    raise ValueError(f"the judge cannot supply the argument {argument}")


def variant_code(space: PlainSpace, entry: dict[str, Any], variant: Variant) -> str:
    """As a Variant of problem.cuh. `entry` is the part of the space that has its `kernel` and `launch`."""
    launch = entry["launch"]
    if unknown := launch.keys() - {"grid", "block", "cache"}:
        raise ValueError(f"the judge cannot launch with {', '.join(sorted(unknown))}")
    grid, block = (", ".join(map(str, space.extents(launch[key], variant))) for key in ("grid", "block"))
    carveout = CARVEOUTS[substitute(launch.get("cache", "none"), variant)]
    return f"{{address_of({substitute(entry['kernel'], variant)}), dim3({grid}), dim3({block}), {carveout}}}"


def problem_code(space: PlainSpace) -> str:
    document = space.document
    reference = document["verify"]["reference"]
    lines = [
        '#include "problem.cuh"',
        *(f'#include "{(space.folder / entry["source"]).resolve()}"' for entry in (document, reference)),
        "judge::Problem judge::problem() { return {{",
        *(f"{argument_code(space, argument)}," for argument in document["arguments"]),
        f"}}, {variant_code(space, reference, {})}, {{",
        *(f"{variant_code(space, document, variant)}," for variant in space.variants()),
        "}}; }",
    ]
    return "\n".join(lines) + "\n"


def build_judge(space: PlainSpace, folder: Path) -> Path:
    problem = folder / "problem.cu"
    problem.write_text(problem_code(space))
    return build(HERE / "judge.cu", folder, HERE, options=[problem, "--threads", 2])


def run_judge(program: Path, launches: str, contenders: Iterable[int]) -> list[Times]:
    """In the order of the space's variants. Those with the indices `contenders` get the most rounds."""
    return run(program, launches, *contenders, timeout=TIMEOUT_SECONDS).json_lines()


def best_index(times: list[Times]) -> int:
    """By the first set alone, so that the best's time in the second is free of the luck that picked it."""
    most = max(each["rounds"] for each in times)
    contenders = (index for index, each in enumerate(times) if each["rounds"] == most)
    return min(contenders, key=lambda index: times[index]["first_us"])
