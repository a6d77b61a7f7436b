"""Runs a program that uses the GPU, for TIME_LIMIT at most."""

import os
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pool import TIME_LIMIT


@dataclass(frozen=True)
class Ended:
    status: int
    output: str

    @property
    def is_late(self) -> bool:
        return self.status in (124, 137, -9)

    def ending(self) -> str:
        how = f"stopped after {TIME_LIMIT} s" if self.is_late else f"exit {self.status}"
        return f"{how}: {' '.join(self.output.split())[-400:]}"


def run_limited(command: Sequence[object], env: Mapping[str, str] | None = None) -> Ended:
    """`timeout` ends the program's children too, and does so even if this process is gone by then."""
    words = ["timeout", "--kill-after=1", str(TIME_LIMIT - 1), *map(str, command)]
    # A pipe would stay open, and be waited for, as long as any child of the program lived.
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        status = subprocess.call(
            words, stdin=subprocess.DEVNULL, stdout=output, stderr=output, env={**os.environ, **(env or {})}
        )
        output.seek(0)
        return Ended(status, output.read())
