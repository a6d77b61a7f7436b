"""Reads the benchmarks' spaces for programs other than the tuner.

These spaces sum floats with templates/reduce.cuh at one size. They have no constraints, list every value,
and share the grid expression that `SumSpace.grid` repeats.
"""

import itertools
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

Variant = dict[str, Any]


@dataclass(frozen=True)
class SumSpace:
    source: Path
    kernel: str
    n: int
    parameters: dict[str, list[Any]]

    @staticmethod
    def read(path: Path) -> "SumSpace":
        space = yaml.safe_load(path.read_text())
        (n,) = space["sizes"]["n"]
        return SumSpace(path.parent / space["source"], space["kernel"], n, space["parameters"])

    def variants(self) -> list[Variant]:
        combinations = itertools.product(*self.parameters.values())
        return [dict(zip(self.parameters, values, strict=True)) for values in combinations]

    def grid(self, variant: Variant) -> int:
        per_block = variant["block_size"] * variant["vector_width"] * variant["unroll"] * variant["prefetch"]
        return int(min((self.n + per_block - 1) // per_block, variant["max_blocks"]))
