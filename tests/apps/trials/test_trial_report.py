import html
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from vsgcore import read_table
from vsgcore.cli import main


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"run": range(1, 21), "heat": rng.integers(0, 9, 20)})
    rows["<b>"] = rng.integers(0, 9, 20)
    rows["gain"] = (10 + 2 * rows.heat + rows["<b>"] + rng.normal(0, 0.4, 20)).round(1)
    rows["cost"] = (5 + rows.heat + rng.normal(0, 0.2, 20)).round(1)
    rows["luck"] = rng.normal(50, 1, 20).round(1)
    rows.to_csv("a.csv", index=False)
    return rows


def run(*words):
    """The summary's lines, the page, and the trials."""
    assert main(["suggest", "a.csv", *words, "--out", "out"]) == 0
    page = Path("out/report.html").read_text(encoding="utf-8")
    lines = re.findall("<li>(.*?)</li>", page.partition("<h2>")[0])
    return list(map(html.unescape, lines)), page, pd.read_csv("out/suggestions.csv")


def run_sheet(page):
    """The cells of the page's first table, row by row."""
    table = re.search("<table.*?</table>", page, re.DOTALL)[0]
    rows = re.findall("<tr.*?</tr>", table, re.DOTALL)
    return [list(map(html.unescape, re.findall(r"<t[hd]\b.*?>(.*?)</t[hd]>", row))) for row in rows]


@pytest.mark.parametrize("header", [False, True])
def test_pasted_trials_are_under_way_and_then_results(table, header):
    goals = "--goal", "max gain", "--goal", "cost <= 11"
    lines, page, first = run(*goals)
    assert "Taken as results, since they stand right of one: luck." in lines[0]
    assert any(
        line.startswith("The best setting that we can recommend: heat = 5, <b> = 7.")
        for line in lines
    )
    assert "<b>" not in page
    assert list(first) == [*table, "reason"]
    assert first[["gain", "cost", "luck"]].isna().all(axis=None)
    pasted = Path("out/suggestions.csv").read_text(encoding="utf-8-sig").splitlines(True)
    Path("a.csv").write_text(Path("a.csv").read_text() + "".join(pasted[1 - header :]))
    _, page, second = run(*goals)
    rows = f"rows {22 + header}, {23 + header}, {24 + header}"
    assert f"<li>Under way, with results missing: {rows}.</li>" in page
    assert list(second) == list(first)
    assert not pd.concat([first, second]).duplicated(["heat", "<b>"]).any()
    done = first.assign(gain=10 + 2 * first.heat + first["<b>"], cost=5 + first.heat)
    Path("a.csv").write_text(table.to_csv(index=False) + done.to_csv(index=False, header=header))
    _, page, _ = run(*goals)
    assert "Under way" not in page
    assert run_sheet(page)[0][:4] == ["trial", "heat", "<b>", "expected gain"]


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_pasted_trials_keep_their_values_in_any_form_of_table(kind):
    rng = np.random.default_rng(1)
    lines = ["Versuch;Druck;Kälte;Füllung;Dauer;Zusatz;Ertrag"] + [
        f"{k};1,{rng.integers(100, 999)};-{k % 7},5;0,{k % 9 + 1}%;{k % 3}:{k % 4}5;"
        f"{['+Mg', '-N'][k % 2]};{k % 9 + k % 2},{k}"
        for k in range(1, 19)
    ]
    Path("a.csv").write_text("\n".join([*lines, ""]), encoding="utf-8")
    assert main(["suggest", "a.csv", "--goal", "max Ertrag", "--out", "out"]) == 0
    page = Path("out/report.html").read_text(encoding="utf-8")
    assert "Füllung: from 0.1% to 0.9%." in page
    assert re.search(r"Dauer = \d:\d\d:00, Zusatz", page)
    expected = read_table("out/expected.csv").iloc[:, :5]
    if kind == "csv":
        pasted = Path("out/suggestions.csv").read_text(encoding="utf-8-sig").splitlines()
        Path("a.csv").write_text("\n".join(lines + pasted[1:]), encoding="utf-8")
    found = read_table("a.csv" if kind == "csv" else "out/suggestions.xlsx")
    assert found.attrs["formats"]["Füllung"].unit == "%"
    found = found.tail(3).reset_index(drop=True)
    assert found.Versuch.isna().all()
    assert set(found.Zusatz) <= {"+Mg", "-N"}
    found["Dauer"] = found.Dauer / pd.Timedelta(hours=1)
    pd.testing.assert_frame_equal(found[list(expected)], expected, atol=0.5 / 60, rtol=0)


def test_rows_to_paste_have_every_setting_as_typed_and_no_result(table):
    table = table.rename(columns={"run": "layers"}).assign(unit="g")
    table.insert(0, "lot", "007")
    table.to_csv("a.csv", index=False)
    _, page, trials = run("--goal", "max gain", "min heat", "cost <= 11", "--settings", "heat")
    assert trials[["layers", "heat", "<b>"]].notna().all(axis=None)
    assert trials[["gain", "cost", "luck", "unit"]].isna().all(axis=None)
    assert Path("out/suggestions.csv").read_text().count("\n007,") == 3
    headings = re.findall("<h2>(.*?)</h2>", page)
    assert (headings[0], headings[-1]) == ("The next trials", "How your table was read")


def test_a_guessed_floor_is_said_first_if_it_decides():
    pd.DataFrame({"x": range(8), "y": [21, 18.2, 15, 11.9, 9, 6.1, 3, 0.4]}).to_csv(
        "a.csv", index=False
    )
    words = "--goal", "min y", "--limit", "0 <= x <= 12"
    assert "that y cannot be below 0" in run(*words)[0][0]
    assert "cannot be below" not in run(*words, "--bounds", "none")[1]
    assert pd.read_csv("out/expected.csv")["predicted y"].min() < -3
    assert "cannot be below" not in run("--goal", "max y")[1]


@pytest.mark.parametrize("seed", range(3))
def test_a_setting_that_failed_twice_is_not_recommended(seed):
    rng = np.random.default_rng(seed)
    rows = pd.DataFrame([(a, b) for a in range(4) for b in range(4)] + [(3, 3)], columns=["a", "b"])
    rows["y"] = (50 + 6 * rows.a + 4 * rows.b + rng.normal(0, 0.5, 17)).mask(rows.index > 14, 0)
    rows.to_csv("a.csv", index=False)
    _, page, trials = run("--goal", "max y", "y >= 70")
    assert "a = 3, b = 3" not in page
    assert (trials.a + trials.b < 6).all()


def test_what_cannot_be_met_or_predicted_is_said_first():
    lines, _, trials = run("--goal", "gain >= 30", "cost <= 6")
    assert lines[0].startswith(
        "No allowed setting is likely to meet every limit: the highest probability is under 5%"
    )
    assert set(trials.reason) == {"uncertain"}
    assert lines[-1].startswith("The nearest setting: ")
    lines, _, _ = run("--goal", "max luck", "--ignore", "gain,cost")
    assert lines[0].startswith("These settings show no significant effect on luck")


def test_opposed_goals_get_each_ones_best():
    _, page, _ = run("--goal", "max gain", "min cost", "--limit", "heat >= 1")
    assert "For the highest gain: heat = 8" in page
    assert "For the lowest cost: heat = 1" in page
    assert "The line is the best that the model expects" in page


def test_candidates_come_from_a_file_and_a_typo_is_named(table):
    table.assign(gain=table.gain.mask(table.run == 4, table.gain * 10)).to_csv("a.csv", index=False)
    Path("b.csv").write_text("name;Heat;<b>\nlow;0,5;1\nhigh;7,5;8\n")
    lines, _, trials = run("--goal", "max gain", "--candidates", "b.csv", "-n", "1")
    assert lines[0].startswith("Check row 5: its gain")
    assert trials[["name", "heat"]].to_numpy().tolist() == [["high", 7.5]]
    assert run("--goal", "max gain")[2].reason[0] == "repeat"
    assert "Check row" not in run("--goal", "max gain", "--keep", "5")[1]


@pytest.mark.parametrize(
    ("goals", "cause"),
    [
        (["max gian"], "No single column is called 'gian'"),
        (["gain >= 9", "gain <= 3"], "contradict each other: at least 9, at most 3"),
        (["max gain", "min gain"], "both max and min"),
        (["gain = 20"], "Ask for max, min or a range"),
        (["more gain"], "Cannot read 'more gain'"),
    ],
)
def test_a_bad_goal_gets_one_line(goals, cause, capsys):
    assert main(["suggest", "a.csv", "--goal", *goals]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert list(Path().iterdir()) == [Path("a.csv")]


def test_the_page_states_the_goal_the_chance_and_what_was_allowed():
    words = "--goal", "max gain", "8 <= cost <= 11", "--limit", "heat = 2, 4, 6", "-n", "2"
    lines, page, _ = run(*words, "--ignore", "luck")
    assert "The goal: gain as high as possible; cost at least 8 and at most 11." in page
    (best,) = [line for line in lines if line.startswith("The best setting")]
    gain, cost = map(float, re.findall(r"(?:gain|cost) ([\d.]+) \(", best))
    assert best.startswith("The best setting, by the model: heat = 4, <b> = 7.")
    assert (gain, cost) == pytest.approx((10 + 2 * 4 + 7, 5 + 4), abs=0.5)
    assert best.endswith("The probability that it will meet every limit is over 95%.")
    for text in ["heat: 2, 4, 6.", ">probability</th>", "Red dashes", "A trial may expect less"]:
        assert text in page
    assert "trade" not in page


def test_without_a_goal_the_page_says_what_the_trials_are_for():
    _, page, trials = run("--goal", "learn gain", "--limit", "heat = 7, 8", "<b> = 3", "-n", "5")
    assert f"Only {len(trials)} new setting" in page
    assert "would teach the model most" in page
    assert "The star" not in page


def test_only_a_short_summary_stands_before_the_trials():
    lines, page, trials = run("--goal", "max gain", "min cost", "gain >= 15", "--ignore", "luck")
    assert len(lines) <= 2
    assert re.match("(The best|A good) balance", lines[-1])
    between = page[page.index("</ul>") : page.index("<table")]
    assert re.sub("<.*?>", "", between).strip() == "The next trials"
    assert [row[1] for row in run_sheet(page)] == ["heat", *map(str, trials.heat)]
