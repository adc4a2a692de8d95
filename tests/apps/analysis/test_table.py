import io
import re
import shutil
import subprocess

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.neighbors import KNeighborsRegressor

from vsgcore import BayesianEnsembleRegressor, compare, read_table
from vsgcore.apps import table_notes
from vsgcore.apps.analysis import findings, formula, plots, predictions
from vsgcore.apps.analysis.anova import analyse
from vsgcore.apps.analysis.effects import effects_of
from vsgcore.apps.analysis.leak import leak_demonstration
from vsgcore.apps.analysis.profiler import Profiler
from vsgcore.apps.analysis.students import Quadratic, simplest_student
from vsgcore.apps.options import parse_bounds
from vsgcore.apps.reading.columns import find_column, find_columns
from vsgcore.apps.report import as_csv
from vsgcore.apps.roles import Declared
from vsgcore.apps.table_data import prepare
from vsgcore.networks.mlp import NetRegressor
from vsgcore.plots.style import render
from vsgcore.studies import rivals
from vsgcore.table import comparison
from vsgcore.table.distillation import student_network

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
    return prepare(table, Declared(["Strength (MPa)"]))


@pytest.fixture(scope="module")
def model(data):
    return BayesianEnsembleRegressor(random_state=0).fit(data.X, data.y)


def test_every_column_and_row_is_accounted_for(data, model):
    found = table_notes.columns(data)
    assert list(found.role) == [*["circumstance"] * 2, *["setting"] * 4, "unused", "result"]
    assert "fills row 7" in found.note[4]
    assert "having no Strength (MPa): row 5." in findings.assumptions(data, model)[1]
    assert list(data.planned.index) == [5]
    assert data.X.shape == (39, 5)


def test_names_are_matched_kindly_and_wrong_ones_list_the_right_ones():
    table = pd.DataFrame(columns=["T", "t", "Load, kN", "Yield (%)"])
    assert [find_column(table, name) for name in ["t", "T", "YIELD"]] == ["t", "T", "Yield (%)"]
    assert find_columns(table, "t, Load, kN,yield") == ["t", "Load, kN", "Yield (%)"]
    with pytest.raises(ValueError, match="'T', 't', 'Load, kN'"):
        find_column(table, "mass")


def test_effects_recover_the_truth_and_new_rows_are_flagged(data, model):
    effects = effects_of(analyse(data))
    assert_allclose(effects.curves.span.unique(), [10, 5, 0], atol=0.7)
    assert all(render(figure) for figure, _ in plots.each_input(effects, list(data.inputs)))
    new = pd.DataFrame({HEAT: 1e9 + np.array([50, 500, 50]), MIX: ["B", "B", "z"], "AGED": 1.0})
    predicted = predictions.predict_new(data, model, new)
    assert predicted["low (90%)"].iloc[0] < 10 < predicted["high (90%)"].iloc[0]
    assert [text.split(" is ")[0] for text in predicted.caution] == ["", HEAT, MIX]


def test_virtual_rows_are_valid_and_marked(data, model):
    rows = predictions.virtual_rows(data, student_network(model, data.X, 0))
    parents = data.filled(data.table).loc[rows["parent row in file"]]
    assert len(rows) == 8 * 39
    assert rows.virtual.all()
    assert (rows[[MIX, "aged"]].to_numpy() == parents[[MIX, "aged"]].to_numpy()).all()
    assert not data.cautions(rows).str.contains("outside").any()
    assert rows[HEAT].nunique() > 200
    exported = pd.read_csv(io.BytesIO(as_csv(rows)))
    assert exported.columns[0] == f"'{HEAT}"
    assert "'=a" in set(exported[MIX])


@pytest.fixture
def quick_methods(monkeypatch):
    def methods(*_, **__):
        nearest = KNeighborsRegressor(1)
        cheap = {
            "Mean": comparison.DummyRegressor(),
            "Bayesian": BayesianEnsembleRegressor(2, 3, 3),
        }
        return cheap | {"Bagging": rivals.ridge(), "VSG": nearest, "DVSG": nearest}

    monkeypatch.setattr(comparison, "standard_methods", methods)


def test_replicates_stay_in_one_fold_unless_groups_say_otherwise(quick_methods):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(20, 2)).repeat(4, axis=0), rng.normal(size=20).repeat(4)
    y += rng.normal(0, 0.1, 80)
    honest, leaky = (compare(X, y, groups, 0, n_jobs=1) for groups in (None, range(80)))
    assert honest.scores.r2["VSG"] < 0 < 0.9 < leaky.scores.r2["VSG"]
    assert leaky.verdict == "helps"
    assert findings.virtual_samples(leaky).startswith("They help.")
    assert re.search(r"error by -\d+%", findings.virtual_samples(leaky))
    assert honest.skill.helps() != "helps"
    linear = compare(X, X[:, 0] + y / 50, None, 0, n_jobs=1)
    assert linear.verdict == "hurts"
    assert findings.virtual_samples(linear).startswith("They hurt.")
    with pytest.raises(ValueError, match="label for each of the 80 rows"):
        compare(X, y, [1, 2, 3])
    with pytest.raises(ValueError, match="needs 3 groups"):
        compare(X, y, [0, 1] * 40)


def test_virtual_rows_made_before_the_split_leak():
    r2 = leak_demonstration(seed=1)
    assert r2["inside each fold"] < 0.1 < 0.6 < r2["before splitting"]


@pytest.mark.parametrize(
    ("name", "values", "is_input"),
    [
        ("octane no", np.arange(80, 92), True),
        ("day", np.arange(1, 13), True),
        ("Mix no", np.arange(1, 13), False),
        ("RunOrder", np.random.default_rng(0).permutation(12) + 1, False),
        ("Sample #", 7 * np.arange(101, 113), False),
        ("PtType", np.arange(12) % 3 - 1, False),
        ("reaction order", np.arange(12) % 3, True),
    ],
)
def test_only_bookkeeping_is_left_out(name, values, is_input):
    table = pd.DataFrame({name: values, "x": np.arange(12.0) ** 2, "y": np.arange(12.0)})
    assert (name in prepare(table, Declared(["y"])).inputs) == is_input


def test_bounds_as_an_option():
    found = map(parse_bounds, ["", "none", "0,100", "0,", ",1.5"])
    assert list(found) == ["auto", (None, None), (0, 100), (0, None), (None, 1.5)]
    with pytest.raises(ValueError, match="bounds must look like"):
        parse_bounds("0 to 5")


def test_the_profiler_follows_its_sliders(data, model):
    profiler = Profiler(data, model)
    for control, value in zip(profiler.controls.values(), [1e9 + 50, "B", 1], strict=True):
        control.value = value
    value, low, high = map(float, re.findall(r"\d+\.\d+", profiler.answer.value))
    assert 9 < low < value < high < 11


def wide_table():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.random((40, 40))).add_prefix("x")
    for k in range(8):
        table[f"c{k}"] = [f'="a long level" {i}' for i in rng.permutation(40) % 20]
    return table.assign(y=5 * table.x0 + table.x1)


def decades():
    x = np.linspace(1, 9, 30)
    return pd.DataFrame(
        {"x": x, "y": 10 ** (x / 2) * np.random.default_rng(0).lognormal(0, 0.1, 30)}
    )


def bowl():
    a, b, noise = np.random.default_rng(0).uniform(1, 5, (3, 30))
    return pd.DataFrame({"a": a, "b": b, "y": 50 + 2 * a * b - 3 * (b - 3) ** 2 + noise / 5})


def test_the_formula_is_a_quadratic_only_where_that_imitates_the_model():
    table, found = bowl(), []
    X = table[["a", "b"]].to_numpy()
    for y in [table.y, np.sin(2 * table.a)]:
        found.append(simplest_student(BayesianEnsembleRegressor(random_state=0).fit(X, y), X, 0))
    assert [type(student.model) for student in found] == [Quadratic, NetRegressor]
    assert found[0].predict(np.array([[2.0, 4.0]])) == pytest.approx(63.6, abs=0.5)


def yields():
    table = decades()
    return pd.DataFrame({"x": table.x, "y (%)": 100 - 90 / table.y**0.5})


@pytest.mark.parametrize("make", [wide_table, decades, yields, bowl])
def test_a_spreadsheet_program_gets_our_values_from_the_formula(make, tmp_path):
    if not shutil.which("soffice"):
        pytest.skip("needs LibreOffice")
    data = prepare(table := make(), Declared(table.columns[-1:].tolist()))
    steps = (2, 6, 3) if make is wide_table else ()
    model = BayesianEnsembleRegressor(*steps, random_state=0).fit(data.X, data.measured)
    student = (simplest_student if make is bowl else student_network)(model, data.X, 0)
    book = openpyxl.load_workbook(
        io.BytesIO(formula.formula_workbook(data, formula.of_student(data, student)))
    )
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert max(len(cell.value) for cell in cells if cell.data_type == "f") < 600
    book["Formula"]["A2"] = -1
    book.save(tmp_path / "in.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "csv", "in.xlsx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    sheet = pd.read_csv(tmp_path / "in.csv").fillna("")
    assert sheet.caution[0] == f"{sheet.columns[0]} is outside its valid range"
    value, low, high, caution, check = (column for _, column in sheet.iloc[1:, -5:].items())
    assert (caution == "").all()
    assert_allclose([value, check], [student.predict(data.X)[1:]] * 2, rtol=1e-6, atol=1e-9)
    assert ((low >= 0) & (low <= value) & (value <= high) & (high <= model.bounds_[1])).all()
    assert np.mean((low <= data.y[1:]) & (data.y[1:] <= high)) > 0.8


def test_a_run_that_failed_is_not_predicted(tmp_path):
    (tmp_path / "a.csv").write_text("x,y\n1,2\n2,4\n3,7\n4,8\n5,9\n9,gelled\n7,\n")
    data = prepare(read_table(tmp_path / "a.csv"), Declared(["y"]))
    assert predictions.rows_to_predict(data, None).x.tolist() == [7]


@pytest.mark.parametrize(
    ("change", "keep", "cause"),
    [
        ({"y": [1, 2, 3, 4] + [np.nan] * 26}, [], "Only 4 rows have a 'y'"),
        ({"y": 1}, [], "the same in every row"),
        ({"x": 1}, [], "No setting varies"),
        ({"lot": ["p", None] * 15}, [], "'lot' is empty in rows 3, 5"),
        ({}, [99], "Cannot keep row 99"),
    ],
)
def test_a_table_that_cannot_be_learned_from_names_the_cause(change, keep, cause):
    with pytest.raises(ValueError, match=cause):
        prepare(decades().assign(lot="p").assign(**change), Declared(["y"], groups=["lot"]), keep)
