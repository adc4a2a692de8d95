import pytest


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The commands write to the current folder, so each test gets an empty one."""
    monkeypatch.chdir(tmp_path)
