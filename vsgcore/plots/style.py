"""One look for every figure: Okabe-Ito colours, doubled by line styles so that grey print works."""

import io
import textwrap
from typing import Any

import matplotlib as mpl
from matplotlib import font_manager
from matplotlib.figure import Figure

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

_HANGUL_FONTS = {"Apple SD Gothic Neo", "Malgun Gothic", "NanumGothic", "Noto Sans CJK KR"}
_INSTALLED = {font.name for font in font_manager.fontManager.ttflist}
STYLE: Any = {
    "font.family": ["DejaVu Sans", *sorted(_HANGUL_FONTS & _INSTALLED), "sans-serif"],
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
    figure.savefig(buffer, format=kind, dpi=dpi, metadata=_NO_STAMPS[kind])
    return buffer.getvalue()


def short(name: str, width: int = 30) -> str:
    return textwrap.fill(name, width, max_lines=2, placeholder="…")
