"""A table's factors in coded units, and the terms that a model of it can have."""

from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from vsgcore.apps.geometry import restore_sum
from vsgcore.apps.prepare import Number, TableData
from vsgcore.arrays import Floats
from vsgcore.table.mixtures import Mixture
from vsgcore.table.replicates import MAX_PAIRWISE_ROWS

MAIN = "main effect"
INTERACTION = "interaction"
CURVATURE = "curvature"
DRIFT = "drift"
BLOCK = "block"

# The standard models, by the kinds of term that each has.
MODELS = {
    "linear": (MAIN,),
    "interactions": (MAIN, INTERACTION),
    "quadratic": (MAIN, INTERACTION, CURVATURE),
}

MAX_LEVELS = 5  # of a number in a design, unless its levels are balanced: a composite design's
MAX_BALANCED_LEVELS = 12  # a convention
MAX_INTERACTING = 12  # only the strongest inputs get interactions, since pairs grow as the square
# Outside a design, curvature is a quadratic spline, or a sharp bend would pass for an interaction.
ROWS_PER_KNOT = 12  # by trial, on the `terms` benchmark's unplanned tables
MAX_KNOTS = 4


class Term(NamedTuple):
    kind: str
    names: tuple[str, ...]

    def __str__(self) -> str:
        name = " × ".join(self.names)
        if self.kind == CURVATURE:
            return f"{name}²"
        return f"{name} ({self.kind})" if self.kind in (DRIFT, BLOCK) else name


class Factor(NamedTuple):
    """An input, whose coded columns are (X[:, features] - centre) @ coding.

    A number runs from -1 to 1 between its two `levels`, and so does a category with two.
    """

    features: list[int]  # its columns in the table's matrix X
    centre: Floats
    coding: Floats
    levels: list  # a category's, or a number's low and high
    is_number: bool

    def coded(self, X: Floats) -> Floats:
        return (X[:, self.features] - self.centre) @ self.coding


@dataclass(frozen=True)
class Design:
    """The rows to analyse. It is `planned` if its numbers take only a few levels."""

    data: TableData
    rows: pd.DataFrame  # the inputs
    X: Floats  # the same, with categories one-hot coded
    y: Floats
    factors: dict[str, Factor]
    mixtures: dict[str, Mixture]  # by the name of each component
    is_planned: bool

    def columns(self, term: Term, X: Floats) -> Floats:
        """A main effect's, an interaction's or a curvature's columns at these rows."""
        first = self.factors[term.names[0]].coded(X)
        if term.kind == MAIN:
            return first
        if term.kind == INTERACTION:
            second = self.factors[term.names[1]].coded(X)
            return (first[:, :, np.newaxis] * second[:, np.newaxis]).reshape(len(X), -1)
        if self.is_planned:
            return first**2
        return _spline(first[:, 0], self.factors[term.names[0]].coded(self.X)[:, 0])

    def at(self, settings: pd.DataFrame) -> Floats:
        """Rows of X with these settings, and every other input at its average.

        The other components of a mixture keep their proportions, and make up its sum.
        """
        for mixture in [self.mixtures[name] for name in settings if name in self.mixtures]:
            others = [name for name in mixture.names if name not in settings]
            if others:
                settings = restore_sum(mixture, settings.assign(**self.rows[others].mean()), others)
        any_rows = self.rows.iloc[[0] * len(settings)].set_axis(settings.index)
        encoded = self.data.encode(any_rows.assign(**settings))
        X = np.tile(self.X.mean(axis=0), (len(settings), 1))
        for name in settings:
            features = self.factors[name].features
            X[:, features] = encoded[:, features]
        return X

    def terms(self, model: str) -> list[Term]:
        """Those of a standard model, in the order in which they have a claim to the data."""
        terms = [Term(MAIN, (name,)) for name in self.factors]
        terms += [Term(INTERACTION, pair) for pair in combinations(self._strongest(), 2)]
        for name, factor in self.factors.items():
            # Scheffé's polynomial has no squares: in a mixture they are sums of the products.
            if factor.is_number and self.rows[name].nunique() > 2 and name not in self.mixtures:
                terms.append(Term(CURVATURE, (name,)))
        return [term for term in terms if term.kind in MODELS[model]]

    def _strongest(self) -> list[str]:
        """The inputs that explain the most alone, per degree of freedom, in the table's order."""
        explained = {}
        for name, factor in self.factors.items():
            columns = factor.coded(self.X)
            columns = columns - columns.mean(axis=0)
            fitted = columns @ np.linalg.lstsq(columns, self.y - self.y.mean())[0]
            explained[name] = fitted.var() / columns.shape[1]
        strongest = sorted(explained, key=explained.__getitem__)[-MAX_INTERACTING:]
        return [name for name in self.factors if name in strongest]


def design_of(data: TableData) -> Design:
    """At most `MAX_PAIRWISE_ROWS` of the table's rows, with each input coded."""
    table = data.table.sample(min(MAX_PAIRWISE_ROWS, len(data.y)), random_state=0).sort_index()
    rows = data.filled(table)
    inputs = {name: kind for name, kind in data.inputs.items() if name not in data.blocks}
    numbers = rows[[name for name, kind in inputs.items() if isinstance(kind, Number)]]
    mixtures = {name: mixture for mixture in data.mixtures for name in mixture.names}
    is_planned = all(name in mixtures or _has_few_levels(numbers[name]) for name in numbers)

    factors = {}
    for name, kind in inputs.items():
        features = [j for j, (owner, _) in enumerate(data.features) if owner == name]
        if isinstance(kind, Number):
            factors[name] = _number(features, numbers, name, is_planned)
        else:
            factors[name] = _category(features, kind)
    y = table[data.target].to_numpy(float)
    return Design(data, rows, data.encode(rows), y, factors, mixtures, is_planned)


def _has_few_levels(values: pd.Series) -> bool:
    counts = values.value_counts()
    is_balanced = counts.min() == counts.max() > 1
    return len(counts) <= (MAX_BALANCED_LEVELS if is_balanced else MAX_LEVELS)


def _number(features: list[int], numbers: pd.DataFrame, name: str, is_planned: bool) -> Factor:
    levels = np.unique(numbers[name])
    if _has_axial_points(numbers, name):
        levels = levels[1:-1]  # a composite design's effects are quoted for its cube
    low, high = levels[0], levels[-1]
    centre = (low + high) / 2 if is_planned else numbers[name].mean()
    coding = np.array([[2 / ((high - low) or 1)]])
    return Factor(features, np.array([centre]), coding, [low, high], is_number=True)


def _has_axial_points(numbers: pd.DataFrame, name: str) -> bool:
    """Whether it has five levels, of which the outer two occur only with the others central."""
    others = numbers.drop(columns=name)
    if numbers[name].nunique() != 5 or others.empty:
        return False
    is_outer = numbers[name].isin(numbers[name].agg(["min", "max"]))
    return bool((others[is_outer] == others.median()).all(axis=None))


def _category(features: list[int], levels: list[str]) -> Factor:
    """Coded so that the columns sum to zero over the levels."""
    centre = np.full(len(features), 1 / len(levels))
    coding = np.array([[2.0]]) if len(levels) == 2 else np.eye(len(levels))[:, :-1]
    return Factor(features, centre, coding, levels, is_number=False)


def _spline(z: Floats, measured: Floats) -> Floats:
    """A quadratic spline's columns at z, less the straight line that fits them at `measured`."""
    distinct = np.unique(measured)
    n_knots = 0
    if len(distinct) > MAX_LEVELS:
        n_knots = min(len(distinct) - 3, len(measured) // ROWS_PER_KNOT, MAX_KNOTS)
    knots = np.quantile(distinct, np.arange(n_knots + 1) / (n_knots + 1))

    def truncated_squares(values: Floats) -> Floats:
        return (values[:, np.newaxis] - knots).clip(min=0) ** 2

    line = np.linalg.lstsq(np.vander(measured, 2), truncated_squares(measured))[0]
    return truncated_squares(z) - np.vander(z, 2) @ line
