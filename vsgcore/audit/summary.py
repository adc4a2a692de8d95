"""The audit's results as sentences, and as tables to read. Nothing here decides a verdict."""

import pandas as pd

from vsgcore.audit.agreement import SHUFFLED
from vsgcore.audit.claims import OURS
from vsgcore.audit.matching import NOT_SEARCHED, best_by_option
from vsgcore.audit.verdicts import DEPENDS, NOT_SUPPORTED
from vsgcore.studies.effects import (
    ALPHA,
    CONTRADICTED,
    INCONCLUSIVE,
    NEGLIGIBLE,
    SUPPORTED,
    Effect,
)
from vsgcore.studies.readings import Reading, format_choices
from vsgcore.wording import format_change, join_with_and

MAIN_CLAIMS = {"DVSG": "DVSG beats VSG", "committee": "Active selection lowers the error: sunspots"}
HEADINGS = {
    SUPPORTED: "Supported in both readings",
    CONTRADICTED: "Contradicted in both readings",
    NEGLIGIBLE: "Negligible in both readings",
    INCONCLUSIVE: "Inconclusive in both readings",
    NOT_SUPPORTED: "Not supported in either reading, though their verdicts differ",
    DEPENDS: "Depends on the reading, since only one supports it",
}
RULED_OUT = 5  # an option whose best reading loses this much log likelihood. Our convention


def _effect(claim: pd.Series, suffix: str = "") -> Effect:
    return Effect(*[claim[name + suffix] for name in Effect._fields])


def effect_of(claim: pd.Series, suffix: str = "") -> str:
    """A row of the audit's verdicts as "0.98 (0.95 to 1.005)", under one reading."""
    return _effect(claim, suffix).text(claim["bound"])


def as_table(claims: pd.DataFrame) -> pd.DataFrame:
    """Rows of the audit's verdicts, with one column for each reading."""
    matched = claims.apply(effect_of, axis=1)
    textbook = claims.apply(effect_of, axis=1, suffix="_textbook")
    table = pd.DataFrame(
        {
            "claim": _with_dagger(claims),
            "ratio of": claims["ratio"],
            "matched": matched + ", " + claims["verdict"],
            "textbook": textbook + ", " + claims["verdict_textbook"],
            "the paper's": claims["paper_effect"],
        }
    )
    return table.dropna(axis=1, how="all")


def of_agreement(agreement: pd.DataFrame) -> str:
    """Markdown: for each published table, what it rejects and what it cannot."""
    lines = []
    for (paper, table), rows in agreement.groupby(["paper", "table"], sort=False):
        lines.append(f"**The {paper} paper's {table}.**\n")
        if rows["p"].isna().any():
            lines.append("There are too few draws for a joint test.\n")
            continue
        is_rejected = rows["p"] < ALPHA
        groups = {
            "Our implementations that it is compatible with": ~rows["is_control"] & ~is_rejected,
            "Our implementations that it rejects": ~rows["is_control"] & is_rejected,
            "Controls that it rejects": rows["is_control"] & is_rejected,
            "Controls that it **cannot** reject": rows["is_control"] & ~is_rejected,
        }
        for heading, is_listed in groups.items():
            if is_listed.any():
                results = [_with_p_value(row) for _, row in rows[is_listed].iterrows()]
                lines.append(f"- {heading}: {'; '.join(results)}.")
        lines.append("")
    return "\n".join(lines)


def _with_p_value(row: pd.Series) -> str:
    name = row["implementation"].lower()
    if row["implementation"] == SHUFFLED and row["n_orders"] > 1:
        rejected = f"{row['n_orders_rejected']} of the {row['n_orders']} wrong orders rejected"
        return f"{name} (median p = {row['p']:.3f}, with {rejected})"
    return f"{name} (p = {row['p']:.3f})"


def of_claims(paper: str, board: pd.DataFrame) -> str:
    """Markdown: the paper's main claim, and all its claims by overall verdict."""
    claims = _untimed_claims_of(paper, board)
    main = claims.set_index("claim").loc[MAIN_CLAIMS[paper]]
    lines = [
        f"**The {paper} paper's claims.** The main one is “{main.name}”. In the matched reading, "
        f"the error is {_effect(main).in_words()}, so the verdict is *{main['verdict']}*. In the "
        f"textbook reading it is {_effect(main, '_textbook').in_words()}: "
        f"*{main['verdict_textbook']}*.\n"
    ]
    for verdict, heading in HEADINGS.items():
        names = _with_dagger(claims[claims["overall"] == verdict])
        if len(names):
            lines.append(f"- *{heading}:* {'; '.join(names)}.")
    if claims["matched_on"].any():
        lines.append("\n† Fitted in the matched reading, and so tested in the textbook one alone.")
    return "\n".join(lines)


def of_main_claims(board: pd.DataFrame) -> str:
    """Markdown: what each paper's new method does to the error, in a sentence."""
    methods = {
        "DVSG": "Compared with plain VSG, **DVSG** makes the error",
        "committee": "Compared with using all rows, **active selection** makes the sunspot error",
    }
    lines = []
    for paper, opening in methods.items():
        main = board.set_index("claim").loc[MAIN_CLAIMS[paper]]
        lines.append(
            f"- {opening} {_effect(main).in_words()} in the matched reading, and "
            f"{format_change(main['effect_textbook'])} in the textbook one. "
            f"The verdict on its gain is: *{main['overall']}*."
        )
    return "\n".join(lines)


def of_matching(ranking: pd.DataFrame, matched: Reading) -> str:
    """Markdown: the best match, and which of its choices the published baselines settle."""
    textbook = type(matched)().choices()
    changes = {name: value for name, value in matched.choices().items() if value != textbook[name]}
    is_likely = best_by_option(ranking)["nll"] < RULED_OUT
    n_likely = is_likely.groupby("choice", sort=False).sum()
    settled = [f"`{choice}`" for choice in n_likely.index[n_likely == 1]]
    imposed = {name: changes.pop(name) for name in NOT_SEARCHED[matched.paper] if name in changes}
    as_paper_says = f" It has {format_choices(imposed)} since the paper says so." if imposed else ""
    still_open = [f"`{choice}`" for choice in n_likely.index[n_likely > 1]]
    return (
        f"**The {matched.paper} paper.** Of {len(ranking):,} readings, the best match differs from "
        f"the textbook one in {format_choices(changes)}.{as_paper_says} The published baselines "
        f"leave one likely option for {join_with_and(settled, 'no choice')}, and several for "
        f"{join_with_and(still_open, 'no choice')}."
    )


def of_sensitivity(paper: str, board: pd.DataFrame) -> str:
    """Markdown: each claim's verdict, and the single changes that turn it."""
    claims = _untimed_claims_of(paper, board)
    is_turned = claims["turned_by"].notna()
    lines = []
    for claim in claims[is_turned].itertuples():
        verdicts = f"overall: {claim.overall}; matched reading: {claim.verdict}"
        lines.append(f"- *{claim.claim}* ({verdicts}). Turned by {claim.turned_by}.")
    if not is_turned.all():
        lines.append(f"- No single change turns: {'; '.join(claims['claim'][~is_turned])}.")
    return "\n".join(lines)


def _untimed_claims_of(paper: str, board: pd.DataFrame) -> pd.DataFrame:
    """Without our own questions, and without those whose answer depends on the machine."""
    return board[(board["paper"] == paper) & (board["source"] != OURS) & ~board["timed"]]


def _with_dagger(claims: pd.DataFrame) -> pd.Series:
    return claims["claim"].mask(claims["matched_on"], claims["claim"] + " †")
