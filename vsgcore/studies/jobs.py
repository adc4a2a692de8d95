"""Running many seeded jobs, on this machine or on a Dask cluster, with a progress bar."""

import contextlib
import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import tqdm.auto
from joblib import Parallel, delayed, parallel_config
from threadpoolctl import threadpool_limits

from vsgcore.checks import check_whole

CONNECT_SECONDS = 4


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


def _leave_with(parent: int) -> None:
    """Make this worker exit when its parent does, even if the parent is killed outright."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.3)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextlib.contextmanager
def _this_machine() -> Iterator[None]:
    workers = parallel_config("loky", initializer=_leave_with, initargs=(os.getpid(),))
    with workers, threadpool_limits(1):
        yield


def run_jobs(
    job: Callable[..., Any],
    tasks: Iterable[tuple[Any, ...]],
    label: str,
    n_jobs: int = -1,
    scheduler: str = "",
) -> list[Any]:
    """`[job(*task) for task in tasks]`, in parallel. A task carries its own seed."""
    check_whole("n_jobs", n_jobs, low=-1)
    calls = [delayed(job)(*task) for task in tasks]
    with cluster(scheduler) if scheduler else _this_machine():
        results = Parallel(-1 if scheduler else n_jobs, return_as="generator")(calls)
        return list(_progress(results, label, len(calls)))


def _progress(results: Iterable[Any], label: str, count: int) -> Iterable[Any]:
    """A bar for a person who is watching. Under plain papermill and nbval it would be noise."""
    if "VSGCORE_TERMINAL" in os.environ:  # the command passes it on, below its own bar
        return tqdm.tqdm(results, label, count, leave=False, position=1, ncols=70)
    watched = sys.stderr.isatty() or "JPY_SESSION_NAME" in os.environ  # set by JupyterLab
    return tqdm.auto.tqdm(results, label, count, leave=False, disable=not watched)
