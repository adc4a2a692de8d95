"""BoTorch on the campaigns, in the peers' own environment. Reads [problem, seed] pairs as JSON."""

import json
import sys
import warnings

import numpy as np
import torch
from botorch.acquisition.logei import qLogNoisyExpectedImprovement
from botorch.fit import fit_gpytorch_mll
from botorch.models import SingleTaskGP
from botorch.optim import optimize_acqf, optimize_acqf_discrete
from campaigns import BATCH, run
from gpytorch.mlls import ExactMarginalLogLikelihood


def acquisition(X, y, seed):
    torch.manual_seed(seed)
    model = SingleTaskGP(X := torch.tensor(X), torch.tensor(y)[:, None])
    fit_gpytorch_mll(ExactMarginalLogLikelihood(model.likelihood, model))
    return qLogNoisyExpectedImprovement(model, X)


def choose(X, y, candidates, seed):
    both = np.vstack([X, candidates])
    X, candidates = (
        (part - both.min(axis=0)) / np.ptp(both, axis=0).clip(1e-12) for part in (X, candidates)
    )
    chosen, _ = optimize_acqf_discrete(acquisition(X, y, seed), BATCH, torch.tensor(candidates))
    return [abs(candidates - row).sum(axis=1).argmin() for row in chosen.numpy()]


def propose(X, y, upper, is_mixture, seed):
    d = X.shape[1]
    sums = [(torch.arange(d), torch.ones(d, dtype=torch.double), 1.0)] if is_mixture else None
    bounds = torch.tensor([[0.0] * d, [upper] * d], dtype=torch.double)
    found, _ = optimize_acqf(
        acquisition(X, y, seed),
        bounds,
        BATCH,
        num_restarts=5,
        raw_samples=256,
        equality_constraints=sums,
    )
    return found.numpy()


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    json.dump([run(*case, choose, propose) for case in json.load(sys.stdin)], sys.stdout)
