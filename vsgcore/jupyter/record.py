"""The record of what made a run's figures.

Beside its figures, a notebook writes `parameters/NAME.json`: its name, the version of vsgcore, and
every parameter that can affect results.
"""

import json
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

from vsgcore.jupyter import parameters


def path_of(notebook: str) -> Path:
    return Path("parameters", f"{notebook}.json")


def as_bytes(notebook: str, values: Mapping[str, Any]) -> bytes:
    kept = {name: value for name, value in values.items() if name not in parameters.PLUMBING}
    record = {"notebook": notebook, "version": version("vsgcore"), "parameters": kept}
    return (json.dumps(record, indent=2, default=repr) + "\n").encode()


def values_in(data: bytes) -> dict[str, Any]:
    return json.loads(data)["parameters"]


def read(figures: Path, notebook: str) -> dict[str, Any]:
    """The values that made the notebook's files in this folder. Without a record, none."""
    path = figures / path_of(notebook)
    try:
        return values_in(path.read_bytes())
    except FileNotFoundError:
        return {}
    except (ValueError, KeyError, TypeError):
        raise ValueError(f"The record {path} is damaged. Restore it, or delete it.") from None
