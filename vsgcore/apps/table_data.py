"""From a user's table to a matrix of its settings."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from vsgcore.apps import questions
from vsgcore.apps.geometry import is_extrapolation
from vsgcore.apps.reading.columns import by_file_row, find_column, numbers_in
from vsgcore.apps.reading.frames import with_numbers
from vsgcore.apps.reading.kinds import Format, with_values
from vsgcore.apps.reading.replacements import ABOVE, BLANK, flag_for
from vsgcore.apps.reading.words import Meaning, meaning_of
from vsgcore.apps.roles import BLOCK, GROUP, LARGE_BLOCK, RESULT, SETTING, Declared, Role, roles_of
from vsgcore.apps.sentinels import sentinels_in
from vsgcore.arrays import Floats
from vsgcore.checks import check_size
from vsgcore.table.coding import Coding
from vsgcore.table.mixtures import Mixture, find_mixtures
from vsgcore.wording import format_exact, format_rows, join_with_and

MIN_ROWS = 5
SORTED = 0.995  # a rank correlation that only sorting gives
EMPTY = "(empty)"
# The usual names of a design's levels, from the lowest up. Others are sorted by the alphabet.
ORDERED_LEVELS = [
    ["lo", "low", "mid", "med", "medium", "middle", "hi", "high"],
    ["-", "0", "+"],
    ["off", "on"],
]


def _labels(values: pd.Series) -> pd.Series:
    text = values.map(lambda v: f"{v:.15g}" if isinstance(v, float) else str(v))
    return text.where(values.notna(), EMPTY)


class Number(NamedTuple):
    fill: float
    low: float
    high: float


@dataclass
class TableData:
    all_rows: pd.DataFrame  # every row, indexed by its number in the file
    target: str
    roles: dict[str, Role]
    inputs: dict[str, Number | list[str]]  # the settings that vary; a category is its levels
    groups: str
    keep: Sequence[int]  # rows that are real, however they look
    about: dict[str, Any]  # what `read_table` noted
    sentinels: dict[str, pd.Series] = field(default_factory=dict)  # codes, taken as no value
    estimated: dict[str, pd.Index] = field(default_factory=dict)  # rows whose result was a bound

    @cached_property
    def table(self) -> pd.DataFrame:
        """The rows that have a target."""
        return self.all_rows[self.all_rows[self.target].notna()]

    @cached_property
    def failures(self) -> pd.Series:
        """By row, the word in place of a result which says that the run failed."""
        found: dict[int, str] = {}
        for name in self.columns(RESULT):
            words = questions.words_in(self.all_rows[name], self.about["formats"].get(name))
            found |= dict(words[words.map(meaning_of) == Meaning.FAILED])
        return pd.Series(found, dtype=object).sort_index()

    def censored(self, name: str) -> pd.Series:
        """By row, where this column holds a limit: -1 if the value is below it, and 1 if above."""
        form = self.about["formats"].get(name)
        bounds = form.bounds if form else ()
        sides = {row: side for row, side, limit in bounds if self.all_rows[name].get(row) == limit}
        return pd.Series(sides, dtype=int).sort_index()

    def check_words(self, results: Iterable[str]) -> None:
        """Asks about any word that stands for a number, in a setting or in one of these results."""
        formats = self.about["formats"]
        for name in self.columns(SETTING):
            questions.check_setting_words(self.all_rows[name], formats.get(name))
        for name in results:
            questions.check_result_words(self.all_rows[name], formats.get(name))

    @property
    def planned(self) -> pd.DataFrame:
        """The rows that have not been run."""
        rows = self.all_rows.drop(self.table.index.union(self.failures.index))
        return rows.dropna(how="all", subset=list(self.inputs))

    def columns(self, kind: str) -> list[str]:
        return [name for name, role in self.roles.items() if role.kind == kind]

    @cached_property
    def mixtures(self) -> list[Mixture]:
        numbers = [name for name, kind in self.inputs.items() if isinstance(kind, Number)]
        return find_mixtures(self.table[numbers].dropna())

    def without(self, rows: pd.Index) -> "TableData":
        return replace(self, all_rows=self.all_rows.drop(rows))

    def with_target(self, result: str) -> "TableData":
        """The same table, with this result as its target."""
        if (count := numbers_in(self.all_rows, result).count()) < MIN_ROWS:
            raise ValueError(f"Only {count} rows have a {result!r}; at least {MIN_ROWS} must.")
        return replace(self, target=result)

    def with_inputs(self, rows: pd.DataFrame, categories: Sequence[str]) -> "TableData":
        """Its inputs become those columns of `rows` that vary."""
        if self.groups and len(
            unknown := rows.index[self.all_rows[self.groups][rows.index].isna()]
        ):
            raise ValueError(
                f"{self.groups!r} is empty in {format_rows(unknown)}. Fill it in or, if it is as "
                f"in the row above, add {flag_for(self.groups, [BLANK], ABOVE)}."
            )
        for name, column in rows.items():
            questions.check_blanks(
                column, self.about["formats"].get(name), self.sentinels.get(name)
            )
        coded = [name for name, role in self.roles.items() if role.is_category]
        data = replace(self, inputs=inputs_in(rows, [*categories, *coded]))
        if not data.inputs:
            reasons = "; ".join(f"{k!r}: {role.why}" for k, role in self.roles.items() if role.why)
            raise ValueError(f"No setting varies, to predict {self.target!r} from. {reasons}")
        check_size(len(rows), len(data.features))
        return data

    @cached_property
    def X(self) -> Floats:
        return self.encode(self.filled(self.table))

    @property
    def y(self) -> Floats:
        return self.table[self.target].to_numpy(dtype=float)

    @property
    def measured(self) -> pd.Series:
        """The target under its name and unit, which can say that it is a percentage."""
        form = self.about["formats"].get(self.target)
        return self.table[self.target].rename(f"{self.target} {form.unit if form else ''}".strip())

    @property
    def kept(self) -> np.ndarray:
        """The rows that cannot be typos: the user says so, or their value is our own estimate."""
        return self.table.index.isin([*self.keep, *self.estimated.get(self.target, ())])

    @property
    def blocks(self) -> list[str]:
        return [name for name, role in self.roles.items() if role == BLOCK]

    @property
    def blocking(self) -> list[str]:
        """Every column that groups the rows: those that the user named, and any block."""
        return [name for name, role in self.roles.items() if role in (GROUP, BLOCK, LARGE_BLOCK)]

    @property
    def orders(self) -> pd.DataFrame:
        """The run numbers and dates, from 0 to 1, unless the target was sorted to match them."""
        names = [name for name, role in self.roles.items() if role.is_order]
        ranks = self.table[names].rank().dropna(axis=1)
        ranks = ranks.loc[:, ranks.nunique() > 1]
        ranks = ranks.loc[:, ranks.corrwith(self.table[self.target].rank()).abs() < SORTED]
        return (ranks - ranks.min()) / (ranks.max() - ranks.min())

    @property
    def group_labels(self) -> pd.Series | None:
        return _labels(self.table[self.groups]) if self.groups else None

    @property
    def coding(self) -> Coding:
        return Coding([None if isinstance(kind, Number) else kind for kind in self.inputs.values()])

    @property
    def features(self) -> list[tuple[str, str | None]]:
        """For each column of X: its input and, for a category, the level that it indicates."""
        names = list(self.inputs)
        return [(names[j], level) for j, level in self.coding.features]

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
        return self.coding.encode(filled[list(self.inputs)])

    def is_far(self, filled: pd.DataFrame) -> np.ndarray:
        """Whether each row's settings lie beyond the measured ones. A block is no setting."""
        is_setting = [name not in self.blocks for name, _ in self.features]
        is_number = [isinstance(self.inputs[name], Number) for name, _ in self.features]
        new = self.encode(filled)
        in_settings = is_extrapolation(self.X[:, is_setting], new[:, is_setting])
        # The numbers are also judged alone, since a rare category's leverage would hide any other.
        in_numbers = is_extrapolation(self.X[:, is_number], new[:, is_number])
        return in_settings | in_numbers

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
            total = format_exact(mixture.total)
            text[mixture.is_violated(filled)] += (
                f"{join_with_and(mixture.names)} do not sum to {total}; "
            )
        text[(text == "") & self.is_far(filled)] = "far from every measured row"
        return text.str.removesuffix("; ")


def _in_order(levels: set[str]) -> list[str]:
    """An effect runs from the first level to the last, so `low` must come before `high`."""
    for order in ORDERED_LEVELS:
        if all(level.casefold() in order for level in levels):
            return sorted(levels, key=lambda level: (order.index(level.casefold()), level))
    return sorted(levels)


def inputs_in(rows: pd.DataFrame, categories: Sequence[str]) -> dict[str, Number | list[str]]:
    """The columns that vary."""
    inputs: dict[str, Number | list[str]] = {}
    for name, values in rows.items():
        if is_numeric_dtype(values) and name not in categories:
            if values.nunique() > 1:
                inputs[name] = Number(values.median(), values.min(), values.max())
        elif len(levels := _in_order(set(_labels(values)))) > 1:
            inputs[name] = levels
    return inputs


def _with_its_words(column: pd.Series, form: Format | None) -> pd.Series:
    """Among labels such as 1, 2 and X, a word is one more."""
    words = with_values(questions.words_in(column, form))
    return column if words.empty else _labels(column).where(column.notna(), words)


def _sentinels(
    table: pd.DataFrame, amounts: Sequence[str], keep: Sequence[int]
) -> dict[str, pd.Series]:
    """For each of these columns that has any: its codes for "no value", by row."""
    numbers = table[amounts].select_dtypes("number").drop(list(keep))
    found = {name: sentinels_in(column) for name, column in numbers.items()}
    return {name: codes for name, codes in found.items() if len(codes)}


def assign_roles(table: pd.DataFrame, declared: Declared, keep: Sequence[int] = ()) -> TableData:
    """It has no inputs yet. The target is the first result that the user named, or that it has."""
    about = {"notes": [], "alerts": [], "formats": {}, **table.attrs}
    table = by_file_row(table)
    if absent := [row for row in keep if row not in table.index]:
        raise ValueError(f"Cannot keep {format_rows(absent)}: the table has no such row.")
    for name in table.select_dtypes("timedelta"):
        table[name] = numbers_in(table, name)
        about["notes"] = [*about["notes"], f"Column {name!r} holds times, taken as hours."]
    for name in [*declared.categories, *declared.groups]:
        table[name] = _with_its_words(table[name], about["formats"].get(name))

    roles = roles_of(table, declared)
    named = [*declared.goals, *declared.aims, *declared.results, *table]
    target = next(name for name in named if roles[name].kind == RESULT)
    groups = [*declared.groups, *(name for name in table if roles[name] == LARGE_BLOCK), ""]

    used = [name for name, role in roles.items() if role.kind in (SETTING, RESULT)]
    sentinels = _sentinels(table, [name for name in used if name not in declared.categories], keep)
    for name, codes in sentinels.items():
        table[name] = table[name].drop(codes.index)
    return TableData(table, target, roles, {}, groups[0], keep, about, sentinels)


def prepare(table: pd.DataFrame, declared: Declared, keep: Sequence[int] = ()) -> TableData:
    """To predict one result from the settings and any blocks."""
    data = assign_roles(
        with_numbers(table, declared.results[:1]), declared._replace(is_analysis=True), keep
    )
    data.check_words([data.target])
    if data.with_target(data.target).table[data.target].nunique() == 1:
        raise ValueError(f"{data.target!r} is the same in every row: there is nothing to predict.")
    names = [name for name in table if name in [*data.columns(SETTING), *data.blocks]]
    return data.with_inputs(data.table[names], [*declared.categories, *data.blocks])
