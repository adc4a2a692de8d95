"""The prior of a network with one hidden layer, and the Gibbs updates of its variances.

    likelihood   yᵢ ~ Normal(network(xᵢ), noise variance / row weightᵢ)
    prior        each weight ~ Normal(0, the variance of its group)
    hyperprior   each variance ~ scaled inverse-χ²(df, scale)

The groups are each input's weights, the hidden biases, and the output weights. The output bias has
variance 1. A variance for each input lets idle inputs switch off: this is automatic relevance
determination, as in Neal, Bayesian Learning for Neural Networks (1996).

The data are standardised. A precision is 1 / variance. The last axis of every array is the chain.
"""

from typing import NamedTuple

import numpy as np

from vsgcore.arrays import Floats

# Each hyperprior has a scale, which is a typical variance, and degrees of freedom (df), which are
# its worth in observations. These are few, so that the data can overrule it. By trial.
INPUT_SCALE = 8.0  # with one input
INPUT_DF = 1  # the update of the inputs' shared scale holds for this value only
SHARED_DF = 2  # of that shared scale, which is itself drawn. Ablated
BIAS_SCALE = 5.0  # wide enough that a unit can bend anywhere in the data
BIAS_DF = 4
OUTPUT_SCALE = 0.7
OUTPUT_DF = 4
NOISE_SCALE = 0.03
NOISE_DF = 3

# Many rows allow large output weights, and so strong curves. Their scale gains (growth / inputs)⁴,
# where the growth is rows / ROWS_PER_GROWTH, up to MAX_GROWTH. By trial; ablated.
ROWS_PER_GROWTH = 12
MAX_GROWTH = 3

# Above this many rows per input, finer noise can be resolved and is expected. By trial; ablated.
ROWS_FOR_FINE_NOISE = 30


class PriorScales(NamedTuple):
    """The hyperpriors' scales that depend on the size of the table."""

    inputs: float
    outputs: float
    noise: float


def prior_scales(n_rows: int, n_inputs: int) -> PriorScales:
    growth = min(n_rows / ROWS_PER_GROWTH, MAX_GROWTH)
    coarseness = min(ROWS_FOR_FINE_NOISE * n_inputs / n_rows, 1)
    return PriorScales(
        inputs=INPUT_SCALE / n_inputs**3,  # with more inputs, the network starts nearer to linear
        outputs=OUTPUT_SCALE + (growth / n_inputs) ** 4,
        noise=NOISE_SCALE * coarseness**2,
    )


def by_unit(weights: Floats, n_inputs: int) -> Floats:
    """A view of shape (hidden units, inputs + 2, chains), which leaves out the output bias.

    Each unit has its input weights, then its bias, and then its output weight.
    """
    return weights[:-1].reshape(-1, n_inputs + 2, weights.shape[-1])


def draw_precision(
    df: float, scale: float | Floats, count: int, sum_of_squares: Floats, rng: np.random.Generator
) -> Floats:
    """Draw 1/σ², given `count` values from Normal(0, σ²) and σ² ~ scaled inverse-χ²(df, scale).

    The prior is conjugate: 1/σ² ~ χ²(df + count) / (df·scale + the values' sum of squares).
    """
    return rng.chisquare(df + count, sum_of_squares.shape) / (df * scale + sum_of_squares)


def draw_weight_precisions(
    weights: Floats,
    n_inputs: int,
    shared_scale: Floats,
    scales: PriorScales,
    rng: np.random.Generator,
) -> tuple[Floats, Floats]:
    """One Gibbs sweep. Returns the prior precision of each weight, and the new shared scale."""
    d = n_inputs
    units = by_unit(weights, d)
    n_hidden = len(units)
    squares = (units**2).sum(axis=0)

    of_inputs = draw_precision(INPUT_DF, shared_scale, n_hidden, squares[:d], rng)
    # Under its prior, each of those precisions is χ²(1) / s, for the shared scale s. So is the
    # square of a value from Normal(0, 1/s). Thus s is the "precision" of d such values, whose sum
    # of squares is the sum of the precisions, and the same update draws it.
    shared_scale = draw_precision(SHARED_DF, 1 / scales.inputs, d, of_inputs.sum(axis=0), rng)
    of_biases = draw_precision(BIAS_DF, BIAS_SCALE, n_hidden, squares[d], rng)
    of_outputs = draw_precision(OUTPUT_DF, scales.outputs, n_hidden, squares[d + 1], rng)

    precisions = np.ones_like(weights)
    unit_precisions = by_unit(precisions, d)
    unit_precisions[:, :d] = of_inputs
    unit_precisions[:, d] = of_biases
    unit_precisions[:, d + 1] = of_outputs
    return precisions, shared_scale


def draw_noise_precision(
    residuals: Floats, row_weights: Floats, scales: PriorScales, rng: np.random.Generator
) -> Floats:
    """The Gibbs update of the noise's precision in a row of weight 1."""
    sum_of_squares = (row_weights * residuals**2).sum(axis=0)
    return draw_precision(NOISE_DF, scales.noise, len(residuals), sum_of_squares, rng)
