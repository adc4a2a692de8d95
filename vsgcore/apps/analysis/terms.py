"""A table's factors in coded units, and the terms that a model of it can have."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product
from math import prod
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from vsgcore.apps.geometry import restore_sum
from vsgcore.apps.table_data import Number, TableData
from vsgcore.arrays import Floats
from vsgcore.table.mixtures import Mixture
from vsgcore.table.replicates import MAX_PAIRWISE_ROWS

MAIN = "main effect"
INTERACTION = "interaction"
CURVATURE = "curvature"
DRIFT = "drift"
BLOCK = "block"
NUISANCES = (BLOCK, DRIFT)  # taken out of the results, though no input sets them

# The standard models, by the kinds of term that each has.
MODELS = {
    "linear": (MAIN,),
    "interactions": (MAIN, INTERACTION),
    "quadratic": (MAIN, INTERACTION, CURVATURE),
}

MAX_LEVELS = 5  # of a number in a design, unless its levels are balanced: a composite design's
MAX_BALANCED_LEVELS = 12  # a convention
MAX_INTERACTING = 12  # of more inputs only the strongest get interactions, to limit the time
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
    levels: list[Any]  # a category's, or a number's low and high
    is_number: bool

    def coded(self, X: Floats) -> Floats:
        return (X[:, self.features] - self.centre) @ self.coding


class Settings(NamedTuple):
    """Places at which to evaluate a model. It is averaged over each input that is not `varied`."""

    X: Floats
    varied: list[str]


@dataclass(frozen=True)
class Design:
    """The rows to analyse, and how each input is coded."""

    data: TableData
    model: str  # one of MODELS
    rows: pd.DataFrame  # the inputs
    X: Floats  # the same, with categories one-hot coded
    y: Floats
    factors: dict[str, Factor]
    mixtures: dict[str, Mixture]  # by the name of each component
    is_planned: bool  # treated as a design: its numbers take few levels, or a model was named

    def products(self, term: Term) -> list[dict[str, int]]:
        """The powers of the inputs that make a term's columns: for a × b, [{"a": 1, "b": 1}]."""
        powers = dict.fromkeys(term.names, 2 if term.kind == CURVATURE else 1)
        curved = [name for name in term.names if self._has_curvature(name)]
        categories = [name for name in term.names if not self.factors[name].is_number]
        if curved and categories and self._is_replicated_factorial:
            # Each level of the category gets its own parabola, as in a two-way table.
            return [powers, powers | {curved[0]: 2}]
        return [powers]

    def columns(self, term: Term, settings: Settings | None = None) -> Floats:
        """A main effect's, an interaction's or a curvature's: at these settings, or at the rows."""
        settings = settings or Settings(self.X, list(self.factors))
        columns = []
        for powers in self.products(term):
            coded = [self._coded(name, power, settings).T for name, power in powers.items()]
            columns += [np.prod(each, axis=0) for each in product(*coded)]
        return np.column_stack(columns)

    def _coded(self, name: str, power: int, settings: Settings) -> Floats:
        """One input's coded columns, to a power."""
        is_varied = name in settings.varied
        factor = self.factors[name]
        coded = factor.coded(settings.X if is_varied else self.X)
        if power == 2 and not self.is_planned:
            columns = _spline(coded[:, 0], factor.coded(self.X)[:, 0])
        else:
            columns = coded**power
        if is_varied:
            return columns
        # A design's categories count equally, as in least-squares means, which codes them as 0.
        weighs_rows = factor.is_number or not self.is_planned
        return np.tile(weighs_rows * columns.mean(axis=0), (len(settings.X), 1))

    def at(self, values: pd.DataFrame) -> Settings:
        """These values of some inputs. A mixture's other parts make up its sum, in proportion."""
        for mixture in [self.mixtures[name] for name in values if name in self.mixtures]:
            others = [name for name in mixture.names if name not in values]
            if others:
                values = restore_sum(mixture, values.assign(**self.rows[others].mean()), others)
        any_rows = self.rows.iloc[[0] * len(values)].set_axis(values.index)
        return Settings(self.data.encode(any_rows.assign(**values)), list(values))

    def terms(self) -> list[Term]:
        """Those of the model. Of two that cannot be told apart, the earlier one is fitted."""
        terms = [Term(MAIN, (name,)) for name in self.factors]
        if INTERACTION in MODELS[self.model]:
            terms += [Term(INTERACTION, pair) for pair in combinations(self._strongest(), 2)]
        terms += [Term(CURVATURE, (name,)) for name in self.factors if self._has_curvature(name)]
        return terms

    def is_component(self, term: Term) -> bool:
        """Whether it is the main effect of a part of a mixture."""
        return term.kind == MAIN and term.names[0] in self.mixtures

    def _has_curvature(self, name: str) -> bool:
        # Scheffé's polynomial has no squares: in a mixture they are sums of the products.
        if CURVATURE not in MODELS[self.model] or name in self.mixtures:
            return False
        return self.factors[name].is_number and self.n_levels[name] > 2

    @cached_property
    def n_levels(self) -> dict[str, int]:
        return self.rows[list(self.factors)].nunique().to_dict()

    @cached_property
    def _is_replicated_factorial(self) -> bool:
        """Whether every combination of levels was run, and some of them more than once."""
        n_settings = len(self.rows[list(self.factors)].drop_duplicates())
        return len(self.rows) > n_settings == prod(self.n_levels.values())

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


def design_of(data: TableData, model: str = "") -> Design:
    """At most `MAX_PAIRWISE_ROWS` of the table's rows, for the quadratic `model` by default."""
    table = data.table.sample(min(MAX_PAIRWISE_ROWS, len(data.y)), random_state=0).sort_index()
    rows = data.filled(table)
    inputs = {name: kind for name, kind in data.inputs.items() if name not in data.blocks}
    numbers = rows[[name for name, kind in inputs.items() if isinstance(kind, Number)]]
    mixtures = {name: mixture for mixture in data.mixtures for name in mixture.names}
    has_few_levels = all(name in mixtures or _has_few_levels(rows, name) for name in numbers)
    is_planned = has_few_levels or bool(model)

    factors = {}
    for name, kind in inputs.items():
        features = [j for j, (owner, _) in enumerate(data.features) if owner == name]
        if isinstance(kind, Number):
            factors[name] = _number(features, numbers, name, is_planned)
        else:
            factors[name] = _category(features, kind)
    y = table[data.target].to_numpy(float)
    X = data.encode(rows)
    return Design(data, model or "quadratic", rows, X, y, factors, mixtures, is_planned)


def _has_few_levels(rows: pd.DataFrame, name: str) -> bool:
    """More are allowed if each was run equally often, and not just as repeats of one setting."""
    counts = rows[name].value_counts()
    is_balanced = counts.min() == counts.max() > 1
    is_crossed = rows.shape[1] == 1 or len(rows.drop_duplicates()) > len(counts)
    return len(counts) <= (MAX_BALANCED_LEVELS if is_balanced and is_crossed else MAX_LEVELS)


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
    """A column for each level but the first, as in R, shifted to sum to zero over the levels."""
    centre = np.full(len(features), 1 / len(levels))
    coding = np.array([[2.0]]) if len(levels) == 2 else np.eye(len(levels))[:, 1:]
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
