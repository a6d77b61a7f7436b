"""The kernels that are mutated, and their configurations.

None uses clusters or a texture, which Kernel Tuner's backend cannot launch.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any

import models
from subject import Subject

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
SPACES = ROOT / "spaces"
PLAIN = HERE / "kernels"

WRAPPING = 2**31 + 2**22
SIDE = 46400  # Its square is a little over 2**31.
LINEAR = ("integers", "normal")


def configured(subject: Subject, label: str, **parameters: Any) -> Subject:
    return replace(subject, name=f"{subject.name}-{label}", parameters=parameters)


REDUCE = Subject(
    "reduce",
    SPACES / "reduce.yaml",
    models.reduce,
    LINEAR,
    tuned={"n": 2**20},
    watched=[(35,), (5003,)],
    large=[(600_001,), (2_500_003,)],
    huge=[(WRAPPING + 3,)],
)
SOFTMAX = Subject(
    "softmax",
    SPACES / "softmax.yaml",
    models.softmax,
    ("large", "negative"),
    instance="float32",
    tuned={"rows": 128, "columns": 2048},
    watched=[(3, 35), (5, 256), (2, 2051)],
    large=[(3, 140_003)],
    huge=[(WRAPPING // 256, 256), (SIDE, SIDE)],
)
SHORT_SOFTMAX = replace(
    SOFTMAX, model=models.softmax_bfloat16, instance="bfloat16", tuned={"rows": 1024, "columns": 256}
)
TRANSPOSE = Subject(
    "transpose",
    SPACES / "transpose.yaml",
    models.transpose,
    ("normal", "large"),
    tuned={"rows": 512, "columns": 512},
    watched=[(36, 68), (64, 64)],
    large=[(1100, 36)],
    huge=[(SIDE, SIDE), (32, 2**26 + 2**22), (2**26 + 2**22, 32)],
)
SGEMM = Subject(
    "sgemm",
    SPACES / "sgemm.yaml",
    models.sgemm,
    LINEAR,
    tuned={"m": 256, "n": 256, "k": 256},
    watched=[(5, 4, 3), (65, 36, 67)],
    large=[(709, 260, 35)],
    huge=[(SIDE, SIDE, 8), (2**21, 4, 1032), (4, 2**21, 1032)],
)
CONV2D = Subject(
    "conv2d",
    SPACES / "conv2d.yaml",
    models.conv2d,
    LINEAR,
    instance="f3",
    tuned={"width": 512, "height": 512},
    watched=[(4, 3), (132, 19)],
    huge=[(SIDE, SIDE)],
)
JACOBI = Subject(
    "jacobi",
    SPACES / "jacobi.yaml",
    models.jacobi,
    ("normal", "small"),
    parameters={"block_x": 32, "block_y": 4, "control": "graph", "check_every": 16},
    tuned={"rows": 64, "columns": 64},
    watched=[(5, 35), (8, 64)],
    huge=[(SIDE, SIDE)],
)
LINES: dict[str, Any] = {"watched": [(35,), (2500,)], "huge": [(WRAPPING + 3,)]}
MATRICES: dict[str, Any] = {"watched": [(2, 35), (5, 600)], "huge": [(SIDE, SIDE)]}
SMALL_TILE = {"tile_m": 64, "tile_n": 64, "thread_m": 4, "thread_n": 8, "lanes_n": 4}

SUBJECTS = [
    configured(REDUCE, "vector", block_size=128, vector_width=4, unroll=2, prefetch=2, blocks_per_sm=1),
    configured(REDUCE, "scalar", block_size=256, vector_width=1, unroll=2, prefetch=1, blocks_per_sm=8),
    configured(SOFTMAX, "block", team="rowwise::block", block_size=128, vector_width=4, loads=2),
    configured(SHORT_SOFTMAX, "warp", team="rowwise::warp", block_size=128, vector_width=4, loads=4),
    configured(TRANSPOSE, "scalar", block_size=256, tile_rows=32, tile_columns=32, padding=1, vector_width=1),
    configured(TRANSPOSE, "vector", block_size=128, tile_rows=32, tile_columns=32, padding=0, vector_width=4),
    configured(SGEMM, "scalar", **SMALL_TILE, tile_k=8, stages=3, unroll=2, vector_width=1, band=8),
    configured(
        SGEMM, "vector", **SMALL_TILE, tile_k=16, stages=2, unroll=4, vector_width=4, by_rows=True, band=2
    ),
    configured(replace(CONV2D, instance="f7"), "shared", block_x=16, block_y=4, tile_x=4, tile_y=2),
    configured(
        CONV2D, "direct", tile_x=2, tile_y=2, unroll=3, vector_width=2, input="conv::Input::read_only"
    ),
    JACOBI,
    Subject("layer_norm", PLAIN / "layer_norm.yaml", models.layer_norm, ("small", "large"), **MATRICES),
    Subject("adam", PLAIN / "adam.yaml", models.adam, ("small", "large"), **LINES),
    Subject("histogram", PLAIN / "histogram.yaml", models.histogram, ("extremes", "constant"), **LINES),
    Subject("scan", PLAIN / "scan.yaml", models.scan, LINEAR, **MATRICES),
    Subject("matvec", PLAIN / "matvec.yaml", models.matvec, LINEAR, **MATRICES),
    Subject("stencil", PLAIN / "stencil.yaml", models.stencil, LINEAR, **LINES),
]
