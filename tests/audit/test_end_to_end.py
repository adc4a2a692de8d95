"""The audit's own notebook through the command: interrupted and resumed, and on a cluster."""

import os
import pickle
import signal
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from vsgcore.cli import main
from vsgcore.files import UNFINISHED
from vsgcore.jupyter import runner

ONE_READING = """
from vsgcore.audit import matching
matching.searched_options = lambda paper: {"hidden": ["sample"]}
audit.shared("DVSG", "matched")
"""
COMMAND = ["reproduce", "short.ipynb", "--out", ".", "-p", "n_draws", "2", "-p", "n_repeats", "2"]


@pytest.fixture(autouse=True)
def short_audit(tmp_path, monkeypatch):
    """Notebook 07 up to where it sets up the audit, and then the DVSG paper in one reading."""
    monkeypatch.chdir(tmp_path)
    notebook = nbformat.read(runner.find(["claims_audit"])[0], 4)
    del notebook.cells[3:]
    notebook.cells[2].source = notebook.cells[2].source.split("board = ")[0] + ONE_READING
    nbformat.write(notebook, "short.ipynb")


def results():
    return pd.read_csv("figures/audit/dvsg_main.csv").drop(columns="seconds")


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
def test_an_interrupted_audit_resumes_without_repeating_a_job():
    process = subprocess.Popen([sys.executable, "-m", "vsgcore", *COMMAND, "-p", "n_jobs", "1"])
    while len(done := list(UNFINISHED.glob("*/[!.]*"))) < 15:  # matching has 12 jobs
        assert process.poll() is None
        time.sleep(0.01)
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 130
    assert not Path("figures").exists()
    marked = next(path for path in done if b"textbook" in path.read_bytes())  # not one of matching
    marked.write_bytes(pickle.dumps(pickle.loads(marked.read_bytes()).assign(work=-1)))
    assert main([*COMMAND, "-p", "n_jobs", "1"]) == 0
    found = results()
    assert (len(found), (found.work == -1).sum()) == (
        2 * 2 * 6 * 6,
        2 * 6,
    )  # a job has both readings
    assert not UNFINISHED.exists()


def test_the_scheduler_parameter_sends_the_audit_to_a_cluster():
    distributed = pytest.importorskip("distributed")
    assert main([*COMMAND, "-p", "n_jobs", "1"]) == 0
    alone = results()
    local = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with (
        distributed.LocalCluster(n_workers=2, **local) as cluster,
        distributed.Client(cluster) as client,
    ):
        assert main([*COMMAND, "-p", "scheduler", cluster.scheduler_address]) == 0
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) > 0
    assert_frame_equal(results(), alone, check_exact=True)
