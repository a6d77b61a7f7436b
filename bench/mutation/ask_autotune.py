"""Has autotune tune a space whose only variant is a mutant, which so ships unless a check stops it."""

import re
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

import yaml
from limited import run_limited
from mutants import Mutant, Verdict
from pool import MOST_RETRIES

FAILED_CHECK = re.compile(r"\b(wrong_result|out_of_bounds|crash|timeout)\b")
NO_CHECK = re.compile(r"\b(compile_error|over_limit)\b")


def write_space(mutant: Mutant, folder: Path) -> Path:
    subject = mutant.subject
    (folder / subject.source_file.name).write_text(mutant.source)
    space = folder / subject.space.name
    space.write_text(yaml.safe_dump(subject.document | {"source": subject.source_file.name}, sort_keys=False))
    return space


def tune(autotune: Path, mutant: Mutant, scratch: Path) -> Verdict:
    folder = Path(tempfile.mkdtemp(prefix=f"{mutant.id}-", dir=scratch))
    out = folder / "out"
    # With CUDACXX empty, NVRTC compiles everything, so the tuner checks the code that the judge saw.
    environment = {"CUDACXX": "", "AUTOTUNE_CACHE_DIR": str(scratch / "autotune-cache")}
    ended = run_limited(
        [autotune, write_space(mutant, folder), "--out", out, "--jobs", 2, "--quiet"], environment
    )
    message = ended.output.strip().replace(f"{folder}/", "")
    if any(out.glob("records/*/*.json")) or (out / "tuned_params.h").exists():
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
    """The other runs on the GPU may cause an error or a timeout, so these are tried again in less company."""
    again: list[Mutant] = []
    for mutant, verdict in tune_each(autotune, mutants, scratch, processes):
        is_doubtful = verdict.outcome == "error" or verdict.by == "timeout"
        if is_doubtful and (mutant.is_control or len(again) < MOST_RETRIES):
            print(f"autotune will try {mutant.id} again, after {verdict.evidence}", flush=True)
            again.append(mutant)
        else:
            yield mutant, verdict
    yield from tune_each(autotune, again, scratch, max(1, processes // 3))
