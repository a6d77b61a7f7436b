"""What each kernel should give, worked out on the host in float64, and how far rounding may move it.

The room for rounding is the type's ordinary tolerance times the sum of the magnitudes of an element's terms.
That is far more than any order of summation needs.
"""

import numpy as np

from subject import Array, Size, Values

Results = dict[str, tuple[Array, Array]]

FLOAT32 = 1e-4
BFLOAT16 = 3e-2
STORED_FLOAT32 = 2.0**-22  # A value that is updated in place may be off by a few of its last bits.
UNDERFLOW = 1e-30


def reduce(_: Size, values: Values) -> Results:
    return {"out": (values["in"].sum(), FLOAT32 * abs(values["in"]).sum())}


def softmax(size: Size, values: Values, tolerance: float = FLOAT32) -> Results:
    rows = values["in"].reshape(size["rows"], -1)
    powers = np.exp(rows - rows.max(axis=1, keepdims=True))
    out = powers / powers.sum(axis=1, keepdims=True)
    return {"out": (out, tolerance * out + UNDERFLOW)}


def softmax_bfloat16(size: Size, values: Values) -> Results:
    return softmax(size, values, BFLOAT16)


def transpose(size: Size, values: Values) -> Results:
    return {"out": (values["in"].reshape(size["rows"], -1).T, 0)}


def sgemm(size: Size, values: Values) -> Results:
    """The space's beta is 0. Unlike `@`, einsum starts no threads of its own."""
    a, b = values["alpha"] * values["a"].reshape(size["m"], -1), values["b"].reshape(size["k"], -1)
    return {"c": (np.einsum("ik,kj", a, b), FLOAT32 * np.einsum("ik,kj", abs(a), abs(b)))}


def filtered(image: Array, weights: Array) -> tuple[Array, Array]:
    padded = np.pad(image, [(extent // 2, extent // 2) for extent in weights.shape])
    sums, magnitudes = np.zeros_like(image), np.zeros_like(image)
    for (row, column), weight in np.ndenumerate(weights):
        term = weight * padded[row : row + image.shape[0], column : column + image.shape[1]]
        sums += term
        magnitudes += abs(term)
    return sums, FLOAT32 * magnitudes


def conv2d(size: Size, values: Values) -> Results:
    width = round(values["filter"].size ** 0.5)
    return {"out": filtered(values["image"].reshape(size["height"], -1), values["filter"].reshape(width, -1))}


def stencil(_: Size, values: Values) -> Results:
    return {"out": filtered(values["in"][None], values["weights"][None])}


def jacobi(size: Size, values: Values) -> Results:
    """This one rounds as the kernels do, since one last bit could move the stop by an iteration."""
    f = values["f"].reshape(size["rows"], -1).astype(np.float32)
    padded = np.pad(values["u"].reshape(f.shape).astype(np.float32), 1)
    u = padded[1:-1, 1:-1]

    def right_side() -> Array:
        return f + ((padded[1:-1, :-2] + padded[1:-1, 2:]) + (padded[:-2, 1:-1] + padded[2:, 1:-1]))

    iterations, is_settled = 0, False
    while not is_settled:
        for _ in range(2):
            u[:] = right_side() / np.float32(values["diagonal"])
        iterations += 1
        residual = (right_side() - values["diagonal"] * u.astype(np.float64)).astype(np.float32)
        is_settled = abs(residual).max() <= np.float32(values["tolerance"])
    return {"u": (u, FLOAT32 * abs(u).max()), "iterations": (iterations, 0)}


def layer_norm(size: Size, values: Values) -> Results:
    x, gamma, beta = values["x"].reshape(size["rows"], -1), values["gamma"], values["beta"]
    scale = gamma / np.sqrt(x.var(axis=1, keepdims=True) + values["epsilon"])
    magnitudes = (abs(x) + abs(x).mean(axis=1, keepdims=True)) * abs(scale) + abs(beta)
    return {"y": ((x - x.mean(axis=1, keepdims=True)) * scale + beta, FLOAT32 * magnitudes)}


def adam(_: Size, values: Values) -> Results:
    weights, gradients, rate = values["weights"], values["gradients"], values["rate"]
    kept, added = values["beta1"] * values["means"], (1 - values["beta1"]) * gradients
    squares = values["beta2"] * values["squares"] + (1 - values["beta2"]) * gradients**2
    root, decayed = np.sqrt(squares) + values["epsilon"], values["decay"] * weights
    step_magnitudes = rate * ((abs(kept) + abs(added)) / root + abs(decayed))
    return {
        "weights": (
            weights - rate * ((kept + added) / root + decayed),
            FLOAT32 * step_magnitudes + STORED_FLOAT32 * abs(weights),
        ),
        "means": (kept + added, FLOAT32 * (abs(kept) + abs(added))),
        "squares": (squares, FLOAT32 * squares),
    }


def histogram(_: Size, values: Values) -> Results:
    return {"counts": (np.bincount(values["bytes"].astype(np.int64), minlength=256), 0)}


def scan(size: Size, values: Values) -> Results:
    rows = values["in"].reshape(size["rows"], -1)
    return {"out": (rows.cumsum(axis=1), FLOAT32 * abs(rows).cumsum(axis=1))}


def matvec(size: Size, values: Values) -> Results:
    terms = values["a"].reshape(size["rows"], -1) * values["x"]
    return {"y": (terms.sum(axis=1), FLOAT32 * abs(terms).sum(axis=1))}
