"""Run notebooks through papermill, tidy them, and put what they wrote in place.

Notebooks write to a scratch folder. Only this module writes a checkout's committed figures.
"""

import logging
import shutil
import sys
import tempfile
from collections.abc import Mapping, Sequence
from hashlib import sha256
from pathlib import Path

import nbformat
import papermill
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode

from vsgcore.files import (
    UNFINISHED,
    check_outside_figures,
    check_writable,
    files_in,
    is_checkout,
    write_whole,
)
from vsgcore.jupyter import parameters, record
from vsgcore.jupyter.catalog import NOTEBOOKS, checkout_of, find, short_name
from vsgcore.jupyter.folder import Folder
from vsgcore.jupyter.kernel import Kernel
from vsgcore.jupyter.parameters import Parameter, Values
from vsgcore.jupyter.tidy import as_bytes, tidy

_MAX_FOLDER_NAME = 120  # characters: file systems limit the length of a name


class NotebookError(RuntimeError):
    """A notebook did not run to its end."""


def reproduce(names: Sequence[str], words: Mapping[str, str], out: Path | None) -> list[Path]:
    """Check the parameters, then run the notebooks. Returns the files written.

    `words` are the parameters as typed. Without `out`, files go to the working folder, or below
    `runs` if a parameter changes the results or if they would replace a checkout's figures with
    those of someone's own notebook.
    """
    paths = find(names, Path("notebooks") if is_checkout(Path()) else NOTEBOOKS)
    values_by_notebook = _values_by_notebook(paths, words)

    changed: dict[str, object] = {}
    for path, values in values_by_notebook.items():
        differences = _differences(path, values)
        for name, (value, default) in differences.items():
            print(f"{path.stem}: {name} = {value!r} (default {default!r})", flush=True)
            if name not in parameters.PLUMBING:
                changed[name] = value

    if out is None:
        out = _default_out(paths, changed)
    is_official = not changed and all(checkout_of(path) == out.resolve() for path in paths)
    if not is_official:
        check_writable(out / "figures")

    written = []
    with Kernel() as kernel:
        for path, values in values_by_notebook.items():
            written += _execute_and_write(path, values, out, kernel, is_official)

    if any(values.get("recompute") for values in values_by_notebook.values()):
        shutil.rmtree(UNFINISHED, ignore_errors=True)  # there is nothing left to resume
    return list(dict.fromkeys(written))  # each once, in order


def parameters_of(path: Path) -> dict[str, Parameter]:
    """What the notebook's cell tagged `parameters` declares."""
    cell = parameters.tagged_cell(nbformat.read(path, as_version=4))
    if cell is None:
        raise ValueError(f"{path.name} has no cell tagged 'parameters'.")
    return parameters.parse_cell(cell.source)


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


def _committed_values(path: Path) -> dict[str, object]:
    """The parameters that made the committed figures of one of the project's own notebooks."""
    checkout = checkout_of(path)
    return record.read(checkout / "figures", short_name(path)) if checkout else {}


def _differences(path: Path, values: Values) -> dict[str, tuple[object, object]]:
    """The value and the default of each parameter in which the two differ.

    A notebook may have been saved with other values, so its committed record has a say in what
    the defaults are. A name that only one of the two has is no difference.
    """
    saved = _defaults_of(path)
    if "recompute" in saved:
        saved["recompute"] = True  # this command's default
    used = {**saved, **values}
    return {
        name: (value, defaults[name])
        for defaults in [saved, _committed_values(path)]
        for name, value in used.items()
        if name in defaults and value != defaults[name]
    }


def _default_out(paths: Sequence[Path], changed: Values) -> Path:
    if changed:
        settings = [f"{name}={value}" for name, value in sorted(changed.items())]
        return Path("runs", _folder_name(settings))
    others = [path.stem for path in paths if checkout_of(path) != Path.cwd()]
    if others and is_checkout(Path()):
        return Path("runs", _folder_name(others))
    return Path()


def _folder_name(parts: Sequence[str]) -> str:
    """As `draw=3,reading=textbook`, in characters that every file system takes."""
    text = ",".join(parts)
    safe = "".join(char if char.isalnum() or char in ",=.-" else "_" for char in text)
    if len(safe) <= _MAX_FOLDER_NAME:
        return safe
    digest = sha256(text.encode()).hexdigest()[:8]  # keeps a sweep's runs apart
    return f"{safe[:_MAX_FOLDER_NAME]},{digest}"


def _execute_and_write(
    path: Path, values: Values, out: Path, kernel: Kernel, is_official: bool
) -> list[Path]:
    """Run one notebook, and put it and its files below `out`. Returns their paths.

    An official run is that of a checkout's own notebooks, with their defaults, into the checkout.
    """
    source = path.read_bytes()
    files, notebook = execute(path, values, kernel)

    figures = out / "figures"
    if "_your_" in path.stem:  # reports share their file names, so each has a folder
        figures /= short_name(path)
    contents = {figures / name: data for name, data in files.items()}
    if is_official:
        _check_made_with_defaults(path, files)
    else:
        for file in contents:
            check_outside_figures(file)

    # The executed notebook has every cell of its source, unless that was saved during the run.
    if is_official and path.read_bytes() == source:
        contents[out / "notebooks" / path.name] = as_bytes(notebook)
        write_whole(contents)
        return list(contents)
    write_whole(contents)
    executed = Folder(out / "executed", writer=path.name, sources=[str(path)])
    return [*contents, *executed.write({path.name: as_bytes(notebook)})]


def _check_made_with_defaults(path: Path, files: Mapping[Path, bytes]) -> None:
    """A cell other than the parameters cell can set a parameter too, as the run's record shows."""
    data = files.get(record.path_of(short_name(path)))
    used = record.values_in(data) if data else {}
    changed = parameters.changes(used, _committed_values(path))
    if changed:
        raise ValueError(
            f"{path.name} sets {', '.join(changed)} outside its parameters cell, so the committed "
            "figures were left as they are. Use -p, or choose another folder with --out."
        )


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
