"""The project's own promises: its layers, its two ways in, its notebooks and its docs."""

import ast
import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import nbformat
import pytest
import yaml
from packaging.requirements import Requirement

from vsgcore import cli
from vsgcore.jupyter import runner

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# What each part may import. The papers' side never imports that for a user's data.
SHARED = {"arrays", "checks", "wording", "files", "base", "scaling"}
PAPERS = {"compiled", "datasets", "networks", "committee", "studies", "audit", "plots"}
MAY_IMPORT = {
    **{name: set() for name in SHARED},
    "compiled": set(),
    "datasets": set(),
    "networks": {"compiled"},
    "committee": {"compiled"},
    "studies": {"datasets", "networks", "committee"},
    "audit": {"datasets", "networks", "committee", "studies"},
    "plots": PAPERS,
    "jupyter": {"plots"},
    "bayes": {"compiled", "networks"},
    "table": PAPERS | {"bayes"},
    "apps": PAPERS | {"bayes", "table", "jupyter"},
    "cli": {"jupyter", "apps"},
    "__main__": {"cli"},
    "__init__": set(),
}


def parts_imported(source):
    """A top-level name such as `compare` counts as a part of its own, which nothing may import."""
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "imports are absolute"
            names += [f"{node.module}.{alias.name}" for alias in node.names]
    return {f"{name}.".split(".")[1] for name in names if name.split(".")[0] == "vsgcore"}


def test_every_form_of_import_is_seen():
    source = "import os, vsgcore.a.b\nfrom vsgcore import c, d\ndef f(): from vsgcore.e import g"
    assert parts_imported(source) == {"a", "c", "d", "e"}


def test_layers_depend_one_way():
    for path in (ROOT / "vsgcore").rglob("*.py"):
        own = Path(path.relative_to(ROOT).parts[1]).stem
        used = parts_imported(path.read_text(encoding="utf-8"))
        assert used <= SHARED | MAY_IMPORT[own] | {own}, path


def test_reading_a_table_loads_no_numba():
    code = "import sys; from vsgcore import datasets, read_table; assert 'numba' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_conda_and_the_lock_file_follow_pyproject():
    extras = PROJECT["optional-dependencies"]
    wanted = PROJECT["dependencies"] + extras["test"] + extras["dask"] + extras["tables"]
    conda = yaml.safe_load((ROOT / "environment.yml").read_text())["dependencies"]
    expected = [f"python{PROJECT['requires-python']}", "pip", *wanted]
    names = conda[:-1] + conda[-1]["pip"]
    assert sorted(name.replace("-base", "") for name in names) == sorted(expected)
    pins = dict(re.findall(r"^(\S+)==(\S+)", (ROOT / "requirements.lock").read_text(), re.M))
    assert all(pins[r.name] in r.specifier for r in map(Requirement, wanted))


@pytest.mark.parametrize("path", runner.find(["all"]), ids=lambda path: path.stem)
def test_notebooks_are_committed_executed_and_write_nothing_by_default(path):
    code = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    kinds = {output.output_type for cell in code for output in cell.outputs}
    assert "display_data" in kinds
    parameters, after, *_ = code[1:] if "guard.watch(" in code[0].source else code
    assert parameters.metadata.tags == ["parameters"]
    assert re.search(r"= (Output|Report)\(", after.source)
    assert not runner.parameters_of(path).get("out_dir", (str, ""))[1]


def broken_links(page, text):
    """Links and pictures whose file is missing, or whose heading is."""
    broken = []
    for link in re.findall(r'(?:\]\(|src=")(?!http)([^)"]+)', text):
        name, _, anchor = link.partition("#")
        path = page.parent / name if name else page
        if not path.exists() or (anchor and anchor not in anchors_of(path)):
            broken.append(link)
    return broken


def anchors_of(path):
    headings = re.findall(r"^#+ (.+)", path.read_text(encoding="utf-8"), re.M)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_a_link_to_a_missing_file_or_heading_is_seen():
    text = '[a](#limits) [b](#no-such) [c](docs/none.md) <img src="none.png">'
    assert broken_links(ROOT / "README.md", text) == ["#no-such", "docs/none.md", "none.png"]


@pytest.mark.parametrize("path", runner.find(["all"]), ids=lambda path: path.stem)
def test_a_notebook_is_listed_by_its_name_and_its_links_resolve(path):
    listing = (ROOT / "docs/notebooks.md").read_text(encoding="utf-8")
    assert re.search(rf"{path.name}\).*`{path.stem[3:]}`", listing)
    prose = [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "markdown"]
    assert not broken_links(path, "\n".join(prose))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_docs_code_runs_and_its_links_resolve(page, tmp_path, monkeypatch):
    text, names = page.read_text(encoding="utf-8"), {}
    assert not broken_links(page, text)
    monkeypatch.chdir(tmp_path)
    for sample in re.findall(r"```python\n(.*?)```", text, re.S):
        exec(sample, names)
    for line in re.findall(r"^(?:\.venv/bin/)?vsgcore ([^#\n]+)", text, re.M):
        options = cli.build_parser().parse_args(shlex.split(line))
        if options.command == "reproduce":
            known = {k for path in runner.find(options.names) for k in runner.parameters_of(path)}
            assert set(dict(options.p)) <= known
