import numpy as np

from vsgcore.table.replicates import near_replicate_groups, replicate_groups


def test_near_copies_share_a_number_and_mere_neighbours_do_not():
    rng = np.random.default_rng(0)
    X = rng.uniform(0, 10, (10, 3)).repeat(3, axis=0) + rng.normal(0, 0.03, (30, 3))
    assert list(near_replicate_groups(X)) == list(np.arange(30) // 3)
    for spread_out in [np.linspace(0, 1, 100), np.geomspace(1e-3, 1e3, 40)]:
        assert len(set(near_replicate_groups(spread_out[:, None]))) == len(spread_out)


def test_identical_rows_share_a_group_whatever_the_sign_of_zero():
    X = np.array([[0.0, 1], [2, 1], [-0.0, 1], [2, 1.001]])
    assert list(replicate_groups(X)) == [0, 1, 0, 2]
