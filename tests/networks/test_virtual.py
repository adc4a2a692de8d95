import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial import KDTree
from scipy.stats import spearmanr
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestRegressor
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KernelDensity
from sklearn.pipeline import make_pipeline

from vsgcore import BaggedNetRegressor, DVSGRegressor, OLARegressor, VSGRegressor, datasets
from vsgcore.networks import density, mlp, samplers
from vsgcore.networks.training import train

X, y = datasets.synthetic(3)


def bootstraps(data, count=5):
    return data[np.random.default_rng(0).integers(len(data), size=(count, len(data)))]


def test_bandwidth_by_hand():
    sigmas = density.bandwidths(np.array([[[0.0], [1.0], [3.0]]]))
    assert_allclose(sigmas[0, 1:], [(1 + 1 + 4) / 3, (1 + 9 + 1 + 4 + 4 + 9) / 6])


def test_bandwidths_match_scipy():
    sets = np.random.default_rng(0).normal(size=(7, 120, 3))  # several batches
    for rows, sigmas in zip(sets, density.bandwidths(sets), strict=True):
        assert sigmas[9] == pytest.approx(np.mean(KDTree(rows).query(rows, 10)[0][:, 1:] ** 2))


@pytest.mark.parametrize("d", [1, 3])
def test_density_matches_scikit_learn(d):
    sets = bootstraps(np.random.default_rng(d).uniform(-1, 1, (20, d)), 11)
    sigmas = density.bandwidths(sets)[:, 6]
    for rows, sigma, p in zip(sets, sigmas, density.kernel_density(sets, sigmas), strict=True):
        assert_allclose(np.log(p), KernelDensity(bandwidth=sigma).fit(rows).score_samples(rows))


@pytest.mark.parametrize("number", range(1, 7))
def test_k_is_the_smallest_with_peak_density_at_most_one(number):
    sets = bootstraps(datasets.synthetic(number)[0], 30)
    sigmas = density.bandwidths(sets)
    peaks = np.array([density.kernel_density(sets, s).max(axis=1).mean() for s in sigmas.T])
    assert density.paper_density(sets)[1] == np.flatnonzero(peaks <= 1)[0]


@pytest.mark.parametrize("rule", ["rank", "paper"])
def test_density_holds_no_square_array_per_member(rule):
    sets = np.random.default_rng(0).normal(size=(30, 200, 2))
    samplers.DENSITY_RULES[rule](sets[:, :5])
    tracemalloc.start()
    samplers.DENSITY_RULES[rule](sets)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5 * 200 * 200 * 8


def test_multipliers_by_hand():
    assert_allclose(density.multipliers(np.array([0, 0.25, 1, 7]), 0.5), [1.5, 1.25, 0.5, 0.5])


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("rule", ["rank", "paper"])
def test_m_stays_in_its_bounds(seed, rule):
    rng = np.random.default_rng(seed)
    inputs, spread = rng.integers(3, size=(rng.integers(2, 30), rng.integers(1, 40))), rng.random()
    model = DVSGRegressor(2, 1, 3, spread=spread, rule=rule, random_state=seed)
    M = model.fit(inputs, rng.normal(size=len(inputs))).noise_multipliers_
    assert 1 - spread <= M.min() <= M.max() <= 1 + spread


@pytest.mark.parametrize("d", [1, 8, 50])
def test_default_m_uses_its_range_in_any_dimension(d):
    inputs = np.random.default_rng(0).normal(size=(40, d))
    M = DVSGRegressor(2, 1, random_state=0).fit(inputs, inputs[:, 0]).noise_multipliers_
    assert_allclose(np.quantile(M, [0.1, 0.5, 0.9]), [0.6, 1, 1.4], atol=0.06)


@pytest.mark.parametrize("rule", ["rank", "paper"])
def test_noise_variance_is_m_times_sigma_and_small_where_dense(rule):
    model = DVSGRegressor(2, 1, n_virtual=600, noise=0.05, rule=rule, random_state=0).fit(X, y)
    parents, M = X[model.virtual_parents_, 0], model.noise_multipliers_
    squares = (model.virtual_X_[:, :, 0] - parents) ** 2
    for half in (np.median(M) > M, np.median(M) <= M):
        assert (squares / M)[half].mean() == pytest.approx(0.05**2, rel=0.05)
    assert M[abs(parents + 0.076) < 0.1].mean() < M[parents < -0.6].mean() - 0.2


def test_dvsg_without_spread_is_vsg():
    a, b = DVSGRegressor(spread=0, random_state=0), VSGRegressor(random_state=0)
    assert_array_equal(a.fit(X, y).predict(X), b.fit(X, y).predict(X))


@pytest.mark.parametrize("rule", ["mean", "each", "weighted", "best", "parent", "regressor"])
def test_label_rules(rule):
    teacher = LinearRegression() if rule == "regressor" else rule
    model = VSGRegressor(teacher=teacher, random_state=0).fit(X, y)
    bagged, inputs = BaggedNetRegressor(random_state=0).fit(X, y), model.virtual_X_.reshape(-1, 1)
    members = bagged.predict_members(inputs)
    mse = ((bagged.predict_members(X) - y[:, None]) ** 2).mean(axis=0)
    expected = {
        "weighted": np.average(members, axis=1, weights=1 / mse),
        "best": members[:, mse.argmin()],
        "parent": y[model.virtual_parents_].ravel(),
        "regressor": LinearRegression().fit(X, y).predict(inputs),
    }
    assert_allclose(model.virtual_y_.ravel(), expected.get(rule, members.mean(axis=1)), atol=1e-5)


def test_the_second_training_learns_the_virtual_rows():
    model = VSGRegressor(teacher=LinearRegression(), n_virtual=3000, n_members=2, random_state=0)
    assert_allclose(model.fit(X, y).predict(X), LinearRegression().fit(X, y).predict(X), atol=0.06)


def test_a_random_teacher_is_seeded_and_left_unfitted():
    forest = RandomForestRegressor(5)
    a, b = (VSGRegressor(teacher=forest, random_state=0).fit(X, y).virtual_y_ for _ in range(2))
    assert_array_equal(a, b)
    assert not hasattr(forest, "estimators_")


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    inputs = pd.DataFrame({"temp": rng.uniform(150, 200, 20), "time": rng.uniform(1, 9, 20)})
    return inputs, 3 * inputs["temp"] + rng.normal(0, 10, 20)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("in_pipeline", [False, True])
def test_a_frozen_teacher_labels_in_the_users_units(table, in_pipeline):
    inputs, target = table
    frozen = FrozenEstimator(LinearRegression().fit(inputs, inputs @ [2, -5]))  # another law
    teacher = make_pipeline(frozen) if in_pipeline else frozen
    model = VSGRegressor(teacher=teacher, random_state=0).fit(inputs, target)
    assert_allclose(model.virtual_y_, model.virtual_X_ @ [2, -5])


def test_a_teacher_can_select_columns_by_name(table):
    inputs, target = table
    teacher = make_pipeline(make_column_transformer(("passthrough", ["temp"])), LinearRegression())
    model = DVSGRegressor(teacher=teacher, random_state=0).fit(inputs, target)
    line = np.polyfit(inputs["temp"], target, 1)
    assert_allclose(model.virtual_y_, np.polyval(line, model.virtual_X_[:, :, 0]), rtol=1e-6)


@pytest.fixture
def trainings(monkeypatch):
    """Each call of the trainer: the weights before and after, and every network's rows."""
    calls = []

    def record(weights, X, y, sample_weight, sets, *settings):
        call = {"before": weights.copy(), "X": X[sets], "y": y[sets], "weight": sample_weight[sets]}
        train(weights, X, y, sample_weight, sets, *settings)
        calls.append(call | {"after": weights.copy()})

    monkeypatch.setattr(mlp, "train", record)
    return calls


@pytest.mark.parametrize("method", [VSGRegressor, DVSGRegressor])
def test_step_4_starts_every_network_afresh(trainings, method):
    method(n_hidden=5, random_state=0).fit(X, y)
    first, second = trainings
    input_weights = second["before"][:, :-1:3]
    assert_allclose(abs(input_weights), 0.7 * 5)  # Nguyen-Widrow's length, which training changes
    assert not np.allclose(abs(first["after"][:, :-1:3]), 0.7 * 5, rtol=0.01)
    assert not np.array_equal(second["before"], first["before"])


def test_ola_trains_on_from_the_last_weights(trainings):
    OLARegressor(n_rounds=2, random_state=0).fit(X, y)
    assert len(trainings) == 3
    assert_array_equal(trainings[1]["before"], trainings[0]["after"])
    assert_array_equal(trainings[2]["before"], trainings[1]["after"])


@pytest.mark.parametrize(("teacher", "virtual_weight"), [(None, 1), ("each", 4)])
def test_step_3_gives_each_network_its_own_real_and_virtual_rows(
    trainings, teacher, virtual_weight
):
    model = VSGRegressor(n_members=4, n_virtual=7, teacher=teacher, random_state=0).fit(X, y)
    first, second = trainings
    inputs, target = model.x_scale_.undo(second["X"]), model.y_scale_.undo(second["y"])
    assert_array_equal(second["X"][:, :30], first["X"])
    assert_allclose(inputs, np.hstack([X[model.sets_], model.virtual_X_]), atol=1e-6)
    assert_allclose(target, np.hstack([y[model.sets_], model.virtual_y_]), atol=1e-6)
    assert (second["weight"] == [1] * 30 + [virtual_weight] * 7).all()


def test_step_2_draws_around_every_row_of_the_networks_own_set():
    model = VSGRegressor(noise=0.05, random_state=0).fit(X, y)
    assert_array_equal(model.virtual_parents_, model.sets_)
    assert np.std(model.virtual_X_ - X[model.sets_]) == pytest.approx(0.05, rel=0.1)


def test_simple_vsg_gives_every_network_every_row():
    sets = VSGRegressor(bootstrap=False, random_state=0).fit(X, y).sets_
    assert (np.sort(sets) == np.arange(30)).all()


def test_ola_keeps_its_weights_and_replaces_its_virtual_rows():
    one, many = (OLARegressor(n_epochs=1, n_rounds=n, random_state=0).fit(X, y) for n in (1, 20))
    assert many.virtual_X_.shape == one.virtual_X_.shape == (30, 30, 1)
    assert 1 - many.score(X, y) < (1 - one.score(X, y)) / 2


def test_sparse_places_get_more_virtual_rows():
    draw = samplers.density_counts(X[None], y[None], 20_000, np.random.default_rng(0))
    p = KernelDensity(bandwidth=0.15).fit(X).score_samples(X)
    assert spearmanr(np.bincount(draw.parents[0]), p).statistic < -0.9


def test_joint_density_sees_an_outlying_target():
    inputs, target = np.linspace(-1, 1, 21)[None, :, None], np.eye(21)[10][None]
    plain, joint = (
        samplers.density_noise(inputs, target, 21, np.random.default_rng(0), joint=j).multipliers
        for j in (False, True)
    )
    assert plain[0, 10] < 1 < joint[0, 10] == joint.max()


def test_mega_trend_by_hand():
    sets = np.array([0.0, 1, 2, 10])[None, :, None]
    reach = np.sqrt(2 * np.var([0, 1, 2, 10], ddof=1) * 20 * np.log(10))
    expected = [5 - 0.75 * reach / 3**0.5, 5, 5 + 0.25 * reach]
    assert_allclose(np.ravel(samplers.trend_bounds(sets)), expected)
    draw = samplers.mega_trend(sets, sets[:, :, 0], 50_000, np.random.default_rng(0))
    assert draw.X.mean() == pytest.approx(np.mean(expected), abs=0.1)


def test_a_faulty_sampler_is_named():
    with pytest.raises(ValueError, match="sampler must return"):
        VSGRegressor(sampler=lambda X, y, size, rng: samplers.Draw(X * np.nan)).fit(X, y)
    with pytest.raises(ValueError, match="parents"):
        VSGRegressor(sampler=samplers.mega_trend, teacher="parent").fit(X, y)
