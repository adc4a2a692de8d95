"""Widgets that refit and redraw as a slider moves."""

import gc
from collections.abc import Callable, Mapping, Sequence
from functools import partial

import ipywidgets as widgets
import numpy as np
from matplotlib.figure import Figure
from sklearn.base import BaseEstimator

from vsgcore.datasets.curves import LAYOUTS, Problem, sample
from vsgcore.networks.density import paper_density
from vsgcore.plots import live
from vsgcore.plots.style import SCREEN_DPI, render
from vsgcore.studies.committee import paper_arms, sunspot_task
from vsgcore.studies.dvsg_methods import fit_method, paper_methods
from vsgcore.studies.readings import DVSGReading


class Explorer(widgets.VBox):
    """Controls over a picture. `draw` takes each control's value as the keyword of its name.

    Setting a control from code lets an error in `draw` through.
    """

    def __init__(
        self, draw: Callable[..., Figure], controls: Mapping[str, widgets.ValueWidget]
    ) -> None:
        self.draw = draw
        self.controls = controls
        self.picture = widgets.Image(format="png", layout={"max_width": "900px"})
        control_row = widgets.Box(list(controls.values()), layout={"flex_flow": "row wrap"})
        super().__init__([control_row, self.picture])
        for control in controls.values():
            control.observe(self._redraw, "value")
        self._redraw()
        gc.freeze()  # or every tenth picture waits while the collector walks the loaded libraries

    def figure(self) -> Figure:
        """The figure for the controls as they stand."""
        values = {name: control.value for name, control in self.controls.items()}
        return self.draw(**values)

    def try_controls(self) -> int:
        """Move each control to both its ends and back. Returns how many changed the picture.

        A notebook that runs without a browser would otherwise never call `_redraw` again.
        """
        return sum(self._changes_picture(control) for control in self.controls.values())

    def _changes_picture(self, control: widgets.ValueWidget) -> bool:
        start = control.value
        pictures = set()
        for value in [*_values_to_try(control), start]:
            control.value = value
            pictures.add(bytes(self.picture.value))
        return len(pictures) > 1

    def _redraw(self, _change: object = None) -> None:
        self.picture.value = render(self.figure(), dpi=SCREEN_DPI)


def _values_to_try(control: widgets.ValueWidget) -> list[object]:
    if isinstance(control, widgets.SelectMultiple):
        return [(), control.options]  # none, and all
    if hasattr(control, "options"):
        return list(control.options)
    return [control.min, control.max]


def network_explorer(**rivals: BaseEstimator) -> Explorer:
    """Pick data and methods; drag rows, noise, hidden units, Σ and S. `rivals` join the methods."""
    methods = [*paper_methods(), *rivals]
    controls = {
        "inputs": widgets.Dropdown(options=LAYOUTS.keys(), value="uniform", description="Inputs"),
        "n_rows": widgets.IntSlider(30, min=5, max=100, description="Rows"),
        "noise_sd": widgets.FloatSlider(0.1, min=0, max=0.6, step=0.02, description="Noise sd"),
        "draw": widgets.IntSlider(0, min=0, max=20, description="Draw"),
        "n_hidden": widgets.IntSlider(7, min=1, max=12, description="Hidden"),
        "sigma": widgets.FloatSlider(0.1, min=0, max=0.5, step=0.01, description="√Σ"),
        "spread": widgets.FloatSlider(0.5, min=0, max=1, step=0.05, description="S"),
        "shown": widgets.SelectMultiple(
            options=methods, value=["Bagging", "VSG", "DVSG"], rows=6, description="Methods"
        ),
    }
    return Explorer(partial(_fit_and_draw_networks, rivals), controls)


def _fit_and_draw_networks(
    rivals: Mapping[str, BaseEstimator],
    inputs: str,
    n_rows: int,
    noise_sd: float,
    draw: int,
    n_hidden: int,
    sigma: float,
    spread: float,
    shown: Sequence[str],
) -> Figure:
    problem = Problem(n_rows, noise_sd**2, inputs)
    X, y = sample(problem, np.random.default_rng(draw))
    methods = paper_methods(DVSGReading(noise=sigma, spread=spread)) | dict(rivals)

    # The picture has DVSG's virtual rows and density even when its fit is not shown.
    models = {name: fit_method(methods[name], X, y, n_hidden, seed=0) for name in {*shown, "DVSG"}}
    dvsg = models["DVSG"]
    first_set = dvsg.x_scale_.apply(X)[dvsg.sets_[:1]]
    density, _ = paper_density(first_set, dvsg.k_)

    shown_models = {name: models[name] for name in shown}
    return live.networks(X, y, shown_models, dvsg, density[0])


def committee_explorer(seed: int = 0) -> Explorer:
    """Scrub through the generations of one run on sunspots, with active selection."""
    task = sunspot_task()
    model = paper_arms(n_generations=100, random_state=seed)["Active selection"]
    model.fit(*task.train)
    predictions = list(model.staged_predict(task.X))

    def draw(generation: int) -> Figure:
        return live.generation(task, model, generation, predictions[generation - 1])

    slider = widgets.IntSlider(
        1, min=1, max=len(predictions), description="Generation", layout={"width": "90%"}
    )
    return Explorer(draw, {"generation": slider})
