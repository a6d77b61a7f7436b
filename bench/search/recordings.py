"""Fully measured spaces, reduced to numbers and stripped of their parameters' names."""

import gzip
import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Config = tuple[Any, ...]


def milliseconds(time: object) -> float:
    """A failure is recorded as a string."""
    return float(time) if isinstance(time, int | float) else math.inf


def t4_time(result: Mapping[str, Any]) -> float:
    times = [entry["value"] for entry in result["measurements"] if entry["name"] == "time"]
    return milliseconds(times[0]) if result["invalidity"] == "correct" else math.inf


@dataclass(frozen=True)
class Recording:
    times: dict[Config, float]

    @staticmethod
    def read(path: Path) -> "Recording":
        """A gzipped T4 file or Kernel Tuner cache."""
        document = json.loads(gzip.decompress(path.read_bytes()))
        if "results" in document:
            return Recording({tuple(r["configuration"].values()): t4_time(r) for r in document["results"]})
        names = document["tune_params_keys"]
        rows = document["cache"].values()
        return Recording({tuple(row[name] for name in names): milliseconds(row["time"]) for row in rows})

    def parameters(self) -> dict[str, list[Any]]:
        return {f"p{i}": sorted(set(values)) for i, values in enumerate(zip(*self.times, strict=True))}

    def write(self, path: Path) -> Path:
        """As a Kernel Tuner cache."""
        parameters = self.parameters()
        cache = {
            ",".join(map(str, config)): dict(zip(parameters, config, strict=True))
            | ({"time": time} if time < math.inf else {"time": "RuntimeFailedConfig"})
            for config, time in self.times.items()
        }
        header = {"device_name": "gpu", "kernel_name": "kernel", "problem_size": 1, "objective": "time"}
        keys = {"tune_params_keys": list(parameters), "tune_params": parameters}
        path.write_text(json.dumps(header | keys | {"cache": cache}))
        return path

    def first_within(self, share: float, tried: Iterable[Config]) -> int | None:
        """How many evaluations it took to come within this share of the optimum."""
        limit = min(self.times.values()) * (1 + share)
        return next((number for number, config in enumerate(tried, 1) if self.times[config] <= limit), None)
