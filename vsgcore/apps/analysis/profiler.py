"""A slider for each input, with the prediction and its interval."""

import math
from html import escape
from typing import Any

import ipywidgets as widgets
import pandas as pd

from vsgcore.apps.analysis.predictions import predicted
from vsgcore.apps.prepare import Number, TableData
from vsgcore.wording import interval


class Profiler(widgets.VBox):
    """It starts at a measured row. Moving one part of a mixture moves the others."""

    def __init__(self, data: TableData, model: Any) -> None:
        self.data, self.model, self._moving = data, model, False
        start = data.filled(data.table).iloc[data.y.argsort()[len(data.y) // 2]]
        self.controls, self.answer, lines = {}, widgets.HTML(), []
        for name, kind in data.inputs.items():
            if isinstance(kind, Number):
                places = max(2 - math.floor(math.log10(kind.high - kind.low)), 0)
                ends = {"min": kind.low, "max": kind.high, "step": (kind.high - kind.low) / 100}
                control = widgets.FloatSlider(start[name], **ends, readout_format=f",.{places}f")
            else:
                control = widgets.Dropdown(options=kind, value=start[name])
            control.observe(lambda _, moved=name: self._update(moved), "value")
            self.controls[name] = control
            lines.append(widgets.HBox([control, widgets.HTML(escape(name))]))
        super().__init__([self.answer, *lines])
        self.add_class("mathjax_ignore")
        self._update("")

    def _row(self) -> pd.DataFrame:
        return pd.DataFrame({name: [control.value] for name, control in self.controls.items()})

    def _update(self, moved: str) -> None:
        if self._moving:
            return
        self._moving = True
        for mixture in self.data.mixtures:
            if moved in mixture.names:
                row = mixture.with_part(self._row(), moved, self.controls[moved].value)
                for name in mixture.names:
                    self.controls[name].value = row[name].item()
        self._moving, row = False, self._row()
        value, low, high = interval(*predicted(self.data, self.model, row).iloc[0])
        caution = self.data.cautions(row).item()
        self.answer.value = (
            f"<big><b>{escape(self.data.target)}: {value}</b></big>, with a 90% interval from "
            f"{low} to {high}<br>{escape(caution and f'Caution: {caution}.')}&nbsp;"
        )
