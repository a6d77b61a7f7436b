"""Reads the benchmarks' spaces for programs other than the tuner.

These spaces are plain: they have one size, list every value, and write their expressions in what the tuner's
language shares with Python, so `//` for a division.
"""

import itertools
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

Variant = dict[str, Any]
FUNCTIONS = {"ceil_div": lambda dividend, divisor: -(-dividend // divisor)}


def substitute(text: str, values: Mapping[str, object]) -> str:
    return re.sub(r"\w+", lambda word: str(values.get(word[0], word[0])), text)


def axes(extent: Any) -> list[Any]:
    """The expressions of a launch's `block` or `grid`, from x on."""
    return [extent[axis] for axis in "xyz" if axis in extent] if isinstance(extent, dict) else [extent]


def describe(variant: Variant) -> str:
    return " ".join(f"{name}={value}" for name, value in variant.items())


@dataclass(frozen=True)
class PlainSpace:
    folder: Path
    document: dict[str, Any]
    size: dict[str, int]
    parameters: dict[str, list[Any]]

    @staticmethod
    def read(path: Path) -> "PlainSpace":
        document = yaml.safe_load(path.read_text())
        size = {name: value for name, (value,) in document["sizes"].items()}
        return PlainSpace(path.parent, document, size, document["parameters"])

    def evaluate(self, expression: object, variant: Variant | None = None) -> int:
        return int(eval(str(expression), FUNCTIONS | self.size | (variant or {})))

    def extents(self, extent: Any, variant: Variant | None = None) -> list[int]:
        return [self.evaluate(expression, variant) for expression in axes(extent)]

    def grid(self, variant: Variant) -> list[int]:
        return self.extents(self.document["launch"]["grid"], variant)

    def constraints(self) -> list[str]:
        """In terms of the parameters alone."""
        return [substitute(constraint, self.size) for constraint in self.document.get("constraints", [])]

    def variants(self) -> list[Variant]:
        combinations = itertools.product(*self.parameters.values())
        variants = (dict(zip(self.parameters, values, strict=True)) for values in combinations)
        constraints = self.constraints()
        return [
            each for each in variants if all(self.evaluate(constraint, each) for constraint in constraints)
        ]

    def macros(self) -> list[str]:
        return list(self.document.get("defines", []))

    def program(self, variant: Variant) -> str:
        """The same for variants that differ only in their launch."""
        return substitute(" ".join([self.document["kernel"], *self.macros()]), variant)
