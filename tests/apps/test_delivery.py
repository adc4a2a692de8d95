"""A command delivers all of its files or none, also beside Excel or another run."""

import errno
import json
import os
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from pathlib import Path
from threading import Barrier

import pytest

from vsgcore.apps import commands
from vsgcore.cli import main
from vsgcore.files import files_in, write_whole
from vsgcore.jupyter import runner
from vsgcore.jupyter.folder import RECORD, Folder

START = ["suggest", "a.csv", "--goal", "max y", "--limit", "0 <= A <= 50"]
FILES = ["report.html", "suggestions.csv", "suggestions.ipynb", "suggestions.xlsx"]


@pytest.fixture(autouse=True)
def header(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.csv").write_text("A,y\n")


def visible(folder):
    return sorted(path.name for path in Path(folder).glob("[!.]*"))


def refuse(monkeypatch, owner, function, name):
    """As Windows refuses a file that is open, whichever argument it is."""
    real = getattr(owner, function)

    def guarded(*paths):
        if name in [Path(path).name for path in paths]:
            raise PermissionError(errno.EACCES, "Permission denied", str(paths[0]))
        return real(*paths)

    monkeypatch.setattr(owner, function, guarded)


@pytest.mark.parametrize("how", [(os, "replace"), (Path, "read_bytes")])
@pytest.mark.parametrize("name", FILES)
def test_an_open_file_is_named_and_nothing_changes(name, how, monkeypatch, capsys):
    assert main([*START, "--out", "out"]) == 0
    before = files_in(Path("out"))
    with monkeypatch.context() as patch:
        refuse(patch, *how, name)
        assert main([*START, "-n", "5", "--out", "out"]) == 1
    assert capsys.readouterr().err == (
        f"vsgcore: Cannot write {Path('out', name)}: Permission denied. If it is open in Excel or "
        "another program, close it and run this again. No file was changed.\n"
    )
    assert files_in(Path("out")) == before
    assert main([*START, "-n", "5", "--out", "out"]) == 0
    assert visible("out") == FILES


@pytest.mark.skipif(os.name != "nt", reason="only Windows refuses to move an open file")
def test_a_file_that_is_really_open_stops_the_delivery(capsys):
    assert main([*START, "--out", "out"]) == 0
    before = files_in(Path("out"))
    with Path("out/suggestions.xlsx").open("rb"):
        assert main([*START, "-n", "5", "--out", "out"]) == 1
    assert "suggestions.xlsx: " in capsys.readouterr().err
    assert files_in(Path("out")) == before


def test_a_backup_that_cannot_be_removed_does_not_fail_a_finished_delivery(monkeypatch):
    write_whole({Path("b.csv"): b"old"})
    refuse(monkeypatch, Path, "unlink", f".b.csv.{os.getpid()}.old")
    write_whole({Path("b.csv"): b"new"})
    assert Path("b.csv").read_bytes() == b"new"


def test_an_open_file_that_is_only_to_be_removed_stops_the_delivery_too(monkeypatch):
    folder = Folder(Path("out"), "writer", [])
    folder.write({"kept.csv": b"old", "stale.csv": b"old"})
    before = files_in(Path("out"))
    refuse(monkeypatch, os, "replace", "stale.csv")
    with pytest.raises(PermissionError, match=r"stale\.csv"):
        folder.write({"kept.csv": b"new"})
    assert files_in(Path("out")) == before


def test_files_that_have_moved_in_go_back_if_a_later_one_cannot():
    write_whole({Path("out/old.csv"): b"old"})
    Path("out/taken").mkdir()
    with pytest.raises(OSError, match=r"taken: .* No file was changed"):
        write_whole({Path("out", name): b"new" for name in ["old.csv", "new.csv", "taken"]})
    assert files_in(Path("out")) == {Path("old.csv"): b"old"}


def test_two_runs_that_start_together_get_a_folder_each(monkeypatch):
    real = commands.run_here

    def after_another_run(*given):
        monkeypatch.setattr(commands, "run_here", real)
        assert main([*START, "-n", "5"]) == 0
        return real(*given)

    monkeypatch.setattr(commands, "run_here", after_another_run)
    assert main([*START, "-n", "4"]) == 0
    for folder, n in [("a-suggestions", 4), ("a-suggestions-2", 5)]:
        assert visible(folder) == FILES
        assert f"design: {n} trials" in Path(folder, "report.html").read_text(encoding="utf-8")


def test_writers_that_finish_together_in_one_folder_lose_nothing():
    writers = [f"writer {k}" for k in range(8)]
    together = Barrier(len(writers))

    def write(writer):
        together.wait()
        return Folder(Path("out"), writer, []).write({"report.html": writer.encode()})

    with ThreadPoolExecutor(len(writers)) as pool:
        paths = [path for (path,) in pool.map(write, writers)]
    assert [path.read_text() for path in paths] == writers
    assert sorted(json.loads(Path("out", RECORD).read_text())) == writers


def test_the_record_of_version_0_4_still_tells_whose_files_they_are():
    old = sha256(b"old").hexdigest()
    record = {
        "TrialOptions": dict.fromkeys(["report.html", "suggestions.xlsx", "window.csv"], old),
        "suggestions": {"suggestions.ipynb": old},
    }
    write_whole({Path("out", name): b"old" for names in record.values() for name in names})
    Path("out", RECORD).write_text(json.dumps(record))
    assert main([*START, "--out", "out"]) == 0
    assert visible("out") == FILES
    assert b"old" not in files_in(Path("out")).values()


def test_a_delivered_notebook_finds_every_file_from_its_own_folder(monkeypatch):
    Path("b.csv").write_text("A\n1\n2\n")
    assert main([*START, "--candidates", "b.csv", "--out", "deep/out"]) == 0
    monkeypatch.chdir("deep/out")
    declared = runner.parameters_of(Path("suggestions.ipynb"))
    assert Path(declared["file"].default).samefile("../../a.csv")
    assert Path(declared["candidates"].default).samefile("../../b.csv")
