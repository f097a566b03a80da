"""How many components to keep: the usual rules side by side, and one recommendation."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pretreat.numerics.pca.decomposition import Components
from pretreat.numerics.pca.matrix import Matrix
from pretreat.numerics.pca.recommendation import (
    CLIFF,
    ENOUGH,
    MOST,
    Evidence,
    leading_run,
    press_rule,
)

ADVICE = (
    f"Enough for {ENOUGH:.0%} of the variance, or up to a {CLIFF}-fold drop in the eigenvalues, "
    "but no more than the larger of the counts by parallel analysis and by PRESS"
)
_SHARE = 0.95
_RESAMPLES = 200


class CountRule(NamedTuple):
    name: str
    components: int
    criterion: str


@dataclass(frozen=True)
class Counts:
    rules: list[CountRule]
    recommended: int
    press: np.ndarray
    """From 0 components up; a sum over all rows, or its estimate from those tested."""
    chance: np.ndarray
    """Each eigenvalue's 95th percentile once the columns are shuffled."""
    interval: np.ndarray
    """(2, k) the ends of each eigenvalue's 95% bootstrap interval."""
    average: float
    """The mean variance of a variable: 1 after autoscaling."""
    tested: Evidence
    """What PRESS, parallel analysis and the recommendation used."""


def count_components(
    matrix: Matrix, pca: Components, tested: Evidence, groups: np.ndarray
) -> Counts:
    rows, width = len(matrix.x), int(matrix.varies.sum())
    values, most = pca.eigenvalues, min(MOST, pca.scores.shape[1])
    errors, chance = tested.press(most), tested.shares[1, :most] * pca.total
    interval = bootstrap(pca, groups, most, tested.seed)
    average = pca.total / width
    margin = 1 + 2 * np.sqrt((width - 1) / (rows - 1))

    by_share = min(len(values), leading_run(pca.explained.cumsum() < _SHARE) + 1)
    above = "The eigenvalue is above"
    mean = "1" if matrix.scale == "auto" else "the variables' mean variance"
    kss = f"{margin:.3g}" if matrix.scale == "auto" else f"{margin:.3g} times that mean"
    certain = f"Its whole 95% interval is above {mean}"
    by_interval = leading_run(interval[0] > average)
    if by_interval == most < len(values):
        certain += f"; only {most} were tested"
    rules = [
        CountRule("Cumulative variance", by_share, f"Enough to explain {_SHARE:.0%}"),
        CountRule("Kaiser", leading_run(values > average), f"{above} {mean}"),
        CountRule(
            "Karlis-Saporta-Spinaki", leading_run(values > average * margin), f"{above} {kss}"
        ),
        CountRule("Bootstrap", by_interval, certain),
        CountRule(
            "Parallel analysis", tested.by_chance, f"{above} that of 95% of shuffled data sets"
        ),
        CountRule("PRESS", *press_rule(errors)),
    ]
    press = errors * rows / len(tested.x)
    return Counts(rules, tested.recommended, press, chance, interval, average, tested)


def bootstrap(pca: Components, groups: np.ndarray, count: int, seed: int = 0) -> np.ndarray:
    """(2, count) percentile intervals of the eigenvalues, resampling whole groups.

    An eigenvalue is the mean square of its scores, so that is what is resampled. A new
    decomposition of each resample would be biased: its repeated rows swell the first eigenvalues
    and shrink the last, until an interval misses the value that it belongs to.
    """
    rng = np.random.default_rng(seed)
    units = np.unique(groups, return_inverse=True)[1]
    size, squares = units.max() + 1, np.square(pca.scores[:, :count])
    draws = [
        np.average(squares, 0, np.bincount(rng.integers(size, size=size), minlength=size)[units])
        for _ in range(_RESAMPLES)
    ]
    lower, upper = np.quantile(draws, [0.025, 0.975], axis=0) / squares.mean(axis=0).clip(1e-300)
    return np.array([np.minimum(lower, 1), np.maximum(upper, 1)]) * pca.eigenvalues[:count]
