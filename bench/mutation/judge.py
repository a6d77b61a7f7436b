"""Decides which mutants are really faulty, in three stages that use nothing of the tuner's."""

from collections.abc import Sequence
from pathlib import Path

from judge_huge import examine_huge
from judge_outputs import compile_dirtier, examine, write_trials
from judge_sanitizer import TOOLS, watch_all
from mutants import Mutant, Verdict
from pool import Failure, run_all, run_with_retry
from report import Phases, announce

HUGE_PROCESSES = 2  # Each may hold 35 GB.


class Judge:
    def __init__(self, mutants: Sequence[Mutant], scratch: Path, processes: int) -> None:
        self.mutants = mutants
        self.scratch = scratch
        self.processes = processes
        self.controls = {each.subject.name: each for each in mutants if each.is_control}

    def decide(self, phases: Phases) -> None:
        with phases.timing("judge: models"):
            self.write_all_trials()
        with phases.timing("judge: outputs"):
            self.compare_outputs()
        with phases.timing("judge: huge sizes"):
            self.try_huge_sizes()
        with phases.timing("judge: sanitizer"):
            self.sanitize()

    def trials_of(self, mutant: Mutant) -> Path:
        return self.scratch / f"{mutant.subject.name}.trials"

    def passed(self) -> list[Mutant]:
        return [each for each in self.mutants if each.judge and each.judge.outcome == "accepted"]

    def enter(self, mutant: Mutant, verdict: Verdict) -> None:
        mutant.judge = verdict
        announce("judge", mutant, verdict)

    def write_all_trials(self) -> None:
        def write(control: Mutant) -> None:
            write_trials(control.subject, self.trials_of(control))

        for control, result in run_all(write, list(self.controls.values()), self.processes):
            if isinstance(result, Failure):
                self.enter(control, Verdict.of(result))

    def compare_outputs(self) -> None:
        ((_, dirtier),) = run_all(compile_dirtier, [self.mutants[0].subject.device], 1)
        if isinstance(dirtier, Failure):
            raise RuntimeError(dirtier.message)
        # A control goes through every trial, so the controls start first.
        waiting = sorted(
            (each for each in self.mutants if not each.judge), key=lambda each: not each.is_control
        )
        for mutant, result in run_with_retry(
            lambda each: examine(each, self.trials_of(each), dirtier), waiting, self.processes
        ):
            self.enter(mutant, Verdict.of(result))
        for mutant in self.mutants:
            control = self.controls[mutant.subject.name]
            if not mutant.is_control and control.judge and control.judge.outcome != "accepted":
                mutant.judge = Verdict("error", "", "the judge did not accept the unmutated kernel")

    def try_huge_sizes(self) -> None:
        def work(mutant: Mutant) -> Verdict:
            return examine_huge(mutant, self.controls[mutant.subject.name])

        narrowed = [each for each in self.passed() if each.kind == "type"]
        for mutant, result in run_with_retry(work, narrowed, min(HUGE_PROCESSES, self.processes)):
            if Verdict.of(result).outcome != "accepted":
                self.enter(mutant, Verdict.of(result))

    def sanitize(self) -> None:
        passed = sorted(self.passed(), key=lambda each: not each.is_control)
        groups = [[each for each in passed if each.subject.name == name] for name in self.controls]
        verdicts: dict[tuple[str, str], Verdict] = {}
        for tool, mutant, verdict in watch_all(list(filter(None, groups)), self.scratch, self.processes):
            verdicts[tool, mutant.id] = verdict
            if verdict.outcome != "accepted":
                announce("judge", mutant, verdict)
        for mutant in passed:
            control = self.controls[mutant.subject.name]
            # A tool that does not pass the unmutated kernel is no evidence against its mutants.
            tools = [
                tool
                for tool in TOOLS
                if mutant is control or verdicts[tool, control.id].outcome == "accepted"
            ]
            for outcome in ("error", "rejected"):
                found = [
                    verdicts[tool, mutant.id]
                    for tool in tools
                    if verdicts[tool, mutant.id].outcome == outcome
                ]
                if found:
                    mutant.judge = Verdict(
                        found[0].outcome, "+".join(each.by for each in found), found[0].evidence
                    )
