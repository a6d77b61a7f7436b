"""Saves the mutants and their verdicts as JSON, and reads them back."""

import hashlib
import json
import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from edits import Edit
from mutants import Mutant, Verdict
from subject import Subject


def fingerprint(subject: Subject) -> str:
    """A verdict holds as long as the source and its launch stay the same."""
    return hashlib.sha256(f"{subject.source}{subject.constants}{subject.tuned_size}".encode()).hexdigest()


def entry(mutant: Mutant) -> dict[str, Any]:
    subject = mutant.subject
    verdicts = {"judge": mutant.judge, "autotune": mutant.autotune, "kernel_tuner": mutant.peer}
    return {
        "id": mutant.id,
        "subject": subject.name,
        "fingerprint": fingerprint(subject),
        "kind": mutant.kind,
        "number": mutant.number,
        "file": subject.source_file.name,
        "line": mutant.edit.line(subject.source),
        "change": mutant.edit.describe(subject.source),
        "edit": asdict(mutant.edit),
        "faulty": mutant.is_faulty,
        **{name: asdict(verdict) if verdict else None for name, verdict in verdicts.items()},
    }


def save(path: Path, mutants: Sequence[Mutant], seconds: dict[str, float]) -> None:
    path.write_text(json.dumps({"seconds": seconds, "mutants": list(map(entry, mutants))}, indent=1) + "\n")


def load_judged(path: Path, subjects: Sequence[Subject]) -> list[Mutant]:
    """The file's mutants of these subjects, with all verdicts but autotune's."""
    by_name = {subject.name: subject for subject in subjects}
    mutants = []
    for each in json.loads(path.read_text())["mutants"]:
        if subject := by_name.get(each["subject"]):
            if each["fingerprint"] != fingerprint(subject):
                sys.exit(f"{subject.name} has changed since {path} was written; judge it again")
            judge, peer = (
                Verdict(**each[name]) if each[name] else None for name in ("judge", "kernel_tuner")
            )
            mutants.append(
                Mutant(subject, each["kind"], each["number"], Edit(**each["edit"]), judge=judge, peer=peer)
            )
    return mutants
