"""The project's own notebooks, and the names by which `reproduce` finds any notebook."""

import re
from collections.abc import Sequence
from fnmatch import filter as matching
from pathlib import Path

from vsgcore.files import RESOURCES, is_checkout

NOTEBOOKS = RESOURCES / "notebooks"
# Listed, because a user's copy may lie in the same folder and have any name.
OWN = (
    "00_start_here.ipynb",
    "01_dvsg_data.ipynb",
    "02_dvsg_algorithm.ipynb",
    "03_dvsg_results.ipynb",
    "04_committee_algorithm.ipynb",
    "05_committee_mackey_glass.ipynb",
    "06_committee_sunspots.ipynb",
    "07_claims_audit.ipynb",
    "08_claims_sensitivity.ipynb",
    "09_future_work.ipynb",
    "10_explorer.ipynb",
    "11_your_table.ipynb",
    "12_your_series.ipynb",
    "13_real_tables.ipynb",
    "14_your_trials.ipynb",
)
# The names that stand for several of them, and the pattern of their file names.
GROUPS = {"dvsg": "*_dvsg_*", "committee": "*_committee_*", "claims": "*_claims_*", "all": "*"}


def checkout_of(path: Path) -> Path | None:
    """The checkout that has this file as one of the project's own notebooks, if any has."""
    folder = path.resolve().parent
    if path.name in OWN and folder.name == "notebooks" and is_checkout(folder.parent):
        return folder.parent
    return None


def short_name(path: Path) -> str:
    """As `dvsg_data`, for `01_dvsg_data.ipynb`. A name without a number stays whole."""
    return re.sub(r"^\d+_", "", path.stem)


def find(names: Sequence[str], folder: Path = NOTEBOOKS) -> list[Path]:
    """The notebooks meant by group names, notebook names (the number is optional) and paths."""
    found = {path for name in names for path in _notebooks_named(name, folder)}
    # The first notebook sums up the others, so it runs last.
    return sorted(found, key=lambda path: (path.stem.endswith("start_here"), path))


def _notebooks_named(name: str, folder: Path) -> list[Path]:
    if name in GROUPS:
        return [folder / file for file in matching(OWN, GROUPS[name])]
    if name.endswith(".ipynb") and Path(name).is_file():
        return [Path(name)]
    # Where a copy has the same short name, the project's own comes later and wins.
    paths = sorted(folder.glob("*.ipynb"), key=lambda path: (path.name in OWN, path))
    known = {short_name(path): path for path in paths}
    wanted = short_name(Path(name))
    if wanted not in known:
        raise ValueError(f"No notebook {name!r}. Choose from: {', '.join([*GROUPS, *known])}.")
    return [known[wanted]]
