"""`suggest` against BayBE and random trials, on whole simulated projects."""

import numpy as np
import pandas as pd

from benchmarks import projects
from benchmarks.measure import ask_peer, report
from vsgcore import suggest
from vsgcore.apps.roles import Declared
from vsgcore.apps.trials.batch import choose_batch
from vsgcore.apps.trials.conclusions import conclude
from vsgcore.apps.trials.goals import statements_in
from vsgcore.apps.trials.model import fit_model
from vsgcore.apps.trials.problem import define_problem, prepare_table
from vsgcore.studies.jobs import run_jobs

MARGIN = 10  # the window is for a result within this of the best trial's


def ours(project, table, n, seed):
    limits = project.ranges | project.sums
    return suggest(table, {"y": "max"}, n, limits=limits, random_state=100 * seed + len(table))


def at_random(project, table, n, seed):
    return project.random(2000, np.random.default_rng([seed, len(table)]))[:n]


def conclusions_for(project, table, goal, seed):
    """The command's steps, since `suggest` returns neither the best setting nor the window."""
    goals = statements_in({"y": goal}, table)
    limits = statements_in(project.ranges | project.sums, table)
    data = prepare_table(table, goals, limits, Declared(), [])
    problem = define_problem(data, goals + limits, None, "auto", seed)
    rng = np.random.default_rng(seed)
    model = fit_model(problem, rng)
    return conclude(model, choose_batch(problem, model, 1, rng))


def finish(project, table, seed):
    """Whether the final best setting fails, and how trials inside the window fare."""
    best = conclusions_for(project, table, "max", seed).best.predictions.settings
    found = {"best fails": project.fails(best).item()}
    least = pd.to_numeric(table.y, errors="coerce").max() - MARGIN
    box = conclusions_for(project, table, (least, None), seed).window
    if len(box):
        rng = np.random.default_rng(seed)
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
