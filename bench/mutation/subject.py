"""A kernel at one configuration, with its arguments and launches as its space describes them."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import yaml

Array = Any  # It is NumPy's, which the type check does without.
Size = dict[str, int]
Values = dict[str, Array]
# For each result, a model gives the right values and how far from them rounding may take a kernel.
Model = Callable[[Size, Values], dict[str, tuple[Array, Array]]]

TYPE_NAMES = {"float": "float32", "__nv_bfloat16": "bfloat16"}
FUNCTIONS = {
    "ceil_div": lambda dividend, divisor: -(-dividend // divisor),
    "round_up": lambda value, multiple: -(-value // multiple) * multiple,
    "sizeof": lambda name: storage_type(TYPE_NAMES[name]).itemsize,
}


def storage_type(name: str) -> Any:
    """NumPy has no bfloat16, so its bits are kept in integers."""
    return np.dtype("uint16" if name == "bfloat16" else name)


def describe(size: Size) -> str:
    return " ".join(f"{name}={value}" for name, value in size.items())


def settle_words(node: Any, chosen: Mapping[str, object]) -> Any:
    """Puts 0 or 1 for each comparison with a word, since a space may not name a word that it lacks."""
    if isinstance(node, dict):
        return {key: settle_words(value, chosen) for key, value in node.items()}
    if isinstance(node, list):
        return [settle_words(value, chosen) for value in node]
    if not isinstance(node, str):
        return node

    def truth(comparison: re.Match[str]) -> str:
        name, operator, word = comparison.groups()
        return str(int((chosen[name] == word) == (operator == "==")))

    return re.sub(r"(\w+) ([=!]=) '([^']*)'", truth, node)


@dataclass(frozen=True)
class Device:
    """What a space may read as `device.*`. The defaults are an H100's."""

    sm_count: int = 132
    compute_major: int = 9
    compute_minor: int = 0
    registers_per_sm: int = 65536
    max_shared_per_sm: int = 233472


@dataclass(frozen=True)
class Buffer:
    name: str
    type: str
    count: int
    role: str
    fill: Any
    align: int

    @property
    def bytes(self) -> int:
        return int(self.count * storage_type(self.type).itemsize)

    @property
    def is_result(self) -> bool:
        return self.role in ("output", "inout")


@dataclass(frozen=True)
class Step:
    kernel: str
    grid: tuple[int, ...]
    block: tuple[int, ...]
    shared_bytes: int
    arguments: list[str]


@dataclass(frozen=True)
class Workload:
    """All that a launch at one size needs. The steps repeat if there is a flag to wait `until`."""

    size: Size
    buffers: list[Buffer]
    scalars: Values
    steps: list[Step]
    until: str | None
    check_every: int


@dataclass(frozen=True)
class Subject:
    name: str
    space: Path
    model: Model
    styles: tuple[str, str]  # The judge tries these inputs beside the space's own.
    watched: list[tuple[int, ...]]  # These sizes are small enough for the slow sanitizer tools.
    huge: list[tuple[int, ...]]  # At these sizes a 32-bit index wraps.
    large: list[tuple[int, ...]] = field(default_factory=list)  # These reach what the judge's own sizes miss.
    # A template's space offers many of these, and the three below choose among them.
    parameters: dict[str, Any] = field(default_factory=dict)
    instance: str | None = None
    tuned: Size = field(default_factory=dict)
    device: Device = field(default_factory=Device)

    @property
    def kernel(self) -> str:
        return self.space.stem

    @cached_property
    def document(self) -> dict[str, Any]:
        """The space, cut down to this configuration and size, with the default settings for its checks."""
        document: dict[str, Any] = yaml.safe_load(self.space.read_text())
        document["name"] = self.kernel
        if self.parameters:
            chosen = document.pop("default") | self.parameters
            document = settle_words(document, chosen)
            document["parameters"] = {name: [value] for name, value in chosen.items()}
            document["sizes"] = {name: [value] for name, value in self.tuned.items()}
        if self.instance:
            document["instances"] = {self.instance: document["instances"][self.instance]}
        reference = document["verify"]["reference"]
        reference["source"] = str((self.space.parent / reference["source"]).resolve())
        document["verify"] = {"reference": reference}
        document.pop("dispatch", None)
        return document

    @cached_property
    def source_file(self) -> Path:
        return (self.space.parent / str(self.document["source"])).resolve()

    @cached_property
    def source(self) -> str:
        return self.source_file.read_text()

    @cached_property
    def constants(self) -> dict[str, Any]:
        instance = self.document["instances"][self.instance] if self.instance else {}
        return {name: value for name, (value,) in self.document["parameters"].items()} | instance

    @cached_property
    def tuned_size(self) -> Size:
        return {name: int(eval(str(value))) for name, (value,) in self.document["sizes"].items()}

    def size_of(self, extents: tuple[int, ...]) -> Size:
        return dict(zip(self.tuned_size, extents, strict=True))

    def evaluator(self, size: Size) -> Callable[[object], Any]:
        """Evaluates as the tuner does, given that nothing negative is divided and no `?:` gives 0."""
        names: dict[str, Any] = {**FUNCTIONS, **self.constants, **size, "device": self.device}

        def evaluate(expression: object) -> Any:
            text = " ".join(str(expression).split())
            return eval(text.replace(" / ", " // ").replace(" ? ", " and ").replace(" : ", " or "), names)

        for name, expression in self.document.get("let", {}).items():
            names[name] = evaluate(expression)
        return evaluate

    def allows(self, size: Size) -> bool:
        conditions = [*self.document.get("requires", []), *self.document.get("constraints", [])]
        return all(map(self.evaluator(size), conditions))

    def spell(self, text: str) -> str:
        """Puts the configuration's values in place of their names, as C++ writes them."""

        def replace(word: re.Match[str]) -> str:
            value = self.constants.get(word[0], word[0])
            return str(value).lower() if isinstance(value, bool) else str(value)

        return re.sub(r"(?<![:\w])\w+", replace, text)

    def workload(self, size: Size) -> Workload:
        """No configuration here reads a texture or a symbol, so textures are null and symbols are unset."""
        evaluate = self.evaluator(size)
        passed = [argument for argument in self.document["arguments"] if "symbol" not in argument]
        buffers, scalars = [], {}
        for argument in passed:
            name, spelt = argument["name"], self.spell(argument["type"])
            element = TYPE_NAMES.get(spelt, spelt)
            if "texture" in argument:
                scalars[name] = np.uint64(0)
            elif "value" in argument:
                scalars[name] = storage_type(element).type(evaluate(argument["value"]))
            else:
                align = evaluate(argument.get("align", storage_type(element).itemsize))
                count = evaluate(argument["count"])
                buffers.append(Buffer(name, element, count, argument["role"], argument.get("fill"), align))

        def extents(given: Any) -> tuple[int, ...]:
            if isinstance(given, Mapping):
                given = [given.get(axis, 1) for axis in "xyz"]
            return (*map(evaluate, given if isinstance(given, list) else [given]), 1, 1)[:3]

        whole = self.document | {"arguments": [argument["name"] for argument in passed]}
        steps = [
            Step(
                self.spell(step["kernel"]),
                extents(step["launch"]["grid"]),
                extents(step["launch"]["block"]),
                evaluate(step["launch"].get("shared_bytes", 0)),
                step["arguments"],
            )
            for step in self.document.get("steps", [whole])
        ]
        loop = self.document.get("loop", {})
        return Workload(
            size, buffers, scalars, steps, loop.get("until"), evaluate(loop.get("check_every", 1))
        )
