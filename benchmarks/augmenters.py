"""The default virtual rows against other packages', in front of the study's untuned learners."""

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from benchmarks.measure import ask_peer, report
from vsgcore import VirtualSamples
from vsgcore.datasets.real import real_tables
from vsgcore.networks.samplers import gaussian, mixup
from vsgcore.table import study


class Recorded(BaseEstimator):
    """Hands back the rows that a peer made of these targets, or the real ones if it made none."""

    def __init__(self, rows):
        self.rows = rows

    def fit_resample(self, X, y):
        if not (rows := self.rows[tuple(y)]):
            return X, y
        return pd.DataFrame(np.array(rows)[:, :-1], columns=X.columns), np.array(rows)[:, -1]


def main():
    tables = real_tables()
    parts = [study.split(table, n, seed)[:2] for _, table, n, seed in study.cases(tables)]
    answers = ask_peer("peer_rows.py", [np.c_[X, y].tolist() for X, y in parts])
    peers = {
        name: Recorded(
            {tuple(y): answer[name] for (_, y), answer in zip(parts, answers, strict=True)}
        )
        for name in answers[0]
    }
    ours = {
        "defaults": VirtualSamples(),
        "mixup": VirtualSamples(mixup),
        "noise injection": VirtualSamples(gaussian, "parent"),
    }
    refused = {name: np.mean([not answer[name] for answer in answers]) for name in peers}
    report(study.verdicts(study.trials(ours | peers, tables)).assign(refused=pd.Series(refused)))
