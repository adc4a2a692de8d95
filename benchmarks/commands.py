"""Wall time and the largest process of each command and notebook, on all cores."""

import contextlib
import os
import subprocess
import sys
import tempfile
import time

import numpy as np
import pandas as pd
import psutil

from benchmarks.measure import report
from vsgcore.jupyter import runner


def run(words, **env):
    with tempfile.TemporaryDirectory() as folder:
        command, start, peak = [sys.executable, "-m", "vsgcore", *words.split()], time.time(), 0
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = psutil.Popen(command, cwd=folder, env=os.environ | env, **quiet)
        while process.poll() is None:
            with contextlib.suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, *(member.memory_info().rss for member in family))
            with contextlib.suppress(psutil.TimeoutExpired):
                process.wait(0.5)
        if process.returncode:
            raise RuntimeError(f"vsgcore {words} failed")
    return {"command": words, "seconds": time.time() - start, "largest MB": peak / 2**20}


def analyze_shapes(**env):
    """Give PYTHONPATH to time another checkout."""
    for n, d in [(13, 2), (60, 8), (140, 18), (200, 30)]:
        rng = np.random.default_rng(0)
        X = rng.uniform(1, 9, (n, d))
        y = 20 + 5 * np.sin(X[:, 0] / 2) + X[:, 1] * X[:, -1] / 2 + rng.normal(size=n)
        with tempfile.NamedTemporaryFile(suffix=".csv") as file:
            pd.DataFrame(X).add_prefix("x").assign(y=y).round(2).to_csv(file.name, index=False)
            yield run(f"analyze {file.name} --target y", **env) | {"command": f"analyze {n} × {d}"}


def main():
    report(analyze_shapes())
    singles = [
        f"reproduce {path.stem[3:]}"
        for path in runner.find(["all"])
        if "_dvsg_" in path.stem or "_committee_" in path.stem
    ]
    report(
        map(
            run,
            [
                "--help",
                "analyze",
                "suggest",
                "forecast",
                "reproduce",
                *singles,
                "reproduce future_work",
                "reproduce claims",
            ],
        )
    )
    print("With nothing compiled:")
    for words in ["reproduce", "analyze"]:
        with tempfile.TemporaryDirectory() as empty:
            report([run(words, NUMBA_CACHE_DIR=empty)])
