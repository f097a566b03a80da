"""Fisher's discriminant scores."""

import numpy as np

from pretreat.catalogue.model.lda import Shrinkage, discriminants
from pretreat.catalogue.step import Count, space_step
from pretreat.errors import Inapplicable
from pretreat.numerics.eigen import leading
from pretreat.numerics.maps import Map, Scores
from pretreat.numerics.space import Space


@space_step("reduce", task="classification", supervised=True, symmetric=True)
def lda_scores(space: Space, *, components: Count | None = None, shrinkage: Shrinkage = 0.1) -> Map:
    """Scores on Fisher's linear discriminants, at most one fewer than the classes, with the pooled
    covariance shrunk as in `lda`."""
    weights, (products,) = discriminants(space, [shrinkage])
    roots = np.sqrt(space.response.mean)
    most = int(np.count_nonzero(roots)) - 1
    ratios, mixes = leading(products * np.outer(roots, roots), min(components or most, most))
    if not len(ratios):
        raise Inapplicable("lda_scores needs classes whose means differ")
    return Scores(space, (weights[:, 0] * roots) @ mixes / np.sqrt(ratios))
