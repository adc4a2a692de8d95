import os

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from vsgcore.files import RESOURCES
from vsgcore.table import study


def test_a_slice_of_the_committed_study_is_what_the_code_gives():
    saved, table = pd.read_csv(RESOURCES / "figures/real/trials.csv"), "dewpoint"
    every = study.every_augmenter()
    some = {
        name: every[name] for name in ["DVSG + Bagging", "Mixup + No model", "Plausible + Bayesian"]
    }
    fresh = study.trials(
        some, {table: study.real_tables()[table]}, n_rows=[20], seeds=[1], n_jobs=1
    )
    both = fresh.merge(saved, on=["table", "n_rows", "seed", "method", "learner"])
    assert len(both) == 4 * 5
    if os.name == "nt":  # the table is a grid, so neighbours tie, and Windows picks other ones
        both = both[both.learner != "Neighbours"]
    sampled = both.method.str.endswith("Bayesian")  # its digits depend on the processor
    assert_allclose(both.mse_x[~sampled], both.mse_y[~sampled], rtol=0.02)
    assert np.log(both.mse_x / both.mse_y)[sampled].mean() == pytest.approx(0, abs=0.15)


def test_verdicts_pair_over_tables():
    luck = np.exp(np.random.default_rng(0).normal(0, 3, 6))
    rows = [
        (f"t{k}", 20, 0, method, learner, ratio * size)
        for k, size in enumerate(luck)
        for method, learner, ratio in [
            (study.PLAIN, "a", 1),
            ("good", "a", 0.8),
            ("model", "alone", 2),
        ]
    ]
    found = study.verdicts(
        pd.DataFrame(rows, columns=["table", "n_rows", "seed", "method", "learner", "mse"])
    )
    assert_allclose(found.effect, [0.8, 2])
    assert list(found.verdict) == ["helps", "hurts"]
