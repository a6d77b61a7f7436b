"""What the comparisons of autotune and Kernel Tuner share: running the two, and describing a run."""

import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from common.harness import BENCH, Finished, cache_variables, run, tune, verdict

SPACES = BENCH / "tuning_speed/spaces"


def peer_command(space: Path, *options: object) -> list[object]:
    return [sys.executable, BENCH / "tuning_speed/kernel_tuner_peer.py", space, *options]


@dataclass(frozen=True)
class Tuners:
    autotune: Path
    scratch: Path

    def new_folder(self) -> Path:
        """For one tuner's output and caches, which so start empty."""
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def count_variants(self, space: Path) -> int:
        """It compiles the default too, so that no timed run is the first to read the headers from disk."""
        checked = run(self.autotune, "check", space, "--json", env=cache_variables(self.new_folder()))
        return int(checked.json_lines()[0]["valid"])

    def tune_all(self, space: Path, folder: Path) -> Finished:
        return tune(self.autotune, space, folder, "--strategy", "exhaustive")

    def tune_by_default(self, space: Path, folder: Path) -> Finished:
        return tune(self.autotune, space, folder)

    def sample_with_peer(self, space: Path, folder: Path, *limits: object) -> Finished:
        return run(*peer_command(space, "sample", *limits), env=cache_variables(folder))


def show(name: str, text: str) -> None:
    print(f"  {name:<14}{text}", flush=True)


def busy_shares(ours: Finished) -> str:
    time = ours.json_lines()[0].get("time", {})
    shares = [f"{key} {time[key]:.0%}" if key in time else f"no {key}" for key in ("cores_busy", "gpu_busy")]
    return ", ".join(shares)


def against_target(ratio: float, target: float) -> str:
    return f"target {target:g}: {verdict(ratio >= target)}"


def require_measured(name: str, finished: Finished, expected: int) -> None:
    """A failure is quicker than a measurement, so a run with any is no fair one."""
    counts = finished.json_lines()[0]["variants"]
    if counts.get("ok") != expected:
        sys.exit(f"{name} should have measured {expected} variants, but reports {counts}")
