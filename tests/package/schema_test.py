"""Keeps schema/space.schema.json in step with the reader. Usage: schema_test.py AUTOTUNE

The reader answers an unknown key or word with a list of those that it knows. So for each map and each choice
in the schema, this puts nonsense in that place of a valid space, and compares the answer with the schema.
"""

import copy
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jsonschema  # type: ignore[import-untyped]
import yaml

ROOT = Path(__file__).resolve().parents[2]
SCHEMA = json.loads((ROOT / "schema/space.schema.json").read_text())
NONSENSE = "q" * 40
SAMPLE = {
    "source": "sample.yaml",
    "kernel": "kernel",
    "sizes": {"n": 1},
    "launch": {"block": 1, "grid": 1},
    "arguments": [
        {"name": "x", "type": "float32", "count": 1, "role": "input", "fill": 0},
        {"name": "y", "type": "float32", "count": 1, "role": "output"},
    ],
}

# What a map needs before the reader looks at its other keys.
STARTS: dict[str, Any] = {"texture": {"width": 1, "height": 1}}
# The keys by which the reader tells a map from others that may stand in the same place.
MARKS: dict[str, Any] = {"between": [1, 2], "file": "sample.yaml"}

Place = tuple[str, ...]


def closed_sets(
    schema: dict[str, Any], place: Place, seen: set[str]
) -> Iterator[tuple[Place, set[str], Any]]:
    """Each map with fixed keys and each fixed choice: its place, its names, and nonsense to put there."""
    if "$ref" in schema and schema["$ref"] not in seen:
        seen.add(schema["$ref"])
        yield from closed_sets(SCHEMA["definitions"][schema["$ref"].split("/")[-1]], place, seen)
    others = schema.get("additionalProperties")
    if others is False:
        marks = {key: MARKS[key] for key in schema.get("required", []) if key in MARKS}
        yield place, set(schema["properties"]), {NONSENSE: 1} | marks
    elif others:
        yield from closed_sets(others, (*place, "y"), seen)
    # The words of a fill or a cache config are only suggestions among expressions.
    if "enum" in schema and place[-1] not in ("fill", "cache"):
        yield place, set(schema["enum"]), NONSENSE
    for key, child in schema.get("properties", {}).items():
        yield from closed_sets(child, (*place, key), seen)
    for choice in schema.get("anyOf", []):
        yield from closed_sets(choice, place, seen)
    if "items" in schema:
        yield from closed_sets(schema["items"], place, seen)


def replaced(node: Any, place: Place, value: Any) -> Any:
    """A list stands for its first item, as a bare value stands for a list of one."""
    if not place:
        return value
    if isinstance(node, list) and place == ("compare",):  # only a result has it
        return [*node[:-1], replaced(node[-1], place, value)]
    if isinstance(node, list):
        return [replaced(node[0], place, value), *node[1:]]
    result = copy.copy(node)
    result[place[0]] = replaced(result.get(place[0], STARTS.get(place[0], {})), place[1:], value)
    if place[0] == "steps":
        result = {key: held for key, held in result.items() if key not in ("kernel", "launch")}
    return result


def check(autotune: str, space: Any) -> str:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "sample.yaml"
        path.write_text(json.dumps(space))
        command = [autotune, "check", "--compile", "none", str(path)]
        return subprocess.run(command, capture_output=True, text=True, check=False).stderr


def differences(autotune: str) -> Iterator[str]:
    validator = jsonschema.Draft7Validator(SCHEMA)
    validator.check_schema(SCHEMA)
    if complaint := check(autotune, SAMPLE):
        yield f"the reader refuses SAMPLE: {complaint}"
    for place, names, nonsense in closed_sets(SCHEMA, (), set()):
        title = ".".join(place) or "the top level"
        space = replaced(SAMPLE, place, nonsense) if place else SAMPLE | nonsense
        answer = check(autotune, space)
        listed = re.search(f"{NONSENSE}.*choose from (.*)", answer)
        if not listed:
            yield f"the reader does not reach {title}; extend SAMPLE in this test. It said: {answer}"
            continue
        known = set(listed[1].split(", "))
        for name in sorted(known - names):
            yield f"the reader knows '{name}' in {title}; add it to schema/space.schema.json"
        for name in sorted(names - known):
            yield f"the reader does not know '{name}' in {title}; remove it from schema/space.schema.json"
        if place[-1:] != ("type",) and validator.is_valid(space):  # a type may be any C name
            yield f"the schema accepts nonsense in {title}"
    for folder in ("spaces", "bench", "tests/package"):
        for path in sorted((ROOT / folder).rglob("*.yaml")):
            for error in validator.iter_errors(yaml.safe_load(path.read_text())):
                cause = max([error, *error.context], key=lambda e: len(e.absolute_path))
                yield f"{path} does not fit schema/space.schema.json: {cause.message}"


if __name__ == "__main__":
    sys.exit("\n".join(differences(sys.argv[1])) or 0)
