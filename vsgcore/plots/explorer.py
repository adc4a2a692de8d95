"""Widgets that refit and redraw as a slider moves."""

import gc
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.figure import Figure

from vsgcore.datasets.curves import LAYOUTS, Problem, sample
from vsgcore.networks.density import paper_density
from vsgcore.plots import live
from vsgcore.plots.style import render
from vsgcore.studies.committee import paper_arms, sunspot_task
from vsgcore.studies.dvsg import fitted, paper_methods


class Explorer(widgets.VBox):
    """Controls over a picture. Setting a control from code lets an error in `draw` through."""

    def __init__(self, draw: Callable[..., Figure], controls: Mapping[str, Any]) -> None:
        self.draw, self.controls = draw, controls
        self.picture = widgets.Image(format="png", layout={"max_width": "900px"})
        row = widgets.Box(list(controls.values()), layout={"flex_flow": "row wrap"})
        super().__init__([row, self.picture])
        for control in controls.values():
            control.observe(self._redraw, "value")
        self._redraw(None)
        gc.freeze()  # or every tenth picture waits while the collector walks the loaded libraries

    def figure(self) -> Figure:
        return self.draw(**{name: control.value for name, control in self.controls.items()})

    def try_controls(self) -> int:
        """Move each control to both its ends and back. Returns how many changed the picture."""
        n_working = 0
        for control in self.controls.values():
            start, pictures = control.value, set()
            for value in [*_ends(control), start]:
                control.value = value
                pictures.add(bytes(self.picture.value))
            n_working += len(pictures) > 1
        return n_working

    def _redraw(self, _: Any) -> None:
        self.picture.value = render(self.figure(), dpi=100)


def _ends(control: Any) -> list[Any]:
    if isinstance(control, widgets.SelectMultiple):
        return [(), control.options]
    return list(control.options) if hasattr(control, "options") else [control.min, control.max]


def _draw_networks(
    rivals: Mapping[str, Any],
    inputs: str,
    n_rows: int,
    noise_sd: float,
    draw: int,
    n_hidden: int,
    sigma: float,
    spread: float,
    shown: Sequence[str],
) -> Figure:
    X, y = sample(Problem(n_rows, noise_sd**2, inputs), np.random.default_rng(draw))
    methods = paper_methods(noise=sigma, spread=spread) | dict(rivals)
    models = {name: fitted(methods[name], X, y, n_hidden, 0) for name in {*shown, "DVSG"}}
    dvsg = models["DVSG"]
    density, _ = paper_density(dvsg.x_scale_.apply(X)[dvsg.sets_[:1]], dvsg.k_)
    return live.networks(X, y, {name: models[name] for name in shown}, dvsg, density[0])


def network_explorer(**rivals: Any) -> Explorer:
    """Pick data and methods; drag rows, noise, hidden units, Σ and S. `rivals` join the methods."""

    def slider(label: str, value: float, low: float, high: float, step: float = 1) -> Any:
        kind = widgets.IntSlider if step == 1 else widgets.FloatSlider
        return kind(value=value, min=low, max=high, step=step, description=label)

    names = [*paper_methods(), *rivals]
    controls = {
        "inputs": widgets.Dropdown(options=LAYOUTS.keys(), value="uniform", description="Inputs"),
        "n_rows": slider("Rows", 30, 5, 100),
        "noise_sd": slider("Noise sd", 0.1, 0, 0.6, 0.02),
        "draw": slider("Draw", 0, 0, 20),
        "n_hidden": slider("Hidden", 7, 1, 12),
        "sigma": slider("√Σ", 0.1, 0, 0.5, 0.01),
        "spread": slider("S", 0.5, 0, 1, 0.05),
        "shown": widgets.SelectMultiple(
            options=names, value=["Bagging", "VSG", "DVSG"], rows=6, description="Methods"
        ),
    }
    return Explorer(partial(_draw_networks, rivals), controls)


def committee_explorer(seed: int = 0) -> Explorer:
    """Scrub through the generations of one run on sunspots, with active selection."""
    task = sunspot_task()
    model = paper_arms(100, random_state=seed)["Active selection"].fit(*task.train)
    stages = list(model.staged_predict(task.X))
    slider = widgets.IntSlider(1, 1, len(stages), description="Generation", layout={"width": "90%"})
    return Explorer(lambda at: live.generation(task, model, at, stages[at - 1]), {"at": slider})
