"""What the benchmark drivers share: running programs, nvcc and the tuner."""

import argparse
import json
import os
import shlex
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

BENCH = Path(__file__).resolve().parent
ROOT = BENCH.parent


@dataclass(frozen=True)
class Finished:
    output: str
    seconds: float

    def json_lines(self) -> list[Any]:
        return [json.loads(line) for line in self.output.splitlines()]


def run(*command: object, env: Mapping[str, Path] | None = None) -> Finished:
    """Runs a program with extra environment variables, and ends this one if it fails."""
    words = [str(word) for word in command]
    environment = os.environ | {name: str(value) for name, value in (env or {}).items()}
    start = time.perf_counter()
    try:
        process = subprocess.run(words, stdout=subprocess.PIPE, text=True, env=environment)
    except OSError as error:
        sys.exit(f"cannot run {words[0]}: {error.strerror}")
    if process.returncode != 0:
        sys.exit(f"{process.stdout}{shlex.join(words)} exited with {process.returncode}")
    return Finished(process.stdout, time.perf_counter() - start)


def build(source: Path, folder: Path, *include_dirs: Path, options: Sequence[object] = ()) -> Path:
    """Builds a CUDA program for this machine's GPU, and returns its path."""
    program = folder / source.stem
    includes = [f"-I{path}" for path in (BENCH, ROOT / "templates", *include_dirs)]
    run("nvcc", "-std=c++17", "-O2", "-arch=native", *includes, source, *options, "-o", program)
    return program


def cache_variables(folder: Path) -> dict[str, Path]:
    """The environment that keeps the tuner's and the driver's caches in `folder`."""
    return {"AUTOTUNE_CACHE_DIR": folder / "autotune-cache", "CUDA_CACHE_PATH": folder / "driver-cache"}


def tune(autotune: Path, space: Path, folder: Path, *options: object) -> Finished:
    """Tunes a space with the output and all caches in `folder`."""
    command = (autotune.resolve(), space, "--json", "--quiet", "--out", folder / "out", *options)
    return run(*command, env=cache_variables(folder))


def add_autotune_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--autotune", type=Path, default=ROOT / "build/autotune", help="the tuner (default: build/autotune)"
    )


def verdict(is_met: bool) -> str:
    return "met" if is_met else "MISSED"
