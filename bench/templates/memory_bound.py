"""The tuned transpose, softmax and Jacobi solver against their peers. Every result is checked first.

Needs a GPU, nvcc, cuBLAS, PyTorch for softmax, and the output of `autotune spaces/NAME.yaml`.
Shapes marked * are not among the tuned ones.
"""

import ctypes
import json
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from common.harness import BENCH, build, choose_templates, run, verdict

Shape = tuple[int, int]
Peer = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_void_p)

UNTUNED_TRANSPOSES = [
    (1024, 1024),
    (4096, 4096),
    (8191, 8193),
    (1000, 3000),
    (200000, 100),
    (100, 200000),
    (10**6, 7),
]
UNTUNED_SOFTMAXES = [(1024, 50257), (20000, 1500), (5000, 5000), (1024, 1024), (200000, 100)]
SOFTMAX_OVER_COPY = 1.2
SOFTMAX_BEST_SPEEDUP = 2
JACOBI_SPEEDUP = 3
JACOBI_SMALL_CELLS = 128 * 128


def measure(function: Any, *arguments: object) -> list[float]:
    """Calls one of the libraries' functions, each of which writes three figures."""
    figures = (ctypes.c_double * 3)()
    function(*arguments, figures)
    return list(figures)


def label(shape: Shape, tuned: list[Shape]) -> str:
    return f"{shape[0]:>8} x {shape[1]:<8}{' ' if shape in tuned else '*'}"


def compare_transpose(library: ctypes.CDLL, tuned: list[Shape]) -> None:
    print("transpose, cold L2, microseconds")
    print(f"{'':20}    tuned     geam     copy  speedup  no slower than geam")
    for shape in tuned + UNTUNED_TRANSPOSES:
        ours, geam, copy = measure(library.time_transpose, *shape)
        times = f"{ours:8.2f} {geam:8.2f} {copy:8.2f}"
        print(f"{label(shape, tuned)} {times} {geam / ours:7.3f}x  {verdict(ours <= geam)}")


def pytorch_softmax(shape: Shape, dtype_name: str) -> Any:
    """A C function that queues PyTorch's softmax on the caller's buffers and stream."""
    torch = import_module("torch")
    dtype = getattr(torch, dtype_name)
    tensors: dict[int, Any] = {}

    def tensor_at(address: int) -> Any:
        if address not in tensors:  # wrapping may synchronize, which a gated stream would not survive
            size = shape[0] * shape[1] * dtype.itemsize
            interface = {"shape": (size,), "typestr": "|u1", "data": (address, False), "version": 2}
            memory = SimpleNamespace(__cuda_array_interface__=interface)
            tensors[address] = torch.as_tensor(memory, device="cuda").view(dtype).view(shape)
        return tensors[address]

    def launch(source: int, target: int, stream: int | None) -> None:
        with torch.cuda.stream(torch.cuda.ExternalStream(stream) if stream else None):
            torch.softmax(tensor_at(source), 1, out=tensor_at(target))

    return Peer(launch)


def compare_softmax(library: ctypes.CDLL, tuned: list[Shape]) -> None:
    speedups = []
    for dtype in ("float32", "bfloat16"):
        function = getattr(library, f"time_softmax_{dtype}")
        print(f"softmax {dtype}, cold L2, microseconds")
        print(f"{'':20}    tuned  PyTorch     copy  speedup  of a copy  within {SOFTMAX_OVER_COPY}x")
        for shape in tuned + UNTUNED_SOFTMAXES:
            ours, pytorch, copy = measure(function, *shape, pytorch_softmax(shape, dtype))
            row = f"{label(shape, tuned)} {ours:8.2f} {pytorch:8.2f} {copy:8.2f}"
            row += f" {pytorch / ours:7.2f}x {ours / copy:9.3f}x"
            if shape in tuned:
                speedups.append(pytorch / ours)
                row += f"  {verdict(ours <= SOFTMAX_OVER_COPY * copy)}"
            print(row)
    outcome = f"{max(speedups):.2f}x  {verdict(max(speedups) > SOFTMAX_BEST_SPEEDUP)}"
    print(f"over {SOFTMAX_BEST_SPEEDUP}x PyTorch on its worst tuned shape and type: {outcome}")


def compare_jacobi(library: ctypes.CDLL, tuned: list[Shape]) -> None:
    print("jacobi against reading the flag each iteration, microseconds an iteration")
    print(f"{'':20} iterations    tuned  polling  speedup  {JACOBI_SPEEDUP}x on a small grid")
    for shape in tuned:
        ours, polling, iterations = measure(library.time_jacobi, *shape)
        row = f"{label(shape, tuned)} {iterations:10.0f} {ours:8.2f} {polling:8.2f} {polling / ours:7.2f}x"
        is_small = shape[0] * shape[1] <= JACOBI_SMALL_CELLS
        print(f"{row}  {verdict(polling >= JACOBI_SPEEDUP * ours)}" if is_small else row)


BENCHMARKS = {
    "transpose": ("transpose_vs_cublas.cu", ["-lcublas"], compare_transpose),
    "softmax": ("softmax_vs_pytorch.cu", [], compare_softmax),
    "jacobi": ("jacobi_vs_polling.cu", [], compare_jacobi),
}


def tuned_shapes(name: str, out: Path) -> list[Shape]:
    records = [json.loads(path.read_text()) for path in out.glob(f"records/*/{name}.json")]
    if not records:
        sys.exit(f"{out} has no record of {name}; run `autotune spaces/{name}.yaml` first")
    sizes = [winner["size"] for record in records for winner in record["instances"][0]["winners"]]
    return sorted({(size["rows"], size["columns"]) for size in sizes}, reverse=True)


def build_library(name: str, folder: Path, out: Path) -> Path:
    source, libraries, _ = BENCHMARKS[name]
    return build(
        BENCH / "templates" / source, folder, out, options=["-shared", "-Xcompiler=-fPIC", *libraries]
    )


def main() -> None:
    names, out = choose_templates(__doc__, BENCHMARKS)
    shapes = {name: tuned_shapes(name, out) for name in names}

    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor() as pool:
        libraries = list(pool.map(lambda name: build_library(name, Path(scratch), out), names))
        print(run("nvidia-smi", "--query-gpu=name", "--format=csv,noheader").output, end="")
        for name, library in zip(names, libraries, strict=True):
            print()
            BENCHMARKS[name][2](ctypes.CDLL(str(library)), shapes[name])
            sys.stdout.flush()  # a wrong result in the next one ends the process at once


if __name__ == "__main__":
    main()
