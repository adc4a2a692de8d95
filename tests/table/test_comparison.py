import numpy as np
import pytest

from vsgcore import compare, datasets


def test_compare_on_the_sample_table():
    table = datasets.concrete()
    result = compare(table.iloc[:, :-1], table.iloc[:, -1], random_state=0, n_repeats=1, n_jobs=1)
    scores, rows = result.scores, result.predictions
    assert scores.rmse["Ridge"] == pytest.approx(
        np.sqrt(np.mean((rows.Ridge - rows.measured) ** 2))
    )
    assert scores.r2["Mean"] < 0 < 0.6 < scores.r2["Bayesian"] < 0.95
    assert scores.rmse["Taught network"] < 1.25 * scores.rmse["Bayesian"]
    assert 0.78 < result.coverage < 0.99
    assert result.skill.helps() == "helps"


@pytest.mark.parametrize("n_folds", [0, 2, 4.5])
def test_a_bad_number_of_folds_is_named(n_folds):
    with pytest.raises(ValueError, match="n_folds must be a whole number of at least 3"):
        compare(np.c_[:20], np.arange(20), n_folds=n_folds)
