"""Where the project's files are, and writing a set of files: all of them whole, or none."""

import contextlib
import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path


@contextlib.contextmanager
def naming_errors(path: Path) -> Iterator[None]:
    """An error names this file, not a hidden one beside it, and says what to do."""
    try:
        yield
    except OSError as error:
        advice = ""
        if isinstance(error, PermissionError):  # as Windows says of a file that is open
            advice = " If it is open in Excel or another program, close it and run this again."
        problem = f"Cannot write {path}: {error.strerror or error}."
        raise type(error)(f"{problem}{advice} No file was changed.") from error


def _hidden_beside(path: Path, ending: str) -> Path:
    return path.with_name(f".{path.name}.{os.getpid()}.{ending}")


def write_whole(contents: Mapping[Path, bytes], remove: Iterable[Path] = ()) -> None:
    """Write these files and remove those or, if any step fails, leave all as they were.

    The old files step aside before a new one moves in. Windows refuses that for an open file.
    """
    drafts = {path: _hidden_beside(path, "part") for path in contents}
    backups = {path: _hidden_beside(path, "old") for path in [*contents, *remove] if path.is_file()}
    with contextlib.ExitStack() as undo:
        for path, draft in drafts.items():
            with naming_errors(path):
                path.parent.mkdir(parents=True, exist_ok=True)
                undo.callback(draft.unlink, missing_ok=True)
                draft.write_bytes(contents[path])
        for path, backup in backups.items():
            with naming_errors(path):
                path.replace(backup)
            undo.callback(backup.replace, path)
        for path, draft in drafts.items():
            with naming_errors(path):
                draft.replace(path)
            undo.callback(path.unlink)
        undo.pop_all()
    for backup in backups.values():
        # All is delivered by now. Windows may still refuse this, as for a read-only file.
        with contextlib.suppress(OSError):
            backup.unlink()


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
