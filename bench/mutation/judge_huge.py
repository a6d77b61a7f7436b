"""The judge's second stage, which tries a narrower type where 32 bits no longer hold an index.

The host would take too long over these results, so the ends of each are compared with the unmutated kernel's.
"""

from dataclasses import replace

import numpy as np

from compiler import Code
from driver import Program, the_gpu
from inputs import POISONS, SPACE_FILL, decode, draw_fill, poisoned
from mutants import Mutant, Verdict
from pool import CrashError
from sizes import allowed_sizes
from subject import Array, Buffer, Values, Workload, describe, storage_type

PERIOD = 100_003  # The inputs repeat after a prime, so that no wrapped index finds the right value.
END_ELEMENTS = 2**18
TOLERANCE = 0.05  # The first stage has judged the rounding, and a wrapped index does far more harm.


def fill(buffer: Buffer, address: int, seed: int) -> None:
    part = replace(buffer, count=min(buffer.count, PERIOD))
    generator = np.random.default_rng(seed)
    the_gpu().upload(
        address, poisoned(part, POISONS[0]) if part.fill is None else draw_fill(part, SPACE_FILL, generator)
    )
    filled = part.bytes
    while filled < buffer.bytes:
        the_gpu().copy(address + filled, address, min(filled, buffer.bytes - filled))
        filled *= 2


def read_ends(buffer: Buffer, address: int) -> Array:
    ends = np.empty((2, min(buffer.count, END_ELEMENTS)), storage_type(buffer.type))
    the_gpu().download(ends[0], address)
    the_gpu().download(ends[1], address + buffer.bytes - ends[1].nbytes)
    return decode(ends, buffer.type)


def results_of(code: Code, workload: Workload, addresses: dict[str, int]) -> Values:
    for seed, buffer in enumerate(workload.buffers):
        fill(buffer, addresses[buffer.name], seed)
    Program(code).run(workload, addresses, most_iterations=1)
    return {each.name: read_ends(each, addresses[each.name]) for each in workload.buffers if each.is_result}


def examine_huge(mutant: Mutant, control: Mutant) -> Verdict:
    assert mutant.code is not None and control.code is not None
    for size in allowed_sizes(mutant.subject, mutant.subject.huge):
        workload = mutant.subject.workload(size)
        addresses = {buffer.name: the_gpu().allocate(buffer.bytes) for buffer in workload.buffers}
        try:
            right = results_of(control.code, workload, addresses)
        except CrashError as error:
            raise RuntimeError(f"the unmutated kernel faults at {describe(size)}: {error}") from error
        if not all(np.isfinite(values).all() for values in right.values()):
            raise RuntimeError(f"the unmutated kernel's results at {describe(size)} are not finite")
        try:
            got = results_of(mutant.code, workload, addresses)
        except CrashError as error:
            raise CrashError(f"at {describe(size)}: {error}") from error
        for address in addresses.values():
            the_gpu().free(address)
        for name, values in right.items():
            if not np.allclose(got[name], values, TOLERANCE, TOLERANCE * abs(values).mean()):
                return Verdict(
                    "rejected", "output", f"at {describe(size)}: {name} is not the unmutated kernel's"
                )
    return Verdict("accepted")
