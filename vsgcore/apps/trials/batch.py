"""The next trials as rows of the user's own table."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from vsgcore.apps import table_notes
from vsgcore.apps.errors import without_flags
from vsgcore.apps.options import MAX_TRIALS
from vsgcore.apps.reading.columns import by_file_row, find_column
from vsgcore.apps.roles import RESULT, SETTING, Declared
from vsgcore.apps.trials.campaign import Campaign
from vsgcore.apps.trials.goals import given_as
from vsgcore.apps.trials.loading import begun, understood
from vsgcore.apps.trials.start import Start
from vsgcore.bayes.outliers import SuspectRowWarning
from vsgcore.checks import check_whole


def _in_own_type(campaign: Start, trials: pd.DataFrame, name: str) -> pd.Series:
    """One setting of the trials, in the type that its column has in the table."""
    data = campaign.data
    own = data.all_rows[name]
    if name not in data.inputs:  # it never changes
        return pd.Series(own.bfill().iloc[0], trials.index)
    if name in campaign.space.levels:
        originals = dict(zip(data.filled(data.all_rows)[name], own, strict=True))
        if not trials[name].isin(list(originals)).all():  # a first design has new levels
            return trials[name]
        return trials[name].map(originals).astype(own.dtype)
    is_whole = own.dtype.kind in "iub" and (trials[name] % 1 == 0).all()
    return trials[name].astype(own.dtype if is_whole else float)


def as_given(campaign: Start, trials: pd.DataFrame) -> pd.DataFrame:
    """Every setting, in the table's own types, and no result."""
    data = campaign.data
    columns = {name: _in_own_type(campaign, trials, name) for name in data.columns(SETTING)}
    if campaign.candidates is None:
        return pd.DataFrame(columns).reset_index(drop=True)
    rows = campaign.candidates.iloc[trials.index]
    rows = rows.drop(columns=data.columns(RESULT), errors="ignore")
    held = [name for name in columns if name not in data.inputs and name not in rows]
    return rows.assign(**{name: columns[name].to_numpy() for name in held})


def explained(campaign: Start, trials: pd.DataFrame) -> pd.DataFrame:
    """The settings, what to expect of each, and its reason."""
    found = campaign.described(trials).assign(reason=trials["reason"])
    if isinstance(campaign, Campaign) and (cautions := campaign.data.cautions(trials)).any():
        found["caution"] = cautions
    return as_given(campaign, trials).assign(**{name: found[name].to_numpy() for name in found})


def _warn_of_outliers(campaign: Start, labels: Mapping[int, Any]) -> None:
    """`labels` has the caller's index label for each row number."""
    for name, model in campaign.models.items():
        for row, reason in table_notes.outliers(campaign.data.with_target(name), model).items():
            advice = f"If it is real, pass keep={[labels[row]]}."
            text = f"Check the row with index {labels[row]!r}: {reason} {advice}"
            warnings.warn(text, SuspectRowWarning, stacklevel=3)


def _columns(table: pd.DataFrame, names: Sequence[Any]) -> list[str]:
    return [find_column(table, str(name)) for name in names]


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
    labels = dict(zip(by_file_row(table).index, table.index.tolist(), strict=True))
    if absent := [label for label in keep if label not in table.index]:
        raise ValueError(f"keep has {absent}, which the table's index does not.")
    kept = [row for row, label in labels.items() if label in keep]
    try:
        declared = Declared(
            results=_columns(table, results),
            settings=_columns(table, settings),
            groups=_columns(table, [groups] if groups else []),
            has_candidates=candidates is not None,
        )
        data, asked = understood(
            table, given_as(goals, table), given_as(limits, table), declared, kept
        )
        campaign = begun(data, asked, candidates, bounds, random_state)
    except ValueError as error:
        raise ValueError(without_flags(str(error))) from None
    _warn_of_outliers(campaign, labels)
    return explained(campaign, campaign.next_trials(n))
