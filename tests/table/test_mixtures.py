import numpy as np
import pandas as pd

from vsgcore.table.mixtures import Mixture, find_mixtures, round_to_steps


def test_mixtures_are_found_among_other_columns_despite_rounding():
    rng = np.random.default_rng(0)
    parts = pd.DataFrame(100 * rng.dirichlet([2, 2, 2], 20), columns=list("abc")).round()
    table = parts.assign(heat=rng.uniform(150, 200, 20), bore=rng.normal(120, 0.01, 20))
    assert find_mixtures(table.drop(columns="bore")) == [(list("abc"), 100)]
    assert find_mixtures(table) == [(list("abc"), 100)]
    assert find_mixtures(table.drop(columns="c")) == []


def test_the_largest_remainder_is_rounded_up_to_keep_the_total():
    rows = pd.DataFrame({"a": [0.24], "b": [0.33], "c": [0.43]})
    steps = pd.Series(0.1, index=list("abc"))
    assert list(round_to_steps(rows, steps, []).iloc[0]) == [0.2, 0.3, 0.4]
    assert list(round_to_steps(rows, steps, [Mixture(list("abc"), 1)]).iloc[0]) == [0.3, 0.3, 0.4]
