"""A training set and the rows to be predicted, in one set of centred coordinates.

Steps ask a space for what they need: rows, cross-products, components or distances. Each is
computed on first use and then serves every model. Shapes: n training rows, m rows to be
predicted, p columns, t target columns (1, or one per class).

A linear combination of columns is held as *weights*. In a wide space (`dual`) those are (n, k)
multipliers of the training rows, so that nothing of size p is touched; otherwise they are (p, k).
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from pretreat.numerics.eigen import leading

_COMPONENTS_AT_ONCE = 25
_CELLS_AT_ONCE = 2**20
_FEWEST_AT_ONCE = 128
"""Rows in a slice of distances. With fewer, multiplying matrices is slow."""


@dataclass(frozen=True)
class Response:
    """What is known of the training rows besides their predictors."""

    values: np.ndarray
    """(n, t): the target, or class membership as zeros and ones."""
    groups: np.ndarray
    seed: int = 0
    classify: bool = False
    places: np.ndarray | None = None
    """(n, 2) the line and sample of rows that are pixels."""

    @cached_property
    def mean(self) -> np.ndarray:
        return self.values.mean(axis=0)

    @cached_property
    def centred(self) -> np.ndarray:
        return self.values - self.mean

    @cached_property
    def vector(self) -> np.ndarray:
        """(n,) as scikit-learn takes it: the values, or class numbers."""
        return self.values.argmax(axis=1) if self.classify else self.values[:, 0]

    def take(self, rows: np.ndarray) -> "Response":
        places = None if self.places is None else self.places[rows]
        return replace(self, values=self.values[rows], groups=self.groups[rows], places=places)


class for_any_target[T](cached_property[T]):
    """A property that does not depend on the target, and so is kept in `common`."""

    def __get__(self, instance: Any, owner: type | None = None) -> Any:
        name = self.attrname
        if name not in instance.common:
            instance.common[name] = self.func(instance)
        return instance.common[name]


class Space:
    frame = 0
    """How many adjacent columns make one moment of a sequence; 0 once a step has mixed them."""
    sparse = False
    lean = False
    """It is one of very many, so linear models multiply by its Gram matrix without forming it."""

    def __init__(self, response: Response, width: int, origin: np.ndarray | float = 0.0) -> None:
        self.response = response
        self.rows = len(response.values)
        self.width = width
        self.origin = origin
        """What centring took away."""
        self.dual = self.rows <= width
        self.common: dict[str, Any] = {}
        """What has been computed from the predictors alone. The spaces of several targets on the
        same rows may be given the same one."""

    @for_any_target
    def _components(self) -> dict[int, tuple[np.ndarray, np.ndarray]]:
        return {}

    @cached_property
    def x(self) -> np.ndarray:
        """(n, p) training rows."""
        raise NotImplementedError

    @cached_property
    def x_test(self) -> np.ndarray:
        """(m, p) rows to be predicted."""
        raise NotImplementedError

    @for_any_target
    def gram(self) -> np.ndarray:
        return self.x @ self.x.T

    @for_any_target
    def cross(self) -> np.ndarray:
        return self.x_test @ self.x.T

    @for_any_target
    def scatter(self) -> np.ndarray:
        return self.x.T @ self.x

    @cached_property
    def xy(self) -> np.ndarray:
        """(p, t) cross-products with the centred target."""
        return self.x.T @ self.response.centred

    @cached_property
    def squares(self) -> np.ndarray:
        """(p,) each column's sum of squares."""
        return np.einsum("ij,ij->j", self.x, self.x)

    @for_any_target
    def test_squares(self) -> np.ndarray:
        """(m,) squared lengths of the rows to be predicted."""
        return np.einsum("ij,ij->i", self.x_test, self.x_test)

    @cached_property
    def variance(self) -> float:
        """Total variance, with divisor n; 1 where there is none, so that it can divide."""
        return float(self.squares.sum()) / self.rows or 1.0

    @cached_property
    def means(self) -> np.ndarray:
        """(p,) the columns' means, had they been scaled and selected but never centred."""
        return np.broadcast_to(self.origin, self.width)

    def columns(self, index: np.ndarray | slice) -> tuple[np.ndarray, np.ndarray]:
        """Some columns of x and x_test."""
        return self.x[:, index], self.x_test[:, index]

    def selected(self, index: np.ndarray | None, scaled: bool) -> "Space":
        """Of a sparse space, some of its columns."""
        raise NotImplementedError

    def test_times(self, matrix: np.ndarray) -> np.ndarray:
        return self.x_test @ matrix

    def scores(self, weights: np.ndarray) -> np.ndarray:
        return self.gram_times(weights) if self.dual else self.x @ weights

    def gram_times(self, weights: np.ndarray) -> np.ndarray:
        return self.x @ (self.x.T @ weights) if self.lean else self.gram @ weights

    def test_scores(self, weights: np.ndarray) -> np.ndarray:
        return self.cross @ weights if self.dual else self.test_times(weights)

    def on_columns(self, weights: np.ndarray) -> np.ndarray:
        """(p, k) the same combinations, as multipliers of the columns."""
        return self.x.T @ weights if self.dual else weights

    def covary(self, weights: np.ndarray) -> np.ndarray:
        """(k, t) cross-products of the scores with the centred target."""
        return weights.T @ (self.gram_times(self.response.centred) if self.dual else self.xy)

    def components(self, count: int | None = None) -> tuple[np.ndarray, np.ndarray]:
        """Principal components up to the rank: their scores' sums of squares, and weights."""
        most = min(self.rows - 1, self.width)
        # Rounding up lets PCR and the PCA reduction share one decomposition, and makes each
        # one's result the same whether or not the other is in the study.
        batch = min(most, -(-(count or most) // _COMPONENTS_AT_ONCE) * _COMPONENTS_AT_ONCE)
        if batch not in self._components:
            self._components[batch] = self._leading(batch)
        values, weights = self._components[batch]
        return values[:count], weights[:, :count]

    def _leading(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        values, vectors = leading(self.gram if self.dual else self.scatter, count)
        return values, vectors / np.sqrt(values) if self.dual else vectors

    @for_any_target
    def distances(self) -> np.ndarray:
        """(n, n) squared distances between training rows."""
        products = self.gram.copy() if self.dual else self.x @ self.x.T
        return squared_distances(products, self._lengths, self._lengths)

    def own_distances(self) -> Iterator[np.ndarray]:
        """The same, in slices."""
        if self.dual or self.rows**2 <= _CELLS_AT_ONCE:
            yield self.distances
        else:
            yield from distances_between(self.x, self.x)

    def test_distances(self) -> Iterator[np.ndarray]:
        """Squared distances from the rows to be predicted to the training rows, in slices."""
        if len(self.test_squares) <= _CELLS_AT_ONCE // self.rows:
            yield self._all_test_distances
        else:
            yield from distances_between(self.x_test, self.x)

    @for_any_target
    def _all_test_distances(self) -> np.ndarray:
        return squared_distances(self.cross.copy(), self.test_squares, self._lengths)

    @for_any_target
    def _lengths(self) -> np.ndarray:
        return self.gram.diagonal() if self.dual else np.einsum("ij,ij->i", self.x, self.x)


class Rows(Space):
    """A space given by its rows."""

    frame = 1

    def __init__(self, x: np.ndarray, response: Response, x_test: np.ndarray | None = None) -> None:
        super().__init__(response, x.shape[1], x.mean(axis=0))
        self.x = x - self.origin
        self.x_test = self.x[:0] if x_test is None else x_test - self.origin


def squared_distances(products: np.ndarray, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Turn inner products into squared distances, in place, given each side's squared lengths."""
    products *= -2
    products += left[:, None]
    products += right
    return np.maximum(products, 0, out=products)


def distances_between(rows: np.ndarray, others: np.ndarray) -> Iterator[np.ndarray]:
    """Squared distances from each of `rows` to each of `others`, for a slice of rows at a time."""
    # Two more columns have the product add the squared lengths, which spares passes over it.
    lengths = np.einsum("ij,ij->i", others, others)
    right = np.column_stack([others, np.ones_like(lengths), lengths])
    for part in slices(rows, len(others), _FEWEST_AT_ONCE):
        lengths = np.einsum("ij,ij->i", part, part)
        distances = np.column_stack([-2 * part, lengths, np.ones_like(lengths)]) @ right.T
        yield np.maximum(distances, 0, out=distances)


def slices(rows: np.ndarray, cells_each: int, fewest: int = 1) -> Iterator[np.ndarray]:
    """So few rows at a time that memory is bounded, where each needs this many cells."""
    step = max(fewest, _CELLS_AT_ONCE // max(1, cells_each))
    return (rows[start : start + step] for start in range(0, len(rows), step))


def nearest(distances: np.ndarray, count: int) -> np.ndarray:
    """(m, count) the columns of each row's least distances, nearest first. Of those that tie,
    the earlier column leads."""
    # Floats that are not negative sort as their bits do. The column rides in the last few, since
    # partitioning values is several times quicker than partitioning their places.
    columns = distances.shape[1]
    mask = (1 << columns.bit_length()) - 1
    keys = np.asarray(distances, float).view(np.int64) & ~mask
    keys |= np.arange(columns)
    keys.partition(count - 1, axis=1)
    return np.sort(keys[:, :count], axis=1) & mask


def neighbours_of(rows: np.ndarray, others: np.ndarray, count: int) -> np.ndarray:
    """(m, count) the places among `others` of each row's nearest."""
    return np.concatenate([nearest(part, count) for part in distances_between(rows, others)])
