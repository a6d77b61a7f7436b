"""Variants a second of both tuners on a whole space."""

import math
import shutil
import statistics
import sys
from dataclasses import dataclass
from pathlib import Path

from common.harness import Finished
from tuners import Tuners, against_target, busy_shares, require_measured, show


@dataclass(frozen=True)
class PeerSample:
    """A run of Kernel Tuner on a uniform sample of a space's programs, and what it implies for them all."""

    finished: Finished
    programs: int
    whole_seconds: float
    whole_error: float

    @staticmethod
    def of(finished: Finished) -> "PeerSample":
        """Only the programs left out are estimated, so that start-up counts once, as in a whole run."""
        report = finished.json_lines()[0]
        programs = len(report["program_seconds"])
        left_out = report["programs"] - programs
        usual = report["program_seconds"][1:]  # the first is run twice, as a warm-up
        whole_seconds = finished.seconds + left_out * statistics.mean(usual)
        whole_error = statistics.stdev(usual) * math.sqrt(left_out**2 / len(usual) + left_out)
        return PeerSample(finished, programs, whole_seconds, whole_error)


def rate_text(variants: int, seconds: float) -> str:
    return f"{variants} variants in {seconds:.2f} s: {variants / seconds:.2f} a second"


def show_ours(ours: Finished, valid: int) -> None:
    report = ours.json_lines()[0]
    show("autotune", f"{rate_text(valid, ours.seconds)}; {report['reused']} reused; {busy_shares(ours)}")


def show_peer(peer: PeerSample, valid: int) -> None:
    report = peer.finished.json_lines()[0]
    measured = sum(report["variants"].values())
    phases = ", ".join(f"{phase} {seconds:.1f} s" for phase, seconds in report["phases"].items())
    if measured == valid:
        show("Kernel Tuner", f"{rate_text(valid, peer.whole_seconds)}; {phases}")
    else:
        show("Kernel Tuner", f"a sample of {measured} variants in {peer.finished.seconds:.2f} s; {phases}")
        error = peer.whole_error / peer.whole_seconds
        show("", f"projected: {rate_text(valid, peer.whole_seconds)}; standard error {error:.1%}")
    if report["valid"] != valid:
        sys.exit(f"Kernel Tuner counts {report['valid']} valid variants, and autotune {valid}")
    require_measured("Kernel Tuner", peer.finished, measured)


class Comparison:
    """Both tuners on one space, each with a folder of its own. With 0 seconds, Kernel Tuner is left out."""

    def __init__(self, tuners: Tuners, space: Path, peer_seconds: float) -> None:
        self.tuners = tuners
        self.space = space
        self.peer_seconds = peer_seconds
        self.valid = tuners.count_variants(space)
        self.our_folder = tuners.new_folder()
        self.peer_folder = tuners.new_folder()
        self.first_sample: PeerSample | None = None

    def from_empty_caches(self, target: float) -> None:
        ours = self.run_ours()
        if self.peer_seconds:
            self.first_sample = self.run_peer("--seconds", self.peer_seconds)
        self.conclude(ours, self.first_sample, target)

    def with_default_strategy(self) -> None:
        """Compares with the peer's run in from_empty_caches, which comes first.

        The default strategy may stop before it has tried every variant, so two ratios are shown.
        """
        print("With the default strategy, from empty caches.", flush=True)
        ours = self.tuners.tune_by_default(self.space, self.tuners.new_folder())
        tried = sum(ours.json_lines()[0]["variants"].values())
        show_ours(ours, tried)
        require_measured("autotune", ours, tried)
        if self.first_sample:
            sooner = self.first_sample.whole_seconds / ours.seconds
            rate_ratio = sooner * tried / self.valid
            print(
                f"  autotune tried {tried} of {self.valid} variants, at {rate_ratio:.1f} times"
                f" Kernel Tuner's variants a second, and finished {sooner:.1f} times sooner",
                flush=True,
            )

    def again(self, target: float) -> None:
        print("With the same command again. autotune reuses its trials; Kernel Tuner by default keeps none.")
        ours = self.run_ours()
        peer = self.run_peer("--programs", self.first_sample.programs) if self.first_sample else None
        self.conclude(ours, peer, target)

        print("With only the compiled code kept, so that autotune too measures all again.")
        shutil.rmtree(self.our_folder / "out")
        self.conclude(self.run_ours(), peer, target)

    def run_ours(self) -> Finished:
        ours = self.tuners.tune_all(self.space, self.our_folder)
        show_ours(ours, self.valid)
        return ours

    def run_peer(self, *limits: object) -> PeerSample:
        peer = PeerSample.of(self.tuners.sample_with_peer(self.space, self.peer_folder, *limits))
        show_peer(peer, self.valid)
        return peer

    def conclude(self, ours: Finished, peer: PeerSample | None, target: float) -> None:
        require_measured("autotune", ours, self.valid)
        if peer:
            ratio = peer.whole_seconds / ours.seconds
            print(f"  autotune is {ratio:.1f} times as fast; {against_target(ratio, target)}", flush=True)
