"""The article follows the saved results."""

import io
import runpy
import shutil
from pathlib import Path

import pandas as pd
import pytest
import yaml
from pypdf import PdfReader

ROOT = Path(__file__).parents[1]
build = runpy.run_path(str(ROOT / "docs/article/build.py"))["build"]


def pages(pdf):
    return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(pdf)).pages]


def built_with(folder, claim, **changes):
    for part in ["figures", "docs/article"]:
        shutil.copytree(ROOT / part, folder / part)
    claims = pd.read_csv(folder / "figures/claims.csv")
    claims.loc[claims.claim == claim, list(changes)] = list(changes.values())
    claims.to_csv(folder / "figures/claims.csv", index=False)
    return pages(build(folder))


def test_the_committed_article_is_what_the_results_give():
    fresh = pages(build(ROOT))
    assert fresh == pages((ROOT / "docs/article.pdf").read_bytes()), "run `make article`"
    assert 6 <= len(fresh) <= 8
    assert "비교적" in "".join(fresh)


def test_a_changed_result_changes_the_abstract(tmp_path):
    first = built_with(tmp_path, "DVSG beats VSG", effect=0.97, low=0.96, high=1.0049)[0]
    assert "is 3% lower than plain VSG’s (95% interval: 4% lower to 0.5% higher)" in first


def test_a_result_that_overturns_a_sentence_stops_the_build(tmp_path):
    with pytest.raises(Exception, match="no longer support a sentence"):
        built_with(tmp_path, "DVSG beats VSG", overall="supported")


def test_every_claim_has_its_sentence_from_the_section_that_makes_it():
    quotes = yaml.safe_load((ROOT / "docs/article/quotes.yaml").read_text(encoding="utf-8"))
    quoted = [
        (paper, claim, quote["section"])
        for paper in quotes
        for quote in quotes[paper]
        for claim in quote["claims"]
    ]
    claims = pd.read_csv(ROOT / "figures/claims.csv").dropna(subset="source")
    assert sorted(quoted) == sorted(zip(claims.paper, claims.claim, claims.source, strict=True))


def test_the_citation_file_has_this_version():
    citation = yaml.safe_load((ROOT / "CITATION.cff").read_text(encoding="utf-8"))
    assert f'version = "{citation["version"]}"' in (ROOT / "pyproject.toml").read_text()
