"""The sizes at which the judge tries a subject."""

import itertools
import math
from collections.abc import Iterator

from subject import Size, Subject

LADDER = (
    1,
    2,
    3,
    4,
    6,
    8,
    12,
    16,
    31,
    32,
    33,
    48,
    64,
    65,
    100,
    127,
    128,
    129,
    256,
    257,
    511,
    512,
    1000,
    1025,
    2052,
    4099,
)
# A kernel with one size has time for more of them.
LONG_LADDER = (5, 7, 24, 63, 96, 255, 513, 1023, 1024, 2048, 4096, 8193, 65536, 100_002, 300_001)
BEYOND_16_BITS = 40_003
# While one extent climbs the ladder, the others take turns at being ragged, round and tiny.
OTHERS = (35, 64, 1, 7, 32)
MOST_ELEMENTS = 150_000


def proposals(dimensions: int) -> Iterator[tuple[int, ...]]:
    others = itertools.cycle(OTHERS)
    for axis in range(dimensions):
        for extent in (*LADDER, *(LONG_LADDER if dimensions == 1 else ()), BEYOND_16_BITS):
            rest = [next(others) for _ in range(dimensions - 1)]
            if extent * math.prod(rest) > MOST_ELEMENTS:
                rest = [3] * len(rest)
            yield (*rest[:axis], extent, *rest[axis:])
    for extent in (1, 2, 33, 64):
        yield (extent,) * dimensions


def nearest_allowed(subject: Subject, extents: tuple[int, ...]) -> tuple[int, ...] | None:
    """The extents, with as few as possible rounded up to a vector's width, if the space then allows them."""
    choices = [[extent, *(-(-extent // width) * width for width in (2, 4))] for extent in extents]
    allowed = (
        each for each in sorted(itertools.product(*choices), key=sum) if subject.allows(subject.size_of(each))
    )
    return next(allowed, None)


def allowed_sizes(subject: Subject, proposed: list[tuple[int, ...]]) -> list[Size]:
    allowed = dict.fromkeys(nearest_allowed(subject, extents) for extents in proposed)
    return [subject.size_of(extents) for extents in allowed if extents]


def judged_sizes(subject: Subject) -> list[Size]:
    """The tuned size comes first, so that evidence from any other shows that the tuned one gave none."""
    tuned = tuple(subject.tuned_size.values())
    return allowed_sizes(subject, [tuned, *sorted(proposals(len(tuned)), key=math.prod), *subject.large])
