"""Interruptions, full disks, unwritable installs and clusters."""

import errno
import os
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from pandas.testing import assert_frame_equal

import vsgcore
from vsgcore.files import write_whole
from vsgcore.studies import committee, dvsg

PATIENCE = 20  # seconds; the work that is cut short would take hours

LONG_FITS = """
import numpy as np, os, signal, threading, vsgcore
X = np.random.default_rng(0).normal(size=(3000, 20))
sizes = {"BaggedNet": "n_epochs", "BayesianEnsemble": "n_steps", "EvolvedCommittee": "n_trees"}
for name, size in sizes.items():
    model = getattr(vsgcore, name + "Regressor")().fit(X[:9], X[:9, 0])
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    print("started", flush=True)
    try:
        model.set_params(**{size: 100_000}).fit(X, X[:, 0] * X[:, 1])
    except KeyboardInterrupt:
        print("stopped", flush=True)
"""
LONG_STUDY = """
import os, time
from vsgcore.studies.jobs import run_jobs
run_jobs(lambda: (os.write(1, b"working\\n"), time.sleep(9999)), [()] * 2, "", n_jobs=2)
"""
ONE_KERNEL = """
import numpy as np
from vsgcore.networks import kernels
assert kernels.__file__.startswith(__import__("os").getcwd())
assert kernels.outputs(np.array([[0.0, 0, 0, 2]]), np.zeros((1, 1))) == 2
"""


def start(code, **options):
    return subprocess.Popen(
        [sys.executable, "-c", code], stdout=subprocess.PIPE, text=True, **options
    )


def test_ctrl_c_reaches_into_every_kernel():
    with start(LONG_FITS) as process:
        try:
            assert process.communicate(timeout=300)[0].split() == ["started", "stopped"] * 3
        finally:
            process.kill()


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_study_leaves_no_worker(how):
    process = start(LONG_STUDY, stderr=subprocess.DEVNULL)
    assert process.stdout.readline() == "working\n"
    process.send_signal(how)
    process.communicate(timeout=PATIENCE)  # the pipe closes only when every worker has gone
    assert process.returncode != 0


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


@pytest.mark.parametrize("writable", [True, False])
def test_two_cold_starts_at_once_with_or_without_a_writable_folder(tmp_path, writable):
    copy = tmp_path / "vsgcore"
    shutil.copytree(
        Path(vsgcore.__file__).parent, copy, ignore=shutil.ignore_patterns("__pycache__")
    )
    env = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    if not writable:  # a file in each folder's place stops even root
        for folder in [copy, copy / "networks"]:
            (folder / "__pycache__").touch()
        env |= {"HOME": os.devnull, "XDG_CACHE_HOME": os.devnull}
    for process in [start(ONE_KERNEL, cwd=tmp_path, env=env) for _ in range(2)]:
        process.communicate()
        assert process.returncode == 0
    assert any(tmp_path.rglob("*.nbi")) == writable


def studies(**how):
    networks = dvsg.fresh_draws(dvsg.paper_methods(), {3: 7}, 4, **how)
    trees = committee.repeat_runs(committee.sunspot_task(), committee.paper_arms(3), 2, **how)
    return [table.drop(columns="seconds") for table in (networks, trees.scores)]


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
