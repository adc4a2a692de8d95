import numpy as np
import pytest
from numpy.testing import assert_allclose

from vsgcore import datasets


def test_data_1_is_even_and_data_3_crowds_two_extrema():
    assert_allclose(np.diff(datasets.synthetic(1)[0][:, 0]), 2 / 29)
    x = datasets.synthetic(3)[0][:, 0]
    clustered = np.setdiff1d(x, np.linspace(-1, 1, 14)).reshape(2, 8)
    assert_allclose(clustered.mean(axis=1), [-0.076, 0.453], atol=3 * 0.08 / 8**0.5)


def test_the_series_have_their_reference_values():
    expected = [1.119700, 0.781581, 0.857190, 0.606259, 0.401336]
    assert_allclose(datasets.mackey_glass()[[18, 50, 100, 200, 509]], expected, atol=1e-6)
    assert datasets.sunspots().loc[1700:1950].sum() == pytest.approx(11307.0)
