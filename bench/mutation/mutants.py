"""Draws a seeded sample of each kind of edit to each subject, each with machine code of its own."""

import itertools
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from compiler import Code, compile_source
from edits import Edit, possible_edits
from pool import Failure, run_with_retry
from subject import Subject

CONTROL = "control"
# A row that ships, but that `launch` passes over where it fails.
BARRED = "barred"
# The most mutants of each kind for one subject. Barriers are few, so all of them are dropped in turn.
QUOTAS = {"barrier": 8, "bound": 3, "index": 3, "tail": 3, "reset": 3, "term": 3, "type": 3}


@dataclass(frozen=True)
class Verdict:
    """An "error" is the benchmark's or the machine's, and says nothing of the kernel."""

    outcome: Literal["accepted", "rejected", "error"]
    by: str = ""
    evidence: str = ""

    @staticmethod
    def of(result: "Verdict | Failure") -> "Verdict":
        if isinstance(result, Verdict):
            return result
        return (
            Verdict("rejected", "crash", result.message)
            if result.is_crash
            else Verdict("error", "", result.message)
        )


@dataclass
class Mutant:
    """A subject with one edit, and what became of it. A control's edit changes nothing."""

    subject: Subject
    kind: str
    number: int
    edit: Edit
    code: Code | None = None
    judge: Verdict | None = None
    autotune: Verdict | None = None
    peer: Verdict | None = None

    @property
    def id(self) -> str:
        return f"{self.subject.name}.{self.kind}" + ("" if self.is_control else f".{self.number}")

    @property
    def is_control(self) -> bool:
        return self.kind == CONTROL

    @property
    def is_faulty(self) -> bool:
        return not self.is_control and self.judge is not None and self.judge.outcome == "rejected"

    @property
    def source(self) -> str:
        return self.edit.apply(self.subject.source)


def build(mutant: Mutant) -> Code | str:
    subject = mutant.subject
    kernels = dict.fromkeys(step.kernel for step in subject.workload(subject.tuned_size).steps)
    return compile_source(mutant.source, f"{mutant.id}.cuh", list(kernels), subject.device)


def candidates(subject: Subject, kind: str) -> list[Mutant]:
    found = [Mutant(subject, kind, *each) for each in enumerate(possible_edits(subject.source, kind))]
    random.Random(f"{subject.name} {kind}").shuffle(found)
    return found


def compile_all(mutants: Sequence[Mutant], processes: int) -> None:
    for mutant, result in run_with_retry(build, mutants, processes):
        if isinstance(result, Code):
            mutant.code = result
        elif mutant.is_control or isinstance(result, Failure):
            cause = result.message if isinstance(result, Failure) else result
            print(f"!!! {mutant.id} could not be compiled: {cause}", flush=True)


def draw(subjects: Sequence[Subject], processes: int) -> tuple[list[Mutant], Counter[str]]:
    """Gives the controls and the mutants, and counts why other edits were discarded."""
    controls = [Mutant(subject, CONTROL, 0, Edit(0, 0, "")) for subject in subjects]
    compile_all(controls, processes)
    seen = {each.subject.name: {each.code.fingerprint()} for each in controls if each.code}
    drawn = [control for control in controls if control.code]
    queues = {(each.subject.name, kind): candidates(each.subject, kind) for each in drawn for kind in QUOTAS}
    missing = {stratum: QUOTAS[stratum[1]] for stratum in queues}
    discarded: Counter[str] = Counter()

    # Each round compiles a little more than is missing, and takes the results in a fixed order.
    for spare in itertools.count():
        batch = []
        for stratum, queue in queues.items():
            count = missing[stratum] and missing[stratum] + spare
            batch += queue[:count]
            del queue[:count]
        if not batch:
            break
        compile_all(batch, processes)
        for mutant in batch:
            name = mutant.subject.name
            if mutant.code is None:
                discarded["did not compile"] += 1
            elif mutant.code.fingerprint() in seen[name]:
                discarded["had the machine code of the original or of another"] += 1
            elif missing[name, mutant.kind]:
                missing[name, mutant.kind] -= 1
                seen[name].add(mutant.code.fingerprint())
                drawn.append(mutant)
    order = [subject.name for subject in subjects]
    return sorted(
        drawn, key=lambda each: (order.index(each.subject.name), not each.is_control, each.kind, each.number)
    ), discarded
