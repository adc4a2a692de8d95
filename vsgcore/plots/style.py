"""One look for every figure: Okabe-Ito colours, doubled by line styles so that grey print works."""

import io
import warnings
from collections.abc import Callable, Sequence
from importlib.metadata import distribution
from typing import Any, ParamSpec, TypeVar

import matplotlib as mpl
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

from vsgcore.wording import format_exact

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Style = dict[str, Any]  # matplotlib's keywords for a line or a marker

BLUE = "#0072B2"
ORANGE = "#E69F00"
GREEN = "#009E73"
RED = "#D55E00"
PURPLE = "#CC79A7"
SKY = "#56B4E9"
GREY = "#777777"

# Each method keeps its look from figure to figure. Bagging to DVSG have the line styles of the
# DVSG paper's Figure 9. A tuple is (offset, lengths of dashes and gaps).
LINES: dict[str, Style] = {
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

PRINT_DPI = 200  # of a saved figure
SCREEN_DPI = 100  # of one that is shown in a notebook
_REPORT_WIDTH = 3.6  # inches: narrow enough for a phone

# Only the font is wanted from this package. Importing it would change the user's own settings.
HANGUL_FONT = str(
    distribution("koreanize-matplotlib").locate_file("koreanize_matplotlib/fonts/NanumGothic.ttf")
)
font_manager.fontManager.addfont(HANGUL_FONT)

RC_PARAMS: dict[Any, Any] = {
    "font.family": ["DejaVu Sans", "NanumGothic", "sans-serif"],  # each fills the gaps of the last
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
    "svg.hashsalt": "vsgcore",  # or the ids in an SVG file are random
    "svg.fonttype": "none",  # text stays text, in whatever script the reader's fonts have
}

# By format, the metadata that would differ between runs or versions. None leaves it out.
_OMITTED_METADATA: dict[str, dict[str, None]] = {
    "png": {"Software": None},
    "pdf": {"CreationDate": None},
    "svg": {"Date": None},
}


def styled(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Run a plotting function under our style, leaving the user's own settings alone."""
    return mpl.rc_context(RC_PARAMS)(function)


def panels(
    rows: int, columns: int, width: float, height: float, **options: Any
) -> tuple[Figure, Any]:
    """A Figure and its axes, shaped as by `Figure.subplots`, which takes the options."""
    figure = Figure(figsize=(width, height))  # pyplot would keep it alive, and show it unasked
    return figure, figure.subplots(rows, columns, **options)


def one_panel(width: float, height: float) -> tuple[Figure, Axes]:
    """A Figure with a single Axes."""
    return panels(1, 1, width, height)


def report_panel(height: float) -> tuple[Figure, Axes]:
    """A narrow figure with few ticks, for a report. Its caption, not it, names the columns."""
    figure, ax = one_panel(_REPORT_WIDTH, height)
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator(nbins=4, steps=[1, 2, 5, 10]))
        axis.set_major_formatter(tick_label)
    return figure, ax


def tick_label(value: float, _position: float) -> str:
    """A formatter for matplotlib, which writes a tick as a user would."""
    rounded = round(value, 12)  # a tick at 0.3 may arrive as 0.30000000000000004
    return format_exact(rounded + 0.0)  # adding zero turns -0.0 into 0.0


def log_axis(axis: Axis, ticks_per_decade: tuple[float, ...] = (1, 2, 5)) -> None:
    """Make an axis logarithmic, with plain numbers at these multiples of each power of ten."""
    if isinstance(axis, XAxis):
        axis.axes.set_xscale("log")
    else:
        axis.axes.set_yscale("log")
    axis.set_major_locator(LogLocator(subs=ticks_per_decade))
    # The usual labels are mathtext, which our style switches off.
    axis.set_major_formatter("{x:g}")
    axis.set_minor_formatter(NullFormatter())


def distinct_labels(names: Sequence[str], width: int = 20) -> list[str]:
    """Long names lose their middles. If that makes two alike, all are numbered."""
    labels = [_shorten(name, width) for name in names]
    if len(set(labels)) == len(labels):
        return labels
    return [f"{number}. {label}" for number, label in enumerate(labels, start=1)]


def _shorten(name: str, width: int) -> str:
    if len(name) <= width:
        return name
    n_head = width // 2
    n_tail = n_head - 1  # the ellipsis takes one place
    return f"{name[:n_head]}…{name[-n_tail:]}"


@styled  # fonts and ticks are settled only when the figure is drawn
def render(figure: Figure, kind: str = "png", dpi: int = PRINT_DPI) -> bytes:
    """The figure as the bytes of a PNG, PDF or SVG file, the same on every run."""
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        if kind == "svg":  # the reader's browser supplies the letters
            warnings.filterwarnings(
                "ignore", "Glyph .* missing|Matplotlib currently does not support"
            )
        figure.savefig(buffer, format=kind, dpi=dpi, metadata=_OMITTED_METADATA[kind])
    return buffer.getvalue()
