"""The tuned sgemm against cuBLAS without TF32, and conv2d against cuDNN. Every result is checked first.

Needs a GPU, nvcc, the two libraries (installed, or as NVIDIA's wheels in this Python), and the output of
`autotune spaces/NAME.yaml`.
"""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from common.harness import BENCH, build, choose_templates, run, verdict


@dataclass(frozen=True)
class Benchmark:
    source: str
    peer: str
    least_speedups: dict[str, float]  # by case; other cases are only shown


BENCHMARKS = {
    "sgemm": Benchmark("sgemm_vs_cublas.cu", "cuBLAS", {"4096^3": 0.9}),
    "conv2d": Benchmark("conv2d_vs_cudnn.cu", "cuDNN", {"3x3": 3, "7x7": 6, "15x15": 6}),
}


def library_options(name: str) -> list[str]:
    """Prefers a wheel's copy, since cuDNN is not part of the toolkit but comes with PyTorch."""
    wheels = find_spec("nvidia")
    for folder in (wheels and wheels.submodule_search_locations) or []:
        for library in Path(folder).glob(f"*/lib/lib{name}.so.*"):
            headers = library.parent.parent / "include"
            return [f"-Xcompiler=-idirafter,{headers}", f"-Xlinker={library},-rpath,{library.parent}"]
    return [f"-l{name}"]


def build_benchmark(benchmark: Benchmark, folder: Path, out: Path) -> Path:
    return build(
        BENCH / "templates" / benchmark.source, folder, out, options=library_options(benchmark.peer.lower())
    )


def compare(name: str, program: Path) -> None:
    benchmark = BENCHMARKS[name]
    results = run(program).json_lines()
    print(f"{name} on {results[0]['gpu']}, cold L2, microseconds")
    print(f"{'':8} {'tuned':>9} {benchmark.peer:>9}   speedup  target")
    for result in results:
        speedup = result["peer_us"] / result["tuned_us"]
        row = f"{result['case']:8} {result['tuned_us']:9.1f} {result['peer_us']:9.1f} {speedup:8.3f}x"
        if target := benchmark.least_speedups.get(result["case"]):
            row += f" {target:6g}x  {verdict(speedup >= target)}"
        print(row, flush=True)


def main() -> None:
    names, out = choose_templates(__doc__, BENCHMARKS)

    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor() as pool:
        programs = list(pool.map(lambda name: build_benchmark(BENCHMARKS[name], Path(scratch), out), names))
        for name, program in zip(names, programs, strict=True):
            compare(name, program)


if __name__ == "__main__":
    main()
