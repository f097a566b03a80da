"""A PCA that outliers cannot bend: the ordinary one, of the core of rows that agree with it.

As in ROBPCA, the search starts from the three quarters of the rows that stand out least along many
directions. The core is then refitted until it holds just the rows within its outlier limits. The
search runs among the leading components of all rows, so that a refit costs next to nothing.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pretreat.numerics.pca import limits
from pretreat.numerics.pca.decomposition import Components
from pretreat.numerics.pca.matrix import POWERS, Matrix, some_rows

OUTLIER_RISK = 0.01
"""The chance that any row of clean data passes an outlier limit."""
_START_SHARE = 0.75
_FEWEST_ROWS = 8
_DIRECTIONS = 250
_LEADING = 10
_MCD_ROWS, _MCD_STARTS, _MCD_STEPS = 400, 100, 4
_SAMPLED_ROWS = 2000
_MOST_REFITS = 30
_CELLS_AT_ONCE = 2**20
_NEGLIGIBLE = 1e-13
_WILD_CELL = 10
"""In robust standard deviations."""


@dataclass(frozen=True)
class CoreFit:
    core: np.ndarray
    """(n,) true for the rows that were fitted."""
    origin: np.ndarray
    """(p,) their mean."""
    eigenvalues: np.ndarray
    """Of the core, for as many components as were computed for all rows."""
    loadings: np.ndarray
    """(p, kept)"""
    scores: np.ndarray
    """(n, kept)"""
    left_out: np.ndarray
    """The sums of powers 1 to 3 of the eigenvalues beyond those kept."""

    @property
    def whitened(self) -> np.ndarray:
        return self.scores / np.sqrt(self.eigenvalues[: self.scores.shape[1]])

    @property
    def t2(self) -> np.ndarray:
        return np.square(self.whitened).sum(axis=1)

    def outlier_limits(self, q: np.ndarray, alpha: float = 1) -> np.ndarray:
        """For T2 and Q. They are those of rows that took no part in the fit, as outliers do not,
        and are widened where the core's own distances are more spread out than normal data give."""
        risk = min(alpha, 1 - (1 - OUTLIER_RISK) ** (1 / len(q)))
        t2, rows, kept = self.t2[self.core], int(self.core.sum()), self.scores.shape[1]
        spare = max(1, rows - kept - 1)
        for_t2 = limits.t2_limit(kept, rows, risk), limits.matched_limit(t2, rows, risk)
        # A leverage h shrinks a fitted row's Q by 1 - h, and swells another's by 1 + h.
        shrunk = (1 - 1 / rows - t2 / (rows - 1)).clip(0.1)
        swollen = 1 + 1 / rows + limits.t2_limit(kept, rows, 1 / len(q)) / (rows - 1)
        for_q = (
            limits.q_limit_from_sums(self.left_out, risk) * (rows - 1) / spare,
            limits.matched_limit(q[self.core] / shrunk, spare, risk),
        )
        return np.array([np.max(for_t2), swollen * np.max(for_q)])


@dataclass(frozen=True)
class RobustPCA:
    x: np.ndarray
    pca: Components
    """Of all the rows of x."""

    def fit(self, kept: int) -> CoreFit:
        core = self.start if self.start.sum() > kept + 1 else np.ones(len(self.x), bool)
        for _ in range(_MOST_REFITS):
            fitted, q = self.of_rows(core, kept)
            if not fitted.eigenvalues[kept - 1]:
                return self.of_rows(np.ones(len(q), bool), kept)[0]
            t2_limit, q_limit = fitted.outlier_limits(q)
            within = ~((fitted.t2 > t2_limit) | (q > q_limit))
            if np.array_equal(within, core) or within.sum() <= max(kept + 1, len(q) / 2):
                break
            core = within
        return fitted

    def of_rows(self, core: np.ndarray, kept: int) -> tuple[CoreFit, np.ndarray]:
        """The PCA of these rows, and every row's Q, which is approximate if it has empty cells."""
        scores, loadings, rows = self.pca.scores, self.pca.loadings, core.sum()
        centre = scores[core].mean(axis=0)
        scores = scores - centre
        # The triangle of a QR keeps small eigenvalues exact, where cross-products would not.
        _, singular, turn = np.linalg.svd(np.linalg.qr(scores[core], mode="r"))
        values = np.pad(singular**2, (0, len(turn) - len(singular))) / (rows - 1)
        values[values < _NEGLIGIBLE**2 * self.pca.eigenvalues[0]] = 0
        scores = scores @ turn.T
        uncomputed = self.pca.eigenvalues[len(values) :]
        # Outliers' residuals that no computed component holds must not widen the limit.
        share = self._remainder[core].mean() / (self._remainder.mean() or 1)
        beyond = (_power_sums(uncomputed) + self.pca.beyond) * share ** np.arange(1, 4)
        left_out = _power_sums(values[kept:]) + beyond
        fitted = CoreFit(
            core, loadings @ centre, values, loadings @ turn[:kept].T, scores[:, :kept], left_out
        )
        return fitted, np.square(scores[:, kept:]).sum(axis=1) + self._remainder

    @cached_property
    def start(self) -> np.ndarray:
        """(n,) true for the rows that stand out least: along any of many lines through two rows
        (the outlyingness of Stahel and Donoho), among the leading components, or beyond them."""
        scores, rows = self.pca.scores, len(self.x)
        if rows < _FEWEST_ROWS:
            return np.ones(rows, bool)
        first, second = scores[np.random.default_rng(0).integers(rows, size=(2, _DIRECTIONS))]
        leading = min(_LEADING, rows // 4)
        within = _mcd_distances(scores[:, :leading])
        beyond = np.sqrt(np.square(scores[:, leading:]).sum(axis=1) + self._remainder)
        outlyingness = _robust_distances(np.column_stack([within, beyond])).max(axis=1)
        for lines in np.array_split(first - second, 10):
            outlyingness = np.maximum(outlyingness, _robust_distances(scores @ lines.T).max(axis=1))
        return outlyingness <= np.quantile(outlyingness, _START_SHARE, method="higher")

    @cached_property
    def _remainder(self) -> np.ndarray:
        return residual_sums(self.x, 0, self.pca.scores, self.pca.loadings)[0]


def residual_sums(
    x: np.ndarray, origin: np.ndarray | float, scores: np.ndarray, loadings: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Squared residuals summed by row (scaled up to a full row if it has gaps), and by column."""
    rows, width = x.shape
    by_row, by_column = np.empty(rows), np.zeros(width)
    step = max(1, _CELLS_AT_ONCE // width)
    for start in range(0, rows, step):
        part = slice(start, start + step)
        squares = (x[part] - origin - scores[part] @ loadings.T) ** 2
        empty = np.isnan(squares)
        squares[empty] = 0
        by_row[part] = squares.sum(axis=1) * width / np.maximum(width - empty.sum(axis=1), 1)
        by_column += squares.sum(axis=0)
    return by_row, by_column


def steadied(matrix: Matrix) -> np.ndarray:
    """A table, centred and scaled as if its wild cells were not there. Several slips in one column
    would otherwise widen its scale until none stood out. Computed features have no slips, though
    many are near 0 in most rows."""
    x = matrix.x
    if matrix.axis.spectral or matrix.axis.medium:
        return x
    sample = x[some_rows(len(x), _SAMPLED_ROWS)]
    usable = np.flatnonzero(~np.isnan(sample).all(axis=0))
    middle = np.nanmedian(sample[:, usable], axis=0)
    reach = _WILD_CELL * np.nanmedian(abs(sample[:, usable] - middle), axis=0) / limits.NORMAL_MAD
    furthest = np.maximum(np.nanmax(x, 0)[usable] - middle, middle - np.nanmin(x, 0)[usable])
    for at in np.flatnonzero((furthest > reach) & (reach > 0)):
        x = x.copy() if x is matrix.x else x
        cells = x[:, usable[at]]
        tame = cells[abs(cells - middle[at]) <= reach[at]]
        factor = (np.nanstd(cells) / tame.std()) ** POWERS[matrix.scale]
        x[:, usable[at]] = (cells - tame.mean()) * factor
    return x


def _mcd_distances(scores: np.ndarray) -> np.ndarray:
    """Mahalanobis distances from the subset with the minimum covariance determinant, sought by
    concentrating many small random subsets at once. It finds a tight cluster of outliers."""
    scores = scores / scores.std(axis=0).clip(np.finfo(float).tiny)
    sample, width = scores[some_rows(len(scores), _MCD_ROWS)], scores.shape[1]
    size = int(np.ceil(_START_SHARE * len(sample)))

    def squared(rows: np.ndarray, subsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        centre = sample[subsets].mean(axis=1, keepdims=True)
        own = sample[subsets] - centre
        root = np.linalg.cholesky(own.mT @ own + 1e-9 * np.eye(width))
        distances = np.square((rows - centre) @ np.linalg.inv(root).mT).sum(axis=2)
        return distances, np.linalg.slogdet(root)[1]

    subsets = np.random.default_rng(0).random((_MCD_STARTS, len(sample))).argsort()[:, : width + 1]
    for _ in range(_MCD_STEPS):
        subsets = squared(sample, subsets)[0].argsort()[:, :size]
    best = squared(sample, subsets)[1].argmin()
    return np.sqrt(squared(scores, subsets[[best]])[0][0])


def _robust_distances(values: np.ndarray) -> np.ndarray:
    """From each column's median, in median absolute deviations; 0 where there are none."""
    sample = some_rows(len(values), _SAMPLED_ROWS)
    distances = np.abs(values - np.median(values[sample], axis=0))
    spread = np.median(distances[sample], axis=0)
    return distances / np.where(spread > _NEGLIGIBLE * distances.max(axis=0), spread, np.inf)


def _power_sums(values: np.ndarray) -> np.ndarray:
    return (values[:, None] ** [1, 2, 3]).sum(axis=0)
