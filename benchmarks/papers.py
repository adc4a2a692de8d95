"""Accuracy on the papers' own problems."""

import pandas as pd

from benchmarks.measure import report
from vsgcore import BayesianEnsembleRegressor, DVSGRegressor, EvolvedCommitteeRegressor
from vsgcore.datasets.curves import HIGH_NOISE, LOW_NOISE
from vsgcore.studies import committee, dvsg
from vsgcore.studies.dvsg_methods import paper_methods
from vsgcore.studies.effects import against


def main():
    for task, n_generations in [
        (committee.sunspot_task(), 100),
        (committee.mackey_glass_task(), 50),
    ]:
        arms = committee.paper_arms(n_generations) | {"Defaults": EvolvedCommitteeRegressor()}
        scores = committee.scores(task, committee.repeat_runs(task, arms))
        report(scores.filter(regex="method|mse").groupby("method", sort=False).mean())

    default = DVSGRegressor()
    errors = dvsg.fresh_draws({"DVSG": default}, n_draws=20, data_sets=[1]).mse
    report([{"DVSGRegressor() on Data 1, mean MSE of 20 draws": errors.mean()}])

    methods = {"DVSG": paper_methods()["DVSG"], "Bayesian": BayesianEnsembleRegressor()}
    for low_noise, high_noise in [(None, None), (7, 5)]:
        print("DVSG's hidden units:", low_noise or "the audit's", high_noise or "")
        low = dvsg.fresh_draws(methods, n_hidden=low_noise, data_sets=LOW_NOISE)
        high = dvsg.fresh_draws(methods, n_hidden=high_noise, data_sets=HIGH_NOISE)
        results = pd.concat([low.assign(problems="Data 1-3"), high.assign(problems="Data 4-6")])
        means = results.pivot_table("mse", "problems", "method")
        arithmetic = pd.Series(means.Bayesian / means.DVSG, name="ratio of mean MSEs")
        report(against(results, "DVSG", by="problems").join(arithmetic, on="problems"))
