"""Linear discriminant analysis."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from annotated_types import Ge, Le

from pretreat.catalogue.step import path_model
from pretreat.errors import Inapplicable
from pretreat.numerics.paths import Linear
from pretreat.numerics.space import Space

Shrinkage = Annotated[float, Ge(0), Le(1)]
_LEAST = 1e-12
"""Of the total variance. This much is added to every column's, even with no shrinkage."""


def discriminants(space: Space, shrinkages: Sequence[float]) -> tuple[np.ndarray, np.ndarray]:
    """The (n or p, s, t) weights of each shrunken within-class covariance's inverse times the
    class means, and their (s, t, t) products with those means.

    That covariance is the shrunken total one less a matrix of rank t, so one factorisation and a
    t x t inverse serve each shrinkage.
    """
    from scipy.linalg.lapack import dposv

    priors = space.response.mean
    sizes = np.maximum(priors * space.rows, 1)
    total = np.asarray(space.gram if space.dual else space.scatter) / space.rows
    means = (space.response.centred if space.dual else space.xy) / sizes
    within = (total.trace() - ((space.xy / sizes) ** 2 @ priors).sum()) / space.width
    weights, products = [], []
    for share in shrinkages:
        shrunken = (1 - share) * total
        shrunken.flat[:: len(total) + 1] += max(share * within, _LEAST * space.variance)
        _, scaled, failed = dposv(shrunken.T, means, lower=True, overwrite_a=True)
        if failed:
            raise Inapplicable(f"the covariance is singular at a shrinkage of {share:g}")
        among = space.covary(scaled) / sizes
        inverse = np.linalg.inv(np.eye(len(priors)) - (1 - share) * priors[:, None] * among)
        weights.append(scaled @ inverse)
        products.append(among @ inverse)
    return np.stack(weights, axis=1), np.array(products)


@path_model(task="classification")
def lda(space: Space, *, shrinkage: Sequence[Shrinkage] = (0.9, 0.5, 0.1, 0.01, 0.001)) -> Linear:
    """Linear discriminant analysis (LDA), with the pooled covariance shrunk towards a multiple of
    the identity, so that bands may outnumber rows. After `pca` it is PC-LDA."""
    weights, products = discriminants(space, shrinkage)
    priors = space.response.mean
    log_priors = np.log(priors, out=np.full(len(priors), -1e300), where=priors > 0)
    intercept = log_priors - np.einsum("stt->st", products) / 2
    return Linear(weights, intercept, "softmax")
