"""Where the project's files are, and writing files so that a crash never leaves half of one."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from pathlib import Path


def write_whole(contents: Mapping[Path, bytes]) -> None:
    """Write each file beside its place, and move them in only once all are complete."""
    drafts = {path: path.with_name(f".{path.name}.{os.getpid()}.part") for path in contents}
    try:
        for path, draft in drafts.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(contents[path])
        for path, draft in drafts.items():
            draft.replace(path)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)


def files_in(folder: Path) -> dict[Path, bytes]:
    """Every file below the folder, by its path within it."""
    found = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in found}


def check_writable(folder: Path) -> None:
    """Refuse a folder that cannot be made or written to, before the work and without making it."""
    check_outside_figures(folder)
    nearest = folder.absolute()
    while not nearest.exists() and nearest != nearest.parent:
        nearest = nearest.parent
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise ValueError(
            f"Cannot write to {folder}: {nearest} is not a folder that you can change."
        )


def check_outside_figures(path: Path) -> None:
    """Refuse a place among a checkout's committed figures."""
    resolved = path.resolve()  # follows links and `..`
    spelled = Path(os.path.normpath(path.absolute()))  # in case `figures` is itself a link
    for place in [resolved, *resolved.parents, spelled, *spelled.parents]:
        # macOS takes `Figures` for the same folder, and `resolve` keeps the spelling.
        if place.name.lower() == "figures" and is_checkout(place.parent):
            raise ValueError(
                f"Cannot write to {path}: {place} holds the committed figures. Only `vsgcore "
                "reproduce` writes there, from the project's own notebooks with their default "
                "parameters. Choose another folder, such as runs/mine."
            )


def is_checkout(folder: Path) -> bool:
    """Whether this folder holds the project's source, with its committed notebooks and figures."""
    return (folder / "vsgcore" / "cli.py").is_file() and (folder / "notebooks").is_dir()


def source_hash(paths: Iterable[Path]) -> str:
    """A short name that changes whenever the contents of these files do."""
    contents = b"".join(path.read_bytes() for path in sorted(paths))
    return hashlib.sha256(contents).hexdigest()[:12]


UNFINISHED = Path("runs", "unfinished")  # the audit's finished jobs, until it has run to its end

# Where `notebooks` and `figures` are: beside the package in a checkout, inside it in a wheel.
PACKAGE = Path(__file__).parent
RESOURCES = PACKAGE.parent if is_checkout(PACKAGE.parent) else PACKAGE
