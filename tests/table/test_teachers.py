"""A user's own teacher sees the table as the user gave it, and may be fitted already."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import BaseEstimator
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyRegressor
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from vsgcore import AugmentedRegressor, BayesianEnsembleRegressor, VirtualSamples, compare

N_ROWS = 24


def recipes():
    rng = np.random.default_rng(0)
    columns = {
        "heat": rng.uniform(150, 200, N_ROWS),
        "days": rng.integers(1, 30, N_ROWS).astype("int16"),
        "resin": pd.Categorical(rng.choice(list("xyz"), N_ROWS), categories=list("zyxw")),
        "lab": rng.choice(["north", "south"], N_ROWS),
    }
    return pd.DataFrame(columns, index=100 + np.arange(N_ROWS))


def strength(X):
    return (2 * X["heat"] + 30 * (X["resin"] == "y")).rename("strength")


def line_by_name():
    columns = make_column_transformer((OneHotEncoder(), ["resin"]), ("passthrough", ["heat"]))
    return make_pipeline(columns, LinearRegression())


class Recorder(BaseEstimator):
    """Keeps the rows that it was fitted to."""

    def fit(self, X, y):
        self.X_ = X
        self.y_ = y
        return self


@pytest.fixture(params=["array", "frame"])
def fitted_elsewhere(request):
    """Rows, and a model of other targets than theirs, so that fitting it again would show."""
    X = recipes()
    y = strength(X)
    model = line_by_name()
    if request.param == "array":
        X = X[["heat", "days"]].to_numpy()
        model = LinearRegression()
    return X, y, model.fit(X, 5000 - 7 * y)


def test_a_frozen_teacher_labels_with_its_own_predictions(fitted_elsewhere):
    X, y, model = fitted_elsewhere
    virtual = VirtualSamples(teacher=FrozenEstimator(model), n_virtual=50, random_state=0)
    more_X, more_y = virtual.fit_resample(X, y)
    assert_array_equal(more_y[:N_ROWS], y)
    assert_array_equal(more_y[N_ROWS:], model.predict(more_X[N_ROWS:]))
    assert more_y[N_ROWS:].min() > 2 * y.max()


def test_the_regressor_learns_from_a_frozen_teacher(fitted_elsewhere):
    X, y, model = fitted_elsewhere
    virtual = VirtualSamples(teacher=FrozenEstimator(model), n_virtual=50)
    learner = AugmentedRegressor(Recorder(), virtual, random_state=0).fit(X, y).estimator_
    assert_array_equal(learner.y_[N_ROWS:], model.predict(learner.X_[N_ROWS:]))
    assert learner.y_[N_ROWS:].min() > 2 * y.max()


def test_a_teacher_without_a_column_transformer_gets_names_and_coded_categories():
    X = pd.DataFrame({"heat": np.arange(12.0), "resin": ["a", "b", "c"] * 4})

    class ByName(BaseEstimator):
        def fit(self, rows, target):
            assert list(rows) == ["heat", "resin=a", "resin=b", "resin=c"]
            return self

        def predict(self, rows):
            return rows["heat"] + 100 * rows["resin=b"]

    more_X, more_y = VirtualSamples(teacher=ByName()).fit_resample(X, X["heat"])
    assert_array_equal(more_y[12:], (more_X["heat"] + 100 * (more_X["resin"] == "b"))[12:])


def test_a_teacher_may_select_columns_by_name_in_the_regressor_and_in_compare():
    X = recipes()
    y = strength(X)
    model = AugmentedRegressor(line_by_name(), VirtualSamples(teacher=line_by_name()))
    assert_allclose(model.fit(X, y).predict(X), y)
    methods = {"Mean": DummyRegressor(), "Augmented": model}
    result = compare(X, y, random_state=0, methods=methods, n_folds=4, n_jobs=1)
    assert_allclose(result.predictions["Augmented"], y)


def test_naming_the_default_teacher_changes_nothing_even_with_categories():
    X = recipes()
    default = VirtualSamples(n_virtual=20, random_state=0)
    named = VirtualSamples(teacher=BayesianEnsembleRegressor(), n_virtual=20, random_state=0)
    expected = default.fit_resample(X, strength(X))[1]
    assert_array_equal(named.fit_resample(X, strength(X))[1], expected)
