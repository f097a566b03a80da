"""Leading eigenpairs of a Gram or scatter matrix."""

from contextlib import suppress
from functools import partial

import numpy as np

_LANCZOS_FROM = 150
_RESIDUAL = 1e-10
"""Of each eigenpair, relative to its eigenvalue."""


def leading(matrix: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """At most `count` eigenvalues, largest first, and their vectors; none beyond the rank."""
    size = len(matrix)
    pairs = None
    if size >= max(_LANCZOS_FROM, 5 * count):
        from scipy.linalg.blas import dsymv
        from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh

        # ARPACK's stopping rule has an absolute floor, and it gives up on some singular matrices.
        unit = matrix.trace() or 1.0
        times = partial(dsymv, 1 / unit, np.asfortranarray(matrix.T, float))
        operator = LinearOperator(matrix.shape, times, dtype=float)
        operator.matvec = times  # its own checks take as long as a small product
        with suppress(ArpackError):
            values, vectors = eigsh(operator, count, which="LA", tol=_RESIDUAL, rng=0)
            pairs = values * unit, vectors
    values, vectors = pairs or np.linalg.eigh(matrix)
    order = np.argsort(-values, kind="stable")[:count]
    order = order[values[order] > values.max(initial=0) * size * np.finfo(float).eps]
    return values[order], vectors[:, order]


def signs(vectors: np.ndarray) -> np.ndarray:
    """(k,) factors that make each column's largest entry positive; the first, if some tie."""
    sizes = np.abs(vectors)
    largest = (sizes >= (1 - 1e-9) * sizes.max(axis=0, initial=0)).argmax(axis=0)
    return np.where(vectors[largest, np.arange(vectors.shape[1])] < 0, -1.0, 1.0)
