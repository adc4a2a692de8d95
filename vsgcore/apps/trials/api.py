"""`suggest`: the command's steps, from a DataFrame to a DataFrame."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from vsgcore.apps import table_notes
from vsgcore.apps.errors import without_flags
from vsgcore.apps.options import MAX_TRIALS
from vsgcore.apps.reading.columns import by_file_row, find_column
from vsgcore.apps.roles import Declared
from vsgcore.apps.trials.batch import choose_batch
from vsgcore.apps.trials.goals import statements_in
from vsgcore.apps.trials.model import Model, fit_model
from vsgcore.apps.trials.problem import define_problem, prepare_table
from vsgcore.apps.trials.run_sheet import with_predictions
from vsgcore.base import make_rng
from vsgcore.bayes.outliers import SuspectRowWarning
from vsgcore.checks import check_whole


def _index_labels(table: pd.DataFrame) -> dict[int, Any]:
    """The caller's label for each row, by the number that the row would have in a file."""
    return dict(zip(by_file_row(table).index, table.index.tolist(), strict=True))


def _row_numbers(table: pd.DataFrame, keep: Sequence[Any]) -> list[int]:
    if absent := [label for label in keep if label not in table.index]:
        raise ValueError(f"keep has {absent}, which the table's index does not.")
    return [row for row, label in _index_labels(table).items() if label in keep]


def _columns(table: pd.DataFrame, names: Sequence[Any]) -> list[str]:
    return [find_column(table, str(name)) for name in names]


def _warn_of_outliers(model: Model, table: pd.DataFrame) -> None:
    labels = _index_labels(table)
    for name, surrogate in model.surrogates.items():
        data = model.problem.data.with_target(name)
        for row, reason in table_notes.outliers(data, surrogate.ensemble).items():
            advice = f"If it is real, pass keep={[labels[row]]}."
            text = f"Check the row with index {labels[row]!r}: {reason} {advice}"
            warnings.warn(text, SuspectRowWarning, stacklevel=3)


def suggest(
    table: pd.DataFrame,
    goals: Mapping[str, Any] | None = None,
    n: int = 3,
    *,
    candidates: pd.DataFrame | None = None,
    limits: Mapping[str, Any] | None = None,
    settings: Sequence[str] = (),
    results: Sequence[str] = (),
    groups: str | None = None,
    keep: Sequence[Any] = (),
    bounds: Any = "auto",
    random_state: Any = None,
) -> pd.DataFrame:
    """The next `n` trials: their settings, each result's prediction, and a reason.

    table : settings on the left, and results on the right. Rows that lack a result are under way.
        A word in place of a result says that the run failed. With under five results, or no rows,
        the trials are a first design within `limits`.
    goals, limits : map a column to "max", "min", (low, high) with None for no end, or None to learn
        about it; a setting also to one value, or to a list of levels. With no goal, the last column
        of numbers is the result to learn about.
    candidates : rows to choose from, which keep their index. Otherwise trials lie within the
        measured ranges, and keep categories, whole numbers, precision and constant sums.
    settings, results : columns that have these roles, wherever they stand.
    groups : the column of a lot, batch or day. Predictions are then for a new one.
    keep : the index labels of rows that are real, however they look.
    bounds : (low, high), what the first goal's result can be.
    """
    check_whole("n", n, high=MAX_TRIALS)
    table = table.rename(columns=str)
    try:
        declared = Declared(
            results=_columns(table, results),
            settings=_columns(table, settings),
            groups=_columns(table, [groups] if groups else []),
            has_candidates=candidates is not None,
        )
        stated_goals = statements_in(goals, table)
        stated_limits = statements_in(limits, table)
        data = prepare_table(
            table, stated_goals, stated_limits, declared, _row_numbers(table, keep)
        )
        problem = define_problem(
            data, stated_goals + stated_limits, candidates, bounds, random_state
        )
        rng = make_rng(random_state)
        model = fit_model(problem, rng)
        batch = choose_batch(problem, model, n, rng)
    except ValueError as error:
        raise ValueError(without_flags(str(error))) from None
    if model is None:
        return with_predictions(problem, batch, None)
    _warn_of_outliers(model, table)
    return with_predictions(problem, batch, model.predict(batch.trials))
