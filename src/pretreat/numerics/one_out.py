"""The training sets of leave-one-out, as small changes to the set of all calibration rows.

Leaving a row out takes one outer product from the cross-products. So a wide set needs no Gram
matrix of its own, and the principal components follow from those of all rows by the secular
equation, which LAPACK solves.
"""

from functools import cached_property

import numpy as np

from pretreat.numerics.branch_cache import BranchCache, TrainingSet
from pretreat.numerics.space import for_any_target

_FEWEST_ROWS = 100
_LARGEST_SHARE = 0.2
"""Of the variance. A row with more is left out afresh, since taking it away would cost digits."""


def training_set(cache: BranchCache, train: np.ndarray, test: np.ndarray) -> TrainingSet:
    if len(test) == 1 and len(train) >= _FEWEST_ROWS:
        calibration = np.flatnonzero(cache.blocks[cache.place] >= 0)
        if len(calibration) == len(train) + 1:
            if "all rows" not in cache.common:
                cache.common["all rows"] = _AllRows(cache, calibration, test[:0])
            whole, row = cache.common["all rows"], int(np.searchsorted(calibration, test[0]))
            if whole.shares[row] < _LARGEST_SHARE and whole.dual == (len(train) <= whole.width):
                return _OneOut(cache, train, test, whole, row)
    return TrainingSet(cache, train, test)


class _AllRows(TrainingSet):
    @cached_property
    def shares(self) -> np.ndarray:
        return self._lengths / (self.rows * self.variance)

    @cached_property
    def by_column(self) -> np.ndarray:
        """(p, n) from which a selection of columns is copied whole."""
        return self.x.T.copy()

    @cached_property
    def principal(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Every component's sum of squares, weights and scores."""
        squares, weights = self.components()
        return squares, weights, weights * squares if self.dual else self.scores(weights)


class _OneOut(TrainingSet):
    lean = True

    def __init__(
        self, cache: BranchCache, train: np.ndarray, test: np.ndarray, whole: _AllRows, row: int
    ) -> None:
        super().__init__(cache, train, test)
        self.whole, self.row = whole, row
        self.stretch = whole.rows / self.rows
        """The row lies this many times further from the others' mean than from that of all."""

    def gram_times(self, weights: np.ndarray) -> np.ndarray:
        # A row less the others' mean is that row, plus a share of the one left out, less the mean
        # of all.
        share = weights.sum(axis=0, keepdims=True) / self.rows
        every = np.concatenate([weights[: self.row], share, weights[self.row :]])
        return self._own(self.whole.gram @ every)

    def _own(self, linear: np.ndarray) -> np.ndarray:
        """Anything linear in the centred rows of all, for this set's centred rows."""
        own = np.concatenate([linear[: self.row], linear[self.row + 1 :]])
        own += linear[self.row] / self.rows
        return own

    def columns(self, index: np.ndarray | slice) -> tuple[np.ndarray, np.ndarray]:
        chosen = self.whole.by_column[index].T
        return self._own(chosen), self.stretch * chosen[[self.row]]

    @for_any_target
    def cross(self) -> np.ndarray:
        if not self.dual:
            return self.x_test @ self.x.T
        return self.stretch * self._own(self.whole.gram[self.row])[None]

    @for_any_target
    def scatter(self) -> np.ndarray:
        root = self.whole.x[self.row] * np.sqrt(self.stretch)
        return self.whole.scatter - np.outer(root, root)

    def _leading(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        squares, weights, scores = self.whole.principal
        found = _less_outer(squares, scores[self.row] * np.sqrt(self.stretch), count)
        if found is None:
            return super()._leading(count)
        squares, turn = found
        if not self.dual:
            return squares, weights @ turn
        return squares, self._own(scores @ turn) / squares


def _less_outer(
    values: np.ndarray, vector: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray] | None:
    """The leading eigenpairs of diag(values) less the vector's outer product, for descending
    values. None where they tie or vanish, for which the secular equation is not made."""
    from scipy.linalg.lapack import dlasd4

    size = vector @ vector
    if count + 1 >= len(values) or not size or values[count + 1] < 1e-9 * values[0]:
        return None
    # LAPACK adds to a squared diagonal that ascends, so the problem is turned over.
    poles, unit = np.sqrt(2 - values / values[0]), vector / np.sqrt(size)
    roots = [dlasd4(at, poles, unit, size / values[0]) for at in range(count)]
    gaps = np.array([below * above for below, _, above, _ in roots])
    if any(failed for *_, failed in roots) or not gaps.all():
        return None
    vectors = unit / gaps
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    if not np.abs(vectors @ vectors.T - np.eye(count)).max() < 1e-10:
        return None
    return vectors**2 @ values - (vectors @ vector) ** 2, vectors.T
