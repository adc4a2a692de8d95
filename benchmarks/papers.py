"""Accuracy on the papers' own problems."""

import numpy as np
import pandas as pd

from benchmarks.measure import report
from vsgcore import BayesianEnsembleRegressor, DVSGRegressor, EvolvedCommitteeRegressor
from vsgcore.studies import committee, dvsg, variants


def main():
    for task, n_generations in [
        (committee.sunspot_task(), 100),
        (committee.mackey_glass_task(), 50),
    ]:
        arms = committee.paper_arms(n_generations) | {"Defaults": EvolvedCommitteeRegressor()}
        scores = committee.repeat_runs(task, arms).scores
        report(scores.filter(regex="method|mse").groupby("method", sort=False).mean())

    default = DVSGRegressor()
    errors = dvsg.fresh_draws({"DVSG": default}, {1: default.n_hidden}, n_draws=20).mse
    report([{"DVSGRegressor() on Data 1, mean MSE of 20 draws": errors.mean()}])

    methods = {"DVSG": dvsg.paper_methods()["DVSG"], "Bayesian": BayesianEnsembleRegressor()}
    chosen = dvsg.choose_hidden(dvsg.hidden_unit_errors(redraw=True))
    for hidden in [chosen, {data: 7 if data <= 3 else 5 for data in chosen}]:
        print("DVSG's hidden units:", *hidden.values())
        results = dvsg.fresh_draws(methods, hidden)
        means = results.pivot_table("mse", np.where(results.data <= 3, 0, 1), "method")
        arithmetic = pd.Series(means.Bayesian / means.DVSG, name="ratio of mean MSEs")
        report(variants.by_noise(results, "DVSG").join(arithmetic))
