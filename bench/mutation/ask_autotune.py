"""Has autotune tune a space whose only variant is a mutant, which so ships unless a check stops it."""

import json
import math
import re
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import Any

import yaml

from limited import run_limited
from mutants import BARRED, Mutant, Verdict
from pool import MOST_RETRIES

FAILED_CHECK = re.compile(r"\b(wrong_result|out_of_bounds|crash|timeout)\b")
NO_CHECK = re.compile(r"\b(compile_error|over_limit)\b")


def write_space(mutant: Mutant, folder: Path) -> Path:
    subject = mutant.subject
    (folder / subject.source_file.name).write_text(mutant.source)
    space = folder / subject.space.name
    space.write_text(yaml.safe_dump(subject.document | {"source": subject.source_file.name}, sort_keys=False))
    return space


def bar_on(mutant: Mutant, record: dict[str, Any]) -> str:
    """What keeps the launcher from taking the mutant where the judge saw it fail, if anything."""
    assert mutant.judge is not None
    (code,) = record["instances"][0]["code"]
    if "least alignment" in mutant.judge.evidence and code.get("alignments"):
        return "alignment"
    place = re.match(r"at ((?:\w+=\d+ ?)+)", mutant.judge.evidence)
    if place is None:
        return ""
    size = {name: int(value) for name, value in re.findall(r"(\w+)=(\d+)", place[1])}
    limits = code.get("limits", {})
    largest = max(buffer.bytes for buffer in mutant.subject.workload(size).buffers)
    is_barred = largest > limits.get("buffer_bytes", math.inf) or any(
        size[name] > most for name, most in limits.get("sizes", {}).items()
    )
    return "size" if is_barred else ""


def tune(autotune: Path, mutant: Mutant, scratch: Path) -> Verdict:
    folder = Path(tempfile.mkdtemp(prefix=f"{mutant.id}-", dir=scratch))
    out = folder / "out"
    # With CUDACXX empty, NVRTC compiles everything, so the tuner checks the code that the judge saw.
    environment = {"CUDACXX": "", "AUTOTUNE_CACHE_DIR": str(scratch / "autotune-cache")}
    ended = run_limited(
        [autotune, write_space(mutant, folder), "--out", out, "--jobs", 2, "--quiet"], environment
    )
    message = ended.output.strip().replace(f"{folder}/", "")
    for record in out.glob("records/*/*.json"):
        if not mutant.is_control and (bar := bar_on(mutant, json.loads(record.read_text()))):
            return Verdict("rejected", f"{BARRED} by {bar}", message)
        return Verdict("accepted", "", message)
    if ended.status == 1 and not NO_CHECK.search(message):
        status = FAILED_CHECK.search(message)
        return Verdict("rejected", status[0] if status else "", message)
    return Verdict("error", "", ended.ending())


def tune_each(
    autotune: Path, mutants: Sequence[Mutant], scratch: Path, processes: int
) -> Iterator[tuple[Mutant, Verdict]]:
    with ThreadPoolExecutor(processes) as threads:
        running = {threads.submit(tune, autotune, mutant, scratch): mutant for mutant in mutants}
        try:
            for future in as_completed(running):
                error = future.exception()
                yield running[future], Verdict("error", "", repr(error)) if error else future.result()
        finally:
            threads.shutdown(cancel_futures=True)


def ask_autotune(
    autotune: Path, mutants: Sequence[Mutant], scratch: Path, processes: int
) -> Iterator[tuple[Mutant, Verdict]]:
    """The other runs on the GPU may cause an error or a timeout. They also take the memory and the time that
    checks at large sizes need. So such runs are repeated with the GPU to themselves."""
    again: list[Mutant] = []
    retries = 0
    for mutant, verdict in tune_each(autotune, mutants, scratch, processes):
        is_doubtful = verdict.outcome == "error" or verdict.by == "timeout"
        retries += is_doubtful
        has_survived = verdict.outcome == "accepted" and not mutant.is_control
        if has_survived or (is_doubtful and (mutant.is_control or retries <= MOST_RETRIES)):
            print(f"autotune will try {mutant.id} again, which was {verdict.outcome}", flush=True)
            again.append(mutant)
        else:
            yield mutant, verdict
    yield from tune_each(autotune, again, scratch, 1)
