"""What a researcher changes must reach the experiment, and the papers' numbers must not."""

from functools import partial

import numpy as np
import pytest
from pandas.testing import assert_frame_equal
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.pipeline import make_pipeline

from vsgcore import EvolvedCommitteeRegressor, VSGRegressor, datasets
from vsgcore.networks import samplers
from vsgcore.studies import committee, variants
from vsgcore.studies.dvsg_methods import fit_method
from vsgcore.studies.readings import DVSGReading


def test_a_methods_own_hidden_units_are_kept():
    methods = {"3": variants.vsg_with(n_hidden=3), "20": variants.vsg_with(n_hidden=20)}
    assert variants.compare_methods(methods, "3", n_draws=3, n_jobs=1).effect[0] < 0.5
    X, y = datasets.synthetic(1)
    assert fit_method(variants.vsg_with(), X, y, 5, 0).n_hidden == 5
    assert fit_method(variants.vsg_with(n_hidden=8), X, y, 5, 0).n_hidden == 8


def test_a_pipeline_gets_the_seed_the_hidden_units_and_the_reading():
    methods = {
        "VSG": variants.vsg_with(),
        "The same": make_pipeline(variants.vsg_with()),
        "Trees": make_pipeline(ExtraTreesRegressor(2)),
    }
    first, second = (
        variants.compare_methods(methods, "VSG", 2, 5, "matched", n_jobs=1) for _ in "12"
    )
    assert_frame_equal(first, second)
    assert (first.effect[first.method == "The same"] == 1).all()


def test_the_readings_noise_reaches_a_sampler_that_takes_any():
    X, y = datasets.synthetic(1)
    wide = DVSGReading(noise=0.3)
    for sampler, noise in [(samplers.density_noise, 0.3), (samplers.mega_trend, None)]:
        assert fit_method(variants.vsg_with(sampler=sampler), X, y, 5, 0, wide).noise == noise


def test_noise_reaches_the_sampler_or_is_refused():
    X, y = datasets.synthetic(1)
    model = VSGRegressor(sampler=samplers.density_noise, noise=0, random_state=0).fit(X, y)
    np.testing.assert_allclose(model.virtual_X_, X[model.virtual_parents_], atol=1e-6)
    for sampler in [samplers.mega_trend, partial(samplers.gaussian, noise=0.2)]:
        with pytest.raises(ValueError, match="noise would be ignored"):
            VSGRegressor(sampler=sampler, noise=0.3).fit(X, y)


@pytest.mark.parametrize("settings", [{"added_rows": 3}, {"search": "climb", "weight_decay": 1}])
def test_a_setting_without_effect_is_named(settings):
    with pytest.warns(UserWarning, match=f"{[*settings][-1]} has no effect"):
        EvolvedCommitteeRegressor(4, 1, 1, 1, **settings).fit(*datasets.synthetic(1))


def test_a_users_series_gets_none_of_the_papers_values():
    task = committee.series_task(np.sin(np.arange(90) / 3), lags=3, n_test=20)
    runs = committee.repeat_runs(task, committee.paper_arms(3), 2, n_jobs=1)
    tables = committee.table1(task, runs), committee.table2(task, runs)
    assert not [name for table in tables for name in table if name.startswith(("paper", "later"))]
    assert tables[1].set_index("method")["mean"]["Autoregression"] < 1e-20
