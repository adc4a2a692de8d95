"""A user's table with its columns' roles, and views of it for a model."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from vsgcore.apps.reading.columns import numbers_in
from vsgcore.apps.reading.source import Source
from vsgcore.apps.reading.words import Meaning, meaning_of
from vsgcore.apps.roles import RESULT, SETTING, UNUSED, Kind, Role
from vsgcore.apps.table_data import questions
from vsgcore.apps.table_data.inputs import (
    Feature,
    Inputs,
    Number,
    as_levels,
    coding_of,
    encode,
    features_of,
    fill_blanks,
    inputs_in,
)
from vsgcore.apps.table_data.region import Region
from vsgcore.arrays import Floats
from vsgcore.checks import check_size
from vsgcore.table.coding import Coding
from vsgcore.table.mixtures import Mixture, find_mixtures

MIN_ROWS = 5  # for a model. A convention
MAX_DRIFT_CORRELATION = 0.995  # only sorting the rows gives a higher rank correlation. Not tuned


@dataclass(frozen=True)
class TableData:
    all_rows: pd.DataFrame  # every row, indexed by its number in the file
    source: Source
    roles: dict[str, Role]
    target: str
    groups: str = ""  # the first column that groups the rows
    keep: Sequence[int] = ()  # rows that are real, however they look
    inputs: Inputs = field(default_factory=dict)  # the settings and blocks that vary
    sentinels: dict[str, pd.Series] = field(default_factory=dict)  # codes, taken as no value
    estimated: dict[str, pd.Index] = field(default_factory=dict)  # rows whose result was a bound

    # Columns

    def columns(self, kind: Kind) -> list[str]:
        return [name for name, role in self.roles.items() if role.kind == kind]

    @property
    def blocks(self) -> list[str]:
        return [name for name, role in self.roles.items() if role.is_block]

    @property
    def blocking(self) -> list[str]:
        """Every column that groups the rows."""
        return [name for name, role in self.roles.items() if role.is_block or role.is_group]

    @property
    def group_labels(self) -> pd.Series | None:
        return as_levels(self.table[self.groups]) if self.groups else None

    @property
    def orders(self) -> pd.DataFrame:
        """The run numbers and dates, from 0 to 1, unless the target was sorted to match them."""
        names = [name for name, role in self.roles.items() if role.is_order]
        ranks = self.table[names].rank().dropna(axis=1)
        ranks = ranks.loc[:, ranks.nunique() > 1]
        correlations = ranks.corrwith(self.table[self.target].rank())
        ranks = ranks.loc[:, correlations.abs() < MAX_DRIFT_CORRELATION]
        return (ranks - ranks.min()) / (ranks.max() - ranks.min())

    @property
    def alerts(self) -> list[str]:
        """The alerts of reading, apart from those on columns that no answer depends on."""
        irrelevant: list[str] = []
        for name, role in self.roles.items():
            if role.kind is UNUSED or role.is_unnamed:
                irrelevant += self.source.format_of(name).alerts
        return [alert for alert in self.source.alerts if alert not in irrelevant]

    # Rows

    @cached_property
    def table(self) -> pd.DataFrame:
        """The rows that have a target."""
        return self.all_rows[self.all_rows[self.target].notna()]

    @cached_property
    def failures(self) -> pd.Series:
        """By row, the word in place of a result which says that the run failed."""
        failures: dict[int, str] = {}
        for name in self.columns(RESULT):
            words = self.source.format_of(name).words_in(self.all_rows[name])
            failures |= dict(words[words.map(meaning_of) == Meaning.FAILED])
        return pd.Series(failures, dtype=object).sort_index()

    @property
    def finished(self) -> pd.Index:
        """The rows that have a target, or have failed."""
        return self.table.index.union(self.failures.index)

    @property
    def planned(self) -> pd.DataFrame:
        """The rows that have settings, but have not been run."""
        return self.all_rows.drop(self.finished).dropna(how="all", subset=list(self.inputs))

    def blank_rows(self, name: str) -> pd.Index:
        """The finished rows in which this column has no value."""
        return self.finished[self.all_rows.loc[self.finished, name].isna()]

    @property
    def kept(self) -> np.ndarray:
        """The rows that cannot be outliers: the user says so, or the value is our own estimate."""
        return self.table.index.isin([*self.keep, *self.estimated.get(self.target, ())])

    # What a model sees

    @cached_property
    def X(self) -> Floats:
        return self.encode(self.filled(self.table))

    @property
    def y(self) -> Floats:
        return self.table[self.target].to_numpy(dtype=float)

    @property
    def measured(self) -> pd.Series:
        """The target under its name and unit, which can say that it is a percentage."""
        unit = self.source.format_of(self.target).unit
        return self.table[self.target].rename(f"{self.target} {unit}".strip())

    @property
    def coding(self) -> Coding:
        return coding_of(self.inputs)

    @property
    def features(self) -> list[Feature]:
        return features_of(self.inputs)

    def filled(self, table: pd.DataFrame) -> pd.DataFrame:
        return fill_blanks(self.inputs, table)

    def encode(self, filled: pd.DataFrame) -> Floats:
        return encode(self.inputs, filled)

    # Where the measured rows lie

    @cached_property
    def mixtures(self) -> list[Mixture]:
        numbers = [name for name, values in self.inputs.items() if isinstance(values, Number)]
        return find_mixtures(self.table[numbers].dropna())

    @property
    def region(self) -> Region:
        return Region(self.inputs, self.X, self.blocks, self.mixtures)

    def is_far(self, filled: pd.DataFrame) -> np.ndarray:
        return self.region.is_outside(filled)

    def cautions(self, table: pd.DataFrame) -> pd.Series:
        return self.region.cautions(table)

    # Changed copies, and the checks that go before them

    def without(self, rows: pd.Index) -> Self:
        return replace(self, all_rows=self.all_rows.drop(rows))

    def with_target(self, result: str) -> Self:
        n_rows = numbers_in(self.all_rows, result).count()
        if n_rows < MIN_ROWS:
            raise ValueError(f"Only {n_rows} rows have a {result!r}; at least {MIN_ROWS} must.")
        return replace(self, target=result)

    def check_words(self, results: Iterable[str]) -> None:
        """Asks about any word that stands for a number, in a setting or in one of these results."""
        for name in self.columns(SETTING):
            questions.check_setting_words(self.all_rows[name], self.source.format_of(name))
        for name in results:
            questions.check_result_words(self.all_rows[name], self.source.format_of(name))

    def with_inputs(self, rows: pd.DataFrame, categories: Sequence[str]) -> Self:
        """Its inputs become those columns of `rows` that vary."""
        if self.groups:
            questions.check_groups(self.all_rows.loc[rows.index, self.groups])
        for name, column in rows.items():
            questions.check_blanks(column, self.source.format_of(name), self.sentinels.get(name))
        coded = [name for name, role in self.roles.items() if role.is_category]
        inputs = inputs_in(rows, [*categories, *coded])
        if not inputs:
            reasons = [f"{name!r}: {role.why}" for name, role in self.roles.items() if role.why]
            raise ValueError(
                f"No setting varies, to predict {self.target!r} from. {'; '.join(reasons)}"
            )
        check_size(len(rows), len(features_of(inputs)))
        return replace(self, inputs=inputs)
