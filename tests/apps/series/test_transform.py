"""The choice between the plain scale and square roots."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from vsgcore import Forecaster
from vsgcore.apps.series.transform import fit_transform


def counts():
    return np.random.default_rng(0).poisson(np.linspace(3, 30, 200) ** 2).astype(float)


@pytest.mark.parametrize("unit", [1, 1e-9])
def test_roots_are_for_noise_that_grows_with_the_level(unit):
    even_noise = np.linspace(3, 30, 200) ** 2 + np.random.default_rng(0).uniform(0, 40, 200)
    assert fit_transform(unit * counts(), 1, is_nonnegative=True).takes_roots
    assert not fit_transform(counts(), 1, is_nonnegative=False).takes_roots
    assert not fit_transform(unit * even_noise, 1, is_nonnegative=True).takes_roots


def test_intermittent_demand_stays_on_the_plain_scale():
    demand = counts() * (np.arange(200) % 3 == 0)
    assert not fit_transform(demand, 1, is_nonnegative=True).takes_roots


def test_a_season_is_not_taken_for_noise_and_may_be_longer_than_the_series():
    series = np.resize([10.0, 400, 900, 400], 200) + np.random.default_rng(0).normal(0, 2, 200)
    assert not fit_transform(series, 4, is_nonnegative=True).takes_roots
    assert fit_transform(counts(), 365, is_nonnegative=True).takes_roots


@pytest.mark.filterwarnings("error")
def test_zeros_alone_stay_zeros():
    assert_array_equal(Forecaster().fit(np.zeros(12)).forecast_total(3), 0)


@pytest.mark.parametrize("is_nonnegative", [True, False])
def test_the_way_back_agrees_with_integration_and_finite_differences(is_nonnegative):
    transform = fit_transform(counts(), 1, is_nonnegative)
    standardised = transform.apply(counts())
    assert_allclose([standardised.mean(), standardised.std()], [0, 1], atol=1e-6)
    assert_allclose(transform.undo(standardised), counts(), rtol=1e-6)
    z = np.array([0.5])
    draws = stats.norm(0.5, 0.4).ppf(np.arange(0.5, 10_000) / 10_000)
    assert_allclose(transform.undo_mean(z, 0.4**2), transform.undo(draws).mean(), rtol=1e-4)
    slope = (transform.undo(z + 1e-6) - transform.undo(z)) / 1e-6
    assert_allclose(transform.derivative(transform.undo(z)), slope, rtol=1e-4)
