"""What the benchmark drivers share: running programs, nvcc and the tuner."""

import argparse
import json
import os
import shlex
import subprocess
import sys
import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

COMMON = Path(__file__).resolve().parent
BENCH = COMMON.parent
ROOT = BENCH.parent


@dataclass(frozen=True)
class Finished:
    output: str
    seconds: float

    def json_lines(self) -> list[Any]:
        return [json.loads(line) for line in self.output.splitlines()]


@contextmanager
def running(*command: object, env: Mapping[str, Path] | None = None) -> Iterator["subprocess.Popen[str]"]:
    """Starts a program with extra environment variables. If it outlasts the block, it is stopped."""
    words = [str(word) for word in command]
    environment = os.environ | {name: str(value) for name, value in (env or {}).items()}
    try:
        process = subprocess.Popen(words, stdout=subprocess.PIPE, text=True, env=environment)
    except OSError as error:
        sys.exit(f"cannot run {words[0]}: {error.strerror}")
    with process:
        try:
            yield process
        finally:
            process.terminate()


def run(*command: object, env: Mapping[str, Path] | None = None, timeout: float | None = None) -> Finished:
    """Runs a program with extra environment variables, and ends this one if it fails or is too slow."""
    start = time.perf_counter()
    with running(*command, env=env) as process:
        try:
            output, _ = process.communicate(timeout=timeout)
        except subprocess.TimeoutExpired:
            sys.exit(f"{shlex.join(map(str, command))} took over {timeout} s")
    if process.returncode != 0:
        sys.exit(f"{output}{shlex.join(map(str, command))} exited with {process.returncode}")
    return Finished(output, time.perf_counter() - start)


def build(source: Path, folder: Path, *include_dirs: Path, options: Sequence[object] = ()) -> Path:
    """Builds a CUDA program for this machine's GPU, and returns its path."""
    program = folder / source.stem
    includes = [f"-I{path}" for path in (COMMON, ROOT / "templates", *include_dirs)]
    run("nvcc", "-std=c++17", "-O2", "-arch=native", *includes, source, *options, "-o", program)
    return program


def cache_variables(folder: Path) -> dict[str, Path]:
    """The environment that keeps the tuner's and the driver's caches in `folder`."""
    return {"AUTOTUNE_CACHE_DIR": folder / "autotune-cache", "CUDA_CACHE_PATH": folder / "driver-cache"}


def tune_command(autotune: Path, space: Path, folder: Path, *options: object) -> list[object]:
    return [autotune.resolve(), space, "--json", "--quiet", "--out", folder / "out", *options]


def tune(autotune: Path, space: Path, folder: Path, *options: object) -> Finished:
    """Tunes a space with the output and all caches in `folder`."""
    return run(*tune_command(autotune, space, folder, *options), env=cache_variables(folder))


def add_autotune_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--autotune", type=Path, default=ROOT / "build/autotune", help="the tuner (default: build/autotune)"
    )


def parse_with_names(parser: argparse.ArgumentParser, known: Collection[str]) -> argparse.Namespace:
    """Parses a command line whose operands, `names`, choose among the known benchmarks."""
    listed = ", ".join(known)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {listed} (default: all)")
    options = parser.parse_args()
    options.names = list(dict.fromkeys(options.names or known))
    if unknown := [name for name in options.names if name not in known]:
        parser.error(f"no benchmark is called {unknown[0]}; choose from {listed}")
    return options


def choose_templates(description: str | None, known: Collection[str]) -> tuple[list[str], Path]:
    """The templates that the command line names, and the output folder, which must have their launchers."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--out", type=Path, default=ROOT / "out", help="the tuner's output (default: out)")
    options = parse_with_names(parser, known)
    for name in options.names:
        if not (options.out / f"tuned/{name}.cuh").exists():
            sys.exit(f"{options.out} has no launcher of {name}; run `autotune spaces/{name}.yaml` first")
    return options.names, options.out


def verdict(is_met: bool) -> str:
    return "met" if is_met else "MISSED"
