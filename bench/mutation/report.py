"""Prints the verdicts as they come, and the tables at the end."""

import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from mutants import BARRED, Mutant, Verdict

TARGET_SHARE = 0.99
TARGET_FAULTY = 200
CONTROL_FAILED = "!!! CONTROL FAILED: "
COLUMNS = ("mutants", "faulty", "sanitizer only", "autotune", "Kernel Tuner")


class Phases:
    """Times the phases, and lets the later ones run even if one fails."""

    def __init__(self, after_each: Callable[[dict[str, float]], None]) -> None:
        self.after_each = after_each
        self.seconds: dict[str, float] = {}
        self.failed: list[str] = []

    @contextmanager
    def timing(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        try:
            yield
        except Exception:
            self.failed.append(name)
            print(f"!!! The phase '{name}' failed:\n{traceback.format_exc()}")
        self.seconds[name] = round(time.perf_counter() - start, 1)
        print(f"== {name}: {self.seconds[name]} s", flush=True)
        self.after_each(self.seconds)


def one_line(verdict: Verdict, width: int) -> str:
    by = f" ({verdict.by})" if verdict.by else ""
    return f"{verdict.outcome}{by} {' '.join(verdict.evidence.split())[:width]}".rstrip()


def announce(who: str, mutant: Mutant, verdict: Verdict) -> None:
    if mutant.is_control and verdict.outcome != "accepted":
        print(f"{CONTROL_FAILED}{who} on {mutant.id}: {one_line(verdict, 600)}", flush=True)
    else:
        print(
            f"{who} {mutant.id}: {one_line(verdict, 500 if verdict.outcome == 'error' else 130)}", flush=True
        )


def locate(mutant: Mutant) -> str:
    source, file = mutant.subject.source, mutant.subject.source_file.name
    return f"{mutant.id}  {file}:{mutant.edit.line(source)}  {mutant.edit.describe(source)}"


def verdicts_on(mutant: Mutant) -> dict[str, Verdict]:
    every = {"judge": mutant.judge, "autotune": mutant.autotune, "Kernel Tuner": mutant.peer}
    return {who: verdict for who, verdict in every.items() if verdict}


class Summary:
    def __init__(self, everything: Sequence[Mutant]) -> None:
        self.everything = everything
        self.controls = {each.subject.name: each for each in everything if each.is_control}
        self.mutants = [each for each in everything if not each.is_control]
        self.faulty = [each for each in self.mutants if each.is_faulty]

    def is_caught(self, who: str, mutant: Mutant) -> bool:
        """A tuner that does not accept the unmutated kernel gets no credit for rejecting its mutants."""
        on_mutant, on_control = (
            verdicts_on(each).get(who) for each in (mutant, self.controls[mutant.subject.name])
        )
        return bool(
            on_mutant and on_control and (on_mutant.outcome, on_control.outcome) == ("rejected", "accepted")
        )

    def print_row(self, label: str, mutants: Sequence[Mutant]) -> None:
        faulty = [each for each in mutants if each.is_faulty]
        unseen = sum(each.judge is not None and "check" in each.judge.by for each in faulty)
        caught = [
            sum(self.is_caught(who, each) for each in faulty) if self.was_asked(who) else "-"
            for who in COLUMNS[3:]
        ]
        cells = zip((len(mutants), len(faulty), unseen, *caught), COLUMNS, strict=True)
        print(f"{label:<12}" + "".join(f"{cell:>{len(column) + 2}}" for cell, column in cells))

    def was_asked(self, who: str) -> bool:
        return any(who in verdicts_on(each) for each in self.everything)

    def print_table(self, title: str, key: Callable[[Mutant], str]) -> None:
        print(f"\n{title:<12}  " + "  ".join(COLUMNS))
        for label in dict.fromkeys(map(key, self.mutants)):
            self.print_row(label, [each for each in self.mutants if key(each) == label])
        self.print_row("all", self.mutants)

    def print_survivors(self) -> None:
        survivors = [each for each in self.faulty if each.autotune and each.autotune.outcome == "accepted"]
        print(f"\n{len(survivors)} faulty mutants reached the header.")
        for mutant in survivors:
            assert mutant.judge is not None
            peer = f"; Kernel Tuner: {mutant.peer.outcome}" if mutant.peer else ""
            print(f"{locate(mutant)}\n    {mutant.judge.by}: {mutant.judge.evidence}{peer}")

    def troubles(self) -> list[str]:
        """The errors of the benchmark, and the controls that were not accepted."""
        return [
            (CONTROL_FAILED if each.is_control else "") + f"{who} on {each.id}: {one_line(verdict, 300)}"
            for each in self.everything
            for who, verdict in verdicts_on(each).items()
            if verdict.outcome == "error" or (each.is_control and verdict.outcome == "rejected")
        ]

    def print_all(self, seconds: dict[str, float]) -> None:
        self.print_survivors()
        print(
            f"\n{len(self.troubles())} errors or failed controls.",
            *self.troubles(),
            sep="\n",
        )
        self.print_table("Kind", lambda each: each.kind)
        self.print_table("Kernel", lambda each: each.subject.kernel)
        print()
        for who in filter(self.was_asked, COLUMNS[3:]):
            caught = sum(self.is_caught(who, each) for each in self.faulty)
            share = caught / max(1, len(self.faulty))
            print(f"{who} caught {caught} of {len(self.faulty)} faulty mutants: {share:.1%}")
            if who == "autotune":
                barred = sum(
                    bool(each.autotune and each.autotune.by.startswith(BARRED)) for each in self.faulty
                )
                print(f"  {barred} of those ship, but are barred where the judge saw them fail")
                is_met = share >= TARGET_SHARE and len(self.faulty) >= TARGET_FAULTY
                result = "met" if is_met else "MISSED"
                print(f"  target {TARGET_SHARE:.0%} of at least {TARGET_FAULTY}: {result}")
        phases = ", ".join(f"{name} {taken}" for name, taken in seconds.items())
        print(f"Seconds: {phases}; {sum(seconds.values()):.0f} in all", flush=True)
