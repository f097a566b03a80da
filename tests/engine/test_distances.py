import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from pretreat.numerics.space import distances_between, nearest


@given(st.integers(0, 2**32), st.integers(1, 70), st.sampled_from([1e-200, 1, 1e200]))
def test_the_nearest_are_those_of_a_stable_sort(seed, columns, unit):
    rng = np.random.default_rng(seed)
    distances = unit * rng.choice([0, 1, 1 + 1e-9, 2, 7, np.inf], (5, columns))
    count = int(rng.integers(1, columns + 1))
    expected = np.argsort(distances, axis=1, kind="stable")[:, :count]
    np.testing.assert_array_equal(nearest(distances, count), expected)


def test_slices_of_distances_make_up_scipys():
    rng = np.random.default_rng(0)
    others = rng.normal(size=(5000, 7))
    parts = [*distances_between(others[:500], others)]
    assert len(parts) > 1
    assert min(part.min() for part in parts) == 0
    np.testing.assert_allclose(np.vstack(parts), cdist(others[:500], others) ** 2, atol=1e-12)
