"""A slider and a box for each input, with the prediction and its interval."""

from html import escape
from typing import Any

import ipywidgets as widgets
import numpy as np
import pandas as pd

from vsgcore.apps.analysis.predictions import predicted
from vsgcore.apps.geometry import decimal_step
from vsgcore.apps.table_data import Number, TableData
from vsgcore.wording import format_interval

SNAP = 0.501  # of a step: the browser may move a slider this far by itself


class Profiler(widgets.VBox):
    """It starts at a measured row. `row` is the setting, which a slider may show only roughly."""

    def __init__(self, data: TableData, model: Any) -> None:
        self.data = data
        self.model = model
        self._showing = False  # while true, a control's change is ours and not the user's
        median_row = data.y.argsort()[len(data.y) // 2]
        self.row = data.filled(data.table).iloc[median_row].to_dict()
        self.controls: dict[str, Any] = {}
        self.sliders: dict[str, Any] = {}
        self.answer = widgets.HTML()
        super().__init__([self.answer, *map(self._line, data.inputs)])
        self.add_class("mathjax_ignore")
        self._show()

    def _line(self, name: str) -> Any:
        kind = self.data.inputs[name]
        start = self.row[name]
        parts = []
        if isinstance(kind, Number):
            measured = self.data.table[name].dropna().to_numpy(float)
            step = decimal_step(measured, kind.high - kind.low)
            ends = {"min": kind.low, "max": kind.high}
            slider = widgets.FloatSlider(start, **ends, step=step, readout=False)
            slider.observe(lambda change: self._slide(name, change.new), "value")
            self.sliders[name] = slider
            parts.append(slider)
            control = widgets.FloatText(start, step=step, layout={"width": "9em"})
        else:
            control = widgets.Dropdown(options=kind, value=start)
        control.observe(lambda change: self._move(name, change.new), "value")
        self.controls[name] = control
        return widgets.HBox([*parts, control, widgets.HTML(escape(name))])

    def _slide(self, name: str, value: float) -> None:
        slider = self.sliders[name]
        if abs(value - np.clip(self.row[name], slider.min, slider.max)) > SNAP * slider.step:
            self._move(name, float(f"{value:.12g}"))

    def _move(self, name: str, value: Any) -> None:
        """In a mixture, the parts that were touched longest ago make room, within their ranges."""
        if self._showing:
            return
        del self.row[name]
        for names, total in (m for m in self.data.mixtures if name in m.names):
            others = [part for part in self.row if part in names]
            for part in others:
                room = total - value - sum(self.row[k] for k in others if k != part)
                slider = self.sliders[part]
                self.row[part] = round(min(max(room, slider.min), slider.max), 10)
        self.row[name] = value  # it is now the last
        self._show()

    def _show(self) -> None:
        self._showing = True
        for name, control in [*self.controls.items(), *self.sliders.items()]:
            control.value = self.row[name]
        self._showing = False
        row = pd.DataFrame([self.row])
        value, low, high = format_interval(*predicted(self.data, self.model, row).iloc[0])
        caution = self.data.cautions(row).item()
        self.answer.value = (
            f"<big><b>{escape(self.data.target)}: {value}</b></big>, with a 90% interval from "
            f"{low} to {high}<br>{escape(caution and f'Caution: {caution}.')}&nbsp;"
        )
