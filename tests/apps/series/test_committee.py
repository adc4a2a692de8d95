"""When the committee gets a share of a forecast, and what it then does."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.dummy import DummyRegressor
from sklearn.neighbors import KNeighborsRegressor

from vsgcore import Forecaster, datasets
from vsgcore.apps.series import findings
from vsgcore.apps.series.methods import SMOOTHING
from vsgcore.apps.series.nonlinear import Correction, helps_significantly, looks_nonlinear
from vsgcore.committee.lags import baselines, lagged


def error_over_autoregression(series):
    n, (X, y) = int(0.8 * len(series)), lagged(series, 5)
    ours = Forecaster(5, random_state=0).fit(series[:n]).one_step(series)[n - 5 :]
    linear = baselines(X[: n - 5], y[: n - 5], X[n - 5 :])["Autoregression"]
    return np.sum((ours - y[n - 5 :]) ** 2) / np.sum((linear - y[n - 5 :]) ** 2)


@pytest.mark.parametrize("seed", range(3))
def test_it_is_safe_on_a_trend(seed):
    walk = np.random.default_rng(seed).normal(0.3, 1, 120).cumsum()
    assert error_over_autoregression(walk) < 1.15


def test_it_keeps_the_gain_on_a_nonlinear_series(logistic):
    assert error_over_autoregression(logistic) < 0.01


def test_on_sunspots_the_committee_earns_a_share():
    assert error_over_autoregression(datasets.sunspots().to_numpy()) < 0.65


def test_any_regressor_can_stand_in_for_the_committee(logistic):
    model = Forecaster(1, committee=KNeighborsRegressor(2), random_state=0).fit(logistic[:-2])
    assert model.share_ > 0.9
    assert_allclose(model.forecast(2), logistic[-2:], atol=0.05)
    assert np.diff(model.forecast_interval(1)) < 0.1


def test_one_lucky_row_earns_the_committee_no_share():
    errors = np.random.default_rng(0).normal(size=40)
    assert not helps_significantly(errors, errors * (np.arange(40) == 0))
    assert helps_significantly(errors, 2 * errors)


def test_a_committee_that_does_harm_in_its_trials_earns_no_share(logistic):
    mirrored = np.r_[logistic[:150], 1 - logistic[150:]]  # the rule changes in the last trial
    assert Forecaster(1, 1, committee=KNeighborsRegressor(2)).fit(mirrored).share_ == 0


def test_the_committee_has_no_say_far_outside_what_it_saw(logistic):
    nearest, useless = (
        Forecaster(1, 1, committee=committee).fit(logistic)
        for committee in (KNeighborsRegressor(2), DummyRegressor(strategy="constant", constant=9))
    )
    assert nearest.share_ > 0.9 > useless.share_
    assert_array_equal(nearest.one_step([5, 6, 7]), useless.one_step([5, 6, 7]))


@pytest.mark.filterwarnings("error")
def test_no_change_is_no_help_and_one_row_is_no_evidence():
    assert not helps_significantly(np.ones(1), np.ones(1))
    assert not helps_significantly(np.arange(9.0), np.zeros(9))


def test_only_a_long_nonlinear_series_is_worth_a_committee(logistic):
    assert looks_nonlinear(logistic[:65], 5)
    assert not looks_nonlinear(logistic[:64], 5)
    assert not looks_nonlinear(np.random.default_rng(0).normal(size=200).cumsum(), 5)
    assert not looks_nonlinear(np.sin(np.arange(200) / 2), 5)  # two lags fit it perfectly


def test_the_share_is_reported_and_is_not_lent_to_the_rivals(logistic):
    model = Forecaster(1, committee=KNeighborsRegressor(2)).fit(logistic[:-1])
    assert f"has {model.share_:.0%} of the weight" in findings.methods_used(model)[1]
    alone = model.forecast_after(logistic[:-1], 1, method=SMOOTHING).mean[0]
    assert abs(alone - logistic[-1]) > 10 * abs(model.forecast(1)[0] - logistic[-1])


def test_a_committee_is_not_tried_on_too_few_rows():
    ends_in_jump = [1, 2, 1, 3, 2, 1, 2, 3, 500]
    assert Forecaster(5, committee=KNeighborsRegressor(3)).fit(ends_in_jump).share_ == 0


@pytest.mark.parametrize(("seen", "expected"), [([0, 40], [4, 2, 0, 2]), ([40, 40], [4, 0, 0, 0])])
def test_the_weight_fades_over_a_quarter_of_the_range(seen, expected):
    always_eight = DummyRegressor().fit([[0]], [8])
    correction = Correction(always_eight, 0.5, np.zeros(1), np.array(seen), lags=1, seed=0)
    assert_allclose(correction.one_step(np.c_[[40, 45, 50, -5]], base=np.zeros(4)), expected)
