"""The options of the commands for a user's data: the one source of their flags and parameters."""

from collections.abc import Mapping
from dataclasses import Field, dataclass, field, fields
from typing import Any, Self

from vsgcore.apps.errors import plain_errors
from vsgcore.checks import check_choice, check_whole

MAX_TRIALS = 50  # in one batch; a convention


def option(default: Any, metavar: str, meaning: str, **keywords: str) -> Any:
    """A field whose metadata are the keywords of its flag, for argparse's `add_argument`."""
    return field(default=default, metadata={"metavar": metavar, "help": meaning, **keywords})


def parse_bounds(text: str) -> Any:
    """The model's `bounds`, from the option of that name: "auto", or a pair with None for open."""
    word = text.strip().casefold()
    if word in ("", "auto"):
        return "auto"
    if word == "none":
        return None, None
    try:
        low, high = (float(end) if end.strip() else None for end in text.split(","))
    except ValueError:
        raise ValueError(f"bounds must look like '0,100', '0,' or 'none'; got {text!r}.") from None
    return low, high


@dataclass(frozen=True, kw_only=True)
class Options:
    """What every command takes."""

    file: str = option("", "FILE", "a CSV file or a workbook; without it, sample data")
    bounds: str = option("", "LOW,HIGH", "what the result can be, as in '0,100', '0,' or 'none'")
    sheet: str = option("", "NAME", "the worksheet; by default the first with a table")
    cells: str = option("", "RANGE", "where the table is, as in A3:F20; found unless given")
    encoding: str = option("", "NAME", "the text encoding; detected unless given")
    decimal: str = option("", "MARK", "'.' or ','; detected unless given")
    replace: str = option(
        "", "OLD=NEW", "what a word or blank means, as in 'RT = 22; salt: blank = 0'", nargs="+"
    )
    seed: int = option(0, "N", "the random seed")

    def __post_init__(self) -> None:
        check_whole("seed", self.seed, low=0)

    @classmethod
    def declared(cls) -> list[Field[Any]]:
        """The file, the command's own options, then the other shared ones."""
        file, *others = fields(cls)
        own = [option for option in others if option.name in vars(cls)]
        inherited = [option for option in others if option.name not in vars(cls)]
        return [file, *own, *inherited]

    @classmethod
    @plain_errors()
    def among(cls, names: Mapping[str, Any]) -> Self:
        """The options, picked from a notebook's variables or a parsed command line."""
        return cls(**{option.name: names[option.name] for option in fields(cls)})

    @property
    def reading(self) -> dict[str, Any]:
        """The keywords for `read_table`."""
        names = ["sheet", "cells", "encoding", "decimal", "replace"]
        return {name: getattr(self, name) for name in names}

    @property
    def paths(self) -> dict[str, str]:
        """The options that name a file of the user's, with their values."""
        names = [option.name for option in fields(self) if option.metadata["metavar"] == "FILE"]
        return {name: getattr(self, name) for name in names}


@dataclass(frozen=True, kw_only=True)
class RoleOptions(Options):
    """What the user can say of a table's columns and rows. Commas separate them."""

    settings: str = option("", "COLUMNS", "columns that you set or know beforehand, as in 'a, b'")
    results: str = option("", "COLUMNS", "columns that you measure afterwards")
    ignore: str = option("", "COLUMNS", "columns to leave out")
    categories: str = option("", "COLUMNS", "settings to take as categories, even if numbers")
    groups: str = option("", "COLUMNS", "a lot, batch or day: it matters, but nobody chooses it")
    keep: str = option("", "ROWS", "rows that are real, however they look, as in '7, 14'")

    @property
    def kept_rows(self) -> list[int]:
        """The numbers in `keep`, which count rows as the file does."""
        try:
            return [int(row) for row in self.keep.replace(",", " ").split()]
        except ValueError:
            raise ValueError(f"--keep takes row numbers, as in 7,14; got {self.keep!r}.") from None


@dataclass(frozen=True, kw_only=True)
class TableOptions(RoleOptions):
    """Find what predicts a column of your table."""

    target: str = option("", "COLUMN", "the column to predict")
    predict: str = option("", "FILE", "a second table, of rows to predict")
    predict_sheet: str = option("", "NAME", "their sheet; without `predict`, in the same workbook")
    model: str = option("", "NAME", "linear, interactions or quadratic; by default the fullest")
    compare: bool = option(False, "", "add the contest of methods, and test virtual samples")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.model:
            check_choice("model", self.model, ["linear", "interactions", "quadratic"])


@dataclass(frozen=True, kw_only=True)
class SeriesOptions(Options):
    """Forecast a column of your series."""

    column: str = option("", "COLUMN", "the column to forecast")
    horizon: int = option(12, "H", "steps ahead")
    time: str = option("", "COLUMN", "the column of times, or 'none'; found unless given")
    dates: str = option("", "ORDER", "dmy, mdy or ymd, where 01/02/03 could be any")
    period: int = option(0, "N", "values in a season, or 1 for none; 0 finds it")
    lags: int = option(0, "N", "past values for the committee; 0 means 12 if monthly, otherwise 5")


@dataclass(frozen=True, kw_only=True)
class TrialOptions(RoleOptions):
    """Find the best settings so far, and the trials to run next."""

    goal: str = option("", "GOAL", "as in 'max yield; 60 <= hardness <= 75'", nargs="+")
    n: int = option(3, "N", "how many trials")
    limit: str = option("", "LIMIT", "on settings, as in 'time = 30; temp <= 180'", nargs="+")
    candidates: str = option("", "FILE", "a second table, of the trials to choose from")

    def __post_init__(self) -> None:
        super().__post_init__()
        check_whole("n", self.n, high=MAX_TRIALS)


COMMANDS: dict[str, type[Options]] = {
    "analyze": TableOptions,
    "suggest": TrialOptions,
    "forecast": SeriesOptions,
}
