"""`suggest` against BayBE and random trials, on whole simulated projects."""

import numpy as np
import pandas as pd

from benchmarks import projects
from benchmarks.measure import ask_peer, report
from vsgcore import suggest
from vsgcore.apps.roles import Declared
from vsgcore.apps.trials.best import Best
from vsgcore.apps.trials.campaign import Campaign
from vsgcore.apps.trials.goals import given_as
from vsgcore.apps.trials.loading import understood
from vsgcore.apps.trials.window import window
from vsgcore.studies.jobs import run_jobs

MARGIN = 10  # the window is for a result within this of the best trial's


def ours(project, table, n, seed):
    limits = project.ranges | project.sums
    return suggest(table, {"y": "max"}, n, limits=limits, random_state=100 * seed + len(table))


def at_random(project, table, n, seed):
    return project.random(2000, np.random.default_rng([seed, len(table)]))[:n]


def best_for(project, table, goal, seed):
    goals, limits = (
        given_as(given, table) for given in ({"y": goal}, project.ranges | project.sums)
    )
    data, asked = understood(table, goals, limits, Declared(), [])
    return Best(Campaign(data, asked, None, "auto", seed))


def finish(project, table, seed):
    """Whether the final best setting fails, and how trials inside the window fare."""
    least, rng = pd.to_numeric(table.y, errors="coerce").max() - MARGIN, np.random.default_rng(seed)
    found = {"best fails": project.fails(best_for(project, table, "max", seed).rows[:1]).item()}
    if len(box := window(best_for(project, table, (least, None), seed))):
        ranges = {k: [a] if isinstance(a, str) else (a, b) for k, a, b in box.to_numpy()}
        rows = project._replace(ranges=ranges).random(5000, rng)
        y = project.truth(rows) + rng.normal(0, project.noise, len(rows))
        found["in window"] = np.mean((y >= least) & ~project.fails(rows))
    return found | {"has window": len(box) > 0}


def one(name, seed):
    table, found = projects.run(name, seed, ours)
    both = {"ours": found | finish(projects.PROJECTS[name], table, seed)}
    both["random"] = projects.run(name, seed, at_random)[1]
    return [{"project": name, "method": k, "seed": seed, **v} for k, v in both.items()]


def summary(records):
    table = pd.DataFrame(records).drop(columns="seed")
    optima = {name: projects.PROJECTS[name].optimum() for name in table.project.unique()}
    top = np.maximum(table.project.map(optima), table.groupby("project").best.transform("max"))
    table["regret"] = top - table.pop("best")
    groups = table.set_index(["project", "method"]).astype(float).groupby(level=[0, 1])
    worst = {"worst regret": groups.regret.max(), "worst window": groups["in window"].min()}
    report(groups.mean().assign(**worst, seeds=groups.size()))


def main():
    cases = [(name, seed) for name in projects.PROJECTS for seed in range(20)]
    records = [record for pair in run_jobs(one, cases, "Projects") for record in pair]
    for (name, seed), found in zip(cases, ask_peer("peer_projects.py", cases), strict=True):
        records.append({"project": name, "method": "BayBE", "seed": seed, **found})
    summary(records)
