"""Both papers reproduce in a copy of the package from which the other parts are deleted."""

import os
import shutil
import subprocess
import sys

import pandas as pd
from pandas.testing import assert_frame_equal

from vsgcore.files import PACKAGE, RESOURCES

TABLES = [
    "dvsg/table1.csv",
    "committee/table1.csv",
    "committee/table2.csv",
    "claims.csv",
    "agreement.csv",
]


def test_notebooks_01_to_08_run_without_bayes_table_and_apps(tmp_path):
    copy = tmp_path / "site/vsgcore"  # laid out as in a wheel
    shutil.copytree(PACKAGE, copy, ignore=shutil.ignore_patterns("bayes", "table", "apps"))
    for folder in ["notebooks", "figures"]:
        shutil.copytree(RESOURCES / folder, copy / folder, dirs_exist_ok=True)

    def python(*arguments):
        env = os.environ | {"PYTHONPATH": str(copy.parent)}
        command = [sys.executable, *arguments]
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    for part in ["bayes", "table", "apps"]:
        assert "ModuleNotFoundError" in python("-c", f"import vsgcore.{part}").stderr
    names = ["dvsg", "committee", "claims"]
    run = python("-m", "vsgcore", "reproduce", *names, "-p", "recompute", "false")
    assert run.returncode == 0, run.stderr
    assert len(list(tmp_path.glob("executed/0[1-8]*.ipynb"))) == 8
    for name in TABLES:
        fresh, committed = (pd.read_csv(root / "figures" / name) for root in [tmp_path, RESOURCES])
        assert_frame_equal(fresh, committed, rtol=1e-4, atol=0)
