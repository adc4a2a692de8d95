import tracemalloc

import numpy as np
import pandas as pd
import pytest
from imblearn.pipeline import make_pipeline as resampling_pipeline
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeRegressor
from sklearn.utils.estimator_checks import check_estimator

from vsgcore import AugmentedRegressor, VirtualSamples, VSGRegressor, compare, datasets
from vsgcore.networks import samplers

LINE = LinearRegression()


@pytest.fixture
def mixed():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.multinomial(100, [0.5, 0.48, 0.02], 30), columns=list("abc"))
    X["heat"] = rng.uniform(0, 5, 30).astype("float32")
    X["resin"], X["aged"] = pd.Categorical(rng.choice(list("xyz"), 30)), rng.random(30) < 0.5
    X["lab"] = rng.choice(["north", "south"], 30)
    return X, (X.heat + 3 * (X.resin == "y") + rng.normal(0, 0.1, 30)).rename("y")


def test_a_frame_keeps_its_names_types_levels_and_sums(mixed):
    X, y = mixed
    more_X, more_y = VirtualSamples(random_state=0).fit_resample(X, y)
    pd.testing.assert_frame_equal(more_X.head(30), X)
    pd.testing.assert_series_equal(more_y.head(30), y)
    assert len(more_X) == len(more_y) == 1030
    assert (more_X[list("abc")].sum(axis=1) == 100).all()
    assert set(more_X.lab) == set(X.lab)
    assert (
        more_X.select_dtypes("number")
        .agg(["min", "max"])
        .equals(X.select_dtypes("number").agg(["min", "max"]))
    )
    assert abs(more_y - more_X.heat - 3 * (more_X.resin == "y")).max() < 0.6


def test_default_rows_of_the_concrete_table_are_possible_and_keep_its_correlations():
    X = datasets.concrete().to_numpy(float)
    new = VirtualSamples(teacher=LINE, random_state=0).fit_resample(X[:, :-1], X[:, -1])[0][60:]
    assert ((new >= X.min(axis=0)[:-1]) & (new <= X.max(axis=0)[:-1])).all()
    assert (new[:, -1] % 1 == 0).all()  # the age, in days
    assert abs(np.corrcoef(new.T) - np.corrcoef(X[:, :-1].T)).max() < 0.2


@pytest.mark.parametrize("seed", range(4))
def test_fractions_keep_their_sum_even_at_the_edges(seed):
    X = np.random.default_rng(seed).dirichlet([0.3] * (3 + seed), 20)
    new = VirtualSamples(teacher=LINE, random_state=seed).fit_resample(X, X[:, 0])[0]
    assert_allclose(new.sum(axis=1), 1, atol=1e-6)
    assert new.min() >= 0


@pytest.mark.parametrize("sampler", [samplers.mixup, samplers.smoter])
def test_a_sampler_can_bring_its_labels_to_both_users_of_it(sampler):
    X = np.random.default_rng(0).normal(size=(20, 2))
    y = X @ [2, -1] + 5
    more_X, more_y = VirtualSamples(sampler, random_state=0).fit_resample(X, y)
    assert_allclose(more_y, more_X @ [2, -1] + 5)
    assert len(np.unique(more_y)) > 500
    model = VSGRegressor(n_epochs=1, sampler=sampler, random_state=0).fit(X, y)
    assert_allclose(model.virtual_y_, model.virtual_X_ @ [2, -1] + 5, atol=1e-5)
    taught = VirtualSamples(sampler, "parent", random_state=0)
    assert_array_equal(taught.fit_resample(X, y)[1][20:], y[taught.parents_])


def test_smoter_stays_among_neighbours():
    X = np.r_[np.arange(6.0), 100 + np.arange(6.0)][:, None] + 0.5
    new = VirtualSamples(samplers.smoter, random_state=0).fit_resample(X, X[:, 0])[0]
    assert not ((new > 5.5) & (new < 100.5)).any()


def test_rows_are_made_inside_each_fold():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(40, 3)), rng.normal(size=40)
    virtual, nearest = (
        VirtualSamples(samplers.gaussian, "parent", random_state=0),
        KNeighborsRegressor(1),
    )
    wrapped = cross_val_score(AugmentedRegressor(nearest, virtual), X, y)
    assert_array_equal(cross_val_score(resampling_pipeline(virtual, nearest), X, y), wrapped)
    assert wrapped.mean() < 0 < 0.6 < cross_val_score(nearest, *virtual.fit_resample(X, y)).mean()


def test_a_grid_search_and_compare_find_that_a_good_teacher_helps(mixed):
    X, y = mixed
    encode = make_column_transformer((OneHotEncoder(), ["resin"]), ("passthrough", ["heat"]))
    tree = make_pipeline(encode, DecisionTreeRegressor(random_state=0))
    grid = {"virtual__n_virtual": [0, 500], "virtual__teacher": [LINE]}
    search = GridSearchCV(AugmentedRegressor(tree, random_state=0), grid).fit(X, y)
    assert search.best_params_["virtual__n_virtual"] == 500
    methods = {"taught": search.best_estimator_, "tree": tree}
    result = compare(X, y, random_state=0, methods=methods, baseline="tree", n_jobs=1)
    assert result.scores.verdict.to_dict() == {"taught": "helps", "tree": "cannot tell"}
    assert (result.verdict, result.scores.ratio["tree"]) == ("helps", 1)
    with pytest.raises(ValueError, match="baseline must be one of"):
        compare(X, y, methods=methods, baseline="forest")


def test_the_default_regressor_follows_scikit_learn_and_can_be_tuned(mixed):
    quick = {"estimator__n_estimators": 5, "virtual__teacher": LINE, "virtual__n_virtual": 20}
    model = AugmentedRegressor().set_params(**quick)
    check_estimator(model, on_skip=None)
    assert len(model.fit(*mixed).estimator_.estimators_) == 5


@pytest.mark.parametrize("kind", ["category", "str", object])
@pytest.mark.parametrize("names", [["resin"], ["heat", "resin"]])
def test_the_default_regressor_learns_categories_by_their_labels(kind, names):
    X = pd.DataFrame({"heat": np.arange(30.0), "resin": ["x", "y", None] * 10})
    new = pd.DataFrame({"heat": 9.0, "resin": [None, "y", "unseen", "x"]})
    X, new = (table.astype({"resin": kind})[names] for table in (X, new))
    model = AugmentedRegressor(virtual=VirtualSamples(teacher=LINE), random_state=0)
    predicted = model.fit(X, [1, 5, 9] * 10).predict(new)
    assert_allclose(predicted[[0, 1, 3]], [9, 5, 1], atol=1e-6)
    assert 1 - 1e-6 < predicted[2] < 9 + 1e-6


def test_a_column_of_names_is_refused_before_it_is_coded():
    X = pd.DataFrame({"heat": np.arange(5000.0), "id": np.arange(5000).astype(str)})
    tracemalloc.start()
    with pytest.raises(ValueError, match="'id' has 5,000 levels"):
        VirtualSamples().fit_resample(X, X.heat)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5000**2 / 10


@pytest.mark.parametrize("kind", ["uint8", "UInt8", "int8"])
def test_small_integers_neither_fail_nor_wrap_around(kind):
    limits = np.iinfo(kind.lower())
    X = pd.DataFrame({"grey": np.linspace(limits.min, limits.max, 18)}).astype(kind)
    virtual = VirtualSamples(samplers.gaussian, LINE, random_state=0)
    narrow, wide = (virtual.fit_resample(table, X.grey)[0].grey for table in (X, X.astype(int)))
    assert wide.min() < limits.min
    assert narrow.dtype == kind
    assert list(narrow) == list(wide.clip(limits.min, limits.max))
