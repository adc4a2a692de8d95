"""What every estimator promises, whatever it is given."""

import doctest
import inspect
import pickle
import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.linear_model import LinearRegression
from sklearn.utils.estimator_checks import check_estimator

import vsgcore
from vsgcore.checks import MAX_INPUTS, MAX_ROWS

NAMES = [name for name in vsgcore.__all__ if name.endswith("Regressor")]
NAMES.remove("AugmentedRegressor")  # its promises are those of the regressor that it wraps
QUICK = {"n_members": 4, "n_epochs": 8, "n_iterations": 15, "n_steps": 15, "n_trees": 10}
QUICK |= {"n_generations": 3, "n_runs": 2, "n_rounds": 2, "random_state": 0}
rng = np.random.default_rng(0)
X = rng.uniform(-1, 1, (30, 3))
y = X[:, 0] + X[:, 1] ** 2 + rng.normal(0, 0.05, 30)


@pytest.fixture(params=NAMES)
def model(request):
    estimator = getattr(vsgcore, request.param)()
    return estimator.set_params(**{k: v for k, v in QUICK.items() if k in estimator.get_params()})


def test_follows_scikit_learn(model):
    results = check_estimator(model, on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


def test_the_wrapper_follows_scikit_learn():
    virtual = vsgcore.VirtualSamples(teacher=LinearRegression(), n_virtual=20)
    results = check_estimator(vsgcore.AugmentedRegressor(LinearRegression(), virtual), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


@pytest.mark.parametrize("name", [*NAMES, "AugmentedRegressor"])
def test_defaults_learn(name):
    fitted, fresh = getattr(vsgcore, name)(random_state=0).fit(X, y), 0.9 * X[:, [1, 0, 2]]
    assert fitted.score(fresh, fresh[:, 0] + fresh[:, 1] ** 2) > 0.9


def documented(estimator, section):
    """The entries under a numpydoc heading: each name, and the rest of its first line."""
    text = re.search(rf"{section}\n-+\n(.*?)(\n\w+\n-+\n|$)", inspect.getdoc(estimator), re.S)[1]
    return dict(re.findall(r"^(\w+) : (.*)\n    \S", text, re.M))


DOCUMENTED = [*NAMES, "AugmentedRegressor", "VirtualSamples"]


@pytest.mark.parametrize("name", DOCUMENTED)
def test_help_shows_every_parameter_with_its_default(name):
    estimator = getattr(vsgcore, name)
    entries = documented(estimator, "Parameters")
    defaults = {key: eval(line.split("default=")[1]) for key, line in entries.items()}
    assert defaults == estimator().get_params(deep=False)


@pytest.mark.parametrize("name", DOCUMENTED)
def test_help_shows_every_attribute(name):
    fitted = getattr(vsgcore, name)().fit(pd.DataFrame(X, columns=list("abc")), y)
    public = {key for key in dir(fitted) if re.fullmatch(r"[a-z]\w*_", key)}
    assert set(documented(type(fitted), "Attributes")) == public


@pytest.mark.parametrize("name", DOCUMENTED)
def test_the_example_in_help_is_true(name):
    text = inspect.getdoc(getattr(vsgcore, name))
    example = doctest.DocTestParser().get_doctest(text, {}, name, None, 0)
    assert any(line.want for line in example.examples)
    assert doctest.DocTestRunner().run(example).failed == 0


def test_seeds_decide_everything(model):
    first = model.fit(X, y).predict(X)
    frame = pd.DataFrame(X, columns=list("abc"))
    assert_array_equal(clone(model).fit(frame, list(y)).predict(frame), first)
    assert_array_equal(pickle.loads(pickle.dumps(model)).predict(X), first)
    assert not np.array_equal(model.set_params(random_state=1).fit(X, y).predict(X), first)


@pytest.mark.parametrize(
    ("scale", "offset"), [(1e-9, 0), (1e9, 0), (3e7, 1.7e9), (1e-200, 0), (1e200, 0)]
)
def test_units_do_not_matter(model, scale, offset):
    expected = clone(model).fit(X, y).predict(X)
    moved = X * [scale, 1, 1 / scale] + [offset, 0, 0]
    prediction = model.fit(moved, y * scale + offset).predict(moved)
    assert_allclose((prediction - offset) / scale, expected, atol=1e-9)


AWKWARD = {
    "constant column": (np.c_[X, np.full(30, 7.0)], y),
    "only constant columns": (np.ones((30, 2)), y),
    "duplicated columns": (np.c_[X, X], y),
    "integers": ((5 * X).astype(int), (5 * y).astype(int)),
    "booleans": (X > 0, y > 0),
    "repeated rows": (X[[0, 1] * 15], y),
    "five rows": (X[:5], y[:5]),
    "one row": (X[:1], y[:1]),
    "more inputs than rows": (rng.normal(size=(8, 40)), y[:8]),
    "an outlier": (np.r_[X, [[1e9, 0, 0]]], np.r_[y, 1e9]),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_data_gives_finite_numbers_even_far_away(model, case):
    inputs, target = AWKWARD[case]
    model.fit(inputs, target)
    far = np.r_[inputs, 1e12 * inputs, np.full_like(inputs, -1e305, float)]
    results = [getattr(model, name, 0) for name in ["virtual_X_", "virtual_y_", "history_"]]
    results.append(model.predict(far))
    if hasattr(model, "predict_interval"):
        results += [model.predict_interval(far), model.predict(far, return_std=True)]
    assert all(np.isfinite(np.asarray(result)).all() for result in results)


@pytest.mark.filterwarnings("error")
def test_a_constant_target_is_predicted_exactly(model):
    assert_array_equal(model.fit(X, np.full(30, 0.1)).predict(100 * X), 0.1)


def spoiled(values, bad):
    values = values.astype(type(bad) if isinstance(bad, float) else object)
    values.flat[3] = bad
    return values


@pytest.mark.parametrize(
    ("inputs", "target", "cause"),
    [
        (spoiled(X, np.nan), y, "X contains NaN"),
        (X, spoiled(y, np.inf), "y contains infinity"),
        (spoiled(X, "high"), y, "'high'"),
        (X, spoiled(y, "high"), "'high'"),
        (X, spoiled(y, None), "NaN"),
        (X, y[1:], "inconsistent numbers of samples"),
        (X[:, 0], y, "Expected 2D array"),
        (X[:0], y[:0], "0 sample"),
        (np.broadcast_to(0, (10**9, 100)), y, f"limit is {MAX_ROWS:,} rows"),
        (np.zeros((30, MAX_INPUTS + 1)), y, f"{MAX_INPUTS} inputs"),
    ],
)
def test_bad_data_is_refused_with_its_cause(model, inputs, target, cause):
    with pytest.raises(ValueError, match=cause):
        model.fit(inputs, target)


@pytest.mark.parametrize("bad", [-1, np.nan, np.inf, "many"])
def test_every_bad_setting_is_refused_by_name(model, bad):
    for name in model.get_params():
        with pytest.raises(ValueError, match=f"^{name} "):
            clone(model).set_params(**{name: bad}).fit(X, y)


def test_a_network_too_large_to_train_is_refused():
    with pytest.raises(ValueError, match=r"n_hidden=10000 .* at most 500"):
        vsgcore.NetRegressor(10_000).fit(X, y)
