"""Timing on one core, memory in a process of its own, and printing."""

import json
import multiprocessing
import os
import statistics
import subprocess
import timeit
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pandas as pd
from threadpoolctl import threadpool_limits


def seconds(call, budget=1.0):
    """The median time of as many calls as fit the budget, on one core."""
    with threadpool_limits(1):
        times = [timeit.timeit(call, number=1)]
        while sum(times) < budget:
            times.append(timeit.timeit(call, number=1))
    return statistics.median(times)


def _status_mb(field):
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) / 1024 for line in lines if line.startswith(field))


def peak_mb():
    """The most resident memory that this process has held (Linux)."""
    return _status_mb("VmHWM")


def isolated(function, *args):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *args).result()


def report(table):
    table = pd.DataFrame(table)
    named = any(table.index.names)
    print(table.to_string(index=named, float_format="{:.4g}".format, na_rep=""), "\n", flush=True)


def ask_peer(script, question):
    """The JSON answer of a script in this folder, run by the peers' own Python."""
    command = [os.environ["PEER_PYTHON"], Path(__file__).with_name(script)]
    done = subprocess.run(
        command, input=json.dumps(question), stdout=subprocess.PIPE, text=True, check=True
    )
    return json.loads(done.stdout)
