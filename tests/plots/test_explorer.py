import contextlib
import os
import secrets
import shutil
import socket
import statistics
import subprocess
import sys
import time
from pathlib import Path

import ipywidgets
import pytest
from matplotlib.figure import Figure

from vsgcore.jupyter import runner
from vsgcore.plots.explorer import Explorer, network_explorer


def test_an_error_in_a_callback_is_not_swallowed():
    explorer = Explorer(lambda n: Figure((1 / n, 1)), {"n": ipywidgets.IntSlider(1, 0, 2)})
    with pytest.raises(ZeroDivisionError):
        explorer.try_controls()


def test_the_sliders_reach_the_models():
    explorer = network_explorer()
    explorer.controls["n_rows"].value = 12
    explorer.controls["spread"].value = 0
    lines = {
        line.get_label().split()[0]: line.get_ydata() for line in explorer.figure().axes[0].lines
    }
    assert len(lines["Training"]) == 12
    assert (lines["VSG"] == lines["DVSG"]).all()


@pytest.fixture
def lab_url(tmp_path):
    """The explorer notebook, in a JupyterLab of its own on loopback."""
    shutil.copy(*runner.find(["explorer"]), tmp_path / "explorer.ipynb")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port, token = probe.getsockname()[1], secrets.token_hex()
    options = [f"--port={port}", "--ip=127.0.0.1", "--no-browser", "--expose-app-in-browser"]
    options += ["--LabApp.news_url=", "--LabApp.extension_manager=readonly"]
    options += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.append("--allow-root")
    env = os.environ | {"JUPYTER_TOKEN": token, "JUPYTER_CONFIG_DIR": str(tmp_path / "config")}
    server = subprocess.Popen([sys.executable, "-m", "jupyterlab", *options], cwd=tmp_path, env=env)
    while server.poll() is None:
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            break
        time.sleep(0.2)
    yield f"http://127.0.0.1:{port}/lab/tree/explorer.ipynb?token={token}"
    server.terminate()
    server.wait()


# Press a key on a slider, and resolve with the milliseconds until the new picture has loaded.
NUDGE = """([handle, picture]) => new Promise((resolve, reject) => {
    const start = performance.now();
    picture.addEventListener("load", () => resolve(performance.now() - start), {once: true});
    setTimeout(() => reject("the picture did not change"), 20000);
    handle.dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowRight", bubbles: true}));
})"""


@pytest.mark.browser
def test_every_slider_redraws_in_jupyterlab(lab_url):
    from playwright.sync_api import sync_playwright

    found = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    (shots := Path("runs/screenshots")).mkdir(parents=True, exist_ok=True)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=next(found), args=["--disable-quic"])
        page = browser.new_page(viewport={"width": 1400, "height": 2600})
        page.set_default_timeout(180_000)
        page.goto(lab_url)
        page.get_by_text("| Idle").wait_for()
        page.evaluate("window.jupyterapp.commands.execute('notebook:run-all-cells')")
        assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0
        for number, n_sliders in enumerate([6, 1]):
            explorer = page.locator(".widget-vbox").nth(number)
            picture = explorer.locator("img").element_handle()
            handles = explorer.locator(".noUi-handle").element_handles()
            assert len(handles) == n_sliders
            times = [page.evaluate(NUDGE, [h, picture]) for h in handles * (18 // n_sliders)]
            print(f"\nRedraw: median {statistics.median(times):.0f}, worst {max(times):.0f} ms")
        page.screenshot(path=shots / "explorer.png")
