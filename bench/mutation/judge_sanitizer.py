"""The judge's last stage, which runs the mutants that gave right results under compute-sanitizer.

The sanitizer starts slowly, so one run takes several mutants, and its reports tell them apart by their files'
names. initcheck is left out, since the first stage poisons all that a kernel has not written.
"""

import math
import pickle
import re
import sys
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from pathlib import Path

from limited import run_limited
from mutants import Mutant, Verdict
from sizes import allowed_sizes, judged_sizes
from subject import Size, Subject

# Each tool has its options. Only racecheck goes on after an error, so only its later reports matter.
TOOLS = {
    "memcheck": ["--padding", "1024", "--print-limit", "4"],
    "racecheck": ["--print-limit", "0"],
    "synccheck": ["--print-limit", "4"],
}
# Each run needs a port of its own, and by default there are only ten.
COMMON_OPTIONS = ["--show-backtrace", "device", "--report-api-errors", "no", "--max-connections", "256"]
PREFIX = "========="
MOST_MEMCHECK_ELEMENTS = 20_000


@dataclass(frozen=True)
class Batch:
    """Mutants of one subject, for one run of one tool."""

    tool: str
    mutants: list[Mutant]


def watched_sizes(subject: Subject, tool: str) -> list[Size]:
    """An access just outside a buffer may need a particular size, and memcheck is quick enough for many."""
    small = [size for size in judged_sizes(subject) if math.prod(size.values()) <= MOST_MEMCHECK_ELEMENTS]
    return allowed_sizes(subject, subject.watched) + (small if tool == "memcheck" else [])


def errors_in(output: str) -> list[str]:
    """The reports of errors in kernels, each on one line. A report's later lines are indented."""
    reports: list[list[str]] = []
    for line in output.splitlines():
        text = line.removeprefix(PREFIX)
        if text == line or not text.strip():
            continue
        if reports and text.startswith("  "):
            reports[-1].append(text.strip())
        else:
            reports.append([text.strip()])
    return [
        " ".join(report)
        for report in reports
        if not report[0].lower().startswith("warning")
        and ("Race reported" in report[0] or any(line.startswith("at ") for line in report[1:]))
    ]


def brief(report: str) -> str:
    """Leaves out the kernel's signature, which is most of a report."""
    return re.sub(r" at .*?(?:\+0x[0-9a-f]+)? in (\S+:\d+)", r" in \1", report)[:300]


def watch(batch: Batch, scratch: Path) -> tuple[list[tuple[Mutant, Verdict]], list[Batch]]:
    """Gives the verdicts that one run settles, and the batches that are left to run."""
    subject, folder = batch.mutants[0].subject, Path(tempfile.mkdtemp(dir=scratch))
    workloads = [subject.workload(size) for size in watched_sizes(subject, batch.tool)]
    job, progress = folder / "job", folder / "progress"
    job.write_bytes(pickle.dumps((workloads, {mutant.id: mutant.code for mutant in batch.mutants})))
    progress.touch()
    options = ["--tool", batch.tool, *TOOLS[batch.tool], *COMMON_OPTIONS]
    ended = run_limited(
        ["compute-sanitizer", *options, sys.executable, Path(__file__).with_name("watched.py"), job, progress]
    )

    finished = len(progress.read_text().split())
    is_complete = finished == len(batch.mutants) and not ended.is_late and " SUMMARY: " in ended.output
    verdicts: dict[int, Verdict] = {}
    is_attributed = True
    for report in errors_in(ended.output):
        named = [
            at
            for at, each in enumerate(batch.mutants)
            if f"{each.id}.cuh" in report or len(batch.mutants) == 1
        ]
        is_attributed &= bool(named)
        for at in named:
            verdicts.setdefault(at, Verdict("rejected", batch.tool, brief(report)))

    if is_attributed and is_complete and (batch.tool == "racecheck" or not verdicts):
        settled = len(batch.mutants)
    elif is_attributed and verdicts:
        settled = max(verdicts) + 1
    elif len(batch.mutants) == 1 or (finished == 0 and is_attributed):
        # If not even the first was launched, the sanitizer itself is at fault, and more runs would not help.
        return [(mutant, Verdict("error", batch.tool, ended.ending())) for mutant in batch.mutants], []
    else:
        return [], [replace(batch, mutants=[mutant]) for mutant in batch.mutants]
    known = [
        (mutant, verdicts.get(at, Verdict("accepted"))) for at, mutant in enumerate(batch.mutants[:settled])
    ]
    return known, [replace(batch, mutants=batch.mutants[settled:])] if batch.mutants[settled:] else []


def watch_all(
    groups: Sequence[list[Mutant]], scratch: Path, processes: int
) -> Iterator[tuple[str, Mutant, Verdict]]:
    """Gives each tool's verdict on each mutant. Each group is of one subject, and begins with its control."""
    with ThreadPoolExecutor(processes) as threads:
        batches = [Batch(tool, group) for tool in TOOLS for group in groups]
        running = {threads.submit(watch, batch, scratch): batch for batch in batches}
        while running:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                batch = running.pop(future)
                try:
                    known, left = future.result()
                except Exception as error:
                    failure = Verdict("error", batch.tool, repr(error))
                    known, left = [(each, failure) for each in batch.mutants], []
                running |= {threads.submit(watch, each, scratch): each for each in left}
                yield from ((batch.tool, mutant, verdict) for mutant, verdict in known)
