"""Run the worked project again: its commands, a simulated laboratory, and its pictures.

The commands are read from docs/walkthrough.md. Each round's trials are "measured" and pasted under
the table, which becomes the next file in examples/.
"""

import contextlib
import re
import shlex
import shutil
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from vsgcore.cli import main

ROOT = Path(__file__).parents[2]
NOISE = {"strength": 0.8, "yellowing": 0.1}  # standard deviations
# Each picture: the report that it shows, and the element at which it starts.
PICTURES = {
    "first-design": ("round-1", "h1"),
    "next-trials": ("round-2", "h1"),
    "last-trials": ("round-3", "h1"),
    "what-matters": ("effects", "h1"),
    "window": ("round-4", "p:has-text('Within these ranges')"),
}
WIDTH, HEIGHT = 1000, 640  # of a picture, in pixels


def truth(trials):
    """A made-up coating. It cures faster when hot, and yellows faster still."""
    temp, time, hardener = trials["temp"], trials["time"], trials["hardener"]
    cured = 1 - np.exp(-time / 20 * np.exp((temp - 170) / 25))
    strength = 55 * cured * np.exp(-(((hardener - 6.5) / 6) ** 2))
    yellowing = 0.8 + time / 30 * np.exp((temp - 170) / 15)
    return pd.DataFrame({"strength": strength, "yellowing": yellowing})


def measure(trials, rng):
    results = truth(trials)
    for name, sd in NOISE.items():
        results[name] += rng.normal(0, sd, len(results))
    return trials.assign(**results.round(1))


def commands():
    text = (ROOT / "docs/walkthrough.md").read_text(encoding="utf-8")
    return [shlex.split(line) for line in re.findall(r"^vsgcore (.+)", text, re.M)]


def run_project():
    """Run every command in the current folder, which starts with the empty table in examples/."""
    rng = np.random.default_rng(0)
    for words in commands():
        if main(words) != 0:
            raise RuntimeError(f"vsgcore {shlex.join(words)} failed")
        if words[0] == "suggest" and "-n" in words:  # the last round only asks for the window
            table = pd.read_csv(words[1])
            trials = pd.read_csv(Path(words[-1], "suggestions.csv"))[table.columns]
            table = pd.concat([table, measure(trials, rng)])
            table.to_csv(f"examples/coating-{len(table)}.csv", index=False, lineterminator="\n")


def take_pictures():
    from playwright.sync_api import sync_playwright

    browsers = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=next(browsers))
        page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT})
        for name, (folder, start) in PICTURES.items():
            page.goto(Path(folder, "report.html").resolve().as_uri())
            page.locator(start).first.evaluate("element => element.scrollIntoView()")
            page.screenshot(path=ROOT / f"docs/walkthrough/{name}.png")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        Path("examples").mkdir()
        shutil.copy(ROOT / "examples/coating-0.csv", "examples")
        run_project()
        take_pictures()
        shutil.copytree("examples", ROOT / "examples", dirs_exist_ok=True)
