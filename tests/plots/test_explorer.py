import ipywidgets
import pytest
from matplotlib.figure import Figure

from vsgcore.plots.explorer import Explorer, network_explorer


def test_an_error_in_a_callback_is_not_swallowed():
    explorer = Explorer(lambda n: Figure((1 / n, 1)), {"n": ipywidgets.IntSlider(1, 0, 2)})
    with pytest.raises(ZeroDivisionError):
        explorer.try_controls()


def test_the_sliders_reach_the_models():
    explorer = network_explorer()
    explorer.controls["n_rows"].value = 12
    explorer.controls["spread"].value = 0
    ax = explorer.figure().axes[0]
    lines = {line.get_label().split()[0]: line.get_ydata() for line in ax.lines}
    assert len(lines["Training"]) == 12
    assert (lines["VSG"] == lines["DVSG"]).all()


def test_every_row_stays_in_view_at_the_highest_noise():
    explorer = network_explorer()
    for name in ["noise_sd", "n_rows", "draw"]:
        explorer.controls[name].value = explorer.controls[name].max
    values = {name: control.value for name, control in explorer.controls.items()}
    values["noise_sd"] = 1  # beyond the slider, so that some row is sure to leave the usual range
    ax = explorer.draw(**values).axes[0]
    (rows,) = (line.get_ydata() for line in ax.lines if line.get_label() == "Training rows")
    assert 2 < abs(rows).max() < min(map(abs, ax.get_ylim()))
