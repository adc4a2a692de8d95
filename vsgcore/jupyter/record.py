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


def changes(figures: Path, notebook: str, values: Mapping[str, Any]) -> dict[str, Any]:
    """How these parameters differ from the record in that folder, if it has one.

    A name that either side lacks is a difference, so a gap never switches the guard off.
    """
    path = figures / path_of(notebook)
    if not path.is_file():
        return {}
    recorded = json.loads(path.read_bytes())["parameters"]
    return parameters.changes({**dict.fromkeys(recorded, "undeclared"), **values}, recorded)


def refusal(changed: Mapping[str, Any]) -> str:
    words = ", ".join(f"{name}={value!r}" for name, value in changed.items())
    return (
        f"Changed parameters ({words}) would overwrite the committed figures. Choose another "
        f"folder. To replace them on purpose, first delete the record in figures/{FOLDER}."
    )


def guard(folder: Path, notebook: str, values: Mapping[str, Any]) -> None:
    """Refuse to write among a checkout's figures with parameters that did not make them."""
    for place in [folder.resolve(), *folder.resolve().parents]:
        committed = place.name == "figures" and is_checkout(place.parent)
        if committed and (changed := changes(place, notebook, values)):
            raise ValueError(refusal(changed))


def guard_files(contents: Mapping[Path, bytes]) -> None:
    """The same for a finished run, by the records among its files."""
    for path, data in contents.items():
        if path.parent.name == FOLDER:
            guard(path.parents[1], path.stem, json.loads(data)["parameters"])
