"""Support vector machines with a radial kernel, for a whole grid of C and gamma."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from pretreat.numerics.space import Space, distances_between

MOST_KERNEL_ROWS = 8000
"""For the methods that factorise an n x n matrix."""
MOST_HELD_ROWS = 24_000
"""An SVM holds the kernel of this many rows, in 2.3 GB. With more, it takes turns among them."""


class Problem(NamedTuple):
    """Regression on `rows`, or, with no epsilon, their classification into y = 1 and y = -1."""

    rows: np.ndarray
    y: np.ndarray
    epsilon: float | None = None


def fit(
    space: Space, problems: Sequence[Problem], costs: Sequence[float], gammas: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Coefficients (costs, gammas, problems, n) and intercepts (costs, gammas, problems)."""
    from pretreat.numerics.radial import less_one

    ascending, where = np.unique(np.asarray(costs, float), return_inverse=True)
    coefficients = np.zeros((len(ascending), len(gammas), len(problems), space.rows))
    intercepts = np.zeros(coefficients.shape[:3])
    kernel = None
    for g, gamma in enumerate(gammas):
        if space.rows <= MOST_HELD_ROWS:
            kernel = less_one(_relative_distances(space), gamma * space.variance, kernel)
        for at, problem in enumerate(problems):
            rows = problem.rows
            if problem.epsilon is None and len(sides := np.unique(problem.y)) < 2:
                # A class with no training rows loses to the other.
                intercepts[:, g, at] = sides.sum()
                continue
            solve: Callable[..., float]
            if kernel is None:
                solve = partial(_in_turns, space.x[rows] * np.sqrt(gamma))
            else:
                solve = _on(kernel, rows)
            coefficients[:, g, at, rows], intercepts[:, g, at] = _path(solve, problem, ascending)
    return coefficients[where], intercepts[where]


def _path(
    solve: Callable[..., float], problem: Problem, costs: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each of the ascending costs starts from the solution for the one before."""
    y, epsilon = problem.y, float(problem.epsilon or 0)
    lower, upper = -np.ones(len(y)), np.ones(len(y))
    if problem.epsilon is None:
        lower, upper = np.minimum(y, 0), np.maximum(y, 0)
    coefficients, intercepts = np.zeros((len(costs), len(y))), np.zeros(len(costs))
    b, gradient = np.zeros(len(y)), -y
    for at, cost in enumerate(costs):
        # Where most rows sit at their bounds, they are likely to follow them.
        if at and 2 * np.count_nonzero(np.abs(b) == costs[at - 1]) > np.count_nonzero(b):
            b, gradient = b / costs[at - 1] * cost, (gradient + y) * (cost / costs[at - 1]) - y
        intercepts[at] = solve(b, gradient, lower * cost, upper * cost, epsilon)
        coefficients[at] = b
    return coefficients, intercepts


def _on(kernel: np.ndarray, rows: np.ndarray) -> Callable[..., float]:
    from pretreat.numerics import smo

    if len(rows) < len(kernel):
        kernel = _single([kernel[rows].take(rows, axis=1)], len(rows))
    return partial(smo.solve, kernel)


def _in_turns(
    x: np.ndarray,
    b: np.ndarray,
    gradient: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
    epsilon: float,
) -> float:
    """As `smo.solve`, for the kernel exp(-squared distance) of more rows than can be held. Each
    turn solves for those with the most reason to move, which include the best pair."""
    from pretreat.numerics import smo
    from pretreat.numerics.radial import less_one

    slack = np.empty(len(b))
    while True:
        gap, intercept = smo.survey(b, gradient, low, high, epsilon, slack)
        if gap < smo.TOLERANCE:
            return intercept
        rising = gradient + intercept + np.where(b < 0, -epsilon, epsilon)
        falling = gradient + intercept + np.where(b > 0, epsilon, -epsilon)
        slack[np.where(b < high, rising, np.inf).argmin()] = -np.inf
        slack[np.where(b > low, falling, -np.inf).argmax()] = -np.inf
        rows = np.sort(np.argsort(slack)[:MOST_HELD_ROWS])
        kernel = less_one(_single(distances_between(x[rows], x[rows]), len(rows)), 1)
        theirs, start = b[rows], gradient[rows]
        smo.solve(kernel, theirs, start, low[rows], high[rows], epsilon)
        del kernel
        change, b[rows] = theirs - b[rows], theirs
        moved = np.flatnonzero(change)
        parts = (part.astype(np.float32) for part in distances_between(x, x[rows[moved]]))
        gradient += np.concatenate([less_one(part, 1) @ change[moved] for part in parts])


def _relative_distances(space: Space) -> np.ndarray:
    """Between the training rows, squared and over the variance, so that any units fit a float."""
    if "svm" not in space.common:
        space.common["svm"] = _single(space.own_distances(), space.rows, 1 / space.variance)
    return space.common["svm"]


def _single(slices: Iterable[np.ndarray], rows: int, factor: float = 1.0) -> np.ndarray:
    """A multiple of a square matrix, given in slices of rows, as the solver takes it."""
    from pretreat.numerics import smo

    out, start = smo.padded(rows), 0
    for part in slices:
        np.multiply(part, factor, out=out[start : start + len(part), :rows], casting="same_kind")
        start += len(part)
    return out
