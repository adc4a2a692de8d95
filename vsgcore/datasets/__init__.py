"""The papers' data, and a sample table."""

from vsgcore.datasets.curves import curve, curve_grid, synthetic
from vsgcore.datasets.records import concrete, mackey_glass, sunspots

__all__ = ["concrete", "curve", "curve_grid", "mackey_glass", "sunspots", "synthetic"]
