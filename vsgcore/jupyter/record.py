"""The record of what made a run's figures. It also guards the committed ones.

Beside its figures, a notebook writes `parameters/NAME.json`: its name, the version of vsgcore, and
every parameter that can affect results.
"""

import json
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

from vsgcore.files import is_checkout
from vsgcore.jupyter import parameters

FOLDER = "parameters"


def path_of(notebook: str) -> Path:
    return Path(FOLDER, f"{notebook}.json")


def as_bytes(notebook: str, values: Mapping[str, Any]) -> bytes:
    kept = {name: value for name, value in values.items() if name not in parameters.PLUMBING}
    record = {"notebook": notebook, "version": version("vsgcore"), "parameters": kept}
    return (json.dumps(record, indent=2, default=repr) + "\n").encode()


def read(figures: Path, notebook: str) -> dict[str, Any] | None:
    """The parameters that made this notebook's figures in that folder, if there are any."""
    path = figures / path_of(notebook)
    return json.loads(path.read_bytes())["parameters"] if path.is_file() else None


def refusal(changed: Mapping[str, Any]) -> str:
    words = ", ".join(f"{name}={value!r}" for name, value in changed.items())
    return (
        f"Changed parameters ({words}) would overwrite the committed figures. Choose another "
        f"folder. To replace them on purpose, first delete the record in figures/{FOLDER}."
    )


def guard(folder: Path, notebook: str, values: Mapping[str, Any]) -> None:
    """Refuse to write among a checkout's figures with parameters that did not make them."""
    for place in [folder.resolve(), *folder.resolve().parents]:
        if place.name == "figures" and is_checkout(place.parent):
            committed = read(place, notebook)
            if committed and (changed := parameters.changes(values, committed)):
                raise ValueError(refusal(changed))


def guard_files(contents: Mapping[Path, bytes]) -> None:
    """The same for a finished run, by the records among its files."""
    for path, data in contents.items():
        if path.parent.name == FOLDER:
            guard(path.parents[1], path.stem, json.loads(data)["parameters"])
