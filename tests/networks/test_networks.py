import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import approx_fprime
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.ensemble import AdaBoostRegressor
from sklearn.tree import DecisionTreeRegressor

from vsgcore import BaggedNetRegressor, BoostedNetRegressor, datasets
from vsgcore.networks import boosting, mlp, training
from vsgcore.networks.boosting import LOSSES, resample, reweight, weighted_median
from vsgcore.networks.network import forward, gradient, nguyen_widrow, outputs


def network(w, X):
    units = w[:-1].reshape(-1, X.shape[1] + 2)
    return np.tanh(X @ units[:, :-2].T + units[:, -2]) @ units[:, -1] + w[-1]


def jacobian(w, X):
    """By complex steps: finite differences with no cancellation."""
    return np.array([network(w + 1e-30j * e, X).imag / 1e-30 for e in np.eye(len(w))]).T


def textbook_training(w, X, y, n_epochs, decay):
    def loss(w):
        return np.sum((y - network(w, X)) ** 2) + decay * w @ w

    mu = 1e-3
    for _ in range(n_epochs):
        J = jacobian(w, X)
        downhill = J.T @ (y - network(w, X)) - decay * w
        while mu < 1e10:
            trial = w + np.linalg.solve(J.T @ J + (mu + decay) * np.eye(len(w)), downhill)
            if loss(trial) < loss(w):
                w, mu = trial, mu / 10
                break
            mu *= 10
    return w


def test_outputs_match_numpy():
    rng = np.random.default_rng(0)
    weights, X = nguyen_widrow(11, 3, 4, rng), rng.normal(size=(9, 3))
    assert_allclose(outputs(weights, X).T, [network(w, X) for w in weights])


def test_jacobian_matches_finite_differences():
    rng = np.random.default_rng(1)
    w, X, hidden, row = rng.normal(size=21), rng.normal(size=(1, 3)), np.empty(4), np.empty(21)
    forward(w, X, 0, hidden)
    gradient(w, X, 0, hidden, 1.0, row)
    assert_allclose(row, approx_fprime(w, lambda w: network(w, X)[0]), atol=1e-6)


@pytest.mark.parametrize("count", [1, 10], ids=["pooled", "a network a lane"])
@pytest.mark.parametrize("decay", [0.0, 0.05])
@pytest.mark.parametrize("n_rows", [9, 40, 150], ids=["fewer rows than weights", "more", "chunks"])
def test_training_on_bootstraps_matches_the_textbook_algorithm(n_rows, decay, count):
    rng = np.random.default_rng(n_rows)
    X = rng.uniform(-1, 1, (n_rows, 2))
    y = np.sin(3 * X[:, 0]) * X[:, 1] + rng.normal(0, 0.1, n_rows)
    start, sets = nguyen_widrow(count, 2, 3, rng), rng.integers(n_rows, size=(count, n_rows))
    trained = start.copy()
    training.train(trained, X, y, np.ones(n_rows), sets, 4, decay)
    for ours, w, rows in zip(trained, start, sets, strict=True):
        assert_allclose(ours, textbook_training(w, X[rows], y[rows], 4, decay), atol=1e-6)


def test_a_sample_weight_counts_like_repeated_rows():
    rng = np.random.default_rng(2)
    X, y = datasets.synthetic(1)
    a = nguyen_widrow(1, 1, 4, rng)
    b, rows = a.copy(), np.arange(30)
    training.train(a, X, y, np.where(rows < 5, 2.0, 1.0), rows[None], 5, 0.0)
    training.train(b, X, y, np.ones(30), np.r_[rows, rows[:5]][None], 5, 0.0)
    assert_allclose(a, b)


def test_nguyen_widrow_rows_have_the_prescribed_length():
    units = nguyen_widrow(5, 3, 8, np.random.default_rng(0))[:, :-1].reshape(5, 8, 5)
    assert_allclose(np.linalg.norm(units[:, :, :3], axis=2), 0.7 * 2)


def test_bagging_is_the_mean_of_networks_that_saw_different_rows():
    X, y = datasets.synthetic(4)
    model = BaggedNetRegressor(12, 50, weight_decay=0, random_state=0).fit(X, y)
    members = model.predict_members(X)
    assert_allclose(model.predict(X), members.mean(axis=1))
    interpolated = abs(members - y[:, None]) < 0.02
    assert 0.45 < interpolated.mean() < 0.75  # a bootstrap holds 64% of 15 rows


class Fixed(RegressorMixin, BaseEstimator):
    def fit(self, X, y):
        self.fitted_ = True
        return self

    def predict(self, X):
        return datasets.curve(X[:, 0])


@pytest.mark.parametrize("loss", ["linear", "square", "exponential"])
def test_boosting_weights_match_scikit_learn(loss):
    X, y = datasets.synthetic(2)
    oracle = AdaBoostRegressor(Fixed(), n_estimators=3, loss=loss, random_state=0).fit(X, y)
    probabilities, votes = np.full(30, 1 / 30), []
    for _ in range(3):
        mean_loss, probabilities = reweight(
            probabilities, datasets.curve(X[:, 0]) - y, LOSSES[loss]
        )
        votes.append(np.log((1 - mean_loss) / mean_loss))
    assert votes[1] > 0
    assert_allclose(votes, oracle.estimator_weights_)


def test_resampling_matches_numpy():
    probabilities, draws = np.array([0.1, 0, 0.6, 0.3, 0]), np.random.default_rng(0).random(200)
    assert_array_equal(
        resample(probabilities, draws), np.random.default_rng(0).choice(5, 200, p=probabilities)
    )


@pytest.mark.parametrize("count", [1, 4, 9])
def test_weighted_median_matches_numpy(count):
    rng = np.random.default_rng(count)
    values = rng.normal(size=(50, count))
    for weights in (rng.random(count), np.ones(count)):
        expected = np.quantile(values, 0.5, axis=1, weights=weights, method="inverted_cdf")
        assert_array_equal(weighted_median(values, weights), expected)


def test_each_boosted_network_trains_on_rows_drawn_towards_the_last_errors(monkeypatch):
    X, y = np.linspace(-1, 1, 200)[:, None], np.linspace(-1, 1, 200)
    errors = np.where(np.arange(200) < 20, 1.0, 0.0)  # mean loss 0.1, so these then weigh half
    sets = []
    monkeypatch.setattr(mlp, "train", lambda w, X, y, weight, rows, *_: sets.append(rows[0]))
    monkeypatch.setattr(boosting, "outputs", lambda *_: (y + errors)[:, None])
    model = BoostedNetRegressor(n_members=2, random_state=0).fit(X, y)
    assert_allclose([np.mean(rows < 20) for rows in sets], [0.1, 0.5], atol=0.07)
    assert model.votes_[0] == pytest.approx(np.log(9), rel=1e-4)


def test_weighted_median_matches_scikit_learn(monkeypatch):
    X, y = datasets.synthetic(2)
    oracle = AdaBoostRegressor(DecisionTreeRegressor(max_depth=3), random_state=0).fit(X, y)
    predictions = np.column_stack([tree.predict(X) for tree in oracle.estimators_])
    votes = oracle.estimator_weights_[: len(oracle.estimators_)]
    model = BoostedNetRegressor().fit(X, y)
    model.votes_ = votes
    monkeypatch.setattr(boosting, "outputs", lambda *_: model.y_scale_.apply(predictions))
    assert_allclose(model.predict(X), oracle.predict(X))


@pytest.mark.parametrize(("miss", "reason"), [(0, "perfect fit"), (1, "mean loss reached 0.5")])
def test_a_perfect_or_useless_first_learner_stands_alone(monkeypatch, miss, reason):
    X, y = np.arange(4.0)[:, None], np.array([-1.0, 1, -1, 1])
    monkeypatch.setattr(boosting, "outputs", lambda weights, X: y[:, None] + miss)
    model = BoostedNetRegressor(random_state=0).fit(X, y)
    assert (model.stop_reason_, len(model.weights_), list(model.votes_)) == (reason, 1, [1])
    assert_allclose(model.predict(X), y + miss)


@pytest.mark.parametrize("start_from", ["new", "last"])
def test_a_boosted_network_starts_from_new_weights_or_the_last_ones(monkeypatch, start_from):
    starts = []

    def record(weights, *data):
        starts.append(weights[0].copy())
        training.train(weights, *data)

    monkeypatch.setattr(mlp, "train", record)
    model = BoostedNetRegressor(n_members=3, start_from=start_from, random_state=0)
    model.fit(*datasets.synthetic(1))
    assert np.array_equal(starts[1:], model.weights_[:2]) == (start_from == "last")


def test_boosting_by_weighted_mean():
    X, y = datasets.synthetic(2)
    model = BoostedNetRegressor(combine="mean", random_state=0).fit(X, y)
    assert_allclose(model.predict(X), model.predict_members(X) @ model.votes_ / model.votes_.sum())


def test_start_width_and_scaling_reach_the_trainer(monkeypatch):
    X, y = datasets.synthetic(2)
    seen = []
    monkeypatch.setattr(mlp, "train", lambda start, X, y, *_: seen.append((start, X, y)))
    for settings in [{}, {"start_width": 2, "scaling": "none"}, {"scaling": "standard"}]:
        BaggedNetRegressor(random_state=0, **settings).fit(5 * X, y)
    assert_array_equal(seen[1][0], 2 * seen[0][0])
    assert_allclose([np.ptp(seen[0][1]), seen[2][2].std()], [2, 1], atol=1e-6)
    assert_allclose(seen[1][1], 5 * X, atol=1e-6)
