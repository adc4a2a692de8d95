"""The project's own promises: its layers, its two ways in, its notebooks and its docs."""

import re
import tomllib
from pathlib import Path

import nbformat
import pytest
import yaml
from packaging.requirements import Requirement

from vsgcore import cli, runner

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
LAYERS = [
    "lanes numerics checks base files parameters",
    "datasets",
    "networks committee",
    "studies",
    "plots",
    "notebook report findings exports explorer",
    "runner own_data cli __main__",
]


def test_layers_depend_one_way():
    level = {name: i for i, names in enumerate(LAYERS) for name in names.split()}
    for path in set((ROOT / "vsgcore").rglob("*.py")) - {ROOT / "vsgcore/__init__.py"}:
        own = Path(path.relative_to(ROOT).parts[1]).stem
        used = re.findall(r"from vsgcore(?:\.| import )(\w+)", path.read_text(encoding="utf-8"))
        assert all(level[name] <= level[own] for name in used), path


def test_conda_and_the_lock_file_follow_pyproject():
    extras = PROJECT["optional-dependencies"]
    wanted = PROJECT["dependencies"] + extras["test"] + extras["dask"]
    conda = yaml.safe_load((ROOT / "environment.yml").read_text())["dependencies"]
    expected = [f"python{PROJECT['requires-python']}", "pip", *wanted]
    assert [name.replace("-base", "") for name in conda] == expected
    pins = dict(re.findall(r"^(\S+)==(\S+)", (ROOT / "requirements.lock").read_text(), re.M))
    assert all(pins[r.name] in r.specifier for r in map(Requirement, wanted))


@pytest.mark.parametrize("path", runner.find(["all"]), ids=lambda path: path.stem)
def test_notebooks_are_committed_executed_and_write_nothing_by_default(path):
    code = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    kinds = {output.output_type for cell in code for output in cell.outputs}
    assert "display_data" in kinds
    assert code[0].metadata.tags == ["parameters"]
    assert re.search(r"= (Output|Report)\(", code[1].source)
    assert not runner.parameters_of(path).get("out_dir", (str, ""))[1]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_docs_code_runs_and_its_links_resolve(page, tmp_path, monkeypatch):
    text, names = page.read_text(encoding="utf-8"), {}
    for link in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / link).exists(), link
    monkeypatch.chdir(tmp_path)
    for sample in re.findall(r"```python\n(.*?)```", text, re.S):
        exec(sample, names)
    for line in re.findall(r"^(?:\.venv/bin/)?vsgcore ([^#\n]+)", text, re.M):
        options = cli.parser().parse_args(line.split())
        if options.command == "reproduce":
            known = {k for path in runner.find(options.names) for k in runner.parameters_of(path)}
            assert set(dict(options.p)) <= known
