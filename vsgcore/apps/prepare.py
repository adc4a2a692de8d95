"""From a user's table to a matrix of inputs, with a reason for everything that is left out."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype

from vsgcore.apps.reading.columns import by_file_row, find_column, find_columns, numbers_in
from vsgcore.apps.reading.kinds import MAX_LEVELS
from vsgcore.arrays import Floats
from vsgcore.checks import check_size
from vsgcore.table.layout import Mixture, far_from, mixtures
from vsgcore.wording import exact, listed, rows_named

MIN_ROWS = 5
EMPTY = "(empty)"
FEW_LEVELS = 5  # an input with at most this many values looks planned
# Words in the name of a column that numbers the rows. The weak ones are also in "octane no".
_ID = {"id", "row", "rownames", "run", "trial", "sample", "specimen", "serial", "test", "obs"}
_ID |= {"experiment", "index", "order", "std", "standard", "unnamed", "column", "실험", "시료"}
_WEAK_ID = {"no", "nr", "number", "번호"}
_BOOKKEEPING = {"pttype", "centerpt"}  # what design programs add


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
    alerts: list[str]  # those notes that belong in a summary
    unit: str  # the target's
    planned: pd.DataFrame  # the rows without a target

    @cached_property
    def mixtures(self) -> list[Mixture]:
        numbers = [name for name, kind in self.inputs.items() if isinstance(kind, Number)]
        return mixtures(self.table[numbers].dropna())

    @property
    def likely_responses(self) -> list[str]:
        """Inputs that look like results: right of the target, or after a design's factors."""
        order, counts = list(self.table), self.table[list(self.inputs)].nunique()
        if order.index(next(iter(self.inputs))) > order.index(self.target):
            return []  # the target comes first, so the order says nothing
        planned = list(takewhile(lambda name: counts[name] <= FEW_LEVELS, self.inputs))
        last = (
            planned[-1]
            if len(planned) > 1 and counts[len(planned) :].min() > FEW_LEVELS
            else self.target
        )
        later = order[min(order.index(last), order.index(self.target)) + 1 :]
        return [name for name in later if isinstance(self.inputs.get(name), Number)]

    def without(self, rows: np.ndarray) -> "TableData":
        return replace(self, table=self.table[~rows])

    @cached_property
    def X(self) -> Floats:
        return self.encode(self.filled(self.table))

    @property
    def y(self) -> Floats:
        return self.table[self.target].to_numpy(dtype=float)

    @property
    def measured(self) -> pd.Series:
        """The target under its name and unit, which can say that it is a percentage."""
        return self.table[self.target].rename(f"{self.target} {self.unit}".strip())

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
        """For each row: which inputs are empty, or unlike those of the training rows."""
        filled, text = self.filled(table), pd.Series("", table.index)
        for name, kind in self.inputs.items():
            if isinstance(kind, Number):
                text[~filled[name].between(kind.low, kind.high)] += (
                    f"{name} is outside the training range; "
                )
                text[table[find_column(table, name)].isna()] += f"{name} is empty; "
            else:
                text[~filled[name].isin(kind)] += f"{name} is outside the training categories; "
        for mixture in self.mixtures:
            total = exact(mixture.total)
            text[mixture.broken_by(filled)] += f"{listed(mixture.names)} do not sum to {total}; "
        text[(text == "") & far_from(self.X, self.encode(filled))] = "far from every measured row"
        return text.str.removesuffix("; ")


def _numbers_the_rows(name: str, values: pd.Series) -> bool:
    if not (values.is_unique and (values % 1 == 0).all()):
        return False
    words = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())
    if set(words) <= _ID | _WEAK_ID or words[-1] == "id":
        return True
    return words[-1] in _ID | _WEAK_ID and values.min() <= 1 and values.max() <= 1.5 * len(values)


def _reason_to_leave_out(name: str, values: pd.Series, as_category: bool) -> str:
    distinct, present = values.nunique(), values.dropna()
    is_number = is_numeric_dtype(values) and not as_category
    if present.empty or (is_number and len(present) < len(values) / 2):
        return "more than half of it is empty"
    if values.nunique(dropna=is_number) == 1:
        return "it never changes"
    if name.casefold() in _BOOKKEEPING and not as_category:
        return "it describes the design, not the trial"
    if is_datetime64_any_dtype(values) and not as_category:
        return "it is a date"
    if is_number:
        return "it numbers the rows" if _numbers_the_rows(name, present) else ""
    if distinct > min(MAX_LEVELS, len(values) * 0.6):
        return f"its {distinct} different values are too many for a category"
    return ""


def prepare(
    table: pd.DataFrame, target: str, groups: str = "", ignore: str = "", categories: str = ""
) -> TableData:
    """Decide each column's part. `ignore` and `categories` are names separated by commas."""
    about, table = table.attrs, by_file_row(table)
    notes, alerts = list(about.get("notes", [])), list(about.get("alerts", []))
    for name in table.select_dtypes("timedelta"):
        table[name] = numbers_in(table, name)
        notes.append(f"Column {name!r} holds times, taken as hours.")
    target, groups = find_column(table, target), groups and find_column(table, groups)
    ignored, forced = find_columns(table, ignore), find_columns(table, categories)
    if (unmeasured := numbers_in(table, target).isna()).any():
        notes.append(
            f"Not learned from, having no {target}: {rows_named(table.index[unmeasured])}."
        )
    table, planned = table[~unmeasured], table[unmeasured]
    if groups and (unknown := table[groups].isna()).any():
        raise ValueError(f"{groups!r} is empty in {rows_named(table.index[unknown])}. Fill it in.")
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
            filling = (
                f"; its median, {exact(kind.fill)}, fills {rows_named(gaps)}" if len(gaps) else ""
            )
            roles[name] = "number", f"from {exact(kind.low)} to {exact(kind.high)}{filling}"
        else:
            levels = inputs[name] = sorted(set(_labels(values)))
            roles[name] = "category", ", ".join(levels)
    columns = pd.DataFrame(
        [(k, *v) for k, v in roles.items()], columns=["column", "used as", "note"]
    )
    if not inputs:
        reasons = "; ".join(f"{k!r}: {why}" for k, (use, why) in roles.items() if use == "left out")
        raise ValueError(f"No column is left to predict {target!r} from. {reasons}")
    planned = planned.dropna(how="all", subset=list(inputs))
    unit = about["formats"][target].unit if target in about.get("formats", {}) else ""
    prepared = TableData(table, target, inputs, groups, columns, notes, alerts, unit, planned)
    check_size(len(table), len(prepared.features))
    return prepared
