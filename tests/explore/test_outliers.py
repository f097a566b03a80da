"""Outliers are judged against a fit that they cannot bend, alike in a study and an exploration."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from in_memory import dataset_of
from support import make_spectra, shared

from pretreat.analyses.explore.analysis import analyse
from pretreat.analyses.study.page.figures.data_pca import principal_components
from pretreat.data.dataset import Axis
from pretreat.numerics.pca.decomposition import decompose
from pretreat.numerics.pca.diagnostics import diagnose, examine
from pretreat.numerics.pca.matrix import scaled
from pretreat.numerics.pca.robust import RobustPCA


def matrix_of(x, spectral=True):
    places = np.arange(x.shape[1], dtype=float)
    return scaled(x, Axis(places, names=None if spectral else list(map(str, places))))


def outliers(x, spectral=True):
    return sorted(examine(matrix_of(x, spectral), np.arange(len(x))).diagnostics.outliers)


def clean(rows, width, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, 3)) * [3, 2, 1] @ rng.normal(size=(3, width))
    return x + rng.normal(0, 0.3, x.shape)


def test_features_that_are_seldom_active_make_no_outliers():
    rng = np.random.default_rng(0)
    x = clean(70, 300)
    x[:, :100] = 1e-4 * rng.random((70, 100)) + (rng.random((70, 100)) < 0.1)
    axis = Axis(np.arange(300.0), names=[*map(str, range(300))], medium="image")
    found = examine(scaled(x, axis), np.arange(70)).diagnostics
    assert len(found.outliers) == 0
    assert found.q.max() < 300


@pytest.mark.parametrize("factor", [1.5, 100, 1e6])
def test_one_of_25_spectra_on_another_scale_is_the_outlier(factor):
    frame = pd.read_csv(shared("data/tables/gasoline.csv"))
    x = frame.iloc[:25, 2:].to_numpy(copy=True)
    x[7] *= factor
    assert outliers(x) == [7]


@pytest.mark.parametrize("alike", [True, False])
def test_a_sixth_of_the_rows_cannot_mask_each_other(alike):
    x = clean(60, 100)
    x[:10] += 2 * np.random.default_rng(1).normal(size=(1 if alike else 10, 100))
    assert outliers(x) == list(range(10))


@pytest.mark.parametrize("gaps", [0, 0.05])
def test_slips_in_one_column_of_a_table_do_not_hide_in_its_scale(gaps):
    x = clean(100, 12) + 30
    x[10:][np.random.default_rng(1).random((90, 12)) < gaps] = np.nan
    x[:10, 4] *= 100
    assert outliers(x, spectral=False) == list(range(10))


@pytest.mark.parametrize("shape", [(12, 60), (25, 9), (80, 40)])
def test_clean_data_seldom_have_an_outlier_and_fitted_rows_reach_their_limit(shape):
    every = [matrix_of(clean(*shape, seed)).x for seed in range(40)]
    found = [diagnose(RobustPCA(x, decompose(x, 50)), 3) for x in every]
    assert sum(len(each.outliers) > 0 for each in found) <= 3
    assert np.mean([each.t2 > each.limits[0] for each in found]) == pytest.approx(0.05, abs=0.02)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(3, 30), st.integers(1, 8), st.floats(0.05, 1), st.booleans(), st.integers(0, 99))
def test_sparse_and_repeated_rows_get_finite_distances(rows, width, filled, spectral, seed):
    x = (np.random.default_rng(seed).random((rows, width)) < filled / 2).astype(float)
    x[:2, 0] = 0, 1
    found = examine(matrix_of(x, spectral), np.arange(rows)).diagnostics
    assert np.isfinite([found.t2, found.q]).all() and len(found.outliers) < rows / 2


def test_a_study_and_an_exploration_name_the_same_outliers(tmp_path):
    x, axis, y = make_spectra(rows=60)
    x[:4] *= 1 + 0.2 * np.sin(axis / 9)
    dataset = dataset_of(x, axis, y)
    page = principal_components(dataset, tmp_path)
    explored = analyse(scaled(x, dataset.axis), dataset.groups).diagnostics
    assert page["outliers"] == dataset.ids[explored.outliers].tolist()
    assert page["kept"] == explored.kept and sorted(explored.outliers) == [0, 1, 2, 3]
