"""The notebooks in JupyterLab, and the reports on a phone, a laptop and paper, in Chromium."""

import contextlib
import os
import re
import secrets
import shutil
import socket
import statistics
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pypdf
import pytest

from vsgcore.apps.options import TrialOptions
from vsgcore.apps.report import Report
from vsgcore.cli import main
from vsgcore.files import RESOURCES, files_in
from vsgcore.jupyter import runner
from vsgcore.jupyter.output import capture_output
from vsgcore.wording import format_interval

pytestmark = pytest.mark.browser
SHOTS = Path("runs/screenshots").resolve()
ERRORS = "[data-mime-type='application/vnd.jupyter.stderr']"


@pytest.fixture
def page():
    from playwright.sync_api import sync_playwright

    found = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    SHOTS.mkdir(parents=True, exist_ok=True)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=next(found), args=["--disable-quic"])
        page = browser.new_page(viewport={"width": 1400, "height": 2600})
        page.set_default_timeout(120_000)
        yield page


@pytest.fixture
def run_in_lab(tmp_path, page):
    """Runs a notebook, with these text parameters, in a JupyterLab of its own on loopback.

    That is set up as by `make lab`, in a folder that passes for a checkout.
    """
    for folder in ["vsgcore", "notebooks"]:
        (tmp_path / folder).mkdir()
    (tmp_path / "vsgcore/cli.py").touch()
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port, token = probe.getsockname()[1], secrets.token_hex()
    options = [f"--port={port}", "--ip=127.0.0.1", "--no-browser", "--expose-app-in-browser"]
    options += ["--LabApp.news_url=", "--LabApp.extension_manager=readonly"]
    options += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    options += re.findall(r"--\S+pre_save_hook=\S+", (RESOURCES / "Makefile").read_text())
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.append("--allow-root")
    env = os.environ | {"JUPYTER_TOKEN": token, "JUPYTER_CONFIG_DIR": str(tmp_path / "config")}
    server = subprocess.Popen([sys.executable, "-m", "jupyterlab", *options], cwd=tmp_path, env=env)
    while server.poll() is None:
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            break
        time.sleep(0.2)

    def run(name, command="notebook:run-all-cells", **texts):
        (path,) = runner.find([name])
        source = path.read_text(encoding="utf-8")
        for parameter, text in texts.items():
            source = re.sub(rf'("{parameter}: str = r?\\")', rf"\g<1>{text}", source)
        copy = tmp_path / "notebooks" / path.name
        copy.write_bytes(source.encode())
        page.goto(f"http://127.0.0.1:{port}/lab/tree/notebooks/{path.name}?token={token}")
        page.get_by_text("| Idle").wait_for()
        page.evaluate(f"window.jupyterapp.commands.execute('{command}')")
        return copy

    yield run
    server.terminate()
    server.wait()


# Press a key on a slider, and resolve with the milliseconds until the new picture has loaded.
NUDGE = """([handle, picture]) => new Promise((resolve, reject) => {
    const start = performance.now();
    picture.addEventListener("load", () => resolve(performance.now() - start), {once: true});
    setTimeout(() => reject("the picture did not change"), 20000);
    handle.dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowRight", bubbles: true}));
})"""


def test_every_slider_redraws_in_jupyterlab(run_in_lab, page):
    run_in_lab("explorer")
    assert page.locator(ERRORS).count() == 0
    for number, n_sliders in enumerate([6, 1]):
        explorer = page.locator(".widget-vbox").nth(number)
        picture = explorer.locator("img").element_handle()
        handles = explorer.locator(".noUi-handle").element_handles()
        assert len(handles) == n_sliders
        times = [page.evaluate(NUDGE, [h, picture]) for h in handles * (18 // n_sliders)]
        print(f"\nRedraw: median {statistics.median(times):.0f}, worst {max(times):.0f} ms")
    page.screenshot(path=SHOTS / "explorer.png")


def test_the_profiler_answers_and_progress_leaves_no_widget(run_in_lab, page):
    page.set_viewport_size({"width": 1400, "height": 7000})
    saved = run_in_lab("your_table")
    answer = page.locator(".widget-vbox big")
    before = answer.inner_text()
    page.locator(".noUi-handle").first.press("End")
    answer.filter(has_not_text=before).wait_for()
    page.screenshot(path=SHOTS / "your_table.png")
    assert page.locator(".jp-OutputArea-output > .widget-vbox").count() == 1
    page.evaluate("window.jupyterapp.commands.execute('docmanager:save')")
    assert "widget-view" not in saved.read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["dvsg_results", "explorer"])
def test_opening_and_saving_a_notebook_changes_no_byte(name, run_in_lab):
    saved = run_in_lab(name, command="docmanager:save")
    assert saved.read_bytes() == runner.find([name])[0].read_bytes()


def test_the_committed_figures_are_refused_in_jupyterlab(run_in_lab, page, tmp_path):
    run_in_lab("dvsg_data", out_dir="../figures")
    page.get_by_text("Choose another folder").last.wait_for(state="attached")
    page.get_by_text("| Idle").wait_for()
    assert not (tmp_path / "figures").exists()


def test_a_wrong_path_gets_one_line_in_sight(run_in_lab, page):
    from playwright.sync_api import expect

    page.set_viewport_size({"width": 1400, "height": 700})
    run_in_lab("your_table", file="nothing.csv")
    error = page.locator(ERRORS).first
    error.wait_for(state="attached")
    page.wait_for_timeout(2000)  # for all scrolling to end
    page.screenshot(path=SHOTS / "error.png")
    expect(error).to_be_in_viewport()
    assert re.fullmatch(r"There is no file 'nothing\.csv'[^\n]*", error.inner_text().strip())


NOTEBOOK = "window.jupyterapp.shell.currentWidget.content.model"
RETYPE = f"""([before, after]) => {{
    const cell = [...{NOTEBOOK}.cells].find(c => c.getMetadata("tags")?.includes("parameters"));
    if (!cell.sharedModel.source.includes(before)) throw `${{before}} is not in the cell`;
    cell.sharedModel.source = cell.sharedModel.source.replace(before, after);
}}"""
# The HTML and the error messages of all cells, also of those that are out of sight.
OUTPUTS = f"""() => {NOTEBOOK}.toJSON().cells.flatMap(cell => cell.outputs ?? [])
    .map(output => output.evalue ?? output.data?.["text/html"]).filter(Boolean)"""
TYPOS = [
    ('r"../a.csv"', 'r"../b.csv', "`file` takes text between two straight quotation marks"),
    ("compare: bool = False", "compare: bool = true", "`compare` takes True or False"),
    ('keep: str = ""', "keep = 14", "`keep` takes text between two straight quotation marks"),
    ('r"../a.csv"', 'r"../b.csv"', "There is no file '../b.csv'"),
]


def test_after_a_typo_nothing_is_shown_or_written_and_the_mistake_is_in_sight(
    run_in_lab, page, tmp_path
):
    from playwright.sync_api import expect

    def run_all():
        page.evaluate("window.jupyterapp.commands.execute('notebook:run-all-cells')")
        page.get_by_text("| Idle").wait_for()
        page.wait_for_timeout(2000)  # for all scrolling to end

    def run_with_typo(right, wrong, advice):
        page.evaluate(RETYPE, [right, wrong])
        run_all()
        page.screenshot(path=SHOTS / "typo.png")
        expect(page.locator(ERRORS).filter(has_text=advice)).to_be_in_viewport(ratio=0.99)
        first, *others = page.evaluate(OUTPUTS)
        assert advice in first
        assert all(other.startswith("Skipped after an error") for other in others)
        page.evaluate(RETYPE, [wrong, right])

    rows = "".join(f"{i % 4},{i % 4 * 2 + i % 3}\n" for i in range(12))
    (tmp_path / "a.csv").write_text(f"x,y\n{rows}")
    page.set_viewport_size({"width": 1280, "height": 600})  # lower than the parameters cell
    texts = {"file": "../a.csv", "target": "y", "out_dir": "../out"}
    run_in_lab("your_table", command="docmanager:save", **texts)
    run_with_typo(*TYPOS[0])  # in a new kernel
    assert not (tmp_path / "out").exists()
    for typo in TYPOS:
        run_all()
        assert "The report is" in page.evaluate(OUTPUTS)[-1]
        before = files_in(tmp_path / "out")
        run_with_typo(*typo)
        assert files_in(tmp_path / "out") == before


def run_sheet(n_trials):
    """15 settings with long names, and values that each occur once."""
    stems = [
        "Barrel temperature at the heating band of injection zone {} (°C)",
        "Werkzeugkühlwassereintrittstemperatur_{}",
        "금형 냉각수 입구 온도 {}",
    ]
    names = [stem.format(k) for k in range(5) for stem in stems]
    values = 1_000_000 + np.arange(n_trials * 15.0).reshape(n_trials, 15)
    table = pd.DataFrame(values, columns=names)
    table.insert(0, "trial", [f"T{k:02}" for k in range(n_trials)])
    return table


def open_report_of(table, page, folder):
    with capture_output():
        report = Report(str(folder), TrialOptions())
        report.section("The next trials")
        report.show(table)
        report.finish("What to try next")
    page.goto((folder / "report.html").as_uri())


def printed_text(page, name):
    """The text on the paper, with each row of a table as a line."""
    page.pdf(path=SHOTS / name, prefer_css_page_size=True)
    lines = []
    for sheet in pypdf.PdfReader(SHOTS / name).pages:
        assert (sheet.mediabox.width, sheet.mediabox.height) == pytest.approx((595, 842), abs=2)
        lines.append(sheet.extract_text())
    return "\n".join(lines)


@pytest.mark.parametrize("n_trials", [12, 50])
@pytest.mark.parametrize("a_trial_is_a", ["row", "column"])
def test_a_printed_run_sheet_is_whole(page, tmp_path, n_trials, a_trial_is_a):
    trials = run_sheet(n_trials)
    table = trials if a_trial_is_a == "row" else trials.set_index("trial").T.reset_index()
    open_report_of(table, page, tmp_path)
    text = printed_text(page, f"run-sheet-{n_trials}-{a_trial_is_a}s.pdf")
    for _, (trial, *values) in trials.iterrows():
        for value in values:
            (line,) = re.findall(f".*{value:,.0f}.*", text)
            assert a_trial_is_a == "column" or line.startswith(trial)
    for name in [*trials.columns[1:], *trials.trial]:
        assert "".join(name.split()) in "".join(text.split())
    page.set_viewport_size({"width": 703, "height": 800})  # Chromium would shrink a wider page
    page.emulate_media(media="print")
    assert page.evaluate(FAULTS) == []


def test_a_word_that_is_wider_than_the_paper_is_printed_whole(page, tmp_path):
    words = [letter * 300 for letter in "WXYZ"]
    open_report_of(pd.DataFrame([words], columns=list("abcd")), page, tmp_path)
    text = "".join(printed_text(page, "long-words.pdf").split())
    assert all(word in text for word in words)


@pytest.mark.parametrize("width", [390, 1366])
@pytest.mark.parametrize("n_columns", [1, 2, 6, 16])
def test_a_notice_shows_just_when_a_table_scrolls(page, tmp_path, width, n_columns):
    page.set_viewport_size({"width": width, "height": 700})
    open_report_of(run_sheet(12).iloc[:, :n_columns], page, tmp_path)
    page.screenshot(path=SHOTS / f"run-sheet-{width}.png")
    box = page.locator(".scrolls")
    scrolls = box.evaluate("box => box.scrollWidth > box.clientWidth")
    assert scrolls == (n_columns == 16 or (n_columns, width) == (6, 390))
    room_for_notice = box.locator("table").bounding_box()["y"] - box.bounding_box()["y"]
    assert (room_for_notice >= 20) == scrolls


# What is cut off at the right, which labels in a figure overlap, and the height of the least.
FAULTS = """() => {
    const box = element => element.getBoundingClientRect(), faults = [];
    // On a screen, a table may scroll within its box, and then says so.
    const frameOf = x => (matchMedia("screen").matches && x.closest(".scrolls")) || x;
    for (const element of document.querySelectorAll("td, th, p, li, figure"))
        if (box(frameOf(element)).right > document.documentElement.clientWidth + 1)
            faults.push("cut off: " + element.textContent.slice(0, 30));
    for (const svg of document.querySelectorAll("svg")) {
        const texts = [...svg.querySelectorAll("text")];
        texts.forEach((text, i) => {
            const a = box(text), frame = box(svg);
            if (Math.min(a.height, a.width * 2) < 10) faults.push("tiny: " + text.textContent);
            if (a.left < frame.left - 1 || a.right > frame.right + 1)
                faults.push("clipped: " + text.textContent);
            for (const b of texts.slice(0, i).map(box))
                if (a.left < b.right - 1 && b.left < a.right - 1
                    && a.top < b.bottom - 2 && b.top < a.bottom - 2)
                    faults.push("overlaps: " + text.textContent);
        });
    }
    return faults;
}"""


def wide_table():
    rng = np.random.default_rng(0)
    names = [
        f"Barrel temperature at the heating band of injection zone {k} (°C)" for k in range(12)
    ]
    table = pd.DataFrame(
        rng.integers(10**6, 2 * 10**6, (40, 13)), columns=[*names, "금형 냉각수 입구 온도"]
    )
    table["원재료 공급업체"] = rng.choice(
        [f"대한석유화학 폴리프로필렌 강화 등급 GF{k}0" for k in (2, 3, 4)], 40
    )
    strong = table["원재료 공급업체"].str.contains("GF4")
    table["인장 강도"] = (
        table.iloc[:, 0] * (1 + strong) + table.iloc[:, 12] + rng.integers(10**5, size=40)
    )
    table.loc[37:, "인장 강도"] = None
    return table


def daily_series():
    values = 1013 + np.random.default_rng(0).normal(0, 0.1, 120).cumsum()
    name = "Line pressure at the compressor outlet, daily mean of all readings (hPa)"
    return pd.DataFrame({"date": pd.date_range("2026-03-01", periods=120), name: values})


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize(
    ("command", "option", "make"),
    [
        ("analyze", "--target", wide_table),
        ("forecast", "--column", daily_series),
        ("suggest", "--goal", wide_table),
    ],
)
def test_reports_are_readable_on_a_phone_a_laptop_and_a4(page, tmp_path, command, option, make):
    (table := make()).to_csv(path := tmp_path / "a.csv", index=False)
    value = "max " * (command == "suggest") + table.columns[-1]
    assert main([command, str(path), option, value, "--out", str(tmp_path)]) == 0
    page.goto((tmp_path / "report.html").as_uri())
    assert not re.search(r"\de[-+]\d", page.inner_text("body"))
    fonts = page.evaluate("document.fonts.ready.then(all => [...all].map(font => font.family))")
    assert fonts == (["NanumGothic"] if make is wide_table else [])
    for width, media in [(390, "screen"), (1366, "screen"), (703, "print")]:  # A4 less its margins
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(media=media)
        page.screenshot(path=SHOTS / f"{command}-{width}.png", full_page=True)
        assert page.evaluate(FAULTS) == []


def test_a_mixtures_sliders_settle_and_a_typed_setting_agrees_with_the_file(
    run_in_lab, page, tmp_path
):
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"a": rng.integers(100, 250, 30) / 10, "b": rng.integers(25, 42, 30)})
    rows = rows.assign(c=(100 - rows.a - rows.b).round(1), age=rng.choice([1, 3, 28, 365], 30))
    rows["y"] = (rows.a + 5 * np.log(rows.age) + rng.normal(0, 1, 30)).round(1)
    rows.loc[30] = [rows.a[3], rows.b[3], rows.c[3], 3, np.nan]
    rows.to_csv(tmp_path / "mix.csv", index=False)
    assert (
        main(["analyze", str(tmp_path / "mix.csv"), "--target", "y", "--out", str(tmp_path)]) == 0
    )
    page.set_viewport_size({"width": 1400, "height": 9000})
    run_in_lab("your_table", file="../mix.csv", target="y")
    answer, boxes = page.locator(".widget-vbox big"), page.locator(".widget-vbox input")
    answer.wait_for()
    handle = page.locator(".noUi-handle").first
    handle.hover()
    page.mouse.down()
    page.mouse.move(handle.bounding_box()["x"] + 70, handle.bounding_box()["y"], steps=15)
    page.mouse.up()
    seen = []
    for _ in range(8):
        page.wait_for_timeout(500)
        seen.append([float(box.input_value()) for box in boxes.all()])
    assert seen[-4:] == [seen[-1]] * 4
    assert sum(seen[-1][:3]) == pytest.approx(100)
    for k in [0, 1, 3]:
        boxes.nth(k).fill(f"{rows.iloc[30, k]:g}")
        boxes.nth(k).press("Enter")
        page.wait_for_timeout(1000)
    assert [float(box.input_value()) for box in boxes.all()] == rows.iloc[30, :4].tolist()
    saved = pd.read_csv(tmp_path / "predictions.csv").iloc[0]
    assert answer.inner_text() == f"y: {format_interval(*saved.iloc[4:7])[0]}"
    page.screenshot(path=SHOTS / "profiler.png", clip=page.locator(".widget-vbox").bounding_box())
