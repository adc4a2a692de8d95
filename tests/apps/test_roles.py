import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from vsgcore.apps.roles import RESULT, Declared, roles_of
from vsgcore.apps.roles.rules import SET_ASIDE, SET_OR_MEASURED
from vsgcore.apps.table_data import prepare


def table_of(names, n=12, seed=0):
    columns = names.split()
    return pd.DataFrame(np.random.default_rng(seed).random((n, len(columns))), columns=columns)


def kinds(table, said):
    """Each role's first letter, or the question."""
    try:
        return "".join(role.kind[0] for role in roles_of(table, said).values())
    except ValueError as error:
        return str(error).partition("whether you set ")[2].partition(" before")[0]


def ranged(name, flag):
    return Declared(aims=["y"], **{"goals": ["y"], flag: [name]})


@pytest.mark.parametrize(
    ("names", "said", "expected"),
    [
        ("a b y z", Declared(["y"]), "ssrr"),
        ("a b y z", Declared(["y"], settings=["z"]), "ssrs"),
        ("a b y z", Declared(["y"], categories=["z"]), "ssrs"),
        ("a b y z", Declared(), "sssr"),
        ("y a b", Declared(["y"]), "rss"),
        ("a b y z", Declared(aims=["y", "z"]), "ssrr"),
        ("a time y", Declared(aims=["y", "time"]), "ssr"),
        ("a b temp y", Declared(aims=["y", "b"]), "sssr"),
        ("a b time", Declared(aims=["time"]), "ssr"),
        ("a cost y", Declared(["y"], settings=["cost"]), "ssr"),
        ("a b c y", Declared(["y"], ignore=["a"], groups=["b"]), "ucsr"),
        ("a yield y", Declared(["y"]), "'yield'"),
        ("a b c y", Declared(aims=["b", "y"]), "'b'"),
    ],
)
def test_words_come_first_and_then_position(names, said, expected):
    assert kinds(table_of(names), said) == expected


DESIGN = table_of("a b p y").assign(a=[0, 1] * 6, b=np.repeat([1, 2, 3], 4))
EXPERIMENT = table_of("a b p y", 20).eval("p = a - b + p / 4")


@pytest.mark.parametrize("flag", ["goals", "limits"])
@pytest.mark.parametrize(
    ("table", "name", "expected"),
    [
        (table_of("a b y"), "a", "ssr"),
        (table_of("a b c y"), "b", "sssr"),
        (table_of("a temp y"), "temp", "ssr"),
        (table_of("a b y").assign(b=[1, 2, 4] * 4), "b", "ssr"),
        (table_of("a b y z"), "z", "ssrr"),
        (table_of("a cost y"), "cost", "srr"),
        (DESIGN, "p", "ssrr"),
        (EXPERIMENT, "p", "ssrr"),
        (EXPERIMENT.rename(columns={"p": "gel time"}), "gel time", "'gel time'"),
    ],
)
def test_a_range_means_the_same_under_either_flag(table, name, expected, flag):
    assert kinds(table, ranged(name, flag)) == expected


@pytest.mark.parametrize("seed", range(40))
def test_no_flag_ever_gives_another_role_than_the_other(seed):
    rng = np.random.default_rng(seed)
    table = table_of("a b p y", rng.integers(6, 40), seed)
    table["b"] += rng.choice([0, 3]) * table.a
    table["p"] += rng.choice([0, 1, 2, 5]) * table.b
    found = {kinds(table, ranged("p", flag)) for flag in ["goals", "limits"]}
    assert len(found - {"'p'"}) == 1


@pytest.mark.parametrize("table", [DESIGN, EXPERIMENT])
def test_a_result_that_nobody_names_is_not_taken_for_a_setting(table):
    assert kinds(table, Declared(["y"])) == "'p'"
    assert kinds(table, Declared(["y"], settings=["p"])) == "sssr"
    assert kinds(table, Declared(["y"], has_candidates=True)) == "sssr"


def test_a_curved_result_is_seen_as_well_as_a_straight_one():
    table = table_of("a b p y", 25).eval("p = (a - 0.5) ** 2 + p / 50")
    assert kinds(table, ranged("p", "goals")) == kinds(table, ranged("p", "limits")) == "ssrr"
    assert kinds(table, Declared(["y"])) == "'p'"


def test_where_the_values_leave_doubt_the_flag_must_agree_with_them():
    table = table_of("a b p y", 25).eval("p = a + 0.7 * p")
    assert kinds(table, ranged("p", "goals")) == "ssrr"
    assert kinds(table, ranged("p", "limits")) == "'p'"
    assert kinds(table_of("a b p y", 25), ranged("p", "goals")) == "'p'"


def test_related_settings_raise_no_question():
    mixture = table_of("a b c y", 20).eval("c = 2 - a - b").round(2)
    observed = table_of("a b c y", 20).eval("b = a + b / 9").eval("c = b + c / 9")
    gathered = table_of("a b c y", 60)
    gathered.loc[12:, ["b", "c"]] = 1 - gathered[["b", "c"]] / 20
    unbalanced = DESIGN.assign(a=[0, 0, 1, 0] * 3)
    for table in [mixture, observed, gathered, unbalanced]:
        assert kinds(table, Declared(["y"])) == "sssr"
    assert kinds(gathered, Declared(aims=["y"], limits=list("abc"))) == "sssr"


def test_a_header_alone_has_roles():
    header = pd.DataFrame(columns=["run", "date", "block", "a", "b", "y", "notes"])
    assert kinds(header, Declared(aims=["y"], limits=["a", "b"])) == "cccssrr"
    roles = roles_of(header, Declared(aims=["y"]))
    assert roles["block"].is_block
    assert not roles["run"].is_uncertain
    assert kinds(header[["a", "b", "y"]], Declared()) == "ssr"
    assert kinds(header[["a", "b", "y"]].astype(float), Declared(aims=["b", "y"])) == "srr"


def test_the_manual_has_a_line_for_each_rule_in_its_order():
    manual = (Path(__file__).parents[2] / "docs/tables.md").read_text(encoding="utf-8")
    lines = re.findall(r"^\| \*(.+?)\* \|", manual, re.MULTILINE)
    rules = [rule.__name__ for rule in [*SET_ASIDE, *SET_OR_MEASURED]]
    assert [line.lower().replace(" ", "_") for line in lines] == rules


COUNT = np.arange(1, 25)
SHUFFLED = np.random.default_rng(0).permutation(COUNT)
AMOUNTS = 37 * SHUFFLED + 100


def role_of(name, values, said=None):
    table = table_of("a b y", 24)
    table.insert(0, name, values)
    return roles_of(table, said or Declared(["y"]))[name]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Case", COUNT),
        ("Exp", COUNT + 2300),
        ("Batch", COUNT),
        ("Essai", COUNT),
        ("Essai", COUNT + 100),
        ("Essai", SHUFFLED),
        ("Essai", np.delete(np.arange(1, 27), [3, 9])),
        ("Essai", np.where(COUNT > 10, np.nan, COUNT)),  # the others were pasted in
        ("Run", np.where(COUNT == 7, 6, COUNT)),
        ("Run (no.)", COUNT),
        ("plant ID", AMOUNTS),
    ],
)
def test_a_count_numbers_the_rows(name, values):
    assert role_of(name, values).why == "it numbers the rows"


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("NO (ppm)", np.sort(AMOUNTS)),
        ("NO", AMOUNTS),
        ("NO", [100, 200, 300] * 8),
        ("Sample (mg)", COUNT),
        ("0", AMOUNTS),
        ("days", COUNT),
        ("layers", COUNT % 6 + 1),
        ("stage", COUNT % 4 + 1),
        ("test", COUNT % 2),
    ],
)
def test_an_amount_is_a_setting_whatever_its_name(name, values):
    role = role_of(name, values)
    assert (role.kind, role.is_category) == ("setting", False)


def test_the_only_setting_may_count_up():
    assert kinds(table_of("q y").assign(q=range(1, 13)), Declared(["y"])) == "sr"


def test_numbers_that_label_are_no_slope():
    assert role_of("rat", COUNT % 8 + 1).why == "it is a block"
    assert role_of("Lot no", [2301, 2317, 2350] * 8).why == "it is a block"
    assert role_of("machine", COUNT % 3 + 1).is_category
    assert role_of("Machine no.", COUNT % 3 + 1).is_category
    assert role_of("tray", COUNT % 8 + 1, Declared(aims=["y"], limits=["tray"])).kind == "setting"
    with pytest.raises(ValueError, match=r'labels or amounts\. Add --groups "tray"'):
        role_of("tray", COUNT % 8 + 1)
    assert role_of("tray", COUNT % 8 + 1, Declared(["y"], ["tray"])).kind == "setting"


def test_a_category_on_the_right_is_a_setting_of_an_analysis_only():
    table = table_of("a y z").assign(diet=["p", "q"] * 6, note=["odd", *[None] * 11])
    assert kinds(table, Declared(["y"], is_analysis=True)) == "srrsu"
    assert kinds(table, Declared(["y", "diet"], is_analysis=True)) == "srrru"
    assert kinds(table, Declared(aims=["y"])) == "srrrr"


@pytest.mark.parametrize("name", ["StdOrder", "std_order", "Standard order"])
def test_the_standard_order_is_not_the_run_order(name):
    table = table_of("a b y", 24)
    table.insert(0, "RunOrder", SHUFFLED)
    table.insert(0, name, COUNT)
    data = prepare(table, Declared(["y"]))
    assert list(data.inputs) == ["a", "b"]
    assert data.orders.to_dict("list") == {"RunOrder": list((SHUFFLED - 1) / 23)}


@pytest.mark.parametrize(
    ("name", "values", "why"),
    [
        ("reason", [None] * 23 + ["promising"], "it came with pasted trials"),
        ("PtType", COUNT % 2, "it describes the design"),
        ("q", np.nan, "it is empty"),
        ("q", pd.date_range("2024", periods=24), "it is a date"),
        ("Block", ["I", "II"] * 12, "it is a block"),
        ("Block", COUNT, "it numbers the rows"),
        ("plant ID", [17, 230, 4000] * 8, "it is a block"),
        ("Rat no.", COUNT % 8 + 1, "it is a block"),
        ("Essai", COUNT - 1, "it numbers the rows"),
        ("Run", np.repeat([1, 2, 3], [4, 8, 12]), "it is a block"),
        ("q", [f"S{k}" for k in COUNT], "its 24 values are too many for a category"),
    ],
)
def test_why_a_column_is_set_aside(name, values, why):
    assert role_of(name, values).why == why


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("date", AMOUNTS),
        ("q", COUNT - 100),
        ("q", COUNT**2),
        ("q", COUNT + 1),
        ("q", np.where(COUNT == 7, 6, COUNT)),
        ("q", np.where(COUNT > 4, np.nan, COUNT)),
        ("q", np.repeat([1, 2, 3, 4, 5, 7], 4)),
        ("q", np.append(COUNT[:-1] % 6 + 1, 2)),
        ("q", COUNT % 6 + 2),
        ("lot", 7),
        ("lot", [0.5, 1.5] * 12),
        ("Run", [1, 5, 20] * 8),
        ("machine", COUNT % 2 + 1),
        ("machine", [10, 20, 30] * 8),
        ("machine speed", COUNT % 3 + 1),
        ("NO (%)", COUNT),
        ("0", COUNT**2),
        ("time", COUNT),
        ("lot size", [100, 200, 500] * 8),
        ("pipe ID (mm)", [4, 6, 8] * 8),
    ],
)
def test_numbers_that_are_not_plainly_labels_have_a_slope(name, values):
    role = role_of(name, values)
    assert (role.kind, role.is_category) == ("setting", False)


def test_a_shuffled_count_further_right_is_a_setting():
    assert kinds(table_of("a q y", 24).assign(q=SHUFFLED), Declared(["y"])) == "ssr"
    assert kinds(table_of("a q y", 24).assign(q=COUNT), Declared(["y"])) == "scr"


def test_the_only_other_column_is_a_setting_unless_its_name_says_otherwise():
    assert kinds(table_of("q y", 24).assign(q=COUNT % 8 + 1), Declared(["y"])) == "sr"
    assert kinds(table_of("Run y", 24).assign(Run=COUNT), Declared(["y"])) == "cr"


def test_a_coded_category_on_the_right_is_a_setting_but_a_constant_is_not():
    table = table_of("a y", 24).assign(diet=COUNT % 3 + 1, status="ok")
    roles = roles_of(table, Declared(["y"], is_analysis=True))
    assert (roles["diet"].is_category, roles["status"].kind) == (True, "result")


def test_a_constant_is_a_setting_whatever_stands_around_it():
    table = table_of("a cost k y").assign(k=5)
    assert kinds(table, Declared(aims=["y"], limits=["cost"])) == "srrr"
    assert kinds(table_of("a b k y").assign(k=5), Declared(aims=["b", "y"])) == "srsr"


def test_with_only_a_range_the_last_goal_is_the_result():
    assert kinds(table_of("a y z"), Declared(goals=["y"])) == "srr"


def test_a_result_can_have_no_other_role():
    with pytest.raises(ValueError, match="can have no other role"):
        roles_of(table_of("a y"), Declared(["y"], groups=["y"]))


def test_a_column_that_no_statement_names_is_no_question_for_its_name_alone():
    assert kinds(EXPERIMENT.rename(columns={"p": "gel time"}), Declared(["y"])) == "sssr"


@pytest.mark.parametrize("jitter", [0, 0.003])
@pytest.mark.parametrize("seed", range(5))
def test_replicated_runs_make_no_setting_look_measured(seed, jitter):
    table = pd.concat([table_of("a b c y", 10, seed)] * 3, ignore_index=True)
    table += np.random.default_rng(seed).normal(0, jitter, table.shape)
    assert kinds(table, Declared(["y"])) == "sssr"


def test_a_curved_result_is_seen_in_replicated_runs():
    table = pd.concat([table_of("a b p y", 20)] * 2, ignore_index=True)
    table["p"] = (table.a - 0.5) ** 2 + np.random.default_rng(1).normal(0, 0.005, 40)
    assert kinds(table, Declared(["y"])) == "'p'"


def test_with_no_goal_a_last_column_of_groups_is_not_the_result():
    table = pd.DataFrame({"temp": [1, 2, 3, 4], "y": [3.1, 2.7, 5.2, 4.4], "oven": [7, 7, 9, 9]})
    assert roles_of(table, Declared(groups=["oven"]))["y"].kind is RESULT
