"""The judge's first stage, which compares a mutant's results with the model's at many sizes."""

import pickle
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from compiler import Code, compile_source
from driver import Program, the_gpu
from inputs import POISONS, SPACE_FILL, Draw, decode, make_draw
from mutants import Mutant, Verdict
from pool import CrashError
from sizes import judged_sizes
from subject import Array, Buffer, Device, Step, Subject, Values, Workload, describe, storage_type

ARENA_BYTES = 2**26
GUARD_BYTES = 8192
ALLOCATION_ALIGNMENT = 256
MOST_ITERATIONS = 320  # This is over twice what any right kernel here needs.


@dataclass(frozen=True)
class Trial:
    """Launches at one size, each with other inputs, and all on the same scratch."""

    workload: Workload
    draws: list[Draw]
    is_last_misaligned: bool


def write_trials(subject: Subject, path: Path) -> None:
    """The space's own inputs come first, so that evidence from any others shows that these gave none."""
    generator = np.random.default_rng(0)
    workloads = [subject.workload(size) for size in judged_sizes(subject)]
    with path.open("wb") as file:
        for styles in ((SPACE_FILL, SPACE_FILL), subject.styles):
            for workload in workloads:
                draws = [make_draw(subject, workload, style, generator) for style in styles]
                pickle.dump(Trial(workload, draws, SPACE_FILL in styles), file, pickle.HIGHEST_PROTOCOL)


def read_trials(path: Path) -> Iterator[Trial]:
    with path.open("rb") as file:
        while file.peek(1):
            yield pickle.load(file)


def compile_dirtier(device: Device) -> Code:
    source = Path(__file__).with_name("dirty_shared.cuh")
    code = compile_source(source.read_text(), source.name, ["dirty_shared"], device)
    if isinstance(code, str):
        raise RuntimeError(code)
    return code


@cache
def arena() -> int:
    return the_gpu().allocate(ARENA_BYTES)


def lay_out(buffers: list[Buffer], is_misaligned: bool) -> tuple[dict[str, slice], int]:
    """Puts the buffers between guard zones. A misaligned one is aligned only as its space promises."""
    places, end = {}, 0
    for buffer in buffers:
        start = (
            -(-end // ALLOCATION_ALIGNMENT) * ALLOCATION_ALIGNMENT
            + GUARD_BYTES
            + is_misaligned * buffer.align
        )
        end = start + buffer.bytes
        places[buffer.name] = slice(start, end)
    return places, end + GUARD_BYTES


def wrong_element(buffer: Buffer, stored: Array, draw: Draw) -> str | None:
    got = decode(stored.view(storage_type(buffer.type)), buffer.type)
    right, tolerance = draw.expected[buffer.name]
    wrong = np.flatnonzero(~(abs(got - right) <= tolerance))
    if wrong.size == 0:
        return None
    first = wrong[0]
    share = f"{wrong.size} of {got.size} wrong"
    return f"{buffer.name}[{first}] is {got[first]:.8g}, not {right[first]:.8g} ({share})"


def stray_write(before: Array, after: Array, buffers: list[Buffer], places: dict[str, slice]) -> str | None:
    is_changed = before != after
    for buffer in buffers:
        if buffer.role != "input":
            is_changed[places[buffer.name]] = False
    if not is_changed.any():
        return None
    at = int(is_changed.argmax())
    name = min(places, key=lambda name: max(places[name].start - at, at - places[name].stop))
    return f"it wrote byte {at - places[name].start} of {name}, which it may not"


class Examination:
    """The launches of one mutant."""

    def __init__(self, code: Code, dirtier: Code, device: Device) -> None:
        self.program = Program(code)
        self.dirtier = Program(dirtier)
        self.dirtying = Step("dirty_shared", (8 * device.sm_count, 1, 1), (256, 1, 1), 0, ["pattern"])
        self.launches = 0

    def launch(self, workload: Workload, draw: Draw, is_misaligned: bool, scratch: Values) -> str | None:
        """Gives what was wrong, if anything. `scratch` carries those buffers from one launch to the next."""
        poison = POISONS[self.launches % len(POISONS)]
        self.launches += 1
        places, length = lay_out(workload.buffers, is_misaligned)
        assert length <= ARENA_BYTES
        before = np.full(length, poison, np.uint8)
        for name, contents in (draw.contents | scratch).items():
            before[places[name]] = contents.view(np.uint8)

        after = np.empty_like(before)
        the_gpu().upload(arena(), before)
        self.dirtier.launch(self.dirtying, {"pattern": bytes([poison] * 4)})
        self.program.run(
            workload, {name: arena() + place.start for name, place in places.items()}, MOST_ITERATIONS
        )
        the_gpu().download(after, arena())

        scratch |= {
            each.name: after[places[each.name]] for each in workload.buffers if each.role == "scratch"
        }
        faults = (
            wrong_element(each, after[places[each.name]], draw) for each in workload.buffers if each.is_result
        )
        return next(filter(None, faults), None) or stray_write(before, after, workload.buffers, places)

    def try_out(self, trial: Trial) -> str | None:
        scratch: Values = {}
        for number, draw in enumerate(trial.draws, 1):
            is_misaligned = trial.is_last_misaligned and number == len(trial.draws)
            where = f"at {describe(trial.workload.size)}, launch {number}, with {draw.style} inputs"
            where += " at their least alignment" if is_misaligned else ""
            try:
                if fault := self.launch(trial.workload, draw, is_misaligned, scratch):
                    return f"{where}: {fault}"
            except CrashError as error:
                raise CrashError(f"{where}: {error}") from error
        return None


def examine(mutant: Mutant, trials: Path, dirtier: Code) -> Verdict:
    assert mutant.code is not None
    examination = Examination(mutant.code, dirtier, mutant.subject.device)
    for trial in read_trials(trials):
        if fault := examination.try_out(trial):
            return Verdict("rejected", "output", fault)
    return Verdict("accepted", "", f"right in {examination.launches} launches")
