"""A reading is one object, and all of it reaches every study."""

import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

from vsgcore import datasets
from vsgcore.files import RESOURCES
from vsgcore.jupyter import catalog, runner
from vsgcore.studies import committee, dvsg, hidden_units, readings, variants
from vsgcore.studies.dvsg_methods import fit_method, paper_methods
from vsgcore.studies.readings import PAPERS, CommitteeReading, DVSGReading, describe


def other_options(kind):
    return [(name, options[-1]) for name, options in kind.options.items()]


@pytest.mark.parametrize("kind", PAPERS.values())
def test_every_choice_has_options_and_the_first_is_the_textbooks(kind):
    assert kind().choices() == {name: options[0] for name, options in kind.options.items()}


@pytest.mark.parametrize(
    ("group", "kind"), [("dvsg", DVSGReading), ("committee", CommitteeReading)]
)
def test_every_choice_is_an_empty_parameter_of_each_notebook_and_is_in_the_docs(group, kind):
    paths = catalog.find([group])
    assert len(paths) == 3
    for path in paths:
        parameters = runner.parameters_of(path)
        assert [parameters[name].default for name in kind.options] == [None] * len(kind.options)
    page = (RESOURCES / "docs/readings.md").read_text(encoding="utf-8")
    for name, value in kind.named("matched").choices().items():
        assert re.search(rf"\| `{name}` \|.*\*\*`{value}`\*\*", page), name


@pytest.fixture(scope="module")
def dvsg_errors():
    def errors(reading):
        runs = dvsg.fresh_draws(paper_methods(), 2, reading=reading, data_sets=[3, 5], n_jobs=1)
        return runs.mse.to_numpy()

    return errors, errors(DVSGReading(hidden="sample"))


@pytest.mark.parametrize(
    ("name", "value"), [("hidden", "problem"), *other_options(DVSGReading)[1:]]
)
def test_every_choice_of_the_dvsg_paper_changes_its_results(dvsg_errors, name, value):
    errors, usual = dvsg_errors
    assert not np.array_equal(errors(DVSGReading(hidden="sample").changed(**{name: value})), usual)


def committee_numbers(reading):
    task = committee.sunspot_task()
    runs = committee.repeat_runs(task, committee.paper_arms(8), 2, reading=reading, n_jobs=1)
    terms = committee.printed_terms(committee.table1(task, runs), runs.reading)
    return [*committee.table2(task, runs)["mean"], *terms.e_bias]


@pytest.mark.parametrize(("name", "value"), other_options(CommitteeReading))
def test_every_choice_of_the_committee_paper_changes_its_results(name, value):
    usual = CommitteeReading(n_steps=1)
    assert committee_numbers(usual.changed(**{name: value})) != committee_numbers(usual)


def test_a_reading_given_to_any_part_of_a_committee_study_holds_for_all_of_it():
    def table(on_task=None, on_arms=None, on_runs=None):
        task = committee.series_task(datasets.sunspots().loc[1850:], 6, 30, reading=on_task)
        arms = committee.paper_arms(8, on_arms) | {}  # as when a user adds an arm
        return committee.table2(task, committee.repeat_runs(task, arms, 3, 0, on_runs, n_jobs=1))

    whole = table("matched", "matched", "matched")
    for part in ["on_task", "on_arms", "on_runs"]:
        assert_frame_equal(table(**{part: readings.named("committee", "matched")}), whole)
    assert not table().equals(whole)
    with pytest.raises(ValueError, match=r"different readings: `n_steps = 3` \(in place of 20\)"):
        table(on_task="matched", on_arms="textbook")


def test_a_reading_given_to_any_part_of_a_comparison_holds_for_all_of_it():
    def effects(on_method=None, on_study=None):
        methods = {"a": variants.vsg_with(), "b": variants.vsg_with(on_method, n_virtual=9)}
        return variants.compare_methods(methods, "a", 2, 5, reading=on_study, n_jobs=1)

    whole = effects("matched", "matched")
    assert_frame_equal(effects(on_method="matched"), whole)
    assert_frame_equal(effects(on_study="matched"), whole)
    assert not effects().equals(whole)
    with pytest.raises(ValueError, match="different readings"):
        effects("matched", "textbook")


def test_an_arms_own_setting_outlasts_the_reading():
    arms = committee.paper_arms(2, n_members=4)
    runs = committee.repeat_runs(committee.mackey_glass_task("matched"), arms, 2, n_jobs=1)
    history = runs.by_arm["All data"][0].history
    assert history.rows_evaluated[0] == (100 * (3 + 1) + 4) * 100  # 3 steps, and 4 members


def test_a_parameter_that_is_left_empty_follows_the_reading():
    given = {"reading": "matched", "n_steps": 0, "scaling": "", "unit": None, "seed": 4}
    assert CommitteeReading.from_parameters(given) == readings.named(
        "committee", "matched", n_steps=0
    )


def test_a_run_says_its_reading_and_each_override():
    plain = describe(DVSGReading.named("textbook"), n_epochs=(10, 10))
    assert plain.startswith(
        "This run follows the **textbook** reading. Its choices are `hidden = problem`"
    )
    changed = describe(readings.named("DVSG", "matched", noise=0.2), n_epochs=(50, 10))
    assert changed.startswith(
        "This run follows the **matched** reading, **except for** `noise = 0.2` (in place of 0.1) "
        "and `n_epochs = 50` (in place of 10)."
    )


@pytest.mark.parametrize("kind", PAPERS.values())
def test_a_bad_choice_is_refused_by_name(kind):
    for name in kind.options:
        for bad in [-1, "other"]:
            with pytest.raises(ValueError, match=f"^{name} must"):
                kind().changed(**{name: bad})
    with pytest.raises(ValueError, match="got 'colour'"):
        kind().changed(colour=1)
    with pytest.raises(ValueError, match="must be a name or a DVSGReading"):
        readings.resolve(DVSGReading, CommitteeReading())


def test_the_pilot_runs_choose_the_size_with_the_least_error():
    reading = DVSGReading(hidden="sample", n_pilot_runs=2, test="inputs")
    X, y = datasets.synthetic(5, 3)
    x = np.linspace(X.min(), X.max(), 201)
    errors = {}
    for size in range(2, 13):
        fits = [
            fit_method(paper_methods()["MLP"], X, y, size, 10**9 + 15_000 + run) for run in (0, 1)
        ]
        errors[size] = np.mean([(fit.predict(x[:, None]) - datasets.curve(x)) ** 2 for fit in fits])
    assert_allclose(hidden_units.pilot_errors(5, 3, reading), list(errors.values()))
    assert hidden_units.choose_hidden(5, 3, reading) == pd.Series(errors).idxmin()


def test_the_sunspot_unit_rescales_the_error_and_not_the_raw_one():
    tables = []
    for unit in [154.4, 77.2]:
        task = committee.sunspot_task(CommitteeReading(unit=unit))
        runs = committee.repeat_runs(task, committee.paper_arms(2), 2, n_jobs=1)
        tables.append(committee.table2(task, runs))
    assert_allclose(tables[1]["mean"], 4 * tables[0]["mean"])
    assert_allclose(tables[1].raw_mean, tables[0].raw_mean)
