"""Makes the contents of a workload's buffers, and the results that they should give."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from subject import Array, Buffer, Subject, Values, Workload, storage_type

SPACE_FILL = "the space's"
# Each style makes other inputs out of those that the space's fill gives.
STYLES: dict[str, Callable[[Array, Any], Array]] = {
    SPACE_FILL: lambda drawn, _: drawn,
    "normal": lambda drawn, generator: generator.standard_normal(drawn.size),
    "integers": lambda drawn, generator: generator.integers(-3, 3, drawn.size, endpoint=True),
    "small": lambda drawn, _: drawn / 256,
    "large": lambda drawn, _: drawn * 64,
    "negative": lambda drawn, _: drawn - 200,
    "extremes": lambda drawn, _: drawn % 2 * 255,
    "constant": lambda drawn, _: np.full_like(drawn, drawn[0]),
}
# As floating values these bytes are NaN, a huge positive number and a huge negative one.
POISONS = (0xFF, 0x7E, 0xFE)


def encode(values: Array, element: str) -> Array:
    if element == "bfloat16":
        return (values.astype(np.float32).view(np.uint32) >> 16).astype(np.uint16)
    return values.astype(element)


def decode(stored: Array, element: str) -> Array:
    with np.errstate(invalid="ignore"):
        wide = (stored.astype(np.uint32) << 16).view(np.float32) if element == "bfloat16" else stored
        return wide.astype(np.float64)


def poisoned(buffer: Buffer, poison: int) -> Array:
    return np.full(buffer.bytes, poison, np.uint8).view(storage_type(buffer.type))


def draw_fill(buffer: Buffer, style: str, generator: Any) -> Array:
    if isinstance(buffer.fill, int | float):
        return encode(np.full(buffer.count, buffer.fill), buffer.type)
    if buffer.fill == "normal":
        drawn = generator.standard_normal(buffer.count)
    else:
        low, high = (0, 1) if buffer.fill == "uniform" else buffer.fill["uniform"]
        is_floating = "float" in buffer.type
        drawn = (
            generator.uniform(low, high, buffer.count)
            if is_floating
            else generator.integers(low, high + 1, buffer.count)
        )
    return encode(STYLES[style](drawn, generator), buffer.type)


@dataclass(frozen=True)
class Draw:
    style: str
    contents: Values  # These are the buffers that have a fill.
    expected: dict[str, tuple[Array, Array]]  # Each result has its values and their tolerances.


def fill_all(workload: Workload, style: str, generator: Any) -> Values:
    return {
        each.name: draw_fill(each, style, generator) for each in workload.buffers if each.fill is not None
    }


def make_draw(subject: Subject, workload: Workload, style: str, generator: Any) -> Draw:
    contents = fill_all(workload, style, generator)
    values = {
        each.name: decode(contents[each.name], each.type)
        for each in workload.buffers
        if each.name in contents
    }
    values |= {name: float(value) for name, value in workload.scalars.items()}
    expected = {}
    for name, (right, tolerance) in subject.model(workload.size, values).items():
        # Sums of products of small integers are exact in any order.
        expected[name] = np.ravel(right), np.ravel(0 if style == "integers" else tolerance).astype(np.float32)
    return Draw(style, contents, expected)
