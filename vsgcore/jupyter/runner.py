"""Run notebooks through papermill, tidy them, and put what they wrote in place."""

import contextlib
import logging
import shutil
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import nbformat
import papermill
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode

from vsgcore.files import RESOURCES, UNFINISHED, files_in, is_checkout, write_whole
from vsgcore.jupyter import parameters, record
from vsgcore.jupyter.kernel import Kernel
from vsgcore.jupyter.parameters import Parameter, Values
from vsgcore.jupyter.tidy import as_bytes, tidy

NOTEBOOKS = RESOURCES / "notebooks"
# The names that stand for several notebooks, and the pattern of their file names.
GROUPS = {"dvsg": "*_dvsg_*", "committee": "*_committee_*", "claims": "*_claims_*", "all": "*"}
_MAX_FOLDER_NAME = 120  # characters: file systems limit the length of a name


class NotebookError(RuntimeError):
    """A notebook did not run to its end."""


def reproduce(names: Sequence[str], words: Mapping[str, str], out: Path | None) -> list[Path]:
    """Check the parameters, then run the notebooks. Returns the files written.

    `words` are the parameters as typed. Without `out`, files go to the working folder, or below
    `runs` if a parameter changes the results.
    """
    paths = find(names, Path("notebooks") if is_checkout(Path()) else NOTEBOOKS)
    values_by_notebook = _values_by_notebook(paths, words)

    changed: dict[str, object] = {}
    for path, values in values_by_notebook.items():
        changed |= _changed_parameters(path, values)
    if out is None:
        out = Path("runs", _folder_name(changed)) if changed else Path()
    if changed and is_checkout(out):
        raise ValueError(record.refusal(changed))

    written = []
    with contextlib.closing(Kernel()) as kernel:
        for path, values in values_by_notebook.items():
            written += _execute_and_write(path, values, out, kernel)

    if any(values.get("recompute") for values in values_by_notebook.values()):
        shutil.rmtree(UNFINISHED, ignore_errors=True)  # there is nothing left to resume
    return list(dict.fromkeys(written))  # each once, in order


def find(names: Sequence[str], folder: Path = NOTEBOOKS) -> list[Path]:
    """The notebooks meant by group names, notebook names (the number is optional) and paths."""
    found = {path for name in names for path in _notebooks_named(name, folder)}
    # The first notebook sums up the others, so it runs last.
    return sorted(found, key=lambda path: (path.stem.endswith("start_here"), path))


def _notebooks_named(name: str, folder: Path) -> list[Path]:
    if name in GROUPS:
        return list(folder.glob(f"{GROUPS[name]}.ipynb"))
    if name.endswith(".ipynb") and Path(name).is_file():
        return [Path(name)]
    known = {_short_name(path): path for path in sorted(folder.glob("*.ipynb"))}
    without_number = Path(name).stem.lstrip("0123456789_")
    if without_number not in known:
        raise ValueError(f"No notebook {name!r}. Choose from: {', '.join([*GROUPS, *known])}.")
    return [known[without_number]]


def _short_name(path: Path) -> str:
    """As `dvsg_data`, for `01_dvsg_data.ipynb`."""
    return path.stem[len("01_") :]


def parameters_of(path: Path) -> dict[str, Parameter]:
    """What the notebook's cell tagged `parameters` declares."""
    for cell in nbformat.read(path, as_version=4).cells:
        if "parameters" in cell.metadata.get("tags", []):
            return parameters.parse_cell(cell.source)
    raise ValueError(f"{path.name} has no cell tagged 'parameters'.")


def _defaults_of(path: Path) -> dict[str, object]:
    return {name: parameter.default for name, parameter in parameters_of(path).items()}


def _values_by_notebook(paths: Sequence[Path], words: Mapping[str, str]) -> dict[Path, Values]:
    """Give each value to the notebooks that declare it, and refuse one that none declares."""
    declared = {path: parameters_of(path) for path in paths}
    known: dict[str, Parameter] = {}
    for path in paths:
        known |= declared[path]
    known.pop("out_dir", None)  # --out sets it

    given = {name: parameters.from_text(text, known.get(name)) for name, text in words.items()}
    parameters.check(given, known)
    given.setdefault("recompute", True)  # to reproduce is to compute, not to read saved results
    return {
        path: {name: value for name, value in given.items() if name in declared[path]}
        for path in paths
    }


def _changed_parameters(path: Path, values: Values) -> dict[str, object]:
    """The parameters with which this run would not give the notebook's usual results."""
    defaults = _defaults_of(path)
    changed = parameters.changes(values, defaults)
    if is_checkout(Path()):  # a notebook that was saved with other values has changed too
        changed |= record.changes(Path("figures"), _short_name(path), {**defaults, **values})
    return changed


def _folder_name(changed: Values) -> str:
    """As `draw=3,reading=textbook`, in characters that every file system takes."""
    text = ",".join(f"{name}={value}" for name, value in sorted(changed.items()))
    safe = "".join(char if char.isalnum() or char in ",=.-" else "_" for char in text)
    return safe[:_MAX_FOLDER_NAME]


def _execute_and_write(path: Path, values: Values, out: Path, kernel: Kernel) -> list[Path]:
    """Run one notebook, and put it and its files below `out`. Returns their paths."""
    files, notebook = execute(path, values, kernel)

    figures = out / "figures"
    if "_your_" in path.stem:  # reports share their file names, so each has a folder
        figures /= _short_name(path)
    contents = {figures / name: data for name, data in files.items()}
    record.guard_files(contents)

    contents[_path_of_executed(path, out)] = as_bytes(notebook)
    write_whole(contents)
    return list(contents)


def _path_of_executed(path: Path, out: Path) -> Path:
    """A checkout's own notebook is replaced by the executed one. Any other gets a copy."""
    if is_checkout(out) and path.resolve().parent == out.resolve() / "notebooks":
        return out / "notebooks" / path.name
    return out / "executed" / path.name


def execute(path: Path, values: Values, kernel: Kernel) -> tuple[dict[Path, bytes], NotebookNode]:
    """Run a notebook. Returns the files that it saved, and the executed notebook.

    It saves to a scratch folder, so that one that fails halfway spoils no earlier results.
    """
    defaults = _defaults_of(path)
    kernel.clear_variables()
    with tempfile.TemporaryDirectory() as scratch:
        injected = dict(values)
        if "out_dir" in defaults:
            injected["out_dir"] = scratch
        notebook = _run_papermill(path, injected, kernel)
        files = files_in(Path(scratch))
    _check_ran_to_end(path, notebook)
    changed = parameters.changes(values, defaults)
    return files, tidy(notebook, changed)


def _run_papermill(path: Path, values: Values, kernel: Kernel) -> NotebookNode:
    logging.getLogger("papermill").setLevel(logging.CRITICAL)  # we report failures ourselves
    # Given a path, papermill formats it, and trips over a `{` in a folder's name.
    notebook = nbformat.read(path, as_version=4)
    try:
        return papermill.execute_notebook(
            notebook,
            output_path=None,
            parameters=values,
            kernel_name="python3",
            km=kernel,
            extra_arguments=["--HistoryManager.enabled=False", "--log-level=ERROR"],
            stderr_file=sys.stderr,
            progress_bar={"desc": path.stem},
        )
    except papermill.PapermillExecutionError as error:
        raise NotebookError(_describe_failure(path, error)) from None
    except DeadKernelError:
        raise NotebookError(f"{path.name} was stopped, or its kernel died.") from None


def _describe_failure(path: Path, error: papermill.PapermillExecutionError) -> str:
    first_line = error.source.strip().splitlines()[0]
    place = f"{path.name} failed in cell [{error.exec_count}], `{first_line}`"
    return f"{place}\n{error.ename}: {error.evalue}"


def _check_ran_to_end(path: Path, notebook: NotebookNode) -> None:
    """papermill takes `sys.exit(0)` for success, but the cell still holds an error."""
    for cell in notebook.cells:
        if any(output.output_type == "error" for output in cell.get("outputs", [])):
            raise NotebookError(f"{path.name} exited early, in the cell:\n{cell.source}")
