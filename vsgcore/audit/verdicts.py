"""The verdict on each claim under both readings, and the single choices that would turn it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from vsgcore.audit import tables
from vsgcore.audit.claims import CLAIMS, N_CLAIMS, OURS, Claim
from vsgcore.studies.effects import SUPPORTED, paired_ratio
from vsgcore.studies.readings import SomeReading

# Overall verdicts, for when the two readings differ.
DEPENDS = "depends on the reading"
NOT_SUPPORTED = "not supported"

BY_READING = ["effect", "low", "high", "verdict", "single_low", "single_high"]


def judge(claim: Claim, draws: pd.DataFrame) -> dict[str, Any]:
    """The effect in these draws, its interval, and the verdict. Every verdict comes from here."""
    log_ratios = claim.log_ratios(draws)
    effect = paired_ratio(log_ratios, n_comparisons=N_CLAIMS)
    return {**effect._asdict(), "verdict": effect.verdict(claim.bound), "n": len(log_ratios)}


def under_one_reading(paper: str, shared: pd.DataFrame, independent: pd.DataFrame) -> pd.DataFrame:
    """A row for each claim.

    Its effect comes from draws whose methods have `shared` seeds. The range of single experiments,
    which the paper's own ratio is compared with, comes from draws with `independent` seeds.
    """
    records = []
    for claim in CLAIMS[paper]:
        single_low, single_high = np.exp(claim.log_ratios(independent).quantile(tables.CENTRAL_90))
        records.append(
            {
                "paper": paper,
                "claim": claim.text,
                "source": claim.source,
                **judge(claim, shared),
                "single_low": single_low,
                "single_high": single_high,
                "paper_effect": _published_ratio(paper, claim),
                "ratio": claim.ratio.description,
                "bound": claim.bound,
                "timed": claim.timed,
                "matched_on": claim.matched_on,
            }
        )
    return pd.DataFrame(records)


def _published_ratio(paper: str, claim: Claim) -> float:
    """The claim's ratio in the paper's own tables, or NaN if they do not give it."""
    if claim.source == OURS:
        return np.nan
    return np.exp(claim.log_ratios(tables.as_draw(paper)).mean())


def overall(matched: str, textbook: str) -> str:
    """One verdict from those of the two readings."""
    if matched == textbook:
        return matched
    if SUPPORTED in (matched, textbook):
        return DEPENDS
    return NOT_SUPPORTED


def under_both_readings(matched: pd.DataFrame, textbook: pd.DataFrame) -> pd.DataFrame:
    """The two results of `under_one_reading` side by side, with the `overall` verdict."""
    other = textbook.set_index("claim")[BY_READING].add_suffix("_textbook")
    board = matched.join(other, on="claim")
    board["overall"] = list(map(overall, board["verdict"], board["verdict_textbook"]))
    return board


def one_at_a_time(reading: SomeReading) -> dict[str, SomeReading]:
    """Each reading that differs from this one in a single choice, by that change."""
    changed = {}
    for choice, options in reading.options.items():
        if choice == "unit":  # it cancels in every ratio
            continue
        for option in options:
            if option != getattr(reading, choice):
                changed[f"{choice} = {option}"] = reading.changed(**{choice: option})
    return changed


def sensitivity(paper: str, matched: pd.DataFrame, varied: pd.DataFrame) -> pd.DataFrame:
    """A row for each of the paper's own claims, and each change that has any effect on it.

    `varied` repeats the first draws of `matched` with one choice changed. A change `turns` the
    verdict if it gives another one. Fewer draws give wider intervals, which alone must turn none,
    so the interval must also exclude the matched reading's ratio.
    """
    by_change: Mapping[str, pd.DataFrame] = dict(list(varied.groupby("reading", sort=False)))
    records = []
    for claim in CLAIMS[paper]:
        if claim.source == OURS or claim.timed:
            continue
        usual = judge(claim, matched)
        usual_ratios = claim.log_ratios(matched)
        for change, draws in by_change.items():
            if _is_unchanged(claim.log_ratios(draws), usual_ratios):
                continue
            result = judge(claim, draws)
            has_moved = not result["low"] <= usual["effect"] <= result["high"]
            turns = has_moved and result["verdict"] != usual["verdict"]
            labels = {"paper": paper, "claim": claim.text, "change": change}
            records.append({**labels, **result, "turns": turns})
    return pd.DataFrame(records)


def _is_unchanged(log_ratios: pd.Series, usual: pd.Series) -> bool:
    return bool(np.allclose(log_ratios, usual.reindex(log_ratios.index), rtol=0, atol=1e-9))


def turned_by(changes: pd.DataFrame) -> pd.Series:
    """By claim: the rows of `sensitivity` that turn its verdict, as text."""
    turning = changes[changes["turns"]]
    texts = turning["change"] + " (" + turning["verdict"] + ")"
    return texts.groupby(turning["claim"]).agg("; ".join)
