"""The points at which a window's probability is checked."""

from itertools import product

import pandas as pd

from vsgcore.apps.trials.window import _points_in


def test_every_corner_of_a_box_of_five_settings_is_checked():
    box = pd.DataFrame({name: [0.0, 1.0] for name in "abcde"})
    points = set(_points_in(box, list(box), {}).itertuples(index=False))
    assert points >= set(product([0, 1], repeat=5))
