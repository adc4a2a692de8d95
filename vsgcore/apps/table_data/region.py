"""Whether new rows lie within the region of the measured ones, where a model can be trusted."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from vsgcore.apps.geometry import is_extrapolation
from vsgcore.apps.reading.columns import find_column
from vsgcore.apps.table_data.inputs import Inputs, Number, encode, features_of, fill_blanks
from vsgcore.arrays import Floats
from vsgcore.table.mixtures import Mixture
from vsgcore.wording import format_exact, join_with_and

OUTSIDE = "outside the region of the measured rows"


class Region(NamedTuple):
    inputs: Inputs
    X: Floats  # the measured rows
    blocks: list[str]
    mixtures: list[Mixture]

    def is_outside(self, filled: pd.DataFrame) -> np.ndarray:
        """By leverage, for each row. A block is no setting, and does not count."""
        names = [name for name, _ in features_of(self.inputs)]
        is_setting = [name not in self.blocks for name in names]
        is_number = [isinstance(self.inputs[name], Number) for name in names]
        new = encode(self.inputs, filled)
        in_settings = is_extrapolation(self.X[:, is_setting], new[:, is_setting])
        # The numbers are also judged alone, since a rare category's leverage would hide any other.
        in_numbers = is_extrapolation(self.X[:, is_number], new[:, is_number])
        return in_settings | in_numbers

    def cautions(self, table: pd.DataFrame) -> pd.Series:
        """For each row: which inputs are empty, or unlike those of the measured rows."""
        filled = fill_blanks(self.inputs, table)
        applies = {}  # each caution, and whether it applies to each row
        for name, values in self.inputs.items():
            if isinstance(values, Number):
                is_within = filled[name].between(values.low, values.high)
                applies[f"{name} is outside the training range"] = ~is_within
                applies[f"{name} is empty"] = table[find_column(table, name)].isna()
            else:
                applies[f"{name} is outside the training categories"] = ~filled[name].isin(values)
        for mixture in self.mixtures:
            caution = f"{join_with_and(mixture.names)} do not sum to {format_exact(mixture.total)}"
            applies[caution] = mixture.is_violated(filled)

        cautions = pd.Series("", table.index)
        for caution, rows in applies.items():
            cautions[rows] += f"{caution}; "
        cautions[(cautions == "") & self.is_outside(filled)] = OUTSIDE
        return cautions.str.removesuffix("; ")
