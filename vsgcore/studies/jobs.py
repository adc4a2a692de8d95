"""Running many seeded jobs, on this machine or on a Dask cluster, with a progress bar."""

import contextlib
import os
import pickle
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from numbers import Integral
from pathlib import Path
from typing import Any

import joblib
import psutil
from joblib import Parallel, delayed, parallel_config
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from vsgcore.files import write_whole

CONNECT_SECONDS = 4  # to wait for a scheduler, before saying that none answered


@contextlib.contextmanager
def cluster(scheduler: str) -> Iterator[None]:
    """Send joblib's work to the Dask scheduler at this address."""
    try:
        from distributed import Client
    except ImportError as error:
        raise ImportError("A scheduler needs the dask extra: pip install '.[dask]'") from error
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS)
    except OSError as error:
        raise ConnectionError(f"No Dask scheduler answered at {scheduler}.") from error
    with client, parallel_config(backend="dask"):
        yield


def _leave_with(parent_id: int) -> None:
    """Make this worker exit when its parent does, even if the parent is killed outright."""

    def watch() -> None:
        with contextlib.suppress(psutil.NoSuchProcess):
            parent = psutil.Process(parent_id)
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.3)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextlib.contextmanager
def _this_machine() -> Iterator[None]:
    """One thread for each job, here and in the workers."""
    start = {"initializer": _leave_with, "initargs": (os.getpid(),)}
    with parallel_config("loky", inner_max_num_threads=1, **start), threadpool_limits(1):
        yield


def run_jobs(
    job: Callable[..., Any],
    tasks: Iterable[tuple[Any, ...]],
    label: str,
    n_jobs: int | None = -1,
    scheduler: str = "",
    resume: Path | None = None,
) -> list[Any]:
    """`[job(*task) for task in tasks]`, in parallel. A task carries its own seed.

    Each result is kept in the folder `resume`, if given, and is not computed again.
    """
    if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
        raise ValueError(f"n_jobs must be None or a whole number other than 0; got {n_jobs!r}.")
    tasks = list(tasks)
    paths = [resume / joblib.hash((job.__name__, task)) for task in tasks] if resume else []
    results = {}
    for i, path in enumerate(paths):
        if path.exists():
            results[i] = pickle.loads(path.read_bytes())
    to_run = [i for i in range(len(tasks)) if i not in results]

    with cluster(scheduler) if scheduler else _this_machine():
        parallel = Parallel(-1 if scheduler else n_jobs, return_as="generator")
        finished = parallel(delayed(job)(*tasks[i]) for i in to_run)
        for i, result in zip(to_run, _progress(finished, label, len(to_run)), strict=True):
            results[i] = result
            if resume:
                write_whole({paths[i]: pickle.dumps(result)})
    return [results[i] for i in range(len(tasks))]


def _progress(results: Iterable[Any], label: str, count: int) -> Iterable[Any]:
    """A bar for a person who is watching. It is text, since a widget would not survive saving."""
    if "VSGCORE_TERMINAL" in os.environ:  # the command passes it on, below its own bar
        return tqdm(results, label, count, leave=False, position=1, ncols=70)
    if "JPY_SESSION_NAME" in os.environ:  # JupyterLab, which would show stderr in red
        return tqdm(results, label, count, leave=False, file=sys.stdout)
    return tqdm(results, label, count, leave=False, disable=not sys.stderr.isatty())
