"""What the user says of the columns, and the role that each then gets."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple


class Kind(StrEnum):
    SETTING = "setting"
    RESULT = "result"
    CIRCUMSTANCE = "circumstance"  # it may matter, but nobody chooses it
    UNUSED = "unused"


SETTING, RESULT, CIRCUMSTANCE, UNUSED = Kind


class Role(NamedTuple):
    kind: Kind
    why: str = ""
    is_uncertain: bool = False  # the name and the values leave doubt, so the summary mentions it
    is_unnamed: bool = False  # a result that no option or statement names
    is_category: bool = False  # a setting whose numbers only name its levels
    is_order: bool = False  # a circumstance that gives the order in which the rows were run
    is_block: bool = False  # a circumstance that is an input, with a column for each level
    is_group: bool = False  # a circumstance that groups the rows, and is no input


class Declared(NamedTuple):
    """The columns that the user named, by the option or statement that names them."""

    results: Sequence[str] = ()
    settings: Sequence[str] = ()
    categories: Sequence[str] = ()
    ignore: Sequence[str] = ()
    groups: Sequence[str] = ()
    aims: Sequence[str] = ()  # to make high or low, or to learn about
    goals: Sequence[str] = ()  # in a statement under that flag
    limits: Sequence[str] = ()
    has_candidates: bool = False  # they must have every setting, so no result can pass for one
    is_analysis: bool = False  # the command is `analyze`, whose results are numbers

    @property
    def stated(self) -> set[str]:
        """The target, the results, and the columns of all statements."""
        return {*self.results, *self.aims, *self.goals, *self.limits}

    @property
    def labels(self) -> set[str]:
        """The columns that hold no amounts."""
        return {*self.categories, *self.groups, *self.ignore}

    @property
    def named_settings(self) -> set[str]:
        return {*self.settings, *self.categories}
