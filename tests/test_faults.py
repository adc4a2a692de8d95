"""Interruptions, full disks and clusters."""

import errno
import os
import signal
import socket
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from pandas.testing import assert_frame_equal

from vsgcore.files import write_whole
from vsgcore.studies import committee, dvsg
from vsgcore.studies.dvsg_methods import paper_methods

PATIENCE = 5  # seconds; the work that is cut short would take hours

LONG_FITS = """
import numpy as np, signal, threading, vsgcore
X = np.random.default_rng(0).normal(size=(3000, 20))
sizes = {"BaggedNet": "n_epochs", "BayesianEnsemble": "n_steps", "EvolvedCommittee": "n_trees"}
for name, size in sizes.items():
    model = getattr(vsgcore, name + "Regressor")().fit(X[:9], X[:9, 0])
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    print("started", flush=True)
    try:
        model.set_params(**{size: 100_000}).fit(X, X[:, 0] * X[:, 1])
    except KeyboardInterrupt:
        print("stopped", flush=True)
"""
WORKER = """
import os, time
from vsgcore.studies.jobs import _leave_with
os.getppid = lambda: {0}
_leave_with({0})
print("watching", flush=True)
time.sleep(30)
"""
LONG_STUDY = """
import os, time
from vsgcore.studies.jobs import run_jobs
run_jobs(lambda: (os.write(1, b"working\\n"), time.sleep(9999)), [()] * 2, "", n_jobs=2)
"""


def start(code, **options):
    return subprocess.Popen(
        [sys.executable, "-c", code], stdout=subprocess.PIPE, text=True, **options
    )


def test_ctrl_c_reaches_into_every_kernel():
    with start(LONG_FITS) as process:
        for _ in range(3):
            assert process.stdout.readline() == "started\n"  # compiling is over
            limit = threading.Timer(PATIENCE, process.kill)
            limit.start()
            answer = process.stdout.readline()
            limit.cancel()
            assert answer == "stopped\n"


@pytest.mark.parametrize("how", ["interrupted", "killed"])
def test_a_stopped_study_leaves_no_worker(how):
    if how == "interrupted" and os.name == "nt":
        pytest.skip("Windows cannot send Ctrl-C to one process")
    process = start(LONG_STUDY, stderr=subprocess.DEVNULL)
    assert process.stdout.readline() == "working\n"
    if how == "killed":
        process.kill()
    else:
        process.send_signal(signal.SIGINT)
    process.communicate(timeout=PATIENCE)  # the pipe closes only when every worker has gone
    assert process.returncode != 0


def test_a_worker_leaves_even_if_its_parents_id_stays_as_on_windows():
    parent = start("import time; time.sleep(9999)")
    worker = start(WORKER.format(parent.pid))
    assert worker.stdout.readline() == "watching\n"
    parent.kill()
    assert worker.wait(PATIENCE) == 1


def test_a_full_disk_leaves_the_old_files_whole(tmp_path, monkeypatch):
    first, second = tmp_path / "a.png", tmp_path / "b.png"
    write_whole({first: b"old"})

    def write_until_full(path, data):
        path.write_text("half")
        if data == b"too much":
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_until_full)
    with pytest.raises(OSError, match="No space"):
        write_whole({first: b"new", second: b"too much"})
    assert (list(tmp_path.iterdir()), first.read_bytes()) == ([first], b"old")


def studies(**how):
    networks = dvsg.fresh_draws(paper_methods(), 4, 7, data_sets=[3], **how)
    trees = committee.repeat_runs(committee.sunspot_task(), committee.paper_arms(3), 2, **how)
    return [networks, committee.scores(committee.sunspot_task(), trees)]


def test_processes_and_a_dask_cluster_give_identical_numbers():
    distributed = pytest.importorskip("distributed")
    alone = studies(n_jobs=1)
    local = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with (
        distributed.LocalCluster(n_workers=2, **local) as cluster,
        distributed.Client(cluster) as client,
    ):
        others = studies(n_jobs=2) + studies(scheduler=cluster.scheduler_address)
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) > 0
    for expected, found in zip(alone * 2, others, strict=True):
        assert_frame_equal(expected, found, check_exact=True)


def test_an_unreachable_scheduler_is_named(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("vsgcore.studies.jobs.CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(ConnectionError, match=f"No Dask scheduler answered at {address}"):
            studies(scheduler=address)
