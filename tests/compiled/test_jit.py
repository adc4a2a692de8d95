import os
import shutil
import subprocess
import sys

import pytest

from vsgcore.files import PACKAGE

CALLEE = "from vsgcore.compiled.jit import kernel_part\n@kernel_part\ndef part(): return {}\n"
CALLER = """
from vsgcore.compiled.jit import kernel
from vsgcore.networks.callee import part
@kernel
def whole(): return part()
"""
RUN = "from vsgcore.bayes.caller import whole; print(whole(), sum(whole.stats.cache_hits.values()))"


def start(code, folder, env):
    command = [sys.executable, "-B", "-c", code]
    return subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.PIPE, text=True)


@pytest.mark.parametrize("writable", ["package", "home", "nothing"])
def test_an_edited_callee_is_compiled_again_wherever_the_cache_is(tmp_path, writable):
    if writable != "package" and os.name == "nt":
        pytest.skip("On Windows, no variable moves the user's cache folder")
    copy = tmp_path / "vsgcore"
    shutil.copytree(PACKAGE, copy, ignore=shutil.ignore_patterns("__pycache__"))
    (copy / "bayes/caller.py").write_text(CALLER)
    env = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    home = os.devnull if writable == "nothing" else str(tmp_path)
    env |= {"HOME": home, "XDG_CACHE_HOME": home}
    if writable != "package":  # a file in the folder's place stops even root
        (copy / "bayes/__pycache__").touch()

    def results(value, n_processes):
        (copy / "networks/callee.py").write_text(CALLEE.format(value))
        processes = [start(RUN, tmp_path, env) for _ in range(n_processes)]
        return [process.communicate()[0].split() for process in processes]

    assert [value for value, _ in results(1, n_processes=2)] == ["1", "1"]  # two cold starts
    assert results(1, 1) == [["1", "0" if writable == "nothing" else "1"]]
    assert results(2, 1) == [["2", "0"]]


@pytest.mark.parametrize("suffix", ["nbi", "nbc"], ids=["index", "machine code"])
@pytest.mark.parametrize("n_bytes", [0, 20])
def test_a_cache_file_that_was_cut_short_is_made_again(tmp_path, suffix, n_bytes):
    source = "from vsgcore.compiled.jit import kernel\n@kernel\ndef whole(): return 7\n"
    (tmp_path / "caller.py").write_text(source)
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}

    def value_and_cache_hits():
        return start(RUN.replace("vsgcore.bayes.", ""), tmp_path, env).communicate()[0].split()

    assert value_and_cache_hits() == ["7", "0"]
    (damaged,) = tmp_path.rglob(f"*.{suffix}")
    damaged.write_bytes(damaged.read_bytes()[:n_bytes])
    assert value_and_cache_hits() == ["7", "0"]
    assert value_and_cache_hits() == ["7", "1"]


def test_switching_the_compiler_off_is_named():
    command = [sys.executable, "-c", "from vsgcore import NetRegressor"]
    env = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    result = subprocess.run(command, env=env, capture_output=True, text=True)
    assert result.stderr.endswith("unset NUMBA_DISABLE_JIT.\n")
