"""The inner loops against their plain counterparts."""

import warnings

import numpy as np

from benchmarks.contenders import reference_gp
from benchmarks.measure import report, seconds
from vsgcore import BayesianEnsembleRegressor, EvolvedCommitteeRegressor, datasets
from vsgcore.committee.nodes import SIGMA, outputs
from vsgcore.studies.committee import paper_arms, sunspot_task


def nested(tree, node=0):
    kind, _, weight, bias = tree.nodes[node].tolist()
    return kind, weight, bias, [nested(tree, child) for child in tree.children(node)]


def recursive(node, columns, root=True):
    kind, _, bias, children = node
    if kind >= 0:
        return columns[kind]
    value = children[0][1] * recursive(children[0], columns, False)
    for child in children[1:]:
        term = child[1] * recursive(child, columns, False)
        value = value + term if kind == SIGMA else value * term
    return bias + value if root else np.tanh(bias + value)


def main():
    X, y = sunspot_task().train
    paper, default = (
        paper_arms(100, random_state=0)["All data"],
        EvolvedCommitteeRegressor(random_state=0),
    )
    trees = [tree for g in range(0, 100, 10) for tree in paper.fit(X, y).committee_at(g)[0]]
    flat, lists, columns = np.array([t.nodes for t in trees]), list(map(nested, trees)), X.T.copy()
    np.testing.assert_allclose(outputs(flat, X), [recursive(t, columns) for t in lists], atol=1e-12)
    table = datasets.concrete().to_numpy()[:50]
    bayesian, gp = BayesianEnsembleRegressor(random_state=0), reference_gp(8, 0)
    pairs = {
        "100 evolved trees on 216 rows / recursive numpy": (
            lambda: outputs(flat, X),
            lambda: [recursive(tree, columns) for tree in lists],
        ),
        "default committee / the paper's settings": (
            lambda: default.fit(X, y),
            lambda: paper.fit(X, y),
        ),
        "Bayesian / reference GP, 50 × 8": (
            lambda: bayesian.fit(table[:, :-1], table[:, -1]),
            lambda: gp.fit(table[:, :-1], table[:, -1]),
        ),
    }
    with warnings.catch_warnings(action="ignore"):
        times = {name: [1000 * seconds(call, 3) for call in pair] for name, pair in pairs.items()}
    report({"what": k, "ms": a, "other's ms": b, "speed-up": b / a} for k, (a, b) in times.items())
