import os

import pytest
from threadpoolctl import threadpool_info

from vsgcore.audit.dvsg_experiments import SHARED_SEEDS, on_sample
from vsgcore.studies.jobs import run_jobs
from vsgcore.studies.readings import DVSGReading


@pytest.mark.parametrize("n_jobs", [None, -2, 1, 2])
def test_n_jobs_follows_joblib(n_jobs):
    assert run_jobs(pow, [(2, 3), (3, 2)], "", n_jobs) == [8, 9]


@pytest.mark.parametrize("n_jobs", [0, 1.5, "all"])
def test_a_bad_n_jobs_is_refused(n_jobs):
    with pytest.raises(ValueError, match="n_jobs must"):
        run_jobs(pow, [], "", n_jobs)


def test_workers_get_one_thread_whatever_the_environment_says(monkeypatch):
    def threads():
        import numpy  # noqa: F401

        return os.environ["OMP_NUM_THREADS"], max(x["num_threads"] for x in threadpool_info())

    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "2")
    assert run_jobs(threads, [()] * 2, "", n_jobs=2) == [("1", 1)] * 2


def test_in_jupyterlab_progress_is_text_that_wipes_itself(monkeypatch, capsys):
    monkeypatch.setenv("JPY_SESSION_NAME", "mine.ipynb")
    run_jobs(pow, [(2, 3)], "Powers", n_jobs=1)
    text = capsys.readouterr().out
    assert "Powers:" in text
    assert text.split("\r")[-2].isspace()


def test_fits_are_timed_even_if_the_thread_clock_is_coarse_as_on_windows(monkeypatch):
    monkeypatch.setattr("time.thread_time", lambda: 0.0)
    records = on_sample({0: DVSGReading(n_pilot_runs=1)}, SHARED_SEEDS, 4, 1, 2).to_dict("records")
    assert all(record["seconds"] > 0 for record in records)


def test_interrupted_jobs_resume_where_they_stopped(tmp_path):
    calls, stop = [], {2}

    def job(n):
        if n in stop:
            raise KeyboardInterrupt
        calls.append(n)
        return n * n

    with pytest.raises(KeyboardInterrupt):
        run_jobs(job, [(0,), (1,), (2,), (3,)], "", 1, resume=tmp_path)
    stop.clear()
    assert run_jobs(job, [(3,), (2,), (1,), (0,)], "", 1, resume=tmp_path) == [9, 4, 1, 0]
    assert calls == [0, 1, 3, 2]
