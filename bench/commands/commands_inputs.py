"""Inputs of any size for commands.py. Their times are made up: they are only there to be read."""

import itertools
import json
import random
import re
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from common.harness import ROOT

KINDS = ("sgemm", "reduce", "softmax", "transpose", "conv2d")
GPUS = 10
NIGHTS = 30
FAILING_SHARE = 0.05


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def committed_record(kind: str) -> Any:
    return json.loads((ROOT / f"out/records/h100_80gb_hbm3/{kind}.json").read_text())


def write_spaces(folder: Path, count: int) -> list[Any]:
    """Copies the project's spaces under the names sgemm_0, reduce_1 and so on. Returns a record for each."""
    shutil.copytree(ROOT / "templates", folder / "templates")
    (folder / "spaces").mkdir()
    records = []
    for number, kind in zip(range(count), itertools.cycle(KINDS)):
        name = f"{kind}_{number}"
        text = (ROOT / f"spaces/{kind}.yaml").read_text()
        (folder / f"spaces/{name}.yaml").write_text(re.sub(r"(?m)^name: .*", f"name: {name}", text))
        record = committed_record(kind) | {"space": name, "space_file": f"../spaces/{name}.yaml"}
        record["definition"]["name"] = name
        records.append(record)
    return records


def write_records(out: Path, records: list[Any], gpu: int) -> None:
    folder = out / f"records/model_{gpu}"
    folder.mkdir(parents=True)
    for record in records:
        renamed = record | {"gpu": record["gpu"] | {"name": f"Model {gpu}"}}
        (folder / f"{record['space']}.json").write_text(json.dumps(renamed, indent=2))


def variants_of(record: Any) -> Iterator[dict[str, Any]]:
    def value_of(text: str) -> Any:
        return json.loads(text) if re.fullmatch(r"\d+|true|false", text) else text

    parameters = record["definition"]["parameters"]
    for values in itertools.product(*([value_of(text) for text in texts] for texts in parameters.values())):
        yield dict(zip(parameters, values, strict=True))


def trial_rows(study: int, record: Any, instance: Any, count: int) -> Iterator[tuple[Any, ...]]:
    dice = random.Random(study)
    sizes = [(compact(winner["size"]), winner["time_us"]) for winner in instance["winners"]]
    trials = ((variant, *size) for variant in map(compact, variants_of(record)) for size in sizes)
    for number, (variant, size, best_us) in enumerate(itertools.islice(trials, count)):
        verdict = ("ok", "", None, best_us * dice.uniform(1, 5), best_us * dice.uniform(0, 0.01), 8)
        if dice.random() < FAILING_SHARE:
            verdict = ("over_limit", f"it needs {dice.randrange(256, 512)} registers", None, 0, 0, 0)
        yield (study, variant, size, *verdict, 0, 32, 0, 0, number / 500)


def write_trials(out: Path, records: list[Any], gpu: int, count: int) -> None:
    """One card's file, with `count` trials shared among the spaces, and a month of nights."""
    (out / "trials").mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(out / f"trials/card-{gpu}.sqlite")) as database:
        database.executescript((ROOT / "tests/cli/format_1/trials.sql").read_text())
        database.executescript("DELETE FROM trials; DELETE FROM studies; DELETE FROM nights")
        studies = itertools.count(1)
        for record in records:
            for place, instance in enumerate(record["instances"]):
                subject = (record["space"], instance["instance"], f"model_{gpu}")
                study = next(studies)
                database.execute(
                    "INSERT INTO studies VALUES (?, ?, ?, ?, 'key', 0, ?)",
                    (study, *subject, f"2027-01-01T00:{study // 60:02}:{study % 60:02}Z"),
                )
                share = (count // len(records) + place) // len(record["instances"])
                database.executemany(
                    f"INSERT INTO trials VALUES ({', '.join('?' * 14)})",
                    trial_rows(study, record, instance, share),
                )
                for day, winner in itertools.product(range(1, NIGHTS + 1), instance["winners"]):
                    night = (
                        f"2027-01-{day:02}T01:00:00Z",
                        compact(winner["size"]),
                        compact(winner["parameters"]),
                    )
                    database.execute(
                        "INSERT INTO nights VALUES (?, ?, ?, ?, ?, ?, ?)",
                        (*subject, *night, winner["time_us"]),
                    )
        database.commit()
        database.execute("PRAGMA journal_mode = WAL")


def write_project(folder: Path, spaces: int, trials: int) -> None:
    """spaces/, and output folders for them.

    `out` has every GPU's records and trials, and `records` only the records. `nodeN` has what `out` has of
    one GPU, and `records-nodeN` only those records. `deep` has as many trials, all of the first space.
    """
    records = write_spaces(folder, spaces)
    for gpu in range(GPUS):
        node = folder / f"node{gpu}"
        write_records(node, records, gpu)
        for copy in ("records", f"records-node{gpu}"):
            shutil.copytree(node, folder / copy, dirs_exist_ok=True)
        write_trials(node, records, gpu, trials // GPUS)
        shutil.copytree(node, folder / "out", dirs_exist_ok=True)
        write_trials(folder / "deep", records[:1], gpu, trials // GPUS)


def write_recording(path: Path, count: int) -> None:
    """A T4 file of `count` configurations."""
    dice = random.Random(0)
    results = []
    for variant in itertools.islice(variants_of(committed_record("sgemm")), count):
        time_ms = dice.uniform(1, 1.1) * (1 + abs(variant["unroll"] - 8) / 8 + 1 / variant["band"])
        results.append(
            {
                "configuration": variant,
                "times": {"runtimes": [time_ms] * 7},
                "invalidity": "correct",
                "correctness": 1,
                "measurements": [{"name": "time", "value": time_ms, "unit": "ms"}],
                "objectives": ["time"],
            }
        )
    path.write_text(compact({"schema_version": "1.0.0", "results": results}))


def write_tied_space(folder: Path, parameters: int) -> None:
    """tied.yaml, whose constraint leaves no two choices of values alike, so counting has no short cut."""
    names = [f"p{number}" for number in range(parameters)]
    mixed = " + ".join(f"{name} * {10**number}" for number, name in enumerate(names))
    space = {
        "source": "tied.cuh",
        "kernel": f"tied<{', '.join(names)}>",
        "parameters": {name: list(range(10)) for name in names},
        "constraints": [f"({mixed}) % 7 < 3"],
        "launch": {"block": 32, "grid": 1},
        "arguments": [{"name": "y", "type": "int32", "count": 1, "role": "output"}],
    }
    (folder / "tied.yaml").write_text(json.dumps(space))
    (folder / "tied.cuh").write_text("template <int... p> __global__ void tied(int* y) { *y = 1; }\n")


def write_t1(folder: Path, parameters: int) -> None:
    """t1.json, with a condition for each parameter."""
    names = [f"p{number}" for number in range(parameters)]
    document = {
        "ConfigurationSpace": {
            "TuningParameters": [
                {"Name": name, "Type": "int", "Values": "[2 * i for i in range(1, 33)]", "Default": 2}
                for name in names
            ],
            "Conditions": [
                {"Parameters": [a, b], "Expression": f"{a} * {b} <= 1024 and ({a} % {b} == 0 or {b} > 8)"}
                for a, b in zip(names, names[1:] + names[:1], strict=True)
            ],
        },
        "KernelSpecification": {
            "Language": "CUDA",
            "KernelName": "fill",
            "KernelFile": "t1.cu",
            "LocalSize": {"X": "p0"},
            "GlobalSize": {"X": "1"},
            "GlobalSizeType": "CUDA",
            "Arguments": [
                {"Name": "y", "Type": "float", "MemoryType": "Vector", "AccessType": "WriteOnly", "Size": 64}
            ],
        },
    }
    (folder / "t1.json").write_text(json.dumps(document))
    (folder / "t1.cu").write_text('extern "C" __global__ void fill(float* y) { y[threadIdx.x] = 1; }\n')


def write_kernels(path: Path, count: int) -> None:
    """Kernels scale_0, scale_1 and so on, of about 50 lines and one macro each."""
    steps = "".join(f"    const float v{step + 1} = v{step} * factor + {step};\n" for step in range(40))
    path.write_text(
        "".join(
            f"#ifndef TILE_{number}\n#define TILE_{number} 4\n#endif\n"
            f"__global__ void scale_{number}(const float* x, float* y, float factor, int n) {{\n"
            f"  const int first = (blockIdx.x * blockDim.x + threadIdx.x) * TILE_{number};\n"
            f"  for (int i = first; i < n && i < first + TILE_{number}; ++i) {{\n"
            f"    const float v0 = x[i];\n{steps}    y[i] = v40;\n  }}\n}}\n"
            for number in range(count)
        )
    )
