import numpy as np
import pandas as pd
import pytest
from imblearn.pipeline import Pipeline
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.linear_model import Ridge
from sklearn.metrics import mean_squared_error
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsRegressor

from vsgcore import VirtualSamples
from vsgcore.files import RESOURCES
from vsgcore.networks import samplers
from vsgcore.studies.effects import ratio_text as ratio
from vsgcore.table import study, tuned
from vsgcore.wording import format_change

SAVED = RESOURCES / "figures/real"
COLUMNS = [*study.KEYS, "method", "learner", "mse"]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "augmenter", [None, VirtualSamples(samplers.gaussian, "parent", 60, random_state=0)]
)
def test_tuning_is_a_grid_search_with_rows_made_inside_the_folds(augmenter, seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(60, 2))
    y = X[:, 0] + np.sin(3 * X[:, 1]) + rng.normal(size=60)
    candidates = {
        "near": [KNeighborsRegressor(k) for k in (1, 4, 12)],
        "ridge": [Ridge(alpha) for alpha in (1000, 10, 0.1)],
    }
    found = tuned.tuned_errors(candidates, augmenter, (X[:30], y[:30], X[30:], y[30:]), 0)
    pipeline = Pipeline([("rows", augmenter), ("model", Ridge())])
    grids = candidates | {tuned.PICK: candidates["near"] + candidates["ridge"]}
    for name, models in grids.items():
        search = GridSearchCV(pipeline, {"model": models}, scoring="neg_mean_squared_error")
        predicted = search.fit(X[:30], y[:30]).predict(X[30:])
        assert found[name] == pytest.approx(mean_squared_error(y[30:], predicted))


def test_headline_ratios_divide_the_right_errors_and_name_the_table_they_lean_on():
    gains = {"a": 0.5, "b": 2, "c": 1, "d": 1 / 256}
    with_tuning, without = [], []
    for size, (table, gain) in enumerate(gains.items(), 1):
        trial = (table, 20, 0)
        with_tuning += [
            (*trial, study.PLAIN, tuned.PICK, size),
            (*trial, study.DEFAULTS, tuned.PICK, size * gain),
        ]
        without += [
            (*trial, "Bayesian", study.ALONE, size / 2),
            (*trial, "Gaussian process", study.ALONE, size * 5),
            (*trial, study.DEFAULTS, "one", size),
            (*trial, study.DEFAULTS, "other", size * 9),
        ]
    found = tuned.verdicts(
        *(pd.DataFrame(rows, columns=COLUMNS) for rows in (with_tuning, without))
    )
    assert_allclose(found.effect, [0.25, 0.5, 3, 0.1])
    pick = found.loc[tuned.ITSELF, tuned.PICK]
    interval = stats.ttest_1samp(np.log(list(gains.values())), 0).confidence_interval(1 - 0.05 / 4)
    assert_allclose([pick.low, pick.high], np.exp(interval))
    assert (pick.wins, pick.outlier, pick.verdict) == (2, "d", "cannot tell")
    assert_allclose([pick.worst, pick.without], [2, 1])


def test_rounding_keeps_a_ratio_on_its_side_of_one():
    values = [0.611, 1.0046, 0.9996, 1]
    assert [ratio(value) for value in values] == ["0.61", "1.005", "0.9996", "1.00"]


def test_a_slice_of_the_committed_tuning_is_what_the_code_gives():
    saved = pd.read_csv(SAVED / "tuned_trials.csv", index_col=COLUMNS[:4]).sort_index()
    parts = study.split(study.real_tables()["dewpoint"], 20, 1)
    fresh = tuned.tuned_errors(tuned.CANDIDATES, None, parts, 1)
    expected = dict(saved.loc["dewpoint", 20, 1, study.PLAIN].to_numpy())
    assert fresh == pytest.approx(expected, rel=0.02)


def test_the_docs_quote_the_committed_study():
    untuned = pd.read_csv(SAVED / "trials.csv")
    found = tuned.verdicts(pd.read_csv(SAVED / "tuned_trials.csv"), untuned)
    readme = " ".join((RESOURCES / "README.md").read_text(encoding="utf-8").split())
    page = (RESOURCES / "docs/benchmarks.md").read_text(encoding="utf-8")
    assert f"| **{study.verdicts(untuned).effect[study.DEFAULTS]:.2f}** |" in page
    for (baseline, method), row in found.iterrows():
        effect, interval = ratio(row.effect), f"{ratio(row.low)} to {ratio(row.high)}"
        assert f"| {effect} | {interval} | {row.verdict} | {ratio(row.without)} |" in page
        if method == tuned.PICK:
            assert f"tuned model {format_change(row.effect)}, which could be chance" in readme
            assert f"{format_change(row.low)} to {format_change(row.high)}" in readme
        elif baseline == tuned.ITSELF:
            assert (f"({format_change(row.effect)})" in readme) == (row.verdict == "helps")
