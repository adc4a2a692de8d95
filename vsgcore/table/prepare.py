"""From a user's table to a matrix of inputs, with a reason for everything that is left out."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype

from vsgcore.arrays import Floats
from vsgcore.checks import check_size
from vsgcore.datasets import concrete
from vsgcore.options import TableOptions
from vsgcore.reading.columns import by_file_row, find_column, find_columns, numbers_in
from vsgcore.reading.file import read_table
from vsgcore.wording import rows_named

MAX_LEVELS = 20
MIN_ROWS = 5
SAMPLE = "Sample data: 60 concrete mixes from I-Cheng Yeh (1998), UCI repository, CC BY 4.0."
EMPTY = "(empty)"
_ID_NAME = re.compile(
    r"(.*[ _.-])?(id|no\.?|nr\.?|번호)|#|column 1|unnamed.*|index|rownames"
    r"|(row|run|trial|sample|specimen|serial|test|experiment|obs)([ _]?(id|#|number))?",
    re.IGNORECASE,
)


def _labels(values: pd.Series) -> pd.Series:
    text = values.map(lambda v: f"{v:.15g}" if isinstance(v, float) else str(v))
    return text.where(values.notna(), EMPTY)


class Number(NamedTuple):
    fill: float
    low: float
    high: float


@dataclass
class TableData:
    table: pd.DataFrame  # the rows used, indexed by their number in the file
    target: str
    inputs: dict[str, Number | list[str]]  # a category is its list of levels
    groups: str
    columns: pd.DataFrame  # what became of each column, and why
    notes: list[str]

    @property
    def X(self) -> Floats:
        return self.encode(self.filled(self.table))

    @property
    def y(self) -> Floats:
        return self.table[self.target].to_numpy(dtype=float)

    @property
    def group_labels(self) -> pd.Series | None:
        return _labels(self.table[self.groups]) if self.groups else None

    @property
    def features(self) -> list[tuple[str, str | None]]:
        """For each column of X: its input and, for a category, the level that it indicates."""
        features: list[tuple[str, str | None]] = []
        for name, kind in self.inputs.items():
            if isinstance(kind, Number):
                features.append((name, None))
            elif len(kind) == 2:
                features.append((name, kind[1]))
            else:
                features += [(name, level) for level in kind]
        return features

    def filled(self, table: pd.DataFrame) -> pd.DataFrame:
        """The inputs of any table with these columns, empty numbers replaced by the median."""
        return pd.DataFrame(
            {
                name: numbers_in(table, find_column(table, name)).fillna(kind.fill)
                if isinstance(kind, Number)
                else _labels(table[find_column(table, name)])
                for name, kind in self.inputs.items()
            }
        )

    def encode(self, filled: pd.DataFrame) -> Floats:
        parts = [filled[n] if level is None else filled[n] == level for n, level in self.features]
        return np.column_stack(parts).astype(float)

    def cautions(self, table: pd.DataFrame) -> pd.Series:
        """For each row: which inputs are empty, or outside what the training rows cover."""
        filled, text = self.filled(table), pd.Series("", table.index)
        for name, kind in self.inputs.items():
            if isinstance(kind, Number):
                text[~filled[name].between(kind.low, kind.high)] += (
                    f"{name} is outside the training range; "
                )
                text[table[find_column(table, name)].isna()] += f"{name} is empty; "
            else:
                text[~filled[name].isin(kind)] += f"{name} is outside the training categories; "
        return text.str.removesuffix("; ")


def _reason_to_leave_out(name: str, values: pd.Series, as_category: bool) -> str:
    distinct, present = values.nunique(), values.dropna()
    is_number = is_numeric_dtype(values) and not as_category
    if present.empty or (is_number and len(present) < len(values) / 2):
        return "more than half of it is empty"
    if values.nunique(dropna=is_number) == 1:
        return "it never changes"
    if is_datetime64_any_dtype(values) and not as_category:
        return "it is a date"
    if is_number:
        counts = distinct == len(present) and (present % 1 == 0).all()
        return "it numbers the rows" if counts and _ID_NAME.fullmatch(name) else ""
    if distinct > min(MAX_LEVELS, len(values) * 0.6):
        return f"its {distinct} different values are too many for a category"
    return ""


def prepare(
    table: pd.DataFrame, target: str, groups: str = "", ignore: str = "", categories: str = ""
) -> TableData:
    """Decide each column's part. `ignore` and `categories` are names separated by commas."""
    notes, table = list(table.attrs.get("notes", [])), by_file_row(table)
    target, groups = find_column(table, target), groups and find_column(table, groups)
    ignored, forced = find_columns(table, ignore), find_columns(table, categories)
    if (unmeasured := numbers_in(table, target).isna()).any():
        notes.append(f"Left out for having no {target}: {rows_named(table.index[unmeasured])}.")
    table = table[~unmeasured]
    if len(table) < MIN_ROWS:
        raise ValueError(f"Only {len(table)} rows have a {target!r}; at least {MIN_ROWS} must.")
    if table[target].nunique() == 1:
        raise ValueError(f"{target!r} is the same in every row, so there is nothing to predict.")
    fixed = dict.fromkeys(ignored, ("left out", "as asked"))
    fixed |= {groups: ("groups", "keeps rows in one fold"), target: ("target", "")}
    inputs: dict[str, Number | list[str]] = {}
    roles = {}
    for name in table:
        values = table[name]
        if name in fixed:
            roles[name] = fixed[name]
        elif reason := _reason_to_leave_out(name, values, name in forced):
            roles[name] = "left out", reason
        elif is_numeric_dtype(values) and name not in forced:
            kind = inputs[name] = Number(values.median(), values.min(), values.max())
            gaps = values.index[values.isna()]
            filling = f"; its median, {kind.fill:g}, fills {rows_named(gaps)}" if len(gaps) else ""
            roles[name] = "number", f"from {kind.low:g} to {kind.high:g}{filling}"
        else:
            levels = inputs[name] = sorted(set(_labels(values)))
            roles[name] = "category", ", ".join(levels)
    columns = pd.DataFrame(
        [(k, *v) for k, v in roles.items()], columns=["column", "used as", "note"]
    )
    if not inputs:
        reasons = "; ".join(f"{k!r}: {why}" for k, (use, why) in roles.items() if use == "left out")
        raise ValueError(f"No column is left to predict {target!r} from. {reasons}")
    prepared = TableData(table, target, inputs, groups, columns, notes)
    check_size(len(table), len(prepared.features))
    return prepared


def load(options: TableOptions) -> tuple[TableData, pd.DataFrame | None]:
    """The user's table or, with no file, a sample; and any rows to predict."""
    if options.file:
        table, target = read_table(options.file, **options.reading), options.target
    else:
        table, target = concrete(), options.target or "compressive_strength"
        table.attrs["notes"] = [SAMPLE]
    data = prepare(table, target, options.groups, options.ignore, options.categories)
    if not options.predict:
        return data, None
    new = read_table(options.predict, **options.reading | {"sheet": ""})
    try:
        data.filled(new)
    except ValueError as error:
        raise ValueError(f"In {options.predict}: {error}") from None
    return data, new
