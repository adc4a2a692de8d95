"""From a user's table to a matrix of inputs, with a reason for everything that is left out."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype

from vsgcore.checks import check_size
from vsgcore.datasets.cells import as_text
from vsgcore.numerics import Floats

MAX_LEVELS = 20
MIN_ROWS = 5
EMPTY = "(empty)"
_ID_NAME = re.compile(
    r"(.*[ _.-])?(id|no\.?|nr\.?|번호)|#|column 1|unnamed.*|index|rownames"
    r"|(row|run|trial|sample|specimen|serial|test|experiment|obs)([ _]?(id|#|number))?",
    re.IGNORECASE,
)


def find_column(table: pd.DataFrame, name: str) -> str:
    """The column with this name: exactly, or else in any letter case, or else without its unit."""

    def plain(text: str) -> str:
        return as_text(unicodedata.normalize("NFKC", text).casefold())

    for key in (str, plain, lambda text: re.sub(r" ?[(\[].*", "", plain(text))):
        matches = [column for column in table if key(column) in (name, plain(name))]
        if name in matches or len(matches) == 1:
            return name if name in matches else matches[0]
    problem = f"No single column is called {name!r}" if name else "Name the column to predict"
    raise ValueError(f"{problem}. The columns are: {', '.join(map(repr, table))}.")


def find_columns(table: pd.DataFrame, names: str) -> list[str]:
    """Columns from names separated by commas. A name may itself hold commas."""
    parts, found = names.split(","), []
    while parts:
        fits = [n for n in range(1, len(parts) + 1) if ",".join(parts[:n]).strip() in table]
        n = max(fits, default=1)
        name, parts = ",".join(parts[:n]).strip(), parts[n:]
        found += [find_column(table, name)] if name else []
    return found


def numbers_in(table: pd.DataFrame, column: str) -> pd.Series:
    values = table[column]
    if not is_numeric_dtype(values):
        raise ValueError(
            f"Column {column!r} must hold numbers; it has {values.dropna().iloc[0]!r}."
        )
    return values.astype(float)


def by_file_row(table: pd.DataFrame) -> pd.DataFrame:
    """The table, indexed by the row numbers that its file shows in a spreadsheet."""
    rows = table.attrs.get("rows", [])
    plain = pd.DataFrame(dict(table.items()))  # without attrs, which pandas copies at every step
    return plain.set_axis(rows if len(rows) == len(table) else range(2, len(table) + 2))


def some(items: Sequence[Any]) -> str:
    return ", ".join(map(str, items[:10])) + (f" and {len(items) - 10} more" * (len(items) > 10))


def rows_named(numbers: Sequence[Any]) -> str:
    return f"{'row' if len(numbers) == 1 else 'rows'} {some(numbers)}"


def _labels(values: pd.Series) -> pd.Series:
    text = values.map(lambda v: f"{v:.15g}" if isinstance(v, float) else str(v))
    return text.where(values.notna(), EMPTY)


class Number(NamedTuple):
    fill: float
    low: float
    high: float


@dataclass
class Prepared:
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
        return [
            (name, level)
            for name, kind in self.inputs.items()
            for level in ([None] if isinstance(kind, Number) else kind[len(kind) == 2 :])
        ]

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
) -> Prepared:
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
    prepared = Prepared(table, target, inputs, groups, columns, notes)
    check_size(len(table), len(prepared.features))
    return prepared
