"""The next trials as rows of the user's own table."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from vsgcore.apps import account
from vsgcore.apps.errors import without_flags
from vsgcore.apps.options import MAX_TRIALS
from vsgcore.apps.reading.columns import by_file_row, find_column
from vsgcore.apps.roles import RESULT, SETTING, Said
from vsgcore.apps.trials.campaign import Campaign
from vsgcore.apps.trials.goals import given_as
from vsgcore.apps.trials.loading import begun, understood
from vsgcore.apps.trials.start import Start
from vsgcore.bayes.outliers import SuspectRowWarning
from vsgcore.checks import check_whole


def as_given(campaign: Start, trials: pd.DataFrame) -> pd.DataFrame:
    """Every setting, in the table's own types, and no result."""
    data, columns = campaign.data, {}
    for name, own in data.whole[data.columns(SETTING)].items():
        if name in campaign.space.levels:
            originals = dict(zip(data.filled(data.whole)[name], own, strict=True))
            columns[name] = trials[name]
            if trials[name].isin(list(originals)).all():  # not so in a first design
                columns[name] = trials[name].map(originals).astype(own.dtype)
        elif name in data.inputs:
            is_whole = own.dtype.kind in "iub" and (trials[name] % 1 == 0).all()
            columns[name] = trials[name].astype(own.dtype if is_whole else float)
        else:
            columns[name] = pd.Series(own.bfill().iloc[0], trials.index)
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
        named = [results, settings, [groups] if groups else []]
        results, settings, lots = ([find_column(table, str(k)) for k in names] for names in named)
        said = Said(results, settings, groups=lots, has_candidates=candidates is not None)
        stated = given_as(goals, table), given_as(limits, table)
        campaign = begun(*understood(table, *stated, said, kept), candidates, bounds, random_state)
    except ValueError as error:
        raise ValueError(without_flags(str(error))) from None
    for name, model in campaign.models.items():
        for row, doubt in account.suspects(campaign.data.of(name), model).items():
            advice = f"If it is real, pass keep={[labels[row]]}."
            text = f"Check the row with index {labels[row]!r}: {doubt} {advice}"
            warnings.warn(text, SuspectRowWarning, stacklevel=2)
    return explained(campaign, campaign.next_trials(n))
