"""The audit's results as sentences and as tables to read."""

import pandas as pd

from vsgcore.studies import readings
from vsgcore.studies.claims import DEPENDS
from vsgcore.studies.effects import CONTRADICTED, INCONCLUSIVE, NEGLIGIBLE, SUPPORTED, Effect
from vsgcore.studies.published import within_range
from vsgcore.studies.shares import OUTCOMES
from vsgcore.wording import join_with_and

HEADLINES = {"DVSG": "DVSG beats VSG", "committee": "Active selection lowers the error: sunspots"}
MOST = 0.8  # of the readings
RULED_OUT = 5  # the misfit above the best at which an option is no longer likely


def effect_of(claim: pd.Series, suffix: str = "") -> str:
    """A row of the audit's verdicts as "0.98 (0.95 to 1.005)", under one reading."""
    return Effect(*claim[[name + suffix for name in Effect._fields]]).text(claim["bound"])


def _marked(claims: pd.DataFrame) -> pd.Series:
    return claims["claim"].mask(claims["matched_on"], claims["claim"] + " †")


def as_table(claims: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "claim": _marked(claims),
            "ratio of": claims["ratio"],
            "matched": claims.apply(effect_of, axis=1) + ", " + claims["verdict"],
            "textbook": claims.apply(effect_of, axis=1, suffix="_textbook")
            + (", " + claims["verdict_textbook"]),
            "the paper's": claims["paper_effect"],
        }
    ).dropna(axis=1, how="all")


def inside(numbers: pd.DataFrame) -> pd.Series:
    """How many published numbers of each table lie within our range, as "54 of 60"."""
    problem = numbers["name"].str.split(":").str[0]
    tables = {"Sunspots": "the committee paper's Table 2"}
    tables["Mackey-Glass"] = "the committee paper's Table 1"
    table = problem.map(tables).fillna("the DVSG paper's Table 1").rename(None)
    return within_range(numbers).groupby(table, sort=False).agg(lambda x: f"{x.sum()} of {len(x)}")


def by_unit(numbers: pd.DataFrame, used: float) -> pd.Series:
    """How many of the sunspot table's numbers would be inside, had we taken each other unit."""
    spots, counts = numbers[numbers["name"].str.startswith("Sunspots")], {}
    for unit in sorted(readings.CHOICES["committee"]["unit"]):
        rescaled = spots.assign(published=spots["published"] * (unit / used) ** 2)
        counts[unit] = within_range(rescaled).sum()
    return pd.Series(counts).rename_axis("unit")


def of_paper(paper: str, board: pd.DataFrame, numbers: pd.DataFrame) -> str:
    """Markdown: the main claim, the published numbers, and the claims by overall verdict."""
    claims = board[(board["paper"] == paper) & (board["source"] != "") & ~board["timed"]]
    main = claims.set_index("claim").loc[HEADLINES[paper]]
    counts = inside(numbers[numbers["paper"] == paper])
    lines = [
        f"**The {paper} paper.** Its main claim, “{main.name}”, is {main['verdict']} in the "
        f"matched reading, at a ratio of {effect_of(main)}, and {main['verdict_textbook']} in the "
        f"textbook one, at {effect_of(main, '_textbook')}. The matched reading's range holds "
        f"{join_with_and(f'{count} numbers in {table}' for table, count in counts.items())}.\n"
    ]
    for verdict in [SUPPORTED, CONTRADICTED, NEGLIGIBLE, INCONCLUSIVE, DEPENDS]:
        if names := "; ".join(_marked(claims[claims["overall"] == verdict])):
            heading = verdict if verdict == DEPENDS else f"{verdict} in both readings"
            lines.append(f"- *{heading.capitalize()}:* {names}.")
    if claims["matched_on"].any():
        lines.append("\n† Fitted in the matched reading, and so tested in the textbook one alone.")
    return "\n".join(lines)


def by_option(ranking: pd.DataFrame) -> pd.DataFrame:
    """For each option of each choice, how far its best reading's misfit is above the least."""
    above = ranking["misfit"] - ranking["misfit"].min()
    best = {
        name: above.groupby(ranking[choice].astype(str)).min().sort_values()
        for choice, name in readings.NAMES.items()
        if choice in ranking and ranking[choice].nunique() > 1
    }
    return pd.concat(best, names=["choice", "option"]).to_frame()


def of_readings(paper: str, ranking: pd.DataFrame, shares: pd.DataFrame) -> str:
    """Markdown: what the published baselines settle, and which verdicts hold in most readings."""
    best = ranking.iloc[0].drop(["reading", "misfit"])
    options = by_option(ranking)["misfit"]
    left = (options < RULED_OUT).groupby("choice", sort=False).sum()
    lines = [
        f"**The {paper} paper.** Of {len(ranking)} readings, the best match differs from the "
        f"textbook in: {readings.described(paper, best)}. The published baselines leave one likely "
        "option for "
        f"{join_with_and((f'“{name}”' for name in left.index[left == 1]), 'no choice')}, and "
        f"several for {join_with_and((f'“{name}”' for name in left.index[left > 1]), 'none')}.\n"
    ]
    claims = shares[(shares["paper"] == paper) & (shares["source"] != "") & ~shares["timed"]]
    most = claims[OUTCOMES].max(axis=1)
    groups = {
        f"{name} in over {MOST:.0%} of all readings": claims[name] > MOST for name in OUTCOMES
    }
    groups |= {DEPENDS: most <= MOST, "no estimate": most.isna()}
    for heading, chosen in groups.items():
        if chosen.any():
            lines.append(f"- *{heading.capitalize()}:* {'; '.join(claims['claim'][chosen])}.")
    return "\n".join(lines)
