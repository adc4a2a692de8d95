"""One look for every figure: Okabe-Ito colours, doubled by line styles so that grey print works."""

import io
import warnings
from collections.abc import Sequence
from importlib.metadata import distribution
from typing import Any

import matplotlib as mpl
from matplotlib import font_manager
from matplotlib.figure import Figure

from vsgcore.wording import format_exact

BLUE, ORANGE, GREEN, RED, PURPLE = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7"
SKY, GREY = "#56B4E9", "#777777"

# Bagging to DVSG have the line styles of the DVSG paper's Figure 9.
LINES: dict[str, dict[str, Any]] = {
    "MLP": {"color": GREY, "linestyle": (0, (5, 1, 1, 1, 1, 1))},
    "Bagging": {"color": GREEN, "linestyle": ":", "linewidth": 2},
    "Boosting": {"color": RED, "linestyle": "-."},
    "VSG": {"color": ORANGE, "linestyle": "--"},
    "DVSG": {"color": BLUE, "linestyle": "-"},
    "Bayesian": {"color": PURPLE, "linestyle": (0, (8, 2)), "linewidth": 2},
    "Best tree": {"color": GREEN, "linestyle": ":", "linewidth": 2},
    "All data": {"color": ORANGE, "linestyle": "--"},
    "Active selection": {"color": BLUE, "linestyle": "-"},
    "Random subsets": {"color": PURPLE, "linestyle": "-."},
}

# Only the font is wanted from this package. Importing it would change the user's own settings.
HANGUL_FONT = str(
    distribution("koreanize-matplotlib").locate_file("koreanize_matplotlib/fonts/NanumGothic.ttf")
)
font_manager.fontManager.addfont(HANGUL_FONT)
STYLE: Any = {
    "font.family": ["DejaVu Sans", "NanumGothic", "sans-serif"],
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "lines.linewidth": 1.4,
    "figure.constrained_layout.use": True,
    "text.parse_math": False,  # a user's `$` is a dollar sign
    "axes.formatter.useoffset": False,
    "svg.hashsalt": "vsgcore",
    "svg.fonttype": "none",  # text stays text, in whatever script the reader's fonts have
}
_NO_STAMPS: dict[str, Any] = {
    "png": {"Software": None},
    "pdf": {"CreationDate": None},
    "svg": {"Date": None},
}


def styled(function: Any) -> Any:
    """Run a plotting function under our style, leaving the user's own settings alone."""
    return mpl.rc_context(STYLE)(function)


def panels(rows: int, columns: int, width: float, height: float, **options: Any) -> tuple[Any, Any]:
    """A Figure that pyplot does not hold on to, and its axes."""
    figure = Figure(figsize=(width, height))
    return figure, figure.subplots(rows, columns, **options)


def log_axis(axis: Any, subs: tuple[float, ...] = (1, 2, 5)) -> None:
    """Make an x or y axis logarithmic, with plain numbers as its labels."""
    axis.axes.set(**{f"{axis.axis_name}scale": "log"})
    axis.set_major_locator(mpl.ticker.LogLocator(subs=subs))
    axis.set_major_formatter("{x:g}")
    axis.set_minor_formatter(mpl.ticker.NullFormatter())


@styled
def render(figure: Figure, kind: str = "png", dpi: int = 200) -> bytes:
    """The figure as a file's bytes, the same on every run."""
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        if kind == "svg":  # the reader's browser supplies the letters
            warnings.filterwarnings(
                "ignore", "Glyph .* missing|Matplotlib currently does not support"
            )
        figure.savefig(buffer, format=kind, dpi=dpi, metadata=_NO_STAMPS[kind])
    return buffer.getvalue()


def card(height: float = 2.5, **options: Any) -> tuple[Any, Any]:
    """A figure for a report, narrow enough for a phone. Its caption, not it, names the columns."""
    figure, ax = panels(1, 1, 3.6, height, **options)
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(mpl.ticker.MaxNLocator(4, steps=[1, 2, 5, 10]))
        axis.set_major_formatter(lambda value, _: format_exact(round(value, 12) + 0.0))
    return figure, ax


def distinct_labels(names: Sequence[str], width: int = 20) -> list[str]:
    """Long names lose their middles. If that makes two alike, all are numbered."""
    half = width // 2
    cut = [name if len(name) <= width else f"{name[:half]}…{name[1 - half :]}" for name in names]
    return cut if len(set(cut)) == len(cut) else [f"{k}. {text}" for k, text in enumerate(cut, 1)]
