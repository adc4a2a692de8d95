"""Bayesian model averaging: the weight of each candidate.

In the textbook, weight ∝ prior × evidence. That assumes that one candidate is true, and it gives
nearly all the weight to one. Here each is wrong in some way, so the evidence is *tempered*: raised
to a power below 1.
"""

from typing import NamedTuple

import numpy as np
from scipy import special

from vsgcore.arrays import Floats
from vsgcore.bayes.candidates import Candidate


class SurfaceOdds(NamedTuple):
    """ln(odds of the response surfaces) = prior + tempering × their lead in log evidence."""

    prior: float
    tempering: float


FREE_TEMPERING = 0.15  # the power of the evidence, among the free processes. By trial
CURVED_PENALTY = 1.5  # a response surface's log prior odds against each curved scale. By trial

# Response surfaces are likelier in a designed experiment than in observed data. By trial.
DESIGNED = SurfaceOdds(prior=0.5, tempering=0.3)
OBSERVED = SurfaceOdds(prior=-1.3, tempering=0.1)
MAX_DESIGN_LEVELS = 7  # a table looks designed if no input has more levels. By judgement


def model_weights(candidates: list[Candidate]) -> Floats:
    """A weight for each candidate. They sum to 1."""
    log_evidence = np.array([candidate.log_evidence for candidate in candidates])
    is_surface = np.array([candidate.is_response_surface for candidate in candidates])

    # A free process can fit on any scale, so these share their weight widely.
    among_free = _softmax_among(~is_surface, FREE_TEMPERING * log_evidence)
    if not is_surface.any():
        return among_free

    # A quadratic holds on one scale, if on any, so here the evidence counts in full.
    n_curved = np.array([_count_curved_scales(candidate) for candidate in candidates])
    among_surfaces = _softmax_among(is_surface, log_evidence - CURVED_PENALTY * n_curved)

    odds = DESIGNED if _looks_designed(candidates[0].process.X) else OBSERVED
    lead = log_evidence[is_surface].max() - log_evidence[~is_surface].max()
    surface_share = special.expit(odds.prior + odds.tempering * lead)
    return surface_share * among_surfaces + (1 - surface_share) * among_free


def _softmax_among(is_included: np.ndarray, log_weights: Floats) -> Floats:
    return special.softmax(np.where(is_included, log_weights, -np.inf))


def _count_curved_scales(candidate: Candidate) -> int:
    """One for a curved target, and one for logarithms among the inputs."""
    return (candidate.warp.power != 1) + bool(candidate.inputs.logged)


def _looks_designed(X: Floats) -> bool:
    return all(len(np.unique(column)) <= MAX_DESIGN_LEVELS for column in X.T)
