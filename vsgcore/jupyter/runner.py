"""Run a notebook through papermill, tidy it, and put what it wrote in place."""

import contextlib
import logging
import shutil
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import nbformat
import papermill
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import run_sync
from nbclient.exceptions import DeadKernelError
from traitlets import default

from vsgcore.files import RESOURCES, UNFINISHED, files_in, is_checkout, write_whole
from vsgcore.jupyter import parameters, record
from vsgcore.jupyter.tidy import as_bytes, tidy

NOTEBOOKS = RESOURCES / "notebooks"
GROUPS = {"dvsg": "*_dvsg_*", "committee": "*_committee_*", "claims": "*_claims_*", "all": "*"}


class NotebookError(RuntimeError):
    """A notebook did not run to its end."""


class Kernel(AsyncKernelManager):
    """A kernel in this interpreter, whatever the user's `python3` kernelspec says.

    Notebooks take turns in it, so that the libraries load and joblib's workers start only once.
    """

    _client: Any = None

    @default("shutdown_wait_time")
    def _brief_wait(self) -> float:
        return 1.0  # a kernel that ran joblib would sit out the usual five seconds

    @default("kernel_spec_manager")
    def _no_installed_specs(self) -> KernelSpecManager:
        return KernelSpecManager(kernel_dirs=[])

    def client(self, **options: Any) -> Any:
        """papermill opens one for each notebook, and leaves it open."""
        self._hang_up()
        self._client = super().client(**options)
        return self._client

    def _hang_up(self) -> None:
        if self._client:
            self._client.stop_channels()

    def forget(self) -> None:
        """Clear the last notebook's variables and history."""
        if self._client:
            run_sync(self._client.execute_interactive)("get_ipython().reset()", silent=True)

    def close(self) -> None:
        """Ask, without the SIGINT that is usually sent first and can print a false alarm."""
        if run_sync(self.is_alive)():
            run_sync(self.request_shutdown)()
            run_sync(self.finish_shutdown)()
        self._hang_up()
        run_sync(self.cleanup_resources)()


def find(names: Sequence[str], folder: Path = NOTEBOOKS) -> list[Path]:
    """The notebooks meant by group names, notebook names (the number is optional) and paths."""
    known = {path.stem[3:]: path for path in sorted(folder.glob("*.ipynb"))}
    found = []
    for name in names:
        if name in GROUPS:
            found += sorted(folder.glob(f"{GROUPS[name]}.ipynb"))
        elif name.endswith(".ipynb") and Path(name).is_file():
            found.append(Path(name))
        elif (short := Path(name).stem.lstrip("0123456789_")) in known:
            found.append(known[short])
        else:
            raise ValueError(f"No notebook {name!r}. Choose from: {', '.join([*GROUPS, *known])}.")
    # The first notebook sums up the others, so it runs last.
    return sorted(set(found), key=lambda path: (path.stem.endswith("start_here"), path))


def parameters_of(path: Path) -> dict[str, parameters.Parameter]:
    for cell in nbformat.read(path, as_version=4).cells:
        if "parameters" in cell.metadata.get("tags", []):
            return parameters.declared(cell.source)
    raise ValueError(f"{path.name} has no cell tagged 'parameters'.")


def reproduce(names: Sequence[str], words: Mapping[str, str], out: Path | None) -> list[Path]:
    """Check the parameters, then run the notebooks. Returns the files written."""
    paths = find(names, Path("notebooks") if is_checkout(Path()) else NOTEBOOKS)
    declared = {path: parameters_of(path) for path in paths}
    known = {name: parameter for own in declared.values() for name, parameter in own.items()}
    known.pop("out_dir", None)  # --out sets it
    given = {name: parameters.from_text(text, known.get(name)) for name, text in words.items()}
    parameters.check(given, known)
    given.setdefault("recompute", True)  # a notebook that can read saved results must not
    values = {path: {k: v for k, v in given.items() if k in own} for path, own in declared.items()}
    changed: dict[str, Any] = {}
    for path in paths:
        defaults = {name: parameter.default for name, parameter in declared[path].items()}
        changed |= parameters.changes(values[path], defaults)
        if is_checkout(Path()):  # a notebook that was saved with other values has changed too
            changed |= record.changes(Path("figures"), path.stem[3:], defaults | values[path])
    if out is None:
        out = Path("runs", _folder_name(changed)) if changed else Path()
    if changed and is_checkout(out):
        raise ValueError(record.refusal(changed))
    with contextlib.closing(Kernel()) as kernel:
        written = [file for path in paths for file in _deliver(path, values[path], out, kernel)]
    if any(own.get("recompute") for own in values.values()):
        shutil.rmtree(UNFINISHED, ignore_errors=True)
    return list(dict.fromkeys(written))


def _deliver(path: Path, values: Mapping[str, Any], out: Path, kernel: Kernel) -> list[Path]:
    """Run one notebook, and put it and its files in place."""
    in_place = is_checkout(out) and path.resolve().parent == out.resolve() / "notebooks"
    executed = out / ("notebooks" if in_place else "executed") / path.name
    files, notebook = execute(path, values, kernel)
    report = path.stem[3:] if "_your_" in path.stem else ""  # reports share their file names
    contents = {out / "figures" / report / name: data for name, data in files.items()}
    record.guard_files(contents)
    write_whole(contents | {executed: as_bytes(notebook)})
    return [*contents, executed]


def _folder_name(changed: Mapping[str, Any]) -> str:
    words = ",".join(f"{name}={value}" for name, value in sorted(changed.items()))
    return "".join(c if c.isalnum() or c in ",=.-" else "_" for c in words)[:120]


def execute(path: Path, values: Mapping[str, Any], kernel: Kernel) -> tuple[dict[Path, bytes], Any]:
    """Run in a scratch folder. Returns the files that it wrote, and the executed notebook."""
    declared = parameters_of(path)
    logging.getLogger("papermill").setLevel(logging.CRITICAL)
    kernel.forget()
    with tempfile.TemporaryDirectory() as scratch:
        try:
            notebook = papermill.execute_notebook(
                nbformat.read(path, as_version=4),  # given a path, it trips over a `{`
                None,
                {**values, **({"out_dir": scratch} if "out_dir" in declared else {})},
                kernel_name="python3",
                km=kernel,
                extra_arguments=["--HistoryManager.enabled=False", "--log-level=ERROR"],
                stderr_file=sys.stderr,
                progress_bar={"desc": path.stem},
            )
        except papermill.PapermillExecutionError as error:
            raise NotebookError(_failure(path, error)) from None
        except DeadKernelError:
            raise NotebookError(f"{path.name} was stopped, or its kernel died.") from None
        files = files_in(Path(scratch))
    for cell in notebook.cells:  # papermill takes sys.exit(0) for success
        if any(output.output_type == "error" for output in cell.get("outputs", [])):
            raise NotebookError(f"{path.name} exited early, in the cell:\n{cell.source}")
    defaults = {name: parameter.default for name, parameter in declared.items()}
    return files, tidy(notebook, parameters.changes(values, defaults))


def _failure(path: Path, error: Any) -> str:
    first_line = error.source.strip().splitlines()[0]
    place = f"{path.name} failed in cell [{error.exec_count}], `{first_line}`"
    return f"{place}\n{error.ename}: {error.evalue}"
