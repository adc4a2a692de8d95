"""Collecting runs that were made with different parameters."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from vsgcore.cli import main
from vsgcore.studies.sweeps import collect_sweep

LUCK = np.exp(np.random.default_rng(0).normal(0, 2, 12))


def write_run(folder, parameters, seeds=range(12), **errors):
    for part in ["scores", "parameters"]:
        (folder / "figures" / part).mkdir(parents=True)
    scores = pd.DataFrame({"problem": "Sunspots", "method": "All data", "seed": seeds, **errors})
    scores.sample(frac=1, random_state=len(folder.name)).to_csv(folder / "figures/scores/n.csv")
    (folder / "figures/parameters/n.json").write_text(json.dumps({"parameters": parameters}))


def test_runs_are_paired_by_seed_in_the_series_own_units(tmp_path):
    ratios = np.random.default_rng(1).uniform(0.4, 0.6, 12)
    write_run(tmp_path / "base", {"n_steps": None, "unit": None}, mse=LUCK, raw_mse=LUCK)
    write_run(tmp_path / "runs/a", {"n_steps": 9, "unit": None}, mse=LUCK, raw_mse=LUCK * ratios)
    write_run(tmp_path / "runs/bb", {"n_steps": None, "unit": 77}, mse=4 * LUCK, raw_mse=LUCK)
    (tmp_path / "runs/unfinished").mkdir()
    found = collect_sweep(str(tmp_path / "runs/*"), baseline=tmp_path / "base")
    assert found.changes.tolist() == ["n_steps=9", "unit=77"]
    assert found.verdict.tolist() == ["helps", "negligible"]
    expected = stats.ttest_1samp(np.log(ratios), 0).confidence_interval(1 - 0.05 / 2)
    assert_allclose(found.loc[0, ["low", "high"]].tolist(), np.exp(expected))


def test_runs_that_cannot_be_paired_or_found_are_named(tmp_path):
    write_run(tmp_path / "base", {}, mse=LUCK)
    write_run(tmp_path / "other", {}, seeds=range(50, 62), mse=LUCK)
    with pytest.raises(ValueError, match=r"other and .*base share under two seeds"):
        collect_sweep(str(tmp_path / "other"), tmp_path / "base")
    with pytest.raises(ValueError, match="No folder that matches"):
        collect_sweep(str(tmp_path / "nothing/*"))


def test_a_choice_set_on_the_command_line_reaches_only_its_method(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    words = "reproduce dvsg_results -p loss exponential -p n_runs 3 -p n_jobs 1"
    assert main(words.split()) == 0
    found = collect_sweep()
    assert (len(found), set(found.n_seeds)) == (30, {3})
    assert set(found.changes) == {"n_runs=3, loss=exponential"}
    assert ((found.effect == 1) == (found.method != "Boosting")).all()
    (notebook,) = tmp_path.glob("runs/*/executed/*.ipynb")
    assert "`loss = exponential` (in place of " in notebook.read_text(encoding="utf-8")
