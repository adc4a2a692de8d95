"""The choices that each paper leaves open. A reading takes one value of each.

docs/readings.md explains them all. The defaults of the two classes are the textbook readings.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, ClassVar, Self, TypeVar

from vsgcore.checks import check_choice, check_real, check_whole
from vsgcore.datasets.curves import LAYOUTS
from vsgcore.scaling import SCALINGS
from vsgcore.wording import join_with_and


@dataclass(frozen=True)
class Reading:
    """What the two papers' readings share."""

    paper: ClassVar[str]
    # The values that the audit tries for each choice, the textbook's first. Others are allowed.
    options: ClassVar[Mapping[str, tuple[Any, ...]]]
    # Where the best match to the published baselines differs from the textbook reading.
    # `test_the_notebooks_readings_are_those_that_the_audit_ran` holds it to the audit's search.
    matched: ClassVar[Mapping[str, Any]]

    based_on: str = field(default="textbook", compare=False)  # only for `describe`

    @classmethod
    def named(cls, name: str) -> Self:
        """The "matched" or the "textbook" reading."""
        check_choice("reading", name, ["matched", "textbook"])
        return cls("matched", **cls.matched) if name == "matched" else cls()

    @classmethod
    def from_parameters(cls, parameters: Mapping[str, Any]) -> Self:
        """A notebook's `reading`, with each choice whose parameter is not left empty."""
        given = {name: parameters.get(name) for name in cls.options}
        changes = {name: value for name, value in given.items() if value not in (None, "")}
        return cls.named(parameters["reading"]).changed(**changes)

    def changed(self, **changes: Any) -> Self:
        """A copy with other values for these choices."""
        for name in changes:
            check_choice("A choice's name", name, self.options)
        return replace(self, **changes)

    def choices(self) -> dict[str, Any]:
        """The value of each choice."""
        return {f.name: getattr(self, f.name) for f in fields(self) if f.name in self.options}


@dataclass(frozen=True)
class DVSGReading(Reading):
    """A reading of the DVSG paper."""

    hidden: str = "problem"  # hidden units are chosen for each "problem", or for each "sample"
    n_pilot_runs: int = 30  # runs of each size of network, when choosing
    test: str = "whole"  # test on the "whole" of [-1, 1], or on the span of the training "inputs"
    start_width: float = 1  # multiplies the Nguyen-Widrow starting weights
    scaling: str = "range"
    data3: str = "dense at two extrema"
    combine: str = "median"  # boosting's weighted vote
    loss: str = "linear"  # boosting's
    start_from: str = "new"  # each boosted network starts from "new" weights, or the "last" one's
    noise: float = 0.1  # Σ = noise²
    spread: float = 0.5  # S
    k: int | str = "smallest"  # K, or a rule for it

    paper = "DVSG"
    options: ClassVar = {
        "hidden": ("problem", "sample"),
        "n_pilot_runs": (30, 1),
        "test": ("whole", "inputs"),
        "start_width": (1, 2),
        "scaling": ("range", "standard", "none"),
        "data3": (
            "dense at two extrema",
            "fairly dense at two extrema",
            "dense at the last two extrema",
            "dense at the two maxima",
        ),
        "combine": ("median", "mean"),
        "loss": ("linear", "square", "exponential"),
        "start_from": ("new", "last"),
        "noise": (0.1, 0.03, 0.2),
        "spread": (0.5, 0.2, 0.9),
        "k": ("smallest", "largest", "sqrt"),
    }
    matched: ClassVar = {
        "hidden": "sample",
        "test": "inputs",
        "start_width": 2,
        "scaling": "none",
        "data3": "fairly dense at two extrema",
        "combine": "mean",
        "loss": "square",
    }

    def __post_init__(self) -> None:
        for name in ["hidden", "test", "combine", "loss", "start_from"]:
            check_choice(name, getattr(self, name), self.options[name])
        check_whole("n_pilot_runs", self.n_pilot_runs, high=1000)
        check_real("start_width", self.start_width, low=0.01, high=100)
        check_choice("scaling", self.scaling, SCALINGS)
        check_choice("data3", self.data3, LAYOUTS)
        check_real("noise", self.noise, high=100)
        check_real("spread", self.spread, high=1)
        if isinstance(self.k, str):
            check_choice("k", self.k, self.options["k"])
        else:
            check_whole("k", self.k)

    def neighbours(self, n_rows: int) -> int | None:
        """K for a sample of this size. None leaves DVSG to find the smallest that will do."""
        if isinstance(self.k, str):
            return {"smallest": None, "largest": n_rows - 1, "sqrt": round(n_rows**0.5)}[self.k]
        return self.k


@dataclass(frozen=True)
class CommitteeReading(Reading):
    """A reading of the committee paper."""

    n_steps: int = 20  # of hill climbing, for each tree in each generation
    scaling: str = "range"
    n_members: int = 10  # of the committee
    best_tree: str = "run"  # "Best NT" is that of the whole "run", or of the "committee" kept
    bias_of: str = "members"  # the printed bias is their plain mean's, or the "committee"'s own
    unit: float = 154.4  # sunspots per unit of error
    added_rows: int | str = "enough"  # λ. "enough" to reach all rows is 2 on both series
    rank_on: str = "own"  # the rows by which trees are ranked

    paper = "committee"
    options: ClassVar = {
        "n_steps": (20, 0, 1, 3, 10),
        "scaling": ("range", "none"),
        "n_members": (10, 3, 30, 100),
        "best_tree": ("run", "committee"),
        "bias_of": ("members", "committee"),
        "unit": (154.4, 190.2, 200.0, 100.0, 95.1, 77.2, 105.7, 118.9, 109.2, 134.5),
        "added_rows": ("enough", 1, 5),
        "rank_on": ("own", "mixed", "all"),
    }
    matched: ClassVar = {
        "n_steps": 3,
        "best_tree": "committee",
        "bias_of": "committee",
        "unit": 105.7,
    }

    def __post_init__(self) -> None:
        for name in ["best_tree", "bias_of", "rank_on"]:
            check_choice(name, getattr(self, name), self.options[name])
        check_whole("n_steps", self.n_steps, low=0)
        check_choice("scaling", self.scaling, SCALINGS)
        check_whole("n_members", self.n_members)
        check_real("unit", self.unit, low=1e-6)
        if self.added_rows != "enough":
            check_whole("added_rows", self.added_rows, low=0)


PAPERS: dict[str, type[Reading]] = {"DVSG": DVSGReading, "committee": CommitteeReading}

SomeReading = TypeVar("SomeReading", bound=Reading)
ReadingLike = Reading | str | None  # what `reading=` takes


def named(paper: str, reading: str, **changes: Any) -> Reading:
    """The "matched" or "textbook" reading of the "DVSG" or "committee" paper, with any changes."""
    check_choice("paper", paper, PAPERS)
    return PAPERS[paper].named(reading).changed(**changes)


def resolve(kind: type[SomeReading], *given: ReadingLike) -> SomeReading:
    """The one reading that the parts of a study name, or the textbook one if none does.

    Parts that name different readings are refused, since the study would get half of each.
    """
    readings = []
    for one in given:
        if isinstance(one, str):
            readings.append(kind.named(one))
        elif isinstance(one, kind):
            readings.append(one)
        elif one is not None:
            raise ValueError(f"reading must be a name or a {kind.__name__}; got {one!r}.")
    for other in readings[1:]:
        if other != readings[0]:
            differences = _changes(readings[0].choices(), other.choices())
            raise ValueError(
                f"The parts of this study follow different readings: {join_with_and(differences)}. "
                "Give them all the same `reading`, or give it to only one."
            )
    return readings[0] if readings else kind()


def describe(reading: Reading, **settings: tuple[Any, Any]) -> str:
    """Markdown: the reading, and every override.

    `settings` are those that the paper does give, each as (this run's value, the paper's).
    """
    base = reading.named(reading.based_on)
    overrides = _changes(reading.choices(), base.choices())
    ours = {name: value for name, (value, _) in settings.items()}
    theirs = {name: value for name, (_, value) in settings.items()}
    overrides += _changes(ours, theirs)
    opening = f"This run follows the **{reading.based_on}** reading"
    if overrides:
        opening += f", **except for** {join_with_and(overrides)}"
    return f"{opening}. Its choices are {format_choices(reading.choices())}."


def format_choices(choices: Mapping[str, Any]) -> str:
    """Markdown: "`test = inputs` and `start_width = 2`"."""
    return join_with_and(f"`{name} = {value}`" for name, value in choices.items())


def _changes(values: Mapping[str, Any], usual: Mapping[str, Any]) -> list[str]:
    changed = [name for name in values if values[name] != usual[name]]
    return [f"`{name} = {values[name]}` (in place of {usual[name]})" for name in changed]
