"""The radial kernel, for cross-validation, which evaluates it millions of times.

NumPy's `expm1` has no vector code for most processors, and is several times slower than this.
"""

from math import factorial

import numpy as np

from pretreat.numerics.compiled import compiled

_AT_ONCE = 1024
_HALVINGS = 7
_LARGEST = 40.0  # exp(-40) is lost beside 1
_TERMS = {
    np.dtype(kind): tuple(kind(1 / factorial(power)) for power in range(degree, 0, -1))
    for kind, degree in ((np.float32, 6), (np.float64, 11))
}


def less_one(distances: np.ndarray, gamma: float, out: np.ndarray | None = None) -> np.ndarray:
    """exp(-gamma * distances) - 1, in their precision."""
    out = np.empty(distances.shape, distances.dtype) if out is None else out
    factor = distances.dtype.type(min(gamma / 2**_HALVINGS, np.finfo(distances.dtype).max.item()))
    _fill(distances.ravel(), factor, _TERMS[distances.dtype], out.reshape(-1))
    return out


@compiled
def _fill(distances: np.ndarray, factor: float, terms: tuple[float, ...], out: np.ndarray) -> None:
    """A Taylor series for a small share of each exponent, which is then doubled back."""
    largest, two = out.dtype.type(_LARGEST / 2**_HALVINGS), out.dtype.type(2)
    # Each operation waits for the one before, so a processor overlaps two short loops better.
    for start in range(0, len(out), _AT_ONCE):
        given, part = distances[start : start + _AT_ONCE], out[start : start + _AT_ONCE]
        for k in range(len(part)):
            exponent = -min(factor * given[k], largest)
            value = out.dtype.type(0)
            for term in terms:
                value = value * exponent + term
            part[k] = value * exponent
        for k in range(len(part)):
            value = part[k]
            for _ in range(_HALVINGS):
                value *= value + two
            part[k] = value
