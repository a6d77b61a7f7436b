"""The program that compute-sanitizer watches. It launches each mutant at each size, and checks nothing."""

import pickle
import signal
import sys
from pathlib import Path

import numpy as np

from driver import Program, the_gpu
from inputs import SPACE_FILL, fill_all
from pool import TIME_LIMIT


def main() -> None:
    signal.alarm(TIME_LIMIT)
    job, progress = map(Path, sys.argv[1:])
    workloads, codes = pickle.loads(job.read_bytes())
    gpu, generator = the_gpu(), np.random.default_rng(0)
    # Each buffer is an allocation of its exact size, so that the sanitizer knows where it ends.
    addresses = [{each.name: gpu.allocate(each.bytes) for each in workload.buffers} for workload in workloads]
    contents = [fill_all(workload, SPACE_FILL, generator) for workload in workloads]
    for places, values in zip(addresses, contents, strict=True):
        for buffer, array in values.items():
            gpu.upload(places[buffer], array)
    with progress.open("w") as finished:
        for name, code in codes.items():
            program = Program(code)
            for workload, places, values in zip(workloads, addresses, contents, strict=True):
                for each in workload.buffers:
                    if each.name in values and each.role != "input":
                        gpu.upload(places[each.name], values[each.name])
                program.run(workload, places, most_iterations=2)
            print(name, file=finished, flush=True)


if __name__ == "__main__":
    main()
