"""The trials come back in the types and the notation of the user's table."""

import numpy as np
import pandas as pd
import pytest

from vsgcore import read_table, suggest
from vsgcore.apps.trials.run_sheet import files_to_paste


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(
        {"rig": 7, "a": rng.integers(0, 30, 12), "b": rng.integers(0, 30, 12) * 1.0}
    )
    return rows.assign(y=20 + rows.a + rows.b + rng.normal(0, 0.2, 12))


def test_only_the_columns_that_say_something_come_back_in_their_own_types(table):
    candidates = table[["a", "b"]].head(2).add([1, 0])
    found = suggest(table, {"y": "max"}, 1, limits={"a": (12, 16), "b": (12, 16)}, random_state=0)
    assert found.dtypes[:3].tolist() == table.dtypes[:3].tolist()
    assert list(found)[3:] == ["predicted y", "y low (90%)", "y high (90%)", "reason"]
    assert suggest(table, {"y": "max"}, 1, candidates=candidates).rig.item() == 7
    assert suggest(table, {"y": "max"}, 1, candidates=candidates.assign(rig=8)).rig.item() == 8


def test_any_column_can_group_the_runs(table):
    table.insert(0, "oven", ["old", "new"] * 6)
    assert "oven" in suggest(table, {"y": "max"}, random_state=0)
    assert "oven" not in suggest(table, {"y": "max"}, groups="oven", random_state=0)


def test_seconds_and_percentages_are_written_as_the_table_has_them(tmp_path, solve):
    lines = [f"0:0{k}:15;{k % 3 + 1}%;{k % 4 + 1}%;{10 * k + k % 3}%" for k in range(8)]
    text = "\n".join(["time;salt;sugar (%);yield", *lines])
    (tmp_path / "a.csv").write_text(text, encoding="utf-8")
    table = read_table(tmp_path / "a.csv")
    made = solve(table, {"yield": "max"}, {"time": 0.0375, "salt": 2, "sugar": 3}, n=1)
    _, csv = files_to_paste(made.problem, made.batch)
    assert csv.decode().splitlines()[1].startswith("0:02:15;2%;3;;")
