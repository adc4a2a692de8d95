import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from vsgcore.apps.geometry import is_extrapolation, restore_sum
from vsgcore.table.mixtures import Mixture


@pytest.mark.parametrize("total", [1e-12, 1, 1e12])
def test_a_sum_is_restored_in_any_unit(total):
    rows = total * pd.DataFrame({"a": [0.4], "b": [0.1], "c": [0.2]})
    found = restore_sum(Mixture(list("abc"), total), rows, ["b", "c"])
    assert_allclose(found / total, [[0.4, 0.2, 0.4]])


def test_an_unseen_combination_of_usual_values_is_an_extrapolation():
    diagonal = np.linspace([0, 0], [10, 10], 21)
    new = np.array([[5.2, 5.2], [2, 8]])
    assert list(is_extrapolation(diagonal, new)) == [False, True]
