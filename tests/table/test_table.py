import io
import math
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.neighbors import KNeighborsRegressor

from vsgcore import BayesianEnsembleRegressor, compare, datasets
from vsgcore.jupyter.report import as_csv
from vsgcore.plots.style import render
from vsgcore.reading.columns import find_column, find_columns
from vsgcore.studies import rivals
from vsgcore.table import comparison, findings, formula, plots, results
from vsgcore.table.prepare import prepare
from vsgcore.table.taught import taught_network

HEAT, MIX = "=heat $\\x$", "<b>mix</b>"


@pytest.fixture(scope="module")
def data():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "Sample ID": np.arange(1.0, 41),
            "day": pd.date_range("2024-01-01", periods=40),
            HEAT: rng.uniform(1e9, 1e9 + 100, 40),
            MIX: rng.choice(["=a", 'b"', "B"], 40),
            "aged": rng.choice([0.0, 1.0], 40),
            "rig": 3.0,
            "comment": [f"note {i}" for i in range(40)],
        }
    )
    table["Strength (MPa)"] = (
        (table[HEAT] - 1e9) / 10 + 5 * (table[MIX] == "B") + rng.normal(0, 0.3, 40)
    )
    table.loc[3, "Strength (MPa)"] = table.loc[5, "aged"] = np.nan
    return prepare(table, "strength")


def test_every_column_and_row_is_accounted_for(data):
    roles = [
        "left out",
        "left out",
        "number",
        "category",
        "number",
        "left out",
        "left out",
        "target",
    ]
    assert list(data.columns["used as"]) == roles
    assert "fills row 7" in data.columns.note[4]
    assert data.notes == ["Left out for having no Strength (MPa): row 5."]
    assert data.X.shape == (39, 5)


def test_names_are_matched_kindly_and_wrong_ones_list_the_right_ones():
    table = pd.DataFrame(columns=["T", "t", "Load, kN", "Yield (%)"])
    assert [find_column(table, name) for name in ["t", "T", "YIELD"]] == ["t", "T", "Yield (%)"]
    assert find_columns(table, "t, Load, kN,yield") == ["t", "Load, kN", "Yield (%)"]
    with pytest.raises(ValueError, match="'T', 't', 'Load, kN'"):
        find_column(table, "mass")


def test_effects_recover_the_truth_and_new_rows_are_flagged(data):
    model = BayesianEnsembleRegressor(random_state=0).fit(data.X, data.y)
    effects = results.input_effects(data, model)
    assert_allclose(effects.groupby("input", sort=False).span.first(), [10, 5, 0], atol=0.7)
    assert render(plots.effects(effects, data))  # mathtext would choke on the name
    new = pd.DataFrame({HEAT: 1e9 + np.array([50, 500, 50]), MIX: ["B", "B", "z"], "AGED": 1.0})
    predicted = results.predict_new(data, model, new)
    assert predicted["low (90%)"].iloc[0] < 10 < predicted["high (90%)"].iloc[0]
    assert [text.split(" is ")[0] for text in predicted.caution] == ["", HEAT, MIX]


def test_virtual_rows_are_valid_and_marked(data):
    rows = results.virtual_rows(data, taught_network(39, 0).fit(data.X, data.y))
    parents = data.filled(data.table).loc[rows["parent row in file"]]
    assert len(rows) == 8 * 39
    assert rows.virtual.all()
    assert (rows[[MIX, "aged"]].to_numpy() == parents[[MIX, "aged"]].to_numpy()).all()
    assert (data.cautions(rows) == "").all()
    assert rows[HEAT].nunique() > 200
    exported = pd.read_csv(io.BytesIO(as_csv(rows)))
    assert exported.columns[0] == f"'{HEAT}"
    assert "'=a" in set(exported[MIX])


@pytest.mark.parametrize("longest", [8000, 100], ids=["one cell", "a cell per unit"])
def test_the_spreadsheet_formula_is_the_network(data, monkeypatch, longest):
    monkeypatch.setattr(formula, "LONGEST_FORMULA", longest)
    network = taught_network(39, 0).fit(data.X, data.y)
    sheet = openpyxl.load_workbook(io.BytesIO(formula.formula_workbook(data, network))).active
    assert (sheet["A1"].value, sheet["A1"].data_type) == (HEAT, "s")
    names, found = {"TANH": math.tanh, "EXACT": str.__eq__}, []
    for row in sheet.iter_rows(min_row=2):
        for cell in row:
            is_formula = cell.data_type == "f"
            value = eval(cell.value[1:].replace('b""', 'b\\"'), names) if is_formula else cell.value
            names[cell.coordinate] = value
        found.append(names[row[-2].coordinate])
    assert_allclose(found, network.predict(data.X), atol=1e-5)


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
    assert "always guessing" not in findings.best_method(result)


@pytest.fixture
def quick_methods(monkeypatch):
    def methods(n_rows):
        nearest = KNeighborsRegressor(1)
        cheap = {
            "Mean": comparison.DummyRegressor(),
            "Bayesian": BayesianEnsembleRegressor(2, 3, 3),
        }
        return cheap | {"Bagging": rivals.ridge(), "VSG": nearest, "DVSG": nearest}

    monkeypatch.setattr(comparison, "methods", methods)


def test_replicates_stay_in_one_fold_unless_groups_say_otherwise(quick_methods):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(20, 2)).repeat(4, axis=0), rng.normal(size=20).repeat(4)
    y += rng.normal(0, 0.1, 80)
    honest, leaky = (compare(X, y, groups, 0, n_jobs=1) for groups in (None, range(80)))
    assert honest.scores.r2["VSG"] < 0 < 0.9 < leaky.scores.r2["VSG"]
    assert leaky.verdict == "helps"
    assert findings.virtual_samples(leaky).startswith("They help.")
    assert re.search(r"error by -\d+%", findings.virtual_samples(leaky))
    assert "always guessing" in findings.best_method(honest)
    linear = compare(X, X[:, 0] + y / 50, None, 0, n_jobs=1)
    assert linear.verdict == "hurts"
    assert findings.virtual_samples(linear).startswith("They hurt.")
    with pytest.raises(ValueError, match="label for each of the 80 rows"):
        compare(X, y, [1, 2, 3])
    with pytest.raises(ValueError, match="needs 3 groups"):
        compare(X, y, [0, 1] * 40)


def test_virtual_rows_made_before_the_split_leak():
    r2 = comparison.leak_demonstration(seed=1)
    assert r2["inside each fold"] < 0.1 < 0.6 < r2["before splitting"]
