"""Sentences on what was made of a table's columns and rows, for `analyze` and `suggest` alike."""

from collections import defaultdict

import pandas as pd

from vsgcore.apps.fitting import find_outliers, rests_on_a_guessed_floor
from vsgcore.apps.roles import RESULT, SETTING, UNUSED, Role
from vsgcore.apps.table_data import EMPTY, Number, TableData
from vsgcore.bayes.estimator import BayesianEnsembleRegressor
from vsgcore.wording import format_exact, format_number, format_rows, join_first_few


def summary(data: TableData) -> list[str]:
    """The guesses that could change the answer, for the top of a report. Most tables have none."""
    return [*_uncertain_roles(data), *_filled_in(data), *_estimated(data), *data.alerts]


def columns(data: TableData) -> pd.DataFrame:
    """Each column's role, with a setting's values or the reason for another role."""
    rows = []
    for name, role in data.roles.items():
        note = _values_of(data, name) if role.kind is SETTING else role.why
        rows.append((name, role.kind.value, note))
    return pd.DataFrame(rows, columns=["column", "role", "note"])


def outliers(data: TableData, model: BayesianEnsembleRegressor) -> dict[int, str]:
    """By row: what is odd about its target, and what was done."""
    target = data.target
    sentences = {}
    for row, code in data.sentinels.get(target, pd.Series()).items():
        sentences[row] = f"its {target} is {format_exact(code)}, which was taken for no value."
    for row, measured, expected in find_outliers(data, model):
        sentences[row] = (
            f"its {target} is {format_exact(measured)}, where about "
            f"{format_number(expected, model.noise_)} was expected. "
            "As an outlier it does not pull the fit, but the intervals near it allow for it."
        )
    return sentences


def rows_to_check(data: TableData, model: BayesianEnsembleRegressor) -> list[str]:
    return [
        f"Check row {row}: {sentence} If it is real, put {row} in --keep."
        for row, sentence in outliers(data, model).items()
    ]


def floor_warning(
    data: TableData, model: BayesianEnsembleRegressor, rows: pd.DataFrame
) -> list[str]:
    if not rests_on_a_guessed_floor(data, model, rows):
        return []
    return [
        f"A guess decides some predictions: that {data.target} cannot be below "
        f"{format_exact(model.bounds_[0])}, since no row is. If it can, set --bounds to none."
    ]


def _uncertain_roles(data: TableData) -> list[str]:
    """A sentence for each kind of uncertain role, with the option that overrules it."""
    names_by_sentence = defaultdict(list)
    for name, role in data.roles.items():
        if role.is_uncertain:
            names_by_sentence[_sentence_for(role)].append(name)
    return [text.format(join_first_few(names)) for text, names in names_by_sentence.items()]


def _sentence_for(role: Role) -> str:
    if role.kind is RESULT:
        return (
            "Taken as results, since they stand right of one: {}. "
            "If you set one, name it in --settings."
        )
    if role.kind is UNUSED:
        return "Left out as free text: {}. If you set one, name it in --categories."
    if role.is_block or role.is_group:
        return "Taken as blocks: {}. If you set one, name it in --settings or --categories."
    return "Taken as row numbers, and left out: {}. If you set one, name it in --settings."


def _filled_in(data: TableData) -> list[str]:
    """A sentence for each input in which something stands for a missing value."""
    sentences = []
    for name in data.inputs:
        if name in data.sentinels:
            codes = data.sentinels[name]
            sentences.append(
                f"{name} is {format_exact(codes.iloc[0])} in {format_rows(codes.index)}, which was "
                "taken for no value. If it is real, put those rows in --keep."
            )
        if filling := _filling_of(data, name):
            sentences.append(f"Where {name} has no value, {filling}.")
    return sentences


def _estimated(data: TableData) -> list[str]:
    return [
        f"{name} is known only by a bound in {format_rows(rows)}. Estimates stand in for those "
        "values, so take the intervals and p-values as too optimistic."
        for name, rows in data.estimated.items()
    ]


def _values_of(data: TableData, name: str) -> str:
    values = data.inputs.get(name)
    if values is None:
        return "it never changes"
    if isinstance(values, Number):
        text = f"from {format_exact(values.low)} to {format_exact(values.high)}"
    else:
        text = ", ".join(values)
    filling = _filling_of(data, name)
    return f"{text}; {filling}" if filling else text


def _filling_of(data: TableData, name: str) -> str:
    """What stands in this input's empty cells, if it has any."""
    rows = data.blank_rows(name)
    if rows.empty:
        return ""
    values = data.inputs[name]
    if isinstance(values, Number):
        return f"its median, {format_exact(values.fill)}, fills {format_rows(rows)}"
    return f"the level {EMPTY} stands in {format_rows(rows)}"
